//! The web playground and prompt inspector.
//!
//! `guard` admits a request, `visit` works out who is asking and where, and the handlers pass
//! the engine's answers on as JSON. The page itself is in `assets`. `site` outlives each engine,
//! so that `setup` can change the settings without changing the link.

mod chat;
mod commands;
mod events;
mod files;
mod guard;
mod inspector;
mod page;
mod setup;
mod site;
mod transcript;
mod visit;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use tabane_commands::Dispatcher;
use tabane_domain::{Failure, Locale, Phrase, phrase, text};
use tabane_engine::Engine;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use setup::Setup;
pub use site::Site;

struct App {
    engine: Engine,
    dispatcher: Dispatcher,
    token: String,
    has_setup: bool,
    playgrounds: visit::Playgrounds,
    stopping: CancellationToken,
}

fn handlers() -> Vec<(&'static str, MethodRouter<Arc<App>>)> {
    vec![
        ("GET /", get(page::index)),
        ("GET /api/start", get(page::start)),
        ("GET /api/room", get(chat::channel)),
        ("GET /api/earlier", get(transcript::earlier)),
        ("GET /api/avatar", get(chat::avatar)),
        ("GET /api/events", get(events::events)),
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
    let of_site = site::handlers().into_iter().map(|(route, _)| route);
    handlers().into_iter().map(|(route, _)| route).chain(of_site).collect()
}

fn router<State>(handlers: Vec<(&str, MethodRouter<State>)>) -> Router<State>
where
    State: Clone + Send + Sync + 'static,
{
    handlers.into_iter().fold(Router::new(), |router, (route, handler)| {
        router.route(route.trim_start_matches(|it| it != '/'), handler)
    })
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
        self.link_to("")
    }

    pub fn setup_link(&self) -> String {
        self.link_to("setup")
    }

    fn link_to(&self, page: &str) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}/{page}?token={}", self.token)
    }

    /// Serves until `stopping` is cancelled. `locale` is for browsers that ask for no language of
    /// ours.
    pub async fn serve(self, engine: Engine, locale: Locale, stopping: CancellationToken) {
        self.open(None, locale, stopping.clone()).show(engine, stopping.clone());
        stopping.cancelled().await;
    }
}

impl Site {
    /// Serves the playground of this engine. `stopping` ends its open streams.
    pub fn show(&self, engine: Engine, stopping: CancellationToken) {
        let locale = self.locale;
        let playgrounds = visit::Playgrounds::new(locale);
        let app = App {
            dispatcher: Dispatcher::new(engine.clone()),
            engine,
            token: self.token.clone(),
            has_setup: self.setup.is_some(),
            playgrounds,
            stopping: stopping.clone(),
        };
        self.route_to(router(handlers()).with_state(Arc::new(app)));
    }
}
