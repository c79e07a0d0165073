//! An `[mcp.NAME]` table of `tabane.toml`.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use tabane_domain::{Phrase, phrase, refuse};
use url::Url;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// The shortest value that is hidden as a secret. Hiding shorter ones would riddle ordinary text.
const SECRET_BYTES: usize = 8;
const SECRET_NAMES: [&str; 6] = ["KEY", "TOKEN", "SECRET", "PASS", "AUTH", "CREDENTIAL"];

#[derive(Clone, Default, PartialEq)]
pub struct ServerConfig {
    pub command: Option<String>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub url: Option<Url>,
    pub headers: BTreeMap<String, String>,
    /// The time limit for one call of a tool.
    pub timeout: Option<Duration>,
    /// The tools to offer, by the server's names for them. `None`: all.
    pub tools: Option<Vec<String>>,
}

/// Leaves out arguments and the URL's path, which carry keys as often as variables and headers do.
impl fmt::Debug for ServerConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ServerConfig")
            .field("command", &self.command)
            .field("env", &self.env.keys())
            .field("host", &self.url.as_ref().and_then(Url::host_str))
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
    pub(crate) fn endpoint(&self, name: &str) -> Result<Endpoint, Phrase> {
        let for_program = !self.args.is_empty() || !self.env.is_empty();
        match (self.command.as_deref().map(str::trim), &self.url) {
            (Some(command), None) if !command.is_empty() && self.headers.is_empty() => {
                let (args, env) = (self.args.clone(), self.env.clone());
                Ok(Endpoint::Program { command: command.to_owned(), args, env })
            }
            (None, Some(url)) if !for_program => {
                let headers = self.headers.iter().map(|(header, value)| {
                    let parsed = header.trim().parse().ok().zip(sensitive(value));
                    parsed.ok_or_else(|| phrase!("mcp-bad-header", name = name, header = header))
                });
                Ok(Endpoint::Http { url: url.clone(), headers: headers.collect::<Result<_, _>>()? })
            }
            _ => refuse!("mcp-command-or-url", name = name),
        }
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// What must not be repeated if the server, or an error about it, quotes it. Longest first.
    pub(crate) fn secrets(&self) -> Vec<String> {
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

        let texts = self.args.iter().chain(self.env.values());
        for url in texts.filter_map(|text| Url::parse(text).ok()).chain(self.url.clone()) {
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

    fn pairs<const N: usize>(pairs: [(&str, &str); N]) -> BTreeMap<String, String> {
        pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
    }

    #[test]
    fn a_table_that_cannot_work_is_refused_by_cause() {
        let http = || ServerConfig { url: "http://a".parse().ok(), ..ServerConfig::default() };
        for (config, key) in [
            (ServerConfig::default(), "mcp-command-or-url"),
            (ServerConfig { command: Some(" ".into()), url: None, ..http() }, "mcp-command-or-url"),
            (ServerConfig { command: Some("a".into()), ..http() }, "mcp-command-or-url"),
            (ServerConfig { env: pairs([("A", "b")]), ..http() }, "mcp-command-or-url"),
            (ServerConfig { headers: pairs([("a b", "c")]), ..http() }, "mcp-bad-header"),
        ] {
            assert_eq!(config.endpoint("it").err().unwrap().key(), key, "{config:?}");
        }
    }

    #[test]
    fn secrets_are_found_wherever_they_are_put_and_never_shown() {
        let args = ["--api-key", "hush-0001", "--token=hush-0002", "pg://me:hush-0003@db/name"];
        let config = ServerConfig {
            args: args.map(String::from).into(),
            env: pairs([("SERVICE_TOKEN", "hush-0004"), ("FOLDER", "/srv/notes/shared")]),
            url: "https://a.example/mcp?apiKey=hush-0005".parse().ok(),
            headers: pairs([("Authorization", "Bearer hush-0006")]),
            ..ServerConfig::default()
        };
        let mut secrets = config.secrets();
        secrets.sort();
        assert_eq!(secrets, (1..=6).map(|n| format!("hush-000{n}")).collect::<Vec<_>>());
        assert!(!format!("{config:?}").contains("hush"));
    }
}
