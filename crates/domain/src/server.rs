//! A server and its channels, as they are right now.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::audience::{Audience, ChannelLineage, Role};
use crate::{ChannelId, ExpressionId, Locale, ServerId};

/// The name of the terminal's server, which the playground may be the first to use.
pub const TERMINAL_NAME: &str = "Terminal";
/// Where a conversation in the terminal or the playground begins.
pub const FIRST_CHANNEL: &str = "general";

#[derive(Clone, Debug, Default)]
pub struct Server {
    pub id: ServerId,
    pub name: String,
    pub description: Option<String>,
    pub is_dm: bool,
    /// The language that the front reports. Discord says English of all but Community servers.
    pub locale: Locale,
    /// @everyone, whose id is the server's, is among them.
    pub roles: Vec<Role>,
    /// Its channels and the threads that the front knows of.
    pub channels: HashMap<ChannelId, Channel>,
    /// The custom emojis that the bot can use.
    pub emojis: Vec<Expression>,
    pub stickers: Vec<Expression>,
    /// Discord posts no message here when someone joins, so we never hear of it.
    pub hides_joins: bool,
}

/// A channel's id together with its server's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChannelRef {
    pub server: ServerId,
    pub channel: ChannelId,
}

/// A channel or a thread, as its front describes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Channel {
    pub id: ChannelId,
    pub name: String,
    pub topic: Option<String>,
    pub thread: Option<Thread>,
    /// `None` for a thread, which has its parent's. Also `None` where it is unknown; nothing
    /// crosses to or from such a channel.
    pub audience: Option<Audience>,
}

impl Channel {
    pub fn lineage(&self) -> ChannelLineage {
        ChannelLineage { channel: self.id, thread: self.thread }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thread {
    pub parent: ChannelId,
    pub private: bool,
}

/// A custom emoji or a sticker.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expression {
    pub id: ExpressionId,
    pub name: String,
    pub animated: bool,
    /// Where its picture is, if it has one.
    pub url: Option<String>,
}

impl ServerId {
    /// Stands in for a channel where a command concerns the whole server.
    pub fn as_a_whole(self) -> ChannelRef {
        ChannelRef { server: self, channel: ChannelId(0) }
    }
}
