//! The emojis that people put on a message.

use crate::{Expression, Message, UserId};

/// Discord allows so many different ones on a message.
const MAX_EMOJIS: usize = 20;
/// Beyond this, those who react are only counted.
const MAX_NAMED: usize = 20;

const APPROVING: &str = "👍❤♥💕💖💗💙💚💛💜🧡😍🥰😂🤣😆😄😊👏🙌🎉💯⭐✨🔥";
const DISAPPROVING: &str = "👎😠😡🤬💢🙄😒🤮❌";

#[derive(Clone, Debug, PartialEq)]
pub struct Reaction {
    /// The emoji itself, or `:name:` for a custom one.
    pub emoji: String,
    pub count: u32,
    /// Those who are known. A fetch tells only the count, and whether the bot is among them.
    pub by: Vec<UserId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReactionChange {
    Added {
        emoji: String,
        by: UserId,
    },
    Removed {
        emoji: String,
        by: UserId,
    },
    /// Everyone's, of one emoji or of all.
    Cleared(Option<String>),
}

/// What the bot can react with.
#[derive(Clone, Debug, PartialEq)]
pub enum Emoji {
    Unicode(String),
    Custom(Expression),
}

impl Emoji {
    /// As a [`Reaction`] has it.
    pub fn label(&self) -> String {
        match self {
            Self::Unicode(emoji) => emoji.clone(),
            Self::Custom(emoji) => format!(":{}:", emoji.name),
        }
    }
}

/// A reaction to a persona's reply that counts as conditioning.
#[derive(Clone, Debug, PartialEq)]
pub struct Rating {
    pub by: UserId,
    pub emoji: String,
    pub is_reward: bool,
}

impl Rating {
    /// `None` for an emoji that is no verdict on the reply, as 😢 under a sad story is not.
    pub fn of(emoji: &str, by: UserId) -> Option<Self> {
        // What follows the first character is a skin tone or a style.
        let face = emoji.chars().next()?;
        let is_reward = APPROVING.contains(face);
        (is_reward || DISAPPROVING.contains(face)).then(|| Self {
            by,
            emoji: emoji.to_owned(),
            is_reward,
        })
    }
}

impl Message {
    /// A change that is delivered twice counts once, as far as who reacted is known.
    pub fn change_reactions(&mut self, change: &ReactionChange) {
        let all = &mut self.reactions;
        match change {
            ReactionChange::Added { emoji, by } => {
                if all.iter().all(|it| it.emoji != *emoji) && all.len() < MAX_EMOJIS {
                    all.push(Reaction { emoji: emoji.clone(), count: 0, by: Vec::new() });
                }
                if let Some(it) =
                    all.iter_mut().find(|it| it.emoji == *emoji && !it.by.contains(by))
                {
                    it.count = it.count.saturating_add(1);
                    it.by.extend((it.by.len() < MAX_NAMED).then_some(*by));
                }
            }
            ReactionChange::Removed { emoji, by } => {
                for it in all.iter_mut().filter(|it| it.emoji == *emoji) {
                    it.by.retain(|user| user != by);
                    it.count = it.count.saturating_sub(1).max(it.by.len() as u32);
                }
                all.retain(|it| it.count > 0);
            }
            ReactionChange::Cleared(emoji) => {
                all.retain(|it| emoji.as_ref().is_some_and(|emoji| it.emoji != *emoji))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reactions_are_counted_once_beside_those_that_were_fetched() {
        let fetched = Reaction { emoji: "👍".into(), count: 2, by: Vec::new() };
        let mut message = Message { reactions: vec![fetched], ..Message::default() };
        let add = |emoji: &str, by| ReactionChange::Added { emoji: emoji.into(), by: UserId(by) };
        let remove =
            |emoji: &str, by| ReactionChange::Removed { emoji: emoji.into(), by: UserId(by) };
        for (change, counts) in [
            (add("👍", 1), &[3][..]),
            (add("👍", 1), &[3]),
            (add("🎉", 1), &[3, 1]),
            (remove("🎉", 9), &[3, 1]),
            (remove("👍", 9), &[2, 1]),
            (remove("🎉", 1), &[2]),
            (ReactionChange::Cleared(Some("🎉".into())), &[2]),
            (ReactionChange::Cleared(None), &[]),
        ] {
            message.change_reactions(&change);
            let found: Vec<_> = message.reactions.iter().map(|it| it.count).collect();
            assert_eq!(found, counts, "{change:?}");
        }
    }

    #[test]
    fn only_a_verdict_is_a_rating() {
        let verdicts =
            ["👍🏽", "❤️", "👎", "😢", ":blob:"].map(|it| Some(Rating::of(it, UserId(1))?.is_reward));
        assert_eq!(verdicts, [Some(true), Some(true), Some(false), None, None]);
    }
}
