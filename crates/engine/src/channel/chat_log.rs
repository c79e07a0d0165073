//! A conversation from another program, taken in as if it had just taken place in a channel.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use tabane_domain::{Message, MessageId};

use super::{Channels, Intake};
use crate::Result;
use crate::context::ChannelContext;
use crate::request::Caller;
use crate::windows::HELD_MESSAGES;

/// The messages in one transaction, so that turns get theirs in between.
const PAGE: usize = 50;
/// So few unknown lines between known ones have been forgotten here or edited there. They would come
/// back as the newest.
const MAX_GAP: usize = 20;

impl Channels {
    /// Stores those of a log's messages that the channel does not have yet, dated now so that
    /// retention counts from today. They need only an author, a speaker and a text.
    pub async fn import_log(
        self: &Arc<Self>,
        caller: &Caller,
        log: Vec<Message>,
    ) -> Result<Intake> {
        let (at, store, clock) = (caller.at, &self.services.store, &self.services.clock);
        let _one_at_a_time = self.lock_replies(at.channel).await;
        let mut here = self.directory.context(at).await?;
        self.begin_storing(&mut here).await?;
        let floor = here.oldest_retained(clock.now());
        let floor = floor.max(here.records.state.refreshed_at(at.channel));
        let held = store.imported_messages(at.channel, floor).await?;
        let mut last = held.last().map_or(caller.moment, |it| it.id.max(caller.moment)).aside();

        let (mut intake, mut changed) = (Intake::default(), Vec::new());
        let copies = earlier_copies(&held, &log);
        let is_in_gap = |index: usize| {
            let near = |side: &mut dyn Iterator<Item = &Option<&Message>>| {
                side.take(MAX_GAP).any(Option::is_some)
            };
            near(&mut copies[..index].iter().rev()) && near(&mut copies[index..].iter())
        };
        for (index, (&earlier, line)) in copies.iter().zip(log).enumerate() {
            intake.known += usize::from(earlier.is_some() || is_in_gap(index));
            let id = match earlier {
                None if is_in_gap(index) => continue,
                None => {
                    last = last.next();
                    last
                }
                // A character's lines become its persona's once there is one.
                Some(it) if it.author.id == line.author.id && it.speaker != line.speaker => it.id,
                Some(_) => continue,
            };
            changed.push(Message { id, channel: at.channel, is_imported: true, ..line });
            intake.added += usize::from(earlier.is_none());
        }
        clock.skip_past(last);

        if intake.added > 0 {
            self.leave_unnoted(&here, last).await?;
        }
        for page in changed.chunks(PAGE) {
            let mut tx = store.write().await?;
            let page = Vec::from_iter(page);
            // Its lock comes before any other.
            tx.privacy_choices(&page[..1]).await?;
            tx.lock_for_withdrawing().await?;
            intake.private += self.archive(&here, &mut tx, &page).await?.private;
            tx.reopen_batches(&Vec::from_iter(page.iter().map(|it| (it.channel, it.id)))).await?;
            tx.commit().await?;
        }
        intake.added = intake.added.saturating_sub(intake.private);
        self.newest_imported(&here).await?.into_iter().for_each(|it| self.windows.put(it));
        // A fetch that is under way would set a window without them.
        self.windows.mark_stale(at);
        Ok(intake)
    }

    /// Noting a long log costs money, so it waits until a manager asks.
    async fn leave_unnoted(&self, here: &ChannelContext, last: MessageId) -> Result<()> {
        let cursor = self.services.store.note_cursor(here.channel.id).await?;
        let mut tx = self.services.store.write_quickly().await?;
        match cursor {
            None => tx.begin_notes_after(here.at(), last).await?,
            Some(cursor) if cursor.asked_until.is_none() && cursor.next <= last => {
                tx.advance_notes(here.channel.id, cursor.next, last.next()).await?;
            }
            Some(_) => {}
        }
        tx.commit().await
    }

    /// The imported messages that are recent enough for the window. No fetch shows them.
    pub(super) async fn newest_imported(&self, here: &ChannelContext) -> Result<Vec<Message>> {
        let (store, end) = (&self.services.store, MessageId(i64::MAX));
        let mut newest = store.messages_before(here.channel.id, end, HELD_MESSAGES).await?;
        newest.retain(|message| message.is_imported);
        Ok(newest)
    }
}

/// For each line of `log`, the held message that it is. A line is known by its text and the one
/// before it, so a log that has grown adds what is new, and "Yes." can recur.
fn earlier_copies<'a>(held: &'a [Message], log: &[Message]) -> Vec<Option<&'a Message>> {
    let mut copies = HashMap::<_, VecDeque<_>>::new();
    for pair in held.windows(2) {
        copies.entry((&*pair[0].text, &*pair[1].text)).or_default().push_back(&pair[1]);
    }
    let first = log.first().map(|line| held.iter().find(|it| it.text == line.text));
    let later =
        log.windows(2).map(|pair| copies.get_mut(&(&*pair[0].text, &*pair[1].text))?.pop_front());
    first.into_iter().chain(later).collect()
}
