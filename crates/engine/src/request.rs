//! Who wants something of the engine, and the turn that they want.

use std::sync::Arc;

use tabane_domain::{Account, Cause, ChannelRef, Locale, MessageId, PersonaId, TurnId, UserId};
use tabane_store::PendingReminder;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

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

impl Caller {
    /// The operator's id on the web page, which is nobody's in Discord.
    pub const OPERATOR: UserId = UserId(2);
}

/// How many personas in a row may speak because another has handed over to them.
pub const MAX_HAND_OVERS: usize = 3;

/// A turn that is wanted.
#[derive(Clone, Debug)]
pub struct TurnRequest {
    pub persona: PersonaId,
    /// Whoever wrote the newest trigger, or gave the command.
    pub asker: Account,
    /// The messages to answer, oldest first. Empty where a command asked.
    pub triggers: Vec<MessageId>,
    pub hint: Option<String>,
    /// Someone has had it taken again.
    pub is_retry: bool,
    /// The reply that this one replaces.
    pub draft: Option<String>,
    /// That reply's turn, if its versions are kept.
    pub replaces: Option<TurnId>,
    /// The persona is to go on where its last reply broke off.
    pub continues: bool,
    /// That reply is known to lack its end.
    pub was_cut_off: bool,
    /// Nobody called the persona by name, so it may stay silent, and nobody waits for a notice.
    pub is_automatic: bool,
    /// It has been begun again for a further line of its asker's, as happens only once.
    pub is_restarted: bool,
    /// A proxy bot is likely to post its trigger again, under the name of a character.
    pub awaits_repost: bool,
    /// The personas whose hand-overs have led to it, in their order.
    pub handed_over_by: Vec<PersonaId>,
    /// The requests that this one was made of, if several get one reply together.
    pub parts: Vec<TurnRequest>,
    /// Why the persona speaks, if nobody has called it.
    pub cause: Option<Cause>,
    /// The reminder or timed post that it is to deliver.
    pub delivery: Option<Arc<Delivery>>,
}

/// Whoever waits for a reminder to be posted knows that its turn is over when this is dropped.
#[derive(Debug)]
pub struct Delivery {
    pub(crate) pending: PendingReminder,
    pub(crate) has_posted: watch::Sender<bool>,
    pub(crate) cancel: CancellationToken,
}

impl TurnRequest {
    pub fn unprompted(persona: PersonaId, asker: &Account) -> Self {
        Self {
            persona,
            asker: asker.clone(),
            triggers: Vec::new(),
            hint: None,
            is_retry: false,
            draft: None,
            replaces: None,
            continues: false,
            was_cut_off: false,
            is_automatic: false,
            is_restarted: false,
            awaits_repost: false,
            handed_over_by: Vec::new(),
            parts: Vec::new(),
            cause: None,
            delivery: None,
        }
    }

    pub fn caused_by(cause: Cause, persona: PersonaId, asker: &Account) -> Self {
        Self {
            is_automatic: cause.is_initiative(),
            cause: Some(cause),
            ..Self::unprompted(persona, asker)
        }
    }

    /// Whether its failure is only logged: nobody waits for it, or something else takes its place.
    pub(crate) fn fails_quietly(&self) -> bool {
        !self.is_retry && !matches!(self.cause, None | Some(Cause::Schedule { .. }))
    }

    /// Whether it carries a wish of its own, and so cannot share a reply with another.
    pub(crate) fn is_by_command(&self) -> bool {
        self.cause.is_some()
            || self.hint.is_some()
            || self.draft.is_some()
            || self.replaces.is_some()
            || self.continues
            || !self.handed_over_by.is_empty()
    }

    pub(crate) fn may_hand_over(&self) -> bool {
        self.cause.is_none() && self.handed_over_by.len() < MAX_HAND_OVERS
    }

    /// The turn that follows this one's hand-over. Unless this one `has_spoken`, its question is still open.
    pub(crate) fn handed_to(&self, persona: PersonaId, has_spoken: bool) -> Self {
        Self {
            triggers: if has_spoken { Vec::new() } else { self.triggers.clone() },
            handed_over_by: [&self.handed_over_by[..], &[self.persona]].concat(),
            ..Self::unprompted(persona, &self.asker)
        }
    }

    pub(crate) fn asks_the_same(&self, other: &Self) -> bool {
        (self.persona, self.asker.id, &self.triggers, &self.cause)
            == (other.persona, other.asker.id, &other.triggers, &other.cause)
    }

    /// What others than the asker have asked for in it.
    pub(crate) fn others(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.parts.iter().filter(|part| part.asker.id != self.asker.id)
    }
}
