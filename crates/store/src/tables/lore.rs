//! Lorebook entries, each one JSON document.

use tabane_domain::{LoreEntry, LoreId, ServerId};

use super::room::Texts;
use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Store, Tx};

const LORE: &str = "SELECT body FROM lore WHERE server_id = $1 ORDER BY id";
const ROWS_PER_INSERT: usize = 200;

impl Store {
    pub(crate) async fn lore(&self, server: ServerId) -> Result<Vec<LoreEntry>> {
        Ok(self.column(sql!(LORE, server)).await?.into_iter().map(|Json(entry)| entry).collect())
    }
}

impl Tx {
    /// The server's entries, which nobody else can change until this transaction ends.
    pub async fn lore(&mut self, server: ServerId) -> Result<Vec<LoreEntry>> {
        self.revise(server, Part::Setup).await?;
        let rows = self.column(sql!(LORE, server.home())).await?;
        Ok(rows.into_iter().map(|Json(entry)| entry).collect())
    }

    /// Adds entries, and gives each its id.
    pub async fn add_lore(&mut self, server: ServerId, entries: &mut [LoreEntry]) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        for batch in entries.chunks_mut(ROWS_PER_INSERT) {
            let first = self.next_ids("lore", batch.len() as i64).await?;
            let row = |n: usize| format!("(${}, $1, ${}, ${})", 3 * n + 2, 3 * n + 3, 3 * n + 4);
            let rows = (0..batch.len()).map(row).collect::<Vec<_>>().join(", ");
            let insert =
                format!("INSERT INTO lore (id, server_id, persona_id, body) VALUES {rows}");
            let mut insert = sql!(insert, server.home());
            for (id, entry) in (first..).zip(batch) {
                entry.id = LoreId(id);
                insert = insert.bind(entry.id).bind(entry.persona).bind(Json(&*entry));
            }
            self.run(insert).await?;
        }
        self.check_room_for_lore(server).await
    }

    pub async fn replace_lore(&mut self, server: ServerId, entry: &LoreEntry) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        let former = self.first(sql!("SELECT body FROM lore WHERE id = $1", entry.id)).await?;
        let update = "UPDATE lore SET persona_id = $3, body = $4 WHERE server_id = $1 AND id = $2";
        self.run(sql!(update, server.home(), entry.id, entry.persona, Json(entry))).await?;
        if former.is_some_and(|(Json::<LoreEntry>(it),)| entry.text_bytes() > it.text_bytes()) {
            self.check_room_for_lore(server).await?;
        }
        Ok(())
    }

    pub async fn remove_lore(&mut self, server: ServerId, ids: &[LoreId]) -> Result<()> {
        self.revise(server, Part::Setup).await?;
        let remove = "DELETE FROM lore WHERE server_id = $1 AND id IN LIST($2)";
        self.run(sql!(remove, server.home(), list(ids.iter().copied()))).await.map(drop)
    }
}
