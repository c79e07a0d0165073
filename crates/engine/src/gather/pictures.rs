//! The pictures that a turn is about, for a model that can see.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::join_all;
use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{Message, MessageId, Persona, Picture, ServerId, limits, unsigned};
use tabane_prompt::RECENT_MESSAGES;
use tabane_store::Store;
use tokio::sync::OwnedMutexGuard;
use tokio::time::error::Elapsed;

use super::GatherInput;
use super::queues::ServerQueues;
use crate::context::ChannelContext;
use crate::util::lru;

const MAX_PICTURES: usize = 3;
/// A picture's longest side, in pixels. That is about 800 tokens at most with most providers.
const MAX_SIDE: u32 = 768;
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Pictures {
    /// Decoded pictures. `None` for one that stalled or could not be decoded, so that it does not
    /// hold up every turn.
    cache: Mutex<LruCache<(MessageId, String), Option<Picture>>>,
    decoding: ServerQueues,
    uploads: ServerQueues,
}

impl Default for Pictures {
    fn default() -> Self {
        Self { cache: lru(64), decoding: ServerQueues::default(), uploads: ServerQueues::default() }
    }
}

/// The pictures of the message replied to and of the newest ones, each message's in their order.
pub(crate) async fn recent(
    input: &GatherInput<'_>,
    history: &[Arc<Message>],
    replied_to: Option<&Arc<Message>>,
) -> Vec<(MessageId, Picture)> {
    let GatherInput { gatherer, here, info, .. } = *input;
    let mut wanted = Vec::new();
    let newest = history.iter().rev().take(RECENT_MESSAGES);
    let mut messages: Vec<_> =
        newest.filter(|it| replied_to.is_none_or(|other| other.id != it.id)).collect();
    // Only the newest message's own pictures come before those that it points to.
    messages.splice(messages.len().min(1)..messages.len().min(1), replied_to);
    for message in messages.into_iter().filter(|_| info.vision) {
        let files = message
            .attachments
            .iter()
            .rev()
            .filter(|it| it.is_picture && it.size <= limits::IMAGE_BYTES);
        wanted.extend(files.map(|file| (message.id, file.url.clone())));
    }
    wanted.truncate(MAX_PICTURES);
    let load = |(id, url): (MessageId, String)| async move {
        let key = (id, unsigned(&url).to_owned());
        let cache = &gatherer.pictures.cache;
        if let Some(known) = cache.lock().get(&key) {
            return Some((id, known.clone()?));
        }
        let picture = match download(here, Some(id), &url).await {
            // A download that fails quickly is not cached, since it may work in the next turn.
            Ok(bytes) => gatherer.pictures.decoded(here, bytes?, MAX_SIDE).await,
            Err(Elapsed { .. }) => None,
        };
        cache.lock().put(key, picture.clone());
        Some((id, picture?))
    };
    join_all(wanted.into_iter().rev().map(load)).await.into_iter().flatten().collect()
}

async fn download(
    here: &ChannelContext,
    on: Option<MessageId>,
    url: &str,
) -> Result<Option<Bytes>, Elapsed> {
    let download = async {
        let (front, max) = (here.front().ok()?, limits::IMAGE_BYTES);
        match on {
            Some(message) => front.download_attachment(here.at(), message, url, max).await.ok(),
            None => front.download(url, max).await.ok(),
        }
    };
    tokio::time::timeout(TIMEOUT, download).await
}

impl Pictures {
    /// Downloads and decodes a picture, which may be `on` a message. `None` if that fails.
    pub async fn load(
        &self,
        here: &ChannelContext,
        on: Option<MessageId>,
        url: &str,
        longest_side: u32,
    ) -> Option<Picture> {
        self.decoded(here, download(here, on, url).await.ok()??, longest_side).await
    }

    /// A persona's avatar, if it has one.
    pub async fn avatar(
        &self,
        store: &Store,
        here: &ChannelContext,
        persona: &Persona,
        longest_side: u32,
    ) -> crate::Result<Option<Picture>> {
        let Some(id) = &persona.avatar else { return Ok(None) };
        let Some(png) = store.image(here.server.id, id).await? else { return Ok(None) };
        Ok(self.decoded(here, png, longest_side).await)
    }

    /// Waits for the server's earlier avatars, sprites and cards. Whoever takes one in holds this
    /// from before its download until it is decoded, so that a server has one in memory at a time.
    pub async fn wait_for_uploads(&self, server: ServerId) -> OwnedMutexGuard<()> {
        self.uploads.wait(server).await
    }

    async fn decoded(&self, here: &ChannelContext, bytes: Bytes, side: u32) -> Option<Picture> {
        // The place goes with the work, which outlives a turn that is stopped.
        let place = self.decoding.wait(here.server.id).await;
        let decode = move || (tabane_images::picture(&bytes, side), place).0;
        tokio::task::spawn_blocking(decode).await.ok()?.ok()
    }
}
