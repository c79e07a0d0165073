//! Small steps that most modules take.

use std::hash::Hash;
use std::num::NonZeroUsize;
use std::time::Instant;

use lru::LruCache;
use parking_lot::Mutex;
use unicode_segmentation::UnicodeSegmentation;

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

/// What was typed, if it looks like one emoji. Discord has the last word on that.
pub(crate) fn one_emoji(typed: &str) -> Option<String> {
    let typed = typed.trim();
    let is_symbol = |c: char| c >= '\u{a9}' && !c.is_alphanumeric() && !c.is_whitespace();
    let is_one = typed.len() <= 64 && typed.graphemes(true).count() == 1;
    (is_one && typed.contains(is_symbol)).then(|| typed.to_owned())
}
