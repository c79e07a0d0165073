//! What is running now, and the way to have it start again.

use parking_lot::Mutex;
use tabane_discord::Status;
use tabane_domain::Phrase;
use tabane_store::Store;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub enum Phase {
    #[default]
    Starting,
    /// Nothing is set up yet.
    Idle,
    /// With no bot, only the playground is served.
    Running(Store, Option<Bot>),
    Failed(Vec<Phrase>),
}

#[derive(Clone)]
pub struct Bot {
    pub name: String,
    pub invite_url: String,
    pub status: Status,
}

/// The phase of the current run, and what ends that run.
#[derive(Default)]
pub struct Control(Mutex<(Phase, CancellationToken)>);

impl Control {
    pub fn phase(&self) -> Phase {
        self.0.lock().0.clone()
    }

    /// Ends the current run. The next reads the settings anew.
    pub fn restart(&self) {
        let (phase, end) = &mut *self.0.lock();
        *phase = Phase::Starting;
        end.cancel();
    }

    pub(super) fn begin(&self, end: CancellationToken) {
        *self.0.lock() = (Phase::Starting, end);
    }

    /// A run that has been ended has no more to say.
    pub(super) fn enter(&self, next: Phase) {
        let (phase, end) = &mut *self.0.lock();
        if !end.is_cancelled() {
            *phase = next;
        }
    }
}
