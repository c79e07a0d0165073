//! What we know of our own recent messages, which saves asking Discord.

use std::sync::atomic::{AtomicI64, Ordering};

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ChannelId, MessageId, UserId};

use crate::cache::bounded;

const MESSAGES: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sender {
    Bot,
    Webhook(UserId),
}

pub struct Sent {
    /// Who sent each of our messages. `None` for one that we have deleted.
    senders: Mutex<LruCache<MessageId, Option<Sender>>>,
    /// Each webhook's newest message in a channel, as the gateway reported it.
    echoes: Mutex<LruCache<(ChannelId, UserId), MessageId>>,
    newest: AtomicI64,
}

impl Default for Sent {
    fn default() -> Self {
        Self { senders: bounded(MESSAGES), echoes: bounded(MESSAGES), newest: AtomicI64::new(0) }
    }
}

impl Sent {
    pub fn record(&self, message: MessageId, sender: Sender) {
        self.observe(message);
        self.senders.lock().put(message, Some(sender));
    }

    pub fn sender(&self, message: MessageId) -> Option<Sender> {
        *self.senders.lock().get(&message)?
    }

    pub fn is_unknown(&self, message: MessageId) -> bool {
        !self.senders.lock().contains(&message)
    }

    pub fn record_deletion(&self, message: MessageId) {
        self.senders.lock().put(message, None);
    }

    pub fn was_deleted(&self, message: MessageId) -> bool {
        self.senders.lock().peek(&message) == Some(&None)
    }

    pub fn record_echo(&self, channel: ChannelId, webhook: UserId, message: MessageId) {
        self.echoes.lock().put((channel, webhook), message);
    }

    pub fn echo(&self, channel: ChannelId, webhook: UserId) -> Option<MessageId> {
        self.echoes.lock().peek(&(channel, webhook)).copied()
    }

    /// Notes an id that Discord has handed out.
    pub fn observe(&self, id: MessageId) {
        self.newest.fetch_max(id.0, Ordering::Relaxed);
    }

    /// The present by Discord's clock rather than ours, in whole milliseconds: nothing sent from
    /// now on has a smaller id.
    pub fn now_as_id(&self) -> MessageId {
        MessageId::first_at(MessageId(self.newest.load(Ordering::Relaxed)).sent_at())
    }
}
