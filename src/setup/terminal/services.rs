//! A menu of the outside services, and the questions for one.

use tabane_domain::{Phrase, phrase};
use tabane_llm::{ServiceConfig, ServiceKind, ServiceProvider};
use tabane_terminal::Style;

use super::dialogue::Dialogue;
use crate::settings::{Change, Settings};
use crate::setup::services::{self, Offer};
use crate::wiring::default_model;

/// Sets up one service. `None` once no more are wanted.
pub async fn choose(
    dialogue: &Dialogue,
    settings: &Settings,
) -> Result<Option<Vec<Change>>, Phrase> {
    let mut menu = vec![(None, phrase!("setup-services-done"))];
    menu.extend(services::kinds().map(|kind| (Some(kind), services::label(kind, settings))));
    match dialogue.choose_unless_ended(&menu).await?.flatten() {
        Some(kind) => set_up(dialogue, kind, settings).await.map(Some),
        None => Ok(None),
    }
}

async fn set_up(
    dialogue: &Dialogue,
    kind: ServiceKind,
    settings: &Settings,
) -> Result<Vec<Change>, Phrase> {
    let (chat, before) =
        (default_model(settings), crate::services::config(kind, &settings.general));
    dialogue.tell(&services::help(kind));
    loop {
        let config = match dialogue.choose(&services::offers(kind, &chat)).await? {
            Offer::Unchanged => return Ok(Vec::new()),
            Offer::Off => return Ok(services::changes(kind, &before, &ServiceConfig::default())),
            Offer::OfChat(provider) => {
                let config = ask_for_model(dialogue, kind, provider, &before).await?;
                services::at_chat_server(config, &chat)
            }
            Offer::Provider(provider) => {
                let config = ask_for_model(dialogue, kind, provider, &before).await?;
                ask_for_server(dialogue, provider, config).await?
            }
        };
        match services::alone(kind, &config, settings) {
            Ok(outside) if dialogue.is_kept(|| services::try_out(kind, &outside)).await? => {
                return Ok(services::changes(kind, &before, &config));
            }
            Ok(_) => {}
            Err(problem) => dialogue.screen.say(Style::Bad, &problem),
        }
    }
}

async fn ask_for_model(
    dialogue: &Dialogue,
    kind: ServiceKind,
    provider: &'static ServiceProvider,
    before: &ServiceConfig,
) -> Result<ServiceConfig, Phrase> {
    let mut config = services::draft(kind, provider, before);
    if let Some(usual) = services::usual_model(provider, &config) {
        let label = phrase!("setup-service-model");
        let model = dialogue.ask(&label, usual, |typed| Ok(typed.to_owned())).await?;
        config.model = Some(model).filter(|model| !model.is_empty());
    }
    Ok(config)
}

async fn ask_for_server(
    dialogue: &Dialogue,
    provider: &ServiceProvider,
    mut config: ServiceConfig,
) -> Result<ServiceConfig, Phrase> {
    if let Some(usual) = services::usual_address(provider, &config) {
        let read = |typed: &str| services::at(&config, typed);
        config = dialogue.ask(&phrase!("setup-address"), usual, read).await?;
    }
    if services::takes_key(provider) {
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
