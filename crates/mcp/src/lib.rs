//! Tools from the Model Context Protocol servers that the operator lists.

mod arguments;
mod config;
mod names;
mod schema;
mod server;
mod session;

#[cfg(test)]
use tabane_locales as _;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use tabane_domain::{Phrase, ToolResult, ToolSpec, phrase, refuse};
use tokio::time::{Instant, timeout_at};

use server::Server;

pub use config::ServerConfig;
pub use server::RESULT_CHARS;

/// For this long after the start, and never again, a turn waits for servers that are still
/// connecting. Otherwise a script's first turn would always go without their tools.
const GRACE: Duration = Duration::from_secs(3);
const NAME_CHARS: usize = 32;

#[derive(Clone, Default)]
pub struct Servers {
    servers: Arc<BTreeMap<String, Arc<Server>>>,
    reserved: Arc<[&'static str]>,
    started: Arc<OnceLock<Instant>>,
}

impl fmt::Debug for Servers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.servers.keys()).finish()
    }
}

impl Servers {
    /// Checks the settings, and connects to nothing yet. `reserved` names the bot's own tools: no
    /// server may stand in for one, even while it is switched off.
    pub fn new(
        configs: BTreeMap<String, ServerConfig>,
        reserved: impl Iterator<Item = &'static str>,
    ) -> Result<Self, Phrase> {
        let mut servers = BTreeMap::new();
        for (name, config) in configs {
            if name.trim().is_empty() || name.chars().count() > NAME_CHARS {
                refuse!("mcp-bad-name", name = name, limit = NAME_CHARS);
            }
            let server = Server::new(&name, &config)?;
            servers.insert(name, Arc::new(server));
        }
        Ok(Self { servers: servers.into(), reserved: reserved.collect(), started: Arc::default() })
    }

    /// The names of the servers, sorted.
    pub fn names(&self) -> Vec<String> {
        self.servers.keys().cloned().collect()
    }

    /// Connects to every server in the background.
    pub fn start(&self) {
        self.started.get_or_init(Instant::now);
        self.servers.values().for_each(Server::refresh_if_due);
    }

    /// Reaches a server now, and tells how many tools it offers.
    pub fn check<'a>(&'a self, name: &'a str) -> BoxFuture<'a, Result<usize, Phrase>> {
        Box::pin(async move {
            let server =
                self.servers.get(name).ok_or_else(|| phrase!("mcp-unlisted", name = name))?;
            server.refresh();
            server.settled().await?;
            match server.missing_tool() {
                Some(tool) => refuse!("mcp-missing-tool", name = name, tool = tool),
                None => Ok(server.tools().len()),
            }
        })
    }

    /// A server's tools as last seen, ready for a request. One that was never reached has none.
    pub fn tools<'a>(&'a self, name: &'a str) -> BoxFuture<'a, Vec<ToolSpec>> {
        Box::pin(async move {
            let Some(server) = self.servers.get(name) else { return Vec::new() };
            server.refresh_if_due();
            let grace_ends = *self.started.get_or_init(Instant::now) + GRACE;
            if server.tools().is_empty() && Instant::now() < grace_ends {
                timeout_at(grace_ends, server.settled()).await.ok();
            }
            let shown = |(name, spec): (String, ToolSpec)| ToolSpec {
                name,
                parameters: arguments::renamed(spec.parameters),
                ..spec
            };
            self.named(name).into_iter().map(shown).collect()
        })
    }

    /// `tool` is a name from [`Self::tools`]. Whatever the server does, this gives a result of
    /// bounded size within its time-out.
    pub fn call<'a>(
        &'a self,
        server: &'a str,
        tool: &'a str,
        mut arguments: Value,
    ) -> BoxFuture<'a, ToolResult> {
        Box::pin(async move {
            let error = |text: &str| ToolResult { text: text.to_owned(), is_error: true };
            let named = self.named(server);
            // A server that connected since the request was built may have taken the plain name.
            let found = (named.iter().find(|(name, _)| name == tool))
                .or_else(|| named.iter().find(|(_, spec)| spec.name == tool));
            let Some((server, (_, spec))) = self.servers.get(server).zip(found) else {
                return error("There is no such tool.");
            };
            arguments::restore(&mut arguments, &spec.parameters);
            match arguments {
                Value::Object(arguments) => server.call(&spec.name, arguments).await,
                Value::Null => server.call(&spec.name, Map::new()).await,
                _ => error("The arguments must be a JSON object."),
            }
        })
    }

    /// Ends every connection, and the programs that were started for them.
    pub async fn shutdown(&self) {
        futures_util::future::join_all(self.servers.values().map(|server| server.stop())).await;
    }

    /// One server's tools, each with the name that a model sees.
    fn named(&self, wanted: &str) -> Vec<(String, ToolSpec)> {
        let lists: Vec<_> = self.servers.iter().map(|(name, it)| (name, it.tools())).collect();
        let all = || {
            lists.iter().flat_map(|(server, tools)| tools.iter().map(|it| (server.as_str(), it)))
        };
        let pairs: Vec<_> = all().map(|(server, tool)| (server, tool.name.as_str())).collect();
        let named = names::assign(&pairs, &self.reserved).into_iter().zip(all());
        let ours = named.filter(|(_, (server, _))| *server == wanted);
        ours.map(|(name, (_, spec))| (name, spec.clone())).collect()
    }
}
