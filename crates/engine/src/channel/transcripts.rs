//! A transcript lives in its message, which a front always reports without it.

use std::sync::Arc;

use tabane_domain::{Message, MessageId};

use super::Channels;
use super::listening::HeardFor;
use super::storing::current_author;
use super::sync::Storing;
use super::worker::Worker;
use crate::Result;
use crate::context::ChannelContext;

impl Channels {
    /// Gives voice messages that come from the front, and those that they answer, their words back.
    pub(super) async fn restore_speech(
        &self,
        here: &ChannelContext,
        messages: &mut [Message],
    ) -> Result<()> {
        let all = messages.iter().flat_map(|it| it.answered.as_deref().into_iter().chain([it]));
        let voiced = all.filter(|it| it.recording().is_some());
        let ids: Vec<_> = voiced.flat_map(|it| [it.id, it.original_id()]).collect();
        if ids.is_empty() {
            return Ok(());
        }
        // The window also has what may not be stored.
        let mut known = self.services.store.messages(&ids).await?;
        for held in self.windows.get(here.channel.id).unwrap_or_default() {
            let both = held.answered.iter().chain([&held]);
            known.extend(both.filter(|it| ids.contains(&it.id)).map(|it| Message::clone(it)));
        }
        let restore = |message: &mut Message| {
            let own = [message.id, message.original_id()];
            known
                .iter()
                .filter(|it| own.contains(&it.id))
                .for_each(|it| message.keep_speech_of(it));
        };
        for message in messages {
            restore(message);
            if let Some(answered) = message.answered.as_mut().filter(|it| ids.contains(&it.id)) {
                restore(Arc::make_mut(answered));
            }
        }
        Ok(())
    }
}

impl Worker {
    /// Adds a recording's words to its message, unless that has gone since.
    pub(super) async fn heard(
        &mut self,
        recorded: &Message,
        words: &str,
        purpose: HeardFor,
    ) -> Result<()> {
        let channels = self.channels.clone();
        let Some(mut here) = self.known_context().await? else { return Ok(()) };
        let with_words = |message: &Message| {
            let mut heard = Message { answered: None, ..message.clone() };
            heard.add_transcript(words);
            heard
        };
        let may_call = purpose == HeardFor::Triggers;
        if may_call
            && channels.is_called_by_edit(&here, Some(recorded), &with_words(recorded)).await?
        {
            channels.ensure_window(&mut here, Storing::Begin).await?;
        }
        let Some(before) = self.held_or_stored(&here, recorded.id).await? else {
            // It may be an old one that is known only as what a reply answers.
            channels.windows.revise(&with_words(recorded));
            return Ok(());
        };

        let heard = Message { author: current_author(&here, &before), ..with_words(&before) };
        channels.windows.revise(&heard);
        channels.edit_copy(&here, &heard);
        channels.follow_in_document(&here, &heard).await?;
        if here.is_stored() {
            let mut tx = channels.services.store.write_quickly().await?;
            channels.archive(&here, &mut tx, &[&heard]).await?;
            tx.commit().await?;
        }
        if may_call { self.answer_edit(here, Some(&before), &heard).await } else { Ok(()) }
    }

    pub(super) async fn held_or_stored(
        &self,
        here: &ChannelContext,
        id: MessageId,
    ) -> Result<Option<Message>> {
        Ok(match self.channels.windows.find(self.at.channel, id) {
            Some(held) => Some(Message::clone(&held)),
            None if here.is_stored() => self.channels.services.store.messages(&[id]).await?.pop(),
            None => None,
        })
    }
}
