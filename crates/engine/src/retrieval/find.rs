//! Looking stored texts up by what they say, for "why".

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tabane_domain::{ChannelId, DocumentId, Message, MessageId, Passage};
use tabane_search::{Lookup, Round, matches, quotes};
use tabane_store::archive::{Library, Scope};

use super::Retrieval;
use crate::Result;
use crate::context::ChannelContext;

/// How many of the newest texts are read through, for part of a word or for "to be or not". The
/// index knows whole words only.
const READ_THROUGH: usize = 2_000;
/// How many texts that hold the words are read, for those that hold them as they were typed.
const CANDIDATES: usize = 200;

#[derive(Debug, Default)]
pub struct Found {
    pub messages: Vec<Message>,
    pub passages: Vec<(DocumentId, Passage)>,
}

impl Retrieval {
    /// Up to `most` messages and as many passages for which `tabane_search::matches(text, …)` holds.
    /// Those that hold the very words come first.
    pub async fn find(
        &self,
        here: &ChannelContext,
        text: &str,
        channels: &[ChannelId],
        documents: &[DocumentId],
        most: usize,
    ) -> Result<Found> {
        let (store, server) = (&self.services.store, here.server.id);
        let channels = channels.iter().map(|&channel| (channel, MessageId(0))).collect();
        let scope = Scope { server, channels, without: Vec::new(), before: MessageId(i64::MAX) };
        let mut messages = BTreeMap::new();
        for round in rounds(text) {
            let headers = store.look_up_messages(&scope, &round).await?.concat();
            let read = store.messages(&headers.iter().map(|it| it.id).collect::<Vec<_>>()).await?;
            let matching = read.iter().filter(|it| matches(text, &it.said()));
            messages.extend(matching.map(|it| (it.id, it.channel)));
            if read.iter().any(|it| quotes(text, &it.said())) {
                break;
            }
        }
        // Catching up may remove or change them, so they are read again.
        let behind = self.catch_up(here, messages.values().copied()).await;
        messages.retain(|_, channel| !behind.contains(channel));
        let mut messages = store.messages(&Vec::from_iter(messages.into_keys())).await?;
        messages.retain(|it| matches(text, &it.said()));
        messages.sort_by_cached_key(|it| Reverse((quotes(text, &it.said()), it.id)));
        messages.truncate(most);

        let library = Library { server, documents: documents.to_vec() };
        let mut passages = BTreeMap::new();
        for round in rounds(text) {
            let ids = store.look_up_passages(&library, &round).await?.concat();
            let read = store.passages(&ids).await?.into_iter();
            let matching = read.filter(|(_, it)| matches(text, &it.with_heading()));
            passages
                .extend(matching.map(|it| ((!quotes(text, &it.1.with_heading()), it.1.id), it)));
            if passages.keys().any(|(is_loose, _)| !is_loose) {
                break;
            }
        }
        Ok(Found { messages, passages: passages.into_values().take(most).collect() })
    }
}

/// Ever wider searches for a text: by its words, by those that cannot have been cut off at its ends,
/// and through the newest.
fn rounds(text: &str) -> impl Iterator<Item = Round> + use<> {
    let words: Vec<_> = text.split_whitespace().collect();
    let inner = words.get(1..words.len().saturating_sub(1)).unwrap_or_default().join(" ");
    let by_terms = [text, &inner].map(Lookup::holding).into_iter().flatten();
    let by_terms = by_terms.map(|lookup| Round { lookups: vec![lookup], limit: CANDIDATES });
    by_terms.chain([Round { lookups: vec![Lookup::any()], limit: READ_THROUGH }])
}
