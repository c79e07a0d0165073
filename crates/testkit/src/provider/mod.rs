//! Loopback model providers that refuse what the real ones refuse.
//!
//! ```ignore
//! let provider = MockProvider::start(Dialect::Anthropic).await;
//! provider.will_call("search_history", json!({"query": "picnic"}));
//! provider.will(Script::pieces(["It moved ", "to Sun"]).then_break());
//! // ... use provider.config() ...
//! assert!(provider.requests()[0].text().contains("picnic"));
//! assert_eq!(provider.refused(), [""; 0]);
//! ```

mod background;
mod faults;
mod received;
mod rules;
mod script;
mod server;
mod wire;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tabane_llm::{Model, ModelConfig, Models};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

pub use tabane_llm::Dialect;

use background::Background;
pub use faults::Fault;
pub use received::Received;
pub use script::{Gate, Script};
pub use server::embedding;

pub const MODEL: &str = "mock-model";
pub const API_KEY: &str = "sk-mock-4f9d2c7a1b8e6305";
/// The answer to a request for which nothing is scripted.
pub const DEFAULT_REPLY: &str = "Hello from the model.";

pub struct MockProvider {
    origin: String,
    state: Arc<Mutex<State>>,
    server: JoinHandle<()>,
}

struct State {
    dialect: Dialect,
    scripts: VecDeque<Script>,
    requests: Vec<Received>,
    background: Background,
    refused: Vec<String>,
    embedded: Vec<Vec<String>>,
    gets: Vec<String>,
    pages: HashMap<String, (u16, String)>,
    context_tokens: Option<u64>,
    workspace: Option<&'static str>,
}

impl MockProvider {
    pub async fn start(dialect: Dialect) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State {
            dialect,
            scripts: VecDeque::new(),
            requests: Vec::new(),
            background: Background::default(),
            refused: Vec::new(),
            embedded: Vec::new(),
            gets: Vec::new(),
            pages: HashMap::new(),
            context_tokens: None,
            workspace: None,
        }));
        let router = server::router(Arc::clone(&state));
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { origin, state, server }
    }

    pub fn dialect(&self) -> Dialect {
        self.state.lock().dialect
    }

    /// The value of `TABANE_PROVIDER` that speaks this dialect.
    pub fn provider_name(&self) -> &'static str {
        match self.dialect() {
            Dialect::Chat => "openai",
            Dialect::Responses => "openai-responses",
            Dialect::Anthropic => "anthropic",
            Dialect::Gemini => "gemini",
        }
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn url(&self) -> String {
        format!("{}{}", self.origin, server::version(self.dialect()))
    }

    pub fn api_key(&self) -> &'static str {
        API_KEY
    }

    /// A model of unknown price that has tools, no vision and the default context.
    pub fn config(&self) -> ModelConfig {
        ModelConfig {
            provider: self.provider_name().into(),
            model: MODEL.into(),
            url: Some(self.url()),
            api_key: Some(API_KEY.into()),
            ..ModelConfig::default()
        }
    }

    /// Models of which this is the only one.
    pub fn models(&self) -> Models {
        models_of(self.config())
    }

    pub fn model(&self) -> Arc<Model> {
        model_of(self.config())
    }

    /// Scripts are used up in order, one for each request that the rules accept.
    pub fn will(&self, script: Script) {
        self.state.lock().scripts.push_back(script);
    }

    pub fn will_say(&self, text: &str) {
        self.will(Script::say(text));
    }

    pub fn will_call(&self, tool: &str, arguments: Value) {
        self.will(Script::call(tool, arguments));
    }

    /// For the first attempt and all its retries.
    pub fn will_keep_failing(&self, fault: Fault) {
        for _ in 0..if fault.is_passing() { 3 } else { 1 } {
            self.will(Script::fault(fault));
        }
    }

    /// A larger prompt now gets the dialect's overflow error, and uses up no script.
    pub fn limit_context(&self, tokens: u64) {
        self.state.lock().context_tokens = Some(tokens);
    }

    /// The key is now one of Anthropic's that belong to no workspace, so every request must name
    /// this one.
    pub fn require_workspace(&self, id: &'static str) {
        self.state.lock().workspace = Some(id);
    }

    /// Answers a GET of `path` in place of the usual answer.
    pub fn serve(&self, path: &str, status: u16, body: impl ToString) {
        self.state.lock().pages.insert(path.into(), (status, body.to_string()));
    }

    /// Every request for a reply that bore the right key, oldest first. Those for notes are in
    /// [`Self::background`].
    pub fn requests(&self) -> Vec<Received> {
        self.state.lock().requests.clone()
    }

    pub fn last_request(&self) -> Received {
        self.requests().pop().expect("the model was never called")
    }

    pub fn only_request(&self) -> Received {
        assert_eq!(self.requests().len(), 1, "the model should have been called once");
        self.last_request()
    }

    /// Waits until there are `count` requests.
    pub async fn requests_reach(&self, count: usize) -> Vec<Received> {
        let poll = async {
            while self.state.lock().requests.len() < count {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
        };
        let waited = tokio::time::timeout(Duration::from_secs(60), poll).await;
        waited.unwrap_or_else(|_| panic!("the model never got {count} requests"));
        self.requests()
    }

    /// Why each request that broke the API's rules was refused. Scripted faults are not here.
    pub fn refused(&self) -> Vec<String> {
        self.state.lock().refused.clone()
    }

    /// The texts of each request for embeddings.
    pub fn embedded(&self) -> Vec<Vec<String>> {
        self.state.lock().embedded.clone()
    }

    /// The path of each GET.
    pub fn gets(&self) -> Vec<String> {
        self.state.lock().gets.clone()
    }
}

impl Drop for MockProvider {
    fn drop(&mut self) {
        self.server.abort();
    }
}

pub(crate) fn models_of(config: ModelConfig) -> Models {
    Models::new(config, Vec::new(), None, std::env::temp_dir()).unwrap()
}

pub fn model_of(config: ModelConfig) -> Arc<Model> {
    Arc::clone(models_of(config).get(None))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
