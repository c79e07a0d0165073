//! Who wants something of the engine, and the turn that they want.

use tabane_domain::{Account, ChannelRef, Locale, MessageId, PersonaId};

/// Who runs a command, and where.
#[derive(Clone, Debug)]
pub struct Caller {
    pub account: Account,
    pub at: ChannelRef,
    pub is_manager: bool,
    pub locale: Locale,
    /// The moment of the call, by the same clock as the channel's message ids.
    pub moment: MessageId,
}

/// A turn that is wanted.
#[derive(Clone, Debug)]
pub struct TurnRequest {
    pub persona: PersonaId,
    /// Whoever wrote the newest trigger, or gave the command.
    pub asker: Account,
    /// The messages to answer, oldest first. Empty where a command asked.
    pub triggers: Vec<MessageId>,
    pub hint: Option<String>,
    /// Nobody addressed the persona, so nobody is waiting for a notice either.
    pub is_automatic: bool,
}

impl TurnRequest {
    pub fn unprompted(persona: PersonaId, asker: &Account) -> Self {
        Self {
            persona,
            asker: asker.clone(),
            triggers: Vec::new(),
            hint: None,
            is_automatic: false,
        }
    }
}
