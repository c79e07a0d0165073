//! The routes of the set-up page. What they do is the program's business, behind [`Setup`].

use std::sync::Arc;

use async_trait::async_trait;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, Redirect};
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_domain::{Failure, Locale, Phrase, phrase};

use crate::page::{PAGE_TEXTS, texts};
use crate::{Refusal, Site};

/// OpenRouter sends the browser back to this path, followed by the sign-in's state.
const WAY_BACK: &str = "/setup/openrouter/";
const MAX_REQUEST_KIB: usize = 16;

/// No answer may hold a key.
#[async_trait]
pub trait Setup: Send + Sync {
    /// Does what the page asks for in this JSON.
    async fn act(&self, request: &[u8], locale: Locale) -> Result<Value, Failure>;

    /// Gives the address at which to sign in to OpenRouter, which then sends the browser to
    /// `way_back` with a new state after it.
    fn begin_sign_in(&self, way_back: &str) -> Result<String, Failure>;

    /// `None` unless `state` is that of the sign-in under way, which it ends.
    async fn finish_sign_in(&self, state: &str, code: &str) -> Option<Result<(), Phrase>>;
}

pub fn is_way_back(request: &Request) -> bool {
    let state = request.uri().path().strip_prefix(WAY_BACK);
    state.is_some_and(|state| !state.is_empty() && !state.contains('/'))
}

fn offered(site: &Site, locale: Locale) -> Result<&dyn Setup, Refusal> {
    let absent = || Refusal(StatusCode::FORBIDDEN, phrase!("setup-not-offered").text(locale));
    site.setup.as_deref().ok_or_else(absent)
}

pub async fn page(
    State(site): State<Arc<Site>>,
    Extension(locale): Extension<Locale>,
) -> Result<Html<String>, Refusal> {
    offered(&site, locale)?;
    Ok(Html(include_str!("../assets/setup.html").replace("{token}", &site.token)))
}

pub async fn start(Extension(locale): Extension<Locale>) -> Json<Value> {
    let mut all = texts(PAGE_TEXTS, locale);
    all.extend(texts("setup-page", locale));
    Json(json!({"language": locale, "texts": all}))
}

pub async fn act(
    State(site): State<Arc<Site>>,
    Extension(locale): Extension<Locale>,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    let setup = offered(&site, locale)?;
    let too_long = |_| Refusal::of(phrase!("setup-too-long", limit = MAX_REQUEST_KIB), locale);
    let request = to_bytes(body, MAX_REQUEST_KIB << 10).await.map_err(too_long)?;
    setup.act(&request, locale).await.map(Json).map_err(|failure| Refusal::of(failure, locale))
}

pub async fn sign_in(
    State(site): State<Arc<Site>>,
    Extension(locale): Extension<Locale>,
    headers: HeaderMap,
) -> Result<Redirect, Refusal> {
    let setup = offered(&site, locale)?;
    // The browser's port, which a tunnel changes. OpenRouter returns to no other plain HTTP host.
    let host = headers.get(header::HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let host = host.filter(|host| ["localhost", "127.0.0.1"].contains(&host.host()));
    let host = host.ok_or_else(|| Refusal::of(phrase!("setup-sign-in-elsewhere"), locale))?;
    let address = setup.begin_sign_in(&format!("http://{host}{WAY_BACK}"));
    Ok(Redirect::to(&address.map_err(|failure| Refusal::of(failure, locale))?))
}

#[derive(Deserialize)]
pub struct Grant {
    #[serde(default)]
    code: String,
}

/// Whoever comes here has not shown the token, so the answer does not lead back to the page.
pub async fn signed_in(
    State(site): State<Arc<Site>>,
    Extension(locale): Extension<Locale>,
    Path(state): Path<String>,
    Query(grant): Query<Grant>,
) -> Result<String, Refusal> {
    let unknown = || Refusal(StatusCode::UNAUTHORIZED, phrase!("setup-sign-in-stale").text(locale));
    let setup = site.setup.as_ref().ok_or_else(unknown)?;
    let outcome = setup.finish_sign_in(&state, &grant.code).await.ok_or_else(unknown)?;
    outcome.map_err(|problem| Refusal::of(problem, locale))?;
    Ok(phrase!("setup-signed-in").text(locale))
}
