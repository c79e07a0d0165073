//! The reactions that a prompt may show, and those that count as conditioning.

use std::sync::Arc;

use tabane_domain::{Capability, Message, Rating, ReactionChange, UserId};
use tabane_prompt::RatedReply;
use tabane_store::archive::Scope;

use super::GatherInput;
use super::filter::PrivacyFilter;
use crate::Result;
use crate::windows::Window;

const NEWEST_RATINGS: usize = 40;

/// The newest ratings of the persona's replies in the channels that may be heard.
pub(super) async fn ratings(
    input: &GatherInput<'_>,
    scope: &Scope,
) -> Result<Vec<(Message, Rating)>> {
    let GatherInput { gatherer, here, request, .. } = *input;
    if !here.settings().counts_reactions() {
        return Ok(Vec::new());
    }
    let among = Vec::from_iter(scope.channels.keys().copied());
    let read = || gatherer.store.ratings(here.server.id, request.persona, &among, NEWEST_RATINGS);
    let channels: Vec<_> = read().await?.iter().map(|it| it.0.channel).collect();
    if channels.is_empty() {
        return Ok(Vec::new());
    }
    // Catching up may show that a reply has been deleted, so they are read again.
    let behind = gatherer.retrieval.catch_up(here, channels).await;
    let mut ratings = read().await?;
    ratings.retain(|(reply, _)| !behind.contains(&reply.channel));
    Ok(ratings)
}

/// Everyone who is known to have reacted.
pub(super) fn people(
    window: &Window,
    ratings: &[(Message, Rating)],
) -> impl Iterator<Item = UserId> {
    let reactors = window.iter().flat_map(|it| &it.reactions).flat_map(|it| &it.by).copied();
    reactors.chain(ratings.iter().map(|(_, rating)| rating.by))
}

pub(super) fn filter(window: &mut Window, filter: &PrivacyFilter) {
    for message in window.iter_mut().filter(|it| !it.reactions.is_empty()) {
        let is_withheld =
            |by: UserId| filter.hides(by) || filter.choices.has_erased(by, message.id);
        let each = message.reactions.iter().flat_map(|it| it.by.iter().map(move |&by| (it, by)));
        let withheld = each.filter(|&(_, by)| is_withheld(by));
        let mut changes: Vec<_> = withheld
            .map(|(it, by)| ReactionChange::Removed { emoji: it.emoji.clone(), by })
            .collect();
        changes.extend(
            (!filter.here.allows(Capability::Reactions)).then_some(ReactionChange::Cleared(None)),
        );
        changes.iter().for_each(|change| Arc::make_mut(message).change_reactions(change));
    }
}

pub(super) fn rated_replies(
    mut ratings: Vec<(Message, Rating)>,
    filter: &PrivacyFilter,
) -> Vec<RatedReply> {
    ratings.retain(|(reply, rating)| filter.shows(reply) && !filter.hides(rating.by));
    let rated = |same: &[(Message, Rating)]| RatedReply {
        reply: same[0].0.clone(),
        ratings: same.iter().map(|it| it.1.clone()).collect(),
    };
    ratings.chunk_by(|one, other| one.0.id == other.0.id).map(rated).collect()
}
