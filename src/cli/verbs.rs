//! What each verb does.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use super::arguments::Verb;
use super::parts::{Services, open_existing_store, open_store};
use super::report::Report;
use super::settings::{LogFormat, LogLevel, Settings, Sources};
use super::{doctor, logging, run, setup};
use crate::domain::{Failure, phrase};
use crate::llm::notices;
use crate::terminal::{self, Screen, Style};

pub async fn perform(
    verb: &Verb,
    mut sources: Sources,
    screen: Arc<Screen>,
) -> Result<(), Failure> {
    route_notices(&sources, screen.clone());
    let has_token = |sources: &Sources| sources.origin("discord_token").is_some();
    if matches!(verb, Verb::Setup) || matches!(verb, Verb::Welcome) && !has_token(&sources) {
        setup::setup(&sources, screen.clone()).await?;
        sources = Sources::of_process()?;
    }
    let settings = sources.settings()?;
    let verb = match verb {
        Verb::Welcome if !has_token(&sources) => &Verb::Chat,
        verb => verb,
    };
    let is_service = matches!(verb, Verb::Welcome | Verb::Run { .. } | Verb::Web);
    let usual_level = if is_service { LogLevel::Info } else { LogLevel::Error };
    logging::start(settings.general.log_level.unwrap_or(usual_level), settings.general.log_format);

    let report = Report::new(screen.clone());
    if is_service || matches!(verb, Verb::Doctor) {
        sources.warnings().iter().for_each(|warning| report.warning(warning));
    }
    let done = match verb {
        Verb::Welcome => return run::run(&settings, false, &report).await,
        Verb::Run { web } => return run::run(&settings, *web, &report).await,
        Verb::Web => return run::web(&settings, &report).await,
        Verb::Chat => return chat(&settings, screen).await,
        Verb::Doctor => return doctor::doctor(&sources, &settings, &report).await,
        Verb::Setup if has_token(&sources) => phrase!("setup-next"),
        Verb::Setup => phrase!("setup-next-without-discord"),
        Verb::Backup { file } => open_existing_store(&settings).await?.backup(file).await?.phrase(),
        Verb::Restore { file, overwrite } => {
            open_store(&settings).await?.restore(file, *overwrite).await?.phrase()
        }
        Verb::Completions { .. } => return Ok(()),
    };
    screen.say(Style::Plain, &done);
    Ok(())
}

/// A plain line would break a log of JSON. Otherwise a download shows whatever the log's level.
fn route_notices(sources: &Sources, screen: Arc<Screen>) {
    let is_json = sources.settings().is_ok_and(|it| it.general.log_format == LogFormat::Json);
    notices::listen(move |notice| match is_json {
        true => tracing::info!("{}", notice.text(screen.locale())),
        false => notices::print(notice, screen.locale()),
    });
}

async fn chat(settings: &Settings, screen: Arc<Screen>) -> Result<(), Failure> {
    let services = Services::new(settings)?;
    let store = open_store(settings).await?;
    // A person would rather wait for the download now than in the middle of a conversation.
    let model = services.models.get(None);
    if model.is_starter() && io::stdin().is_terminal() {
        model.check().await.map_err(|error| error.phrase())?;
    }
    let engine = services.start(store);
    let outcome = terminal::chat(&engine, screen).await;
    engine.shutdown().await;
    outcome
}
