//! What a job and whoever runs it agree on.

use jiff::{SignedDuration, Timestamp};

use crate::clock::Clock;

/// How long after a kill another process can take a job over.
const LEASE: SignedDuration = SignedDuration::from_secs(15);

/// When a job wants to run again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Next {
    Done,
    /// Then, or sooner if something schedules it.
    At(Timestamp),
    /// Then and no sooner, as after a failure.
    Rest(Timestamp),
}

/// The end of a lease that is taken or renewed now.
pub(crate) fn lease_end(clock: &Clock) -> Timestamp {
    clock.now() + LEASE
}
