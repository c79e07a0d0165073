//! What became of a stored thing in the prompt, as its report tells.

use tabane_prompt::{BlockId, DropReason, Report, Source, unindented};

use super::Inquiry;
use crate::prelude::*;

/// A stored thing that holds the words, or all of their terms.
pub(super) struct Stored {
    what: Phrase,
    has_very_words: bool,
    /// The blocks in which it can be a piece, and its source there.
    piece: Option<(&'static [BlockId], Source)>,
    /// What kept it from the assembler.
    barred: Option<Phrase>,
    /// The cause if the report knows nothing of it.
    otherwise: Phrase,
}

impl Stored {
    pub fn piece_in(self, blocks: &'static [BlockId], source: Source) -> Self {
        Self { piece: Some((blocks, source)), ..self }
    }

    /// The first cause that is given stands.
    pub fn barred(self, cause: Option<Phrase>) -> Self {
        Self { barred: self.barred.or(cause), ..self }
    }

    /// A cause that stands in place of any given before.
    pub fn barred_above_all(self, cause: Option<Phrase>) -> Self {
        Self { barred: cause.or(self.barred), ..self }
    }

    pub fn otherwise(self, otherwise: Phrase) -> Self {
        Self { otherwise, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Sent,
    LeftOut,
    /// It has the terms, but not the words as they were typed.
    OtherWords,
}

#[derive(PartialEq)]
pub(super) struct Finding {
    pub what: Phrase,
    pub verdict: Phrase,
    pub standing: Standing,
    /// The piece that it is, if it is sent.
    pub sent_as: Option<Source>,
}

impl Inquiry<'_> {
    /// `what` may use `$quote`.
    pub(super) fn found(&self, what: Phrase, text: &str) -> Stored {
        Stored {
            what: what.with("quote", self.quote(text)),
            has_very_words: self.is_in(text),
            piece: None,
            barred: None,
            otherwise: phrase!("why-condition-false"),
        }
    }

    /// [`Self::found`], if the text has the very words.
    pub(super) fn if_in(&self, what: Phrase, text: &str) -> Option<Stored> {
        self.is_in(text).then(|| self.found(what, text))
    }

    pub(super) fn judge(&self, stored: Stored) -> Finding {
        let Stored { what, has_very_words, piece, barred, otherwise } = stored;
        let standing = if has_very_words { Standing::LeftOut } else { Standing::OtherWords };
        let finding = |verdict, standing| Finding { what, verdict, standing, sent_as: None };
        let Some((blocks, source)) = piece.filter(|_| barred.is_none()) else {
            return finding(barred.unwrap_or(otherwise), standing);
        };
        let report = &self.next.report;
        let pieces = |report: &'_ Report| {
            let own = report.pieces().filter(|it| blocks.contains(&it.0) && it.1.source == source);
            let judged =
                own.map(|(block, it)| (self.is_in(&unindented(&it.text)), block, it.clone()));
            judged.max_by_key(|(has_words, ..)| *has_words)
        };
        let mut losses = report.dropped.iter();
        let loss = losses.rfind(|it| blocks.contains(&it.block) && it.sources.contains(&source));
        let verdict = match (pieces(report), loss) {
            (Some((true, block, piece)), _) => {
                let verdict = match piece.key {
                    _ if let Source::Lore(id) = &source
                        && let Some(&left) = self.scene.lore.sticky.get(id) =>
                    {
                        phrase!("why-lore-sticky", left = left)
                    }
                    Some(key) => phrase!("why-in-prompt-by-key", key = key),
                    None => phrase!("why-in-prompt"),
                };
                let sent = finding(verdict.with("block", block.name()), Standing::Sent);
                return Finding { sent_as: Some(source), ..sent };
            }
            (Some((_, block, _)), _) if !has_very_words => {
                phrase!("why-other-words", block = block.name())
            }
            (Some((_, block, _)), Some(loss)) if loss.reason == DropReason::Shortened => {
                phrase!("why-shortened", block = block.name())
            }
            (Some((_, block, piece)), _) if is_excerpt(&source, &piece.text) => {
                phrase!("why-excerpted", block = block.name())
            }
            (Some((_, block, _)), _) => phrase!("why-rewritten", block = block.name()),
            (None, Some(loss)) if loss.reason == DropReason::SlotOff => {
                phrase!("why-slot-off", block = loss.block.name())
            }
            (None, Some(loss)) if loss.reason == DropReason::OverBudget => phrase!(
                "why-over-budget",
                block = loss.block.name(),
                largest = report.largest_block().name()
            ),
            (None, loss) => {
                // For these, `otherwise` names a better remedy than the block's own command.
                let is_noted = matches!(source, Source::Note(_) | Source::Chapter(_));
                let verdict = match loss.filter(|it| it.block != BlockId::Recall && !is_noted) {
                    Some(loss) => phrase!(
                        "why-over-share",
                        block = loss.block.name(),
                        command = loss.block.command().unwrap_or("config model")
                    ),
                    None => otherwise,
                };
                match pieces(&self.if_asked.report) {
                    Some((_, block, _)) => {
                        phrase!("why-if-asked", verdict = verdict, block = block.name())
                    }
                    None => verdict,
                }
            }
        };
        finding(verdict, standing)
    }

    /// The words where no stored thing accounts for them: in ours, in what a macro gave, in a
    /// quotation, or across two pieces.
    pub(super) fn elsewhere_in_request(&self) -> Option<Finding> {
        let report = &self.next.report;
        let sections = report.sections.iter().map(|it| (it.block.name(), unindented(&it.text())));
        let tools = report.tools.iter().map(|tool| {
            let parameters = serde_json::to_string(&tool.parameters).unwrap_or_default();
            ("tools", format!("{}: {} {parameters}", tool.name, tool.description))
        });
        let (block, text) = sections.chain(tools).find(|(_, text)| self.is_in(text))?;
        Some(Finding {
            what: phrase!("why-text", quote = self.quote(&text)),
            verdict: phrase!("why-in-prompt", block = block),
            standing: Standing::Sent,
            sent_as: None,
        })
    }
}

/// Whether a block has cut a message down by a rule of its own, whatever the budget.
fn is_excerpt(source: &Source, text: &str) -> bool {
    matches!(source, Source::Message(_) | Source::Linked(_))
        && (text.ends_with('…') || text.contains("…]"))
}
