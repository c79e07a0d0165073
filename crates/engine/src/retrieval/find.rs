//! Looking stored texts up by what they say, for "why" and "forget".

use tabane_domain::{ChannelId, DocumentId, Message, MessageId, Passage};
use tabane_search::{Lookup, Round};
use tabane_store::archive::{Library, Scope};

use super::Retrieval;
use crate::Result;
use crate::context::ChannelContext;

/// How many of the newest messages are read through, for part of a word or for "to be or not". The
/// index knows whole words only.
const READ_THROUGH: usize = 2_000;

#[derive(Debug, Default)]
pub struct Found {
    /// Newest first.
    pub messages: Vec<Message>,
    pub passages: Vec<(DocumentId, Passage)>,
}

impl Retrieval {
    /// Up to `most` messages and as many passages for which `tabane_search::matches(text, …)` holds.
    pub async fn find(
        &self,
        here: &ChannelContext,
        text: &str,
        channels: &[ChannelId],
        documents: &[DocumentId],
        most: usize,
    ) -> Result<Found> {
        let (store, server) = (&self.services.store, here.server.id);
        let by_terms = Round {
            lookups: Lookup::holding(text).into_iter().collect(),
            limit: most.saturating_mul(2),
        };
        let newest = Round { lookups: vec![Lookup::any()], limit: READ_THROUGH };
        let channels = channels.iter().map(|&channel| (channel, MessageId(0))).collect();
        let scope = Scope { server, channels, without: Vec::new(), before: MessageId(i64::MAX) };
        let mut found = Found::default();
        for round in [&by_terms, &newest] {
            let headers = store.look_up_messages(&scope, round).await?.concat();
            let messages =
                store.messages(&headers.iter().map(|it| it.id).collect::<Vec<_>>()).await?;
            let holds = |it: &Message| tabane_search::matches(text, &it.said());
            found.messages = messages.into_iter().rev().filter(holds).take(most).collect();
            if !found.messages.is_empty() {
                break;
            }
        }
        let library = Library { server, documents: documents.to_vec() };
        let ids = store.look_up_passages(&library, &by_terms).await?.concat();
        let holds = |(_, passage): &(DocumentId, Passage)| {
            let heading = passage.heading.as_deref().unwrap_or_default();
            tabane_search::matches(text, &format!("{heading}\n{}", passage.text))
        };
        found.passages = store.passages(&ids).await?.into_iter().filter(holds).take(most).collect();
        Ok(found)
    }
}
