//! What the persona has been rewarded and punished for.

use tabane_domain::{Action, Named, Phrase, phrase, text};

use crate::draft::{Block, Item, Tier};
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, Source};

/// How many reasons are shown for each action: the latest.
const REASONS: usize = 5;

pub fn conditioning(writer: &Writer) -> Block {
    let items = Action::ALL.iter().filter_map(|&action| {
        let entries = || writer.scene.conditioning.iter().filter(move |it| it.action == action);
        let count: u32 = entries().map(|entry| entry.count).sum();
        if count == 0 {
            return None;
        }
        let mut seen = std::collections::HashSet::new();
        let reasons = entries().rev().filter_map(|entry| entry.reason.as_deref());
        let reasons = reasons.filter(|reason| seen.insert(text::key(reason))).take(REASONS);
        let quoted: Vec<_> =
            reasons.map(|it| format!("\"{}\"", inline(it).replace('"', "'"))).collect();
        let name = writer.say(Phrase::new(format!("action.{}", action.name())));
        let colon = if quoted.is_empty() { "" } else { ": " };
        let line = format!("- {name} ×{count}{colon}{}", quoted.join(", "));
        let label = if action.is_reward() {
            phrase!("prompt-rewarded")
        } else {
            phrase!("prompt-punished")
        };
        Some(
            Item::new(Source::Text, Tier::Conditioning, line)
                .worth(count.into())
                .under(writer.say(label)),
        )
    });
    Block::new(BlockId::Conditioning, Some(writer.say(phrase!("heading-conditioning"))), items)
}
