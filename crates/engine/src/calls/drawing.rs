//! A picture from the operator's service, checked and ready to post.

use bytes::Bytes;
use tabane_domain::limits::MIB;
use tabane_domain::{Capability, Failure, Named, phrase, refuse, text};
use tabane_llm::{Drawing, Painter};
use tokio_util::sync::CancellationToken;

use super::{Calls, Metered, Payer};
use crate::Result;
use crate::context::ChannelContext;
use crate::front::PostFile;

/// Within what Discord takes in any server.
const MAX_POSTED_BYTES: u64 = 8 * MIB;
/// The longest side of a picture that is too heavy as it is.
const SHRUNK_SIDE: u32 = 2048;
const DESCRIPTION_CHARS: usize = 300;

impl Calls {
    /// The service, if pictures may be drawn here.
    pub fn painter(&self, here: &ChannelContext) -> Result<&Painter> {
        let Some(painter) = &self.services.outside.image else { refuse!("image-not-set-up") };
        if !here.allows(Capability::ImageGeneration) {
            refuse!("image-switched-off", name = Capability::ImageGeneration.name());
        }
        Ok(painter)
    }

    pub async fn draw(
        &self,
        payer: Payer<'_>,
        drawing: &Drawing,
        cancel: &CancellationToken,
    ) -> Result<Metered<PostFile>> {
        let painter = self.painter(payer.here)?;
        let Metered { value, warnings } =
            self.use_service(payer, painter.tariff(), 1.0, cancel, painter.draw(drawing)).await?;
        let description = text::excerpt(&drawing.prompt, DESCRIPTION_CHARS);
        let check = move || file(value?, description);
        let value = tokio::task::spawn_blocking(check).await.map_err(Failure::fault)?;
        Ok(Metered { value, warnings })
    }
}

fn file(bytes: Bytes, description: String) -> Result<PostFile> {
    let shrunk =
        tabane_images::picture(&bytes, SHRUNK_SIDE).map_err(|_| phrase!("image-unusable"))?;
    let (content_type, bytes) = match tabane_images::media_type(&bytes) {
        Some(media_type) if bytes.len() as u64 <= MAX_POSTED_BYTES => (media_type, bytes),
        _ => (shrunk.media_type, shrunk.bytes),
    };
    Ok(PostFile {
        name: content_type.replace("image/", "picture."),
        content_type: content_type.to_owned(),
        bytes,
        description: Some(description),
        ..PostFile::default()
    })
}
