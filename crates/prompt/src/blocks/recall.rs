//! Older messages that bear on this turn, as quotations with author and date, and notes on them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use jiff::civil::Date;
use tabane_domain::{ChannelId, Message, MessageId, Note, NoteId, phrase, text};

use super::notes;
use super::short_term::LINE_CHARS;
use crate::draft::{Block, Item, Tier, cut_to, line_tokens};
use crate::transcript::inline;
use crate::writer::Writer;
use crate::{BlockId, DropReason, Scored, Source, transcript};

/// Once this many in a row have not fitted, the rest are not even written out.
const MISSES: usize = 12;
/// Lines further apart than this are parted by [`GAP`], lest one be read as the other's answer.
const MOMENT_SECONDS: u64 = 60;
const GAP: &str = "…\n";
const GAP_TOKENS: usize = 1;
/// The notes' share of the tokens, in hundredths, while there are messages to take the rest.
const NOTES_PERCENT: usize = 30;
/// A line with kana is charged a token more for every so many.
const KANA_MARGIN: usize = 10;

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
    let mut choice =
        Choice { writer, allowance, used: 0, days: BTreeMap::new(), passed_over: Vec::new() };
    let standing = notes::standing(writer);
    let is_new = |note: &Note| !standing.contains(&note.id) && !notes::is_shown(note, shown);
    let mut notes = scene.notes.iter().filter(|it| is_new(&it.item)).peekable();
    let mut messages = scene.recalled.iter().filter(|it| !shown.contains(&it.item.id)).peekable();
    let (mut for_notes, mut misses) = (0, 0);
    // Their scores are on different scales, so the two take turns, each best first.
    while misses < MISSES {
        let (used, has_messages) = (choice.used, messages.peek().is_some());
        let is_notes_turn =
            !has_messages || for_notes * 100 <= used * NOTES_PERCENT && misses % 2 == 0;
        if let Some(note) = notes.next_if(|_| is_notes_turn) {
            choice.offer_note(note);
            for_notes += choice.used - used;
        } else if let Some(message) = messages.next() {
            choice.offer_message(message);
        } else {
            break;
        }
        misses = if choice.used > used { 0 } else { misses + 1 };
    }
    let days = choice
        .days
        .into_values()
        .flat_map(|day| day.notes.into_values().chain(with_gaps(day.lines)));
    let heading = writer.say(phrase!("heading-recall"));
    Block::new(BlockId::Recall, Some(heading), days.chain(choice.passed_over))
}

/// The pieces chosen so far.
struct Choice<'a> {
    writer: &'a Writer<'a>,
    allowance: usize,
    used: usize,
    days: BTreeMap<(Date, ChannelId), Day>,
    passed_over: Vec<Item>,
}

/// What is chosen of one day in one channel.
#[derive(Default)]
struct Day {
    notes: BTreeMap<(MessageId, NoteId), Item>,
    lines: BTreeMap<MessageId, Item>,
}

impl Choice<'_> {
    fn offer_note(&mut self, Scored { item: note, score }: &Scored<Note>) {
        let line =
            self.writer.say(phrase!("prompt-noted", text = notes::attributed(self.writer, note)));
        let item = Item::new(Source::Note(note.id), Tier::Recall, line).scored(*score);
        let place = (transcript::day_at(self.writer, note.said_at()), note.channel);
        if let Some((day, item)) = self.admit(place, item, 0) {
            day.notes.insert((note.said_at(), note.id), item);
        }
    }

    fn offer_message(&mut self, Scored { item: message, score }: &Scored<Arc<Message>>) {
        let mut line = transcript::line(self.writer, message, None);
        if line_tokens(&line) > self.allowance {
            line = cut_to(&line, self.allowance / 2);
        }
        let item = Item::new(Source::Message(message.id), Tier::Recall, line).scored(*score);
        let place = (transcript::day_of(self.writer, message), message.channel);
        let is_apart = |day: &Day| {
            !day.lines.is_empty() && !day.lines.keys().any(|&id| is_same_moment(id, message.id))
        };
        let gap = if self.days.get(&place).is_some_and(is_apart) { GAP_TOKENS } else { 0 };
        if let Some((day, item)) = self.admit(place, item, gap) {
            day.lines.insert(message.id, item);
        }
    }

    /// Takes room for a piece, with `extra` tokens and its day's label if that is new. Gives the piece
    /// back with its day, or else passes it over.
    fn admit(
        &mut self,
        place: (Date, ChannelId),
        item: Item,
        extra: usize,
    ) -> Option<(&mut Day, Item)> {
        let label = label(self.writer, place);
        let opening = if self.days.contains_key(&place) { 0 } else { line_tokens(&label) };
        let extra = extra + margin(&item);
        let (cost, item) = (item.piece.tokens + opening + extra, item.volatile().under(label));
        if self.used + cost > self.allowance {
            self.passed_over.push(Item { dropped: Some(DropReason::OverShare), ..item });
            return None;
        }
        self.used += cost;
        Some((self.days.entry(place).or_default(), item))
    }
}

/// What a line may take beyond its estimate, which is that of running text. Here each short line
/// has a name, and the tokenizer spells out those in kana.
fn margin(item: &Item) -> usize {
    let has_kana = text::has_kana(&item.piece.text);
    if has_kana { item.piece.tokens.div_ceil(KANA_MARGIN) } else { 0 }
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

fn label(writer: &Writer, (day, channel): (Date, ChannelId)) -> String {
    let is_elsewhere = channel != writer.scene.channel.id;
    match writer.scene.channel_names.get(&channel).filter(|_| is_elsewhere) {
        Some(channel) => format!("[{day} #{}]", inline(channel)),
        None => format!("[{day}]"),
    }
}
