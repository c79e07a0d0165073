//! Something that is to be posted at a time.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tabane_domain::{
    Account, ChannelId, ChannelRef, MessageId, Origin, PersonaId, Provenance, ReminderId, ServerId,
    Traced,
};

use crate::{Repeat, Timing};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reminder {
    pub id: ReminderId,
    /// It is a manager's timed post, and `text` is the instructions for writing it.
    pub is_schedule: bool,
    pub server: ServerId,
    pub channel: ChannelId,
    pub owner: Account,
    pub persona: PersonaId,
    pub text: String,
    pub set_at: Timestamp,
    pub due: Timestamp,
    pub repeat: Option<Repeat>,
    /// The message that asked for it, unless a command did.
    pub source: Option<MessageId>,
}

impl Reminder {
    /// It gets its id when it is stored.
    pub fn new(
        at: ChannelRef,
        owner: &Account,
        persona: PersonaId,
        text: String,
        timing: &Timing,
        now: Timestamp,
    ) -> Self {
        Self {
            id: ReminderId::default(),
            is_schedule: false,
            server: at.server,
            channel: at.channel,
            owner: owner.clone(),
            persona,
            text,
            set_at: now,
            due: timing.first,
            repeat: timing.repeat.clone(),
            source: None,
        }
    }

    pub fn at(&self) -> ChannelRef {
        ChannelRef { server: self.server, channel: self.channel }
    }

    pub fn next_after(&self, time: Timestamp) -> Option<Timestamp> {
        self.repeat.as_ref()?.next_after(time)
    }
}

impl Traced for Reminder {
    fn trace(&self, provenance: &mut Provenance) {
        provenance.add(Origin::Channel(self.channel));
        provenance.add(Origin::Person(self.owner.id));
        self.source.into_iter().for_each(|source| provenance.add(Origin::Message(source)));
    }
}
