//! A channel's worker: its loop, and what it does with each job.

use std::sync::Arc;
use std::time::Duration;

use tabane_domain::{
    Account, ChannelId, ChannelRef, Message, MessageId, PersonaId, Settings, Speaker, aside,
    phrase, refuse,
};
use tabane_store::PostRecord;
use tokio::sync::mpsc::UnboundedReceiver;

use super::Channels;
use super::document::Mirrored;
use super::job::{Job, ReplyTo};
use super::proxy::{Originals, REPOST_WITHIN};
use super::queue::{TurnQueue, WhichTurns};
use super::sync::{HistoryPage, Storing};
use super::trigger::Addressing;
use crate::Result;
use crate::context::ChannelContext;
use crate::notices::notice_locale;
use crate::request::TurnRequest;
use crate::turn::Ending;
use crate::util::log_failure;
use crate::windows::Window;

const RETRY_AFTER: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum PostedBy {
    Turn,
    Command,
}

/// Whether a write waits for the disk, as one that a command acknowledges must.
enum Durability {
    OnDisk,
    Quick,
}

/// A new message that has yet to be stored.
struct Arrival {
    here: ChannelContext,
    message: Message,
    /// Whose it is, if a proxy posted it.
    repost: Option<PostRecord>,
}

pub(super) struct Worker {
    pub channels: Arc<Channels>,
    pub at: ChannelRef,
    pub turns: TurnQueue,
    originals: Originals,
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

    pub async fn run(mut self, mut jobs: UnboundedReceiver<Job>) {
        let stopping = self.channels.tasks.stopping.clone();
        loop {
            if jobs.is_empty() {
                self.start_next(None).await;
            }
            let is_idle = self.turns.running().is_none() && jobs.is_empty();
            if is_idle {
                self.awaiting_idle.drain(..).for_each(|waiter| drop(waiter.send(Ok(()))));
            }
            tokio::select! {
                // Jobs come first: a turn's posts are queued before it ends, and the next turn must
                // see them.
                biased;
                Some(job) = jobs.recv() => {
                    let is_question = job.is_question();
                    self.handle(job).await;
                    if !is_question {
                        self.channels.note_change(self.at);
                    }
                    self.channels.inboxes.lock().entry(self.at.channel).and_modify(|it| it.waiting -= 1);
                }
                Some((request, ending)) = self.turns.end() => self.ended(&request, ending),
                _ = tokio::time::timeout(REPOST_WITHIN, stopping.cancelled()), if is_idle => {
                    let mut inboxes = self.channels.inboxes.lock();
                    if jobs.is_empty() {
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

    async fn handle(&mut self, job: Job) {
        fn reply<T>(answer: ReplyTo<T>, outcome: Result<T>) -> Result<()> {
            // Whoever asked may have stopped waiting.
            let _ = answer.send(outcome);
            Ok(())
        }
        let outcome = match job {
            Job::Created(message, addressing) => self.created(*message, addressing).await,
            Job::Edited(message) => self.edited(*message).await,
            Job::Heard(message, words, purpose, kept) => {
                reply(kept, self.heard(&message, &words, purpose).await)
            }
            Job::Deleted(ids) => {
                self.deleted(&ids).await.inspect_err(|_| self.retry(Job::Deleted(ids)))
            }
            Job::Reacted(id, change) => self.reacted(id, &change).await,
            Job::Moved(id) => self.moved(id).await,
            Job::ChannelDeleted => {
                self.turns.stop(WhichTurns::All).await;
                let removed = self.channels.remove_channel(self.at).await;
                removed.inspect_err(|_| self.retry(Job::ChannelDeleted))
            }
            Job::Posted(record, message) => {
                let posted = self.posted(&record, message, PostedBy::Turn).await;
                posted.inspect_err(|_| self.retry(Job::Unrecorded(record)))
            }
            Job::Unrecorded(record) => {
                self.record(&record).await.inspect_err(|_| self.retry(Job::Unrecorded(record)))
            }
            Job::PostedByCommand(record, message, done) => {
                reply(done, self.posted(&record, Some(message), PostedBy::Command).await)
            }
            Job::Request(request, queued) => reply(queued, self.requested(request).await),
            Job::Stop(which, stopped) => reply(stopped, Ok(self.turns.stop(which).await)),
            Job::Running(answer) => {
                reply(answer, Ok(self.turns.running().map(|(id, request)| (id, request.clone()))))
            }
            Job::Window(answer) => reply(answer, self.window().await),
            Job::Reconcile(done) => reply(done, self.reconcile().await),
            Job::Import(before, max_messages, page) => {
                reply(page, self.import(before, max_messages).await)
            }
            Job::Mirror(name, persona, done) => reply(done, self.mirror(name, persona).await),
            Job::Idle(waiter) => return self.awaiting_idle.push(waiter),
        };
        if log_failure("following a channel", outcome).is_none() {
            // After a failed job the store may lack something, which the next fetch puts right.
            self.channels.windows.mark_stale(self.at);
        }
    }

    /// The channel's context, or `None` where the channel is switched off.
    async fn context(&self) -> Result<Option<ChannelContext>> {
        let here = self.channels.directory.context(self.at).await?;
        Ok(here.is_on().then_some(here))
    }

    async fn open_context(&self) -> Result<ChannelContext> {
        let Some(here) = self.context().await? else { refuse!("channel-is-off") };
        Ok(here)
    }

    async fn created(&mut self, message: Message, addressing: Addressing) -> Result<()> {
        let (channels, at) = (self.channels.clone(), self.at);
        let Some((front, server)) = channels.directory.front_of(at.server) else { return Ok(()) };
        self.newest = self.newest.max(Some(message.id));
        let is_direct = server.is_dm
            || addressing != Addressing::AsWritten
            || message.answered.as_ref().is_some_and(|it| it.speaker == Speaker::Ours)
            || message.mentions.iter().any(|it| it.id == front.own_account().id);
        let is_direct = is_direct && message.speaker == Speaker::Member;
        let locale = channels.directory.locale(&server, &Settings::default());
        let locale = notice_locale(locale, &message.text);
        if !channels.services.policy.admits(&server, message.author.id) {
            if is_direct {
                channels.notices.post_throttled(at, locale, phrase!("not-admitted"));
            }
            return Ok(());
        }
        let Arrival { here, message, repost } = match self.take_in(message, addressing).await {
            Ok(Some(arrival)) => arrival,
            // No turn has been queued that could say so.
            Err(failure) if is_direct => {
                channels.windows.mark_stale(at);
                channels.notices.post_soon(at, locale, failure.into_phrase());
                return Ok(());
            }
            outcome => return outcome.map(drop),
        };
        if self.start_next(Some(&here)).await {
            // Yield to the turn before storing the message: it reads the window and not the store.
            tokio::task::yield_now().await;
        }
        self.store(&here, Some(&message), repost.as_ref(), Durability::Quick).await?;
        channels.follow_in_document(&here, &message).await
    }

    /// Puts a new message into the window, and queues its turns. `None` where the channel is off.
    async fn take_in(
        &mut self,
        mut message: Message,
        mut addressing: Addressing,
    ) -> Result<Option<Arrival>> {
        let channels = self.channels.clone();
        self.note_whose_dm(&message).await?;
        let Some(mut here) = self.context().await? else { return Ok(None) };
        if self.ends_visit(&here, &message).await? {
            addressing = Addressing::Nobody;
        }
        if let Some(answered) = message.answered.take() {
            let answered = Message { answered: None, ..Message::clone(&answered) };
            match channels.windows.find(answered.channel, answered.id) {
                // The links to its files may have expired, and these are new.
                Some(held) if held.attachments != answered.attachments => {
                    channels.windows.revise(&Message {
                        attachments: answered.attachments,
                        ..Message::clone(&held)
                    })
                }
                Some(_) => {}
                None => {
                    message.answered =
                        channels.attribute(&here, vec![answered]).await?.pop().map(Into::into)
                }
            }
        }
        let mut repost = None;
        if message.speaker == Speaker::Member {
            let earlier = channels.last_reposts.meant_by(&message, &channels.windows);
            earlier.iter().for_each(|repost| self.originals.note(repost));
            self.originals.note(&message);
        } else if message.speaker == Speaker::Webhook
            && let Some(original) = self.originals.original_of(&message)
        {
            message.speaker = Speaker::Proxy;
            message.author = Account { name: message.author.name, ..original.author };
            // A proxy's tags can hide that the original was an aside.
            if aside::is_aside(&message.text) {
                self.turns.drop_automatic(original.id).await;
            }
            self.turns.redirect(original.id, message.id).await;
            addressing = if original.is_owed_a_turn { addressing } else { Addressing::Nobody };
            let (id, speaker, asker) = (message.id, message.speaker, message.person());
            repost = Some(PostRecord { id, speaker, asker, ..PostRecord::default() });
            channels.last_reposts.note(&message);
            channels.note_channel_of_hidden(&mut here, message.author.id).await?;
        }

        let mut requests = match self.restarts_turn(&here, &message, addressing).await? {
            true => Vec::new(),
            false => channels.requests(&here, &message, addressing).await?,
        };
        // In a playground, a message that wants no reply stands for people's talk among themselves.
        let is_talk = addressing != Addressing::Nobody || self.at.server.is_local();
        if !requests.is_empty() {
            log_failure("noting an answer", channels.note_call(&here).await);
        } else if is_talk && self.turns.is_empty() {
            let joining = channels.joins_talk(&mut here, &message).await;
            requests.extend(log_failure("testing for an interest", joining).flatten());
        }
        if !requests.is_empty() || !here.front()?.keeps_history() {
            if let Some(trouble) = channels.ensure_window(&mut here, Storing::Begin).await? {
                channels.notices.post_throttled(
                    self.at,
                    here.notice_locale(&message.text),
                    trouble,
                );
            }
        } else {
            channels.sync_if_stale(&mut here).await?;
        }
        channels.windows.put(message.clone());
        if requests.is_empty() && addressing != Addressing::Nobody {
            channels.overhear(&here, &message);
        }
        requests.into_iter().for_each(|request| self.turns.queue(&channels, self.at, request));
        Ok(Some(Arrival { here, message, repost }))
    }

    async fn store(
        &self,
        here: &ChannelContext,
        message: Option<&Message>,
        record: Option<&PostRecord>,
        durability: Durability,
    ) -> Result<()> {
        let (store, message) =
            (&self.channels.services.store, message.filter(|_| here.is_stored()));
        let record = record.filter(|_| here.records.state.channels.contains_key(&self.at.channel));
        if message.is_none() && record.is_none() {
            return Ok(());
        }
        let mut tx = match durability {
            Durability::OnDisk => store.write().await?,
            Durability::Quick => store.write_quickly().await?,
        };
        // Archiving comes first, as it takes the lock that comes before all others.
        self.channels.archive(here, &mut tx, message.as_slice()).await?;
        if let Some(record) = record {
            tx.record_post(self.at.server, self.at.channel, record).await?;
        }
        tx.commit().await
    }

    async fn edited(&mut self, mut edit: Message) -> Result<()> {
        let Some(here) = self.known_context().await? else { return Ok(()) };
        let windows = &self.channels.windows;
        let before = self.held_or_stored(&here, edit.id).await?;
        before.iter().for_each(|before| edit.keep_speech_of(before));
        if before.as_ref().is_some_and(|before| before.texts().eq(edit.texts())) {
            return Ok(());
        }
        self.channels.follow_in_document(&here, &edit).await?;
        self.channels.edit_copy(&here, &edit);
        let has_had_turns = here.records.state.channels.contains_key(&self.at.channel);
        if has_had_turns && before.as_ref().is_none_or(|before| before.loses_words_in(&edit)) {
            self.drop_requests_with(edit.id).await?;
        }
        let Some(before) = before else {
            windows.revise(&edit);
            return self.answer_edit(here, None, &edit).await;
        };
        let author = current_author(&here, &before);
        let edited = Message { author, speaker: before.speaker, ..edit };
        windows.revise(&edited);
        self.store(&here, Some(&edited), None, Durability::Quick).await?;
        self.answer_edit(here, Some(&before), &edited).await
    }

    async fn drop_requests_with(&self, edited: MessageId) -> Result<()> {
        let mut tx = self.channels.services.store.write_quickly().await?;
        self.channels.drop_requests_with(self.at.server, &mut tx, &[edited]).await?;
        tx.commit().await
    }

    /// The channel's context, unless its server has no records: an edit must not create any.
    pub(super) async fn known_context(&self) -> Result<Option<ChannelContext>> {
        match self.channels.services.store.records(self.at.server).await? {
            Some(_) => self.context().await,
            None => Ok(None),
        }
    }

    async fn deleted(&mut self, ids: &[MessageId]) -> Result<()> {
        self.channels.forget_messages(self.at, ids);
        for id in self.turns.withdraw(ids).await {
            self.originals.owe_a_turn(id);
        }
        let threads = ids.iter().map(|id| id.thread());
        if !self.is_in_store(threads.chain([self.at.channel])).await? {
            return Ok(());
        }
        let mut tx = self.channels.services.store.write_in_bulk().await?;
        tx.remove_messages(self.at.server, self.at.channel, ids).await?;
        tx.commit().await
    }

    /// As for a deletion, but the thread's copy stays.
    async fn moved(&mut self, id: MessageId) -> Result<()> {
        self.turns.withdraw(&[id]).await;
        self.channels.windows.remove(self.at.channel, &[id]);
        let mut tx = self.channels.services.store.write_quickly().await?;
        tx.delete_messages(&[id]).await?;
        tx.commit().await
    }

    async fn record(&self, record: &PostRecord) -> Result<()> {
        if !self.is_in_store([self.at.channel]).await? {
            return Ok(());
        }
        let mut tx = self.channels.services.store.write_quickly().await?;
        tx.record_post(self.at.server, self.at.channel, record).await?;
        tx.commit().await
    }

    /// Whether the store knows any of these channels.
    async fn is_in_store(&self, channels: impl IntoIterator<Item = ChannelId>) -> Result<bool> {
        let records = self.channels.services.store.records(self.at.server).await?;
        Ok(records
            .is_some_and(|it| channels.into_iter().any(|id| it.state.channels.contains_key(&id))))
    }

    /// Sends a job again after a pause. For what a later fetch cannot mend, since that sees only
    /// the newest messages, and not who asked.
    fn retry(&self, job: Job) {
        let (channels, at) = (self.channels.clone(), self.at);
        self.channels.tasks.spawn_background(async move {
            tokio::time::sleep(RETRY_AFTER).await;
            channels.send(at, job);
        });
    }

    async fn posted(
        &mut self,
        record: &PostRecord,
        message: Option<Box<Message>>,
        by: PostedBy,
    ) -> Result<()> {
        self.newest = self.newest.map(|newest| newest.max(record.id));
        let mut here = self.open_context().await?;
        if by == PostedBy::Command || message.is_some() && !here.is_stored() {
            self.channels.ensure_window(&mut here, Storing::Begin).await?;
        }
        if let Some(message) = message.as_ref().filter(|_| by == PostedBy::Command) {
            // It may be a reply that a command has edited.
            self.channels.edit_copy(&here, message);
            self.drop_requests_with(message.id).await?;
        }
        if let Some(message) = &message {
            self.channels.windows.put(Message::clone(message));
            let cause = self.turns.running().and_then(|(_, request)| request.cause.as_ref());
            record
                .asker
                .into_iter()
                .for_each(|asker| self.channels.note_question(&here, message, asker, cause));
        }
        let durability =
            if by == PostedBy::Command { Durability::OnDisk } else { Durability::Quick };
        self.store(&here, message.as_deref(), Some(record), durability).await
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

    async fn start_next(&mut self, here: Option<&ChannelContext>) -> bool {
        let has_begun = self.turns.start_next(&self.channels, self.at, here, self.newest).await;
        if has_begun {
            self.channels.note_change(self.at);
        }
        has_begun
    }
}

/// Storing a message anew notes its author's name, which may have changed since it was written.
pub(super) fn current_author(here: &ChannelContext, message: &Message) -> Account {
    let known = here.records.people.get(message.author.id);
    let known = known.filter(|_| message.speaker == Speaker::Member);
    known.map_or(message.author.clone(), |person| person.account.clone())
}
