//! Fetching a channel's history, and bringing the store into line with it.

use std::collections::HashMap;

use super::windows::{HELD_MESSAGES, Standing};
use crate::domain::{Message, MessageId, Phrase, limits};
use crate::engine::{Engine, FrontError, Result, Site, log_failure};

/// How far back a long gap is filled by itself. `/memory history import` goes further.
const GAP_PAGES: usize = 20;

/// One fetch's worth of history.
#[derive(Debug, Default)]
pub struct Page {
    pub fetched: usize,
    pub added: usize,
    /// Where the next page ends. `None` at the channel's beginning.
    pub next: Option<MessageId>,
    /// Whether its oldest message was new to the store, so that older ones may be as well.
    begins_unknown: bool,
    messages: Vec<Message>,
}

impl Engine {
    /// Makes sure that the channel's window is held and current. With `store`, the channel is
    /// stored from now on. Gives why the history could not be read, if it could not.
    pub(super) async fn load_window(&self, site: &mut Site, store: bool) -> Result<Option<Phrase>> {
        let (at, windows) = (site.at(), &self.0.rooms.windows);
        let begins_storing = store && !site.is_stored();
        let is_current = match windows.standing(at) {
            _ if !site.front()?.keeps_history() => true,
            _ if begins_storing => false,
            Some(Standing::Whole) => true,
            Some(Standing::Partial) => windows.holds(at.channel),
            Some(Standing::Unread) | None => false,
        };
        let mut trouble = None;
        if !is_current {
            trouble = self.sync(site, store, true).await?;
        } else if begins_storing {
            self.begin_storing(site).await?;
        }
        if !windows.holds(at.channel) {
            let newest = MessageId(i64::MAX);
            windows.set(at, self.store().messages_before(at.channel, newest, HELD_MESSAGES).await?);
        }
        Ok(trouble)
    }

    /// Compares a stored channel with the front, unless that has been tried since the last gap.
    pub(super) async fn sync_if_stale(&self, site: &mut Site) -> Result<()> {
        let windows = &self.0.rooms.windows;
        if site.is_stored()
            && site.front()?.keeps_history()
            && windows.standing(site.at()).is_none()
        {
            self.sync(site, false, windows.holds(site.place.id)).await?;
        }
        Ok(())
    }

    pub(super) async fn begin_storing(&self, site: &mut Site) -> Result<()> {
        if !site.is_stored() {
            let mut tx = self.store().write_quickly().await?;
            tx.change_channel(site.server.id, &site.place, |record| record.is_stored = true)
                .await?;
            tx.commit().await?;
            *site = self.site(site.at()).await?;
        }
        Ok(())
    }

    async fn sync(&self, site: &mut Site, store: bool, hold: bool) -> Result<Option<Phrase>> {
        let (at, windows) = (site.at(), &self.0.rooms.windows);
        // Set first, so that a gap during the fetch takes it away again.
        windows.set_standing(
            at,
            if store || site.is_stored() { Standing::Whole } else { Standing::Partial },
        );
        let front = site.front()?.clone();
        let prepare = async {
            if store {
                self.begin_storing(site).await?;
            }
            self.lift_deleted_cuts(site).await
        };
        let (fetched, prepared) = tokio::join!(front.history(at, None), prepare);
        let page = match (fetched, prepared) {
            (Ok(fetched), Ok(())) => self.absorb(site, fetched, None, usize::MAX).await,
            (_, Err(failure)) => Err(failure),
            (Err(FrontError::Gone), _) => {
                self.remove_channel(at).await.and(Err(FrontError::Gone.into()))
            }
            (Err(FrontError::Refused(reason)), _) => {
                windows.set_standing(at, Standing::Unread);
                return Ok(Some(reason));
            }
        };
        let page = page.inspect_err(|_| windows.mark_stale(at))?;
        if let Some(before) = page.next.filter(|_| page.begins_unknown) {
            self.fill_gap(site, before).await?;
        }
        if hold {
            windows.set(at, page.messages);
        }
        *site = self.site(at).await?;
        Ok(None)
    }

    /// A marker that was deleted while we were away lifts its cut.
    async fn lift_deleted_cuts(&self, site: &mut Site) -> Result<()> {
        let at = site.at();
        while let Some(marker) = site.records.state.cuts.get(&at.channel).and_then(|cut| cut.marker)
        {
            if site.front()?.exists(at, marker).await.unwrap_or(true) {
                break;
            }
            let mut tx = self.store().write().await?;
            tx.lift_cuts(at.server, at.channel, &[marker]).await?;
            tx.commit().await?;
            *site = self.site(at).await?;
        }
        Ok(())
    }

    /// If more than a page was said while we were away, reads the rest in the background.
    async fn fill_gap(&self, site: &Site, mut before: MessageId) -> Result<()> {
        let at = site.at();
        let Some(known) = self.store().messages_before(at.channel, before, 1).await?.pop() else {
            return Ok(());
        };
        let engine = self.clone();
        self.run_in_background(async move {
            for _ in 0..GAP_PAGES {
                let page = log_failure(
                    "filling a gap",
                    engine.import_page(at, Some(before), usize::MAX).await,
                );
                match page.and_then(|page| page.next).filter(|&next| next > known.id) {
                    Some(next) => before = next,
                    None => break,
                }
            }
        });
        Ok(())
    }

    /// Takes in a fetched page: what is new or edited is stored, and what is missing is removed.
    pub(super) async fn absorb(
        &self,
        site: &Site,
        mut fetched: Vec<Message>,
        before: Option<MessageId>,
        most: usize,
    ) -> Result<Page> {
        let at = site.at();
        let has_older = fetched.len() >= limits::WINDOW_MESSAGES || fetched.len() > most;
        fetched.drain(..fetched.len().saturating_sub(most));
        let next = fetched.first().filter(|_| has_older).map(|message| message.id);
        let mut page = Page { fetched: fetched.len(), next, ..Page::default() };
        let present: Vec<_> = fetched.iter().map(|message| message.id).collect();
        page.messages = self.attribute(site, fetched).await?;
        if !site.is_stored() {
            return Ok(page);
        }

        let (first, end) = (next.unwrap_or_default(), before.unwrap_or(MessageId(i64::MAX)));
        let stored = self.store().messages_between(at.channel, first, end).await?;
        let stored: HashMap<_, _> =
            stored.into_iter().map(|message| (message.id, message)).collect();
        for message in &mut page.messages {
            // Only we can edit our own messages, and the store has them without any name in front.
            if let Some(own) = stored.get(&message.id).filter(|it| it.persona().is_some()) {
                *message = own.clone();
            }
        }
        let is_changed =
            |it: &&Message| stored.get(&it.id).is_none_or(|old| !old.texts().eq(it.texts()));
        let changed: Vec<_> = page.messages.iter().filter(is_changed).collect();
        let deleted: Vec<_> = stored.keys().copied().filter(|id| !present.contains(id)).collect();
        page.begins_unknown = page.messages.first().is_some_and(|it| !stored.contains_key(&it.id));
        if !changed.is_empty() || !deleted.is_empty() {
            let edited = changed.iter().filter(|message| stored.contains_key(&message.id)).count();
            let mut tx = self.store().write_quickly().await?;
            page.added = self.archive(site, &mut tx, &changed).await?.saturating_sub(edited);
            if !deleted.is_empty() {
                self.drop_from_memory(at, &deleted);
                tx.remove_messages(at.server, at.channel, &deleted).await?;
            }
            tx.commit().await?;
        }
        Ok(page)
    }
}
