//! What has come of speaking first in each channel.

use tabane_domain::{ChannelId, ChannelRef, InitiativeRecord, MessageId};

use crate::db::query::sql;
use crate::db::value::Json;
use crate::{Result, Store, Tx};

impl Store {
    pub async fn initiative(&self, channel: ChannelId) -> Result<InitiativeRecord> {
        let find = "SELECT body, spoke_at, ignored FROM initiatives WHERE channel_id = $1";
        let row: Option<(_, _, i64)> = self.first(sql!(find, channel)).await?;
        let record = |(Json(rest), spoke_at, ignored)| InitiativeRecord {
            spoke_at,
            ignored: ignored as u32,
            ..rest
        };
        Ok(row.map(record).unwrap_or_default())
    }
}

impl Tx {
    /// Saves the tries. What came of them has methods of its own.
    pub async fn save_initiative(
        &mut self,
        at: ChannelRef,
        record: &InitiativeRecord,
    ) -> Result<()> {
        let save = "INSERT INTO initiatives (channel_id, server_id, body) VALUES ($1, $2, $3)
                    ON CONFLICT (channel_id) DO UPDATE SET body = $3";
        self.run(sql!(save, at.channel, at.server, Json(record))).await.map(drop)
    }

    /// A post counts as ignored until it is answered.
    pub async fn note_spoke_first(&mut self, channel: ChannelId, post: MessageId) -> Result<()> {
        let note =
            "UPDATE initiatives SET spoke_at = $2, ignored = ignored + 1 WHERE channel_id = $1";
        self.run(sql!(note, channel, post)).await.map(drop)
    }

    /// Ends the backing off, if the latest such post is no older than `since`.
    pub async fn note_answered(&mut self, channel: ChannelId, since: MessageId) -> Result<()> {
        let note = "UPDATE initiatives SET ignored = 0 WHERE channel_id = $1 AND spoke_at >= $2 AND ignored > 0";
        self.run(sql!(note, channel, since)).await.map(drop)
    }
}
