//! The versions of a channel's latest retried reply. Nothing but stepping between them reads these.

use serde::{Deserialize, Serialize};
use tabane_domain::{ChannelId, ChannelRef, Message, MessageId, TurnId, UserId};

use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Result, Store, Tx, Undo};

#[derive(Clone, Debug, Default)]
pub struct ReplyVersions {
    /// The turn under which the version on show is recorded.
    pub turn: TurnId,
    /// The first message of the first version. It names the reply, and dates it.
    pub first: MessageId,
    pub asker: UserId,
    /// Oldest first.
    pub all: Vec<ReplyVersion>,
    /// Which of them is on show. `None`: a newer one is, or nothing.
    pub shown: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReplyVersion {
    /// Its speech and its rolls.
    pub said: Vec<Message>,
    /// The steps that bring back what it had saved.
    pub saved: Vec<Undo>,
}

impl ReplyVersions {
    /// The number of the version on show, and how many there are with it.
    pub fn position(&self) -> (usize, usize) {
        let count = self.all.len() + usize::from(self.shown.is_none());
        (self.shown.map_or(count, |index| index + 1), count)
    }

    /// Takes in the version that was on show, as it was at the last. One that said nothing is none.
    pub fn set_aside(&mut self, version: ReplyVersion) {
        match self.shown.take().and_then(|index| self.all.get_mut(index)) {
            _ if version.said.iter().all(|message| message.persona().is_none()) => {}
            Some(known) => *known = version,
            None => self.all.push(version),
        }
    }
}

impl Store {
    pub async fn reply_versions(&self, channel: ChannelId) -> Result<Option<ReplyVersions>> {
        let find = "SELECT turn_id, first_id, asker_id, shown, body FROM reply_versions
                    WHERE channel_id = $1";
        let row = self.first(sql!(find, channel)).await?;
        Ok(row.map(|(turn, first, asker, shown, Json(all)): (_, _, _, Option<i64>, _)| {
            ReplyVersions { turn, first, asker, all, shown: shown.map(|index| index as usize) }
        }))
    }
}

impl Tx {
    /// They take the place of those of the channel's earlier reply.
    pub async fn save_versions(&mut self, at: ChannelRef, versions: &ReplyVersions) -> Result<()> {
        let save = sql!(
            "INSERT INTO reply_versions (channel_id, server_id, turn_id, first_id, asker_id, shown, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (channel_id)
             DO UPDATE SET turn_id = $3, first_id = $4, asker_id = $5, shown = $6, body = $7",
            at.channel,
            at.server,
            versions.turn,
            versions.first,
            versions.asker,
            versions.shown.map(|index| index as i64),
            Json(&versions.all),
        );
        self.run(save).await.map(drop)
    }

    pub async fn hand_on_versions(
        &mut self,
        channel: ChannelId,
        from: TurnId,
        to: TurnId,
    ) -> Result<()> {
        let change =
            "UPDATE reply_versions SET turn_id = $3 WHERE channel_id = $1 AND turn_id = $2";
        self.run(sql!(change, channel, from, to)).await.map(drop)
    }

    /// Drops a channel's versions if one of these messages, which are about to go, is the reply on
    /// show or may have been in a version's prompt. The messages that retrying and stepping have
    /// deleted are reported once more, and are then neither stored nor older than the first version.
    pub(crate) async fn drop_versions_with(
        &mut self,
        channel: ChannelId,
        ids: &[MessageId],
    ) -> Result<()> {
        let Some(&oldest) = ids.iter().min() else { return Ok(()) };
        let delete =
            "DELETE FROM reply_versions WHERE channel_id = $1 AND (first_id > $2 OR EXISTS (
            SELECT 1 FROM messages m LEFT JOIN posts p ON p.id = m.id WHERE m.id IN LIST($3)
            AND (m.id < reply_versions.turn_id OR p.turn_id = reply_versions.turn_id)))";
        self.run(sql!(delete, channel, oldest, list(ids.iter().copied()))).await.map(drop)
    }
}
