//! Proxy bots such as PluralKit delete a member's message and post it again through a webhook, in
//! either order. The repost is that member's message, and must not start a second turn.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{Account, ChannelId, Message, MessageId, Speaker, UserId, text};
use tokio::time::Instant;

use crate::util::lru;
use crate::windows::Windows;

pub(super) const REPOST_WITHIN: Duration = Duration::from_secs(10);
const MAX_REMEMBERED: usize = 60;
/// Whoever has spoken through a proxy within this time is taken to be doing so still.
const STILL_PROXIED: SignedDuration = SignedDuration::from_hours(1);
/// The most that a proxy's tags can take up, such as `mia:` in front.
const TAG_BYTES: usize = 100;

#[derive(Clone)]
pub(super) struct Original {
    pub id: MessageId,
    pub author: Account,
    /// The original was deleted while its turn was still waiting, so the repost gets that turn.
    pub is_owed_a_turn: bool,
    /// Its [`comparable`] text.
    text: String,
    files: Vec<String>,
    heard: Instant,
}

#[derive(Default)]
pub(super) struct Originals(VecDeque<Original>);

impl Originals {
    pub fn note(&mut self, message: &Message) {
        if self.0.len() == MAX_REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(Original {
            id: message.id,
            author: message.author.clone(),
            is_owed_a_turn: false,
            text: comparable(&message.text),
            files: file_names(message),
            heard: Instant::now(),
        });
    }

    pub fn owe_a_turn(&mut self, id: MessageId) {
        self.0.iter_mut().filter(|it| it.id == id).for_each(|it| it.is_owed_a_turn = true);
    }

    /// The message that a webhook's is a repost of. One message can give several reposts, as when
    /// its lines go to different characters, but only the first gets its turn.
    pub fn original_of(&mut self, repost: &Message) -> Option<Original> {
        let (said, files) = (comparable(&repost.text), file_names(repost));
        let is_it = |original: &&mut Original| {
            original.heard.elapsed() < REPOST_WITHIN
                && files.iter().all(|file| original.files.contains(file))
                && if said.is_empty() { !files.is_empty() } else { original.has_lines(&said) }
        };
        let original = self.0.iter_mut().rfind(is_it)?;
        let is_owed_a_turn = std::mem::take(&mut original.is_owed_a_turn);
        Some(Original { is_owed_a_turn, ..original.clone() })
    }
}

/// Each member's latest repost in a channel. It outlasts the channel's worker.
pub(crate) struct LastReposts(Mutex<LruCache<(ChannelId, UserId), Arc<Message>>>);

impl Default for LastReposts {
    fn default() -> Self {
        Self(lru(2_000))
    }
}

impl LastReposts {
    pub(super) fn note(&self, repost: &Message) {
        self.0.lock().put((repost.channel, repost.author.id), Arc::new(repost.clone()));
    }

    pub(super) fn is_likely_for(&self, message: &Message) -> bool {
        let is_recent =
            |last: &Arc<Message>| message.id.sent_at() < last.id.sent_at() + STILL_PROXIED;
        message.speaker == Speaker::Member
            && self.0.lock().get(&(message.channel, message.author.id)).is_some_and(is_recent)
    }

    /// A member's message may be a command, such as `pk;reproxy`, that has the proxy post an earlier
    /// repost of theirs anew: the one that it replies to, or else their latest.
    pub(super) fn meant_by(&self, message: &Message, windows: &Windows) -> Option<Arc<Message>> {
        let held = message.reply_to.and_then(|id| windows.find(message.channel, id));
        let answered = held.or(message.answered.clone());
        let is_theirs =
            |it: &Arc<Message>| it.speaker == Speaker::Proxy && it.author.id == message.author.id;
        let latest = || self.0.lock().get(&(message.channel, message.author.id)).cloned();
        answered.filter(is_theirs).or_else(latest)
    }
}

impl Original {
    /// Whether `said` is some of its lines, but for a proxy's tags.
    fn has_lines(&self, said: &str) -> bool {
        self.text.match_indices(said).any(|(start, _)| {
            let before = self.text[..start].rsplit('\n').next().unwrap_or_default();
            let after = self.text[start + said.len()..].split('\n').next().unwrap_or_default();
            before.len() + after.len() <= TAG_BYTES
        })
    }
}

/// A text without what proxies change in it: they wrap links in `<>`, escape markup, and break up
/// `@everyone` with an invisible character.
fn comparable(said: &str) -> String {
    let is_changed = |c: char| "<>\\".contains(c) || c.is_whitespace() || text::is_invisible(c);
    let lines = said.lines().map(|line| line.replace(is_changed, ""));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn file_names(message: &Message) -> Vec<String> {
    message.attachments.iter().map(|file| file.name.clone()).collect()
}
