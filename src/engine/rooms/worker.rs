//! A channel's worker: its loop, and what it does with each job.

use std::collections::VecDeque;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::proxy::{Originals, REPOST_WITHIN};
use super::sync::Page;
use super::{Address, Answer, Ask, Job, Window};
use crate::domain::{Account, ChannelMode, Message, MessageId, Speaker, UserId, phrase, refuse};
use crate::engine::{At, Engine, Result, Site, log_failure, turn};
use crate::store::PostRecord;

/// In a flood, the oldest waiting turns are dropped beyond this.
const MOST_WAITING: usize = 100;

pub(super) struct Worker {
    engine: Engine,
    at: At,
    waiting: VecDeque<Ask>,
    running: Option<Running>,
    originals: Originals,
    /// The newest message whose event has been dealt with. A fetch can bring later ones, which
    /// must wait for their own events before a turn sees them.
    newest: Option<MessageId>,
    awaiting_idle: Vec<Answer<()>>,
}

struct Running {
    asker: UserId,
    cancel: CancellationToken,
    task: JoinHandle<()>,
}

impl Running {
    async fn end(&mut self) {
        if let Err(error) = (&mut self.task).await {
            tracing::error!(%error, "a turn ended abnormally");
        }
    }
}

impl Worker {
    pub fn new(engine: Engine, at: At) -> Self {
        let (waiting, running, originals, newest, awaiting_idle) = Default::default();
        Self { engine, at, waiting, running, originals, newest, awaiting_idle }
    }

    pub async fn run(mut self, mut jobs: UnboundedReceiver<Job>) {
        let stopping = self.engine.0.stopping.clone();
        loop {
            if jobs.is_empty() {
                self.start_next(None).await;
            }
            let is_idle = self.running.is_none() && jobs.is_empty();
            if is_idle {
                self.awaiting_idle.drain(..).for_each(|waiter| drop(waiter.send(Ok(()))));
            }
            let turn = async {
                self.running.as_mut()?.end().await;
                Some(())
            };
            tokio::select! {
                // A turn's posts are queued before it ends, and the next turn must see them.
                biased;
                Some(job) = jobs.recv() => {
                    self.handle(job).await;
                    self.engine.0.rooms.inboxes.lock().entry(self.at.channel).and_modify(|it| it.waiting -= 1);
                }
                Some(()) = turn => self.running = None,
                _ = tokio::time::timeout(REPOST_WITHIN, stopping.cancelled()), if is_idle => {
                    let mut inboxes = self.engine.0.rooms.inboxes.lock();
                    if jobs.is_empty() {
                        inboxes.remove(&self.at.channel);
                        return;
                    }
                }
            }
        }
    }

    async fn handle(&mut self, job: Job) {
        fn reply<T>(answer: Answer<T>, outcome: Result<T>) -> Result<()> {
            // Whoever asked may have stopped waiting.
            let _ = answer.send(outcome);
            Ok(())
        }
        let outcome = match job {
            Job::Created(message, address) => self.created(*message, address).await,
            Job::Edited(message) => self.edited(*message).await,
            Job::Deleted(ids) => self.deleted(&ids).await,
            Job::ChannelDeleted => {
                self.stop(None).await;
                self.engine.remove_channel(self.at).await
            }
            Job::Posted(record, message, None) => self.posted(record, message, false).await,
            Job::Posted(record, message, Some(done)) => {
                reply(done, self.posted(record, message, true).await)
            }
            Job::Ask(ask, queued) => reply(queued, self.asked(ask).await),
            Job::Stop(only_of, stopped) => reply(stopped, Ok(self.stop(only_of).await)),
            Job::Window(answer) => reply(answer, self.window().await),
            Job::Reconcile(done) => reply(done, self.reconcile().await),
            Job::Import(before, most, page) => reply(page, self.import(before, most).await),
            Job::Idle(waiter) => return self.awaiting_idle.push(waiter),
        };
        if log_failure("following a channel", outcome).is_none() {
            // The store may have missed something, which the next fetch puts right.
            self.engine.0.rooms.windows.mark_stale(self.at);
        }
    }

    /// `None` where the channel is switched off.
    async fn site(&self) -> Result<Option<Site>> {
        let site = self.engine.site(self.at).await?;
        Ok((site.mode(self.at.channel) != ChannelMode::Off).then_some(site))
    }

    async fn open_site(&self) -> Result<Site> {
        let Some(site) = self.site().await? else { refuse!("channel-is-off") };
        Ok(site)
    }

    async fn created(&mut self, message: Message, address: Address) -> Result<()> {
        let (engine, at) = (self.engine.clone(), self.at);
        let Some((front, server)) = engine.front_of(at.server) else { return Ok(()) };
        self.newest = self.newest.max(Some(message.id));
        let is_direct = server.is_dm
            || address != Address::AsWritten
            || message.mentions.iter().any(|it| it.id == front.own_account().id);
        let is_direct = is_direct && message.speaker == Speaker::Member;
        let locale = turn::notice_locale(&server, &message.text);
        if !engine.parts().policy.admits(&server, message.author.id) {
            if is_direct {
                engine.remind(at, locale, phrase!("not-admitted"));
            }
            return Ok(());
        }
        match self.take_in(message, address).await {
            Err(failure) if is_direct && self.running.is_none() => {
                engine.0.rooms.windows.mark_stale(at);
                engine.post_notice_soon(at, locale, failure.into_phrase());
                Ok(())
            }
            outcome => outcome,
        }
    }

    async fn take_in(&mut self, mut message: Message, mut address: Address) -> Result<()> {
        let engine = self.engine.clone();
        let Some(mut site) = self.site().await? else { return Ok(()) };
        if let Some(answered) = message
            .answered
            .take()
            .filter(|it| engine.0.rooms.windows.find(it.channel, it.id).is_none())
        {
            let answered = Message { answered: None, ..Message::clone(&answered) };
            message.answered = engine.attribute(&site, vec![answered]).await?.pop().map(Into::into);
        }
        let mut repost = None;
        if message.speaker == Speaker::Member {
            self.originals.note(&message);
        } else if message.speaker == Speaker::Webhook
            && let Some(original) = self.originals.take_original_of(&message)
        {
            message.speaker = Speaker::Proxy;
            message.author = Account { name: message.author.name, ..original.author };
            let triggers = self.waiting.iter_mut().flat_map(|ask| &mut ask.triggers);
            triggers.filter(|id| **id == original.id).for_each(|id| *id = message.id);
            address = if original.is_owed_a_turn { address } else { Address::Nobody };
            let (id, speaker, asker) = (message.id, message.speaker, message.person());
            repost = Some(PostRecord { id, speaker, asker, ..PostRecord::default() });
        }

        let asks = engine.asks(&site, &message, address).await?;
        if !asks.is_empty() || !site.front()?.keeps_history() {
            if let Some(trouble) = engine.load_window(&mut site, true).await? {
                engine.remind(self.at, turn::notice_locale(&site.server, &message.text), trouble);
            }
        } else {
            engine.sync_if_stale(&mut site).await?;
        }
        engine.0.rooms.windows.put(message.clone());
        asks.into_iter().for_each(|ask| self.queue(ask));
        // The turn reads the window, so it need not wait for the store.
        self.start_next(Some(&site)).await;
        self.store(&site, Some(&message), repost.as_ref(), false).await
    }

    async fn store(
        &self,
        site: &Site,
        message: Option<&Message>,
        record: Option<&PostRecord>,
        durably: bool,
    ) -> Result<()> {
        let (store, message) = (self.engine.store(), message.filter(|_| site.is_stored()));
        let record = record.filter(|_| site.records.state.channels.contains_key(&self.at.channel));
        if message.is_none() && record.is_none() {
            return Ok(());
        }
        let mut tx = if durably { store.write().await? } else { store.write_quickly().await? };
        if let Some(record) = record {
            tx.record_post(self.at.server, self.at.channel, record).await?;
        }
        self.engine.archive(site, &mut tx, message.as_slice()).await?;
        tx.commit().await
    }

    async fn edited(&mut self, edit: Message) -> Result<()> {
        let Some(site) = self.known_site().await? else { return Ok(()) };
        let windows = &self.engine.0.rooms.windows;
        let before = match windows.find(edit.channel, edit.id) {
            Some(held) => Some(Message::clone(&held)),
            None if site.is_stored() => self.engine.store().messages(&[edit.id]).await?.pop(),
            None => None,
        };
        let Some(before) = before else {
            windows.revise(&edit);
            return Ok(());
        };
        if before.texts().eq(edit.texts()) {
            return Ok(());
        }
        let edited = Message { author: before.author, speaker: before.speaker, ..edit };
        windows.revise(&edited);
        self.store(&site, Some(&edited), None, false).await
    }

    /// `None` unless we hold something of this channel, so that no server gets a row for an edit.
    async fn known_site(&self) -> Result<Option<Site>> {
        match self.engine.store().records(self.at.server).await? {
            Some(_) => self.site().await,
            None => Ok(None),
        }
    }

    async fn deleted(&mut self, ids: &[MessageId]) -> Result<()> {
        self.engine.drop_from_memory(self.at, ids);
        self.waiting.retain(|ask| {
            let gone = ask.triggers.last().filter(|id| ids.contains(id));
            gone.inspect(|&&id| self.originals.owe_a_turn(id)).is_none()
        });
        let records = self.engine.store().records(self.at.server).await?;
        if !records.is_some_and(|it| it.state.channels.contains_key(&self.at.channel)) {
            return Ok(());
        }
        let mut tx = self.engine.store().write_in_bulk().await?;
        tx.remove_messages(self.at.server, self.at.channel, ids).await?;
        tx.commit().await
    }

    async fn posted(
        &mut self,
        record: PostRecord,
        message: Option<Box<Message>>,
        by_command: bool,
    ) -> Result<()> {
        self.newest = self.newest.map(|newest| newest.max(record.id));
        let mut site = self.open_site().await?;
        if by_command || message.is_some() && !site.is_stored() {
            self.engine.load_window(&mut site, true).await?;
        }
        if let Some(message) = &message {
            self.engine.0.rooms.windows.put(Message::clone(message));
        }
        self.store(&site, message.as_deref(), Some(&record), by_command).await
    }

    async fn asked(&mut self, ask: Ask) -> Result<()> {
        self.engine.load_window(&mut self.open_site().await?, true).await?;
        self.queue(ask);
        Ok(())
    }

    async fn window(&self) -> Result<Window> {
        self.engine.load_window(&mut self.open_site().await?, false).await?;
        Ok(self.engine.0.rooms.windows.get(self.at.channel).unwrap_or_default())
    }

    async fn reconcile(&self) -> Result<()> {
        let Some(mut site) = self.site().await? else { return Ok(()) };
        self.engine.sync_if_stale(&mut site).await
    }

    async fn import(&self, before: Option<MessageId>, most: usize) -> Result<Page> {
        let mut site = self.open_site().await?;
        let fetched = site.front()?.history(self.at, before).await?;
        self.engine.begin_storing(&mut site).await?;
        self.engine.absorb(&site, fetched, before, most).await
    }

    fn queue(&mut self, ask: Ask) {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(ask);
    }

    async fn stop(&mut self, only_of: Option<UserId>) -> bool {
        let is_meant = |asker: UserId| only_of.is_none_or(|user| user == asker);
        let waiting = self.waiting.len();
        self.waiting.retain(|ask| !is_meant(ask.asker.id));
        let Some(mut running) = self.running.take_if(|running| is_meant(running.asker)) else {
            return self.waiting.len() < waiting;
        };
        running.cancel.cancel();
        running.end().await;
        true
    }

    async fn start_next(&mut self, site: Option<&Site>) {
        if self.running.is_some() || self.engine.0.stopping.is_cancelled() {
            return;
        }
        let Some(ask) = self.next_ask().await else { return };
        let cancel = self.engine.0.stopping.child_token();
        let asker = ask.asker.id;
        let start = turn::Start {
            at: self.at,
            site: site.cloned(),
            ask,
            newest: self.newest,
            cancel: cancel.clone(),
        };
        let task = self.engine.0.tasks.spawn(turn::run(self.engine.clone(), start));
        self.running = Some(Running { asker, cancel, task });
    }

    /// Messages to one persona get one reply together, but a hidden person gets their own.
    async fn next_ask(&mut self) -> Option<Ask> {
        let mut ask = self.waiting.pop_front()?;
        let persona = ask.persona;
        let may_join = |other: &Ask| {
            other.persona == persona && !other.triggers.is_empty() && other.hint.is_none()
        };
        if !may_join(&ask) || !self.waiting.iter().any(may_join) {
            return Some(ask);
        }
        let askers: Vec<_> = self.waiting.iter().chain([&ask]).map(|it| it.asker.id).collect();
        let Ok(withheld) = self.engine.store().withheld(askers, &[]).await else {
            return Some(ask);
        };
        let audience = |ask: &Ask| Some(ask.asker.id).filter(|&id| withheld.is_hidden(id));
        let own = audience(&ask);
        self.waiting.retain(|other| {
            let joins = may_join(other) && audience(other) == own;
            if joins {
                ask.triggers.extend(&other.triggers);
                ask.asker = other.asker.clone();
                ask.is_automatic &= other.is_automatic;
            }
            !joins
        });
        Some(ask)
    }
}
