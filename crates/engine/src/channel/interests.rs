//! Whether a persona joins talk that has not called it. The cheapest tests come first, and none calls a model.

use std::sync::{Arc, Weak};

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{Cause, Initiative, Message, Persona, PersonaId, Speaker, aside};
use tabane_search::{interests_in, touched_interest};
use tabane_store::Job;

use super::Channels;
use super::sync::Storing;
use crate::Result;
use crate::context::ChannelContext;
use crate::request::TurnRequest;
use crate::util::lru;

/// How many of people's messages must have followed a persona's last.
const SINCE_A_PERSONA: usize = 4;
/// A call counts as an answer to a post that is among so many of the newest messages.
const ANSWERED_WITHIN: usize = 10;

type Interests = Arc<Vec<String>>;

/// What each persona's description says that it likes, until that is edited.
pub(crate) struct KnownInterests(Mutex<LruCache<PersonaId, (Weak<Persona>, Interests)>>);

impl Default for KnownInterests {
    fn default() -> Self {
        Self(lru(2_000))
    }
}

impl Channels {
    pub fn interests_of(&self, persona: &Arc<Persona>) -> Interests {
        let version = Arc::downgrade(persona);
        if let Some((_, known)) =
            self.interests.0.lock().get(&persona.id).filter(|it| it.0.ptr_eq(&version))
        {
            return known.clone();
        }
        let texts = persona.attributes.iter().map(|it| &it.value).chain(&persona.prompt);
        let found = Arc::new(interests_in(texts.map(String::as_str)));
        self.interests.0.lock().put(persona.id, (version, found.clone()));
        found
    }

    /// The turn in which a persona may join in, if this message is a reason to. That uses up a try.
    pub(super) async fn joins_talk(
        self: &Arc<Self>,
        here: &mut ChannelContext,
        message: &Message,
    ) -> Result<Option<TurnRequest>> {
        let (store, now, author) =
            (&self.services.store, self.services.clock.now(), message.author.id);
        let Some(initiative) = here.initiative().filter(|_| message.speaker == Speaker::Member)
        else {
            return Ok(None);
        };
        let (level, settings) = (initiative.level, here.settings());
        if !settings.waking_hours.include(&now.to_zoned_datetime(settings.zone.time_zone())) {
            return Ok(None);
        }
        let Some((persona, interest)) = self.touched(here, initiative, message) else {
            return Ok(None);
        };
        let is_open = !aside::is_aside(&message.text)
            && !self.is_for_another(here, message)
            && !here.hides_past()
            && here.has_access(author)
            && here.blocks(persona, now).all(|block| block.user != author);
        if !is_open {
            return Ok(None);
        }
        let mut record = store.initiative(here.channel.id).await?;
        if !record.may_try(level, now)
            || !store.privacy_choices([author], &[]).await?.allows_initiative(author)
        {
            return Ok(None);
        }
        self.ensure_window(here, Storing::AsBefore).await?;
        let mut window = self.windows.get(here.channel.id).unwrap_or_default();
        window.retain(|it| it.id < message.id);
        let since_try = window.iter().filter(|it| it.id > record.tried_after).count();
        let mut newest = window
            .iter()
            .rev()
            .filter(|it| it.person().is_some() || it.persona().is_some())
            .take(SINCE_A_PERSONA);
        let is_early = !record.tries.is_empty() && since_try < level.pace().messages_between;
        if is_early || newest.any(|it| it.persona().is_some()) {
            return Ok(None);
        }
        record.note_try(now, message.id, None);
        let mut tx = store.write_quickly().await?;
        tx.save_initiative(here.at(), &record).await?;
        tx.commit().await?;
        Ok(Some(TurnRequest {
            triggers: vec![message.id],
            awaits_repost: self.last_reposts.is_likely_for(message),
            ..TurnRequest::caused_by(Cause::Interest(interest), persona, &message.author)
        }))
    }

    fn touched(
        &self,
        here: &ChannelContext,
        initiative: &Initiative,
        message: &Message,
    ) -> Option<(PersonaId, String)> {
        let mut personas = here.present();
        personas.retain(|it| initiative.persona.is_none_or(|chosen| chosen == it.id));
        let said = super::trigger::without_links_and_tags(&message.text);
        if !initiative.interests.is_empty() {
            let speaker = personas.first().map(|_| here.chosen_or_lead(initiative.persona).id)?;
            return Some((speaker, touched_interest(&initiative.interests, &said)?.clone()));
        }
        personas
            .into_iter()
            .find_map(|it| Some((it.id, touched_interest(&self.interests_of(it), &said)?.clone())))
    }

    /// Someone has called a persona. That answers what one has just said unasked, and may open a thread.
    pub(super) async fn note_call(&self, here: &ChannelContext) -> Result<()> {
        if here.initiative().is_none() {
            return Ok(());
        }
        let newest = self.windows.peek_end(here.channel.id, ANSWERED_WITHIN).unwrap_or_default();
        let since = newest.first().map(|message| message.id).unwrap_or_default();
        let mut tx = self.services.store.write_quickly().await?;
        tx.note_answered(here.channel.id, since).await?;
        tx.schedule(Job::follow_up(here.at()), self.services.clock.now() + super::FOLLOW_UP_EVERY)
            .await?;
        tx.commit().await
    }
}
