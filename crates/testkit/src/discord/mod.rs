//! A loopback Discord that refuses what the real one refuses.
//!
//! It follows Discord's developer documentation and shares no code with the bot. A test builds a
//! [`World`], plays its people, and waits until the bot has done something to it.

mod channels;
mod gateway;
mod interactions;
mod messages;
mod payloads;
mod people;
mod process;
mod rest;
mod webhooks;
mod world;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::serve::ListenerExt;
use parking_lot::{Mutex, MutexGuard};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;

pub use self::{process::Bot, rest::Fault, world::*};

/// Generous, since tests share their machine.
pub const TIMEOUT: Duration = Duration::from_secs(90);

struct Shared {
    world: Mutex<World>,
    changed: Notify,
}

pub struct Discord {
    pub url: String,
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<()>,
}

impl Discord {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let shared =
            Arc::new(Shared { world: Mutex::new(World::new(address)), changed: Notify::new() });
        let routes = Router::new()
            .route("/gateway/", get(gateway::connect))
            .fallback(rest::serve)
            .layer(DefaultBodyLimit::max(25 << 20))
            .with_state(Arc::clone(&shared));
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server = tokio::spawn(async { axum::serve(listener, routes).await.unwrap() });
        Self { url: format!("http://{address}"), shared, _server: AbortOnDropHandle::new(server) }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.world.lock()
    }

    /// Waits until `look` finds something, or gives up after `patience`.
    pub async fn within<T>(
        &self,
        patience: Duration,
        look: impl Fn(&World) -> Option<T>,
    ) -> Option<T> {
        let looking = async {
            loop {
                let changed = self.shared.changed.notified();
                if let Some(found) = look(&self.world()) {
                    return found;
                }
                changed.await;
            }
        };
        tokio::time::timeout(patience, looking).await.ok()
    }

    pub async fn until<T>(&self, what: &str, look: impl Fn(&World) -> Option<T>) -> T {
        let found = self.within(TIMEOUT, look).await;
        found.unwrap_or_else(|| panic!("no {what}; refused calls: {:?}", self.world().refused()))
    }

    /// The first message of the bot or its webhooks in `channel` that holds `text`.
    pub async fn said(&self, channel: Id, text: &str) -> Message {
        let find =
            |world: &World| world.ours(channel).into_iter().find(|it| it.content.contains(text));
        self.until(&format!("message with {text:?}"), find).await
    }

    /// The first answer to an interaction that holds `text`, past any "thinking" state.
    pub async fn answer(&self, interaction: Id, text: &str) -> Message {
        let find = |world: &World| {
            world.answers(interaction).into_iter().find(|it| it.content.contains(text))
        };
        let found = self.within(TIMEOUT, find).await;
        found.unwrap_or_else(|| panic!("no {text:?} in {:?}", self.world().answers(interaction)))
    }
}
