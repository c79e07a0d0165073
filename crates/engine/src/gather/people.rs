//! Who takes part in a turn, and how long the asker has been away.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{
    Account, Capability, Cause, Message, MessageId, Person, Speaker, UserId, text,
};
use tabane_prompt::{Participant, RECENT_MESSAGES};

use super::GatherInput;
use super::filter::PrivacyFilter;
use crate::Result;
use crate::context::ChannelContext;

/// The most participants who are only spoken of. The most recently named are taken.
const MAX_NAMED: usize = 20;
/// What someone wrote within this time is part of their return, and no sign that they were here.
const ONE_VISIT: SignedDuration = SignedDuration::from_hours(1);

/// Whom each message mentions or speaks of.
pub(super) type NamedPeople = BTreeMap<MessageId, Vec<UserId>>;

pub(super) fn named_in(here: &ChannelContext, window: &[Arc<Message>]) -> NamedPeople {
    let first_recent = window.iter().rev().take(RECENT_MESSAGES).next_back().map(|it| it.id);
    let named = |message: &Message| {
        let mut spoken_of = here.records.people.named_in(&message.text, here.settings());
        // Characters have no index, so only the newest messages are searched for them.
        if Some(message.id) >= first_recent {
            let said = text::fold(&message.text);
            spoken_of.extend(here.characters().named_in(&said).map(|it| it.player));
        }
        message.mentions.iter().map(|account| account.id).chain(spoken_of).collect::<Vec<_>>()
    };
    window.iter().map(|it| (it.id, named(it))).filter(|(_, people)| !people.is_empty()).collect()
}

/// Everyone whose privacy choice could matter, apart from the authors of messages.
pub(super) fn of_interest(input: &GatherInput, named: &NamedPeople) -> BTreeSet<UserId> {
    let state = &input.here.records.state;
    let teachers = state.memories.iter().filter_map(|memory| memory.taught_by);
    let conditioners = state.conditioning.iter().filter(|it| it.reason.is_some()).map(|it| it.by);
    let named = named.values().flatten().copied();
    teachers.chain(conditioners).chain(named).chain([input.request.asker.id]).collect()
}

/// The turn's participants. Those who wrote come first, each group by account id, so that the order
/// rarely changes.
pub(super) fn participants(
    input: &GatherInput,
    filter: &PrivacyFilter,
    history: &[Arc<Message>],
    named_in: &NamedPeople,
) -> Vec<Participant> {
    let (here, asker) = (input.here, &input.request.asker);
    // Whoever once added a timed post has no part in it.
    let is_asker_present =
        !filter.hides(asker.id) && !matches!(input.request.cause, Some(Cause::Schedule { .. }));
    let writers: BTreeSet<_> = history
        .iter()
        .filter_map(|it| it.person())
        .chain(is_asker_present.then_some(asker.id))
        .collect();
    let bot = here.front().ok().map(|front| front.own_account().id);
    let mut named = BTreeSet::new();
    for &user in history.iter().rev().filter_map(|message| named_in.get(&message.id)).flatten() {
        if named.len() < MAX_NAMED
            && !writers.contains(&user)
            && Some(user) != bot
            && !filter.hides(user)
        {
            named.insert(user);
        }
    }
    let participant = |(id, wrote): (UserId, bool)| {
        let known = here.records.people.get(id);
        let saved =
            known.filter(|_| here.allows(Capability::Personalization)).cloned().unwrap_or_default();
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
        let is_staff = here.front().is_ok_and(|front| front.is_staff(here.at(), id));
        Some(Participant { person: Person { account: account.clone(), ..saved }, wrote, is_staff })
    };
    let everyone = writers.iter().map(|&id| (id, true)).chain(named.iter().map(|&id| (id, false)));
    everyone.filter_map(participant).collect()
}

pub(super) async fn days_away(
    input: &GatherInput<'_>,
    window: &[Arc<Message>],
    now: Timestamp,
) -> Result<Option<i64>> {
    let GatherInput { gatherer, here, request, .. } = *input;
    let min_days = i64::from(here.settings().reunion_days);
    if min_days == 0 || request.triggers.is_empty() {
        return Ok(None);
    }
    let visit_began = MessageId::first_at(now - ONE_VISIT);
    let last_reply =
        window.iter().rfind(|it| it.persona().is_some()).map(|it| it.id).unwrap_or_default();
    let is_past =
        |it: &Message| it.id < visit_began.max(last_reply) && !request.triggers.contains(&it.id);
    let in_window = window
        .iter()
        .rfind(|it| it.person() == Some(request.asker.id) && is_past(it))
        .map(|it| it.id);
    let days_since = |seen: MessageId| now.duration_since(seen.sent_at()).as_hours() / 24;
    if in_window.is_some_and(|seen| days_since(seen) < min_days) {
        return Ok(None);
    }
    let stored = gatherer.store.last_seen(here.server.id, request.asker.id, visit_began).await?;
    Ok(stored.max(in_window).map(days_since).filter(|&days| days >= min_days))
}
