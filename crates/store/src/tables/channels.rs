//! Channels that have settings or stored messages, and their refreshes, which are rows of `cuts`.

use std::collections::HashMap;

use tabane_domain::{Channel, ChannelId, ChannelSettings, MessageId, ServerId, Thread, UserId};

use super::room::Texts;
use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChannelRecord {
    pub name: String,
    /// Set for a thread. It is stored because Discord stops telling us about one once it is
    /// archived.
    pub thread: Option<Thread>,
    /// Whether a persona has been addressed here, or history was imported.
    pub is_stored: bool,
    pub settings: ChannelSettings,
}

/// Nothing that was said in its channel before it reaches a prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RefreshMarker {
    pub moment: MessageId,
    /// `None` only until the marker has been posted.
    pub marker: Option<MessageId>,
    pub by: UserId,
}

type ChannelRow = (ChannelId, String, Option<ChannelId>, i64, i64, Json<ChannelSettings>);
type RefreshRow = (ChannelId, MessageId, Option<MessageId>, UserId);

impl Store {
    pub(crate) async fn channels(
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

    pub(crate) async fn latest_refreshes(
        &self,
        server: ServerId,
    ) -> Result<HashMap<ChannelId, RefreshMarker>> {
        let latest = "SELECT channel_id, moment, marker_id, user_id FROM cuts
                      WHERE server_id = $1 AND moment =
                        (SELECT MAX(moment) FROM cuts later WHERE later.channel_id = cuts.channel_id)";
        Ok(self.all(sql!(latest, server)).await?.into_iter().map(refresh_entry).collect())
    }

    pub async fn stored_channels(&self, server: ServerId) -> Result<Vec<ChannelId>> {
        let find =
            "SELECT id FROM channels WHERE server_id = $1 AND is_stored = 1 ORDER BY id DESC";
        self.column(sql!(find, server)).await
    }

    /// A channel's newest `limit` refreshes before `before`.
    pub async fn refreshes_before(
        &self,
        channel: ChannelId,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<MessageId>> {
        let find = "SELECT moment FROM cuts WHERE channel_id = $1 AND moment < $2
                    ORDER BY moment DESC LIMIT $3";
        self.column(sql!(find, channel, before, limit as i64)).await
    }

    pub async fn refresh(
        &self,
        channel: ChannelId,
        moment: MessageId,
    ) -> Result<Option<RefreshMarker>> {
        let find = "SELECT channel_id, moment, marker_id, user_id FROM cuts
                    WHERE channel_id = $1 AND moment = $2";
        Ok(self.first(sql!(find, channel, moment)).await?.map(|row| refresh_entry(row).1))
    }
}

fn refresh_entry((channel, moment, marker, by): RefreshRow) -> (ChannelId, RefreshMarker) {
    (channel, RefreshMarker { moment, marker, by })
}

impl Tx {
    /// Adds the channel if it is new to us.
    pub async fn change_channel(
        &mut self,
        server: ServerId,
        channel: &Channel,
        change: impl FnOnce(&mut ChannelRecord),
    ) -> Result<()> {
        self.revise(server, Part::State).await?;
        let find = sql!("SELECT is_stored, settings FROM channels WHERE id = $1", channel.id);
        let mut record = ChannelRecord::default();
        if let Some((is_stored, Json(settings))) = self.first::<(i64, _)>(find).await? {
            (record.is_stored, record.settings) = (is_stored != 0, settings);
        }
        let former_bytes = record.settings.text_bytes();
        change(&mut record);
        let save = sql!(
            "INSERT INTO channels (id, server_id, name, parent_id, is_private, is_stored, settings)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (id) DO UPDATE SET name = $3, is_stored = $6, settings = $7",
            channel.id,
            server,
            &channel.name,
            channel.thread.map(|thread| thread.parent),
            i64::from(channel.thread.is_some_and(|thread| thread.private)),
            i64::from(record.is_stored),
            Json(&record.settings),
        );
        self.run(save).await?;
        if record.settings.text_bytes() > former_bytes {
            self.check_room_for_prompts(server).await?;
        }
        Ok(())
    }

    pub async fn save_refresh(
        &mut self,
        server: ServerId,
        channel: ChannelId,
        refresh: RefreshMarker,
    ) -> Result<()> {
        self.revise(server, Part::State).await?;
        if let Some(marker) = refresh.marker.filter(|_| server.is_local()) {
            // This row stands for the marker, and outlasts retention and erasures as the refresh does.
            self.delete_notice(marker).await?;
        }
        let save = "INSERT INTO cuts (channel_id, moment, server_id, marker_id, user_id)
                    VALUES ($1, $2, $3, $4, $5)
                    ON CONFLICT (channel_id, moment) DO UPDATE SET marker_id = $4";
        self.run(sql!(save, channel, refresh.moment, server, refresh.marker, refresh.by))
            .await
            .map(drop)
    }

    /// Lifts the refreshes that have one of these ids as their marker or their moment.
    pub async fn lift_refreshes(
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
