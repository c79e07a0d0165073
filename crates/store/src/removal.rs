//! Removing messages, channels, servers and people with everything that was made from them. What
//! that means for each table is in `registry`.

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{ChannelId, MessageId, Origin, ServerId};

use crate::db::query::{Query, list, sql};
use crate::registry::{LEARNED, OfChannels, OfPerson, OfServer, Removal, TABLES, Table};
use crate::{Part, Result, Store, Tx};

const BATCH: i64 = 500;
const DAY: SignedDuration = SignedDuration::from_hours(24);
const UNDO_DAYS: i32 = 30;
/// The fewest days for which records of posts are kept. A quiet channel's window reaches far back,
/// and our posts in it need their speakers.
const MIN_POST_DAYS: u32 = 365;
const TALLY_DAYS: i32 = 35;

/// The two steps of a removal. Switching a channel off, and hiding, take only the first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rows {
    /// The rows of the tables that hold what was said.
    Talk,
    Others,
}

/// A server, channels or a person, as the registry removes them.
pub(crate) trait Subject: Sized + Sync + 'static {
    fn removal(table: &Table) -> &Removal<Self>;

    /// Gives a condition its values.
    fn bind(&self, query: Query) -> Query;
}

impl Subject for OfServer {
    fn removal(table: &Table) -> &Removal<Self> {
        &table.by_server
    }

    fn bind(&self, query: Query) -> Query {
        query.bind(list([self.0.home(), self.0.playground()]))
    }
}

impl Subject for OfChannels {
    fn removal(table: &Table) -> &Removal<Self> {
        &table.by_channel
    }

    fn bind(&self, query: Query) -> Query {
        query.bind(self.server).bind(list(self.channels.iter().copied()))
    }
}

impl Subject for OfPerson {
    fn removal(table: &Table) -> &Removal<Self> {
        &table.by_person
    }

    fn bind(&self, query: Query) -> Query {
        query.bind(self.user).bind(list(self.servers.iter().copied()))
    }
}

fn days_before(now: Timestamp, days: impl TryInto<i32>) -> Timestamp {
    now - DAY * days.try_into().unwrap_or(0)
}

impl Store {
    /// Deletes what a server's retention no longer covers.
    pub async fn apply_retention(&self, server: ServerId, now: Timestamp) -> Result<()> {
        let settings = self.settings(server).await?;
        let (days, oldest) = (settings.retention_days, settings.oldest_retained(now));
        let mut tx = self.write_in_bulk().await?;
        tx.expire_notes(server, oldest).await?;
        tx.commit().await?;
        let expired = "SELECT id FROM messages WHERE id < $2 AND channel_id IN
                       (SELECT id FROM channels WHERE server_id = $1) LIMIT $3";
        self.delete_in_batches("messages", || sql!(expired, server, oldest, BATCH)).await?;
        let mut tx = self.write().await?;
        let oldest_post = MessageId::first_at(days_before(now, days.max(MIN_POST_DAYS)));
        let posts = "DELETE FROM posts WHERE id < $2 AND channel_id IN
                     (SELECT id FROM channels WHERE server_id = $1)";
        tx.run(sql!(posts, server, oldest_post)).await?;
        let versions = "DELETE FROM reply_versions WHERE server_id = $1 AND first_id < $2";
        tx.run(sql!(versions, server, oldest)).await?;
        if server.is_local() {
            tx.run(sql!("DELETE FROM notices WHERE server_id = $1 AND id < $2", server, oldest))
                .await?;
        }
        if days == 0 {
            tx.clear_turn_log(server).await?;
        }
        tx.commit().await
    }

    /// Deletes what is kept only for a time, in all servers.
    pub async fn sweep(&self, now: Timestamp) -> Result<()> {
        let snowflake = |days| MessageId::first_at(days_before(now, days));
        let mut tx = self.write_in_bulk().await?;
        tx.run(sql!("DELETE FROM kept_turns WHERE id < $1", snowflake(1))).await?;
        tx.run(sql!("DELETE FROM withdrawals WHERE moment < $1", snowflake(1))).await?;
        tx.run(sql!("DELETE FROM undo_steps WHERE turn_id < $1", snowflake(UNDO_DAYS))).await?;
        tx.run(sql!("DELETE FROM reply_versions WHERE turn_id < $1", snowflake(UNDO_DAYS))).await?;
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

    /// Deletes the messages of a channel and its threads with all that was learned from them, and
    /// stops storing them. Gives those channels.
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
        let of = OfChannels { server, channels };
        tx.remove(&of, Rows::Talk).await?;
        for (table, removal) in LEARNED {
            tx.remove_from(table, removal, &of).await?;
        }
        tx.commit().await?;
        self.remove_in_batches(&of).await?;
        Ok(of.channels)
    }

    /// Removes a deleted channel. What was added only there goes too, since it could
    /// never surface again.
    pub async fn remove_channel(
        &self,
        server: ServerId,
        channel: ChannelId,
    ) -> Result<Vec<ChannelId>> {
        let channels = self.empty_channel(server, channel).await?;
        let of = OfChannels { server, channels: [&channels[..], &[channel]].concat() };
        let mut tx = self.write().await?;
        tx.revise(server, Part::State).await?;
        tx.revise(server, Part::Setup).await?;
        tx.revise(server, Part::People).await?;
        tx.remove(&of, Rows::Others).await?;
        tx.commit().await?;
        Ok(channels)
    }

    /// Removes everything of a server and its playground but what it cost the operator, and which
    /// of its messages must not be read again.
    pub async fn remove_server(&self, server: ServerId) -> Result<()> {
        let of = OfServer(server);
        self.remove_in_batches(&of).await?;
        let mut tx = self.write().await?;
        tx.remove(&of, Rows::Talk).await?;
        tx.remove(&of, Rows::Others).await?;
        tx.commit().await
    }

    /// The part of a removal that [`Tx::remove`] leaves out.
    async fn remove_in_batches<Of: Subject>(&self, of: &Of) -> Result<()> {
        for table in TABLES.iter().rev() {
            if let Removal::DeleteInBatches(condition) = Of::removal(table) {
                let next = format!("SELECT id FROM {} WHERE {condition} LIMIT {BATCH}", table.name);
                self.delete_in_batches(table.name, || of.bind(Query::new(next.clone()))).await?;
            }
        }
        Ok(())
    }

    /// Deletes rows in small transactions, so that no turn waits long to write.
    async fn delete_in_batches(&self, table: &str, next_batch: impl Fn() -> Query) -> Result<()> {
        loop {
            let ids: Vec<i64> = self.column(next_batch()).await?;
            if ids.is_empty() {
                return Ok(());
            }
            let mut tx = self.write_in_bulk().await?;
            tx.run(sql!(format!("DELETE FROM {table} WHERE id IN LIST($1)"), list(ids))).await?;
            tx.commit().await?;
        }
    }
}

impl Tx {
    /// Does what the registry says for these rows of `of`. Gives how many it changed.
    pub(crate) async fn remove<Of: Subject>(&mut self, of: &Of, rows: Rows) -> Result<u64> {
        let mut changed = 0;
        for table in TABLES.iter().rev().filter(|it| it.holds_messages == (rows == Rows::Talk)) {
            changed += self.remove_from(table.name, Of::removal(table), of).await?;
        }
        Ok(changed)
    }

    async fn remove_from<Of: Subject>(
        &mut self,
        table: &str,
        removal: &Removal<Of>,
        of: &Of,
    ) -> Result<u64> {
        match removal {
            Removal::Delete(condition) => {
                self.run(of.bind(sql!(format!("DELETE FROM {table} WHERE {condition}")))).await
            }
            Removal::Update(change) => {
                self.run(of.bind(sql!(format!("UPDATE {table} SET {change}")))).await
            }
            Removal::Custom(remove) => remove(self, of).await,
            Removal::DeleteInBatches(_)
            | Removal::With(_)
            | Removal::Stays(_)
            | Removal::Unrelated => Ok(0),
        }
    }

    /// These ids, and the copies of those among them that started a thread of ours.
    pub(crate) async fn with_copies(&mut self, ids: &[MessageId]) -> Result<Vec<MessageId>> {
        let find = "SELECT id FROM channels WHERE id IN LIST($1) AND parent_id IS NOT NULL";
        let threads: Vec<ChannelId> = self.column(sql!(find, list(ids.iter().copied()))).await?;
        Ok(ids.iter().copied().chain(threads.into_iter().map(ChannelId::starter_copy)).collect())
    }

    /// Removes messages that were deleted where they were said.
    pub async fn remove_messages(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        ids: &[MessageId],
    ) -> Result<()> {
        let all = self.with_copies(ids).await?;
        self.lift_refreshes(server, channel, ids).await?;
        self.drop_versions_with(channel, ids).await?;
        self.delete_messages(&all).await?;
        self.remove_reminders_from(&all).await?;
        self.run(sql!("DELETE FROM posts WHERE id IN LIST($1)", list(ids.iter().copied()))).await?;
        let origins: Vec<_> = ids.iter().copied().map(Origin::Message).collect();
        self.drop_turn_logs_from(server, &origins).await
    }

    /// Drops the places where a copy of any memory, summary or message of a server may linger.
    pub(crate) async fn drop_copies(&mut self, server: ServerId) -> Result<()> {
        self.run(sql!("DELETE FROM undo_steps WHERE server_id = $1 AND holds_text = 1", server))
            .await?;
        self.run(sql!("DELETE FROM reply_versions WHERE server_id = $1", server)).await?;
        self.drop_notices(Origin::Server(server)).await?;
        self.clear_turn_log(server).await
    }
}
