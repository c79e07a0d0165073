//! An `[mcp.NAME]` table of `tabane.toml`.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use serde::Deserialize;
use url::Url;

use crate::domain::{Phrase, phrase, refuse};

const DEFAULT_SECONDS: u64 = 30;
const MOST_SECONDS: u64 = 600;
/// Hiding anything shorter would riddle ordinary text.
const SECRET_BYTES: usize = 8;
const SECRET_NAMES: [&str; 6] = ["KEY", "TOKEN", "SECRET", "PASS", "AUTH", "CREDENTIAL"];

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServerConfig {
    pub command: Option<String>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    /// For one call of a tool.
    pub timeout_seconds: Option<u64>,
    /// The tools to offer, by the server's names for them. `None`: all.
    pub tools: Option<Vec<String>>,
}

/// Arguments and URLs carry keys as often as variables and headers do.
impl fmt::Debug for ServerConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.url.as_deref().and_then(|url| Url::parse(url).ok());
        formatter
            .debug_struct("ServerConfig")
            .field("command", &self.command)
            .field("env", &self.env.keys())
            .field("host", &url.as_ref().and_then(Url::host_str))
            .field("headers", &self.headers.keys())
            .finish_non_exhaustive()
    }
}

/// How a server is reached.
pub enum Endpoint {
    Program { command: String, args: Vec<String>, env: BTreeMap<String, String> },
    Http { url: Url, headers: HashMap<HeaderName, HeaderValue> },
}

impl ServerConfig {
    pub(super) fn endpoint(&self, name: &str) -> Result<Endpoint, Phrase> {
        let for_program = !self.args.is_empty() || !self.env.is_empty();
        match (self.command.as_deref().map(str::trim), &self.url) {
            (Some(command), None) if !command.is_empty() && self.headers.is_empty() => {
                let (args, env) = (self.args.clone(), self.env.clone());
                Ok(Endpoint::Program { command: command.to_owned(), args, env })
            }
            (None, Some(url)) if !for_program => {
                let url =
                    Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                let url = url.ok_or_else(|| phrase!("mcp-bad-url", name = name))?;
                let headers = self.headers.iter().map(|(header, value)| {
                    let parsed = header.trim().parse().ok().zip(sensitive(value));
                    parsed.ok_or_else(|| phrase!("mcp-bad-header", name = name, header = header))
                });
                Ok(Endpoint::Http { url, headers: headers.collect::<Result<_, _>>()? })
            }
            _ => refuse!("mcp-command-or-url", name = name),
        }
    }

    pub(super) fn timeout(&self, name: &str) -> Result<Duration, Phrase> {
        match self.timeout_seconds.unwrap_or(DEFAULT_SECONDS) {
            seconds @ 1..=MOST_SECONDS => Ok(Duration::from_secs(seconds)),
            _ => refuse!("mcp-bad-timeout", name = name, limit = MOST_SECONDS),
        }
    }

    /// What must not be repeated if the server, or an error about it, quotes it. Longest first.
    pub(super) fn secrets(&self) -> Vec<String> {
        let is_secret = |name: &str| SECRET_NAMES.iter().any(|it| name.to_uppercase().contains(it));
        let flags = self.args.iter().zip(self.args.iter().skip(1));
        let flags = flags.filter(|(flag, _)| flag.starts_with('-') && !flag.contains('='));
        let pairs = self.env.iter().chain(&self.headers).chain(flags);
        let pairs = pairs.map(|(name, value)| (name.as_str(), value.as_str()));
        let pairs = pairs.chain(self.args.iter().filter_map(|arg| arg.split_once('=')));
        // The last word, so that `Bearer` may be missing from the quotation.
        let named = pairs.filter(|(name, _)| is_secret(name));
        let named = named.filter_map(|(_, value)| value.split_whitespace().next_back());
        let mut secrets: Vec<String> = named.map(str::to_owned).collect();

        let texts = self.url.iter().chain(&self.args).chain(self.env.values());
        for url in texts.filter_map(|text| Url::parse(text).ok()) {
            secrets.extend(url.password().map(str::to_owned));
            let keys = url.query_pairs().filter(|(name, _)| is_secret(name));
            secrets.extend(keys.map(|(_, value)| value.into_owned()));
        }
        secrets.retain(|secret| secret.len() >= SECRET_BYTES);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets
    }
}

fn sensitive(value: &str) -> Option<HeaderValue> {
    let mut value: HeaderValue = value.trim().parse().ok()?;
    value.set_sensitive(true);
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(table: &str) -> ServerConfig {
        toml::from_str(table).unwrap()
    }

    #[test]
    fn a_misspelt_key_is_refused() {
        assert!(toml::from_str::<ServerConfig>("comand = 'npx'").is_err());
    }

    #[test]
    fn a_table_that_cannot_work_is_refused_by_cause() {
        for (table, key) in [
            ("", "mcp-command-or-url"),
            ("command = ' '", "mcp-command-or-url"),
            ("command = 'a'\nurl = 'http://a'", "mcp-command-or-url"),
            ("url = 'http://a'\nenv.A = 'b'", "mcp-command-or-url"),
            ("url = 'a.example/mcp'", "mcp-bad-url"),
            ("url = 'http://a'\nheaders.'a b' = 'c'", "mcp-bad-header"),
            ("command = 'a'\ntimeout_seconds = 0", "mcp-bad-timeout"),
        ] {
            let config = config(table);
            let refusal = config.endpoint("it").err().or(config.timeout("it").err());
            assert_eq!(refusal.unwrap().key(), key, "{table}");
        }
    }

    #[test]
    fn secrets_are_found_wherever_they_are_put_and_never_shown() {
        let config = config(
            "command = 'npx'
            args = ['--api-key', 'hush-0001', '--token=hush-0002', 'pg://me:hush-0003@db/name']
            env = { SERVICE_TOKEN = 'hush-0004', FOLDER = '/srv/notes/shared' }
            url = 'https://a.example/mcp?apiKey=hush-0005'
            headers = { Authorization = 'Bearer hush-0006' }",
        );
        let mut secrets = config.secrets();
        secrets.sort();
        assert_eq!(secrets, (1..=6).map(|n| format!("hush-000{n}")).collect::<Vec<_>>());
        assert!(!format!("{config:?}").contains("hush"));
    }
}
