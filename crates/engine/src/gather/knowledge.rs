//! Memories, recalled messages and lore.

use std::collections::HashMap;
use std::sync::Arc;

use tabane_domain::{Capability, Memory, Message, MessageId, Persona};
use tabane_prompt::lore::{Firing, Scan, clock_after};
use tabane_prompt::{Participant, Scored};
use tabane_store::archive::Scope;

use super::filter::PrivacyFilter;
use super::{GatherInput, Gatherer};
use crate::Result;
use crate::retrieval::{RecallQuery, Recalled};

pub(crate) fn recall_scope(query: &RecallQuery, before: MessageId) -> Scope {
    let RecallQuery { here, persona, now, .. } = *query;
    Scope { before, ..here.scope(&here.audible_channels(), here.blocked(persona.id, now), now) }
}

/// The older messages and the notes that bear on the query, each best first.
pub(super) async fn recalled(
    gatherer: &Gatherer,
    query: &RecallQuery<'_>,
    scope: &Scope,
) -> Result<Recalled> {
    let tokens = query.here.settings().recall_tokens;
    if !query.here.allows(Capability::Recall) || tokens == 0 || scope.channels.is_empty() {
        return Ok(Recalled::default());
    }
    gatherer.retrieval.recall(query, scope, tokens).await
}

/// The server's own memories and those about the participants, sorted by id.
pub(super) async fn memories(
    input: &GatherInput<'_>,
    filter: &PrivacyFilter<'_>,
    participants: &[Participant],
    said: &str,
) -> Result<Vec<Scored<Memory>>> {
    let GatherInput { gatherer, here, request, .. } = *input;
    let people = participants.iter().filter(|_| here.allows(Capability::Personalization));
    let people: Vec<_> = people.map(|participant| participant.person.account.id).collect();

    let mut unranked = Vec::new();
    if !people.is_empty() {
        unranked = gatherer.store.everywhere_memories(&people).await?;
    }
    unranked.extend(gatherer.store.borrowed_memories(here.server.id).await?);

    let state = &here.records.state;
    let scores = match state.memories.iter().any(Memory::is_learned) {
        true => state.relevance(said).await?,
        false => Vec::new(),
    };
    let mut reaches = HashMap::new();
    let mut is_heard = |memory: &Memory| {
        memory.is_for(request.persona)
            && memory.about.is_none_or(|person| people.contains(&person))
            && filter.allows_teacher_of(memory)
            && *reaches
                .entry((memory.reach, memory.is_learned()))
                .or_insert_with(|| here.may_hear_memory(memory))
    };
    let all = state
        .memories
        .iter()
        .chain(&unranked)
        .zip(scores.into_iter().chain(std::iter::repeat(0.0)));
    let mut heard: Vec<_> = all
        .filter(|(memory, _)| is_heard(memory))
        .map(|(it, score)| Scored { item: it.clone(), score })
        .collect();
    heard.sort_by_key(|memory| memory.item.id);
    Ok(heard)
}

pub(super) fn lore(
    input: &GatherInput,
    persona: &Persona,
    window: &[Arc<Message>],
    history: &[Arc<Message>],
    seed: u64,
) -> Firing {
    let book = &input.here.records.setup.lore;
    let scanned = &history[history.len().saturating_sub(book.reach())..];
    let characters = input.here.characters();
    let line = |message: &Arc<Message>| {
        let name = characters.speaking_in(message).unwrap_or(&message.author.name);
        format!("{name}: {}", message.said())
    };
    book.fire(&Scan {
        persona: persona.id,
        persona_name: &persona.name,
        user_name: &input.request.asker.name,
        messages: &scanned.iter().map(line).collect::<Vec<_>>(),
        clock: &clock_after(window),
        seed,
        context_tokens: input.info.context_tokens,
    })
}
