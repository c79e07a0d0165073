//! Texts and files for a handler: typed, asked for in a form, or uploaded.

use bytes::Bytes;
use tabane_domain::{
    Failure, Phrase, Picture, Upload, UploadContent, encoding, limits, phrase, refuse, text,
};
use tabane_prompt::template;

use super::context::{Cx, Halt, Outcome};
use crate::{Kind, Result};

impl Cx<'_> {
    /// The `text` option, or a form that holds the current text.
    pub fn text(&self, typed: Option<String>) -> Outcome<String> {
        match typed {
            None => Err(Halt::Ask(&["text"])),
            Some(typed) if typed.is_empty() => refuse!("option-missing", name = "text"),
            Some(typed) => Ok(typed),
        }
    }

    /// [`Self::text`] for a template, which may also come as a file.
    pub async fn template(&self, typed: Option<String>, file: Option<Upload>) -> Outcome<String> {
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
        let typed = self.text(typed)?;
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
