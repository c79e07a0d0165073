//! One model, as the operator describes it.

use std::collections::BTreeMap;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};
use tabane_domain::{Phrase, Prices, refuse};

use crate::Provider;
use crate::http::url::tidy;

/// A `[models.NAME]` table of `tabane.toml`. What is left out is asked of the provider, looked up
/// in the built-in table, or defaulted, in that order.
#[derive(Clone, Debug, Default)]
pub struct ModelConfig {
    /// What `/config model` calls it. Blank: the provider's name for it.
    pub name: String,
    /// One of [`providers`](super::providers). Blank: any compatible server if there is a `url`,
    /// and the starter model if nothing is set.
    pub provider: String,
    pub model: String,
    pub url: Option<String>,
    pub api_key: Option<SecretString>,
    /// Sent with every request, in place of ours of the same name.
    pub headers: BTreeMap<String, SecretString>,
    pub context_tokens: Option<usize>,
    pub reply_tokens: Option<usize>,
    pub vision: Option<bool>,
    pub tools: Option<bool>,
    pub prices: Option<Prices>,
    /// How long the model may be silent before its first word.
    pub timeout_seconds: Option<f64>,
    /// How long it may be silent after that.
    pub stall_seconds: Option<f64>,
    /// Merged into every request's body.
    pub extra: Map<String, Value>,
    /// Top-level fields to leave out of every request's body, for a server that refuses them.
    pub omit: Vec<String>,
}

pub(crate) const MIN_CONTEXT_TOKENS: usize = 256;
pub(crate) const MAX_CONTEXT_TOKENS: usize = 100_000_000;
const MIN_REPLY_TOKENS: usize = 16;
const MAX_SECONDS: u32 = 3600;

/// Fields on which the prompt, the tool loop or the reading of a reply depends.
const OUR_FIELDS: &[&str] = &[
    "model",
    "messages",
    "input",
    "contents",
    "system",
    "instructions",
    "systemInstruction",
    "tools",
    "n",
];
const REPLY_CAP_FIELDS: &[&str] = &["max_tokens", "max_completion_tokens", "max_output_tokens"];

impl ModelConfig {
    pub(crate) fn chosen_provider(&self) -> Result<&'static Provider, Phrase> {
        let is_set = |value: &str| !tidy(value).is_empty();
        let has_key = self.api_key.as_ref().is_some_and(|key| is_set(key.expose_secret()));
        if is_set(&self.provider) {
            Provider::find(&self.provider)
        } else if self.url.as_deref().is_some_and(is_set) {
            Provider::find("openai")
        } else if is_set(&self.model) || has_key {
            // The provider is not guessed: that could send the key to a company that did not issue
            // it.
            refuse!("models-no-provider")
        } else {
            Provider::find("starter")
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Phrase> {
        let context = self.context_tokens.unwrap_or(MAX_CONTEXT_TOKENS);
        within("context_tokens", context, MIN_CONTEXT_TOKENS, MAX_CONTEXT_TOKENS)?;
        if let Some(reply) = self.reply_tokens {
            within("reply_tokens", reply, MIN_REPLY_TOKENS, context - MIN_CONTEXT_TOKENS / 2)?;
        }
        let timeouts =
            [("timeout_seconds", self.timeout_seconds), ("stall_seconds", self.stall_seconds)];
        for (setting, seconds) in timeouts {
            if seconds.is_some_and(|seconds| !(seconds > 0.0 && seconds <= MAX_SECONDS.into())) {
                refuse!("models-out-of-range", setting = setting, min = 1, max = MAX_SECONDS);
            }
        }
        if let Some(Prices { input, output, cache_read, cache_write }) = self.prices
            && ![input, output, cache_read, cache_write].iter().all(|p| (0.0..=1e5).contains(p))
        {
            refuse!("models-bad-prices");
        }
        if let Some(field) = self.extra.keys().find(|key| REPLY_CAP_FIELDS.contains(&key.as_str()))
        {
            refuse!("models-extra-reply-cap", field = field);
        }
        let mut changed = self.extra.keys().chain(&self.omit);
        if let Some(field) = changed.find(|key| OUR_FIELDS.contains(&key.as_str())) {
            refuse!("models-extra-reserved", field = field);
        }
        Ok(())
    }
}

fn within(setting: &str, value: usize, min: usize, max: usize) -> Result<(), Phrase> {
    if !(min..=max).contains(&value) {
        refuse!("models-out-of-range", setting = setting, min = min, max = max);
    }
    Ok(())
}
