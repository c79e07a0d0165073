//! Older messages that bear on this turn, as quotations with author and date.

use std::collections::HashSet;

use super::short_term::LINE_CHARS;
use crate::domain::{Message, MessageId, phrase};
use crate::prompt::draft::{Block, Item, Tier, cut_to, line_tokens};
use crate::prompt::transcript::{self, inline};
use crate::prompt::writer::Writer;
use crate::prompt::{BlockId, DropReason, Source};

/// Once this many in a row have not fitted, the rest are not even written out.
const MISSES: usize = 12;

pub fn recall(writer: &Writer) -> Block {
    beside(writer, &writer.scene.history.iter().map(|message| message.id).collect())
}

/// The block for a prompt whose history holds these messages.
pub fn beside(writer: &Writer, in_history: &HashSet<MessageId>) -> Block {
    let scene = writer.scene;
    let elsewhere = scene.elsewhere.iter().flat_map(|it| &it.messages);
    let glimpsed: HashSet<_> =
        elsewhere.filter(|it| it.text.len() < LINE_CHARS / 2).map(|it| it.id).collect();
    let is_new = |id| !in_history.contains(id) && !glimpsed.contains(id);

    // Less a margin for the estimate's error.
    let allowance = scene.settings.recall_tokens - scene.settings.recall_tokens / 100;
    let (mut left, mut misses) = (allowance, 0);
    let mut labels = HashSet::new();
    let (mut chosen, mut passed_over) = (Vec::new(), Vec::new());
    for candidate in scene.recalled.iter().filter(|it| is_new(&it.item.id)) {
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
        let item = item.scored(candidate.score).volatile(true).under(&label);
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
    let is_elsewhere = message.channel != writer.scene.place.id;
    match writer.scene.channel_names.get(&message.channel).filter(|_| is_elsewhere) {
        Some(channel) => format!("[{day} #{}]", inline(channel)),
        None => format!("[{day}]"),
    }
}
