//! From settings to the outside services, and their lines in `run` and `doctor`.

use futures_util::future::join_all;
use tabane_domain::{Named, Phrase, phrase};
use tabane_llm::{OutsideServices, ServiceConfig, ServiceKind, Tariff};

use crate::report::Report;
use crate::settings::{General, Settings};
use crate::wiring::default_model;

pub fn config(kind: ServiceKind, general: &General) -> ServiceConfig {
    let general = general.clone();
    match kind {
        ServiceKind::Search => ServiceConfig {
            provider: general.search_provider,
            url: general.search_url,
            api_key: general.search_api_key,
            model: None,
            voice: None,
            price: general.search_price.map(|price| price.0),
            timeout_seconds: general.search_timeout_seconds.map(|seconds| seconds.0),
        },
        ServiceKind::Image => ServiceConfig {
            provider: general.image_provider,
            url: general.image_url,
            api_key: general.image_api_key,
            model: general.image_model.map(|model| model.0),
            voice: None,
            price: general.image_price.map(|price| price.0),
            timeout_seconds: general.image_timeout_seconds.map(|seconds| seconds.0),
        },
        ServiceKind::Transcription => ServiceConfig {
            provider: general.transcription_provider,
            url: general.transcription_url,
            api_key: general.transcription_api_key,
            model: general.transcription_model.map(|model| model.0),
            voice: None,
            price: general.transcription_price.map(|price| price.0),
            timeout_seconds: general.transcription_timeout_seconds.map(|seconds| seconds.0),
        },
        ServiceKind::Speech => ServiceConfig {
            provider: general.speech_provider,
            url: general.speech_url,
            api_key: general.speech_api_key,
            model: general.speech_model.map(|model| model.0),
            voice: general.speech_voice,
            price: general.speech_price.map(|price| price.0),
            timeout_seconds: general.speech_timeout_seconds.map(|seconds| seconds.0),
        },
    }
}

pub fn outside_services(settings: &Settings) -> Result<OutsideServices, Phrase> {
    let (chat, mut outside) = (default_model(settings), OutsideServices::default());
    for &kind in ServiceKind::ALL {
        outside.set_up(kind, &config(kind, &settings.general), &chat, &settings.model_cache())?;
    }
    Ok(outside)
}

fn tariffs(outside: &OutsideServices) -> impl Iterator<Item = &Tariff> {
    ServiceKind::ALL.iter().filter_map(|&kind| outside.tariff(kind))
}

/// Names a service and its price.
pub fn described(tariff: &Tariff) -> Phrase {
    let service = tariff.kind.label();
    phrase!("service-described", service = service, name = &tariff.name, cost = tariff.phrase())
}

fn state(tariff: &Tariff, report: &Report) {
    match tariff.is_assumed {
        true => report.warning(&described(tariff)),
        false => report.fine(&described(tariff)),
    }
}

/// Names each service without trying it, since trying may cost money.
pub fn list(outside: &OutsideServices, report: &Report) {
    tariffs(outside).for_each(|tariff| state(tariff, report));
}

pub async fn check(outside: &OutsideServices, report: &Report) {
    let checks = tariffs(outside).map(async |tariff| match outside.check(tariff.kind).await {
        Ok(()) => state(tariff, report),
        Err(error) => report.problem(&error.problem),
    });
    join_all(checks).await;
}
