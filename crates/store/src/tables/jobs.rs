//! Work that is due at some time, as rows that any process may lease.

use jiff::Timestamp;
use tabane_domain::{ChannelId, ChannelRef, Named, ServerId, named_enum};

use crate::db::query::{Query, list, sql};
use crate::{Result, Store, Tx};

const NEVER: i64 = i64::MAX;
const THE_JOB: &str = "kind = $1 AND subject_id = $2";

named_enum! { JobKind { CatchUp = "catch-up", Sweep = "sweep", Notes = "notes", Reminders = "reminders", FollowUp = "follow-up" } }

/// One kind of work for one subject. Scheduling it twice gives one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Job {
    pub kind: JobKind,
    /// The id of its channel or server, or 0.
    pub subject: i64,
    pub server: ServerId,
}

impl Job {
    pub const SWEEP: Self = Self { kind: JobKind::Sweep, subject: 0, server: ServerId(0) };

    pub fn catch_up(server: ServerId) -> Self {
        Self { kind: JobKind::CatchUp, subject: server.0, server }
    }

    pub fn notes(at: ChannelRef) -> Self {
        Self { kind: JobKind::Notes, subject: at.channel.0, server: at.server }
    }

    pub fn reminders(at: ChannelRef) -> Self {
        Self { kind: JobKind::Reminders, ..Self::notes(at) }
    }

    pub fn follow_up(at: ChannelRef) -> Self {
        Self { kind: JobKind::FollowUp, ..Self::notes(at) }
    }

    /// For a job whose subject is a channel.
    pub fn at(self) -> ChannelRef {
        ChannelRef { server: self.server, channel: ChannelId(self.subject) }
    }

    fn query(self, text: String) -> Query {
        sql!(text, self.kind.name(), self.subject)
    }
}

/// What there is to do, now and soon.
#[derive(Debug, Default)]
pub struct Outlook {
    /// The kinds of which some job can be claimed.
    pub due: Vec<JobKind>,
    /// When the first of the others can.
    pub next: Option<Timestamp>,
}

/// The right to run a job, until it lapses.
#[derive(Clone, Copy, Debug)]
pub struct Lease {
    pub job: Job,
    token: i64,
}

impl Lease {
    /// Sets columns of the job's row while this lease is on it. Their values begin at `$4`.
    fn update(self, change: &str) -> Query {
        self.job
            .query(format!("UPDATE jobs SET {change} WHERE {THE_JOB} AND lease = $3"))
            .bind(self.token)
    }
}

/// The lesser of a column and a value, in the SQL of both databases.
fn least(column: &str, value: &str) -> String {
    format!("CASE WHEN {column} < {value} THEN {column} ELSE {value} END")
}

impl Store {
    /// Looks no further than `horizon`, so that jobs which are far off cost nothing.
    pub async fn outlook(&self, now: Timestamp, horizon: Timestamp) -> Result<Outlook> {
        let find = format!(
            "SELECT kind, MIN(free_at), MIN(CASE WHEN free_at > $1 THEN free_at END) FROM (
                SELECT kind, CASE WHEN due_at > held_until THEN due_at ELSE held_until END AS free_at
                FROM jobs WHERE kind IN ('{}') AND due_at <= $2 AND held_until <= $2) soon GROUP BY kind",
            JobKind::NAMES.join("', '")
        );
        let now = now.as_millisecond();
        let rows: Vec<(String, i64, Option<i64>)> =
            self.all(sql!(find, now, horizon.as_millisecond())).await?;
        let next = rows.iter().filter_map(|row| row.2).min();
        Ok(Outlook {
            due: rows
                .iter()
                .filter(|row| row.1 <= now)
                .filter_map(|row| JobKind::from_name(&row.0))
                .collect(),
            next: next.and_then(|it| Timestamp::from_millisecond(it).ok()),
        })
    }

    /// The jobs of a kind that are due and not held, the longest due first.
    pub async fn due_jobs(&self, kind: JobKind, now: Timestamp) -> Result<Vec<Job>> {
        let find = "SELECT subject_id, server_id FROM jobs
                    WHERE kind = $1 AND due_at <= $2 AND held_until <= $2 ORDER BY due_at";
        let rows = self.all(sql!(find, kind.name(), now.as_millisecond())).await?;
        Ok(rows.into_iter().map(|(subject, server)| Job { kind, subject, server }).collect())
    }

    /// Whether a job of a kind has been claimed and not given back.
    pub async fn is_any_job_leased(&self, kind: JobKind) -> Result<bool> {
        let any =
            sql!("SELECT lease FROM jobs WHERE kind = $1 AND lease <> 0 LIMIT 1", kind.name());
        Ok(self.first::<(i64,)>(any).await?.is_some())
    }

    /// Takes a job's lease, unless someone else has been quicker.
    pub async fn claim(&self, job: Job, now: Timestamp, until: Timestamp) -> Result<Option<Lease>> {
        let token = fastrand::i64(1..);
        let claim = job.query(format!(
            "UPDATE jobs SET lease = $3, held_until = $5, again_at = $6
             WHERE {THE_JOB} AND due_at <= $4 AND held_until <= $4"
        ));
        let claim = claim.bind(token).bind(now.as_millisecond()).bind(until.as_millisecond());
        let mut tx = self.write_quickly().await?;
        let is_ours = tx.run(claim.bind(NEVER)).await? > 0;
        tx.commit().await?;
        Ok(is_ours.then_some(Lease { job, token }))
    }
}

impl Tx {
    /// Has a job run no later than `at`. One that is running then runs once more.
    pub async fn schedule(&mut self, job: Job, at: Timestamp) -> Result<()> {
        let schedule = job.query(format!(
            "INSERT INTO jobs (kind, subject_id, server_id, due_at, again_at) VALUES ($1, $2, $3, $4, $4)
             ON CONFLICT (kind, subject_id) DO UPDATE SET due_at = {}, again_at = {}
             WHERE jobs.again_at > $4 OR jobs.due_at > $4",
            least("jobs.due_at", "$4"),
            least("jobs.again_at", "$4"),
        ));
        self.queue(schedule.bind(job.server).bind(at.as_millisecond())).await
    }

    /// Makes these channels' notes jobs due at once, where they have one.
    pub async fn hurry_notes(&mut self, channels: &[ChannelId]) -> Result<()> {
        let hurry =
            "UPDATE jobs SET due_at = 0, again_at = 0 WHERE kind = $1 AND subject_id IN LIST($2)";
        self.run(sql!(hurry, JobKind::Notes.name(), list(channels.iter().copied()))).await.map(drop)
    }

    /// Ends a job's rest after a failure.
    pub async fn end_rest(&mut self, job: Job) -> Result<()> {
        let end = format!("UPDATE jobs SET held_until = 0 WHERE {THE_JOB} AND lease = 0");
        self.run(job.query(end)).await.map(drop)
    }

    /// Ends the rests of a server's notes jobs, and makes those due.
    pub async fn resume_notes(&mut self, server: ServerId) -> Result<()> {
        let resume = "UPDATE jobs SET held_until = 0, due_at = 0
                      WHERE kind = $1 AND server_id = $2 AND lease = 0 AND held_until > 0";
        self.run(sql!(resume, JobKind::Notes.name(), server)).await.map(drop)
    }

    /// Extends a lease. False if it has lapsed and someone else has it, or the job is gone. A job's
    /// results are written only in a transaction in which this holds.
    pub async fn renew(&mut self, lease: Lease, until: Timestamp) -> Result<bool> {
        Ok(self.run(lease.update("held_until = $4").bind(until.as_millisecond())).await? > 0)
    }

    /// Gives a lease back. The job is next due at `next`, or sooner if it was scheduled meanwhile, but
    /// never before `rest_until`. With neither, it is done.
    pub async fn release(
        &mut self,
        lease: Lease,
        next: Option<Timestamp>,
        rest_until: Option<Timestamp>,
    ) -> Result<()> {
        let change = format!("lease = 0, held_until = $5, due_at = {}", least("again_at", "$4"));
        let release = lease.update(&change).bind(next.map_or(NEVER, Timestamp::as_millisecond));
        self.run(release.bind(rest_until.map_or(0, Timestamp::as_millisecond))).await?;
        let done = lease.job.query(format!("DELETE FROM jobs WHERE {THE_JOB} AND due_at = $3"));
        self.run(done.bind(NEVER)).await.map(drop)
    }
}
