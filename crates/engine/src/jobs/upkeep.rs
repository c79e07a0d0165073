//! Background work: catching up on what was missed, and letting old data go.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tabane_domain::{ChannelRef, ServerId, Shared};
use tabane_store::{Job, ServerRecord};
use tokio::sync::{Notify, mpsc};

use crate::Result;
use crate::channel::Channels;
use crate::context::Directory;
use crate::leases::Next;
use crate::retrieval::Urgent;
use crate::services::Services;
use crate::tasks::Tasks;
use crate::turn_log::TurnLog;
use crate::util::log_failure;

/// The pause between two channels that catch up: a tenth of Discord's global rate limit.
const CATCH_UP_PACE: Duration = Duration::from_millis(200);
const SWEEP_EVERY: SignedDuration = SignedDuration::from_hours(1);
const RETRY_AFTER: Duration = Duration::from_secs(3);

/// The servers that have become available, until their catch-up is scheduled.
#[derive(Default)]
pub(crate) struct Arrivals {
    waiting: Mutex<BTreeSet<ServerId>>,
    added: Notify,
}

pub struct Upkeep {
    pub(crate) services: Shared<Services>,
    pub(crate) tasks: Tasks,
    pub(crate) directory: Arc<Directory>,
    pub(crate) turn_log: Arc<TurnLog>,
    pub(crate) channels: Arc<Channels>,
    pub(crate) arrivals: Arrivals,
}

impl Upkeep {
    pub(crate) async fn run(self: Arc<Self>, mut urgent: mpsc::UnboundedReceiver<Urgent>) {
        let arrivals = &self.arrivals;
        let scheduling = async {
            loop {
                arrivals.added.notified().await;
                let servers = std::mem::take(&mut *arrivals.waiting.lock());
                while log_failure("scheduling a catch-up", self.schedule(&servers).await).is_none()
                {
                    tokio::time::sleep(RETRY_AFTER).await;
                }
            }
        };
        let hurrying = async {
            while let Some((at, done)) = urgent.recv().await {
                let channels = self.channels.clone();
                self.tasks.spawn_background(async move {
                    log_failure("catching up on a channel", channels.reconcile(at).await);
                    // Whoever asked may have stopped waiting.
                    let _ = done.send(());
                });
            }
        };
        // Only one process sweeps the store, and each has logged turns in memory.
        let forgetting = async {
            loop {
                tokio::time::sleep(SWEEP_EVERY.unsigned_abs()).await;
                self.drop_old_turns().await;
            }
        };
        tokio::join!(scheduling, hurrying, forgetting);
    }

    pub(crate) fn on_arrival(&self, server: ServerId) {
        self.channels.mark_gap(server);
        self.arrivals.waiting.lock().insert(server);
        self.arrivals.added.notify_one();
    }

    async fn schedule(&self, servers: &BTreeSet<ServerId>) -> Result<()> {
        let mut tx = self.services.store.write_in_bulk().await?;
        for &server in servers {
            tx.schedule(Job::catch_up(server), self.services.clock.now()).await?;
        }
        tx.commit().await?;
        self.tasks.jobs.send_replace(());
        Ok(())
    }

    pub(crate) fn on_removal(self: &Arc<Self>, server: ServerId) {
        self.channels.forget_server(server);
        let upkeep = self.clone();
        self.tasks.spawn(async move {
            log_failure("noting a removal", upkeep.mark_removed(&[server]).await);
        });
    }

    /// Notes the removals that happened during downtime. `has_left` says of a stored server whether
    /// the front knows the bot to be in it no longer.
    pub fn reconcile_servers(
        self: &Arc<Self>,
        has_left: impl Fn(ServerId) -> bool + Send + 'static,
    ) {
        let upkeep = self.clone();
        let compare = async move {
            let known = upkeep.services.store.servers().await?.into_iter();
            let known =
                known.filter(|it| !it.is_dm && !it.id.is_local() && it.removed_at.is_none());
            let gone: Vec<_> = known.map(|it| it.id).filter(|&id| has_left(id)).collect();
            upkeep.mark_removed(&gone).await
        };
        self.tasks.spawn_background(async {
            log_failure("noting removals", compare.await);
        });
    }

    async fn mark_removed(&self, servers: &[ServerId]) -> Result<()> {
        if servers.is_empty() {
            return Ok(());
        }
        let mut tx = self.services.store.write().await?;
        tx.mark_removed(servers, self.services.clock.now()).await?;
        tx.commit().await
    }

    /// Compares a server's stored and mirrored channels with the front's.
    pub(super) async fn catch_up(&self, id: ServerId) -> Result<()> {
        let (Some(record), Some((_, server))) =
            (self.services.store.server(id).await?, self.directory.front_of(id))
        else {
            return Ok(());
        };
        if record.removed_at.is_some()
            || record.name != server.name
            || record.locale != server.locale
        {
            let mut tx = self.services.store.write().await?;
            tx.mark_present(&server).await?;
            tx.commit().await?;
        }
        if !server.is_dm && !self.services.policy.admits_server(id) {
            return Ok(());
        }
        // Documents come first, since almost any turn may wait for one.
        let records = self.services.store.records(id).await?;
        let documents = records.iter().flat_map(|it| &it.setup.documents);
        let mirrored: Vec<_> = documents.filter_map(|it| it.channel()).collect();
        for channel in mirrored.into_iter().chain(self.services.store.stored_channels(id).await?) {
            log_failure(
                "catching up on a channel",
                self.channels.reconcile(ChannelRef { server: id, channel }).await,
            );
            tokio::time::sleep(CATCH_UP_PACE).await;
        }
        Ok(())
    }

    async fn drop_old_turns(&self) {
        self.turn_log.drop_expired();
        log_failure("dropping withdrawn requests", self.turn_log.drop_withdrawn().await);
    }

    pub(super) async fn sweep_hourly(&self) -> Result<Next> {
        let now = self.services.clock.now();
        log_failure("removing old data", self.sweep(now).await);
        Ok(Next::At(now + SWEEP_EVERY))
    }

    /// Removes what retention and the other time limits no longer cover at `now`.
    pub async fn sweep(&self, now: Timestamp) -> Result<()> {
        self.drop_old_turns().await;
        // One step that keeps failing must not hold up the others for good.
        log_failure("removing what has expired", self.services.store.sweep(now).await);
        for server in self.services.store.servers().await? {
            log_failure("removing a server's old data", self.sweep_server(&server, now).await);
        }
        self.services.store.scrub().await
    }

    async fn sweep_server(&self, server: &ServerRecord, now: Timestamp) -> Result<()> {
        let grace =
            SignedDuration::from_hours(24 * i64::from(self.services.policy.keep_removed_days));
        let is_overdue = server.removed_at.is_some_and(|at| now.duration_since(at) >= grace);
        // Only a process that is connected can know that the bot has not been invited back.
        let is_connected = self.directory.is_connected();
        if is_overdue && is_connected && self.directory.front_of(server.id).is_none() {
            self.services.store.remove_server(server.id).await?;
            tracing::info!(server = %server.id, "deleted the data of a server that removed the bot");
            return Ok(());
        }
        self.services.store.apply_retention(server.id, now).await
    }
}
