//! Runs the jobs that are due. Each is a leased row in the database, so it outlives a kill, and no two
//! processes run it at once.

use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use tabane_domain::{Named, Shared};
use tabane_store::{Job, JobKind, Lease};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::Upkeep;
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
}

/// How many jobs of a kind one process runs at once.
fn places(kind: JobKind) -> usize {
    match kind {
        JobKind::Notes => 4,
        // Catching up is paced against Discord's rate limit.
        JobKind::CatchUp | JobKind::Sweep => 1,
    }
}

impl Runner {
    pub(crate) fn start(self: &Arc<Self>) {
        for &kind in JobKind::ALL {
            self.tasks.spawn_background(self.clone().keep_running(kind));
        }
    }

    async fn keep_running(self: Arc<Self>, kind: JobKind) {
        let (places, mut woken) =
            (Arc::new(Semaphore::new(places(kind))), self.tasks.jobs.subscribe());
        if kind == JobKind::Sweep {
            sleep(FIRST_SWEEP).await;
            while log_failure("scheduling the sweep", self.schedule(Job::SWEEP).await).is_none() {
                sleep(FIRST_SWEEP).await;
            }
        }
        loop {
            // Whether it was woken or has waited long enough, it looks.
            let _ = timeout(POLL, woken.changed()).await;
            sleep(SETTLE).await;
            woken.mark_unchanged();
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
        due.retain(|job| self.directory.front_of(job.server).is_some());
        Ok(due)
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
        self.tasks.jobs.send_replace(());
        Ok(())
    }

    async fn work(&self, lease: Lease) -> Result<Next> {
        match lease.job.kind {
            JobKind::CatchUp => self.upkeep.catch_up(lease.job.server).await.map(|()| Next::Done),
            JobKind::Sweep => self.upkeep.sweep_hourly().await,
            JobKind::Notes => self.note_taker.run(lease).await,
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
