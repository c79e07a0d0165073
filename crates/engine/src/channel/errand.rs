//! What a channel's worker can be given to do.

use std::sync::Arc;

use tabane_domain::{Message, MessageId, PersonaId, ReactionChange, TurnId};
use tabane_store::PostRecord;
use tokio::sync::oneshot;

use super::document::Mirrored;
use super::listening::HeardFor;
use super::queue::WhichTurns;
use super::sync::HistoryPage;
use super::trigger::Addressing;
use crate::Result;
use crate::request::TurnRequest;
use crate::windows::Window;

pub(super) type ReplyTo<T> = oneshot::Sender<Result<T>>;

pub(super) enum Errand {
    Created(Box<Message>, Addressing),
    Edited(Box<Message>),
    /// The words in a message's recording.
    Heard(Arc<Message>, String, HeardFor, ReplyTo<()>),
    Deleted(Vec<MessageId>),
    Reacted(MessageId, ReactionChange),
    Moved(MessageId),
    ChannelDeleted,
    /// A post that the store failed to take. An erase finds a reply only by its record.
    Unrecorded(PostRecord),
    /// A message of ours was posted or changed. Notices have only a record.
    Posted(PostRecord, Option<Box<Message>>),
    /// [`Self::Posted`] for a command, which is answered once the post is on the disk.
    PostedByCommand(PostRecord, Box<Message>, ReplyTo<()>),
    Request(TurnRequest, ReplyTo<()>),
    /// Stops turns. Answers whether any of them was running or waiting, once it has ended.
    Stop(WhichTurns, ReplyTo<bool>),
    Running(ReplyTo<Option<(TurnId, TurnRequest)>>),
    Window(ReplyTo<Window>),
    Reconcile(ReplyTo<()>),
    /// Stores the page of history before a message, or the newest: at most so many messages.
    Import(Option<MessageId>, usize, ReplyTo<HistoryPage>),
    /// Makes the channel a document with this name, for one persona or for all.
    Mirror(String, Option<PersonaId>, ReplyTo<Mirrored>),
    Idle(ReplyTo<()>),
}

impl Errand {
    /// Whether it only asks. Watchers send these, and would loop if they were told of them.
    pub fn is_question(&self) -> bool {
        matches!(self, Self::Running(_) | Self::Window(_) | Self::Reconcile(_) | Self::Idle(_))
    }
}
