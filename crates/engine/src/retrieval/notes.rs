//! Finding the notes that bear on a turn.

use std::collections::BTreeSet;
use std::sync::Arc;

use tabane_domain::{Capability, Message, Note, NoteId, UserId};
use tabane_prompt::Scored;
use tabane_search::{NoteSearch, Query};
use tabane_store::archive::Scope;

use super::embedding::Embedding;
use super::{RecallQuery, Retrieval, VAGUE_NOTES};
use crate::Result;
use crate::context::{ChannelContext, HeardNotes};

const SIMILAR_NOTES: usize = 100;
/// A note is read for every so many tokens of recall, which is enough to fill the notes' share.
const TOKENS_PER_NOTE: usize = 80;

/// Each best first.
#[derive(Default)]
pub(crate) struct Recalled {
    pub messages: Vec<Scored<Arc<Message>>>,
    pub notes: Vec<Scored<Note>>,
}

impl Retrieval {
    /// Enough messages and notes to fill `tokens`. A note that has been replaced gives its place to its
    /// replacement, which also comes with any message that it has outdated.
    pub(crate) async fn recall(
        &self,
        query: &RecallQuery<'_>,
        scope: &Scope,
        tokens: usize,
    ) -> Result<Recalled> {
        let Some(wanted) = &query.read() else { return Ok(Recalled::default()) };
        let ((messages, is_vague), ranked) = tokio::try_join!(
            self.messages(query, wanted, scope, tokens),
            self.rank_notes(query, wanted, scope, tokens)
        )?;
        let Some(mut ranked) = ranked.filter(|it| !(it.is_empty() && messages.is_empty())) else {
            return Ok(Recalled { messages, notes: Vec::new() });
        };
        if is_vague {
            ranked.truncate(VAGUE_NOTES);
        }
        let ids: Vec<_> = ranked.iter().map(|it| it.0).collect();
        let quoted: Vec<_> = messages.iter().map(|it| it.item.id).collect();
        let heard = self
            .heard_notes(query.here, scope, || self.services.store.notes(&ids, &quoted))
            .await?;

        let best = ranked.first().map_or(1.0, |it| it.1);
        let outdating = heard.all().filter_map(|note| {
            let place =
                quoted.iter().position(|&id| note.inherited.iter().any(|it| it.message == id))?;
            Some((note.id, best * (1.0 - 0.5 * place as f32 / quoted.len() as f32)))
        });
        let mut scored: Vec<_> = outdating.chain(ranked.iter().copied()).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen = BTreeSet::new();
        let notes = scored.into_iter().filter_map(|(id, score)| {
            let note = heard.latest(id).filter(|note| seen.insert(note.id))?;
            Some(Scored { item: note.clone(), score })
        });
        Ok(Recalled { notes: notes.collect(), messages })
    }

    /// The notes that fit a query, with scores, best first. They have yet to be checked one by one.
    /// `None` where there are no notes at all.
    async fn rank_notes(
        &self,
        query: &RecallQuery<'_>,
        wanted: &Query,
        scope: &Scope,
        tokens: usize,
    ) -> Result<Option<Vec<(NoteId, f32)>>> {
        let store = &self.services.store;
        if !query.here.allows(Capability::Notes) || !store.has_notes(scope.server).await? {
            return Ok(None);
        }
        let mut search = NoteSearch::new(wanted, &names_in(query));
        while let Some(round) = search.next_round() {
            search.take(&round, store.look_up_notes(scope, &round).await?);
        }
        if let Some(embedding) = Embedding::of(self)
            && let Some((model, target)) = embedding.of_query(wanted.meaning(), query).await
        {
            search.add_similar(store.similar_notes(scope, model, &target, SIMILAR_NOTES).await?);
        }
        let entries = store.note_entries(&search.shortlist()).await?;
        Ok(Some(search.rank(&entries, query.asker.id, tokens.div_ceil(TOKENS_PER_NOTE))))
    }

    /// Those of the notes that `read` gives which may be heard, once their channels are caught up on.
    pub async fn heard_notes<F: Future<Output = Result<Vec<Note>>>>(
        &self,
        here: &ChannelContext,
        scope: &Scope,
        read: impl Fn() -> F,
    ) -> Result<HeardNotes> {
        let mut notes = read().await?;
        let channels: BTreeSet<_> =
            notes.iter().flat_map(Note::citations).map(|it| it.channel).collect();
        let is_wanted =
            |&channel: &_| scope.channels.contains_key(&channel) && self.is_behind(here, channel);
        let behind: Vec<_> = channels.into_iter().filter(is_wanted).collect();
        if !behind.is_empty() {
            self.catch_up(here, behind).await;
            // Catching up may have removed their sources.
            notes = read().await?;
            notes.retain(|note| !note.citations().any(|it| self.is_behind(here, it.channel)));
        }
        Ok(HeardNotes::new(here, scope, notes))
    }
}

/// Each name of each person whom the query names.
fn names_in<'a>(query: &RecallQuery<'a>) -> Vec<(UserId, &'a str)> {
    let roster = &query.here.records.people;
    let named = roster.named_in(query.text, query.here.settings());
    let names = named.into_iter().filter_map(|id| roster.get(id)).flat_map(|person| {
        let given = [&person.account.name, &person.account.handle].into_iter();
        given
            .chain(&person.nickname)
            .chain(&person.aliases)
            .map(|name| (person.account.id, &**name))
    });
    names.collect()
}
