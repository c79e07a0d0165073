//! Posts a channel's reminders and timed posts when they are due, each exactly once.
//!
//! Whoever is about to post one first marks its row, which only one can do. If the post is then never
//! confirmed, as after a kill, the next run looks for it in the channel before it tries again.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{Capability, Cause, ChannelRef, Late, MessageId, Shared, Speaker, TurnId};
use tabane_schedule::Reminder;
use tabane_store::PendingReminder;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use crate::Result;
use crate::channel::Channels;
use crate::context::{ChannelContext, Directory};
use crate::front::FrontError;
use crate::leases::Next;
use crate::request::{Delivery, TurnRequest};
use crate::services::Services;
use crate::tasks::Tasks;
use crate::util::log_failure;

/// How long a reminder waits for the model, before it is posted as plain text.
const MODEL_PATIENCE: Duration = Duration::from_secs(60);
/// When many are due at once, the rest are posted as plain text after this long.
const IN_CHARACTER_FOR: Duration = Duration::from_secs(20);
/// The channel's reminders wait for a timed post, so that has a limit too.
const SCHEDULE_PATIENCE: Duration = Duration::from_secs(300);
/// It may be the model's words that are refused, and each try is paid for.
const MAX_PAID_TRIES: u32 = 3;
/// With the pauses between them, these take about a day in which the bot runs.
const MAX_SETBACKS: u32 = 52;
const WHILE_SWITCHED_OFF: SignedDuration = SignedDuration::from_mins(10);
/// A post is looked for up to this long after its turn began, in so many pages.
const POSTED_WITHIN: SignedDuration = SignedDuration::from_hours(1);
const SEARCHED_PAGES: usize = 20;

pub(crate) struct Reminders {
    pub services: Shared<Services>,
    pub tasks: Tasks,
    pub directory: Arc<Directory>,
    pub channels: Arc<Channels>,
}

/// What becomes of a reminder that was due. A reason is for the log.
enum Outcome {
    /// It has been posted, for all its repeats up to this time.
    Posted(Timestamp),
    /// Its row says when it is looked at again.
    Unconfirmed,
    SwitchedOff,
    /// The front cannot post it just now, or cannot tell whether it should.
    Refused,
    /// This time is left out, and its repeats go on.
    Skipped(&'static str),
    Dropped(&'static str),
}

impl Reminders {
    pub async fn run(&self, at: ChannelRef) -> Result<Next> {
        let (Services { store, clock, .. }, began) = (&*self.services, Instant::now());
        while let Some(pending) = store.next_reminder(at.channel).await? {
            if pending.runs_at > clock.now() || self.tasks.stopping.is_cancelled() {
                return Ok(Next::At(pending.runs_at));
            }
            let outcome = self.attend_to(&pending, began.elapsed() < IN_CHARACTER_FOR).await?;
            self.settle(&pending, outcome).await?;
        }
        Ok(Next::Done)
    }

    async fn settle(&self, pending: &PendingReminder, outcome: Outcome) -> Result<()> {
        let PendingReminder { reminder, refusals, .. } = pending;
        let outcome = match outcome {
            Outcome::Refused if pending.setbacks() >= MAX_SETBACKS => {
                Outcome::Skipped("it could not be posted for a day")
            }
            outcome => outcome,
        };
        if let Outcome::Skipped(reason) | Outcome::Dropped(reason) = outcome {
            tracing::warn!(reminder = %reminder.id, channel = %reminder.channel, reason, "a reminder was not posted");
        }
        let (mut tx, now) = (self.services.store.write_quickly().await?, self.services.clock.now());
        match outcome {
            Outcome::Posted(time) => tx.finish_reminder(reminder, time).await?,
            Outcome::Unconfirmed => {}
            Outcome::SwitchedOff => {
                tx.put_off_reminder(reminder.id, now + WHILE_SWITCHED_OFF, *refusals).await?
            }
            Outcome::Refused => {
                tx.put_off_reminder(reminder.id, now + pending.pause(), refusals + 1).await?
            }
            Outcome::Skipped(_) => tx.finish_reminder(reminder, now).await?,
            Outcome::Dropped(_) => drop(tx.remove_reminder(reminder.id).await?),
        }
        tx.commit().await
    }

    async fn attend_to(&self, pending: &PendingReminder, has_time: bool) -> Result<Outcome> {
        let (reminder, now) = (&pending.reminder, self.services.clock.now());
        let here = match self.destination(reminder).await? {
            Ok(here) => here,
            Err(outcome) => return Ok(outcome),
        };
        match self.was_posted(&here, pending).await? {
            Some(true) => return Ok(Outcome::Posted(pending.turn.began_at())),
            Some(false) if pending.setbacks() < MAX_SETBACKS => {}
            _ => return Ok(Outcome::Refused),
        }
        let late = Late::of(reminder.due, reminder.next_after(reminder.due), now);
        let cause = match reminder.is_schedule {
            true => Cause::Schedule { prompt: reminder.text.clone(), late },
            false => Cause::Reminder { text: reminder.text.clone(), set_at: reminder.set_at, late },
        };
        let request = |cancel| {
            let (has_posted, watched) = watch::channel(false);
            let delivery =
                Some(Arc::new(Delivery { pending: pending.clone(), has_posted, cancel }));
            let persona = here.chosen_or_lead(Some(reminder.persona)).id;
            (
                TurnRequest {
                    delivery,
                    ..TurnRequest::caused_by(cause.clone(), persona, &reminder.owner)
                },
                watched,
            )
        };

        let is_in_character =
            reminder.is_schedule || has_time && here.has_access(reminder.owner.id);
        if is_in_character && pending.tries < MAX_PAID_TRIES {
            let cancel = self.tasks.stopping.child_token();
            let (request, mut watched) = request(cancel.clone());
            log_failure(
                "asking for a timed turn",
                self.channels.request_turn(here.at(), request).await,
            );
            let mut posting = pin!(async { watched.wait_for(|&it| it).await.is_ok() });
            let patience = if reminder.is_schedule { SCHEDULE_PATIENCE } else { MODEL_PATIENCE };
            let has_posted = match timeout(patience, &mut posting).await {
                Ok(has_posted) => has_posted,
                Err(_) => {
                    cancel.cancel();
                    // A post that is under way cannot be called back.
                    self.has_changed(pending).await? && posting.await
                }
            };
            if has_posted {
                return Ok(Outcome::Posted(now));
            }
            if self.tasks.stopping.is_cancelled() || self.has_changed(pending).await? {
                return Ok(Outcome::Unconfirmed);
            }
        }
        if reminder.is_schedule {
            return Ok(Outcome::Skipped("its turn failed, was stopped or had nothing to say"));
        }
        let (request, has_posted) = request(CancellationToken::new());
        let plain = format!("⏰ {}", reminder.text);
        log_failure("posting a reminder", self.channels.post_caused(&here, &request, &plain).await);
        let has_posted = *has_posted.borrow();
        Ok(match has_posted {
            true => Outcome::Posted(now),
            false if self.has_changed(pending).await? => Outcome::Unconfirmed,
            false => Outcome::Refused,
        })
    }

    /// The reminder's channel, or why nothing is posted there now.
    async fn destination(
        &self,
        reminder: &Reminder,
    ) -> Result<std::result::Result<ChannelContext, Outcome>> {
        let (at, owner) = (reminder.at(), reminder.owner.id);
        let Some((front, server)) = self.directory.front_of(at.server) else {
            return Ok(Err(Outcome::Refused));
        };
        let here = self.directory.context(at).await?;
        let is_open = reminder.is_schedule || here.allows(Capability::Reminders);
        if !is_open || !self.services.policy.admits(&server, owner) {
            return Ok(Err(Outcome::SwitchedOff));
        }
        let is_seen = async {
            front.find_channel(at).await?;
            Ok(reminder.is_schedule || front.is_seen_by(at, owner).await?)
        };
        match is_seen.await {
            Ok(true) => {}
            Ok(false) => {
                return Ok(Err(Outcome::Dropped("its owner can no longer read the channel")));
            }
            Err(FrontError::Gone) => return Ok(Err(Outcome::Dropped("its channel is gone"))),
            Err(FrontError::Refused(_)) => return Ok(Err(Outcome::Refused)),
        }
        // The front may have described the channel only now.
        let here = self.directory.context(at).await?;
        let is_barred = (here.blocks(reminder.persona, self.services.clock.now()))
            .any(|block| block.user == owner && block.origin.is_none());
        Ok(match () {
            () if !here.is_on() => Err(Outcome::Skipped("the bot is off in its channel")),
            () if is_barred => Err(Outcome::Skipped("a manager has muted its owner")),
            () if !front.may_post(at) => Err(Outcome::Refused),
            () => Ok(here),
        })
    }

    /// Whether posting has begun since it was read, or it has been removed.
    async fn has_changed(&self, pending: &PendingReminder) -> Result<bool> {
        Ok(self.services.store.tries_of(pending.reminder.id).await? != Some(pending.tries))
    }

    /// Whether the last try reached the channel. A post of ours that no turn has recorded is taken for it.
    /// `None` if the front cannot be asked just now.
    async fn was_posted(
        &self,
        here: &ChannelContext,
        pending: &PendingReminder,
    ) -> Result<Option<bool>> {
        if pending.tries == 0 {
            return Ok(Some(false));
        }
        let (store, front, at) = (&self.services.store, here.front()?, here.at());
        // This waits until the posts that have been made are recorded.
        self.channels.window(at).await?;
        if store
            .posts_of_turn(at.channel, pending.turn)
            .await?
            .iter()
            .any(|it| it.speaker.persona().is_some())
        {
            return Ok(Some(true));
        }
        let mut before = MessageId::first_at(pending.turn.began_at() + POSTED_WITHIN);
        // Where the history may not be read, a second post is better than none.
        let may_look = front.keeps_history() && !here.audience().is_some_and(|it| it.shuts_out_bot);
        for _ in (0..SEARCHED_PAGES).filter(|_| may_look) {
            let Ok(page) = front.history(at, Some(before)).await else { return Ok(None) };
            let ours = page
                .iter()
                .filter(|it| it.speaker == Speaker::Ours && it.id > pending.posted_after);
            let ours: Vec<_> = ours.map(|message| message.id).collect();
            let records = store.posts(at.channel, &ours).await?;
            // A fetch gives such a post a record that is its own turn.
            if records.iter().filter(|it| it.turn != Some(TurnId(it.id.0))).count() < ours.len() {
                return Ok(Some(true));
            }
            match page.first().filter(|oldest| oldest.id > pending.posted_after) {
                Some(oldest) => before = oldest.id,
                None => break,
            }
        }
        Ok(Some(false))
    }
}
