//! Who is behind a message that a front can only tell to be ours, or a webhook's.

use std::sync::Arc;

use tabane_domain::{Message, Speaker, text};
use tabane_reply::own_label;

use super::Channels;
use super::archive::sanitized;
use crate::Result;
use crate::context::ChannelContext;

impl Channels {
    /// Says who is behind our own messages and proxies' reposts, and leaves notices out.
    pub(super) async fn attribute(
        &self,
        here: &ChannelContext,
        messages: Vec<Message>,
    ) -> Result<Vec<Message>> {
        let all = messages.iter().flat_map(|it| it.answered.as_deref().into_iter().chain([it]));
        let unclear = all
            .filter(|it| matches!(it.speaker, Speaker::Ours | Speaker::Webhook | Speaker::Notice));
        let (copies, own): (Vec<_>, Vec<_>) = unclear.partition(|it| it.id != it.original_id());
        let parent = here.channel.thread.map(|thread| thread.parent).unwrap_or_default();
        let mut records = Vec::new();
        for (channel, unclear) in [(here.channel.id, own), (parent, copies)] {
            if !unclear.is_empty() {
                let ids: Vec<_> = unclear.iter().map(|message| message.original_id()).collect();
                records.extend(self.services.store.posts(channel, &ids).await?);
            }
        }
        let (setup, people) = (&here.records.setup, &here.records.people);
        let front = here.front()?;
        let own_id = front.own_account().id;
        let attribute = |mut message: Message| {
            if let Some(record) = records.iter().find(|record| record.id == message.original_id()) {
                (message.speaker, message.sprite) = (record.speaker, record.sprite.clone());
                if let (Speaker::Proxy | Speaker::Event | Speaker::Roll, Some(person)) =
                    (record.speaker, record.asker)
                {
                    message.author.id = person;
                    message.author.handle =
                        people.get(person).map(|it| it.account.handle.clone()).unwrap_or_default();
                }
            } else if message.speaker == Speaker::Ours {
                // A message of ours without a record goes by its name. The bot's account is the
                // main persona's.
                let named = setup
                    .personas
                    .iter()
                    .find(|it| text::key(&it.name) == text::key(&message.author.name));
                let persona = if message.author.id == own_id {
                    Some(setup.main_persona().id)
                } else {
                    named.map(|it| it.id)
                };
                message.speaker = persona.map_or(Speaker::Webhook, Speaker::Persona);
            }
            if let Some(persona) = message.persona().and_then(|id| setup.persona(id)) {
                message.text =
                    own_label(&message.text, &persona.name).map_or(message.text, |it| it.1);
                message.author.name.clone_from(&persona.name);
            }
            let lacks_nickname = match message.speaker {
                Speaker::Member => !front.knows_name_of(here.at(), message.author.id),
                speaker => matches!(speaker, Speaker::Event | Speaker::Roll),
            };
            if let Some(person) = people.get(message.author.id).filter(|_| lacks_nickname) {
                message.author = person.account.clone();
            }
            Some(sanitized(message)).filter(|message| message.speaker != Speaker::Notice)
        };
        let whole = |mut message: Message| {
            let answered = message.answered.take().map(Arc::unwrap_or_clone);
            message.answered =
                answered.and_then(attribute).map(|it| Arc::new(Message { answered: None, ..it }));
            attribute(message)
        };
        let mut messages: Vec<_> = messages.into_iter().filter_map(whole).collect();
        self.restore_speech(here, &mut messages).await?;
        Ok(messages)
    }
}
