//! A channel's worker: its loop, and where each errand goes.

use std::sync::Arc;
use std::time::Duration;

use tabane_domain::{ChannelRef, MessageId, PersonaId, refuse};
use tokio::sync::mpsc::UnboundedReceiver;

use super::Channels;
use super::document::Mirrored;
use super::errand::{Errand, ReplyTo};
use super::proxy::{Originals, REPOST_WITHIN};
use super::queue::{TurnQueue, WhichTurns};
use super::storing::PostedBy;
use super::sync::{HistoryPage, Storing};
use crate::Result;
use crate::context::ChannelContext;
use crate::request::TurnRequest;
use crate::turn::Ending;
use crate::util::log_failure;
use crate::windows::Window;

const RETRY_AFTER: Duration = Duration::from_secs(3);

pub(super) struct Worker {
    pub channels: Arc<Channels>,
    pub at: ChannelRef,
    pub turns: TurnQueue,
    pub originals: Originals,
    /// The newest message whose event has been dealt with. A fetch can bring later ones, which
    /// must wait for their own events before a turn sees them.
    pub newest: Option<MessageId>,
    awaiting_idle: Vec<ReplyTo<()>>,
}

impl Worker {
    pub fn new(channels: Arc<Channels>, at: ChannelRef) -> Self {
        let (turns, originals, newest, awaiting_idle) = Default::default();
        Self { channels, at, turns, originals, newest, awaiting_idle }
    }

    pub async fn run(mut self, mut errands: UnboundedReceiver<Errand>) {
        let stopping = self.channels.tasks.stopping.clone();
        loop {
            if errands.is_empty() {
                self.start_next(None).await;
            }
            let is_idle = self.turns.running().is_none() && errands.is_empty();
            if is_idle {
                self.awaiting_idle.drain(..).for_each(|waiter| drop(waiter.send(Ok(()))));
            }
            tokio::select! {
                // Errands come first: a turn's posts are queued before it ends, and the next turn must
                // see them.
                biased;
                Some(errand) = errands.recv() => {
                    let is_question = errand.is_question();
                    self.handle(errand).await;
                    if !is_question {
                        self.channels.note_change(self.at);
                    }
                    self.channels.inboxes.lock().entry(self.at.channel).and_modify(|it| it.waiting -= 1);
                }
                Some((request, ending)) = self.turns.end() => self.ended(&request, ending),
                _ = tokio::time::timeout(REPOST_WITHIN, stopping.cancelled()), if is_idle => {
                    let mut inboxes = self.channels.inboxes.lock();
                    if errands.is_empty() {
                        inboxes.remove(&self.at.channel);
                        return;
                    }
                }
            }
        }
    }

    fn ended(&mut self, request: &TurnRequest, ending: Ending) {
        self.channels.lately.note_ending(request, ending);
        self.channels.note_change(self.at);
        if let Ending::HandedOver { to, has_spoken } = ending {
            self.turns.hand_over(&self.channels, self.at, request.handed_to(to, has_spoken));
        }
    }

    async fn handle(&mut self, errand: Errand) {
        fn reply<T>(answer: ReplyTo<T>, outcome: Result<T>) -> Result<()> {
            // Whoever asked may have stopped waiting.
            let _ = answer.send(outcome);
            Ok(())
        }
        let outcome = match errand {
            Errand::Created(message, addressing) => self.created(*message, addressing).await,
            Errand::Edited(message) => self.edited(*message).await,
            Errand::Heard(message, words, purpose, kept) => {
                reply(kept, self.heard(&message, &words, purpose).await)
            }
            Errand::Deleted(ids) => {
                self.deleted(&ids).await.inspect_err(|_| self.retry(Errand::Deleted(ids)))
            }
            Errand::Reacted(id, change) => self.reacted(id, &change).await,
            Errand::Moved(id) => self.moved(id).await,
            Errand::ChannelDeleted => {
                self.turns.stop(WhichTurns::All).await;
                let removed = self.channels.remove_channel(self.at).await;
                removed.inspect_err(|_| self.retry(Errand::ChannelDeleted))
            }
            Errand::Posted(record, message) => {
                let posted = self.posted(&record, message, PostedBy::Turn).await;
                posted.inspect_err(|_| self.retry(Errand::Unrecorded(record)))
            }
            Errand::Unrecorded(record) => {
                self.record(&record).await.inspect_err(|_| self.retry(Errand::Unrecorded(record)))
            }
            Errand::PostedByCommand(record, message, done) => {
                reply(done, self.posted(&record, Some(message), PostedBy::Command).await)
            }
            Errand::Request(request, queued) => reply(queued, self.requested(request).await),
            Errand::Stop(which, stopped) => reply(stopped, Ok(self.turns.stop(which).await)),
            Errand::Running(answer) => {
                reply(answer, Ok(self.turns.running().map(|(id, request)| (id, request.clone()))))
            }
            Errand::Window(answer) => reply(answer, self.window().await),
            Errand::Reconcile(done) => reply(done, self.reconcile().await),
            Errand::Import(before, max_messages, page) => {
                reply(page, self.import(before, max_messages).await)
            }
            Errand::Mirror(name, persona, done) => reply(done, self.mirror(name, persona).await),
            Errand::Idle(waiter) => return self.awaiting_idle.push(waiter),
        };
        if log_failure("following a channel", outcome).is_none() {
            // After a failed errand the store may lack something, which the next fetch puts right.
            self.channels.windows.mark_stale(self.at);
        }
    }

    /// The channel's context, or `None` where the channel is switched off.
    pub(super) async fn context(&self) -> Result<Option<ChannelContext>> {
        let here = self.channels.directory.context(self.at).await?;
        Ok(here.is_on().then_some(here))
    }

    pub(super) async fn open_context(&self) -> Result<ChannelContext> {
        let Some(here) = self.context().await? else { refuse!("channel-is-off") };
        Ok(here)
    }

    /// The channel's context, unless its server has no records: an edit must not create any.
    pub(super) async fn known_context(&self) -> Result<Option<ChannelContext>> {
        match self.channels.services.store.records(self.at.server).await? {
            Some(_) => self.context().await,
            None => Ok(None),
        }
    }

    /// Sends an errand again after a pause. For what a later fetch cannot mend, since that sees only
    /// the newest messages, and not who asked.
    fn retry(&self, errand: Errand) {
        let (channels, at) = (self.channels.clone(), self.at);
        self.channels.tasks.spawn_background(async move {
            tokio::time::sleep(RETRY_AFTER).await;
            channels.send(at, errand);
        });
    }

    async fn requested(&mut self, request: TurnRequest) -> Result<()> {
        self.channels.ensure_window(&mut self.open_context().await?, Storing::Begin).await?;
        self.turns.queue(&self.channels, self.at, request);
        // It starts before the command is answered, so that the next command finds it running.
        self.start_next(None).await;
        Ok(())
    }

    async fn window(&self) -> Result<Window> {
        self.channels.ensure_window(&mut self.open_context().await?, Storing::AsBefore).await?;
        Ok(self.channels.windows.get(self.at.channel).unwrap_or_default())
    }

    async fn reconcile(&self) -> Result<()> {
        let Some(mut here) = self.context().await? else { return Ok(()) };
        self.channels.sync_unless_synced(&mut here).await?;
        self.channels.sync_document(&here).await
    }

    async fn mirror(&self, name: String, persona: Option<PersonaId>) -> Result<Mirrored> {
        let mirrored =
            self.channels.begin_document(&self.open_context().await?, name, persona).await;
        mirrored.inspect_err(|_| self.channels.windows.mark_stale(self.at))
    }

    async fn import(&self, before: Option<MessageId>, max_messages: usize) -> Result<HistoryPage> {
        let mut here = self.open_context().await?;
        let fetched = here.front()?.history(self.at, before).await?;
        self.channels.begin_storing(&mut here).await?;
        self.channels.absorb(&here, fetched, before, max_messages).await
    }

    pub(super) async fn start_next(&mut self, here: Option<&ChannelContext>) -> bool {
        let has_begun = self.turns.start_next(&self.channels, self.at, here, self.newest).await;
        if has_begun {
            self.channels.note_change(self.at);
        }
        has_begun
    }
}
