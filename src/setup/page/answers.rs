//! What is typed into the page, and how it is read.

use regex::regex;
use secrecy::SecretString;
use serde::Deserialize;
use tabane_domain::{Phrase, refuse};
use tabane_llm::{Provider, ServiceKind};

use super::openrouter::SignIn;
use crate::settings::Settings;
use crate::settings::values::{Verbatim, plain, secret};
use crate::setup::model::Draft;

const MIN_KEY_CHARS: usize = 20;

/// A field's text, without what a paste brings along. It has no `Debug`, as it may be a key.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Typed(pub String);

impl From<String> for Typed {
    fn from(typed: String) -> Self {
        Self(plain(&typed))
    }
}

impl Typed {
    /// `None` if the field was left empty.
    pub fn secret(&self) -> Result<Option<SecretString>, Phrase> {
        (!self.0.is_empty()).then(|| secret(&self.0)).transpose()
    }

    /// The address that is meant, where the page was shown `current`.
    pub fn address<'a>(&'a self, current: &'a str) -> &'a str {
        if self.0 == plain(&shown_address(current)) { current } else { &self.0 }
    }
}

/// An address without what may be a key: a password, a query, or a long word in its path.
pub fn shown_address(address: &str) -> String {
    let public = regex!(r"(?s)^(\w+://)?(?:[^?#]*@)?([^?#]*).*").replace(address, "${1}${2}");
    let mut parts: Vec<_> = public.split('/').collect();
    let path = parts.iter_mut().skip(if public.contains("://") { 3 } else { 1 });
    path.filter(|word| word.len() >= MIN_KEY_CHARS).for_each(|word| *word = "…");
    parts.join("/")
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Answer {
    Model { connection: Connection, model: Typed },
    Budget { amount: Option<Typed>, is_cached: Option<bool> },
    Meaning { offer: String, model: Typed },
    Service { kind: ServiceKind, offer: String, model: Typed, address: Typed, key: Typed },
    Discord { token: Typed },
}

/// An empty key stands for the saved one, or that of a sign-in, if it belongs to this address.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Connection {
    provider: String,
    address: Typed,
    key: Typed,
}

impl Connection {
    pub fn draft<'a>(&self, settings: &'a Settings, sign_in: &SignIn) -> Result<Draft<'a>, Phrase> {
        let (mut draft, provider) = (Draft::of(settings)?, Provider::find(&self.provider)?);
        // An address alone implies its provider, and may be all that the environment lets be.
        if provider.name != draft.provider.name || draft.values.url.is_none() {
            draft.set_provider(provider);
        }
        if draft.asks_address() {
            draft = draft.at(self.address.address(draft.address()))?;
        }
        let new_key = self.key.secret()?.or_else(|| sign_in.key_for(draft.address()));
        draft.values.api_key = new_key.or(draft.values.api_key);
        Ok(draft)
    }
}

pub fn named<'a>(mut draft: Draft<'a>, model: &Typed) -> Result<Draft<'a>, Phrase> {
    match model.0.as_str() {
        _ if draft.provider.is_starter() => {}
        "" => refuse!("setup-name-needed"),
        name => draft.values.model = Some(Verbatim(name.to_owned())),
    }
    Ok(draft)
}
