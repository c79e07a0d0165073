//! Privacy choices, blocks and refreshes, applied to what a turn has read.

use std::collections::HashSet;

use tabane_domain::{Memory, Message, MessageId, UserId};
use tabane_store::PrivacyChoices;

use crate::context::ChannelContext;

/// Whose words this turn must do without.
pub(super) struct PrivacyFilter<'a> {
    pub here: &'a ChannelContext,
    pub asker: UserId,
    pub blocked: Vec<UserId>,
    pub choices: PrivacyChoices,
    /// In a channel that hides its past, the replies to the asker. Only those and the asker's own
    /// messages are shown there.
    pub replies_to_asker: Option<HashSet<MessageId>>,
}

impl PrivacyFilter<'_> {
    pub fn hides(&self, user: UserId) -> bool {
        user != self.asker && self.choices.is_hidden(user) || self.blocked.contains(&user)
    }

    /// Whether a memory may be used as far as its teacher goes. Hearsay from a hidden person may not
    /// even in their own turns, since its subject could not see it.
    pub fn allows_teacher_of(&self, memory: &Memory) -> bool {
        memory.taught_by.is_none_or(|teacher| {
            !(self.hides(teacher) || memory.is_hearsay() && self.choices.is_hidden(teacher))
        })
    }

    pub fn shows(&self, message: &Message) -> bool {
        let is_askers = |replies: &HashSet<MessageId>| {
            message.person() == Some(self.asker) || replies.contains(&message.id)
        };
        self.replies_to_asker.as_ref().is_none_or(is_askers)
            && message.id > self.here.records.state.refreshed_at(message.channel)
            && !self.hides(message.author.id)
            && !self.choices.is_removed(message)
            && message.texts().any(|text| !text.trim().is_empty())
    }
}
