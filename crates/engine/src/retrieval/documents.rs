//! What a turn gets of the knowledge base: all of a small one, or the passages that match.

use std::time::Duration;

use tabane_domain::{ChannelRef, Document, DocumentId, Passage, Provenance, Reach, Traced};
use tabane_prompt::{KnowledgeBase, Scored, tokens};

use super::{RecallQuery, Retrieval};
use crate::Result;
use crate::windows::DocumentState;

/// A knowledge base of up to so many tokens goes in whole.
const WHOLE_TOKENS: usize = 1_500;
/// No text of more characters or passages is that small, so it is not read to find out.
const WHOLE_CHARACTERS: u64 = 6 * WHOLE_TOKENS as u64;
const WHOLE_PASSAGES: usize = 300;
const PROMPT_PASSAGES: usize = 5;
const SEARCH_PASSAGES: usize = 8;
/// In a channel, a message as short as this is often the title or the question of the next.
const TITLE_CHARS: usize = 120;
/// How long a channel that could not be read is left out, before a turn waits for it again.
const RETRY_AFTER: Duration = Duration::from_secs(60);

type Found = Vec<Scored<(DocumentId, Passage)>>;

#[derive(Default)]
pub(crate) struct Consulted {
    /// Each with its document's name.
    pub passages: Vec<Scored<(String, Passage)>>,
    pub base: KnowledgeBase,
    /// The reach of each document that they were chosen from.
    searched: Vec<Reach>,
}

impl Traced for Consulted {
    fn trace(&self, provenance: &mut Provenance) {
        if !self.passages.is_empty() || !self.base.names.is_empty() {
            self.searched.trace(provenance);
        }
        self.passages.iter().for_each(|it| it.item.1.trace(provenance));
    }
}

impl Retrieval {
    /// What the `documents` block holds for a turn.
    pub(crate) async fn consult(&self, query: &RecallQuery<'_>) -> Result<Consulted> {
        let (documents, unread) = self.current_documents(query).await;
        let mut base = KnowledgeBase { unread, ..KnowledgeBase::default() };
        if documents.is_empty() {
            return Ok(Consulted { base, ..Consulted::default() });
        }
        let whole = self.whole(&documents).await?;
        base.is_whole = whole.is_some();
        let found = match whole {
            Some(_) if query.is_small_talk() => Vec::new(),
            // The scores decide what stays where the model has no room for all.
            Some(all) => {
                let best = self.passages(query, &ids(&documents), PROMPT_PASSAGES).await?;
                let scored = |item: (DocumentId, Passage)| {
                    let ranked = best.iter().find(|it| it.item.1.id == item.1.id);
                    Scored { score: ranked.map_or(0.0, |it| it.score), item }
                };
                all.into_iter().map(scored).collect()
            }
            None => {
                base.names = documents.iter().map(|it| it.name.clone()).collect();
                self.matching(query, &documents, PROMPT_PASSAGES).await?
            }
        };
        Ok(cited(query, &documents, found, base))
    }

    /// What a model's own search finds.
    pub(crate) async fn search_documents(&self, query: &RecallQuery<'_>) -> Result<Consulted> {
        let (documents, unread) = self.current_documents(query).await;
        let mut found = self.matching(query, &documents, SEARCH_PASSAGES).await?;
        // Small talk is told by guesswork, so the prompt may lack even a small knowledge base.
        if found.is_empty() {
            let all = self.whole(&documents).await?.into_iter().flatten();
            found = all.map(|item| Scored { item, score: 0.0 }).collect();
        }
        Ok(cited(query, &documents, found, KnowledgeBase { unread, ..KnowledgeBase::default() }))
    }

    /// The documents that may be heard, and apart from them those whose channel could not be compared
    /// with the front.
    async fn current_documents<'a>(
        &self,
        query: &RecallQuery<'a>,
    ) -> (Vec<&'a Document>, Vec<DocumentId>) {
        let here = query.here;
        let heard: Vec<_> = here.documents_for(query.persona.id).collect();
        let has_just_failed = |&channel: &_| {
            let state = self.windows.document_state(ChannelRef { server: here.server.id, channel });
            matches!(state, Some(DocumentState::Unread(at)) if at.elapsed() < RETRY_AFTER)
        };
        let (failed, others): (Vec<_>, Vec<_>) =
            heard.iter().filter_map(|it| it.channel()).partition(has_just_failed);
        let mut behind = self.catch_up(here, others).await;
        behind.extend(failed);
        let (unread, current): (Vec<_>, Vec<_>) =
            heard.into_iter().partition(|it| it.channel().is_some_and(|it| behind.contains(&it)));
        (current, ids(&unread))
    }

    /// Every passage, if all together are few enough.
    async fn whole(&self, documents: &[&Document]) -> Result<Option<Vec<(DocumentId, Passage)>>> {
        if documents.iter().map(|it| it.characters).sum::<u64>() > WHOLE_CHARACTERS {
            return Ok(None);
        }
        let all = self.services.store.all_passages(&ids(documents), WHOLE_PASSAGES + 1).await?;
        let size: usize = all.iter().map(|it| tokens::estimate(&it.1.with_heading())).sum();
        Ok((all.len() <= WHOLE_PASSAGES && size <= WHOLE_TOKENS).then_some(all))
    }

    /// The best passages, each title in a channel followed by what it introduces.
    async fn matching(
        &self,
        query: &RecallQuery<'_>,
        documents: &[&Document],
        most: usize,
    ) -> Result<Found> {
        let mut found = Found::new();
        for best in self.passages(query, &ids(documents), most).await? {
            let (Scored { item: (document, passage), score }, mut next) = (&best, None);
            if let Some((message, _)) =
                passage.message.filter(|_| passage.text.chars().count() <= TITLE_CHARS)
            {
                let after = self.services.store.passage_after(*document, message).await?;
                next = after.map(|it| Scored { item: (*document, it), score: *score });
            }
            for new in [best].into_iter().chain(next) {
                if found.iter().all(|it| it.item.1.id != new.item.1.id) {
                    found.push(new);
                }
            }
        }
        Ok(found)
    }
}

fn ids(documents: &[&Document]) -> Vec<DocumentId> {
    documents.iter().map(|document| document.id).collect()
}

/// Names each passage's document, and leaves out the words of those whom the persona has blocked.
fn cited(
    query: &RecallQuery<'_>,
    documents: &[&Document],
    found: Found,
    base: KnowledgeBase,
) -> Consulted {
    let blocked = query.here.blocked(query.persona.id, query.now);
    let passages = found.into_iter().filter_map(|Scored { item: (id, passage), score }| {
        let name = documents.iter().find(|document| document.id == id)?.name.clone();
        let is_blocked = passage.message.is_some_and(|(_, author)| blocked.contains(&author));
        (!is_blocked).then_some(Scored { item: (name, passage), score })
    });
    Consulted {
        passages: passages.collect(),
        base,
        searched: documents.iter().map(|it| it.reach).collect(),
    }
}
