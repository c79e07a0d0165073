//! Moves a mention into the thread that it starts.
//!
//! Discord reports the message first, in its channel, and the thread some time later. A mention
//! that we have not yet answered by then is taken back from the channel and given to the thread.

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ChannelId, Message, MessageId};
use tabane_engine::Post;

use super::bounded;

const CHANNELS: usize = 500;
const MENTIONS_PER_CHANNEL: usize = 10;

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
    /// Each channel's latest mentions of the bot, oldest first, until we answer them.
    unanswered: Mutex<LruCache<ChannelId, Vec<Message>>>,
    /// The mentions that have moved, by thread.
    moved: Mutex<LruCache<ChannelId, Message>>,
}

impl Default for Starters {
    fn default() -> Self {
        Self { unanswered: bounded(CHANNELS), moved: bounded(CHANNELS) }
    }
}

impl Starters {
    pub fn note_mention(&self, message: &Message) {
        let mut unanswered = self.unanswered.lock();
        let mentions = unanswered.get_or_insert_mut(message.channel, Vec::new);
        if mentions.len() == MENTIONS_PER_CHANNEL {
            mentions.remove(0);
        }
        mentions.push(message.clone());
    }

    /// Whether a post may go out. The channel's own turn on a mention that has moved may be under
    /// way already, and its reply does not belong in the channel.
    pub fn admit(&self, channel: ChannelId, post: &Post) -> bool {
        let Some(trigger) = post.reply_to else { return true };
        // The lock is held throughout, so that a mention is answered here or moved, and never both.
        let mut unanswered = self.unanswered.lock();
        if self.moved.lock().contains(&ChannelId(trigger.0)) {
            return false;
        }
        // A turn has read, and so answers, all that came before its trigger too.
        if let Some(mentions) = unanswered.peek_mut(&channel) {
            mentions.retain(|mention| mention.id > trigger);
        }
        true
    }

    /// The mention that started this thread, as a message of the thread, if it awaits an answer.
    pub fn move_into(&self, parent: ChannelId, thread: ChannelId) -> Option<Message> {
        let mut unanswered = self.unanswered.lock();
        let mentions = unanswered.peek_mut(&parent)?;
        let index = mentions.iter().position(|mention| mention.id.0 == thread.0)?;
        let starter = copy(mentions.remove(index), thread);
        self.moved.lock().put(thread, starter.clone());
        Some(starter)
    }

    pub fn moved(&self, thread: ChannelId) -> Option<Message> {
        self.moved.lock().peek(&thread).cloned()
    }

    /// Keeps our copy of a message as it now is. `None`: it was deleted.
    pub fn revise(&self, channel: ChannelId, id: MessageId, message: Option<&Message>) {
        if let Some(mentions) = self.unanswered.lock().peek_mut(&channel)
            && let Some(index) = mentions.iter().position(|mention| mention.id == id)
        {
            mentions.splice(index..=index, message.cloned());
        }
        let mut moved = self.moved.lock();
        if moved.peek(&channel).is_some_and(|copy| copy.id == id) {
            match message {
                Some(message) => moved.put(channel, message.clone()),
                None => moved.pop(&channel),
            };
        }
    }
}
