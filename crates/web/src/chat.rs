//! A channel as the page shows it, and the playground's conversation as it happens.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_commands::description;
use tabane_domain::limits::LOCAL_MESSAGE_CHARS;
use tabane_domain::{
    Capability, ChannelRef, Failure, ImageId, Message, MessageId, Named, PersonaId, Speaker,
    Upload, UserId, phrase, refuse, text,
};
use tabane_engine::{
    Addressing, Caller, ChannelContext, Engine, LocalEvent, LoggedTurn, Post, reply_buttons,
};

use crate::visit::Visit;
use crate::{App, Refusal, commands, files};

pub async fn channel(State(app): State<Arc<App>>, visit: Visit) -> Result<Json<Value>, Refusal> {
    describe(&app.engine, &visit).await.map(Json).map_err(|failure| visit.refusal(failure))
}

async fn describe(engine: &Engine, visit: &Visit) -> Result<Value, Failure> {
    let (at, locale) = (visit.caller.at, visit.caller.locale);
    let here = engine.context(at).await?;
    let (mut messages, mut people) = (Vec::new(), Vec::new());
    if let Some(playground) = &visit.playground {
        let (store, conversation) = (engine.store(), playground.conversation(at).await?);
        messages.extend(conversation.iter().map(|it| line(&here, it, visit.caller.account.id)));
        if let Some(latest) = store.latest_speech(at.channel, MessageId(i64::MAX)).await?
            && let Some(place) = conversation.iter().position(|it| it.id == latest.id)
            && let Some(turn) = latest.turn
        {
            let buttons = reply_buttons(store, &here, turn).await?;
            messages[place]["buttons"] = list(&buttons, commands::button);
        }
        people.extend(here.records.people.all().map(|person| person.account.name.clone()));
    }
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
        "personas": list(personas, |it| json!({"id": it.id, "name": it.name, "avatar": it.avatar})),
        "main_persona": setup.main_persona().id,
        "person": visit.caller.account.name,
        "people": people,
        "messages": messages,
        "turns": turns,
        "gates": list(Capability::ALL.iter().filter(|it| !engine.services().outside.lacks(**it)), gate),
        "is_connected": here.front().is_ok(),
    }))
}

pub fn list<T>(items: impl IntoIterator<Item = T>, describe: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(describe).collect()
}

fn line(here: &ChannelContext, message: &Message, viewer: UserId) -> Value {
    let persona = message.persona().and_then(|id| here.records.setup.persona(id));
    let kind = match message.speaker {
        Speaker::Persona(_) | Speaker::Ours => "persona",
        Speaker::Notice | Speaker::Event | Speaker::Roll | Speaker::PersonaRoll(_) => "notice",
        _ => "person",
    };
    let name = persona.map_or(&message.author.name, |persona| &persona.name);
    let files = list(&message.attachments, files::describe);
    let reactions = list(
        &message.reactions,
        |it| json!({"emoji": it.emoji, "count": it.count, "is_own": it.by.contains(&viewer)}),
    );
    json!({"id": message.id, "kind": kind, "name": name, "text": message.text, "files": files, "buttons": [], "reactions": reactions})
}

pub fn event(event: LocalEvent) -> Value {
    let posted = |at: ChannelRef, id: MessageId, post: Post| {
        let kind = if post.is_notice { "notice" } else { "persona" };
        let name = post.identity.map(|identity| identity.name).unwrap_or_default();
        let buttons = list(&post.buttons, commands::button);
        let files = list(&post.files, |it| files::describe(&it.attachment()));
        let line = json!({"id": id, "kind": kind, "name": name, "text": post.text, "files": files, "buttons": buttons});
        json!({"kind": "line", "channel": at.channel, "line": line})
    };
    match event {
        LocalEvent::Typing(at) => json!({"kind": "typing", "channel": at.channel}),
        LocalEvent::Posted(at, id, post) | LocalEvent::Edited(at, id, post) => posted(at, id, post),
        LocalEvent::Reacted(at, ..) => json!({"kind": "reacted", "channel": at.channel}),
        LocalEvent::Deleted(at, id) => json!({"kind": "deleted", "channel": at.channel, "id": id}),
    }
}

pub async fn events(
    State(app): State<Arc<App>>,
) -> Sse<impl Stream<Item = Result<Event, Infallible>>> {
    let events = stream::unfold(app.playgrounds.events.subscribe(), |mut events| async move {
        Some((events.recv().await.ok()?, events))
    });
    let events = stream::iter([json!({"kind": "connected"})]).chain(events);
    let events = events.map(|event| Ok(Event::default().data(event.to_string())));
    Sse::new(events.take_until(app.stopping.clone().cancelled_owned()))
        .keep_alive(KeepAlive::default())
}

/// Tells the pages once all that was set going in the channel has ended.
pub fn emit_when_idle(app: Arc<App>, at: ChannelRef) {
    tokio::spawn(async move {
        app.engine.channels().idle(at).await;
        app.playgrounds.emit(json!({"kind": "idle", "channel": at.channel}));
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
        let address = match said.persona {
            Some(id) => Addressing::Persona(app.engine.context(at).await?.persona(id)?.id),
            None => Addressing::Nobody,
        };
        Ok::<_, Failure>(playground.say(at, &visit.caller.account, text, files, address))
    };
    let id = saying.await.map_err(|failure| visit.refusal(failure))?;
    emit_when_idle(app, at);
    Ok(Json(id))
}

#[derive(Deserialize)]
pub struct Reacting {
    message: MessageId,
    emoji: String,
}

/// Adds a reaction, or takes it back. Gives whether it is there now.
pub async fn react(
    State(app): State<Arc<App>>,
    visit: Visit,
    Json(Reacting { message, emoji }): Json<Reacting>,
) -> Result<Json<bool>, Refusal> {
    let Caller { at, account, .. } = &visit.caller;
    let playground =
        visit.playground.as_ref().ok_or_else(|| visit.refusal(phrase!("web-not-a-playground")))?;
    let toggled = playground.toggle_reaction(*at, account.id, message, &emoji).await;
    emit_when_idle(app, *at);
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
