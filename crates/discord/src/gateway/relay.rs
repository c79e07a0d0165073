//! Passes gateway events to the engine, each channel's in the order in which they came.
//!
//! An event that needs a call to Discord first holds back the later ones of its own channel only.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use tabane_domain::{ChannelId, ChannelRef, MessageId, ReactionChange, ServerId, Speaker, UserId};
use tabane_engine::{Event, FrontError};

use crate::front::Discord;
use crate::wire;

/// The most steps that wait behind one slow call. Further new messages are left to the channel's
/// next fetch.
const MAX_WAITING: usize = 1_000;

pub struct Relay {
    discord: Arc<Discord>,
    notify: Box<dyn Fn(Event) + Send + Sync>,
    waiting: Mutex<HashMap<ChannelId, VecDeque<Step>>>,
}

enum Step {
    Emit(Box<Event>),
    /// Discord reported only a part of this edited message.
    Fetch(MessageId),
}

#[derive(Deserialize)]
struct Deletion {
    guild_id: Option<ServerId>,
    channel_id: ChannelId,
    id: Option<MessageId>,
    #[serde(default)]
    ids: Vec<MessageId>,
}

/// The fields of all the events about reactions.
#[derive(Deserialize)]
struct Reacting {
    guild_id: Option<ServerId>,
    channel_id: ChannelId,
    message_id: MessageId,
    user_id: Option<UserId>,
    emoji: Option<wire::ReactionEmoji>,
    member: Option<wire::Member>,
}

/// A DM is a server of its own, under its channel's id.
pub fn channel_ref(guild: Option<ServerId>, channel: ChannelId) -> ChannelRef {
    ChannelRef { server: guild.unwrap_or(ServerId(channel.0)), channel }
}

impl Relay {
    pub fn new(discord: Arc<Discord>, notify: impl Fn(Event) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { discord, notify: Box::new(notify), waiting: Mutex::default() })
    }

    pub fn pass(self: &Arc<Self>, name: &str, json: &str) {
        if let Err(error) = self.read(name, json) {
            // Only the column is logged, since serde's own words may quote a message's text.
            tracing::warn!(event = name, column = error.column(), "an event could not be read");
            self.discord.invalidate_audiences(name, json);
        }
    }

    fn read(self: &Arc<Self>, name: &str, json: &str) -> serde_json::Result<()> {
        match name {
            "MESSAGE_CREATE" => self.on_message(serde_json::from_str(json)?),
            "MESSAGE_UPDATE" => self.on_edit(serde_json::from_str(json)?),
            "MESSAGE_DELETE" | "MESSAGE_DELETE_BULK" => {
                self.on_deletion(serde_json::from_str(json)?)
            }
            _ if name.starts_with("MESSAGE_REACTION_") => {
                self.on_reaction(name, serde_json::from_str(json)?)
            }
            "GUILD_MEMBERS_CHUNK" => {
                self.discord.members.take_in(&self.discord.cache, serde_json::from_str(json)?)
            }
            "THREAD_CREATE" | "THREAD_UPDATE" => self.on_thread(serde_json::from_str(json)?),
            "CHANNEL_DELETE" | "THREAD_DELETE" => {
                let channel: wire::Channel = serde_json::from_str(json)?;
                // A DM that is closed still has its messages.
                if let Some(server) = channel.guild_id {
                    let at = ChannelRef { server, channel: channel.id };
                    self.discord.remove_channel(server, channel.id);
                    self.emit(at, Event::ChannelDeleted(at));
                }
            }
            _ => self.discord.update(name, json)?.into_iter().for_each(&self.notify),
        }
        Ok(())
    }

    /// Where a message is, unless it is none of the engine's business.
    fn locate(&self, message: &wire::Message) -> Option<ChannelRef> {
        // Private answers and thread starters are skipped. They come without a server's id even in
        // a server. A starter has had its turn in the channel, and comes with the thread's history.
        if message.is_private() || message.is_thread_starter() {
            return None;
        }
        let (at, cache) = (channel_ref(message.guild_id, message.channel_id), &self.discord.cache);
        if message.guild_id.is_some() {
            return cache.read(at.server, |_| at);
        }
        if cache.open_dm(at.channel) {
            (self.notify)(Event::Available(at.server));
        }
        Some(at)
    }

    fn on_message(self: &Arc<Self>, mut source: wire::Message) {
        let discord = &self.discord;
        discord.sent.observe(source.id);
        let Some(at) = self.locate(&source).filter(|_| discord.is_first_delivery(source.id)) else {
            return;
        };
        if let (Some(author), Some(member)) = (&source.author, &source.member) {
            discord.cache.note_roles(at.server, author.id, member);
        }
        if let Some(thread) = source.thread.take() {
            discord.cache.learn(at.server, &thread);
        }
        let webhook =
            source.webhook_id.filter(|_| source.application_id == Some(discord.application));
        if let Some(webhook) = webhook {
            discord.sent.record_echo(at.channel, webhook, source.id);
        }
        let has_joined = source.is_join() && source.author.as_ref().is_some_and(|it| !it.bot);
        let message = discord.convert(at.server, source);
        if has_joined {
            return (self.notify)(Event::Joined(at.server, message.author));
        }
        let mentions_bot = message.mentions.iter().any(|it| it.id == discord.bot.id);
        if mentions_bot && message.speaker == Speaker::Member {
            discord.starters.note_mention(&message);
            if self.thread_of(at, message.id).is_some_and(|thread| self.move_mention(at, thread)) {
                return;
            }
        }
        self.emit(at, Event::Created(at.server, message));
    }

    fn on_edit(self: &Arc<Self>, source: wire::Message) {
        let Some(at) = self.locate(&source) else { return };
        if source.is_whole() {
            if self.discord.is_latest_edit(&source) {
                self.emit(at, self.edit(at, source));
            }
        } else if source.content.is_some() || source.embeds.is_some() {
            self.take(at, Step::Fetch(source.id));
        }
    }

    fn edit(&self, at: ChannelRef, source: wire::Message) -> Event {
        let message = self.discord.convert(at.server, source);
        self.discord.starters.revise(at.channel, message.id, Some(&message));
        Event::Edited(at.server, message)
    }

    fn on_deletion(self: &Arc<Self>, Deletion { guild_id, channel_id, id, mut ids }: Deletion) {
        let at = channel_ref(guild_id, channel_id);
        ids.extend(id);
        for &id in &ids {
            // A late delivery of the message itself must not bring it back.
            self.discord.is_first_delivery(id);
            self.discord.starters.revise(at.channel, id, None);
        }
        self.emit(at, Event::Deleted(at, ids));
    }

    fn on_reaction(self: &Arc<Self>, name: &str, event: Reacting) {
        let (at, cache) = (channel_ref(event.guild_id, event.channel_id), &self.discord.cache);
        if let (Some(user), Some(member)) = (event.user_id, &event.member) {
            cache.note_roles(at.server, user, member);
        }
        let change = match (name, event.emoji.map(|emoji| emoji.label()), event.user_id) {
            ("MESSAGE_REACTION_ADD", Some(emoji), Some(by)) => ReactionChange::Added { emoji, by },
            ("MESSAGE_REACTION_REMOVE", Some(emoji), Some(by)) => {
                ReactionChange::Removed { emoji, by }
            }
            ("MESSAGE_REACTION_REMOVE_EMOJI" | "MESSAGE_REACTION_REMOVE_ALL", emoji, _) => {
                ReactionChange::Cleared(emoji)
            }
            _ => return,
        };
        if event.guild_id.is_none() && cache.open_dm(at.channel) {
            (self.notify)(Event::Available(at.server));
        }
        if event.guild_id.is_none()
            || cache.read(at.server, |guild| guild.channels.contains_key(&at.channel)) == Some(true)
        {
            self.emit(at, Event::Reacted(at, event.message_id, change));
        }
    }

    fn on_thread(self: &Arc<Self>, thread: wire::Channel) {
        let (Some(server), Some(parent)) = (thread.guild_id, thread.thread_parent()) else {
            return;
        };
        let (parent, at) =
            (ChannelRef { server, channel: parent }, ChannelRef { server, channel: thread.id });
        self.discord.update_thread(server, thread);
        if self.move_mention(parent, at) {
            self.emit(parent, Event::Moved(parent, MessageId(at.channel.0)));
        }
    }

    /// The thread that a message started, if we know of one.
    fn thread_of(&self, at: ChannelRef, message: MessageId) -> Option<ChannelRef> {
        let thread = ChannelRef { channel: message.thread(), ..at };
        (self.discord.cache.thread_parent(thread) == Some(at.channel)).then_some(thread)
    }

    fn move_mention(self: &Arc<Self>, parent: ChannelRef, thread: ChannelRef) -> bool {
        let starter = self.discord.starters.move_into(parent.channel, thread.channel);
        starter.map(|starter| self.emit(thread, Event::Created(thread.server, starter))).is_some()
    }

    fn emit(self: &Arc<Self>, at: ChannelRef, event: Event) {
        let is_behind = self.waiting.lock().contains_key(&at.channel);
        if is_behind || self.lacks_channel(at, &event) {
            self.take(at, Step::Emit(Box::new(event)));
        } else {
            (self.notify)(event);
        }
    }

    fn lacks_channel(&self, at: ChannelRef, event: &Event) -> bool {
        matches!(event, Event::Created(..) | Event::Edited(..)) && self.discord.cache.lacks(at)
    }

    fn take(self: &Arc<Self>, at: ChannelRef, step: Step) {
        let mut waiting = self.waiting.lock();
        let steps = waiting.entry(at.channel).or_insert_with(|| {
            tokio::spawn(Arc::clone(self).catch_up(at));
            VecDeque::new()
        });
        let is_new_message = matches!(&step, Step::Emit(it) if matches!(**it, Event::Created(..)));
        if steps.len() < MAX_WAITING || !is_new_message {
            steps.push_back(step);
        }
    }

    async fn catch_up(self: Arc<Self>, at: ChannelRef) {
        let warn = |error: FrontError| {
            if let FrontError::Refused(reason) = error {
                tracing::warn!(channel = at.channel.0, reason = reason.key(), "an event was lost");
            }
        };
        self.discord.look_up(at).await.unwrap_or_else(warn);
        while let Some(step) = self.next_step(at.channel) {
            let event = match step {
                Step::Emit(event) => Some(*event),
                Step::Fetch(id) => {
                    self.discord.fetch(at, id).await.map(|it| self.edit(at, it)).map_err(warn).ok()
                }
            };
            // Without its channel we cannot tell who may hear a message, or if it may be read at all.
            event.into_iter().filter(|it| !self.lacks_channel(at, it)).for_each(&self.notify);
        }
    }

    fn next_step(&self, channel: ChannelId) -> Option<Step> {
        let mut waiting = self.waiting.lock();
        let step = waiting.get_mut(&channel)?.pop_front();
        if step.is_none() {
            waiting.remove(&channel);
        }
        step
    }
}
