//! The bot's token.

use secrecy::{ExposeSecret, SecretString};
use tabane_domain::{Phrase, phrase};

use crate::settings::{Change, General};
use crate::wiring::discord_config;

pub enum Trial {
    Works {
        confirmation: Phrase,
        invite_url: String,
    },
    /// It is no token, so there is no point in keeping it.
    Refused(Phrase),
    Failed(Phrase),
}

pub async fn try_out(general: &General, token: &SecretString) -> Trial {
    match tabane_discord::check(&discord_config(general, token.clone())).await {
        Ok(application) => Trial::Works {
            confirmation: phrase!("setup-token-works", name = application.name),
            invite_url: application.invite_url,
        },
        Err(problem) if problem == phrase!("discord-wrong-token") => {
            Trial::Refused(phrase!("setup-token-refused"))
        }
        Err(problem) => Trial::Failed(problem),
    }
}

pub fn changes(typed: Option<&SecretString>) -> Vec<Change> {
    typed.map(|it| ("discord_token", Some(it.expose_secret().to_owned()))).into_iter().collect()
}
