//! Small steps that most modules take.

use std::hash::Hash;
use std::num::NonZeroUsize;
use std::time::Instant;

use lru::LruCache;
use parking_lot::Mutex;

use crate::Result;

/// Logs the failure of work that nobody is waiting to hear about.
pub fn log_failure<T>(doing: &str, outcome: Result<T>) -> Option<T> {
    outcome.inspect_err(|failure| tracing::warn!(%failure, "{doing} failed")).ok()
}

/// A cache that takes no memory until it is used.
pub fn lru<K: Hash + Eq, V>(capacity: usize) -> Mutex<LruCache<K, V>> {
    Mutex::new(LruCache::sparse(NonZeroUsize::new(capacity).unwrap_or(NonZeroUsize::MIN)))
}

/// Adds to the metric of how long each step of a turn takes.
pub(crate) fn record_stage(stage: &'static str, since: Instant) {
    metrics::histogram!("tabane_stage_seconds", "stage" => stage).record(since.elapsed());
}
