//! A list in Discord's JSON, in which one item that we cannot read does not cost us the others.

use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

#[derive(Debug)]
pub struct Listed<T> {
    pub items: Vec<T>,
    /// Whether any item was left out.
    pub has_gaps: bool,
}

/// For `deserialize_with`, where what is left out changes nothing about the rest.
pub fn readable<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Listed::deserialize(deserializer).map(|list| list.items)
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let all = Option::<Vec<Box<RawValue>>>::deserialize(deserializer)?.unwrap_or_default();
        let items: Vec<T> =
            all.iter().filter_map(|it| serde_json::from_str(it.get()).ok()).collect();
        let skipped = all.len() - items.len();
        if skipped > 0 {
            // The errors are not logged, since serde's own words may quote a message's text.
            let kind = std::any::type_name::<T>().rsplit("::").next();
            tracing::warn!(kind, skipped, "Discord sent items that could not be read");
        }
        Ok(Self { items, has_gaps: skipped > 0 })
    }
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { items: Vec::new(), has_gaps: false }
    }
}

impl<T> Deref for Listed<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Listed<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
