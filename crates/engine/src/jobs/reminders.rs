//! Posts a channel's reminders and timed posts when they are due, each exactly once.
//!
//! Whoever is about to post one first marks its row, which only one can do. If the post is then never
//! confirmed, as after a kill, the next run looks for it in the channel before it tries again.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{
    Capability, Cause, ChannelRef, Late, MessageId, Shared, Speaker, TurnId, phrase,
};
use tabane_schedule::Reminder;
use tabane_store::PendingReminder;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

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
const MAX_TRIES: u32 = 5;
const WHILE_SWITCHED_OFF: SignedDuration = SignedDuration::from_mins(10);
const WHILE_REFUSED: SignedDuration = SignedDuration::from_mins(2);
/// One that cannot be posted for this long is given up.
const GIVE_UP_AFTER: SignedDuration = SignedDuration::from_hours(24);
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
    PutOff(SignedDuration),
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
            self.settle(&pending.reminder, outcome).await?;
        }
        Ok(Next::Done)
    }

    async fn settle(&self, reminder: &Reminder, outcome: Outcome) -> Result<()> {
        if let Outcome::Skipped(reason) | Outcome::Dropped(reason) = outcome {
            tracing::warn!(reminder = %reminder.id, channel = %reminder.channel, reason, "a reminder was not posted");
        }
        let (mut tx, now) = (self.services.store.write_quickly().await?, self.services.clock.now());
        match outcome {
            Outcome::Posted(time) => tx.finish_reminder(reminder, time).await?,
            Outcome::Unconfirmed => {}
            Outcome::PutOff(pause) => tx.put_off_reminder(reminder.id, now + pause).await?,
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
        if pending.tries > 0 && self.was_posted(&here, pending).await? {
            return Ok(Outcome::Posted(pending.turn.began_at()));
        }
        if pending.tries >= MAX_TRIES {
            return Ok(Outcome::Skipped("its post keeps failing"));
        }
        let late = Late::of(reminder.due, reminder.next_after(reminder.due), now);
        let cause = match reminder.is_schedule {
            true => Cause::Schedule { prompt: reminder.text.clone(), late },
            false => Cause::Reminder { text: reminder.text.clone(), set_at: reminder.set_at, late },
        };
        let request = || {
            let (has_posted, watched) = watch::channel(false);
            let delivery = Some(Arc::new(Delivery { pending: pending.clone(), has_posted }));
            let persona = here.chosen_or_lead(Some(reminder.persona)).id;
            (
                TurnRequest {
                    delivery,
                    ..TurnRequest::caused_by(cause.clone(), persona, &reminder.owner)
                },
                watched,
            )
        };

        // It may have been the model's words that Discord refused, so a third try does without them.
        let is_in_character = has_time && pending.tries < 2 && here.has_access(reminder.owner.id);
        if reminder.is_schedule || is_in_character {
            let (request, mut has_posted) = request();
            log_failure(
                "asking for a timed turn",
                self.channels.request_turn(here.at(), request).await,
            );
            let patience = if reminder.is_schedule { Duration::MAX } else { MODEL_PATIENCE };
            if timeout(patience, async { has_posted.wait_for(|&it| it).await.is_ok() }).await
                == Ok(true)
            {
                return Ok(Outcome::Posted(now));
            }
            if self.tasks.stopping.is_cancelled() || self.has_changed(pending).await? {
                return Ok(Outcome::Unconfirmed);
            }
        }
        if reminder.is_schedule {
            return Ok(Outcome::Skipped("its turn failed or was stopped"));
        }
        let (request, has_posted) = request();
        let plain = phrase!("reminder-plain", text = &reminder.text)
            .text(here.notice_locale(&reminder.text));
        log_failure("posting a reminder", self.channels.post_caused(&here, &request, &plain).await);
        let has_posted = *has_posted.borrow();
        Ok(match has_posted {
            true => Outcome::Posted(now),
            false if self.has_changed(pending).await? => Outcome::Unconfirmed,
            false => self.refused(reminder),
        })
    }

    /// The reminder's channel, or why nothing is posted there now.
    async fn destination(
        &self,
        reminder: &Reminder,
    ) -> Result<std::result::Result<ChannelContext, Outcome>> {
        let (at, owner) = (reminder.at(), reminder.owner.id);
        let Some((front, server)) = self.directory.front_of(at.server) else {
            return Ok(Err(self.refused(reminder)));
        };
        let here = self.directory.context(at).await?;
        let is_open = reminder.is_schedule || here.allows(Capability::Reminders);
        if !is_open || !self.services.policy.admits(&server, owner) {
            return Ok(Err(Outcome::PutOff(WHILE_SWITCHED_OFF)));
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
            Err(FrontError::Refused(_)) => return Ok(Err(self.refused(reminder))),
        }
        // The front may have described the channel only now.
        let here = self.directory.context(at).await?;
        let is_barred = (here.blocks(reminder.persona, self.services.clock.now()))
            .any(|block| block.user == owner && block.origin.is_none());
        Ok(match () {
            () if !here.is_on() => Err(Outcome::Skipped("the bot is off in its channel")),
            () if is_barred => Err(Outcome::Skipped("a manager has muted its owner")),
            () if !front.may_post(at) => Err(self.refused(reminder)),
            () => Ok(here),
        })
    }

    fn refused(&self, reminder: &Reminder) -> Outcome {
        match self.services.clock.now().duration_since(reminder.due) < GIVE_UP_AFTER {
            true => Outcome::PutOff(WHILE_REFUSED),
            false => Outcome::Skipped("the bot could not post in its channel for a day"),
        }
    }

    /// Whether posting has begun since it was read, or it has been removed.
    async fn has_changed(&self, pending: &PendingReminder) -> Result<bool> {
        Ok(self.services.store.tries_of(pending.reminder.id).await? != Some(pending.tries))
    }

    /// Whether the last try reached the channel. A post of ours that no turn has recorded is taken for it.
    async fn was_posted(&self, here: &ChannelContext, pending: &PendingReminder) -> Result<bool> {
        let (store, front, at) = (&self.services.store, here.front()?, here.at());
        // This waits for the records of any post that is under way.
        self.channels.window(at).await?;
        if store
            .posts_of_turn(at.channel, pending.turn)
            .await?
            .iter()
            .any(|it| it.speaker.persona().is_some())
        {
            return Ok(true);
        }
        let mut before = MessageId::first_at(pending.turn.began_at() + POSTED_WITHIN);
        for _ in (0..SEARCHED_PAGES).filter(|_| front.keeps_history()) {
            // Where the history may not be read, a second post is better than none.
            let page = front.history(at, Some(before)).await.unwrap_or_default();
            let ours = page
                .iter()
                .filter(|it| it.speaker == Speaker::Ours && it.id > pending.posted_after);
            let ours: Vec<_> = ours.map(|message| message.id).collect();
            let records = store.posts(at.channel, &ours).await?;
            // A fetch gives such a post a record that is its own turn.
            if records.iter().filter(|it| it.turn != Some(TurnId(it.id.0))).count() < ours.len() {
                return Ok(true);
            }
            match page.first().filter(|oldest| oldest.id > pending.posted_after) {
                Some(oldest) => before = oldest.id,
                None => break,
            }
        }
        Ok(false)
    }
}
