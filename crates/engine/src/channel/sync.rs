//! Fetching a channel's history, and bringing the store into line with it.

use std::collections::HashMap;
use std::sync::Arc;

use tabane_domain::{Message, MessageId, Phrase, limits};

use super::{Channels, Intake};
use crate::Result;
use crate::context::ChannelContext;
use crate::front::FrontError;
use crate::util::log_failure;
use crate::windows::{HELD_MESSAGES, SyncState};

/// How far back a long gap is filled by itself. `/memory history import` goes further.
const GAP_PAGES: usize = 20;
/// How many more pages a window is fetched in, if the first falls short of what is stored.
const EXTRA_PAGES: usize = 20;

/// One fetch's worth of history.
#[derive(Debug, Default)]
pub struct HistoryPage {
    pub fetched: usize,
    pub intake: Intake,
    /// Where the next page ends. `None` after an empty one, since a short one may not be the last.
    pub next: Option<MessageId>,
    /// Whether its oldest message was new to the store, so that older ones may be as well.
    begins_unknown: bool,
    messages: Vec<Message>,
}

/// Whether a channel whose window is loaded is stored from then on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storing {
    Begin,
    AsBefore,
}

impl Channels {
    /// Makes sure that the channel's window is held and current. Gives why the history could not be
    /// read, if it could not.
    pub(super) async fn ensure_window(
        self: &Arc<Self>,
        here: &mut ChannelContext,
        storing: Storing,
    ) -> Result<Option<Phrase>> {
        let (at, windows) = (here.at(), &self.windows);
        let begins_storing = storing == Storing::Begin && !here.is_stored();
        let is_current = match windows.sync_state(at) {
            _ if !here.front()?.keeps_history() => true,
            _ if begins_storing => false,
            Some(SyncState::Whole) => true,
            Some(SyncState::Partial) => windows.holds(at.channel),
            Some(SyncState::Unread | SyncState::Fetching { .. }) | None => false,
        };
        let mut trouble = None;
        if !is_current {
            match self.sync(here, storing).await? {
                Ok(newest) => windows.set(at, newest),
                Err(reason) => trouble = Some(reason),
            }
        } else if begins_storing {
            self.begin_storing(here).await?;
        }
        if !windows.holds(at.channel) {
            let newest = MessageId(i64::MAX);
            windows.set(
                at,
                self.services.store.messages_before(at.channel, newest, HELD_MESSAGES).await?,
            );
        }
        Ok(trouble)
    }

    /// [`Self::sync_unless_synced`], unless a fetch has failed since the last gap.
    pub(super) async fn sync_if_stale(self: &Arc<Self>, here: &mut ChannelContext) -> Result<()> {
        match self.windows.sync_state(here.at()) {
            Some(SyncState::Unread) => Ok(()),
            _ => self.sync_unless_synced(here).await,
        }
    }

    /// Compares a stored channel with the front, unless that has been done since the last gap.
    pub(super) async fn sync_unless_synced(
        self: &Arc<Self>,
        here: &mut ChannelContext,
    ) -> Result<()> {
        let windows = &self.windows;
        if here.is_stored() && here.front()?.keeps_history() && !windows.is_synced(here.at()) {
            let is_held = windows.holds(here.channel.id);
            if let Ok(newest) = self.sync(here, Storing::AsBefore).await?
                && is_held
            {
                windows.set(here.at(), newest);
            }
        }
        Ok(())
    }

    pub(super) async fn begin_storing(&self, here: &mut ChannelContext) -> Result<()> {
        if !here.is_stored() {
            let mut tx = self.services.store.write_quickly().await?;
            tx.change_channel(here.server.id, &here.channel, |record| record.is_stored = true)
                .await?;
            tx.commit().await?;
            *here = self.directory.context(here.at()).await?;
        }
        Ok(())
    }

    /// Fetches and reconciles the newest messages. Gives them, or why they may not be read.
    async fn sync(
        self: &Arc<Self>,
        here: &mut ChannelContext,
        storing: Storing,
    ) -> Result<std::result::Result<Vec<Message>, Phrase>> {
        let store = storing == Storing::Begin;
        let (at, windows) = (here.at(), &self.windows);
        // The state is set first, so that a gap during the fetch takes it away again.
        windows.set_sync_state(at, SyncState::Fetching { is_whole: store || here.is_stored() });
        let front = here.front()?.clone();
        let prepare = async {
            if store {
                self.begin_storing(here).await?;
            }
            self.lift_deleted_refreshes(here).await
        };
        let (fetched, prepared) = tokio::join!(front.history(at, None), prepare);
        let page = match (fetched, prepared) {
            (Ok(fetched), Ok(())) => self.absorb_newest(here, fetched).await,
            (_, Err(failure)) => Err(failure),
            (Err(FrontError::Gone), _) => {
                self.remove_channel(at).await.and(Err(FrontError::Gone.into()))
            }
            (Err(FrontError::Refused(reason)), _) => {
                windows.set_sync_state(at, SyncState::Unread);
                return Ok(Err(reason));
            }
        };
        let mut page = page.inspect_err(|_| windows.mark_stale(at))?;
        page.messages.extend(self.newest_imported(here).await?);
        if let Some(before) = page.next.filter(|_| page.begins_unknown) {
            self.fill_gap(here, before).await?;
        }

        *here = self.directory.context(at).await?;
        windows.mark_synced(at);
        Ok(Ok(page.messages))
    }

    /// Takes in the newest page, and more of them while it is short and older messages are stored.
    async fn absorb_newest(
        self: &Arc<Self>,
        here: &ChannelContext,
        fetched: Vec<Message>,
    ) -> Result<HistoryPage> {
        let mut page = self.absorb(here, fetched, None, usize::MAX).await?;
        for _ in 0..EXTRA_PAGES {
            let Some(before) = page.next.filter(|_| page.fetched < limits::WINDOW_MESSAGES) else {
                break;
            };
            let oldest = self.services.store.oldest_message(here.channel.id).await?;
            if oldest.is_none_or(|oldest| oldest >= before) {
                break;
            }
            let Ok(fetched) = here.front()?.history(here.at(), Some(before)).await else { break };
            let mut older = self.absorb(here, fetched, Some(before), usize::MAX).await?;
            older.fetched += page.fetched;
            older.messages.append(&mut page.messages);
            page = older;
        }
        Ok(page)
    }

    /// A marker that was deleted while we were away lifts its refresh.
    async fn lift_deleted_refreshes(&self, here: &mut ChannelContext) -> Result<()> {
        let at = here.at();
        while let Some(marker) =
            here.records.state.refreshes.get(&at.channel).and_then(|refresh| refresh.marker)
        {
            if here.front()?.exists(at, marker).await.unwrap_or(true) {
                break;
            }
            let mut tx = self.services.store.write().await?;
            tx.lift_refreshes(at.server, at.channel, &[marker]).await?;
            tx.commit().await?;
            *here = self.directory.context(at).await?;
        }
        Ok(())
    }

    /// If more than a page was said while we were away, reads the rest in the background.
    async fn fill_gap(
        self: &Arc<Self>,
        here: &ChannelContext,
        mut before: MessageId,
    ) -> Result<()> {
        let at = here.at();
        let Some(known) = self.services.store.messages_before(at.channel, before, 1).await?.pop()
        else {
            return Ok(());
        };
        let channels = self.clone();
        self.tasks.spawn_background(async move {
            for _ in 0..GAP_PAGES {
                let page = log_failure(
                    "filling a gap",
                    channels.import_page(at, Some(before), usize::MAX).await,
                );
                match page.and_then(|page| page.next).filter(|&next| next > known.id) {
                    Some(next) => before = next,
                    None => break,
                }
            }
        });
        Ok(())
    }

    /// Takes in a fetched page: what is new or edited is stored, and what is missing from the span
    /// that it covers is removed.
    pub(super) async fn absorb(
        self: &Arc<Self>,
        here: &ChannelContext,
        mut fetched: Vec<Message>,
        before: Option<MessageId>,
        max_messages: usize,
    ) -> Result<HistoryPage> {
        let (at, end) = (here.at(), before.unwrap_or(MessageId(i64::MAX)));
        fetched.drain(..fetched.len().saturating_sub(max_messages));
        let next = fetched.first().map(|message| message.id);
        let mut page = HistoryPage { fetched: fetched.len(), next, ..HistoryPage::default() };
        let present: Vec<_> = fetched.iter().map(|message| message.id).collect();
        page.messages = self.attribute(here, fetched).await?;
        page.intake.notices = page.fetched - page.messages.len();
        self.adopt_replies(here, &page.messages).await?;
        if !here.is_stored() {
            return Ok(page);
        }

        let first = match next {
            Some(first) => first,
            None => self.first_gone(here, end).await?,
        };
        let stored = self.services.store.messages_between(at.channel, first, end).await?;
        let stored: HashMap<_, _> =
            stored.into_iter().filter(|it| !it.is_imported).map(|it| (it.id, it)).collect();
        for message in &mut page.messages {
            // Only we can edit our own messages, and the store has them without any name in front.
            if let Some(own) = stored.get(&message.id).filter(|it| it.persona().is_some()) {
                *message =
                    Message { reactions: std::mem::take(&mut message.reactions), ..own.clone() };
            }
        }
        let (known, new): (Vec<_>, Vec<_>) =
            page.messages.iter().partition(|it| stored.contains_key(&it.id));
        page.intake.known = known.len();
        let edited: Vec<_> =
            known.into_iter().filter(|it| !stored[&it.id].texts().eq(it.texts())).collect();
        let deleted: Vec<_> = stored.keys().copied().filter(|id| !present.contains(id)).collect();
        page.begins_unknown = page.messages.first().is_some_and(|it| !stored.contains_key(&it.id));
        if new.is_empty() && edited.is_empty() && deleted.is_empty() {
            return Ok(page);
        }
        let mut tx = self.services.store.write_quickly().await?;
        let choices = tx.privacy_choices(&new).await?;
        tx.lock_for_withdrawing().await?;
        page.intake += self.archive(here, &mut tx, &new).await?;
        if page.intake.added > 0 {
            let is_stored =
                |it: &&&Message| !choices.is_removed(it) && !choices.is_hidden(it.author.id);
            let late: Vec<_> = new.iter().filter(is_stored).map(|it| (it.channel, it.id)).collect();
            tx.reopen_batches(&late).await?;
        }
        self.archive(here, &mut tx, &edited).await?;
        let shortened = edited.iter().filter(|it| stored[&it.id].loses_words_in(it));
        let shortened: Vec<_> = shortened.map(|message| message.id).collect();
        self.drop_requests_with(at.server, &mut tx, &shortened).await?;
        if !deleted.is_empty() {
            self.forget_messages(at, &deleted);
            tx.remove_messages(at.server, at.channel, &deleted).await?;
        }
        tx.commit().await?;
        edited.iter().for_each(|message| self.edit_copy(here, message));
        Ok(page)
    }

    /// From where on the stored messages before `end` are gone, given an empty page. That proves
    /// nothing by itself, so the front is asked about the newest and the oldest of them.
    async fn first_gone(&self, here: &ChannelContext, end: MessageId) -> Result<MessageId> {
        let (store, front, at) = (&self.services.store, here.front()?, here.at());
        let newest = store.messages_before(at.channel, end, 1).await?.pop().map(|it| it.id);
        let mut first = end;
        for id in newest.into_iter().chain(store.oldest_message(at.channel).await?) {
            if id >= first || front.exists(at, id).await.unwrap_or(true) {
                break;
            }
            first = id;
        }
        Ok(first)
    }
}
