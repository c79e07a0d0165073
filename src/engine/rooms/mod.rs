//! One worker per active channel.
//!
//! A worker takes its channel's events in order, keeps the window and the store in step with them,
//! and runs one turn at a time. It starts with the first event and is gone when idle.

mod archive;
mod attribution;
mod proxy;
mod sync;
mod trigger;
mod turns;
mod windows;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::try_join_all;
use lru::LruCache;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

pub use sync::Page;
pub use trigger::{Address, Ask};
use turns::Which;
pub(super) use windows::Window;

use super::{At, Engine, Result};
use crate::domain::{
    ChannelId, Failure, Message, MessageId, ServerId, Speaker, TurnId, UserId, phrase,
};
use crate::store::PostRecord;

/// Past this many waiting jobs, new messages are dropped and fetched again later. Deletions and
/// commands are never dropped.
const INBOX: usize = 1_000;

pub(super) struct Rooms {
    inboxes: Mutex<HashMap<ChannelId, Inbox>>,
    pub windows: windows::Windows,
    /// For auto-reply: the members' messages since a persona last spoke.
    unanswered: Mutex<LruCache<ChannelId, u32>>,
    /// When a channel last got a notice that is not worth repeating.
    pub reminded: Mutex<LruCache<(ChannelId, String), std::time::Instant>>,
}

impl Default for Rooms {
    fn default() -> Self {
        let (inboxes, windows) = Default::default();
        Self { inboxes, windows, unanswered: super::lru(20_000), reminded: super::lru(2_000) }
    }
}

struct Inbox {
    server: ServerId,
    jobs: mpsc::UnboundedSender<Job>,
    waiting: usize,
}

type Answer<T> = oneshot::Sender<Result<T>>;

enum Job {
    Created(Box<Message>, Address),
    Edited(Box<Message>),
    Deleted(Vec<MessageId>),
    ChannelDeleted,
    /// A post that the store failed to take. An erase finds a reply only by its record.
    Unrecorded(PostRecord),
    /// A message of ours was posted or changed. Notices have only a record.
    Posted(PostRecord, Option<Box<Message>>, Option<Answer<()>>),
    Ask(Ask, Answer<()>),
    /// Answers whether any of them was running or waiting, once it has ended.
    Stop(Which, Answer<bool>),
    Running(Answer<Option<(TurnId, Ask)>>),
    Window(Answer<Window>),
    Reconcile(Answer<()>),
    /// Stores the page of history before a message, or the newest: at most so many messages.
    Import(Option<MessageId>, usize, Answer<Page>),
    Idle(Answer<()>),
}

impl Engine {
    fn send(&self, at: At, job: Job) {
        let mut inboxes = self.0.rooms.inboxes.lock();
        let inbox = inboxes.entry(at.channel).or_insert_with(|| {
            let (jobs, received) = mpsc::unbounded_channel();
            self.0.tasks.spawn(worker::Worker::new(self.clone(), at).run(received));
            Inbox { server: at.server, jobs, waiting: 0 }
        });
        if inbox.waiting >= INBOX && matches!(job, Job::Created(..)) {
            metrics::counter!("tabane_dropped_messages_total").increment(1);
            return self.0.rooms.windows.mark_stale(at);
        }
        inbox.waiting += 1;
        if inbox.jobs.send(job).is_err() {
            // The worker has died, and the next job will get a new one.
            inboxes.remove(&at.channel);
            self.0.rooms.windows.mark_stale(at);
        }
    }

    async fn request<T>(&self, at: At, job: impl FnOnce(Answer<T>) -> Job) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        self.send(at, job(answer));
        answered.await.unwrap_or_else(|_| match self.0.stopping.is_cancelled() {
            true => Err(phrase!("shutting-down").into()),
            false => Err(Failure::fault("a channel's worker dropped a request")),
        })
    }

    pub(super) fn hear(&self, server: ServerId, message: Message, address: Address) {
        // What we post reaches the window from the turn that posted it, whose echo may come first.
        if !matches!(message.speaker, Speaker::Ours | Speaker::Notice) {
            let at = At { server, channel: message.channel };
            self.send(at, Job::Created(Box::new(archive::sanitized(message)), address));
        }
    }

    pub(super) fn note_edit(&self, server: ServerId, message: Message) {
        if !matches!(message.speaker, Speaker::Ours | Speaker::Notice) {
            let at = At { server, channel: message.channel };
            self.send(at, Job::Edited(Box::new(archive::sanitized(message))));
        }
    }

    pub(super) fn note_deletion(&self, at: At, ids: Vec<MessageId>) {
        self.send(at, Job::Deleted(ids));
    }

    pub(super) fn note_channel_deletion(&self, at: At) {
        self.send(at, Job::ChannelDeleted);
    }

    /// A later job in this channel sees the post, although this does not wait.
    pub(super) fn note_post(&self, at: At, record: PostRecord, message: Option<Message>) {
        self.send(at, Job::Posted(record, message.map(Box::new), None));
    }

    /// [`Self::note_post`] for a command: the post is stored before this returns.
    pub(super) async fn keep_post(
        &self,
        at: At,
        record: PostRecord,
        message: Message,
    ) -> Result<()> {
        self.request(at, |done| Job::Posted(record, Some(Box::new(message)), Some(done))).await
    }

    /// Queues a turn that no message triggered.
    pub(super) async fn ask(&self, at: At, ask: Ask) -> Result<()> {
        self.request(at, |queued| Job::Ask(ask, queued)).await
    }

    /// With a user, only the turns that they asked for.
    pub(super) async fn stop(&self, at: At, only_of: Option<UserId>) -> Result<bool> {
        let which = only_of.map_or(Which::All, Which::AskedBy);
        self.request(at, |stopped| Job::Stop(which, stopped)).await
    }

    pub(super) async fn stop_turn(&self, at: At, turn: TurnId) -> Result<bool> {
        self.request(at, |stopped| Job::Stop(Which::Only(turn), stopped)).await
    }

    pub(super) async fn running_turn(&self, at: At) -> Result<Option<(TurnId, Ask)>> {
        self.request(at, Job::Running).await
    }

    pub(super) async fn stop_everywhere(&self, user: UserId) -> Result<()> {
        let active = |(&channel, inbox): (&ChannelId, &Inbox)| At { server: inbox.server, channel };
        let active: Vec<_> = self.0.rooms.inboxes.lock().iter().map(active).collect();
        // The second round waits for the posts that the stopped turns had queued.
        for _ in 0..2 {
            try_join_all(active.iter().map(|&at| self.stop(at, Some(user)))).await?;
        }
        Ok(())
    }

    /// The newest messages, once every earlier event has been dealt with. It is not filtered.
    pub(super) async fn window(&self, at: At) -> Result<Vec<Arc<Message>>> {
        self.request(at, Job::Window).await
    }

    pub(super) async fn reconcile(&self, at: At) -> Result<()> {
        self.request(at, Job::Reconcile).await
    }

    pub(super) async fn import_page(
        &self,
        at: At,
        before: Option<MessageId>,
        most: usize,
    ) -> Result<Page> {
        self.request(at, |page| Job::Import(before, most, page)).await
    }

    /// Returns once the channel has no event, turn or write under way or waiting.
    pub async fn idle(&self, at: At) {
        // A worker that has gone is idle too.
        let _ = self.request(at, Job::Idle).await;
    }
}
