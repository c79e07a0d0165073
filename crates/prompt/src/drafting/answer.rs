//! Reading a draft out of a model's answer.

use serde_json::Value;
use tabane_domain::{Numbered, Persona, Sample, limits, text};

use super::json::mended_object;

/// The opening braces that are tried, since words before the object may hold some.
const MAX_STARTS: usize = 8;
/// Each is several times what is asked for.
const MAX_ITEMS: usize = 20;
const TEXT_CHARS: usize = 4_000;
const ITEM_CHARS: usize = 1_000;

/// The persona that an answer describes. `None` unless it has a name and a prompt.
pub fn read_draft(answer: &str) -> Option<Persona> {
    answer.match_indices('{').take(MAX_STARTS).find_map(|(start, _)| {
        let rest = &answer[start..];
        let sound = serde_json::Deserializer::from_str(rest).into_iter().next();
        persona(&sound.and_then(Result::ok).or_else(|| mended_object(rest))?)
    })
}

fn persona(object: &Value) -> Option<Persona> {
    let name_in = |key| words(field(object, key), limits::NAME_CHARS).map(|it| text::one_line(&it));
    let mut persona = Persona {
        name: name_in("name")?,
        prompt: Some(words(field(object, "prompt"), TEXT_CHARS)?),
        greetings: words(field(object, "greeting"), TEXT_CHARS).into_iter().collect(),
        ..Persona::default()
    };
    let short = name_in("short_name").filter(|it| text::key(it) != text::key(&persona.name));
    persona.triggers = [persona.name.clone()].into_iter().chain(short).collect();
    for attribute in attributes(field(object, "attributes")).into_iter().take(MAX_ITEMS) {
        Numbered::push(&mut persona.attributes, attribute);
    }
    let samples = field(object, "samples").as_array().into_iter().flatten().filter_map(sample);
    for sample in samples.take(MAX_ITEMS) {
        Numbered::push(&mut persona.samples, sample);
    }
    Some(persona)
}

fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let mut fields = object.as_object().into_iter().flatten();
    fields.find(|(key, _)| text::key(key) == name).map_or(&Value::Null, |(_, value)| value)
}

fn words(value: &Value, max_chars: usize) -> Option<String> {
    let written = text::clean(value.as_str()?).replace(|c: char| c.is_control() && c != '\n', " ");
    Some(text::shorten(&written, max_chars)).filter(|it| !text::key(it).is_empty())
}

/// A list as asked for, or the topics and texts, or the one text, that models make of it.
fn attributes(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(attributes).collect(),
        Value::Object(topics) => {
            let line = |(topic, it)| {
                words(&format!("{topic}: {}", words(it, ITEM_CHARS)?).into(), ITEM_CHARS)
            };
            topics.iter().filter_map(line).collect()
        }
        other => words(other, ITEM_CHARS).into_iter().collect(),
    }
}

/// Where the two sides have other names or none, they are taken in their order.
fn sample(value: &Value) -> Option<Sample> {
    let (user, bot) = match value {
        Value::String(_) => (&Value::Null, value),
        Value::Array(sides) => (sides.first()?, sides.get(1)?),
        _ if field(value, "bot_says").is_string() => {
            (field(value, "user_says"), field(value, "bot_says"))
        }
        _ => value.as_object().map(|it| it.values()).and_then(|mut it| it.next().zip(it.next()))?,
    };
    let user_says = words(user, ITEM_CHARS).unwrap_or_default();
    Some(Sample { user_says, bot_says: words(bot, ITEM_CHARS)? })
}
