//! Embeddings: which texts still need one, and which lie nearest to a query's.

use tabane_domain::{Message, Note, PassageId, ServerId};
use tabane_search::{IndexHeader, vector};

use super::dialect::hash;
use super::scope::Filter;
use super::{Corpus, Library, Scope};
use crate::db::query::{Query, list, sql};
use crate::{Backend, Result, Store};

/// Without pgvector, only the newest vectors that fit in this are compared: about 43,000 of
/// MiniLM's. Older texts are still found by their words.
const SCAN_BYTES: usize = 16 << 20;
const PAGE_BYTES: usize = 512 << 10;

/// Adds to each table of vectors a column that pgvector can compare.
const USE_PGVECTOR: &str = "
    SELECT pg_advisory_xact_lock(hashtext('tabane'));
    CREATE OR REPLACE FUNCTION as_point(bytes BYTEA) RETURNS vector LANGUAGE SQL IMMUTABLE
    RETURN CAST(ARRAY(SELECT get_byte(bytes, at) - 128
                      FROM generate_series(0, length(bytes) - 1) at ORDER BY at) AS vector);
    ALTER TABLE message_vectors
        ADD COLUMN IF NOT EXISTS point vector GENERATED ALWAYS AS (as_point(vector)) STORED;
    ALTER TABLE note_vectors
        ADD COLUMN IF NOT EXISTS point vector GENERATED ALWAYS AS (as_point(vector)) STORED;
    ALTER TABLE passage_vectors
        ADD COLUMN IF NOT EXISTS point vector GENERATED ALWAYS AS (as_point(vector)) STORED";

/// An embedding model, as the store knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VectorModel {
    /// The model's number beside its vectors. It is above 0, which marks a text without a vector.
    tag: i64,
    dimensions: usize,
    uses_pgvector: bool,
}

/// A text that has no vector of the current model.
#[derive(Clone, Debug)]
pub struct Unembedded {
    pub text: String,
    pub server: ServerId,
    id: i64,
    /// The text's terms as read, to notice an edit made while it was being embedded.
    terms: String,
}

impl Store {
    /// Gets ready for a model's vectors. Those of any other model then count as missing.
    pub async fn vector_model(&self, name: &str, dimensions: usize) -> Result<VectorModel> {
        let tag = (hash(dimensions as i64, name) >> 2) as i64 + 1;
        let uses_pgvector = self.backend() == Backend::Postgres
            && dimensions <= vector::MAX_DIMENSIONS
            && self.set_up_pgvector().await?;
        Ok(VectorModel { tag, dimensions, uses_pgvector })
    }

    async fn set_up_pgvector(&self) -> Result<bool> {
        let state = "SELECT COUNT(to_regtype('vector')), (SELECT COUNT(*) FROM pg_attribute
                     WHERE attrelid = to_regclass('note_vectors') AND attname = 'point')";
        let (installed, set_up): (i64, i64) = self.first(sql!(state)).await?.unwrap_or_default();
        if installed > set_up {
            let mut tx = self.write().await?;
            tx.run_script(USE_PGVECTOR.to_owned()).await?;
            tx.commit().await?;
        }
        Ok(installed > 0)
    }

    /// Up to `limit` texts that need a vector, the newest first.
    pub async fn unembedded(
        &self,
        corpus: Corpus,
        model: VectorModel,
        limit: usize,
        except: &[ServerId],
    ) -> Result<Vec<Unembedded>> {
        let owner = match corpus {
            Corpus::Messages => "messages o WHERE o.id = u.id",
            Corpus::Passages => "documents o WHERE o.id = u.document_id",
            Corpus::Notes => "notes o WHERE o.id = u.id",
        };
        let pending = |side: &str| {
            format!(
                "SELECT id, terms FROM (SELECT id, terms FROM {}_terms u WHERE model {side} $1
                     AND NOT ((SELECT o.server_id FROM {owner}) IN LIST($3))
                     ORDER BY model DESC, id DESC LIMIT $2) side",
                corpus.prefix()
            )
        };
        let pending = format!("({} UNION ALL {}) t", pending("<"), pending(">"));
        let (text, source) = match corpus {
            Corpus::Messages => ("m.body", "JOIN messages m ON m.id = t.id"),
            Corpus::Notes => ("m.body", "JOIN notes m ON m.id = t.id"),
            Corpus::Passages => (
                "m.name || ' ' || COALESCE(p.heading || ' ', '') || p.body",
                "JOIN passages p ON p.id = t.id JOIN documents m ON m.id = p.document_id",
            ),
        };
        let find = format!(
            "SELECT t.id, m.server_id, t.terms, {text} FROM {pending} {source} ORDER BY t.id DESC LIMIT $2"
        );
        let read = |(id, server, terms, text): (i64, ServerId, String, String)| {
            let text = match corpus {
                Corpus::Messages => spoken(&text),
                Corpus::Notes => with_cues(&text),
                Corpus::Passages => text,
            };
            Unembedded { text, id, server, terms }
        };
        let find = sql!(find, model.tag, limit as i64, list(except.iter().copied()));
        Ok(self.all(find).await?.into_iter().map(read).collect())
    }

    /// Stores vectors. A text that got none is not asked for again, and is found by its words
    /// alone.
    pub async fn save_vectors(
        &self,
        corpus: Corpus,
        model: VectorModel,
        made: &[(Unembedded, Option<Vec<f32>>)],
    ) -> Result<()> {
        let corpus = corpus.prefix();
        let mut tx = self.write_in_bulk().await?;
        for (text, made) in made {
            let mark = format!("UPDATE {corpus}_terms SET model = $1 WHERE id = $2 AND terms = $3");
            if tx.run(sql!(mark, model.tag, text.id, &text.terms)).await? == 0 {
                continue;
            }
            tx.run(sql!(format!("DELETE FROM {corpus}_vectors WHERE id = $1"), text.id)).await?;
            if let Some(made) = made.as_ref().filter(|it| it.len() == model.dimensions) {
                let save = format!(
                    "INSERT INTO {corpus}_vectors (id, server_id, vector) VALUES ($1, $2, $3)"
                );
                tx.run(sql!(save, text.id, text.server, vector::quantize(made))).await?;
            }
        }
        tx.commit().await
    }

    /// The `limit` messages nearest to `target` with their cosines, nearest first.
    pub async fn similar_messages(
        &self,
        scope: &Scope,
        model: VectorModel,
        target: &[f32],
        limit: usize,
    ) -> Result<Vec<(IndexHeader, f32)>> {
        let nearest = self.nearest(scope, model, target, limit).await?;
        Ok(nearest
            .into_iter()
            .filter_map(|(header, cosine)| Some((IndexHeader::parse(&header)?, cosine)))
            .collect())
    }

    /// The `limit` passages nearest to `target` with their cosines, nearest first.
    pub async fn similar_passages(
        &self,
        library: &Library,
        model: VectorModel,
        target: &[f32],
        limit: usize,
    ) -> Result<Vec<(PassageId, f32)>> {
        let nearest = self.nearest(library, model, target, limit).await?;
        Ok(nearest
            .into_iter()
            .filter_map(|(id, cosine)| Some((PassageId(id.parse().ok()?), cosine)))
            .collect())
    }

    pub(super) async fn nearest<F: Filter>(
        &self,
        filter: &F,
        model: VectorModel,
        target: &[f32],
        limit: usize,
    ) -> Result<Vec<(String, f32)>> {
        if target.len() != model.dimensions || target.is_empty() {
            return Ok(Vec::new());
        }
        let target = vector::quantize(target);
        let page_rows =
            if model.uses_pgvector { limit } else { (PAGE_BYTES / target.len()).max(1) };
        let (mut ids, mut nearest) = (filter.ids(), Vec::new());
        for _ in 0..SCAN_BYTES / PAGE_BYTES {
            let query = filter.bind(Query::new(page_sql(filter, self.backend(), model)));
            let query = query
                .bind(filter.server())
                .bind(model.tag)
                .bind(ids.start)
                .bind(ids.end)
                .bind(page_rows as i64);
            let query = if model.uses_pgvector { query.bind(target.clone()) } else { query };
            let page = self.first::<(Option<i64>, Option<String>, Option<Vec<u8>>)>(query).await?;
            let Some((Some(oldest), Some(texts), Some(vectors))) = page else { break };
            let cosines = vectors.chunks_exact(target.len()).map(|it| vector::cosine(it, &target));
            nearest.extend(texts.split(';').map(str::to_owned).zip(cosines));
            nearest.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| b.0.cmp(&a.0)));
            nearest.truncate(limit);
            if model.uses_pgvector || vectors.len() < page_rows * target.len() {
                break;
            }
            ids.end = oldest;
            tokio::task::yield_now().await;
        }
        Ok(nearest)
    }
}

/// The newest vectors in a range of ids, or with pgvector the nearest, joined into one row.
fn page_sql<F: Filter>(filter: &F, backend: Backend, model: VectorModel) -> String {
    let (corpus, found, (with, allowed)) = (F::CORPUS.prefix(), F::MATCH, filter.sql(backend));
    let [server, tag, first, beyond, limit, target] = std::array::from_fn(|index| F::NEXT + index);
    let order = match model.uses_pgvector {
        true => format!("v.point <=> (SELECT as_point(${target})), v.id DESC"),
        false => "v.id DESC".to_owned(),
    };
    let joined = match backend {
        Backend::Sqlite => "CAST(string_agg(vector, '') AS BLOB)",
        Backend::Postgres => "string_agg(vector, '')",
    };
    format!(
        "{with} SELECT MIN(id), string_agg(found, ';'), {joined} FROM
         (SELECT v.id, {found} AS found, v.vector FROM {corpus}_vectors v CROSS JOIN {corpus}_terms t
          WHERE v.server_id = ${server} AND v.id >= ${first} AND v.id < ${beyond}
          AND t.id = v.id AND t.model + 0 = ${tag} AND {allowed} ORDER BY {order} LIMIT ${limit}) page"
    )
}

/// A stored message as a model should read it. Empty if it says nothing.
fn spoken(body: &str) -> String {
    let message: Message = serde_json::from_str(body).unwrap_or_default();
    let said = message.said();
    if said.is_empty() { said } else { format!("{}: {said}", message.author.name) }
}

/// A stored note as a model should read it.
fn with_cues(body: &str) -> String {
    let Note { text, cues, .. } = serde_json::from_str(body).unwrap_or_default();
    format!("{text} {}", cues.join(", "))
}
