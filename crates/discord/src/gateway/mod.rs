//! Keeps this process's shards connected.

pub(crate) mod connection;
pub(crate) mod identify;
pub(crate) mod members;
pub(crate) mod relay;
pub(crate) mod shards;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use connection::{Dialer, End};
use futures_util::future::join_all;
use relay::Relay;
use tabane_domain::{Failure, Locale, Phrase, ServerId};
use tabane_engine::{Engine, Event};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use twilight_gateway::ShardId;
use twilight_http::routing::Route;

use crate::front::Discord;
use crate::interactions::{Interactions, registration};
use crate::rest::RestError;
use crate::{Application, Config, Shards, wire};

/// The pause between a shard's identifies. Discord allows one in this time, and the store spaces
/// only those of different shards.
const IDENTIFY_INTERVAL: Duration = Duration::from_millis(5_500);
/// A connection that lasted this long was sound, so the next may follow at once.
const SOUND_CONNECTION: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// How long running commands get to answer when we stop.
const COMMAND_GRACE: Duration = Duration::from_secs(3);

/// Whether the bot is connected, for the health endpoint.
#[derive(Clone, Debug, Default)]
pub struct Status(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    wanted: AtomicUsize,
    connected: AtomicUsize,
}

impl Status {
    /// Whether every shard of this process is connected.
    pub fn is_ready(&self) -> bool {
        let connected = self.0.connected.load(Ordering::Relaxed);
        connected > 0 && connected == self.0.wanted.load(Ordering::Relaxed)
    }
}

/// Runs the bot until `stop`, or until Discord closes the gateway for a reason that will not pass.
pub async fn run(
    config: Config,
    application: Application,
    engine: Engine,
    status: Status,
    stop: CancellationToken,
) -> Result<(), Phrase> {
    let discord = Arc::new(Discord::new(&application));
    let asked = discord.rest.get::<wire::Gateway>(Route::GetGatewayBot);
    let Some(gateway) = stop.run_until_cancelled(asked).await.transpose()? else { return Ok(()) };
    let shards = config.shards.unwrap_or(Shards::all(gateway.shards));
    status.0.wanted.store(shards.numbers().count(), Ordering::Relaxed);
    engine.attach(discord.clone());

    let notified = engine.clone();
    let runner = Arc::new(ShardRunner {
        dialer: Dialer::new(&application, &gateway.url)?,
        relay: Relay::new(Arc::clone(&discord), move |event| notified.notify(event)),
        interactions: Interactions::new(
            Arc::clone(&discord),
            engine.clone(),
            application.invite_url,
        ),
        running_commands: TaskTracker::new(),
        stop: stop.child_token(),
        discord,
        engine,
        status,
    });
    // The process with shard 0 registers the commands for all.
    if shards.numbers().contains(&0) {
        let registering = registration::register(Arc::clone(&runner.discord));
        tokio::spawn(runner.stop.clone().run_until_cancelled_owned(registering));
    }
    let tasks = shards.numbers().map(|number| {
        let (runner, shard) = (Arc::clone(&runner), ShardId::new(number, shards.total()));
        tokio::spawn(async move {
            let _stop_the_others = runner.stop.clone().drop_guard();
            runner.run(shard, gateway.session_start_limit).await
        })
    });
    let outcomes = join_all(tasks).await;
    runner.running_commands.close();
    let _ = timeout(COMMAND_GRACE, runner.running_commands.wait()).await;
    outcomes.into_iter().try_for_each(|outcome| {
        outcome.unwrap_or_else(|panic| Err(Failure::fault(panic).into_phrase()))
    })
}

struct ShardRunner {
    discord: Arc<Discord>,
    engine: Engine,
    dialer: Dialer,
    relay: Arc<Relay>,
    interactions: Arc<Interactions>,
    running_commands: TaskTracker,
    status: Status,
    stop: CancellationToken,
}

impl ShardRunner {
    async fn run(&self, shard: ShardId, limit: wire::SessionStartLimit) -> Result<(), Phrase> {
        let (mut limit, mut resumption, mut pause) = (Some(limit), None, Duration::ZERO);
        let mut next_identify = Instant::now();
        loop {
            let is_new_session = resumption.is_none();
            let waiting = async {
                sleep(pause).await;
                if is_new_session {
                    sleep_until(next_identify).await;
                    self.wait_to_identify(shard, limit.take()).await?;
                    next_identify = Instant::now() + IDENTIFY_INTERVAL;
                }
                Ok::<(), Phrase>(())
            };
            if self.stop.run_until_cancelled(waiting).await.transpose()?.is_none() {
                return Ok(());
            }
            let mut connection = self.dialer.dial(shard, resumption.take());
            let (mut connected_at, sender) = (None, connection.sender());
            let listening = connection.listen(|name, json| {
                if matches!(name, "READY" | "RESUMED") && connected_at.is_none() {
                    connected_at = Some(Instant::now());
                    self.discord.members.connect(shard, Some(sender.clone()));
                    self.status.0.connected.fetch_add(1, Ordering::Relaxed);
                }
                self.on_event(shard, name, json);
            });
            let end = self.stop.run_until_cancelled(listening).await;
            self.discord.members.connect(shard, None);
            self.status.0.connected.fetch_sub(connected_at.iter().count(), Ordering::Relaxed);
            resumption = match end {
                Some(End::Dropped(resumption)) => resumption,
                Some(End::Fatal(remedy)) => return Err(remedy),
                None => {
                    connection.hang_up().await;
                    return Ok(());
                }
            };
            pause = match connected_at {
                Some(since) if since.elapsed() > SOUND_CONNECTION => Duration::ZERO,
                _ => (pause * 2).clamp(FIRST_PAUSE, MAX_PAUSE),
            };
            metrics::counter!("tabane_discord_reconnects_total").increment(1);
            if connected_at.is_none() {
                let problem = connection.problem().text(Locale::English);
                tracing::warn!(
                    shard = shard.number(),
                    "cannot reach Discord's gateway; trying again. {problem}"
                );
            }
        }
    }

    async fn wait_to_identify(
        &self,
        shard: ShardId,
        known: Option<wire::SessionStartLimit>,
    ) -> Result<(), Phrase> {
        let limit = match known {
            Some(limit) => limit,
            None => self.ask_limit().await?,
        };
        let delay = identify::delay(limit, shard.total());
        if !delay.is_zero() {
            let warning = identify::warning(limit, delay);
            tracing::warn!(shard = shard.number(), "{}", warning.text(Locale::English));
            sleep(delay).await;
        }
        let bucket = shard.number() % limit.max_concurrency.max(1);
        let claim =
            self.engine.store().claim_identify(bucket, shard.number(), self.engine.clock().now());
        let turn = claim.await.unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot agree on a turn to identify; going by shard number");
            IDENTIFY_INTERVAL * (shard.number() / limit.max_concurrency.max(1))
        });
        sleep(turn).await;
        Ok(())
    }

    /// Asks how many identifies are left, trying again through an outage of any length.
    async fn ask_limit(&self) -> Result<wire::SessionStartLimit, Phrase> {
        loop {
            match self.discord.rest.get::<wire::Gateway>(Route::GetGatewayBot).await {
                Ok(gateway) => return Ok(gateway.session_start_limit),
                Err(error @ RestError::Refused { status: 401, .. }) => return Err(error.into()),
                Err(error) => tracing::warn!(%error, "cannot reach Discord; trying again"),
            }
            sleep(MAX_PAUSE / 2).await;
        }
    }

    fn on_event(&self, shard: ShardId, name: &str, json: &str) {
        match name {
            "READY" => self.on_ready(shard, json),
            "RESUMED" => {
                tracing::info!(shard = shard.number(), "resumed the connection to Discord")
            }
            "INTERACTION_CREATE" => {
                if let Some(answering) = self.interactions.accept(json) {
                    self.running_commands.spawn(answering);
                }
            }
            _ => self.relay.pass(name, json),
        }
    }

    fn on_ready(&self, shard: ShardId, json: &str) {
        let Some(mut servers) = wire::Ready::servers(json) else { return };
        tracing::info!(shard = shard.number(), servers = servers.len(), "connected to Discord");
        self.discord.cache.expect(&servers);
        servers.sort_unstable();
        let has_left = move |id: ServerId| {
            shards::of_server(id, shard.total()) == shard.number()
                && servers.binary_search(&id).is_err()
        };
        self.discord.cache.retain(|id| !has_left(id));
        self.engine.upkeep().reconcile_servers(has_left);
        if shard.number() == 0 {
            self.discord.cache.serves_dms.store(true, Ordering::Relaxed);
            // Servers are announced again one by one, but DMs are not.
            for dm in self.discord.cache.dms() {
                self.engine.notify(Event::Available(dm));
            }
        }
    }
}
