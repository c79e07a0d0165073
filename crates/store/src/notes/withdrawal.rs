//! Taking out the notes and chapters that rest on words which have gone or changed.

use std::collections::BTreeSet;

use tabane_domain::{ChannelId, ChapterId, MessageId, Note, Origin, ServerId, UserId};

use super::{DONE, REDO};
use crate::archive::dialect::{number, rows};
use crate::db::Lock;
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Result, Tx};

impl Tx {
    /// Takes out what rests on messages that this transaction has just deleted or reworded, and has
    /// the rest of their batches noted again.
    pub(crate) async fn withdraw_notes(
        &mut self,
        messages: &[(ChannelId, MessageId)],
    ) -> Result<()> {
        if messages.is_empty() {
            return Ok(());
        }
        self.lock_for_withdrawing().await?;
        self.delete_notes_from("message", messages.iter().map(|it| it.1.0)).await?;
        let batches = self.batches_holding(messages).await?;
        self.clear_chapters(&batches, REDO).await.map(drop)
    }

    /// Waits for a batch that is being stored, and has later ones find their messages changed. That
    /// batch locks its job last, so a transaction that hurries a job first must begin with this.
    pub async fn lock_for_withdrawing(&mut self) -> Result<()> {
        self.lock("notes", Lock::Shared).await
    }

    /// Has the batches noted again among whose messages these have only now arrived.
    pub async fn reopen_batches(&mut self, messages: &[(ChannelId, MessageId)]) -> Result<()> {
        let batches = self.batches_holding(messages).await?;
        self.mark_to_redo(batches).await
    }

    /// Takes out the chapters that rest on someone's words, to be written again without them.
    pub async fn clear_chapters_of(&mut self, servers: &[ServerId], user: UserId) -> Result<u64> {
        let find =
            "SELECT id FROM chapters WHERE server_id IN LIST($1) AND level = 0 AND authors LIKE $2";
        let find = sql!(find, list(servers.iter().copied()), format!("%\"{user}\"%"));
        let batches = self.column(find).await?;
        self.clear_chapters(&batches, REDO).await
    }

    /// Deletes the notes that rest on someone's words or are about them. What others said of them is not
    /// noted again, since after an erase their name could not be told from a character's.
    pub(crate) async fn delete_notes_of(&mut self, user: UserId) -> Result<u64> {
        let find = "SELECT batch_id, body FROM notes WHERE id IN
            (SELECT note_id FROM note_origins WHERE kind = 'person' AND origin_id = $1) ORDER BY batch_id";
        let mut notes: Vec<(ChapterId, Json<Note>)> = self.all(sql!(find, user)).await?;
        notes.retain(|(_, Json(note))| note.concerns(user));
        for of_batch in notes.chunk_by(|a, b| a.0 == b.0) {
            let sources = of_batch.iter().flat_map(|(_, Json(note))| &note.sources);
            let of_others: Vec<_> =
                sources.filter(|it| it.author != user).map(|it| it.message).collect();
            if !of_others.is_empty() {
                self.strike(of_batch[0].0, of_others).await?;
            }
        }
        self.delete_notes_from("person", [user.0]).await
    }

    /// Takes out chapters that someone wants forgotten. That has no batch noted again, since the
    /// same messages would tell the same.
    pub async fn forget_chapters(&mut self, ids: &[ChapterId]) -> Result<()> {
        self.lock_for_noting(&[]).await?;
        let of = |text: &'static str| -> Query { sql!(text, list(ids.iter().copied())) };
        let parts = self.column(of("SELECT id FROM chapters WHERE parent_id IN LIST($1)")).await?;
        self.uncondense(&parts).await?;
        let batches = of("SELECT id FROM chapters WHERE id IN LIST($1) AND level = 0");
        let batches = self.column(batches).await?;
        self.clear_chapters(&batches, DONE).await.map(drop)
    }

    /// Deletes the notes that have one of these origins, and has their batches noted again.
    pub(crate) async fn delete_notes_from(
        &mut self,
        kind: &str,
        origins: impl IntoIterator<Item = i64>,
    ) -> Result<u64> {
        let delete = "DELETE FROM notes WHERE id IN
            (SELECT note_id FROM note_origins WHERE kind = $1 AND origin_id IN LIST($2)) RETURNING batch_id";
        let batches: Vec<ChapterId> = self.column(sql!(delete, kind, list(origins))).await?;
        let count = batches.len() as u64;
        self.mark_to_redo(batches).await.map(|()| count)
    }

    /// Takes out what rests on a server's messages before `oldest`. Nothing is noted again for that.
    pub(crate) async fn expire_notes(&mut self, server: ServerId, oldest: MessageId) -> Result<()> {
        let expired = |text: &'static str| -> Query { sql!(text, server, oldest) };
        self.run(expired("DELETE FROM notes WHERE server_id = $1 AND oldest_id < $2")).await?;
        let find = "SELECT id FROM chapters
                    WHERE server_id = $1 AND first_id < $2 AND level = 0 AND (text IS NOT NULL OR redo > 0)";
        let batches = self.column(expired(find)).await?;
        self.clear_chapters(&batches, DONE).await?;
        let delete = "DELETE FROM chapters WHERE server_id = $1 AND first_id < $2 AND last_id < $2";
        self.run(expired(delete)).await.map(drop)
    }

    async fn batches_holding(
        &mut self,
        messages: &[(ChannelId, MessageId)],
    ) -> Result<Vec<ChapterId>> {
        let (channel, id, rows) = (number(0), number(1), rows(self.backend(), "$1"));
        let find = format!(
            "WITH m AS MATERIALIZED (SELECT {channel} AS channel, {id} AS message FROM {rows})
             SELECT DISTINCT c.id FROM m CROSS JOIN chapters c WHERE c.first_id <= m.message AND c.id = (
               SELECT id FROM chapters WHERE channel_id = m.channel AND level = 0 AND last_id >= m.message
               ORDER BY last_id LIMIT 1)"
        );
        let messages: Vec<_> = messages.iter().map(|(channel, id)| (channel.0, id.0)).collect();
        self.column(sql!(find, Json(messages))).await
    }

    async fn mark_to_redo(&mut self, batches: Vec<ChapterId>) -> Result<()> {
        if batches.is_empty() {
            return Ok(());
        }
        let mark = "UPDATE chapters SET redo = $2 WHERE id IN LIST($1) RETURNING channel_id";
        let channels = self.column(sql!(mark, list(batches), REDO)).await?;
        self.hurry_notes(&channels).await
    }

    /// Takes these batches' chapters out of the story, and out of the logged turns.
    async fn clear_chapters(&mut self, batches: &[ChapterId], redo: i64) -> Result<u64> {
        if batches.is_empty() {
            return Ok(0);
        }
        let mut firsts = BTreeSet::from_iter(self.uncondense(batches).await?);
        let clear = "UPDATE chapters SET text = NULL, is_edited = 0, authors = '[]', redo = $2
                     WHERE id IN LIST($1) RETURNING server_id, channel_id, first_id";
        let cleared: Vec<(ServerId, ChannelId, MessageId)> =
            self.all(sql!(clear, list(batches.iter().copied()), redo)).await?;
        firsts.extend(cleared.iter().map(|it| it.2));
        // A logged turn knows a chapter by its first message.
        let origins: Vec<_> = firsts.into_iter().map(Origin::Message).collect();
        for server in cleared.iter().map(|it| it.0).collect::<BTreeSet<_>>() {
            self.drop_turn_logs_from(server, &origins).await?;
        }
        self.hurry_notes(&cleared.iter().map(|it| it.1).collect::<Vec<_>>()).await?;
        Ok(cleared.len() as u64)
    }
}
