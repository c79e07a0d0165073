//! Vectors for stored texts and for queries. Without them, search still works by words.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::text;
use tabane_llm::Embedder;
use tabane_store::Store;
use tabane_store::archive::{Corpus, Unembedded, VectorModel};
use tokio::time::{Instant, sleep, timeout};

use super::Retrieval;
use crate::Result;
use crate::util::lru;

/// The texts embedded at once. Few, because a query to a local model waits for the running batch.
const BATCH: usize = 16;
const TEXT_CHARS: usize = 2_000;
/// How long a turn waits for its query's vector, and how long none asks after one has failed.
const QUERY_TIMEOUT: Duration = Duration::from_secs(3);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(30);
/// How often the store is asked for texts without a vector, which other processes write too.
const POLL: Duration = Duration::from_secs(2);
const MAX_PAUSE: Duration = Duration::from_secs(300);
const REMEMBERED_QUERIES: usize = 64;

pub(crate) struct EmbeddingState {
    /// Set once the model has answered, which shows how long its vectors are.
    model: OnceLock<VectorModel>,
    /// The vectors of recent queries. Providers' vectors vary a little between calls, and a
    /// snapshot must equal its turn.
    queries: Mutex<LruCache<String, Arc<[f32]>>>,
    rests_until: Mutex<Option<Instant>>,
    /// Held while texts are being embedded, so that none is embedded twice.
    indexing: tokio::sync::Mutex<()>,
}

impl Default for EmbeddingState {
    fn default() -> Self {
        let (model, rests_until, indexing) = Default::default();
        Self { model, queries: lru(REMEMBERED_QUERIES), rests_until, indexing }
    }
}

pub(super) struct Embedding<'a> {
    store: &'a Store,
    embedder: &'a Embedder,
    state: &'a EmbeddingState,
}

impl<'a> Embedding<'a> {
    /// `None` if no embedding model is set.
    pub fn of(retrieval: &'a Retrieval) -> Option<Self> {
        let embedder = retrieval.services.embedder.as_ref()?;
        Some(Self { store: &retrieval.services.store, embedder, state: &retrieval.embeddings })
    }

    /// The query's vector. `None` while the model is loading, failing or slow.
    pub async fn of_query(&self, query: &str) -> Option<(VectorModel, Arc<[f32]>)> {
        let model = *self.state.model.get()?;
        if let Some(known) = self.state.queries.lock().get(query) {
            return Some((model, known.clone()));
        }
        if !query.contains(char::is_alphanumeric)
            || Some(Instant::now()) < *self.state.rests_until.lock()
        {
            return None;
        }
        let Ok(Ok(vector)) = timeout(QUERY_TIMEOUT, self.embed_one(query)).await else {
            tracing::warn!(
                "the embedding model failed or was slow, so search uses words alone for now"
            );
            *self.state.rests_until.lock() = Some(Instant::now() + REST_AFTER_FAILURE);
            return None;
        };
        Some((
            model,
            self.state.queries.lock().get_or_insert(query.to_owned(), || vector.into()).clone(),
        ))
    }

    /// Gives new texts their vectors, until it is dropped.
    pub async fn keep_up(&self) {
        let mut pause = POLL;
        loop {
            pause = match self.catch_up().await {
                Ok(()) => POLL,
                Err(cause) => {
                    tracing::warn!(%cause, "texts could not be embedded, and are found by their words meanwhile");
                    (pause * 2).min(MAX_PAUSE)
                }
            };
            sleep(pause).await;
        }
    }

    pub async fn catch_up(&self) -> Result<()> {
        let _alone = self.state.indexing.lock().await;
        let model = match self.state.model.get() {
            Some(&model) => model,
            None => {
                let model =
                    self.store.vector_model(self.embedder.name(), self.probe().await?).await?;
                *self.state.model.get_or_init(|| model)
            }
        };
        loop {
            let mut is_done = true;
            for corpus in Corpus::ALL {
                let texts = self.store.unembedded(corpus, model, BATCH).await?;
                if !texts.is_empty() {
                    is_done = false;
                    self.store.save_vectors(corpus, model, &self.embed_all(texts).await?).await?;
                }
            }
            if is_done {
                return Ok(());
            }
        }
    }

    /// Gives the length of the model's vectors, if it works.
    async fn probe(&self) -> Result<usize> {
        Ok(self.embed_one("hello").await?.len())
    }

    async fn embed_one(&self, said: &str) -> Result<Vec<f32>> {
        Ok(self
            .embedder
            .embed(vec![text::shorten(said, TEXT_CHARS)])
            .await?
            .pop()
            .unwrap_or_default())
    }

    /// Embeds a batch. A text that the model refuses gets no vector, so that it does not hold up
    /// the others for ever.
    async fn embed_all(
        &self,
        texts: Vec<Unembedded>,
    ) -> Result<Vec<(Unembedded, Option<Vec<f32>>)>> {
        let (blank, texts): (Vec<_>, Vec<_>) = texts.into_iter().partition(|it| it.text.is_empty());
        let mut made: Vec<_> = blank.into_iter().map(|it| (it, None)).collect();
        let inputs = texts.iter().map(|it| text::shorten(&it.text, TEXT_CHARS)).collect();
        if let Ok(vectors) = self.embedder.embed(inputs).await {
            made.extend(texts.into_iter().zip(vectors.into_iter().map(Some)));
            return Ok(made);
        }
        for each in texts {
            let vector = match self.embed_one(&each.text).await {
                Ok(vector) => Some(vector),
                Err(_) => {
                    self.probe().await?;
                    self.embed_one(&each.text).await.ok()
                }
            };
            made.push((each, vector));
        }
        Ok(made)
    }
}
