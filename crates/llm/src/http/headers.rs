//! The headers that the operator adds to a provider's requests. Their values are secrets.

use std::collections::BTreeMap;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use tabane_domain::{Phrase, phrase, refuse};

use super::url::tidy;

/// Those that say where a request goes, or how it and its answer are read.
const RESERVED: [&str; 7] = [
    "host",
    "connection",
    "content-length",
    "content-type",
    "content-encoding",
    "transfer-encoding",
    "accept-encoding",
];

/// Checks the headers as they were pasted. One with an empty value is left out.
pub(super) fn parse(written: &BTreeMap<String, SecretString>) -> Result<HeaderMap, Phrase> {
    let mut headers = HeaderMap::new();
    for (name, value) in written {
        // A name that is none is not quoted, since it may be a whole header with its value.
        let name =
            HeaderName::try_from(tidy(name)).map_err(|_| phrase!("models-bad-header-name"))?;
        if RESERVED.contains(&name.as_str()) {
            refuse!("models-header-reserved", name = name.as_str());
        }
        let bad = || phrase!("models-bad-header-value", name = name.as_str());
        let value = Some(tidy(value.expose_secret())).filter(|value| value.is_ascii());
        let mut value = value.and_then(|it| HeaderValue::try_from(it).ok()).ok_or_else(bad)?;
        value.set_sensitive(true);
        if !value.is_empty() {
            headers.try_insert(&name, value).map_err(|_| bad())?;
        }
    }
    Ok(headers)
}

/// The words of the values, any of which a provider's error could echo.
pub(super) fn secrets(headers: &HeaderMap) -> impl Iterator<Item = String> {
    let values = headers.values().filter_map(|value| value.to_str().ok());
    values.flat_map(str::split_whitespace).map(str::to_owned)
}
