//! A request to a model in no provider's dialect: what `prompt` makes and `llm` encodes.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::{Sampling, named_enum};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// Text and cache marks only.
    pub system: Vec<Part>,
    /// The turns: strictly alternating, none empty, beginning and ending with the user's.
    pub turns: Vec<Turn>,
    pub tools: Vec<ToolSpec>,
    pub reply_tokens: usize,
    pub sampling: Sampling,
    /// The same for all requests that are likely to share a prefix. It reveals no id.
    pub cache_key: String,
    /// Asks for JSON in place of speech. Not every server holds a model to it, so the prompt must
    /// describe the answer too.
    pub schema: Option<AnswerSchema>,
    /// Set if the answer is a persona's reply.
    pub rules: Option<ReplyRules>,
}

/// What it takes to tell a persona's own speech from the rest of what its model writes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReplyRules {
    /// The persona's name, and then what else it is called.
    pub own_names: Vec<String>,
    pub sprites: Vec<String>,
    /// Everyone else whom the prompt shows speaking, or names.
    pub other_names: Vec<String>,
    /// How the prompt's notes begin, such as `[Note:`. Each runs to its closing bracket.
    pub note_openings: Vec<String>,
    /// The same for its remarks in parentheses, which count only where a line begins.
    pub remark_openings: Vec<String>,
    /// Whole lines of the prompt's own.
    pub headings: Vec<String>,
    /// All that stands under them.
    pub background: String,
    pub tools: Vec<String>,
    /// The text of the message to be answered.
    pub question: String,
    /// What the same reply has said before a tool ran, or before it was cut off.
    pub said_before: String,
    /// If it was cut off inside a code block, the line that opened that.
    pub open_fence: Option<String>,
    /// Set if the model may stay silent: the mark by which it says so.
    pub silence: Option<String>,
    /// Whether someone else's name in front is only taken off. Otherwise the reply is held back.
    pub mends_opening: bool,
    pub max_chars: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnswerSchema {
    pub name: &'static str,
    /// A JSON Schema whose objects require all their properties and allow no others.
    pub schema: Arc<serde_json::Value>,
}

named_enum! {
    /// In whose voice an author wants a text of theirs to stand.
    #[derive(Default)]
    PromptRole { #[default] System = "system", User = "user", Assistant = "assistant" }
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
