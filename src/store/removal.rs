//! Removing messages, channels and servers with everything that was made from them.

use jiff::{SignedDuration, Timestamp};

use super::query::{Query, list, sql};
use super::{Part, Result, Store, Tx};
use crate::domain::{ChannelId, MessageId, ServerId};

const BATCH: i64 = 500;
const DAY: SignedDuration = SignedDuration::from_hours(24);
const UNDO_DAYS: i32 = 30;
/// A quiet channel's window reaches far back, and our posts in it need their speakers.
const LEAST_POST_DAYS: u32 = 365;
const TALLY_DAYS: i32 = 35;

fn days_before(now: Timestamp, days: impl TryInto<i32>) -> Timestamp {
    now - DAY * days.try_into().unwrap_or(0)
}

impl Store {
    /// Deletes what a server's retention no longer covers.
    pub async fn apply_retention(&self, server: ServerId, now: Timestamp) -> Result<()> {
        let settings = self.settings(server).await?;
        let (days, oldest) = (settings.retention_days, settings.oldest_kept(now));
        let expired = "SELECT id FROM messages WHERE id < $2 AND channel_id IN
                       (SELECT id FROM channels WHERE server_id = $1) LIMIT $3";
        self.delete_in_batches(|| sql!(expired, server, oldest, BATCH)).await?;
        let mut tx = self.write().await?;
        let oldest_post = MessageId::first_at(days_before(now, days.max(LEAST_POST_DAYS)));
        let posts = "DELETE FROM posts WHERE id < $2 AND channel_id IN
                     (SELECT id FROM channels WHERE server_id = $1)";
        tx.run(sql!(posts, server, oldest_post)).await?;
        if days == 0 {
            tx.drop_kept(server).await?;
        }
        tx.commit().await
    }

    /// Deletes what is kept only for a time, in all servers.
    pub async fn sweep(&self, now: Timestamp) -> Result<()> {
        let snowflake = |days| MessageId::first_at(days_before(now, days));
        let mut tx = self.write_in_bulk().await?;
        tx.run(sql!("DELETE FROM kept_turns WHERE id < $1", snowflake(1))).await?;
        tx.run(sql!("DELETE FROM undo_steps WHERE turn_id < $1", snowflake(UNDO_DAYS))).await?;
        let stale = days_before(now, TALLY_DAYS).as_millisecond();
        tx.run(sql!("DELETE FROM tallies WHERE touched_at < $1", stale)).await?;
        // A day's tally names a person, and serves no cap once its day is over.
        let daily = "DELETE FROM tallies WHERE touched_at < $1 AND name LIKE '____-__-__ %'";
        tx.run(sql!(daily, days_before(now, 1).as_millisecond())).await?;
        let ended = sql!(
            "DELETE FROM user_blocks WHERE ends_at < $1 RETURNING server_id",
            now.as_millisecond()
        );
        for server in tx.column(ended).await? {
            tx.revise(server, Part::State).await?;
        }
        tx.commit().await
    }

    /// Deletes the messages and summaries of a channel and its threads, and stops storing them.
    /// Gives those channels.
    pub async fn empty_channel(
        &self,
        server: ServerId,
        channel: ChannelId,
    ) -> Result<Vec<ChannelId>> {
        let mut tx = self.write().await?;
        tx.revise(server, Part::State).await?;
        let stop = "UPDATE channels SET is_stored = 0
                    WHERE server_id = $1 AND (id = $2 OR parent_id = $2) RETURNING id";
        let channels: Vec<ChannelId> = tx.column(sql!(stop, server, channel)).await?;
        tx.clear_short_terms(&channels).await?;
        tx.drop_kept_holding(server, &channels.iter().map(|it| it.0).collect::<Vec<_>>()).await?;
        let steps = "DELETE FROM undo_steps WHERE channel_id IN LIST($1)";
        tx.run(sql!(steps, list(channels.iter().copied()))).await?;
        tx.commit().await?;
        let messages = "SELECT id FROM messages WHERE channel_id IN LIST($1) LIMIT $2";
        self.delete_in_batches(|| sql!(messages, list(channels.iter().copied()), BATCH)).await?;
        Ok(channels)
    }

    /// What was learned or added only there goes too, since it could never surface again.
    pub async fn remove_channel(
        &self,
        server: ServerId,
        channel: ChannelId,
    ) -> Result<Vec<ChannelId>> {
        let channels = self.empty_channel(server, channel).await?;
        let ids = || list(channels.iter().copied().chain([channel]));
        let mut tx = self.write().await?;
        tx.revise(server, Part::State).await?;
        tx.revise(server, Part::Setup).await?;
        let documents =
            tx.column(sql!("SELECT id FROM documents WHERE channel_id IN LIST($1)", ids())).await?;
        tx.delete_documents(&documents).await?;
        for statement in [
            "DELETE FROM memories WHERE server_id = $1 AND channel_id IN LIST($2)",
            "DELETE FROM posts WHERE server_id = $1 AND channel_id IN LIST($2)",
            "DELETE FROM cuts WHERE server_id = $1 AND channel_id IN LIST($2)",
            "DELETE FROM channels WHERE server_id = $1 AND id IN LIST($2)",
            "UPDATE conditioning SET reason = '' WHERE server_id = $1 AND channel_id IN LIST($2)",
        ] {
            tx.run(sql!(statement, server, ids())).await?;
        }
        tx.commit().await?;
        Ok(channels)
    }

    /// Everything of a server and its playground but what it cost the operator, and which of its
    /// messages must not be read again.
    pub async fn remove_server(&self, server: ServerId) -> Result<()> {
        let both = || list([server.home(), server.playground()]);
        let messages = "SELECT id FROM messages WHERE channel_id IN
                        (SELECT id FROM channels WHERE server_id IN LIST($1)) LIMIT $2";
        self.delete_in_batches(|| sql!(messages, both(), BATCH)).await?;
        let mut tx = self.write().await?;
        let documents =
            tx.column(sql!("SELECT id FROM documents WHERE server_id IN LIST($1)", both())).await?;
        tx.delete_documents(&documents).await?;
        let tables = "personas images lore expressions channels cuts memories short_term conditioning \
                      user_blocks people posts undo_steps kept_turns";
        for table in tables.split_whitespace() {
            tx.run(sql!(format!("DELETE FROM {table} WHERE server_id IN LIST($1)"), both()))
                .await?;
        }
        tx.run(sql!("DELETE FROM servers WHERE id IN LIST($1)", both())).await?;
        tx.forget_dm(server).await?;
        tx.commit().await
    }

    /// Small transactions, so that no turn waits long to write.
    async fn delete_in_batches(&self, next_batch: impl Fn() -> Query) -> Result<()> {
        loop {
            let ids: Vec<MessageId> = self.column(next_batch()).await?;
            if ids.is_empty() {
                return Ok(());
            }
            let mut tx = self.write_in_bulk().await?;
            tx.delete_messages(&ids).await?;
            tx.commit().await?;
        }
    }
}

impl Tx {
    /// For messages that were deleted where they were said.
    pub async fn remove_messages(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        ids: &[MessageId],
    ) -> Result<()> {
        self.delete_messages(ids).await?;
        self.run(sql!("DELETE FROM posts WHERE id IN LIST($1)", list(ids.iter().copied()))).await?;
        self.lift_cuts(server, channel, ids).await?;
        self.drop_kept_holding(server, &ids.iter().map(|id| id.0).collect::<Vec<_>>()).await
    }

    /// Drops the places where a copy of any memory, summary or message of a server may linger.
    pub async fn drop_copies(&mut self, server: ServerId) -> Result<()> {
        self.run(sql!("DELETE FROM undo_steps WHERE server_id = $1 AND holds_text = 1", server))
            .await?;
        self.drop_kept(server).await
    }
}
