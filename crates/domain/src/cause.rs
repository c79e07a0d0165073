//! Why a persona speaks when no message has called it.

use jiff::{SignedDuration, Timestamp};

use crate::NoteId;

/// A timed post that comes later than this says so.
const ON_TIME: SignedDuration = SignedDuration::from_mins(2);

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The asker's reminder.
    Reminder { text: String, set_at: Timestamp, late: Option<Late> },
    /// A manager's timed post.
    Schedule { prompt: String, late: Option<Late> },
    /// The asker has joined the server.
    Welcome { prompt: Option<String> },
    /// An open note about the asker. It is read with the rest of the scene, so that it obeys the same rules.
    FollowUp(NoteId),
    /// The asker's message touches this interest of the persona's.
    Interest(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Late {
    pub due: Timestamp,
    /// Later repeats have been missed as well.
    pub covers_repeats: bool,
}

impl Late {
    /// `next` is the repeat that follows `due`.
    pub fn of(due: Timestamp, next: Option<Timestamp>, now: Timestamp) -> Option<Self> {
        let covers_repeats = next.is_some_and(|next| next <= now);
        (now.duration_since(due) > ON_TIME).then_some(Self { due, covers_repeats })
    }
}

impl Cause {
    /// Whether the persona speaks of its own accord.
    pub fn is_initiative(&self) -> bool {
        matches!(self, Self::FollowUp(_) | Self::Interest(_))
    }

    pub fn allows_silence(&self) -> bool {
        self.is_initiative() || matches!(self, Self::Schedule { .. })
    }

    /// Whether the post notifies its asker. It never notifies anyone else.
    pub fn pings_asker(&self) -> bool {
        matches!(self, Self::Reminder { .. } | Self::Welcome { .. })
    }

    pub fn late(&self) -> Option<Late> {
        match self {
            Self::Reminder { late, .. } | Self::Schedule { late, .. } => *late,
            Self::Welcome { .. } | Self::FollowUp(_) | Self::Interest(_) => None,
        }
    }
}
