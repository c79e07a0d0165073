//! Applies the gateway's news of servers, roles, channels and threads to the cache.

use serde::Deserialize;
use tabane_domain::{ChannelId, ChannelRef, RoleId, ServerId};
use tabane_engine::Event;

use super::guild::Guild;
use crate::front::Discord;
use crate::listed::Listed;
use crate::wire;

/// The fields of all the events that carry a part of a server.
#[derive(Deserialize)]
struct Part {
    guild_id: ServerId,
    role: Option<wire::Role>,
    role_id: Option<RoleId>,
    user: Option<wire::User>,
    roles: Option<Vec<RoleId>>,
    emojis: Option<Listed<wire::Emoji>>,
    stickers: Option<Listed<wire::Sticker>>,
    threads: Option<Listed<wire::Channel>>,
    channel_id: Option<ChannelId>,
}

impl Discord {
    /// Applies an event to the cache, and gives what the engine needs to hear of it. Events of
    /// other kinds are ignored.
    pub fn update(&self, name: &str, json: &str) -> serde_json::Result<Option<Event>> {
        Ok(match name {
            "GUILD_CREATE" => self.join(serde_json::from_str(json)?),
            "GUILD_DELETE" => self.leave(&serde_json::from_str(json)?),
            "GUILD_UPDATE" => {
                let mut news: wire::Guild = serde_json::from_str(json)?;
                self.change_permissions(news.id, |guild| {
                    if !news.roles.is_empty() {
                        guild.roles = std::mem::take(&mut news.roles);
                    }
                    guild.describe(news);
                })
            }
            "CHANNEL_CREATE" | "CHANNEL_UPDATE" => {
                let channel: wire::Channel = serde_json::from_str(json)?;
                let server = channel.guild_id.filter(|_| !channel.is_category());
                server.and_then(|id| {
                    self.change_permissions(id, |it| drop(it.channels.insert(channel.id, channel)))
                })
            }
            "GUILD_ROLE_CREATE" | "GUILD_ROLE_UPDATE" | "GUILD_ROLE_DELETE" => {
                let Part { guild_id, role, role_id, .. } = serde_json::from_str(json)?;
                let id = role.as_ref().map(|role| role.id).or(role_id);
                self.change_permissions(guild_id, |guild| {
                    guild.roles.retain(|role| Some(role.id) != id);
                    guild.roles.extend(role);
                })
            }
            "GUILD_MEMBER_UPDATE" => {
                let Part { guild_id, user, roles, .. } = serde_json::from_str(json)?;
                let own = roles.filter(|_| user.is_some_and(|user| user.id == self.bot.id));
                own.and_then(|roles| {
                    self.change_permissions(guild_id, |guild| guild.own_roles = roles)
                })
            }
            "GUILD_EMOJIS_UPDATE" | "GUILD_STICKERS_UPDATE" | "THREAD_LIST_SYNC" => {
                let Part { guild_id, emojis, stickers, threads, .. } = serde_json::from_str(json)?;
                self.cache.change(guild_id, |guild| {
                    emojis.into_iter().for_each(|all| guild.emojis = all.items);
                    stickers.into_iter().for_each(|all| guild.stickers = all.items);
                    let threads = threads.unwrap_or_default().items;
                    guild.channels.extend(threads.into_iter().map(|it| (it.id, it)));
                });
                None
            }
            "WEBHOOKS_UPDATE" => {
                let Part { channel_id, .. } = serde_json::from_str(json)?;
                self.webhooks.invalidate(channel_id.unwrap_or_default());
                None
            }
            _ => None,
        })
    }

    /// Caches a thread, or drops it if it is archived, since a busy forum would fill the cache.
    pub fn update_thread(&self, server: ServerId, thread: wire::Channel) {
        self.cache.change(server, |guild| match thread.is_archived() {
            true => guild.channels.remove(&thread.id),
            false => guild.channels.insert(thread.id, thread),
        });
    }

    pub fn remove_channel(&self, server: ServerId, id: ChannelId) {
        let stays = |it: &wire::Channel| it.id != id && it.thread_parent() != Some(id);
        self.cache.change(server, |guild| guild.channels.retain(|_, channel| stays(channel)));
    }

    /// Marks a server's audiences as unknown after an unreadable event that may have changed them.
    pub fn invalidate_audiences(&self, name: &str, json: &str) {
        #[derive(Deserialize)]
        struct Whose {
            guild_id: Option<ServerId>,
            id: Option<ServerId>,
        }
        let kinds = ["CHANNEL_", "GUILD_ROLE_", "GUILD_UPDATE", "GUILD_CREATE"];
        if kinds.iter().any(|kind| name.starts_with(kind))
            && let Ok(Whose { guild_id, id }) = serde_json::from_str(json)
        {
            self.cache
                .change(guild_id.or(id).unwrap_or_default(), |it| it.has_unknown_audiences = true);
        }
    }

    fn join(&self, news: wire::Guild) -> Option<Event> {
        if news.unavailable == Some(true) {
            return None;
        }
        let (id, guild) = (news.id, Guild::new(news, self.bot.id));
        guild.channels.keys().for_each(|channel| self.webhooks.invalidate(*channel));
        let entrance = guild.entrance().map(|channel| ChannelRef { server: id, channel });
        let is_new = self.cache.insert(id, guild);
        self.access.forget_refusals(id);
        Some(entrance.filter(|_| is_new).map_or(Event::Available(id), Event::Invited))
    }

    fn leave(&self, news: &wire::Guild) -> Option<Event> {
        if news.unavailable == Some(true) {
            return None;
        }
        self.cache.retain(|id| id != news.id);
        Some(Event::Removed(news.id))
    }

    /// Makes a change that may alter what the bot is allowed. Where that lets it back into a
    /// channel, it has missed the edits and deletions there, as after an outage.
    fn change_permissions(
        &self,
        server: ServerId,
        change: impl FnOnce(&mut Guild),
    ) -> Option<Event> {
        let is_let_back_in = self.cache.change(server, |guild| {
            let shut: Vec<_> =
                guild.channels.keys().copied().filter(|id| !guild.may_read(*id)).collect();
            change(guild);
            shut.into_iter().any(|id| guild.may_read(id))
        })?;
        self.access.forget_refusals(server);
        is_let_back_in.then_some(Event::Available(server))
    }
}
