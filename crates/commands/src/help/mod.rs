//! `/help` and the reference page, both made from the declarations.

use tabane_domain::{Locale, text};

use crate::prelude::*;
use crate::{Access, Kind, OptionSpec, Spec, Surface, description, specs};

const GROUPS: &[&str] =
    &["persona", "memory", "config", "server", "capabilities", "conditioning", "tool", "personal"];

command! {
    "help", Anyone, Local, Help { topic: Option<String> = Kind::Choice(GROUPS) }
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
        let line = |path: &str| format!("`/{path}` {}", cx.say(description(path)));
        let Some(group) = self.topic else {
            let introduction = match cx.server().is_local() {
                true => phrase!("help-introduction-local"),
                false => phrase!("help-introduction"),
            };
            let introduction =
                introduction.with("name", &cx.here.records.setup.main_persona().name);
            return cx.list(
                introduction.clone(),
                GROUPS.iter().map(|group| line(group)),
                introduction,
            );
        };
        let open = in_group(&group).filter(|spec| spec.access == Access::Anyone || cx.is_manager());
        cx.list(description(&group), open.map(|spec| line(spec.path)), phrase!("managers-only"))
    }
}

/// The body of `docs/commands.md`, for the test that keeps that page current.
pub fn reference() -> String {
    let say = |phrase: Phrase| phrase.text(Locale::English);
    let row = |spec: &Spec| {
        let option = |it: &OptionSpec| {
            let mark = if it.required { "" } else { "?" };
            format!(
                "`{}{mark}` {}{}",
                it.name,
                say(spec.option_description(it.name)),
                bounds(it.kind)
            )
        };
        let options: Vec<_> = spec.options.iter().map(option).collect();
        let who = if spec.access == Access::Manager { "M" } else { "" };
        format!(
            "| `/{}` | {} | {} | {who} |\n",
            spec.path,
            say(description(spec.path)),
            options.join("<br>")
        )
    };
    let section = |group: &&str| {
        let rows: String = in_group(group).map(row).collect();
        format!("## /{group}\n\n| Command | Does | Options | Who |\n|---|---|---|---|\n{rows}")
    };
    GROUPS.iter().chain(&["help"]).map(section).collect::<Vec<_>>().join("\n")
}

fn bounds(kind: Kind) -> String {
    match kind {
        Kind::Text { max_chars } => {
            format!(" (up to {} characters)", text::grouped(max_chars as i64))
        }
        Kind::Choice(choices) => format!(" (`{}`)", choices.join("`, `")),
        Kind::Integer { min, max } => format!(" ({min} to {})", text::grouped(max)),
        Kind::Number { min, max } => format!(" ({min} to {max})"),
        Kind::File { max_bytes } => format!(" (up to {} MiB)", max_bytes.div_ceil(limits::MIB)),
        Kind::Suggested(_) | Kind::Flag | Kind::User | Kind::Role | Kind::Channel => String::new(),
    }
}
