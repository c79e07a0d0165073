//! Background work: catching up on what was missed, and letting old data go.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tabane_domain::{ChannelRef, ServerId, Shared};
use tabane_store::ServerRecord;
use tokio::sync::{Notify, mpsc};

use crate::Result;
use crate::channel::Channels;
use crate::context::Directory;
use crate::retrieval::Urgent;
use crate::services::Services;
use crate::tasks::Tasks;
use crate::turn_log::TurnLog;
use crate::util::log_failure;

/// The pause between two channels that catch up: a tenth of Discord's global rate limit.
const CATCH_UP_PACE: Duration = Duration::from_millis(200);
const FIRST_SWEEP: Duration = Duration::from_secs(120);
const SWEEP_EVERY: Duration = Duration::from_secs(3600);

/// The servers whose stored channels have yet to be compared with the front's.
#[derive(Default)]
pub(crate) struct Arrivals {
    waiting: Mutex<VecDeque<ServerId>>,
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
        let catching_up = async {
            loop {
                let next = arrivals.waiting.lock().pop_front();
                match next {
                    Some(server) => {
                        log_failure("catching up", self.catch_up(server).await);
                    }
                    None => arrivals.added.notified().await,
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
        let sweeping = async {
            // The first sweep waits until the gateway has said which servers the bot is in.
            tokio::time::sleep(FIRST_SWEEP).await;
            loop {
                log_failure("removing old data", self.sweep(self.services.clock.now()).await);
                tokio::time::sleep(SWEEP_EVERY).await;
            }
        };
        tokio::join!(catching_up, hurrying, sweeping);
    }

    pub(crate) fn on_arrival(&self, server: ServerId) {
        self.channels.mark_gap(server);
        let mut waiting = self.arrivals.waiting.lock();
        if !waiting.contains(&server) {
            waiting.push_back(server);
        }
        self.arrivals.added.notify_one();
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

    async fn catch_up(&self, id: ServerId) -> Result<()> {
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
        for channel in self.services.store.stored_channels(id).await? {
            log_failure(
                "catching up on a channel",
                self.channels.reconcile(ChannelRef { server: id, channel }).await,
            );
            tokio::time::sleep(CATCH_UP_PACE).await;
        }
        Ok(())
    }

    /// Removes what retention and the other time limits no longer cover at `now`.
    pub async fn sweep(&self, now: Timestamp) -> Result<()> {
        self.turn_log.drop_expired();
        log_failure("dropping withdrawn requests", self.turn_log.drop_withdrawn().await);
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
