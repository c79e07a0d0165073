//! One connection to one server. Only this file knows the SDK.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientCapabilities, ClientConfig, ContentBlock,
    Implementation, ProtocolVersion, ResourceContents,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext,
    RunningService, ServiceError,
};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{ClientHandler, RoleClient};
use serde_json::{Map, Value};
use tabane_domain::text::shorten;
use tabane_domain::{ToolResult, ToolSpec};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, Command};
use url::Url;

use crate::config::Endpoint;
use crate::schema::portable;

/// All that a server inherits of our environment: what programs need in order to start.
const INHERITED: &str = "PATH HOME USER LOGNAME SHELL LANG LC_ALL TZ TMPDIR SSL_CERT_FILE \
    SSL_CERT_DIR NODE_EXTRA_CA_CERTS APPDATA LOCALAPPDATA USERPROFILE USERNAME HOMEDRIVE HOMEPATH \
    SYSTEMROOT SYSTEMDRIVE PROGRAMFILES PROCESSOR_ARCHITECTURE COMSPEC PATHEXT TEMP TMP";
const DESCRIPTION_CHARS: usize = 1_000;
const LISTING_PAGES: usize = 50;
const LAST_WORDS_BYTES: usize = 2_000;
const CLOSING_TIME: Duration = Duration::from_secs(8);

/// What went wrong, in the words of whatever reported it, so possibly with a secret in it.
pub enum SessionError {
    /// The program could not be started.
    Unstartable(std::io::Error),
    /// The server answered with an error, and is still there.
    Refused(String),
    Lost(String),
}

#[derive(Default)]
struct Listener {
    tools_changed: AtomicBool,
}

impl ClientHandler for Listener {
    fn get_info(&self) -> ClientConfig {
        let us = Implementation::new("tabane", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), us)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.tools_changed.store(true, Ordering::Relaxed);
    }
}

/// Dropping it ends the connection, and the program behind it.
pub struct Session(RunningService<RoleClient, Listener>);

impl Session {
    /// The handshake is tried first, because some older servers crash at a request that they do
    /// not know. One that refuses it may speak only the revisions that have none.
    pub async fn open(endpoint: &Endpoint) -> Result<Self, SessionError> {
        match Self::open_as(endpoint, ClientLifecycleMode::Initialize).await {
            Err(refusal @ SessionError::Refused(_)) => {
                let preferred_versions = vec![ProtocolVersion::LATEST];
                let discover = ClientLifecycleMode::Discover { preferred_versions };
                Self::open_as(endpoint, discover).await.map_err(|_| refusal)
            }
            outcome => outcome,
        }
    }

    async fn open_as(endpoint: &Endpoint, mode: ClientLifecycleMode) -> Result<Self, SessionError> {
        let listener = Listener::default();
        let (outcome, stderr_tail) = match endpoint {
            Endpoint::Program { command, args, env } => {
                let builder = TokioChildProcess::builder(program(command, args, env));
                let spawned = builder.stderr(Stdio::piped()).spawn();
                let (transport, errors) = spawned.map_err(SessionError::Unstartable)?;
                let stderr_tail = errors.map(|errors| tokio::spawn(stderr_tail(errors)));
                (listener.serve_with_lifecycle(transport, mode).await, stderr_tail)
            }
            Endpoint::Http { url, headers } => {
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
                    .custom_headers(headers.clone());
                let transport =
                    StreamableHttpClientTransport::with_client(http_client(url)?, config);
                (listener.serve_with_lifecycle(transport, mode).await, None)
            }
        };
        match (outcome, stderr_tail) {
            (Ok(service), _) => Ok(Self(service)),
            (Err(ClientInitializeError::JsonRpcError(error)), _) => {
                Err(SessionError::Refused(error.message.into()))
            }
            (Err(error), Some(stderr_tail)) => {
                let said = tokio::time::timeout(Duration::from_secs(1), stderr_tail).await;
                let said = said.ok().and_then(Result::ok).filter(|said| !said.is_empty());
                Err(SessionError::Lost(said.unwrap_or_else(|| root_cause(&error))))
            }
            (Err(ClientInitializeError::TransportError { error, .. }), None) => {
                Err(SessionError::Refused(root_cause(&*error.error)))
            }
            (Err(error), None) => Err(SessionError::Lost(root_cause(&error))),
        }
    }

    pub fn is_open(&self) -> bool {
        !self.0.is_closed() && !self.0.is_transport_closed()
    }

    pub fn tools_changed(&self) -> bool {
        self.0.service().tools_changed.load(Ordering::Relaxed)
    }

    /// The tools, under the server's own names.
    pub async fn tools(&self) -> Result<Vec<ToolSpec>, SessionError> {
        self.0.service().tools_changed.store(false, Ordering::Relaxed);
        let tools = self.0.list_all_tools_with_max_pages(LISTING_PAGES).await?;
        let specs = tools.items.into_iter().map(|tool| {
            let said = tool.description.as_deref().or(tool.title.as_deref()).map(str::trim);
            let said = said.filter(|said| !said.is_empty()).unwrap_or(&tool.name);
            ToolSpec {
                name: tool.name.to_string(),
                description: shorten(said, DESCRIPTION_CHARS),
                parameters: portable(&tool.input_schema).into(),
            }
        });
        Ok(specs.collect())
    }

    /// Calls a tool. Dropping the future tells the server to stop.
    pub async fn call(
        &self,
        tool: &str,
        input: Map<String, Value>,
    ) -> Result<ToolResult, SessionError> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(input);
        let result = self.0.call_tool(request).await?;
        Ok(ToolResult { is_error: result.is_error == Some(true), text: text_of(result) })
    }

    /// Waits for the program to end, unless a call still holds the session.
    pub async fn close(self: Arc<Self>) {
        self.0.cancellation_token().cancel();
        if let Some(mut session) = Arc::into_inner(self) {
            session.0.close_with_timeout(CLOSING_TIME).await.ok();
        }
    }
}

impl From<ServiceError> for SessionError {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => Self::Refused(error.message.into()),
            ServiceError::TransportSend(error) => Self::Lost(root_cause(&*error.error)),
            ServiceError::TransportClosed => Self::Lost(error.to_string()),
            ServiceError::ResponseTooLarge { .. } => {
                Self::Refused("The answer is too long.".into())
            }
            error => Self::Refused(error.to_string()),
        }
    }
}

/// An error's root cause, looking inside the SDK's error, which does not give the client's as its
/// source.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    use rmcp::transport::streamable_http_client::StreamableHttpError;
    match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(inner)) => tabane_net::root_cause(inner),
        _ => tabane_net::root_cause(error),
    }
}

fn http_client(url: &Url) -> Result<reqwest::Client, SessionError> {
    // The headers hold keys, so they follow a redirect only within the site.
    let redirects = reqwest::redirect::Policy::custom(|attempt| match attempt.previous() {
        [first] if first.origin() == attempt.url().origin() => attempt.follow(),
        _ => attempt.stop(),
    });
    let built = tabane_net::client_for(url).redirect(redirects).build();
    built.map_err(|error| SessionError::Lost(root_cause(&error)))
}

fn program(name: &str, args: &[String], env: &BTreeMap<String, String>) -> Command {
    let inherited = std::env::vars_os()
        .filter(|(name, _)| INHERITED.split(' ').any(|known| name.eq_ignore_ascii_case(known)));
    let mut command = Command::new(batch_file(name).unwrap_or_else(|| name.into()));
    command.args(args).env_clear().envs(inherited).envs(env).kill_on_drop(true);
    command
}

/// A program's `.cmd` file on Windows, where `npx` is `npx.cmd`, which only a shell would find.
fn batch_file(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").filter(|_| cfg!(windows))?;
    let mut files = std::env::split_paths(&path).map(|folder| folder.join(format!("{name}.cmd")));
    files.find(|file| file.is_file())
}

/// Keeps a program's error output from filling its pipe, and gives the end of it. It is not
/// logged, since it may quote what members said.
async fn stderr_tail(mut errors: ChildStderr) -> String {
    let mut tail = Vec::new();
    while errors.read_buf(&mut tail).await.is_ok_and(|read| read > 0) {
        tail.drain(..tail.len().saturating_sub(LAST_WORDS_BYTES));
        tail.reserve(LAST_WORDS_BYTES);
    }
    String::from_utf8_lossy(&tail).trim().to_owned()
}

fn text_of(result: CallToolResult) -> String {
    let parts = result.content.into_iter().map(|block| match block {
        ContentBlock::Text(block) => block.text,
        ContentBlock::ResourceLink(link) => format!("{} <{}>", link.name, link.uri),
        ContentBlock::Resource(block) => match block.resource {
            ResourceContents::TextResourceContents { text, .. } => text,
            _ => "[a file, which cannot be shown]".to_owned(),
        },
        ContentBlock::Image(_) => "[a picture, which cannot be shown]".to_owned(),
        _ => "[a recording, which cannot be shown]".to_owned(),
    });
    let text = parts.collect::<Vec<_>>().join("\n");
    if !text.trim().is_empty() {
        return text;
    }
    result.structured_content.map_or("(no output)".to_owned(), |value| value.to_string())
}
