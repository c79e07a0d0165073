//! JSON as card editors really write it: in any encoding, with fields missing or of a loose type.

use serde_json::{Map, Value};
use tabane_domain::encoding::decode;
use tabane_domain::limits::MIB;
use tabane_domain::{Phrase, phrase, refuse, text};

pub const JSON_BYTES: u64 = 32 * MIB;
pub(crate) const MAX_DEPTH: usize = 64;
/// The most values in a file. Each takes some hundred bytes once parsed, however short it is.
pub(crate) const MAX_VALUES: usize = 1_000_000;

pub(crate) type Object = Map<String, Value>;

pub(crate) fn too_large() -> Phrase {
    phrase!("card-text-too-large", megabytes = JSON_BYTES / MIB)
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Object, Phrase> {
    parse_text(text_of(bytes)?)
}

pub(crate) fn text_of(bytes: &[u8]) -> Result<String, Phrase> {
    if bytes.len() as u64 > JSON_BYTES {
        return Err(too_large());
    }
    let looks_like_json = bytes.iter().take(64).any(|&byte| byte == b'{');
    let text = decode(bytes)
        .map_err(|cause| if looks_like_json { cause.into() } else { phrase!("card-unknown") })?;
    if text.trim().is_empty() {
        refuse!("card-empty");
    }
    Ok(text)
}

/// Whether `text` begins as an object, or a list of them.
pub(crate) fn is_one(text: &str) -> bool {
    let lines = text.lines().filter(|line| !is_aside(line));
    let mut signs = lines.flat_map(str::chars).filter(|sign| !sign.is_whitespace());
    matches!((signs.next(), signs.next()), (Some('{'), _) | (Some('['), Some('{')))
}

pub(crate) fn parse_text(text: String) -> Result<Object, Phrase> {
    if !is_one(&text) {
        refuse!("card-unknown");
    }
    let mut bytes = text.into_bytes();
    prepare(&mut bytes)?;
    match serde_json::from_slice(&bytes) {
        Ok(Value::Object(root)) => Ok(root),
        // Some sites export a lorebook as a bare list.
        Ok(list) if ["keys", "key", "keywords"].iter().any(|keys| list[0].get(keys).is_some()) => {
            Ok(Object::from_iter([("entries".to_owned(), list)]))
        }
        Ok(_) => refuse!("card-unknown"),
        Err(error) if error.is_eof() => refuse!("card-cut-short"),
        Err(error) => refuse!("card-bad-json", line = error.line(), column = error.column()),
    }
}

pub(crate) fn is_aside(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with("//") || line.starts_with("```")
}

/// Checks the bounds before anything is built. Also mends, keeping every position, the half emojis
/// that JavaScript writes, and the comments, fences and last commas of cards written by hand.
fn prepare(bytes: &mut [u8]) -> Result<(), Phrase> {
    let (mut at, mut depth, mut values, mut is_in_string) = (0, 0_usize, 0, false);
    let mut last_sign = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => match (code_unit(bytes, at), code_unit(bytes, at + 6)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 11,
                (Some(0xd800..0xe000), _) => bytes[at + 2..at + 6].copy_from_slice(b"fffd"),
                _ => at += 1,
            },
            _ if is_in_string => {}
            b'{' | b'[' => (depth, values) = (depth + 1, values + 1),
            b'}' | b']' => {
                depth = depth.saturating_sub(1);
                if bytes[last_sign] == b',' {
                    bytes[last_sign] = b' ';
                }
            }
            b'/' | b'`' if bytes.get(at + 1) == Some(&byte) => {
                bytes[at..].iter_mut().take_while(|it| **it != b'\n').for_each(|it| *it = b' ');
            }
            b',' => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            refuse!("card-too-deep", limit = MAX_DEPTH);
        }
        if values > MAX_VALUES {
            refuse!("card-too-many-values", limit = MAX_VALUES);
        }
        if bytes.get(at).is_some_and(|byte| !byte.is_ascii_whitespace()) {
            last_sign = at;
        }
        at += 1;
    }
    Ok(())
}

fn code_unit(bytes: &[u8], at: usize) -> Option<u16> {
    let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// A value as text: a number as written, and a list as lines.
pub(crate) fn as_text(value: &Value) -> String {
    match value {
        Value::String(string) => text::clean(string),
        Value::Number(number) => number.to_string(),
        Value::Array(lines) => {
            text::clean(&lines.iter().map(as_text).collect::<Vec<_>>().join("\n"))
        }
        _ => String::new(),
    }
}

/// Whether a value is more than the blank, zero or false that editors write for what is unused.
fn says_something(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_on) => *is_on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(items) => items.iter().any(says_something),
        Value::Object(fields) => fields.values().any(says_something),
    }
}

/// Reads a field whatever its type, taking null for absent.
pub(crate) trait Loose {
    fn field(&self, name: &str) -> Option<&Value>;
    /// The object under `name`, which is made if there is none.
    fn object_mut(&mut self, name: &str) -> &mut Object;
    fn set(&mut self, name: &str, value: impl Into<Value>);
    /// Moves each field to its second name, unless that has a value already.
    fn rename(&mut self, names: &[(&str, &str)]);
    /// The names of the fields that are set, other than those that are `known`.
    fn others(&self, known: &[&str]) -> impl Iterator<Item = String>;

    fn is_set(&self, name: &str) -> bool {
        self.field(name).is_some_and(says_something)
    }

    fn take_object(&mut self, name: &str) -> Object {
        std::mem::take(self.object_mut(name))
    }

    fn object(&self, name: &str) -> Option<&Object> {
        self.field(name)?.as_object()
    }

    fn text(&self, name: &str) -> String {
        self.field(name).map(as_text).unwrap_or_default()
    }

    fn some_text(&self, name: &str) -> Option<String> {
        Some(self.text(name)).filter(|text| !text.is_empty())
    }

    /// The items of a list, or the one value that stands in its place.
    fn items(&self, name: &str) -> &[Value] {
        match self.field(name) {
            Some(Value::Array(items)) => items,
            other => other.map_or(&[], std::slice::from_ref),
        }
    }

    fn texts(&self, name: &str) -> Vec<String> {
        self.items(name).iter().map(as_text).filter(|text| !text.is_empty()).collect()
    }

    /// [`Self::texts`], where one string may hold them all between commas.
    fn words(&self, name: &str) -> Vec<String> {
        match self.field(name) {
            Some(Value::String(list)) => tabane_domain::split_keys(list),
            _ => self.texts(name),
        }
    }

    fn number(&self, name: &str) -> Option<f64> {
        let value = self.field(name)?;
        let number = value.as_f64().or_else(|| text::key(value.as_str()?).parse().ok());
        number.filter(|number| number.is_finite())
    }

    fn integer(&self, name: &str) -> Option<i64> {
        self.number(name).map(|number| number.round() as i64)
    }

    fn count(&self, name: &str) -> Option<usize> {
        usize::try_from(self.integer(name)?).ok()
    }

    fn flag(&self, name: &str) -> Option<bool> {
        let spelt = || match text::key(&self.text(name)).as_str() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            _ => self.number(name).map(|number| number != 0.0),
        };
        self.field(name)?.as_bool().or_else(spelt)
    }

    fn is_on(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }
}

impl Loose for Object {
    fn field(&self, name: &str) -> Option<&Value> {
        self.get(name).filter(|value| !value.is_null())
    }

    fn object_mut(&mut self, name: &str) -> &mut Object {
        fn made(value: &mut Value) -> &mut Object {
            match value {
                Value::Object(object) => object,
                other => {
                    *other = Object::new().into();
                    made(other)
                }
            }
        }
        made(self.entry(name).or_insert(Value::Null))
    }

    fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.insert(name.to_owned(), value.into());
    }

    fn rename(&mut self, names: &[(&str, &str)]) {
        for (theirs, ours) in names {
            let is_free = self.field(ours).is_none_or(|value| value == "");
            if let Some(value) = self.shift_remove(*theirs).filter(|_| is_free) {
                self.set(ours, value);
            }
        }
    }

    fn others(&self, known: &[&str]) -> impl Iterator<Item = String> {
        self.keys().filter(|name| !known.contains(&name.as_str()) && self.is_set(name)).cloned()
    }
}

/// What we keep under `extensions.tabane` of a card or an entry, for which no standard field exists.
pub(crate) fn ours(holder: &Object) -> Option<&Object> {
    holder.object("extensions")?.object("tabane")
}

pub(crate) fn ours_mut(holder: &mut Object) -> &mut Object {
    holder.object_mut("extensions").object_mut("tabane")
}
