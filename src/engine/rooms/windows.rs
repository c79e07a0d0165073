//! The newest messages of recently active channels, kept current by events.

use std::collections::HashMap;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;

use crate::domain::{ChannelId, Message, MessageId, ServerId, limits};
use crate::engine::At;

const CACHED_WINDOWS: usize = 2_000;
/// Beyond the largest fetch limit, so that a deletion does not shorten the history.
pub(super) const HELD_MESSAGES: usize = limits::WINDOW_MESSAGES + 10;

/// Oldest first, without notices.
pub type Window = Vec<Arc<Message>>;

/// How a channel's stored messages compare with the front's. A channel with no standing has not
/// been compared since the last gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// The store holds the whole window, so an evicted one comes back without a fetch.
    Whole,
    /// Some of the window may not be stored.
    Partial,
    /// The fetch failed, and is tried again only for a turn.
    Unread,
}

pub struct Windows {
    held: Mutex<LruCache<ChannelId, (ServerId, Window)>>,
    standings: Mutex<HashMap<ServerId, HashMap<ChannelId, Standing>>>,
}

impl Default for Windows {
    fn default() -> Self {
        Self { held: crate::engine::lru(CACHED_WINDOWS), standings: Mutex::default() }
    }
}

impl Windows {
    pub fn get(&self, channel: ChannelId) -> Option<Window> {
        self.held.lock().get(&channel).map(|(_, window)| window.clone())
    }

    /// The last `count` messages, without keeping the window alive.
    pub fn peek_end(&self, channel: ChannelId, count: usize) -> Option<Window> {
        let held = self.held.lock();
        let (_, window) = held.peek(&channel)?;
        Some(window[window.len().saturating_sub(count)..].to_vec())
    }

    pub(super) fn holds(&self, channel: ChannelId) -> bool {
        self.held.lock().contains(&channel)
    }

    pub(super) fn find(&self, channel: ChannelId, id: MessageId) -> Option<Arc<Message>> {
        let held = self.held.lock();
        let (_, window) = held.peek(&channel)?;
        window.get(window.binary_search_by_key(&id, |message| message.id).ok()?).cloned()
    }

    /// [`Self::find`], unless the window may have missed an edit.
    pub fn find_current(&self, at: At, id: MessageId) -> Option<Arc<Message>> {
        self.find(at.channel, id).filter(|_| self.standing(at) == Some(Standing::Whole))
    }

    pub(super) fn set(&self, at: At, messages: impl IntoIterator<Item = Message>) {
        let mut window = Window::new();
        messages.into_iter().for_each(|message| insert(&mut window, message));
        self.held.lock().put(at.channel, (at.server, window));
    }

    /// Adds or replaces a message, if the channel's window is held.
    pub(super) fn put(&self, message: Message) {
        if let Some((_, window)) = self.held.lock().peek_mut(&message.channel) {
            insert(window, message);
        }
    }

    /// Replaces a message wherever the window has it, as the one answered too.
    pub(super) fn revise(&self, edited: &Message) {
        self.change(edited.channel, |window| {
            for message in window {
                if message.id == edited.id {
                    *message =
                        Arc::new(Message { answered: message.answered.clone(), ..edited.clone() });
                } else if message.reply_to == Some(edited.id) && message.answered.is_some() {
                    Arc::make_mut(message).answered =
                        Some(Arc::new(Message { answered: None, ..edited.clone() }));
                }
            }
        });
    }

    pub(super) fn remove(&self, channel: ChannelId, ids: &[MessageId]) {
        self.change(channel, |window| {
            window.retain(|message| !ids.contains(&message.id));
            for reply in
                window.iter_mut().filter(|it| it.reply_to.is_some_and(|id| ids.contains(&id)))
            {
                Arc::make_mut(reply).answered = None;
            }
        });
    }

    fn change(&self, channel: ChannelId, change: impl FnOnce(&mut Window)) {
        if let Some((_, window)) = self.held.lock().peek_mut(&channel) {
            change(window);
        }
    }

    pub(super) fn standing(&self, at: At) -> Option<Standing> {
        self.standings.lock().get(&at.server)?.get(&at.channel).copied()
    }

    pub(super) fn set_standing(&self, at: At, standing: Standing) {
        self.standings.lock().entry(at.server).or_default().insert(at.channel, standing);
    }

    pub(super) fn mark_partial(&self, at: At) {
        if self.standing(at) == Some(Standing::Whole) {
            self.set_standing(at, Standing::Partial);
        }
    }

    pub fn mark_stale(&self, at: At) {
        self.standings.lock().entry(at.server).or_default().remove(&at.channel);
    }

    pub fn mark_gap(&self, server: ServerId) {
        self.standings.lock().remove(&server);
    }

    pub fn forget(&self, at: At) {
        self.held.lock().pop(&at.channel);
        self.mark_stale(at);
    }

    pub fn forget_server(&self, server: ServerId) {
        let mut held = self.held.lock();
        let channels: Vec<_> =
            held.iter().filter(|(_, it)| it.0 == server).map(|(&id, _)| id).collect();
        channels.iter().for_each(|channel| drop(held.pop(channel)));
        self.mark_gap(server);
    }
}

fn insert(window: &mut Window, mut message: Message) {
    let find = |id| window.binary_search_by_key(&id, |held| held.id);
    if message.reply_to.is_some_and(|id| find(id).is_ok()) {
        message.answered = None;
    }
    match find(message.id) {
        Ok(place) => window[place] = Arc::new(message),
        Err(place) => window.insert(place, Arc::new(message)),
    }
    if window.len() > HELD_MESSAGES {
        window.remove(0);
    }
}
