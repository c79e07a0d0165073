//! The limit on model calls at once, shared fairly among servers. Background work gets only the
//! places that they leave, and loses them as soon as they are wanted.

use std::collections::{BTreeMap, HashMap};

use parking_lot::Mutex;
use tabane_domain::ServerId;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

pub(crate) struct CallLimiter {
    limit: usize,
    places: Mutex<Places>,
    freed: Notify,
}

#[derive(Default)]
struct Places {
    held: HashMap<ServerId, usize>,
    /// How many wait for a [`CallPermit`].
    waiting: usize,
    /// The spare permits that still have a place, oldest first.
    spare: BTreeMap<u64, CancellationToken>,
    last_spare_id: u64,
}

pub(crate) struct CallPermit<'a> {
    limiter: &'a CallLimiter,
    server: ServerId,
}

/// A place that no turn wants just now. Once it is taken back, it is good for no further call.
pub(crate) struct SparePermit<'a> {
    limiter: &'a CallLimiter,
    id: u64,
    pub(super) taken_back: CancellationToken,
}

/// Counts one waiter for as long as it lives, since a wait can be cancelled.
struct Waiter<'a>(&'a CallLimiter);

impl CallLimiter {
    pub fn new(limit: usize) -> Self {
        Self { limit: limit.max(1), places: Mutex::default(), freed: Notify::new() }
    }

    pub async fn acquire(&self, server: ServerId) -> CallPermit<'_> {
        let _waiter = Waiter::new(self);
        self.wait_for(|| self.try_acquire(server)).await
    }

    /// A server gets a permit only while more are free than it holds, so that however busy or
    /// stalled it is, it leaves room for the others.
    pub fn try_acquire(&self, server: ServerId) -> Option<CallPermit<'_>> {
        let mut places = self.places.lock();
        let free = self.limit - places.held.values().sum::<usize>();
        if places.held.get(&server).copied().unwrap_or(0) >= free {
            return None;
        }
        *places.held.entry(server).or_default() += 1;
        // The newest has the least work to lose.
        if places.spare.len() >= free
            && let Some((_, taken_back)) = places.spare.pop_last()
        {
            taken_back.cancel();
        }
        Some(CallPermit { limiter: self, server })
    }

    pub(super) async fn acquire_spare(&self) -> SparePermit<'_> {
        self.wait_for(|| self.try_acquire_spare()).await
    }

    fn try_acquire_spare(&self) -> Option<SparePermit<'_>> {
        let mut places = self.places.lock();
        let taken = places.held.values().sum::<usize>() + places.spare.len();
        (places.waiting == 0 && taken < self.limit).then(|| {
            places.last_spare_id += 1;
            let (id, taken_back) = (places.last_spare_id, CancellationToken::new());
            places.spare.insert(id, taken_back.clone());
            SparePermit { limiter: self, id, taken_back }
        })
    }

    async fn wait_for<T>(&self, attempt: impl Fn() -> Option<T>) -> T {
        loop {
            let freed = self.freed.notified();
            if let Some(permit) = attempt() {
                return permit;
            }
            freed.await;
        }
    }
}

impl Drop for CallPermit<'_> {
    fn drop(&mut self) {
        let held = &mut self.limiter.places.lock().held;
        held.entry(self.server).and_modify(|count| *count -= 1);
        held.retain(|_, count| *count > 0);
        self.limiter.freed.notify_waiters();
    }
}

impl Drop for SparePermit<'_> {
    fn drop(&mut self) {
        self.limiter.places.lock().spare.remove(&self.id);
        self.limiter.freed.notify_waiters();
    }
}

impl<'a> Waiter<'a> {
    fn new(limiter: &'a CallLimiter) -> Self {
        limiter.places.lock().waiting += 1;
        Self(limiter)
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let mut places = self.0.places.lock();
        places.waiting -= 1;
        if places.waiting == 0 {
            self.0.freed.notify_waiters();
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_spare_permit_costs_no_turn_its_place_and_the_newest_goes_first() {
        let limiter = CallLimiter::new(3);
        let spares = [(); 3].map(|()| limiter.try_acquire_spare().unwrap());
        assert!(limiter.try_acquire_spare().is_none());
        let taken_back = || spares.each_ref().map(|it| it.taken_back.is_cancelled());
        let first = limiter.try_acquire(ServerId(1)).unwrap();
        assert_eq!(taken_back(), [false, false, true]);
        drop(first);
        let _turns = [1, 1].map(|id| limiter.try_acquire(ServerId(id)));
        assert_eq!(taken_back(), [false, true, true]);
        assert!(limiter.try_acquire_spare().is_none());
        drop(spares);
        assert!(limiter.try_acquire_spare().is_some());
    }

    #[test]
    fn no_place_is_spare_while_a_turn_waits() {
        let limiter = CallLimiter::new(2);
        let _running = limiter.try_acquire(ServerId(1)).unwrap();
        let mut waiting = Box::pin(limiter.acquire(ServerId(1)));
        assert!(waiting.as_mut().now_or_never().is_none());
        let mut spare = Box::pin(limiter.acquire_spare());
        assert!(spare.as_mut().now_or_never().is_none());
        drop(waiting);
        assert!(spare.now_or_never().is_some());
    }

    #[test]
    fn busy_servers_leave_room_for_a_newcomer() {
        let limiter = CallLimiter::new(8);
        let take_all =
            |id| std::iter::from_fn(|| limiter.try_acquire(ServerId(id))).collect::<Vec<_>>();
        let (first, second, third) = (take_all(1), take_all(2), take_all(3));
        assert_eq!([first.len(), second.len(), third.len()], [4, 2, 1]);
        let newcomer = limiter.try_acquire(ServerId(4));
        assert!(newcomer.is_some() && limiter.try_acquire(ServerId(5)).is_none());
        drop(first);
        assert!(limiter.try_acquire(ServerId(5)).is_some());
    }
}
