//! The world's things as Discord writes them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::world::*;

const TIME: &str = "2026-01-01T00:00:00.000000+00:00";

pub fn merged(mut base: Value, more: Value) -> Value {
    let Value::Object(more) = more else { return base };
    base.as_object_mut().unwrap().extend(more);
    base
}

/// From the emoji itself, or `name:id`.
pub(super) fn emoji_json(emoji: &str) -> Value {
    let (name, id) = emoji.split_once(':').map_or((emoji, None), |(name, id)| (name, Some(id)));
    json!({"id": id, "name": name})
}

fn texts(ids: &[Id]) -> Vec<String> {
    ids.iter().map(Id::to_string).collect()
}

impl World {
    pub fn user_json(&self, id: Id) -> Value {
        let name = &self.users[&id].name;
        let (username, shown) =
            if id == BOT { (name.clone(), None) } else { (name.to_lowercase(), Some(name)) };
        json!({"id": id.to_string(), "username": username, "global_name": shown, "discriminator": "0", "avatar": null, "bot": id == BOT})
    }

    /// Without its `user`, as it comes beside a message's author.
    pub fn member_json(&self, guild: Id, user: Id) -> Option<Value> {
        let member = self.guilds[&guild].members.get(&user)?;
        Some(
            json!({"nick": member.nick, "roles": texts(&member.roles), "joined_at": TIME, "flags": 0}),
        )
    }

    pub fn whole_member_json(&self, guild: Id, user: Id) -> Value {
        merged(self.member_json(guild, user).unwrap(), json!({"user": self.user_json(user)}))
    }

    pub fn role_json(&self, guild: Id, id: Id) -> Value {
        let guild = &self.guilds[&guild];
        let tags = (id == guild.bot_role).then(|| json!({"tags": {"bot_id": BOT.to_string()}}));
        let permissions = guild.roles[&id].to_string();
        let role = json!({"id": id.to_string(), "name": "role", "permissions": permissions, "managed": tags.is_some()});
        merged(role, tags.into())
    }

    pub fn channel_json(&self, id: Id) -> Value {
        let channel = &self.channels[&id];
        let base = json!({"id": id.to_string(), "type": channel.kind as u8});
        let Some(guild) = channel.guild else { return base };
        let overwrite = |(holder, (allow, deny)): (&Id, &(u64, u64))| {
            let kind = u8::from(self.users.contains_key(holder));
            json!({"id": holder.to_string(), "type": kind, "allow": allow.to_string(), "deny": deny.to_string()})
        };
        let particular = match channel.parent {
            Some(parent) => json!({
                "parent_id": parent.to_string(),
                "thread_metadata": {"archived": channel.is_archived, "locked": false},
            }),
            None => json!({
                "parent_id": null,
                "topic": null,
                "nsfw": channel.nsfw,
                "permission_overwrites": Vec::from_iter(channel.overwrites.iter().map(overwrite)),
            }),
        };
        merged(
            merged(base, json!({"guild_id": guild.to_string(), "name": channel.name})),
            particular,
        )
    }

    pub fn expressions_json(&self, guild: Id) -> Value {
        let emoji = |(id, name): &(Id, String)| json!({"id": id.to_string(), "name": name, "roles": [], "available": true});
        let sticker = |(id, name): &(Id, String)| json!({"id": id.to_string(), "name": name, "format_type": 1});
        let guild = &self.guilds[&guild];
        json!({
            "emojis": Vec::from_iter(guild.emojis.iter().map(emoji)),
            "stickers": Vec::from_iter(guild.stickers.iter().map(sticker)),
        })
    }

    pub fn guild_json(&self, id: Id) -> Value {
        let guild = &self.guilds[&id];
        let listed = |threads: bool| {
            let is_listed = |id: &&Id| {
                self.channels
                    .get(id)
                    .is_some_and(|it| it.parent.is_some() == threads && !it.is_archived)
            };
            Vec::from_iter(guild.channels.iter().filter(is_listed).map(|id| self.channel_json(*id)))
        };
        let described = json!({
            "id": id.to_string(),
            "name": guild.name,
            "description": null,
            "preferred_locale": "en-US",
            "unavailable": false,
            "system_channel_id": guild.system_channel.map(|id| id.to_string()), "system_channel_flags": 0,
            "roles": Vec::from_iter(guild.roles.keys().map(|role| self.role_json(id, *role))),
            "members": [self.whole_member_json(id, BOT)],
            "channels": listed(false),
            "threads": listed(true),
        });
        merged(described, self.expressions_json(id))
    }

    pub fn file_json(&self, id: Id) -> Value {
        let (name, bytes) = &self.files[&id];
        let url = format!("http://{}/attachments/{id}/file?ex={}", self.origin, self.link_day);
        json!({"id": id.to_string(), "filename": name, "size": bytes.len(), "url": url, "proxy_url": url})
    }

    /// As REST gives it: with neither the guild nor any member.
    pub fn message_json(&self, message: &Message) -> Value {
        let mut json = self.bare_message_json(message);
        if let Some(target) = message.reply_to {
            let parent = self.channels[&message.channel].parent.filter(|_| message.kind == 21);
            let channel = parent.unwrap_or(message.channel);
            json["message_reference"] =
                json!({"message_id": target.to_string(), "channel_id": channel.to_string()});
            let target = self.channels[&channel].messages.get(&target);
            json["referenced_message"] = target.map(|it| self.bare_message_json(it)).into();
        }
        json
    }

    fn bare_message_json(&self, message: &Message) -> Value {
        let author = match &message.webhook {
            Some(look) => {
                json!({"id": message.author.to_string(), "username": look.name, "bot": true})
            }
            None => self.user_json(message.author),
        };
        let sticker = |id: &Id| json!({"id": id.to_string(), "name": "sticker", "format_type": 1});
        let mut json = json!({
            "id": message.id.to_string(),
            "channel_id": message.channel.to_string(),
            "type": message.kind,
            "flags": message.flags,
            "author": author,
            "content": message.content,
            "timestamp": TIME,
            "edited_timestamp": (message.edits > 0).then(|| format!("2026-01-01T00:00:00.{:06}+00:00", message.edits)),
            "mentions": Vec::from_iter(message.pinged.iter().map(|id| self.user_json(*id))),
            "mention_roles": [],
            "mention_everyone": message.pinged_crowd,
            "embeds": [],
            "components": message.components,
            "attachments": Vec::from_iter(message.files.iter().map(|id| self.file_json(*id))),
            "sticker_items": Vec::from_iter(message.stickers.iter().map(sticker)),
        });
        let emojis: BTreeSet<_> = message.reactions.iter().map(|it| &it.0).collect();
        let reaction = |emoji: &String| {
            let by: Vec<_> =
                message.reactions.iter().filter(|it| it.0 == *emoji).map(|it| it.1).collect();
            json!({"emoji": emoji_json(emoji), "count": by.len(), "me": by.contains(&BOT)})
        };
        if !emojis.is_empty() {
            json["reactions"] = emojis.into_iter().map(reaction).collect();
        }
        if let Some(look) = &message.webhook {
            json["webhook_id"] = message.author.to_string().into();
            json["application_id"] = if look.is_ours { APPLICATION } else { 1 }.to_string().into();
        }
        if message.answers_command {
            let application = APPLICATION.to_string();
            let marks = json!({"webhook_id": application, "application_id": application, "interaction_metadata": {"id": "1"}});
            json = merged(json, marks);
        }
        json
    }

    /// As the gateway gives it.
    pub fn live_message_json(&self, message: &Message) -> Value {
        let json = self.message_json(message);
        let Some(guild) = self.guild_of(message.channel).filter(|_| !message.is_private()) else {
            return json;
        };
        let member =
            self.member_json(guild, message.author).map(|member| json!({"member": member}));
        merged(merged(json, json!({"guild_id": guild.to_string()})), member.into())
    }
}
