//! What owners and members do.

use std::time::{Duration, SystemTime};

use serde_json::json;

use super::payloads::{emoji_json, merged};
use super::world::*;

impl World {
    /// Servers made one after another fall on consecutive shards, beginning with shard 0.
    pub fn add_guild(&mut self, name: &str) -> Id {
        let (id, bot_role) = ((720_720_000 + self.guilds.len() as u64) << 22, self.next_id());
        let roles = [(id, EVERYONE), (bot_role, MANAGE_WEBHOOKS)].into();
        let members = [(BOT, Member { roles: vec![bot_role], ..Member::default() })].into();
        self.guilds
            .insert(id, Guild { name: name.into(), roles, bot_role, members, ..Guild::default() });
        self.emit(Some(id), "GUILD_CREATE", &self.guild_json(id));
        id
    }

    /// Adds the bot to a server that has a system channel already. Gives both.
    pub fn invite_to(&mut self, name: &str) -> (Id, Id) {
        ["GUILD_CREATE", "CHANNEL_CREATE"].into_iter().for_each(|event| self.withhold(event));
        let guild = self.add_guild(name);
        let (_older, lobby) = (self.add_channel(guild, "chat"), self.add_channel(guild, "lobby"));
        self.guilds.get_mut(&guild).unwrap().system_channel = Some(lobby);
        ["GUILD_CREATE", "CHANNEL_CREATE"].into_iter().for_each(|event| self.release(event));
        self.emit(Some(guild), "GUILD_CREATE", &self.guild_json(guild));
        (guild, lobby)
    }

    pub fn add_role(&mut self, guild: Id, permissions: u64) -> Id {
        let id = self.next_id();
        self.set_role(guild, id, permissions);
        id
    }

    pub fn set_role(&mut self, guild: Id, id: Id, permissions: u64) {
        let before = self.guilds.get_mut(&guild).unwrap().roles.insert(id, permissions);
        let name = if before.is_some() { "GUILD_ROLE_UPDATE" } else { "GUILD_ROLE_CREATE" };
        self.emit(
            Some(guild),
            name,
            &json!({"guild_id": guild.to_string(), "role": self.role_json(guild, id)}),
        );
    }

    pub fn add_member(&mut self, guild: Id, name: &str, roles: &[Id]) -> Id {
        let id = self.next_id();
        self.users.insert(id, User { name: name.into(), locale: "en-US" });
        self.join(guild, id, roles);
        id
    }

    pub fn add_manager(&mut self, guild: Id, name: &str) -> Id {
        let role = self.add_role(guild, MANAGE_GUILD);
        self.add_member(guild, name, &[role])
    }

    /// Adds a user to a server, or changes their roles there.
    pub fn join(&mut self, guild: Id, user: Id, roles: &[Id]) {
        self.guilds.get_mut(&guild).unwrap().members.entry(user).or_default().roles = roles.into();
        // Without the Members intent, the bot hears only of itself.
        if user == BOT {
            let member =
                merged(self.whole_member_json(guild, user), json!({"guild_id": guild.to_string()}));
            self.emit(Some(guild), "GUILD_MEMBER_UPDATE", &member);
        }
    }

    /// Adds an emoji and a sticker of this name, and gives their ids.
    pub fn add_expressions(&mut self, guild: Id, name: &str) -> (Id, Id) {
        let (emoji, sticker) = (self.next_id(), self.next_id());
        let own = self.guilds.get_mut(&guild).unwrap();
        own.emojis.push((emoji, name.into()));
        own.stickers.push((sticker, name.into()));
        let all = self.expressions_json(guild);
        for (event, field) in
            [("GUILD_EMOJIS_UPDATE", "emojis"), ("GUILD_STICKERS_UPDATE", "stickers")]
        {
            self.emit(
                Some(guild),
                event,
                &json!({"guild_id": guild.to_string(), field: all[field]}),
            );
        }
        (emoji, sticker)
    }

    pub fn insert_channel(&mut self, id: Id, channel: Channel) -> Id {
        let event = if channel.parent.is_some() { "THREAD_CREATE" } else { "CHANNEL_CREATE" };
        let (guild, is_archived) = (channel.guild, channel.is_archived);
        self.channels.insert(id, channel);
        if let Some(guild) = guild {
            self.guilds.get_mut(&guild).unwrap().channels.push(id);
            if !is_archived {
                self.emit(Some(guild), event, &self.channel_json(id));
            }
        }
        id
    }

    pub fn add(&mut self, channel: Channel) -> Id {
        let id = self.next_id();
        self.insert_channel(id, channel)
    }

    pub fn add_channel(&mut self, guild: Id, name: &str) -> Id {
        self.add(Channel { name: name.into(), guild: Some(guild), ..Channel::default() })
    }

    pub fn add_dm(&mut self) -> Id {
        self.add(Channel { kind: Kind::Dm, ..Channel::default() })
    }

    /// A thread to change and then [`add`](Self::add).
    pub fn thread(&self, parent: Id, kind: Kind) -> Channel {
        let guild = self.guild_of(parent);
        Channel { name: "thread".into(), kind, guild, parent: Some(parent), ..Channel::default() }
    }

    pub fn add_thread(&mut self, parent: Id, kind: Kind) -> Id {
        self.add(self.thread(parent, kind))
    }

    /// Makes a thread of a message. It takes that message's id.
    pub fn start_thread(&mut self, parent: Id, starter: Id) -> Id {
        self.insert_channel(starter, self.thread(parent, Kind::Thread));
        let author = self.channels[&parent].messages[&starter].author;
        self.post(Message {
            channel: starter,
            author,
            kind: 21,
            reply_to: Some(starter),
            ..Message::default()
        });
        starter
    }

    /// A forum post is a thread whose first message has the thread's id.
    pub fn add_forum_post(&mut self, forum: Id, author: Id, text: &str) -> Id {
        let id = self.add_thread(forum, Kind::Thread);
        self.post(Message { id, ..self.draft(author, id, text) })
    }

    pub fn change_channel(&mut self, id: Id, change: impl FnOnce(&mut Channel)) {
        change(self.channels.get_mut(&id).unwrap());
        let event =
            if self.channels[&id].parent.is_some() { "THREAD_UPDATE" } else { "CHANNEL_UPDATE" };
        self.emit(self.guild_of(id), event, &self.channel_json(id));
    }

    pub fn overwrite(&mut self, channel: Id, holder: Id, allow: u64, deny: u64) {
        self.change_channel(channel, |it| it.overwrites.extend([(holder, (allow, deny))]));
    }

    pub fn delete_channel(&mut self, id: Id) {
        let event =
            if self.channels[&id].parent.is_some() { "THREAD_DELETE" } else { "CHANNEL_DELETE" };
        self.emit(self.guild_of(id), event, &self.channel_json(id));
        self.channels.retain(|own, channel| *own != id && channel.parent != Some(id));
    }

    pub fn draft(&self, author: Id, channel: Id, text: &str) -> Message {
        Message {
            author,
            channel,
            content: text.into(),
            pinged: self.named_in(text),
            ..Message::default()
        }
    }

    pub(super) fn named_in(&self, text: &str) -> Vec<Id> {
        let ids = text.split("<@").skip(1).filter_map(|it| it.split_once('>')?.0.parse().ok());
        ids.filter(|id| self.users.contains_key(id)).collect()
    }

    pub fn post(&mut self, mut message: Message) -> Id {
        if message.id == 0 {
            message.id = self.next_id();
        }
        self.announce("MESSAGE_CREATE", &message);
        let id = message.id;
        self.channels.get_mut(&message.channel).unwrap().messages.insert(id, message);
        id
    }

    pub fn say(&mut self, author: Id, channel: Id, text: &str) -> Id {
        self.post(self.draft(author, channel, text))
    }

    pub fn mention(&mut self, author: Id, channel: Id, text: &str) -> Id {
        self.say(author, channel, &format!("<@{BOT}> {text}"))
    }

    /// A message through another application's webhook, as a proxy bot sends it.
    pub fn proxy(&mut self, channel: Id, name: &str, text: &str) -> Id {
        let webhook = Some(Box::new(Disguise { name: name.into(), ..Disguise::default() }));
        self.post(Message { webhook, ..self.draft(7, channel, text) })
    }

    /// A message from `age` ago, which the bot can learn of only by fetching it.
    pub fn seed(&mut self, author: Id, channel: Id, text: &str, age: Duration) -> Id {
        self.seeded += 1;
        let id = Self::id_at(SystemTime::now() - age) + self.seeded % (1 << 21);
        let message = Message { id, ..self.draft(author, channel, text) };
        self.channels.get_mut(&channel).unwrap().messages.insert(id, message);
        id
    }

    pub(super) fn store_edit(&mut self, message: &Message) {
        self.announce("MESSAGE_UPDATE", message);
        self.channels
            .get_mut(&message.channel)
            .unwrap()
            .messages
            .insert(message.id, message.clone());
    }

    pub fn edit(&mut self, channel: Id, id: Id, text: &str) {
        let old = &self.channels[&channel].messages[&id];
        self.store_edit(&Message { content: text.into(), edits: old.edits + 1, ..old.clone() });
    }

    /// An edit reported the old way, with only the field that changed.
    pub fn edit_partially(&mut self, channel: Id, id: Id, text: &str) {
        self.channels.get_mut(&channel).unwrap().messages.get_mut(&id).unwrap().content =
            text.into();
        self.emit_in(channel, "MESSAGE_UPDATE", json!({"id": id.to_string(), "content": text}));
    }

    pub fn delete(&mut self, channel: Id, ids: &[Id]) {
        self.channels.get_mut(&channel).unwrap().messages.retain(|id, _| !ids.contains(id));
        match &Vec::from_iter(ids.iter().map(Id::to_string))[..] {
            [id] => self.emit_in(channel, "MESSAGE_DELETE", json!({"id": id})),
            ids => self.emit_in(channel, "MESSAGE_DELETE_BULK", json!({"ids": ids})),
        }
    }

    pub fn react(&mut self, user: Id, channel: Id, id: Id, emoji: &str) {
        let message = self.channels.get_mut(&channel).unwrap().messages.get_mut(&id).unwrap();
        message.reactions.push((emoji.into(), user));
        let fields = json!({"message_id": id.to_string(), "user_id": user.to_string(), "emoji": emoji_json(emoji), "burst": false, "type": 0});
        let member = self
            .guild_of(channel)
            .map(|guild| json!({"member": self.whole_member_json(guild, user)}));
        self.emit_in(channel, "MESSAGE_REACTION_ADD", merged(fields, member.into()));
    }

    pub fn clear_reactions(&mut self, channel: Id, id: Id) {
        self.channels.get_mut(&channel).unwrap().messages.get_mut(&id).unwrap().reactions.clear();
        self.emit_in(channel, "MESSAGE_REACTION_REMOVE_ALL", json!({"message_id": id.to_string()}));
    }

    /// A new member, of whom the bot hears only by the message in the system channel.
    pub fn let_in(&mut self, guild: Id, name: &str) -> Id {
        let author = self.add_member(guild, name, &[]);
        if let Some(channel) = self.guilds[&guild].system_channel {
            self.post(Message { channel, author, kind: 7, ..Message::default() });
        }
        author
    }

    pub fn upload(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Id {
        let id = self.next_id();
        self.files.insert(id, (name.into(), bytes.into()));
        id
    }

    pub fn announce(&mut self, event: &str, message: &Message) {
        if self.permissions(BOT, message.channel) != 0 {
            self.emit(self.guild_of(message.channel), event, &self.live_message_json(message));
        }
    }

    pub(super) fn emit_in(&mut self, channel: Id, event: &str, mut fields: serde_json::Value) {
        let guild = self.guild_of(channel);
        fields["channel_id"] = channel.to_string().into();
        if self.permissions(BOT, channel) != 0 {
            self.emit(
                guild,
                event,
                &merged(fields, guild.map(|id| json!({"guild_id": id.to_string()})).into()),
            );
        }
    }
}
