//! People, who are known only from their messages and commands, and only by account id.

use jiff::Timestamp;

use super::{Account, ChannelId, PersonaId, UserId, named_enum};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Person {
    pub account: Account,
    /// What they asked to be called.
    pub nickname: Option<String>,
    /// Other names by which people speak of them.
    pub aliases: Vec<String>,
}

named_enum! {
    BlockKind {
        /// Cannot trigger the persona.
        Mute = "mute",
        /// Hidden from its history too.
        Block = "block",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct UserBlock {
    pub user: UserId,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    pub kind: BlockKind,
    pub until: Option<Timestamp>,
    pub reason: Option<String>,
    /// Where the persona imposed it, and so where its reason came from. `None`: a manager did, and
    /// no persona can lift it.
    pub origin: Option<ChannelId>,
}

impl UserBlock {
    pub fn holds(&self, persona: PersonaId, now: Timestamp) -> bool {
        self.persona.is_none_or(|own| own == persona) && self.until.is_none_or(|end| now < end)
    }
}
