//! What each verb does.

use std::io;
use std::io::IsTerminal;
use std::sync::Arc;

use tabane_domain::{Failure, phrase};
use tabane_llm::notices;
use tabane_store::backup::ExistingData;
use tabane_terminal::{Screen, Style};

use crate::arguments::Verb;
use crate::report::{Report, notes_disclosure};
use crate::run::Fronts;
use crate::settings::{LogFormat, LogLevel, Settings, Sources};
use crate::wiring::{EngineBuilder, open_existing_store, open_store};
use crate::{bench, browser, complain, doctor, logging, run, setup};

pub async fn perform(
    verb: &Verb,
    mut sources: Sources,
    screen: Arc<Screen>,
) -> Result<(), Failure> {
    route_notices(&sources, screen.clone());
    let has_token = |sources: &Sources| sources.origin("discord_token").is_some();
    if matches!(verb, Verb::Welcome)
        && let Some(settings) = sources.sound_settings().ok().filter(opens_page)
    {
        start_logging(&settings, LogLevel::Info);
        return run::run(sources, &settings, Fronts::WhatIsSetUp, screen).await;
    }
    if matches!(verb, Verb::Setup) || matches!(verb, Verb::Welcome) && !has_token(&sources) {
        setup::terminal::setup(&sources, screen.clone(), matches!(verb, Verb::Welcome)).await?;
        sources = Sources::of_process()?;
    }
    let settings = sources.settings()?;
    let verb = match verb {
        Verb::Welcome if !has_token(&sources) => &Verb::Chat,
        verb => verb,
    };
    let is_service = matches!(verb, Verb::Welcome | Verb::Run { .. } | Verb::Web);
    start_logging(&settings, if is_service { LogLevel::Info } else { LogLevel::Error });

    let report = Report::on(screen.clone());
    if matches!(verb, Verb::Doctor) {
        sources.warnings().iter().for_each(|warning| report.warning(warning));
    } else if !is_service {
        // These verbs' output may be piped, but a misspelt name can mean the wrong database.
        sources.unknown_variables().iter().for_each(|it| complain(it, screen.locale()));
    }
    let done = match verb {
        Verb::Welcome | Verb::Run { web: false } => {
            return run::run(sources, &settings, Fronts::Discord, screen).await;
        }
        Verb::Run { web: true } => {
            return run::run(sources, &settings, Fronts::DiscordAndWeb, screen).await;
        }
        Verb::Web => return run::run(sources, &settings, Fronts::Web, screen).await,
        Verb::Chat => return chat(&settings, screen).await,
        Verb::Doctor => return doctor::doctor(&sources, &settings, &report).await,
        Verb::Bench(options) => return bench::bench(options, &settings, &screen).await,
        Verb::Setup if has_token(&sources) => phrase!("setup-next"),
        Verb::Setup => phrase!("setup-next-without-discord"),
        Verb::Backup { file } => open_existing_store(&settings).await?.backup(file).await?.phrase(),
        Verb::Restore { file, overwrite } => {
            let existing = if *overwrite { ExistingData::Overwrite } else { ExistingData::Refuse };
            open_store(&settings).await?.restore(file, existing).await?.phrase()
        }
        Verb::Completions { .. } => return Ok(()),
    };
    screen.say(Style::Plain, &done);
    Ok(())
}

/// Whether plain `tabane` goes to the browser.
fn opens_page(settings: &Settings) -> bool {
    let general = &settings.general;
    let is_new = general.discord_token.is_none() && !setup::has_model(settings);
    general.open_page.unwrap_or(is_new)
        && general.web_address.ip().is_loopback()
        && browser::is_at_hand()
}

fn start_logging(settings: &Settings, usual_level: LogLevel) {
    logging::start(settings.general.log_level.unwrap_or(usual_level), settings.general.log_format);
}

/// Sends download notices to the log if it is JSON, which a plain line would break. Otherwise they
/// are printed, whatever the log's level.
fn route_notices(sources: &Sources, screen: Arc<Screen>) {
    let is_json = sources.settings().is_ok_and(|it| it.general.log_format == LogFormat::Json);
    notices::listen(move |notice| match is_json {
        true => tracing::info!("{}", notice.text(screen.locale())),
        false => notices::print(notice, screen.locale()),
    });
}

async fn chat(settings: &Settings, screen: Arc<Screen>) -> Result<(), Failure> {
    let builder = EngineBuilder::new(settings)?;
    let store = open_store(settings).await?;
    // A person would rather wait for the download now than in the middle of a conversation.
    let model = builder.models.get(None);
    if model.is_starter() && io::stdin().is_terminal() {
        model.check().await.map_err(|error| error.phrase())?;
    }
    // A script's output is the conversation and nothing else.
    let disclosure = notes_disclosure(&builder.models);
    match io::stdin().is_terminal() {
        true => screen.say(Style::Plain, &disclosure),
        false => tracing::info!("{}", disclosure.text(screen.locale())),
    }
    let engine = builder.start(store);
    let outcome = tabane_terminal::chat(&engine, screen).await;
    engine.shutdown().await;
    outcome
}
