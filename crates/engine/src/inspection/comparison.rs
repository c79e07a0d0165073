//! A prompt against the one before it.

use serde::Serialize;
use tabane_domain::TurnId;
use tabane_prompt::{BlockId, Piece, Report, Section};

use crate::turn_log::LoggedTurn;

#[derive(Debug, PartialEq, Serialize)]
pub struct Comparison {
    pub against: TurnId,
    pub tokens_before: usize,
    /// The size of the opening that both share, which is all that a cache can serve.
    pub prefix_tokens: usize,
    /// The section and piece at which they part. `None`: this prompt has nothing after the prefix.
    pub parts_at: Option<(usize, usize)>,
    pub has_other_tools: bool,
    pub has_other_model: bool,
    pub changes: Vec<Change>,
}

/// A piece that is new, reworded or gone.
#[derive(Debug, PartialEq, Serialize)]
pub struct Change {
    pub block: BlockId,
    /// Its section and position, unless it is gone.
    pub at: Option<(usize, usize)>,
    /// Its former text, unless it is new.
    pub before: Option<String>,
}

impl Comparison {
    pub(super) fn of(now: &Report, model: &str, before: &LoggedTurn) -> Self {
        let earlier = &*before.record.report;
        let has_other_model = model != before.record.model;
        let has_other_tools = now.tools != earlier.tools;
        let (prefix_tokens, parts_at) = match has_other_model || has_other_tools {
            true => (0, Some((0, 0))),
            false => shared_prefix(now, earlier),
        };
        Self {
            against: before.entry.id,
            tokens_before: earlier.tokens(),
            prefix_tokens,
            parts_at,
            has_other_tools,
            has_other_model,
            changes: changes(now, earlier),
        }
    }
}

fn positioned(report: &Report) -> impl Iterator<Item = ((usize, usize), &Section, &Piece)> {
    report.sections.iter().enumerate().flat_map(|(index, section)| {
        section
            .pieces
            .iter()
            .enumerate()
            .map(move |(position, it)| ((index, position), section, it))
    })
}

fn shared_prefix(now: &Report, before: &Report) -> (usize, Option<(usize, usize)>) {
    let mut earlier = positioned(before);
    let parting = positioned(now).find(|(_, section, piece)| {
        earlier.next().is_none_or(|(_, former_section, former)| {
            (&section.heading, &piece.label, &piece.text, piece.role)
                != (&former_section.heading, &former.label, &former.text, former.role)
        })
    });
    let Some(((index, position), section, _)) = parting else { return (now.tokens(), None) };
    let whole: usize = now.sections.iter().take(index).map(|it| it.tokens).sum();
    let part: usize = section.pieces.iter().take(position).map(|it| it.tokens).sum();
    (now.tool_tokens + whole + part, Some((index, position)))
}

fn changes(now: &Report, before: &Report) -> Vec<Change> {
    let mut unmatched: Vec<_> = before.pieces().collect();
    let mut take = |block: BlockId, piece: &Piece, text: Option<&str>| {
        let position = unmatched.iter().position(|(own, it)| {
            *own == block && it.source == piece.source && text.is_none_or(|text| it.text == text)
        })?;
        Some(unmatched.remove(position).1.text.clone())
    };
    // A block may have several pieces of one source, so the unchanged ones are paired first.
    let differing: Vec<_> = positioned(now)
        .filter(|(_, section, it)| take(section.block, it, Some(&it.text)).is_none())
        .collect();
    let mut changes: Vec<_> = differing
        .into_iter()
        .map(|(at, &Section { block, .. }, piece)| Change {
            block,
            at: Some(at),
            before: take(block, piece, None),
        })
        .collect();
    let gone = |(block, it): (_, &Piece)| Change { block, at: None, before: Some(it.text.clone()) };
    changes.extend(unmatched.into_iter().map(gone));
    changes
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabane_prompt::Source;

    /// Attributes of ten tokens each, after five of tools.
    fn report(attributes: &[(u32, &str)]) -> Report {
        let piece = |&(id, text): &(u32, &str)| Piece {
            source: Source::Attribute(id),
            label: None,
            text: text.to_owned(),
            tokens: 10,
            score: None,
            key: None,
            role: None,
        };
        let section = Section {
            block: BlockId::Attributes,
            follows_history: false,
            heading: None,
            pieces: attributes.iter().map(piece).collect(),
            tokens: attributes.len() * 10,
        };
        Report { sections: vec![section], tool_tokens: 5, ..Report::default() }
    }

    #[test]
    fn the_prefix_ends_at_the_first_piece_that_differs() {
        let before = report(&[(1, "a"), (2, "b")]);
        for (now, prefix) in [
            (report(&[(1, "a"), (2, "b")]), (25, None)),
            (report(&[(1, "a"), (2, "b"), (3, "c")]), (25, Some((0, 2)))),
            (report(&[(1, "a"), (2, "x")]), (15, Some((0, 1)))),
            (report(&[(2, "b")]), (5, Some((0, 0)))),
        ] {
            assert_eq!(shared_prefix(&now, &before), prefix);
        }
    }

    #[test]
    fn pieces_are_told_apart_as_reworded_new_or_gone() {
        let before = report(&[(1, "same"), (2, "old"), (3, "gone")]);
        let now = report(&[(1, "same"), (2, "reworded"), (4, "new")]);
        let found = changes(&now, &before);
        let found: Vec<_> = found.iter().map(|it| (it.at, it.before.as_deref())).collect();
        assert_eq!(
            found,
            [(Some((0, 1)), Some("old")), (Some((0, 2)), None), (None, Some("gone"))]
        );
    }
}
