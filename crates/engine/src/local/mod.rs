//! A server that exists only in this process, for the terminal and the playground.

mod names;
mod transcript;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use parking_lot::{Mutex, RwLock};
use tabane_domain::audience::Audience;
use tabane_domain::{
    Account, Attachment, Channel, ChannelId, ChannelRef, Emoji, Locale, Message, MessageId,
    ReactionChange, Server, ServerId, Upload, UploadContent, UserId, phrase, text,
};
use tokio::sync::mpsc;

use crate::Result;
use crate::channel::Addressing;
use crate::engine::Engine;
use crate::front::{Event, Front, FrontError, FrontResult, Pace, Post, PostIdentity, local_url};
use crate::request::Caller;
use crate::util::one_emoji;
use names::id_of;
use transcript::UnstoredNotices;

pub use transcript::{Entry, TranscriptPage};

/// What the bot does there. A post's `identity` is set unless it is a notice.
#[derive(Clone, Debug)]
pub enum LocalEvent {
    Typing(ChannelRef),
    Posted(ChannelRef, MessageId, Post),
    /// While a reply is being written, its text nearly always extends the one before.
    Edited(ChannelRef, MessageId, Post),
    Deleted(ChannelRef, MessageId),
    /// With the emoji's label.
    Reacted(ChannelRef, MessageId, String),
}

pub struct LocalServer {
    engine: Engine,
    server: RwLock<Arc<Server>>,
    /// The names of those who were stored when it was opened, or have been named since.
    people: Mutex<HashMap<UserId, String>>,
    files: Mutex<Files>,
    unstored: Mutex<UnstoredNotices>,
    events: mpsc::UnboundedSender<LocalEvent>,
}

/// The newest files of a conversation, each under its address. They are in memory only.
#[derive(Default)]
struct Files(VecDeque<(String, Bytes)>);

impl Files {
    const MAX_BYTES: usize = 128 << 20;

    fn keep(&mut self, bytes: &Bytes) -> String {
        let url = local_url(bytes);
        self.0.retain(|(held, _)| *held != url);
        self.0.push_back((url.clone(), bytes.clone()));
        while self.0.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > Self::MAX_BYTES {
            self.0.pop_front();
        }
        url
    }
}

impl LocalServer {
    /// Attaches itself to the engine. It has the channels that it had last time.
    pub async fn open(
        engine: &Engine,
        id: ServerId,
        name: &str,
        locale: Locale,
    ) -> Result<(Arc<Self>, mpsc::UnboundedReceiver<LocalEvent>)> {
        let records = engine.store().records(id).await?;
        let channels = records.iter().flat_map(|records| &records.state.channels);
        let channels = channels.map(|(&id, record)| (id, open_channel(id, &record.name))).collect();
        let server = Server { id, name: name.to_owned(), locale, channels, ..Server::default() };
        let people = records.iter().flat_map(|records| records.people.all());
        let (events, received) = mpsc::unbounded_channel();
        let local = Arc::new(Self {
            engine: engine.clone(),
            server: Arc::new(server).into(),
            people: Mutex::new(people.map(|it| (it.account.id, it.account.name.clone())).collect()),
            files: Mutex::default(),
            unstored: Mutex::default(),
            events,
        });
        engine.attach(local.clone());
        Ok((local, received))
    }

    /// The channel of this name, which is created if need be.
    pub fn channel(&self, name: &str) -> ChannelRef {
        let name = text::shorten(text::key(name).trim_start_matches('#'), 100).replace(' ', "-");
        let mut server = self.server.write();
        let id = ChannelId(id_of(&format!("{} #{name}", server.id)));
        if !server.channels.contains_key(&id) {
            Arc::make_mut(&mut server).channels.insert(id, open_channel(id, &name));
        }
        ChannelRef { server: server.id, channel: id }
    }

    /// The names of the channels, sorted.
    pub fn channel_names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.server.read().channels.values().map(|it| it.name.clone()).collect();
        names.sort();
        names
    }

    /// The account with this name. Here, and only here, the same name is always the same person.
    pub fn person(&self, name: &str) -> Account {
        names::account(name, &mut self.people.lock())
    }

    /// This person as the caller of a command. Everyone here is a manager.
    pub fn caller(&self, at: ChannelRef, account: &Account) -> Caller {
        let (locale, moment) = (self.server.read().locale, self.engine.clock().fresh_id());
        Caller { account: account.clone(), at, is_manager: true, locale, moment }
    }

    /// Says a message as a member. `Channels::idle` tells when it has been answered.
    pub fn say(
        &self,
        at: ChannelRef,
        author: &Account,
        said: &str,
        files: &[Upload],
        addressing: Addressing,
    ) -> MessageId {
        let attach = |file: &Upload| {
            let UploadContent::Bytes(bytes) = &file.content else { return None };
            let (name, is_picture) =
                (file.name.clone(), tabane_images::media_type(bytes).is_some());
            let url = self.files.lock().keep(bytes);
            Some(Attachment { name, size: file.size, is_picture, url, ..Attachment::default() })
        };
        let attachments = files.iter().filter_map(attach).collect();
        let id = self.engine.clock().fresh_id();
        let (channel, author, text) = (at.channel, author.clone(), text::clean(said));
        self.engine.channels().on_message(
            at.server,
            Message { id, channel, author, text, attachments, ..Message::default() },
            addressing,
        );
        id
    }

    /// Adds a member's reaction to a message, or takes it back if they have added it. Gives whether it
    /// is there now.
    pub async fn toggle_reaction(
        &self,
        at: ChannelRef,
        by: UserId,
        message: MessageId,
        typed: &str,
    ) -> Result<bool> {
        let emoji = one_emoji(typed).ok_or(phrase!("reaction-no-emoji"))?;
        let window = self.standing_window(at).await?;
        let held = window.iter().find(|it| it.id == message).ok_or(phrase!("message-gone"))?;
        let was_there = held.reactions.iter().any(|it| it.emoji == emoji && it.by.contains(&by));
        let change = match was_there {
            true => ReactionChange::Removed { emoji, by },
            false => ReactionChange::Added { emoji, by },
        };
        self.engine.notify(Event::Reacted(at, message, change));
        Ok(!was_there)
    }

    /// The conversation since the last refresh, oldest first, as far as the window reaches.
    pub async fn conversation(&self, at: ChannelRef) -> Result<Vec<Arc<Message>>> {
        let mut window = self.standing_window(at).await?;
        let refreshed_at = self.engine.context(at).await?.records.state.refreshed_at(at.channel);
        window.retain(|message| message.id > refreshed_at);
        Ok(window)
    }

    async fn with_identity(&self, at: ChannelRef, post: &Post) -> Post {
        let mut post = post.clone();
        if post.identity.is_none() && !post.is_notice {
            let records = self.engine.store().records(at.server).await.ok().flatten();
            let name = records.map(|it| it.setup.main_persona().name.clone()).unwrap_or_default();
            post.identity = Some(PostIdentity { name, avatar: None });
        }
        post
    }

    fn emit(&self, event: LocalEvent) {
        // Nobody may be watching, and the conversation is stored all the same.
        let _ = self.events.send(event);
    }
}

fn open_channel(id: ChannelId, name: &str) -> Channel {
    Channel { id, name: name.to_owned(), audience: Some(Audience::default()), ..Channel::default() }
}

#[async_trait]
impl Front for LocalServer {
    fn server(&self, id: ServerId) -> Option<Arc<Server>> {
        Some(self.server.read().clone()).filter(|server| server.id == id)
    }

    fn own_account(&self) -> Account {
        Account { id: UserId(1), name: "tabane".to_owned(), handle: "tabane".to_owned() }
    }

    fn pace(&self) -> Pace {
        Pace { interval: Duration::from_millis(30), message_length: usize::MAX }
    }

    fn is_manager(&self, _: ChannelRef, _: UserId) -> bool {
        true
    }

    fn has_markup(&self) -> bool {
        false
    }

    fn keeps_history(&self) -> bool {
        false
    }

    async fn history(&self, _: ChannelRef, _: Option<MessageId>) -> FrontResult<Vec<Message>> {
        Err(FrontError::Refused(phrase!("no-history-here")))
    }

    async fn exists(&self, _: ChannelRef, _: MessageId) -> FrontResult<bool> {
        Ok(true)
    }

    async fn typing(&self, at: ChannelRef) {
        self.emit(LocalEvent::Typing(at));
    }

    async fn post(&self, at: ChannelRef, post: &Post) -> FrontResult<MessageId> {
        let id = self.engine.clock().fresh_id();
        post.files.iter().for_each(|file| drop(self.files.lock().keep(&file.bytes)));
        // The terminal never shows a notice again.
        if post.is_notice && at.server.is_playground() {
            self.keep_notice(at, id, post).await;
        }
        self.emit(LocalEvent::Posted(at, id, self.with_identity(at, post).await));
        Ok(id)
    }

    async fn edit(&self, at: ChannelRef, message: MessageId, post: &Post) -> FrontResult<()> {
        self.emit(LocalEvent::Edited(at, message, self.with_identity(at, post).await));
        Ok(())
    }

    async fn delete(&self, at: ChannelRef, message: MessageId) -> FrontResult<()> {
        self.drop_notice(message).await.map_err(|it| FrontError::Refused(it.into_phrase()))?;
        self.emit(LocalEvent::Deleted(at, message));
        Ok(())
    }

    async fn react(&self, at: ChannelRef, message: MessageId, emoji: &Emoji) -> FrontResult<()> {
        self.emit(LocalEvent::Reacted(at, message, emoji.label()));
        Ok(())
    }

    async fn set_profile(&self, _: ServerId, _: &PostIdentity) -> FrontResult<()> {
        Ok(())
    }

    async fn download(&self, url: &str, max_bytes: u64) -> FrontResult<Bytes> {
        let files = self.files.lock();
        let held =
            files.0.iter().find(|(own, bytes)| own == url && bytes.len() as u64 <= max_bytes);
        held.map(|(_, bytes)| bytes.clone()).ok_or(FrontError::Gone)
    }
}
