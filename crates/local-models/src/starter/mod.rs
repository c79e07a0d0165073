//! The chat model that answers while no other is configured.

mod chat;
mod llama;
mod sampling;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use tabane_domain::{Phrase, Usage};
use tokio::sync::{Mutex, mpsc};

use crate::files::{CONFIG, Cause, TOKENIZER, WEIGHTS, run_failed, unloadable};
use crate::hub::Repository;
use chat::{Prompt, Request, Template};
use llama::Llama;
use sampling::{DEFAULT_TEMPERATURE, Sampler};

pub const STARTER_MODEL: &str = "HuggingFaceTB/SmolLM2-360M-Instruct";

/// The context size: half of what the model allows, since a CPU would spend minutes on reading a
/// prompt of the full size.
const CONTEXT_TOKENS: usize = 4096;
const DEFAULT_REPLY_TOKENS: usize = 512;
/// A prompt that leaves less room than this for the reply is too long.
const MIN_REPLY_TOKENS: usize = 16;
/// A bound on a token's bytes, by which a huge prompt is refused without tokenizing it. It is far
/// above any language's average.
const MAX_BYTES_PER_TOKEN: usize = 32;
const FILES: &[&str] = &[CONFIG, TOKENIZER, WEIGHTS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generated {
    pub usage: Usage,
    /// The reply ran into its token limit or the end of the context.
    pub cut_off: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GenerateError {
    /// The prompt does not fit the context.
    TooLong,
    Failed(Phrase),
}

pub struct Starter {
    repository: Repository,
    /// There is one attention cache, so callers take turns, in order of arrival.
    loaded: Arc<Mutex<Option<Loaded>>>,
}

impl Starter {
    pub fn new(repo: &str, cache_dir: PathBuf) -> Self {
        Self { repository: Repository::new(repo, cache_dir), loaded: Arc::default() }
    }

    /// Downloads from `endpoint`, whatever `HF_ENDPOINT` says.
    pub fn with_endpoint(mut self, endpoint: &str) -> Self {
        self.repository.endpoint = Some(endpoint.to_owned());
        self
    }

    pub fn context_tokens(&self) -> u32 {
        CONTEXT_TOKENS as u32
    }

    /// Downloads whatever is missing, and loads nothing.
    pub async fn prepare(&self) -> Result<(), Phrase> {
        self.repository.fetch(FILES).await.map(drop)
    }

    /// Answers a Chat Completions request. Of its fields, `messages`, `max_tokens`, `temperature`
    /// and `seed` are read.
    pub async fn generate(
        &self,
        body: Bytes,
        on_text: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Generated, GenerateError> {
        let request: Request = serde_json::from_slice(&body).map_err(failed)?;
        if request.text_bytes() > CONTEXT_TOKENS * MAX_BYTES_PER_TOKEN {
            return Err(GenerateError::TooLong);
        }
        let mut slot = Arc::clone(&self.loaded).lock_owned().await;
        let folder = match *slot {
            Some(_) => PathBuf::new(),
            None => self.repository.fetch(FILES).await.map_err(GenerateError::Failed)?,
        };
        let (sender, mut pieces) = mpsc::unbounded_channel();
        let worker = tokio::task::spawn_blocking(move || {
            let loaded = match &mut *slot {
                Some(loaded) => loaded,
                None => slot.insert(
                    Loaded::from_folder(&folder)
                        .map_err(|cause| GenerateError::Failed(unloadable(&folder, cause)))?,
                ),
            };
            let prompt = loaded.template.prompt(&request).map_err(failed)?;
            if prompt.tokens.len() + MIN_REPLY_TOKENS > CONTEXT_TOKENS {
                return Err(GenerateError::TooLong);
            }
            loaded.reply(&request, &prompt, &sender).map_err(failed)
        });
        while let Some(piece) = pieces.recv().await {
            on_text(&piece);
        }
        worker.await.map_err(failed)?
    }
}

fn failed(cause: impl ToString) -> GenerateError {
    GenerateError::Failed(run_failed(cause))
}

struct Loaded {
    template: Template,
    llama: Llama,
}

impl Loaded {
    fn from_folder(folder: &Path) -> Result<Self, Cause> {
        Ok(Self { template: Template::load(folder)?, llama: Llama::load(folder)? })
    }

    /// Stops early when nobody listens to `pieces` any more.
    fn reply(
        &mut self,
        request: &Request,
        prompt: &Prompt,
        pieces: &mpsc::UnboundedSender<String>,
    ) -> Result<Generated, Cause> {
        let room = CONTEXT_TOKENS - prompt.tokens.len();
        let limit = request.max_tokens.unwrap_or(DEFAULT_REPLY_TOKENS).min(room);
        let temperature = request.temperature.unwrap_or(DEFAULT_TEMPERATURE);
        let seed = request.seed.unwrap_or_else(|| fastrand::u64(..));
        let mut sampler = Sampler::new(prompt, temperature, seed);
        // The stream holds back a token that ends in the middle of a character.
        let mut text = self.template.tokenizer.decode_stream(true);
        let mut said = String::new();
        let (first, later) = (self.template.forbidden_first(prompt), self.template.forbidden());

        let cached = self.llama.rewind_to(&prompt.tokens);
        let mut usage = Usage {
            prompt: prompt.tokens.len() as u64,
            cache_read: cached as u64,
            ..Usage::default()
        };
        let mut unread = prompt.tokens[cached..].to_vec();
        for _ in 0..limit {
            let Some(logits) = self.llama.read(&unread, &|| !pieces.is_closed())? else { break };
            let has_spoken = !said.trim().is_empty();
            let forbidden = if has_spoken { &later } else { &first };
            let token = sampler.next(logits, forbidden).ok_or("the weights are damaged")?;
            usage.output += 1;
            let starts_others_line = said.ends_with('\n') && prompt.openings.contains(&token);
            if token == self.template.turn_end || starts_others_line {
                return Ok(Generated { usage, cut_off: false });
            }
            if let Some(piece) = text.step(token)? {
                said.push_str(&piece);
                // The next `read` notices a listener that has left.
                let _ = pieces.send(piece);
            }
            unread = vec![token];
        }
        Ok(Generated { usage, cut_off: true })
    }
}
