//! One server as the gateway has described it, and what follows from that for the bot.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use tabane_domain::audience::{Audience, Holder, Overwrite, Role};
use tabane_domain::{
    Channel, ChannelId, Expression, Locale, RoleId, Server, ServerId, Thread, UserId,
};
use twilight_model::guild::Permissions;

use crate::wire;

pub struct Guild {
    id: ServerId,
    bot: UserId,
    owner: Option<UserId>,
    name: String,
    description: Option<String>,
    locale: Locale,
    system_channel: Option<ChannelId>,
    hides_joins: bool,
    pub roles: Vec<wire::Role>,
    pub own_roles: Vec<RoleId>,
    pub channels: HashMap<ChannelId, wire::Channel>,
    pub emojis: Vec<wire::Emoji>,
    pub stickers: Vec<wire::Sticker>,
    /// A change of roles or overwrites could not be read, so we no longer know who reads what.
    pub has_unknown_audiences: bool,
    /// The server as the engine sees it, built when a turn first asks for it after a change.
    view: OnceLock<Arc<Server>>,
}

impl Guild {
    pub fn new(mut guild: wire::Guild, bot: UserId) -> Self {
        let is_own = |member: &wire::Member| member.user.as_ref().is_some_and(|it| it.id == bot);
        let own = guild.members.drain(..).find(is_own);
        let channels = guild.channels.drain(..).chain(guild.threads.drain(..));
        let mut new = Self {
            id: guild.id,
            bot,
            owner: None,
            name: String::new(),
            description: None,
            locale: Locale::default(),
            system_channel: None,
            hides_joins: false,
            channels: channels.filter(|it| !it.is_category()).map(|it| (it.id, it)).collect(),
            roles: std::mem::take(&mut guild.roles),
            own_roles: own.map(|member| member.roles).unwrap_or_default(),
            emojis: std::mem::take(&mut guild.emojis),
            stickers: std::mem::take(&mut guild.stickers),
            has_unknown_audiences: false,
            view: OnceLock::new(),
        };
        new.describe(guild);
        new
    }

    pub fn describe(&mut self, guild: wire::Guild) {
        self.has_unknown_audiences |= guild.roles.has_gaps;
        self.name = guild.name;
        self.owner = guild.owner_id;
        self.system_channel = guild.system_channel_id;
        self.hides_joins = guild.system_channel_flags & 1 != 0;
        self.description = guild.description.filter(|text| !text.is_empty());
        self.locale = Locale::from_tag(&guild.preferred_locale.unwrap_or_default());
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn drop_view(&mut self) {
        self.view.take();
    }

    pub fn view(&self) -> Arc<Server> {
        Arc::clone(self.view.get_or_init(|| Arc::new(self.build_view())))
    }

    /// The role that Discord made for the bot, which no person can hold.
    pub fn managed_role(&self) -> Option<RoleId> {
        let is_own =
            |role: &&wire::Role| role.tags.as_ref().and_then(|it| it.bot_id) == Some(self.bot);
        self.roles.iter().find(is_own).map(|role| role.id)
    }

    /// What the bot may do before any channel's overwrites.
    pub fn base_permissions(&self) -> Permissions {
        self.granted(&self.own_roles)
    }

    pub fn is_managed_by(&self, user: UserId, roles: &[RoleId]) -> bool {
        self.owner == Some(user) || self.granted(roles).contains(Permissions::MANAGE_GUILD)
    }

    pub fn is_moderated_by(&self, user: UserId, roles: &[RoleId]) -> bool {
        let powers = Permissions::KICK_MEMBERS
            | Permissions::BAN_MEMBERS
            | Permissions::MODERATE_MEMBERS
            | Permissions::MANAGE_MESSAGES;
        // What everyone may do sets nobody apart.
        self.is_managed_by(user, roles)
            || (self.granted(roles) - self.granted(&[])).intersects(powers)
    }

    /// What the bot may do in a channel, or `None` if we do not know the channel.
    pub fn permissions(&self, channel: ChannelId) -> Option<Permissions> {
        self.permissions_of(Some(self.bot), &self.own_roles, channel)
    }

    /// What a member may do in a channel, or `None` if we cannot tell.
    pub fn member_permissions(
        &self,
        user: UserId,
        roles: &[RoleId],
        channel: ChannelId,
    ) -> Option<Permissions> {
        match self.owner == Some(user) {
            true => Some(Permissions::all()),
            false => self
                .permissions_of(Some(user), roles, channel)
                .filter(|_| !self.has_unknown_audiences),
        }
    }

    /// Where the bot can greet the server: its system channel, or else the oldest in which everyone talks.
    pub fn entrance(&self) -> Option<ChannelId> {
        let may_send = |held: Option<Permissions>| {
            held.is_some_and(|it| it.contains(Permissions::SEND_MESSAGES))
        };
        let open = self
            .channels
            .values()
            .filter(|it| it.is_text() && may_send(self.permissions(it.id)))
            .map(|it| it.id);
        open.min_by_key(|&id| {
            (Some(id) != self.system_channel, !may_send(self.common_permissions(id)), id)
        })
    }

    /// What a member without roles may do in a channel.
    pub fn common_permissions(&self, channel: ChannelId) -> Option<Permissions> {
        self.permissions_of(None, &[], channel)
    }

    pub fn needed_to_send(&self, channel: ChannelId) -> Permissions {
        let is_thread = self.channels.get(&channel).is_some_and(wire::Channel::is_thread);
        if is_thread { Permissions::SEND_MESSAGES_IN_THREADS } else { Permissions::SEND_MESSAGES }
    }

    pub fn needed_to_read(&self, channel: ChannelId) -> Permissions {
        let mut needed = Permissions::READ_MESSAGE_HISTORY;
        let is_voice = self.channels.get(&channel).is_some_and(wire::Channel::is_voice);
        needed.set(Permissions::CONNECT, is_voice);
        needed
    }

    pub fn may_read(&self, channel: ChannelId) -> bool {
        self.permissions(channel).is_some_and(|held| held.contains(self.needed_to_read(channel)))
    }

    fn granted(&self, roles: &[RoleId]) -> Permissions {
        let held = self.roles.iter().filter(|it| it.id.0 == self.id.0 || roles.contains(&it.id));
        let granted: Permissions = held.map(|role| role.permissions.permissions()).collect();
        if granted.contains(Permissions::ADMINISTRATOR) { Permissions::all() } else { granted }
    }

    fn permissions_of(
        &self,
        member: Option<UserId>,
        roles: &[RoleId],
        channel: ChannelId,
    ) -> Option<Permissions> {
        let parent = self.channels.get(&channel)?.thread_parent().unwrap_or(channel);
        let overwrites = self.channels.get(&parent)?.permission_overwrites.as_ref()?;
        let mut held = self.granted(roles);
        if held.contains(Permissions::ADMINISTRATOR) {
            return Some(held);
        }
        let step_of = |overwrite: &wire::Overwrite| match overwrite.member() {
            None if overwrite.id.0 == self.id.0 => Some(0),
            None => roles.contains(&overwrite.id).then_some(1),
            own => (own == member).then_some(2),
        };
        for step in 0..3 {
            let these = || overwrites.iter().filter(|it| step_of(it) == Some(step));
            held.remove(these().map(|it| it.deny.permissions()).collect());
            held.insert(these().map(|it| it.allow.permissions()).collect());
        }
        Some(if held.contains(Permissions::VIEW_CHANNEL) { held } else { Permissions::empty() })
    }

    fn build_view(&self) -> Server {
        let managed = self.managed_role();
        let roles = self.roles.iter().filter(|role| Some(role.id) != managed);
        let convert = |channel: &wire::Channel| Channel {
            id: channel.id,
            name: channel.name.clone().unwrap_or_else(|| channel.id.to_string()),
            topic: channel.topic.clone().filter(|topic| !topic.is_empty()),
            thread: (channel.thread_parent())
                .map(|parent| Thread { parent, private: channel.is_private_thread() }),
            audience: self.audience(channel, managed),
        };
        Server {
            id: self.id,
            name: self.name.clone(),
            description: self.description.clone(),
            is_dm: false,
            hides_joins: self.hides_joins
                || self
                    .system_channel
                    .and_then(|it| self.permissions(it))
                    .is_none_or(|held| held.is_empty()),
            locale: self.locale,
            roles: roles
                .map(|it| Role {
                    id: it.id,
                    name: it.name.clone(),
                    permissions: it.permissions.0,
                    is_for_bot: it.tags.as_ref().is_some_and(|tags| tags.bot_id.is_some()),
                })
                .collect(),
            channels: self
                .channels
                .values()
                .map(|channel| (channel.id, convert(channel)))
                .collect(),
            emojis: self.emojis.iter().filter_map(|emoji| self.usable_emoji(emoji)).collect(),
            stickers: self.stickers.iter().filter_map(usable_sticker).collect(),
        }
    }

    /// Who can read a channel, without the bot's own overwrite and role: the bot is no audience,
    /// and counting it would keep apart two channels that the same people read.
    fn audience(&self, channel: &wire::Channel, managed: Option<RoleId>) -> Option<Audience> {
        if self.has_unknown_audiences || channel.is_thread() {
            return None;
        }
        let overwrite = |it: &wire::Overwrite| {
            let holder = match it.member() {
                Some(member) => (member != self.bot).then_some(Holder::Member(member))?,
                None => (Some(it.id) != managed).then_some(Holder::Role(it.id))?,
            };
            Some(Overwrite { holder, allow: it.allow.0, deny: it.deny.0 })
        };
        Some(Audience {
            overwrites: channel
                .permission_overwrites
                .iter()
                .flatten()
                .filter_map(overwrite)
                .collect(),
            age_restricted: channel.nsfw.unwrap_or(false),
            voice: channel.is_voice(),
            shuts_out_bot: !self.may_read(channel.id),
        })
    }

    fn usable_emoji(&self, emoji: &wire::Emoji) -> Option<Expression> {
        let is_held = |role: &RoleId| role.0 == self.id.0 || self.own_roles.contains(role);
        let is_allowed = emoji.roles.is_empty() || emoji.roles.iter().any(is_held);
        let name = emoji.name.clone().filter(|_| is_allowed && emoji.available != Some(false))?;
        let url = Some(format!("https://cdn.discordapp.com/emojis/{}.png", emoji.id));
        Some(Expression { id: emoji.id, name, animated: emoji.animated, url })
    }
}

fn usable_sticker(sticker: &wire::Sticker) -> Option<Expression> {
    let (id, name) = (sticker.id, sticker.name.clone());
    let url = match sticker.format_type {
        1 | 2 => Some(format!("https://cdn.discordapp.com/stickers/{id}.png")),
        4 => Some(format!("https://media.discordapp.net/stickers/{id}.gif")),
        _ => None,
    };
    let animated = sticker.format_type != 1;
    (sticker.available != Some(false)).then_some(Expression { id, name, animated, url })
}

#[cfg(test)]
#[path = "guild_tests.rs"]
mod tests;
