//! Who is asking and where: someone in a playground, or the operator in a real channel.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use serde::Deserialize;
use serde_json::Value;
use tabane_domain::{
    ChannelId, FIRST_CHANNEL, Failure, Locale, ServerId, TERMINAL_NAME, phrase, refuse, text,
};
use tabane_engine::{Caller, Engine, LocalServer};
use tokio::sync::{Mutex, broadcast};

use crate::{App, Refusal, events};

/// A page that falls further behind than this loads the conversation afresh.
const WAITING_EVENTS: usize = 256;

pub struct Playgrounds {
    /// The language of the terminal's server, should it be new.
    locale: Locale,
    open: Mutex<HashMap<ServerId, Arc<LocalServer>>>,
    /// For every page that is open.
    pub events: broadcast::Sender<Value>,
}

impl Playgrounds {
    pub fn new(locale: Locale) -> Self {
        Self { locale, open: Mutex::default(), events: broadcast::Sender::new(WAITING_EVENTS) }
    }

    pub fn emit(&self, event: Value) {
        // Sending fails only if no page is open.
        let _ = self.events.send(event);
    }

    async fn of(&self, engine: &Engine, home: ServerId) -> Result<Arc<LocalServer>, Failure> {
        let (name, locale) = match engine.inspector().browsable_server(home).await {
            Ok(record) => (record.name, record.locale),
            Err(_) if home == ServerId::TERMINAL => (TERMINAL_NAME.to_owned(), self.locale),
            Err(failure) => return Err(failure),
        };
        let mut open = self.open.lock().await;
        if let Some(playground) = open.get(&home) {
            return Ok(playground.clone());
        }
        let (playground, mut heard) =
            LocalServer::open(engine, home.playground(), &name, locale).await?;
        let pages = self.events.clone();
        tokio::spawn(async move {
            while let Some(event) = heard.recv().await {
                let _ = events::of_playground(event).map(|event| pages.send(event));
            }
        });
        open.insert(home, playground.clone());
        Ok(playground)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Destination {
    server: ServerId,
    /// A name in a playground, and elsewhere an id. Blank: the first, or none.
    channel: String,
    person: String,
}

/// The only way from a request to a channel, so that no handler can reach a DM.
pub struct Visit {
    pub caller: Caller,
    pub playground: Option<Arc<LocalServer>>,
}

impl Visit {
    pub fn refusal(&self, failure: impl Into<Failure>) -> Refusal {
        Refusal::of(failure, self.caller.locale)
    }

    async fn to(destination: Destination, app: &App, locale: Locale) -> Result<Self, Failure> {
        let given = |typed: &str| {
            typed
                .chars()
                .any(|c| !c.is_whitespace() && !text::is_invisible(c) && !"#＃".contains(c))
        };
        if !destination.server.is_playground() {
            let channel =
                given(&destination.channel).then(|| destination.channel.parse().map(ChannelId));
            let channel = channel.transpose().map_err(|_| phrase!("web-no-such-place"))?;
            let caller =
                app.engine.inspector().operator_in(destination.server, channel, locale).await?;
            return Ok(Self { caller, playground: None });
        }
        let playground = app.playgrounds.of(&app.engine, destination.server.home()).await?;
        if [&destination.channel, &destination.person].iter().any(|it| !it.is_empty() && !given(it))
        {
            refuse!("web-name-blank");
        }
        let channel =
            if given(&destination.channel) { &destination.channel } else { FIRST_CHANNEL };
        let person = if given(&destination.person) {
            destination.person
        } else {
            phrase!("web-guest").text(locale)
        };
        let caller = playground.caller(playground.channel(channel), &playground.person(&person));
        Ok(Self { caller: Caller { locale, ..caller }, playground: Some(playground) })
    }
}

impl FromRequestParts<Arc<App>> for Visit {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refusal> {
        let locale = parts.extensions.get().copied().unwrap_or_default();
        let Query(destination) = Query::try_from_uri(&parts.uri)
            .map_err(|_| Refusal::of(phrase!("web-no-such-place"), locale))?;
        Self::to(destination, app, locale).await.map_err(|failure| Refusal::of(failure, locale))
    }
}
