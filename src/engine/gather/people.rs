//! Who takes part in a turn, and how long the asker has been away.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::{Question, Veil};
use crate::domain::{Account, Capability, Message, MessageId, Person, Speaker, UserId};
use crate::engine::{Result, Site};
use crate::prompt::Participant;

/// Of those who are only spoken of, the most recently named.
const MOST_NAMED: usize = 20;
/// What someone wrote within this time is part of their return, and no sign that they were here.
const ONE_VISIT: SignedDuration = SignedDuration::from_hours(1);

/// Whom each message mentions or speaks of.
pub(super) type Named = BTreeMap<MessageId, Vec<UserId>>;

pub(super) fn named_in(site: &Site, window: &[Arc<Message>]) -> Named {
    let saved_too = site.allows(Capability::Personalization);
    let named = |message: &Message| {
        let spoken_of = site.records.people.named_in(&message.text, saved_too);
        message.mentions.iter().map(|account| account.id).chain(spoken_of).collect::<Vec<_>>()
    };
    window.iter().map(|it| (it.id, named(it))).filter(|(_, people)| !people.is_empty()).collect()
}

/// Everyone whose privacy choice could matter, apart from the authors of messages.
pub(super) fn of_interest(question: &Question, named: &Named) -> BTreeSet<UserId> {
    let state = &question.site.records.state;
    let teachers = state.memories.iter().filter_map(|memory| memory.taught_by);
    let conditioners = state.conditioning.iter().filter(|it| it.reason.is_some()).map(|it| it.by);
    let named = named.values().flatten().copied();
    teachers.chain(conditioners).chain(named).chain([question.ask.asker.id]).collect()
}

/// Those who wrote come first, each group by account id, so that the order rarely changes.
pub(super) fn participants(
    question: &Question,
    veil: &Veil,
    history: &[Arc<Message>],
    named_in: &Named,
) -> Vec<Participant> {
    let (site, asker) = (question.site, &question.ask.asker);
    let writers: BTreeSet<_> =
        history.iter().filter_map(|it| it.person()).chain([asker.id]).collect();
    let bot = site.front().ok().map(|front| front.own_account().id);
    let mut named = BTreeSet::new();
    for &user in history.iter().rev().filter_map(|message| named_in.get(&message.id)).flatten() {
        if named.len() < MOST_NAMED
            && !writers.contains(&user)
            && Some(user) != bot
            && !veil.hides(user)
        {
            named.insert(user);
        }
    }
    let participant = |(id, wrote): (UserId, bool)| {
        let known = site.records.people.get(id);
        let saved =
            known.filter(|_| site.allows(Capability::Personalization)).cloned().unwrap_or_default();
        let as_author =
            history.iter().rfind(|it| it.author.id == id && it.speaker == Speaker::Member);
        let as_mentioned = || history.iter().flat_map(|it| &it.mentions).rfind(|it| it.id == id);
        let as_proxy = || history.iter().map(|it| &it.author).rfind(|it| it.id == id);
        let account: &Account = as_author
            .map(|message| &message.author)
            .or(known.map(|person| &person.account))
            .or(Some(asker).filter(|asker| asker.id == id))
            .or_else(as_mentioned)
            .or_else(as_proxy)?;
        Some(Participant { person: Person { account: account.clone(), ..saved }, wrote })
    };
    let everyone = writers.iter().map(|&id| (id, true)).chain(named.iter().map(|&id| (id, false)));
    everyone.filter_map(participant).collect()
}

pub(super) async fn days_away(
    question: &Question<'_>,
    window: &[Arc<Message>],
    now: Timestamp,
) -> Result<Option<i64>> {
    let Question { engine, site, ask, .. } = *question;
    let least = i64::from(site.settings().reunion_days);
    if least == 0 || ask.triggers.is_empty() {
        return Ok(None);
    }
    let visit_began = MessageId::first_at(now - ONE_VISIT);
    let last_reply =
        window.iter().rfind(|it| it.persona().is_some()).map(|it| it.id).unwrap_or_default();
    let is_past =
        |it: &Message| it.id < visit_began.max(last_reply) && !ask.triggers.contains(&it.id);
    let in_window =
        window.iter().rfind(|it| it.person() == Some(ask.asker.id) && is_past(it)).map(|it| it.id);
    let days_since = |seen: MessageId| now.duration_since(seen.sent_at()).as_hours() / 24;
    if in_window.is_some_and(|seen| days_since(seen) < least) {
        return Ok(None);
    }
    let stored = engine.store().last_seen(site.server.id, ask.asker.id, visit_began).await?;
    Ok(stored.max(in_window).map(days_since).filter(|&days| days >= least))
}
