//! What the commands that import cards, lorebooks and other programs' exports share.

use std::collections::HashSet;

use tabane_cards::{Import, TomoriData, all_of};
use tabane_domain::{Failure, Upload};
use tokio::sync::Semaphore;

use crate::Result;
use crate::prelude::*;

/// Runs work on a large file off the async threads, and few at a time to bound memory.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> std::result::Result<T, Phrase> + Send + 'static,
) -> Result<T> {
    static AT_ONCE: Semaphore = Semaphore::const_new(2);
    let permit = AT_ONCE.acquire().await.map_err(Failure::fault)?;
    let outcome = tokio::task::spawn_blocking(move || (work(), permit).0);
    Ok(outcome.await.map_err(Failure::fault)??)
}

pub(crate) async fn read(cx: &Cx<'_>, file: Upload) -> Result<Import> {
    let _place = cx.engine.pictures().wait_for_uploads(cx.server()).await;
    let bytes = cx.download(file).await?;
    off_thread(move || tabane_cards::read(&bytes)).await
}

/// The refusal of a file that another command imports.
pub(crate) fn belongs_elsewhere(import: &Import) -> Phrase {
    match import {
        Import::Card(_) | Import::Lorebook(_) => phrase!("import-is-a-card"),
        Import::ChatLog(_) => phrase!("import-is-a-log"),
        Import::Tomori(data) if data.config.is_some() => phrase!("import-is-config"),
        Import::Tomori(data) if data.server_memories.is_some() => phrase!("import-is-server"),
        Import::Tomori(_) => phrase!("import-is-personal"),
    }
}

/// `lines`, and then `remarks` as a list.
pub(crate) fn report(cx: &Cx, mut lines: Vec<Phrase>, remarks: Vec<Phrase>) -> Answer {
    lines.extend((!remarks.is_empty()).then(|| phrase!("import-remarks")));
    lines.extend(remarks.into_iter().map(|remark| phrase!("import-item", item = remark)));
    cx.answer_lines(lines)
}

/// Remarks on what in these templates will not be filled in.
pub(crate) fn review_templates<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<Phrase> {
    let (texts, mut seen) = (Vec::from_iter(texts), HashSet::new());
    let names = texts.iter().flat_map(|text| tabane_prompt::template::unfilled(text));
    let names: Vec<_> = names.filter(|name| seen.insert(name.to_lowercase())).collect();
    let unfilled = (!names.is_empty()).then(|| phrase!("import-unfilled", names = all_of(&names)));
    malformed(texts).into_iter().chain(unfilled).collect()
}

/// A remark on the first malformed conditional, which an import takes though a command would refuse
/// it.
pub(crate) fn malformed<'a>(texts: impl IntoIterator<Item = &'a String>) -> Option<Phrase> {
    let problem = |text: &'a String| Some((text, tabane_prompt::template::check(text).err()?));
    let mut problems = texts.into_iter().filter_map(problem);
    let (text, problem) = problems.next()?;
    let (text, count) = (tabane_domain::text::excerpt(text, 40), problems.count() + 1);
    Some(phrase!("import-malformed", count = count, text = text, problem = problem))
}

/// The largest TomoriBot export that is taken: twice what TomoriBot itself imports.
pub(crate) const TOMORI_BYTES: u64 = 4 * limits::MIB;

pub(crate) async fn read_tomori(
    cx: &Cx<'_>,
    file: Upload,
    fits: fn(&TomoriData) -> bool,
) -> Result<TomoriData> {
    match read(cx, file).await? {
        Import::Tomori(data) if fits(&data) => Ok(data),
        other => Err(belongs_elsewhere(&other).into()),
    }
}
