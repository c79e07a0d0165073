//! Notes in the search index. A search gives candidates only: the engine then checks each note's
//! sources one by one.

use tabane_domain::{Note, NoteId, ServerId};
use tabane_search::{NoteEntry, Round};

use super::dialect::{self, number, rows};
use super::scope::Filter;
use super::{Corpus, Scope, VectorModel};
use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Backend, Result, Store, Tx};

/// The notes that were taken in a scope's channels.
struct NotesIn<'a>(&'a Scope);

impl Filter for NotesIn<'_> {
    const CORPUS: Corpus = Corpus::Notes;
    const NEXT: usize = Scope::NEXT + 1;
    const MATCH: &'static str = "CAST(t.id AS TEXT)";

    fn server(&self) -> ServerId {
        self.0.server
    }

    fn ids(&self) -> std::ops::Range<i64> {
        0..i64::MAX
    }

    fn sql(&self, backend: Backend) -> (String, String) {
        let (with, condition) = self.0.channels_sql(backend, "t.said_at");
        (with, format!("{condition} AND t.said_at >= ${}", Scope::NEXT))
    }

    fn bind(&self, query: Query) -> Query {
        self.0.bind(query).bind(self.0.ids().start)
    }
}

impl Store {
    /// For each lookup, the newest notes that fit it, of the scope's channels.
    pub async fn look_up_notes(&self, scope: &Scope, round: &Round) -> Result<Vec<Vec<NoteId>>> {
        self.look_up(&NotesIn(scope), round, |id| id.parse().ok().map(NoteId)).await
    }

    /// The `limit` notes nearest to `target` with their cosines, nearest first.
    pub async fn similar_notes(
        &self,
        scope: &Scope,
        model: VectorModel,
        target: &[f32],
        limit: usize,
    ) -> Result<Vec<(NoteId, f32)>> {
        let nearest = self.nearest(&NotesIn(scope), model, target, limit).await?.into_iter();
        Ok(nearest.filter_map(|(id, cosine)| Some((NoteId(id.parse().ok()?), cosine))).collect())
    }

    pub async fn note_entries(&self, ids: &[NoteId]) -> Result<Vec<NoteEntry>> {
        let find = "SELECT id, about_id, said_at, terms FROM note_terms WHERE id IN LIST($1)";
        let entry = |(id, about, said_at, terms)| NoteEntry { id, about, said_at, terms };
        Ok(self.all(sql!(find, list(ids.iter().copied()))).await?.into_iter().map(entry).collect())
    }
}

impl Tx {
    /// Indexes notes, which must be stored, have no keys, and be in the order of their ids.
    pub(crate) async fn index_notes(&mut self, server: ServerId, notes: &[Note]) -> Result<()> {
        let entries: Vec<_> =
            notes.iter().map(|it| (it.id.0, tabane_search::note_terms(it))).collect();
        let insert = format!(
            "WITH new AS MATERIALIZED (SELECT {} AS id, value->>1 AS terms FROM {})
             INSERT INTO note_terms (id, channel_id, said_at, about_id, terms)
             SELECT n.id, channel_id, said_at, about_id, new.terms FROM new CROSS JOIN notes n
             WHERE n.id = new.id ON CONFLICT (id) DO UPDATE SET terms = excluded.terms",
            number(0),
            rows(self.backend(), "$1")
        );
        self.run(sql!(insert, Json(&entries))).await?;
        let keys = |(id, terms): (i64, String)| {
            (id, dialect::keys(server, tabane_search::index_terms(&terms)))
        };
        self.add_keys(Corpus::Notes, entries.into_iter().map(keys).collect()).await
    }

    /// Indexes stored notes again.
    pub(super) async fn reindex_notes(&mut self, ids: &[i64]) -> Result<()> {
        let find = "SELECT server_id, body FROM notes WHERE id IN LIST($1) ORDER BY id";
        let rows: Vec<(ServerId, Json<Note>)> =
            self.all(sql!(find, list(ids.iter().copied()))).await?;
        for of_server in rows.chunk_by(|a, b| a.0 == b.0) {
            let notes: Vec<_> = of_server.iter().map(|(_, Json(note))| note.clone()).collect();
            self.index_notes(of_server[0].0, &notes).await?;
        }
        Ok(())
    }
}
