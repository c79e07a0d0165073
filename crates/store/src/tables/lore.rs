//! Lorebook entries, each one JSON document.

use std::borrow::Cow;

use tabane_domain::{Failure, LoreEntry, LoreId, ServerId};
use tabane_prompt::lore::Lorebook;

use super::room::Texts;
use crate::db::query::{list, sql};
use crate::db::value::Json;
use crate::{Part, Result, Setup, Store, Tx};

const LORE: &str = "SELECT body FROM lore WHERE server_id = $1 ORDER BY id";
const ROWS_PER_INSERT: usize = 200;

impl Store {
    pub(crate) async fn lorebook(&self, server: ServerId) -> Result<Lorebook> {
        let rows = self.read(sql!(LORE, server)).await?;
        if rows.rows.is_empty() {
            return Ok(Lorebook::new(Vec::new()));
        }
        // Megabytes of lore would keep an async thread too long.
        let build = move || Ok(Lorebook::new(entries(rows.column()?)));
        tokio::task::spawn_blocking(build).await.map_err(Failure::fault)?
    }
}

fn entries(rows: Vec<Json<LoreEntry>>) -> Vec<LoreEntry> {
    rows.into_iter().map(|Json(entry)| entry).collect()
}

impl Tx {
    /// The server's entries, which nobody else can change until this transaction ends. Other writers
    /// wait meanwhile, so they are read only if `known` is out of date.
    pub async fn lore<'a>(
        &mut self,
        server: ServerId,
        known: &'a Setup,
    ) -> Result<Cow<'a, [LoreEntry]>> {
        let lock = "UPDATE servers SET setup_revision = setup_revision WHERE id = $1
                    RETURNING setup_revision";
        if self.first(sql!(lock, server.home())).await? == Some((known.revision,)) {
            return Ok(known.lore.entries().into());
        }
        Ok(entries(self.column(sql!(LORE, server.home())).await?).into())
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

#[cfg(test)]
mod tests {
    use tabane_domain::{Persona, Server};

    use super::*;
    use crate::Location;

    #[tokio::test]
    async fn a_write_reads_the_lore_again_only_if_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::File(folder.path().join("tabane.db"))).await.unwrap();
        let server = Server { id: ServerId(1), ..Server::default() };
        store.add_server(&server, Persona::default()).await.unwrap();
        let known = store.records(server.id).await.unwrap().unwrap().setup;

        let mut tx = store.write().await.unwrap();
        assert!(matches!(tx.lore(server.id, &known).await.unwrap(), Cow::Borrowed([])));
        tx.add_lore(server.id, &mut [LoreEntry::default()]).await.unwrap();
        assert_eq!(tx.lore(server.id, &known).await.unwrap().len(), 1);
    }
}
