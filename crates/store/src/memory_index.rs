//! The terms by which a server's memories are ranked, carried from one revision of its state to the
//! next.

use std::sync::Arc;

use tabane_domain::{Failure, Memory};
use tabane_search::{TextTerms, rank_texts};

use crate::{Result, State};

/// The most new text whose terms are worked out on an async thread.
const IN_PLACE_BYTES: usize = 8 << 10;

/// The terms of each memory. Those whose text is as it was in `former` are shared with it.
pub(crate) fn carried_over(former: Option<Arc<State>>, memories: &[Memory]) -> Vec<TextTerms> {
    let known = |memory: &Memory| {
        let former = former.as_ref()?;
        let at = former.memories.binary_search_by_key(&memory.id, |it| it.id).ok()?;
        former.memory_terms.get(at).filter(|_| former.memories[at].text == memory.text).cloned()
    };
    memories.iter().map(|memory| known(memory).unwrap_or_default()).collect()
}

impl State {
    /// How well each of `memories` bears on `query`.
    pub async fn relevance(self: &Arc<Self>, query: &str) -> Result<Vec<f32>> {
        if self.unindexed_bytes() <= IN_PLACE_BYTES {
            return Ok(rank_texts(self.memory_texts(), query));
        }
        let (state, query) = (self.clone(), query.to_owned());
        let ranking = tokio::task::spawn_blocking(move || rank_texts(state.memory_texts(), &query));
        ranking.await.map_err(Failure::fault)
    }

    fn memory_texts(&self) -> impl Iterator<Item = (&str, &TextTerms)> {
        self.memories.iter().map(|memory| memory.text.as_str()).zip(&self.memory_terms)
    }

    fn unindexed_bytes(&self) -> usize {
        self.memory_texts().filter(|(_, terms)| !terms.is_ready()).map(|it| it.0.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use tabane_domain::{Persona, Server, ServerId};

    use crate::db::query::sql;
    use crate::{Location, Part, Store};

    #[tokio::test]
    async fn only_new_and_changed_memories_are_indexed_again() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::File(folder.path().join("tabane.db"))).await.unwrap();
        let server = Server { id: ServerId(1), ..Server::default() };
        store.add_server(&server, Persona::default()).await.unwrap();
        let state_after = async |statement: &'static str| {
            let mut tx = store.write().await.unwrap();
            tx.revise(server.id, Part::State).await.unwrap();
            tx.run(sql!(statement)).await.unwrap();
            tx.commit().await.unwrap();
            store.records(server.id).await.unwrap().unwrap().state
        };
        let state = state_after(
            "WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
             INSERT INTO memories (id, server_id, text) SELECT i, 1, 'fact' || i FROM n",
        );
        state.await.relevance("anything").await.unwrap();

        state_after("DELETE FROM memories WHERE id = 1").await;
        state_after("UPDATE memories SET text = 'coffee' WHERE id = 2").await;
        let add = "INSERT INTO memories (id, server_id, text) VALUES (5001, 1, 'tea')";
        let state = state_after(add).await;

        assert_eq!(state.unindexed_bytes(), "coffeetea".len());
        let scores = state.relevance("coffee tea fact1 fact2 fact9").await.unwrap();
        let found = state.memories.iter().zip(scores).filter(|(_, score)| *score > 0.0);
        assert_eq!(found.map(|it| &*it.0.text).collect::<Vec<_>>(), ["coffee", "fact9", "tea"]);
    }
}
