//! A front with servers, permissions and history of its own, like Discord without the wire.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tabane_domain::audience::{
    Audience, Holder, Overwrite, READ_MESSAGE_HISTORY, Role, VIEW_CHANNEL,
};
use tabane_domain::{
    Account, Channel, ChannelId, ChannelRef, Emoji, Message, MessageId, Phrase, RoleId, Server,
    ServerId, Speaker, Thread, UserId,
};
use tabane_engine::{Clock, Front, FrontError, FrontResult, Pace, Post, PostIdentity};

use crate::provider::Gate;

pub const SERVER: ServerId = ServerId(900_000_000_000_001);
pub const BOT: UserId = UserId(900_000_000_000_002);
pub const STAFF: RoleId = RoleId(900_000_000_000_003);

pub struct Town {
    /// The engine's too.
    pub clock: Clock,
    /// The time, once a test has stopped the clock.
    stopped_at: Arc<Mutex<Option<Timestamp>>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    last_id: i64,
    servers: HashMap<ServerId, Arc<Server>>,
    accounts: HashMap<String, Account>,
    managers: HashSet<UserId>,
    messages: HashMap<ChannelId, BTreeMap<MessageId, (Message, Option<Post>)>>,
    files: HashMap<String, Bytes>,
    stalled_files: HashSet<String>,
    calls: Vec<&'static str>,
    refusals: HashMap<&'static str, Phrase>,
    profile: Option<PostIdentity>,
    roles: HashMap<UserId, Vec<RoleId>>,
    longest_page: Option<usize>,
    loses_next_answer: bool,
    reactions: Vec<(MessageId, String)>,
    shut_out: HashSet<(ChannelId, UserId)>,
    post_gate: Option<(Gate, bool)>,
}

impl State {
    fn new_id(&mut self) -> i64 {
        self.last_id += 1;
        BOT.0 + 100 + self.last_id
    }
}

impl Town {
    pub fn new() -> Arc<Self> {
        let stopped_at = Arc::new(Mutex::new(None));
        let time = stopped_at.clone();
        let clock = Clock::new(move || time.lock().unwrap_or_else(Timestamp::now));
        let town = Arc::new(Self { clock, stopped_at, state: Mutex::default() });
        town.add_server(SERVER, "Harbour");
        town
    }

    /// The time stands at `time` until this is called again.
    pub fn set_time(&self, time: Timestamp) {
        *self.stopped_at.lock() = Some(time);
    }

    fn add_server(&self, id: ServerId, name: &str) {
        let role = |id, name: &str, permissions| Role {
            id,
            name: name.into(),
            permissions,
            is_for_bot: false,
        };
        let roles = vec![
            role(RoleId(id.0), "@everyone", VIEW_CHANNEL | READ_MESSAGE_HISTORY),
            role(STAFF, "Staff", 0),
        ];
        self.state
            .lock()
            .servers
            .insert(id, Server { id, name: name.into(), roles, ..Server::default() }.into());
    }

    /// Gives its only channel.
    pub fn another_server(&self, name: &str) -> ChannelRef {
        let id = ServerId(self.state.lock().new_id());
        self.add_server(id, name);
        self.add_channel(id, "lobby", None)
    }

    pub fn change_server(&self, id: ServerId, change: impl FnOnce(&mut Server)) {
        change(Arc::make_mut(self.state.lock().servers.get_mut(&id).unwrap()));
    }

    pub fn change_channel(&self, at: ChannelRef, change: impl FnOnce(&mut Channel)) {
        self.change_server(at.server, |server| {
            change(server.channels.get_mut(&at.channel).unwrap())
        });
    }

    pub fn leave(&self, id: ServerId) {
        self.state.lock().servers.remove(&id);
    }

    fn add_channel(&self, server: ServerId, name: &str, thread: Option<Thread>) -> ChannelRef {
        let known = self.state.lock().servers[&server]
            .channels
            .values()
            .find(|it| it.name == name)
            .map(|it| it.id);
        let id = known.unwrap_or_else(|| {
            let id = ChannelId(self.state.lock().new_id());
            let audience = thread.is_none().then(Audience::default);
            let channel = Channel { id, name: name.into(), topic: None, thread, audience };
            self.change_server(server, |server| drop(server.channels.insert(id, channel)));
            id
        });
        ChannelRef { server, channel: id }
    }

    /// Open to all. The same name gives the same channel.
    pub fn channel(&self, name: &str) -> ChannelRef {
        self.add_channel(SERVER, name, None)
    }

    /// Makes the channel of this name one for the Staff role alone.
    pub fn private_channel(&self, name: &str) -> ChannelRef {
        let at = self.channel(name);
        let overwrites = vec![
            Overwrite { holder: Holder::Role(RoleId(SERVER.0)), allow: 0, deny: VIEW_CHANNEL },
            Overwrite { holder: Holder::Role(STAFF), allow: VIEW_CHANNEL, deny: 0 },
        ];
        self.change_channel(at, |channel| {
            channel.audience = Some(Audience { overwrites, ..Audience::default() })
        });
        at
    }

    /// Takes Read Message History from everyone in a channel.
    pub fn hide_past(&self, at: ChannelRef) {
        let holder = Holder::Role(RoleId(at.server.0));
        let overwrites = vec![Overwrite { holder, allow: 0, deny: READ_MESSAGE_HISTORY }];
        self.change_channel(at, |it| it.audience = Some(Audience { overwrites, ..<_>::default() }));
    }

    /// Makes a thread of a message, which the thread shows as its first.
    pub fn start_thread(&self, parent: ChannelRef, starter: MessageId) -> ChannelRef {
        let (id, thread) =
            (starter.thread(), Some(Thread { parent: parent.channel, private: false }));
        let channel = Channel { id, name: "thread".into(), thread, ..Channel::default() };
        self.change_server(parent.server, |server| drop(server.channels.insert(id, channel)));
        self.put(self.message(parent, starter).unwrap().into_thread());
        ChannelRef { channel: id, ..parent }
    }

    /// The front no longer describes the thread.
    pub fn archive(&self, thread: ChannelRef) {
        self.change_server(thread.server, |server| drop(server.channels.remove(&thread.channel)));
    }

    pub fn thread(&self, parent: ChannelRef, name: &str) -> ChannelRef {
        self.add_channel(
            parent.server,
            name,
            Some(Thread { parent: parent.channel, private: false }),
        )
    }

    pub fn private_thread(&self, parent: ChannelRef, name: &str) -> ChannelRef {
        self.add_channel(
            parent.server,
            name,
            Some(Thread { parent: parent.channel, private: true }),
        )
    }

    pub fn dm(&self, with: &Account) -> ChannelRef {
        let id = with.id.0 + 1_000_000;
        let channel = Channel { id: ChannelId(id), name: with.name.clone(), ..Channel::default() };
        let server = Server {
            id: ServerId(id),
            is_dm: true,
            channels: [(channel.id, channel)].into(),
            ..Server::default()
        };
        self.state.lock().servers.insert(server.id, server.into());
        ChannelRef { server: ServerId(id), channel: ChannelId(id) }
    }

    pub fn account(&self, name: &str) -> Account {
        let mut state = self.state.lock();
        let id = UserId(state.new_id());
        let handle = if name.is_ascii() {
            name.to_lowercase().replace(' ', "_")
        } else {
            format!("u{}", id.0 % 1000)
        };
        state
            .accounts
            .entry(name.into())
            .or_insert(Account { id, name: name.into(), handle })
            .clone()
    }

    /// Someone whom a database already knows.
    pub fn admit(&self, account: Account) {
        self.state.lock().accounts.insert(account.name.clone(), account);
    }

    pub fn give_role(&self, user: UserId, role: RoleId) {
        self.state.lock().roles.entry(user).or_default().push(role);
    }

    /// Pages of history hold no more than this from now on, however many messages there are.
    pub fn shorten_pages(&self, longest: usize) {
        self.state.lock().longest_page = Some(longest);
    }

    /// The next post arrives, and fails all the same.
    pub fn lose_next_answer(&self) {
        self.state.lock().loses_next_answer = true;
    }

    /// The next post waits for the gate: before it shows, or between that and its answer.
    pub fn hold_next_post(&self, gate: &Gate, has_shown: bool) {
        self.state.lock().post_gate = Some((gate.clone(), has_shown));
    }

    /// Someone can no longer see a channel.
    pub fn shut_out(&self, at: ChannelRef, user: UserId) {
        self.state.lock().shut_out.insert((at.channel, user));
    }

    /// What the bot has reacted with, and to what.
    pub fn reactions(&self) -> Vec<(MessageId, String)> {
        self.state.lock().reactions.clone()
    }

    pub(crate) fn promote(&self, user: UserId) {
        self.state.lock().managers.insert(user);
    }

    pub fn put(&self, message: Message) {
        self.state
            .lock()
            .messages
            .entry(message.channel)
            .or_default()
            .insert(message.id, (message, None));
    }

    /// A past message, of which the engine can learn only by fetching.
    pub fn seed(
        &self,
        at: ChannelRef,
        author: &Account,
        text: &str,
        age: SignedDuration,
    ) -> MessageId {
        let id = MessageId(
            MessageId::first_at(self.clock.now() - age).0 + self.state.lock().new_id() % (1 << 21),
        );
        self.put(Message {
            id,
            channel: at.channel,
            author: author.clone(),
            text: text.into(),
            ..Message::default()
        });
        id
    }

    /// `count` past messages about nothing, a second apart, the last of them `age` ago.
    pub fn seed_chatter(&self, at: ChannelRef, author: &Account, count: i64, age: SignedDuration) {
        for number in 1..=count {
            self.seed(
                at,
                author,
                &format!("chatter {number}."),
                age + SignedDuration::from_secs(count - number),
            );
        }
    }

    pub fn message(&self, at: ChannelRef, id: MessageId) -> Option<Message> {
        self.state.lock().messages.get(&at.channel)?.get(&id).map(|(message, _)| message.clone())
    }

    pub fn remove(&self, at: ChannelRef, id: MessageId) -> bool {
        let messages = &mut self.state.lock().messages;
        messages.entry(id.thread()).or_default().remove(&id.twin());
        messages.entry(at.channel).or_default().remove(&id).is_some()
    }

    /// What the bot has posted and not deleted, as it now reads.
    pub fn posts(&self, at: ChannelRef) -> Vec<(MessageId, Post)> {
        let mut state = self.state.lock();
        let all = state.messages.entry(at.channel).or_default().iter();
        all.filter_map(|(&id, (_, post))| Some((id, post.clone()?))).collect()
    }

    pub fn replies(&self, at: ChannelRef) -> Vec<String> {
        self.posts(at)
            .into_iter()
            .filter(|(_, post)| !post.is_notice)
            .map(|(_, post)| post.text)
            .collect()
    }

    pub fn notices(&self, at: ChannelRef) -> Vec<String> {
        self.posts(at)
            .into_iter()
            .filter(|(_, post)| post.is_notice)
            .map(|(_, post)| post.text)
            .collect()
    }

    /// The next download of it never ends.
    pub fn stall(&self, url: &str) {
        self.state.lock().stalled_files.insert(url.into());
    }

    pub fn host(&self, url: &str, bytes: impl Into<Bytes>) {
        self.state.lock().files.insert(url.into(), bytes.into());
    }

    /// The names of the methods that would have been network calls, since the last time.
    pub fn take_calls(&self) -> Vec<&'static str> {
        std::mem::take(&mut self.state.lock().calls)
    }

    pub fn refuse(&self, method: &'static str, reason: Phrase) {
        self.state.lock().refusals.insert(method, reason);
    }

    pub fn allow(&self, method: &'static str) {
        self.state.lock().refusals.remove(method);
    }

    pub fn profile(&self) -> Option<PostIdentity> {
        self.state.lock().profile.clone()
    }

    fn call(&self, method: &'static str) -> FrontResult<()> {
        let mut state = self.state.lock();
        state.calls.push(method);
        state
            .refusals
            .get(method)
            .cloned()
            .map_or(Ok(()), |reason| Err(FrontError::Refused(reason)))
    }

    fn show(&self, at: ChannelRef, id: MessageId, post: &Post) {
        assert!(post.text.encode_utf16().count() <= 2000, "too long for one message");
        let has_more = post.sticker.is_some() || !post.files.is_empty();
        assert!(!post.text.trim().is_empty() || has_more, "a blank message");
        let webhook = |identity: &PostIdentity| Account {
            id: UserId(BOT.0 + 1),
            name: identity.name.clone(),
            handle: String::new(),
        };
        let message = Message {
            id,
            channel: at.channel,
            author: post.identity.as_ref().map_or(self.own_account(), webhook),
            speaker: if post.is_notice { Speaker::Notice } else { Speaker::Ours },
            text: post.text.clone(),
            reply_to: post.reply_to,
            attachments: post.files.iter().map(|file| file.attachment()).collect(),
            ..Message::default()
        };
        self.state
            .lock()
            .messages
            .entry(at.channel)
            .or_default()
            .insert(id, (message, Some(post.clone())));
    }
}

#[async_trait]
impl Front for Town {
    fn server(&self, id: ServerId) -> Option<Arc<Server>> {
        self.state.lock().servers.get(&id).cloned()
    }

    fn servers(&self) -> Vec<ServerId> {
        self.state.lock().servers.values().filter(|it| !it.is_dm).map(|it| it.id).collect()
    }

    fn own_account(&self) -> Account {
        Account { id: BOT, name: "Bot".into(), handle: "bot".into() }
    }

    fn pace(&self) -> Pace {
        Pace { interval: Duration::from_millis(300), message_length: 2000 }
    }

    fn is_manager(&self, _: ChannelRef, user: UserId) -> bool {
        self.state.lock().managers.contains(&user)
    }

    fn is_staff(&self, at: ChannelRef, user: UserId) -> bool {
        self.is_manager(at, user)
    }

    fn roles(&self, _: ChannelRef, user: UserId) -> Vec<RoleId> {
        self.state.lock().roles.get(&user).cloned().unwrap_or_default()
    }

    fn keeps_history(&self) -> bool {
        true
    }

    async fn history(
        &self,
        at: ChannelRef,
        before: Option<MessageId>,
    ) -> FrontResult<Vec<Message>> {
        self.call("history")?;
        let mut state = self.state.lock();
        let longest = state.longest_page.unwrap_or(100);
        let older = state
            .messages
            .entry(at.channel)
            .or_default()
            .range(..before.unwrap_or(MessageId(i64::MAX)));
        let mut page: Vec<_> =
            older.rev().take(longest).map(|(_, (message, _))| message.clone()).collect();
        page.reverse();
        Ok(page)
    }

    async fn exists(&self, at: ChannelRef, message: MessageId) -> FrontResult<bool> {
        self.call("exists").map(|()| self.message(at, message).is_some())
    }

    async fn typing(&self, _: ChannelRef) {
        let _ = self.call("typing");
    }

    async fn post(&self, at: ChannelRef, post: &Post) -> FrontResult<MessageId> {
        self.call("post")?;
        let held = self.state.lock().post_gate.take();
        if let Some((gate, false)) = &held {
            gate.pass().await;
        }
        let id = self.clock.fresh_id();
        self.show(at, id, post);
        if let Some((gate, true)) = &held {
            gate.pass().await;
        }
        match std::mem::take(&mut self.state.lock().loses_next_answer) {
            true => Err(FrontError::Refused(Phrase::new("shutting-down"))),
            false => Ok(id),
        }
    }

    async fn edit(&self, at: ChannelRef, message: MessageId, post: &Post) -> FrontResult<()> {
        self.call("edit")?;
        self.message(at, message).ok_or(FrontError::Gone)?;
        self.show(at, message, post);
        Ok(())
    }

    async fn delete(&self, at: ChannelRef, message: MessageId) -> FrontResult<()> {
        self.call("delete")?;
        self.remove(at, message).then_some(()).ok_or(FrontError::Gone)
    }

    async fn is_seen_by(&self, at: ChannelRef, user: UserId) -> FrontResult<bool> {
        self.call("is_seen_by").map(|()| !self.state.lock().shut_out.contains(&(at.channel, user)))
    }

    async fn react(&self, _: ChannelRef, message: MessageId, emoji: &Emoji) -> FrontResult<()> {
        self.call("react").map(|()| self.state.lock().reactions.push((message, emoji.label())))
    }

    async fn set_profile(&self, _: ServerId, identity: &PostIdentity) -> FrontResult<()> {
        self.call("dress").map(|()| self.state.lock().profile = Some(identity.clone()))
    }

    async fn download(&self, url: &str, _: u64) -> FrontResult<Bytes> {
        self.call("download")?;
        if self.state.lock().stalled_files.remove(url) {
            return std::future::pending().await;
        }
        self.state.lock().files.get(url).cloned().ok_or(FrontError::Gone)
    }
}
