//! Requests for notes. They come when they will, so they are kept apart from those for replies, and
//! use up none of their scripts.

use std::sync::Arc;

use serde_json::json;

use super::faults::{Failure, error_body};
use super::{Dialect, MockProvider, Received, Script};

type NoteTaker = Arc<dyn Fn(&Received) -> Script + Send + Sync>;

#[derive(Default)]
pub(super) struct Background {
    pub requests: Vec<Received>,
    note_taker: Option<NoteTaker>,
    refuses_schemas: bool,
}

impl Background {
    /// Once a schema has been refused, a request for notes is known only by its words: they are
    /// those of an earlier one, or they describe the answer's field.
    pub fn owns(&self, request: &Received) -> bool {
        let is_repeated = || self.requests.iter().any(|it| it.text() == request.text());
        request.schema().is_some()
            || self.refuses_schemas && (is_repeated() || request.contains("\"chapter\""))
    }

    pub fn answer(&self, request: &Received) -> Result<Script, Failure> {
        if self.refuses_schemas && request.schema().is_some() {
            return Err(schema_refusal(request.dialect));
        }
        Ok(match &self.note_taker {
            Some(note_taker) => note_taker(request),
            None => Script::say(&json!({"chapter": "People talked.", "notes": []}).to_string()),
        })
    }
}

fn schema_refusal(dialect: Dialect) -> Failure {
    let (code, message) = match dialect {
        Dialect::Chat => ("invalid_request_error", "This response_format type is unavailable now"),
        Dialect::Responses => (
            "invalid_request_error",
            "Invalid parameter: 'text.format' of type 'json_schema' is not supported with this model.",
        ),
        Dialect::Anthropic => {
            ("invalid_request_error", "This model does not support output format.")
        }
        Dialect::Gemini => ("INVALID_ARGUMENT", "JSON mode is not enabled for this model"),
    };
    (400, error_body(dialect, 400, code, message), Vec::new())
}

impl MockProvider {
    /// Every request for notes or a chapter, oldest first, whether or not it was refused.
    pub fn background(&self) -> Vec<Received> {
        self.state.lock().background.requests.clone()
    }

    /// Answers each of them from now on. `note_taker` must not call this mock, which is locked.
    pub fn takes_notes(&self, note_taker: impl Fn(&Received) -> Script + Send + Sync + 'static) {
        self.state.lock().background.note_taker = Some(Arc::new(note_taker));
    }

    /// A request with a schema now gets a 400, as from a server without structured output.
    pub fn refuse_schemas(&self) {
        self.state.lock().background.refuses_schemas = true;
    }
}
