//! What was lately asked for in a channel, so that a command acts on the turn that its caller means.

use std::collections::VecDeque;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ChannelId, Message, MessageId, TurnId, UserId};
use tokio::sync::OwnedMutexGuard;

use super::Channels;
use crate::Result;
use crate::context::ChannelContext;
use crate::request::TurnRequest;
use crate::turn::Ending;
use crate::util::lru;

const CHANNELS: usize = 2_000;
pub(super) const REMEMBERED_REQUESTS: usize = 5;

pub(crate) struct Lately {
    /// Oldest first, each under its turn's id, or while it waits under one of that moment.
    requests: Mutex<LruCache<ChannelId, VecDeque<(TurnId, TurnRequest)>>>,
    /// The messages that a turn was queued for, unless that stayed silent.
    triggers: Mutex<LruCache<MessageId, ()>>,
    /// The last messages of replies that were cut off.
    broken_off: Mutex<LruCache<MessageId, ()>>,
    locks: Mutex<LruCache<ChannelId, Arc<tokio::sync::Mutex<()>>>>,
}

impl Default for Lately {
    fn default() -> Self {
        Self {
            requests: lru(CHANNELS),
            triggers: lru(20_000),
            broken_off: lru(CHANNELS),
            locks: lru(CHANNELS),
        }
    }
}

impl Lately {
    pub(super) fn note(&self, channel: ChannelId, turn: TurnId, request: &TurnRequest) {
        request.triggers.iter().for_each(|&id| _ = self.triggers.lock().put(id, ()));
        let mut all = self.requests.lock();
        let requests = all.get_or_insert_mut(channel, VecDeque::new);
        requests.retain(|(_, earlier)| !earlier.asks_the_same(request));
        if requests.len() == REMEMBERED_REQUESTS {
            requests.pop_front();
        }
        // A draft is kept no longer than its turn, since nothing that erases words would find it here.
        requests.push_back((
            turn,
            TurnRequest { draft: None, awaits_repost: false, delivery: None, ..request.clone() },
        ));
    }

    pub(super) fn has_had_turn(&self, message: MessageId) -> bool {
        self.triggers.lock().contains(&message)
    }

    pub(super) fn note_ending(&self, request: &TurnRequest, ending: Ending) {
        match ending {
            Ending::CutOff(last) => _ = self.broken_off.lock().put(last, ()),
            Ending::Silent => {
                request.triggers.iter().for_each(|id| _ = self.triggers.lock().pop(id))
            }
            Ending::Done | Ending::AskerRefused | Ending::HandedOver { .. } => {}
        }
    }
}

impl Channels {
    /// What one of the channel's latest turns was asked.
    pub fn request_of(&self, channel: ChannelId, turn: TurnId) -> Option<TurnRequest> {
        self.lately
            .requests
            .lock()
            .get(&channel)?
            .iter()
            .find(|it| it.0 == turn)
            .map(|it| it.1.clone())
    }

    /// Whether a message is the last of a reply that was cut off since this process began.
    pub fn has_broken_off(&self, message: MessageId) -> bool {
        self.lately.broken_off.lock().contains(&message)
    }

    /// Has the commands that make or change a reply here take turns, so that each sees what the one
    /// before it did.
    pub async fn lock_replies(&self, channel: ChannelId) -> OwnedMutexGuard<()> {
        let lock = self.lately.locks.lock().get_or_insert(channel, Arc::default).clone();
        lock.lock_owned().await
    }

    /// The newest request since the latest reply, of one asker or of any. It has left no post: it
    /// was stopped, is still waiting, or has had its reply deleted.
    pub async fn unanswered(
        self: &Arc<Self>,
        here: &ChannelContext,
        only_of: Option<UserId>,
    ) -> Result<Option<(TurnId, TurnRequest)>> {
        let channel = here.channel.id;
        let mut window = self.window(here.at()).await?;
        let refreshed_at = here.records.state.refreshed_at(channel);
        window.retain(|message| message.id > refreshed_at);
        let answered = self.services.store.latest_turn(channel).await?.unwrap_or_default();
        let is_meant = |asker: UserId| only_of.is_none_or(|own| own == asker);
        if let Some(requests) = self.lately.requests.lock().get(&channel) {
            let is_open = |(turn, request): &&(TurnId, TurnRequest)| {
                request.cause.is_none()
                    && *turn > answered
                    && turn.0 > refreshed_at.0
                    && is_meant(request.asker.id)
            };
            let mut found = requests.iter().rfind(is_open).cloned();
            if let Some((_, request)) = &mut found {
                request.triggers.retain(|&id| window.iter().any(|message| message.id == id));
            }
            return Ok(found);
        }
        // After a restart, only the messages tell.
        let is_open = |it: &&Arc<Message>| it.persona().is_none() && it.id.0 > answered.0;
        let answers_all = here.server.is_dm || !here.front()?.keeps_history();
        for message in window.iter().rev().take_while(is_open) {
            if !message.person().is_some_and(is_meant) {
                continue;
            }
            let lead = answers_all.then(|| here.lead().id);
            if let Some(persona) = self.addressed(here, message).await?.first().copied().or(lead) {
                let request = TurnRequest::unprompted(persona, &message.author);
                let turn = TurnId(self.services.clock.fresh_id().0);
                return Ok(Some((turn, TurnRequest { triggers: vec![message.id], ..request })));
            }
        }
        Ok(None)
    }
}
