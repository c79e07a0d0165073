//! What turns are run with, what starts one, and what its steps share.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use async_trait::async_trait;
use tabane_domain::{ChannelRef, Locale, Message, MessageId, PersonaId, Shared, TurnId};
use tabane_store::PostRecord;
use tokio_util::sync::CancellationToken;

use super::plan::Planner;
use crate::Result;
use crate::calls::Calls;
use crate::context::{ChannelContext, Directory};
use crate::notices::Notices;
use crate::request::TurnRequest;
use crate::services::Services;
use crate::tools::Tools;
use crate::turn_log::TurnLog;
use crate::windows::{Window, Windows};

pub(crate) struct Turns {
    pub services: Shared<Services>,
    pub directory: Arc<Directory>,
    pub windows: Arc<Windows>,
    pub planner: Arc<Planner>,
    pub tools: Arc<Tools>,
    pub calls: Arc<Calls>,
    pub turn_log: Arc<TurnLog>,
    pub notices: Arc<Notices>,
}

/// All that a turn can do with the worker of its channel.
#[async_trait]
pub(crate) trait WorkerLink: Send + Sync {
    /// The channel's window. It waits for the worker, so call it only under the turn's
    /// cancellation.
    async fn load_window(&self, at: ChannelRef) -> Result<Window>;

    /// Waits until the window has the words of the voice messages that a turn needs, and gives
    /// whether there were any. Call it only under the turn's cancellation.
    async fn listen(&self, at: ChannelRef, request: &TurnRequest) -> bool;

    /// Tells the worker of a post without waiting, yet every later job in the channel sees it.
    /// Notices have only a record.
    fn note_post(&self, at: ChannelRef, record: PostRecord, message: Option<Message>);

    fn note_deletion(&self, at: ChannelRef, message: MessageId);

    /// Tells whoever watches the channel that the turn's log has grown.
    fn note_progress(&self, at: ChannelRef);

    /// Tells the worker of a post that failed, and that may have arrived all the same.
    fn note_doubt(&self, at: ChannelRef);
}

pub(crate) struct Start {
    pub id: TurnId,
    pub at: ChannelRef,
    /// The channel's context, if the worker has just read it.
    pub here: Option<ChannelContext>,
    pub request: TurnRequest,
    /// The newest message that the turn may see. Later ones get a turn of their own.
    pub newest: Option<MessageId>,
    /// Set by whichever comes first: the turn as it begins, or the worker to take it back.
    pub is_claimed: Arc<AtomicBool>,
    pub commitment: Commitment,
    pub cancel: CancellationToken,
    pub worker: Box<dyn WorkerLink>,
}

/// Settles which comes first: a turn's first post or tool, or the worker's wish to begin it again.
#[derive(Clone, Default)]
pub(crate) struct Commitment(Arc<OnceLock<bool>>);

impl Commitment {
    /// For the turn. False if it has been taken back, and so must leave no trace.
    pub fn commit(&self) -> bool {
        *self.0.get_or_init(|| true)
    }

    /// For the worker. False if it is too late.
    pub fn take_back(&self) -> bool {
        !*self.0.get_or_init(|| false)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Done,
    /// It was refused for a reason of its asker's alone, so whoever shared it is still owed a reply.
    AskerRefused,
    /// Nobody had called the persona, and it had nothing to say.
    Silent,
    /// Its reply breaks off with this message.
    CutOff(MessageId),
    /// Another persona is to speak next.
    HandedOver {
        to: PersonaId,
        has_spoken: bool,
    },
}

/// A turn that has been admitted.
pub(super) struct Turn<'a> {
    pub turns: &'a Turns,
    pub worker: &'a dyn WorkerLink,
    pub id: TurnId,
    pub request: &'a TurnRequest,
    pub here: ChannelContext,
    /// The channel's newest messages, before the privacy filter.
    pub window: Window,
    pub cancel: &'a CancellationToken,
    pub commitment: &'a Commitment,
    /// The language of the turn's notices.
    pub locale: Locale,
    pub began: Instant,
}
