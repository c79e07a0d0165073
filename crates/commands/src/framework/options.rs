//! Options as people type them, checked against their bounds and given their types.

use tabane_domain::{
    Account, BlockKind, ChannelId, ChannelMode, InitiativeLevel, KeyLogic, Layout, Named, Phrase,
    PromptRole, RoleId, Upload, UserId, limits, phrase, refuse, text,
};
use tabane_engine::ChannelContext;
use tabane_llm::Shape;
use tabane_prompt::presets::Preset;

use crate::{Kind, OptionSpec, Spec, Value, Values};

/// The longest id or name in an option that has suggestions.
const SUGGESTED_CHARS: usize = 300;

/// The kinds of option, as declarations write them.
pub(crate) mod kinds {
    use tabane_domain::Named;

    use crate::{Kind, Topic};

    pub fn text(max_chars: usize) -> Kind {
        Kind::Text { max_chars }
    }

    pub fn suggested(topic: Topic) -> Kind {
        Kind::Suggested(topic)
    }

    pub fn persona() -> Kind {
        Kind::Suggested(Topic::Persona)
    }

    pub fn choice<T: Named>() -> Kind {
        Kind::Choice(T::NAMES)
    }

    pub fn integer(min: i64, max: i64) -> Kind {
        Kind::Integer { min, max }
    }

    pub fn number(min: f64, max: f64) -> Kind {
        Kind::Number { min, max }
    }

    pub fn flag() -> Kind {
        Kind::Flag
    }

    pub fn user() -> Kind {
        Kind::User
    }

    pub fn role() -> Kind {
        Kind::Role
    }

    pub fn channel() -> Kind {
        Kind::Channel
    }

    pub fn file(max_bytes: u64) -> Kind {
        Kind::File { max_bytes }
    }
}

pub(crate) fn check(spec: &Spec, here: &ChannelContext, values: Values) -> Result<Values, Phrase> {
    let mut checked = Values::new();
    for (name, value) in values {
        let Some(option) = spec.option(&name) else {
            let known: Vec<_> =
                spec.options.iter().map(|option| format!("`{}`", option.name)).collect();
            refuse!(
                "option-unknown",
                name = text::excerpt(&name, 40),
                count = known.len(),
                known = known.join(", ")
            );
        };
        let value = read(option, here, value)
            .map_err(|problem| phrase!("option-bad", name = option.name, problem = problem))?;
        checked.insert(name, value);
    }
    Ok(checked)
}

fn read(option: &OptionSpec, here: &ChannelContext, value: Value) -> Result<Value, Phrase> {
    let typed = match (option.kind, value) {
        (Kind::File { max_bytes }, Value::File(upload)) if upload.size > max_bytes => {
            refuse!("option-file-too-large", megabytes = max_bytes.div_ceil(limits::MIB))
        }
        (Kind::File { .. }, value @ Value::File(_)) | (Kind::User, value @ Value::User(_)) => {
            return Ok(value);
        }
        (Kind::File { .. }, _) | (_, Value::File(_)) => refuse!("option-not-a-file"),
        (_, Value::Text(typed)) => text::clean(&typed),
        (_, other) => as_text(&other).unwrap_or_default(),
    };
    let most = match option.kind {
        Kind::Text { max_chars } => max_chars,
        _ => SUGGESTED_CHARS,
    };
    let length = typed.chars().count();
    if length > most {
        refuse!("option-too-long", length = length, limit = most);
    }
    let key = || text::key(&typed);
    Ok(match option.kind {
        Kind::Text { .. } | Kind::Suggested(_) | Kind::File { .. } => Value::Text(typed),
        Kind::Choice(choices) if choices.contains(&key().as_str()) => Value::Text(key()),
        Kind::Choice(choices) => refuse!("option-not-a-choice", choices = choices.join(", ")),
        Kind::Integer { min, max } => match key().replace(',', "").parse() {
            Ok(number) if (min..=max).contains(&number) => Value::Integer(number),
            _ => refuse!("option-not-in-range", min = min, max = max),
        },
        Kind::Number { min, max } => match key().replace(',', ".").parse() {
            Ok(number) if (min..=max).contains(&number) => Value::Number(number),
            _ => refuse!("option-not-a-number", min = min.to_string(), max = max.to_string()),
        },
        Kind::Flag => match key().as_str() {
            "true" | "yes" | "y" | "on" | "1" | "はい" | "オン" => Value::Flag(true),
            "false" | "no" | "n" | "off" | "0" | "いいえ" | "オフ" => Value::Flag(false),
            _ => refuse!("option-not-a-flag"),
        },
        Kind::User => Value::User(person(here, &key()).ok_or(phrase!("option-unknown-person"))?),
        Kind::Role => Value::Role(role(here, &key()).ok_or(phrase!("option-unknown-role"))?),
        Kind::Channel => {
            Value::Channel(channel(here, &key()).ok_or(phrase!("option-unknown-channel"))?)
        }
    })
}

/// `None` for a file.
pub(crate) fn as_text(value: &Value) -> Option<String> {
    Some(match value {
        Value::Text(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Flag(flag) => flag.to_string(),
        Value::User(account) => account.id.to_string(),
        Value::Role(id) => id.to_string(),
        Value::Channel(id) => id.to_string(),
        Value::File(_) => return None,
    })
}

fn person(here: &ChannelContext, typed: &str) -> Option<Account> {
    let (typed, people) = (typed.trim_matches(['<', '@', '!', '>']), &here.records.people);
    let by_id = typed.parse().ok().and_then(|id| people.get(UserId(id)));
    let by_handle = || people.all().find(|it| text::key(&it.account.handle) == typed);
    let mut named = people.all().filter(|it| text::key(&it.account.name) == typed);
    by_id
        .or_else(by_handle)
        .or_else(|| named.next().filter(|_| named.next().is_none()))
        .map(|it| it.account.clone())
}

fn role(here: &ChannelContext, typed: &str) -> Option<RoleId> {
    let (typed, roles) = (typed.trim_matches(['<', '@', '&', '>']), &here.server.roles);
    let by_id = roles.iter().find(|role| role.id.to_string() == typed);
    let mut named = roles.iter().filter(|it| text::key(&it.name).trim_start_matches('@') == typed);
    by_id.or_else(|| named.next().filter(|_| named.next().is_none())).map(|role| role.id)
}

fn channel(here: &ChannelContext, typed: &str) -> Option<ChannelId> {
    let (typed, channels) = (typed.trim_matches(['<', '#', '>']), &here.server.channels);
    let by_id = typed
        .parse()
        .ok()
        .map(ChannelId)
        .filter(|id| channels.contains_key(id) || *id == here.channel.id);
    by_id.or_else(|| {
        channels.values().filter(|it| text::key(&it.name) == typed).map(|it| it.id).min()
    })
}

pub(crate) trait FromValue: Sized {
    const REQUIRED: bool = true;

    fn from_value(value: Option<Value>) -> Option<Self>;
}

pub(crate) fn take<T: FromValue>(values: &mut Values, name: &'static str) -> Result<T, Phrase> {
    let value = values
        .remove(name)
        .filter(|it| !(T::REQUIRED && matches!(it, Value::Text(text) if text.is_empty())));
    T::from_value(value).ok_or(phrase!("option-missing", name = name))
}

impl<T: FromValue> FromValue for Option<T> {
    const REQUIRED: bool = false;

    fn from_value(value: Option<Value>) -> Option<Self> {
        Some(T::from_value(value))
    }
}

macro_rules! from_value {
    ($($($type:ty),+: $pattern:pat => $read:expr;)+) => {$($(
        impl FromValue for $type {
            fn from_value(value: Option<Value>) -> Option<Self> {
                if let $pattern = value? { $read } else { None }
            }
        }
    )+)+};
}

from_value! {
    String: Value::Text(text) => Some(text);
    u32, usize: Value::Integer(number) => number.try_into().ok();
    f64: Value::Number(number) => Some(number);
    bool: Value::Flag(flag) => Some(flag);
    Account: Value::User(account) => Some(account);
    RoleId: Value::Role(id) => Some(id);
    ChannelId: Value::Channel(id) => Some(id);
    Upload: Value::File(upload) => Some(upload);
    BlockKind, ChannelMode, InitiativeLevel, KeyLogic, Layout, Preset, PromptRole, Shape: Value::Text(name) => Self::from_name(&name);
}
