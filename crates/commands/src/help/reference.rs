//! The reference page.

use tabane_domain::{Locale, Phrase, limits, text};

use super::{GROUPS, in_group};
use crate::{Access, Kind, OptionSpec, Spec, description};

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
