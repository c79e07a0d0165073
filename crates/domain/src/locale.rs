//! Everything that users read is a [`Phrase`]: a key into `locales/`, with its arguments.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use crate::text::grouped;
use crate::{Named, named_enum};

named_enum! {
    #[derive(Default)]
    Locale { #[default] English = "en", Japanese = "ja" }
}

type Bundle = FluentBundle<FluentResource>;

/// Each message's source under its id. It is parsed when it is first needed, since that makes it
/// nine times as large.
type Messages = HashMap<&'static str, (&'static str, OnceLock<Box<Bundle>>)>;

/// One language's files. `tabane-locales` hands them in when a program is linked, so that no crate
/// but the program's own has to be compiled again when a text changes.
pub struct Texts {
    pub locale: Locale,
    /// The texts of phrases, in Fluent's syntax.
    pub messages: &'static [&'static str],
    /// The system prompts that ship with tabane, each under its name.
    pub prompts: &'static [(&'static str, &'static str)],
}

inventory::collect!(Texts);

impl Locale {
    /// The locale for a tag such as `ja`, `ja_JP.UTF-8` or `en-GB`. Languages that we lack get
    /// English.
    pub fn from_tag(tag: &str) -> Self {
        let language = tag.trim().split(['-', '_', '.']).next().unwrap_or_default();
        if language.eq_ignore_ascii_case("ja") { Self::Japanese } else { Self::English }
    }

    pub fn prompt(self, name: &str) -> Option<&'static str> {
        self.texts().flat_map(|texts| texts.prompts).find(|it| it.0 == name).map(|it| it.1)
    }

    /// The names of the attributes of the message `id`.
    pub fn attributes(self, id: &str) -> impl Iterator<Item = &'static str> + use<> {
        let attributes = self
            .bundle(id)
            .and_then(|it| it.get_message(id))
            .into_iter()
            .flat_map(|it| it.attributes());
        attributes.map(|attribute| attribute.id())
    }

    fn texts(self) -> impl Iterator<Item = &'static Texts> {
        inventory::iter::<Texts>().filter(move |texts| texts.locale == self)
    }

    fn messages(self) -> &'static Messages {
        static ENGLISH: LazyLock<Messages> = LazyLock::new(|| index(Locale::English));
        static JAPANESE: LazyLock<Messages> = LazyLock::new(|| index(Locale::Japanese));
        match self {
            Self::English => &ENGLISH,
            Self::Japanese => &JAPANESE,
        }
    }

    /// A bundle that holds the message `id`.
    fn bundle(self, id: &str) -> Option<&'static Bundle> {
        let (source, parsed) = self.messages().get(id)?;
        Some(parsed.get_or_init(|| Box::new(load(self, source))))
    }

    /// Whether `key`, or `key.attribute`, has a text in this language.
    pub fn has(self, key: &str) -> bool {
        self.format(key, None).is_some()
    }

    fn format(self, key: &str, arguments: Option<&FluentArgs<'_>>) -> Option<String> {
        let (id, attribute) = key.split_once('.').map_or((key, None), |(id, it)| (id, Some(it)));
        let bundle = self.bundle(id)?;
        let pattern = match attribute {
            Some(attribute) => bundle.get_message(id)?.get_attribute(attribute)?.value(),
            None => bundle.get_message(id)?.value()?,
        };
        Some(bundle.format_pattern(pattern, arguments, &mut Vec::new()).into_owned())
    }
}

/// In Fluent's syntax, only a message's first line begins with a letter.
fn index(locale: Locale) -> Messages {
    let mut messages = Messages::new();
    for &file in locale.texts().flat_map(|texts| texts.messages) {
        let starts = file.rmatch_indices('\n').map(|(at, _)| at + 1).chain([0]);
        let mut end = file.len();
        for start in starts.filter(|&at| file[at..].starts_with(|c: char| c.is_ascii_alphabetic()))
        {
            let source = &file[start..std::mem::replace(&mut end, start)];
            messages.insert(id_at_start(source), (source, OnceLock::new()));
        }
    }
    messages
}

fn id_at_start(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))
        .next()
        .unwrap_or(text)
}

/// Parses a message, with those that it quotes.
fn load(locale: Locale, source: &str) -> Bundle {
    let mut bundle = FluentBundle::new_concurrent(locale.name().parse().into_iter().collect());
    // Fluent's isolation marks would end up inside commands that people copy.
    bundle.set_use_isolating(false);
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::Number(number) if number.value.fract() == 0.0 => {
            Some(grouped(number.value as i64))
        }
        _ => None,
    }));
    let quoted: BTreeSet<_> =
        source.split('{').skip(1).map(|it| id_at_start(it.trim_start())).collect();
    let quoted = quoted.into_iter().filter_map(|id| Some(locale.messages().get(id)?.0));
    for source in quoted.chain([source]) {
        let resource = FluentResource::try_new(source.to_owned());
        bundle.add_resource_overriding(resource.unwrap_or_else(|(readable, _)| readable));
    }
    bundle
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    key: Cow<'static, str>,
    arguments: Vec<(&'static str, Argument)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(String),
    /// Written with thousands separators, and able to choose a plural.
    Count(i64),
    Phrase(Phrase),
}

impl Phrase {
    /// A phrase whose key is put together at run time. Write the others with `phrase!`, which a
    /// test checks against the locale files.
    pub fn new(key: impl Into<Cow<'static, str>>) -> Self {
        Self { key: key.into(), arguments: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Argument>) -> Self {
        self.arguments.push((name, value.into()));
        self
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn text(&self, locale: Locale) -> String {
        let mut arguments = FluentArgs::with_capacity(self.arguments.len());
        for (name, value) in &self.arguments {
            match value {
                Argument::Text(text) => arguments.set(*name, text.as_str()),
                Argument::Count(count) => arguments.set(*name, *count),
                Argument::Phrase(phrase) => arguments.set(*name, phrase.text(locale)),
            }
        }
        locale.format(&self.key, Some(&arguments)).unwrap_or_else(|| self.key.to_string())
    }
}

macro_rules! arguments {
    ($($kind:ty),+ => |$value:ident| $argument:expr) => {$(
        impl From<$kind> for Argument {
            fn from($value: $kind) -> Self {
                $argument
            }
        }
    )+};
}
arguments!(String => |text| Self::Text(text));
arguments!(&str, &String, u16 => |text| Self::Text(text.to_string()));
arguments!(i64 => |count| Self::Count(count));
arguments!(i32, u32 => |count| Self::Count(count.into()));
arguments!(u64, usize => |count| Self::Count(count.try_into().unwrap_or(i64::MAX)));
arguments!(Phrase => |phrase| Self::Phrase(phrase));

/// `phrase!("memory-saved", id = id)`
#[macro_export]
macro_rules! phrase {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Phrase::new($key)$(.with(stringify!($name), $value))*
    };
}

/// Returns from the function with a phrase as its error.
#[macro_export]
macro_rules! refuse {
    ($($phrase:tt)+) => {
        return Err($crate::phrase!($($phrase)+).into())
    };
}
