//! The way through Discord's Developer Portal to a token that works, and the invite link.

use secrecy::ExposeSecret;
use tabane_domain::{Phrase, phrase};
use tabane_terminal::Style;

use super::dialogue::Dialogue;
use crate::settings::{Change, General};
use crate::wiring::discord_config;

#[derive(Clone, Copy)]
enum Next {
    Retry,
    Retype,
    Keep,
}

pub async fn connect(dialogue: &Dialogue, general: &General) -> Result<Vec<Change>, Phrase> {
    let mut saved = general.discord_token.as_ref().map(|token| token.0.clone());
    if saved.is_none() {
        dialogue.tell(&phrase!("setup-discord-help"));
    }
    loop {
        let otherwise = match saved {
            Some(_) => phrase!("setup-enter-keeps"),
            None => phrase!("setup-enter-skips"),
        };
        let typed = dialogue.secret(&phrase!("setup-token"), Some(otherwise)).await?;
        let change =
            typed.as_ref().map(|it| ("discord_token", Some(it.expose_secret().to_owned())));
        let Some(token) = typed.or(saved.take()) else { return Ok(Vec::new()) };
        if confirm_token(dialogue, &discord_config(general, token)).await? {
            return Ok(change.into_iter().collect());
        }
    }
}

/// Whether the token is to be kept.
async fn confirm_token(
    dialogue: &Dialogue,
    config: &tabane_discord::Config,
) -> Result<bool, Phrase> {
    let screen = &dialogue.screen;
    loop {
        screen.status(&phrase!("setup-trying").text(screen.locale()));
        let problem = match tabane_discord::check(config).await {
            Ok(application) => {
                screen.say(Style::Good, &phrase!("setup-token-works", name = &application.name));
                dialogue.tell(&phrase!("check-invite", url = application.invite_url));
                return Ok(true);
            }
            Err(problem) => problem,
        };
        if problem == phrase!("discord-wrong-token") {
            screen.say(Style::Bad, &phrase!("setup-token-refused"));
            return Ok(false);
        }
        screen.say(Style::Bad, &problem);
        let choices = [
            (Next::Retry, phrase!("setup-try-again")),
            (Next::Retype, phrase!("setup-another-token")),
            (Next::Keep, phrase!("setup-keep-anyway")),
        ];
        match dialogue.choose(&choices).await? {
            Next::Retry => {}
            Next::Retype => return Ok(false),
            Next::Keep => return Ok(true),
        }
    }
}
