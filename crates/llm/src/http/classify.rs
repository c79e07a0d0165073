//! From a provider's error, in any of its shapes, to a cause and whether to try again.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::endpoint::Endpoint;
use super::retry::Retry;
use crate::catalog::config::{MAX_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS};
use crate::catalog::providers::Server;
use crate::{Dialect, ModelError, sampling};

#[derive(Debug)]
pub(crate) struct ErrorBody {
    status: u16,
    error: Value,
    message: String,
    /// The message and every code, in lower case.
    clues: String,
    wait: Option<Duration>,
    should_retry: Option<bool>,
}

const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size",
    "prompt is too long",
    "exceed context limit",
    "exceeds the maximum number of tokens",
    "maximum context length",
    "maximum model length",
    "exceeds the available context",
    "exceeds the context",
    "context length of only",
    "request_too_large",
];
/// Words after which an overflow's message gives the real size.
const BEFORE_CONTEXT_SIZE: &[&str] = &[
    "maximum context length is",
    "maximum model length of",
    "context length of only",
    "number of tokens allowed",
    "available context size",
    " > ",
];
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_exceeded",
    "usage_limit_exceeded",
    "billing_error",
    "credit balance is too low",
    "api usage limits",
    "perday",
    "per-day",
];
const BAD_KEY: &[&str] =
    &["invalid_api_key", "api_key_invalid", "api key not valid", "authentication_error"];
const FILTERED: &[&str] =
    &["content_filter", "content_policy", "moderation", "flagged", "guardrail"];
const NO_TOOLS: &[&str] = &[
    "does not support tools",
    "support tool use",
    "enable-auto-tool-choice",
    "--jinja",
    "tools is not supported",
    "tools are not supported",
    "tool calling is not supported",
    "function calling is not enabled",
    "does not support function calling",
];
const NO_VISION: &[&str] = &[
    "image input",
    "does not support image",
    "does not support vision",
    "not a multimodal model",
    "image_url is only supported",
    "unknown variant `image_url`",
];
const MALFORMED: &[&str] = &["invalid_request", "invalid_argument", "invalid_prompt"];
const TEMPLATE: &[&str] =
    &["jinja", "chat template", "roles must alternate", "must be at the begin"];

impl ErrorBody {
    pub fn of_response(status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
        let json = serde_json::from_slice(body).unwrap_or_else(|_| {
            let text = String::from_utf8_lossy(body);
            // A proxy's error page says no more than its status.
            Value::from(if text.trim_start().starts_with('<') { "" } else { text.as_ref() })
        });
        let mut body = Self::new(Some(status), &json);
        let milliseconds = header("retry-after-ms").and_then(|value| seconds(value, 1000.0));
        let asked = milliseconds.or_else(|| header("retry-after").and_then(retry_after));
        body.wait = asked.or(body.wait);
        body.should_retry = header("x-should-retry").and_then(|value| value.parse().ok());
        body
    }

    /// An error that came under status 200.
    pub fn of_event(event: &Value) -> Self {
        Self::new(None, event)
    }

    fn new(status: Option<u16>, json: &Value) -> Self {
        let json = json.get(0).unwrap_or(json);
        let error = json.get("error").filter(|error| !error.is_null()).unwrap_or(json);
        let message = Some(words_of(error)).filter(|words| !words.is_empty());
        let upstream = error["metadata"]["raw"].as_str().map(str::to_owned);
        let message = message.into_iter().chain(upstream).collect::<Vec<_>>().join(": ");
        let codes = [&error["type"], &error["code"], &error["status"], &error["details"]];
        let codes = codes.into_iter().chain([&error["metadata"]["error_type"]]);
        let clues = codes.fold(message.clone(), |clues, code| format!("{clues} {code}"));
        let mut details = error["details"].as_array().into_iter().flatten();
        let wait = details.find_map(|d| seconds(d["retryDelay"].as_str()?.strip_suffix('s')?, 1.0));
        let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        Self {
            status: status.or(code.filter(|code| (400..600).contains(code))).unwrap_or(200),
            error: error.clone(),
            message,
            clues: clues.to_lowercase(),
            wait,
            should_retry: None,
        }
    }

    pub fn judge(&self, endpoint: &Endpoint) -> (ModelError, Retry) {
        let error = self.cause(endpoint);
        let is_passing =
            matches!(error, ModelError::RateLimited { .. } | ModelError::Unavailable { .. });
        let retry = match self.should_retry.unwrap_or(is_passing) {
            true => self.wait.map_or(Retry::Soon, Retry::After),
            false => Retry::No,
        };
        (error, retry)
    }

    fn cause(&self, endpoint: &Endpoint) -> ModelError {
        let says = |clues: &[&str]| clues.iter().any(|clue| self.clues.contains(clue));
        let words = match (self.status, self.message.is_empty()) {
            (status, true) => format!("HTTP {status}"),
            (_, false) => endpoint.quote(&self.message),
        };
        let is_unsupported = says(&["support", "deprecated", "not permitted"]);
        match self.status {
            401 => ModelError::BadKey,
            402 => ModelError::NoCredit,
            _ if says(BAD_KEY) => ModelError::BadKey,
            _ if says(NO_CREDIT) => ModelError::NoCredit,
            400..=404 if says(&["anthropic-workspace-id"]) => ModelError::NeedsWorkspace,
            403 | 404
                if endpoint.dialect == Dialect::Anthropic
                    && says(&["workspace"])
                    && !says(&["model"]) =>
            {
                ModelError::NeedsWorkspace
            }
            // Anthropic names a wait for every limit that passes by itself.
            429 if endpoint.server == Server::Anthropic && self.wait.is_none() => {
                ModelError::NoCredit
            }
            429 => ModelError::RateLimited { seconds: self.wait.map(|wait| wait.as_secs()) },
            413 => ModelError::Overflow { context_tokens: None },
            _ if says(OVERFLOW) => ModelError::Overflow { context_tokens: self.context_tokens() },
            400 if endpoint.dialect == Dialect::Chat && says(&["v1/responses"]) => {
                ModelError::NeedsResponses
            }
            _ if says(NO_TOOLS) => ModelError::ToolsUnsupported,
            _ if says(NO_VISION) => ModelError::VisionUnsupported,
            400 | 422 if self.names_a_sampler() => ModelError::SamplerUnsupported { words },
            400 | 422 if says(&["temperature"]) && is_unsupported => {
                ModelError::TemperatureUnsupported
            }
            404 if says(&["data policy"]) => ModelError::DataPolicy,
            200 | 400 | 403 if says(FILTERED) => ModelError::Refusal,
            403 => ModelError::Forbidden { words },
            404 | 405 | 501 => ModelError::NotFound { words },
            // llama.cpp reports a chat template's objection as its own fault.
            500 if says(TEMPLATE) => ModelError::Rejected { words },
            200 if says(MALFORMED) => ModelError::Rejected { words },
            200 | 408 | 409 | 500.. => ModelError::Unavailable { words },
            _ => ModelError::Rejected { words },
        }
    }

    fn names_a_sampler(&self) -> bool {
        let mut words = self.clues.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.any(|word| sampling::ERROR_NAMES.contains(&word))
    }

    fn context_tokens(&self) -> Option<usize> {
        let stated = self.error["n_ctx"].as_u64().and_then(|size| usize::try_from(size).ok());
        let in_words = || {
            BEFORE_CONTEXT_SIZE.iter().find_map(|words| {
                let after = self.clues.split_once(words)?.1.trim_start_matches([' ', '(']);
                let number = after.split(|c: char| !c.is_ascii_digit() && c != ',').next()?;
                number.replace(',', "").parse().ok()
            })
        };
        let plausible = MIN_CONTEXT_TOKENS..=MAX_CONTEXT_TOKENS;
        stated.or_else(in_words).filter(|size| plausible.contains(size))
    }
}

/// An error's message, however deep it lies. Servers that validate a request, as Mistral does, list
/// their objections, each with the field's path and its value. The value may be someone's words, so
/// it is left out.
fn words_of(error: &Value) -> String {
    let joined = |items: &[Value], between| {
        let all = items.iter().map(words_of).filter(|words| !words.is_empty());
        all.collect::<Vec<_>>().join(between)
    };
    match error {
        Value::String(words) => words.clone(),
        Value::Array(objections) => joined(objections, "; "),
        Value::Object(_) => {
            let fields = ["message", "detail", "msg", "error", "errors", "description", "reason"];
            let mut found = fields.iter().map(|field| words_of(&error[field]));
            let words = found.find(|words| !words.is_empty()).unwrap_or_default();
            match error["loc"].as_array() {
                Some(path) => format!("{}: {words}", joined(path, ".")),
                None => words,
            }
        }
        _ => String::new(),
    }
}

fn seconds(number: &str, per_second: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? / per_second).ok()
}

fn retry_after(value: &str) -> Option<Duration> {
    seconds(value, 1.0).or_else(|| {
        let until = DateTimeParser::new().parse_timestamp(value).ok()?;
        let milliseconds = until.as_millisecond() - Timestamp::now().as_millisecond();
        Some(Duration::from_millis(milliseconds.try_into().unwrap_or(0)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Provider;

    #[test]
    fn a_limit_without_a_wait_is_the_monthly_cap_only_at_anthropic_itself() {
        let judge = |url| {
            let endpoint = Endpoint::new(Provider::find("anthropic").unwrap(), url, None).unwrap();
            ErrorBody::of_response(429, &HeaderMap::new(), b"").judge(&endpoint)
        };
        assert_eq!(judge(None), (ModelError::NoCredit, Retry::No));
        let passing = (ModelError::RateLimited { seconds: None }, Retry::Soon);
        assert_eq!(judge(Some("https://gateway.test/v1")), passing);
    }
}
