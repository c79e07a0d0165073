//! A channel's worker: its loop, and what it does with each job.

use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;

use super::proxy::{Originals, REPOST_WITHIN};
use super::sync::Page;
use super::turns::{Turns, Which};
use super::{Address, Answer, Ask, Job, Window};
use crate::domain::{Account, ChannelMode, Message, MessageId, Speaker, phrase, refuse};
use crate::engine::{At, Engine, Result, Site, log_failure, turn};
use crate::store::PostRecord;

const RETRY_AFTER: Duration = Duration::from_secs(3);

pub(super) struct Worker {
    engine: Engine,
    at: At,
    turns: Turns,
    originals: Originals,
    /// The newest message whose event has been dealt with. A fetch can bring later ones, which
    /// must wait for their own events before a turn sees them.
    newest: Option<MessageId>,
    awaiting_idle: Vec<Answer<()>>,
}

impl Worker {
    pub fn new(engine: Engine, at: At) -> Self {
        let (turns, originals, newest, awaiting_idle) = Default::default();
        Self { engine, at, turns, originals, newest, awaiting_idle }
    }

    pub async fn run(mut self, mut jobs: UnboundedReceiver<Job>) {
        let stopping = self.engine.0.stopping.clone();
        loop {
            if jobs.is_empty() {
                self.start_next(None).await;
            }
            let is_idle = self.turns.running().is_none() && jobs.is_empty();
            if is_idle {
                self.awaiting_idle.drain(..).for_each(|waiter| drop(waiter.send(Ok(()))));
            }
            tokio::select! {
                // A turn's posts are queued before it ends, and the next turn must see them.
                biased;
                Some(job) = jobs.recv() => {
                    self.handle(job).await;
                    self.engine.0.rooms.inboxes.lock().entry(self.at.channel).and_modify(|it| it.waiting -= 1);
                }
                Some(()) = self.turns.end() => {}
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
            Job::Deleted(ids) => {
                self.deleted(&ids).await.inspect_err(|_| self.retry(Job::Deleted(ids)))
            }
            Job::ChannelDeleted => {
                self.turns.stop(Which::All).await;
                self.engine.remove_channel(self.at).await
            }
            Job::Posted(record, message, None) => {
                let posted = self.posted(&record, message, false).await;
                posted.inspect_err(|_| self.retry(Job::Unrecorded(record)))
            }
            Job::Unrecorded(record) => {
                self.record(&record).await.inspect_err(|_| self.retry(Job::Unrecorded(record)))
            }
            Job::Posted(record, message, Some(done)) => {
                reply(done, self.posted(&record, message, true).await)
            }
            Job::Ask(ask, queued) => reply(queued, self.asked(ask).await),
            Job::Stop(which, stopped) => reply(stopped, Ok(self.turns.stop(which).await)),
            Job::Running(answer) => {
                reply(answer, Ok(self.turns.running().map(|(id, ask)| (id, ask.clone()))))
            }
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
            Err(failure) if is_direct && self.turns.running().is_none() => {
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
            self.turns.redirect(original.id, message.id).await;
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
        asks.into_iter().for_each(|ask| self.turns.queue(ask));
        if self.start_next(Some(&site)).await {
            // The turn reads the window and not the store, so it gets this thread first.
            tokio::task::yield_now().await;
        }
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
        // First, as it takes the lock that comes before all others.
        self.engine.archive(site, &mut tx, message.as_slice()).await?;
        if let Some(record) = record {
            tx.record_post(self.at.server, self.at.channel, record).await?;
        }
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
        // Storing it notes its author's name, which may have changed since.
        let known = site.records.people.get(before.author.id);
        let known = known.filter(|_| before.speaker == Speaker::Member);
        let author = known.map_or(before.author, |person| person.account.clone());
        let edited = Message { author, speaker: before.speaker, ..edit };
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
        for id in self.turns.withdraw(ids).await {
            self.originals.owe_a_turn(id);
        }
        if !self.is_in_store().await? {
            return Ok(());
        }
        let mut tx = self.engine.store().write_in_bulk().await?;
        tx.remove_messages(self.at.server, self.at.channel, ids).await?;
        tx.commit().await
    }

    async fn record(&self, record: &PostRecord) -> Result<()> {
        if !self.is_in_store().await? {
            return Ok(());
        }
        let mut tx = self.engine.store().write_quickly().await?;
        tx.record_post(self.at.server, self.at.channel, record).await?;
        tx.commit().await
    }

    async fn is_in_store(&self) -> Result<bool> {
        let records = self.engine.store().records(self.at.server).await?;
        Ok(records.is_some_and(|it| it.state.channels.contains_key(&self.at.channel)))
    }

    /// For what a later fetch cannot mend: it sees only the newest messages, and not who asked.
    fn retry(&self, job: Job) {
        let (engine, at) = (self.engine.clone(), self.at);
        self.engine.run_in_background(async move {
            tokio::time::sleep(RETRY_AFTER).await;
            engine.send(at, job);
        });
    }

    async fn posted(
        &mut self,
        record: &PostRecord,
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
        self.store(&site, message.as_deref(), Some(record), by_command).await
    }

    async fn asked(&mut self, ask: Ask) -> Result<()> {
        self.engine.load_window(&mut self.open_site().await?, true).await?;
        self.turns.queue(ask);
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

    async fn start_next(&mut self, site: Option<&Site>) -> bool {
        self.turns.start_next(&self.engine, self.at, site, self.newest).await
    }
}
