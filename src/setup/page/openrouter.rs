//! An OpenRouter key by signing in there, with PKCE (RFC 7636).

use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use parking_lot::Mutex;
use reqwest::redirect::Policy;
use secrecy::SecretString;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tabane_domain::{Failure, Phrase, phrase, refuse};
use url::Url;

use crate::settings::values::secret;

pub const PROVIDER: &str = "openrouter";
/// Long enough to make an account on the way.
const VALIDITY: Duration = Duration::from_secs(60 * 60);
const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct SignIn {
    attempt: Mutex<Option<Attempt>>,
    /// The API's address and its key, which waits here until a model is saved with it.
    granted: Mutex<Option<(String, SecretString)>>,
}

struct Attempt {
    api: String,
    state: String,
    verifier: String,
    began: Instant,
}

/// 43 characters, which is a verifier's least.
fn random() -> Result<String, Failure> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| Failure::fault(cause.to_string()))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

/// A path on the API's own host.
fn beside(api: &str, path: &str) -> Result<Url, Phrase> {
    Url::parse(api).and_then(|api| api.join(path)).map_err(|_| phrase!("expected-url"))
}

impl SignIn {
    /// Gives the address at which to sign in. An earlier attempt no longer counts.
    pub fn begin(&self, api: &str, way_back: &str) -> Result<String, Failure> {
        let (state, verifier) = (random()?, random()?);
        let origin = beside(api, "/")?.origin().ascii_serialization();
        let mut address = beside(&origin, "/auth")?;
        address.query_pairs_mut().extend_pairs([
            ("callback_url", format!("{way_back}{state}").as_str()),
            ("code_challenge", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier)).as_str()),
            ("code_challenge_method", "S256"),
            ("key_label", "tabane"),
        ]);
        let attempt = Attempt { api: api.to_owned(), state, verifier, began: Instant::now() };
        *self.attempt.lock() = Some(attempt);
        Ok(address.into())
    }

    pub async fn finish(&self, state: &str, code: &str) -> Option<Result<(), Phrase>> {
        // Comparing digests takes the same time however much of a guess is right.
        let is_meant = |it: &mut Attempt| Sha256::digest(&it.state) == Sha256::digest(state);
        let attempt = self.attempt.lock().take_if(is_meant);
        let attempt = attempt.filter(|attempt| attempt.began.elapsed() < VALIDITY)?;
        let key = exchange(&attempt, code).await;
        Some(key.map(|key| *self.granted.lock() = Some((attempt.api, key))))
    }

    pub fn has_key(&self) -> bool {
        self.granted.lock().is_some()
    }

    pub fn key_for(&self, address: &str) -> Option<SecretString> {
        self.granted.lock().clone().filter(|(api, _)| api == address).map(|(_, key)| key)
    }

    pub fn forget_key(&self) {
        *self.granted.lock() = None;
    }
}

async fn exchange(attempt: &Attempt, code: &str) -> Result<SecretString, Phrase> {
    if code.is_empty() {
        refuse!("setup-sign-in-declined");
    }
    let url = beside(&attempt.api, "/api/v1/auth/keys")?;
    let failed = |cause: String| phrase!("setup-sign-in-failed", cause = cause);
    let unreachable = |error: reqwest::Error| failed(tabane_net::root_cause(&error));
    let client = tabane_net::client_for(&url).redirect(Policy::none()).timeout(TIMEOUT);
    let client = client.build().map_err(unreachable)?;
    let body =
        json!({"code": code, "code_verifier": attempt.verifier, "code_challenge_method": "S256"});
    let mut response = client.post(url).json(&body).send().await.map_err(unreachable)?;
    let mut answer = Vec::<u8>::new();
    while answer.len() < MAX_ANSWER_BYTES
        && let Some(chunk) = response.chunk().await.map_err(unreachable)?
    {
        answer.extend(chunk);
    }
    let answer: Value = serde_json::from_slice(&answer).unwrap_or_default();
    let key = answer["key"].as_str().filter(|_| response.status().is_success());
    key.and_then(|key| secret(key).ok())
        .ok_or_else(|| failed(format!("HTTP {}", response.status())))
}
