//! The way through Discord's Developer Portal to a token that works, and the invite link.

use secrecy::SecretString;
use tabane_domain::{Phrase, phrase};
use tabane_terminal::Style;

use super::dialogue::Dialogue;
use crate::settings::{Change, General};
use crate::setup::discord::{Trial, changes, try_out};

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
        let changes = changes(typed.as_ref());
        let Some(token) = typed.or(saved.take()) else { return Ok(Vec::new()) };
        if confirm_token(dialogue, general, &token).await? {
            return Ok(changes);
        }
    }
}

/// Whether the token is to be kept.
async fn confirm_token(
    dialogue: &Dialogue,
    general: &General,
    token: &SecretString,
) -> Result<bool, Phrase> {
    let screen = &dialogue.screen;
    loop {
        dialogue.trying();
        match try_out(general, token).await {
            Trial::Works { confirmation, invite_url } => {
                screen.say(Style::Good, &confirmation);
                dialogue.tell(&phrase!("check-invite", url = invite_url));
                return Ok(true);
            }
            Trial::Refused(problem) => {
                screen.say(Style::Bad, &problem);
                return Ok(false);
            }
            Trial::Failed(problem) => screen.say(Style::Bad, &problem),
        }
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
