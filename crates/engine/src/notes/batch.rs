//! Which messages are due to be noted together.

use jiff::SignedDuration;
use tabane_domain::{Message, phrase};
use tabane_prompt::note_taking::{FRAME_TOKENS, line_tokens};
use tabane_store::notes::{Batch, NoteCursor};

use super::desk::Desk;
use super::{Attempt, Halt};
use crate::context::QUIET;

/// A batch's limits. Each request repeats the instructions, so small batches cost more, and in large
/// ones models pass over too much.
pub(super) const MAX_MESSAGES: usize = 80;
const MAX_TOKENS: usize = 8_000;
const MIN_TOKENS: usize = 300;
/// A shorter window than this does not make batches smaller.
const MIN_WINDOW: usize = 32;
/// The least time between two notings of one batch, so that deleting cannot run up a bill.
const REDO_EVERY: SignedDuration = SignedDuration::from_hours(24);

pub(super) struct DueBatch {
    pub messages: Vec<Message>,
    /// Its record, if it has been noted before.
    pub redone: Option<Batch>,
}

impl Desk<'_> {
    /// The most tokens of messages in one request, with a margin for the estimate's error.
    pub fn batch_tokens(&self) -> usize {
        (self.capacity().room().saturating_sub(FRAME_TOKENS) * 4 / 5).min(MAX_TOKENS)
    }

    pub async fn due_batch(&self, cursor: &NoteCursor) -> Attempt<Option<DueBatch>> {
        if self.batch_tokens() < MIN_TOKENS {
            return Err(Halt::Failed(phrase!("notes-no-room")));
        }
        let (store, channel) = (self.store, self.here.channel.id);
        if let Some(batch) =
            store.batch_to_redo(channel, self.floor(), self.now - REDO_EVERY).await?
        {
            let mut messages =
                store.messages_between(channel, batch.first, batch.last.next()).await?;
            messages.truncate(self.fitting(&messages));
            return Ok(Some(DueBatch { messages, redone: Some(batch) }));
        }
        let Some(gap) = store.next_gap(channel, cursor.next.max(self.floor().next())).await? else {
            return Ok(None);
        };
        let mut messages = store.messages_of_gap(channel, gap, MAX_MESSAGES).await?;
        let (waiting, fitting) = (messages.len(), self.fitting(&messages));
        let window = self.here.settings().fetch_limit.clamp(MIN_WINDOW, MAX_MESSAGES);
        let is_quiet = messages.last().is_some_and(|it| it.id.sent_at() + QUIET <= self.now);
        let is_due = gap.before.is_some()
            || cursor.asked_until.is_some_and(|until| gap.first <= until)
            || fitting < waiting
            || waiting >= window * 7 / 8
            || waiting >= window * 5 / 8
                && (is_quiet || gap.first < store.window_start(channel).await?);
        messages.truncate(fitting);
        Ok((is_due && waiting > 0).then_some(DueBatch { messages, redone: None }))
    }

    /// How many of these, from the first, fit into one request. The first always does.
    fn fitting(&self, messages: &[Message]) -> usize {
        let (mut used, room) = (0, self.batch_tokens());
        let fits = |message: &&Message| {
            used += line_tokens(message);
            used <= room
        };
        messages.iter().take_while(fits).count().max(1).min(messages.len())
    }
}
