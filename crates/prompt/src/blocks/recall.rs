//! Older messages that bear on this turn, as quotations with author and date.

use std::collections::{BTreeMap, HashSet};

use tabane_domain::{Message, MessageId, phrase};

use super::short_term::LINE_CHARS;
use crate::draft::{Block, Item, Tier, cut_to, line_tokens};
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, DropReason, Source, transcript};

/// Once this many in a row have not fitted, the rest are not even written out.
const MISSES: usize = 12;
/// Lines further apart than this are parted by [`GAP`], lest one be read as the other's answer.
const MOMENT_SECONDS: u64 = 60;
const GAP: &str = "…\n";
const GAP_TOKENS: usize = 1;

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
    // The chosen lines of each day and channel.
    let mut chosen: BTreeMap<_, BTreeMap<MessageId, Item>> = BTreeMap::new();
    let mut passed_over = Vec::new();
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
        let place = (transcript::day_of(writer, message), message.channel);
        let opening = match chosen.get(&place) {
            None => line_tokens(&label),
            Some(lines) if lines.keys().any(|&id| is_same_moment(id, message.id)) => 0,
            Some(_) => GAP_TOKENS,
        };
        let cost = item.piece.tokens + opening;
        if cost <= left {
            (left, misses) = (left - cost, 0);
            chosen.entry(place).or_default().insert(message.id, item);
        } else {
            misses += 1;
            passed_over.push(Item { dropped: Some(DropReason::OverShare), ..item });
        }
    }
    let items = chosen.into_values().flat_map(with_gaps).chain(passed_over);
    Block::new(BlockId::Recall, Some(writer.say(phrase!("heading-recall"))), items)
}

fn is_same_moment(one: MessageId, other: MessageId) -> bool {
    one.sent_at().duration_since(other.sent_at()).as_secs().unsigned_abs() <= MOMENT_SECONDS
}

fn with_gaps(lines: BTreeMap<MessageId, Item>) -> impl Iterator<Item = Item> {
    let mut previous = None;
    lines.into_iter().map(move |(id, mut item)| {
        if previous.replace(id).is_some_and(|previous| !is_same_moment(previous, id)) {
            item.piece.text.insert_str(0, GAP);
            item.piece.tokens += GAP_TOKENS;
        }
        item
    })
}

fn label(writer: &Writer, message: &Message) -> String {
    let day = transcript::day_of(writer, message);
    let is_elsewhere = message.channel != writer.scene.channel.id;
    match writer.scene.channel_names.get(&message.channel).filter(|_| is_elsewhere) {
        Some(channel) => format!("[{day} #{}]", inline(channel)),
        None => format!("[{day}]"),
    }
}
