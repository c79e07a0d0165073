//! The page's files and texts, which are all inside the binary.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::{Map, Value, json};
use tabane_domain::{Locale, Named, Phrase};
use tabane_prompt::{BlockId, DropReason};

use crate::{App, Site, chat, commands};

macro_rules! assets {
    ($($name:literal)+) => {
        &[$(($name, include_str!(concat!("../assets/", $name)))),+]
    };
}

const ASSETS: &[(&str, &str)] = assets!(
    "connection.js" "draft.js" "line.js" "log.js" "markdown.js" "simple-markdown.js"
    "api.js" "blocks.js" "chat.js" "commands.js" "dom.js" "fields.js" "format.js" "inspector.js"
    "main.js" "panels.js" "spending.js" "state.js" "base.css" "chat.css" "dialog.css"
    "dialog.js" "form.js" "imports.js" "typed.js"
    "inspector.css" "spending.css" "icon.svg"
    "chart.js" "entries.js" "memory.js" "memory.css"
    "setup.js" "setup-form.js" "setup-model.js" "setup-steps.js" "setup.css"
);

/// The phrase whose attributes are the page's texts.
pub const PAGE_TEXTS: &str = "web-page";

pub async fn index(State(app): State<Arc<App>>) -> Html<String> {
    Html(include_str!("../assets/index.html").replace("{token}", &app.token))
}

pub async fn asset(State(site): State<Arc<Site>>, Path(name): Path<String>) -> Response {
    let Some((_, text)) = ASSETS.iter().find(|(own, _)| *own == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    // A module's imports are requests like any other, and need the token.
    let text = text.replace(".js\";", &format!(".js?token={}\";", site.token));
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}

/// What stays the same for as long as the page is open.
pub async fn start(
    State(app): State<Arc<App>>,
    Extension(locale): Extension<Locale>,
) -> Json<Value> {
    let reasons = DropReason::ALL.iter().map(|it| (it.name(), it.phrase().text(locale)));
    Json(json!({
        "language": locale,
        "has_setup": app.has_setup,
        "texts": texts(PAGE_TEXTS, locale),
        "commands": commands::offered(locale),
        "blocks": chat::list(BlockId::ALL, |it| json!({"id": it, "command": it.command(), "gate": it.gate()})),
        "drop_reasons": reasons.collect::<Value>(),
    }))
}

/// Fluent leaves each variable as `{$name}`, for the page to fill in.
pub fn texts(phrase: &str, locale: Locale) -> Map<String, Value> {
    let text = |name| Phrase::new(format!("{phrase}.{name}")).text(locale);
    locale.attributes(phrase).map(|name| (name.to_owned(), text(name).into())).collect()
}
