//! One model, and all that is known about it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tabane_domain::{
    AnswerSchema, Named, OWN_KEY_MARK, Phrase, Request, Sampler, Sampling, Shared, phrase, refuse,
    text,
};
use tabane_reply::ReasoningHabit;

use crate::catalog::discover;
use crate::catalog::info::{ObservedInfo, ReportedInfo, Sources};
use crate::catalog::providers::Server;
use crate::catalog::table::{self, Kinship, Row};
use crate::dialect::{Marks, Style, merge};
use crate::exchange::Answer;
use crate::http::endpoint::Endpoint;
use crate::http::url::tidy;
use crate::in_process::Starter;
use crate::{Dialect, Exchange, ModelConfig, ModelError, ModelInfo, Provider, sampling};

/// The longest name of a model: Discord's limit on the value of an option that autocompletes.
pub(crate) const MAX_NAME_CHARS: usize = 100;
const MAX_ID_CHARS: usize = 500;
/// A provider whose answer was provisional is asked again this often until it has replied, and
/// then after each of its first few replies.
const ASK_AGAIN: Duration = Duration::from_secs(60);
const ASKS_AFTER_REPLIES: u64 = 5;

pub(crate) enum Link {
    Remote(Box<Endpoint>),
    Starter(Starter),
}

pub struct Model {
    config: ModelConfig,
    provider: &'static Provider,
    link: Shared<Link>,
    row: Option<Row>,
    /// The provider's report and its time. Locked while asking, so that turns which start together
    /// ask once.
    reported: Arc<tokio::sync::Mutex<Option<(ReportedInfo, Instant)>>>,
    observed: Mutex<ObservedInfo>,
    /// What the failures of requests for JSON have shown. It is kept apart because the schema or
    /// the task may be their cause, and then a reply would lose its tools or reasoning for nothing.
    observed_of_json: Mutex<ObservedInfo>,
    pub(crate) reasoning: Mutex<ReasoningHabit>,
}

impl Model {
    pub(crate) fn new(mut config: ModelConfig, cache_dir: &Path) -> Result<Self, Phrase> {
        config.validate()?;
        config.model = tidy(&config.model);
        if config.model.chars().count() > MAX_ID_CHARS {
            refuse!("models-name-too-long", max = MAX_ID_CHARS);
        }
        let mut provider = config.chosen_provider()?;
        let mut row = table::find(&config.model).filter(|_| !provider.is_local);
        let link = if provider.is_starter() {
            Link::Starter(Starter::new(&mut config.model, cache_dir)?)
        } else {
            let mut endpoint =
                Endpoint::new(provider, config.url.as_deref(), config.api_key.as_ref())?
                    .with_headers(&config.headers)?;
            provider = endpoint.provider;
            // On a private server, a name that only begins like a maker's is some open model's.
            row = row.filter(|row| row.kinship != Kinship::Maker || endpoint.is_public());
            // A guess does not move a model to an API that would refuse its `extra`.
            let may_move = |row: Row| row.kinship == Kinship::Itself || config.extra.is_empty();
            if endpoint.server == Server::OpenAi
                && row.is_some_and(|row| row.needs_responses && may_move(row))
            {
                endpoint.dialect = Dialect::Responses;
            }
            if endpoint.server == Server::OpenRouter {
                // The table does not apply: OpenRouter has its own prices, and mends the makers'
                // quirks.
                row = None;
            }
            // llama.cpp serves its one model under any name.
            if endpoint.server == Server::LlamaCpp && config.model.is_empty() {
                config.model = "default".into();
            }
            Link::Remote(Box::new(endpoint))
        };
        let names = [config.name.trim(), &config.model, provider.name];
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        config.name = text::excerpt(name.trim_start_matches(OWN_KEY_MARK), MAX_NAME_CHARS);
        Ok(Self {
            config,
            provider,
            link: Shared::new(link),
            row,
            reported: Arc::default(),
            observed: Mutex::default(),
            observed_of_json: Mutex::default(),
            reasoning: Mutex::default(),
        })
    }

    /// Another model of the same server, reached in the same way.
    pub(crate) fn sibling(&self, id: &str) -> Result<Self, Phrase> {
        let config = ModelConfig {
            name: String::new(),
            model: id.into(),
            context_tokens: None,
            reply_tokens: None,
            vision: None,
            tools: None,
            prices: None,
            ..self.config.clone()
        };
        Self::new(config, Path::new(""))
    }

    /// The operator's name for it.
    pub fn name(&self) -> &str {
        &self.config.name
    }

    pub(crate) fn rename(&mut self, name: &str) {
        self.config.name = name.into();
    }

    /// The provider's name for it.
    pub fn id(&self) -> &str {
        &self.config.model
    }

    /// What people are told of an error. The trouble with a server's own key is its managers' to mend.
    pub fn explain(&self, error: &ModelError) -> Phrase {
        use ModelError::*;
        match error {
            _ if !self.name().starts_with(OWN_KEY_MARK) => error.phrase(),
            BadKey | NoKey { .. } | NeedsWorkspace | Forbidden { .. } => phrase!("own-key-refused"),
            NoCredit => phrase!("own-key-no-credit"),
            Rejected { words } => phrase!("own-key-rejected", words = words),
            UnknownModel { near: Some(near), .. } => phrase!("own-key-model-misspelt", near = near),
            NoModel
            | UnknownModel { .. }
            | Retired { .. }
            | NeedsResponses
            | DataPolicy
            | NotFound { .. } => phrase!("own-key-bad-model"),
            _ => error.phrase(),
        }
    }

    pub fn is_starter(&self) -> bool {
        self.provider.is_starter()
    }

    /// Whether a request to this model may have to wait for one to `other`: a server on someone's
    /// own computer often answers one at a time.
    pub fn queues_behind(&self, other: &Self) -> bool {
        match (self.link(), other.link()) {
            (Link::Remote(ours), Link::Remote(theirs)) => {
                ours.is_self_hosted()
                    && ours.server != Server::Vllm
                    && ours.origin() == theirs.origin()
            }
            (Link::Starter(_), Link::Starter(_)) => true,
            _ => false,
        }
    }

    /// What the model can do and costs. Waits for the provider only the first time, and briefly.
    pub async fn info(&self) -> ModelInfo {
        self.sources(&self.reported().await).info()
    }

    /// Tries the address, the key and the model's name without generating anything. For the
    /// starter model this is the download.
    pub async fn check(&self) -> Result<(), ModelError> {
        match self.link() {
            Link::Remote(endpoint) => discover::check(endpoint, self.chosen_id()?).await,
            Link::Starter(starter) => starter.prepare().await,
        }
    }

    /// The ids of the provider's models, sorted; none if it has no list. No model need be chosen.
    pub async fn list(&self) -> Result<Vec<String>, ModelError> {
        match self.link() {
            Link::Remote(endpoint) => discover::list(endpoint).await,
            Link::Starter(_) => Ok(vec![self.id().to_owned()]),
        }
    }

    /// Encodes `request`. The same request and the same [`ModelInfo`] give the same bytes.
    pub async fn exchange(self: &Arc<Self>, request: &Request) -> Exchange {
        let reported = self.reported().await;
        let mut sources = self.sources(&reported);
        if request.schema.is_some() {
            sources.observed = sources.observed.and(*self.observed_of_json.lock());
        }
        let info = sources.info();
        let plain = self.fields(request, None, &info);
        let (fields, answer) = match &request.schema {
            None => {
                let (rules, tools) = (request.rules.clone().map(Arc::new), request.tools.clone());
                (plain, Answer::Speech { rules, tools })
            }
            Some(_) if sources.observed.no_schema || self.is_starter() => {
                (plain, Answer::Json { without_schema: None })
            }
            Some(schema) => {
                let fields = self.fields(request, Some(schema), &info);
                let without_schema = (plain != fields).then_some(plain);
                (fields, Answer::Json { without_schema })
            }
        };
        let (timeouts, hides_reasoning) = (sources.timeouts(), sources.hides_reasoning());
        Exchange::new(Arc::clone(self), timeouts, hides_reasoning, fields, answer)
    }

    fn fields(
        &self,
        request: &Request,
        schema: Option<&AnswerSchema>,
        info: &ModelInfo,
    ) -> Map<String, Value> {
        let codec = self.dialect().codec();
        let mut fields = codec.encode(request, &self.style());
        merge(&mut fields, serde_json::from_str(self.provider.extra).unwrap_or_default());
        merge(&mut fields, self.config.extra.clone());
        if let Some(schema) = schema {
            merge(&mut fields, codec.schema(schema));
        }
        if info.skips_reasoning {
            fields.insert("reasoning_effort".into(), "none".into());
        }
        let sent = request.sampling.iter().filter(|it| self.sends(info, &request.sampling, it.0));
        merge(&mut fields, sampling::fields(self.dialect(), self.server(), &sent.collect()));
        self.omit_from(&mut fields);
        if fields.get("stream") != Some(&Value::Bool(true)) {
            fields.shift_remove("stream_options");
        }
        fields
    }

    fn sends(&self, info: &ModelInfo, sampling: &Sampling, sampler: Sampler) -> bool {
        let is_allowed =
            info.temperature && (sampler == Sampler::Temperature || info.fine_sampling);
        is_allowed
            && sampling::taken(self.dialect(), self.server(), sampler)
            && !sampling::clashes(self.dialect(), sampling, sampler)
    }

    /// Those of these samplers that would have no effect on this model.
    pub async fn ignores(&self, sampling: &Sampling) -> Vec<Sampler> {
        let reported = self.reported().await;
        let info = self.sources(&reported).info();
        // DeepSeek takes them, and heeds none while it thinks.
        let thinking = self.config.extra.get("thinking");
        let is_thinking =
            self.server() == Server::DeepSeek && thinking.is_none_or(|it| it["type"] != "disabled");
        let is_ignored = |&(sampler, value): &(Sampler, f64)| match sampler {
            _ if sampler.is_neutral(value) => false,
            Sampler::MaxTokens => info.reply_tokens_for(sampling) != value as usize,
            _ => {
                !self.sends(&info, sampling, sampler)
                    || is_thinking
                    || reported.unlisted_samplers[sampler as usize]
                    || self.config.omit.iter().any(|field| field == sampler.name())
            }
        };
        sampling.iter().filter(is_ignored).map(|(sampler, _)| sampler).collect()
    }

    /// A request's turns in this model's dialect.
    pub(crate) fn encode_turns(&self, request: &Request) -> Vec<Value> {
        let codec = self.dialect().codec();
        match codec.encode(request, &self.style()).remove(codec.turns_field()) {
            Some(Value::Array(turns)) => turns,
            _ => Vec::new(),
        }
    }

    fn style(&self) -> Style<'_> {
        let server = self.server();
        let is_by = |maker: &str| self.id().trim_start_matches('~').starts_with(maker);
        // OpenRouter takes routing wishes after a colon.
        let routed = || table::find(self.id().split(':').next()?);
        let marks = match server {
            Server::OpenRouter if is_by("anthropic/") || is_by("qwen/") => Marks::CacheControl,
            Server::OpenRouter
                if is_by("openai/") && routed().is_some_and(|row| row.has_breakpoints) =>
            {
                Marks::Breakpoints
            }
            _ if self.row.is_some_and(|row| row.has_breakpoints) => Marks::Breakpoints,
            _ => Marks::None,
        };
        let is_reasoner_by = |maker| self.row.is_some_and(|row| row.maker == maker && row.reasons);
        Style {
            model: self.id(),
            marks,
            is_openai: server == Server::OpenAi || is_reasoner_by(Server::OpenAi),
            is_routed: server == Server::OpenRouter,
            wants_past_reasoning: server == Server::DeepSeek || is_reasoner_by(Server::DeepSeek),
            tools_bar_reasoning: self.row.is_some_and(|row| row.tools_bar_reasoning),
        }
    }

    fn server(&self) -> Server {
        match self.link() {
            Link::Remote(endpoint) => endpoint.server,
            Link::Starter(_) => Server::Starter,
        }
    }

    fn sources<'a>(&'a self, reported: &'a ReportedInfo) -> Sources<'a> {
        let (is_free, is_public) = match self.link() {
            Link::Remote(endpoint) => (endpoint.is_self_hosted(), endpoint.is_public()),
            Link::Starter(_) => (true, false),
        };
        Sources {
            config: &self.config,
            reported,
            row: self.row,
            observed: *self.observed.lock(),
            server: self.server(),
            dialect: self.dialect(),
            is_free,
            is_public,
        }
    }

    async fn reported(&self) -> ReportedInfo {
        let mut slot = self.reported.lock().await;
        match *slot {
            Some((reported, _)) if !reported.is_provisional || self.observed.lock().replies > 0 => {
                reported
            }
            Some((reported, asked)) if asked.elapsed() < ASK_AGAIN => reported,
            _ => slot.insert(self.ask().await).0,
        }
    }

    fn ask(&self) -> BoxFuture<'_, (ReportedInfo, Instant)> {
        Box::pin(async move {
            let reported = match self.link() {
                Link::Remote(endpoint) => discover::ask(endpoint, self.id()).await,
                Link::Starter(starter) => starter.reported(),
            };
            if let (Some(loaded), Some(set)) = (reported.ceiling, self.config.context_tokens)
                && loaded < set
            {
                tracing::warn!(
                    model = self.name(),
                    "context_tokens is {set}, but the server has loaded the model with {loaded}; \
                 prompts are kept to that until it is raised there and tabane is restarted"
                );
            }
            (reported, Instant::now())
        })
    }

    pub(crate) fn link(&self) -> &Link {
        &self.link
    }

    pub(crate) fn dialect(&self) -> Dialect {
        match self.link() {
            Link::Remote(endpoint) => endpoint.dialect,
            Link::Starter(_) => Dialect::Chat,
        }
    }

    pub(crate) fn chosen_id(&self) -> Result<&str, ModelError> {
        Some(self.id()).filter(|id| !id.is_empty()).ok_or(ModelError::NoModel)
    }

    pub(crate) fn omit_from(&self, fields: &mut Map<String, Value>) {
        fields.retain(|field, _| !self.config.omit.contains(field));
    }

    pub(crate) fn learn_from(&self, error: &ModelError, answer: &Answer) {
        let observed = match (answer, error) {
            // The size of the context is the same for every request.
            (Answer::Speech { .. }, _) | (_, ModelError::Overflow { .. }) => &self.observed,
            (Answer::Json { .. }, _) => &self.observed_of_json,
        };
        observed.lock().learn_from(error);
    }

    pub(crate) fn note_schema_refusal(&self) {
        tracing::info!(model = self.name(), "structured output was refused; asking in words");
        self.observed_of_json.lock().no_schema = true;
    }

    /// Notes that the model has replied. After a reply the server is up and the model loaded, so
    /// now is the time to ask again: by the next turn, Ollama may have unloaded it.
    pub(crate) fn note_reply(self: &Arc<Self>, has_reasoned: bool) {
        let replies = self.observed.lock().note_reply(has_reasoned);
        if replies <= ASKS_AFTER_REPLIES
            && let Ok(mut slot) = Arc::clone(&self.reported).try_lock_owned()
            && slot.is_some_and(|(reported, _)| reported.is_provisional)
        {
            let model = Arc::clone(self);
            tokio::spawn(async move { *slot = Some(model.ask().await) });
        }
    }
}

#[cfg(test)]
#[path = "model_tests.rs"]
mod tests;
