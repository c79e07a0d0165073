//! Discord's REST API: twilight's routes, sent within the rate limits and repeated where it is safe.
//!
//! twilight's own sender repeats a globally limited request without a pause, sends a channel's
//! requests and all interactions' answers one at a time, and puts their tokens into its log spans.
//! So the requests go out through reqwest.

mod error;
mod form;
mod limiter;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tabane_commands::File;
use tabane_domain::{Phrase, Shared, phrase, text};
use tabane_engine::{FrontError, FrontResult, PostFile};

use twilight_http::routing::Route;
use url::Url;

use crate::Config;
use limiter::{Bucket, Limiter, Upstream};

pub use error::{RestError, code};

const DISCORD: &str = "https://discord.com";
const FILE_HOSTS: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];
const USER_AGENT: &str =
    concat!("DiscordBot (https://twilight.rs, 0.18) tabane/", env!("CARGO_PKG_VERSION"));

const TIMEOUT: Duration = Duration::from_secs(20);
const FILE_TIMEOUT: Duration = Duration::from_secs(300);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const MAX_FAULTS: u32 = 4;
const MAX_RATE_LIMITS: u32 = 10;
const MAX_WAIT: Duration = Duration::from_secs(65);

pub struct Rest {
    client: Shared<Client>,
    /// Where requests go, without a closing slash.
    origin: String,
    api: Option<Url>,
    token: SecretString,
    limiter: Limiter,
}

pub enum Body<'a> {
    Empty,
    Json(&'a Value),
    WithFile(&'a Value, &'a File),
    WithFiles(&'a Value, &'a [PostFile]),
}

impl<'a> Body<'a> {
    pub fn with(json: &'a Value, file: Option<&'a File>) -> Self {
        file.map_or(Self::Json(json), |file| Self::WithFile(json, file))
    }
}

fn with_form(request: RequestBuilder, (kind, body): (String, Vec<u8>)) -> RequestBuilder {
    request.header(CONTENT_TYPE, kind).body(body).timeout(FILE_TIMEOUT)
}

/// What to do when a request may or may not have been carried out.
#[derive(PartialEq)]
enum IfLost {
    Repeat,
    GiveUp,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    code: u32,
    message: Option<String>,
    retry_after: Option<f64>,
    global: bool,
}

impl Rest {
    pub fn new(config: &Config) -> Result<Self, Phrase> {
        let mut client =
            tabane_net::client().user_agent(USER_AGENT).redirect(redirect::Policy::none());
        if config.api.is_some() {
            client = client.no_proxy();
        }
        let origin = config.api.as_ref().map_or(DISCORD, Url::as_str).trim_end_matches('/');
        Ok(Self {
            client: Shared::new(
                client.connect_timeout(TIMEOUT / 2).build().map_err(RestError::from)?,
            ),
            origin: origin.trim_end_matches("/api/v10").to_owned(),
            api: config.api.clone(),
            token: bare_token(&config.token)?,
            limiter: Limiter::new(if config.api.is_some() {
                Upstream::Proxy
            } else {
                Upstream::Discord
            }),
        })
    }

    pub fn token(&self) -> &str {
        self.token.expose_secret()
    }

    pub async fn get<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<T, RestError> {
        self.send(route, Body::Empty).await
    }

    /// Sends a request that does no harm if it is carried out twice.
    pub async fn send<T: DeserializeOwned>(
        &self,
        route: Route<'_>,
        body: Body<'_>,
    ) -> Result<T, RestError> {
        read(&self.persist(&route, &body, IfLost::Repeat).await?)
    }

    /// Sends a request, and never repeats it if Discord may have carried it out.
    pub async fn send_once<T: DeserializeOwned>(
        &self,
        route: Route<'_>,
        body: Body<'_>,
    ) -> Result<T, RestError> {
        read(&self.persist(&route, &body, IfLost::GiveUp).await?)
    }

    /// Sends a nicety such as typing, which is left out rather than waited for or repeated.
    pub async fn send_if_idle(&self, route: Route<'_>) -> Result<(), RestError> {
        if self.limiter.has_room_to_spare(bucket(&route)) {
            self.attempt(&route, &Body::Empty).await?;
        }
        Ok(())
    }

    async fn persist(
        &self,
        route: &Route<'_>,
        body: &Body<'_>,
        if_lost: IfLost,
    ) -> Result<Bytes, RestError> {
        let (mut faults, mut rate_limits) = (0, 0);
        loop {
            let error = match self.attempt(route, body).await {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            match error {
                RestError::Refused { status: 429, .. } if rate_limits < MAX_RATE_LIMITS => {
                    rate_limits += 1;
                }
                RestError::Refused { .. } => return Err(error),
                RestError::Lost(_) if if_lost == IfLost::GiveUp => return Err(error),
                _ if faults == MAX_FAULTS => return Err(error),
                _ => {
                    tracing::debug!(%error, "repeating a request to Discord");
                    tokio::time::sleep(FIRST_PAUSE * 2u32.pow(faults)).await;
                    faults += 1;
                }
            }
        }
    }

    fn attempt<'a>(
        &'a self,
        route: &'a Route<'a>,
        body: &'a Body<'a>,
    ) -> BoxFuture<'a, Result<Bytes, RestError>> {
        Box::pin(async move {
            let (path, bucket) = (route.to_string(), bucket(route));
            // Webhooks and interactions carry a token of their own, and do not count towards the
            // bot's global limit.
            let needs_bot = !path.starts_with("webhooks/") && !path.starts_with("interactions/");
            wait(self.limiter.opens_in(bucket)).await?;
            if needs_bot {
                wait(self.limiter.reserve()).await?;
            }
            let method = Method::from_bytes(route.method().name().as_bytes()).unwrap_or_default();
            let has_body = [Method::POST, Method::PUT].contains(&method);
            let mut request =
                self.client.request(method, format!("{}/api/v10/{path}", self.origin));
            if needs_bot
                && let Ok(mut value) = HeaderValue::try_from(format!("Bot {}", self.token()))
            {
                value.set_sensitive(true);
                request = request.header(AUTHORIZATION, value);
            }
            let request = match body {
                Body::Empty if has_body => request.header("content-length", 0).timeout(TIMEOUT),
                Body::Empty => request.timeout(TIMEOUT),
                Body::Json(json) | Body::WithFiles(json, []) => request.json(json).timeout(TIMEOUT),
                Body::WithFile(json, file) => {
                    let part = (&*file.name, "application/octet-stream", &*file.bytes);
                    with_form(request, form::encode(json, [part].into_iter()))
                }
                Body::WithFiles(json, files) => {
                    let parts = files.iter().map(|it| (&*it.name, &*it.content_type, &*it.bytes));
                    with_form(request, form::encode(json, parts))
                }
            };
            self.receive(request.send().await?, bucket, needs_bot).await
        })
    }

    async fn receive(
        &self,
        response: Response,
        bucket: Bucket,
        counts_globally: bool,
    ) -> Result<Bytes, RestError> {
        let (status, headers) = (response.status(), response.headers());
        if number(headers, "x-ratelimit-remaining") == Some(0.0) {
            self.limiter.close(bucket, seconds(number(headers, "x-ratelimit-reset-after")));
        }
        let retry_after = number(headers, "retry-after");
        let answer = response.bytes().await?;
        if status.is_success() {
            return Ok(answer);
        }
        metrics::counter!("tabane_discord_errors_total", "status" => status.as_u16().to_string())
            .increment(1);
        if status.is_server_error() {
            return Err(RestError::Lost(format!("HTTP {status}")));
        }
        let error: ErrorBody = serde_json::from_slice(&answer).unwrap_or_default();
        if status == StatusCode::TOO_MANY_REQUESTS {
            let pause = seconds(error.retry_after.or(retry_after));
            // Discord names the wait in the body. Without that, Cloudflare has blocked our address.
            if error.retry_after.is_none() {
                self.limiter.block(pause);
            } else if error.global && counts_globally {
                self.limiter.close_all(pause);
            } else {
                self.limiter.close(bucket, pause);
            }
        }
        let message = error.message.unwrap_or_else(|| status.to_string());
        let (status, code) = (status.as_u16(), error.code);
        Err(RestError::Refused { status, code, message: text::excerpt(&message, 200) })
    }

    /// A file that Discord hosts. The bot's token is not sent along.
    pub async fn download(&self, url: &str, max_bytes: u64) -> FrontResult<Bytes> {
        let Some(url) = Url::parse(url).ok().filter(|url| is_trusted(url, self.api.as_ref()))
        else {
            return Err(FrontError::Refused(phrase!("discord-foreign-file")));
        };
        let request = self.client.get(url).timeout(FILE_TIMEOUT);
        let mut response = request.send().await.map_err(RestError::from)?;
        if !response.status().is_success() {
            let status = response.status().as_u16();
            return Err(FrontError::Refused(phrase!("discord-file-unavailable", status = status)));
        }
        let mut file = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(RestError::from)? {
            file.extend_from_slice(&chunk);
            if file.len() as u64 > max_bytes {
                return Err(FrontError::Refused(phrase!(
                    "discord-file-too-large",
                    max = max_bytes
                )));
            }
        }
        Ok(file.into())
    }
}

/// An id as twilight's routes take it.
pub fn raw(id: impl Into<i64>) -> u64 {
    id.into().cast_unsigned()
}

/// The token without what people paste along with it.
fn bare_token(pasted: &SecretString) -> Result<SecretString, Phrase> {
    let cleaned = text::clean(pasted.expose_secret());
    let token = cleaned.trim_matches(['"', '\'']).trim().trim_start_matches("Bot ").trim();
    let is_plausible = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    is_plausible.then(|| token.into()).ok_or_else(|| phrase!("discord-wrong-token"))
}

fn is_trusted(url: &Url, api: Option<&Url>) -> bool {
    let is_file_host = url.host_str().is_some_and(|host| FILE_HOSTS.contains(&host));
    (is_file_host && url.scheme() == "https" && url.port().is_none())
        || api.is_some_and(|api| api.origin() == url.origin())
}

fn bucket(route: &Route<'_>) -> Bucket {
    let (path, mut hasher) = (route.to_string(), DefaultHasher::new());
    std::mem::discriminant(route).hash(&mut hasher);
    let owner = if path.starts_with("webhooks/") { 3 } else { 2 };
    path.split(['/', '?']).take(owner).for_each(|segment| segment.hash(&mut hasher));
    Bucket(hasher.finish())
}

async fn wait(duration: Duration) -> Result<(), RestError> {
    if duration > MAX_WAIT {
        return Err(RestError::Refused { status: 429, code: 0, message: "rate limited".into() });
    }
    if !duration.is_zero() {
        tokio::time::sleep(duration).await;
    }
    Ok(())
}

fn number(headers: &HeaderMap, name: &str) -> Option<f64> {
    headers.get(name)?.to_str().ok()?.parse().ok()
}

fn seconds(stated: Option<f64>) -> Duration {
    let stated = stated.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    stated.unwrap_or(Duration::from_secs(1)).min(Duration::from_hours(24))
}

fn read<T: DeserializeOwned>(answer: &[u8]) -> Result<T, RestError> {
    serde_json::from_slice(if answer.is_empty() { b"null" } else { answer })
        // Only the column is given, since serde's own words may quote a message's text.
        .map_err(|error| RestError::Lost(format!("unreadable answer, column {}", error.column())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_only_from_discord_or_the_configured_origin() {
        let api = Url::parse("http://proxy.test:3000").unwrap();
        for (url, expected) in [
            ("https://cdn.discordapp.com/attachments/1/2/a.png?ex=1", true),
            ("https://MEDIA.discordapp.net/stickers/1.gif", true),
            ("http://proxy.test:3000/attachments/1", true),
            ("http://proxy.test:3001/attachments/1", false),
            ("http://cdn.discordapp.com/a", false),
            ("https://cdn.discordapp.com:8443/a", false),
            ("https://cdn.discordapp.com.example.test/a", false),
            ("https://cdn.discordapp.com@example.test/a", false),
            ("file:///a", false),
        ] {
            assert_eq!(is_trusted(&Url::parse(url).unwrap(), Some(&api)), expected, "{url}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_429_that_is_not_discords_own_pauses_every_call() {
        let config = Config { token: "a.b-c".into(), api: None, shards: None };
        let minute = Duration::from_secs(60);
        let own = r#"{"message": "You are being rate limited.", "retry_after": 60}"#;
        for (body, elsewhere) in [(own, Duration::ZERO), ("<html>error 1015</html>", minute)] {
            let rest = Rest::new(&config).unwrap();
            let head = axum::http::Response::builder().status(429).header("retry-after", 60);
            rest.receive(head.body(body).unwrap().into(), Bucket(1), true).await.unwrap_err();
            assert_eq!([1, 2].map(|it| rest.limiter.opens_in(Bucket(it))), [minute, elsewhere]);
        }
    }

    #[test]
    fn a_token_is_read_as_people_paste_it() {
        let bare =
            |pasted: &str| bare_token(&pasted.into()).map(|it| it.expose_secret().to_owned());
        for pasted in ["a.b-c", " a.b-c\r\n", "Bot a.b-c", "\"a.b-c\"", "\u{feff}a.b-c"] {
            assert_eq!(bare(pasted).as_deref(), Ok("a.b-c"), "{pasted:?}");
        }
        for pasted in ["", "two words", "トークン"] {
            assert_eq!(bare(pasted), Err(phrase!("discord-wrong-token")), "{pasted:?}");
        }
    }
}
