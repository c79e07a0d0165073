//! Texts to vectors, through a provider's endpoint or a model in this process.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use secrecy::SecretString;
use serde::Deserialize;
use serde_json::{Value, json};
use tabane_domain::{Phrase, Prices, Usage, phrase, refuse, text};

use crate::catalog::providers::Server;
use crate::catalog::table::{CAUTIOUS_EMBEDDING_PRICE, embedding_price};
use crate::dialect::{gemini_route, usage};
use crate::http::endpoint::{Endpoint, MAX_BODY_BYTES, read};
use crate::http::retry::{Failed, Retries};
use crate::http::url::tidy;
use crate::in_process::{SentenceModel, sentence_model};
use crate::{Charge, Dialect, ModelConfig, ModelError, Provider};

/// The texts in one request: within every provider's bounds, even at the longest input.
const BATCH: usize = 32;
/// The longest text that is embedded: about 2,000 tokens of Japanese, which is the most that the
/// smallest hosted model takes.
const MAX_INPUT_CHARS: usize = 2000;
const TIMEOUT: Duration = Duration::from_secs(120);
const HUB_OWNER: &str = "sentence-transformers/";
/// How the names of [`HUB_OWNER`]'s models begin.
const HUB_FAMILIES: &[&str] = &[
    "all-minilm-l",
    "all-mpnet-",
    "paraphrase-multilingual-m",
    "paraphrase-minilm-",
    "multi-qa-",
    "msmarco-",
];

pub struct Embedder {
    name: String,
    source: Source,
    stated_price: Option<f64>,
}

enum Source {
    Remote(Box<Endpoint>),
    Local(SentenceModel),
}

impl Embedder {
    /// `spec` is `PROVIDER:MODEL`, `local:NAME`, a folder, a sentence-transformers model, or a
    /// model of the server at `url`, or failing that of the chat model's provider. Where that makes
    /// no embeddings, `OWNER/NAME` is a model of the hub.
    pub fn new(
        spec: &str,
        url: Option<String>,
        api_key: Option<SecretString>,
        chat: &ModelConfig,
        cache_dir: PathBuf,
    ) -> Result<Self, Phrase> {
        let url = url.filter(|url| !tidy(url).is_empty());
        // A folder's name must stay as it is, full-width characters and all.
        let spec = if Path::new(spec.trim()).is_dir() { spec.trim().into() } else { tidy(spec) };
        let (prefix, rest) = spec.split_once(':').unwrap_or_default();
        if prefix.eq_ignore_ascii_case("local") {
            return Self::local(rest.trim(), &cache_dir);
        }
        let named = Provider::find(prefix).ok();
        if named.is_none() && url.is_none() && is_local(&spec) {
            return Self::local(&spec, &cache_dir);
        }
        let model = if named.is_some() { rest.trim() } else { &spec };
        let is_hub_name = named.is_none() && url.is_none() && spec.contains('/');
        let endpoint = match endpoint(named, url.as_deref(), api_key.as_ref(), chat) {
            Err(_) if is_hub_name => return Self::local(&spec, &cache_dir),
            endpoint => endpoint?,
        };
        if model.is_empty() {
            refuse!("models-embedding-unnamed");
        }
        Ok(Self {
            name: model.to_owned(),
            source: Source::Remote(Box::new(endpoint)),
            stated_price: None,
        })
    }

    fn local(name: &str, cache_dir: &Path) -> Result<Self, Phrase> {
        if name.is_empty() {
            refuse!("models-embedding-unnamed");
        }
        let is_whole = name.contains(['/', '\\']) || Path::new(name).is_dir();
        let name = if is_whole { name.to_owned() } else { format!("{HUB_OWNER}{name}") };
        Ok(Self {
            source: Source::Local(sentence_model(&name, cache_dir)?),
            name,
            stated_price: None,
        })
    }

    /// The model's name. Vectors are comparable only if they were made under the same one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// With the operator's own price, in US dollars per million tokens.
    pub fn priced(self, stated_price: Option<f64>) -> Self {
        Self { stated_price, ..self }
    }

    /// Whether it runs in this process or on the operator's own server, and so counts against no cap.
    pub fn is_self_hosted(&self) -> bool {
        match &self.source {
            Source::Remote(endpoint) => endpoint.is_self_hosted() && self.stated_price.is_none(),
            Source::Local(_) => true,
        }
    }

    /// `None` for a model that is self-hosted, or of unknown price at a private address.
    pub fn prices(&self) -> Option<Prices> {
        let known = self.stated_price.or_else(|| embedding_price(&self.name));
        let input = known.filter(|_| !self.is_self_hosted()).or(self.assumed_price())?;
        Some(Prices { input, ..Prices::default() })
    }

    /// The price that stands in for an unknown one, so that caps hold.
    pub fn assumed_price(&self) -> Option<f64> {
        let is_public = matches!(&self.source, Source::Remote(endpoint) if endpoint.is_public());
        let is_known = self.stated_price.or_else(|| embedding_price(&self.name)).is_some();
        (is_public && !is_known && !self.is_self_hosted()).then_some(CAUTIOUS_EMBEDDING_PRICE)
    }

    /// A vector of length 1 for each text, in their order. Every request that may be billed adds to
    /// `charges`, even if it fails.
    pub fn embed<'a>(
        &'a self,
        texts: Vec<String>,
        charges: &'a mut Vec<Charge>,
    ) -> BoxFuture<'a, Result<Vec<Vec<f32>>, Phrase>> {
        Box::pin(async move {
            let endpoint = match &self.source {
                Source::Local(model) => return model.embed(texts).await,
                Source::Remote(endpoint) => endpoint,
            };
            let mut vectors = Vec::with_capacity(texts.len());
            for batch in texts.chunks(BATCH) {
                let body = self
                    .call(endpoint, batch, charges)
                    .await
                    .map_err(|error| self.failed(&error))?;
                let made = decode(&body).filter(|made| made.len() == batch.len());
                vectors.extend(made.ok_or_else(|| self.nonsense())?);
            }
            let is_even = vectors.windows(2).all(|pair| pair[0].len() == pair[1].len());
            if is_even { Ok(vectors) } else { Err(self.nonsense()) }
        })
    }

    /// The remedy for a failed embedding. Most of [`ModelError`]'s own name the chat model's
    /// settings.
    fn failed(&self, error: &ModelError) -> Phrase {
        let model = &self.name;
        match error {
            ModelError::NoKey { .. } | ModelError::BadKey => {
                phrase!("models-embedding-bad-key", model = model)
            }
            ModelError::NotFound { words }
            | ModelError::Rejected { words }
            | ModelError::Redirected { to: words }
            | ModelError::Unreachable { cause: words, .. } => {
                phrase!("models-embedding-misconfigured", model = model, words = words)
            }
            _ => phrase!("models-embedding-failed", model = model, problem = error.phrase()),
        }
    }

    fn nonsense(&self) -> Phrase {
        phrase!("models-embedding-nonsense", model = &self.name)
    }

    async fn call(
        &self,
        endpoint: &Endpoint,
        texts: &[String],
        charges: &mut Vec<Charge>,
    ) -> Result<Bytes, ModelError> {
        // Providers refuse an empty text and one past their limit, and with it the whole batch.
        let inputs = texts.iter().map(|text| match text.trim() {
            "" => ".".to_owned(),
            text => text::shorten(text, MAX_INPUT_CHARS),
        });
        let (route, body) = if endpoint.dialect == Dialect::Gemini {
            let model = gemini_route(&self.name);
            let request = |text| json!({"model": model, "content": {"parts": [{"text": text}]}});
            let requests: Value = inputs.map(request).collect();
            (format!("{model}:batchEmbedContents"), json!({"requests": requests}))
        } else {
            ("embeddings".into(), json!({"model": self.name, "input": inputs.collect::<Value>()}))
        };
        let (body, mut retries) = (Bytes::from(body.to_string()), Retries::default());
        loop {
            let failed = match post(endpoint, &route, &body).await {
                Ok(answer) => {
                    charges.push(charge(&answer));
                    return Ok(answer);
                }
                Err(failed) => failed,
            };
            charges.extend(failed.may_be_billed.then(Charge::default));
            if !retries.wait(failed.retry).await {
                return Err(failed.error);
            }
        }
    }
}

async fn post(endpoint: &Endpoint, route: &str, body: &Bytes) -> Result<Bytes, Failed> {
    let response = endpoint.post(route, body, TIMEOUT).await?;
    let answer = tokio::time::timeout(TIMEOUT, read(response, MAX_BODY_BYTES)).await;
    Ok(answer.unwrap_or(Err(ModelError::silent(TIMEOUT)))?)
}

fn charge(answer: &[u8]) -> Charge {
    #[derive(Default, Deserialize)]
    struct Answer {
        usage: Value,
    }
    let answer: Answer = serde_json::from_slice(answer).unwrap_or_default();
    let mut charge = Charge::default();
    usage::openai(&answer.usage, "prompt", "completion", &mut charge);
    // An embedding has no output, so whatever was counted was read.
    let usage = Usage { prompt: charge.usage.tokens(), ..Usage::default() };
    Charge { usage, is_final: usage.prompt > 0, ..charge }
}

fn is_local(spec: &str) -> bool {
    let lower = spec.to_ascii_lowercase();
    // Ollama has models of similar names, which its tags set apart.
    let is_family =
        HUB_FAMILIES.iter().any(|start| lower.starts_with(start)) && !spec.contains(':');
    let is_path =
        Path::new(spec).is_absolute() || spec.starts_with('.') || Path::new(spec).is_dir();
    lower.starts_with(HUB_OWNER) || is_family || is_path
}

fn endpoint(
    named: Option<&'static Provider>,
    url: Option<&str>,
    key: Option<&SecretString>,
    chat: &ModelConfig,
) -> Result<Endpoint, Phrase> {
    let chat_provider = chat.chosen_provider()?;
    let of_chat = |key| Endpoint::new(chat_provider, chat.url.as_deref(), key);
    // A hosted service's name means that service, wherever the chat model's dialect is served.
    let means_chat = |named: &Provider| named.name == chat_provider.name && !named.needs_key;
    let endpoint = if url.is_none() && named.is_none_or(means_chat) {
        if chat_provider.is_starter() {
            refuse!("models-embedding-unserved", provider = chat_provider.name);
        }
        of_chat(key.or(chat.api_key.as_ref()))?.with_headers(&chat.headers)?
    } else {
        let provider = named.map_or_else(|| Provider::find("openai"), Ok)?;
        let origin = Endpoint::new(provider, url, None)?.origin();
        // The chat model's key and headers go nowhere but to the chat model's own server.
        let is_same_server = of_chat(None).is_ok_and(|chat| chat.origin() == origin);
        match is_same_server {
            true => Endpoint::new(provider, url, key.or(chat.api_key.as_ref()))?
                .with_headers(&chat.headers)?,
            false => Endpoint::new(provider, url, key)?,
        }
    };
    if endpoint.dialect == Dialect::Anthropic || endpoint.server == Server::DeepSeek {
        refuse!("models-embedding-unserved", provider = endpoint.provider.name);
    }
    Ok(endpoint)
}

fn decode(body: &[u8]) -> Option<Vec<Vec<f32>>> {
    #[derive(Deserialize)]
    struct Answer {
        #[serde(alias = "embeddings")]
        data: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        #[serde(default)]
        index: usize,
        #[serde(alias = "values")]
        embedding: Vec<f32>,
    }
    let mut entries = serde_json::from_slice::<Answer>(body).ok()?.data;
    entries.sort_by_key(|entry| entry.index);
    let unit = |Entry { embedding, .. }| {
        let length = embedding.iter().map(|x| x * x).sum::<f32>().sqrt();
        length.is_normal().then(|| embedding.iter().map(|x| x / length).collect())
    };
    entries.into_iter().map(unit).collect()
}
