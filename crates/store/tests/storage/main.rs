//! Backups, and what the store does when things go wrong around it. With `TABANE_TEST_POSTGRES`
//! set, these run on PostgreSQL wherever the fault is not SQLite's own.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod backup;
mod bad_backups;
mod crashes;
mod outage;
mod sample;
mod upgrades;
mod writer;

use std::fmt::Debug;

use tabane_domain::Failure;

/// The key of the phrase with which something was refused.
#[track_caller]
fn refusal<T: Debug>(outcome: Result<T, Failure>) -> String {
    match outcome {
        Err(Failure::Refused(phrase)) => phrase.key().to_owned(),
        other => panic!("expected a refusal, got {other:?}"),
    }
}
