//! Each dialect's errors, as its maker documents them.

use serde_json::{Value, json};

use super::{API_KEY, Dialect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    BadKey,
    NoCredit,
    RateLimited,
    Overloaded,
    /// OpenAI's Responses API does not say what the size is.
    Overflow {
        context_tokens: u64,
    },
    /// As Ollama words it.
    NoTools,
    /// As llama.cpp words it.
    NoVision,
    UnknownModel,
}

/// A status, a body, and headers.
pub(super) type Failure = (u16, Value, Vec<(&'static str, String)>);

impl Fault {
    /// Whether a client should try again.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::RateLimited | Self::Overloaded)
    }

    pub(super) fn failure(self, dialect: Dialect) -> Failure {
        use Dialect::{Anthropic, Chat, Gemini, Responses};
        let (status, code, message): (u16, &str, String) = match (self, dialect) {
            (Self::BadKey, Gemini) => (400, "INVALID_ARGUMENT", "API key not valid.".into()),
            (Self::BadKey, Anthropic) => (401, "authentication_error", "invalid x-api-key".into()),
            (Self::BadKey, _) => (401, "invalid_api_key", format!("Incorrect API key: {API_KEY}")),
            (Self::NoCredit, Anthropic) => (402, "billing_error", "Payment is needed.".into()),
            (Self::NoCredit | Self::RateLimited, Gemini) => {
                (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.".into())
            }
            (Self::NoCredit, _) => (429, "insufficient_quota", "You exceeded your quota.".into()),
            (Self::RateLimited, Anthropic) => (429, "rate_limit_error", "Too fast.".into()),
            (Self::RateLimited, _) => (429, "rate_limit_exceeded", "Too fast.".into()),
            (Self::Overloaded, Anthropic) => (529, "overloaded_error", "Overloaded".into()),
            (Self::Overloaded, Gemini) => (503, "UNAVAILABLE", "Overloaded".into()),
            (Self::Overloaded, _) => (503, "server_is_overloaded", "Overloaded".into()),
            (Self::Overflow { context_tokens: n }, Chat) => {
                let message = format!("This model's maximum context length is {n} tokens.");
                (400, "context_length_exceeded", message)
            }
            (Self::Overflow { .. }, Responses) => {
                (400, "context_length_exceeded", "Your input is too large for this model.".into())
            }
            (Self::Overflow { context_tokens: n }, Anthropic) => {
                let message = format!("prompt is too long: {} tokens > {n} maximum", n + 1);
                (400, "invalid_request_error", message)
            }
            (Self::Overflow { context_tokens: n }, Gemini) => {
                let message =
                    format!("The input exceeds the maximum number of tokens allowed ({n}).");
                (400, "INVALID_ARGUMENT", message)
            }
            (Self::NoTools, _) => (400, "api_error", "mock-model does not support tools".into()),
            (Self::NoVision, _) => (500, "server_error", "image input is not supported".into()),
            (Self::UnknownModel, _) => (404, "not_found_error", "No such model.".into()),
        };
        let mut body = error_body(dialect, status, code, &message);
        let retry_info = json!({"@type": "google.rpc.RetryInfo", "retryDelay": "0.01s"});
        let quota =
            |id: &str| json!({"@type": "google.rpc.QuotaFailure", "violations": [{"quotaId": id}]});
        let mut headers = Vec::new();
        match (self, dialect) {
            (Self::NoCredit, Gemini) => {
                body["error"]["details"] = json!([quota("RequestsPerDayPerProject"), retry_info]);
            }
            (Self::RateLimited, Gemini) => {
                body["error"]["details"] =
                    json!([quota("RequestsPerMinutePerProject"), retry_info]);
            }
            // Short, so that tests of other things do not wait.
            _ if self.is_passing() => headers.push(("retry-after", "0.01".into())),
            _ => {}
        }
        (status, body, headers)
    }
}

pub(super) fn error_body(dialect: Dialect, status: u16, code: &str, message: &str) -> Value {
    match dialect {
        Dialect::Chat | Dialect::Responses => {
            json!({"error": {"message": message, "type": code, "param": null, "code": code}})
        }
        Dialect::Anthropic => {
            json!({"type": "error", "error": {"type": code, "message": message}, "request_id": "r"})
        }
        Dialect::Gemini => json!({"error": {"code": status, "message": message, "status": code}}),
    }
}
