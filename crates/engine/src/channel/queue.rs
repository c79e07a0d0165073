//! A channel's turns: the one that runs, and those that wait for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tabane_domain::{ChannelRef, Message, MessageId, PersonaId, TurnId, UserId};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::Channels;
use super::lately::REMEMBERED_REQUESTS;
use crate::context::ChannelContext;
use crate::request::TurnRequest;
use crate::turn::{Commitment, Ending, Start};

/// In a flood, the oldest waiting turns are dropped beyond this.
const MAX_WAITING: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum WhichTurns {
    All,
    AskedBy(UserId),
    Only(TurnId),
}

#[derive(Default)]
pub(crate) struct TurnQueue {
    waiting: VecDeque<TurnRequest>,
    running: Option<Running>,
}

struct Running {
    id: TurnId,
    request: TurnRequest,
    is_claimed: Arc<AtomicBool>,
    commitment: Commitment,
    cancel: CancellationToken,
    task: JoinHandle<Ending>,
}

impl Running {
    async fn end(&mut self) -> Ending {
        (&mut self.task).await.unwrap_or_else(|error| {
            tracing::error!(%error, "a turn ended abnormally");
            Ending::Done
        })
    }

    async fn stop(mut self) -> TurnRequest {
        self.cancel.cancel();
        self.end().await;
        self.request
    }
}

impl TurnQueue {
    pub fn running(&self) -> Option<(TurnId, &TurnRequest)> {
        self.running.as_ref().map(|running| (running.id, &running.request))
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    /// Waits for the running turn to end. `None` at once if there is none.
    pub async fn end(&mut self) -> Option<(TurnRequest, Ending)> {
        let ending = self.running.as_mut()?.end().await;
        let request = self.running.take()?.request;
        if ending == Ending::AskerRefused {
            self.put_back_others(&request);
        }
        Some((request, ending))
    }

    /// Queues again what others had asked for in a turn that ended on its asker's account.
    fn put_back_others(&mut self, request: &TurnRequest) {
        request.others().rev().for_each(|part| self.waiting.push_front(part.clone()));
    }

    /// Queues a request, in place of one for the same reply that is still waiting.
    pub fn queue(&mut self, channels: &Channels, at: ChannelRef, request: TurnRequest) {
        channels.lately.note(at.channel, TurnId(channels.services.clock.fresh_id().0), &request);
        self.waiting.retain(|waiting| !waiting.asks_the_same(&request));
        if self.waiting.len() == MAX_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(request);
    }

    /// Queues the turn that an ended one has handed over to, unless that persona is about to speak anyway.
    pub fn hand_over(&mut self, channels: &Channels, at: ChannelRef, next: TurnRequest) {
        if self.waiting.iter().all(|waiting| waiting.persona != next.persona) {
            self.queue(channels, at, next);
        }
    }

    /// Stops these turns. Gives whether any was running or waiting.
    pub async fn stop(&mut self, which: WhichTurns) -> bool {
        let is_meant = |turn: Option<TurnId>, request: &TurnRequest| match which {
            WhichTurns::All => true,
            WhichTurns::AskedBy(user) => request.asker.id == user,
            WhichTurns::Only(id) => turn == Some(id),
        };
        let waiting = self.waiting.len();
        self.waiting.retain(|request| !is_meant(None, request));
        let Some(running) = self.running.take_if(|it| is_meant(Some(it.id), &it.request)) else {
            return self.waiting.len() < waiting;
        };
        let request = running.stop().await;
        if matches!(which, WhichTurns::AskedBy(_)) {
            self.put_back_others(&request);
        }
        true
    }

    /// The persona of the running turn, if a further line of this person's could still join it.
    pub fn open_to(&self, person: UserId) -> Option<PersonaId> {
        let request = &self.running.as_ref()?.request;
        let is_theirs = request.asker.id == person && request.others().next().is_none();
        let is_open =
            !request.is_restarted && !request.is_by_command() && !request.triggers.is_empty();
        (is_theirs && is_open).then_some(request.persona)
    }

    /// Begins the running turn again with a further line, which `calls` its persona or not. False if
    /// some of the turn has been shown.
    pub async fn restart_with(&mut self, line: &Message, calls: bool) -> bool {
        let Some(running) = self.running.take_if(|it| it.commitment.take_back()) else {
            return false;
        };
        let mut request =
            TurnRequest { is_restarted: true, parts: Vec::new(), ..running.stop().await };
        request.triggers.push(line.id);
        request.is_automatic &= !calls;
        self.waiting.push_front(request);
        true
    }

    /// Drops a reply to this message that nobody asked for, unless some of it has been shown.
    pub async fn drop_automatic(&mut self, message: MessageId) {
        let is_it = |request: &TurnRequest| request.is_automatic && request.triggers == [message];
        self.waiting.retain(|request| !is_it(request));
        if let Some(running) =
            self.running.take_if(|it| is_it(&it.request) && it.commitment.take_back())
        {
            running.stop().await;
        }
    }

    /// Has the turns that have not begun answer a proxy's repost instead of its original.
    pub async fn redirect(&mut self, original: MessageId, repost: MessageId) {
        self.take_back(&[original]).await;
        for request in &mut self.waiting {
            for id in request.triggers.iter_mut().filter(|id| **id == original) {
                (*id, request.awaits_repost) = (repost, false);
            }
        }
    }

    /// Drops the turns that have not begun and were to answer only these. Gives those messages.
    pub async fn withdraw(&mut self, deleted: &[MessageId]) -> Vec<MessageId> {
        self.take_back(deleted).await;
        let mut unanswered = Vec::new();
        self.waiting.retain_mut(|request| {
            let last = request.triggers.last().copied();
            request.triggers.retain(|id| !deleted.contains(id));
            let gone = last.filter(|_| request.triggers.is_empty());
            unanswered.extend(gone);
            gone.is_none()
        });
        unanswered
    }

    /// Puts a turn on one of these messages back into the queue, if it still waits for a permit.
    async fn take_back(&mut self, ids: &[MessageId]) {
        let has_not_begun = |it: &mut Running| {
            it.request.triggers.iter().any(|id| ids.contains(id))
                && !it.is_claimed.swap(true, Ordering::Relaxed)
        };
        if let Some(running) = self.running.take_if(has_not_begun) {
            let request = running.stop().await;
            let parts = if request.parts.is_empty() { vec![request] } else { request.parts };
            parts.into_iter().rev().for_each(|part| self.waiting.push_front(part));
        }
    }

    /// Starts the next turn, if none is running. Gives whether one has started.
    pub async fn start_next(
        &mut self,
        channels: &Arc<Channels>,
        at: ChannelRef,
        here: Option<&ChannelContext>,
        newest: Option<MessageId>,
    ) -> bool {
        if self.running.is_some() || channels.tasks.stopping.is_cancelled() {
            return false;
        }
        let Some(request) = self.next_request(channels, at).await else { return false };
        let fresh_id = || TurnId(channels.services.clock.fresh_id().0);
        let id = fresh_id();
        channels.lately.note(at.channel, id, &request);
        // Those that still wait come after it.
        for waiting in self.waiting.iter().rev().take(REMEMBERED_REQUESTS).rev() {
            channels.lately.note(at.channel, fresh_id(), waiting);
        }
        let cancel = request
            .delivery
            .as_ref()
            .map_or(&channels.tasks.stopping, |it| &it.cancel)
            .child_token();
        let (is_claimed, commitment) = (Arc::default(), Commitment::default());
        let start = Start {
            id,
            at,
            here: here.cloned(),
            request: request.clone(),
            newest,
            is_claimed: Arc::clone(&is_claimed),
            commitment: commitment.clone(),
            cancel: cancel.clone(),
            worker: Box::new(channels.clone()),
        };
        let task = channels.tasks.spawn(channels.turns.clone().run(start));
        self.running = Some(Running { id, request, is_claimed, commitment, cancel, task });
        true
    }

    /// Takes the next request from the queue. Messages to one persona get one reply together, as do
    /// commands for it to speak. A hidden person gets their own, as does everyone in a channel that
    /// hides its past.
    async fn next_request(&mut self, channels: &Channels, at: ChannelRef) -> Option<TurnRequest> {
        let mut request = self.waiting.pop_front()?;
        let (persona, is_unprompted) = (request.persona, request.triggers.is_empty());
        let may_join = |other: &TurnRequest| {
            other.persona == persona
                && other.triggers.is_empty() == is_unprompted
                && !other.is_by_command()
                && other.parts.is_empty()
        };
        if !may_join(&request) || !self.waiting.iter().any(may_join) {
            return Some(request);
        }
        let askers: Vec<_> = self.waiting.iter().chain([&request]).map(|it| it.asker.id).collect();
        let choices = channels.services.store.privacy_choices(askers, &[]);
        let Ok((choices, here)) = tokio::try_join!(choices, channels.directory.context(at)) else {
            return Some(request);
        };
        let hides_past = here.hides_past();
        let audience = |request: &TurnRequest| {
            Some(request.asker.id).filter(|&id| hides_past || choices.is_hidden(id))
        };
        let (own, first) = (audience(&request), request.clone());
        request.parts.push(first);
        self.waiting.retain(|other| {
            let joins = may_join(other) && audience(other) == own;
            if joins {
                request.triggers.extend(&other.triggers);
                request.asker = other.asker.clone();
                request.is_automatic &= other.is_automatic;
                request.parts.push(other.clone());
            }
            !joins
        });
        Some(request)
    }
}
