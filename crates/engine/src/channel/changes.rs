//! Tells whoever is watching that something has changed in a channel, and never what.

use tabane_domain::ChannelRef;
use tokio::sync::broadcast;

use super::Channels;

/// A watcher that falls further behind than this is told that it has.
const WAITING_CHANGES: usize = 256;

pub(crate) struct Changes(broadcast::Sender<Option<ChannelRef>>);

impl Default for Changes {
    fn default() -> Self {
        Self(broadcast::Sender::new(WAITING_CHANGES))
    }
}

impl Channels {
    /// Each channel in which a message has come, changed or gone, or a turn has begun, used a tool
    /// or ended. It is told once the change can be read. DMs are left out. `None` follows
    /// a command, which can change what any channel shows.
    pub fn watch(&self) -> broadcast::Receiver<Option<ChannelRef>> {
        self.changes.0.subscribe()
    }

    pub fn note_command(&self) {
        // Nobody may be watching.
        let _ = self.changes.0.send(None);
    }

    pub(super) fn note_change(&self, at: ChannelRef) {
        let Changes(watchers) = &self.changes;
        if watchers.receiver_count() > 0
            && self.directory.front_of(at.server).is_some_and(|(_, server)| !server.is_dm)
        {
            // The last watcher may just have left.
            let _ = watchers.send(Some(at));
        }
    }
}
