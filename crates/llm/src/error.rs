//! Why a model gave no reply, and what to do about it.

use std::time::Duration;

use tabane_domain::{Locale, Phrase, phrase};

/// Why a call failed. `words` are the provider's own, shortened and free of secrets.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.phrase().text(Locale::English))]
pub enum ModelError {
    /// The prompt does not fit. If the provider gave the real size, the model's info holds it from
    /// then on.
    Overflow {
        context_tokens: Option<usize>,
    },
    /// The model takes no tools. Its info records that, as it does for the next three.
    ToolsUnsupported,
    VisionUnsupported,
    TemperatureUnsupported,
    SamplerUnsupported {
        words: String,
    },
    /// The model or the provider's filter declined.
    Refusal,
    Empty,
    /// The reply allowance ran out before the first word, on reasoning or on a tool call.
    AllowanceSpent,
    BadToolCall,
    NoModel,
    /// The provider's list lacks the model. Some providers serve it all the same.
    UnknownModel {
        model: String,
        near: Option<String>,
    },
    Retired {
        model: String,
    },
    NoKey {
        key_url: &'static str,
    },
    BadKey,
    /// Anthropic's key belongs to no one workspace, and the request names none that it may use.
    NeedsWorkspace,
    Forbidden {
        words: String,
    },
    NoCredit,
    RateLimited {
        seconds: Option<u64>,
    },
    /// OpenAI serves this model's tools only through the Responses API.
    NeedsResponses,
    /// OpenRouter has no host for this model that does not keep prompts.
    DataPolicy,
    /// A 404, whether for the route or for the model.
    NotFound {
        words: String,
    },
    Rejected {
        words: String,
    },
    /// The provider's own fault, or overload.
    Unavailable {
        words: String,
    },
    Unreachable {
        origin: String,
        cause: String,
    },
    Redirected {
        to: String,
    },
    /// What answered is no model API: a web page, say.
    NotAModel {
        origin: String,
    },
    Silent {
        seconds: u64,
    },
    /// The reply ended before its finish marker.
    Broken,
    /// The reply passed every bound on size or time.
    Endless,
    /// A fault of the starter model.
    Local(Phrase),
}

impl ModelError {
    pub(crate) fn silent(waited: Duration) -> Self {
        Self::Silent { seconds: waited.as_secs().max(1) }
    }

    /// The cause and the remedy.
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::Overflow { .. } => phrase!("models-overflow"),
            Self::ToolsUnsupported => phrase!("models-no-tools"),
            Self::VisionUnsupported => phrase!("models-no-vision"),
            Self::TemperatureUnsupported => phrase!("models-no-temperature"),
            Self::SamplerUnsupported { words } => phrase!("models-no-sampler", words = words),
            Self::Refusal => phrase!("models-refusal"),
            Self::Empty => phrase!("models-empty"),
            Self::AllowanceSpent => phrase!("models-allowance-spent"),
            Self::BadToolCall => phrase!("models-bad-tool-call"),
            Self::NoModel => phrase!("models-no-model"),
            Self::UnknownModel { model, near: None } => phrase!("models-unknown", model = model),
            Self::UnknownModel { model, near: Some(near) } => {
                phrase!("models-misspelt", model = model, near = near)
            }
            Self::Retired { model } => phrase!("models-retired", model = model),
            Self::NeedsWorkspace => phrase!("models-needs-workspace"),
            Self::NoKey { key_url } => phrase!("models-no-key", url = *key_url),
            Self::BadKey => phrase!("models-bad-key"),
            Self::Forbidden { words } => phrase!("models-forbidden", words = words),
            Self::NoCredit => phrase!("models-no-credit"),
            Self::RateLimited { seconds: None } => phrase!("models-rate-limited"),
            Self::RateLimited { seconds: Some(seconds) } => {
                phrase!("models-rate-limited-for", minutes = seconds.div_ceil(60).max(1))
            }
            Self::NeedsResponses => phrase!("models-needs-responses"),
            Self::DataPolicy => phrase!("models-data-policy"),
            Self::NotFound { words } => phrase!("models-not-found", words = words),
            Self::Rejected { words } => phrase!("models-rejected", words = words),
            Self::Unavailable { words } => phrase!("models-unavailable", words = words),
            Self::Unreachable { origin, cause } => {
                phrase!("models-unreachable", origin = origin, cause = cause)
            }
            Self::Redirected { to } => phrase!("models-redirected", to = to),
            Self::NotAModel { origin } => phrase!("models-not-a-model", origin = origin),
            Self::Silent { seconds } => phrase!("models-silent", seconds = *seconds),
            Self::Broken => phrase!("models-broken"),
            Self::Endless => phrase!("models-endless"),
            Self::Local(phrase) => phrase.clone(),
        }
    }

    /// Whether this may be how a server refuses a schema. They word that in too many ways to list,
    /// and some serve a schema by way of a tool.
    pub(crate) fn may_be_about_schema(&self) -> bool {
        match self {
            Self::Rejected { .. } | Self::NotFound { .. } | Self::ToolsUnsupported => true,
            Self::Unavailable { words } => {
                let words = words.to_lowercase();
                ["schema", "grammar", "response_format"].iter().any(|it| words.contains(it))
            }
            _ => false,
        }
    }

    /// Whether another model should get the turn. Not when a changed prompt would cure the fault,
    /// and not to get round a refusal.
    pub fn may_fall_back(&self) -> bool {
        !matches!(
            self,
            Self::Overflow { .. }
                | Self::ToolsUnsupported
                | Self::VisionUnsupported
                | Self::TemperatureUnsupported
                | Self::SamplerUnsupported { .. }
                | Self::Refusal
        )
    }
}
