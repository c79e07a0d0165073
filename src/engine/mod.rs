//! What happens, and in what order.
//!
//! A front's event goes to its channel's worker in `rooms`, which keeps the window and decides
//! whether a persona is addressed. `gather` makes a scene of all that may be heard there, and
//! `turn` sends its prompt, runs the `tools` and speaks the reply.

mod calibration;
pub mod commands;
mod front;
mod gate;
mod gather;
pub mod inspection;
mod kept;
mod local;
mod plan;
mod policy;
pub mod retrieval;
mod rooms;
mod site;
mod spending;
mod tools;
mod turn;
mod upkeep;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::RwLock;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use front::*;
pub use kept::{KeptTurn, ToolUse, TurnRecord};
pub use local::{LocalEvent, LocalServer};
pub use plan::Plan;
pub use policy::Policy;
pub use rooms::Address;
pub use site::Site;
/// For the tests that pin the surface.
pub use tools::names as tool_names;

use crate::domain::Failure;
use crate::store::Store;
use crate::{fetch, llm, mcp};

type Result<T> = std::result::Result<T, Failure>;

/// How long a shutdown waits for posts and writes that are under way.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(8);

pub struct Parts {
    pub store: Store,
    pub models: llm::Models,
    pub embedder: Option<llm::Embedder>,
    pub fetcher: fetch::Fetcher,
    pub mcp: mcp::Servers,
    pub reader: fetch::Reader,
    pub policy: Policy,
}

#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    parts: Parts,
    fronts: RwLock<Vec<Arc<dyn Front>>>,
    rooms: rooms::Rooms,
    gate: gate::Gate,
    calibration: calibration::Calibration,
    unwritten_turns: kept::Unwritten,
    pictures: gather::PictureCache,
    tickets: commands::Tickets,
    retrieval: retrieval::State,
    arrivals: upkeep::Arrivals,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Engine {
    pub fn start(parts: Parts) -> Self {
        let engine = Self(Arc::new(Shared {
            gate: gate::Gate::new(parts.policy.concurrent_calls),
            parts,
            fronts: RwLock::default(),
            rooms: Default::default(),
            calibration: Default::default(),
            unwritten_turns: Default::default(),
            pictures: Default::default(),
            tickets: Default::default(),
            retrieval: Default::default(),
            arrivals: Default::default(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        }));
        engine.parts().mcp.start();
        engine.run_in_background(upkeep::run(engine.clone()));
        engine.run_in_background(retrieval::keep_indexed(engine.clone()));
        engine
    }

    pub fn attach(&self, front: Arc<dyn Front>) {
        self.0.fronts.write().push(front);
    }

    /// Never blocks: the work happens in the channel's own worker.
    pub fn notify(&self, event: Event) {
        match event {
            Event::Created(server, message) => self.hear(server, message, Address::AsWritten),
            Event::Edited(server, message) => self.note_edit(server, message),
            Event::Deleted(at, ids) => self.note_deletion(at, ids),
            Event::ChannelDeleted(at) => self.note_channel_deletion(at),
            Event::Available(server) => self.note_arrival(server),
            Event::Removed(server) => self.note_removal(server),
        }
    }

    /// How long a shard must wait before it identifies.
    pub async fn claim_identify(&self, bucket: u32, shard: u32) -> Result<Duration> {
        self.store().claim_identify(bucket, shard, Timestamp::now()).await
    }

    /// Cancels the running turns, and waits until what has been said is stored.
    pub async fn shutdown(&self) {
        self.0.stopping.cancel();
        self.0.tasks.close();
        let finish = async {
            tokio::join!(self.0.tasks.wait(), self.parts().mcp.shutdown());
            self.store().close().await;
        };
        if tokio::time::timeout(SHUTDOWN_GRACE, finish).await.is_err() {
            tracing::warn!("stopped without waiting for the last of the work");
        }
        self.0.fronts.write().clear();
    }

    pub fn store(&self) -> &Store {
        &self.0.parts.store
    }

    pub fn parts(&self) -> &Parts {
        &self.0.parts
    }

    /// For work that a shutdown may drop at any point.
    fn run_in_background(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.0.tasks.spawn(self.0.stopping.clone().run_until_cancelled_owned(work));
    }
}

/// For work that nobody is waiting to hear about.
fn log_failure<T>(doing: &str, outcome: Result<T>) -> Option<T> {
    outcome.inspect_err(|failure| tracing::warn!(%failure, "{doing} failed")).ok()
}

fn lru<K: std::hash::Hash + Eq, V>(capacity: usize) -> parking_lot::Mutex<lru::LruCache<K, V>> {
    let capacity = std::num::NonZeroUsize::new(capacity).unwrap_or(std::num::NonZeroUsize::MIN);
    parking_lot::Mutex::new(lru::LruCache::sparse(capacity))
}
