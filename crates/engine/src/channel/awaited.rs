//! A persona has asked someone a question, so their next message needs no mention.

use jiff::{SignedDuration, Timestamp};
use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{
    Cause, ChannelId, Message, MessageId, PersonaId, Speaker, UserId, markup, text,
};
use tabane_reply::{closing_question, vocatives};

use super::Channels;
use crate::context::ChannelContext;
use crate::util::lru;

const ANSWER_WITHIN: SignedDuration = SignedDuration::from_mins(2);
/// Whoever is spoken to out of the blue is seldom there at the time.
const ANSWER_LATER_WITHIN: SignedDuration = SignedDuration::from_hours(12);
/// Models like to end on a question, so without a limit they would never let anyone go.
const MAX_IN_A_ROW: usize = 2;

#[derive(Clone, Copy, Default)]
struct Awaited {
    /// The message that asks, with who wrote it and until when it waits.
    question: Option<(MessageId, PersonaId, Timestamp)>,
    /// It has had its answer, which a proxy may yet post again.
    is_answered: bool,
    /// How many of this person's messages in a row have counted as answers.
    in_a_row: usize,
}

pub(crate) struct AwaitedAnswers(Mutex<LruCache<(ChannelId, UserId), Awaited>>);

impl Default for AwaitedAnswers {
    fn default() -> Self {
        Self(lru(20_000))
    }
}

impl Channels {
    /// Notes whether a persona's latest words to `asker` end on a question, and to whom.
    pub(super) fn note_question(
        &self,
        here: &ChannelContext,
        reply: &Message,
        asker: UserId,
        cause: Option<&Cause>,
    ) {
        let Some(persona) = reply.persona().filter(|_| !reply.text.is_empty()) else { return };
        let mut all = self.awaited.0.lock();
        if let Some(earlier) = all.peek_mut(&(reply.channel, asker)) {
            earlier.question = None;
        }
        // Whoever is spoken to out of the blue may well answer, whether or not they were asked anything.
        let is_approach = matches!(cause, Some(Cause::FollowUp(_) | Cause::Welcome { .. }));
        let question = if is_approach { Some("") } else { closing_question(&reply.text) };
        let Some(question) = question else { return };
        let mut asked = spoken_to(here, question);
        let pinged = reply.mentions.iter().map(|it| it.id);
        asked.extend(pinged.filter(|&id| question.contains(&markup::mention(id))));
        let is_to_all = matches!(cause, Some(Cause::Schedule { .. }));
        asked.extend((asked.is_empty() && !is_to_all).then_some(asker));

        let until = self.services.clock.now()
            + if is_approach { ANSWER_LATER_WITHIN } else { ANSWER_WITHIN };
        for person in asked {
            let awaited = all.get_or_insert_mut((reply.channel, person), Awaited::default);
            (awaited.question, awaited.is_answered) = (Some((reply.id, persona, until)), false);
        }
    }

    /// The persona whose question a message answers. One that `calls` a persona answers none.
    pub(super) fn persona_answered(
        &self,
        here: &ChannelContext,
        message: &Message,
        calls: bool,
    ) -> Option<PersonaId> {
        let mut all = self.awaited.0.lock();
        let awaited = all.get_mut(&(message.channel, message.person()?))?;
        let is_repost = message.speaker == Speaker::Proxy;
        let is_open = !std::mem::replace(&mut awaited.is_answered, true) || is_repost;
        let in_a_row = awaited.in_a_row.saturating_sub(usize::from(is_repost));
        let stands = |&(question, _, until): &(MessageId, PersonaId, Timestamp)| {
            self.services.clock.now() <= until
                && (here.records.state.refreshed_at(message.channel).next()..message.id)
                    .contains(&question)
                && self.windows.find(message.channel, question).is_some()
        };
        let is_answer =
            is_open && !calls && in_a_row < MAX_IN_A_ROW && !self.is_for_another(here, message);
        let persona = awaited.question.filter(stands).filter(|_| is_answer).map(|it| it.1);
        awaited.in_a_row = if persona.is_some() { in_a_row + 1 } else { 0 };
        persona.filter(|&id| here.is_present(id))
    }

    /// Whether a message mentions, replies to or opens with the name of someone who is no persona.
    pub(super) fn is_for_another(&self, here: &ChannelContext, message: &Message) -> bool {
        let bot = here.front().map(|front| front.own_account().id).unwrap_or_default();
        let is_other = |id: UserId| id != message.author.id && id != bot;
        let held = message.reply_to.and_then(|id| self.windows.find(message.channel, id));
        let answered = held.or(message.answered.clone());
        message.mentions.iter().any(|it| is_other(it.id))
            || ["<@&", "@everyone", "@here"].iter().any(|crowd| message.text.contains(crowd))
            || answered.is_some_and(|it| it.persona().is_none() && is_other(it.author.id))
            || spoken_to(here, &message.text).into_iter().any(is_other)
    }
}

/// Whom a sentence calls by their name, or by that of a character of theirs.
fn spoken_to(here: &ChannelContext, sentence: &str) -> Vec<UserId> {
    let named = |words: &str| {
        let mut people = here.records.people.called(words, here.settings());
        let words = text::key(words);
        let characters = here.characters().named_in(&words);
        people.extend(
            characters.filter(|it| text::key(&it.name).starts_with(&words)).map(|it| it.player),
        );
        people
    };
    vocatives(sentence).flat_map(named).collect()
}
