//! Finding the message that a link leads to.

use std::sync::Arc;
use std::time::Duration;

use tabane_domain::{ChannelId, ChannelRef, Message, MessageId, Speaker};

use super::Retrieval;
use crate::Result;
use crate::context::ChannelContext;

const FETCH_TIMEOUT: Duration = Duration::from_secs(3);

impl Retrieval {
    /// A message of a channel that may be heard. Its author's choices are the caller's to apply.
    pub(crate) async fn linked(
        &self,
        here: &ChannelContext,
        channel: ChannelId,
        id: MessageId,
    ) -> Result<Option<Arc<Message>>> {
        if !here.may_hear(channel) {
            return Ok(None);
        }
        let at = ChannelRef { server: here.server.id, channel };
        let mut found = self.windows.find_current(at, id);
        if found.is_none() && self.catch_up(here, [channel]).await.is_empty() {
            found = self.services.store.messages(&[id]).await?.pop().map(Arc::new);
        }
        // Anyone can put an open channel's id into the link to a private message.
        found = found.filter(|it| it.channel == channel);
        if found.is_none() {
            found = self.fetched(here, at, id).await?.map(Arc::new);
        }
        Ok(found.filter(|it| it.speaker != Speaker::Notice))
    }

    /// A message that is not stored, as most in #announcements are not. It stays so.
    async fn fetched(
        &self,
        here: &ChannelContext,
        at: ChannelRef,
        id: MessageId,
    ) -> Result<Option<Message>> {
        let (front, store) = (here.front()?, &self.services.store);
        if !front.keeps_history() {
            return Ok(None);
        }
        let page = front.history(at, Some(MessageId(id.0.saturating_add(1))));
        let Ok(Ok(page)) = tokio::time::timeout(FETCH_TIMEOUT, page).await else { return Ok(None) };
        let Some(mut message) = page.into_iter().rfind(|it| it.id == id) else { return Ok(None) };
        // A proxy's repost falls under its member's choices.
        if let Some(record) = store.posts(at.channel, &[id]).await?.pop() {
            message.speaker = record.speaker;
            if let Some(member) = message.person().and(record.asker) {
                message.author.id = member;
            }
        }
        // Only in a channel that has a row does a deletion reach the logged turns that quote it.
        if !here.records.state.channels.contains_key(&at.channel)
            && let Some(channel) = here.server.channels.get(&at.channel)
        {
            let mut tx = store.write_quickly().await?;
            tx.change_channel(at.server, channel, |_| {}).await?;
            tx.commit().await?;
        }
        Ok(Some(Message { answered: None, ..message }))
    }
}
