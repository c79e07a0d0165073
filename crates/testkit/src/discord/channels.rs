//! The routes under `channels/`.

use serde_json::Value;

use super::messages::{fits, id, list};
use super::rest::{INVALID_BODY, Input, Outcome, Refusal, ensure};
use super::world::*;

impl World {
    pub(super) fn channel_route(&mut self, input: &Input) -> Outcome {
        let channel = input.id(0);
        ensure(self.channels.contains_key(&channel), (404, 10_003))?;
        let held = self.permissions(BOT, channel);
        ensure(held != 0, (403, 50_001))?;
        let need = |permission| ensure(held & permission == permission, (403, 50_013));
        let sending =
            if self.channels[&channel].parent.is_some() { SEND_IN_THREADS } else { SEND_MESSAGES };
        let is_own = |world: &Self| world.message(channel, input.id(1)).map(|it| it.author == BOT);
        match &*input.route {
            "GET channels/_" => Ok(self.channel_json(channel)),
            "POST channels/_/typing" => need(sending).map(|()| Value::Null),
            "GET channels/_/messages" if held & READ_HISTORY == 0 => Ok(Value::Array(vec![])),
            "GET channels/_/messages" => self.history(channel, input),
            "POST channels/_/messages" => {
                need(sending | if input.files.is_empty() { 0 } else { ATTACH_FILES })?;
                if input.json["flags"].as_u64().is_some_and(|flags| flags & VOICE_MESSAGE != 0) {
                    ensure(held & SEND_VOICE_MESSAGES != 0, (400, 50_173))?;
                    check_voice_message(input)?;
                }
                self.send(channel, input, held)
            }
            "GET channels/_/messages/_" => {
                need(READ_HISTORY)?;
                Ok(self.message_json(self.message(channel, input.id(1))?))
            }
            "PATCH channels/_/messages/_" => {
                ensure(is_own(self)?, (403, 50_005))?;
                self.edit_message(channel, input.id(1), &input.json, &input.files)
            }
            "DELETE channels/_/messages/_" => {
                need(if is_own(self)? { 0 } else { MANAGE_MESSAGES })?;
                self.delete_message(channel, input.id(1))
            }
            "PUT channels/_/messages/_/reactions/_/@me" => {
                need(ADD_REACTIONS | READ_HISTORY)?;
                self.message(channel, input.id(1))?;
                let emoji =
                    percent_encoding::percent_decode_str(&input.blanks[2]).decode_utf8_lossy();
                let known =
                    self.guild_of(channel).map_or(&[][..], |guild| &self.guilds[&guild].emojis);
                let is_custom = known.iter().any(|(id, name)| emoji == format!("{name}:{id}"));
                ensure(is_custom || !emoji.is_ascii(), (400, 10_014))?;
                self.react(BOT, channel, input.id(1), &emoji);
                Ok(Value::Null)
            }
            "GET channels/_/thread-members/_" => {
                ensure(
                    self.channels[&channel].thread_members.contains(&input.id(1)),
                    (404, 10_007),
                )?;
                Ok(
                    serde_json::json!({"id": channel.to_string(), "user_id": input.blanks[1], "flags": 0}),
                )
            }
            "GET channels/_/webhooks" | "POST channels/_/webhooks" => {
                need(MANAGE_WEBHOOKS)?;
                ensure(
                    matches!(self.channels[&channel].kind, Kind::Text | Kind::Forum),
                    (400, 50_024),
                )?;
                self.channel_webhooks(channel, input)
            }
            _ => Err((404, 0)),
        }
    }

    fn history(&self, channel: Id, input: &Input) -> Outcome {
        let limit = input.number("limit").unwrap_or(50);
        ensure((1..=100).contains(&limit), INVALID_BODY)?;
        let older =
            self.channels[&channel].messages.range(..input.number("before").unwrap_or(Id::MAX));
        let shown = older.rev().map(|(_, message)| message).filter(|message| !message.is_private());
        Ok(shown.take(limit as usize).map(|message| self.message_json(message)).collect())
    }

    fn send(&mut self, id_of_channel: Id, input: &Input, held: u64) -> Outcome {
        let (channel, body) = (&self.channels[&id_of_channel], &input.json);
        ensure(channel.kind != Kind::Forum, (400, 40_058))?;
        ensure(body["nonce"].is_null() || fits(&body["nonce"], 25), INVALID_BODY)?;
        let nonce = body["nonce"].as_str().map(str::to_owned);
        let mut recent = channel.messages.values().rev().take(100);
        if body["enforce_nonce"] == true
            && let Some(first) = recent.find(|it| it.nonce.is_some() && it.nonce == nonce)
        {
            return Ok(self.message_json(first));
        }
        let mut message =
            Message { channel: id_of_channel, author: BOT, nonce, ..Message::default() };
        let reference = &body["message_reference"];
        if let Some(target) = id(&reference["message_id"]) {
            ensure(held & READ_HISTORY != 0, (403, 160_002))?;
            match channel.messages.get(&target) {
                Some(target) => {
                    ensure(matches!(target.kind, 0 | 19 | 20 | 23), INVALID_BODY)?;
                    (message.kind, message.reply_to) = (19, Some(target.id));
                    let pings = body["allowed_mentions"].is_null()
                        || body["allowed_mentions"]["replied_user"] == true;
                    message.pinged.extend(pings.then_some(target.author));
                }
                None => ensure(reference["fail_if_not_exists"] == false, INVALID_BODY)?,
            }
        }
        message.stickers = list(&body["sticker_ids"]).iter().filter_map(id).collect();
        let known = channel.guild.map_or(&[][..], |guild| &self.guilds[&guild].stickers);
        ensure(
            message.stickers.iter().all(|id| known.iter().any(|it| it.0 == *id)),
            (400, 50_081),
        )?;
        self.create_message(message, body, &input.files)
    }
}

fn check_voice_message(Input { json, files, has_audio, .. }: &Input) -> Result<(), Refusal> {
    let is_blank =
        |key: &str| json[key].is_null() || json[key] == "" || json[key] == serde_json::json!([]);
    ensure(
        ["content", "embeds", "components", "sticker_ids"].into_iter().all(is_blank),
        (400, 50_159),
    )?;
    ensure(files.len() == 1 && *has_audio, (400, 50_160))?;
    let attachment = &json["attachments"][0];
    ensure(
        attachment["duration_secs"].is_number() && attachment["waveform"].is_string(),
        (400, 50_161),
    )
}
