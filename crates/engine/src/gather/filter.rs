//! Privacy choices, blocks and refreshes, applied to what a turn has read.

use tabane_domain::{Message, UserId};
use tabane_store::PrivacyChoices;

use crate::context::ChannelContext;

/// Whose words this turn must do without.
pub(super) struct PrivacyFilter<'a> {
    pub here: &'a ChannelContext,
    pub asker: UserId,
    pub blocked: Vec<UserId>,
    pub choices: PrivacyChoices,
}

impl PrivacyFilter<'_> {
    pub fn hides(&self, user: UserId) -> bool {
        user != self.asker && self.choices.is_hidden(user) || self.blocked.contains(&user)
    }

    pub fn shows(&self, message: &Message) -> bool {
        message.id > self.here.records.state.refreshed_at(message.channel)
            && !self.hides(message.author.id)
            && !self.choices.is_removed(message)
            && message.texts().any(|text| !text.trim().is_empty())
    }
}
