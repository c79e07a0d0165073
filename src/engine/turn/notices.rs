//! The bot's own short messages, which never enter a prompt.

use std::time::{Duration, Instant};

use crate::domain::{Locale, Phrase, Server, Speaker, TurnId, UserId};
use crate::engine::{At, Engine, Post};
use crate::store::PostRecord;

const REMIND_EVERY: Duration = Duration::from_secs(3600);

/// A message does not tell its author's language setting, but kana do.
pub fn notice_locale(server: &Server, said: &str) -> Locale {
    if said.chars().any(|c| ('ぁ'..='ヺ').contains(&c)) {
        Locale::Japanese
    } else {
        server.locale
    }
}

impl Engine {
    /// With `turn`, retrying or deleting that turn takes the notice away too.
    pub(in crate::engine) async fn post_notice(
        &self,
        at: At,
        locale: Locale,
        phrase: Phrase,
        turn: Option<(TurnId, UserId)>,
    ) {
        let Some((front, _)) = self.front_of(at.server) else { return };
        let post = Post { text: phrase.text(locale), is_notice: true, ..Post::default() };
        // The front has logged why it cannot post, and there is nobody else to tell.
        let posted = front.post(at, &post).await.ok();
        if let (Some(id), Some((turn, asker))) = (posted, turn) {
            let (turn, asker) = (Some(turn), Some(asker));
            self.note_post(
                at,
                PostRecord { id, speaker: Speaker::Notice, sprite: None, turn, asker },
                None,
            );
        }
    }

    /// For a worker, which must not wait for the front.
    pub(in crate::engine) fn post_notice_soon(&self, at: At, locale: Locale, phrase: Phrase) {
        let engine = self.clone();
        self.0.tasks.spawn(async move { engine.post_notice(at, locale, phrase, None).await });
    }

    /// For a state of affairs, which would otherwise be announced at every message.
    pub(in crate::engine) fn remind(&self, at: At, locale: Locale, phrase: Phrase) {
        let mut reminded = self.0.rooms.reminded.lock();
        let key = (at.channel, phrase.key().to_owned());
        if reminded.get(&key).is_none_or(|last| last.elapsed() >= REMIND_EVERY) {
            reminded.put(key, Instant::now());
            self.post_notice_soon(at, locale, phrase);
        }
    }
}
