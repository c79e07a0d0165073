//! Replies of ours that a fetch finds without a record: their posting was never confirmed, or the
//! process ended first. An erase finds a reply only by its record, so each gets one.

use tabane_domain::{Message, TurnId, UserId};
use tabane_store::PostRecord;

use super::Channels;
use crate::Result;
use crate::context::ChannelContext;

/// How far before a reply the message that asked for it is looked for.
const LOOK_BACK: usize = 20;

impl Channels {
    /// Records a page's unrecorded replies under whoever presumably asked for them, or forgets them
    /// if that person has erased their data since.
    pub(super) async fn adopt_replies(
        &self,
        here: &ChannelContext,
        page: &[Message],
    ) -> Result<()> {
        let (store, at) = (&self.services.store, here.at());
        let is_reply = |it: &Message| it.persona().is_some() && it.id == it.original_id();
        let ids: Vec<_> = page.iter().filter(|it| is_reply(it)).map(|it| it.id).collect();
        if ids.is_empty() {
            return Ok(());
        }
        let recorded = store.posts(at.channel, &ids).await?;
        let mut found = Vec::new();
        for (index, reply) in page.iter().enumerate() {
            if is_reply(reply) && recorded.iter().all(|record| record.id != reply.id) {
                let before = &page[index.saturating_sub(LOOK_BACK)..index];
                let asker = self.presumed_asker(here, reply, before).await?;
                found.extend(asker.map(|asker| (reply, asker)));
            }
        }
        let (replies, askers): (Vec<_>, Vec<_>) = found.iter().copied().unzip();
        if replies.is_empty() {
            return Ok(());
        }
        let choices = store.privacy_choices(askers, &replies).await?;
        found.retain(|(reply, _)| !choices.is_removed(reply));
        let (erased, standing): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|(reply, asker)| choices.has_erased(*asker, reply.id));
        let mut tx = store.write_quickly().await?;
        if !erased.is_empty() {
            let ids: Vec<_> = erased.iter().map(|(reply, _)| reply.id).collect();
            tx.forget_late_replies(at.server, &ids, &[]).await?;
        }
        for (reply, asker) in standing.into_iter().filter(|_| here.is_stored()) {
            let (id, speaker, turn) = (reply.id, reply.speaker, Some(TurnId(reply.id.0)));
            let record = PostRecord { id, speaker, sprite: None, turn, asker: Some(asker) };
            tx.record_post(at.server, at.channel, &record).await?;
        }
        tx.commit().await
    }

    /// Whom a reply answers; or since a webhook's does not say, who last addressed a persona; or
    /// else who last wrote.
    async fn presumed_asker(
        &self,
        here: &ChannelContext,
        reply: &Message,
        before: &[Message],
    ) -> Result<Option<UserId>> {
        let in_page = || before.iter().find(|it| Some(it.id) == reply.reply_to);
        if let Some(asker) = reply.answered.as_deref().or_else(in_page).and_then(Message::person) {
            return Ok(Some(asker));
        }
        let by_people = || before.iter().rev().filter(|it| it.person().is_some());
        for message in by_people() {
            if !self.addressed(here, message).await?.is_empty() {
                return Ok(message.person());
            }
        }
        Ok(by_people().find_map(Message::person))
    }
}
