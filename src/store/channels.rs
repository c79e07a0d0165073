//! Channels that have settings or stored messages, and the cuts that refreshes make in them.

use std::collections::HashMap;

use super::query::{list, sql};
use super::value::Json;
use super::{Part, Result, Store, Tx};
use crate::domain::{ChannelId, ChannelSettings, MessageId, Place, ServerId, Thread, UserId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChannelRecord {
    pub name: String,
    /// Kept because Discord stops telling us about a thread once it is archived.
    pub thread: Option<Thread>,
    /// Whether a persona has been addressed here, or history was imported.
    pub is_stored: bool,
    pub settings: ChannelSettings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub moment: MessageId,
    /// `None` only until the marker has been posted.
    pub marker: Option<MessageId>,
    pub by: UserId,
}

type ChannelRow = (ChannelId, String, Option<ChannelId>, i64, i64, Json<ChannelSettings>);
type CutRow = (ChannelId, MessageId, Option<MessageId>, UserId);

impl Store {
    pub(super) async fn channels(
        &self,
        server: ServerId,
    ) -> Result<HashMap<ChannelId, ChannelRecord>> {
        let all = "SELECT id, name, parent_id, is_private, is_stored, settings FROM channels
                   WHERE server_id = $1";
        let entry = |(id, name, parent, private, stored, Json(settings)): ChannelRow| {
            let thread = parent.map(|parent| Thread { parent, private: private != 0 });
            (id, ChannelRecord { name, thread, is_stored: stored != 0, settings })
        };
        Ok(self.all(sql!(all, server)).await?.into_iter().map(entry).collect())
    }

    pub(super) async fn latest_cuts(&self, server: ServerId) -> Result<HashMap<ChannelId, Cut>> {
        let latest = "SELECT channel_id, moment, marker_id, user_id FROM cuts
                      WHERE server_id = $1 AND moment =
                        (SELECT MAX(moment) FROM cuts later WHERE later.channel_id = cuts.channel_id)";
        Ok(self.all(sql!(latest, server)).await?.into_iter().map(cut_entry).collect())
    }

    pub async fn stored_channels(&self, server: ServerId) -> Result<Vec<ChannelId>> {
        let find =
            "SELECT id FROM channels WHERE server_id = $1 AND is_stored = 1 ORDER BY id DESC";
        self.column(sql!(find, server)).await
    }

    pub async fn cut(&self, channel: ChannelId, moment: MessageId) -> Result<Option<Cut>> {
        let find = "SELECT channel_id, moment, marker_id, user_id FROM cuts
                    WHERE channel_id = $1 AND moment = $2";
        Ok(self.first(sql!(find, channel, moment)).await?.map(|row| cut_entry(row).1))
    }
}

fn cut_entry((channel, moment, marker, by): CutRow) -> (ChannelId, Cut) {
    (channel, Cut { moment, marker, by })
}

impl Tx {
    /// Adds the channel if it is new to us.
    pub async fn change_channel(
        &mut self,
        server: ServerId,
        place: &Place,
        change: impl FnOnce(&mut ChannelRecord),
    ) -> Result<()> {
        self.revise(server, Part::State).await?;
        let find = sql!("SELECT is_stored, settings FROM channels WHERE id = $1", place.id);
        let mut record = ChannelRecord::default();
        if let Some((is_stored, Json(settings))) = self.first::<(i64, _)>(find).await? {
            (record.is_stored, record.settings) = (is_stored != 0, settings);
        }
        change(&mut record);
        let save = sql!(
            "INSERT INTO channels (id, server_id, name, parent_id, is_private, is_stored, settings)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (id) DO UPDATE SET name = $3, is_stored = $6, settings = $7",
            place.id,
            server,
            &place.name,
            place.thread.map(|thread| thread.parent),
            i64::from(place.thread.is_some_and(|thread| thread.private)),
            i64::from(record.is_stored),
            Json(record.settings),
        );
        self.run(save).await.map(drop)
    }

    pub async fn save_cut(&mut self, server: ServerId, channel: ChannelId, cut: Cut) -> Result<()> {
        self.revise(server, Part::State).await?;
        let save = "INSERT INTO cuts (channel_id, moment, server_id, marker_id, user_id)
                    VALUES ($1, $2, $3, $4, $5)
                    ON CONFLICT (channel_id, moment) DO UPDATE SET marker_id = $4";
        self.run(sql!(save, channel, cut.moment, server, cut.marker, cut.by)).await.map(drop)
    }

    /// Lifts the cuts that have one of these ids as their marker or their moment.
    pub async fn lift_cuts(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        ids: &[MessageId],
    ) -> Result<()> {
        let lift = "DELETE FROM cuts
                    WHERE channel_id = $1 AND (marker_id IN LIST($2) OR moment IN LIST($2))";
        if self.run(sql!(lift, channel, list(ids.iter().copied()))).await? > 0 {
            self.revise(server, Part::State).await?;
        }
        Ok(())
    }
}
