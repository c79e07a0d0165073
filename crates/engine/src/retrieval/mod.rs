//! Finding the older messages and the passages that bear on a turn.
//!
//! [`tabane_search`] decides what to look up and how it ranks, and the store answers. A search of
//! messages is three to seven statements, each of a bounded size however many are stored.

mod catch_up;
mod documents;
mod embedding;
mod find;
mod find_notes;
mod linked;
mod notes;

use std::collections::HashMap;
use std::sync::Arc;

use jiff::SignedDuration;
use tabane_domain::{Account, ChannelRef, DocumentId, Message, Passage, Persona, Shared, markup};
use tabane_prompt::Scored;
use tabane_search::{Corrections, MessageSearch, PassageSearch, QueryInput, Ranked};
use tabane_store::archive::{Library, Scope};

use crate::Result;
use crate::calls::Calls;
use crate::context::ChannelContext;
use crate::services::Services;
use crate::windows::Windows;
use catch_up::UrgentQueue;
use embedding::{Embedding, EmbeddingState};

pub(crate) use catch_up::Urgent;
pub(crate) use documents::Consulted;
pub use find_notes::{FoundNote, FoundNotes, NoteQuery};
pub(crate) use notes::Recalled;

const SIMILAR_MESSAGES: usize = 400;
const SIMILAR_PASSAGES: usize = 50;
/// What a follow-up can refer to: so many messages, no older than this.
const CONTEXT_MESSAGES: usize = 4;
/// What a message brings back whose words are all said here all the time. Its matches are much alike,
/// and no cache can serve them.
const VAGUE_MESSAGES: usize = 3;
const VAGUE_NOTES: usize = 1;
const CONTEXT_AGE: SignedDuration = SignedDuration::from_hours(6);

/// What is asked, and by whom.
#[derive(Clone, Copy)]
pub(crate) struct RecallQuery<'a> {
    pub here: &'a ChannelContext,
    /// The messages being answered, as typed, or a tool's query.
    pub text: &'a str,
    /// The history before them, oldest first, for follow-ups such as "and when was that?".
    pub context: &'a [Arc<Message>],
    pub asker: &'a Account,
    /// The persona addressed. Its name and trigger words say nothing of the topic.
    pub persona: &'a Persona,
    pub now: jiff::Timestamp,
    /// It is a search made on purpose, in which bare keywords count as a question.
    pub is_deliberate: bool,
}

impl RecallQuery<'_> {
    /// The search that the text asks for. `None` for small talk.
    fn read(&self) -> Option<tabane_search::Query> {
        let is_recent = |it: &&Arc<Message>| self.now.duration_since(it.id.sent_at()) < CONTEXT_AGE;
        let recent = self.context.iter().rev().take(CONTEXT_MESSAGES).take_while(is_recent);
        let context: Vec<_> = recent.map(|it| it.text.as_str()).collect();

        tabane_search::Query::read(QueryInput {
            text: self.text,
            context: &context,
            continues: self.context.last().is_some_and(|it| it.person() == Some(self.asker.id)),
            asker: Some(self.asker.id),
            addressee: &self.addressee().iter().map(String::as_str).collect::<Vec<_>>(),
            now: &self.now.to_zoned_datetime(self.here.settings().zone.time_zone()),
            is_deliberate: self.is_deliberate,
        })
    }

    fn is_small_talk(&self) -> bool {
        let names = self.addressee();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        self.read().is_none() && !tabane_search::Query::is_asked_in(self.text, &names)
    }

    fn addressee(&self) -> Vec<String> {
        let bot = self.here.front().ok().map(|front| front.own_account().id);
        let names = [&self.persona.name].into_iter().chain(&self.persona.triggers).cloned();
        bot.into_iter().flat_map(markup::mention_forms).chain(names).collect()
    }
}

pub struct Retrieval {
    services: Shared<Services>,
    windows: Arc<Windows>,
    calls: Arc<Calls>,
    embeddings: EmbeddingState,
    urgent: UrgentQueue,
}

impl Retrieval {
    pub(crate) fn new(
        services: Shared<Services>,
        windows: Arc<Windows>,
        calls: Arc<Calls>,
        urgent: UrgentQueue,
    ) -> Self {
        Self { services, windows, calls, embeddings: EmbeddingState::default(), urgent }
    }

    /// The recalled messages, best first: enough to fill `tokens` even if all those of
    /// `query.context` are skipped. Also whether the query is vague, and so gets only a few.
    async fn messages(
        &self,
        query: &RecallQuery<'_>,
        wanted: &tabane_search::Query,
        scope: &Scope,
        tokens: usize,
    ) -> Result<(Vec<Scored<Arc<Message>>>, bool)> {
        let (mut ranked, is_specific) = self.rank_messages(query, wanted, scope, tokens).await?;
        let is_vague = !is_specific && !query.is_deliberate;

        let mut known: HashMap<_, _> = query.context.iter().map(|it| (it.id, it.clone())).collect();
        // More messages are loaded than fit, because the prompt passes over any that are too long for what is left.
        let mut left = tokens + tokens / 10 + 50;
        let (mut missing, mut taken) = (Vec::new(), 0);
        ranked.retain(|Ranked { header, .. }| {
            let is_wanted = left > 0 && !(is_vague && taken == VAGUE_MESSAGES);
            if is_wanted && !known.contains_key(&header.id) {
                taken += 1;
                left = left.saturating_sub((header.tokens as usize).min(tokens / 2));
                let at = ChannelRef { server: scope.server, channel: header.channel };
                match self.windows.find_current(at, header.id) {
                    Some(held) => drop(known.insert(header.id, held)),
                    None => missing.push((header.id, header.channel)),
                }
            }
            is_wanted
        });
        let behind = self.catch_up(query.here, missing.iter().map(|it| it.1)).await;
        let missing = missing.iter().filter(|(_, channel)| !behind.contains(channel));
        let missing: Vec<_> = missing.map(|it| it.0).collect();
        if !missing.is_empty() {
            known.extend(
                self.services
                    .store
                    .messages(&missing)
                    .await?
                    .into_iter()
                    .map(|it| (it.id, Arc::new(it))),
            );
        }
        let scored =
            |it: Ranked| Some(Scored { item: known.remove(&it.header.id)?, score: it.score });
        Ok((ranked.into_iter().filter_map(scored).collect(), is_vague))
    }

    /// Also gives whether the matches can be particular facts.
    async fn rank_messages(
        &self,
        asked: &RecallQuery<'_>,
        query: &tabane_search::Query,
        scope: &Scope,
        tokens: usize,
    ) -> Result<(Vec<Ranked>, bool)> {
        let store = &self.services.store;
        let mut search = MessageSearch::new(query);
        while let Some(round) = search.next_round() {
            search.take(&round, store.look_up_messages(scope, &round).await?);
        }
        if search.is_idle() {
            return Ok((Vec::new(), true));
        }
        if let Some(embedding) = Embedding::of(self)
            && let Some((model, target)) = embedding.of_query(&search.meaning(), asked).await
        {
            search.add_similar(
                store.similar_messages(scope, model, &target, SIMILAR_MESSAGES).await?,
            );
        }
        let (shortlist, is_specific) = (search.shortlist(tokens), search.is_specific());
        if shortlist.with_neighbours.is_empty() {
            return Ok((Vec::new(), is_specific));
        }
        let mut ranked = search.rank(&shortlist, store.message_entries(scope, &shortlist).await?);
        if is_specific {
            let corrections = Corrections::of(&ranked, query);
            corrections
                .insert(store.look_up_messages(scope, &corrections.round).await?, &mut ranked);
        }
        Ok((ranked, is_specific))
    }

    /// Up to `most` passages that bear on the query, best first.
    async fn passages(
        &self,
        query: &RecallQuery<'_>,
        among: &[DocumentId],
        most: usize,
    ) -> Result<Vec<Scored<(DocumentId, Passage)>>> {
        let Some(wanted) = query.read() else { return Ok(Vec::new()) };
        let store = &self.services.store;
        let library = Library { server: query.here.server.id, documents: among.to_vec() };
        let mut search = PassageSearch::new(&wanted);
        while let Some(round) = search.next_round() {
            search.take(&round, store.look_up_passages(&library, &round).await?);
        }
        if let Some(embedding) = Embedding::of(self)
            && let Some((model, target)) = embedding.of_query(wanted.meaning(), query).await
        {
            search.add_similar(
                store.similar_passages(&library, model, &target, SIMILAR_PASSAGES).await?,
            );
        }
        let shortlist = search.shortlist();
        if shortlist.is_empty() {
            return Ok(Vec::new());
        }
        let ranked = search.rank(&store.passage_entries(&shortlist).await?, most);
        if ranked.is_empty() {
            return Ok(Vec::new());
        }
        let ids: Vec<_> = ranked.iter().map(|it| it.0).collect();
        let mut found: HashMap<_, _> =
            store.passages(&ids).await?.into_iter().map(|it| (it.1.id, it)).collect();
        Ok(ranked
            .into_iter()
            .filter_map(|(id, score)| Some(Scored { item: found.remove(&id)?, score }))
            .collect())
    }

    /// For tests and benchmarks. Returns once every stored text has its vector, or at once if there
    /// is no embedding model.
    pub async fn embed_all(&self) -> Result<()> {
        match Embedding::of(self) {
            Some(embedding) => embedding.catch_up().await.map(drop),
            None => Ok(()),
        }
    }

    /// Gives new texts their vectors until it is dropped.
    pub(crate) async fn keep_embedding(&self) {
        if let Some(embedding) = Embedding::of(self) {
            embedding.keep_up().await;
        }
    }
}
