//! Telling someone what they missed in a channel.

use std::collections::BTreeMap;

use tabane_domain::{Message, MessageId, Phrase, refuse};
use tabane_prompt::note_taking::{digest_material, digest_request};

use super::NoteTaker;
use super::desk::Desk;
use crate::Result;
use crate::calls::{Call, Payer};
use crate::context::ChannelContext;
use crate::gather::{Away, missed};
use crate::request::Caller;

/// The most stored messages that are read, for a channel whose notes lag behind.
const MAX_MESSAGES: usize = 300;
/// The size of a digest that no model has written.
const PLAIN_TOKENS: usize = 800;

pub struct Digest {
    pub since: MessageId,
    /// Empty if nothing was missed.
    pub text: String,
    /// Why `text` is the material itself, and warnings about caps.
    pub remarks: Vec<Phrase>,
}

impl NoteTaker {
    /// What someone missed here `since`, or else since they last wrote. They pay for the call.
    pub async fn digest(
        &self,
        here: &ChannelContext,
        caller: &Caller,
        since: Option<MessageId>,
    ) -> Result<Digest> {
        if here.hides_past() {
            refuse!("channel-hides-past");
        }
        let (models, channel, reader) = (&self.services.models, here.channel.id, &caller.account);
        let window = self.channels.window(here.at()).await?;
        let model = here.model(models, here.records.setup.main_persona().id);
        let desk = Desk::new(self, here, model).await;
        let last_written = window.iter().rfind(|it| it.person() == Some(reader.id)).map(|it| it.id);
        let newest = MessageId(i64::MAX);
        let away = Away {
            user: reader.id,
            since: since.or(last_written),
            returned: newest,
            now: desk.now,
        };
        let missed = missed(desk.store, here, &desk.scope, away).await?;

        let mut messages = desk.store.messages_before(channel, newest, MAX_MESSAGES).await?;
        // What a chapter tells is not read again, unless it is in the window.
        let is_told = |it: &Message| {
            missed.chapters.iter().any(|told| (told.first..=told.last).contains(&it.id))
        };
        messages.retain(|it| it.id > desk.floor() && !is_told(it));
        let all = messages.into_iter().chain(window.iter().map(|it| Message::clone(it)));
        let first = missed.since.max(here.records.state.refreshed_at(channel));
        let all: BTreeMap<_, _> = all.filter(|it| it.id > first).map(|it| (it.id, it)).collect();
        let mut scene = desk.scene(desk.readable(&Vec::from_iter(all.into_values())).await?)?;
        let mut digest = Digest { since: missed.since, text: String::new(), remarks: Vec::new() };
        if scene.history.is_empty() && missed.chapters.is_empty() {
            return Ok(digest);
        }
        (scene.locale, scene.capacity.reply_tokens) = (caller.locale, desk.info.reply_tokens);
        (scene.asker, scene.story.missed) = (reader.clone(), Some(missed));

        if !model.is_starter() {
            let task = digest_request(&scene);
            let call = Call::encode(model.clone(), desk.info, &task.request, task.tokens).await;
            let completion = self.calls.complete(Payer { here, user: reader.id }, call).await?;
            digest.remarks = completion.warnings;
            match completion.text {
                Ok(text) => digest.text = text.trim().to_owned(),
                Err(failure) => digest.remarks.push(failure.into_phrase()),
            }
        }
        if digest.text.is_empty() {
            digest.text = digest_material(&scene, PLAIN_TOKENS).join("\n");
        }
        Ok(digest)
    }
}
