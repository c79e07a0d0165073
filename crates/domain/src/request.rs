//! A request to a model in no provider's dialect: what `prompt` makes and `llm` encodes.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// Text and cache marks only.
    pub system: Vec<Part>,
    /// The turns: strictly alternating, none empty, beginning and ending with the user's.
    pub turns: Vec<Turn>,
    pub tools: Vec<ToolSpec>,
    pub reply_tokens: usize,
    pub temperature: Option<f64>,
    /// The same for all requests that are likely to share a prefix. It reveals no id.
    pub cache_key: String,
    /// Asks for JSON in place of speech. Not every server holds a model to it, so the prompt must
    /// describe the answer too.
    pub schema: Option<AnswerSchema>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnswerSchema {
    pub name: &'static str,
    /// A JSON Schema whose objects require all their properties and allow no others.
    pub schema: Arc<serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub role: TurnRole,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnRole {
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Never blank. Neighbouring texts carry their own separators, so a dialect that wants one
    /// string joins them with nothing between.
    Text(String),
    /// Only in a user's turn.
    Picture(Picture),
    /// Everything up to here is likely to open a later request too. It follows a text in the
    /// system prompt or in a user's turn, and a request has three at most.
    CacheMark,
}

/// A PNG or JPEG, already cut down to a size that every provider takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Bytes,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema in the subset that every provider takes.
    pub parameters: Arc<serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub name: String,
    /// As the model wrote them, so not always JSON.
    pub arguments: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
}
