//! Reminders and timed posts, and the zones in which people give their times. Each channel that has
//! any has one job, which is due no later than the first of them.

use jiff::{SignedDuration, Timestamp};
use tabane_domain::Named;
use tabane_domain::{
    ChannelId, MessageId, ReminderId, ServerId, TurnId, UserId, Zone, limits, refuse,
};
use tabane_schedule::Reminder;

use crate::db::query::{Query, list, sql};
use crate::db::value::Json;
use crate::{Job, JobKind, Result, Store, Tx};

/// A channel's next reminder, with how far its posting has got.
#[derive(Clone, Debug)]
pub struct PendingReminder {
    pub reminder: Reminder,
    pub runs_at: Timestamp,
    /// How often posting it has begun since it was due.
    pub tries: u32,
    /// How often it could not even be tried.
    pub refusals: u32,
    /// The turn of the last try, and the channel's newest message before it.
    pub turn: TurnId,
    pub posted_after: MessageId,
}

impl PendingReminder {
    pub fn setbacks(&self) -> u32 {
        self.tries + self.refusals
    }

    /// The wait after one more setback. The first is how long a post whose fate is unknown gets to show up.
    pub fn pause(&self) -> SignedDuration {
        SignedDuration::from_secs(15 << self.setbacks().min(7))
    }
}

/// What a person has in one server.
#[derive(Clone, Debug, Default)]
pub struct Agenda {
    /// Their own, which holds in every server.
    pub zone: Option<Zone>,
    /// The soonest first.
    pub reminders: Vec<Reminder>,
}

fn select(condition: &str) -> Query {
    sql!(format!("SELECT body FROM reminders WHERE {condition}"))
}

fn soonest_first(rows: impl IntoIterator<Item = Json<Reminder>>) -> Vec<Reminder> {
    let mut all: Vec<_> = rows.into_iter().map(|Json(it)| it).collect();
    all.sort_by_key(|it| (it.due, it.id));
    all
}

impl Store {
    /// One statement, since every turn reads it.
    pub async fn agenda(&self, server: ServerId, user: UserId) -> Result<Agenda> {
        let find = "SELECT zone, NULL FROM zones WHERE user_id = $1 UNION ALL
                    SELECT NULL, body FROM reminders WHERE user_id = $1 AND server_id + 0 = $2 AND is_schedule = 0";
        let rows: Vec<(Option<Json<Zone>>, Option<_>)> = self.all(sql!(find, user, server)).await?;
        let (zones, reminders): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let zone = zones.into_iter().flatten().next().map(|Json(zone)| zone);
        Ok(Agenda { zone, reminders: soonest_first(reminders.into_iter().flatten()) })
    }

    pub async fn schedules(&self, server: ServerId) -> Result<Vec<Reminder>> {
        self.column(select("server_id = $1 AND is_schedule = 1").bind(server))
            .await
            .map(soonest_first)
    }

    /// Someone's reminders and timed posts in every server.
    pub async fn reminders_of(&self, user: UserId) -> Result<Vec<Reminder>> {
        self.column(select("user_id = $1").bind(user)).await.map(soonest_first)
    }

    /// How often posting has begun since it was due. `None` if it is gone.
    pub async fn tries_of(&self, id: ReminderId) -> Result<Option<u32>> {
        let row = self.first(sql!("SELECT tries FROM reminders WHERE id = $1", id)).await?;
        Ok(row.map(|(tries,): (i64,)| tries as u32))
    }

    pub async fn next_reminder(&self, channel: ChannelId) -> Result<Option<PendingReminder>> {
        let find = "SELECT body, runs_at, tries, refusals, turn_id, posted_after FROM reminders
                    WHERE channel_id = $1 ORDER BY runs_at, is_schedule, id LIMIT 1";
        let row: Option<(_, i64, i64, i64, _, _)> = self.first(sql!(find, channel)).await?;
        Ok(row.map(|(Json(reminder), runs_at, tries, refusals, turn, posted_after)| {
            PendingReminder {
                reminder,
                runs_at: Timestamp::from_millisecond(runs_at).unwrap_or_default(),
                tries: tries as u32,
                refusals: refusals as u32,
                turn,
                posted_after,
            }
        }))
    }
}

impl Tx {
    /// Gives the reminder its id, within the limits. Its channel needs a row, so that it goes with that.
    pub async fn add_reminder(&mut self, reminder: &mut Reminder) -> Result<()> {
        // The counter's row is a lock, under which the count below holds.
        reminder.id = ReminderId(self.next_ids("reminders", 1).await?);
        let (count, limit) = match reminder.is_schedule {
            true => (
                sql!(
                    "SELECT COUNT(*) FROM reminders WHERE server_id = $1 AND is_schedule = 1",
                    reminder.server
                ),
                limits::SCHEDULES,
            ),
            false => (
                sql!(
                    "SELECT COUNT(*) FROM reminders WHERE user_id = $1 AND server_id + 0 = $2 AND is_schedule = 0",
                    reminder.owner.id,
                    reminder.server
                ),
                limits::REMINDERS,
            ),
        };
        match self.first::<(i64,)>(count).await? {
            Some((held,)) if held < limit as i64 => self.put_reminder(reminder).await,
            _ if reminder.is_schedule => refuse!("schedules-full", limit = limit),
            _ => refuse!("reminders-full", limit = limit),
        }
    }

    pub(crate) async fn put_reminder(&mut self, reminder: &Reminder) -> Result<()> {
        let add = sql!(
            "INSERT INTO reminders (id, server_id, channel_id, user_id, is_schedule, message_id, runs_at, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO NOTHING",
            reminder.id,
            reminder.server,
            reminder.channel,
            reminder.owner.id,
            i64::from(reminder.is_schedule),
            reminder.source,
            reminder.due.as_millisecond(),
            Json(reminder),
        );
        self.run(add).await?;
        self.schedule(Job::reminders(reminder.at()), reminder.due).await
    }

    /// Gives what was removed. Its job then finds nothing to do.
    pub async fn remove_reminder(&mut self, id: ReminderId) -> Result<Option<Reminder>> {
        let removed =
            self.first(sql!("DELETE FROM reminders WHERE id = $1 RETURNING body", id)).await?;
        Ok(removed.map(|(Json(reminder),)| reminder))
    }

    /// Removes the reminders that these messages asked for.
    pub(crate) async fn remove_reminders_from(&mut self, ids: &[MessageId]) -> Result<()> {
        let remove = "DELETE FROM reminders WHERE message_id IN LIST($1)";
        self.run(sql!(remove, list(ids.iter().copied()))).await.map(drop)
    }

    /// Takes the right to post a reminder, in this turn and after that message. False if it has been
    /// removed, or anyone has tried since it was read. It is looked at again at `check_at`.
    pub async fn begin_posting(
        &mut self,
        pending: &PendingReminder,
        turn: TurnId,
        after: MessageId,
        check_at: Timestamp,
    ) -> Result<bool> {
        let begin = sql!(
            "UPDATE reminders SET tries = tries + 1, turn_id = $4, posted_after = $5, runs_at = $6
             WHERE id = $1 AND tries = $2 AND runs_at = $3",
            pending.reminder.id,
            i64::from(pending.tries),
            pending.runs_at.as_millisecond(),
            turn,
            after,
            check_at.as_millisecond()
        );
        Ok(self.run(begin).await? > 0)
    }

    pub async fn put_off_reminder(
        &mut self,
        id: ReminderId,
        until: Timestamp,
        refusals: u32,
    ) -> Result<()> {
        let put_off = "UPDATE reminders SET runs_at = $2, refusals = $3 WHERE id = $1";
        self.run(sql!(put_off, id, until.as_millisecond(), i64::from(refusals))).await.map(drop)
    }

    /// Moves a reminder on to its first repeat after `now`, or removes it if it has none.
    pub async fn finish_reminder(&mut self, reminder: &Reminder, now: Timestamp) -> Result<()> {
        let Some(due) = reminder.next_after(now.max(reminder.due)) else {
            return self.remove_reminder(reminder.id).await.map(drop);
        };
        let again =
            "UPDATE reminders SET runs_at = $2, body = $3, tries = 0, refusals = 0 WHERE id = $1";
        let next = Reminder { due, ..reminder.clone() };
        self.run(sql!(again, reminder.id, due.as_millisecond(), Json(next))).await.map(drop)
    }

    /// Makes the jobs of all reminders and follow-ups anew, after a restore.
    pub(crate) async fn schedule_reminders(&mut self) -> Result<()> {
        let kind = JobKind::Reminders.name();
        self.run(sql!("DELETE FROM jobs WHERE kind = $1", kind)).await?;
        let schedule = "INSERT INTO jobs (kind, subject_id, server_id, due_at, again_at)
                        SELECT $1, channel_id, MIN(server_id), MIN(runs_at), MIN(runs_at) FROM reminders GROUP BY channel_id";
        self.run(sql!(schedule, kind)).await?;
        let follow_ups = "INSERT INTO jobs (kind, subject_id, server_id, due_at, again_at)
                          SELECT $1, id, server_id, 0, 0 FROM channels WHERE settings LIKE '%\"initiative\":{%'
                          ON CONFLICT (kind, subject_id) DO NOTHING";
        self.run(sql!(follow_ups, JobKind::FollowUp.name())).await.map(drop)
    }

    /// With `None`, they go by each server's zone again.
    pub async fn set_zone(&mut self, user: UserId, zone: Option<&Zone>) -> Result<()> {
        let save = "INSERT INTO zones (user_id, zone) VALUES ($1, $2) ON CONFLICT (user_id) DO UPDATE SET zone = $2";
        let change = match zone {
            Some(zone) => sql!(save, user, Json(zone)),
            None => sql!("DELETE FROM zones WHERE user_id = $1", user),
        };
        self.run(change).await.map(drop)
    }
}
