//! The note-taker's notes and chapters as a persona reads them, in whichever block.

use std::collections::HashSet;

use tabane_domain::{Chapter, Message, MessageId, Note, NoteId, Teller, UserId, phrase};

use crate::draft::{Block, Item, Tier};
use crate::transcript::{day_at, inline};
use crate::writer::Writer;
use crate::{BlockId, Scored, Source};

/// The most tokens for the lasting notes about everyone present.
const LASTING_SHARE: usize = 400;

/// A note with who said it. That goes without saying where people speak of themselves.
pub fn attributed(writer: &Writer, note: &Note) -> String {
    let text = inline(&note.text);
    if note.about.is_some() && !note.is_hearsay {
        return text;
    }
    let name = |Teller { author, speaker }: &Teller| {
        // The name of that day, since the story must not change with who is in the window.
        let message = Message { author: author.clone(), speaker: *speaker, ..Message::default() };
        writer.names.speaker_as_written(&message)
    };
    let name = note.tellers.iter().map(name).collect::<Vec<_>>().join(", ");
    let credit = match note.is_hearsay {
        true => phrase!("prompt-hearsay", name = name),
        false => phrase!("prompt-taught-by", name = name),
    };
    format!("{text} ({})", writer.say(credit))
}

pub fn dated(writer: &Writer, note: &Note) -> String {
    format!("[{}] {}", day_at(writer, note.said_at()), attributed(writer, note))
}

pub fn chapter_line(writer: &Writer, chapter: &Chapter) -> String {
    let (first, last) = (day_at(writer, chapter.first), day_at(writer, chapter.last));
    let days = if first == last { first.to_string() } else { format!("{first} – {last}") };
    format!("[{days}] {}", inline(&chapter.text))
}

/// Whether the prompt has the very messages that a note was taken from.
pub fn is_shown(note: &Note, shown: &HashSet<MessageId>) -> bool {
    note.sources.iter().all(|source| shown.contains(&source.message))
}

/// The lasting notes, each with its person, oldest first. Those that bear on the turn come first
/// into the share, then the asker's, then each person's newest.
pub fn lasting(writer: &Writer) -> Vec<(UserId, Item)> {
    let scene = writer.scene;
    let history = scene.history.iter().map(|message| message.id).collect();
    let notes: Vec<_> = scene.lasting.iter().filter(|it| !is_shown(&it.item, &history)).collect();
    let item = |Scored { item: note, score }: &Scored<Note>| {
        let is_newer = |it: &&&Scored<Note>| it.item.about == note.about && it.item.id > note.id;
        let newer = notes.iter().filter(is_newer).count() as f64;
        let place = if note.about == Some(scene.asker.id) { newer / 3.0 } else { newer + 0.5 };
        let line = format!("  {}", dated(writer, note));
        let item = Item::new(Source::Note(note.id), Tier::LastingNotes, line);
        if *score > 0.0 { item.scored(*score) } else { item.worth(-place) }
    };
    let mut block = Block::new(BlockId::Participants, None, notes.iter().map(|it| item(it)));
    block.hold_to_share(Tier::LastingNotes, writer.share(LASTING_SHARE));
    notes.iter().map(|it| it.item.about.unwrap_or_default()).zip(block.items).collect()
}

/// At least those of the recalled notes that stand in `participants` or `story`.
pub fn standing(writer: &Writer) -> HashSet<NoteId> {
    let scene = writer.scene;
    // Writing a block out again is dear, so it is done only if it could hold one.
    let is_recalled = |note: &Note| scene.notes.iter().any(|it| it.item.id == note.id);
    let lasting = scene.lasting.iter().any(|it| is_recalled(&it.item)).then(|| lasting(writer));
    let mut threads = scene.story.threads.iter().chain(scene.story.older_threads.iter().flatten());
    let threads = threads.any(is_recalled).then(|| super::story::threads(writer));
    let lasting = lasting.into_iter().flatten().map(|(_, item)| item);
    let live = lasting.chain(threads.into_iter().flatten()).filter(Item::is_live);
    let id = |item: Item| match item.piece.source {
        Source::Note(id) => Some(id),
        _ => None,
    };
    live.filter_map(id).collect()
}
