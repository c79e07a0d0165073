//! What the persona has been rewarded and punished for.

use tabane_domain::{Action, Conditioning, Named, Phrase, UserId, phrase, text};

use crate::draft::{Block, Item, Tier};
use crate::transcript::{inline, quote};
use crate::writer::Writer;
use crate::{BlockId, RatedReply, Source};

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
        let quoted = |(by, reason): (UserId, &str)| {
            let reason = inline(reason).replace('"', "'").replace('「', "『").replace('」', "』");
            writer.say(phrase!("prompt-reason", name = writer.roster_name(by), reason = reason))
        };
        let quoted: Vec<_> =
            shown_reasons(&writer.scene.conditioning, action).map(quoted).collect();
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
    let items = items.chain(rated(writer, true)).chain(rated(writer, false));
    Block::new(BlockId::Conditioning, Some(writer.say(phrase!("heading-conditioning"))), items)
}

/// The latest replies that people have liked, or disliked. Any reaction changes them, so they stay out
/// of the cached prefix.
fn rated<'a>(writer: &'a Writer, is_reward: bool) -> impl Iterator<Item = Item> + 'a {
    let label =
        writer.say(if is_reward { phrase!("prompt-liked") } else { phrase!("prompt-disliked") });
    let item = move |RatedReply { reply, ratings }: &RatedReply| {
        let emojis: Vec<_> =
            ratings.iter().filter(|it| it.is_reward == is_reward).map(|it| &*it.emoji).collect();
        let line = format!(
            "- {} ×{}: \"{}\"",
            inline(emojis.first()?),
            emojis.len(),
            quote(writer, reply)
        );
        Some(Item::new(Source::Rated(reply.id), Tier::Conditioning, line).under(&label).volatile())
    };
    writer.scene.ratings.iter().filter_map(item).take(REASONS)
}
