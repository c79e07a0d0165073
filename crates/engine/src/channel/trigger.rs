//! Which personas a message addresses.

use jiff::SignedDuration;
use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ChannelId, Message, PersonaId, Speaker, aside, markup, text};

use super::Channels;
use super::admission::Refusal;
use super::default_name::find_trigger;
use crate::Result;
use crate::context::ChannelContext;
use crate::request::TurnRequest;
use crate::util::lru;

const MAX_PERSONAS: usize = 3;
/// Whoever corrects an older message is waiting for no reply.
const EDITS_CALL_WITHIN: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Addressing {
    /// By mention, reply, trigger word, DM or auto-reply.
    AsWritten,
    /// Like a DM: the lead answers whatever names no other.
    Always,
    Persona(PersonaId),
    Nobody,
}

impl Channels {
    /// The turns that a message asks for, in the order in which the personas answer.
    pub(super) async fn requests(
        &self,
        here: &ChannelContext,
        message: &Message,
        addressing: Addressing,
    ) -> Result<Vec<TurnRequest>> {
        let Some(author) = message.person() else { return Ok(Vec::new()) };
        let mut personas = match addressing {
            Addressing::Nobody => return Ok(Vec::new()),
            Addressing::Persona(persona) => vec![persona],
            Addressing::AsWritten | Addressing::Always => self.addressed(here, message).await?,
        };
        // An aside is for the other players, so it reaches only a persona that it calls.
        let is_aside = aside::is_aside(&message.text);
        let asking = (!is_aside)
            .then(|| self.persona_answered(here, message, !personas.is_empty()))
            .flatten();
        if personas.is_empty() && (here.server.is_dm || addressing == Addressing::Always) {
            personas.push(asking.unwrap_or_else(|| here.lead().id));
        }
        let is_automatic = personas.is_empty();
        personas.extend(asking);
        if !is_aside {
            personas.extend(self.auto_replies.count(here, &personas));
        }

        let now = self.services.clock.now();
        let mut seen = std::collections::HashSet::new();
        personas.retain(|&id| {
            seen.insert(id) && !here.blocks(id, now).any(|block| block.user == author)
        });
        // Whoever happens to complete an auto-reply's count has called nobody, and a proxy's repost
        // only takes over the turn of an original that was admitted.
        let answers_all = here.setting(|it| it.auto_reply.as_ref()).is_some_and(|it| it.every == 1);
        let is_call =
            (!is_automatic || answers_all || asking.is_some()) && message.speaker != Speaker::Proxy;
        if is_call
            && !personas.is_empty()
            && let Err(refusal) = self.admit_call(here, author)
        {
            let (at, locale) = (here.at(), here.notice_locale(&message.text));
            match refusal {
                _ if is_automatic => {}
                Refusal::Roles => {
                    self.notices.post_throttled_for(Some(author), at, locale, refusal.phrase())
                }
                Refusal::Cooldown { is_repeat: true, .. } => {}
                Refusal::Cooldown { .. } => self.notices.post_soon(at, locale, refusal.phrase()),
            }
            return Ok(Vec::new());
        }
        let awaits_repost = self.last_reposts.is_likely_for(message);
        let request = |persona| TurnRequest {
            triggers: vec![message.id],
            is_automatic,
            awaits_repost,
            ..TurnRequest::unprompted(persona, &message.author)
        };
        Ok(personas.into_iter().take(MAX_PERSONAS).map(request).collect())
    }

    /// Whether an edit has made a recent message call a persona, as it did not `before`.
    pub(super) async fn is_called_by_edit(
        &self,
        here: &ChannelContext,
        before: Option<&Message>,
        edited: &Message,
    ) -> Result<bool> {
        let age = self.services.clock.now().duration_since(edited.id.sent_at());
        let Some(author) = edited.person() else { return Ok(false) };
        if age > EDITS_CALL_WITHIN
            || here.server.is_dm
            || self.lately.has_had_turn(edited.id)
            || !self.services.policy.admits(&here.server, author)
        {
            return Ok(false);
        }
        let did_call = match before {
            Some(before) => !self.addressed(here, before).await?.is_empty(),
            None => false,
        };
        Ok(!did_call && !self.addressed(here, edited).await?.is_empty())
    }

    /// The personas that a message mentions, replies to or names.
    pub(super) async fn addressed(
        &self,
        here: &ChannelContext,
        message: &Message,
    ) -> Result<Vec<PersonaId>> {
        let (bot, lead) = (here.front()?.own_account().id, here.lead().id);
        let replied_to = self.persona_replied_to(here, message).await?;
        let typed_at = markup::mention_forms(bot).iter().find_map(|it| message.text.find(it));
        // A reply lists its target's account among the mentions, whichever persona used it.
        let is_mentioned = message.mentions.iter().any(|it| it.id == bot)
            && (replied_to.is_none() || typed_at.is_some());

        let said = without_links_and_tags(&message.text);
        let personas = here.present().into_iter();
        let mut named: Vec<_> = personas
            .filter_map(|it| {
                let positions =
                    it.triggers.iter().filter_map(|word| find_trigger(&said, &text::key(word)));
                Some((positions.min()?, it.id))
            })
            .collect();
        named.sort_unstable();
        let replied_to = replied_to.map(|id| if here.is_present(id) { id } else { lead });
        let direct = replied_to.into_iter().chain(is_mentioned.then_some(lead));
        Ok(direct.chain(named.into_iter().map(|(_, id)| id)).collect())
    }

    async fn persona_replied_to(
        &self,
        here: &ChannelContext,
        message: &Message,
    ) -> Result<Option<PersonaId>> {
        let Some(target) = message.reply_to else { return Ok(None) };
        let persona = match (self.windows.find(here.channel.id, target), &message.answered) {
            (Some(held), _) => held.persona(),
            (None, Some(answered)) => answered.persona(),
            (None, None) => {
                let record = self.services.store.posts(here.channel.id, &[target]).await?.pop();
                record.and_then(|record| record.speaker.persona())
            }
        };
        Ok(persona.filter(|&id| here.records.setup.persona(id).is_some()))
    }
}

/// For each channel, the members' messages since a persona last spoke.
pub(crate) struct AutoReplies(Mutex<LruCache<ChannelId, u32>>);

impl Default for AutoReplies {
    fn default() -> Self {
        Self(lru(20_000))
    }
}

impl AutoReplies {
    /// Counts the messages that nobody answers, and gives a persona when its number is up.
    fn count(&self, here: &ChannelContext, answering: &[PersonaId]) -> Option<PersonaId> {
        let rule = here.setting(|it| it.auto_reply.as_ref()).filter(|rule| rule.every > 0)?;
        let mut counts = self.0.lock();
        let count = counts.get_or_insert_mut(here.channel.id, || 0);
        *count = if answering.is_empty() { (*count + 1) % rule.every } else { 0 };
        let persona = rule.persona.filter(|&id| here.is_present(id));
        (answering.is_empty() && *count == 0).then(|| persona.unwrap_or_else(|| here.lead().id))
    }
}

/// The folded text without links and tags: a persona's name inside a link or an emoji's name calls
/// nobody.
pub(super) fn without_links_and_tags(said: &str) -> String {
    let said = text::key(said);
    let (mut plain, mut rest) = (String::new(), said.as_str());
    while let Some(start) = ["http://", "https://"]
        .iter()
        .chain(&markup::EMOJI_OPENINGS)
        .filter_map(|it| rest.find(it))
        .min()
    {
        let (before, skipped) = rest.split_at(start);
        plain.extend([before, " "]);
        rest = skipped.trim_start_matches(|c: char| c.is_ascii_graphic() && c != '>');
    }
    plain + rest
}
