//! When to have the note-taker look at a channel. Doing so for every message would cost more than
//! storing it does. A count that is lost only puts the look off until the channel is quiet.

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::ChannelId;

const LOOK_EVERY: usize = 8;
const COUNTED_CHANNELS: usize = 10_000;

/// The messages that each channel has stored since the last look.
pub(crate) struct Unnoted(Mutex<LruCache<ChannelId, usize>>);

impl Default for Unnoted {
    fn default() -> Self {
        Self(crate::util::lru(COUNTED_CHANNELS))
    }
}

impl Unnoted {
    /// Gives whether it is time to look.
    pub fn add(&self, channel: ChannelId, messages: usize) -> bool {
        let mut counts = self.0.lock();
        let count = counts.get_or_insert_mut(channel, || 0);
        let total = *count + messages;
        *count = total % LOOK_EVERY;
        total >= LOOK_EVERY
    }
}
