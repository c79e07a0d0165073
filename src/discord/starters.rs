//! Moves a mention into the thread that it starts.
//!
//! Discord reports the message first, in its channel, and the thread some time later. A mention
//! that we have not yet answered by then is taken back from the channel and given to the thread.

use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;

use super::cache::bounded;
use crate::domain::{ChannelId, Message, MessageId};
use crate::engine::Post;

const CHANNELS: usize = 500;
/// How long a turn takes to post its notices once its reply has been turned down.
const WINDING_UP: Duration = Duration::from_secs(2);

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
    /// When a channel's reply to a mention that had moved was turned down.
    abandoned: Mutex<LruCache<ChannelId, Instant>>,
}

impl Default for Starters {
    fn default() -> Self {
        Self {
            unanswered: bounded(CHANNELS),
            moved: bounded(CHANNELS),
            abandoned: bounded(CHANNELS),
        }
    }
}

impl Starters {
    pub fn note_mention(&self, message: &Message) {
        self.unanswered.lock().put(message.channel, message.clone());
    }

    /// Whether a post may go out. The channel's own turn on a mention that has moved may be under
    /// way already, and neither its reply nor its notice of that failure belongs in the channel.
    pub fn admit(&self, channel: ChannelId, post: &Post) -> bool {
        let mut abandoned = self.abandoned.lock();
        if post.reply_to.is_some_and(|it| self.moved.lock().contains(&ChannelId(it.0))) {
            abandoned.put(channel, Instant::now());
            return false;
        }
        if post.is_notice && abandoned.peek(&channel).is_some_and(|it| it.elapsed() < WINDING_UP) {
            return false;
        }
        self.unanswered.lock().pop(&channel);
        true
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
