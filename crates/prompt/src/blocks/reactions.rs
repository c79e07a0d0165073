//! The reactions on the newest messages. They come and go after a message is written, so they stand
//! at the end of the history and leave the cached prefix as it is.

use tabane_domain::{Message, Reaction, phrase, text};

use super::cues::note;
use crate::Source;
use crate::draft::{Item, Tier};
use crate::transcript::{inline, quote};
use crate::writer::Writer;

/// Of so many of the newest messages, the last few that have any.
const AMONG: usize = 30;
const MESSAGES: usize = 5;
const EMOJIS: usize = 6;
const NAMES: usize = 3;
const QUOTE_CHARS: usize = 50;

pub(super) fn reactions(writer: &Writer) -> Vec<Item> {
    let newest = writer.scene.history.iter().rev().take(AMONG);
    let item = |message: &Message| {
        let all: Vec<_> =
            message.reactions.iter().take(EMOJIS).map(|it| described(writer, it)).collect();
        let (name, quote) =
            (writer.names.speaker(message), text::shorten(&quote(writer, message), QUOTE_CHARS));
        let line = phrase!("prompt-reactions", name = name, quote = quote, text = all.join(", "));
        note(writer, Source::Reactions(message.id), Tier::Conditioning, line)
    };
    let mut items: Vec<_> =
        newest.filter(|it| !it.reactions.is_empty()).take(MESSAGES).map(|it| item(it)).collect();
    items.reverse();
    items
}

/// `👍 ×4 (Ren, Aoi)`. Only those who are in the prompt anyway are named.
fn described(writer: &Writer, Reaction { emoji, count, by }: &Reaction) -> String {
    let name = |&user| match user == writer.scene.bot {
        true => Some(writer.say(phrase!("prompt-you"))),
        false => writer.names.by_id(user),
    };
    let names: Vec<_> = by.iter().filter_map(name).take(NAMES).collect();
    let count = (*count as usize > names.len()).then(|| format!(" ×{count}"));
    let names = (!names.is_empty()).then(|| format!(" ({})", names.join(", ")));
    [Some(inline(emoji)), count, names].into_iter().flatten().collect()
}
