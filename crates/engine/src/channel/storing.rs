//! How a worker keeps the window and the store in step with posts, edits and deletions.

use tabane_domain::{Account, ChannelId, Message, MessageId, Speaker};
use tabane_store::PostRecord;

use super::sync::Storing;
use super::worker::Worker;
use crate::Result;
use crate::context::ChannelContext;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PostedBy {
    Turn,
    Command,
}

/// Whether a write waits for the disk, as one that a command acknowledges must.
pub(super) enum Durability {
    OnDisk,
    Quick,
}

impl Worker {
    pub(super) async fn store(
        &self,
        here: &ChannelContext,
        message: Option<&Message>,
        record: Option<&PostRecord>,
        durability: Durability,
    ) -> Result<()> {
        let (store, message) =
            (&self.channels.services.store, message.filter(|_| here.is_stored()));
        let record = record.filter(|_| here.records.state.channels.contains_key(&self.at.channel));
        if message.is_none() && record.is_none() {
            return Ok(());
        }
        let mut tx = match durability {
            Durability::OnDisk => store.write().await?,
            Durability::Quick => store.write_quickly().await?,
        };
        // Archiving comes first, as it takes the lock that comes before all others.
        self.channels.archive(here, &mut tx, message.as_slice()).await?;
        if let Some(record) = record {
            tx.record_post(self.at.server, self.at.channel, record).await?;
        }
        tx.commit().await
    }

    pub(super) async fn posted(
        &mut self,
        record: &PostRecord,
        message: Option<Box<Message>>,
        by: PostedBy,
    ) -> Result<()> {
        self.newest = self.newest.map(|newest| newest.max(record.id));
        let mut here = self.open_context().await?;
        if by == PostedBy::Command || message.is_some() && !here.is_stored() {
            self.channels.ensure_window(&mut here, Storing::Begin).await?;
        }
        if let Some(message) = message.as_ref().filter(|_| by == PostedBy::Command) {
            // It may be a reply that a command has edited.
            self.channels.edit_copy(&here, message);
            self.drop_requests_with(message.id).await?;
        }
        if let Some(message) = &message {
            self.channels.windows.put(Message::clone(message));
            let cause = self.turns.running().and_then(|(_, request)| request.cause.as_ref());
            record
                .asker
                .into_iter()
                .for_each(|asker| self.channels.note_question(&here, message, asker, cause));
        }
        let durability =
            if by == PostedBy::Command { Durability::OnDisk } else { Durability::Quick };
        self.store(&here, message.as_deref(), Some(record), durability).await
    }

    pub(super) async fn edited(&mut self, mut edit: Message) -> Result<()> {
        let Some(here) = self.known_context().await? else { return Ok(()) };
        let windows = &self.channels.windows;
        let before = self.held_or_stored(&here, edit.id).await?;
        before.iter().for_each(|before| edit.keep_speech_of(before));
        if before.as_ref().is_some_and(|before| before.texts().eq(edit.texts())) {
            return Ok(());
        }
        self.channels.follow_in_document(&here, &edit).await?;
        self.channels.edit_copy(&here, &edit);
        let has_had_turns = here.records.state.channels.contains_key(&self.at.channel);
        if has_had_turns && before.as_ref().is_none_or(|before| before.loses_words_in(&edit)) {
            self.drop_requests_with(edit.id).await?;
        }
        let Some(before) = before else {
            windows.revise(&edit);
            return self.answer_edit(here, None, &edit).await;
        };
        let author = current_author(&here, &before);
        let edited = Message { author, speaker: before.speaker, ..edit };
        windows.revise(&edited);
        self.store(&here, Some(&edited), None, Durability::Quick).await?;
        self.answer_edit(here, Some(&before), &edited).await
    }

    async fn drop_requests_with(&self, edited: MessageId) -> Result<()> {
        let mut tx = self.channels.services.store.write_quickly().await?;
        self.channels.drop_requests_with(self.at.server, &mut tx, &[edited]).await?;
        tx.commit().await
    }

    pub(super) async fn deleted(&mut self, ids: &[MessageId]) -> Result<()> {
        self.channels.forget_messages(self.at, ids);
        for id in self.turns.withdraw(ids).await {
            self.originals.owe_a_turn(id);
        }
        let threads = ids.iter().map(|id| id.thread());
        if !self.is_in_store(threads.chain([self.at.channel])).await? {
            return Ok(());
        }
        let mut tx = self.channels.services.store.write_in_bulk().await?;
        tx.remove_messages(self.at.server, self.at.channel, ids).await?;
        tx.commit().await
    }

    /// As for a deletion, but the thread's copy stays.
    pub(super) async fn moved(&mut self, id: MessageId) -> Result<()> {
        self.turns.withdraw(&[id]).await;
        self.channels.windows.remove(self.at.channel, &[id]);
        let mut tx = self.channels.services.store.write_quickly().await?;
        tx.delete_messages(&[id]).await?;
        tx.commit().await
    }

    pub(super) async fn record(&self, record: &PostRecord) -> Result<()> {
        if !self.is_in_store([self.at.channel]).await? {
            return Ok(());
        }
        let mut tx = self.channels.services.store.write_quickly().await?;
        tx.record_post(self.at.server, self.at.channel, record).await?;
        tx.commit().await
    }

    /// Whether the store knows any of these channels.
    async fn is_in_store(&self, channels: impl IntoIterator<Item = ChannelId>) -> Result<bool> {
        let records = self.channels.services.store.records(self.at.server).await?;
        Ok(records
            .is_some_and(|it| channels.into_iter().any(|id| it.state.channels.contains_key(&id))))
    }
}

/// Storing a message anew notes its author's name, which may have changed since it was written.
pub(super) fn current_author(here: &ChannelContext, message: &Message) -> Account {
    let known = here.records.people.get(message.author.id);
    let known = known.filter(|_| message.speaker == Speaker::Member);
    known.map_or(message.author.clone(), |person| person.account.clone())
}
