//! Cards written in YAML, read into the objects that JSON gives. Every scalar stays text, which
//! [`Loose`](crate::json::Loose) reads as a number or a flag where one is wanted.

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};
use serde_json::Value;
use tabane_domain::limits::MIB;
use tabane_domain::{Phrase, phrase, refuse};

use crate::json::{MAX_DEPTH, MAX_VALUES, Object};

const YAML_BYTES: u64 = 4 * MIB;
/// Any text is YAML of some kind, so only one with such a field is taken for a card or a book.
const TELLING_FIELDS: [&str; 5] = ["name", "char_name", "spec", "entries", "greeting"];

pub(crate) fn is_one(text: &str) -> bool {
    let fields = text.lines().filter_map(|line| Some(line.split_once(':')?.0));
    let mut fields = fields.map(|field| field.trim_end().trim_matches(['"', '\'']));
    fields.any(|field| TELLING_FIELDS.iter().any(|it| it.eq_ignore_ascii_case(field)))
}

pub(crate) fn parse(text: &str) -> Result<Object, Phrase> {
    if text.len() as u64 > YAML_BYTES {
        refuse!("card-yaml-too-large", megabytes = YAML_BYTES / MIB);
    }
    let invalid = |at: &Marker| phrase!("card-bad-yaml", line = at.line(), column = at.col() + 1);
    // The lists and objects that are open, each with the name that its next value goes under.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    let mut root = None;
    for (count, event) in Parser::new_from_str(text).enumerate() {
        let (event, span) = event.map_err(|error| invalid(error.marker()))?;
        if open.len() > MAX_DEPTH {
            refuse!("card-too-deep", limit = MAX_DEPTH);
        }
        if count > MAX_VALUES {
            refuse!("card-too-many-values", limit = MAX_VALUES);
        }
        let value = match event {
            Event::Scalar(word, ScalarStyle::Plain, ..) if matches!(&*word, "" | "~" | "null") => {
                Value::Null
            }
            Event::Scalar(text, ..) => text.into_owned().into(),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let is_list = matches!(event, Event::SequenceStart(..));
                let empty = if is_list { Value::Array(Vec::new()) } else { Object::new().into() };
                open.push((empty, None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop().unwrap_or_default().0,
            // A few aliases can stand for more than any memory holds.
            Event::Alias(_) => refuse!("card-yaml-alias", line = span.start.line()),
            _ => continue,
        };
        match (open.last_mut(), value) {
            (Some((Value::Array(items), _)), value) => items.push(value),
            (Some((_, name @ None)), Value::String(text)) => *name = Some(field_name(text)),
            (Some((Value::Object(fields), name @ Some(_))), value) => {
                fields.insert(name.take().unwrap_or_default(), value);
            }
            (None, Value::Null) => {}
            (None, Value::Object(fields)) if root.is_none() => root = Some(fields),
            _ => return Err(invalid(&span.start)),
        }
    }
    root.ok_or(phrase!("card-unknown"))
}

/// People who write a card by hand capitalise its fields.
fn field_name(typed: String) -> String {
    if typed.starts_with(char::is_uppercase) { typed.to_lowercase() } else { typed }
}
