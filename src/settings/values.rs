//! The types that a setting can have, and how each is read from what people write.
//!
//! An error says what was expected and never what was found, which could be a misplaced secret.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use secrecy::SecretString;
use serde_json::{Map, Value as Json};
use tabane_discord::Shards;
use tabane_domain::{Cap, Layout, Locale, Named, Phrase, Prices, named_enum, phrase, refuse, text};
use tabane_llm::Provider;
use tabane_terminal::expand_home;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::dotenv::unquoted;
use super::sources::{Entry, Origin};

pub trait Setting: Sized {
    /// What the manual calls this type.
    fn kind() -> String;

    fn read(entry: &Entry) -> Result<Self, Phrase>;
}

/// A typed or pasted word without its quotes, full-width forms and invisible characters.
pub fn plain(typed: &str) -> String {
    unquoted(typed).nfkc().filter(|&c| !text::is_invisible(c)).collect::<String>().trim().to_owned()
}

impl Entry {
    /// Whether the value is empty, which in Compose files and `.env` templates means that it is not
    /// set.
    pub fn is_empty(&self) -> bool {
        self.value.as_str().is_some_and(|value| unquoted(value).is_empty())
    }

    fn verbatim(&self) -> Result<String, Phrase> {
        scalar(&self.value).ok_or(phrase!("expected-one-value"))
    }

    fn plain(&self) -> Result<String, Phrase> {
        Ok(plain(&self.verbatim()?))
    }

    fn folded(&self) -> Result<String, Phrase> {
        Ok(self.plain()?.to_lowercase())
    }

    /// The items of a TOML list, or of a text with commas or spaces between them.
    fn items(&self) -> Result<Vec<String>, Phrase> {
        let joined = match &self.value {
            Json::Array(items) => scalars(items)?.join(","),
            _ => self.plain()?,
        };
        let items = joined.split(|c: char| c.is_whitespace() || ",、;".contains(c)).map(plain);
        Ok(items.filter(|item| !item.is_empty()).collect())
    }
}

fn scalar(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn scalars(items: &[Json]) -> Result<Vec<String>, Phrase> {
    items.iter().map(scalar).collect::<Option<_>>().ok_or(phrase!("expected-list"))
}

macro_rules! types {
    ($($kind:ty as $name:expr => |$entry:ident| $read:expr;)+) => {$(
        impl Setting for $kind {
            fn kind() -> String {
                $name.into()
            }

            fn read($entry: &Entry) -> Result<Self, Phrase> {
                $read
            }
        }
    )+};
}

named_enum! { LogFormat { Text = "text", Json = "json" } }
named_enum! {
    LogLevel { Error = "error", Warn = "warn", Info = "info", Debug = "debug", Trace = "trace" }
}

/// A Discord bot's token, without `Bot ` in front.
#[derive(Clone, Debug)]
pub struct Token(pub SecretString);

/// A `postgres://` or `sqlite:` URL, which may hold a password.
#[derive(Clone, Debug)]
pub struct DatabaseUrl(pub SecretString);

#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub f64);

#[derive(Clone, Copy, Debug)]
pub struct Dollars(pub f64);

/// `None` admits everyone.
#[derive(Clone, Debug, PartialEq)]
pub struct AllowList(pub Option<Vec<i64>>);

impl AllowList {
    pub fn ids<Id>(&self, id: fn(i64) -> Id) -> Option<Vec<Id>> {
        self.0.as_ref().map(|ids| ids.iter().copied().map(id).collect())
    }
}

/// A name that may be a path, in which full-width characters have to stay as they are.
#[derive(Clone, Debug, PartialEq)]
pub struct Verbatim(pub String);

#[derive(Clone, Debug)]
pub struct Arguments(pub Vec<String>);

#[derive(Clone, Copy, Debug)]
pub struct Count<const MIN: u32, const MAX: u32>(pub u32);

types! {
    String as "text" => |entry| entry.plain();
    bool as "`true` or `false`" => |entry| flag(&entry.plain()?).ok_or(phrase!("expected-flag"));
    SecretString as "secret" => |entry| secret(&entry.plain()?);
    Token as "secret" => |entry| secret(&entry.plain()?).map(Self);
    DatabaseUrl as "secret URL" => |entry| database_url(unquoted(&entry.verbatim()?));
    Url as "URL" => |entry| web_url(&entry.plain()?);
    PathBuf as "folder" => |entry| folder(entry);
    SocketAddr as "address and port" => |entry| address(&entry.folded()?);
    Cap as "amount" => |entry| Self::parse(&entry.plain()?).ok_or(phrase!("expected-amount"));
    Prices as "table" => |entry| prices(&table(&entry.value)?).ok_or(phrase!("expected-prices"));
    Dollars as "dollars" => |entry| match Cap::parse(&entry.plain()?) {
        Some(Cap::Money(money)) => Ok(Self(money.dollars())),
        _ => refuse!("expected-dollars"),
    };
    Seconds as "seconds" => |entry| {
        entry.folded()?.trim_end_matches('s').parse().map(Self).map_err(|_| phrase!("expected-seconds"))
    };
    &'static Provider as "provider" => |entry| Provider::find(&entry.plain()?);
    Shards as "range" => |entry| Self::parse(&entry.plain()?).map_err(|_| phrase!("expected-shards"));
    Vec<String> as "list" => |entry| entry.items();
    Verbatim as "text" => |entry| Ok(Self(expand_home(unquoted(&entry.verbatim()?)).to_string_lossy().into()));
    AllowList as "ids, `all` or `none`" => |entry| allow_list(&entry.items()?);
    Layout as choices::<Self>() => |entry| named(&entry.folded()?);
    LogFormat as choices::<Self>() => |entry| named(&entry.folded()?);
    LogLevel as choices::<Self>() => |entry| named(&entry.folded()?.replace("warning", "warn"));
    Locale as choices::<Self>() => |entry| language(&entry.folded()?);
    Arguments as "list" => |entry| {
        scalars(entry.value.as_array().ok_or(phrase!("expected-list"))?).map(Self)
    };
    Map<String, Json> as "table" => |entry| table(&entry.value);
    BTreeMap<String, SecretString> as "table of secrets" => |entry| {
        let pair = |(name, value)| Some((name, scalar(&value)?.into()));
        table(&entry.value)?.into_iter().map(pair).collect::<Option<_>>().ok_or(phrase!("expected-table"))
    };
}

impl<const MIN: u32, const MAX: u32> Setting for Count<MIN, MAX> {
    fn kind() -> String {
        format!("{} to {}", text::grouped(MIN.into()), text::grouped(MAX.into()))
    }

    fn read(entry: &Entry) -> Result<Self, Phrase> {
        let digits = entry.folded()?.replace([',', '_'], "");
        let digits = digits.strip_suffix('k').map_or(digits.clone(), |many| format!("{many}000"));
        let count = digits.trim_end_matches(".0").parse().ok().filter(|n| (MIN..=MAX).contains(n));
        count.map(Self).ok_or(phrase!("expected-count", min = MIN, max = MAX))
    }
}

pub(crate) fn flag(typed: &str) -> Option<bool> {
    match text::key(typed).as_str() {
        "true" | "yes" | "y" | "on" | "1" | "はい" => Some(true),
        "false" | "no" | "n" | "off" | "0" | "いいえ" => Some(false),
        _ => None,
    }
}

/// A key or token, without the scheme that is copied with it from a header.
pub fn secret(plain_text: &str) -> Result<SecretString, Phrase> {
    let secret = match plain_text.split_once(' ') {
        Some((scheme, rest)) if ["bot", "bearer"].contains(&&*scheme.to_lowercase()) => rest.trim(),
        _ => plain_text,
    };
    if secret.is_empty() || !secret.chars().all(|c| c.is_ascii_graphic()) {
        refuse!("expected-secret");
    }
    Ok(secret.into())
}

fn database_url(typed: &str) -> Result<DatabaseUrl, Phrase> {
    let scheme = typed.split_once(':').map(|(scheme, rest)| (scheme.to_lowercase(), rest));
    match scheme {
        Some((scheme, rest)) if ["postgres", "postgresql", "sqlite"].contains(&&*scheme) => {
            Ok(DatabaseUrl(format!("{scheme}:{rest}").into()))
        }
        _ => refuse!("expected-database"),
    }
}

fn web_url(typed: &str) -> Result<Url, Phrase> {
    let url = Url::parse(typed).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.ok_or(phrase!("expected-url"))
}

/// Reads a folder. A relative path starts at the file that names it.
fn folder(entry: &Entry) -> Result<PathBuf, Phrase> {
    let path = expand_home(unquoted(&entry.verbatim()?));
    Ok(match &entry.origin {
        Origin::File { path: file, .. } => file.with_file_name("").join(path),
        Origin::Environment => path,
    })
}

/// Reads an address to listen on. A port alone stays on this machine.
fn address(typed: &str) -> Result<SocketAddr, Phrase> {
    let typed = typed.trim_start_matches("http://").trim_end_matches('/');
    let port = typed.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>();
    let local = port.map(|port| SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    local.or_else(|_| typed.parse()).map_err(|_| phrase!("expected-address"))
}

/// Reads a table of prices. Cached tokens cost as much as fresh ones unless it says otherwise.
fn prices(table: &Map<String, Json>) -> Option<Prices> {
    let price = |(name, value): (&String, &Json)| match Cap::parse(&scalar(value)?)? {
        Cap::Money(money) => Some((super::sources::key(name), money.dollars())),
        Cap::Tokens(_) => None,
    };
    let mut given: BTreeMap<_, _> = table.iter().map(price).collect::<Option<_>>()?;
    let (input, output) = (given.remove("input")?, given.remove("output")?);
    let [cache_read, cache_write] =
        ["cache_read", "cache_write"].map(|name| given.remove(name).unwrap_or(input));
    given.is_empty().then_some(Prices { input, output, cache_read, cache_write })
}

fn allow_list(items: &[String]) -> Result<AllowList, Phrase> {
    let id = |item: &String| item.trim_matches(['<', '@', '>', '[', ']', '"']).parse().ok();
    match items {
        [only] if only == "*" || only.eq_ignore_ascii_case("all") => Ok(AllowList(None)),
        [only] if only.eq_ignore_ascii_case("none") => Ok(AllowList(Some(Vec::new()))),
        _ => {
            let ids = items.iter().map(|item| id(item).filter(|id| *id > 0)).collect::<Option<_>>();
            ids.map(|ids| AllowList(Some(ids))).ok_or(phrase!("expected-ids"))
        }
    }
}

fn choices<T: Named>() -> String {
    T::NAMES.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn named<T: Named>(folded: &str) -> Result<T, Phrase> {
    T::from_name(folded).ok_or_else(|| phrase!("expected-choice", choices = choices::<T>()))
}

pub fn language(folded: &str) -> Result<Locale, Phrase> {
    match folded.split(['-', '_', '.']).next().unwrap_or_default() {
        "english" | "英語" => Ok(Locale::English),
        "jp" | "japanese" | "日本語" => Ok(Locale::Japanese),
        code => named(code),
    }
}

/// A variable holds a table as JSON.
fn table(value: &Json) -> Result<Map<String, Json>, Phrase> {
    let table = match value {
        Json::String(json) => serde_json::from_str(unquoted(json)).ok(),
        other => other.as_object().cloned(),
    };
    table.ok_or(phrase!("expected-table"))
}
