//! The rest of a command, carried by a button or a form until it comes back.
//!
//! A short one is the command itself, so that it outlives a restart. Access is checked again when
//! it is resumed, so a token grants nothing.

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::UserId;
use tabane_engine::ComponentToken;

use super::options::as_text;
use crate::{Value, Values};

/// The commands that are too long for a token, each for the person to whom it was given.
pub struct Tokens(Mutex<LruCache<String, (UserId, String, Values)>>);

impl Default for Tokens {
    fn default() -> Self {
        Self(tabane_engine::lru(200))
    }
}

impl Tokens {
    pub(crate) fn issue(&self, holder: UserId, path: &str, values: Values) -> ComponentToken {
        let texts: Option<Vec<_>> =
            values.iter().map(|(name, it)| Some((name.as_str(), as_text(it)?))).collect();
        texts.and_then(|texts| ComponentToken::of(path, texts)).unwrap_or_else(|| {
            let key = format!("#{:032x}", fastrand::u128(..));
            self.0.lock().put(key.clone(), (holder, path.to_owned(), values));
            ComponentToken(key)
        })
    }

    pub(crate) fn redeem(
        &self,
        holder: UserId,
        token: &ComponentToken,
    ) -> Option<(String, Values)> {
        if token.0.starts_with('#') {
            let (own, path, values) = self.0.lock().get(&token.0)?.clone();
            return (own == holder).then_some((path, values));
        }
        let (path, texts) = token.command()?;
        Some((path, texts.into_iter().map(|(name, text)| (name, Value::Text(text))).collect()))
    }
}
