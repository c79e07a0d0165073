//! A channel as the page shows it, and what people say and do in a playground.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_commands::description;
use tabane_domain::limits::LOCAL_MESSAGE_CHARS;
use tabane_domain::{
    Capability, ChannelRef, Failure, ImageId, MessageId, Named, PersonaId, Upload, phrase, refuse,
    text,
};
use tabane_engine::{Addressing, Caller, Engine, LoggedTurn};

use crate::visit::Visit;
use crate::{App, Refusal, events, transcript};

pub async fn channel(State(app): State<Arc<App>>, visit: Visit) -> Result<Json<Value>, Refusal> {
    describe(&app.engine, &visit).await.map(Json).map_err(|failure| visit.refusal(failure))
}

async fn describe(engine: &Engine, visit: &Visit) -> Result<Value, Failure> {
    let (at, locale) = (visit.caller.at, visit.caller.locale);
    let here = engine.context(at).await?;
    let (page, people) = match visit.playground {
        Some(_) => (
            transcript::page(engine, visit, transcript::NEWEST).await?,
            list(here.records.people.all(), |person| json!(person.account.name)),
        ),
        None => (json!({"messages": [], "has_older": false, "is_busy": false}), json!([])),
    };
    let is_blocked_by = |persona| {
        let mut blocks = here.blocks(persona, engine.clock().now());
        blocks.any(|block| block.user == visit.caller.account.id)
    };
    let turn = |turn: &LoggedTurn| crate::inspector::listed(turn, locale);
    let turns: Vec<_> = engine.inspector().browsable_turns(at).await?.iter().map(turn).collect();
    let servers = engine.inspector().browsable_servers().await?;
    let gate = |&gate: &Capability| {
        let path = format!("capabilities manage {}", gate.name());
        let help = description(&path).text(locale);
        json!({"name": gate.name(), "path": path, "help": help, "is_open": here.allows(gate)})
    };
    let setup = &here.records.setup;
    let personas = setup.personas.iter();
    Ok(json!({
        "servers": list(&servers, |it| json!({"id": it.id, "name": it.name})),
        "channels": list(here.browsable_channels(), |(id, name)| json!({"id": id, "name": name})),
        "channel": {"id": at.channel, "name": here.channel.name},
        "personas": list(personas, |it| json!({"id": it.id, "name": it.name, "avatar": it.avatar, "blocks_person": is_blocked_by(it.id)})),
        "main_persona": setup.main_persona().id,
        "person": visit.caller.account.name,
        "people": people,
        "messages": page["messages"],
        "has_older": page["has_older"],
        "is_busy": page["is_busy"],
        "is_off": !here.is_on(),
        "turns": turns,
        "gates": list(Capability::ALL.iter().filter(|it| !engine.services().outside.lacks(**it)), gate),
        "is_connected": here.front().is_ok(),
    }))
}

pub fn list<T>(items: impl IntoIterator<Item = T>, describe: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(describe).collect()
}

/// After a command: has every page read again once all that it set going has ended.
pub fn emit_when_idle(app: Arc<App>, at: ChannelRef) {
    tokio::spawn(async move {
        app.engine.channels().idle(at).await;
        app.playgrounds.emit(events::anything_changed());
    });
}

#[derive(Deserialize)]
pub struct Said {
    pub text: String,
    /// `None`: nobody is to answer.
    pub persona: Option<PersonaId>,
}

impl Said {
    /// `None` if it is blank.
    pub fn checked(&self) -> Result<Option<&str>, Failure> {
        let length = self.text.chars().count();
        if length > LOCAL_MESSAGE_CHARS {
            refuse!("message-too-long", length = length, limit = LOCAL_MESSAGE_CHARS);
        }
        Ok(Some(self.text.as_str()).filter(|said| !text::clean(said).is_empty()))
    }
}

pub async fn say(
    State(app): State<Arc<App>>,
    visit: Visit,
    Json(said): Json<Said>,
) -> Result<Json<MessageId>, Refusal> {
    say_with(app, &visit, said, &[]).await
}

pub async fn say_with(
    app: Arc<App>,
    visit: &Visit,
    said: Said,
    files: &[Upload],
) -> Result<Json<MessageId>, Refusal> {
    let at = visit.caller.at;
    let saying = async {
        let playground = visit.playground.as_ref().ok_or(phrase!("web-not-a-playground"))?;
        let text =
            said.checked()?.or(files.first().map(|_| "")).ok_or(phrase!("web-message-blank"))?;
        let here = app.engine.context(at).await?;
        if !here.is_on() {
            refuse!("channel-is-off");
        }
        let address = match said.persona {
            Some(id) => Addressing::Persona(here.persona(id)?.id),
            None => Addressing::Nobody,
        };
        Ok::<_, Failure>(playground.say(at, &visit.caller.account, text, files, address))
    };
    saying.await.map(Json).map_err(|failure| visit.refusal(failure))
}

#[derive(Deserialize)]
pub struct Reacting {
    message: MessageId,
    emoji: String,
}

/// Adds a reaction, or takes it back. Gives whether it is there now.
pub async fn react(
    visit: Visit,
    Json(Reacting { message, emoji }): Json<Reacting>,
) -> Result<Json<bool>, Refusal> {
    let Caller { at, account, .. } = &visit.caller;
    let playground =
        visit.playground.as_ref().ok_or_else(|| visit.refusal(phrase!("web-not-a-playground")))?;
    let toggled = playground.toggle_reaction(*at, account.id, message, &emoji).await;
    toggled.map(Json).map_err(|failure| visit.refusal(failure))
}

#[derive(Deserialize)]
pub struct Avatar {
    image: ImageId,
}

pub async fn avatar(
    State(app): State<Arc<App>>,
    visit: Visit,
    Query(Avatar { image }): Query<Avatar>,
) -> Result<impl IntoResponse, Refusal> {
    let found = app.engine.store().image(visit.caller.at.server, &image).await;
    let bytes = found.and_then(|bytes| Ok(bytes.ok_or(phrase!("persona-gone"))?));
    let bytes = bytes.map_err(|failure| visit.refusal(failure))?;
    Ok(([(header::CONTENT_TYPE, "image/png")], bytes))
}
