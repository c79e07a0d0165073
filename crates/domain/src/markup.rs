//! Mentions and custom emojis inside a message's text.
//!
//! Stored messages hold them in Discord's syntax whichever front they came from, so the syntax is
//! part of our data, and is written here alone.

use jiff::Timestamp;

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

/// A moment, which every front shows in its reader's own time.
pub fn timestamp(moment: Timestamp) -> String {
    format!("<t:{}:f>", moment.as_second())
}

/// Someone's text for an answer, in which none of it is a style, a masked link or a mention.
pub fn literal(text: &str) -> String {
    let (mut escaped, mut opens_line) = (String::new(), true);
    for c in text.chars() {
        if "\\*_~`|[<@".contains(c) || opens_line && "#>".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
        opens_line = c == '\n' || opens_line && " -".contains(c);
    }
    escaped
}
