//! Texts and files for a handler: typed, asked for in a form, or uploaded.

use bytes::Bytes;
use tabane_domain::{
    Failure, Phrase, Picture, Upload, UploadContent, encoding, limits, phrase, refuse, text,
};
use tabane_prompt::template;

use super::context::{Cx, Halt, Outcome};
use crate::{Field, Form, Kind, Result, Surface, Value, description};

const TITLE_NAME_CHARS: usize = 30;

/// Whether a form's field may be left blank.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Required,
    Optional,
}

impl Cx<'_> {
    /// Stops to ask for these options in a form, each with its current text.
    pub fn form(&self, fields: &[(&'static str, &str, Need)]) -> Halt {
        let field = |&(option, current, need): &(&'static str, &str, Need)| {
            let max_chars =
                match self.spec.options.iter().find(|it| it.name == option).map(|it| it.kind) {
                    Some(Kind::Text { max_chars }) => max_chars,
                    _ => usize::MAX,
                };
            let label = self.say(Phrase::new(format!("field.{option}")));
            Field {
                option,
                label,
                current: current.to_owned(),
                required: need == Need::Required,
                max_chars,
            }
        };
        let mut title = match self.spec.surface {
            Surface::Slash => format!("/{}", self.spec.path),
            _ => self.say(description(self.spec.path)),
        };
        let mut values = self.values.clone();
        if let Some(persona) = self.subject.get() {
            // The name comes first, since Discord cuts a title short.
            title = format!("{}: {title}", text::shorten(&persona.name, TITLE_NAME_CHARS));
            // The form changes whom it names, even if another is the main persona by then.
            if self.spec.options.iter().any(|option| option.name == "persona") {
                values.insert("persona".to_owned(), Value::Text(persona.name.clone()));
            }
        }
        let token = self.tokens.issue(self.caller.account.id, self.spec.path, values);
        Halt::Form(Form { title, fields: fields.iter().map(field).collect(), token })
    }

    /// The `text` option, or a form that holds the current text.
    pub fn text(&self, typed: Option<String>, current: &str) -> Outcome<String> {
        match typed {
            None => Err(self.form(&[("text", current, Need::Required)])),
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
                if !tabane_documents::is_plain_text(&bytes) {
                    refuse!("file-not-plain-text");
                }
                let read = text::clean(&encoding::decode(&bytes).map_err(Phrase::from)?);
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
                Ok(self.here.front()?.download(&url, limits.max().unwrap_or(upload.size)).await?)
            }
        }
    }

    /// An avatar or a sprite, as it is stored.
    pub async fn image(&self, upload: Upload) -> Result<Vec<u8>> {
        self.decoded(upload, tabane_images::avatar).await
    }

    /// A picture for a model, with no side longer than `max_side`.
    pub async fn picture(&self, upload: Upload, max_side: u32) -> Result<Picture> {
        self.decoded(upload, move |bytes| tabane_images::picture(bytes, max_side)).await
    }

    async fn decoded<T: Send + 'static>(
        &self,
        upload: Upload,
        decode: impl FnOnce(&[u8]) -> std::result::Result<T, Phrase> + Send + 'static,
    ) -> Result<T> {
        let _place = self.engine.pictures().wait_for_uploads(self.server()).await;
        let bytes = self.download(upload).await?;
        Ok(tokio::task::spawn_blocking(move || decode(&bytes)).await.map_err(Failure::fault)??)
    }

    pub async fn optional_image(&self, upload: Option<Upload>) -> Result<Option<Vec<u8>>> {
        match upload {
            Some(upload) => self.image(upload).await.map(Some),
            None => Ok(None),
        }
    }
}
