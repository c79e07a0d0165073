//! The last few requests of each channel, held for a day so that they can be inspected.

use std::collections::HashMap;

use bytes::Bytes;
use tabane_domain::{ChannelId, Origin, PersonaId, Provenance, ServerId, TurnId};

use crate::db::query::sql;
use crate::{Result, Store, Tx};

/// So many that a model received, and as many again that none did.
pub const LOGGED_TURNS_PER_CHANNEL: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnLogEntry {
    pub id: TurnId,
    pub server: ServerId,
    pub channel: ChannelId,
    pub persona: PersonaId,
}

#[derive(Clone, Debug)]
pub struct TurnLogRow {
    pub entry: TurnLogEntry,
    pub provenance: Provenance,
    /// The engine's account of the turn, as JSON.
    pub record: String,
    pub request: Bytes,
    pub was_received: bool,
}

/// An origin's id in the `holds` column, which has no kinds. Snowflakes of different kinds rarely
/// coincide, and when they do a logged turn is merely dropped early.
fn stored_id(origin: Origin) -> i64 {
    match origin {
        Origin::Server(id) => id.0,
        Origin::Channel(id) => id.0,
        Origin::Person(id) => id.0,
        Origin::Message(id) | Origin::Span { first: id, .. } => id.0,
    }
}

/// A `LIKE` pattern for the `holds` column.
fn holding(origin: Origin) -> String {
    format!("% {} %", stored_id(origin))
}

/// When words were last taken back by each person and in each server, within the last day.
pub struct Withdrawals(HashMap<i64, TurnId>);

impl Withdrawals {
    /// Whether a turn drew on something that has been taken back since it began.
    pub fn void(&self, turn: TurnId, provenance: &Provenance) -> bool {
        provenance.origins().any(|it| self.0.get(&stored_id(it)).is_some_and(|&at| at >= turn))
    }
}

impl Store {
    pub async fn withdrawals(&self) -> Result<Withdrawals> {
        let all = self.all(sql!("SELECT origin_id, moment FROM withdrawals")).await?;
        Ok(Withdrawals(all.into_iter().collect()))
    }

    /// A server's logged turns, newest first.
    pub async fn turn_log_entries(
        &self,
        server: ServerId,
        since: TurnId,
    ) -> Result<Vec<TurnLogEntry>> {
        let find =
            "SELECT id, channel_id, persona_id FROM kept_turns WHERE server_id = $1 AND id > $2
                    ORDER BY id DESC";
        let entry = |(id, channel, persona)| TurnLogEntry { id, server, channel, persona };
        Ok(self.all(sql!(find, server, since)).await?.into_iter().map(entry).collect())
    }

    /// A logged turn's record and request.
    pub async fn logged_turn(&self, turn: TurnId) -> Result<Option<(String, Vec<u8>)>> {
        self.first(sql!("SELECT record, request FROM kept_turns WHERE id = $1", turn)).await
    }
}

impl Tx {
    /// Logs a turn, unless it drew on something that has been taken back since it began.
    pub async fn log_turn(&mut self, row: &TurnLogRow) -> Result<()> {
        let TurnLogEntry { id, server, channel, persona } = row.entry;
        let ids = row.provenance.origins().map(stored_id);
        let holds = ids.fold(" ".to_owned(), |all, id| all + &id.to_string() + " ");
        let about =
            |text: String| sql!(text, id, server, channel, i64::from(row.was_received), &holds);
        let stands = "NOT EXISTS (SELECT 1 FROM withdrawals
                      WHERE moment >= $1 AND $5 LIKE '% ' || CAST(origin_id AS TEXT) || ' %')";
        let alike = "server_id = $2 AND channel_id = $3 AND was_received = $4";
        let drop_oldest = about(format!(
            "DELETE FROM kept_turns WHERE {alike} AND {stands} AND id <= (
             SELECT id FROM kept_turns WHERE {alike} ORDER BY id DESC LIMIT 1 OFFSET $6)"
        ));
        self.queue(drop_oldest.bind(LOGGED_TURNS_PER_CHANNEL as i64 - 1)).await?;
        let add = about(format!(
            "INSERT INTO kept_turns
             (id, server_id, channel_id, was_received, holds, persona_id, record, request)
             SELECT $1, $2, $3, $4, $5, $6, $7, $8 WHERE {stands} ON CONFLICT (id) DO NOTHING"
        ));
        self.queue(add.bind(persona).bind(&row.record).bind(row.request.as_ref())).await
    }

    /// Drops the logged turns that drew on a person or are in a server, and voids those that began
    /// before `now` and have yet to be logged. A playground's notices go with them.
    pub async fn void_turn_logs(&mut self, origin: Origin, now: TurnId) -> Result<()> {
        let note = "INSERT INTO withdrawals (origin_id, moment) VALUES ($1, $2)
                    ON CONFLICT (origin_id) DO UPDATE SET moment = $2";
        self.run(sql!(note, stored_id(origin), now)).await?;
        self.drop_notices(origin).await?;
        match origin {
            Origin::Server(server) => self.clear_turn_log(server).await,
            _ => self.drop_turn_logs_anywhere(origin).await,
        }
    }

    /// Drops the server's logged turns that drew on any of these.
    pub async fn drop_turn_logs_from(
        &mut self,
        server: ServerId,
        origins: &[Origin],
    ) -> Result<()> {
        // Past a bulk deletion's worth, the server's whole log goes: looking for each costs too
        // much.
        if origins.len() > 100 {
            return self.clear_turn_log(server).await;
        }
        for &origin in origins {
            let drop = "DELETE FROM kept_turns WHERE server_id = $1 AND holds LIKE $2";
            self.run(sql!(drop, server, holding(origin))).await?;
        }
        Ok(())
    }

    /// Drops the logged turns that drew on something, in every server, since a person's memories
    /// can follow them anywhere.
    pub(crate) async fn drop_turn_logs_anywhere(&mut self, origin: Origin) -> Result<()> {
        self.run(sql!("DELETE FROM kept_turns WHERE holds LIKE $1", &holding(origin)))
            .await
            .map(drop)
    }

    pub(crate) async fn clear_turn_log(&mut self, server: ServerId) -> Result<()> {
        self.run(sql!("DELETE FROM kept_turns WHERE server_id = $1", server)).await.map(drop)
    }
}
