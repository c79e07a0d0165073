//! Rewards and punishments.

use tabane_domain::{
    Action, ChannelId, Conditioning, ConditioningId, PersonaId, ServerId, UserId, limits,
};

use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

type ConditioningRow = (ConditioningId, PersonaId, Json<Action>, String, i64, UserId, ChannelId);

impl Store {
    pub(crate) async fn conditioning(&self, server: ServerId) -> Result<Vec<Conditioning>> {
        let all = "SELECT id, persona_id, action, reason, times, user_id, channel_id
                   FROM conditioning WHERE server_id = $1 ORDER BY id";
        let entry = |(id, persona, Json(action), reason, times, by, channel): ConditioningRow| {
            let reason = Some(reason).filter(|reason| !reason.is_empty());
            Conditioning { id, persona, action, reason, count: times as u32, by, channel }
        };
        Ok(self.all(sql!(all, server)).await?.into_iter().map(entry).collect())
    }
}

impl Tx {
    /// Counts `entry` with those that differ from it only in id and count.
    pub async fn add_conditioning(&mut self, server: ServerId, entry: &Conditioning) -> Result<()> {
        self.revise(server, Part::State).await?;
        let bind = |statement| {
            let reason = entry.reason.as_deref().unwrap_or_default();
            sql!(
                statement,
                server,
                entry.persona,
                entry.channel,
                entry.by,
                Json(entry.action),
                reason
            )
        };
        let count_again = "UPDATE conditioning SET times = times + 1 WHERE id = (
            SELECT MAX(id) FROM conditioning WHERE server_id = $1 AND persona_id = $2
              AND channel_id = $3 AND user_id = $4 AND action = $5 AND reason = $6)";
        if self.run(bind(count_again)).await? > 0 {
            return Ok(());
        }
        let id = self.next_ids("conditioning", 1).await?;
        let add = "INSERT INTO conditioning
                   (server_id, persona_id, channel_id, user_id, action, reason, id, times)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, 1)";
        self.run(bind(add).bind(id)).await?;
        let drop_old_reasons = "UPDATE conditioning SET reason = ''
            WHERE server_id = $1 AND persona_id = $2 AND reason <> '' AND id NOT IN (
              SELECT id FROM conditioning WHERE server_id = $1 AND persona_id = $2 AND reason <> ''
              ORDER BY id DESC LIMIT $3)";
        let kept = limits::CONDITIONING_REASONS as i64;
        self.run(sql!(drop_old_reasons, server, entry.persona, kept)).await.map(drop)
    }

    /// Clears these entries' reasons, and leaves their counts.
    pub async fn forget_reasons(&mut self, server: ServerId, ids: &[ConditioningId]) -> Result<()> {
        self.revise(server, Part::State).await?;
        let forget = "UPDATE conditioning SET reason = '' WHERE server_id = $1 AND id IN LIST($2)";
        self.run(sql!(forget, server, list(ids.iter().copied()))).await.map(drop)
    }

    pub async fn remove_conditioning(
        &mut self,
        server: ServerId,
        id: ConditioningId,
    ) -> Result<()> {
        self.revise(server, Part::State).await?;
        let remove = "DELETE FROM conditioning WHERE server_id = $1 AND id = $2";
        self.run(sql!(remove, server, id)).await.map(drop)
    }
}
