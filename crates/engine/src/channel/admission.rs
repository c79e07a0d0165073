//! Whether a member may call a persona now: by their roles, and by the server's cooldown.

use jiff::{SignedDuration, Timestamp};
use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{Phrase, ServerId, UserId, phrase};

use super::Channels;
use crate::context::ChannelContext;
use crate::util::lru;

struct LastCall {
    at: Timestamp,
    has_been_refused: bool,
}

/// Each member's latest call. Only one process has a server, so this need not be stored.
pub(crate) struct Cooldowns(Mutex<LruCache<(ServerId, UserId), LastCall>>);

impl Default for Cooldowns {
    fn default() -> Self {
        Self(lru(20_000))
    }
}

pub(super) enum Refusal {
    Roles,
    Cooldown { seconds_left: i64, is_repeat: bool },
}

impl Refusal {
    pub fn phrase(&self) -> Phrase {
        match *self {
            Self::Roles => phrase!("access-refused"),
            Self::Cooldown { seconds_left, .. } => phrase!("cooldown-wait", seconds = seconds_left),
        }
    }
}

impl Channels {
    /// Counts a member's call of a persona by command, or refuses it.
    pub fn admit_command(&self, here: &ChannelContext, member: UserId) -> Result<(), Phrase> {
        self.admit_call(here, member).map_err(|refusal| refusal.phrase())
    }

    pub(super) fn admit_call(&self, here: &ChannelContext, member: UserId) -> Result<(), Refusal> {
        let (Ok(front), settings) = (here.front(), here.settings()) else { return Ok(()) };
        let is_manager = || here.server.is_dm || front.is_manager(here.at(), member);
        if here.visit.as_ref().map_or_else(is_manager, |visit| visit.is_manager) {
            return Ok(());
        }
        // A visitor's roles are checked with their visit.
        if here.visit.is_none() && !settings.access.admits(&front.roles(here.at(), member)) {
            return Err(Refusal::Roles);
        }
        if settings.cooldown_seconds == 0 {
            return Ok(());
        }
        let (key, now) = ((here.server.id, member), self.services.clock.now());
        let mut calls = self.cooldowns.0.lock();
        if let Some(last) = calls.get_mut(&key) {
            let cooldown = SignedDuration::from_secs(settings.cooldown_seconds.into());
            let left = cooldown - now.duration_since(last.at);
            if left.is_positive() {
                let is_repeat = std::mem::replace(&mut last.has_been_refused, true);
                let seconds_left = left.as_secs_f64().ceil() as i64;
                return Err(Refusal::Cooldown { seconds_left, is_repeat });
            }
        }
        calls.put(key, LastCall { at: now, has_been_refused: false });
        Ok(())
    }
}
