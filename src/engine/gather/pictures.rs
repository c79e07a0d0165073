//! The pictures of the newest messages, for a model that can see.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::join_all;
use lru::LruCache;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::error::Elapsed;

use super::Question;
use crate::domain::{Message, MessageId, Picture, limits};
use crate::engine::{Engine, Site};
use crate::formats::image;
use crate::prompt::RECENT_MESSAGES;

const MOST_PICTURES: usize = 3;
/// About 800 tokens at most with most providers.
const LONGEST_SIDE: u32 = 768;
const PATIENCE: Duration = Duration::from_secs(10);

pub struct PictureCache {
    /// `None` for one that stalled or could not be decoded, so that it does not hold up every turn.
    pictures: Mutex<LruCache<(MessageId, String), Option<Picture>>>,
    /// A decoded photograph takes tens of megabytes.
    decoding: Semaphore,
}

impl Default for PictureCache {
    fn default() -> Self {
        Self { pictures: crate::engine::lru(64), decoding: Semaphore::new(2) }
    }
}

/// Oldest first.
pub(super) async fn recent(
    question: &Question<'_>,
    history: &[Arc<Message>],
) -> Vec<(MessageId, Picture)> {
    let Question { engine, site, facts, .. } = *question;
    let mut wanted = Vec::new();
    for message in history.iter().rev().take(if facts.vision { RECENT_MESSAGES } else { 0 }) {
        let files = message
            .attachments
            .iter()
            .rev()
            .filter(|it| it.is_picture && it.size <= limits::IMAGE_BYTES);
        wanted.extend(files.map(|file| (message.id, file.url.clone())));
    }
    wanted.truncate(MOST_PICTURES);
    let load = |(id, url): (MessageId, String)| async move {
        // The query holds only a signature, which changes with each fetch.
        let key = (id, url.split('?').next().unwrap_or_default().to_owned());
        let cache = &engine.0.pictures.pictures;
        if let Some(known) = cache.lock().get(&key) {
            return Some((id, known.clone()?));
        }
        let picture = match download(site, &url).await {
            // A download that fails quickly may work in the next turn.
            Ok(bytes) => engine.decoded(bytes?, LONGEST_SIDE).await,
            Err(Elapsed { .. }) => None,
        };
        cache.lock().put(key, picture.clone());
        Some((id, picture?))
    };
    join_all(wanted.into_iter().rev().map(load)).await.into_iter().flatten().collect()
}

async fn download(site: &Site, url: &str) -> Result<Option<Bytes>, Elapsed> {
    let download = async { site.front().ok()?.download(url, limits::IMAGE_BYTES).await.ok() };
    tokio::time::timeout(PATIENCE, download).await
}

impl Engine {
    /// `None` if it cannot be had: the message's note of it remains.
    pub(in crate::engine) async fn picture(
        &self,
        site: &Site,
        url: &str,
        longest_side: u32,
    ) -> Option<Picture> {
        self.decoded(download(site, url).await.ok()??, longest_side).await
    }

    async fn decoded(&self, bytes: Bytes, longest_side: u32) -> Option<Picture> {
        let _turn = self.0.pictures.decoding.acquire().await;
        tokio::task::spawn_blocking(move || image::picture(&bytes, longest_side)).await.ok()?.ok()
    }
}
