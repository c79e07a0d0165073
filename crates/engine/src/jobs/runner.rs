//! Runs the jobs that are due. Each is a leased row in the database, so it outlives a kill, and no two
//! processes run it at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use tabane_domain::{Named, Shared};
use tabane_store::{Job, JobKind, Lease};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};

use super::{FollowUps, Reminders, Upkeep};
use crate::Result;
use crate::context::Directory;
use crate::leases::{Next, lease_end};
use crate::notes::NoteTaker;
use crate::services::Services;
use crate::tasks::Tasks;
use crate::util::log_failure;

/// How often the store is asked, for the jobs of other processes and those whose time has come.
const POLL: Duration = Duration::from_secs(5);
/// The wait after a wake-up, in which the transaction that caused it commits.
const SETTLE: Duration = Duration::from_millis(50);
const RENEW_EVERY: Duration = Duration::from_secs(4);
const REST_AFTER_FAULT: SignedDuration = SignedDuration::from_mins(1);
/// The first sweep waits until the gateway has said which servers the bot is in.
const FIRST_SWEEP: Duration = Duration::from_secs(120);
/// A process that is not connected leaves the sweep for this long to one that is, which can do more.
const SWEEP_PATIENCE: SignedDuration = SignedDuration::from_mins(1);

pub struct Runner {
    pub(crate) services: Shared<Services>,
    pub(crate) tasks: Tasks,
    pub(crate) directory: Arc<Directory>,
    pub(crate) upkeep: Arc<Upkeep>,
    pub(crate) note_taker: Arc<NoteTaker>,
    pub(crate) reminders: Reminders,
    pub(crate) follow_ups: Arc<FollowUps>,
}

/// How many jobs of a kind one process runs at once.
fn places(kind: JobKind) -> usize {
    match kind {
        // Many channels have theirs on the hour, and each mostly waits.
        JobKind::Reminders => 128,
        JobKind::Notes | JobKind::FollowUp => 4,
        // Catching up is paced against Discord's rate limit.
        JobKind::CatchUp | JobKind::Sweep => 1,
    }
}

impl Runner {
    pub(crate) fn start(self: &Arc<Self>) {
        let alarms: HashMap<_, _> =
            JobKind::ALL.iter().map(|&kind| (kind, Arc::new(Notify::new()))).collect();
        for (&kind, alarm) in &alarms {
            self.tasks.spawn_background(self.clone().keep_running(kind, alarm.clone()));
        }
        self.tasks.spawn_background(self.clone().keep_watch(alarms));
    }

    /// For whoever has scheduled a job that may be due before the next look.
    pub fn wake(&self) {
        self.tasks.jobs.send_replace(());
    }

    /// Rings the alarm of each kind that has a job due. That takes one statement for all.
    async fn keep_watch(self: Arc<Self>, alarms: HashMap<JobKind, Arc<Notify>>) {
        let (Services { store, clock, .. }, mut woken) =
            (&*self.services, self.tasks.jobs.subscribe());
        let mut pause = POLL;
        loop {
            // Whether it was woken or has waited long enough, it looks.
            let _ = timeout(pause, woken.changed()).await;
            sleep(SETTLE).await;
            woken.mark_unchanged();
            let now = clock.now();
            let outlook = log_failure("looking for jobs", store.outlook(now, now + POLL).await)
                .unwrap_or_default();
            outlook
                .due
                .iter()
                .filter_map(|kind| alarms.get(kind))
                .for_each(|alarm| alarm.notify_one());
            pause = outlook.next.map_or(POLL, |next| next.duration_since(now).unsigned_abs());
        }
    }

    async fn keep_running(self: Arc<Self>, kind: JobKind, alarm: Arc<Notify>) {
        let places = Arc::new(Semaphore::new(places(kind)));
        if kind == JobKind::Sweep {
            sleep(FIRST_SWEEP).await;
            while log_failure("scheduling the sweep", self.schedule(Job::SWEEP).await).is_none() {
                sleep(FIRST_SWEEP).await;
            }
        }
        loop {
            alarm.notified().await;
            for job in log_failure("looking for jobs", self.due(kind).await).unwrap_or_default() {
                let Ok(place) = places.clone().acquire_owned().await else { return };
                let runner = self.clone();
                self.tasks.spawn(async move {
                    log_failure("leasing a job", runner.run(job).await);
                    drop(place);
                });
            }
        }
    }

    async fn schedule(&self, job: Job) -> Result<()> {
        let mut tx = self.services.store.write_quickly().await?;
        tx.schedule(job, self.services.clock.now()).await?;
        tx.commit().await
    }

    /// The due jobs that this process can run: those of the servers that its fronts serve.
    async fn due(&self, kind: JobKind) -> Result<Vec<Job>> {
        let (store, now) = (&self.services.store, self.services.clock.now());
        if kind == JobKind::Sweep {
            let waited = if self.directory.is_connected() { now } else { now - SWEEP_PATIENCE };
            return store.due_jobs(kind, waited).await;
        }
        let mut due = store.due_jobs(kind, now).await?;
        if matches!(kind, JobKind::Reminders | JobKind::FollowUp) {
            for job in &due {
                self.open_dm(*job).await?;
            }
        }
        due.retain(|job| self.directory.front_of(job.server).is_some());
        Ok(due)
    }

    /// A front hears of a DM only when someone writes in it.
    async fn open_dm(&self, Job { subject, server, .. }: Job) -> Result<()> {
        let may_be_closed_dm = subject == server.0 && self.directory.front_of(server).is_none();
        if may_be_closed_dm
            && self.services.store.server(server).await?.is_some_and(|it| it.is_dm)
            && self.directory.open_dm(server)
        {
            self.upkeep.on_arrival(server);
        }
        Ok(())
    }

    /// For tests and benchmarks. Runs the jobs of a kind until none is due or held by a running one.
    pub async fn run_due(&self, kind: JobKind) -> Result<()> {
        let store = &self.services.store;
        loop {
            let (is_running, due) = (store.is_any_job_leased(kind).await?, self.due(kind).await?);
            match due.first() {
                Some(&job) => self.run(job).await?,
                None if is_running || store.is_any_job_leased(kind).await? => {
                    sleep(SETTLE / 10).await
                }
                None => return Ok(()),
            }
        }
    }

    /// Runs a job, unless someone else has claimed it. A shutdown ends it and leaves it due.
    async fn run(&self, job: Job) -> Result<()> {
        let Services { store, clock, .. } = &*self.services;
        let Some(lease) = store.claim(job, clock.now(), lease_end(clock)).await? else {
            return Ok(());
        };
        let next = tokio::select! {
            outcome = self.work(lease) => log_failure(&format!("the {} job", job.kind.name()), outcome)
                .unwrap_or_else(|| Next::Rest(clock.now() + REST_AFTER_FAULT)),
            () = self.keep_renewing(lease) => return Ok(()),
            () = self.tasks.stopping.cancelled() => Next::At(clock.now()),
        };
        let mut tx = store.write_quickly().await?;
        match next {
            Next::Done => tx.release(lease, None, None).await?,
            Next::At(time) => tx.release(lease, Some(time), None).await?,
            Next::Rest(until) => tx.release(lease, Some(until), Some(until)).await?,
        }
        tx.commit().await?;
        // It may be due again at once.
        self.wake();
        Ok(())
    }

    async fn work(&self, lease: Lease) -> Result<Next> {
        match lease.job.kind {
            JobKind::CatchUp => self.upkeep.catch_up(lease.job.server).await.map(|()| Next::Done),
            JobKind::Sweep => self.upkeep.sweep_hourly().await,
            JobKind::Notes => self.note_taker.run(lease).await,
            JobKind::Reminders => self.reminders.run(lease.job.at()).await,
            JobKind::FollowUp => self.follow_ups.run(lease.job.at()).await,
        }
    }

    /// Returns only if the lease has lapsed and someone else has taken it.
    async fn keep_renewing(&self, lease: Lease) {
        let Services { store, clock, .. } = &*self.services;
        let renew = async || {
            let mut tx = store.write_quickly().await?;
            let is_ours = tx.renew(lease, lease_end(clock)).await?;
            tx.commit().await.map(|()| is_ours)
        };
        loop {
            sleep(RENEW_EVERY).await;
            if log_failure("renewing a job's lease", renew().await) == Some(false) {
                return;
            }
        }
    }
}
