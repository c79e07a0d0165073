//! Background work: catching up on what was missed, and letting old data go.

use std::collections::VecDeque;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{At, Engine, Result, log_failure};
use crate::domain::ServerId;
use crate::store::ServerRecord;

/// A tenth of Discord's global rate limit.
const CATCH_UP_PACE: Duration = Duration::from_millis(200);
const FIRST_SWEEP: Duration = Duration::from_secs(120);
const SWEEP_EVERY: Duration = Duration::from_secs(3600);

/// The servers whose stored channels have yet to be compared with the front's.
#[derive(Default)]
pub(super) struct Arrivals {
    waiting: Mutex<VecDeque<ServerId>>,
    added: Notify,
}

pub(super) async fn run(engine: Engine) {
    let arrivals = &engine.0.arrivals;
    let catching_up = async {
        loop {
            let next = arrivals.waiting.lock().pop_front();
            match next {
                Some(server) => {
                    log_failure("catching up", engine.catch_up(server).await);
                }
                None => arrivals.added.notified().await,
            }
        }
    };
    let sweeping = async {
        // By then the gateway has said which servers the bot is in.
        tokio::time::sleep(FIRST_SWEEP).await;
        loop {
            log_failure("removing old data", engine.sweep(Timestamp::now()).await);
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    };
    tokio::join!(catching_up, sweeping);
}

impl Engine {
    pub(super) fn note_arrival(&self, server: ServerId) {
        self.0.rooms.windows.mark_gap(server);
        let mut waiting = self.0.arrivals.waiting.lock();
        if !waiting.contains(&server) {
            waiting.push_back(server);
        }
        self.0.arrivals.added.notify_one();
    }

    pub(super) fn note_removal(&self, server: ServerId) {
        self.0.rooms.windows.forget_server(server);
        self.0.unwritten_turns.drop_holding(&[server.0]);
        let engine = self.clone();
        self.0.tasks.spawn(async move {
            log_failure("noting a removal", engine.mark_removed(&[server]).await);
        });
    }

    /// All the servers that a shard has, so that removals during downtime are noticed.
    pub fn present(&self, servers: &[ServerId], shard: u32, shards: u32) {
        let (engine, servers) = (self.clone(), servers.to_vec());
        let is_of_shard =
            move |id: ServerId| (id.0 >> 22) % i64::from(shards.max(1)) == i64::from(shard);
        let compare = async move {
            let known = engine.store().servers().await?.into_iter();
            let known =
                known.filter(|it| !it.is_dm && !it.id.is_local() && it.removed_at.is_none());
            let gone =
                known.map(|it| it.id).filter(|&id| is_of_shard(id) && !servers.contains(&id));
            engine.mark_removed(&gone.collect::<Vec<_>>()).await
        };
        self.run_in_background(async {
            log_failure("noting removals", compare.await);
        });
    }

    async fn mark_removed(&self, servers: &[ServerId]) -> Result<()> {
        if servers.is_empty() {
            return Ok(());
        }
        let mut tx = self.store().write().await?;
        tx.mark_removed(servers, Timestamp::now()).await?;
        tx.commit().await
    }

    async fn catch_up(&self, id: ServerId) -> Result<()> {
        let (Some(record), Some((_, server))) = (self.store().server(id).await?, self.front_of(id))
        else {
            return Ok(());
        };
        if record.removed_at.is_some()
            || record.name != server.name
            || record.locale != server.locale
        {
            let mut tx = self.store().write().await?;
            tx.mark_present(&server).await?;
            tx.commit().await?;
        }
        if !server.is_dm && !self.parts().policy.admits_server(id) {
            return Ok(());
        }
        for channel in self.store().stored_channels(id).await? {
            log_failure(
                "catching up on a channel",
                self.reconcile(At { server: id, channel }).await,
            );
            tokio::time::sleep(CATCH_UP_PACE).await;
        }
        Ok(())
    }

    /// Removes what retention and the other time limits no longer cover at `now`.
    pub async fn sweep(&self, now: Timestamp) -> Result<()> {
        self.0.unwritten_turns.drop_expired();
        // One step that keeps failing must not hold up the others for good.
        log_failure("removing what has expired", self.store().sweep(now).await);
        for server in self.store().servers().await? {
            log_failure("removing a server's old data", self.sweep_server(&server, now).await);
        }
        self.store().scrub().await
    }

    async fn sweep_server(&self, server: &ServerRecord, now: Timestamp) -> Result<()> {
        let grace =
            SignedDuration::from_hours(24 * i64::from(self.parts().policy.keep_removed_days));
        let is_overdue = server.removed_at.is_some_and(|at| now.duration_since(at) >= grace);
        // Only a process that is connected can know that the bot has not been invited back.
        let is_connected = self.0.fronts.read().iter().any(|front| front.keeps_history());
        if is_overdue && is_connected && self.front_of(server.id).is_none() {
            self.store().remove_server(server.id).await?;
            tracing::info!(server = %server.id, "deleted the data of a server that removed the bot");
            return Ok(());
        }
        self.store().apply_retention(server.id, now).await
    }
}
