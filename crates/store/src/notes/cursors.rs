//! How far each channel's notes have got, and why they have stopped.

use tabane_domain::{ChannelId, ChannelRef, MessageId};

use super::{REDO, REDO_IF_ASKED};
use crate::db::query::sql;
use crate::{Result, Store, Tx};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NoteCursor {
    /// Older messages are noted only when a manager asks.
    pub next: MessageId,
    /// A persona's latest post.
    pub spoke_at: MessageId,
    /// The last message that a manager wants noted at once, until that is done.
    pub asked_until: Option<MessageId>,
    /// How many runs in a row have ended in a failure.
    pub failures: i64,
    /// How many batches in a row have had no usable answer.
    pub unusable: i64,
    /// The latest failure, in words. A batch that goes well clears it.
    pub failure: Option<String>,
}

impl Store {
    pub async fn note_cursor(&self, channel: ChannelId) -> Result<Option<NoteCursor>> {
        let find = "SELECT next_id, spoke_at, NULLIF(asked_until, 0), failures, unusable, failure
                    FROM note_cursors WHERE channel_id = $1";
        let cursor = |(next, spoke_at, asked_until, failures, unusable, failure)| NoteCursor {
            next,
            spoke_at,
            asked_until,
            failures,
            unusable,
            failure,
        };
        Ok(self.first(sql!(find, channel)).await?.map(cursor))
    }

    /// How many channels' notes have failed since a persona spoke there after `since`, with the cause
    /// in the one where it spoke last.
    pub async fn note_failures(&self, since: MessageId) -> Result<Option<(usize, String)>> {
        let find = "SELECT failure FROM note_cursors
                    WHERE failure IS NOT NULL AND (spoke_at > $1 OR spoke_at = 0) ORDER BY spoke_at";
        let mut causes: Vec<String> = self.column(sql!(find, since)).await?;
        let count = causes.len();
        Ok(causes.pop().map(|cause| (count, cause)))
    }
}

impl Tx {
    /// Records that a persona spoke. If none had since `lately`, what has scrolled past `window_start`
    /// meanwhile is passed over.
    pub async fn follow_speech(
        &mut self,
        at: ChannelRef,
        spoke_at: MessageId,
        window_start: MessageId,
        lately: MessageId,
    ) -> Result<()> {
        let follow = "INSERT INTO note_cursors (channel_id, server_id, spoke_at, next_id)
            VALUES ($1, $2, $3, $4) ON CONFLICT (channel_id) DO UPDATE SET spoke_at = $3, next_id =
              CASE WHEN note_cursors.spoke_at < $5 AND note_cursors.asked_until = 0
                AND note_cursors.next_id < $4 THEN $4 ELSE note_cursors.next_id END";
        self.queue(sql!(follow, at.channel, at.server, spoke_at, window_start, lately)).await
    }

    /// Has notes begin after imported history, unless they have begun already.
    pub async fn begin_notes_after(&mut self, at: ChannelRef, imported: MessageId) -> Result<()> {
        let begin = "INSERT INTO note_cursors (channel_id, server_id, next_id) VALUES ($1, $2, $3)
                     ON CONFLICT (channel_id) DO NOTHING";
        self.run(sql!(begin, at.channel, at.server, imported.next())).await.map(drop)
    }

    /// Makes every message up to `until` due that is not noted, and every batch that awaits a redoing.
    pub async fn ask_for_notes(&mut self, at: ChannelRef, until: MessageId) -> Result<()> {
        let redo = "UPDATE chapters SET redo = $2, redone_at = 0
                    WHERE channel_id = $1 AND redo > 0 AND redo <= $3";
        self.run(sql!(redo, at.channel, REDO, REDO_IF_ASKED)).await?;
        let ask = "INSERT INTO note_cursors (channel_id, server_id, next_id, asked_until)
                   VALUES ($1, $2, 0, $3) ON CONFLICT (channel_id)
                   DO UPDATE SET next_id = 0, asked_until = $3, failures = 0, unusable = 0,
                     failure = NULL";
        self.run(sql!(ask, at.channel, at.server, until)).await.map(drop)
    }

    /// Records that what a manager asked for is done, unless one has asked again.
    pub async fn finish_asked_notes(&mut self, channel: ChannelId, until: MessageId) -> Result<()> {
        // What is imported later must wait until a manager asks again.
        let finish = "UPDATE note_cursors SET asked_until = 0,
                        next_id = CASE WHEN next_id > $2 THEN next_id ELSE $2 + 1 END
                      WHERE channel_id = $1 AND asked_until = $2";
        self.run(sql!(finish, channel, until)).await.map(drop)
    }

    /// Moves the cursor on, unless something else has moved it since it was at `from`.
    pub async fn advance_notes(
        &mut self,
        channel: ChannelId,
        from: MessageId,
        to: MessageId,
    ) -> Result<()> {
        let advance = "UPDATE note_cursors SET next_id = $3 WHERE channel_id = $1 AND next_id = $2";
        self.run(sql!(advance, channel, from, to)).await.map(drop)
    }

    /// Records that the model has answered for a batch, usably or not.
    pub async fn set_note_outcome(
        &mut self,
        channel: ChannelId,
        unusable: i64,
        cause: Option<&str>,
    ) -> Result<()> {
        let set = "UPDATE note_cursors SET unusable = $2, failure = $3,
                     failures = CASE WHEN $2 = 0 THEN 0 ELSE failures END WHERE channel_id = $1";
        self.run(sql!(set, channel, unusable, cause)).await.map(drop)
    }

    /// Records that a run has ended in a failure.
    pub async fn add_note_failure(&mut self, channel: ChannelId, cause: &str) -> Result<()> {
        let add =
            "UPDATE note_cursors SET failures = failures + 1, failure = $2 WHERE channel_id = $1";
        self.run(sql!(add, channel, cause)).await.map(drop)
    }
}
