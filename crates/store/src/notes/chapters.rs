//! A channel's story: a chapter for each batch, and condensed ones that each tell several.

use std::collections::BTreeSet;

use tabane_domain::{ChannelId, ChannelRef, Chapter, ChapterId, MessageId, UserId};

use super::FOR_GOOD;
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Result, Store, Tx};

/// The most chapters that are read at once. A story has more only while condensing lags behind.
const MAX_CHAPTERS: usize = 200;

type Row =
    (ChapterId, ChannelId, MessageId, MessageId, i64, MessageId, String, Json<BTreeSet<UserId>>);

/// The newest `limit` chapters that meet a condition, oldest first.
fn select(condition: &str, limit: usize) -> Query {
    sql!(format!(
        "SELECT * FROM (SELECT id, channel_id, first_id, last_id, level, shown_from, text, authors
           FROM chapters
           WHERE text IS NOT NULL AND {condition} ORDER BY last_id DESC LIMIT {limit}) newest
         ORDER BY first_id"
    ))
}

fn read(rows: Vec<Row>) -> Vec<Chapter> {
    let chapter = |(id, channel, first, last, level, shown_from, text, Json(authors)): Row| {
        Chapter { id, channel, first, last, level, shown_from, text, authors }
    };
    rows.into_iter().map(chapter).collect()
}

impl Store {
    /// A channel's story after `floor`, oldest first. With a `window_start`, it is the story without
    /// the chapters that begin in that window, and without the condensing that they caused.
    pub async fn story(
        &self,
        channel: ChannelId,
        floor: MessageId,
        window_start: Option<MessageId>,
    ) -> Result<Vec<Chapter>> {
        let shown = "channel_id = $1 AND first_id > $2 AND shown_until >= $3 AND shown_from < $3";
        let find = select(shown, MAX_CHAPTERS).bind(channel).bind(floor);
        self.all(find.bind(window_start.map_or(FOR_GOOD, i64::from))).await.map(read)
    }

    /// The newest `limit` chapters of single batches that end between two moments, oldest first.
    pub async fn chapters_between(
        &self,
        channel: ChannelId,
        after: MessageId,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<Chapter>> {
        let between = "channel_id = $1 AND level = 0 AND last_id > $2 AND last_id < $3";
        self.all(select(between, limit).bind(channel).bind(after).bind(before)).await.map(read)
    }

    /// The chapter of the batch that holds a message.
    pub async fn chapter_telling(
        &self,
        channel: ChannelId,
        message: MessageId,
    ) -> Result<Option<Chapter>> {
        let telling = "channel_id = $1 AND level = 0 AND last_id >= $2 AND first_id <= $2";
        Ok(read(self.all(select(telling, 1).bind(channel).bind(message)).await?).pop())
    }

    /// These channels' newest `limit` chapters, whether or not another tells them, oldest first.
    /// With an `author`, only those that rest on that person's words.
    pub async fn newest_chapters(
        &self,
        among: &[ChannelId],
        author: Option<UserId>,
        limit: usize,
    ) -> Result<Vec<Chapter>> {
        let authors = author.map_or("%".to_owned(), |user| format!("%\"{user}\"%"));
        let find = select("channel_id IN LIST($1) AND authors LIKE $2", limit);
        self.all(find.bind(list(among.iter().copied())).bind(authors)).await.map(read)
    }

    pub async fn chapter(&self, id: ChapterId) -> Result<Option<Chapter>> {
        Ok(read(self.all(select("id = $1", 1).bind(id)).await?).pop())
    }
}

impl Tx {
    /// Whether these chapters are still as they were read.
    pub(super) async fn has_chapters(&mut self, chapters: &[Chapter]) -> Result<bool> {
        let find =
            select("id IN LIST($1)", chapters.len()).bind(list(chapters.iter().map(|it| it.id)));
        let stored = read(self.all(find).await?);
        Ok(chapters.iter().all(|chapter| stored.contains(chapter)))
    }

    /// Adds a chapter that tells `parts`, which are oldest first, in their place. `cause` is the
    /// `shown_from` of the chapter that made the story too long. False if a part has changed meanwhile.
    pub async fn condense(
        &mut self,
        at: ChannelRef,
        parts: &[Chapter],
        text: &str,
        cause: MessageId,
    ) -> Result<bool> {
        let Some(first) = parts.first() else { return Ok(false) };
        if !self.lock_for_noting(&[at.channel]).await? || !self.has_chapters(parts).await? {
            return Ok(false);
        }
        let id = self.next_ids("chapters", 1).await?;
        let authors: BTreeSet<_> = parts.iter().flat_map(|part| &part.authors).collect();
        let add = sql!(
            "INSERT INTO chapters
               (id, server_id, channel_id, first_id, last_id, level, text, authors, shown_from, shown_until)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
            id,
            at.server,
            at.channel,
            first.first,
            parts.iter().map(|part| part.last).max(),
            parts.iter().map(|part| part.level + 1).max(),
            text,
            Json(authors),
            cause,
            FOR_GOOD,
        );
        self.run(add).await?;
        let adopt = "UPDATE chapters SET parent_id = $2, shown_until = $3
                     WHERE id IN LIST($1) AND parent_id IS NULL";
        let adopt = sql!(adopt, list(parts.iter().map(|part| part.id)), id, cause);
        Ok(self.run(adopt).await? == parts.len() as u64)
    }

    /// Gives a chapter a manager's text, which stays until one of its messages goes. False if it has
    /// changed since it was read.
    pub async fn edit_chapter(&mut self, chapter: &Chapter, text: &str) -> Result<bool> {
        self.lock_for_noting(&[chapter.channel]).await?;
        if !self.has_chapters(std::slice::from_ref(chapter)).await? {
            return Ok(false);
        }
        self.uncondense(&[chapter.id]).await?;
        let edit = "UPDATE chapters SET text = $2, is_edited = 1 WHERE id = $1";
        self.run(sql!(edit, chapter.id, text)).await?;
        self.hurry_notes(&[chapter.channel]).await.map(|()| true)
    }

    /// Deletes the condensed chapters that begin before a moment and end after it, so that a chapter
    /// which begins then can stand in its place in the story.
    pub(super) async fn uncondense_around(
        &mut self,
        channel: ChannelId,
        moment: MessageId,
    ) -> Result<()> {
        let parts = "SELECT id FROM chapters WHERE parent_id IN (SELECT id FROM chapters
            WHERE channel_id = $1 AND text IS NOT NULL AND level > 0 AND first_id < $2 AND last_id > $2)";
        let parts = self.column(sql!(parts, channel, moment)).await?;
        self.uncondense(&parts).await.map(drop)
    }

    /// Deletes the condensed chapters that tell any of these, so that their other parts show again.
    /// Gives the first message of each.
    pub(super) async fn uncondense(&mut self, parts: &[ChapterId]) -> Result<Vec<MessageId>> {
        let delete = "WITH RECURSIVE above (id) AS (
              SELECT parent_id FROM chapters WHERE id IN LIST($1)
              UNION SELECT parent_id FROM chapters JOIN above ON above.id = chapters.id)
            DELETE FROM chapters WHERE id IN (SELECT id FROM above) RETURNING id, first_id";
        let deleted: Vec<(ChapterId, MessageId)> =
            self.all(sql!(delete, list(parts.iter().copied()))).await?;
        let show =
            "UPDATE chapters SET parent_id = NULL, shown_until = $2 WHERE parent_id IN LIST($1)";
        self.run(sql!(show, list(deleted.iter().map(|it| it.0)), FOR_GOOD)).await?;
        Ok(deleted.into_iter().map(|it| it.1).collect())
    }
}
