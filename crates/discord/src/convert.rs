//! Discord's messages as ours.

use std::sync::Arc;

use serde_json::Value;
use tabane_domain::{Account, Attachment, Message, MessageId, Reaction, ServerId, Speaker, UserId};

use crate::cache::Cache;
use crate::cache::guild::Guild;
use crate::delivery::payload;
use crate::{quotes, wire};

pub struct Converter<'a> {
    pub cache: &'a Cache,
    pub server: ServerId,
    pub bot: &'a Account,
    pub application: UserId,
}

impl Converter<'_> {
    pub fn message(&self, mut source: wire::Message) -> Message {
        let referenced = source.referenced_message.take();
        let (id, channel) = (source.id, source.channel_id);
        if source.is_thread_starter()
            && let Some(starter) = referenced
        {
            // The copy is named after the thread, whatever id its source came with.
            return Message { id: MessageId(channel.0), ..self.message(*starter) }.into_thread();
        }
        let user = source.author.take().unwrap_or_default();
        let mut message = Message {
            id,
            channel,
            author: self.cache.account(self.server, &user, source.member.as_ref()),
            speaker: self.speaker(&source, &user),
            ..Message::default()
        };
        if !source.is_conversation() {
            return message;
        }
        if source.is_reply() {
            message.reply_to = source.message_reference.as_ref().and_then(|it| it.message_id);
            message.answered = referenced.map(|answered| Arc::new(self.message(*answered)));
        }
        let reaction = |it: &wire::Reaction| Reaction {
            emoji: it.emoji.label(),
            count: it.count,
            by: Vec::from_iter(it.me.then_some(self.bot.id)),
        };
        message.reactions = source.reactions.iter().map(reaction).collect();
        let mentioned =
            |user: &wire::User| self.cache.account(self.server, user, user.member.as_deref());
        message.mentions = source.mentions.iter().map(mentioned).collect();
        if message.speaker == Speaker::Webhook {
            message.reply_to = quotes::take(&mut source).or(message.reply_to);
        }
        message.text = take_contents(&mut source, &mut message);
        if let Some(wire::Snapshot { message: original }) = source.message_snapshots.first_mut() {
            // Whom the original mentions is left out: forwarding a mention addresses nobody.
            message.forwarded = Some(take_contents(original, &mut message));
        }
        self.read_role_mention(&mut message);
        if user.id == self.bot.id
            && let Some((name, text)) = payload::without_name(&message.text)
        {
            (message.author.name, message.text) = (name, text.to_owned());
        }
        message
    }

    fn speaker(&self, source: &wire::Message, author: &wire::User) -> Speaker {
        let is_ours = author.id == self.bot.id
            || source.webhook_id.is_some() && source.application_id == Some(self.application);
        let answers_command = source.interaction_metadata.is_some();

        if !source.is_conversation() || is_ours && source.is_notice() {
            Speaker::Notice
        } else if is_ours {
            Speaker::Ours
        } else if source.webhook_id.is_some() && !answers_command {
            Speaker::Webhook
        } else if author.bot {
            Speaker::Bot
        } else {
            Speaker::Member
        }
    }

    /// Counts a mention of the bot's role as one of the bot. Discord suggests both under the same
    /// name, and people pick either.
    fn read_role_mention(&self, message: &mut Message) {
        if !message.text.contains("<@&") {
            return;
        }
        let Some(Some(role)) = self.cache.read(self.server, Guild::managed_role) else { return };
        let (typed, bot) = (format!("<@&{role}>"), self.bot.id);
        // A role that may not be pinged is missing from `mention_roles`, so we go by the text.
        if message.text.contains(&typed) && message.mentions.iter().all(|it| it.id != bot) {
            message.mentions.push(self.bot.clone());
        }
        message.text = message.text.replace(&typed, &format!("<@{bot}>"));
    }
}

/// Moves the embeds, files and stickers of `source` into `message`, and gives its text.
fn take_contents(source: &mut wire::Message, message: &mut Message) -> String {
    let embeds = source.embeds.iter().flatten().map(embed_text);
    let embeds = embeds.chain(source.poll.iter().map(poll_text));
    message.embeds.extend(embeds.filter(|text| !text.is_empty()));
    message.attachments.extend(source.attachments.drain(..).map(attachment));
    message.stickers.extend(source.sticker_items.drain(..).map(|sticker| sticker.name));
    let mut lines = Vec::from_iter(source.content.take().filter(|text| !text.is_empty()));
    collect_displays(source.components.as_deref().unwrap_or_default(), &mut lines);
    lines.join("\n")
}

fn attachment(file: wire::Attachment) -> Attachment {
    let is_picture = match &file.content_type {
        Some(kind) => kind.starts_with("image/") && !kind.starts_with("image/svg"),
        None => file.width.is_some(),
    };
    Attachment {
        name: file.name(),
        size: file.size,
        is_picture,
        url: file.url,
        description: file.description,
    }
}

fn text_at<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    value.pointer(pointer)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

fn list_at<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn embed_text(embed: &Value) -> String {
    let own = |pointer| text_at(embed, pointer).map(str::to_owned);
    let field = |field: &Value| {
        let parts: Vec<_> =
            ["/name", "/value"].iter().filter_map(|it| text_at(field, it)).collect();
        parts.join(": ")
    };
    let head = ["/author/name", "/title", "/description"].into_iter().filter_map(own);
    let lines = head.chain(list_at(embed, "/fields").iter().map(field)).chain(own("/footer/text"));
    lines.collect::<Vec<_>>().join("\n")
}

fn poll_text(poll: &Value) -> String {
    let answers = list_at(poll, "/answers").iter().filter_map(|it| text_at(it, "/poll_media/text"));
    let question = format!("📊 {}", text_at(poll, "/question/text").unwrap_or_default());
    answers.fold(question, |text, answer| format!("{text}\n- {answer}"))
}

/// Collects the words of text displays, at any depth of containers. Other bots may keep all theirs
/// there.
fn collect_displays(components: &[Value], lines: &mut Vec<String>) {
    for component in components {
        lines.extend(text_at(component, "/content").map(str::to_owned));
        collect_displays(list_at(component, "/components"), lines);
    }
}

#[cfg(test)]
#[path = "convert_tests.rs"]
mod tests;
