//! What a worker does about a reaction.

use tabane_domain::{Message, MessageId, Rating, ReactionChange, UserId};

use super::sync::Storing;
use super::worker::Worker;
use crate::Result;
use crate::context::ChannelContext;

impl Worker {
    pub(super) async fn reacted(&mut self, id: MessageId, change: &ReactionChange) -> Result<()> {
        let channels = self.channels.clone();
        channels.windows.react(self.at.channel, id, change);
        let Some(mut here) = self.known_context().await? else { return Ok(()) };
        if !here.settings().reactions_condition && here.initiative().is_none() {
            return Ok(());
        }
        let reply = self.held_or_stored(&here, id).await?;
        let Some((persona, reply)) = reply.and_then(|it| Some((it.persona()?, it))) else {
            return Ok(());
        };
        let rating = match change {
            ReactionChange::Added { emoji, by }
                if self.may_rate(&mut here, *by, &reply).await? =>
            {
                Rating::of(emoji, *by)
            }
            _ => None,
        };
        let is_unasked = here.initiative().is_some() && self.is_of_latest_initiative(id).await?;
        let mut tx = channels.services.store.write_quickly().await?;
        match change {
            ReactionChange::Added { emoji, by } => {
                if let Some(rating) = &rating {
                    tx.rate(id, persona, rating).await?;
                }
                // A 👎 is no wish for more.
                if is_unasked && Rating::of(emoji, *by).is_none_or(|it| it.is_reward) {
                    tx.note_answered(self.at.channel, id).await?;
                }
            }
            ReactionChange::Removed { emoji, by } => {
                tx.remove_ratings(id, Some(*by), Some(emoji)).await?
            }
            ReactionChange::Cleared(emoji) => tx.remove_ratings(id, None, emoji.as_deref()).await?,
        }
        tx.commit().await
    }

    async fn is_of_latest_initiative(&self, post: MessageId) -> Result<bool> {
        let (store, channel) = (&self.channels.services.store, self.at.channel);
        let last = store.initiative(channel).await?.spoke_at;
        Ok(post == last
            || matches!(&store.posts(channel, &[post, last]).await?[..], [one, other] if one.turn == other.turn))
    }

    /// Only those count who take part in the conversation, and could reward by command.
    async fn may_rate(
        &self,
        here: &mut ChannelContext,
        user: UserId,
        reply: &Message,
    ) -> Result<bool> {
        let is_allowed =
            here.settings().members_condition || here.front()?.is_manager(self.at, user);
        let now = self.channels.services.clock.now();
        let is_muted =
            reply.persona().is_some_and(|it| here.blocks(it, now).any(|block| block.user == user));
        if !here.settings().counts_reactions() || !is_allowed || is_muted || !here.has_access(user)
        {
            return Ok(false);
        }
        self.channels.ensure_window(here, Storing::AsBefore).await?;
        let window = self.channels.windows.get(self.at.channel).unwrap_or_default();
        Ok(window.iter().any(|message| message.person() == Some(user)))
    }
}
