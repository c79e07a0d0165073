//! All the reading that a prompt needs, and its one privacy filter: what comes out may be heard here.

mod attachments;
mod causes;
mod filter;
mod knowledge;
mod links;
mod notes;
mod people;
mod pictures;
mod queues;
mod reactions;
mod short_term;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use jiff::Timestamp;
use tabane_domain::{
    Capability, Cause, Conditioning, Layout, Message, MessageId, Persona, Provenance, Speaker,
    UserBlock, UserId,
};
use tabane_llm::ModelInfo;
use tabane_prompt::{Capacity, Scene};
use tabane_store::Store;
use tabane_store::archive::Scope;

use crate::Result;
use crate::clock::Clock;
use crate::context::ChannelContext;
use crate::request::TurnRequest;
use crate::retrieval::{RecallQuery, Recalled, Retrieval};
use crate::windows::{Window, Windows};
use filter::PrivacyFilter;

pub(crate) use attachments::{Attachments, NamedFile, named_files};
pub(crate) use knowledge::recall_scope;
pub use notes::OPEN_THREADS;
pub(crate) use notes::{Away, missed};
pub use pictures::Pictures;

pub(crate) struct Gatherer {
    pub store: Store,
    pub clock: Clock,
    pub windows: Arc<Windows>,
    pub retrieval: Arc<Retrieval>,
    pub pictures: Arc<Pictures>,
    pub attachments: Arc<Attachments>,
}

#[derive(Clone, Copy)]
pub(crate) struct GatherInput<'a> {
    pub gatherer: &'a Gatherer,
    pub here: &'a ChannelContext,
    pub request: &'a TurnRequest,
    pub info: &'a ModelInfo,
    pub layout: Layout,
    /// The note-taker keeps this channel's story, so no persona is asked for a summary.
    pub keeps_story: bool,
}

pub(crate) struct Gathered {
    /// The scene, without what depends on the model that will read it.
    pub scene: Scene,
    /// The origins of everything in the scene that somebody said.
    pub provenance: Provenance,
    /// The asker is hidden, so the scene holds what nobody else's turn may.
    pub is_private: bool,
}

pub(crate) async fn gather(input: &GatherInput<'_>, mut window: Window) -> Result<Gathered> {
    let GatherInput { gatherer, here, request, info, layout, keeps_story } = *input;
    let (now, setup) = (gatherer.clock.now(), &here.records.setup);
    let (persona, asker) = (here.persona(request.persona)?, &request.asker);
    let scope = here.scope(&here.audible_channels(), here.blocked(persona.id, now), now);
    let (short_terms, mut answered, ratings, agenda, followed_up) = tokio::try_join!(
        short_term::read(input, &scope, now),
        answered(gatherer, &window),
        reactions::ratings(input, &scope),
        causes::agenda(input),
        causes::followed_up(input, &scope)
    )?;

    let named = people::named_in(here, &window);
    let filter = {
        let all = window.iter().chain(answered.values()).chain(short_terms.messages());
        let messages: Vec<&Message> = all.map(AsRef::as_ref).collect();
        let people = people::of_interest(input, &named)
            .into_iter()
            .chain(reactions::people(&window, &ratings));
        let choices = gatherer.store.privacy_choices(people.collect::<Vec<_>>(), &messages).await?;
        let (blocked, replies_to_asker) =
            (here.blocked(persona.id, now), replies_to_asker(input, &messages).await?);
        // Only a turn that someone asks for at this moment may use what they keep from others.
        let asker = if request.cause.is_none() { asker.id } else { UserId::default() };
        PrivacyFilter { here, asker, blocked, choices, replies_to_asker }
    };
    window.retain(|message| filter.shows(message));
    reactions::filter(&mut window, &filter);
    answered.retain(|_, message| filter.shows(message));
    let history = history(input, &window, short_terms.window_start());

    let (said, first_asked) = match causes::subject(request, followed_up.as_ref()) {
        Some(subject) => (subject.to_owned(), history.len()),
        None => asked(request, &history),
    };
    let context = &history[..first_asked];
    let query =
        RecallQuery { here, text: &said, context, asker, persona, now, is_deliberate: false };
    let before = history.get(first_asked).map_or(MessageId(i64::MAX), |message| message.id);
    let seed = seed(here, context.last().map(|message| message.id), &said);

    let participants = people::participants(input, &filter, &history, &named);
    let scope = Scope { before, ..scope };
    let window_start = notes::window_start(layout, &history, short_terms.window_start());
    let replied_to =
        tabane_prompt::replied_to(&request.triggers, &history, &answered).map(|it| it.1);
    let (recalled, standing, consulted, links, memories, days_away, pictures, files) = tokio::join!(
        knowledge::recalled(gatherer, &query, &scope),
        notes::standing(gatherer, &query, &scope, &participants, window_start),
        gatherer.retrieval.consult(&query),
        links::linked(input, &filter, &history, replied_to),
        knowledge::memories(input, &filter, &participants, &said),
        people::days_away(input, &window, now),
        pictures::recent(input, &history, replied_to),
        attachments::recent(input, &history, replied_to, &said),
    );
    let Recalled { messages: recalled, notes } = recalled?;
    let (story, lasting) = standing?;
    let lasting = notes::with_relevance(here, lasting, &notes, &participants);
    let is_private = filter.choices.is_hidden(asker.id);
    let short_term = short_terms.show(&filter, &window);
    let channels = recalled.iter().map(|it| it.item.channel);
    let channels = channels.chain(notes.iter().map(|it| it.item.channel));
    let links = links?;
    let channels = channels.chain(links.iter().filter_map(|it| Some(it.message.as_ref()?.channel)));
    let channels: BTreeSet<_> =
        channels.chain(short_term.other_channels.iter().map(|it| it.channel)).collect();
    let note = here.setting(|it| it.note.as_ref()).or(persona.note.as_ref());

    // Every field is named, so that whoever adds one has to decide whether it is traced.
    let mut provenance = Provenance::default();
    let consulted = provenance.traced(consulted?);
    let scene = Scene {
        now,
        seed,
        layout,
        locale: here.locale,
        server: here.server.clone(),
        channel: here.channel.clone(),
        settings: setup.settings.clone(),
        persona: persona.clone(),
        personas: setup.personas.clone(),
        cast: here.cast().iter().map(|it| it.id).collect(),
        handed_over_by: request.handed_over_by.last().copied(),
        bot: here.front()?.own_account().id,
        roster: here.records.people.clone(),
        asker: asker.clone(),
        triggers: history
            .iter()
            .map(|it| it.id)
            .filter(|id| request.triggers.contains(id))
            .collect(),
        may_stay_silent: request.is_automatic
            || request.cause.as_ref().is_some_and(Cause::allows_silence),
        cause: request.cause.clone(),
        asker_zone: agenda.zone,
        continues: request.continues,
        was_cut_off: request.was_cut_off,
        draft: request.draft.clone(),
        channel_prompt: here.setting(|it| it.prompt.as_ref()).cloned(),
        note: note.or(setup.settings.note.as_ref()).cloned(),
        days_away: days_away?,
        hint: request.hint.clone(),
        descriptions: setup.descriptions.clone(),
        summary: short_term.summary,
        wants_summary: short_term.is_summary_due
            && !is_private
            && !keeps_story
            && request.cause.is_none(),
        window_start: short_terms.window_start(),
        channel_names: channels.into_iter().map(|id| (id, here.channel_name(id))).collect(),
        lore: knowledge::lore(input, persona, &window, &history, seed),
        blocks: provenance.traced(blocks(here, persona, now)),
        memories: provenance.traced(memories?),
        participants: provenance.traced(participants),
        other_channels: provenance.traced(short_term.other_channels),
        recalled: provenance.traced(recalled),
        notes: provenance.traced(notes),
        lasting: provenance.traced(lasting),
        story: provenance.traced(story),
        passages: consulted.passages,
        knowledge_base: consulted.base,
        links: provenance.traced(links),
        conditioning: provenance.traced(conditioning(&filter, persona)),
        ratings: provenance.traced(reactions::rated_replies(ratings, &filter)),
        reminders: provenance.traced(agenda.reminders),
        followed_up: provenance.traced(followed_up),
        history: provenance.traced(history),
        answered: provenance.traced(answered),
        // These are on messages that are traced above.
        files,
        sees_pictures: info.vision,
        pictures,
        // The planner fills these in.
        has_hourly_clock: false,
        capacity: Capacity::default(),
        sampling: Default::default(),
        preset: None,
        max_reply_chars: None,
        tools: Vec::new(),
    };
    Ok(Gathered { scene, provenance, is_private })
}

/// Those of these messages that are replies to the asker. `None` unless the channel hides its past.
async fn replies_to_asker(
    input: &GatherInput<'_>,
    messages: &[&Message],
) -> Result<Option<HashSet<MessageId>>> {
    let GatherInput { gatherer, here, request, .. } = *input;
    if !here.hides_past() {
        return Ok(None);
    }
    if request.cause.is_some() {
        return Ok(Some(HashSet::new()));
    }
    let replies: Vec<_> =
        messages.iter().filter(|it| it.persona().is_some()).map(|it| it.id).collect();
    let records = gatherer.store.posts(here.channel.id, &replies).await?.into_iter();
    Ok(Some(records.filter(|it| it.asker == Some(request.asker.id)).map(|it| it.id).collect()))
}

/// The text that the turn answers, and the position in `history` at which it begins.
fn asked(request: &TurnRequest, history: &Window) -> (String, usize) {
    // With no new message, the persona takes up the last thing that anyone said.
    let latest = history.iter().rfind(|it| it.person().is_some()).map(|it| it.id);
    let is_asked = |message: &Message| match request.triggers.is_empty() {
        true => Some(message.id) == latest,
        false => request.triggers.contains(&message.id),
    };
    let texts = history.iter().filter(|it| is_asked(it)).flat_map(|message| message.texts());
    let first = history.iter().position(|it| is_asked(it)).unwrap_or(history.len());
    (texts.collect::<Vec<_>>().join("\n"), first)
}

/// The window within the fetch limit. The trigger is in it, however much has been said since.
fn history(input: &GatherInput, window: &Window, start: MessageId) -> Window {
    let limit = input.here.settings().fetch_limit;
    let mut history = tabane_prompt::window(window, input.layout, limit, start).to_vec();
    let outside = &window[..window.len() - history.len()];
    if let Some(trigger) = outside.iter().find(|it| Some(&it.id) == input.request.triggers.last()) {
        history[0] = trigger.clone();
    }
    history
}

/// The messages that those of the window reply to.
async fn answered(
    gatherer: &Gatherer,
    window: &Window,
) -> Result<HashMap<MessageId, Arc<Message>>> {
    let mut found = HashMap::new();
    let mut missing = Vec::new();
    for reply in window.iter().filter(|message| message.persona().is_none()) {
        let Some(id) = reply.reply_to else { continue };
        let held = window
            .binary_search_by_key(&id, |message| message.id)
            .ok()
            .map(|position| &window[position]);
        match held.or(reply.answered.as_ref()) {
            Some(message) => drop(found.insert(id, message.clone())),
            None => missing.push(id),
        }
    }
    if !missing.is_empty() {
        found.extend(
            gatherer.store.messages(&missing).await?.into_iter().map(|it| (it.id, Arc::new(it))),
        );
    }
    let channel = window.first().map(|message| message.channel);
    found.retain(|_, message| {
        Some(message.channel) == channel && message.speaker != Speaker::Notice
    });
    Ok(found)
}

/// The scene's random seed. It is made from what a snapshot can know as well, so that a snapshot
/// rolls the same dice as the real turn.
fn seed(here: &ChannelContext, previous: Option<MessageId>, said: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    (here.channel.id, previous, said).hash(&mut hasher);
    hasher.finish()
}

fn blocks(here: &ChannelContext, persona: &Persona, now: Timestamp) -> Vec<UserBlock> {
    let shown = here.blocks(persona.id, now).filter(|_| here.allows(Capability::UserBlocking));
    let heard = |block: &UserBlock| UserBlock {
        reason: block.reason.clone().filter(|_| block.origin.is_none_or(|it| here.may_hear(it))),
        ..block.clone()
    };
    shown.map(heard).collect()
}

/// The persona's rewards and punishments. Counts are for the whole server. Reasons were said aloud,
/// and surface only where their channel may.
fn conditioning(filter: &PrivacyFilter, persona: &Persona) -> Vec<Conditioning> {
    let here = filter.here;
    let entries = here.records.state.conditioning.iter();
    let own =
        entries.filter(|it| it.persona == persona.id && here.allows(Capability::Conditioning));
    let heard = |entry: &Conditioning| Conditioning {
        reason: entry
            .reason
            .clone()
            .filter(|_| !filter.hides(entry.by) && here.may_hear(entry.channel)),
        ..entry.clone()
    };
    own.map(heard).collect()
}
