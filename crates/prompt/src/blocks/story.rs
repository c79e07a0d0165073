//! This channel's chapters, and the threads that are still open.

use tabane_domain::{Chapter, Note, phrase};

use super::notes::{chapter_line, dated};
use crate::draft::{Block, Item, Tier, cut_to, line_tokens};
use crate::writer::Writer;
use crate::{BlockId, DropReason, Missed, Source};

/// The most of the story's tokens that open threads take, in hundredths.
const THREADS_PERCENT: usize = 40;
/// The most further tokens for the chapters that someone has missed, or the threads, when they ask.
const ASKED_SHARE: usize = 1_200;

pub fn story(writer: &Writer) -> Block {
    let story = &writer.scene.story;
    let threads = threads(writer);
    let mut items = newest_within(writer, &story.chapters, room_beside(writer, &threads));
    let missed = story.missed.as_ref().map(|it| missed(writer, it, &items)).unwrap_or_default();
    items.extend(threads.into_iter().chain(missed));
    Block::new(BlockId::Story, Some(heading(writer)), items)
}

fn heading(writer: &Writer) -> String {
    writer.say(phrase!("heading-story"))
}

fn allowance(writer: &Writer) -> usize {
    // A small context has to hold the conversation as well.
    writer.scene.settings.story_tokens.min(2 * writer.share(usize::MAX))
}

/// What the heading and the open threads leave of the story's tokens.
pub fn room_for_chapters(writer: &Writer) -> usize {
    room_beside(writer, &threads(writer))
}

fn room_beside(writer: &Writer, threads: &[Item]) -> usize {
    let threads: Vec<_> =
        threads.iter().filter(|item| item.is_live() && !item.is_volatile).collect();
    let label = threads.first().and_then(|it| it.piece.label.as_deref()).map_or(0, line_tokens);
    let taken = label + threads.iter().map(|item| item.piece.tokens).sum::<usize>();
    allowance(writer).saturating_sub(taken + line_tokens(&heading(writer)))
}

/// The newest open threads within their share, and if the turn is about them, the others within another.
pub fn threads(writer: &Writer) -> Vec<Item> {
    let (story, label) = (&writer.scene.story, writer.say(phrase!("prompt-threads")));
    let item = |note: &Note| {
        Item::new(Source::Note(note.id), Tier::Story, dated(writer, note)).under(&label)
    };
    let newest = story.threads.iter().zip(0..).map(|(note, place)| item(note).worth(place.into()));
    let mut block = Block::new(BlockId::Story, None, newest);
    block.hold_to_share(Tier::Story, allowance(writer) * THREADS_PERCENT / 100);
    let Some(older) = &story.older_threads else { return block.items };

    let (shown, dropped): (Vec<_>, Vec<_>) = block.items.into_iter().partition(Item::is_live);
    // Of these the oldest come first, since they are the likeliest to have been forgotten.
    let others = older.iter().map(item).chain(dropped).zip(0..);
    let others = others
        .map(|(item, place)| Item { dropped: None, ..item.worth(-f64::from(place)).volatile() });
    let mut others = Block::new(BlockId::Story, None, others);
    others.hold_to_share(Tier::Story, writer.share(ASKED_SHARE));
    [others.items, shown].concat()
}

/// The chapters, of which the oldest are dropped until the rest fit. The newest is cut to fit.
fn newest_within(writer: &Writer, chapters: &[Chapter], room: usize) -> Vec<Item> {
    let mut left = Some(room);
    let item = |(chapter, age): (&Chapter, u32)| {
        let whole = chapter_line(writer, chapter);
        let line = if age == 0 { cut_to(&whole, room) } else { whole.clone() };
        let item = Item::new(Source::Chapter(chapter.id), Tier::Story, line).worth(-f64::from(age));
        left = left.and_then(|left| left.checked_sub(item.piece.tokens));
        let tokens_cut = line_tokens(&whole).saturating_sub(item.piece.tokens);
        Item { dropped: left.is_none().then_some(DropReason::OverShare), tokens_cut, ..item }
    };
    let mut items: Vec<_> = chapters.iter().rev().zip(0..).map(item).collect();
    items.reverse();
    items
}

/// From when the asker has missed things, and the chapters since then that the story has only in a
/// condensed form.
fn missed(writer: &Writer, missed: &Missed, story: &[Item]) -> Vec<Item> {
    let time = missed.since.sent_at().to_zoned_datetime(writer.zone.clone());
    let name = writer.names.person(&writer.scene.asker);
    let line = phrase!("prompt-missed", name = name, time = time.strftime("%F %H:%M").to_string());
    let is_told = |chapter: &Chapter| {
        story.iter().any(|it| it.is_live() && it.piece.source == Source::Chapter(chapter.id))
    };
    let untold: Vec<_> = missed.chapters.iter().filter(|it| !is_told(it)).cloned().collect();
    let chapters = newest_within(writer, &untold, writer.share(ASKED_SHARE));
    let opening = Item::new(Source::Text, Tier::Story, writer.say(line)).worth(f64::MAX);
    [opening].into_iter().chain(chapters).map(Item::volatile).collect()
}
