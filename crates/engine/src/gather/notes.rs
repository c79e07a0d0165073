//! The story, and the notes that are in a prompt whatever is asked.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{Capability, Layout, Message, MessageId, Note, NoteKind, UserId};
use tabane_prompt::{Missed, Participant, Scored, Story};
use tabane_store::Store;
use tabane_store::archive::Scope;
use tabane_store::notes::StandingNotes;

use super::Gatherer;
use crate::Result;
use crate::context::ChannelContext;
use crate::retrieval::RecallQuery;

/// How many of the newest are read. Older ones come back through recall, when they bear on a turn.
pub const OPEN_THREADS: usize = 12;
/// The same in a turn that is about what is still open.
const ALL_THREADS: usize = 200;
const LASTING_OF_ASKER: usize = 14;
const LASTING_OF_OTHERS: usize = 8;
/// The most chapters that someone is told they missed.
const MISSED_CHAPTERS: usize = 40;
/// How far back that goes for someone who has never written in the channel.
const NEWCOMER: SignedDuration = SignedDuration::from_hours(7 * 24);
/// Someone's greeting among this many messages before their question is part of their return.
const RETURN_MESSAGES: usize = 4;

/// Where the history begins, if the story must not change until that moves. In the `cached` layout
/// the story lies in the prefix, and the history shows what its newest chapters would tell.
pub(super) fn window_start(
    layout: Layout,
    history: &[Arc<Message>],
    last_start: MessageId,
) -> Option<MessageId> {
    history.first().filter(|_| layout == Layout::Cached).map(|first| first.id.max(last_start))
}

/// This channel's story, and the newest lasting notes about the participants.
pub(super) async fn standing(
    gatherer: &Gatherer,
    query: &RecallQuery<'_>,
    scope: &Scope,
    participants: &[Participant],
    window_start: Option<MessageId>,
) -> Result<(Story, Vec<Note>)> {
    let (here, store, channel) = (query.here, &gatherer.store, query.here.channel.id);
    if !here.allows(Capability::Notes) || scope.channels.is_empty() {
        return Ok(Default::default());
    }
    let has_story = here.settings().story_tokens > 0;
    let each = LASTING_OF_OTHERS.div_ceil(participants.len().saturating_sub(1).max(1));
    let most = |id| (id, if id == query.asker.id { LASTING_OF_ASKER } else { each });
    let people: Vec<_> = subjects(here, participants).map(most).collect();
    let wants_all_threads = tabane_search::speaks_of_what_is_open(query.text);
    let most_threads = if wants_all_threads { ALL_THREADS } else { OPEN_THREADS };
    let wanted = StandingNotes {
        server: here.server.id,
        among: &Vec::from_iter(scope.channels.keys().copied()),
        people: &people,
        threads: (channel, if has_story { most_threads } else { 0 }),
        // Someone who asks what is open gets it as of now, even if that costs the cache.
        window_start: window_start.filter(|_| !wants_all_threads).unwrap_or(MessageId(i64::MAX)),
    };
    let heard =
        gatherer.retrieval.heard_notes(here, scope, || store.standing_notes(&wanted)).await?;

    let is_told = |it: &Note| it.channel != channel || it.shown_from < wanted.window_start;
    let is_open = |it: &&Note| {
        it.kind == NoteKind::Open && is_told(it) && !heard.replacement(it.id).is_some_and(is_told)
    };
    let threads = heard.all().filter(|it| has_story && it.channel == channel).filter(is_open);
    let mut story = Story { threads: threads.cloned().collect(), ..Story::default() };
    story.threads.sort_by_key(Note::said_at);
    let older = story.threads.drain(..story.threads.len().saturating_sub(OPEN_THREADS)).collect();
    story.older_threads = wants_all_threads.then_some(older);
    if has_story {
        story.chapters = store.story(channel, scope.floor(channel), window_start).await?;
        story.chapters.retain(|chapter| scope.admits_chapter(chapter));
    }
    if tabane_search::asks_what_was_missed(query.text) {
        let now = query.now.to_zoned_datetime(here.settings().zone.time_zone());
        let returned = query.context.iter().rev().take(RETURN_MESSAGES).next_back();
        let returned = returned.map_or(scope.before, |message| message.id);
        let since = tabane_search::start_named_in(query.text, &now);
        let away = Away { user: query.asker.id, since, returned, now: query.now };
        story.missed = Some(missed(store, here, scope, away).await?);
    }
    Ok((story, heard.current().filter(|note| note.is_lasting()).cloned().collect()))
}

/// Those under whom notes may stand.
fn subjects(here: &ChannelContext, participants: &[Participant]) -> impl Iterator<Item = UserId> {
    let people = participants.iter().filter(|_| here.allows(Capability::Personalization));
    people.map(|participant| participant.person.account.id)
}

/// The newest lasting notes about the participants together with the recalled ones, which have their
/// scores. Oldest first.
pub(super) fn with_relevance(
    here: &ChannelContext,
    newest: Vec<Note>,
    recalled: &[Scored<Note>],
    participants: &[Participant],
) -> Vec<Scored<Note>> {
    let newest = newest.into_iter().map(|item| Scored { item, score: 0.0 });
    let recalled = recalled.iter().filter(|it| it.item.is_lasting()).cloned();
    let mut all: Vec<_> = recalled.chain(newest).collect();
    all.retain(|it| subjects(here, participants).any(|id| it.item.about == Some(id)));
    all.sort_by_key(|it| (it.item.said_at(), it.item.id));
    all.dedup_by_key(|it| it.item.id);
    all
}

/// Someone's absence from a channel.
pub(crate) struct Away {
    pub user: UserId,
    /// `None`: since they last wrote there before they `returned`.
    pub since: Option<MessageId>,
    pub returned: MessageId,
    pub now: Timestamp,
}

pub(crate) async fn missed(
    store: &Store,
    here: &ChannelContext,
    scope: &Scope,
    Away { user, since, returned, now }: Away,
) -> Result<Missed> {
    let since = match since {
        Some(since) => Some(since),
        None => store.last_message_by(here.at(), user, returned).await?,
    };
    let since = since.unwrap_or(MessageId::first_at(now - NEWCOMER));
    let mut chapters = Vec::new();
    if here.allows(Capability::Notes) {
        let newest = MessageId(i64::MAX);
        chapters = store.chapters_between(here.channel.id, since, newest, MISSED_CHAPTERS).await?;
        chapters.retain(|chapter| scope.admits_chapter(chapter));
    }
    Ok(Missed { since, chapters })
}
