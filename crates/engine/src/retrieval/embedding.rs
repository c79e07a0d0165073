//! Vectors for stored texts and for queries. Without them, search still works by words.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ServerId, text};
use tabane_llm::Embedder;
use tabane_store::Store;
use tabane_store::archive::{Corpus, Unembedded, VectorModel};
use tokio::time::{Instant, sleep, timeout};

use super::{RecallQuery, Retrieval};
use crate::Result;
use crate::calls::{Billing, Calls, EmbedError, Embedded, Payer};
use crate::util::lru;

/// The texts embedded at once. Few, because a query to a local model waits for the running batch.
const BATCH: usize = 16;
const TEXT_CHARS: usize = 2_000;
/// How long a turn waits for its query's vector, and how long none asks after one has failed.
const QUERY_TIMEOUT: Duration = Duration::from_secs(3);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(30);
/// How often the store is asked for texts without a vector, which other processes write too.
const POLL: Duration = Duration::from_secs(2);
/// The same while a cap keeps some texts waiting.
const POLL_WHEN_CAPPED: Duration = Duration::from_secs(30);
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

pub(super) enum Backlog {
    Done,
    /// Some texts wait for room under a cap.
    Capped,
}

pub(super) struct Embedding<'a> {
    store: &'a Store,
    embedder: &'a Embedder,
    calls: &'a Arc<Calls>,
    state: &'a EmbeddingState,
}

impl<'a> Embedding<'a> {
    /// `None` if no embedding model is set.
    pub fn of(retrieval: &'a Retrieval) -> Option<Self> {
        let embedder = retrieval.services.embedder.as_ref()?;
        let Retrieval { services, calls, embeddings: state, .. } = retrieval;
        Some(Self { store: &services.store, embedder, calls, state })
    }

    /// The query's vector. `None` while the model is loading, failing or slow, or the asker is
    /// at a cap.
    pub async fn of_query(
        &self,
        query: &str,
        asked: &RecallQuery<'_>,
    ) -> Option<(VectorModel, Arc<[f32]>)> {
        let model = *self.state.model.get()?;
        if let Some(known) = self.state.queries.lock().get(query) {
            return Some((model, known.clone()));
        }
        if !query.contains(char::is_alphanumeric)
            || Some(Instant::now()) < *self.state.rests_until.lock()
        {
            return None;
        }
        let billing = Payer { here: asked.here, user: asked.asker.id }.into();
        let outcome = timeout(QUERY_TIMEOUT, self.embed_one(billing, query)).await;
        if let Ok(Err(EmbedError::NoRoom { .. })) = outcome {
            return None;
        }
        let Ok(Ok(vector)) = outcome else {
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
                Ok(Backlog::Done) => POLL,
                Ok(Backlog::Capped) => POLL_WHEN_CAPPED,
                Err(cause) => {
                    tracing::warn!(%cause, "texts could not be embedded, and are found by their words meanwhile");
                    (pause * 2).min(MAX_PAUSE)
                }
            };
            sleep(pause).await;
        }
    }

    pub async fn catch_up(&self) -> Result<Backlog> {
        let _alone = self.state.indexing.lock().await;
        match self.embed_backlog().await {
            Ok(backlog) => Ok(backlog),
            Err(EmbedError::NoRoom { .. }) => Ok(Backlog::Capped),
            Err(EmbedError::Model(phrase)) => Err(phrase.into()),
            Err(EmbedError::Fault(failure)) => Err(failure),
        }
    }

    async fn embed_backlog(&self) -> Embedded<Backlog> {
        let model = match self.state.model.get() {
            Some(&model) => model,
            None => {
                let model =
                    self.store.vector_model(self.embedder.name(), self.probe().await?).await?;
                *self.state.model.get_or_init(|| model)
            }
        };
        // A server at its cap is passed over, so that it does not hold up the others.
        let mut capped = Vec::new();
        loop {
            let mut is_done = true;
            for corpus in Corpus::ALL {
                let texts = self.store.unembedded(corpus, model, BATCH, &capped).await?;
                is_done &= texts.is_empty();
                for (server, texts) in by_server(texts) {
                    match self.embed_all(self.billing(server).await?, texts).await {
                        Err(EmbedError::NoRoom { for_anyone: false }) => capped.push(server),
                        made => self.store.save_vectors(corpus, model, &made?).await?,
                    }
                }
            }
            if is_done {
                return Ok(if capped.is_empty() { Backlog::Done } else { Backlog::Capped });
            }
        }
    }

    async fn billing(&self, server: ServerId) -> Result<Billing> {
        let records = self.store.records(server).await?;
        Ok(records.map(|it| Billing::of_server(server, &it.setup.settings)).unwrap_or_default())
    }

    /// Gives the length of the model's vectors, if it works.
    async fn probe(&self) -> Embedded<usize> {
        Ok(self.embed_one(Billing::default(), "hello").await?.len())
    }

    async fn embed_one(&self, billing: Billing, said: &str) -> Embedded<Vec<f32>> {
        let texts = vec![text::shorten(said, TEXT_CHARS)];
        Ok(self.calls.embed(billing, texts).await?.pop().unwrap_or_default())
    }

    /// Embeds a batch. A text that the model refuses gets no vector, so that it does not hold up
    /// the others for ever.
    async fn embed_all(
        &self,
        billing: Billing,
        texts: Vec<Unembedded>,
    ) -> Embedded<Vec<(Unembedded, Option<Vec<f32>>)>> {
        let (blank, texts): (Vec<_>, Vec<_>) = texts.into_iter().partition(|it| it.text.is_empty());
        let mut made: Vec<_> = blank.into_iter().map(|it| (it, None)).collect();
        let inputs = texts.iter().map(|it| text::shorten(&it.text, TEXT_CHARS)).collect();
        if let Some(vectors) = unless_refused(self.calls.embed(billing, inputs).await)? {
            made.extend(texts.into_iter().zip(vectors.into_iter().map(Some)));
            return Ok(made);
        }
        for each in texts {
            let mut vector = unless_refused(self.embed_one(billing, &each.text).await)?;
            if vector.is_none() {
                self.probe().await?;
                vector = unless_refused(self.embed_one(billing, &each.text).await)?;
            }
            made.push((each, vector));
        }
        Ok(made)
    }
}

/// `None` if the model failed, which may be the text's fault. A cap is never that.
fn unless_refused<T>(outcome: Embedded<T>) -> Embedded<Option<T>> {
    match outcome {
        Err(EmbedError::Model(_)) => Ok(None),
        other => other.map(Some),
    }
}

fn by_server(texts: Vec<Unembedded>) -> BTreeMap<ServerId, Vec<Unembedded>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    texts.into_iter().for_each(|text| groups.entry(text.server).or_default().push(text));
    groups
}
