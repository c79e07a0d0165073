//! `tabane run` and `tabane web`: the checks at start, the serving, and a clean end.

use std::sync::Arc;
use std::time::Duration;

use tabane_discord::Status;
use tabane_domain::{Failure, Phrase, phrase};
use tabane_llm::{Model, ModelError, Models};
use tabane_store::Store;
use tabane_terminal::Style;
use tokio::time::{sleep, timeout};

use crate::report::{Report, model_failure, notes_disclosure};
use crate::settings::{General, Settings};
use crate::wiring::{EngineBuilder, discord_config, open_store};
use crate::{monitor, stop};

/// How long the start waits for the model's check. After that, the check can only warn.
const MODEL_TIMEOUT: Duration = Duration::from_secs(3);
const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);
const READY_POLL: Duration = Duration::from_millis(50);

pub enum Fronts {
    Discord,
    DiscordAndWeb,
}

pub async fn run(settings: &Settings, fronts: Fronts, report: &Report) -> Result<(), Failure> {
    let stop = stop::on_signal().map_err(Failure::fault)?;
    let general = &settings.general;
    let token = general.discord_token.clone().ok_or(phrase!("check-no-token"))?;
    let config = discord_config(general, token.0);
    let builder = EngineBuilder::new(settings)?;
    let listener = match fronts {
        Fronts::Discord => None,
        Fronts::DiscordAndWeb => Some(tabane_web::bind(general.web_address).await?),
    };

    let checks = async {
        let models = check_models(&builder.models, general, report);
        tokio::join!(open_store(settings), tabane_discord::check(&config), models)
    };
    let Some((store, application, models)) = stop.run_until_cancelled(checks).await else {
        return Ok(());
    };
    let (store, application) = match (store.map_err(Failure::into_phrase), application, models) {
        (Ok(store), Ok(application), Ok(())) => (store, application),
        (store, application, models) => {
            let problems = [store.err(), application.err(), models.err()];
            problems.iter().flatten().for_each(|problem| report.problem(problem));
            return Err(phrase!("run-not-started").into());
        }
    };
    report.fine(&phrase!("check-discord", name = &application.name));
    report.screen.say(Style::Plain, &phrase!("check-invite", url = &application.invite_url));

    report.embedding_price(builder.embedder.as_ref());
    crate::services::list(&builder.outside, report);
    report.fine(&notes_disclosure(&builder.models));

    let status = Status::default();
    if let Some(address) = general.metrics_address {
        let (status, store) = (status.clone(), store.clone());
        let bound = monitor::serve(address, move || trouble(status.clone(), store.clone())).await?;
        report.fine(&phrase!("run-monitored", address = bound.to_string()));
    }
    let engine = builder.start(store);
    tokio::spawn(announce_readiness(status.clone(), application.name.clone(), report.clone()));

    if let Some(listener) = listener {
        report.fine(&phrase!("run-playground", url = listener.link()));
        tokio::spawn(listener.serve(engine.clone(), report.screen.locale(), stop.clone()));
    }

    let outcome = tabane_discord::run(config, application, engine.clone(), status, stop).await;
    engine.shutdown().await;
    outcome?;
    report.screen.say(Style::Plain, &phrase!("run-stopped"));
    Ok(())
}

pub async fn web(settings: &Settings, report: &Report) -> Result<(), Failure> {
    let stop = stop::on_signal().map_err(Failure::fault)?;
    let builder = EngineBuilder::new(settings)?;
    let listener = tabane_web::bind(settings.general.web_address).await?;
    let engine = builder.start(open_store(settings).await?);
    report.fine(&notes_disclosure(&engine.services().models));
    report.fine(&phrase!("run-playground", url = listener.link()));
    // Inspecting and editing need no model, so here even a mistake only warns.
    let checking = async {
        if let Err(problem) =
            check_models(&engine.services().models, &settings.general, report).await
        {
            report.warning(&problem);
        }
    };
    let serving = listener.serve(engine.clone(), report.screen.locale(), stop.clone());
    tokio::join!(serving, stop.run_until_cancelled(checking));
    engine.shutdown().await;
    report.screen.say(Style::Plain, &phrase!("run-stopped"));
    Ok(())
}

/// Fails only for a mistake in the default model's settings, which no waiting would mend.
async fn check_models(models: &Models, general: &General, report: &Report) -> Result<(), Phrase> {
    let default = models.get(None);
    let check = |model: &Arc<Model>| {
        let (model, general, report) = (model.clone(), general.clone(), report.clone());
        let models = models.clone();
        async move {
            match model.check().await {
                Ok(()) => report.working_model(&model, &general).await,
                Err(error @ ModelError::UnknownModel { .. }) => {
                    let failure = model_failure(&models, &model, &error);
                    report.unlisted_model(&model, &failure, &general).await
                }
                Err(error) => {
                    let problem = model_failure(&models, &model, &error);
                    if is_mistake(&error) {
                        return Err(problem);
                    }
                    report.warning(&phrase!("run-model-down", problem = problem));
                }
            }
            Ok(())
        }
    };
    let in_background = |checking| {
        let report = report.clone();
        let checking: futures_util::future::BoxFuture<Result<(), Phrase>> = checking;
        tokio::spawn(async move { checking.await.unwrap_or_else(|it| report.warning(&it)) });
    };
    // A starter model that nobody has chosen yet is not worth its download.
    let others = models.in_use().filter(|it| !Arc::ptr_eq(it, default) && !it.is_starter());
    others.for_each(|model| in_background(Box::pin(check(model))));
    let mut checking = Box::pin(check(default));
    match timeout(MODEL_TIMEOUT, &mut checking).await {
        Ok(outcome) => return outcome,
        Err(_) => in_background(checking),
    }
    Ok(())
}

fn is_mistake(error: &ModelError) -> bool {
    use ModelError::{BadKey, NoKey, NoModel};
    matches!(error, BadKey | NoKey { .. } | NoModel)
}

async fn announce_readiness(status: Status, name: String, report: Report) {
    while !status.is_ready() {
        sleep(READY_POLL).await;
    }
    report.fine(&phrase!("run-ready", name = name));
}

async fn trouble(status: Status, store: Store) -> Option<&'static str> {
    match timeout(DATABASE_TIMEOUT, store.ping()).await {
        Ok(Ok(())) => (!status.is_ready()).then_some("discord"),
        _ => Some("database"),
    }
}
