//! Storing what was made of a batch, and people's corrections to it.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tabane_domain::{
    ChannelId, ChannelRef, Chapter, ChapterId, Message, MessageId, Note, NoteId, NoteKind, Origin,
    Provenance, ServerId, Traced, UserId,
};

use super::{Batch, DONE, FOR_GOOD, REDO_IF_ASKED};
use crate::archive::dialect::{number, rows};
use crate::db::Lock;
use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Backend, Result, Tx};

/// What the note-taker made of a batch, with all that it was shown.
pub struct TakenNotes<'a> {
    pub at: ChannelRef,
    /// The batch's record, if it is being noted again.
    pub redone: Option<&'a Batch>,
    /// All of its messages, also those that were left out of the request.
    pub messages: &'a [Message],
    /// Those who wrote the messages that were in the request.
    pub authors: BTreeSet<UserId>,
    pub earlier_notes: &'a [Note],
    pub earlier_chapters: &'a [Chapter],
    /// Its chapter, which may be empty, and its notes. `None` if no answer could be read.
    pub answer: Option<(&'a str, &'a [Note])>,
    /// False also if all of its notes were invalid. A manager can then ask for the batch again.
    pub is_usable: bool,
    /// Where the window begins, if the chapter must wait for its next step although it is older.
    pub window_start: MessageId,
}

impl Tx {
    /// Stores a batch's chapter and notes. False if anything that they were made from has changed
    /// meanwhile, and the transaction must then be dropped.
    pub async fn save_batch(&mut self, taken: &TakenNotes<'_>, now: Timestamp) -> Result<bool> {
        let TakenNotes { at, messages, earlier_notes, earlier_chapters, .. } = *taken;
        let cited = earlier_notes.iter().flat_map(Note::citations).map(|it| it.channel);
        let channels = Vec::from_iter(cited.chain([at.channel]).collect::<BTreeSet<_>>());
        if !self.lock_for_noting(&channels).await?
            || !self.has_messages(messages).await?
            || !self.has_chapters(earlier_chapters).await?
        {
            return Ok(false);
        }
        let stored = self.notes(earlier_notes.iter().map(|note| note.id)).await?;
        if !earlier_notes.iter().all(|note| stored.contains(note)) {
            return Ok(false);
        }
        let Some(batch) = self.record_batch(taken, now).await? else { return Ok(false) };

        let notes = taken.answer.map(|it| it.1).unwrap_or_default();
        let choices = self.choices_of(notes.iter().flat_map(Note::subjects)).await?;
        let is_allowed = |note: &&Note| {
            let has_left =
                |user| choices.is_hidden(user) || choices.has_erased(user, note.said_at());
            !note.subjects().any(has_left)
                && !note.sources.iter().any(|it| batch.struck.contains(&it.message))
        };
        let allowed: Vec<_> = notes.iter().filter(is_allowed).collect();
        let first_id = self.next_ids("notes", allowed.len() as i64).await?;
        let shown_from =
            self.column(sql!("SELECT shown_from FROM chapters WHERE id = $1", batch.id));
        let shown_from = shown_from.await?.pop().unwrap_or_default();
        let numbered =
            |(note, id): (&Note, i64)| Note { id: NoteId(id), shown_from, ..note.clone() };
        let notes: Vec<_> = allowed.into_iter().zip(first_id..).map(numbered).collect();
        self.add_notes(at.server, batch.id, &notes).await.map(|()| true)
    }

    async fn has_messages(&mut self, messages: &[Message]) -> Result<bool> {
        let find = "SELECT body FROM messages WHERE id IN LIST($1) ORDER BY id";
        let stored: Vec<Json<Message>> =
            self.column(sql!(find, list(messages.iter().map(|it| it.id)))).await?;
        let is_same = |(read, Json(now)): (&Message, &Json<Message>)| !read.is_reworded_in(now);
        Ok(stored.len() == messages.len() && messages.iter().zip(&stored).all(is_same))
    }

    /// Writes the batch's row. `None` if one that was to be noted again has gone.
    async fn record_batch(
        &mut self,
        taken: &TakenNotes<'_>,
        now: Timestamp,
    ) -> Result<Option<Batch>> {
        let span = taken.messages.first().zip(taken.messages.last()).map(|it| (it.0.id, it.1.id));
        let Some((first, last)) = span.or(taken.redone.map(|it| (it.first, it.last))) else {
            return Ok(None);
        };
        let text = taken.answer.map(|it| it.0).filter(|text| !text.is_empty());
        let redo = if taken.is_usable { DONE } else { REDO_IF_ASKED };
        let authors = Json(&taken.authors);
        if text.is_some() {
            self.uncondense_around(taken.at.channel, first).await?;
        }
        let Some(batch) = taken.redone else {
            let id = ChapterId(self.next_ids("chapters", 1).await?);
            let add =
                "INSERT INTO chapters (id, server_id, channel_id, first_id, last_id, level, text,
                         authors, redo, shown_from, shown_until)
                       VALUES ($1, $2, $3, $4, $5, 0, $6, $7, $8, $10, $9)";
            let (at, shown_from) = (taken.at, first.max(taken.window_start));
            self.run(sql!(
                add, id, at.server, at.channel, first, last, text, authors, redo, FOR_GOOD,
                shown_from
            ))
            .await?;
            let struck = self.take_over_tail(at.channel, id, first).await?;
            return Ok(Some(Batch { id, first, last, redone_at: 0, struck }));
        };
        let mark = "UPDATE chapters SET redo = $2, redone_at = $3 WHERE id = $1 RETURNING struck, is_edited";
        let Some((Json(struck), is_edited)): Option<(_, i64)> =
            self.first(sql!(mark, batch.id, redo, now.as_millisecond())).await?
        else {
            return Ok(None);
        };
        if is_edited == 0 && taken.answer.is_some() {
            self.uncondense(&[batch.id]).await?;
            let retell = "UPDATE chapters SET last_id = $2, text = $3, authors = $4 WHERE id = $1";
            self.run(sql!(retell, batch.id, last, text, authors)).await?;
        }
        Ok(Some(Batch { struck, ..batch.clone() }))
    }

    /// A batch that edits have made too long gives up its last messages. This hands their notes and
    /// strikes on to the new batch that begins at `first`, and gives the struck messages.
    async fn take_over_tail(
        &mut self,
        channel: ChannelId,
        batch: ChapterId,
        first: MessageId,
    ) -> Result<BTreeSet<MessageId>> {
        let find = "SELECT id, struck FROM chapters WHERE channel_id = $1 AND level = 0
                    AND last_id < $2 ORDER BY last_id DESC LIMIT 1";
        let before: Option<(ChapterId, Json<BTreeSet<MessageId>>)> =
            self.first(sql!(find, channel, first)).await?;
        let Some((before, Json(mut struck))) = before else { return Ok(BTreeSet::new()) };
        let hand_on = "UPDATE notes SET batch_id = $1 WHERE batch_id = $2 AND said_at >= $3";
        self.run(sql!(hand_on, batch, before, first)).await?;
        let struck = struck.split_off(&first);
        self.strike(batch, Vec::from_iter(struck.clone())).await.map(|()| struck)
    }

    /// Adds notes that have their ids, with their origins and their entries in the index.
    async fn add_notes(
        &mut self,
        server: ServerId,
        batch: ChapterId,
        notes: &[Note],
    ) -> Result<()> {
        let mut origins = Vec::new();
        for note in notes {
            let add = sql!(
                "INSERT INTO notes (id, server_id, channel_id, batch_id, oldest_id, said_at, about_id,
                   is_open, replaces, body) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
                note.id,
                server,
                note.channel,
                batch,
                note.citations().map(|it| it.message).min(),
                note.said_at(),
                note.about.filter(|_| note.is_lasting()),
                i64::from(note.kind == NoteKind::Open),
                note.replaces,
                Json(note),
            );
            self.run(add).await?;
            let mut provenance = Provenance::default();
            note.trace(&mut provenance);
            origins.extend(provenance.origins().filter_map(|origin| match origin {
                Origin::Message(id) => Some(("message", id.0, note.id.0)),
                Origin::Channel(id) => Some(("channel", id.0, note.id.0)),
                Origin::Person(id) => Some(("person", id.0, note.id.0)),
                Origin::Server(_) | Origin::Span { .. } => None,
            }));
        }
        let (origin, note, rows) = (number(1), number(2), rows(self.backend(), "$1"));
        let add = format!(
            "INSERT INTO note_origins (kind, origin_id, note_id) SELECT value->>0, {origin}, {note} FROM {rows}"
        );
        self.run(sql!(add, Json(origins))).await?;
        self.index_notes(server, notes).await
    }

    /// Removes a note for good, or with a `correction` of the same id puts that in its place. No other
    /// is then taken from its messages. False if it has changed since it was read.
    pub async fn strike_note(&mut self, note: &Note, correction: Option<&Note>) -> Result<bool> {
        self.lock_for_noting(&[note.channel]).await?;
        let stored = self.notes([note.id]).await?;
        if !stored.contains(note) {
            return Ok(false);
        }
        let take = sql!("DELETE FROM notes WHERE id = $1 RETURNING server_id, batch_id", note.id);
        let Some((server, batch)) = self.first(take).await? else { return Ok(false) };
        self.strike(batch, note.sources.iter().map(|it| it.message).collect()).await?;
        if let Some(correction) = correction {
            return self
                .add_notes(server, batch, std::slice::from_ref(correction))
                .await
                .map(|()| true);
        }
        // What it replaced stays closed where a still later note has followed.
        for later in stored.into_iter().filter(|it| it.replaces == Some(note.id)) {
            let later = Note { replaces: note.replaces, ..later };
            let link = "UPDATE notes SET replaces = $2, body = $3 WHERE id = $1";
            self.run(sql!(link, later.id, later.replaces, Json(&later))).await?;
        }
        Ok(true)
    }

    /// Has no note taken again from these messages of a batch.
    pub(super) async fn strike(
        &mut self,
        batch: ChapterId,
        messages: Vec<MessageId>,
    ) -> Result<()> {
        let struck = sql!("SELECT struck FROM chapters WHERE id = $1", batch);
        let mut struck: BTreeSet<MessageId> =
            self.first(struck).await?.map(|(Json(it),)| it).unwrap_or_default();
        struck.extend(messages);
        self.run(sql!("UPDATE chapters SET struck = $2 WHERE id = $1", batch, Json(struck)))
            .await
            .map(drop)
    }

    /// Holds off the removal of messages, people and these channels until this transaction ends, and
    /// gives whether the channels are still stored. It comes before any other lock.
    pub(super) async fn lock_for_noting(&mut self, channels: &[ChannelId]) -> Result<bool> {
        self.lock_for_storing().await?;
        self.lock("notes", Lock::Exclusive).await?;
        let lock = if self.backend() == Backend::Postgres { "FOR SHARE" } else { "" };
        let stored =
            format!("SELECT id FROM channels WHERE id IN LIST($1) AND is_stored = 1 {lock}");
        let stored: Vec<ChannelId> =
            self.column(sql!(stored, list(channels.iter().copied()))).await?;
        Ok(stored.len() == channels.len())
    }
}
