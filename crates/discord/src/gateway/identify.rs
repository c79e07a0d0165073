//! Makes the day's identifies last. Past them, Discord resets the bot's token.

use std::time::Duration;

use tabane_domain::{Phrase, phrase};

use crate::wire::SessionStartLimit;

/// The identifies that are never spent, since other processes may be identifying at this moment.
const RESERVE: u32 = 10;
const MARGIN: Duration = Duration::from_secs(1);

/// How long each of a bot's `shards` has to wait before it identifies.
///
/// The first half of the day's allowance is free, which no ordinary use exceeds. The rest is spread
/// over the time that is left, so that a crash loop slows down rather than running out.
pub fn delay(limit: SessionStartLimit, shards: u32) -> Duration {
    if limit.remaining > limit.total / 2 {
        return Duration::ZERO;
    }
    let until_reset = Duration::from_millis(limit.reset_after).min(Duration::from_hours(24));
    let starts_left = limit.remaining.saturating_sub(RESERVE) / shards.max(1);
    match starts_left {
        0 => until_reset + MARGIN,
        starts => until_reset / (starts + 1),
    }
}

pub fn warning(limit: SessionStartLimit, delay: Duration) -> Phrase {
    let minutes = delay.as_secs().div_ceil(60);
    phrase!("discord-few-identifies", remaining = limit.remaining, minutes = minutes)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Duration = Duration::from_hours(24);

    fn limit(remaining: u32, until_reset: Duration) -> SessionStartLimit {
        let reset_after = until_reset.as_millis() as u64;
        SessionStartLimit { total: 1_000, remaining, reset_after, max_concurrency: 1 }
    }

    #[test]
    fn ordinary_restarts_do_not_wait() {
        assert_eq!([1_000, 900, 501].map(|it| delay(limit(it, DAY), 1)), [Duration::ZERO; 3]);
    }

    #[test]
    fn a_day_of_crashing_right_after_each_start_leaves_identifies_over() {
        for shards in [1, 3, 16, 100] {
            let (mut remaining, mut left) = (1_000, DAY);
            while let Some(later) = left.checked_sub(delay(limit(remaining, left), shards)) {
                assert!(remaining >= shards + RESERVE, "{shards} shards, {left:?} to go");
                (remaining, left) = (remaining - shards, later);
            }
            assert!(remaining < 500, "{shards} shards still start now and then");
        }
    }
}
