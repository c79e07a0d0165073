//! Mentions, custom emojis and links to messages inside a message's text.
//!
//! Stored messages hold them in Discord's syntax whichever front they came from, so the syntax is
//! part of our data, and is written here alone.

use jiff::Timestamp;

use crate::{ChannelId, Expression, MessageId, UserId, text};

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

/// The messages that a text links to, in its order. A link proves nothing: the message need not be
/// in that channel.
pub fn message_links(said: &str) -> Vec<(ChannelId, MessageId)> {
    if !said.contains(['/', '／']) {
        return Vec::new();
    }
    let read = |address: &str| {
        let editions = ["ptb.", "canary.", "www.", ""];
        let host = editions.into_iter().find_map(|it| address.strip_prefix(it))?;
        let paths = ["discord.com/channels/", "discordapp.com/channels/"];
        let mut parts = paths.into_iter().find_map(|it| host.strip_prefix(it))?.split('/').skip(1);
        let channel = parts.next()?.parse().ok().filter(|&id| id > 0)?;
        let message = parts.next()?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        Some((ChannelId(channel), MessageId(message)))
    };
    text::fold(said).split("://").skip(1).filter_map(read).collect()
}

/// A moment, which every front shows in its reader's own time.
pub fn timestamp(moment: Timestamp) -> String {
    format!("<t:{}:f>", moment.as_second())
}

/// [`timestamp`] as the time that is left or has passed: "in 20 minutes".
pub fn relative_timestamp(moment: Timestamp) -> String {
    format!("<t:{}:R>", moment.as_second())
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
