//! What a model can do and what it costs: the settings first, then the provider's word, then the
//! table, then defaults. What a refusal has proved beats them all.

use std::time::Duration;

use tabane_domain::Prices;

use super::providers::Server;
use super::table::Row;
use crate::http::stream::Timeouts;
use crate::{ModelConfig, ModelError};

const DEFAULT_CONTEXT_TOKENS: usize = 16_384;
const STARTER_REPLY_TOKENS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelInfo {
    /// The most tokens of prompt and reply together.
    pub context_tokens: usize,
    /// The most tokens of a reply, reasoning included.
    pub reply_tokens: usize,
    pub vision: bool,
    pub tools: bool,
    /// Whether the model takes a temperature. If not, a request's is left out.
    pub temperature: bool,
    pub prices: Option<Prices>,
    /// The prices are the built-in table's, and so as old as [`PRICES_DATE`](crate::PRICES_DATE).
    pub prices_are_dated: bool,
    /// The shortest prefix that the provider caches.
    pub cache_min_tokens: usize,
}

/// What the provider says of a model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ReportedInfo {
    pub context_tokens: Option<usize>,
    /// A context size that even the settings cannot raise, since the server would cut the prompt
    /// without a word.
    pub ceiling: Option<usize>,
    pub max_reply_tokens: Option<usize>,
    pub vision: Option<bool>,
    pub tools: Option<bool>,
    pub reasons: Option<bool>,
    pub prices: Option<Prices>,
    /// It is one of the servers that people run themselves.
    pub is_slow: bool,
    /// The server was down or the model not loaded, so it is worth asking again.
    pub is_provisional: bool,
}

/// What replies and refusals have shown since the program started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ObservedInfo {
    context_tokens: Option<usize>,
    no_tools: bool,
    no_vision: bool,
    no_temperature: bool,
    reasons: bool,
    pub replies: u64,
}

impl ObservedInfo {
    pub fn note_reply(&mut self, has_reasoned: bool) -> u64 {
        self.reasons |= has_reasoned;
        self.replies += 1;
        self.replies
    }

    pub fn learn_from(&mut self, error: &ModelError) {
        match error {
            ModelError::Overflow { context_tokens: Some(size) } => {
                self.context_tokens = Some(*size)
            }
            ModelError::ToolsUnsupported => self.no_tools = true,
            ModelError::VisionUnsupported => self.no_vision = true,
            ModelError::TemperatureUnsupported => self.no_temperature = true,
            ModelError::AllowanceSpent => self.reasons = true,
            _ => {}
        }
    }
}

pub(crate) struct Sources<'a> {
    pub config: &'a ModelConfig,
    pub reported: &'a ReportedInfo,
    pub row: Option<Row>,
    pub observed: ObservedInfo,
    pub server: Server,
    pub is_free: bool,
}

impl Sources<'_> {
    pub fn info(&self) -> ModelInfo {
        let Self { config, reported, row, observed, server, .. } = self;
        let stated_prices =
            config.prices.or(self.is_free.then(Prices::default)).or(reported.prices);
        let prices_are_dated = stated_prices.is_none() && row.is_some();
        let context_tokens = self.context_tokens(prices_are_dated);
        let vision = config.vision.or(reported.vision).or(row.map(|row| row.vision));
        // The makers' new models all refuse a temperature, and new ones are what the table lacks.
        let temperature = row
            .map_or(!matches!(server, Server::OpenAi | Server::Anthropic), |row| row.temperature);
        ModelInfo {
            context_tokens,
            reply_tokens: self.reply_tokens(context_tokens),
            vision: vision.unwrap_or(false) && !observed.no_vision && *server != Server::Starter,
            tools: config.tools.or(reported.tools).unwrap_or(true)
                && !observed.no_tools
                && *server != Server::Starter,
            temperature: temperature && !observed.no_temperature,
            prices: stated_prices.or(row.map(|row| row.prices)),
            prices_are_dated,
            cache_min_tokens: match row {
                Some(row) => row.cache_min_tokens,
                None if self.is_free || reported.is_slow => 0,
                None => 1024,
            },
        }
    }

    fn context_tokens(&self, prices_are_dated: bool) -> usize {
        let Self { config, reported, row, observed, .. } = self;
        let known =
            reported.context_tokens.or(reported.ceiling).or(row.map(|row| row.context_tokens));
        // Past this size the maker charges more than the table says.
        let flat_until = row.and_then(|row| row.flat_until).filter(|_| prices_are_dated);
        let known = known.into_iter().chain(flat_until).min();
        let size = config.context_tokens.or(known).unwrap_or(DEFAULT_CONTEXT_TOKENS);
        [reported.ceiling, observed.context_tokens].into_iter().flatten().fold(size, usize::min)
    }

    fn reply_tokens(&self, context_tokens: usize) -> usize {
        let Self { config, reported, row, observed, server, .. } = self;
        if let Some(set) = config.reply_tokens {
            // A set allowance gives way if the context has turned out too small for it.
            return if set < context_tokens { set } else { context_tokens / 2 };
        }
        let is_maker = matches!(server, Server::OpenAi | Server::Anthropic | Server::Gemini);
        let reasons = reported.reasons.or(row.map(|row| row.reasons)).unwrap_or(is_maker);
        let wanted = match server {
            Server::Starter => STARTER_REPLY_TOKENS.min(context_tokens / 4),
            _ if reasons || observed.reasons => (context_tokens / 4).min(8192),
            _ => (context_tokens / 8).clamp(64, 2048),
        };
        reported.max_reply_tokens.map_or(wanted, |most| wanted.min(most))
    }

    pub fn timeouts(&self) -> Timeouts {
        // A model on a small computer takes minutes to load and to read a long prompt.
        let (first, later) =
            if self.is_free || self.reported.is_slow { (600.0, 180.0) } else { (120.0, 60.0) };
        let before_speech = self.config.timeout_seconds.unwrap_or(first);
        let during_speech = self.config.stall_seconds.unwrap_or(before_speech.min(later));
        Timeouts {
            before_speech: Duration::from_secs_f64(before_speech),
            during_speech: Duration::from_secs_f64(during_speech),
        }
    }
}
