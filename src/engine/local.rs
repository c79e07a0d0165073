//! A server that exists only in this process, for the terminal and the playground.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use jiff::Timestamp;
use parking_lot::RwLock;
use sha2::Digest;
use tokio::sync::mpsc;

use super::commands::Caller;
use super::{Address, At, Engine, Front, FrontError, FrontResult, Pace, Post, Result, Voice};
use crate::domain::audience::Audience;
use crate::domain::{
    Account, ChannelId, Locale, Message, MessageId, Place, Server, ServerId, UserId, text,
};

/// What the bot does there. A post's `voice` is set unless it is a notice.
#[derive(Clone, Debug)]
pub enum LocalEvent {
    Typing(At),
    Posted(At, MessageId, Post),
    /// While a reply is being written, its text nearly always extends the one before.
    Edited(At, MessageId, Post),
    Deleted(At, MessageId),
}

pub struct LocalServer {
    engine: Engine,
    server: RwLock<Arc<Server>>,
    events: mpsc::UnboundedSender<LocalEvent>,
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
        let places = channels.map(|(&id, record)| (id, open_place(id, &record.name))).collect();
        let server = Server { id, name: name.to_owned(), locale, places, ..Server::default() };
        let (events, received) = mpsc::unbounded_channel();
        let local =
            Arc::new(Self { engine: engine.clone(), server: Arc::new(server).into(), events });
        engine.attach(local.clone());
        Ok((local, received))
    }

    /// The channel of this name, which is created if need be.
    pub fn channel(&self, name: &str) -> At {
        let name = text::shorten(text::key(name).trim_start_matches('#'), 100).replace(' ', "-");
        let mut server = self.server.write();
        let id = ChannelId(id_of(&format!("{} #{name}", server.id)));
        if !server.places.contains_key(&id) {
            Arc::make_mut(&mut server).places.insert(id, open_place(id, &name));
        }
        At { server: server.id, channel: id }
    }

    /// Sorted.
    pub fn channel_names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.server.read().places.values().map(|it| it.name.clone()).collect();
        names.sort();
        names
    }

    /// Here, and only here, the same name is always the same person.
    pub fn person(&self, name: &str) -> Account {
        let name = text::excerpt(name, 32);
        let handle = text::key(&name).replace(' ', "_");
        Account { id: UserId(id_of(&format!("@{handle}"))), name, handle }
    }

    /// Everyone here is a manager.
    pub fn caller(&self, at: At, account: &Account) -> Caller {
        let (locale, moment) = (self.server.read().locale, MessageId::fresh(Timestamp::now()));
        Caller { account: account.clone(), at, is_manager: true, locale, moment }
    }

    /// `Engine::idle` tells when it has been answered.
    pub fn say(&self, at: At, author: &Account, said: &str, address: Address) -> MessageId {
        let id = MessageId::fresh(Timestamp::now());
        let (channel, author, text) = (at.channel, author.clone(), text::clean(said));
        self.engine.hear(
            at.server,
            Message { id, channel, author, text, ..Message::default() },
            address,
        );
        id
    }

    /// The conversation since the last refresh, oldest first, as far as the window reaches.
    pub async fn conversation(&self, at: At) -> Result<Vec<Arc<Message>>> {
        let mut window = self.engine.window(at).await?;
        let cut = self.engine.site(at).await?.records.state.cut(at.channel);
        window.retain(|message| message.id > cut);
        Ok(window)
    }

    async fn voiced(&self, at: At, post: &Post) -> Post {
        let mut post = post.clone();
        if post.voice.is_none() && !post.is_notice {
            let records = self.engine.store().records(at.server).await.ok().flatten();
            let name = records.map(|it| it.setup.main_persona().name.clone()).unwrap_or_default();
            post.voice = Some(Voice { name, avatar: None });
        }
        post
    }

    fn tell(&self, event: LocalEvent) {
        // Nobody may be watching, and the conversation is stored all the same.
        let _ = self.events.send(event);
    }
}

fn open_place(id: ChannelId, name: &str) -> Place {
    Place { id, name: name.to_owned(), audience: Some(Audience::default()), ..Place::default() }
}

/// Far below any snowflake, so that it is never a Discord account's or channel's.
fn id_of(name: &str) -> i64 {
    sha2::Sha256::digest(name).iter().take(5).fold(1, |id, &byte| id << 8 | i64::from(byte))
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

    fn is_manager(&self, _: At, _: UserId) -> bool {
        true
    }

    fn has_markup(&self) -> bool {
        false
    }

    fn keeps_history(&self) -> bool {
        false
    }

    async fn history(&self, _: At, _: Option<MessageId>) -> FrontResult<Vec<Message>> {
        Err(FrontError::Refused(crate::phrase!("no-history-here")))
    }

    async fn exists(&self, _: At, _: MessageId) -> FrontResult<bool> {
        Ok(true)
    }

    async fn typing(&self, at: At) {
        self.tell(LocalEvent::Typing(at));
    }

    async fn post(&self, at: At, post: &Post) -> FrontResult<MessageId> {
        let id = MessageId::fresh(Timestamp::now());
        self.tell(LocalEvent::Posted(at, id, self.voiced(at, post).await));
        Ok(id)
    }

    async fn edit(&self, at: At, message: MessageId, post: &Post) -> FrontResult<()> {
        self.tell(LocalEvent::Edited(at, message, self.voiced(at, post).await));
        Ok(())
    }

    async fn delete(&self, at: At, message: MessageId) -> FrontResult<()> {
        self.tell(LocalEvent::Deleted(at, message));
        Ok(())
    }

    async fn dress(&self, _: ServerId, _: &Voice) -> FrontResult<()> {
        Ok(())
    }

    async fn download(&self, _: &str, _: u64) -> FrontResult<Bytes> {
        Err(FrontError::Gone)
    }
}
