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
        let starter = mentions.remove(index).into_thread();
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
        let (thread, mut moved) = (id.thread(), self.moved.lock());
        if moved.contains(&thread) {
            match message {
                Some(message) => moved.put(thread, message.clone().into_thread()),
                None => moved.pop(&thread),
            };
        }
    }
}
