//! The bot's first words in a server, and a persona's to a new member.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lru::LruCache;
use parking_lot::Mutex;
use tabane_domain::{Account, Cause, ChannelRef, ServerId, Shared, UserId, phrase};

use crate::Result;
use crate::channel::Channels;
use crate::context::Directory;
use crate::notices::Notices;
use crate::request::TurnRequest;
use crate::services::Services;
use crate::tasks::Tasks;
use crate::util::{log_failure, lru};

/// Anyone can join with any number of accounts, and each welcome is paid for.
const WELCOMES_AN_HOUR: usize = 12;

pub(crate) struct Welcomes {
    pub services: Shared<Services>,
    pub tasks: Tasks,
    pub directory: Arc<Directory>,
    pub notices: Arc<Notices>,
    pub channels: Arc<Channels>,
    pub lately: LatelyWelcomed,
}

/// Each server's welcomes of the last hour.
pub(crate) struct LatelyWelcomed(Mutex<LruCache<ServerId, Vec<(UserId, Timestamp)>>>);

impl Default for LatelyWelcomed {
    fn default() -> Self {
        Self(lru(2_000))
    }
}

impl LatelyWelcomed {
    fn admits(&self, server: ServerId, member: UserId, now: Timestamp) -> bool {
        let mut all = self.0.lock();
        let lately = all.get_or_insert_mut(server, Vec::new);
        lately.retain(|&(_, time)| now.duration_since(time) < SignedDuration::from_hours(1));
        let admits = lately.len() < WELCOMES_AN_HOUR && lately.iter().all(|it| it.0 != member);
        lately.extend(admits.then_some((member, now)));
        admits
    }
}

impl Welcomes {
    pub fn on_invitation(self: &Arc<Self>, at: ChannelRef) {
        let welcomes = self.clone();
        self.tasks
            .spawn(async move { log_failure("introducing the bot", welcomes.introduce(at).await) });
    }

    pub fn on_join(self: &Arc<Self>, server: ServerId, member: Account) {
        let welcomes = self.clone();
        self.tasks.spawn(async move {
            log_failure("welcoming a member", welcomes.welcome(server, &member).await)
        });
    }

    async fn introduce(&self, at: ChannelRef) -> Result<()> {
        let Services { store, policy, .. } = &*self.services;
        if !policy.admits_server(at.server) || store.server(at.server).await?.is_some() {
            return Ok(());
        }
        let here = self.directory.context(at).await?;
        let mut tx = store.write().await?;
        let is_first = tx.is_first(at.server, "introduction").await?;
        tx.commit().await?;
        if is_first {
            let days = here.settings().retention_days;
            let introduction = phrase!("introduction", name = &here.lead().name, days = days);
            self.notices.post(at, here.locale, introduction).await;
        }
        Ok(())
    }

    async fn welcome(&self, server: ServerId, member: &Account) -> Result<()> {
        let Services { store, policy, clock, .. } = &*self.services;
        let Some(records) = store.records(server).await?.filter(|_| policy.admits_server(server))
        else {
            return Ok(());
        };
        let mut channels = records.state.channels.iter();
        let Some((channel, welcome)) =
            channels.find_map(|(&id, it)| Some((id, it.settings.welcome.as_ref()?)))
        else {
            return Ok(());
        };
        let here = self.directory.context(ChannelRef { server, channel }).await?;
        if !here.is_on()
            || !store.privacy_choices([member.id], &[]).await?.allows_initiative(member.id)
        {
            return Ok(());
        }
        if !self.lately.admits(server, member.id, clock.now()) {
            tracing::info!(%server, "a welcome was left out: too many have joined within the hour");
            return Ok(());
        }
        let (cause, persona) = (
            Cause::Welcome { prompt: welcome.prompt.clone() },
            here.chosen_or_lead(welcome.persona),
        );
        self.channels
            .request_turn(here.at(), TurnRequest::caused_by(cause, persona.id, member))
            .await
    }
}
