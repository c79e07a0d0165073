//! Calls to the embedding model, within the caps. They warn of no cap, having no channel to do so
//! in: the next reply does that.

use std::sync::Arc;

use tabane_domain::{Failure, Phrase, Usage};
use tabane_llm::Embedder;
use tabane_prompt::tokens;

use super::caps::{Billing, CapScope};
use super::reservation::{Admission, Claim};
use super::{Calls, cost};

pub(crate) enum EmbedError {
    /// The model refused, or is down.
    Model(Phrase),
    /// A cap has no room for it just now. If that is the operator's, nobody else has any either.
    NoRoom {
        for_anyone: bool,
    },
    Fault(Failure),
}

impl From<Failure> for EmbedError {
    fn from(failure: Failure) -> Self {
        Self::Fault(failure)
    }
}

pub(crate) type Embedded<T = Vec<Vec<f32>>> = std::result::Result<T, EmbedError>;

impl Calls {
    /// A vector for each text, or none at all if no embedding model is set.
    pub(crate) async fn embed(self: &Arc<Self>, billing: Billing, texts: Vec<String>) -> Embedded {
        let Some(embedder) = &self.services.embedder else { return Ok(Vec::new()) };
        if embedder.is_self_hosted() {
            return embedder.embed(texts, &mut Vec::new()).await.map_err(EmbedError::Model);
        }
        // In a task of its own, so that it is settled even if the caller stops waiting.
        let calls = self.clone();
        let metered = tokio::spawn(async move {
            let Some(embedder) = &calls.services.embedder else { return Ok(Vec::new()) };
            calls.embed_metered(embedder, billing, texts).await
        });
        metered.await.map_err(Failure::fault)?
    }

    async fn embed_metered(
        &self,
        embedder: &Embedder,
        billing: Billing,
        texts: Vec<String>,
    ) -> Embedded {
        let prompt = texts.iter().map(|text| tokens::estimate(text) as u64).sum();
        let most = Usage { prompt, ..Usage::default() };
        let claim = Claim { billing, model: embedder.name(), prices: embedder.prices(), most };
        let reservation = match self.try_reserve(claim).await? {
            Admission::Reserved(reservation) => reservation,
            Admission::Capped(CapScope::Operator, _) => {
                return Err(EmbedError::NoRoom { for_anyone: true });
            }
            _ => return Err(EmbedError::NoRoom { for_anyone: false }),
        };
        let mut charges = Vec::new();
        let vectors = embedder.embed(texts, &mut charges).await;
        let mut tx = self.services.store.write_quickly().await?;
        self.settle(&reservation, cost::spent(&charges, claim, 1.0), &mut tx).await?;
        tx.commit().await?;
        vectors.map_err(EmbedError::Model)
    }
}
