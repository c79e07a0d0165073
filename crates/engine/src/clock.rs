//! The time of day, which the engine and the commands read nowhere else, so that a test can set it.
//! Timeouts and pauses run on tokio's clock.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use tabane_domain::MessageId;

#[derive(Clone)]
pub struct Clock {
    source: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    last_id: Arc<Mutex<MessageId>>,
}

impl Clock {
    pub fn system() -> Self {
        Self::new(Timestamp::now)
    }

    pub fn new(source: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self { source: Arc::new(source), last_id: Arc::default() }
    }

    pub fn now(&self) -> Timestamp {
        (self.source)()
    }

    /// The date in UTC, by which spending is counted.
    pub fn today(&self) -> Date {
        TimeZone::UTC.to_datetime(self.now()).date()
    }

    /// Keeps [`Self::fresh_id`] clear of ids that were given out some other way.
    pub(crate) fn skip_past(&self, id: MessageId) {
        let mut last = self.last_id.lock();
        *last = id.max(*last);
    }

    /// An id for this moment, greater than any that this clock gave before. Its random bits keep
    /// two processes on one database apart.
    pub fn fresh_id(&self) -> MessageId {
        let mut last = self.last_id.lock();
        *last = MessageId::random_at(self.now()).max(last.next());
        *last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fresh_ids_rise_within_one_millisecond() {
        let now: Timestamp = "2026-03-04T05:06:07.089Z".parse().unwrap();
        let clock = Clock::new(move || now);
        let ids: Vec<_> = (0..100).map(|_| clock.fresh_id()).collect();
        assert!(ids.windows(2).all(|pair| pair[0] < pair[1]));
        assert!(ids.iter().all(|id| id.sent_at() == now));
    }
}
