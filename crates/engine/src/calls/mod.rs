//! Every call to a model or a service: its permit, its payer, the caps, the fallback and the settling.
//!
//! [`Meter::call`], [`Calls::call_for_notes`], [`Calls::embed`] and [`Calls::use_service`] are the
//! only ways to send one, so none goes uncounted.

mod calibration;
mod caps;
mod cost;
mod drawing;
mod embeddings;
mod fallback;
pub mod ledger;
mod limiter;
mod meter;
mod notes;
mod outside;
mod reservation;

use std::sync::Arc;

use tabane_domain::{Phrase, Request, Shared, Usage, UserId};
use tabane_llm::{Exchange, Model, ModelInfo};
use tabane_store::Spent;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use crate::Result;
use crate::context::ChannelContext;
use crate::services::Services;
use crate::tasks::Tasks;
use calibration::Calibration;
use limiter::CallLimiter;
use notes::NotesCalls;
use reservation::{Admission, Claim};

pub(crate) use caps::{Billing, notes_share};
pub(crate) use embeddings::{EmbedError, Embedded};
pub(crate) use fallback::Attempt;
pub(crate) use limiter::{CallPermit, SparePermit};
pub(crate) use meter::{Meter, Requester};
pub(crate) use notes::Unanswered;
pub(crate) use outside::Metered;

pub struct Calls {
    services: Shared<Services>,
    tasks: Tasks,
    pub(crate) limiter: CallLimiter,
    pub(crate) calibration: Calibration,
    /// Wakes the calls that wait for room under a cap.
    settled: Notify,
    notes_calls: NotesCalls,
}

/// Whose caps a call counts against.
#[derive(Clone, Copy)]
pub struct Payer<'a> {
    pub here: &'a ChannelContext,
    pub user: UserId,
}

/// A request that is encoded for one model.
pub struct Call {
    pub model: Arc<Model>,
    pub info: ModelInfo,
    pub exchange: Exchange,
    /// The prompt's size by our estimate, in the model's tokens.
    pub(crate) prompt_tokens: usize,
    /// The estimate before correction, if the model's own count can be compared with it.
    pub(crate) uncorrected_tokens: Option<usize>,
}

impl Call {
    pub async fn encode(
        model: Arc<Model>,
        info: ModelInfo,
        request: &Request,
        prompt_tokens: usize,
    ) -> Self {
        let exchange = model.exchange(request).await;
        Self { model, info, exchange, prompt_tokens, uncorrected_tokens: None }
    }

    /// The prompt and the whole reply allowance.
    fn most(&self) -> Usage {
        let (prompt, output) = (self.prompt_tokens as u64, self.info.reply_tokens as u64);
        Usage { prompt, output, ..Usage::default() }
    }
}

/// The result of a call outside a turn.
pub struct Completion {
    pub text: Result<String>,
    /// A warning for each cap that the call brought near.
    pub warnings: Vec<Phrase>,
}

impl Calls {
    pub(crate) fn new(services: Shared<Services>, tasks: Tasks) -> Self {
        let limiter = CallLimiter::new(services.policy.concurrent_calls);
        Self {
            services,
            tasks,
            limiter,
            calibration: Calibration::default(),
            settled: Notify::new(),
            notes_calls: NotesCalls::default(),
        }
    }

    /// Refuses as the caps would refuse this call now, without sending it.
    pub async fn check_caps(&self, payer: Payer<'_>, call: &Call) -> Result<()> {
        let (model, prices) = (call.model.name(), call.info.prices);
        match self
            .try_reserve(Claim { billing: payer.into(), model, prices, most: call.most() })
            .await?
        {
            Admission::Capped(scope, cap) => Err(scope.reached(cap).into()),
            Admission::Crowded { .. } => Ok(()),
            Admission::Reserved(reservation) => {
                let mut tx = self.services.store.write_quickly().await?;
                self.settle(&reservation, Spent::default(), &mut tx).await?;
                tx.commit().await
            }
        }
    }

    /// One call outside a turn, from the wait for a permit to its settling.
    pub async fn complete(&self, payer: Payer<'_>, mut call: Call) -> Result<Completion> {
        let permit = self.limiter.acquire(payer.here.server.id).await;
        let mut meter = Meter::new(self, &permit, payer);
        let (unwatched, never) = (watch::Sender::default(), CancellationToken::new());
        let round = meter.call(&mut call, &unwatched, &never).await;
        let mut tx = self.services.store.write().await?;
        let warnings = meter.settle(&mut tx).await?;
        tx.commit().await?;
        Ok(Completion { text: round.map(|round| round.unwrap_or_default().text), warnings })
    }
}
