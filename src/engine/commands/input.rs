//! Texts and files for a handler: typed, asked for in a form, or uploaded.

use bytes::Bytes;

use super::context::{Cx, Halt, Outcome};
use super::{Field, Form, Kind, Surface, description};
use crate::domain::{Failure, Phrase, Upload, UploadContent, limits, phrase, refuse, text};
use crate::engine::Result;
use crate::formats;
use crate::prompt::template;

impl Cx<'_> {
    /// Stops to ask for these options in a form, each with its current text and whether it is needed.
    pub fn form(&self, fields: &[(&'static str, &str, bool)]) -> Halt {
        let field = |&(option, current, required): &(&'static str, &str, bool)| {
            let max_chars =
                match self.spec.options.iter().find(|it| it.name == option).map(|it| it.kind) {
                    Some(Kind::Text { max_chars }) => max_chars,
                    _ => usize::MAX,
                };
            let label = self.say(Phrase::new(format!("field.{option}")));
            Field { option, label, current: current.to_owned(), required, max_chars }
        };
        let title = match self.spec.surface {
            Surface::Slash => format!("/{}", self.spec.path),
            _ => self.say(description(self.spec.path)),
        };
        let ticket = self.engine.0.tickets.issue(
            self.caller.account.id,
            self.spec.path,
            self.values.clone(),
        );
        Halt::Form(Form { title, fields: fields.iter().map(field).collect(), ticket })
    }

    /// The `text` option, or a form that holds the current text.
    pub fn text(&self, typed: Option<String>, current: &str) -> Outcome<String> {
        match typed {
            None => Err(self.form(&[("text", current, true)])),
            Some(typed) if typed.is_empty() => refuse!("option-missing", name = "text"),
            Some(typed) => Ok(typed),
        }
    }

    /// [`Self::text`] for a template, which may also come as a file.
    pub async fn template(
        &self,
        typed: Option<String>,
        file: Option<Upload>,
        current: &str,
    ) -> Outcome<String> {
        let typed = match (typed, file) {
            (Some(_), Some(_)) => refuse!("text-and-file"),
            (typed, None) => typed,
            (None, Some(file)) => {
                let bytes = self.download(file).await?;
                if !formats::documents::is_plain_text(&bytes) {
                    refuse!("file-not-plain-text");
                }
                let read = text::clean(&formats::text::decode(&bytes)?);
                let (length, limit) = (read.chars().count(), limits::PROMPT_CHARS);
                if length > limit {
                    refuse!(
                        "option-bad",
                        name = "file",
                        problem = phrase!("option-too-long", length = length, limit = limit)
                    );
                }
                Some(Some(read).filter(|read| !read.is_empty()).ok_or(phrase!("file-empty"))?)
            }
        };
        let typed = self.text(typed, current)?;
        template::check(&typed)?;
        Ok(typed)
    }

    /// Its size has been checked against the option's limit.
    pub async fn download(&self, upload: Upload) -> Result<Bytes> {
        match upload.content {
            UploadContent::Bytes(bytes) => Ok(bytes),
            UploadContent::Url(url) => {
                let limits = self.spec.options.iter().filter_map(|option| match option.kind {
                    Kind::File { max_bytes } => Some(max_bytes),
                    _ => None,
                });
                Ok(self.site.front()?.download(&url, limits.max().unwrap_or(upload.size)).await?)
            }
        }
    }

    /// An avatar or a sprite, as it is stored.
    pub async fn image(&self, upload: Upload) -> Result<Vec<u8>> {
        let bytes = self.download(upload).await?;
        Ok(tokio::task::spawn_blocking(move || formats::image::avatar(&bytes))
            .await
            .map_err(Failure::fault)??)
    }

    pub async fn optional_image(&self, upload: Option<Upload>) -> Result<Option<Vec<u8>>> {
        match upload {
            Some(upload) => self.image(upload).await.map(Some),
            None => Ok(None),
        }
    }
}
