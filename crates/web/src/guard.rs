//! Who may come in, and what a browser may do with what goes out.
//!
//! The token travels in each request's query rather than in a cookie, because browsers send a
//! host's cookies to every port of that host.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use tabane_domain::{Locale, Named, phrase};

use crate::setup::is_way_back;

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub struct AccessGuard {
    pub token: String,
    pub is_loopback: bool,
    pub locale: Locale,
}

/// Handlers find the reader's [`Locale`] among the request's extensions.
pub async fn admit(
    State(door): State<Arc<AccessGuard>>,
    mut request: Request,
    next: Next,
) -> Response {
    let locale = language(&request).unwrap_or(door.locale);
    // Comparing digests takes the same time however much of a guess is right.
    let has_token = parameter(&request, "token")
        .is_some_and(|token| Sha256::digest(token) == Sha256::digest(&door.token));
    // OpenRouter must not learn the token, so the way back from there has a secret of its own.
    let mut response = if !has_token && !is_way_back(&request) {
        (StatusCode::UNAUTHORIZED, phrase!("web-no-token").text(locale)).into_response()
    } else if !door.is_own_site(request.headers()) {
        (StatusCode::FORBIDDEN, phrase!("web-foreign-site").text(locale)).into_response()
    } else {
        request.extensions_mut().insert(locale);
        next.run(request).await
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl AccessGuard {
    /// Whether a request names this server as its host. Any name but `localhost` may have been
    /// pointed here by someone else's DNS. The port is not compared with ours, since a tunnel or a
    /// container changes it.
    fn is_own_site(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(header::HOST).map(|host| Authority::try_from(host.as_bytes()));
        let Some(Ok(authority)) = host else { return false };
        let is_own_host = match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || !self.is_loopback,
            Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
        };
        let own_origin = format!("http://{authority}");
        is_own_host && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == own_origin)
    }
}

fn parameter<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    let mut pairs = request.uri().query()?.split('&');
    pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

/// The page's own choice, or the first of the browser's languages that we have.
fn language(request: &Request) -> Option<Locale> {
    parameter(request, "lang").and_then(Locale::from_name).or_else(|| {
        let accepted = request.headers().get(header::ACCEPT_LANGUAGE)?.to_str().ok()?;
        accepted.split(',').find_map(|tag| Locale::from_name(tag.trim().split(['-', ';']).next()?))
    })
}
