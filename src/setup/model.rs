//! Provider, address, key and model.

use std::sync::Arc;

use secrecy::ExposeSecret;
use tabane_domain::{Phrase, phrase, refuse};
use tabane_llm::{Model, ModelError, Models, Provider};

use crate::settings::{Change, ModelSettings, Settings};
use crate::wiring::model_config;

/// The default model as answered so far.
#[derive(Clone)]
pub struct Draft<'a> {
    settings: &'a Settings,
    pub provider: &'static Provider,
    pub values: ModelSettings,
}

pub fn label(provider: &Provider) -> Phrase {
    match provider.is_local && !provider.is_starter() {
        true => phrase!("setup-provider-local", label = provider.label()),
        false => provider.label(),
    }
}

/// Whether the operator has said anything about a model.
pub fn is_chosen(settings: &Settings) -> bool {
    written(&settings.model).iter().any(|(_, value)| value.is_some()) || !settings.models.is_empty()
}

impl<'a> Draft<'a> {
    pub fn of(settings: &'a Settings) -> Result<Self, Phrase> {
        let values = settings.model.clone();
        let implied = values.url.as_ref().map_or("openrouter", |_| "openai-compatible");
        let provider = values.provider.map_or_else(|| Provider::find(implied), Ok)?;
        Ok(Self { settings, provider, values })
    }

    /// What was set for another provider is left behind, above all its key.
    pub fn set_provider(&mut self, chosen: &'static Provider) {
        if chosen.name != self.provider.name {
            (self.values.url, self.values.api_key, self.values.model) = (None, None, None);
            self.values.headers = None;
        }
        (self.provider, self.values.provider) = (chosen, Some(chosen));
    }

    /// A hosted provider's address is asked for only if it has been changed before.
    pub fn asks_address(&self) -> bool {
        !self.provider.is_starter() && (!self.provider.needs_key || self.values.url.is_some())
    }

    pub fn address(&self) -> &str {
        self.values.url.as_deref().or(self.provider.default_url).unwrap_or_default()
    }

    pub fn at(&self, address: &str) -> Result<Self, Phrase> {
        if address.is_empty() {
            refuse!("setup-address-needed");
        }
        let mut moved = self.clone();
        if address != self.address() {
            // The key and the headers were meant for the old address.
            let values = &mut moved.values;
            (values.url, values.api_key, values.headers) = (Some(address.into()), None, None);
        }
        moved.model()?;
        Ok(moved)
    }

    pub fn model(&self) -> Result<Arc<Model>, Phrase> {
        let config = model_config("", &self.values);
        let models = Models::new(config, Vec::new(), None, self.settings.model_cache())?;
        Ok(models.get(None).clone())
    }

    /// The provider's cheap model, unless its list lacks that.
    pub fn suggested(&self, listed: &[String]) -> Option<&'static str> {
        let is_offered = |name: &&str| listed.is_empty() || listed.iter().any(|it| it == name);
        self.provider.suggested_model.filter(is_offered)
    }

    /// The model to take if no other is named. Empty if there is none.
    pub fn usual_name(&self, listed: &[String]) -> String {
        let only = listed.first().filter(|_| listed.len() == 1).map(String::as_str);
        let current = self.values.model.as_ref().map(|name| name.0.as_str());
        current.or(self.suggested(listed)).or(only).unwrap_or_default().to_owned()
    }

    /// [`ModelError`]'s own remedies name settings, which nobody needs to know here.
    pub fn problem(&self, error: &ModelError) -> Phrase {
        match error {
            ModelError::NoKey { .. } => phrase!("setup-key-needed"),
            ModelError::BadKey if self.values.api_key.is_none() => phrase!("setup-key-needed"),
            ModelError::BadKey => phrase!("setup-key-refused"),
            ModelError::UnknownModel { .. } => phrase!("setup-model-unknown"),
            ModelError::Unreachable { origin, cause } => {
                phrase!("setup-unreachable", origin = origin, cause = cause)
            }
            _ => error.phrase(),
        }
    }

    /// `is_saved` tells whether the settings file already describes the model in use.
    pub fn changes(&self, is_saved: bool) -> Vec<Change> {
        let (before, after) = (written(&self.settings.model), written(&self.values));
        let is_wanted =
            |change: &&Change| !before.contains(change) || (!is_saved && before != after);
        let mut changes: Vec<_> = after.iter().filter(is_wanted).cloned().collect();
        if self.settings.model.headers.is_some() && self.values.headers.is_none() {
            changes.push(("headers", None));
        }
        if self.moves_embedding_key() {
            changes.push(("embedding_api_key", None));
        }
        changes
    }

    /// An embedding model with no server of its own follows the chat model, and its key must not.
    fn moves_embedding_key(&self) -> bool {
        let general = &self.settings.general;
        let prefix = general.embedding_model.as_ref().and_then(|name| name.0.split_once(':'));
        let has_own_server = general.embedding_url.is_some()
            || prefix
                .is_some_and(|(provider, _)| Provider::find(provider).is_ok_and(|it| it.needs_key));
        let ModelSettings { provider, url, .. } = &self.settings.model;
        let has_moved = provider.is_none() && url.is_none()
            || Self::of(self.settings).is_ok_and(|it| it.address() != self.address());
        general.embedding_api_key.is_some() && !has_own_server && has_moved
    }

    /// Warns of settings that describe the earlier model.
    pub fn leftovers(&self) -> Option<Phrase> {
        let ModelSettings { context_tokens, prices, vision, model, .. } = &self.values;
        let is_described = context_tokens.is_some() || prices.is_some() || vision.is_some();
        (is_described && self.settings.model.model != *model)
            .then(|| phrase!("setup-model-leftovers"))
    }
}

fn written(model: &ModelSettings) -> [Change; 4] {
    [
        ("provider", model.provider.map(|provider| provider.name.to_owned())),
        ("url", model.url.clone()),
        ("model", model.model.as_ref().map(|name| name.0.clone())),
        ("api_key", model.api_key.as_ref().map(|key| key.expose_secret().to_owned())),
    ]
}
