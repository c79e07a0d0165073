//! What a model can do and what it costs: the settings first, then the provider's word, then the
//! table, then defaults. What a refusal has proved beats them all.

use std::time::Duration;

use tabane_domain::{Money, Named, Phrase, Prices, Sampler, Sampling, phrase};

use super::providers::Server;
use super::table::{CAUTIOUS_PRICES, CAUTIOUS_PRO_PRICES, Kinship, Row};
use crate::http::stream::Timeouts;
use crate::{Dialect, ModelConfig, ModelError};

const DEFAULT_CONTEXT_TOKENS: usize = 16_384;
const STARTER_REPLY_TOKENS: usize = 256;
/// A shorter reply allowance often ends before a model's reasoning does.
const MIN_REASONING_TOKENS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PriceSource {
    /// The settings or the provider.
    Stated,
    /// The built-in table, which is as old as [`PRICES_DATE`](crate::PRICES_DATE).
    Table,
    /// The price is unknown, and a high one stands in so that caps hold.
    Assumed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelInfo {
    /// The most tokens of prompt and reply together.
    pub context_tokens: usize,
    /// The most tokens of a reply, reasoning included.
    pub reply_tokens: usize,
    pub vision: bool,
    pub tools: bool,
    /// Whether the model takes a temperature. If not, all of a request's sampling is left out.
    pub temperature: bool,
    /// False once its server has refused one of the other samplers.
    pub fine_sampling: bool,
    /// It spends some of its reply allowance on reasoning.
    pub reasons: bool,
    /// `None` only for a model of unknown price at a private address.
    pub prices: Option<Prices>,
    pub price_source: PriceSource,
    /// Requests switch its reasoning off, since the reply allowance has no room for it.
    pub skips_reasoning: bool,
    /// The provider is going to retire it.
    pub is_deprecated: bool,
    /// The shortest prefix that the provider caches.
    pub cache_min_tokens: usize,
}

impl ModelInfo {
    /// The reply allowance under a manager's `max_tokens`. A model that reasons keeps its own, since
    /// it might spend a smaller one before its first word.
    pub fn reply_tokens_for(&self, sampling: &Sampling) -> usize {
        let wanted = sampling.get(Sampler::MaxTokens).filter(|_| !self.reasons);
        wanted.map_or(self.reply_tokens, |wanted| self.reply_tokens.min(wanted as usize))
    }

    /// States the price, if it is only assumed.
    pub fn price_warning(&self, model: &str) -> Option<Phrase> {
        let prices = self.prices.filter(|_| self.price_source == PriceSource::Assumed)?;
        let [input, output] = [prices.input, prices.output].map(Money::from_dollars);
        Some(phrase!("models-price-assumed", model = model, input = input, output = output))
    }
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
    /// For each sampler, whether the provider lists what the model takes, and leaves it out.
    pub unlisted_samplers: [bool; Sampler::ALL.len()],
    pub prices: Option<Prices>,
    /// The server takes `reasoning_effort: "none"` for any model.
    pub can_skip_reasoning: bool,
    /// The server only passes requests on to a hosted service.
    pub is_relayed: bool,
    pub is_deprecated: bool,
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
    no_fine_sampling: bool,
    reasons: bool,
    /// A reply has spent its whole allowance before its first word.
    has_run_out: bool,
    /// The server has objected to a field about reasoning.
    no_skipping: bool,
    /// The server has refused a request with a schema, and answered the same one without.
    pub no_schema: bool,
    pub replies: u64,
}

impl ObservedInfo {
    pub fn note_reply(&mut self, has_reasoned: bool) -> u64 {
        self.reasons |= has_reasoned;
        self.replies += 1;
        self.replies
    }

    /// All that either has shown.
    pub fn and(self, other: Self) -> Self {
        Self {
            context_tokens: self.context_tokens.or(other.context_tokens),
            no_tools: self.no_tools || other.no_tools,
            no_vision: self.no_vision || other.no_vision,
            no_temperature: self.no_temperature || other.no_temperature,
            no_fine_sampling: self.no_fine_sampling || other.no_fine_sampling,
            reasons: self.reasons || other.reasons,
            has_run_out: self.has_run_out || other.has_run_out,
            no_skipping: self.no_skipping || other.no_skipping,
            no_schema: self.no_schema || other.no_schema,
            replies: self.replies + other.replies,
        }
    }

    pub fn learn_from(&mut self, error: &ModelError) {
        match error {
            ModelError::Overflow { context_tokens: Some(size) } => {
                self.context_tokens = Some(*size)
            }
            ModelError::ToolsUnsupported => self.no_tools = true,
            ModelError::VisionUnsupported => self.no_vision = true,
            ModelError::TemperatureUnsupported => self.no_temperature = true,
            ModelError::SamplerUnsupported { .. } => self.no_fine_sampling = true,
            ModelError::AllowanceSpent => (self.reasons, self.has_run_out) = (true, true),
            ModelError::Rejected { words } => {
                self.no_skipping |= ["think", "reasoning"].iter().any(|it| words.contains(it))
            }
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
    pub dialect: Dialect,
    pub is_free: bool,
    pub is_public: bool,
}

impl Sources<'_> {
    pub fn info(&self) -> ModelInfo {
        let Self { config, reported, row, observed, server, .. } = self;
        let (prices, price_source) = self.prices().unzip();
        let price_source = price_source.unwrap_or(PriceSource::Stated);
        let context_tokens = self.context_tokens(price_source);
        let reply_tokens = self.reply_tokens(context_tokens);
        let vision = config.vision.or(reported.vision).or(row.map(|row| row.vision));
        // The makers' new models all refuse a temperature, and new ones are what the table lacks.
        let temperature = row
            .map_or(!matches!(server, Server::OpenAi | Server::Anthropic), |row| row.temperature);
        ModelInfo {
            context_tokens,
            reply_tokens,
            vision: vision.unwrap_or(false) && !observed.no_vision && *server != Server::Starter,
            tools: config.tools.or(reported.tools).unwrap_or(true)
                && !observed.no_tools
                && *server != Server::Starter,
            temperature: temperature && !observed.no_temperature,
            fine_sampling: !observed.no_fine_sampling,
            reasons: self.reasons() && !self.skips_reasoning(reply_tokens),
            prices,
            price_source,
            skips_reasoning: self.skips_reasoning(reply_tokens),
            is_deprecated: reported.is_deprecated,
            cache_min_tokens: match row {
                Some(row) => row.cache_min_tokens,
                None if self.is_free || reported.is_slow => 0,
                None => 1024,
            },
        }
    }

    fn prices(&self) -> Option<(Prices, PriceSource)> {
        let Self { config, reported, row, .. } = self;
        let free = (self.is_free && !reported.is_relayed).then(Prices::default);
        if let Some(stated) = config.prices.or(free).or(reported.prices) {
            return Some((stated, PriceSource::Stated));
        }
        match row.map(|row| (row.kinship, row.prices)) {
            Some((Kinship::Itself, prices)) => Some((prices, PriceSource::Table)),
            Some((Kinship::Family, prices)) => Some((prices, PriceSource::Assumed)),
            _ if self.is_public || reported.is_relayed => {
                let mut words = config.model.split(|c: char| !c.is_alphanumeric());
                let is_pro = words.any(|word| word.eq_ignore_ascii_case("pro"));
                Some((
                    if is_pro { CAUTIOUS_PRO_PRICES } else { CAUTIOUS_PRICES },
                    PriceSource::Assumed,
                ))
            }
            _ => None,
        }
    }

    fn skips_reasoning(&self, reply_tokens: usize) -> bool {
        let Self { config, reported, observed, .. } = self;
        let mut named = config.extra.keys().chain(&config.omit);
        let is_operators_choice = named.any(|field| field.starts_with("reasoning"));
        let is_cramped = reported.reasons == Some(true) && reply_tokens < MIN_REASONING_TOKENS;
        reported.can_skip_reasoning
            && self.dialect == Dialect::Chat
            && !is_operators_choice
            && !observed.no_skipping
            && (is_cramped || observed.has_run_out)
    }

    fn context_tokens(&self, price_source: PriceSource) -> usize {
        let Self { config, reported, row, observed, .. } = self;
        let known =
            reported.context_tokens.or(reported.ceiling).or(row.map(|row| row.context_tokens));
        // Past this size the maker charges more than the table says.
        let flat_until =
            row.and_then(|row| row.flat_until).filter(|_| price_source != PriceSource::Stated);
        let known = known.into_iter().chain(flat_until).min();
        let size = config.context_tokens.or(known).unwrap_or(DEFAULT_CONTEXT_TOKENS);
        [reported.ceiling, observed.context_tokens].into_iter().flatten().fold(size, usize::min)
    }

    fn reply_tokens(&self, context_tokens: usize) -> usize {
        let Self { config, reported, server, observed, .. } = self;
        if let Some(set) = config.reply_tokens {
            // A set allowance gives way if the context has turned out too small for it.
            return if set < context_tokens { set } else { context_tokens / 2 };
        }
        let wanted = match server {
            Server::Starter => STARTER_REPLY_TOKENS.min(context_tokens / 4),
            // Some models think however they are asked, so a small context gives up to half.
            _ if observed.has_run_out && context_tokens / 4 < MIN_REASONING_TOKENS => {
                (context_tokens / 2).min(MIN_REASONING_TOKENS)
            }
            _ if self.reasons() => (context_tokens / 4).min(8192),
            _ => (context_tokens / 8).clamp(64, 2048),
        };
        reported.max_reply_tokens.map_or(wanted, |most| wanted.min(most))
    }

    fn reasons(&self) -> bool {
        let is_maker = matches!(self.server, Server::OpenAi | Server::Anthropic | Server::Gemini);
        let known = self.reported.reasons.or(self.row.map(|row| row.reasons));
        known.unwrap_or(is_maker) || self.observed.reasons
    }

    /// Hosted models stream only a summary of their reasoning, or none of it. One that we know
    /// nothing of may be such a model.
    pub fn hides_reasoning(&self) -> bool {
        let is_unknown = self.is_public && self.reported.reasons.is_none() && self.row.is_none();
        (self.reasons() || is_unknown) && !self.is_free && !self.reported.is_slow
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
