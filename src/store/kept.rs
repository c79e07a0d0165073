//! The last few requests of each channel, kept for a day so that they can be inspected.

use bytes::Bytes;

use super::query::sql;
use super::{Result, Store, Tx};
use crate::domain::{ChannelId, PersonaId, ServerId, TurnId, UserId};

pub const KEPT_PER_CHANNEL: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeptEntry {
    pub id: TurnId,
    pub server: ServerId,
    pub channel: ChannelId,
    pub persona: PersonaId,
}

#[derive(Clone, Debug)]
pub struct Kept {
    pub entry: KeptEntry,
    /// The ids of the channels, people and messages in it. Snowflakes of different kinds rarely
    /// coincide, and when they do a request is merely dropped early.
    pub holds: Vec<i64>,
    /// The engine's account of the turn, as JSON.
    pub record: String,
    pub request: Bytes,
}

impl Store {
    /// Newest first.
    pub async fn kept_entries(&self, server: ServerId, since: TurnId) -> Result<Vec<KeptEntry>> {
        let find =
            "SELECT id, channel_id, persona_id FROM kept_turns WHERE server_id = $1 AND id > $2
                    ORDER BY id DESC";
        let entry = |(id, channel, persona)| KeptEntry { id, server, channel, persona };
        Ok(self.all(sql!(find, server, since)).await?.into_iter().map(entry).collect())
    }

    /// Its record and its request.
    pub async fn kept(&self, turn: TurnId) -> Result<Option<(String, Vec<u8>)>> {
        self.first(sql!("SELECT record, request FROM kept_turns WHERE id = $1", turn)).await
    }
}

impl Tx {
    pub async fn keep(&mut self, kept: &Kept) -> Result<()> {
        let KeptEntry { id, server, channel, persona } = kept.entry;
        let make_room =
            "DELETE FROM kept_turns WHERE server_id = $1 AND channel_id = $2 AND id <= (
            SELECT id FROM kept_turns WHERE server_id = $1 AND channel_id = $2
            ORDER BY id DESC LIMIT 1 OFFSET $3)";
        self.run(sql!(make_room, server, channel, KEPT_PER_CHANNEL as i64 - 1)).await?;
        let holds = kept.holds.iter().fold(" ".to_owned(), |all, id| all + &id.to_string() + " ");
        let add =
            "INSERT INTO kept_turns (id, server_id, channel_id, persona_id, holds, record, request)
                   VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING";
        let add =
            sql!(add, id, server, channel, persona, holds, &kept.record, kept.request.as_ref());
        self.run(add).await.map(drop)
    }

    /// Drops the server's kept requests that hold one of these channels, people or messages.
    pub(super) async fn drop_kept_holding(&mut self, server: ServerId, ids: &[i64]) -> Result<()> {
        // Past a bulk deletion's worth, looking for each costs more than the requests are worth.
        if ids.len() > 100 {
            return self.drop_kept(server).await;
        }
        for id in ids {
            let drop = "DELETE FROM kept_turns WHERE server_id = $1 AND holds LIKE $2";
            self.run(sql!(drop, server, format!("% {id} %"))).await?;
        }
        Ok(())
    }

    /// In every server, since their memories can follow them anywhere.
    pub async fn drop_kept_about(&mut self, user: UserId) -> Result<()> {
        self.run(sql!("DELETE FROM kept_turns WHERE holds LIKE $1", format!("% {user} %")))
            .await
            .map(drop)
    }

    pub(super) async fn drop_kept(&mut self, server: ServerId) -> Result<()> {
        self.run(sql!("DELETE FROM kept_turns WHERE server_id = $1", server)).await.map(drop)
    }
}
