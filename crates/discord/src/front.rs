//! Discord as the engine sees it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use lru::LruCache;
use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::json;
use tabane_domain::limits::WINDOW_MESSAGES;
use tabane_domain::{
    Account, ChannelId, ChannelRef, Emoji, Message, MessageId, RoleId, Server, ServerId, UserId,
    phrase, unsigned,
};
use tabane_engine::{Front, FrontError, FrontResult, Pace, Post, PostIdentity};
use twilight_http::request::channel::reaction::RequestReactionType;
use twilight_http::routing::Route;
use twilight_model::guild::Permissions;
use twilight_model::id::Id;

use crate::cache::access::{Access, Need};
use crate::cache::guild::Guild;
use crate::cache::starters::Starters;
use crate::cache::{Cache, bounded};
use crate::convert::Converter;
use crate::delivery::payload;
use crate::delivery::sent::Sent;
use crate::delivery::webhooks::Webhooks;
use crate::gateway::members::MemberLookup;
use crate::rest::{Body, Rest, RestError, raw};
use crate::{Application, permissions, wire};

/// The pause between two edits of a reply. Discord allows about five sends or edits in five seconds
/// in a channel.
const EDIT_INTERVAL: Duration = Duration::from_millis(1_200);
const DELIVERIES: usize = 50_000;
const NICKNAME_LENGTH: usize = 32;

pub struct Discord {
    pub rest: Arc<Rest>,
    pub application: UserId,
    pub bot: Account,
    pub cache: Cache,
    pub access: Access,
    pub members: MemberLookup,
    pub webhooks: Webhooks,
    pub sent: Sent,
    pub starters: Starters,
    /// The messages and interactions lately delivered, each with the time of its latest edit.
    delivered: Mutex<LruCache<MessageId, Option<String>>>,
}

impl Discord {
    pub fn new(application: &Application) -> Self {
        Self {
            rest: Arc::clone(&application.rest),
            application: application.id,
            bot: application.account.clone(),
            cache: Cache::default(),
            access: Access::default(),
            members: MemberLookup::default(),
            webhooks: Webhooks::default(),
            sent: Sent::default(),
            starters: Starters::default(),
            delivered: bounded(DELIVERIES),
        }
    }

    /// True only the first time for each id, since Discord may deliver an event more than once.
    pub fn is_first_delivery(&self, id: MessageId) -> bool {
        let mut delivered = self.delivered.lock();
        !delivered.contains(&id) && delivered.put(id, None).is_none()
    }

    /// Whether no later edit of the message has been delivered. An earlier one that came again would
    /// bring back what was edited away.
    pub fn is_latest_edit(&self, edit: &wire::Message) -> bool {
        let mut delivered = self.delivered.lock();
        let is_latest = delivered.get(&edit.id).is_none_or(|it| *it <= edit.edited_timestamp);
        if is_latest && edit.edited_timestamp.is_some() {
            delivered.put(edit.id, edit.edited_timestamp.clone());
        }
        is_latest
    }

    pub fn convert(&self, server: ServerId, message: wire::Message) -> Message {
        let (cache, bot, application) = (&self.cache, &self.bot, self.application);
        Converter { cache, server, bot, application }.message(message)
    }

    /// A thread's channel, or else the channel itself.
    pub fn channel_above(&self, at: ChannelRef) -> ChannelRef {
        ChannelRef { channel: self.cache.thread_parent(at).unwrap_or(at.channel), ..at }
    }

    pub fn allows(&self, at: ChannelRef, need: Need) -> bool {
        self.access.allows(&self.cache, at, need)
    }

    pub fn require(&self, at: ChannelRef, need: Need) -> FrontResult<()> {
        self.access.require(&self.cache, at, need)
    }

    pub fn explain(&self, at: ChannelRef, need: Need) -> impl Fn(RestError) -> FrontError {
        move |error| self.access.explain(&self.cache, at, need, error)
    }

    /// Asks Discord for a channel that the gateway has not described, such as an archived thread.
    pub async fn look_up(&self, at: ChannelRef) -> FrontResult<()> {
        if self.cache.lacks(at) {
            let channel = self.rest.get(Route::GetChannel { channel_id: raw(at.channel) }).await?;
            self.cache.learn(at.server, &channel);
        }
        Ok(())
    }

    pub async fn fetch(&self, at: ChannelRef, message: MessageId) -> FrontResult<wire::Message> {
        self.require(at, Need::Read)?;
        let route = Route::GetMessage { channel_id: raw(at.channel), message_id: raw(message) };
        self.rest.get(route).await.map_err(self.explain(at, Need::Read))
    }

    /// As [`Self::fetch`], but a thread's copy of its starter stands for the starter.
    async fn fetch_original(&self, at: ChannelRef, id: MessageId) -> FrontResult<wire::Message> {
        if id != at.channel.starter_copy() {
            return self.fetch(at, id).await;
        }
        self.look_up(at).await?;
        self.fetch(self.channel_above(at), MessageId(at.channel.0)).await
    }

    /// One page of a channel's history, newest first.
    pub async fn fetch_page(
        &self,
        at: ChannelRef,
        before: Option<MessageId>,
    ) -> FrontResult<Vec<wire::Message>> {
        // Without the permission, Discord would answer with an empty history rather than an error.
        self.require(at, Need::Read)?;
        let route = Route::GetMessages {
            channel_id: raw(at.channel),
            before: before.map(raw),
            after: None,
            around: None,
            limit: Some(WINDOW_MESSAGES as u16),
        };
        let page = self.rest.get(route).await.map_err(self.explain(at, Need::Read))?;
        // The permission may have been taken away during the fetch.
        self.require(at, Need::Read)?;
        Ok(page)
    }
}

#[async_trait]
impl Front for Discord {
    fn server(&self, id: ServerId) -> Option<Arc<Server>> {
        self.cache.server(id)
    }

    fn servers(&self) -> Vec<ServerId> {
        self.cache.server_ids()
    }

    fn own_account(&self) -> Account {
        self.bot.clone()
    }

    fn pace(&self) -> Pace {
        let message_length = payload::MESSAGE_LENGTH - payload::ROOM_FOR_NAME;
        Pace { interval: EDIT_INTERVAL, message_length }
    }

    fn may_attach(&self, at: ChannelRef) -> bool {
        self.allows(at, Need::Files)
    }

    fn may_react(&self, at: ChannelRef) -> bool {
        self.allows(at, Need::React)
    }

    fn open_dm(&self, dm: ServerId) -> bool {
        self.cache.serves_dms.load(Ordering::Relaxed) && self.cache.open_dm(ChannelId(dm.0))
    }

    async fn find_channel(&self, at: ChannelRef) -> FrontResult<()> {
        self.look_up(at).await
    }

    async fn is_seen_by(&self, at: ChannelRef, user: UserId) -> FrontResult<bool> {
        self.has_viewer(at, user).await
    }

    fn may_post(&self, at: ChannelRef) -> bool {
        // A forum takes only posts, which are threads.
        let is_forum =
            |guild: &Guild| guild.channels.get(&at.channel).is_some_and(wire::Channel::is_forum);
        self.cache.read(at.server, is_forum) != Some(true) && self.require(at, Need::Send).is_ok()
    }

    fn is_manager(&self, at: ChannelRef, user: UserId) -> bool {
        self.cache.is_manager(at.server, user)
    }

    fn is_staff(&self, at: ChannelRef, user: UserId) -> bool {
        let roles = self.cache.roles(at.server, user);
        self.cache.read(at.server, |guild| guild.is_moderated_by(user, &roles)).unwrap_or(false)
    }

    fn knows_name_of(&self, at: ChannelRef, user: UserId) -> bool {
        self.cache.knows_member(at.server, user)
    }

    fn roles(&self, at: ChannelRef, user: UserId) -> Vec<RoleId> {
        self.cache.roles(at.server, user)
    }

    fn keeps_history(&self) -> bool {
        true
    }

    async fn history(
        &self,
        at: ChannelRef,
        before: Option<MessageId>,
    ) -> FrontResult<Vec<Message>> {
        let page = self.fetch_page(at, before).await?;
        self.members.look_up(&self.cache, at.server, &page).await;
        let mut messages: Vec<_> = page.into_iter().map(|it| self.convert(at.server, it)).collect();
        // A page is an unbroken span, and only an empty one is known to reach the thread's start.
        if messages.is_empty() {
            let starter = self.starters.moved(at.channel);
            messages.extend(starter.filter(|starter| before.is_none_or(|it| starter.id < it)));
        }
        messages.sort_by_key(|message| message.id);
        messages.dedup_by_key(|message| message.id);
        Ok(messages)
    }

    async fn exists(&self, at: ChannelRef, message: MessageId) -> FrontResult<bool> {
        match self.fetch_original(at, message).await {
            Err(FrontError::Gone) => Ok(false),
            found => found.map(|_| true),
        }
    }

    async fn typing(&self, at: ChannelRef) {
        if self.allows(at, Need::Send) {
            let route = Route::CreateTypingTrigger { channel_id: raw(at.channel) };
            // A failure is ignored here, since the reply's own post reports whatever is wrong.
            let _ = self.rest.send_if_idle(route).await.map_err(self.explain(at, Need::Send));
        }
    }

    async fn post(&self, at: ChannelRef, post: &Post) -> FrontResult<MessageId> {
        self.deliver(at, post).await
    }

    async fn edit(&self, at: ChannelRef, message: MessageId, post: &Post) -> FrontResult<()> {
        self.rewrite(at, message, post).await
    }

    async fn remove_buttons(&self, at: ChannelRef, message: MessageId) -> FrontResult<()> {
        self.strip_buttons(at, message).await
    }

    async fn delete(&self, at: ChannelRef, message: MessageId) -> FrontResult<()> {
        self.withdraw(at, message).await
    }

    async fn react(&self, at: ChannelRef, message: MessageId, emoji: &Emoji) -> FrontResult<()> {
        self.require(at, Need::React)?;
        let emoji = &match emoji {
            Emoji::Unicode(name) => RequestReactionType::Unicode { name },
            Emoji::Custom(it) => RequestReactionType::Custom {
                id: Id::new_checked(raw(it.id)).ok_or(FrontError::Gone)?,
                name: Some(&it.name),
            },
        };
        let route =
            Route::CreateReaction { channel_id: raw(at.channel), emoji, message_id: raw(message) };
        self.rest
            .send(route, Body::Empty)
            .await
            .map(|IgnoredAny| ())
            .map_err(self.explain(at, Need::React))
    }

    async fn set_profile(&self, server: ServerId, identity: &PostIdentity) -> FrontResult<()> {
        let known = self.cache.read(server, |it| (it.base_permissions(), it.name().to_owned()));
        // In a DM the bot has no profile of its own.
        let Some((held, name)) = known else { return Ok(()) };
        if !held.contains(Permissions::CHANGE_NICKNAME) {
            let missing = permissions::names(Permissions::CHANGE_NICKNAME);
            let remedy = phrase!("discord-missing-in-server", permissions = missing, server = name);
            return Err(FrontError::Refused(remedy));
        }
        let nickname = payload::fitted(&identity.name, NICKNAME_LENGTH);
        let look = json!({"nick": nickname, "avatar": payload::avatar(identity)});
        let route = Route::UpdateCurrentMember { guild_id: raw(server) };
        let _: IgnoredAny = self.rest.send(route, Body::Json(&look)).await?;
        Ok(())
    }

    async fn download_attachment(
        &self,
        at: ChannelRef,
        message: MessageId,
        url: &str,
        max_bytes: u64,
    ) -> FrontResult<Bytes> {
        let error = match self.rest.download(url, max_bytes).await {
            Ok(bytes) => return Ok(bytes),
            Err(error) => error,
        };
        // A link is signed for about a day, and fetching its message again gives a new one.
        let files = self.convert(at.server, self.fetch_original(at, message).await?).attachments;
        match files.iter().find(|it| unsigned(&it.url) == unsigned(url) && it.url != url) {
            Some(renewed) => self.rest.download(&renewed.url, max_bytes).await,
            None => Err(error),
        }
    }

    async fn download(&self, url: &str, max_bytes: u64) -> FrontResult<Bytes> {
        self.rest.download(url, max_bytes).await
    }
}
