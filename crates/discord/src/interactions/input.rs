//! What someone did, as Discord reports it, read into what the engine takes.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value as Json;
use tabane_commands::{Value, Values};
use tabane_domain::{ChannelId, MessageId, ServerId, Upload, UploadContent};
use tabane_engine::ComponentToken;
use twilight_model::guild::Permissions;

use crate::cache::Cache;
use crate::wire;

const COMMAND: u32 = 2;
const BUTTON: u32 = 3;
const AUTOCOMPLETE: u32 = 4;
const FORM: u32 = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Interaction {
    pub id: MessageId,
    pub token: String,
    #[serde(rename = "type")]
    kind: u32,
    pub guild_id: Option<ServerId>,
    channel_id: Option<ChannelId>,
    channel: Option<wire::Channel>,
    pub member: Option<wire::Member>,
    user: Option<wire::User>,
    pub locale: String,
    /// The message whose button was pressed.
    pub message: Option<wire::Message>,
    pub attachment_size_limit: Option<usize>,
    data: Data,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    name: String,
    options: Vec<Given>,
    resolved: Resolved,
    target_id: Option<MessageId>,
    custom_id: String,
    components: Vec<Json>,
}

/// A subcommand, a group, or an option with its value.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Given {
    name: String,
    #[serde(rename = "type")]
    kind: u32,
    value: Json,
    focused: bool,
    options: Vec<Given>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resolved {
    users: HashMap<String, wire::User>,
    members: HashMap<String, wire::Member>,
    channels: HashMap<String, wire::Channel>,
    attachments: HashMap<String, wire::Attachment>,
}

pub enum Request {
    Run { path: String, values: Values },
    Suggest { path: String, focused: String, values: Values },
    Resume { token: ComponentToken, values: Values },
}

impl Request {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Run { path, .. } | Self::Suggest { path, .. } => Some(path),
            Self::Resume { .. } => None,
        }
    }
}

impl Interaction {
    pub fn channel_id(&self) -> Option<ChannelId> {
        self.channel.as_ref().map(|channel| channel.id).or(self.channel_id)
    }

    /// The channel that the interaction happened in, and those picked as options.
    pub fn channels(&self) -> impl Iterator<Item = &wire::Channel> {
        self.channel.iter().chain(self.data.resolved.channels.values())
    }

    pub fn user(&self) -> Option<&wire::User> {
        self.member.as_ref().and_then(|member| member.user.as_ref()).or(self.user.as_ref())
    }

    pub fn is_by_manager(&self) -> bool {
        let managing = Permissions::MANAGE_GUILD | Permissions::ADMINISTRATOR;
        let manages = |member: &wire::Member| member.permissions.permissions().intersects(managing);
        self.guild_id.is_none() || self.member.as_ref().is_some_and(manages)
    }

    pub fn is_submitted_form(&self) -> bool {
        self.kind == FORM
    }

    pub fn request(&self, cache: &Cache, server: ServerId) -> Option<Request> {
        let data = &self.data;
        if matches!(self.kind, BUTTON | FORM) {
            let mut values = Values::new();
            data.components.iter().for_each(|component| collect_typed(component, &mut values));
            return Some(Request::Resume { token: ComponentToken(data.custom_id.clone()), values });
        }
        let (mut path, mut options) = (data.name.clone(), &data.options);
        while let Some(branch) = options.first().filter(|option| matches!(option.kind, 1 | 2)) {
            path = format!("{path} {}", branch.name);
            options = &branch.options;
        }
        let value = |it: &Given| Some((it.name.clone(), data.resolved.value(it, cache, server)?));
        let mut values: Values = options.iter().filter_map(value).collect();
        values.extend(data.target_id.map(|id| ("message".to_owned(), Value::Text(id.to_string()))));
        match self.kind {
            COMMAND => Some(Request::Run { path, values }),
            AUTOCOMPLETE => {
                let focused = options.iter().find(|option| option.focused)?.name.clone();
                Some(Request::Suggest { path, focused, values })
            }
            _ => None,
        }
    }
}

impl Resolved {
    fn value(&self, option: &Given, cache: &Cache, server: ServerId) -> Option<Value> {
        let text = match &option.value {
            Json::String(text) => text,
            Json::Bool(flag) => return Some(Value::Flag(*flag)),
            Json::Number(number) if option.kind == 4 => return number.as_i64().map(Value::Integer),
            number => return number.as_f64().map(Value::Number),
        };
        // While someone is still typing, Discord does not say who or what they have picked.
        Some(match option.kind {
            6 => Value::User(cache.account(server, self.users.get(text)?, self.members.get(text))),
            7 => Value::Channel(ChannelId(text.parse().ok()?)),
            11 => {
                let file = self.attachments.get(text)?;
                let content = UploadContent::Url(file.url.clone());
                Value::File(Upload { name: file.name(), size: file.size, content })
            }
            _ => Value::Text(text.clone()),
        })
    }
}

/// Collects what was typed into a form, whose inputs come nested in their labels.
fn collect_typed(component: &Json, values: &mut Values) {
    if let (Some(name), Some(text)) = (component["custom_id"].as_str(), component["value"].as_str())
    {
        values.insert(name.to_owned(), Value::Text(text.to_owned()));
    }
    let inner = component["components"].as_array().into_iter().flatten();
    inner.chain(component.get("component")).for_each(|inner| collect_typed(inner, values));
}
