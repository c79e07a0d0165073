//! A channel's turns: the one that runs, and those that wait for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::Ask;
use crate::domain::{MessageId, TurnId, UserId};
use crate::engine::{At, Engine, Site, turn};

/// In a flood, the oldest waiting turns are dropped beyond this.
const MOST_WAITING: usize = 100;

#[derive(Clone, Copy)]
pub enum Which {
    All,
    AskedBy(UserId),
    Only(TurnId),
}

#[derive(Default)]
pub(super) struct Turns {
    waiting: VecDeque<Ask>,
    running: Option<Running>,
}

struct Running {
    id: TurnId,
    ask: Ask,
    is_claimed: Arc<AtomicBool>,
    cancel: CancellationToken,
    task: JoinHandle<()>,
}

impl Running {
    async fn end(&mut self) {
        if let Err(error) = (&mut self.task).await {
            tracing::error!(%error, "a turn ended abnormally");
        }
    }

    async fn stop(mut self) -> Ask {
        self.cancel.cancel();
        self.end().await;
        self.ask
    }
}

impl Turns {
    pub fn running(&self) -> Option<(TurnId, &Ask)> {
        self.running.as_ref().map(|running| (running.id, &running.ask))
    }

    /// Waits for the running turn to end. `None` at once if there is none.
    pub async fn end(&mut self) -> Option<()> {
        self.running.as_mut()?.end().await;
        self.running = None;
        Some(())
    }

    pub fn queue(&mut self, ask: Ask) {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(ask);
    }

    /// Gives whether any was running or waiting.
    pub async fn stop(&mut self, which: Which) -> bool {
        let is_meant = |turn: Option<TurnId>, ask: &Ask| match which {
            Which::All => true,
            Which::AskedBy(user) => ask.asker.id == user,
            Which::Only(id) => turn == Some(id),
        };
        let waiting = self.waiting.len();
        self.waiting.retain(|ask| !is_meant(None, ask));
        let Some(running) = self.running.take_if(|it| is_meant(Some(it.id), &it.ask)) else {
            return self.waiting.len() < waiting;
        };
        running.stop().await;
        true
    }

    /// Has the turns that have not begun answer a proxy's repost instead of its original.
    pub async fn redirect(&mut self, original: MessageId, repost: MessageId) {
        self.take_back(&[original]).await;
        let triggers = self.waiting.iter_mut().flat_map(|ask| &mut ask.triggers);
        triggers.filter(|id| **id == original).for_each(|id| *id = repost);
    }

    /// Drops the turns that have not begun and were to answer one of these. Gives those messages.
    pub async fn withdraw(&mut self, deleted: &[MessageId]) -> Vec<MessageId> {
        self.take_back(deleted).await;
        let mut unanswered = Vec::new();
        self.waiting.retain(|ask| {
            let gone = ask.triggers.last().filter(|id| deleted.contains(id));
            unanswered.extend(gone);
            gone.is_none()
        });
        unanswered
    }

    /// A turn on one of these that still waits for a place at the gate goes back into the queue.
    async fn take_back(&mut self, ids: &[MessageId]) {
        let has_not_begun = |it: &mut Running| {
            it.ask.triggers.iter().any(|id| ids.contains(id))
                && !it.is_claimed.swap(true, Ordering::Relaxed)
        };
        if let Some(running) = self.running.take_if(has_not_begun) {
            self.waiting.push_front(running.stop().await);
        }
    }

    /// Gives whether one has started.
    pub async fn start_next(
        &mut self,
        engine: &Engine,
        at: At,
        site: Option<&Site>,
        newest: Option<MessageId>,
    ) -> bool {
        if self.running.is_some() || engine.0.stopping.is_cancelled() {
            return false;
        }
        let Some(ask) = self.next_ask(engine).await else { return false };
        let id = TurnId(MessageId::fresh(Timestamp::now()).0);
        let (cancel, is_claimed) = (engine.0.stopping.child_token(), Arc::default());
        let start = turn::Start {
            id,
            at,
            site: site.cloned(),
            ask: ask.clone(),
            newest,
            is_claimed: Arc::clone(&is_claimed),
            cancel: cancel.clone(),
        };
        let task = engine.0.tasks.spawn(turn::run(engine.clone(), start));
        self.running = Some(Running { id, ask, is_claimed, cancel, task });
        true
    }

    /// Messages to one persona get one reply together, but a hidden person gets their own.
    async fn next_ask(&mut self, engine: &Engine) -> Option<Ask> {
        let mut ask = self.waiting.pop_front()?;
        let persona = ask.persona;
        let may_join = |other: &Ask| {
            other.persona == persona && !other.triggers.is_empty() && other.hint.is_none()
        };
        if !may_join(&ask) || !self.waiting.iter().any(may_join) {
            return Some(ask);
        }
        let askers: Vec<_> = self.waiting.iter().chain([&ask]).map(|it| it.asker.id).collect();
        let Ok(withheld) = engine.store().withheld(askers, &[]).await else {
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
