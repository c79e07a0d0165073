//! A manager's request for all the notes that are due: what it would cost, and how far it has got.

use std::time::Duration;

use tabane_domain::{MessageId, Money, Usage, phrase, refuse};
use tabane_prompt::note_taking::{FRAME_TOKENS, line_tokens};
use tabane_store::Job;
use tabane_store::notes::NoteCursor;

use super::NoteTaker;
use super::batch::MAX_MESSAGES;
use super::desk::{Desk, TRIES};
use crate::Result;
use crate::context::ChannelContext;

/// The most gaps whose first messages are read, to judge how long all messages are.
const SAMPLED_GAPS: usize = 5;
/// About what an answer takes, with its share of the condensing.
const ANSWER_TOKENS: usize = 1_200;
/// How often progress is read if another process is making it.
const POLL: Duration = Duration::from_secs(1);

/// A channel's messages that are yet to be noted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Backlog {
    pub messages: usize,
    /// An estimate. `None` if the model has no price.
    pub cost: Option<Money>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// With how many messages are left.
    Working(usize),
    Done,
    /// With the cause, in the server's language. The job tries again later.
    Stopped(String),
}

impl NoteTaker {
    /// What [`Self::ask`] would note. It refuses where no notes are taken, with the reason.
    pub async fn backlog(&self, here: &ChannelContext) -> Result<Backlog> {
        let model = here.notes_model(&self.services.models)?;
        if here.front().is_ok() && !here.is_stored() {
            refuse!("notes-not-stored");
        }
        self.channels.reconcile(here.at()).await?;
        let (desk, channel) = (Desk::new(self, here, model).await, here.channel.id);
        let (mut sizes, mut sample) = (Vec::new(), Vec::new());
        for batch in desk.store.unfinished_batches(channel, desk.floor()).await? {
            sizes.push(desk.store.size_of_gap(channel, batch.as_gap()).await?);
            sample.push(batch.as_gap());
        }
        for (gap, size) in desk.store.gaps(channel, desk.floor().next()).await? {
            sizes.push(size);
            sample.push(gap);
        }
        let mut lengths = Vec::new();
        for &gap in sample.iter().rev().take(SAMPLED_GAPS) {
            lengths.extend(
                desk.store
                    .messages_of_gap(channel, gap, 4 * MAX_MESSAGES)
                    .await?
                    .iter()
                    .map(line_tokens),
            );
        }
        let usual = lengths.iter().sum::<usize>().div_ceil(lengths.len().max(1)).max(1);
        let per_batch = (desk.batch_tokens() / usual).clamp(1, MAX_MESSAGES);
        let (messages, calls): (usize, usize) =
            (sizes.iter().sum(), sizes.iter().map(|it| it.div_ceil(per_batch)).sum());
        let (prompt, output) = (messages * usual + calls * FRAME_TOKENS, calls * ANSWER_TOKENS);
        let usage = Usage { prompt: prompt as u64, output: output as u64, ..Usage::default() };
        Ok(Backlog { messages, cost: desk.info.prices.map(|prices| prices.of(usage)) })
    }

    /// Has all of a channel's stored messages noted. The work goes on through a restart.
    pub async fn ask(&self, here: &ChannelContext) -> Result<()> {
        let (store, at) = (&self.services.store, here.at());
        here.front()?;
        let newest = store.messages_before(at.channel, MessageId(i64::MAX), 1).await?.pop();
        let mut tx = store.write().await?;
        tx.ask_for_notes(at, newest.map_or(MessageId(1), |message| message.id)).await?;
        tx.schedule(Job::notes(at), self.services.clock.now()).await?;
        tx.end_rest(Job::notes(at)).await?;
        tx.commit().await?;
        self.tasks.jobs.send_replace(());
        Ok(())
    }

    /// Waits for some progress on what [`Self::ask`] began, or a moment at most.
    pub async fn progress(&self, here: &ChannelContext) -> Result<Progress> {
        let (store, channel) = (&self.services.store, here.channel.id);
        let mut woken = self.tasks.jobs.subscribe();
        let is_running = |cursor: &NoteCursor| cursor.asked_until.is_some() && cursor.failures == 0;
        if store.note_cursor(channel).await?.as_ref().is_some_and(is_running) {
            // Whether it was woken or has waited long enough, it looks.
            let _ = tokio::time::timeout(POLL, woken.changed()).await;
        }
        if self.tasks.stopping.is_cancelled() {
            return Err(phrase!("shutting-down").into());
        }
        let cursor = store.note_cursor(channel).await?.unwrap_or_default();
        // Notes may have been switched off meanwhile, which also ends the job.
        let here = self.directory.context(here.at()).await?;
        here.notes_model(&self.services.models)?;
        here.front()?;
        let floor = here.scope(&[channel], Vec::new(), self.services.clock.now()).floor(channel);
        if !is_running(&cursor) {
            // A later batch that went well has cleared the cause of one that did not.
            let has_given_up = store.has_given_up_batch(channel, floor).await?;
            let unusable =
                has_given_up.then(|| phrase!("notes-unusable", tries = TRIES).text(here.locale));
            return Ok(cursor.failure.or(unusable).map_or(Progress::Done, Progress::Stopped));
        }
        let gaps = store.gaps(channel, cursor.next.max(floor.next())).await?;
        Ok(Progress::Working(gaps.iter().map(|it| it.1).sum()))
    }
}
