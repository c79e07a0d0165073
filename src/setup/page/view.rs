//! What the page is shown. Of a key, it learns only that there is one.

use serde_json::{Value, json};
use tabane_domain::{Locale, Named, Phrase, phrase};
use tabane_llm::{Provider, ServiceKind, providers};

use super::answers::shown_address;
use super::locks::lock;
use super::openrouter;
use crate::report::{Level, Report};
use crate::run::Phase;
use crate::settings::{Settings, Sources, shown};
use crate::setup::model::{self, Draft};
use crate::setup::{meaning, services};
use crate::wiring::default_model;

fn note(level: Level, phrase: &Phrase, locale: Locale) -> Value {
    json!({"level": level, "text": phrase.text(locale)})
}

pub fn notes(report: &Report, locale: Locale) -> Value {
    report.lines().iter().map(|(level, phrase)| note(*level, phrase, locale)).collect()
}

pub fn status(phase: Phase, is_signed_in: bool, locale: Locale) -> Value {
    let (name, bot, problems) = match phase {
        Phase::Starting => ("starting", None, Vec::new()),
        Phase::Idle => ("idle", None, Vec::new()),
        Phase::Running(_, None) => ("playground", None, Vec::new()),
        Phase::Running(_, Some(bot)) if bot.status.is_ready() => ("online", Some(bot), Vec::new()),
        Phase::Running(_, bot) => ("connecting", bot, Vec::new()),
        Phase::Failed(problems) => ("failed", None, problems),
    };
    json!({
        "phase": name,
        "bot": bot.map(|bot| json!({"name": bot.name, "invite_url": bot.invite_url})),
        "notes": problems.iter().map(|it| note(Level::Problem, it, locale)).collect::<Value>(),
        "is_signed_in": is_signed_in,
    })
}

pub fn settings(sources: &Sources, settings: &Settings, locale: Locale) -> Result<Value, Phrase> {
    let (general, saved) = (&settings.general, Draft::of(settings)?);
    let locked = |key: &str| lock(key, sources).map(|reason| reason.text(locale));
    let provider = |provider: &'static Provider| {
        let mut draft = saved.clone();
        draft.set_provider(provider);
        json!({
            "id": provider.name,
            "label": model::label(provider).text(locale),
            "address": draft.asks_address().then(|| shown_address(draft.address())),
            "key": (!provider.is_starter()).then(|| {
                key(draft.values.api_key.is_some(), provider.needs_key, provider.key_url)
            }),
            "can_sign_in": provider.name == openrouter::PROVIDER,
        })
    };
    let meaning = meaning::offers(settings).into_iter().map(|(offer, label)| {
        let model = matches!(offer, meaning::Offer::Unnamed).then_some("");
        json!({"id": meaning_id(offer), "label": label.text(locale), "model": model})
    });
    let service = |kind: ServiceKind| {
        json!({
            "kind": kind,
            "label": services::label(kind, settings).text(locale),
            "help": services::help(kind).text(locale),
            "offers": service_offers(kind, settings, locale),
            "lock": locked(&format!("{}_provider", kind.name())),
        })
    };
    let chat = default_model(settings);
    let in_use = [chat.model, chat.provider].into_iter().find(|name| !name.is_empty());
    Ok(json!({
        "file": shown(&sources.settings_file()),
        "model": {
            "in_use": in_use,
            "provider": saved.provider.name,
            "providers": providers().iter().map(provider).collect::<Value>(),
            "connection_lock": locked("provider"),
            "lock": locked("model"),
        },
        "budget": {
            "is_set": general.monthly_budget.is_some() || general.layout.is_some(),
            "in_use": general.monthly_budget.map(|cap| phrase!("setup-a-month", budget = cap).text(locale)),
            "lock": locked("monthly_budget"),
            "layout_lock": locked("layout"),
        },
        "meaning": {
            "in_use": general.embedding_model.as_ref().map(|name| &name.0),
            "offers": meaning.collect::<Value>(),
            "lock": locked("embedding_model"),
        },
        "services": services::kinds().map(service).collect::<Value>(),
        "discord": {"has_token": general.discord_token.is_some(), "lock": locked("discord_token")},
    }))
}

fn key(is_saved: bool, is_needed: bool, url: Option<&str>) -> Value {
    json!({"is_saved": is_saved, "is_needed": is_needed, "url": url})
}

/// Each offer has the fields that it asks for, with their present values.
fn service_offers(kind: ServiceKind, settings: &Settings, locale: Locale) -> Value {
    let before = crate::services::config(kind, &settings.general);
    let describe = |(offer, label): (services::Offer, Phrase)| {
        let mut fields = json!({"id": service_id(offer), "label": label.text(locale)});
        let (services::Offer::OfChat(provider) | services::Offer::Provider(provider)) = offer
        else {
            return fields;
        };
        let config = services::draft(kind, provider, &before);
        fields["model"] = json!(services::usual_model(provider, &config));
        if matches!(offer, services::Offer::Provider(_)) {
            fields["address"] =
                json!(services::usual_address(provider, &config).map(shown_address));
            if services::takes_key(provider) {
                fields["key"] =
                    key(config.api_key.is_some(), provider.needs_key(), provider.key_url);
            }
        }
        fields
    };
    services::offers(kind, &default_model(settings)).into_iter().map(describe).collect()
}

pub fn meaning_id(offer: meaning::Offer) -> String {
    match offer {
        meaning::Offer::Current(_) => "unchanged",
        meaning::Offer::WordsAlone => "off",
        meaning::Offer::Model(name) => name,
        meaning::Offer::Unnamed => "named",
    }
    .to_owned()
}

pub fn service_id(offer: services::Offer) -> String {
    match offer {
        services::Offer::Unchanged => "unchanged",
        services::Offer::OfChat(_) => "chat",
        services::Offer::Provider(provider) => provider.name,
        services::Offer::Off => "off",
    }
    .to_owned()
}
