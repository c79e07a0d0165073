//! The limit on model calls at once, shared fairly among servers.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::domain::ServerId;

pub(super) struct Gate {
    limit: usize,
    held: Mutex<HashMap<ServerId, usize>>,
    freed: Notify,
}

pub(super) struct Pass<'a> {
    gate: &'a Gate,
    server: ServerId,
}

impl Gate {
    pub fn new(limit: usize) -> Self {
        Self { limit: limit.max(1), held: Mutex::default(), freed: Notify::new() }
    }

    pub async fn enter(&self, server: ServerId) -> Pass<'_> {
        loop {
            let freed = self.freed.notified();
            if let Some(pass) = self.try_enter(server) {
                return pass;
            }
            freed.await;
        }
    }

    /// A server gets a place only while more are free than it holds, so that however busy or
    /// stalled it is, it leaves room for the others.
    pub fn try_enter(&self, server: ServerId) -> Option<Pass<'_>> {
        let mut held = self.held.lock();
        let free = self.limit - held.values().sum::<usize>();
        (held.get(&server).copied().unwrap_or(0) < free).then(|| {
            *held.entry(server).or_default() += 1;
            Pass { gate: self, server }
        })
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        let mut held = self.gate.held.lock();
        held.entry(self.server).and_modify(|count| *count -= 1);
        held.retain(|_, count| *count > 0);
        self.gate.freed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn busy_servers_leave_room_for_a_newcomer() {
        let gate = Gate::new(8);
        let take_all = |id| std::iter::from_fn(|| gate.try_enter(ServerId(id))).collect::<Vec<_>>();
        let (first, second, third) = (take_all(1), take_all(2), take_all(3));
        assert_eq!([first.len(), second.len(), third.len()], [4, 2, 1]);
        let newcomer = gate.try_enter(ServerId(4));
        assert!(newcomer.is_some() && gate.try_enter(ServerId(5)).is_none());
        drop(first);
        assert!(gate.try_enter(ServerId(5)).is_some());
    }
}
