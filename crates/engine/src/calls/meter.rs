//! The calls that one payer makes under one permit: each is reserved, sent and settled.

use std::time::Instant;

use tabane_domain::Phrase;
use tabane_llm::{Delta, ModelError, Round};
use tabane_store::{Spent, Tx};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::fallback::Attempt;
use super::limiter::CallPermit;
use super::reservation::{Claim, Reservation};
use super::{Call, Calls, Payer, cost};
use crate::Result;
use crate::util::record_stage;

const BETWEEN_ROUNDS: &str = "\n\n";

/// Whoever makes a [`Call`], and may be able to make it differently.
pub(crate) trait Requester: Send {
    fn call(&mut self) -> &mut Call;

    /// Whether [`Self::start_over`] is still possible.
    fn may_start_over(&self) -> bool {
        false
    }

    /// Replaces the call with one made for `attempt`.
    fn start_over(&mut self, _attempt: &Attempt) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }

    /// Called once the caps have let the call through.
    fn on_sending(&self) {}

    fn on_spent(&self, _spent: Spent) {}
}

impl Requester for Call {
    fn call(&mut self) -> &mut Call {
        self
    }
}

/// Sends one payer's calls and counts their cost. The last call is settled only by
/// [`Meter::settle`], so that a turn can do that in the transaction of its other records.
pub(crate) struct Meter<'a> {
    calls: &'a Calls,
    payer: Payer<'a>,
    unsettled: Option<(Reservation, Spent)>,
    /// Warnings about caps that earlier calls brought near.
    pub warnings: Vec<Phrase>,
}

impl<'a> Meter<'a> {
    pub fn new(calls: &'a Calls, _permit: &'a CallPermit<'_>, payer: Payer<'a>) -> Self {
        Self { calls, payer, unsettled: None, warnings: Vec::new() }
    }

    /// Gets one round from the model, and adds its words to `live` as they come. Until a word has
    /// come, a failure can be mended by starting over. `None` if it was cancelled.
    pub async fn call(
        &mut self,
        requester: &mut impl Requester,
        live: &watch::Sender<String>,
        cancel: &CancellationToken,
    ) -> Result<Option<Round>> {
        let mut attempt = Attempt::default();
        loop {
            let error = match self.send(requester, &attempt, live, cancel).await?.transpose() {
                Ok(round) => return Ok(round),
                Err(error) => error,
            };
            let may_start_over = live.borrow().is_empty() && requester.may_start_over();
            if !may_start_over
                || !attempt
                    .advance(
                        &error,
                        requester.call(),
                        self.payer.here.models(&self.calls.services.models),
                    )
                    .await
            {
                return Err(requester.call().model.explain(&error).into());
            }
            requester.start_over(&attempt).await?;
        }
    }

    /// Settles the last call. Gives a warning for each cap that it has brought near.
    pub async fn settle(&mut self, tx: &mut Tx) -> Result<Vec<Phrase>> {
        let Some((reservation, spent)) = self.unsettled.take() else { return Ok(Vec::new()) };
        let totals = self.calls.settle(&reservation, spent, tx).await?;
        reservation.warnings(&totals, tx, self.calls.services.clock.now()).await
    }

    /// Settles the last call in a transaction of its own, and keeps its warnings.
    pub async fn settle_now(&mut self) -> Result<()> {
        if self.unsettled.is_some() {
            let mut tx = self.calls.services.store.write_quickly().await?;
            let warnings = self.settle(&mut tx).await?;
            tx.commit().await?;
            self.warnings.extend(warnings);
        }
        Ok(())
    }

    /// One request, within the caps. `None` if it was cancelled.
    async fn send(
        &mut self,
        requester: &mut impl Requester,
        attempt: &Attempt,
        live: &watch::Sender<String>,
        cancel: &CancellationToken,
    ) -> Result<Option<std::result::Result<Round, ModelError>>> {
        self.settle_now().await?;
        let most = requester.call().most();
        let Call { model, info, .. } = requester.call();
        let model = model.clone();
        let claim =
            Claim { billing: self.payer.into(), model: model.name(), prices: info.prices, most };
        let Some(reservation) = self.calls.reserve(claim, cancel).await? else { return Ok(None) };
        // Words may have been taken back during the wait.
        if reservation.was_delayed
            && requester.may_start_over()
            && let Err(failure) = requester.start_over(attempt).await
        {
            self.unsettled = Some((reservation, Spent::default()));
            return Err(failure);
        }
        requester.on_sending();

        self.calls.notes_calls.free_server_of(&model);
        let began = Instant::now();
        let (outcome, spent) = self.calls.send(requester.call(), claim, live, cancel).await;
        record_stage("model", began);
        requester.on_spent(spent);
        self.unsettled = Some((reservation, spent));
        Ok(outcome)
    }
}

impl Calls {
    /// Sends a call for which `claim` is reserved, and gives what it must be settled at. The
    /// outcome is `None` if it was cancelled.
    pub(super) async fn send(
        &self,
        Call { model, exchange, uncorrected_tokens, .. }: &mut Call,
        claim: Claim<'_>,
        live: &watch::Sender<String>,
        cancel: &CancellationToken,
    ) -> (Option<std::result::Result<Round, ModelError>>, Spent) {
        let (server, earlier) = (claim.billing.server, live.borrow().len());
        let mut show = |delta| live.send_modify(|text| apply(delta, text, earlier));
        let outcome = cancel.run_until_cancelled(exchange.send(&mut show)).await;
        if let Some(Err(ModelError::Refusal)) = outcome {
            show(Delta::Retract { kept: 0 });
        }
        if let (Some(estimated), Some(reported)) = (*uncorrected_tokens, exchange.prompt_tokens()) {
            self.calibration.learn(model.name(), server, estimated, reported);
        }
        let scale = self.calibration.scale(model.name(), server).unwrap_or(1.0);
        (outcome, cost::spent(&exchange.take_charges(), claim, scale))
    }
}

/// Applies a delta to the reply. The first `earlier` bytes of `text` are those of earlier rounds.
fn apply(delta: Delta, text: &mut String, earlier: usize) {
    match delta {
        Delta::Text(more) if text.len() == earlier && earlier > 0 => {
            text.extend([BETWEEN_ROUNDS, &more])
        }
        Delta::Text(more) => text.push_str(&more),
        Delta::Retract { kept } if kept > 0 && earlier > 0 => {
            text.truncate(earlier + BETWEEN_ROUNDS.len() + kept)
        }
        Delta::Retract { kept } => text.truncate(earlier + kept),
    }
}
