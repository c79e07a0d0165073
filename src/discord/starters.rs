//! Moves a mention into the thread that it starts.
//!
//! Discord reports the message first, in its channel, and the thread some time later. A mention
//! that we have not yet answered by then is taken back from the channel and given to the thread.

use lru::LruCache;
use parking_lot::Mutex;

use super::cache::bounded;
use crate::domain::{ChannelId, Message, MessageId};

const CHANNELS: usize = 500;

/// The id under which a thread shows the message that started it. A thread has that message's own
/// id, but the store needs another for the copy, so we change one bit of the number of Discord's
/// worker. The time that the id tells stays the same.
pub fn copy_id(thread: ChannelId) -> MessageId {
    MessageId(thread.0 ^ (1 << 21))
}

/// A channel's message as the first of the thread that it started.
pub fn copy(message: Message, thread: ChannelId) -> Message {
    Message { id: copy_id(thread), channel: thread, reply_to: None, answered: None, ..message }
}

pub struct Starters {
    /// Each channel's latest mention of the bot, until we post there.
    unanswered: Mutex<LruCache<ChannelId, Message>>,
    /// By thread.
    moved: Mutex<LruCache<ChannelId, Message>>,
}

impl Default for Starters {
    fn default() -> Self {
        Self { unanswered: bounded(CHANNELS), moved: bounded(CHANNELS) }
    }
}

impl Starters {
    pub fn note_mention(&self, message: &Message) {
        self.unanswered.lock().put(message.channel, message.clone());
    }

    pub fn note_post(&self, channel: ChannelId) {
        self.unanswered.lock().pop(&channel);
    }

    /// The mention that started this thread, as a message of the thread, if it awaits an answer.
    pub fn move_into(&self, parent: ChannelId, thread: ChannelId) -> Option<Message> {
        let mut unanswered = self.unanswered.lock();
        unanswered.peek(&parent).filter(|mention| mention.id.0 == thread.0)?;
        let starter = copy(unanswered.pop(&parent)?, thread);
        self.moved.lock().put(thread, starter.clone());
        Some(starter)
    }

    pub fn moved(&self, thread: ChannelId) -> Option<Message> {
        self.moved.lock().peek(&thread).cloned()
    }

    pub fn was_moved(&self, message: MessageId) -> bool {
        self.moved.lock().contains(&ChannelId(message.0))
    }

    /// Keeps our copy of a message as it now is. `None`: it was deleted.
    pub fn revise(&self, channel: ChannelId, id: MessageId, message: Option<&Message>) {
        for copies in [&self.unanswered, &self.moved] {
            let mut copies = copies.lock();
            if copies.peek(&channel).is_some_and(|copy| copy.id == id) {
                match message {
                    Some(message) => copies.put(channel, message.clone()),
                    None => copies.pop(&channel),
                };
            }
        }
    }
}
