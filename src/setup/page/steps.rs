//! Tries the page's answers.
//!
//! An answer that cannot be used is an error. One that only fails its trial is a problem in the
//! report, and can be kept all the same.

use serde_json::{Value, json};
use tabane_domain::{Cap, Locale, Money, Phrase, Prices, phrase, refuse};
use tabane_llm::{Model, ModelError, Models, ServiceConfig, ServiceKind};

use super::answers::{Answer, Typed, named};
use super::openrouter::SignIn;
use super::view::{meaning_id, service_id};
use crate::report::Report;
use crate::settings::{Change, Settings};
use crate::setup::budget::Budget;
use crate::setup::discord::{self, Trial};
use crate::setup::model::Draft;
use crate::setup::services::Offer;
use crate::setup::{meaning, services};
use crate::wiring::default_model;

/// Gives what would be saved.
pub async fn try_out(
    answer: Answer,
    settings: &Settings,
    sign_in: &SignIn,
    report: &Report,
) -> Result<Vec<Change>, Phrase> {
    let tell = |trial: Result<Vec<Phrase>, Phrase>| {
        report.accept(trial).iter().flatten().for_each(|finding| report.fine(finding));
    };
    match answer {
        Answer::Model { connection, model } => {
            try_model(&named(connection.draft(settings, sign_in)?, &model)?, report).await
        }
        Answer::Budget { amount, is_cached } => {
            let prices = saved_models(settings)?.get(None).info().await.prices;
            let budget = Budget { general: &settings.general, prices };
            let cap = amount.map_or(Ok(None), |typed| budget.read(&typed.0))?;
            describe_budget(&budget, cap, report);
            Ok(budget.changes(cap, is_cached))
        }
        Answer::Meaning { offer, model } => {
            let offer = chosen(meaning::offers(settings), meaning_id, &offer)?;
            let (model, changes) = offer.take(&model.0, settings)?;
            if let Some(model) = model {
                tell(meaning::try_out(&model).await);
            }
            Ok(changes)
        }
        Answer::Service { kind, offer, model, address, key } => {
            let before = crate::services::config(kind, &settings.general);
            let config = service(kind, &offer, [model, address, key], &before, settings)?;
            tell(services::try_out(kind, &services::alone(kind, &config, settings)?).await);
            Ok(services::changes(kind, &before, &config))
        }
        Answer::Discord { token } => {
            let (typed, saved) = (token.secret()?, settings.general.discord_token.clone());
            let token = typed.clone().or(saved.map(|it| it.0));
            let token = token.ok_or(phrase!("setup-token-needed"))?;
            match discord::try_out(&settings.general, &token).await {
                Trial::Works { confirmation, .. } => report.fine(&confirmation),
                Trial::Refused(problem) => return Err(problem),
                Trial::Failed(problem) => report.problem(&problem),
            }
            Ok(discord::changes(typed.as_ref()))
        }
    }
}

fn chosen<T: Copy>(
    offers: Vec<(T, Phrase)>,
    id: fn(T) -> String,
    wanted: &str,
) -> Result<T, Phrase> {
    let mut offers = offers.into_iter().map(|(offer, _)| offer);
    offers.find(|&offer| id(offer) == wanted).ok_or(phrase!("setup-bad-request"))
}

fn saved_models(settings: &Settings) -> Result<Models, Phrase> {
    Models::new(default_model(settings), Vec::new(), None, settings.model_cache())
}

/// A key that is missing or refused is not worth keeping.
fn report_failure(draft: &Draft, error: &ModelError, report: &Report) -> Result<(), Phrase> {
    if matches!(error, ModelError::BadKey | ModelError::NoKey { .. }) {
        return Err(draft.problem(error));
    }
    report.problem(&draft.problem(error));
    Ok(())
}

/// The provider's models, and the one to begin with.
pub async fn models(draft: &Draft<'_>, report: &Report) -> Result<Value, Phrase> {
    let listed = match draft.model()?.list().await {
        Ok(listed) => listed,
        Err(error) => report_failure(draft, &error, report).map(|()| Vec::new())?,
    };
    if let Some(name) = draft.suggested(&listed) {
        // OpenRouter shows its list to anyone, so that has not tried the key.
        let model = named(draft.clone(), &Typed(name.to_owned()))?.model()?;
        if model.check().await == Err(ModelError::BadKey) {
            return Err(draft.problem(&ModelError::BadKey));
        }
        report.fine(&phrase!("setup-model-suggested", model = name));
    }
    Ok(json!({"usual": draft.usual_name(&listed), "models": listed}))
}

pub async fn price(model: &Model, report: &Report) {
    let info = model.info().await;
    match info.prices {
        None => report.warning(&phrase!("setup-price-unknown", model = model.id())),
        Some(prices) if prices == Prices::default() => report.fine(&phrase!("setup-meaning-free")),
        Some(prices) => {
            let [input, output] = [prices.input, prices.output].map(Money::from_dollars);
            report.fine(&phrase!(
                "setup-price",
                model = model.id(),
                input = input,
                output = output
            ));
        }
    }
    info.price_warning(model.id()).iter().for_each(|warning| report.warning(warning));
}

async fn try_model(draft: &Draft<'_>, report: &Report) -> Result<Vec<Change>, Phrase> {
    let model = draft.model()?;
    if model.is_starter() {
        report.fine(&phrase!("setup-starter"));
    } else if let Err(error) = model.check().await {
        report_failure(draft, &error, report)?;
    } else {
        report.fine(&phrase!("setup-model-works", model = model.id()));
        price(&model, report).await;
    }
    draft.leftovers().iter().for_each(|warning| report.warning(warning));
    Ok(draft.changes(true))
}

/// How to ask for the saved model's budget, and what `amount`, or else the usual one, buys.
pub async fn budget(
    amount: Option<Typed>,
    settings: &Settings,
    report: &Report,
    locale: Locale,
) -> Result<Value, Phrase> {
    let model = saved_models(settings)?.get(None).clone();
    let budget = Budget { general: &settings.general, prices: model.info().await.prices };
    let amount = amount.map_or_else(|| budget.usual(), |typed| typed.0);
    let cap = report.accept(budget.read(&amount)).flatten();
    describe_budget(&budget, cap, report);
    Ok(json!({
        "help": budget.help().text(locale),
        "is_needed": budget.is_needed(),
        "is_in_dollars": budget.prices.is_some(),
        "amount": amount,
        "is_cached": (!model.is_starter()).then(|| budget.suggests_cached()),
    }))
}

fn describe_budget(budget: &Budget, cap: Option<Cap>, report: &Report) {
    cap.iter().flat_map(|&cap| budget.buys(cap)).for_each(|line| report.fine(&line));
    if cap.is_none() && budget.usual().is_empty() {
        report.warning(&phrase!("setup-budget-none"));
    }
}

fn service(
    kind: ServiceKind,
    offer: &str,
    [model, address, key]: [Typed; 3],
    before: &ServiceConfig,
    settings: &Settings,
) -> Result<ServiceConfig, Phrase> {
    let chat = default_model(settings);
    let offer = chosen(services::offers(kind, &chat), service_id, offer)?;
    let provider = match offer {
        Offer::Unchanged => return Ok(before.clone()),
        Offer::Off => return Ok(ServiceConfig::default()),
        Offer::OfChat(provider) | Offer::Provider(provider) => provider,
    };
    let mut config = services::draft(kind, provider, before);
    if provider.default_model.is_some() {
        config.model = Some(model.0).filter(|model| !model.is_empty());
    }
    if matches!(offer, Offer::OfChat(_)) {
        return Ok(services::at_chat_server(config, &chat));
    }
    if let Some(usual) = services::usual_address(provider, &config) {
        config = services::at(&config, address.address(usual))?;
    }
    if services::takes_key(provider) {
        config.api_key = key.secret()?.or(config.api_key);
    }
    if provider.needs_key() && config.api_key.is_none() {
        refuse!("setup-key-needed");
    }
    Ok(config)
}
