//! Registers the engine's commands with Discord.

use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};
use tabane_commands::{Access, Kind, OptionSpec, Spec, Surface};
use tabane_domain::{Locale, Phrase, phrase};
use twilight_http::routing::Route;
use twilight_model::guild::Permissions;

use crate::front::Discord;
use crate::rest::{Body, RestError, raw};

const MAX_TEXT_OPTION: usize = 6_000;
const LARGEST_NUMBER: i64 = (1 << 53) - 1;
/// The fields of a command's definition that we set. Discord adds ids, versions and defaults of its
/// own.
const FIELDS: [&str; 17] = [
    "type",
    "name",
    "name_localizations",
    "description",
    "description_localizations",
    "ja",
    "options",
    "required",
    "autocomplete",
    "choices",
    "value",
    "min_value",
    "max_value",
    "max_length",
    "channel_types",
    "contexts",
    "default_member_permissions",
];

/// Registers the commands if they have changed. Doing so needlessly makes members' open clients
/// reload them.
pub async fn register(discord: Arc<Discord>) {
    let (rest, application_id) = (&discord.rest, raw(discord.application));
    let wanted = definitions(&tabane_commands::specs().collect::<Vec<_>>());
    let registering = async {
        let route = Route::GetGlobalCommands { application_id, with_localizations: Some(true) };
        if !is_same_set(&wanted, &rest.get::<Vec<Value>>(route).await?) {
            let route = Route::SetGlobalCommands { application_id };
            let _: IgnoredAny = rest.send(route, Body::Json(&wanted.as_slice().into())).await?;
            tracing::info!("registered the commands with Discord");
        }
        Ok::<(), RestError>(())
    };
    if let Err(error) = registering.await {
        let remedy = phrase!("discord-not-registered", reason = error.phrase());
        tracing::error!("{}", remedy.text(Locale::English));
    }
}

fn definitions(specs: &[&Spec]) -> Vec<Value> {
    let on = |surface| specs.iter().copied().filter(move |spec| spec.surface == surface);
    let slash: Vec<_> = on(Surface::Slash).collect();
    let slash = branches(&slash, 0).into_iter().map(|specs| top_level(node(&specs, 0), &specs));
    let in_menus = on(Surface::Message).map(|spec| {
        let japanese = tabane_commands::description(spec.path).text(Locale::Japanese);
        top_level(
            json!({"type": 3, "name": spec.path, "name_localizations": {"ja": japanese}}),
            &[spec],
        )
    });
    slash.chain(in_menus).collect()
}

fn top_level(mut command: Value, specs: &[&Spec]) -> Value {
    // Commands work in servers and in DMs with the bot, and only where the bot itself was invited.
    command["contexts"] = json!([0, 1]);
    command["integration_types"] = json!([0]);
    if specs.iter().all(|spec| spec.access == Access::Manager) {
        command["default_member_permissions"] = Permissions::MANAGE_GUILD.bits().to_string().into();
    }
    command
}

/// The commands, grouped by the word of their path at `depth`, in the order of first appearance.
fn branches<'a>(specs: &[&'a Spec], depth: usize) -> Vec<Vec<&'a Spec>> {
    let word = |spec: &Spec| spec.path.split(' ').nth(depth);
    let mut branches: Vec<Vec<&Spec>> = Vec::new();
    for spec in specs {
        match branches.iter_mut().find(|branch| word(branch[0]) == word(spec)) {
            Some(branch) => branch.push(spec),
            None => branches.push(vec![spec]),
        }
    }
    branches
}

/// A command, group or subcommand, from the commands whose paths agree up to `depth`.
fn node(specs: &[&Spec], depth: usize) -> Value {
    let first = specs[0];
    let words: Vec<_> = first.path.split(' ').collect();
    let is_leaf = words.len() == depth + 1;
    let options: Vec<_> = match is_leaf {
        true => first.options.iter().map(|it| option(first, it)).collect(),
        false => branches(specs, depth + 1).iter().map(|branch| node(branch, depth + 1)).collect(),
    };
    let kind = if depth == 0 || is_leaf { 1 } else { 2 };
    let node = json!({"type": kind, "name": words[depth], "options": options});
    described(node, &tabane_commands::description(&words[..=depth].join(" ")))
}

fn option(spec: &Spec, option: &OptionSpec) -> Value {
    let mut value = match option.kind {
        Kind::Text { max_chars } => {
            json!({"type": 3, "max_length": max_chars.min(MAX_TEXT_OPTION)})
        }
        Kind::Suggested(_) => json!({"type": 3, "autocomplete": true}),
        Kind::Choice(names) => {
            let choices = names.iter().map(|name| json!({"name": name, "value": name}));
            json!({"type": 3, "choices": Vec::from_iter(choices)})
        }
        Kind::Integer { min, max } => {
            json!({"type": 4, "min_value": min.max(-LARGEST_NUMBER), "max_value": max.min(LARGEST_NUMBER)})
        }
        Kind::Flag => json!({"type": 5}),
        Kind::User => json!({"type": 6}),
        Kind::Role => json!({"type": 8}),
        // Every type of channel but categories.
        Kind::Channel => json!({"type": 7, "channel_types": [0, 1, 2, 5, 10, 11, 12, 13, 15, 16]}),
        Kind::Number { min, max } => {
            let largest = LARGEST_NUMBER as f64;
            json!({"type": 10, "min_value": min.max(-largest), "max_value": max.min(largest)})
        }
        Kind::File { .. } => json!({"type": 11}),
    };
    value["name"] = option.name.into();
    value["required"] = option.required.into();
    described(value, &spec.option_description(option.name))
}

fn described(mut value: Value, description: &Phrase) -> Value {
    value["description"] = description.text(Locale::English).into();
    value["description_localizations"] = json!({"ja": description.text(Locale::Japanese)});
    value
}

fn is_same_set(wanted: &[Value], registered: &[Value]) -> bool {
    let registered: Vec<_> = registered.iter().map(normalized).collect();
    wanted.len() == registered.len() && wanted.iter().all(|it| registered.contains(&normalized(it)))
}

/// A definition without what Discord adds to it, leaves out or writes differently.
fn normalized(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let ours = fields.iter().filter(|(name, _)| FIELDS.contains(&name.as_str()));
            let ours = ours.map(|(name, value)| (name.clone(), normalized(value)));
            let defaults = [json!(null), json!(false), json!(""), json!([]), json!({})];
            ours.filter(|(_, value)| !defaults.contains(value)).collect::<Map<_, _>>().into()
        }
        Value::Array(items) => items.iter().map(normalized).collect(),
        Value::Number(number) => number.as_f64().into(),
        other => other.clone(),
    }
}

#[cfg(test)]
#[path = "registration_tests.rs"]
mod tests;
