//! The webhooks through which personas speak.
//!
//! A message can set its own name, but its avatar only by a public URL. So each avatar in use in a
//! channel has a webhook of its own, named after the picture so that we know it after a restart.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use lru::LruCache;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tabane_domain::{ChannelId, ChannelRef, UserId};
use tabane_engine::{FrontResult, PostIdentity};
use twilight_http::routing::Route;

use super::payload;
use crate::cache::access::Need;
use crate::cache::bounded;
use crate::front::Discord;
use crate::rest::{Body, code, raw};

const CHANNELS: usize = 5_000;
const PER_CHANNEL: usize = 15;
/// The most webhooks that we make in a channel. The rest are left to proxy bots and the server's
/// own integrations.
const OURS_PER_CHANNEL: usize = 10;

#[derive(Clone)]
pub struct Webhook {
    pub id: UserId,
    name: String,
    token: SecretString,
}

impl Webhook {
    pub fn token(&self) -> &str {
        self.token.expose_secret()
    }
}

#[derive(Deserialize)]
struct Listed {
    id: UserId,
    name: Option<String>,
    token: Option<String>,
    application_id: Option<UserId>,
}

impl Listed {
    fn of(self, application: UserId) -> Option<Webhook> {
        let token = self.token.filter(|_| self.application_id == Some(application))?.into();
        Some(Webhook { id: self.id, name: self.name.unwrap_or_default(), token })
    }
}

#[derive(Default)]
struct InChannel {
    /// Our webhooks in the channel, the one used longest ago first.
    ours: Vec<Webhook>,
    others: usize,
    /// The entry's count of changes when these were listed.
    listed_at: Option<u64>,
}

#[derive(Default)]
struct Entry {
    changes: AtomicU64,
    webhooks: tokio::sync::Mutex<InChannel>,
}

pub struct Webhooks(parking_lot::Mutex<LruCache<ChannelId, Arc<Entry>>>);

impl Default for Webhooks {
    fn default() -> Self {
        Self(bounded(CHANNELS))
    }
}

impl Webhooks {
    /// Has a channel's webhooks listed again. Admins can delete one, or move it to a channel that
    /// other people read.
    pub fn invalidate(&self, channel: ChannelId) {
        if let Some(entry) = self.0.lock().peek(&channel) {
            entry.changes.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn entry(&self, channel: ChannelId) -> Arc<Entry> {
        Arc::clone(self.0.lock().get_or_insert(channel, Arc::default))
    }
}

impl Discord {
    /// A webhook with this identity's avatar, or `None` if there is no room for one.
    pub async fn webhook_for(
        &self,
        at: ChannelRef,
        identity: &PostIdentity,
    ) -> FrontResult<Option<Webhook>> {
        let at = self.channel_above(at);
        self.require(at, Need::Webhooks)?;
        let entry = self.webhooks.entry(at.channel);
        let mut webhooks = entry.webhooks.lock().await;
        self.list_webhooks(at, &entry, &mut webhooks).await?;
        let name = match &identity.avatar {
            Some((image, _)) => format!("tabane {}", image.0),
            None => "tabane".to_owned(),
        };
        let webhook = match webhooks.ours.iter().position(|webhook| webhook.name == name) {
            Some(index) => Some(webhooks.ours.remove(index)),
            None => {
                // The list counts as stale meanwhile: after a failure or a cancellation, we cannot
                // tell what Discord has done.
                let listed_at = webhooks.listed_at.take();
                let webhook = self.provide_webhook(at, &mut webhooks, name, identity).await?;
                webhooks.listed_at = listed_at;
                webhook
            }
        };
        webhooks.ours.extend(webhook.clone());
        Ok(webhook)
    }

    /// The webhook that sent one of our messages, if it is still there.
    pub async fn webhook_by_id(&self, at: ChannelRef, id: UserId) -> FrontResult<Option<Webhook>> {
        let at = self.channel_above(at);
        let entry = self.webhooks.entry(at.channel);
        let mut webhooks = entry.webhooks.lock().await;
        let find = |all: &InChannel| all.ours.iter().find(|webhook| webhook.id == id).cloned();
        if find(&webhooks).is_none() || self.allows(at, Need::Webhooks) {
            self.require(at, Need::Webhooks)?;
            self.list_webhooks(at, &entry, &mut webhooks).await?;
        }
        Ok(find(&webhooks))
    }

    async fn list_webhooks(
        &self,
        at: ChannelRef,
        entry: &Entry,
        known: &mut InChannel,
    ) -> FrontResult<()> {
        let listed_at = Some(entry.changes.load(Ordering::Relaxed));
        if known.listed_at == listed_at {
            return Ok(());
        }
        let route = Route::GetChannelWebhooks { channel_id: raw(at.channel) };
        let listed: Vec<Listed> =
            self.rest.get(route).await.map_err(self.explain(at, Need::Webhooks))?;
        let count = listed.len();
        let mut ours: Vec<_> =
            listed.into_iter().filter_map(|it| it.of(self.application)).collect();
        ours.sort_by_key(|webhook| known.ours.iter().position(|it| it.id == webhook.id));
        *known = InChannel { others: count - ours.len(), ours, listed_at };
        Ok(())
    }

    /// Makes a webhook, or gives a new avatar to the one used longest ago. Discord keeps the avatar
    /// under which each earlier message was sent.
    async fn provide_webhook(
        &self,
        at: ChannelRef,
        webhooks: &mut InChannel,
        name: String,
        identity: &PostIdentity,
    ) -> FrontResult<Option<Webhook>> {
        let look = json!({"name": name, "avatar": payload::avatar(identity)});
        let count = webhooks.ours.len();
        if count < OURS_PER_CHANNEL && count + webhooks.others < PER_CHANNEL {
            let route = Route::CreateWebhook { channel_id: raw(at.channel) };
            let full = [code::WEBHOOKS_FULL_IN_CHANNEL, code::WEBHOOKS_FULL_IN_SERVER].map(Some);
            match self.rest.send_once::<Listed>(route, Body::Json(&look)).await {
                Ok(made) => return Ok(made.of(self.application)),
                Err(error) if full.contains(&error.code()) => {}
                Err(error) => return Err(self.explain(at, Need::Webhooks)(error)),
            }
        }
        let Some(oldest) = webhooks.ours.first() else { return Ok(None) };
        let route =
            Route::UpdateWebhook { webhook_id: raw(oldest.id), token: Some(oldest.token()) };
        let _: IgnoredAny = self.rest.send(route, Body::Json(&look)).await?;
        Ok(Some(Webhook { name, ..webhooks.ours.remove(0) }))
    }
}
