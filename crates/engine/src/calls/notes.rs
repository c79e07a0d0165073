//! Calls for notes. Nobody waits for them, so they give way to turns: in the limiter, under a cap,
//! and at a server that answers one request at a time. They warn of no cap, and so leave that to
//! the next reply.

use std::pin::pin;
use std::sync::Arc;

use parking_lot::Mutex;
use tabane_domain::{Failure, Phrase, Request, ServerId, UserId};
use tabane_llm::{Model, ModelError, ModelInfo, Round};
use tabane_store::Hold;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::caps::Billing;
use super::limiter::SparePermit;
use super::reservation::{Admission, Claim};
use super::{Call, Calls};
use crate::context::ChannelContext;

#[derive(Debug)]
pub(crate) enum Unanswered {
    /// Another call needed its place or its room under a cap, or the engine is stopping. It can be
    /// tried again after a pause, with a new permit.
    Yielded,
    Capped(Phrase),
    Model(ModelError),
    Fault(Failure),
}

impl From<Failure> for Unanswered {
    fn from(failure: Failure) -> Self {
        Self::Fault(failure)
    }
}

/// The calls for notes that this process is making. One that has ended counts as cancelled.
#[derive(Default)]
pub(super) struct NotesCalls(Mutex<Vec<NotesCall>>);

struct NotesCall {
    server: ServerId,
    model: Arc<Model>,
    cancel: CancellationToken,
}

impl NotesCalls {
    /// Cancels those that have one of these holds.
    pub fn free_holds(&self, holds: &[Hold]) {
        self.cancel(|call| {
            holds.iter().any(|it| it.user == UserId::NOTES && it.server == call.server)
        });
    }

    /// Cancels those for which a request to `model` would have to wait.
    pub fn free_server_of(&self, model: &Model) {
        self.cancel(|call| model.queues_behind(&call.model));
    }

    fn add(&self, call: NotesCall) {
        let mut calls = self.0.lock();
        calls.retain(|call| !call.cancel.is_cancelled());
        calls.push(call);
    }

    fn cancel(&self, is_in_the_way: impl Fn(&NotesCall) -> bool) {
        self.0
            .lock()
            .iter()
            .filter(|call| is_in_the_way(call))
            .for_each(|call| call.cancel.cancel());
    }
}

impl Calls {
    /// Waits until a place is spare.
    pub(crate) async fn spare_permit(&self) -> SparePermit<'_> {
        self.limiter.acquire_spare().await
    }

    /// One metered call for a server's notes. No fallback model is tried, and a schema that the
    /// server refuses is left out. Dropping the future ends the call, which is settled all the same.
    pub(crate) async fn call_for_notes(
        self: &Arc<Self>,
        permit: &SparePermit<'_>,
        here: &ChannelContext,
        model: &Arc<Model>,
        request: &Request,
        prompt_tokens: usize,
    ) -> Result<Round, Unanswered> {
        let (server, cancel) = (here.server.id, permit.taken_back.child_token());
        let _ended = cancel.clone().drop_guard();
        self.notes_calls.add(NotesCall { server, model: model.clone(), cancel: cancel.clone() });

        let (calls, model, request) = (self.clone(), model.clone(), request.clone());
        let billing = Billing::of_notes(server, here.settings());
        // In a task of its own, which a shutdown waits for.
        let metered = self.tasks.spawn(async move {
            let mut asking = pin!(calls.ask(billing, &model, &request, prompt_tokens, &cancel));
            match calls.tasks.stopping.run_until_cancelled(&mut asking).await {
                Some(outcome) => outcome,
                None => {
                    cancel.cancel();
                    asking.await
                }
            }
        });
        metered.await.map_err(Failure::fault)?
    }

    /// Asks again for as long as a failure teaches the model to put the request differently. Each
    /// such lesson is learned only once.
    async fn ask(
        &self,
        billing: Billing,
        model: &Arc<Model>,
        request: &Request,
        prompt_tokens: usize,
        cancel: &CancellationToken,
    ) -> Result<Round, Unanswered> {
        let mut failed = None;
        loop {
            let encode = async {
                let info = ModelInfo { reply_tokens: request.reply_tokens, ..model.info().await };
                Call::encode(model.clone(), info, request, prompt_tokens).await
            };
            let call = cancel.run_until_cancelled(encode).await.ok_or(Unanswered::Yielded)?;
            let body = call.exchange.body();
            if let Some((_, error)) = failed.take_if(|(sent, _)| *sent == body) {
                return Err(Unanswered::Model(error));
            }
            match self.send_for_notes(billing, call, cancel).await {
                Err(Unanswered::Model(error)) => failed = Some((body, error)),
                outcome => return outcome,
            }
        }
    }

    async fn send_for_notes(
        &self,
        billing: Billing,
        mut call: Call,
        cancel: &CancellationToken,
    ) -> Result<Round, Unanswered> {
        let (model, prices, most) = (call.model.clone(), call.info.prices, call.most());
        let claim = Claim { billing, model: model.name(), prices, most };
        let reservation = match self.try_reserve(claim).await? {
            Admission::Reserved(reservation) => reservation,
            Admission::Crowded { .. } => return Err(Unanswered::Yielded),
            Admission::Capped(scope, cap) => {
                return Err(Unanswered::Capped(scope.reached_by_notes(cap)));
            }
        };
        let (outcome, spent) = self.send(&mut call, claim, &watch::Sender::default(), cancel).await;
        let mut tx = self.services.store.write_quickly().await?;
        self.settle(&reservation, spent, &mut tx).await?;
        tx.commit().await?;
        outcome.ok_or(Unanswered::Yielded)?.map_err(Unanswered::Model)
    }
}

#[cfg(test)]
#[path = "background_tests.rs"]
mod tests;
