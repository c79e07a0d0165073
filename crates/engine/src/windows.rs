//! The newest messages of recently active channels, kept current by events.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ChannelId, ChannelRef, Message, MessageId, ReactionChange, ServerId, limits};

use crate::util::lru;

const CACHED_WINDOWS: usize = 2_000;
/// The messages in a window: more than the largest fetch limit, so that a deletion does not shorten
/// the history.
pub(crate) const HELD_MESSAGES: usize = limits::WINDOW_MESSAGES + 10;

/// A channel's newest messages, oldest first, without notices.
pub type Window = Vec<Arc<Message>>;

/// How a channel's stored messages compare with the front's. A channel with no state has not
/// been compared since the last gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SyncState {
    /// The store holds the whole window, so an evicted one comes back without a fetch.
    Whole,
    /// Some of the window may not be stored.
    Partial,
    /// The comparison is under way. It ends as `Whole`, unless something has not been stored.
    Fetching { is_whole: bool },
    /// The fetch failed, and is tried again only for a turn.
    Unread,
}

/// How the document that mirrors a channel compares with the front. One with no state has not been
/// compared since the last gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DocumentState {
    Fetching,
    Current,
    /// The fetch failed at that moment.
    Unread(Instant),
}

pub(crate) struct Windows {
    held: Mutex<LruCache<ChannelId, (ServerId, Window)>>,
    sync_states: Mutex<HashMap<ServerId, HashMap<ChannelId, SyncState>>>,
    document_states: Mutex<HashMap<ServerId, HashMap<ChannelId, DocumentState>>>,
}

impl Default for Windows {
    fn default() -> Self {
        Self {
            held: lru(CACHED_WINDOWS),
            sync_states: Mutex::default(),
            document_states: Mutex::default(),
        }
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

    pub fn holds(&self, channel: ChannelId) -> bool {
        self.held.lock().contains(&channel)
    }

    pub fn find(&self, channel: ChannelId, id: MessageId) -> Option<Arc<Message>> {
        let held = self.held.lock();
        let (_, window) = held.peek(&channel)?;
        window.get(window.binary_search_by_key(&id, |message| message.id).ok()?).cloned()
    }

    /// [`Self::find`], unless the window may have missed an edit.
    pub fn find_current(&self, at: ChannelRef, id: MessageId) -> Option<Arc<Message>> {
        self.find(at.channel, id).filter(|_| self.sync_state(at) == Some(SyncState::Whole))
    }

    pub fn set(&self, at: ChannelRef, messages: impl IntoIterator<Item = Message>) {
        let mut window = Window::new();
        messages.into_iter().for_each(|message| insert(&mut window, message));
        self.held.lock().put(at.channel, (at.server, window));
    }

    /// Adds or replaces a message, if the channel's window is held.
    pub fn put(&self, message: Message) {
        if let Some((_, window)) = self.held.lock().peek_mut(&message.channel) {
            insert(window, message);
        }
    }

    /// Replaces a message wherever the window has it, as the one answered too.
    pub fn revise(&self, edited: &Message) {
        self.change(edited.channel, |window| {
            for message in window {
                if message.id == edited.id {
                    let (answered, reactions) =
                        (message.answered.clone(), message.reactions.clone());
                    *message = Arc::new(Message { answered, reactions, ..edited.clone() });
                } else if message.reply_to == Some(edited.id) && message.answered.is_some() {
                    Arc::make_mut(message).answered =
                        Some(Arc::new(Message { answered: None, ..edited.clone() }));
                }
            }
        });
    }

    pub fn react(&self, channel: ChannelId, id: MessageId, change: &ReactionChange) {
        self.change(channel, |window| {
            if let Ok(position) = window.binary_search_by_key(&id, |message| message.id) {
                Arc::make_mut(&mut window[position]).change_reactions(change);
            }
        });
    }

    pub fn remove(&self, channel: ChannelId, ids: &[MessageId]) {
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

    pub fn sync_state(&self, at: ChannelRef) -> Option<SyncState> {
        self.sync_states.lock().get(&at.server)?.get(&at.channel).copied()
    }

    pub fn set_sync_state(&self, at: ChannelRef, sync_state: SyncState) {
        self.sync_states.lock().entry(at.server).or_default().insert(at.channel, sync_state);
    }

    /// Whether the store has been brought into line with the front since the last gap.
    pub fn is_synced(&self, at: ChannelRef) -> bool {
        matches!(self.sync_state(at), Some(SyncState::Whole | SyncState::Partial))
    }

    pub fn mark_partial(&self, at: ChannelRef) {
        self.change_sync_state(at, |state| match state {
            SyncState::Whole => SyncState::Partial,
            SyncState::Fetching { .. } => SyncState::Fetching { is_whole: false },
            other => other,
        });
    }

    /// Ends a comparison. After a gap during it, the channel stays without a state.
    pub fn mark_synced(&self, at: ChannelRef) {
        self.change_sync_state(at, |state| match state {
            SyncState::Fetching { is_whole: true } => SyncState::Whole,
            SyncState::Fetching { is_whole: false } => SyncState::Partial,
            other => other,
        });
    }

    fn change_sync_state(&self, at: ChannelRef, change: fn(SyncState) -> SyncState) {
        let mut states = self.sync_states.lock();
        if let Some(state) = states.get_mut(&at.server).and_then(|it| it.get_mut(&at.channel)) {
            *state = change(*state);
        }
    }

    pub fn document_state(&self, at: ChannelRef) -> Option<DocumentState> {
        self.document_states.lock().get(&at.server)?.get(&at.channel).copied()
    }

    pub fn begin_document_fetch(&self, at: ChannelRef) {
        let mut states = self.document_states.lock();
        states.entry(at.server).or_default().insert(at.channel, DocumentState::Fetching);
    }

    /// After a gap during the fetch, the document stays without a state.
    pub fn end_document_fetch(&self, at: ChannelRef, has_worked: bool) {
        let mut states = self.document_states.lock();
        if let Some(state) = states.get_mut(&at.server).and_then(|it| it.get_mut(&at.channel)) {
            *state = if has_worked {
                DocumentState::Current
            } else {
                DocumentState::Unread(Instant::now())
            };
        }
    }

    pub fn mark_stale(&self, at: ChannelRef) {
        self.sync_states.lock().entry(at.server).or_default().remove(&at.channel);
        self.document_states.lock().entry(at.server).or_default().remove(&at.channel);
    }

    pub fn mark_gap(&self, server: ServerId) {
        self.sync_states.lock().remove(&server);
        self.document_states.lock().remove(&server);
    }

    pub fn forget(&self, at: ChannelRef) {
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
        Ok(position) => {
            // Only a fetch knows of reactions, and it sets a whole window.
            message.reactions.clone_from(&window[position].reactions);
            window[position] = Arc::new(message);
        }
        Err(position) => window.insert(position, Arc::new(message)),
    }
    if window.len() > HELD_MESSAGES {
        window.remove(0);
    }
}
