//! Commands, buttons, forms and autocomplete, from the user's click to the bot's last follow-up.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::messages::{Files, fits, id, list};
use super::payloads::merged;
use super::rest::{INVALID_BODY, Input, Outcome, ensure};
use super::world::*;

const COMMAND: u8 = 2;
const BUTTON: u8 = 3;
const AUTOCOMPLETE: u8 = 4;
const FORM: u8 = 5;
const TOKEN_LIFE: Duration = Duration::from_mins(15);

pub struct Interaction {
    kind: u8,
    user: Id,
    channel: Id,
    /// The message whose button was pressed.
    source: Option<Id>,
    at: Instant,
    pub callback: Option<u64>,
    /// A modal, or suggestions.
    pub shown: Value,
    original: Option<Id>,
    answers: Vec<Id>,
}

fn is_valid_modal(modal: &Value) -> bool {
    let is_valid = |label: &Value| {
        let (input, most) =
            (&label["component"], label["component"]["max_length"].as_u64().unwrap_or(4_000));
        let holds_value = input["value"].is_null() || fits(&input["value"], most as usize);
        label["type"] == 18
            && fits(&label["label"], 45)
            && fits(&input["custom_id"], 100)
            && most <= 4_000
            && holds_value
    };
    let labels = list(&modal["components"]);
    fits(&modal["title"], 45)
        && fits(&modal["custom_id"], 100)
        && (1..=5).contains(&labels.len())
        && labels.iter().all(is_valid)
}

fn is_valid_command(node: &Value, depth: usize) -> bool {
    let options = list(&node["options"]);
    let is_described = fits(&node["description"], 100) || depth == 0 && node["type"] == 3;
    fits(&node["name"], 32)
        && is_described
        && depth <= 3
        && options.len() <= 25
        && options.iter().all(|it| is_valid_command(it, depth + 1))
}

impl World {
    /// Runs a registered command. A user, role, channel or file is given as its id.
    pub fn slash(&mut self, user: Id, channel: Id, path: &str, options: Value) -> Id {
        let data = self.command_data(channel, path, &options, None);
        self.interact(COMMAND, user, channel, None, data)
    }

    pub fn autocomplete(
        &mut self,
        user: Id,
        channel: Id,
        path: &str,
        option: &str,
        typed: &str,
    ) -> Id {
        let data = self.command_data(channel, path, &json!({option: typed}), Some(option));
        self.interact(AUTOCOMPLETE, user, channel, None, data)
    }

    pub fn pick_from_menu(&mut self, user: Id, message: &Message, name: &str) -> Id {
        assert!(self.commands.iter().any(|it| it["type"] == 3 && it["name"] == name), "no {name}");
        let data = json!({"type": 3, "name": name, "target_id": message.id.to_string()});
        self.interact(COMMAND, user, message.channel, None, data)
    }

    /// Presses a message's first button.
    pub fn press(&mut self, user: Id, message: &Message) -> Id {
        let data = json!({"component_type": 2, "custom_id": message.buttons()[0]["custom_id"]});
        self.interact(BUTTON, user, message.channel, Some(message.id), data)
    }

    /// Submits the form that `opener` was answered with. Fields not given keep their text.
    pub fn submit(&mut self, opener: Id, typed: Value) -> Id {
        let Interaction { user, channel, source, shown, .. } = &self.interactions[&opener];
        let fill = |label: &Value| {
            let (input, name) = (&label["component"], &label["component"]["custom_id"]);
            let value = typed[name.as_str().unwrap()].as_str().or(input["value"].as_str());
            json!({"type": 18, "component": {"type": 4, "custom_id": name, "value": value.unwrap_or("")}})
        };
        let components = Vec::from_iter(list(&shown["components"]).iter().map(fill));
        let data = json!({"custom_id": shown["custom_id"], "components": components});
        self.interact(FORM, *user, *channel, *source, data)
    }

    pub fn answers(&self, interaction: Id) -> Vec<Message> {
        let Interaction { channel, answers, .. } = &self.interactions[&interaction];
        answers.iter().filter_map(|id| self.message(*channel, *id).ok()).cloned().collect()
    }

    fn command_data(&self, channel: Id, path: &str, given: &Value, focus: Option<&str>) -> Value {
        let named = |among: &[Value], name: &str| {
            let found = among.iter().find(|it| it["name"] == name).cloned();
            found.unwrap_or_else(|| panic!("/{path} is registered without {name}"))
        };
        let mut nodes: Vec<Value> = vec![];
        for word in path.split(' ') {
            nodes.push(named(nodes.last().map_or(&self.commands, |it| list(&it["options"])), word));
        }
        let (mut options, mut resolved) = (vec![], json!({}));
        for (name, value) in given.as_object().unwrap() {
            let kind = named(list(&nodes.last().unwrap()["options"]), name)["type"].clone();
            let (id, key) = (value.as_u64().unwrap_or(0), value.to_string());
            match kind.as_u64() {
                Some(6) => {
                    resolved["users"][&key] = self.user_json(id);
                    let member =
                        self.guild_of(channel).and_then(|guild| self.member_json(guild, id));
                    member.into_iter().for_each(|member| resolved["members"][&key] = member);
                }
                Some(7) => resolved["channels"][&key] = self.partial_channel_json(id),
                Some(11) => resolved["attachments"][&key] = self.file_json(id),
                _ => {}
            }
            let value =
                if [6, 7, 8, 11].iter().any(|it| kind == *it) { key.into() } else { value.clone() };
            options.push(
                json!({"name": name, "type": kind, "value": value, "focused": focus == Some(name)}),
            );
        }
        let nest = |inner, node: &Value| json!([{"name": node["name"], "type": node["type"], "options": inner}]);
        let options = nodes[1..].iter().rev().fold(options.into(), nest);
        json!({"type": 1, "name": nodes[0]["name"], "options": options, "resolved": resolved})
    }

    fn partial_channel_json(&self, id: Id) -> Value {
        let mut channel = self.channel_json(id);
        channel.as_object_mut().unwrap().remove("permission_overwrites");
        channel
    }

    fn interact(&mut self, kind: u8, user: Id, channel: Id, source: Option<Id>, data: Value) -> Id {
        let (id, guild) = (self.next_id(), self.guild_of(channel));
        let event = json!({
            "id": id.to_string(),
            "application_id": APPLICATION.to_string(),
            "type": kind,
            "token": format!("secret-token-{id}"),
            "data": data,
            "channel_id": channel.to_string(),
            "channel": self.partial_channel_json(channel),
            "locale": self.users[&user].locale,
            "attachment_size_limit": 10 << 20,
        });
        let held = json!({"permissions": self.permissions(user, channel).to_string()});
        let caller = match guild {
            Some(id) => {
                json!({"guild_id": id.to_string(), "member": merged(self.whole_member_json(id, user), held)})
            }
            None => json!({"user": self.user_json(user)}),
        };
        let message = source.and_then(|id| self.message(channel, id).ok());
        let message = message.map(|it| json!({"message": self.message_json(it)}));
        self.emit(guild, "INTERACTION_CREATE", &merged(merged(event, caller), message.into()));
        let (at, shown) = (Instant::now(), Value::Null);
        let interaction = Interaction {
            kind,
            user,
            channel,
            source,
            at,
            callback: None,
            shown,
            original: None,
            answers: vec![],
        };
        self.interactions.insert(id, interaction);
        id
    }

    pub(super) fn commands_route(&mut self, input: &Input) -> Outcome {
        ensure(input.id(0) == APPLICATION, (403, 20_012))?;
        if input.route.starts_with("PUT") {
            ensure(list(&input.json).iter().all(|it| is_valid_command(it, 0)), INVALID_BODY)?;
            let stamp = json!({"id": self.next_id().to_string(), "version": "1", "nsfw": false});
            self.commands =
                list(&input.json).iter().map(|it| merged(it.clone(), stamp.clone())).collect();
        }
        Ok(self.commands.clone().into())
    }

    pub(super) fn interaction_route(&mut self, input: &Input) -> Outcome {
        let key = input.blanks[1].trim_start_matches("secret-token-").parse().unwrap_or(0);
        let it = self.interactions.get(&key).ok_or((404, 10_062))?;
        if input.route == "POST interactions/_/_/callback" {
            return self.call_back(key, input);
        }
        ensure(it.callback.is_some(), (404, 10_015))?;
        ensure(it.at.elapsed() < self.token_life.unwrap_or(TOKEN_LIFE), (401, 50_027))?;
        let (channel, original) = (it.channel, it.original.unwrap_or(0));
        let is_loading = self.message(channel, original).is_ok_and(|it| it.flags & LOADING != 0);
        match &*input.route {
            "POST webhooks/_/_" if !is_loading => self.add_answer(key, &input.json, &input.files),
            "POST webhooks/_/_" | "PATCH webhooks/_/_/messages/@original" => {
                self.change_answer(key, &input.json, &input.files)
            }
            "GET webhooks/_/_/messages/@original" => {
                Ok(self.message_json(self.message(channel, original)?))
            }
            "DELETE webhooks/_/_/messages/@original" => self.delete_message(channel, original),
            _ => Err((404, 0)),
        }
    }

    fn call_back(&mut self, key: Id, input: &Input) -> Outcome {
        let it = self.interactions.get_mut(&key).unwrap();
        ensure(it.callback.is_none(), (400, 40_060))?;
        ensure(
            it.at.elapsed() < self.callback_time.unwrap_or(Duration::from_secs(3)),
            (404, 10_062),
        )?;
        let (kind, data) = (input.json["type"].as_u64().unwrap_or(0), &input.json["data"]);
        let choices = list(&data["choices"]);
        let is_allowed = match kind {
            8 => {
                it.kind == AUTOCOMPLETE
                    && choices.len() <= 25
                    && choices.iter().all(|it| fits(&it["name"], 100) && fits(&it["value"], 100))
            }
            _ if it.kind == AUTOCOMPLETE => false,
            4 | 5 => true,
            6 | 7 => it.source.is_some(),
            9 => it.kind != FORM && is_valid_modal(data),
            _ => false,
        };
        ensure(is_allowed, INVALID_BODY)?;
        it.shown = data.clone();
        it.original = it.source.filter(|_| matches!(kind, 6 | 7));
        let channel = it.channel;
        let message = match kind {
            4 => self.add_answer(key, data, &input.files)?,
            5 => {
                let flags = LOADING | data["flags"].as_u64().unwrap_or(0) & EPHEMERAL;
                let waiting = Message {
                    channel,
                    flags,
                    author: BOT,
                    kind: 20,
                    answers_command: true,
                    ..Message::default()
                };
                json!({"id": self.post(waiting).to_string()})
            }
            7 => self.change_answer(key, data, &input.files)?,
            _ => Value::Null,
        };
        let it = self.interactions.get_mut(&key).unwrap();
        (it.callback, it.original) = (Some(kind), it.original.or(id(&message["id"])));
        let told = json!({"interaction": {"id": key.to_string()}, "resource": {"type": kind, "message": message}});
        Ok(if input.parameter("with_response") == Some("true") { told } else { Value::Null })
    }

    fn add_answer(&mut self, key: Id, body: &Value, files: &Files) -> Outcome {
        let channel = self.interactions[&key].channel;
        let blank =
            Message { channel, author: BOT, kind: 20, answers_command: true, ..Message::default() };
        let message = self.create_message(blank, body, files)?;
        self.interactions.get_mut(&key).unwrap().answers.extend(id(&message["id"]));
        Ok(message)
    }

    fn change_answer(&mut self, key: Id, body: &Value, files: &Files) -> Outcome {
        let it = &self.interactions[&key];
        let original = it.original.unwrap_or(0);
        let message = self.edit_message(it.channel, original, body, files)?;
        let answers = &mut self.interactions.get_mut(&key).unwrap().answers;
        if !answers.contains(&original) {
            answers.push(original);
        }
        Ok(message)
    }
}
