//! Posting, editing and deleting our messages, each exactly once.

pub(crate) mod payload;
pub(crate) mod sent;
pub(crate) mod webhooks;

use std::time::Duration;

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tabane_domain::{ChannelRef, MessageId, is_barred_name, phrase, text};
use tabane_engine::{FrontError, FrontResult, Post, PostFile, PostIdentity};
use twilight_http::routing::Route;

use crate::cache::access::Need;
use crate::front::Discord;
use crate::rest::{Body, RestError, code, raw};
use crate::wire;
use sent::Sender;
use webhooks::Webhook;

const WEBHOOK_ATTEMPTS: usize = 3;
const NAME_LENGTH: usize = 80;
/// How long a message whose answer was lost gets to show up, before we look for it.
const ECHO_WAIT: Duration = Duration::from_millis(1_500);
const ECHO_CHECKS: u32 = 30;

impl Discord {
    pub async fn deliver(&self, at: ChannelRef, post: &Post) -> FrontResult<MessageId> {
        if !self.starters.admit(at.channel, post) {
            return Err(FrontError::Gone);
        }
        self.look_up(at).await?;
        // Even a webhook's post needs the permission to send, so that an owner can silence the bot.
        self.require(at, Need::Send)?;
        if !post.files.is_empty() {
            self.require(at, Need::Files)?;
        }
        if let Some(message) = self.post_as_voice(at, post).await? {
            return Ok(message);
        }
        let identity =
            post.identity.as_ref().filter(|_| !post.text.is_empty() || !post.files.is_empty());
        let Some(identity) =
            identity.filter(|identity| self.has_webhooks(at) && is_accepted(&identity.name))
        else {
            return self.post_as_bot(at, post).await;
        };
        let Some(message) = self.post_by_webhook(at, post, identity).await? else {
            return self.post_as_bot(at, post).await;
        };
        if post.sticker.is_some() {
            let sticker = Post { sticker: post.sticker, ..Post::default() };
            if let Err(error) = self.post_as_bot(at, &sticker).await {
                tracing::warn!(channel = at.channel.0, %error, "a sticker could not be sent");
            }
        }
        Ok(message)
    }

    fn has_webhooks(&self, at: ChannelRef) -> bool {
        self.cache.read(at.server, |_| ()).is_some()
    }

    /// Only the bot's own account can send a voice message. `None`: it is none, or has to be a plain file.
    async fn post_as_voice(&self, at: ChannelRef, post: &Post) -> FrontResult<Option<MessageId>> {
        let [file @ PostFile { voice: Some(voice), .. }] = &post.files[..] else { return Ok(None) };
        if !post.text.is_empty() || !self.allows(at, Need::Voice) {
            return Ok(None);
        }
        let mut body = payload::voice_message(file, voice);
        add_nonce(&mut body);
        let route = Route::CreateMessage { channel_id: raw(at.channel) };
        match self.rest.send::<wire::Message>(route, Body::WithFiles(&body, &post.files)).await {
            Ok(message) => {
                self.sent.record(message.id, Sender::Bot);
                Ok(Some(message.id))
            }
            Err(error @ RestError::Refused { status: 400 | 403, .. }) => {
                // This notes a refusal, so that it is not met again with each message.
                self.explain(at, Need::Voice)(error);
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    async fn post_as_bot(&self, at: ChannelRef, post: &Post) -> FrontResult<MessageId> {
        let mut plain = payload::post(post, &payload::bots_text(post));
        add_nonce(&mut plain);
        let mut full = plain.clone();
        let reply_to = post.reply_to.filter(|message| *message != at.channel.starter_copy());
        if let Some(message) = reply_to.filter(|_| self.allows(at, Need::Read)) {
            full["message_reference"] = json!({"message_id": message, "fail_if_not_exists": false});
        }
        if let Some(sticker) = post.sticker {
            full["sticker_ids"] = json!([sticker]);
        }
        let route = || Route::CreateMessage { channel_id: raw(at.channel) };
        let mut outcome =
            self.rest.send::<wire::Message>(route(), Body::WithFiles(&full, &post.files)).await;
        let extras = [code::INVALID_BODY, code::BAD_STICKER, code::REPLY_NEEDS_HISTORY].map(Some);
        let may_be_an_extra = outcome.as_ref().is_err_and(|error| extras.contains(&error.code()));
        if may_be_an_extra && full != plain && !(post.text.is_empty() && post.files.is_empty()) {
            outcome = self.rest.send(route(), Body::WithFiles(&plain, &post.files)).await;
        }
        let message = outcome.map_err(self.explain(at, Need::Send))?.id;
        self.sent.record(message, Sender::Bot);
        Ok(message)
    }

    /// Posts under the persona's identity. `None`: nothing was posted, and the bot has to say it.
    async fn post_by_webhook(
        &self,
        at: ChannelRef,
        post: &Post,
        identity: &PostIdentity,
    ) -> FrontResult<Option<MessageId>> {
        let mut body = payload::post(post, &post.text);
        body["username"] = payload::fitted(&identity.name, NAME_LENGTH).into();
        for _ in 0..WEBHOOK_ATTEMPTS {
            let Ok(Some(webhook)) = self.webhook_for(at, identity).await else { break };
            let since = self.sent.now_as_id();
            let posted = match self
                .execute(
                    at,
                    &webhook,
                    Body::WithFiles(&body, &post.files),
                    !post.buttons.is_empty(),
                )
                .await
            {
                Ok(posted) if posted.channel_id == at.channel => Some(posted.id),
                Ok(strayed) => {
                    tracing::warn!(
                        channel = at.channel.0,
                        "a webhook was moved; taking its post back"
                    );
                    self.webhooks.invalidate(self.channel_above(at).channel);
                    self.delete_by_webhook(None, &webhook, strayed.id).await?;
                    None
                }
                Err(RestError::Lost(_)) => self.find_lost_post(at, &webhook, since).await?,
                Err(error) => match error.code() {
                    Some(code::BLOCKED_BY_AUTOMOD | code::HARMFUL_LINK) => return Err(error.into()),
                    Some(
                        code::UNKNOWN_WEBHOOK | code::BAD_WEBHOOK_TOKEN | code::UNKNOWN_CHANNEL,
                    ) => {
                        self.webhooks.invalidate(self.channel_above(at).channel);
                        None
                    }
                    _ => break,
                },
            };
            if let Some(message) = posted {
                self.sent.record(message, Sender::Webhook(webhook.id));
                return Ok(Some(message));
            }
        }
        Ok(None)
    }

    async fn execute(
        &self,
        at: ChannelRef,
        webhook: &Webhook,
        body: Body<'_>,
        has_buttons: bool,
    ) -> Result<wire::Message, RestError> {
        let route = Route::ExecuteWebhook {
            webhook_id: raw(webhook.id),
            token: webhook.token(),
            thread_id: self.thread_id(at),
            wait: Some(true),
            with_components: has_buttons.then_some(true),
        };
        self.rest.send_once(route, body).await
    }

    /// Looks in the channel for a webhook's post whose answer was lost, since webhooks take no
    /// nonce. If Discord does not answer that either, this fails, and nothing is posted again.
    async fn find_lost_post(
        &self,
        at: ChannelRef,
        webhook: &Webhook,
        since: MessageId,
    ) -> FrontResult<Option<MessageId>> {
        let is_new = |id: &MessageId| *id >= since && self.sent.is_unknown(*id);
        for _ in 0..ECHO_CHECKS {
            tokio::time::sleep(ECHO_WAIT / ECHO_CHECKS).await;
            if let Some(echo) = self.sent.echo(at.channel, webhook.id).filter(is_new) {
                return Ok(Some(echo));
            }
        }
        let page = self.fetch_page(at, None).await?;
        Ok(page.iter().filter(|it| it.webhook_id == Some(webhook.id)).map(|it| it.id).find(is_new))
    }

    pub async fn rewrite(
        &self,
        at: ChannelRef,
        message: MessageId,
        post: &Post,
    ) -> FrontResult<()> {
        let webhook = self.sending_webhook(at, message).await?;
        let text = if webhook.is_some() { post.text.clone() } else { payload::bots_text(post) };
        let body = payload::message(&text, &post.pings, &post.buttons);
        self.patch(at, message, webhook.as_ref(), &body).await
    }

    pub async fn strip_buttons(&self, at: ChannelRef, message: MessageId) -> FrontResult<()> {
        let webhook = self.sending_webhook(at, message).await?;
        let body = json!({"components": [], "allowed_mentions": {"parse": []}});
        self.patch(at, message, webhook.as_ref(), &body).await
    }

    async fn patch(
        &self,
        at: ChannelRef,
        message: MessageId,
        webhook: Option<&Webhook>,
        body: &Value,
    ) -> FrontResult<()> {
        let route = match webhook {
            None => Route::UpdateMessage { channel_id: raw(at.channel), message_id: raw(message) },
            Some(webhook) => Route::UpdateWebhookMessage {
                webhook_id: raw(webhook.id),
                token: webhook.token(),
                thread_id: self.thread_id(at),
                message_id: raw(message),
            },
        };
        let _: IgnoredAny = self.rest.send(route, Body::Json(body)).await?;
        Ok(())
    }

    pub async fn withdraw(&self, at: ChannelRef, message: MessageId) -> FrontResult<()> {
        let outcome = match self.sending_webhook(at, message).await? {
            Some(webhook) => self.delete_by_webhook(self.thread_id(at), &webhook, message).await,
            None => {
                let route =
                    Route::DeleteMessage { channel_id: raw(at.channel), message_id: raw(message) };
                self.rest.send(route, Body::Empty).await.map(|IgnoredAny| ())
            }
        };
        match outcome {
            // A message that is gone counts as deleted: the answer to a first try may have been
            // lost.
            Err(error) if error.code() == Some(code::UNKNOWN_MESSAGE) => {}
            outcome => outcome?,
        }
        self.sent.record_deletion(message);
        Ok(())
    }

    async fn delete_by_webhook(
        &self,
        thread_id: Option<u64>,
        webhook: &Webhook,
        message: MessageId,
    ) -> Result<(), RestError> {
        let (webhook_id, token, message_id) = (raw(webhook.id), webhook.token(), raw(message));
        let route = Route::DeleteWebhookMessage { webhook_id, token, thread_id, message_id };
        self.rest.send(route, Body::Empty).await.map(|IgnoredAny| ())
    }

    /// The webhook that sent a message of ours. `None` if the bot's own account did.
    async fn sending_webhook(
        &self,
        at: ChannelRef,
        message: MessageId,
    ) -> FrontResult<Option<Webhook>> {
        if self.sent.was_deleted(message) {
            return Err(FrontError::Gone);
        }
        self.look_up(at).await?;
        let sender = match self.sent.sender(message) {
            Some(sender) => sender,
            None => {
                let webhook = self.fetch(at, message).await?.webhook_id;
                webhook.filter(|id| *id != self.application).map_or(Sender::Bot, Sender::Webhook)
            }
        };
        let Sender::Webhook(id) = sender else { return Ok(None) };
        let webhook = self.webhook_by_id(at, id).await?;
        webhook.map(Some).ok_or_else(|| FrontError::Refused(phrase!("discord-webhook-gone")))
    }

    fn thread_id(&self, at: ChannelRef) -> Option<u64> {
        self.cache.thread_parent(at).map(|_| raw(at.channel))
    }
}

fn is_accepted(name: &str) -> bool {
    !text::key(name).is_empty() && !is_barred_name(name)
}

/// With a nonce, Discord answers a repeated request with the message that it already made.
fn add_nonce(body: &mut Value) {
    body["nonce"] = format!("{:016x}", fastrand::u64(..)).into();
    body["enforce_nonce"] = true.into();
}
