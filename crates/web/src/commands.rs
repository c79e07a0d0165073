//! The engine's commands as forms, and their replies as JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use axum::Json;
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, Multipart, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;
use serde_json::{Value as JsonValue, json};
use tabane_commands::{
    Field, Kind, Opening, OptionSpec, Purpose, Reply, Responder, Scope, Spec, Surface, Value,
    Values, description, needs_discord, specs,
};
use tabane_domain::{ChannelRef, Failure, Locale, MessageId, Upload, limits, phrase};
use tabane_engine::{Button, ComponentToken, FrontError, FrontResult, Post};

use crate::chat::list;
use crate::visit::Visit;
use crate::{App, Refusal, chat};

/// Room for the texts that go with a file.
const TEXT_BYTES: u64 = 2 * limits::MIB;

pub fn offered(locale: Locale) -> JsonValue {
    list(specs().filter(|spec| spec.surface != Surface::Button && !needs_discord(spec)), |spec| {
        json!({
            "path": spec.path,
            "help": description(spec.path).text(locale),
            "options": list(&spec.options, |it| option(spec, it, locale)),
            "changes_home": spec.scope == Scope::Home,
            "only_reads": spec.scope == Scope::Reading,
            "needs_a_member": spec.scope == Scope::Personal,
        })
    })
}

fn option(spec: &Spec, option: &OptionSpec, locale: Locale) -> JsonValue {
    let kind = match option.kind {
        Kind::Text { max_chars } => json!({"type": "text", "max": max_chars}),
        Kind::Suggested(_) => json!({"type": "suggested"}),
        Kind::Choice(choices) => json!({"type": "choice", "choices": choices}),
        Kind::Integer { min, max } => json!({"type": "number", "min": min, "max": max}),
        Kind::Number { min, max } => json!({"type": "number", "min": min, "max": max}),
        Kind::Flag => json!({"type": "flag"}),
        Kind::User => json!({"type": "user"}),
        // A role is typed by its name, of which Discord allows this many characters.
        Kind::Role => json!({"type": "text", "max": 100}),
        Kind::Channel => json!({"type": "channel"}),
        Kind::File { max_bytes } => json!({"type": "file", "max": max_bytes}),
    };
    let help = spec.option_description(option.name).text(locale);
    json!({
        "name": option.name,
        "help": help,
        "required": option.required,
        "kind": kind,
        "is_target": option.purpose.is_target(),
        "is_asked": option.purpose == Purpose::Asked,
    })
}

pub fn button(button: &Button) -> JsonValue {
    json!({"label": button.label, "is_dangerous": button.is_dangerous, "ticket": button.token.0})
}

fn reply(reply: Reply) -> JsonValue {
    match reply {
        Reply::Answer(answer) => json!({
            "kind": "answer",
            "text": answer.text,
            "failed": answer.failed,
            "buttons": list(&answer.buttons, button),
            "file": answer.file.map(|file| {
                json!({"name": file.name, "base64": BASE64_STANDARD.encode(file.bytes)})
            }),
        }),
        Reply::Form(form) => {
            let field = |Field { option, label, current, required, max_chars }| {
                let kind = json!({"type": "text", "max": max_chars});
                json!({"name": option, "help": label, "current": current, "required": required, "kind": kind})
            };
            let fields = list(form.fields, field);
            json!({"kind": "form", "title": form.title, "ticket": form.token.0, "fields": fields})
        }
        Reply::Announced => json!({"kind": "announced"}),
    }
}

/// The largest file that any command takes. Each command checks its own limit too.
fn largest_file() -> u64 {
    let limit = |option: &OptionSpec| match option.kind {
        Kind::File { max_bytes } => max_bytes,
        _ => 0,
    };
    specs().flat_map(|spec| &spec.options).map(limit).max().unwrap_or(0)
}

pub fn body_limit() -> DefaultBodyLimit {
    DefaultBodyLimit::max((largest_file() + TEXT_BYTES).try_into().unwrap_or(usize::MAX))
}

async fn values(
    headers: &HeaderMap,
    mut form: Multipart,
    visit: &Visit,
) -> Result<Values, Refusal> {
    let too_large = || {
        let refusal = phrase!("web-upload-too-large", megabytes = largest_file() / limits::MIB);
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, refusal.text(visit.caller.locale))
    };
    let unread = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(),
        _ => visit.refusal(phrase!("web-upload-broken")),
    };
    let length = headers.get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    if length.is_some_and(|length: u64| length > largest_file() + TEXT_BYTES) {
        return Err(too_large());
    }
    let mut values = Values::new();
    while let Some(field) = form.next_field().await.map_err(unread)? {
        let name = field.name().unwrap_or_default().to_owned();
        // Browsers escape the quotation marks in a file's name.
        let value = match field.file_name().map(|name| name.replace("%22", "\"")) {
            Some(file) => {
                Value::File(Upload::from_bytes(file, field.bytes().await.map_err(unread)?))
            }
            None => Value::Text(field.text().await.map_err(unread)?),
        };
        values.insert(name, value);
    }
    Ok(values)
}

#[derive(Deserialize)]
pub struct CommandQuery {
    #[serde(default)]
    path: String,
    /// In place of a path, for a button or a form.
    #[serde(rename = "ticket")]
    token: Option<String>,
}

pub async fn run(
    State(app): State<Arc<App>>,
    visit: Visit,
    Query(called): Query<CommandQuery>,
    headers: HeaderMap,
    form: Multipart,
) -> Result<Json<JsonValue>, Refusal> {
    let values = values(&headers, form, &visit).await?;
    let caller = visit.caller.clone();
    // In a task of its own, so that closing the page does not stop an import half way.
    let running = tokio::spawn(async move {
        let (dispatcher, page) = (&app.dispatcher, PageResponder { app: &app, at: caller.at });
        let reply = match called.token {
            Some(token) => dispatcher.resume(&caller, &ComponentToken(token), values, &page).await,
            None => dispatcher.run(&caller, &called.path, values, &page).await,
        };
        if caller.at.server.is_playground() {
            chat::emit_when_idle(app, caller.at);
        }
        reply
    });
    running.await.map(|it| Json(reply(it))).map_err(|cause| visit.refusal(Failure::fault(cause)))
}

#[derive(Deserialize)]
pub struct Typing {
    path: String,
    focused: String,
    values: BTreeMap<String, String>,
}

pub async fn suggest(
    State(app): State<Arc<App>>,
    visit: Visit,
    Json(Typing { path, focused, values }): Json<Typing>,
) -> Json<JsonValue> {
    let found = app.dispatcher.suggest(&visit.caller, &path, &focused, &typed(values)).await;
    Json(list(found, |it| json!({"label": it.label, "value": it.value})))
}

#[derive(Deserialize)]
pub struct Targets {
    path: String,
    values: BTreeMap<String, String>,
    /// The persona on show, when the form first opens.
    selected: Option<String>,
}

/// What a command's form opens on.
pub async fn subject(
    State(app): State<Arc<App>>,
    visit: Visit,
    Json(Targets { path, values, selected }): Json<Targets>,
) -> Json<JsonValue> {
    let Opening { subject, problem } =
        app.dispatcher.open(&visit.caller, &path, typed(values), selected.as_deref()).await;
    Json(json!({
        "targets": subject.targets,
        "values": subject.values,
        "is_set_whole": subject.is_set_whole,
        "removes": subject.removes,
        "is_local": subject.scope == Some(Scope::Local),
        "seen": subject.fingerprint(),
        "problem": problem,
    }))
}

fn typed(texts: BTreeMap<String, String>) -> Values {
    texts.into_iter().map(|(name, text)| (name, Value::Text(text))).collect()
}

struct PageResponder<'a> {
    app: &'a App,
    at: ChannelRef,
}

#[async_trait]
impl Responder for PageResponder<'_> {
    async fn progress(&self, text: String) {
        let event = json!({"kind": "progress", "channel": self.at.channel, "text": text});
        self.app.playgrounds.emit(event);
    }

    async fn announce(&self, post: &Post) -> FrontResult<MessageId> {
        let refused = |failure: Failure| FrontError::Refused(failure.into_phrase());
        let here = self.app.engine.context(self.at).await.map_err(refused)?;
        here.front().map_err(refused)?.post(self.at, post).await
    }
}
