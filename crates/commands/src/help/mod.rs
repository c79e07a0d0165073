//! `/help` and the reference page, both made from the declarations.

mod first_steps;
mod reference;
mod usable;

pub use self::reference::reference;
use self::usable::is_usable;
use crate::prelude::*;
use crate::{Kind, Spec, Surface, description, specs};

const TOPICS: &[&str] = &[
    "persona",
    "memory",
    "config",
    "server",
    "capabilities",
    "conditioning",
    "reminder",
    "tool",
    "personal",
    "guide",
    "about",
];
/// The topics that are groups of commands.
const GROUPS: &[&str] = TOPICS.split_at(TOPICS.len() - 2).0;

/// Where something that a persona should know belongs, each with the command that puts it there.
const PLACES: [(&str, &str); 6] = [
    ("prompt", "persona prompt set"),
    ("attribute", "persona attribute add"),
    ("lore", "persona lore add"),
    ("note", "config context-note set"),
    ("server-memory", "memory server add"),
    ("personal-memory", "memory personal add"),
];

command! {
    "help", Anyone, Reading, Help { topic: Option<String> = Kind::Choice(TOPICS) }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Help::command()]
}

fn in_group(group: &str) -> impl Iterator<Item = &'static Spec> {
    let mut found: Vec<_> = specs()
        .filter(|it| it.surface == Surface::Slash && it.path.split(' ').next() == Some(group))
        .collect();
    // Commands are declared by feature, but listed by name.
    found.sort_by_key(|spec| spec.path.split(' ').nth(1));
    found.into_iter()
}

impl Run for Help {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        match self.topic.as_deref() {
            None => start(cx).await,
            Some("guide") => {
                cx.done_lines(guide(cx).chain([phrase!("help-guide-notes")]).map(Some))
            }
            Some("about") => {
                let days = cx.here.settings().retention_days;
                cx.done(phrase!("introduction", name = &cx.here.lead().name, days = days))
            }
            Some(group) => {
                let line =
                    |spec: &Spec| format!("`/{}` {}", spec.path, cx.say(description(spec.path)));
                let usable = in_group(group).filter(|spec| is_usable(cx, spec.path));
                cx.list(description(group), usable.map(line), phrase!("help-nothing-usable"))
            }
        }
    }
}

async fn start(cx: &Cx<'_>) -> Outcome {
    let steps = (1..).zip(first_steps::of_caller(cx).await?);
    let steps = steps.map(|(number, step)| format!("{number}. {}", cx.say(step)));
    let groups = GROUPS.iter().filter(|group| in_group(group).any(|spec| is_usable(cx, spec.path)));
    let groups = groups.map(|group| format!("`{group}`")).collect::<Vec<_>>().join(" ");
    let paragraphs = [
        [cx.say(phrase!("help-heading"))].into_iter().chain(steps).collect::<Vec<_>>().join("\n"),
        // With one place, there is nothing to choose.
        if guide(cx).count() > 2 { cx.answer_lines(guide(cx)).text } else { String::new() },
        cx.say(phrase!("help-more", groups = groups)),
    ];
    let text = paragraphs.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n");
    Ok(Reply::Answer(Answer { text, ..Answer::default() }))
}

fn guide(cx: &Cx) -> impl Iterator<Item = Phrase> {
    let open = PLACES.iter().filter(|(_, path)| is_usable(cx, path));
    let lines: Vec<_> = open
        .map(|(place, path)| Phrase::new(format!("help-guide.{place}")).with("path", *path))
        .collect();
    (!lines.is_empty()).then(|| phrase!("help-guide-heading")).into_iter().chain(lines)
}
