//! Lorebook entries, each one JSON document.

use super::query::{Json, sql};
use super::{Result, Store};
use crate::domain::{LoreEntry, ServerId};

impl Store {
    pub(super) async fn lore(&self, server: ServerId) -> Result<Vec<LoreEntry>> {
        let rows =
            self.column(sql!("SELECT body FROM lore WHERE server_id = $1 ORDER BY id", server));
        Ok(rows.await?.into_iter().map(|Json(entry)| entry).collect())
    }
}
