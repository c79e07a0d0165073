//! Which messages go into the store, and how they leave it.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::domain::{ChannelId, Message, MessageId, Speaker};
use crate::engine::{At, Engine, Result, Site};
use crate::store::Tx;

/// PostgreSQL refuses a NUL in text.
pub(super) fn sanitized(mut message: Message) -> Message {
    let texts = [&mut message.text, &mut message.author.name].into_iter();
    for text in texts.chain(&mut message.forwarded).chain(&mut message.embeds) {
        text.retain(|c| c != '\0');
    }
    message
}

impl Engine {
    /// Stores those of a stored channel's messages that retention and people's choices allow, and
    /// notes their authors. Gives how many were stored.
    pub(super) async fn archive(
        &self,
        site: &Site,
        tx: &mut Tx,
        messages: &[&Message],
    ) -> Result<usize> {
        if messages.is_empty() {
            return Ok(0);
        }
        let withheld = tx.withheld(messages).await?;
        let present = messages.iter().copied().filter(|message| !withheld.is_removed(message));
        let (open, hidden): (Vec<_>, Vec<_>) =
            present.partition(|it| !withheld.is_hidden(it.author.id));

        let members = open.iter().filter(|message| message.speaker == Speaker::Member);
        let authors: HashMap<_, _> =
            members.map(|message| (message.author.id, &message.author)).collect();
        let known = |id| site.records.people.get(id).map(|person| &person.account);
        let news: Vec<_> =
            authors.into_values().filter(|&author| known(author.id) != Some(author)).collect();
        tx.meet(site.server.id, &news).await?;

        let oldest = site.oldest_kept(Timestamp::now());
        let (kept, expired): (Vec<_>, Vec<_>) = open.into_iter().partition(|it| it.id >= oldest);
        if !hidden.is_empty() || !expired.is_empty() {
            self.0.rooms.windows.mark_partial(site.at());
        }
        if !kept.is_empty() {
            tx.save_messages(site.server.id, &kept).await?;
        }
        Ok(kept.len())
    }

    pub(in crate::engine) fn drop_from_memory(&self, at: At, ids: &[MessageId]) {
        self.0.rooms.windows.remove(at.channel, ids);
        self.0.unwritten_turns.drop_holding(&ids.iter().map(|id| id.0).collect::<Vec<_>>());
    }

    pub(in crate::engine) fn drop_channels_from_memory(&self, at: At, threads: &[ChannelId]) {
        for &channel in threads.iter().chain([&at.channel]) {
            self.0.rooms.windows.forget(At { channel, ..at });
            self.0.unwritten_turns.drop_holding(&[channel.0]);
        }
    }

    pub(super) async fn remove_channel(&self, at: At) -> Result<()> {
        let removed = self.store().remove_channel(at.server, at.channel).await;
        self.drop_channels_from_memory(at, removed.as_deref().unwrap_or_default());
        removed.map(drop)
    }
}
