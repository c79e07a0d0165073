//! The parts of Discord's JSON that we read.
//!
//! Nearly every field may be absent, and all others are skipped, so that a partial object or a
//! field that Discord adds or changes never costs us a whole event. Nor does an item of a
//! list that cannot be read.

use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use tabane_domain::{Account, ChannelId, ExpressionId, MessageId, RoleId, ServerId, UserId};
use twilight_model::guild::Permissions;

use crate::listed::{Listed, readable};

/// What Discord gives as the name of a channel that the bot cannot view.
const HIDDEN_NAME: &str = "___hidden___";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct User {
    pub id: UserId,
    pub username: String,
    pub global_name: Option<String>,
    pub bot: bool,
    /// Present on a mention that comes through the gateway.
    pub member: Option<Box<Member>>,
}

impl User {
    pub fn account(&self, nickname: Option<&str>) -> Account {
        let name = nickname.or(self.global_name.as_deref()).unwrap_or(&self.username);
        Account { id: self.id, name: name.to_owned(), handle: self.username.clone() }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Member {
    pub user: Option<User>,
    pub nick: Option<String>,
    pub roles: Vec<RoleId>,
    /// In an interaction: all that they may do in its channel.
    pub permissions: Bits,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Bits(pub u64);

impl Bits {
    pub fn permissions(self) -> Permissions {
        Permissions::from_bits_retain(self.0)
    }
}

impl<'de> Deserialize<'de> for Bits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Discord may pass 64 bits one day. Those that we know are the low ones.
        let bits: u128 = String::deserialize(deserializer)?.parse().map_err(D::Error::custom)?;
        Ok(Self(bits as u64))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Guild {
    pub id: ServerId,
    pub unavailable: Option<bool>,
    pub owner_id: Option<UserId>,
    pub name: String,
    pub description: Option<String>,
    pub preferred_locale: Option<String>,
    /// Where Discord says that someone has joined, unless the lowest of the flags is set.
    pub system_channel_id: Option<ChannelId>,
    pub system_channel_flags: u64,
    /// Without all of them, we cannot tell who reads what.
    pub roles: Listed<Role>,
    #[serde(deserialize_with = "readable")]
    pub emojis: Vec<Emoji>,
    #[serde(deserialize_with = "readable")]
    pub stickers: Vec<Sticker>,
    #[serde(deserialize_with = "readable")]
    pub members: Vec<Member>,
    #[serde(deserialize_with = "readable")]
    pub channels: Vec<Channel>,
    #[serde(deserialize_with = "readable")]
    pub threads: Vec<Channel>,
}

#[derive(Debug, Deserialize)]
pub struct Role {
    pub id: RoleId,
    #[serde(default)]
    pub name: String,
    pub permissions: Bits,
    pub tags: Option<RoleTags>,
}

#[derive(Debug, Deserialize)]
pub struct RoleTags {
    pub bot_id: Option<UserId>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Channel {
    pub id: ChannelId,
    pub guild_id: Option<ServerId>,
    #[serde(rename = "type")]
    pub kind: u32,
    #[serde(deserialize_with = "unless_hidden")]
    pub name: Option<String>,
    pub topic: Option<String>,
    pub nsfw: Option<bool>,
    pub parent_id: Option<ChannelId>,
    /// `None` in the partial channels of interactions.
    pub permission_overwrites: Option<Vec<Overwrite>>,
    pub thread_metadata: Option<ThreadMetadata>,
}

fn unless_hidden<'de, D: Deserializer<'de>>(name: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(name)?.filter(|name| name != HIDDEN_NAME))
}

/// A channel for people to read. One whose name we lack is a link, which Discord shows by name to
/// whoever may see it.
pub fn channel_label(id: ChannelId, name: Option<&str>) -> String {
    name.map_or_else(|| format!("<#{id}>"), |name| format!("#{name}"))
}

impl Channel {
    pub fn is_category(&self) -> bool {
        self.kind == 4
    }

    pub fn is_text(&self) -> bool {
        self.kind == 0
    }

    pub fn is_forum(&self) -> bool {
        matches!(self.kind, 15 | 16)
    }

    pub fn is_voice(&self) -> bool {
        matches!(self.kind, 2 | 13)
    }

    pub fn is_thread(&self) -> bool {
        matches!(self.kind, 10..=12)
    }

    pub fn is_private_thread(&self) -> bool {
        self.kind == 12
    }

    pub fn is_archived(&self) -> bool {
        self.thread_metadata.as_ref().is_some_and(|it| it.archived)
    }

    /// A thread's channel. A channel's own `parent_id` is its category.
    pub fn thread_parent(&self) -> Option<ChannelId> {
        self.parent_id.filter(|_| self.is_thread())
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ThreadMetadata {
    pub archived: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Overwrite {
    /// A role's id or a member's.
    pub id: RoleId,
    #[serde(rename = "type")]
    pub kind: u32,
    pub allow: Bits,
    pub deny: Bits,
}

impl Overwrite {
    pub fn member(&self) -> Option<UserId> {
        (self.kind != 0).then_some(UserId(self.id.0))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Emoji {
    pub id: ExpressionId,
    pub name: Option<String>,
    pub animated: bool,
    pub available: Option<bool>,
    pub roles: Vec<RoleId>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Sticker {
    pub id: ExpressionId,
    pub name: String,
    pub format_type: u32,
    pub available: Option<bool>,
}

pub mod flag {
    pub const NO_PREVIEWS: u64 = 1 << 2;
    pub const PRIVATE: u64 = 1 << 6;
    /// On a message of ours, the mark of a notice.
    pub const NO_NOTIFICATION: u64 = 1 << 12;
    pub const VOICE_MESSAGE: u64 = 1 << 13;
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: MessageId,
    pub channel_id: ChannelId,
    pub guild_id: Option<ServerId>,
    #[serde(rename = "type")]
    pub kind: u32,
    pub flags: u64,
    pub author: Option<User>,
    pub member: Option<Member>,
    pub webhook_id: Option<UserId>,
    pub application_id: Option<UserId>,
    pub interaction_metadata: Option<IgnoredAny>,
    pub content: Option<String>,
    /// In UTC and of one form, so that the texts sort as the times do.
    pub edited_timestamp: Option<String>,
    #[serde(deserialize_with = "readable")]
    pub mentions: Vec<User>,
    pub embeds: Option<Vec<Value>>,
    pub components: Option<Vec<Value>>,
    pub poll: Option<Value>,
    #[serde(deserialize_with = "readable")]
    pub attachments: Vec<Attachment>,
    #[serde(deserialize_with = "readable")]
    pub sticker_items: Vec<Sticker>,
    pub message_reference: Option<Reference>,
    pub referenced_message: Option<Box<Message>>,
    #[serde(deserialize_with = "readable")]
    pub message_snapshots: Vec<Snapshot>,
    #[serde(deserialize_with = "readable")]
    pub reactions: Vec<Reaction>,
    /// The thread that this message started.
    pub thread: Option<Channel>,
}

impl Message {
    pub fn is_conversation(&self) -> bool {
        matches!(self.kind, 0 | 19 | 20 | 23)
    }

    pub fn is_join(&self) -> bool {
        self.kind == 7
    }

    pub fn is_reply(&self) -> bool {
        self.kind == 19
    }

    /// An empty message atop a thread, which points to the one that started it.
    pub fn is_thread_starter(&self) -> bool {
        self.kind == 21
    }

    /// Whether a message of ours is no persona's speech.
    pub fn is_notice(&self) -> bool {
        self.interaction_metadata.is_some() || self.flags & flag::NO_NOTIFICATION != 0
    }

    /// Whether only the caller of a command sees it.
    pub fn is_private(&self) -> bool {
        self.flags & flag::PRIVATE != 0
    }

    pub fn is_whole(&self) -> bool {
        self.author.is_some() && self.content.is_some() && self.embeds.is_some()
    }
}

#[derive(Debug, Deserialize)]
pub struct Reaction {
    pub emoji: ReactionEmoji,
    pub count: u32,
    /// Whether the bot is among those who added it.
    #[serde(default)]
    pub me: bool,
}

#[derive(Debug, Deserialize)]
pub struct ReactionEmoji {
    id: Option<ExpressionId>,
    /// A custom one that has been deleted has none.
    name: Option<String>,
}

impl ReactionEmoji {
    pub fn label(&self) -> String {
        let name = self.name.as_deref().unwrap_or("emoji");
        if self.id.is_some() { format!(":{name}:") } else { name.to_owned() }
    }
}

#[derive(Debug, Deserialize)]
pub struct Reference {
    pub message_id: Option<MessageId>,
}

#[derive(Debug, Deserialize)]
pub struct Snapshot {
    pub message: Message,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub description: Option<String>,
    pub filename: String,
    /// The name as it was uploaded, less its extension, where Discord had to make it ASCII.
    pub title: Option<String>,
    pub size: u64,
    pub url: String,
    pub content_type: Option<String>,
    pub width: Option<u64>,
}

impl Attachment {
    pub fn name(&self) -> String {
        let Some(title) = self.title.as_deref().filter(|title| !title.is_empty()) else {
            return self.filename.clone();
        };
        let extension = self.filename.rfind('.').map_or("", |dot| &self.filename[dot..]);
        format!("{}{extension}", title.strip_suffix(extension).unwrap_or(title))
    }
}

/// The answer to `GET /gateway/bot`.
#[derive(Clone, Debug, Deserialize)]
pub struct Gateway {
    pub url: String,
    pub shards: u32,
    pub session_start_limit: SessionStartLimit,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct SessionStartLimit {
    pub total: u32,
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
    pub max_concurrency: u32,
}

#[derive(Deserialize)]
pub struct Ready {
    guilds: Vec<ReadyGuild>,
}

/// Only the id is read, since a server that is left out here counts as one that removed the bot.
#[derive(Deserialize)]
struct ReadyGuild {
    id: ServerId,
}

impl Ready {
    /// The shard's servers, which Discord describes one by one afterwards.
    pub fn servers(json: &str) -> Option<Vec<ServerId>> {
        let ready: Self = serde_json::from_str(json).ok()?;
        Some(ready.guilds.iter().map(|guild| guild.id).collect())
    }
}
