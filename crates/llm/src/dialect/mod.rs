//! The four APIs. Each turns a request into JSON and events into a reply, and does no I/O.
//!
//! Providers add fields and events every month, so replies are read as loose JSON: what is not
//! understood is ignored, and what must go back goes back as it came.

mod anthropic;
mod chat;
mod chat_reply;
mod gemini;
mod responses;
#[cfg(test)]
mod tests;
pub(crate) mod usage;

use std::ops::Range;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use tabane_domain::{AnswerSchema, Part, Picture, Request, ToolCall, ToolResult, TurnRole};

use crate::Charge;

pub(crate) use gemini::model_route as gemini_route;

/// The most calls, or blocks, that are read from one reply. No turn has a use for more.
const MAX_ITEMS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// OpenAI's Chat Completions, which most other servers speak too.
    Chat,
    Responses,
    Anthropic,
    Gemini,
}

impl Dialect {
    pub(crate) fn codec(self) -> &'static dyn Codec {
        match self {
            Self::Chat => &chat::Chat,
            Self::Responses => &responses::Responses,
            Self::Anthropic => &anthropic::Anthropic,
            Self::Gemini => &gemini::Gemini,
        }
    }
}

pub(crate) trait Codec: Sync {
    /// The route of a request, under the API's base address.
    fn route(&self, model: &str) -> String;
    /// The request's fields, all but the sampling and the schema.
    fn encode(&self, request: &Request, style: &Style) -> Map<String, Value>;
    /// The fields that ask for structured output.
    fn schema(&self, answer: &AnswerSchema) -> Map<String, Value>;
    /// The array to which the tool loop appends.
    fn turns_field(&self) -> &'static str;
    fn decoder(&self, turns: &[Value]) -> Box<dyn Decoder>;
    /// The turns that answer a reply's calls.
    fn results(&self, answered: &[(Call, ToolResult)]) -> Vec<Value>;

    fn no_more_tools(&self) -> (&'static str, Value) {
        ("tool_choice", json!("none"))
    }
}

/// Gathers one reply. Errors in the stream are not its concern.
pub(crate) trait Decoder: Send {
    fn event(&mut self, event: &Value, reading: &mut ReplyProgress);
    /// A reply that was not streamed. If it is no reply at all, `finish` stays unset.
    fn whole(&mut self, body: &Value, reading: &mut ReplyProgress);
    fn said(self: Box<Self>) -> FinishedReply;

    /// The event `[DONE]`.
    fn done(&mut self, reading: &mut ReplyProgress) {
        reading.is_over = true;
    }
}

/// Where one server or model differs from others of its dialect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style<'a> {
    pub model: &'a str,
    pub marks: Marks,
    /// It takes OpenAI's newer fields, which other servers may refuse.
    pub is_openai: bool,
    /// The server is a router, which keeps requests with one cache key on one host.
    pub is_routed: bool,
    /// Beside tools, every past assistant turn must have a reasoning field.
    pub wants_past_reasoning: bool,
    pub tools_bar_reasoning: bool,
}

/// How cache marks are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    /// The server finds the longest prefix by itself.
    None,
    CacheControl,
    Breakpoints,
}

/// What is known of a reply while it arrives.
#[derive(Debug, Default)]
pub(crate) struct ReplyProgress {
    /// Text that has not yet been passed on.
    pub text: String,
    pub has_reasoned: bool,
    pub charge: Charge,
    /// From its first word to its latest. Before and after, it may have been reasoning.
    pub spoke: Option<Range<Instant>>,
    pub ended_at: Option<Instant>,
    pub finish: Option<Finish>,
    /// Nothing more is to come, not even usage.
    pub is_over: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Whole,
    CutOff,
    Refused,
    BadCall,
    Overloaded,
    Failed,
}

impl ReplyProgress {
    /// Notes output that is billed but is no speech: reasoning, or a tool call.
    fn note_unspoken(&mut self, output: &Value) {
        match output {
            Value::Null => {}
            Value::String(piece) => self.charge.written.push_str(piece),
            parsed => self.charge.written.push_str(&parsed.to_string()),
        }
    }
}

/// A finished reply, in the form in which it goes back.
#[derive(Debug, Default)]
pub(crate) struct FinishedReply {
    pub turns: Vec<Value>,
    pub calls: Vec<Call>,
}

#[derive(Debug)]
pub(crate) struct Call {
    /// The call's id: null where the provider gave none and wants none.
    pub id: Value,
    pub call: ToolCall,
}

impl Call {
    fn new(id: &Value, name: &Value, arguments: &Value) -> Self {
        let arguments = match arguments {
            Value::String(written) if !written.trim().is_empty() => written.clone(),
            Value::String(_) | Value::Null => "{}".into(),
            parsed => parsed.to_string(),
        };
        Self { id: id.clone(), call: ToolCall { name: text(name).into(), arguments } }
    }

    /// The arguments, if they are an object. Servers that parse past calls refuse all that follows
    /// one whose arguments are not.
    fn input(&self) -> Option<Map<String, Value>> {
        serde_json::from_str(&self.call.arguments).ok()
    }
}

/// Merges `from` into `into`: tables merge, and any other value replaces.
pub(crate) fn merge(into: &mut Map<String, Value>, from: Map<String, Value>) {
    for (field, new) in from {
        match (into.get_mut(&field), new) {
            (Some(Value::Object(old)), Value::Object(new)) => merge(old, new),
            (_, new) => drop(into.insert(field, new)),
        }
    }
}

/// The fields of a JSON object, less those that are null or an empty list.
fn object(value: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = value else { return Map::new() };
    fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|a| !a.is_empty()));
    fields
}

/// A turn's content as a list. Where marks count, each text stays a block of its own, because a
/// cached prefix is found again only if a block still ends where it did.
fn blocks(
    parts: &[Part],
    marks: Marks,
    of_text: impl Fn(&str) -> Value,
    of_picture: impl Fn(&Picture) -> Value,
) -> Vec<Value> {
    let is_picture = |part: &Part| matches!(part, Part::Picture(_));
    let mut blocks = Vec::new();
    for run in parts.chunk_by(|a, b| marks == Marks::None && !is_picture(a) && !is_picture(b)) {
        match (run, marks, blocks.last_mut()) {
            ([Part::Picture(picture)], ..) => blocks.push(of_picture(picture)),
            ([Part::CacheMark], Marks::CacheControl, Some(last)) => {
                last["cache_control"] = json!({"type": "ephemeral"});
            }
            ([Part::CacheMark], Marks::Breakpoints, Some(last)) => {
                last["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
            }
            ([Part::CacheMark], ..) => {}
            _ => blocks.push(of_text(&joined(run))),
        }
    }
    blocks
}

fn joined(parts: &[Part]) -> String {
    parts
        .iter()
        .filter_map(|part| if let Part::Text(text) = part { Some(&**text) } else { None })
        .collect()
}

/// OpenAI's fields for caching. Left to itself it marks the newest message, and so charges extra
/// for writing a tail that no later request repeats.
fn openai_cache_fields(request: &Request, style: &Style) -> Map<String, Value> {
    let has_key = (style.is_openai || style.is_routed) && !request.cache_key.is_empty();
    let mut parts = request.system.iter().chain(request.turns.iter().flat_map(|turn| &turn.parts));
    let is_marked = style.marks == Marks::Breakpoints && parts.any(|part| *part == Part::CacheMark);
    object(json!({
        "prompt_cache_key": has_key.then_some(&request.cache_key),
        "prompt_cache_options": is_marked.then(|| json!({"mode": "explicit"})),
    }))
}

fn role(role: TurnRole) -> &'static str {
    match role {
        TurnRole::User => "user",
        TurnRole::Assistant => "assistant",
    }
}

pub(crate) fn base64(picture: &Picture) -> String {
    BASE64_STANDARD.encode(&picture.bytes)
}

pub(crate) fn data_url(picture: &Picture) -> String {
    format!("data:{};base64,{}", picture.media_type, base64(picture))
}

/// A tool's result as text, for the APIs in which a result has no flag for failure.
fn result_text(result: &ToolResult) -> String {
    if result.is_error { format!("Error: {}", result.text) } else { result.text.clone() }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A count of tokens, bounded so that no sum or price of it overflows.
fn count(value: &Value) -> u64 {
    value.as_f64().map_or(0, |count| count.clamp(0.0, 1e9) as u64)
}

/// Adds a streamed piece to a text field.
fn append(fields: &mut Map<String, Value>, field: &str, piece: &str) {
    match fields.get_mut(field) {
        Some(Value::String(so_far)) => so_far.push_str(piece),
        _ => drop(fields.insert(field.into(), piece.into())),
    }
}
