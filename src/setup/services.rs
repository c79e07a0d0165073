//! The outside services: who can serve each, and what each provider needs.

use secrecy::ExposeSecret;
use tabane_domain::{Named, Phrase, phrase, refuse};
use tabane_llm::{ModelConfig, OutsideServices, ServiceConfig, ServiceKind, ServiceProvider};

use crate::services::{config, described};
use crate::settings::{Change, General, Settings};
use crate::wiring::default_model;

#[derive(Clone, Copy)]
pub enum Offer {
    Unchanged,
    /// The chat model's provider, at its address and with its key.
    OfChat(&'static ServiceProvider),
    Provider(&'static ServiceProvider),
    Off,
}

pub fn kinds() -> impl Iterator<Item = ServiceKind> {
    ServiceKind::ALL.iter().copied().filter(|kind| !kind.providers().is_empty())
}

pub fn help(kind: ServiceKind) -> Phrase {
    Phrase::new(format!("setup-service-help-{}", kind.name()))
}

/// The service, and who serves it now.
pub fn label(kind: ServiceKind, settings: &Settings) -> Phrase {
    let outside = alone(kind, &config(kind, &settings.general), settings);
    match outside.as_ref().ok().and_then(|it| it.tariff(kind)) {
        Some(it) => phrase!("setup-service-current", service = kind.label(), name = &it.name),
        None => phrase!("setup-service-unset", service = kind.label()),
    }
}

pub fn alone(
    kind: ServiceKind,
    config: &ServiceConfig,
    settings: &Settings,
) -> Result<OutsideServices, Phrase> {
    let mut outside = OutsideServices::default();
    outside.set_up(kind, config, &default_model(settings), &settings.model_cache())?;
    Ok(outside)
}

/// The first changes nothing.
pub fn offers(kind: ServiceKind, chat: &ModelConfig) -> Vec<(Offer, Phrase)> {
    let of_chat = ServiceProvider::find(kind, chat.provider.trim_end_matches("-responses"));
    let of_chat = of_chat.ok().filter(|it| it.takes_url).map(|provider| {
        (Offer::OfChat(provider), phrase!("setup-service-of-chat", brand = provider.brand))
    });
    let each = kind.providers().iter().map(|provider| {
        let label = match provider.is_local {
            true => phrase!("setup-service-local", brand = provider.brand),
            false => phrase!("models-label", brand = provider.brand),
        };
        (Offer::Provider(provider), label)
    });
    let first = [(Offer::Unchanged, phrase!("setup-service-unchanged"))];
    let last = [(Offer::Off, phrase!("setup-service-off"))];
    first.into_iter().chain(of_chat).chain(each).chain(last).collect()
}

/// What was set for another provider is left behind, above all its key.
pub fn draft(
    kind: ServiceKind,
    provider: &'static ServiceProvider,
    before: &ServiceConfig,
) -> ServiceConfig {
    let earlier = before.provider.as_deref().and_then(|it| ServiceProvider::find(kind, it).ok());
    let is_same = earlier.is_some_and(|it| it.name == provider.name);
    let kept = if is_same { before.clone() } else { ServiceConfig::default() };
    ServiceConfig { provider: Some(provider.name.to_owned()), ..kept }
}

/// With no key of its own, a service at the chat model's server takes the chat model's.
pub fn at_chat_server(config: ServiceConfig, chat: &ModelConfig) -> ServiceConfig {
    ServiceConfig { url: chat.url.clone(), api_key: None, ..config }
}

/// The model to take if no other is named. `None` if the provider takes none.
pub fn usual_model<'a>(provider: &ServiceProvider, config: &'a ServiceConfig) -> Option<&'a str> {
    provider.default_model.map(|usual| config.model.as_deref().unwrap_or(usual))
}

/// The address to take if no other is named. `None` if it is not asked for.
pub fn usual_address<'a>(provider: &ServiceProvider, config: &'a ServiceConfig) -> Option<&'a str> {
    // An address that was set before is shown, since the key would go there.
    let is_asked = provider.takes_url && (provider.key_url.is_none() || config.url.is_some());
    is_asked.then(|| config.url.as_deref().or(provider.default_url).unwrap_or_default())
}

pub fn at(config: &ServiceConfig, address: &str) -> Result<ServiceConfig, Phrase> {
    if address.is_empty() {
        refuse!("setup-address-needed");
    }
    // The key was meant for the old address.
    let api_key = config.api_key.clone().filter(|_| config.url.as_deref() == Some(address));
    Ok(ServiceConfig { url: Some(address.to_owned()), api_key, ..config.clone() })
}

pub fn takes_key(provider: &ServiceProvider) -> bool {
    provider.takes_url && !provider.is_local
}

/// Names the service and its price, if it works.
pub async fn try_out(kind: ServiceKind, outside: &OutsideServices) -> Result<Vec<Phrase>, Phrase> {
    outside.check(kind).await.map_err(|error| error.problem)?;
    Ok(outside.tariff(kind).into_iter().map(described).collect())
}

/// Only what differs, so that a key which the file takes from a variable stays out of it.
pub fn changes(kind: ServiceKind, before: &ServiceConfig, after: &ServiceConfig) -> Vec<Change> {
    let fields = |config: &ServiceConfig| {
        [
            ("provider", config.provider.clone()),
            ("url", config.url.clone()),
            ("model", config.model.clone()),
            ("api_key", config.api_key.as_ref().map(|key| key.expose_secret().to_owned())),
            ("price", config.price.map(|price| price.to_string())),
        ]
    };
    let changed = fields(after).into_iter().zip(fields(before)).filter(|(new, old)| new != old);
    let changes = changed.filter_map(|((field, new), _)| {
        let key = format!("{}_{field}", kind.name());
        let declared = General::DECLARED.iter().find(|it| it.key == key)?;
        Some((declared.key, new))
    });
    changes.collect()
}
