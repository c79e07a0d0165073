//! The web playground and prompt inspector.
//!
//! `guard` admits a request, `visit` works out who is asking and where, and the handlers pass
//! the engine's answers on as JSON. The page itself is in `assets`.

mod chat;
mod commands;
mod files;
mod guard;
mod inspector;
mod page;
mod visit;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Router, middleware};
use tabane_commands::Dispatcher;
use tabane_domain::{Failure, Locale, Phrase, phrase, text};
use tabane_engine::Engine;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

struct App {
    engine: Engine,
    dispatcher: Dispatcher,
    token: String,
    playgrounds: visit::Playgrounds,
    stopping: CancellationToken,
}

fn handlers() -> Vec<(&'static str, MethodRouter<Arc<App>>)> {
    vec![
        ("GET /", get(page::index)),
        ("GET /assets/{name}", get(page::asset)),
        ("GET /api/start", get(page::start)),
        ("GET /api/room", get(chat::channel)),
        ("GET /api/avatar", get(chat::avatar)),
        ("GET /api/events", get(chat::events)),
        ("POST /api/say", post(chat::say)),
        ("POST /api/react", post(chat::react)),
        ("POST /api/say-with-files", post(files::say).layer(files::body_limit())),
        ("GET /api/file", get(files::file)),
        ("POST /api/next", post(inspector::next)),
        ("GET /api/kept", get(inspector::logged)),
        ("GET /api/memory", get(inspector::memory)),
        ("GET /api/sources", get(inspector::sources)),
        ("GET /api/spending", get(inspector::spending)),
        ("POST /api/command", post(commands::run).layer(commands::body_limit())),
        ("POST /api/subject", post(commands::subject)),
        ("POST /api/suggest", post(commands::suggest)),
    ]
}

/// Every route, as its method and path.
pub fn routes() -> Vec<&'static str> {
    handlers().into_iter().map(|(route, _)| route).collect()
}

/// A status, and plain text for the page to show.
struct Refusal(StatusCode, String);

impl Refusal {
    fn of(failure: impl Into<Failure>, locale: Locale) -> Self {
        let failure = failure.into();
        let status = match failure {
            Failure::Refused(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Failure::Fault(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, failure.into_phrase().text(locale))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

/// A port that is ours, and the token that opens it.
pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    token: String,
}

pub async fn bind(address: SocketAddr) -> Result<Listener, Phrase> {
    let refusal = |error: std::io::Error| match error.kind() {
        ErrorKind::AddrInUse => phrase!("web-port-taken", address = address.to_string()),
        _ => phrase!("web-cannot-listen", address = address.to_string(), cause = error.to_string()),
    };
    let socket = TcpListener::bind(address).await.map_err(refusal)?;
    let address = socket.local_addr().map_err(refusal)?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret)
        .map_err(|cause| Failure::fault(cause.to_string()).into_phrase())?;
    let token = text::hex(&secret);
    Ok(Listener { socket, address, token })
}

impl Listener {
    /// The only way in. Each listener has a token of its own.
    pub fn link(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}/?token={}", self.token)
    }

    /// Serves until `stopping` is cancelled. `locale` is for browsers that ask for no language of
    /// ours.
    pub async fn serve(self, engine: Engine, locale: Locale, stopping: CancellationToken) {
        let is_loopback = self.address.ip().is_loopback();
        let door = Arc::new(guard::AccessGuard { token: self.token.clone(), is_loopback, locale });
        let playgrounds = visit::Playgrounds::new(locale);
        let app = App {
            dispatcher: Dispatcher::new(engine.clone()),
            engine,
            token: self.token,
            playgrounds,
            stopping: stopping.clone(),
        };
        let router = handlers().into_iter().fold(Router::new(), |router, (route, handler)| {
            router.route(route.trim_start_matches(|it| it != '/'), handler)
        });
        let guard = middleware::from_fn_with_state(door, guard::admit);
        let router = router.layer(guard).with_state(Arc::new(app));
        let serving = axum::serve(self.socket, router).into_future();
        if let Some(Err(cause)) = stopping.run_until_cancelled(serving).await {
            tracing::error!(%cause, "the playground stopped listening");
        }
    }
}
