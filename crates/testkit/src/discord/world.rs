//! Everything that exists on this Discord, and who may do what there.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::net::SocketAddr;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use super::gateway::Session;
use super::interactions::Interaction;
use super::rest::{Call, Fault};

pub type Id = u64;

pub const TOKEN: &str = "MTAw.mock.bot-token";
pub const BOT: Id = 900_000_000_000_000_001;
/// Differs from the bot's own id, as it does for old bots.
pub const APPLICATION: Id = 900_000_000_000_000_002;

pub const ADMINISTRATOR: u64 = 1 << 3;
pub const MANAGE_GUILD: u64 = 1 << 5;
pub const ADD_REACTIONS: u64 = 1 << 6;
pub const VIEW_CHANNEL: u64 = 1 << 10;
pub const SEND_MESSAGES: u64 = 1 << 11;
pub const MANAGE_MESSAGES: u64 = 1 << 13;
pub const VOICE_MESSAGE: u64 = 1 << 13;
pub const SEND_VOICE_MESSAGES: u64 = 1 << 46;
pub const ATTACH_FILES: u64 = 1 << 15;
pub const READ_HISTORY: u64 = 1 << 16;
pub const CHANGE_NICKNAME: u64 = 1 << 26;
pub const MANAGE_WEBHOOKS: u64 = 1 << 29;
pub const SEND_IN_THREADS: u64 = 1 << 38;
pub const EVERYONE: u64 = ADD_REACTIONS
    | VIEW_CHANNEL
    | SEND_MESSAGES
    | ATTACH_FILES
    | READ_HISTORY
    | CHANGE_NICKNAME
    | SEND_IN_THREADS;

pub const EPHEMERAL: u64 = 1 << 6;
pub const LOADING: u64 = 1 << 7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Text = 0,
    Dm = 1,
    Thread = 11,
    PrivateThread = 12,
    Forum = 15,
}

#[derive(Default)]
pub struct User {
    pub name: String,
    pub locale: &'static str,
}

#[derive(Clone, Default)]
pub struct Member {
    pub roles: Vec<Id>,
    pub nick: Option<String>,
    pub avatar: Option<String>,
}

#[derive(Default)]
pub struct Guild {
    pub name: String,
    /// Each with its permissions. @everyone has the guild's id.
    pub roles: BTreeMap<Id, u64>,
    pub bot_role: Id,
    pub members: HashMap<Id, Member>,
    pub channels: Vec<Id>,
    pub system_channel: Option<Id>,
    pub emojis: Vec<(Id, String)>,
    pub stickers: Vec<(Id, String)>,
}

#[derive(Default)]
pub struct Channel {
    pub name: String,
    pub kind: Kind,
    pub guild: Option<Id>,
    pub parent: Option<Id>,
    pub nsfw: bool,
    /// The gateway says nothing of an archived thread.
    pub is_archived: bool,
    /// Those who are in a private thread.
    pub thread_members: Vec<Id>,
    /// What a role or member is allowed, and denied.
    pub overwrites: BTreeMap<Id, (u64, u64)>,
    pub messages: BTreeMap<Id, Message>,
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub id: Id,
    pub channel: Id,
    pub kind: u8,
    pub flags: u64,
    pub author: Id,
    pub content: String,
    pub webhook: Option<Box<Disguise>>,
    pub answers_command: bool,
    pub reply_to: Option<Id>,
    pub nonce: Option<String>,
    /// Everyone whom it notified, in any of its versions.
    pub pinged: Vec<Id>,
    pub pinged_crowd: bool,
    pub components: Vec<Value>,
    pub files: Vec<Id>,
    pub stickers: Vec<Id>,
    pub edits: u32,
    /// Each emoji, with who added it.
    pub reactions: Vec<(String, Id)>,
}

impl Message {
    pub fn is_private(&self) -> bool {
        self.flags & EPHEMERAL != 0
    }

    pub fn buttons(&self) -> Vec<&Value> {
        self.components.iter().filter_map(|row| row["components"].as_array()).flatten().collect()
    }
}

/// How a webhook looked when it sent a message.
#[derive(Clone, Debug, Default)]
pub struct Disguise {
    pub name: String,
    pub avatar: Option<String>,
    pub is_ours: bool,
}

#[derive(Clone, Debug)]
pub struct Webhook {
    pub channel: Id,
    pub token: String,
    pub look: Disguise,
}

#[derive(Default)]
pub struct World {
    pub origin: String,
    pub users: HashMap<Id, User>,
    pub guilds: BTreeMap<Id, Guild>,
    pub channels: HashMap<Id, Channel>,
    pub webhooks: BTreeMap<Id, Webhook>,
    pub files: HashMap<Id, (String, Vec<u8>)>,
    /// Raising it expires the links to files that have been given out.
    pub link_day: u64,
    pub commands: Vec<Value>,
    pub interactions: HashMap<Id, Interaction>,

    pub has_content_intent: bool,
    pub recommended_shards: u64,
    pub identifies_left: u64,
    /// The shard and time of each identify.
    pub identifies: Vec<(u64, Instant)>,
    pub connections: usize,
    pub resumes: usize,
    pub sessions: Vec<Session>,

    /// A round trip to the REST API.
    pub delay: Duration,
    /// How many sends a channel takes in what time.
    pub send_limit: Option<(u32, Duration)>,
    /// For a test that is not about the three seconds in which an interaction must be answered.
    pub callback_time: Option<Duration>,
    /// For a test that cannot wait the 15 minutes for which an interaction's token lasts.
    pub token_life: Option<Duration>,
    /// Where the bot is sent for the gateway, if not here.
    pub gateway_url: Option<String>,
    pub calls: Vec<Call>,
    pub(super) faults: Vec<(&'static str, Fault)>,
    pub(super) send_windows: HashMap<Id, (Instant, u32)>,
    pub(super) muted_events: HashSet<&'static str>,
    pub(super) seeded: u64,
    last_id: Id,
}

impl World {
    pub(super) fn new(address: SocketAddr) -> Self {
        Self {
            origin: address.to_string(),
            users: HashMap::from([(BOT, User { name: "Tabane".into(), locale: "en-US" })]),
            has_content_intent: true,
            recommended_shards: 1,
            identifies_left: 1_000,
            ..Self::default()
        }
    }

    pub fn id_at(time: SystemTime) -> Id {
        let millis = time.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_millis() as u64;
        (millis - 1_420_070_400_000) << 22
    }

    pub fn next_id(&mut self) -> Id {
        self.last_id = Self::id_at(SystemTime::now()).max(self.last_id + 1);
        self.last_id
    }

    pub fn guild_of(&self, channel: Id) -> Option<Id> {
        self.channels[&channel].guild
    }

    pub fn permissions(&self, user: Id, channel: Id) -> u64 {
        let channel = &self.channels[&self.channels[&channel].parent.unwrap_or(channel)];
        let Some(id) = channel.guild else { return EVERYONE | SEND_VOICE_MESSAGES };
        let guild = &self.guilds[&id];
        let Some(Member { roles, .. }) = guild.members.get(&user) else { return 0 };
        let mut held = roles.iter().fold(guild.roles[&id], |held, role| held | guild.roles[role]);
        if held & ADMINISTRATOR != 0 {
            return u64::MAX;
        }
        for holders in [&[id], &roles[..], &[user]] {
            let overwrites = holders.iter().filter_map(|holder| channel.overwrites.get(holder));
            let (allow, deny) = overwrites.fold((0, 0), |all, it| (all.0 | it.0, all.1 | it.1));
            held = held & !deny | allow;
        }
        if held & VIEW_CHANNEL == 0 { 0 } else { held }
    }

    /// What the bot and its webhooks have said in a channel for all to see, oldest first.
    pub fn ours(&self, channel: Id) -> Vec<Message> {
        let is_ours =
            |it: &&Message| it.author == BOT || it.webhook.as_ref().is_some_and(|it| it.is_ours);
        let all = self.channels[&channel].messages.values();
        all.filter(is_ours).filter(|it| !it.is_private()).cloned().collect()
    }

    pub fn texts(&self, channel: Id) -> Vec<String> {
        self.ours(channel).into_iter().map(|message| message.content).collect()
    }

    pub fn file(&self, message: &Message) -> &[u8] {
        &self.files[&message.files[0]].1
    }
}
