//! What the persona has been rewarded and punished for.

use tabane_domain::{Action, Conditioning, Named, Phrase, UserId, phrase, text};

use crate::draft::{Block, Item, Tier};
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, Source};

/// How many reasons are shown for each action: the latest.
const REASONS: usize = 5;

/// The reasons that are shown for an action, latest first, each with whoever gave it.
pub fn shown_reasons(all: &[Conditioning], action: Action) -> impl Iterator<Item = (UserId, &str)> {
    let mut seen = std::collections::HashSet::new();
    let entries = all.iter().rev().filter(move |entry| entry.action == action);
    let reasons = entries.filter_map(|entry| Some((entry.by, entry.reason.as_deref()?)));
    reasons.filter(move |(_, reason)| seen.insert(text::key(reason))).take(REASONS)
}

pub fn conditioning(writer: &Writer) -> Block {
    let items = Action::ALL.iter().filter_map(|&action| {
        let entries = writer.scene.conditioning.iter().filter(|it| it.action == action);
        let count: u32 = entries.map(|entry| entry.count).sum();
        if count == 0 {
            return None;
        }
        let quote = |(by, reason): (UserId, &str)| {
            let reason = inline(reason).replace('"', "'").replace('「', "『").replace('」', "』");
            writer.say(phrase!("prompt-reason", name = writer.roster_name(by), reason = reason))
        };
        let quoted: Vec<_> = shown_reasons(&writer.scene.conditioning, action).map(quote).collect();
        let name = writer.say(Phrase::new(format!("action.{}", action.name())));
        let colon = if quoted.is_empty() { "" } else { ": " };
        let line = format!("- {name} ×{count}{colon}{}", quoted.join(", "));
        let label = if action.is_reward() {
            phrase!("prompt-rewarded")
        } else {
            phrase!("prompt-punished")
        };
        Some(
            Item::new(Source::Conditioning(action), Tier::Conditioning, line)
                .worth(count.into())
                .under(writer.say(label)),
        )
    });
    Block::new(BlockId::Conditioning, Some(writer.say(phrase!("heading-conditioning"))), items)
}
