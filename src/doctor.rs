//! `tabane doctor`: every check, with no bot started and no reply generated.

use std::time::Duration;

use futures_util::future::join_all;
use tabane_domain::{Failure, MessageId, phrase, refuse};
use tabane_engine::Clock;
use tabane_llm::ModelError;
use tabane_store::{Backend, Store};

use crate::report::{Report, model_failure, notes_disclosure};
use crate::settings::{General, Settings, Sources, shown};
use crate::wiring::{EngineBuilder, discord_config, open_store};

/// Failed notes are reported for the channels where a persona spoke within this time.
const LATELY: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub async fn doctor(
    sources: &Sources,
    settings: &Settings,
    report: &Report,
) -> Result<(), Failure> {
    check_all(sources, settings, None, report).await?;
    match report.problems().len() {
        0 => Ok(()),
        count => refuse!("check-problems", count = count),
    }
}

/// `open` is the store, if this process has it open already.
pub async fn check_all(
    sources: &Sources,
    settings: &Settings,
    open: Option<Store>,
    report: &Report,
) -> Result<(), Failure> {
    let builder = EngineBuilder::new(settings)?;
    let files: Vec<_> = sources.files().iter().map(|file| shown(file)).collect();
    report.fine(&match files.is_empty() {
        true => phrase!("check-settings-no-files"),
        false => phrase!("check-settings", files = files.join(", ")),
    });
    report.accept(database(settings, open, report).await.map_err(Failure::into_phrase));
    tokio::join!(
        models(&builder, &settings.general, report),
        tools(&builder, report),
        crate::services::check(&builder.outside, report),
        discord(&settings.general, report),
    );
    builder.mcp.shutdown().await;
    if report.problems().is_empty() {
        report.fine(&phrase!("check-all-fine"));
    }
    Ok(())
}

async fn database(
    settings: &Settings,
    open: Option<Store>,
    report: &Report,
) -> Result<(), Failure> {
    let store = match &open {
        Some(store) => store.clone(),
        None => open_store(settings).await?,
    };
    store.write().await?.commit().await?;
    let failures = store.note_failures(MessageId::first_at(Clock::system().now() - LATELY)).await?;
    if open.is_none() {
        store.close().await;
    }
    report.fine(&match (store.backend(), &settings.general.database_url) {
        (Backend::Sqlite, None) => phrase!("check-data-dir", path = shown(&settings.data_dir)),
        _ => phrase!("check-database"),
    });
    // Only a warning, since the cause stays on record after it is mended, until notes are next taken.
    if let Some((count, cause)) = failures {
        report.warning(&phrase!("check-notes-failing", count = count, cause = cause));
    }
    Ok(())
}

async fn models(builder: &EngineBuilder, general: &General, report: &Report) {
    let models = &builder.models;
    let checks = models.in_use().map(async |model| match model.check().await {
        Ok(()) => report.working_model(model, general).await,
        Err(error @ ModelError::UnknownModel { .. }) => {
            report.unlisted_model(model, &model_failure(models, model, &error), general).await
        }
        Err(error) => report.problem(&model_failure(models, model, &error)),
    });
    join_all(checks).await;
    report.fine(&notes_disclosure(models));
    if let Some(embedder) = &builder.embedder
        && report.accept(embedder.embed(vec!["hello".to_owned()], &mut Vec::new()).await).is_some()
    {
        report.fine(&phrase!("check-embedding", model = embedder.name()));
    }
    report.embedding_price(builder.embedder.as_ref());
}

async fn tools(builder: &EngineBuilder, report: &Report) {
    let checks = builder.mcp.names().into_iter().map(async |name| {
        if let Some(count) = report.accept(builder.mcp.check(&name).await) {
            report.fine(&phrase!("check-mcp", name = name, count = count));
        }
    });
    join_all(checks).await;
}

async fn discord(general: &General, report: &Report) {
    let token = general.discord_token.clone().ok_or(phrase!("check-no-token"));
    let Some(token) = report.accept(token) else { return };
    let config = discord_config(general, token.0);
    let Some(application) = report.accept(tabane_discord::check(&config).await) else { return };
    report.fine(&phrase!("check-discord", name = application.name));
    match report.accept(tabane_discord::audit(&config).await).as_deref() {
        Some([]) => report.fine(&phrase!("check-permissions")),
        findings => findings.into_iter().flatten().for_each(|finding| report.warning(finding)),
    }
}
