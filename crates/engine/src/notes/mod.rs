//! The note-taker: a job for each channel, which turns batches of its messages into notes and
//! chapters, and condenses the story. `docs/notes.md` says when, and what it costs.

mod asking;
mod batch;
mod condensing;
mod desk;
mod digest;
mod taking;

use std::sync::Arc;

use jiff::SignedDuration;
use tabane_domain::{ChannelRef, Failure, MessageId, Phrase, Shared};
use tabane_store::Lease;
use tabane_store::notes::NoteCursor;

use crate::Result;
use crate::calls::{Calls, Unanswered};
use crate::channel::Channels;
use crate::context::{Directory, QUIET, SPOKE_LATELY};
use crate::leases::Next;
use crate::retrieval::Retrieval;
use crate::services::Services;
use crate::tasks::Tasks;
use desk::Desk;
use tabane_llm::ModelError;

pub use asking::{Backlog, Progress};
pub use digest::Digest;

/// After this many calls a job lets those of other channels have its place.
const STEPS_PER_RUN: usize = 5;
/// The wait after a job has given way to a turn.
const AFTER_YIELDING: SignedDuration = SignedDuration::from_secs(3);
/// The rest after a failure. It doubles with each further one, this many times at most.
const FIRST_REST: SignedDuration = SignedDuration::from_mins(1);
const MAX_DOUBLINGS: i64 = 8;
const REST_AT_CAP: SignedDuration = SignedDuration::from_hours(1);
/// What a manager asked for is dropped after this many failures in a row.
const MAX_FAILURES: i64 = 12;

pub struct NoteTaker {
    pub(crate) services: Shared<Services>,
    pub(crate) tasks: Tasks,
    pub(crate) directory: Arc<Directory>,
    pub(crate) retrieval: Arc<Retrieval>,
    pub(crate) channels: Arc<Channels>,
    pub(crate) calls: Arc<Calls>,
}

/// Why a run ends early.
enum Halt {
    /// Something else needed the model.
    Yielded,
    Capped(Phrase),
    Failed(Phrase),
    Model(ModelError),
    Fault(Failure),
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Fault(failure)
    }
}

impl From<Unanswered> for Halt {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::Yielded => Self::Yielded,
            Unanswered::Capped(reason) => Self::Capped(reason),
            Unanswered::Model(error) => Self::Model(error),
            Unanswered::Fault(failure) => Self::Fault(failure),
        }
    }
}

type Attempt<T> = std::result::Result<T, Halt>;

impl NoteTaker {
    pub(crate) async fn run(&self, lease: Lease) -> Result<Next> {
        let at = lease.job.at();
        let Services { store, clock, models, .. } = &*self.services;
        for _ in 0..STEPS_PER_RUN {
            // The permit comes first, so that nothing is read long before it is sent.
            let permit = self.calls.spare_permit().await;
            let Some(cursor) = store.note_cursor(at.channel).await? else { return Ok(Next::Done) };
            let lately = MessageId::first_at(clock.now() - SPOKE_LATELY);
            if cursor.spoke_at < lately && cursor.asked_until.is_none() {
                return Ok(Next::Done);
            }
            self.channels.reconcile(at).await?;
            let here = self.directory.context(at).await?;
            let is_admitted = here.server.is_dm || self.services.policy.admits_server(at.server);
            let Some(model) = here.notes_model(models).ok().filter(|_| is_admitted) else {
                return self.finish(at, &cursor).await.map(|()| Next::Done);
            };
            let desk = Desk::new(self, &here, model).await;
            let halt = match desk.step(&permit, lease, &cursor).await {
                Ok(true) => continue,
                Ok(false) => {
                    return self.finish(at, &cursor).await.map(|()| Next::At(clock.now() + QUIET));
                }
                Err(halt) => halt,
            };
            let after_failure = FIRST_REST * (1 << cursor.failures.clamp(0, MAX_DOUBLINGS));
            let (reason, rest) = match halt {
                Halt::Yielded => return Ok(Next::Rest(clock.now() + AFTER_YIELDING)),
                Halt::Capped(reason) => (reason, REST_AT_CAP),
                Halt::Failed(reason) => (reason, after_failure),
                Halt::Model(error) => (model.explain(&error), after_failure),
                Halt::Fault(failure) => (failure.into_phrase(), FIRST_REST),
            };
            tracing::warn!(channel = %at.channel, cause = reason.key(), "no notes could be taken");
            let mut tx = store.write_quickly().await?;
            tx.add_note_failure(at.channel, &reason.text(here.locale)).await?;
            tx.commit().await?;
            if cursor.failures + 1 >= MAX_FAILURES {
                self.finish(at, &cursor).await?;
            }
            return Ok(Next::Rest(clock.now() + rest));
        }
        Ok(Next::At(clock.now()))
    }

    /// Records that nothing more will be done for a manager who asked.
    async fn finish(&self, at: ChannelRef, cursor: &NoteCursor) -> Result<()> {
        let Some(until) = cursor.asked_until else { return Ok(()) };
        let mut tx = self.services.store.write_quickly().await?;
        tx.finish_asked_notes(at.channel, until).await?;
        tx.commit().await
    }
}
