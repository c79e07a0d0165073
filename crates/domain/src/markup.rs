//! Mentions and custom emojis inside a message's text.
//!
//! Stored messages hold them in Discord's syntax whichever front they came from, so the syntax is
//! part of our data, and is written here alone.

use crate::{Expression, UserId};

/// How the tag of a custom emoji begins, still or animated.
pub const EMOJI_OPENINGS: [&str; 2] = ["<:", "<a:"];

pub fn mention(user: UserId) -> String {
    format!("<@{user}>")
}

/// [`mention`], and the form that older clients send.
pub fn mention_forms(user: UserId) -> [String; 2] {
    [mention(user), format!("<@!{user}>")]
}

pub fn emoji(emoji: &Expression) -> String {
    let animated = if emoji.animated { "a" } else { "" };
    format!("<{animated}:{}:{}>", emoji.name, emoji.id)
}

/// Whether `text` begins like a mention or a custom emoji.
pub fn opens_a_tag(text: &str) -> bool {
    EMOJI_OPENINGS.iter().chain(&["<@"]).any(|opening| text.starts_with(opening))
}
