//! The check of the token and of the application's settings in the Developer Portal.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use tabane_domain::{Account, Phrase, UserId, refuse};
use twilight_http::routing::Route;
use twilight_model::oauth::ApplicationFlags;

use crate::rest::Rest;
use crate::{Config, permissions, wire};

/// A bot whose token works, and that may read messages.
#[derive(Clone)]
pub struct Application {
    /// The bot's user name.
    pub name: String,
    pub invite_url: String,
    pub(crate) id: UserId,
    pub(crate) account: Account,
    /// The client that made the check, kept with its open connection for the run that follows.
    pub(crate) rest: Arc<Rest>,
}

impl fmt::Debug for Application {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Application").field("name", &self.name).finish_non_exhaustive()
    }
}

#[derive(Deserialize)]
struct Settings {
    id: UserId,
    #[serde(default)]
    flags: u64,
    interactions_endpoint_url: Option<String>,
}

pub async fn check(config: &Config) -> Result<Application, Phrase> {
    let rest = Rest::new(config)?;
    let (settings, user): (Settings, wire::User) = tokio::try_join!(
        rest.get(Route::GetCurrentUserApplicationInfo),
        rest.get(Route::GetCurrentUser),
    )?;
    let id = settings.id;
    let may_read = ApplicationFlags::GATEWAY_MESSAGE_CONTENT
        | ApplicationFlags::GATEWAY_MESSAGE_CONTENT_LIMITED;
    if settings.flags & may_read.bits() == 0 {
        refuse!("discord-missing-intent", id = id);
    }
    if settings.interactions_endpoint_url.is_some_and(|url| !url.is_empty()) {
        refuse!("discord-endpoint-set", id = id);
    }
    let invite_url = format!(
        "https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands\
         &permissions={}",
        permissions::INVITED.bits()
    );
    let name = user.username;
    let account = Account { id: user.id, name: name.clone(), handle: name.clone() };
    Ok(Application { name, invite_url, id, account, rest: Arc::new(rest) })
}
