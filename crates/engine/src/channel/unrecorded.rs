//! Replies of ours that a fetch finds without a record: their posting was never confirmed, or the
//! process ended first. An erase finds a reply only by its record, so each gets one.

use tabane_domain::{Message, PersonaId, Speaker, TurnId};
use tabane_store::PostRecord;

use super::Channels;
use crate::Result;
use crate::context::ChannelContext;

/// How far before a reply the message that asked for it is looked for.
const LOOK_BACK: usize = 20;

impl Channels {
    /// Records a page's unrecorded replies under whoever presumably asked for them, or forgets them
    /// if one of those people has erased their data since.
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
                let triggers = self.presumed_triggers(here, reply, before).await?;
                found.extend((!triggers.is_empty()).then_some((reply, triggers)));
            }
        }
        if found.is_empty() {
            return Ok(());
        }
        let replies: Vec<_> = found.iter().map(|(reply, _)| *reply).collect();
        let askers: Vec<_> = found.iter().flat_map(|it| &it.1).map(|it| it.author.id).collect();
        let choices = store.privacy_choices(askers, &replies).await?;
        found.retain(|(reply, _)| !choices.is_removed(reply));
        let (erased, standing): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|(reply, triggers)| {
                triggers.iter().any(|it| choices.has_erased(it.author.id, reply.id))
            });
        let mut tx = store.write_quickly().await?;
        if !erased.is_empty() {
            let ids: Vec<_> = erased.iter().map(|(reply, _)| reply.id).collect();
            tx.forget_late_replies(at.server, &ids, &[]).await?;
        }
        for (reply, triggers) in standing.into_iter().filter(|_| here.is_stored()) {
            let turn = Some(TurnId(reply.id.0));
            let own = (reply.id, reply.speaker, triggers.first().and_then(|it| it.person()));
            let joined = triggers.iter().skip(1).map(|it| (it.id, Speaker::Member, it.person()));
            for (id, speaker, asker) in [own].into_iter().chain(joined) {
                let record = PostRecord { id, speaker, sprite: None, turn, asker };
                tx.record_post(at.server, at.channel, &record).await?;
            }
        }
        tx.commit().await
    }

    /// What a reply answers. A webhook's does not say, and is taken to answer the last run of
    /// messages that addressed its persona, or else whoever wrote last. Oldest first.
    async fn presumed_triggers<'a>(
        &self,
        here: &ChannelContext,
        reply: &'a Message,
        before: &'a [Message],
    ) -> Result<Vec<&'a Message>> {
        let in_page = || before.iter().find(|it| Some(it.id) == reply.reply_to);
        if let Some(answered) = reply.answered.as_deref().or_else(in_page)
            && answered.person().is_some()
        {
            return Ok(vec![answered]);
        }
        let mut triggers = Vec::new();
        for message in before.iter().rev() {
            if message.persona() == reply.persona() && !triggers.is_empty() {
                break;
            }
            let is_meant = |&persona: &PersonaId| Some(persona) == reply.persona();
            if message.person().is_some()
                && self.addressed(here, message).await?.iter().any(is_meant)
            {
                triggers.insert(0, message);
            }
        }
        if triggers.is_empty() {
            triggers.extend(before.iter().rfind(|it| it.person().is_some()));
        }
        Ok(triggers)
    }
}
