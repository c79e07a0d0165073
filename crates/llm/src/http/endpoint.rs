//! HTTP to one provider: its address, its key, and bounds on what comes back.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Method, Response, redirect};
use secrecy::{ExposeSecret, SecretString};
use tabane_domain::{Phrase, refuse, text};
use tokio::sync::OnceCell;
use tokio::time::timeout;
use url::Url;

use super::classify::ErrorBody;
use super::headers;
use super::retry::{Failed, Retry};
use super::url::{base, is_public, parse, tidy};
use crate::catalog::providers::Server;
use crate::{Dialect, ModelError, Provider};

/// The shortest part of a URL's path that may be a key. A shorter one is a word, such as `v1`.
const MIN_KEY: usize = 20;
/// The largest response, streamed or not. A streamed token takes about 250 bytes.
pub(crate) const MAX_BODY_BYTES: usize = 64 << 20;
pub(crate) const JSON: &str = "application/json";
const MAX_COMPLAINT_BYTES: usize = 256 << 10;
const MAX_KEY_BYTES: usize = 8192;
const QUOTED_CHARS: usize = 240;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The statuses with which a gateway gives up on a model that may be at work still.
const GATEWAY_TIMEOUTS: [u16; 2] = [504, 524];

pub(crate) struct Endpoint {
    pub provider: &'static Provider,
    pub server: Server,
    pub dialect: Dialect,
    base: Url,
    key: Option<SecretString>,
    headers: HeaderMap,
    /// The HTTP client, built on first use because reading the system's certificates is slow.
    client: OnceCell<Client>,
}

impl Endpoint {
    pub fn new(
        provider: &'static Provider,
        url: Option<&str>,
        key: Option<&SecretString>,
    ) -> Result<Self, Phrase> {
        let Some(url) = url.filter(|url| !tidy(url).is_empty()).or(provider.default_url) else {
            refuse!("models-no-url", provider = provider.name);
        };
        let url = parse(url)?;
        let provider = provider.at(&url);
        Ok(Self {
            provider,
            server: provider.server_at(&url),
            dialect: provider.dialect,
            base: base(url, provider),
            key: key.map(tidy_key).transpose()?.flatten(),
            headers: HeaderMap::new(),
            client: OnceCell::new(),
        })
    }

    /// For a service that is no chat model. With no `key_header`, the key is a bearer token.
    pub fn of_service(
        base: Url,
        key: Option<&SecretString>,
        key_header: Option<&str>,
        mut headers: BTreeMap<String, SecretString>,
    ) -> Result<Self, Phrase> {
        let mut key = key.map(tidy_key).transpose()?.flatten();
        headers.extend(key_header.and_then(|name| Some((name.to_owned(), key.take()?))));
        let provider = Provider::find("openai-compatible")?;
        let (server, dialect, headers) =
            (provider.server, provider.dialect, headers::parse(&headers)?);
        Ok(Self { provider, server, dialect, base, key, headers, client: OnceCell::new() })
    }

    pub fn with_headers(self, written: &BTreeMap<String, SecretString>) -> Result<Self, Phrase> {
        Ok(Self { headers: headers::parse(written)?, ..self })
    }

    pub fn is_public(&self) -> bool {
        is_public(&self.base)
    }

    /// Whether the operator says that they run the server themselves.
    pub fn is_self_hosted(&self) -> bool {
        self.provider.is_local && !self.is_ollama_cloud()
    }

    pub fn is_ollama_cloud(&self) -> bool {
        self.base.domain() == Some("ollama.com")
    }

    /// Scheme, host and port: the part of the address that is safe to show.
    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    /// `route` lies under the API's base. With a leading `/` it lies beside the version instead,
    /// where servers keep routes of their own.
    pub fn url(&self, route: &str) -> Url {
        let (route, query) = route.split_once('?').map_or((route, None), |(r, q)| (r, Some(q)));
        let mut url = self.base.clone();
        let path = self.base.path().trim_end_matches('/');
        url.set_path(&match route.strip_prefix('/') {
            Some(route) => format!("{}/{route}", path.strip_suffix("/v1").unwrap_or(path)),
            None => format!("{path}/{route}"),
        });
        let queries: Vec<&str> = self.base.query().into_iter().chain(query).collect();
        url.set_query(Some(queries.join("&")).filter(|query| !query.is_empty()).as_deref());
        url
    }

    pub async fn get(&self, route: &str, timeouts: Duration) -> Result<Bytes, ModelError> {
        let fetch = async {
            let response = self.call(route, None).await.map_err(|failed| failed.error)?;
            read(response, MAX_BODY_BYTES).await
        };
        timeout(timeouts, fetch).await.unwrap_or(Err(ModelError::silent(timeouts)))
    }

    /// One attempt. Gives the response once its head has come.
    pub async fn post(
        &self,
        route: &str,
        body: &Bytes,
        limit: Duration,
    ) -> Result<Response, Failed> {
        let outcome = timeout(limit, self.call(route, Some((JSON, body)))).await;
        outcome.unwrap_or_else(|_| Err(ModelError::silent(limit).into()))
    }

    /// A POST if there is a body, which comes with its media type. It has no limit on time.
    pub async fn call(
        &self,
        route: &str,
        body: Option<(&str, &Bytes)>,
    ) -> Result<Response, Failed> {
        if self.lacks_key() {
            let key_url = self.provider.key_url.unwrap_or_default();
            return Err(ModelError::NoKey { key_url }.into());
        }
        let client = self.client().await?;
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let mut request = client.request(method, self.url(route));
        if let Some((media_type, body)) = body {
            request = request.header(CONTENT_TYPE, media_type).body(body.clone());
        }
        if self.dialect == Dialect::Anthropic {
            // The older version, because compatible servers are not known to take the newer.
            request = request.header("anthropic-version", "2023-06-01");
        }
        if let Some((name, value)) = self.key_header() {
            // The key replaces a password in the URL, which would make a second header of this
            // name.
            request =
                request.headers(HeaderMap::from_iter([(HeaderName::from_static(name), value)]));
        }
        let request = request.headers(self.headers.clone());
        let response = request.send().await.map_err(|error| Failed {
            may_be_billed: !error.is_connect() && !error.is_builder(),
            error: self.unreachable(error),
            retry: Retry::Soon,
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let headers = response.headers().clone();
        if status.is_redirection() {
            let location = headers.get(LOCATION).and_then(|value| value.to_str().ok());
            let target = location.and_then(|location| self.base.join(location).ok());
            let target = target.unwrap_or_else(|| self.base.clone());
            let to = format!("{}{}", target.origin().ascii_serialization(), target.path());
            return Err(ModelError::Redirected { to: self.quote(&to) }.into());
        }
        let body = read(response, MAX_COMPLAINT_BYTES).await.unwrap_or_default();
        let (error, retry) = ErrorBody::of_response(status.as_u16(), &headers, &body).judge(self);
        Err(Failed { error, retry, may_be_billed: GATEWAY_TIMEOUTS.contains(&status.as_u16()) })
    }

    /// Whether a key is needed and missing. A maker's API at another address is someone's own
    /// server, which may want none.
    pub fn lacks_key(&self) -> bool {
        let in_headers = ["authorization", "x-api-key", "x-goog-api-key"]
            .iter()
            .any(|name| self.headers.contains_key(*name));
        self.key.is_none()
            && !in_headers
            && self.provider.needs_key
            && self.provider.is_home(&self.base)
    }

    fn key_header(&self) -> Option<(&'static str, HeaderValue)> {
        let key = self.key.as_ref()?.expose_secret();
        let (name, scheme) = match self.dialect {
            Dialect::Chat | Dialect::Responses => ("authorization", "Bearer "),
            Dialect::Anthropic => ("x-api-key", ""),
            Dialect::Gemini => ("x-goog-api-key", ""),
        };
        let mut value = HeaderValue::from_str(&format!("{scheme}{key}")).ok()?;
        value.set_sensitive(true);
        Some((name, value))
    }

    async fn client(&self) -> Result<&Client, ModelError> {
        let build = || async {
            let mut builder = tabane_net::client_for(&self.base)
                .user_agent(concat!("tabane/", env!("CARGO_PKG_VERSION")))
                // A redirect would carry the key and the prompt to a host that nobody configured.
                .redirect(redirect::Policy::none())
                .connect_timeout(CONNECT_TIMEOUT);
            if self.base.scheme() == "http" {
                builder = builder.tls_certs_only([]);
            }
            let built = tokio::task::spawn_blocking(|| builder.build()).await;
            built.map_err(|_| ModelError::Broken)?.map_err(|error| self.unreachable(error))
        };
        self.client.get_or_try_init(build).await
    }

    fn unreachable(&self, error: reqwest::Error) -> ModelError {
        let cause = self.quote(&tabane_net::root_cause(&error.without_url()));
        ModelError::Unreachable { origin: self.origin(), cause }
    }

    /// A provider's own words, made short and free of secrets.
    pub fn quote(&self, words: &str) -> String {
        let key = self.key.as_ref().map(|key| key.expose_secret().to_owned());
        let in_query = self.base.query_pairs().map(|(_, value)| value.into_owned());
        let password = self.base.password().map(str::to_owned);
        let in_path = self.base.path_segments().into_iter().flatten().chain([self.base.username()]);
        let in_path = in_path.filter(|part| part.len() >= MIN_KEY).map(str::to_owned);
        let secrets: Vec<String> = key
            .into_iter()
            .chain(password)
            .chain(in_query)
            .chain(in_path)
            .chain(headers::secrets(&self.headers))
            .collect();
        // Providers also echo a key by its two ends, with the middle masked.
        let ends: Vec<&str> = secrets
            .iter()
            .filter(|secret| secret.len() >= 4)
            .flat_map(|secret| {
                let size = secret.len().min(8);
                [secret.get(..size), secret.get(secret.len() - size..)]
            })
            .flatten()
            .collect();
        let is_secret = |word: &str| word.contains("***") || ends.iter().any(|e| word.contains(e));
        let shown = words.split_whitespace().map(|word| if is_secret(word) { "…" } else { word });
        text::shorten(&shown.take(QUOTED_CHARS).collect::<Vec<_>>().join(" "), QUOTED_CHARS)
    }
}

fn tidy_key(pasted: &SecretString) -> Result<Option<SecretString>, Phrase> {
    let tidy = tidy(pasted.expose_secret());
    let key = tidy.strip_prefix("Bearer ").unwrap_or(&tidy).trim_start();
    if key.len() > MAX_KEY_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        refuse!("models-malformed-key");
    }
    Ok((!key.is_empty()).then(|| key.into()))
}

pub(crate) async fn read(mut response: Response, max_bytes: usize) -> Result<Bytes, ModelError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| ModelError::Broken)? {
        if body.len() + chunk.len() > max_bytes {
            return Err(ModelError::Endless);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body.into())
}
