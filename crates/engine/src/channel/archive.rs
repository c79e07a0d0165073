//! Which messages go into the store, and how they leave it.

use std::collections::HashMap;
use std::ops::AddAssign;
use std::sync::Arc;

use tabane_domain::{ChannelId, ChannelRef, Message, MessageId, Origin, ServerId, Speaker, UserId};
use tabane_store::{PostRecord, Tx};

use super::Channels;
use super::errand::Errand;
use crate::Result;
use crate::context::ChannelContext;

/// A message without NULs, which PostgreSQL refuses in text.
pub(super) fn sanitized(mut message: Message) -> Message {
    let texts = [&mut message.text, &mut message.author.name].into_iter();
    for text in texts.chain(&mut message.forwarded).chain(&mut message.embeds) {
        text.retain(|c| c != '\0');
    }
    message
}

/// What became of messages that were read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intake {
    pub added: usize,
    /// They were stored already.
    pub known: usize,
    /// They are older than the retention.
    pub expired: usize,
    /// Their authors are hidden, or have had them forgotten.
    pub private: usize,
    /// They are Discord's notices or ours.
    pub notices: usize,
}

impl AddAssign for Intake {
    fn add_assign(&mut self, other: Self) {
        self.added += other.added;
        self.known += other.known;
        self.expired += other.expired;
        self.private += other.private;
        self.notices += other.notices;
    }
}

impl Channels {
    /// Stores those of a stored channel's messages that retention and people's choices allow, and
    /// notes their authors.
    pub(super) async fn archive(
        &self,
        here: &ChannelContext,
        tx: &mut Tx,
        messages: &[&Message],
    ) -> Result<Intake> {
        if messages.is_empty() {
            return Ok(Intake::default());
        }
        let choices = tx.privacy_choices(messages).await?;
        let present = messages.iter().copied().filter(|message| !choices.is_removed(message));
        let (open, hidden): (Vec<_>, Vec<_>) =
            present.partition(|it| !choices.is_hidden(it.author.id));

        let members = open.iter().filter(|message| message.speaker == Speaker::Member);
        let authors: HashMap<_, _> =
            members.map(|message| (message.author.id, &message.author)).collect();
        let known = |id| here.records.people.get(id).map(|person| &person.account);
        let news: Vec<_> =
            authors.into_values().filter(|&author| known(author.id) != Some(author)).collect();
        tx.upsert_people(here.server.id, &news).await?;

        let oldest = here.oldest_retained(self.services.clock.now());
        let (retained, expired): (Vec<_>, Vec<_>) =
            open.into_iter().partition(|it| it.id >= oldest);
        if !hidden.is_empty() || !expired.is_empty() {
            self.windows.mark_partial(here.at());
        }
        if !retained.is_empty() {
            tx.save_messages(here.server.id, &retained).await?;
            if self.unnoted.add(here.channel.id, retained.len()) {
                tx.hurry_notes(&[here.channel.id]).await?;
                self.tasks.jobs.send_replace(());
            }
        }
        let (added, expired) = (retained.len(), expired.len());
        Ok(Intake {
            added,
            expired,
            private: messages.len() - added - expired,
            ..Intake::default()
        })
    }

    /// Takes in a member's roll that has been posted. Rolling alone does not have a channel stored: there it
    /// leaves only a record, by which a later fetch knows it from a notice.
    pub async fn note_roll(self: &Arc<Self>, here: &ChannelContext, roll: Message) -> Result<()> {
        let (at, id, speaker) = (here.at(), roll.id, roll.speaker);
        let record = PostRecord { id, speaker, asker: roll.person(), ..PostRecord::default() };
        if here.is_stored() || !here.front()?.keeps_history() {
            return self.store_post(at, record, roll).await;
        }
        let mut tx = self.services.store.write().await?;
        tx.change_channel(at.server, &here.channel, |_| {}).await?;
        tx.record_post(at.server, at.channel, &record).await?;
        tx.commit().await?;
        // A fetch that is under way may have taken it for a notice.
        self.windows.mark_stale(at);
        Ok(())
    }

    /// Gives a channel a row if a hidden member is proxied in it, so that the repost is recorded as
    /// theirs. A later fetch could not tell, and would store it.
    pub(super) async fn note_channel_of_hidden(
        &self,
        here: &mut ChannelContext,
        member: UserId,
    ) -> Result<()> {
        let store = &self.services.store;
        if !here.records.state.channels.contains_key(&here.channel.id)
            && store.privacy_choices([member], &[]).await?.is_hidden(member)
        {
            let mut tx = store.write_quickly().await?;
            tx.change_channel(here.server.id, &here.channel, |_| {}).await?;
            tx.commit().await?;
            *here = self.directory.context(here.at()).await?;
        }
        Ok(())
    }

    /// Drops the logged requests that hold these messages as they were before an edit.
    pub(super) async fn drop_requests_with(
        &self,
        server: ServerId,
        tx: &mut Tx,
        edited: &[MessageId],
    ) -> Result<()> {
        let origins: Vec<_> = edited.iter().copied().map(Origin::Message).collect();
        self.turn_log.drop_from(&origins);
        tx.drop_turn_logs_from(server, &origins).await
    }

    /// Passes an edit on to the message's copy atop the thread that it started, archived or not.
    pub(super) fn edit_copy(self: &Arc<Self>, here: &ChannelContext, edited: &Message) {
        let thread = here.lineage(edited.id.thread()).and_then(|it| it.thread);
        if thread.is_some_and(|it| it.parent == edited.channel) {
            let copy = edited.clone().into_thread();
            self.send(
                ChannelRef { channel: copy.channel, ..here.at() },
                Errand::Edited(copy.into()),
            );
        }
    }

    /// Drops every copy that this process has in memory. The store is the caller's to change.
    pub fn forget_messages(&self, at: ChannelRef, ids: &[MessageId]) {
        self.windows.remove(at.channel, ids);
        ids.iter().for_each(|id| self.windows.remove(id.thread(), &[id.twin()]));
        self.turn_log.drop_from(&ids.iter().copied().map(Origin::Message).collect::<Vec<_>>());
    }

    /// [`Self::forget_messages`] for a channel and its threads.
    pub fn forget_channels(&self, at: ChannelRef, threads: &[ChannelId]) {
        for &channel in threads.iter().chain([&at.channel]) {
            self.windows.forget(ChannelRef { channel, ..at });
            self.turn_log.drop_from(&[Origin::Channel(channel)]);
        }
    }

    /// [`Self::forget_messages`] for a whole server.
    pub fn forget_server(&self, server: ServerId) {
        self.windows.forget_server(server);
        self.turn_log.drop_from(&[Origin::Server(server)]);
    }

    /// Has each of the server's channels compared with the front before its next turn.
    pub fn mark_gap(&self, server: ServerId) {
        self.windows.mark_gap(server);
    }

    pub(super) async fn remove_channel(&self, at: ChannelRef) -> Result<()> {
        let removed = self.services.store.remove_channel(at.server, at.channel).await;
        self.forget_channels(at, removed.as_deref().unwrap_or_default());
        removed.map(drop)
    }
}
