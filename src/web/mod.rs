//! The web playground and prompt inspector.

mod guard;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::{Router, middleware};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::domain::{Failure, Locale, Phrase, phrase};
use crate::engine::Engine;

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
    let token = secret.iter().map(|byte| format!("{byte:02x}")).collect();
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

    /// Until `stopping` is cancelled. `locale` is for browsers that ask for no language of ours.
    pub async fn serve(self, _engine: Engine, locale: Locale, stopping: CancellationToken) {
        let is_loopback = self.address.ip().is_loopback();
        let door = Arc::new(guard::Door { token: self.token, is_loopback, locale });
        let router = Router::new().layer(middleware::from_fn_with_state(door, guard::admit));
        let serving = axum::serve(self.socket, router).into_future();
        if let Some(Err(cause)) = stopping.run_until_cancelled(serving).await {
            tracing::error!(%cause, "the playground stopped listening");
        }
    }
}
