//! Turns a list of settings, each with its type, default and help, into a struct and its reader.

use serde_json::Value as Json;
use tabane_domain::{Phrase, phrase, text};

use super::sources::{Entry, Origin, variable};
use super::values::Setting;

#[cfg_attr(not(test), expect(dead_code, reason = "the test that writes the manual reads it all"))]
pub struct Declaration {
    pub key: &'static str,
    pub kind: fn() -> String,
    pub default: fn() -> Option<String>,
    pub help: &'static str,
}

/// What was written for one group of settings, the entries that win first.
pub struct Written<'a> {
    pub entries: Vec<&'a Entry>,
    /// What `${NAME}` can stand for.
    pub variables: &'a [&'a Entry],
}

impl Written<'_> {
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().copied().find(|entry| entry.key == key && !entry.is_empty())
    }

    pub fn get<T: Setting>(&self, key: &str) -> Result<Option<T>, Phrase> {
        let Some(entry) = self.entry(key) else { return Ok(None) };
        let mut entry = entry.clone();
        let filled = if entry.is_variable { Ok(()) } else { self.fill_in(&mut entry.value) };
        let value = filled.and_then(|()| T::read(&entry));
        value.map(Some).map_err(|remedy| entry.refusal(remedy))
    }

    pub fn get_or<T: Setting>(&self, key: &str, default: &str) -> Result<T, Phrase> {
        let (name, origin) = (variable(key), Origin::Environment);
        let entry =
            Entry { name, key: key.into(), value: default.into(), origin, is_variable: true };
        self.get(key)?.map_or_else(|| T::read(&entry), Ok)
    }

    fn fill_in(&self, value: &mut Json) -> Result<(), Phrase> {
        match value {
            Json::Array(items) => items.iter_mut().try_for_each(|item| self.fill_in(item)),
            Json::Object(table) => table.values_mut().try_for_each(|item| self.fill_in(item)),
            Json::String(text) => self.expanded(text).map(|expanded| *text = expanded),
            _ => Ok(()),
        }
    }

    fn expanded(&self, mut text: &str) -> Result<String, Phrase> {
        let mut expanded = String::new();
        while let Some((before, after)) = text.split_once("${")
            && let Some((name, rest)) = after.split_once('}')
        {
            let found = self.variables.iter().find(|it| it.name == name && !it.is_empty());
            let value = found.and_then(|variable| variable.value.as_str());
            expanded.extend([before, value.ok_or(phrase!("expected-variable", name = name))?]);
            text = rest;
        }
        Ok(expanded + text)
    }
}

impl Entry {
    pub fn refusal(&self, remedy: Phrase) -> Phrase {
        let place = self.origin.phrase();
        phrase!("settings-bad-value", name = &self.name, place = place, remedy = remedy)
    }

    /// What to say of a name that is none of `known`.
    pub fn unknown(&self, known: &[&'static str]) -> Phrase {
        let place = self.origin.phrase();
        // `token` for `discord_token`, `budget` for `monthly_budget`, `openai_api_key` for `api_key`.
        let (ending, last_word) = (format!("_{}", self.key), self.key.rsplit('_').next());
        let among = || known.iter().copied();
        let meant = (among().find(|key| key.ends_with(&ending)))
            .or_else(|| text::nearest(&self.key, among().chain(["model_url"])))
            .or_else(|| among().find(|key| key.rsplit('_').next() == last_word));
        // A key pasted on a line of its own, and ending in `=`, looks like a name.
        let is_wordy = self.key.len() <= 40 && self.key.matches(char::is_numeric).count() < 3;
        let name = if is_wordy { self.name.as_str() } else { "…" };
        match meant {
            Some(key) => {
                let meant = if self.is_variable { variable(key) } else { key.to_owned() };
                phrase!("settings-misspelt", name = name, place = place, meant = meant)
            }
            None => phrase!("settings-unknown", name = name, place = place),
        }
    }
}

/// A setting with no default is an `Option`. Its doc comment is its line in `docs/settings.md`.
macro_rules! declare {
    (@type $kind:ty) => { Option<$kind> };
    (@type $kind:ty, $default:expr) => { $kind };
    (@read $written:ident, $key:ident) => { $written.get(stringify!($key))? };
    (@read $written:ident, $key:ident, $default:expr) => {
        $written.get_or(stringify!($key), &$default.to_string())?
    };
    (@default) => { None };
    (@default $default:expr) => { Some($default.to_string()) };
    ($(#[$meta:meta])* $group:ident {
        $($(#[doc = $help:literal])+ $key:ident: $kind:ty $(= $default:expr)?),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub struct $group {
            $($(#[doc = $help])+ pub $key: declare!(@type $kind $(, $default)?)),+
        }

        impl $group {
            pub(crate) const DECLARED: &[Declaration] = &[$(Declaration {
                key: stringify!($key),
                kind: <$kind as Setting>::kind,
                default: || declare!(@default $($default)?),
                help: concat!($($help),+),
            }),+];

            pub(super) fn read(written: &Written) -> Result<Self, Phrase> {
                Ok(Self { $($key: declare!(@read written, $key $(, $default)?)),+ })
            }
        }
    };
}
pub(super) use declare;
