//! A local channel's whole past, page by page: its messages, notices and refreshes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use tabane_domain::{
    ChannelId, ChannelRef, Locale, Message, MessageId, Named, Origin, Provenance, TurnId,
};
use tabane_store::Notice;

use super::LocalServer;
use crate::Result;
use crate::front::{Post, PostFile};
use crate::util::log_failure;

const PAGE_ENTRIES: usize = 100;
const MAX_UNSTORED_NOTICES: usize = 100;

pub enum Entry {
    /// One that the window still holds, which alone can have reactions.
    Recent(Arc<Message>),
    Earlier(Arc<Message>),
    Notice(Notice),
    /// Its id is the refresh's moment.
    Refresh,
}

pub struct TranscriptPage {
    pub entries: BTreeMap<MessageId, Entry>,
    pub has_older: bool,
}

/// The newest notices that may not be stored, or that the store failed to take.
pub(super) type UnstoredNotices = VecDeque<(ChannelId, Notice)>;

impl LocalServer {
    /// The newest entries before `before`. A channel that is switched off has none.
    pub async fn transcript(&self, at: ChannelRef, before: MessageId) -> Result<TranscriptPage> {
        let (store, here) = (self.engine.store(), self.engine.context(at).await?);
        if !here.is_on() {
            return Ok(TranscriptPage { entries: BTreeMap::new(), has_older: false });
        }
        // The window has the reactions, and what may not be stored. Asking for it also waits for the
        // writes that are under way.
        let window = self.standing_window(at).await?;
        let wanted = PAGE_ENTRIES + 1;
        let stored = store.messages_before(at.channel, before, wanted).await?;
        let mut notices = store.notices_before(at.channel, before, wanted).await?;
        notices.extend(self.unstored_notices(at).await?);
        let refreshes = store.refreshes_before(at.channel, before, wanted).await?;

        // Later ones replace earlier ones: a roll is posted as a notice, and then stored as a message.
        let mut entries = BTreeMap::new();
        entries.extend(notices.into_iter().map(|it| (it.id, Entry::Notice(it))));
        entries.extend(refreshes.into_iter().map(|moment| (moment, Entry::Refresh)));
        entries.extend(stored.into_iter().map(|it| (it.id, Entry::Earlier(Arc::new(it)))));
        entries.extend(window.into_iter().map(|it| (it.id, Entry::Recent(it))));

        let mut newest = entries.into_iter().rev().filter(|(id, _)| *id < before);
        let entries = newest.by_ref().take(PAGE_ENTRIES).collect();
        Ok(TranscriptPage { entries, has_older: newest.next().is_some() })
    }

    /// The window, without what has been erased or forgotten.
    pub(super) async fn standing_window(&self, at: ChannelRef) -> Result<Vec<Arc<Message>>> {
        let mut window = self.engine.channels().window(at).await?;
        let messages: Vec<_> = window.iter().map(AsRef::as_ref).collect();
        let choices = self.engine.store().privacy_choices([], &messages).await?;
        window.retain(|message| !choices.is_removed(message));
        Ok(window)
    }

    /// Like the stored ones, they go when anyone here takes words back.
    async fn unstored_notices(&self, at: ChannelRef) -> Result<Vec<Notice>> {
        let withdrawals = self.engine.store().withdrawals().await?;
        let mut quoted = Provenance::default();
        quoted.add(Origin::Server(at.server));
        self.people.lock().keys().for_each(|&person| quoted.add(Origin::Person(person)));
        let mut held = self.unstored.lock();
        held.retain(|(_, notice)| !withdrawals.void(TurnId(notice.id.0), &quoted));
        Ok(held.iter().filter(|it| it.0 == at.channel).map(|it| it.1.clone()).collect())
    }

    pub(super) async fn keep_notice(&self, at: ChannelRef, id: MessageId, post: &Post) {
        let translated = |&locale: &Locale| Some((locale, post.phrase.as_ref()?.text(locale)));
        let notice = Notice {
            id,
            text: post.text.clone(),
            translations: Locale::ALL.iter().filter_map(translated).collect(),
            attachments: post.files.iter().map(PostFile::attachment).collect(),
        };
        if log_failure("storing a notice", self.store_notice(at, &notice).await) != Some(true) {
            let mut unstored = self.unstored.lock();
            if unstored.len() == MAX_UNSTORED_NOTICES {
                unstored.pop_front();
            }
            unstored.push_back((at.channel, notice));
        }
    }

    /// False if retention forbids it, or if it may be about someone who is hidden.
    async fn store_notice(&self, at: ChannelRef, notice: &Notice) -> Result<bool> {
        let (store, people) =
            (self.engine.store(), Vec::from_iter(self.people.lock().keys().copied()));
        let choices = store.privacy_choices(people.clone(), &[]).await?;
        if people.into_iter().any(|it| choices.is_hidden(it))
            || store.settings(at.server).await?.retention_days == 0
        {
            return Ok(false);
        }
        let mut tx = store.write_quickly().await?;
        tx.save_notice(at, notice).await?;
        tx.commit().await.map(|()| true)
    }

    pub(super) async fn drop_notice(&self, id: MessageId) -> Result<()> {
        self.unstored.lock().retain(|(_, notice)| notice.id != id);
        let mut tx = self.engine.store().write_quickly().await?;
        tx.delete_notice(id).await?;
        tx.commit().await
    }
}
