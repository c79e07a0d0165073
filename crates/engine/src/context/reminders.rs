//! What the tool and the commands for reminders say alike.

use tabane_domain::{Phrase, Zone, markup, phrase};
use tabane_schedule::{Reminder, Timing};

use super::ChannelContext;

impl ChannelContext {
    /// When a reminder is next due, and how it repeats.
    pub fn due_line(&self, reminder: &Reminder) -> Phrase {
        let time = markup::timestamp(reminder.due);
        match &reminder.repeat {
            Some(repeat) => phrase!("due-repeating", time = time, repeat = repeat.phrase()),
            // The terminal and the page would only show the same time twice.
            None if self.server.id.is_local() => phrase!("due-once", time = time),
            None => phrase!("due-in", time = time, left = markup::relative_timestamp(reminder.due)),
        }
    }

    /// Says in which zone a time was read, unless that is the person's `own` or makes no difference.
    pub fn zone_remark(&self, timing: &Timing, own: Option<&Zone>) -> Option<Phrase> {
        let zone = self.settings().zone.name();
        (timing.depends_on_zone && own.is_none())
            .then(|| phrase!("reminder-zone-assumed", zone = zone))
    }
}
