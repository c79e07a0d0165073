//! `/memory document add channel:`, which keeps a channel such as #rules as a document.

use tabane_domain::{ChannelId, ChannelMode, ChannelRef, Document, Passage, PersonaId, text};
use tabane_engine::DOCUMENT_MESSAGES;

use super::document::{check_room, name_or};
use crate::Result;
use crate::prelude::*;

pub(super) async fn add(
    cx: &Cx<'_>,
    channel: ChannelId,
    name: Option<String>,
    persona: Option<PersonaId>,
) -> Outcome {
    let (here, channel_name) = (&cx.here, &cx.channel(Some(channel)).name);
    if here.server.is_dm || cx.server().is_playground() {
        refuse!("document-channel-needs-server");
    }
    if here.mode(channel) == ChannelMode::Off {
        refuse!("document-channel-off", channel = channel_name);
    }
    if here.is_past_hidden_in(channel) {
        refuse!("document-channel-hides-past", channel = channel_name);
    }
    let name = name_or(name, &format!("#{channel_name}"))?;
    let is_own = |it: &Document| it.channel() == Some(channel);
    let all = here.records.setup.documents.iter();
    let (replaced, others): (Vec<_>, Vec<_>) =
        all.partition(|it| is_own(it) || text::key(&it.name) == text::key(&name));
    // Two channels can have one name, and neither's document should take the other's place.
    if let Some(taken) =
        replaced.iter().find(|it| !is_own(it) && (it.is_channel || !here.is_reached_by(it.reach)))
    {
        refuse!("document-name-taken", name = &taken.name);
    }
    check_room(&others, 0)?;
    let at = ChannelRef { server: cx.server(), channel };
    let mirrored = cx.engine.channels().mirror(at, name.clone(), persona).await?;
    let audience = match here.mode(channel) {
        ChannelMode::Isolated => phrase!("document-channel-isolated", channel = channel_name),
        _ => {
            phrase!("document-for-here", channel = channel_name, personas = cx.scope_name(persona))
        }
    };
    cx.done_lines([
        Some(phrase!(
            "document-channel-added",
            name = name,
            channel = channel_name,
            count = mirrored.messages
        )),
        mirrored.has_replaced.then(|| phrase!("document-channel-replaced")),
        Some(audience),
        mirrored.is_cut.then(|| phrase!("document-channel-cut", limit = DOCUMENT_MESSAGES)),
        (mirrored.private > 0)
            .then(|| phrase!("document-channel-private", count = mirrored.private)),
    ])
}

/// All that a channel's document holds, once what changed there unseen has been taken in.
pub(super) async fn passages(
    cx: &Cx<'_>,
    document: &Document,
    channel: ChannelId,
) -> Result<Vec<Passage>> {
    let name = cx.here.channel_name(channel);
    if !cx.here.may_hear_document(document) {
        refuse!("document-channel-hides-past", channel = name);
    }
    if !cx.engine.retrieval().catch_up(&cx.here, [channel]).await.is_empty() {
        refuse!("document-channel-unread", channel = name);
    }
    let all = cx.store().all_passages(&[document.id], usize::MAX).await?;
    Ok(all.into_iter().map(|(_, passage)| passage).collect())
}
