//! Which messages go into the store, and how they leave it.

use std::collections::HashMap;

use tabane_domain::{ChannelId, ChannelRef, Message, MessageId, Origin, ServerId, Speaker};
use tabane_store::Tx;

use super::Channels;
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

impl Channels {
    /// Stores those of a stored channel's messages that retention and people's choices allow, and
    /// notes their authors. Gives how many were stored.
    pub(super) async fn archive(
        &self,
        here: &ChannelContext,
        tx: &mut Tx,
        messages: &[&Message],
    ) -> Result<usize> {
        if messages.is_empty() {
            return Ok(0);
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
        }
        Ok(retained.len())
    }

    /// Drops every copy that this process has in memory. The store is the caller's to change.
    pub fn forget_messages(&self, at: ChannelRef, ids: &[MessageId]) {
        self.windows.remove(at.channel, ids);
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
