//! A loopback mock of OpenRouter's sign-in and of its list of models, which refuses what it refuses.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Redirect;
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use parking_lot::Mutex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

pub const GRANTED_KEY: &str = "sk-or-v1-5be1c07d93a2f648";
/// It costs $0.25 and $1 per million tokens.
pub const LISTED_MODEL: &str = "deepseek/deepseek-v4-flash";

#[derive(Default)]
struct Records {
    /// Each unused code's challenge.
    challenges: HashMap<String, String>,
    visits: Vec<String>,
}

type Shared = State<Arc<Mutex<Records>>>;

pub struct MockOpenRouter {
    /// The API's address.
    pub url: String,
    records: Arc<Mutex<Records>>,
    _server: AbortOnDropHandle<()>,
}

impl MockOpenRouter {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/api/v1", listener.local_addr().unwrap());
        let records = Arc::<Mutex<Records>>::default();
        let pricing = json!({"prompt": "0.00000025", "completion": "0.000001"});
        let models = Json(json!({"data": [{"id": LISTED_MODEL, "pricing": pricing}]}));
        let router = Router::new()
            .route("/auth", get(authorize))
            .route("/api/v1/auth/keys", post(exchange))
            .route("/api/v1/key", get(key))
            .route("/api/v1/models", get(models))
            .with_state(records.clone());
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { url, records, _server: AbortOnDropHandle::new(server) }
    }

    /// The address and the headers of each visit to the sign-in page.
    pub fn visits(&self) -> Vec<String> {
        self.records.lock().visits.clone()
    }
}

/// The visitor agrees at once.
async fn authorize(
    State(records): Shared,
    Query(query): Query<HashMap<String, String>>,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Redirect, StatusCode> {
    let mut records = records.lock();
    records.visits.push(format!("{uri} {headers:?}"));
    let given = |name: &str| query.get(name).ok_or(StatusCode::BAD_REQUEST);
    let mut callback = Url::parse(given("callback_url")?).map_err(|_| StatusCode::BAD_REQUEST)?;
    let is_local = matches!(callback.host_str(), Some("localhost" | "127.0.0.1"));
    if !(is_local || callback.scheme() == "https") || given("code_challenge_method")? != "S256" {
        return Err(StatusCode::BAD_REQUEST);
    }
    let code = format!("code-{}", records.visits.len());
    records.challenges.insert(code.clone(), given("code_challenge")?.clone());
    callback.query_pairs_mut().append_pair("code", &code);
    Ok(Redirect::to(callback.as_str()))
}

async fn exchange(
    State(records): Shared,
    Json(body): Json<Value>,
) -> Result<Json<Value>, StatusCode> {
    let given = |name: &str| body[name].as_str().ok_or(StatusCode::BAD_REQUEST);
    let verifier = given("code_verifier")?;
    if given("code_challenge_method")? != "S256" || !(43..=128).contains(&verifier.len()) {
        return Err(StatusCode::BAD_REQUEST);
    }
    let challenge = records.lock().challenges.remove(given("code")?);
    if challenge != Some(BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier))) {
        return Err(StatusCode::FORBIDDEN);
    }
    Ok(Json(json!({"key": GRANTED_KEY, "user_id": null})))
}

async fn key(headers: HeaderMap) -> (StatusCode, Json<Value>) {
    match headers.get("authorization").is_some_and(|it| *it == format!("Bearer {GRANTED_KEY}")) {
        true => (StatusCode::OK, Json(json!({"data": {"label": "tabane"}}))),
        false => {
            let error = json!({"error": {"code": 401, "message": "User not found."}});
            (StatusCode::UNAUTHORIZED, Json(error))
        }
    }
}
