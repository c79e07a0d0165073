//! Channels' webhooks.

use serde_json::{Value, json};

use super::messages::fits;
use super::rest::{INVALID_BODY, Input, Outcome, Refusal, ensure};
use super::world::*;

/// A picture given as a data URI.
pub fn avatar(body: &Value) -> Result<Option<String>, Refusal> {
    let uri = body["avatar"].as_str();
    ensure(
        uri.is_none_or(|uri| uri.starts_with("data:image/") && uri.contains(";base64,")),
        INVALID_BODY,
    )?;
    Ok(uri.map(str::to_owned))
}

fn name(value: &Value) -> Result<String, Refusal> {
    let name = value.as_str().unwrap_or("").trim();
    let lower = name.to_lowercase();
    let is_barred = ["clyde", "discord", "```"].iter().any(|it| lower.contains(it))
        || ["", "everyone", "here"].contains(&&*lower);
    ensure(fits(value, 80) && !is_barred, INVALID_BODY).map(|()| name.into())
}

fn look(body: &Value) -> Result<Disguise, Refusal> {
    Ok(Disguise { name: name(&body["name"])?, avatar: avatar(body)?, is_ours: true })
}

impl World {
    pub fn add_webhook(&mut self, channel: Id, look: Disguise) -> Id {
        let id = self.next_id();
        self.webhooks.insert(id, Webhook { channel, token: format!("secret-token-{id}"), look });
        self.emit_in(channel, "WEBHOOKS_UPDATE", json!({}));
        id
    }

    /// An admin moves a channel's webhooks to another, or deletes them.
    pub fn move_webhooks(&mut self, from: Id, to: Option<Id>) {
        self.webhooks.retain(|_, webhook| {
            webhook.channel != from || to.inspect(|to| webhook.channel = *to).is_some()
        });
        self.emit_in(from, "WEBHOOKS_UPDATE", json!({}));
    }

    fn webhook_json(&self, id: Id) -> Value {
        let Webhook { channel, token, look } = &self.webhooks[&id];
        let application = look.is_ours.then(|| APPLICATION.to_string());
        json!({"id": id.to_string(), "type": 1, "channel_id": channel.to_string(), "name": look.name, "application_id": application, "token": token})
    }

    pub(super) fn channel_webhooks(&mut self, channel: Id, input: &Input) -> Outcome {
        let here = self.webhooks.iter().filter(|(_, webhook)| webhook.channel == channel);
        if input.route.starts_with("GET") {
            return Ok(here.map(|(id, _)| self.webhook_json(*id)).collect());
        }
        ensure(here.count() < 15, (400, 30_007))?;
        let id = self.add_webhook(channel, look(&input.json)?);
        Ok(self.webhook_json(id))
    }

    pub(super) fn webhook_route(&mut self, input: &Input) -> Outcome {
        let id = input.id(0);
        let webhook = self.webhooks.get(&id).ok_or((404, 10_015))?.clone();
        ensure(input.blanks.get(1) == Some(&webhook.token), (401, 50_027))?;
        let thread = input.number("thread_id");
        let is_below = |thread| {
            self.channels.get(&thread).is_some_and(|it| it.parent == Some(webhook.channel))
        };
        ensure(thread.is_none_or(is_below), (400, 10_003))?;
        let channel = thread.unwrap_or(webhook.channel);
        if input.blanks.len() > 2 {
            ensure(self.message(channel, input.id(2))?.author == id, (404, 10_008))?;
        }
        match &*input.route {
            "PATCH webhooks/_/_" => {
                self.webhooks.insert(id, Webhook { look: look(&input.json)?, ..webhook });
                self.emit_in(channel, "WEBHOOKS_UPDATE", json!({}));
                Ok(self.webhook_json(id))
            }
            "POST webhooks/_/_" => {
                ensure(self.channels[&channel].kind != Kind::Forum, (400, 220_001))?;
                let (body, mut look) = (&input.json, webhook.look);
                ensure(
                    body["avatar_url"].as_str().is_none_or(|url| url.starts_with("http")),
                    INVALID_BODY,
                )?;
                if !body["username"].is_null() {
                    look.name = name(&body["username"])?;
                }
                let message = Message {
                    channel,
                    author: id,
                    webhook: Some(look.into()),
                    ..Message::default()
                };
                let made = self.create_message(message, body, &input.files)?;
                Ok(if input.parameter("wait") == Some("true") { made } else { Value::Null })
            }
            "PATCH webhooks/_/_/messages/_" => {
                self.edit_message(channel, input.id(2), &input.json, &input.files)
            }
            "DELETE webhooks/_/_/messages/_" => self.delete_message(channel, input.id(2)),
            _ => Err((404, 0)),
        }
    }
}
