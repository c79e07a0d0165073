//! A queue for each server, so that one which asks for much work waits behind itself alone.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tabane_domain::ServerId;
use tokio::sync::OwnedMutexGuard;

#[derive(Default)]
pub(super) struct ServerQueues(Mutex<HashMap<ServerId, Weak<tokio::sync::Mutex<()>>>>);

impl ServerQueues {
    /// Waits until all that the server asked for earlier is done.
    pub async fn wait(&self, server: ServerId) -> OwnedMutexGuard<()> {
        self.queue_of(server).lock_owned().await
    }

    fn queue_of(&self, server: ServerId) -> Arc<tokio::sync::Mutex<()>> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(&server).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(server, Arc::downgrade(&queue));
        queue
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_server_waits_only_for_itself() {
        let queues = ServerQueues::default();
        let is_free = |server| queues.wait(ServerId(server)).now_or_never().is_some();
        let busy = queues.wait(ServerId(1)).await;
        assert!(!is_free(1) && is_free(2));
        drop(busy);
        assert!(is_free(1));
        assert_eq!(queues.0.lock().len(), 1);
    }
}
