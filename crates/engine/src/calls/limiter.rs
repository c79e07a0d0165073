//! The limit on model calls at once, shared fairly among servers.

use std::collections::HashMap;

use parking_lot::Mutex;
use tabane_domain::ServerId;
use tokio::sync::Notify;

pub(crate) struct CallLimiter {
    limit: usize,
    held: Mutex<HashMap<ServerId, usize>>,
    freed: Notify,
}

pub(crate) struct CallPermit<'a> {
    limiter: &'a CallLimiter,
    server: ServerId,
}

impl CallLimiter {
    pub fn new(limit: usize) -> Self {
        Self { limit: limit.max(1), held: Mutex::default(), freed: Notify::new() }
    }

    pub async fn acquire(&self, server: ServerId) -> CallPermit<'_> {
        loop {
            let freed = self.freed.notified();
            if let Some(permit) = self.try_acquire(server) {
                return permit;
            }
            freed.await;
        }
    }

    /// A server gets a permit only while more are free than it holds, so that however busy or
    /// stalled it is, it leaves room for the others.
    pub fn try_acquire(&self, server: ServerId) -> Option<CallPermit<'_>> {
        let mut held = self.held.lock();
        let free = self.limit - held.values().sum::<usize>();
        (held.get(&server).copied().unwrap_or(0) < free).then(|| {
            *held.entry(server).or_default() += 1;
            CallPermit { limiter: self, server }
        })
    }
}

impl Drop for CallPermit<'_> {
    fn drop(&mut self) {
        let mut held = self.limiter.held.lock();
        held.entry(self.server).and_modify(|count| *count -= 1);
        held.retain(|_, count| *count > 0);
        self.limiter.freed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
