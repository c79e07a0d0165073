//! One server over time. Its tools are remembered through its failures, so that the prompt stays
//! the same, and it is reconnected when it is next wanted.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use tabane_domain::text::{excerpt, shorten_with_note};
use tabane_domain::{Locale, Phrase, ToolResult, ToolSpec, phrase, refuse};
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use crate::config::{Endpoint, ServerConfig};
use crate::session::{Session, SessionError};

/// The least time that a server gets to start. `npx` and `uvx` download one the first time that
/// they run it.
const START_TIME: Duration = Duration::from_secs(90);
/// A session that cannot list its tools in this time is wedged, or was forgotten in a restart.
const PROBE_TIME: Duration = Duration::from_secs(5);
/// How long after a failed connection the next one waits.
const RETRY_AFTER: Duration = Duration::from_secs(15);
/// How often tools are listed again, since not every server tells when they change.
const RELIST_AFTER: Duration = Duration::from_secs(600);
/// The most tools offered from one server. Providers take 128 in a request.
const MAX_TOOLS: usize = 100;
pub const RESULT_CHARS: usize = 20_000;

pub struct Server {
    name: String,
    endpoint: Endpoint,
    timeout: Duration,
    secrets: Vec<String>,
    wanted: Option<Vec<String>>,
    state: Mutex<State>,
    /// Held while connecting or listing.
    busy: Arc<tokio::sync::Mutex<()>>,
    stopped: CancellationToken,
}

#[derive(Default)]
struct State {
    session: Option<Arc<Session>>,
    /// The tools under the server's own names, sorted.
    tools: Arc<[ToolSpec]>,
    /// When the server was last asked for its tools, and how that went.
    attempt: Option<(Instant, Result<(), Phrase>)>,
}

impl Server {
    pub fn new(name: &str, config: &ServerConfig) -> Result<Self, Phrase> {
        Ok(Self {
            name: name.to_owned(),
            endpoint: config.endpoint(name)?,
            timeout: config.timeout(),
            secrets: config.secrets(),
            wanted: config.tools.clone(),
            state: Mutex::default(),
            busy: Arc::default(),
            stopped: CancellationToken::new(),
        })
    }

    pub fn tools(&self) -> Arc<[ToolSpec]> {
        self.state.lock().tools.clone()
    }

    fn session(&self) -> Option<Arc<Session>> {
        self.state.lock().session.clone().filter(|session| session.is_open())
    }

    /// Connects or lists the tools again in the background, if that is due.
    pub fn refresh_if_due(self: &Arc<Self>) {
        let session = self.session();
        let is_due = match (&self.state.lock().attempt, session) {
            (None, _) | (Some((_, Ok(()))), None) => true,
            (Some((at, Err(_))), _) => at.elapsed() > RETRY_AFTER,
            (Some((at, Ok(()))), Some(it)) => it.tools_changed() || at.elapsed() > RELIST_AFTER,
        };
        if is_due {
            self.refresh();
        }
    }

    /// Connects or lists the tools in a task of its own, so that a turn which gives up does not
    /// undo a slow start.
    pub fn refresh(self: &Arc<Self>) {
        let Ok(busy) = self.busy.clone().try_lock_owned() else { return };
        let server = self.clone();
        tokio::spawn(async move {
            if let Some(outcome) = server.stopped.run_until_cancelled(server.list()).await {
                server.record(outcome);
            }
            drop(busy);
        });
    }

    /// How the latest attempt to reach the server went, once it is over.
    pub async fn settled(&self) -> Result<(), Phrase> {
        drop(self.busy.lock().await);
        let attempt = self.state.lock().attempt.clone();
        attempt.map_or(Err(phrase!("mcp-stopped", name = &self.name)), |(_, outcome)| outcome)
    }

    async fn list(&self) -> Result<(Arc<Session>, Vec<ToolSpec>), Phrase> {
        if let Some(session) = self.session()
            && let Ok(Ok(tools)) = timeout(PROBE_TIME, session.tools()).await
        {
            return Ok((session, tools));
        }
        self.state.lock().session = None;
        let connect = async {
            let session = Session::open(&self.endpoint).await?;
            let tools = session.tools().await?;
            Ok((Arc::new(session), tools))
        };
        let (name, time) = (&self.name, self.timeout.max(START_TIME));
        match timeout(time, connect).await {
            Ok(Ok(connected)) => Ok(connected),
            Ok(Err(SessionError::Unstartable(error))) => {
                refuse!("mcp-unstartable", name = name, cause = error.to_string())
            }
            Ok(Err(SessionError::Refused(cause) | SessionError::Lost(cause))) => {
                refuse!("mcp-unreachable", name = name, cause = excerpt(&self.hide(cause), 500))
            }
            Err(_) => refuse!("mcp-silent", name = name, seconds = time.as_secs()),
        }
    }

    fn record(&self, outcome: Result<(Arc<Session>, Vec<ToolSpec>), Phrase>) {
        let mut state = self.state.lock();
        let outcome = outcome.map(|(session, tools)| {
            state.session = Some(session);
            state.tools = self.offered(tools).into();
        });
        if let Err(failure) = &outcome
            && state.attempt.as_ref().is_none_or(|(_, before)| before.is_ok())
        {
            tracing::warn!("{}", failure.text(Locale::English));
        }
        state.attempt = Some((Instant::now(), outcome));
    }

    fn offered(&self, mut tools: Vec<ToolSpec>) -> Vec<ToolSpec> {
        tools.retain(|tool| self.wanted.as_ref().is_none_or(|names| names.contains(&tool.name)));
        tools.sort_by(|a, b| a.name.cmp(&b.name));
        tools.dedup_by(|a, b| a.name == b.name);
        if tools.len() > MAX_TOOLS {
            let server = &self.name;
            tracing::warn!(server, "only {MAX_TOOLS} MCP tools are offered; choose with `tools`");
            tools.truncate(MAX_TOOLS);
        }
        tools
    }

    /// A tool that the operator asked for and the server does not have.
    pub fn missing_tool(&self) -> Option<&String> {
        let tools = self.tools();
        self.wanted.iter().flatten().find(|name| !tools.iter().any(|tool| tool.name == **name))
    }

    /// Calls a tool, and never again after a failure: the server may have acted before it failed.
    pub async fn call(self: &Arc<Self>, tool: &str, arguments: Map<String, Value>) -> ToolResult {
        let attempt = async {
            self.refresh_if_due();
            self.settled().await.ok()?;
            Some(self.session()?.call(tool, arguments).await)
        };
        let (text, is_error) = match timeout(self.timeout, attempt).await {
            Ok(Some(Ok(result))) => (result.text, result.is_error),
            Ok(Some(Err(SessionError::Refused(message)))) => (message, true),
            Ok(_) => {
                self.refresh();
                ("The server behind this tool is not reachable. Answer without it.".into(), true)
            }
            Err(_) => {
                self.refresh();
                let seconds = self.timeout.as_secs();
                (format!("The tool did not answer in {seconds} s. Answer without it."), true)
            }
        };
        ToolResult { text: shorten_with_note(&self.hide(text), RESULT_CHARS), is_error }
    }

    fn hide(&self, text: String) -> String {
        self.secrets.iter().fold(text, |text, secret| text.replace(secret, "[hidden]"))
    }

    pub async fn stop(&self) {
        self.stopped.cancel();
        let _busy = self.busy.lock().await;
        let session = std::mem::take(&mut *self.state.lock()).session;
        if let Some(session) = session {
            session.close().await;
        }
    }
}
