//! Older messages that bear on this turn, as quotations with author and date.

use std::collections::HashSet;

use tabane_domain::{Message, MessageId, phrase};

use super::short_term::LINE_CHARS;
use crate::draft::{Block, Item, Tier, cut_to, line_tokens};
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, DropReason, Source, transcript};

/// Once this many in a row have not fitted, the rest are not even written out.
const MISSES: usize = 12;

pub fn recall(writer: &Writer) -> Block {
    let history = writer.scene.history.iter().map(|message| message.id);
    excluding(writer, &history.chain(in_other_channels(writer)).collect())
}

/// The messages that `short_term` has room to show whole.
pub fn in_other_channels(writer: &Writer) -> impl Iterator<Item = MessageId> {
    let other_channels = writer.scene.other_channels.iter().flat_map(|it| &it.messages);
    other_channels.filter(|it| it.text.len() < LINE_CHARS / 2).map(|it| it.id)
}

/// The block for a prompt whose other blocks show these messages.
pub fn excluding(writer: &Writer, shown: &HashSet<MessageId>) -> Block {
    let scene = writer.scene;
    // The allowance is the setting less a margin for the estimate's error.
    let allowance = scene.settings.recall_tokens - scene.settings.recall_tokens / 100;
    let (mut left, mut misses) = (allowance, 0);
    let mut labels = HashSet::new();
    let (mut chosen, mut passed_over) = (Vec::new(), Vec::new());
    for candidate in scene.recalled.iter().filter(|it| !shown.contains(&it.item.id)) {
        if misses == MISSES {
            break;
        }
        let message = candidate.item.as_ref();
        let mut line = transcript::line(writer, message, None);
        if line_tokens(&line) > allowance {
            line = cut_to(&line, allowance / 2);
        }
        let label = label(writer, message);
        let item = Item::new(Source::Message(message.id), Tier::Recall, line);
        let item = item.scored(candidate.score).volatile().under(&label);
        let cost =
            item.piece.tokens + if labels.contains(&label) { 0 } else { line_tokens(&label) };
        if cost <= left {
            (left, misses) = (left - cost, 0);
            labels.insert(label);
            chosen.push(((transcript::day_of(writer, message), message.channel, message.id), item));
        } else {
            misses += 1;
            passed_over.push(Item { dropped: Some(DropReason::OverShare), ..item });
        }
    }
    chosen.sort_by_key(|(order, _)| *order);
    let items = chosen.into_iter().map(|(_, item)| item).chain(passed_over);
    Block::new(BlockId::Recall, Some(writer.say(phrase!("heading-recall"))), items)
}

fn label(writer: &Writer, message: &Message) -> String {
    let day = transcript::day_of(writer, message);
    let is_elsewhere = message.channel != writer.scene.channel.id;
    match writer.scene.channel_names.get(&message.channel).filter(|_| is_elsewhere) {
        Some(channel) => format!("[{day} #{}]", inline(channel)),
        None => format!("[{day}]"),
    }
}
