//! Finding the older messages and the passages that bear on a turn.

use std::sync::Arc;

use super::{Engine, Result, Site};
use crate::domain::{Account, ChannelId, DocumentId, Message, MessageId, Passage, Persona, UserId};
use crate::prompt::Scored;

#[derive(Default)]
pub(super) struct State {}

/// What is asked, and by whom.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub site: &'a Site,
    /// The messages being answered, as typed, or a tool's query.
    pub text: &'a str,
    /// The history before them, oldest first, for follow-ups such as "and when was that?".
    pub context: &'a [Arc<Message>],
    pub asker: &'a Account,
    /// Its name and trigger words only address it, and say nothing of the topic.
    pub persona: &'a Persona,
    pub now: jiff::Timestamp,
}

/// What may be heard. `gather` has decided it, and nothing here widens it.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Each channel with the id that its messages must exceed. Sorted by channel.
    pub channels: Vec<(ChannelId, MessageId)>,
    pub excluded_authors: Vec<UserId>,
    /// Messages from this one on are ignored, whether or not they are stored yet.
    pub before: MessageId,
}

/// Best first: enough to fill `tokens` even if all those of `query.context` are skipped.
pub async fn messages(
    _engine: &Engine,
    _query: &Query<'_>,
    _scope: &Scope,
    _tokens: usize,
) -> Result<Vec<Scored<Arc<Message>>>> {
    Ok(Vec::new())
}

/// Best first, five at most.
pub async fn passages(
    _engine: &Engine,
    _query: &Query<'_>,
    _among: &[DocumentId],
) -> Result<Vec<Scored<(DocumentId, Passage)>>> {
    Ok(Vec::new())
}

#[derive(Debug, Default)]
pub struct Found {
    /// Newest first.
    pub messages: Vec<Message>,
    pub passages: Vec<(DocumentId, Passage)>,
}

/// Up to `most` messages and as many passages for which `search::matches(text, …)` holds.
pub async fn find(
    _engine: &Engine,
    _site: &Site,
    _text: &str,
    _channels: &[ChannelId],
    _documents: &[DocumentId],
    _most: usize,
) -> Result<Found> {
    Ok(Found::default())
}

/// Runs for as long as the engine does.
pub(super) async fn keep_indexed(engine: Engine) {
    let State {} = engine.0.retrieval;
}
