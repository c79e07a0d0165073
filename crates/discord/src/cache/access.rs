//! Knows beforehand what Discord would refuse, since too many refusals get an address banned.

use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{ChannelId, ChannelRef, Locale, Phrase, ServerId, phrase};
use tabane_engine::{FrontError, FrontResult};
use twilight_model::guild::Permissions;

use super::{Cache, bounded};
use crate::rest::{RestError, code};
use crate::{permissions, wire};

const CHANNELS: usize = 5_000;
/// How long a refusal that the roles did not foretell stands, such as one for a time-out.
const PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    Send,
    Read,
    Webhooks,
    Files,
    Voice,
    React,
}

pub struct Access {
    refused: Mutex<LruCache<(ServerId, ChannelId, Need), Instant>>,
    logged: Mutex<LruCache<(ChannelId, Need), ()>>,
}

impl Default for Access {
    fn default() -> Self {
        Self { refused: bounded(CHANNELS), logged: bounded(CHANNELS) }
    }
}

impl Access {
    pub fn allows(&self, cache: &Cache, at: ChannelRef, need: Need) -> bool {
        self.missing(cache, at, need).is_empty()
    }

    /// Refuses what the bot lacks a permission for. The remedy also goes to the log once, as we may
    /// be unable to post it.
    pub fn require(&self, cache: &Cache, at: ChannelRef, need: Need) -> FrontResult<()> {
        let missing = self.missing(cache, at, need);
        if missing.is_empty() {
            self.logged.lock().pop(&(at.channel, need));
            return Ok(());
        }
        let remedy = remedy(cache, at, missing);
        if self.logged.lock().put((at.channel, need), ()).is_none() {
            let (server, channel) = (at.server.0, at.channel.0);
            tracing::warn!(server, channel, "{}", remedy.text(Locale::English));
        }
        Err(FrontError::Refused(remedy))
    }

    /// Gives a failed call its remedy, and keeps it from being tried again at once.
    pub fn explain(
        &self,
        cache: &Cache,
        at: ChannelRef,
        need: Need,
        error: RestError,
    ) -> FrontError {
        if matches!(error.code(), Some(code::NO_ACCESS | code::NO_PERMISSION)) {
            self.refused.lock().put((at.server, at.channel, need), Instant::now());
            if let Err(explained) = self.require(cache, at, need) {
                return explained;
            }
        }
        error.into()
    }

    /// Roles or overwrites have changed, so what was refused is worth another try.
    pub fn forget_refusals(&self, server: ServerId) {
        let mut refused = self.refused.lock();
        let keys: Vec<_> =
            refused.iter().map(|(key, _)| *key).filter(|key| key.0 == server).collect();
        for key in keys {
            refused.pop(&key);
        }
    }

    fn missing(&self, cache: &Cache, at: ChannelRef, need: Need) -> Permissions {
        let key = (at.server, at.channel, need);
        let was_refused = self.refused.lock().peek(&key).is_some_and(|it| it.elapsed() < PAUSE);
        let missing = cache.read(at.server, |guild| {
            let needed = match need {
                Need::Send => guild.needed_to_send(at.channel),
                Need::Read => guild.needed_to_read(at.channel),
                Need::Webhooks => Permissions::MANAGE_WEBHOOKS,
                Need::Files => Permissions::ATTACH_FILES,
                Need::Voice => Permissions::SEND_VOICE_MESSAGES,
                Need::React => Permissions::ADD_REACTIONS | guild.needed_to_read(at.channel),
            };
            match guild.permissions(at.channel) {
                Some(held) if held.is_empty() => Permissions::VIEW_CHANNEL,
                Some(held) if !held.contains(needed) => needed - held,
                _ if was_refused => needed,
                _ => Permissions::empty(),
            }
        });
        missing.unwrap_or(Permissions::empty())
    }
}

fn remedy(cache: &Cache, at: ChannelRef, missing: Permissions) -> Phrase {
    // A thread has no permissions of its own.
    let channel = cache.thread_parent(at).unwrap_or(at.channel);
    let name = cache.read(at.server, |guild| guild.channels.get(&channel)?.name.clone());
    let name = wire::channel_label(channel, name.flatten().as_deref());
    phrase!("discord-missing-in-channel", permissions = permissions::names(missing), channel = name)
}
