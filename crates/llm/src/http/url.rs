//! A provider's address, from whatever people paste.

use std::net::Ipv4Addr;

use tabane_domain::{Phrase, phrase, text};
use unicode_normalization::UnicodeNormalization;
use url::{Host, Url};

use crate::{Dialect, Provider};

/// A setting without the spaces, quotes and invisible or full-width characters of a paste.
pub(crate) fn tidy(pasted: &str) -> String {
    let plain: String = pasted.nfkc().filter(|&c| !text::is_invisible(c)).collect();
    plain.trim_matches(|c: char| c.is_whitespace() || "\"'`<>“”‘’「」".contains(c)).to_owned()
}

pub(crate) fn parse(pasted: &str) -> Result<Url, Phrase> {
    // The address is never quoted back, since it may hold a password or be a misplaced key.
    let bad = || phrase!("models-bad-url");
    let tidy = tidy(pasted);
    let has_scheme = tidy.contains("://");
    let whole = if has_scheme { tidy } else { format!("http://{tidy}") };
    let mut url = Url::parse(&whole).map_err(|_| bad())?;
    // Without a scheme, a lone word is more likely a key, a provider or a mistyped `http`.
    let is_lone_word = url.domain().is_some_and(|name| !name.contains('.') && name != "localhost");
    let is_unlikely = !has_scheme && is_lone_word && url.port().is_none();
    if is_unlikely || !matches!(url.scheme(), "http" | "https") {
        return Err(bad());
    }
    let is_public_name = url.domain().is_some_and(|name| {
        name.contains('.') && ![".local", ".lan", ".internal"].iter().any(|end| name.ends_with(end))
    });
    if !has_scheme && is_public_name && url.port().is_none_or(|port| port == 443) {
        url.set_scheme("https").map_err(|()| bad())?;
    }
    // Servers print this as their address, but Windows cannot connect to it.
    if url.host_str() == Some("0.0.0.0") {
        url.set_host(Some("127.0.0.1")).map_err(|_| bad())?;
    }
    url.set_fragment(None);
    Ok(url)
}

/// Whether an address is outside this machine and its network. It goes by the address as written:
/// a look-up could fail or change, and with it a model's price.
pub(crate) fn is_public(url: &Url) -> bool {
    const PRIVATE_ENDINGS: [&str; 9] = [
        ".localhost",
        ".local",
        ".localdomain",
        ".lan",
        ".home",
        ".home.arpa",
        ".internal",
        ".svc",
        ".ts.net",
    ];
    let is_private = |ip: Ipv4Addr| {
        let is_shared = matches!(ip.octets(), [100, 64..128, ..]);
        ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_shared
    };
    match url.host() {
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            name.contains('.') && !PRIVATE_ENDINGS.iter().any(|end| name.ends_with(end))
        }
        Some(Host::Ipv4(ip)) => !is_private(ip),
        Some(Host::Ipv6(ip)) => {
            let is_near = ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local();
            !is_near && !ip.to_ipv4_mapped().is_some_and(is_private)
        }
        None => false,
    }
}

/// Whether two pasted addresses have one scheme, host and port.
pub fn is_same_server(one: &str, other: &str) -> bool {
    let origin = |pasted| parse(pasted).ok().map(|url| url.origin());
    origin(one) == origin(other)
}

/// The address under which the API's routes lie.
pub(crate) fn base(mut url: Url, provider: &Provider) -> Url {
    if provider.is_home(&url)
        && let Some(home) = provider.default_url.and_then(|home| Url::parse(home).ok())
    {
        return home;
    }
    let path = url.path().trim_end_matches('/');
    // Ollama's own API is the address that its pages show most.
    let is_native = ["/api", "/api/chat", "/api/generate"].contains(&path)
        && (provider.is_local || url.port() == Some(11434));
    let path = if is_native { "" } else { path };
    let routes = ["/chat/completions", "/completions", "/responses", "/messages", "/embeddings"];
    let before_route = routes.iter().find_map(|route| path.strip_suffix(route));
    let before_model = path.split_once("/models/").map(|(before, _)| before);
    let stem = before_route.or(before_model).or(path.strip_suffix("/models")).unwrap_or(path);
    let has_version = stem.rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
    let version = match provider.dialect {
        _ if has_version || before_route.is_some() => "",
        Dialect::Gemini => "/v1beta",
        Dialect::Anthropic => "/v1",
        // Compatible services put the routes under paths of their own, with or without a version.
        Dialect::Chat | Dialect::Responses if stem.is_empty() => "/v1",
        Dialect::Chat | Dialect::Responses => "",
    };
    url.set_path(&format!("{stem}{version}"));
    url
}
