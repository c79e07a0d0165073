//! The files on a playground's messages.

use std::sync::Arc;

use axum::Json;
use axum::extract::{DefaultBodyLimit, Multipart, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_domain::limits::{ATTACHMENT_BYTES, LOCAL_MESSAGE_FILES, MIB};
use tabane_domain::{Attachment, MessageId, PersonaId, Upload, phrase};
use tabane_engine::Front;

use crate::chat::{Said, say_with};
use crate::visit::Visit;
use crate::{App, Refusal};

pub fn describe(file: &Attachment) -> Value {
    json!({"name": file.name, "url": file.url, "is_picture": file.is_picture, "description": file.description})
}

pub fn body_limit() -> DefaultBodyLimit {
    DefaultBodyLimit::max((ATTACHMENT_BYTES + MIB) as usize)
}

/// A message as a form: `text`, `persona` and its files.
pub async fn say(
    State(app): State<Arc<App>>,
    visit: Visit,
    mut form: Multipart,
) -> Result<Json<MessageId>, Refusal> {
    let unread = |_| visit.refusal(phrase!("web-files-unread", megabytes = ATTACHMENT_BYTES / MIB));
    let (mut said, mut files) = (Said { text: String::new(), persona: None }, Vec::new());
    while let Some(field) = form.next_field().await.map_err(unread)? {
        // Browsers escape the quotation marks in a file's name.
        match (field.file_name().map(|name| name.replace("%22", "\"")), field.name()) {
            (Some(_), _) if files.len() == LOCAL_MESSAGE_FILES => {
                return Err(
                    visit.refusal(phrase!("message-too-many-files", limit = LOCAL_MESSAGE_FILES))
                );
            }
            (Some(name), _) => {
                files.push(Upload::from_bytes(name, field.bytes().await.map_err(unread)?))
            }
            (None, Some("persona")) => {
                said.persona = field.text().await.map_err(unread)?.parse().ok().map(PersonaId)
            }
            (None, _) => said.text = field.text().await.map_err(unread)?,
        }
    }
    say_with(app, &visit, said, &files).await
}

#[derive(Deserialize)]
pub struct Wanted {
    url: String,
}

/// Only pictures and recordings are given their type, so that no file can run as a page.
pub async fn file(
    visit: Visit,
    Query(Wanted { url }): Query<Wanted>,
) -> Result<impl IntoResponse, Refusal> {
    let gone = || visit.refusal(phrase!("web-file-gone"));
    let bytes = visit
        .playground
        .as_ref()
        .ok_or_else(gone)?
        .download(&url, u64::MAX)
        .await
        .map_err(|_| gone())?;
    let other = if bytes.starts_with(b"OggS") { "audio/ogg" } else { "application/octet-stream" };
    Ok(([(header::CONTENT_TYPE, tabane_images::media_type(&bytes).unwrap_or(other))], bytes))
}
