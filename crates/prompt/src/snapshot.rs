//! A prompt as a text for people: each block under its id and its governing command.

use tabane_domain::{Locale, Named, Phrase, TurnRole, phrase};

use crate::{BlockId, Dropped, Report, Section, Source};

/// How many of a block's dropped pieces are named one by one.
const NAMED_DROPS: usize = 20;

pub fn text(report: &Report, locale: Locale) -> String {
    let say = |phrase: Phrase| phrase.text(locale);
    let mut parts = vec![say(phrase!(
        "snapshot-size",
        layout = report.arrangement(),
        tokens = report.tokens(),
        context = report.context_tokens,
        reply = report.reply_tokens,
    ))];
    parts.extend(report.preset.iter().map(|name| say(phrase!("snapshot-preset", name = name))));
    for section in &report.sections {
        let command = match section.block.command() {
            Some(command) => format!("/{command}"),
            None if section.block == BlockId::Attachments => say(phrase!("snapshot-from-messages")),
            None => say(phrase!("snapshot-from-discord")),
        };
        let size = say(phrase!("tokens", count = section.tokens));
        let remarks = section.pieces.iter().filter_map(|piece| match (&piece.source, &piece.key) {
            (Source::Lore(id), Some(key)) => {
                Some(phrase!("snapshot-lore-key", id = *id, key = key))
            }
            (Source::Lore(id), None) => Some(phrase!("snapshot-lore-constant", id = *id)),
            _ => None,
        });
        let numbers = section.pieces.iter().filter_map(|piece| match piece.source {
            Source::PresetPrompt(number) => Some(number.to_string()),
            _ => None,
        });
        let numbers = Some(numbers.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty());
        let remarks =
            remarks.chain(numbers.map(|it| phrase!("snapshot-preset-prompts", numbers = it)));
        let title = format!("===== {} · {command} · {size} =====", section.block.name());
        let title = remarks.fold(title, |title, remark| format!("{title}\n===== {}", say(remark)));
        parts.push(format!("{title}\n{}", body(section)));
    }
    if !report.tools.is_empty() {
        let size = say(phrase!("tokens", count = report.tool_tokens));
        let title = format!("===== tools · /capabilities manage · {size} =====");
        let tools =
            report.tools.iter().map(|tool| format!("\n{}: {}", tool.name, tool.description));
        parts.push(tools.fold(title, |all, tool| all + &tool));
    }
    let mut losses: Vec<_> = report.dropped.iter().map(|dropped| loss(dropped, locale)).collect();
    losses.extend(report.lacks_tools.then(|| say(phrase!("snapshot-no-tools"))));
    losses.extend(losses.is_empty().then(|| say(phrase!("snapshot-nothing-dropped"))));
    parts.push(format!("===== {} =====\n{}", say(phrase!("snapshot-dropped")), losses.join("\n")));
    parts.join("\n\n") + "\n"
}

fn body(section: &Section) -> String {
    let is_in_turns = section.pieces.iter().all(|piece| piece.role.is_some());
    if !is_in_turns {
        return section.text();
    }
    let mut speaking = section.heading.as_ref().map(|_| TurnRole::User);
    let mut lines = Vec::from_iter(section.heading.as_deref());
    for piece in &section.pieces {
        let label = piece.label.iter().map(|label| (TurnRole::User, label.as_str()));
        for (role, line) in
            label.chain([(piece.role.unwrap_or(TurnRole::User), piece.text.as_str())])
        {
            lines.extend((speaking.replace(role) != Some(role)).then_some(match role {
                TurnRole::User => "--- user ---",
                TurnRole::Assistant => "--- assistant ---",
            }));
            lines.push(line);
        }
    }
    lines.join("\n")
}

fn loss(dropped: &Dropped, locale: Locale) -> String {
    let ids = dropped.sources.iter().filter_map(|source| match source {
        Source::Memory(id) => Some(id.to_string()),
        Source::Lore(id) => Some(id.to_string()),
        Source::Note(id) => Some(id.to_string()),
        Source::Chapter(id) => Some(id.to_string()),
        Source::Sample(id) => Some(id.to_string()),
        _ => None,
    });
    let ids: Vec<_> = ids.take(NAMED_DROPS).collect();
    let line = phrase!(
        "snapshot-loss",
        block = dropped.block.name(),
        count = dropped.sources.len(),
        tokens = dropped.tokens,
        reason = dropped.reason.phrase(),
    );
    match ids.len() {
        0 => line.text(locale),
        named => {
            let more =
                if named == NAMED_DROPS && named < dropped.sources.len() { ", …" } else { "" };
            format!("{} [{}{more}]", line.text(locale), ids.join(", "))
        }
    }
}
