//! Pure work that is usually over in microseconds, but that one server can make long.

use tabane_prompt::Scene;
use tokio::runtime::{Handle, RuntimeFlavor};

/// About what takes a millisecond to go through.
const LIGHT_BYTES: usize = 100_000;

/// Runs `work` on `bytes` of text. If that is much, this thread's other tasks move to another first.
pub(crate) fn run<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let is_threaded = |runtime: Handle| runtime.runtime_flavor() == RuntimeFlavor::MultiThread;
    let has_threads = || Handle::try_current().is_ok_and(is_threaded);
    if bytes > LIGHT_BYTES && has_threads() { tokio::task::block_in_place(work) } else { work() }
}

/// The text of a scene's parts that can be far larger than any prompt.
pub(crate) fn scene_bytes(scene: &Scene) -> usize {
    /// Laying out an item costs as much as this much of its text.
    const ITEM_BYTES: usize = 100;
    let persona = &scene.persona;
    let samples = persona.samples.iter().flat_map(|it| [&it.value.user_says, &it.value.bot_says]);
    let lore = scene.lore.fired.iter().chain(&scene.lore.over_budget).map(|entry| &entry.text);
    let prompts = scene.preset.iter().flat_map(|preset| &preset.prompts);
    let texts = (scene.memories.iter().map(|memory| &memory.item.text))
        .chain(persona.attributes.iter().map(|it| &it.value))
        .chain(samples)
        .chain(prompts.filter(|prompt| prompt.is_enabled).map(|prompt| &prompt.text))
        .chain(lore);
    texts.map(|text| ITEM_BYTES + text.len()).sum()
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn other_tasks_run_during_heavy_work_on_the_only_thread() {
        let working = tokio::spawn(async {
            let (done, is_done) = mpsc::channel();
            tokio::spawn(async move { done.send(()) });
            run(LIGHT_BYTES + 1, || is_done.recv_timeout(Duration::from_secs(60)))
        });
        assert_eq!(working.await.unwrap(), Ok(()));
    }
}
