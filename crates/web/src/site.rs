//! What is served for as long as the process lives, whichever engine runs, if any.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Router, middleware};
use tabane_domain::{Locale, phrase};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use crate::{Listener, Setup, guard, page, router, setup};

pub struct Site {
    pub(crate) token: String,
    pub(crate) locale: Locale,
    pub(crate) setup: Option<Arc<dyn Setup>>,
    playground: watch::Sender<Playground>,
}

#[derive(Clone)]
enum Playground {
    /// Requests wait, so that an open page outlasts a change of the settings.
    Coming,
    Open(Router),
    Closed,
}

pub fn handlers() -> Vec<(&'static str, MethodRouter<Arc<Site>>)> {
    vec![
        ("GET /assets/{name}", get(page::asset)),
        ("GET /setup", get(setup::page)),
        ("GET /setup/openrouter", get(setup::sign_in)),
        ("GET /setup/openrouter/{state}", get(setup::signed_in)),
        ("GET /api/setup", get(setup::start)),
        ("POST /api/setup", post(setup::act)),
    ]
}

impl Listener {
    /// Serves until `stopping` is cancelled. `setup` is offered only on a loopback address: anywhere
    /// else, keys would cross the network as plain text.
    pub fn open(
        self,
        setup: Option<Arc<dyn Setup>>,
        locale: Locale,
        stopping: CancellationToken,
    ) -> Arc<Site> {
        let is_loopback = self.address.ip().is_loopback();
        let door = Arc::new(guard::AccessGuard { token: self.token.clone(), is_loopback, locale });
        let site = Arc::new(Site {
            token: self.token,
            locale,
            setup: setup.filter(|_| is_loopback),
            playground: watch::Sender::new(Playground::Coming),
        });
        let guard = middleware::from_fn_with_state(door, guard::admit);
        let routes = router(handlers()).fallback(playground).layer(guard).with_state(site.clone());
        tokio::spawn(stopping.run_until_cancelled_owned(async {
            if let Err(cause) = axum::serve(self.socket, routes).await {
                tracing::error!(%cause, "the playground stopped listening");
            }
        }));
        site
    }
}

impl Site {
    pub(crate) fn route_to(&self, routes: Router) {
        self.playground.send_replace(Playground::Open(routes));
    }

    /// Holds the playground's requests until [`Self::show`] or [`Self::close`].
    pub fn hold(&self) {
        self.playground.send_replace(Playground::Coming);
    }

    /// No engine is coming, so visitors are sent to set-up.
    pub fn close(&self) {
        self.playground.send_replace(Playground::Closed);
    }
}

async fn playground(
    State(site): State<Arc<Site>>,
    Extension(locale): Extension<Locale>,
    request: Request,
) -> Response {
    let mut playground = site.playground.subscribe();
    let settled =
        playground.wait_for(|it| !matches!(it, Playground::Coming)).await.map(|it| it.clone());
    match settled {
        Ok(Playground::Open(routes)) => routes.oneshot(request).await.into_response(),
        _ if request.uri().path() == "/" => {
            Redirect::to(&format!("/setup?token={}", site.token)).into_response()
        }
        _ => {
            (StatusCode::SERVICE_UNAVAILABLE, phrase!("setup-closed").text(locale)).into_response()
        }
    }
}
