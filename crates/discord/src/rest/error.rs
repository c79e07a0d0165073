//! How a call to Discord fails, and what people are told of it.

use tabane_domain::{Phrase, phrase};
use tabane_engine::FrontError;
use tabane_net::root_cause;

/// The numbers by which Discord names its refusals.
pub mod code {
    pub const UNKNOWN_CHANNEL: u32 = 10_003;
    pub const UNKNOWN_SERVER: u32 = 10_004;
    pub const UNKNOWN_MEMBER: u32 = 10_007;
    pub const UNKNOWN_MESSAGE: u32 = 10_008;
    pub const UNKNOWN_USER: u32 = 10_013;
    pub const UNKNOWN_WEBHOOK: u32 = 10_015;
    pub const WEBHOOKS_FULL_IN_CHANNEL: u32 = 30_007;
    pub const WEBHOOKS_FULL_IN_SERVER: u32 = 30_058;
    pub const ALREADY_ACKNOWLEDGED: u32 = 40_060;
    pub const NO_ACCESS: u32 = 50_001;
    pub const NO_PERMISSION: u32 = 50_013;
    pub const BAD_WEBHOOK_TOKEN: u32 = 50_027;
    pub const INVALID_BODY: u32 = 50_035;
    pub const BAD_STICKER: u32 = 50_081;
    pub const REPLY_NEEDS_HISTORY: u32 = 160_002;
    pub const BLOCKED_BY_AUTOMOD: u32 = 200_000;
    pub const HARMFUL_LINK: u32 = 240_000;
    pub const THREAD_ARCHIVED: u32 = 50_083;
    pub const THREAD_LOCKED: u32 = 160_005;
}

#[derive(Debug, thiserror::Error)]
pub enum RestError {
    /// Discord refused the request, and did nothing.
    #[error("{message} (HTTP {status}, code {code})")]
    Refused { status: u16, code: u32, message: String },
    /// The request never reached Discord.
    #[error("{0}")]
    Unreachable(String),
    /// No answer came, or none that we can read. The request may have been carried out.
    #[error("{0}")]
    Lost(String),
}

impl RestError {
    pub fn code(&self) -> Option<u32> {
        match self {
            Self::Refused { code, .. } => Some(*code),
            _ => None,
        }
    }

    /// Whether the token of an interaction or a webhook no longer works.
    pub fn is_dead_token(&self) -> bool {
        matches!(self.code(), Some(code::BAD_WEBHOOK_TOKEN | code::UNKNOWN_WEBHOOK))
    }

    pub fn phrase(&self) -> Phrase {
        match self {
            Self::Refused { status: 401, code: 0, .. } => phrase!("discord-wrong-token"),
            Self::Refused { status: 429, .. } => phrase!("discord-rate-limited"),
            Self::Refused { code: code::BLOCKED_BY_AUTOMOD | code::HARMFUL_LINK, .. } => {
                phrase!("discord-text-blocked")
            }
            Self::Refused { code: code::THREAD_ARCHIVED | code::THREAD_LOCKED, .. } => {
                phrase!("discord-thread-closed")
            }
            Self::Refused { .. } => phrase!("discord-refused", reason = self.to_string()),
            Self::Unreachable(reason) | Self::Lost(reason) => {
                phrase!("discord-unreachable", reason = reason)
            }
        }
    }
}

impl From<RestError> for Phrase {
    fn from(error: RestError) -> Self {
        error.phrase()
    }
}

impl From<RestError> for FrontError {
    fn from(error: RestError) -> Self {
        match error.code() {
            Some(code::UNKNOWN_CHANNEL | code::UNKNOWN_SERVER | code::UNKNOWN_MESSAGE) => {
                Self::Gone
            }
            _ => Self::Refused(error.phrase()),
        }
    }
}

impl From<reqwest::Error> for RestError {
    fn from(error: reqwest::Error) -> Self {
        // The URL is left out, since it may hold a webhook's or an interaction's token.
        let error = error.without_url();
        let (never_left, cause) = (error.is_connect() || error.is_builder(), root_cause(&error));
        if never_left { Self::Unreachable(cause) } else { Self::Lost(cause) }
    }
}
