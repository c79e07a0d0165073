//! Downloading a page whose address a model chose.

mod guard;

use std::error::Error;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_TYPE, HeaderName, LOCATION};
use reqwest::{Client, Response, redirect};
use tabane_domain::limits::MIB;
use tabane_domain::text::excerpt;
use tabane_domain::{Failure, Phrase, Shared, phrase, refuse};
use tokio::sync::OnceCell;
use url::Url;

use crate::Reader;
use crate::parse::{Origin, Unreadable};
use guard::{Guard, Unresolved};

const TIME: Duration = Duration::from_secs(30);
const REDIRECTS: usize = 10;
const URL_BYTES: usize = 8_000;
/// The largest file that is downloaded. A PDF cannot be read in part, so a larger one is refused.
const FILE_BYTES: u64 = 25 * MIB;
/// The most of a web page or a text that is read. The rest is not downloaded.
const TEXT_BYTES: u64 = 4 * MIB;

/// The endings by which a name alone is taken for a site's. Many others, such as `md`, `py` and
/// `zip`, are more often a file's.
const SITE_ENDINGS: [&str; 24] = [
    "com",
    "org",
    "net",
    "edu",
    "gov",
    "info",
    "io",
    "dev",
    "gg",
    "tv",
    "me",
    "co",
    "wiki",
    "jp",
    "uk",
    "us",
    "ca",
    "au",
    "de",
    "fr",
    "eu",
    "kr",
    "lan",
    "localhost",
];
const USER_AGENT: &str =
    concat!("Mozilla/5.0 (compatible; tabane/", env!("CARGO_PKG_VERSION"), ")");
const READABLE: &str = "text/html, application/pdf;q=0.9, text/*;q=0.9, */*;q=0.5";

#[derive(Clone)]
pub struct Fetcher {
    reader: Reader,
    guard: Guard,
    time: Duration,
    client: Shared<OnceCell<Client>>,
}

impl Fetcher {
    /// `allowed_private` holds the host names, addresses and CIDR ranges that need not be public.
    pub fn new(reader: Reader, allowed_private: &[String]) -> Result<Self, Phrase> {
        Ok(Self {
            reader,
            guard: Guard::new(allowed_private)?,
            time: TIME,
            client: Shared::new(OnceCell::new()),
        })
    }

    /// Changes how long a page may take, from the first request to its text.
    pub fn with_time_limit(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// A public page, text, PDF or docx, as readable text.
    pub fn page<'a>(&'a self, url: &'a str) -> BoxFuture<'a, Result<String, Phrase>> {
        Box::pin(async move {
            let read = async {
                let response = self.follow(address(url)?).await?;
                let content_type = header(&response, CONTENT_TYPE).unwrap_or_default();
                let origin = Origin {
                    url: response.url().to_string(),
                    content_type: excerpt(&content_type, 200).to_ascii_lowercase(),
                };
                let bytes = body(response, &origin).await?;
                self.reader.page(bytes, origin).await.map_err(|refusal| {
                    if refusal == Unreadable::Empty.into() {
                        phrase!("fetch-empty")
                    } else {
                        refusal
                    }
                })
            };
            let in_time = tokio::time::timeout(self.time, read).await;
            in_time
                .unwrap_or_else(|_| Err(phrase!("fetch-too-slow", seconds = self.time.as_secs())))
        })
    }

    async fn follow(&self, mut url: Url) -> Result<Response, Phrase> {
        for _ in 0..=REDIRECTS {
            if !matches!(url.scheme(), "http" | "https") || url.as_str().len() > URL_BYTES {
                return Err(bad_address(url.as_str()));
            }
            if !self.guard.admits_url(&url) {
                refuse!("fetch-private", host = host(&url));
            }
            let request = self.client().await?.get(url.clone());
            let request = request.header(ACCEPT, READABLE).header(ACCEPT_ENCODING, "identity");
            let response = request.send().await.map_err(|error| unreached(&error, &url))?;
            let status = response.status();
            match header(&response, LOCATION).filter(|_| status.is_redirection()) {
                Some(next) => url = url.join(&next).map_err(|_| bad_address(&next))?,
                None if status.is_success() => return Ok(response),
                None => refuse!("fetch-status", host = host(&url), status = status.to_string()),
            }
        }
        refuse!("fetch-redirects", limit = REDIRECTS)
    }

    async fn client(&self) -> Result<&Client, Phrase> {
        let builder = || {
            tabane_net::client()
                .user_agent(USER_AGENT)
                .dns_resolver(self.guard.clone())
                // No proxy is used, since it would resolve names itself, where the guard cannot
                // see.
                .no_proxy()
                .redirect(redirect::Policy::none())
                .pool_max_idle_per_host(0)
        };
        let built = self.client.get_or_try_init(|| async { builder().build() }).await;
        built.map_err(|error| Failure::fault(error).into_phrase())
    }
}

/// A URL as people and models write one: in Discord's angle brackets, or with no scheme.
fn address(typed: &str) -> Result<Url, Phrase> {
    let bare = typed.trim().trim_start_matches('<').trim_end_matches('>');
    let authority = bare.split(['/', '?', '#']).next().unwrap_or_default();
    let has_scheme =
        authority.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let url = if has_scheme { Url::parse(bare) } else { Url::parse(&format!("https://{bare}")) };
    url.ok().filter(|url| has_scheme || is_site(url)).ok_or_else(|| bad_address(typed))
}

/// Whether what came with no scheme is a site, and not a file's name or path.
fn is_site(url: &Url) -> bool {
    let Some(name) = url.domain() else { return true };
    let ending = name.rsplit('.').next().unwrap_or_default();
    let is_dotted = name.trim_matches('.').contains('.');
    url.port().is_some()
        || name.starts_with("www.")
        || SITE_ENDINGS.contains(&ending)
        || is_dotted && url.path() != "/"
}

fn bad_address(url: &str) -> Phrase {
    phrase!("fetch-bad-address", url = excerpt(url, 100))
}

fn host(url: &Url) -> &str {
    url.host_str().unwrap_or_default()
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into())
}

fn unreached(error: &reqwest::Error, url: &Url) -> Phrase {
    let mut causes = std::iter::successors(Some(error as &dyn Error), |&it| it.source());
    match causes.find_map(|cause| cause.downcast_ref()) {
        Some(Unresolved::Private) => phrase!("fetch-private", host = host(url)),
        Some(Unresolved::Unknown) => phrase!("fetch-unknown-host", host = host(url)),
        None => {
            let cause = tabane_net::root_cause(error);
            phrase!("fetch-unreachable", host = host(url), cause = excerpt(&cause, 200))
        }
    }
}

async fn body(mut response: Response, origin: &Origin) -> Result<Bytes, Phrase> {
    let too_large = || phrase!("fetch-too-large", megabytes = FILE_BYTES / MIB);
    let media_type = origin.content_type.split(';').next().unwrap_or_default().trim();
    let is_text = media_type.starts_with("text/")
        || ["json", "xml"].iter().any(|ending| media_type.ends_with(ending));
    if !is_text && response.content_length().is_some_and(|length| length > FILE_BYTES) {
        return Err(too_large());
    }
    let url = response.url().clone();
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| unreached(&error, &url))? {
        bytes.extend_from_slice(&chunk);
        if is_text && bytes.len() as u64 > TEXT_BYTES && !bytes.starts_with(b"%PDF-") {
            // The text is cut before one of these bytes, where a character ends in every encoding
            // that the web uses.
            let end = bytes.iter().rposition(|byte| b"\n <\"".contains(byte));
            bytes.truncate(end.unwrap_or(bytes.len()));
            break;
        }
        if bytes.len() as u64 > FILE_BYTES {
            return Err(too_large());
        }
    }
    Ok(bytes.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_taken_as_people_write_them() {
        for (typed, meant) in [
            (" <https://example.com/a> ", "https://example.com/a"),
            ("example.com", "https://example.com/"),
            ("example.com:8443/a?to=http://b", "https://example.com:8443/a?to=http://b"),
            ("HTTP://Example.COM/港", "http://example.com/%E6%B8%AF"),
            ("mailto:someone@example.com", "mailto:someone@example.com"),
        ] {
            assert_eq!(address(typed).unwrap().as_str(), meant);
        }
        assert_eq!(address("two words"), Err(bad_address("two words")));
    }

    #[test]
    fn a_files_name_is_not_taken_for_a_host() {
        for name in [
            "message.txt",
            "README.md",
            "main.py",
            "a.b.zip",
            "規約.pdf",
            "rules",
            "docs/faq.md",
            "./a.txt",
            "cost.md#caps",
        ] {
            assert_eq!(address(name).unwrap_err().key(), "fetch-bad-address", "{name}");
        }
        for site in [
            "Example.COM",
            "<example.co.jp>",
            "www.example.md",
            "docs.rs/url",
            "https://docs.rs",
            "wiki:8080",
            "192.0.2.1",
        ] {
            assert!(address(site).is_ok(), "{site}");
        }
    }
}
