//! One worker per active channel.
//!
//! A worker takes its channel's events in order, keeps the window and the store in step with them,
//! and runs one turn at a time. It starts with the first event and is gone when idle.

mod admission;
mod afterthoughts;
mod archive;
mod arrivals;
mod attribution;
mod awaited;
mod changes;
mod chat_log;
mod default_name;
mod document;
mod errand;
mod interests;
mod lately;
mod listening;
mod proxy;
mod queue;
mod reactions;
mod storing;
mod sync;
mod transcription;
mod transcripts;
mod trigger;
mod unnoted;
mod unrecorded;
mod visits;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use tabane_domain::{
    ChannelId, ChannelRef, Failure, Message, MessageId, Persona, ReactionChange, ServerId, Shared,
    Speaker, TurnId, UserId, phrase,
};
use tabane_store::PostRecord;
use tokio::sync::{mpsc, oneshot};

use crate::Result;
use crate::context::{ChannelContext, Directory};
use crate::notices::Notices;
use crate::request::{Caller, TurnRequest};
use crate::services::Services;
use crate::tasks::Tasks;
use crate::turn::{ReplyPoster, Turns, WorkerLink};
use crate::turn_log::TurnLog;
use crate::util::log_failure;
use crate::windows::{Window, Windows};
use admission::Cooldowns;
use awaited::AwaitedAnswers;
use errand::{Errand, ReplyTo};
use jiff::SignedDuration;
use lately::Lately;
use listening::Listening;
use proxy::LastReposts;
use queue::WhichTurns;
use sync::HistoryPage;
use trigger::AutoReplies;
use unnoted::Unnoted;
use worker::Worker;

pub use archive::Intake;
pub use document::DOCUMENT_MESSAGES;
pub use trigger::Addressing;

/// Past this many waiting errands, new messages and reactions are dropped and fetched again later.
/// Deletions and commands are never dropped.
const MAX_WAITING_ERRANDS: usize = 1_000;

/// How often a channel with initiative is looked at for a thread to follow up.
pub(crate) const FOLLOW_UP_EVERY: SignedDuration = SignedDuration::from_hours(1);

pub struct Channels {
    pub(crate) services: Shared<Services>,
    pub(crate) tasks: Tasks,
    pub(crate) directory: Arc<Directory>,
    pub(crate) windows: Arc<Windows>,
    pub(crate) notices: Arc<Notices>,
    pub(crate) turn_log: Arc<TurnLog>,
    pub(crate) turns: Arc<Turns>,
    pub(crate) inboxes: Mutex<HashMap<ChannelId, Inbox>>,
    pub(crate) auto_replies: AutoReplies,
    pub(crate) awaited: AwaitedAnswers,
    pub(crate) changes: changes::Changes,
    pub(crate) cooldowns: Cooldowns,
    pub(crate) interests: interests::KnownInterests,
    pub(crate) last_reposts: LastReposts,
    pub(crate) lately: Lately,
    pub(crate) listening: Listening,
    pub(crate) unnoted: Unnoted,
}

pub(crate) struct Inbox {
    server: ServerId,
    errands: mpsc::UnboundedSender<Errand>,
    waiting: usize,
}

impl Channels {
    fn send(self: &Arc<Self>, at: ChannelRef, errand: Errand) {
        let mut inboxes = self.inboxes.lock();
        let inbox = inboxes.entry(at.channel).or_insert_with(|| {
            let (errands, received) = mpsc::unbounded_channel();
            self.tasks.spawn(Worker::new(self.clone(), at).run(received));
            Inbox { server: at.server, errands, waiting: 0 }
        });
        if inbox.waiting >= MAX_WAITING_ERRANDS
            && matches!(errand, Errand::Created(..) | Errand::Reacted(..))
        {
            metrics::counter!("tabane_dropped_messages_total").increment(1);
            return self.windows.mark_stale(at);
        }
        inbox.waiting += 1;
        if inbox.errands.send(errand).is_err() {
            // The worker has died, and the next errand will get a new one.
            inboxes.remove(&at.channel);
            self.windows.mark_stale(at);
        }
    }

    async fn wait_for<T>(
        self: &Arc<Self>,
        at: ChannelRef,
        errand: impl FnOnce(ReplyTo<T>) -> Errand,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        self.send(at, errand(answer));
        answered.await.unwrap_or_else(|_| match self.tasks.stopping.is_cancelled() {
            true => Err(phrase!("shutting-down").into()),
            false => Err(Failure::fault("a channel's worker dropped a request")),
        })
    }

    pub(crate) fn on_message(
        self: &Arc<Self>,
        server: ServerId,
        message: Message,
        addressing: Addressing,
    ) {
        // What we post reaches the window from the turn that posted it, whose echo may come first.
        if !matches!(message.speaker, Speaker::Ours | Speaker::Notice) {
            let at = ChannelRef { server, channel: message.channel };
            self.send(at, Errand::Created(Box::new(archive::sanitized(message)), addressing));
        }
    }

    pub(crate) fn on_edit(self: &Arc<Self>, server: ServerId, message: Message) {
        if !matches!(message.speaker, Speaker::Ours | Speaker::Notice) {
            let at = ChannelRef { server, channel: message.channel };
            self.send(at, Errand::Edited(Box::new(archive::sanitized(message))));
        }
    }

    pub(crate) fn on_deletion(self: &Arc<Self>, at: ChannelRef, ids: Vec<MessageId>) {
        self.send(at, Errand::Deleted(ids));
    }

    pub(crate) fn on_reaction(
        self: &Arc<Self>,
        at: ChannelRef,
        id: MessageId,
        change: ReactionChange,
    ) {
        self.send(at, Errand::Reacted(id, change));
    }

    pub(crate) fn on_move(self: &Arc<Self>, at: ChannelRef, id: MessageId) {
        self.send(at, Errand::Moved(id));
    }

    pub(crate) fn on_channel_deletion(self: &Arc<Self>, at: ChannelRef) {
        self.send(at, Errand::ChannelDeleted);
    }

    /// Stores a message that a command has posted or changed, and returns once that is done.
    pub async fn store_post(
        self: &Arc<Self>,
        at: ChannelRef,
        record: PostRecord,
        message: Message,
    ) -> Result<()> {
        self.wait_for(at, |done| Errand::PostedByCommand(record, Box::new(message), done)).await
    }

    /// Posts a ready text as the persona's answer to a command, with no call to a model.
    pub async fn post_as(
        self: &Arc<Self>,
        here: &ChannelContext,
        persona: Arc<Persona>,
        caller: &Caller,
        text: &str,
    ) -> Result<()> {
        let turn = TurnId(caller.moment.0);
        ReplyPoster::new(&self.services, self, here, persona, turn, &caller.account)?
            .finish(text, Vec::new())
            .await
    }

    /// Posts a ready text in place of the turn that a request with a cause would get.
    pub(crate) async fn post_caused(
        self: &Arc<Self>,
        here: &ChannelContext,
        request: &TurnRequest,
        text: &str,
    ) -> Result<()> {
        let (window, persona) =
            (self.window(here.at()).await?, here.persona(request.persona)?.clone());
        let turn = TurnId(self.services.clock.fresh_id().0);
        self.lately.note(here.channel.id, turn, request);
        let mut poster =
            ReplyPoster::new(&self.services, self, here, persona, turn, &request.asker)?;
        poster.finish_caused(request, &window, text, Vec::new()).await
    }

    /// Queues a turn that no message triggered.
    pub async fn request_turn(
        self: &Arc<Self>,
        at: ChannelRef,
        request: TurnRequest,
    ) -> Result<()> {
        self.wait_for(at, |queued| Errand::Request(request, queued)).await
    }

    /// Stops the channel's turns. With a user, only those that they asked for.
    pub async fn stop(self: &Arc<Self>, at: ChannelRef, only_of: Option<UserId>) -> Result<bool> {
        let which = only_of.map_or(WhichTurns::All, WhichTurns::AskedBy);
        self.wait_for(at, |stopped| Errand::Stop(which, stopped)).await
    }

    pub async fn stop_turn(self: &Arc<Self>, at: ChannelRef, turn: TurnId) -> Result<bool> {
        self.wait_for(at, |stopped| Errand::Stop(WhichTurns::Only(turn), stopped)).await
    }

    pub async fn running_turn(
        self: &Arc<Self>,
        at: ChannelRef,
    ) -> Result<Option<(TurnId, TurnRequest)>> {
        self.wait_for(at, Errand::Running).await
    }

    pub async fn stop_everywhere(self: &Arc<Self>, user: UserId) -> Result<()> {
        let active =
            |(&channel, inbox): (&ChannelId, &Inbox)| ChannelRef { server: inbox.server, channel };
        let active: Vec<_> = self.inboxes.lock().iter().map(active).collect();
        // The second round waits for the posts that the stopped turns had queued.
        for _ in 0..2 {
            try_join_all(active.iter().map(|&at| self.stop(at, Some(user)))).await?;
        }
        Ok(())
    }

    /// The newest messages, once every earlier event has been dealt with. It is not filtered.
    pub async fn window(self: &Arc<Self>, at: ChannelRef) -> Result<Vec<Arc<Message>>> {
        self.wait_for(at, Errand::Window).await
    }

    /// Compares a stored channel with the front, unless that has been done since the last gap.
    pub(crate) async fn reconcile(self: &Arc<Self>, at: ChannelRef) -> Result<()> {
        self.wait_for(at, Errand::Reconcile).await
    }

    pub async fn import_page(
        self: &Arc<Self>,
        at: ChannelRef,
        before: Option<MessageId>,
        max_messages: usize,
    ) -> Result<HistoryPage> {
        self.wait_for(at, |page| Errand::Import(before, max_messages, page)).await
    }

    /// Returns once the channel has no event, turn or write under way or waiting.
    pub async fn idle(self: &Arc<Self>, at: ChannelRef) {
        // A worker that has gone is idle too.
        let _ = self.wait_for(at, Errand::Idle).await;
    }
}

#[async_trait]
impl WorkerLink for Arc<Channels> {
    async fn load_window(&self, at: ChannelRef) -> Result<Window> {
        self.window(at).await
    }

    async fn listen(&self, at: ChannelRef, request: &TurnRequest) -> bool {
        log_failure("listening to voice messages", self.listen_for(at, request).await)
            .unwrap_or(false)
    }

    fn note_post(&self, at: ChannelRef, record: PostRecord, message: Option<Message>) {
        self.send(at, Errand::Posted(record, message.map(Box::new)));
    }

    fn note_deletion(&self, at: ChannelRef, message: MessageId) {
        self.on_deletion(at, vec![message]);
    }

    fn note_progress(&self, at: ChannelRef) {
        self.note_change(at);
    }

    fn note_doubt(&self, at: ChannelRef) {
        self.windows.mark_stale(at);
    }
}
