//! Memories, recalled messages, passages and lore.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Question, Veil};
use crate::domain::{
    Capability, ChannelId, Document, Memory, Message, MessageId, Passage, Persona, PersonaId, Reach,
};
use crate::engine::retrieval::{self, Query};
use crate::engine::{Engine, Result, Site};
use crate::prompt::lore::{Firing, Scan};
use crate::prompt::{Participant, Scored};
use crate::store::archive::Scope;

/// The stored channels that may be heard here, this one among them. Sorted.
pub(super) fn audible_channels(site: &Site) -> Vec<ChannelId> {
    let stored = site.records.state.channels.iter().filter(|(_, record)| record.is_stored);
    let mut channels: Vec<_> = stored.map(|(&id, _)| id).filter(|&id| site.may_hear(id)).collect();
    channels.sort_unstable();
    channels
}

pub fn recall_scope(query: &Query, before: MessageId) -> Scope {
    scope(query, &audible_channels(query.site), before)
}

fn scope(query: &Query, audible: &[ChannelId], before: MessageId) -> Scope {
    let Query { site, persona, now, .. } = *query;
    let expired = MessageId(site.oldest_kept(now).0 - 1);
    let bounded =
        audible.iter().map(|&channel| (channel, site.records.state.cut(channel).max(expired)));
    Scope {
        server: site.server.id,
        channels: bounded.collect(),
        without: super::blocked(site, persona, now),
        before,
    }
}

pub(super) async fn recalled(
    engine: &Engine,
    query: &Query<'_>,
    audible: &[ChannelId],
    before: MessageId,
) -> Result<Vec<Scored<Arc<Message>>>> {
    let tokens = query.site.settings().recall_tokens;
    if !query.site.allows(Capability::Recall) || tokens == 0 || audible.is_empty() {
        return Ok(Vec::new());
    }
    retrieval::messages(engine, query, &scope(query, audible, before), tokens).await
}

impl Site {
    pub fn documents_for(&self, persona: PersonaId) -> impl Iterator<Item = &Document> {
        let is_own = move |document: &&Document| document.persona.is_none_or(|own| own == persona);
        self.records.setup.documents.iter().filter(is_own).filter(|it| self.is_reached_by(it.reach))
    }
}

pub(super) async fn passages(
    engine: &Engine,
    query: &Query<'_>,
) -> Result<Vec<Scored<(String, Passage)>>> {
    let documents: Vec<_> = query.site.documents_for(query.persona.id).collect();
    if documents.is_empty() {
        return Ok(Vec::new());
    }
    let among: Vec<_> = documents.iter().map(|document| document.id).collect();
    let found = retrieval::passages(engine, query, &among).await?;
    let cited = found.into_iter().filter_map(|Scored { item: (id, passage), score }| {
        let name = documents.iter().find(|document| document.id == id)?.name.clone();
        Some(Scored { item: (name, passage), score })
    });
    Ok(cited.collect())
}

/// The server's own, and those about the participants. By id.
pub(super) async fn memories(
    question: &Question<'_>,
    veil: &Veil<'_>,
    participants: &[Participant],
    said: &str,
) -> Result<Vec<Scored<Memory>>> {
    let Question { engine, site, ask, .. } = *question;
    let people = participants.iter().filter(|_| site.allows(Capability::Personalization));
    let people: Vec<_> = people.map(|participant| participant.person.account.id).collect();

    let mut unranked = Vec::new();
    if !people.is_empty() {
        unranked = engine.store().everywhere_memories(&people).await?;
    }
    if site.server.id.is_playground()
        && let Some(home) = engine.store().records(site.server.id.home()).await?
    {
        let shared =
            home.state.memories.iter().filter(|it| it.reach == Reach::Server && it.about.is_none());
        unranked.extend(shared.cloned());
    }

    let state = &site.records.state;
    let scores = match state.memories.iter().any(Memory::is_learned) {
        true => state.relevance(said),
        false => Vec::new(),
    };
    let mut reaches = HashMap::new();
    let mut is_heard = |memory: &Memory| {
        memory.is_for(ask.persona)
            && memory.about.is_none_or(|person| people.contains(&person))
            && memory.taught_by.is_none_or(|teacher| !veil.hides(teacher))
            && *reaches.entry(memory.reach).or_insert_with(|| site.is_reached_by(memory.reach))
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
    question: &Question,
    persona: &Persona,
    history: &[Arc<Message>],
    seed: u64,
) -> Firing {
    let book = &question.site.records.setup.lore;
    let scanned = &history[history.len().saturating_sub(book.reach())..];
    let line = |message: &Arc<Message>| format!("{}: {}", message.author.name, message.said());
    book.fire(&Scan {
        persona: persona.id,
        persona_name: &persona.name,
        user_name: &question.ask.asker.name,
        messages: &scanned.iter().map(line).collect::<Vec<_>>(),
        seed,
        context_tokens: question.facts.context_tokens,
    })
}
