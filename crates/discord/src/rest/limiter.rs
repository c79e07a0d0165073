//! Keeps requests within Discord's rate limits, without making one wait for another's answer.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

const GLOBAL_REQUESTS: usize = 50;
/// The period of the global limit. It is a little over Discord's second, since requests do not all
/// take equally long to arrive.
const GLOBAL_PERIOD: Duration = Duration::from_millis(1_050);

/// A route together with the channel, server or webhook that it concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bucket(pub u64);

pub struct Limiter(Mutex<State>);

struct State {
    /// Only the buckets that are used up, with the time at which each opens again.
    closed: HashMap<Bucket, Instant>,
    keeps_global_limit: bool,
    all_closed_until: Instant,
    /// The end of a block on our address. Unlike the global limit, it holds back webhooks and
    /// interactions too.
    blocked_until: Instant,
    /// When the latest requests left or will leave, oldest first.
    departures: VecDeque<Instant>,
}

/// Where requests are sent.
#[derive(PartialEq)]
pub enum Upstream {
    Discord,
    Proxy,
}

impl Limiter {
    /// Keeps the global limit from the start only when talking to Discord itself. A proxy keeps it
    /// for all processes behind it, and may have been granted a higher one, so there we keep it
    /// only after having run into it.
    pub fn new(upstream: Upstream) -> Self {
        Self(Mutex::new(State {
            closed: HashMap::new(),
            keeps_global_limit: upstream == Upstream::Discord,
            all_closed_until: Instant::now(),
            blocked_until: Instant::now(),
            departures: VecDeque::new(),
        }))
    }

    pub fn opens_in(&self, bucket: Bucket) -> Duration {
        let state = self.0.lock();
        let opens = state.closed.get(&bucket).copied().unwrap_or(state.blocked_until);
        opens.max(state.blocked_until).saturating_duration_since(Instant::now())
    }

    /// Takes the next place under the global limit, and says how long it is until then.
    pub fn reserve(&self) -> Duration {
        let (mut state, now) = (self.0.lock(), Instant::now());
        if !state.keeps_global_limit {
            return Duration::ZERO;
        }
        let mut departure = now.max(state.all_closed_until);
        if state.departures.len() == GLOBAL_REQUESTS
            && let Some(oldest) = state.departures.pop_front()
        {
            departure = departure.max(oldest + GLOBAL_PERIOD);
        }
        state.departures.push_back(departure);
        departure - now
    }

    /// Whether a request that hardly matters can go now and still leave room for those that do.
    pub fn has_room_to_spare(&self, bucket: Bucket) -> bool {
        let is_open = self.opens_in(bucket).is_zero();
        let (state, now) = (self.0.lock(), Instant::now());
        let recent = state.departures.iter().filter(|&&at| at + GLOBAL_PERIOD > now).count();
        is_open && state.all_closed_until <= now && recent < GLOBAL_REQUESTS / 2
    }

    pub fn close(&self, bucket: Bucket, duration: Duration) {
        let (mut state, now) = (self.0.lock(), Instant::now());
        state.closed.retain(|_, opens| *opens > now);
        state.closed.insert(bucket, now + duration);
    }

    pub fn close_all(&self, duration: Duration) {
        let mut state = self.0.lock();
        state.keeps_global_limit = true;
        state.all_closed_until = Instant::now() + duration;
    }

    pub fn block(&self, duration: Duration) {
        let mut state = self.0.lock();
        state.blocked_until = state.blocked_until.max(Instant::now() + duration);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test(start_paused = true)]
    async fn no_second_holds_more_than_fifty_requests() {
        let limiter = Limiter::new(Upstream::Discord);
        let waits: Vec<_> = (0..175).map(|_| limiter.reserve()).collect();
        assert_eq!(waits[49], Duration::ZERO);
        assert!(waits.windows(51).all(|run| run[50] - run[0] >= SECOND));
        assert!(!limiter.has_room_to_spare(Bucket(1)));
    }

    #[tokio::test(start_paused = true)]
    async fn behind_a_proxy_the_global_limit_binds_once_it_was_hit() {
        let limiter = Limiter::new(Upstream::Proxy);
        assert!((0..200).all(|_| limiter.reserve().is_zero()));
        limiter.close_all(SECOND);
        let waits: Vec<_> = (0..51).map(|_| limiter.reserve()).collect();
        assert_eq!((waits[0], waits[50]), (SECOND, SECOND + GLOBAL_PERIOD));
    }

    #[tokio::test(start_paused = true)]
    async fn a_used_up_bucket_holds_back_no_other() {
        let limiter = Limiter::new(Upstream::Discord);
        limiter.close(Bucket(1), SECOND);
        assert_eq!([1, 2].map(|it| limiter.opens_in(Bucket(it))), [SECOND, Duration::ZERO]);
        tokio::time::advance(SECOND).await;
        assert!(limiter.has_room_to_spare(Bucket(1)));
    }
}
