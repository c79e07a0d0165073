//! One way to have a service, as data.

use tabane_domain::{Phrase, phrase, text};
use url::Url;

use super::ServiceKind;

#[derive(Debug)]
pub struct ServiceProvider {
    /// The value of the kind's `provider` setting.
    pub name: &'static str,
    pub brand: &'static str,
    pub(super) aliases: &'static [&'static str],
    /// False for one that runs in this process.
    pub takes_url: bool,
    /// `None`: the operator must give one.
    pub default_url: Option<&'static str>,
    /// The API's path, for an address that was given without one.
    pub(super) base_path: &'static str,
    /// What people paste after the API's own address, the longest first.
    pub(super) routes: &'static [&'static str],
    /// The page on which to make a key. A provider that has one is paid for, at any address.
    pub key_url: Option<&'static str>,
    /// `None`: the key goes as a bearer token.
    pub(super) key_header: Option<&'static str>,
    /// The header with which it serves, for free, those who have no key.
    pub(super) keyless: Option<(&'static str, &'static str)>,
    /// `None`: it takes no model. Empty: it has none to suggest.
    pub default_model: Option<&'static str>,
    /// In US dollars for each unit, with the default model.
    pub(super) price: Option<f64>,
    /// The operator runs it, so it costs nothing.
    pub is_local: bool,
}

impl ServiceProvider {
    pub(super) const PLAIN: Self = Self {
        name: "",
        brand: "",
        aliases: &[],
        takes_url: true,
        default_url: None,
        base_path: "",
        routes: &[],
        key_url: None,
        key_header: None,
        keyless: None,
        default_model: None,
        price: None,
        is_local: false,
    };

    // These offer several kinds of service, and each kind adds its routes and model.
    pub(super) const OPENAI: Self = Self {
        name: "openai",
        brand: "OpenAI",
        aliases: &["openai-responses"],
        default_url: Some("https://api.openai.com/v1"),
        base_path: "/v1",
        key_url: Some("https://platform.openai.com/api-keys"),
        ..Self::PLAIN
    };
    pub(super) const OPENROUTER: Self = Self {
        name: "openrouter",
        brand: "OpenRouter",
        default_url: Some("https://openrouter.ai/api/v1"),
        base_path: "/api/v1",
        key_url: Some("https://openrouter.ai/keys"),
        ..Self::PLAIN
    };
    pub(super) const COMPATIBLE: Self = Self {
        name: "openai-compatible",
        brand: "OpenAI-compatible",
        aliases: &["compatible", "custom"],
        base_path: "/v1",
        default_model: Some(""),
        ..Self::PLAIN
    };

    /// Finds a provider by name as people type it.
    pub fn find(kind: ServiceKind, typed: &str) -> Result<&'static Self, Phrase> {
        let letters = |name: &str| text::fold(name).replace(|c: char| !c.is_alphanumeric(), "");
        let wanted = letters(typed);
        let is_wanted = |each: &&Self| {
            each.aliases.iter().chain([&each.name]).any(|name| letters(name) == wanted)
        };
        // The name is not quoted, since it may be a key in the wrong place.
        kind.providers().iter().find(is_wanted).ok_or_else(|| Self::unknown(kind))
    }

    pub(super) fn unknown(kind: ServiceKind) -> Phrase {
        let names: Vec<_> = kind.providers().iter().map(|each| each.name).collect();
        phrase!("service-provider-unknown", settings = kind.settings(), names = names.join(", "))
    }

    /// For an address alone: the provider whose host it is, else the last that may be anywhere.
    pub(super) fn at(kind: ServiceKind, url: &Url) -> Option<&'static Self> {
        let served = || kind.providers().iter().filter(|each| each.takes_url);
        served().find(|it| it.is_home(url)).or_else(|| served().rfind(|it| it.key_url.is_none()))
    }

    pub fn needs_key(&self) -> bool {
        self.key_url.is_some() && self.keyless.is_none()
    }

    /// Whether `url` is on this hosted service's own host.
    pub(super) fn is_home(&self, url: &Url) -> bool {
        let home = self.default_url.and_then(|home| Url::parse(home).ok());
        !self.is_local && home.is_some_and(|home| home.host() == url.host())
    }

    /// The address under which the API's routes lie.
    pub(super) fn base(&self, mut url: Url) -> Url {
        let path = url.path().trim_end_matches('/').to_owned();
        match self.routes.iter().find_map(|route| path.strip_suffix(route)) {
            Some(stem) => {
                url.set_path(stem);
                // It was copied from a request, with that request's words.
                url.set_query(None);
            }
            None if path.is_empty() => url.set_path(self.base_path),
            None => {}
        }
        url
    }
}
