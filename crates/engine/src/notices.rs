//! The bot's own short messages, which never enter a prompt.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ChannelId, ChannelRef, Locale, MessageId, Phrase, UserId, text};

use crate::context::{ChannelContext, Directory};
use crate::front::Post;
use crate::tasks::Tasks;
use crate::util::lru;

const REPEAT_AFTER: Duration = Duration::from_secs(3600);

/// The language for a notice. A message does not tell its author's language setting, but kana do.
pub(crate) fn notice_locale(otherwise: Locale, said: &str) -> Locale {
    if text::has_kana(said) { Locale::Japanese } else { otherwise }
}

/// A channel, the member that a notice is for if it is for one, and the notice's key.
type Occasion = (ChannelId, Option<UserId>, String);

impl ChannelContext {
    /// The language that a manager has chosen, or else [`notice_locale`].
    pub(crate) fn notice_locale(&self, said: &str) -> Locale {
        self.settings().language.unwrap_or_else(|| notice_locale(self.locale, said))
    }
}

pub struct Notices {
    directory: Arc<Directory>,
    tasks: Tasks,
    /// When a channel last got a notice that is not worth repeating.
    throttled: Mutex<LruCache<Occasion, Instant>>,
}

impl Notices {
    pub(crate) fn new(directory: Arc<Directory>, tasks: Tasks) -> Self {
        Self { directory, tasks, throttled: lru(2_000) }
    }

    /// Posts a notice. `None` if that failed: the front has logged why, and there is nobody else to
    /// tell.
    pub(crate) async fn post(
        &self,
        at: ChannelRef,
        locale: Locale,
        phrase: Phrase,
    ) -> Option<MessageId> {
        let (front, _) = self.directory.front_of(at.server)?;
        front.post(at, &Post::notice(phrase, locale)).await.ok()
    }

    /// Posts a notice in the background, for a worker, which must not wait for the front.
    pub fn post_soon(self: &Arc<Self>, at: ChannelRef, locale: Locale, phrase: Phrase) {
        let notices = self.clone();
        self.tasks.spawn(async move {
            notices.post(at, locale, phrase).await;
        });
    }

    /// Posts a notice unless the channel got it lately. For a lasting state, which would otherwise
    /// be announced at every message.
    pub(crate) fn post_throttled(self: &Arc<Self>, at: ChannelRef, locale: Locale, phrase: Phrase) {
        self.post_throttled_for(None, at, locale, phrase);
    }

    /// [`Self::post_throttled`] for a notice that each member needs to get once.
    pub(crate) fn post_throttled_for(
        self: &Arc<Self>,
        member: Option<UserId>,
        at: ChannelRef,
        locale: Locale,
        phrase: Phrase,
    ) {
        let mut throttled = self.throttled.lock();
        let key = (at.channel, member, phrase.key().to_owned());
        if throttled.get(&key).is_none_or(|last| last.elapsed() >= REPEAT_AFTER) {
            throttled.put(key, Instant::now());
            self.post_soon(at, locale, phrase);
        }
    }
}
