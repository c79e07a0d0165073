//! The outside services: a menu of them, and the questions for one.

use secrecy::ExposeSecret;
use tabane_domain::{Named, Phrase, phrase, refuse};
use tabane_llm::{ModelConfig, OutsideServices, ServiceConfig, ServiceKind, ServiceProvider};
use tabane_terminal::Style;

use super::dialogue::Dialogue;
use crate::services::{config, described};
use crate::settings::{Change, General, Settings};
use crate::wiring::default_model;

#[derive(Clone, Copy)]
enum Offer {
    Unchanged,
    /// The chat model's provider, at its address and with its key.
    OfChat(&'static ServiceProvider),
    Provider(&'static ServiceProvider),
    Off,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Change,
    Retry,
    Keep,
}

/// Sets up one service. `None` once no more are wanted.
pub async fn choose(
    dialogue: &Dialogue,
    settings: &Settings,
) -> Result<Option<Vec<Change>>, Phrase> {
    let mut menu = vec![(None, phrase!("setup-services-done"))];
    for &kind in ServiceKind::ALL.iter().filter(|kind| !kind.providers().is_empty()) {
        let (service, outside) = (kind.label(), alone(kind, &current(kind, settings), settings));
        let label = match outside.as_ref().ok().and_then(|it| it.tariff(kind)) {
            Some(it) => phrase!("setup-service-current", service = service, name = &it.name),
            None => phrase!("setup-service-unset", service = service),
        };
        menu.push((Some(kind), label));
    }
    match dialogue.choose_unless_ended(&menu).await?.flatten() {
        Some(kind) => set_up(dialogue, kind, settings).await.map(Some),
        None => Ok(None),
    }
}

fn current(kind: ServiceKind, settings: &Settings) -> ServiceConfig {
    config(kind, &settings.general)
}

fn alone(
    kind: ServiceKind,
    config: &ServiceConfig,
    settings: &Settings,
) -> Result<OutsideServices, Phrase> {
    let mut outside = OutsideServices::default();
    outside.set_up(kind, config, &default_model(settings), &settings.model_cache())?;
    Ok(outside)
}

async fn set_up(
    dialogue: &Dialogue,
    kind: ServiceKind,
    settings: &Settings,
) -> Result<Vec<Change>, Phrase> {
    let (chat, before) = (default_model(settings), current(kind, settings));
    dialogue.tell(&Phrase::new(format!("setup-service-help-{}", kind.name())));
    loop {
        let config = match dialogue.choose(&offers(kind, &chat)).await? {
            Offer::Unchanged => return Ok(Vec::new()),
            Offer::Off => return Ok(changes(kind, &before, &ServiceConfig::default())),
            Offer::OfChat(provider) => ServiceConfig {
                url: chat.url.clone(),
                ..ask_for_model(dialogue, kind, provider, &before).await?
            },
            Offer::Provider(provider) => {
                let config = ask_for_model(dialogue, kind, provider, &before).await?;
                ask_for_server(dialogue, provider, config).await?
            }
        };
        match alone(kind, &config, settings) {
            Ok(outside) if is_kept(dialogue, kind, &outside).await? => {
                return Ok(changes(kind, &before, &config));
            }
            Ok(_) => {}
            Err(problem) => dialogue.screen.say(Style::Bad, &problem),
        }
    }
}

/// The first, which Enter takes, changes nothing.
fn offers(kind: ServiceKind, chat: &ModelConfig) -> Vec<(Offer, Phrase)> {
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
async fn ask_for_model(
    dialogue: &Dialogue,
    kind: ServiceKind,
    provider: &'static ServiceProvider,
    before: &ServiceConfig,
) -> Result<ServiceConfig, Phrase> {
    let earlier = before.provider.as_deref().and_then(|it| ServiceProvider::find(kind, it).ok());
    let is_same = earlier.is_some_and(|it| it.name == provider.name);
    let mut config = if is_same { before.clone() } else { ServiceConfig::default() };
    config.provider = Some(provider.name.to_owned());
    if let Some(usual) = provider.default_model {
        let shown = config.model.as_deref().unwrap_or(usual);
        let label = phrase!("setup-service-model");
        let model = dialogue.ask(&label, shown, |typed| Ok(typed.to_owned())).await?;
        config.model = Some(model).filter(|model| !model.is_empty());
    }
    Ok(config)
}

async fn ask_for_server(
    dialogue: &Dialogue,
    provider: &ServiceProvider,
    mut config: ServiceConfig,
) -> Result<ServiceConfig, Phrase> {
    if provider.takes_url && provider.key_url.is_none() {
        let read = |typed: &str| match typed {
            "" => refuse!("setup-address-needed"),
            typed => Ok(typed.to_owned()),
        };
        let shown = config.url.as_deref().or(provider.default_url).unwrap_or_default();
        let url = dialogue.ask(&phrase!("setup-address"), shown, read).await?;
        let is_same = config.url.as_ref().is_some_and(|old| tabane_llm::is_same_server(old, &url));
        config.api_key = config.api_key.filter(|_| is_same);
        config.url = Some(url);
    }
    if provider.takes_url && !provider.is_local {
        if let Some(url) = provider.key_url {
            dialogue.tell(&phrase!("setup-service-key-help", url = url));
        }
        let otherwise = match config.api_key {
            Some(_) => Some(phrase!("setup-service-key-kept")),
            None => (!provider.needs_key()).then(|| phrase!("setup-service-key-none")),
        };
        config.api_key =
            dialogue.secret(&phrase!("setup-key"), otherwise).await?.or(config.api_key);
    }
    Ok(config)
}

/// Tries the service, and gives whether it is to be kept.
async fn is_kept(
    dialogue: &Dialogue,
    kind: ServiceKind,
    outside: &OutsideServices,
) -> Result<bool, Phrase> {
    let screen = &dialogue.screen;
    loop {
        screen.status(&phrase!("setup-trying").text(screen.locale()));
        let Err(error) = outside.check(kind).await else {
            outside.tariff(kind).iter().for_each(|it| screen.say(Style::Good, &described(it)));
            return Ok(true);
        };
        screen.say(Style::Bad, &error.problem);
        let choices = [
            (Next::Change, phrase!("setup-change-answers")),
            (Next::Retry, phrase!("setup-try-again")),
            (Next::Keep, phrase!("setup-keep-anyway")),
        ];
        let next = dialogue.choose(&choices).await?;
        if next != Next::Retry {
            return Ok(next == Next::Keep);
        }
    }
}

/// Only what differs, so that a key which the file takes from a variable stays out of it.
fn changes(kind: ServiceKind, before: &ServiceConfig, after: &ServiceConfig) -> Vec<Change> {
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
