//! Who is talking to a server's persona in their DM. Visits cross servers, and are never cached.

use jiff::Timestamp;
use tabane_domain::{PersonaId, RoleId, ServerId, UserId};

use super::privacy::dm_owner;
use crate::db::query::{Query, sql};
use crate::db::value::Json;
use crate::{Result, Store, Tx};

#[derive(Clone, Debug, PartialEq)]
pub struct VisitRecord {
    pub visitor: UserId,
    /// The persona's server.
    pub host: ServerId,
    pub persona: PersonaId,
    pub renewed_at: Timestamp,
    /// The visitor's standing in that server then.
    pub is_manager: bool,
    pub roles: Vec<RoleId>,
}

fn select(visitor: &str) -> Query {
    sql!(format!(
        "SELECT user_id, server_id, persona_id, renewed_at, is_manager, roles FROM visits
         WHERE user_id = {visitor}"
    ))
}

impl Store {
    pub async fn visit_of(&self, visitor: UserId) -> Result<Option<VisitRecord>> {
        self.visit(select("$1").bind(visitor)).await
    }

    /// The visit of the person whom [`Store::note_dm`] has noted for this DM.
    pub async fn visit_in(&self, dm: ServerId) -> Result<Option<VisitRecord>> {
        self.visit(
            select("(SELECT value FROM counters WHERE name = $1)").bind(dm_owner(dm).as_str()),
        )
        .await
    }

    async fn visit(&self, query: Query) -> Result<Option<VisitRecord>> {
        let row: Option<(_, _, _, i64, i64, _)> = self.first(query).await?;
        Ok(row.map(|(visitor, host, persona, renewed_at, is_manager, Json(roles))| VisitRecord {
            visitor,
            host,
            persona,
            renewed_at: Timestamp::from_millisecond(renewed_at).unwrap_or_default(),
            is_manager: is_manager != 0,
            roles,
        }))
    }
}

impl Tx {
    /// Begins a visit, in place of any other of this visitor's.
    pub async fn save_visit(&mut self, visit: &VisitRecord) -> Result<()> {
        let save = sql!(
            "INSERT INTO visits (user_id, server_id, persona_id, renewed_at, is_manager, roles)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (user_id) DO UPDATE
             SET server_id = $2, persona_id = $3, renewed_at = $4, is_manager = $5, roles = $6",
            visit.visitor,
            visit.host,
            visit.persona,
            visit.renewed_at.as_millisecond(),
            i64::from(visit.is_manager),
            Json(&visit.roles),
        );
        self.run(save).await.map(drop)
    }

    /// Gives whether there was one.
    pub async fn end_visit(&mut self, visitor: UserId) -> Result<bool> {
        Ok(self.run(sql!("DELETE FROM visits WHERE user_id = $1", visitor)).await? > 0)
    }
}
