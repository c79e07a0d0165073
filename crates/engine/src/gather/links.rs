//! The messages that the asker has linked to.

use std::sync::Arc;

use futures_util::future::try_join_all;
use tabane_domain::{Message, markup};
use tabane_prompt::Link;

use super::GatherInput;
use super::filter::PrivacyFilter;
use crate::Result;

const MAX_LINKS: usize = 3;
/// The asker's links count within so many of the newest messages, for a question that follows one.
const RECENT: usize = 6;

pub(super) async fn linked(
    input: &GatherInput<'_>,
    filter: &PrivacyFilter<'_>,
    history: &[Arc<Message>],
    replied_to: Option<&Arc<Message>>,
) -> Result<Vec<Link>> {
    let GatherInput { gatherer, here, request, .. } = *input;
    let triggers = history.iter().filter(|it| request.triggers.contains(&it.id));
    let recent =
        history.iter().rev().take(RECENT).filter(|it| it.person() == Some(request.asker.id));
    let texts = triggers.chain(replied_to).chain(recent).flat_map(|message| message.texts());
    let mut links = Vec::new();
    for link in texts.flat_map(markup::message_links) {
        if links.len() < MAX_LINKS && !links.contains(&link) {
            links.push(link);
        }
    }
    if links.is_empty() {
        return Ok(Vec::new());
    }
    let found = try_join_all(
        links.iter().map(|&(channel, id)| gatherer.retrieval.linked(here, channel, id)),
    )
    .await?;
    let messages: Vec<&Message> = found.iter().flatten().map(AsRef::as_ref).collect();
    let filter = PrivacyFilter {
        choices: gatherer.store.privacy_choices([], &messages).await?,
        blocked: filter.blocked.clone(),
        replies_to_asker: filter.replies_to_asker.clone(),
        ..*filter
    };
    let shown = found.into_iter().map(|found| found.filter(|it| filter.shows(it)));
    Ok(links.into_iter().zip(shown).map(|((_, id), message)| Link { id, message }).collect())
}
