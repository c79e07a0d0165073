//! The tools that a model can call. Only the model reads their words, so those are in English.
//!
//! A tool gets a [`ToolContext`], from which no channel's worker can be reached: the worker may be
//! waiting for this very turn to end.

mod blocking;
mod capabilities;
mod context;
mod dice;
mod fetch_url;
mod generate_image;
mod hand_over;
mod memory;
mod reaction;
mod read_attachment;
mod reminders;
mod search_documents;
mod search_history;
mod short_term;
mod sticker;
mod voice_message;
mod web_search;

use std::sync::{Arc, LazyLock};

use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};
use tabane_domain::{
    Capability, Cause, ExpressionId, MemoryId, PersonaId, Phrase, Provenance, Shared, ToolCall,
    ToolResult, ToolSpec, tool_name,
};
use tabane_llm::ModelInfo;

use crate::calls::Calls;
use crate::context::{ChannelContext, Directory};
use crate::front::PostFile;
use crate::gather::{Attachments, Pictures};
use crate::retrieval::Retrieval;
use crate::services::Services;
use crate::windows::Windows;
use context::{Outcome, ToolContext, ToolError, find_person};

pub(crate) use context::TurnView;
pub(crate) use read_attachment::withhold_unless_needed;

const TOOLS: &[Tool] = &[
    memory::CREATE,
    memory::UPDATE,
    short_term::UPDATE,
    capabilities::REVIEW,
    fetch_url::FETCH,
    sticker::SELECT,
    blocking::BLOCK,
    blocking::UNBLOCK,
    search_history::SEARCH,
    search_documents::SEARCH,
    dice::ROLL,
    hand_over::HAND_OVER,
    voice_message::SEND,
    web_search::SEARCH,
    generate_image::GENERATE,
    reminders::CREATE,
    reminders::CANCEL,
    reaction::REACT,
    read_attachment::READ,
];

/// The gates of the tools that learn, summarise or recall, which a channel that hides its past lacks.
const USE_PAST: [Capability; 3] =
    [Capability::SelfTeaching, Capability::ShortTermMemory, Capability::Recall];

/// These act on the word of whoever has called the persona.
const NEED_A_CALLER: [&str; 6] = [
    tool_name::CREATE_MEMORY,
    tool_name::UPDATE_MEMORY,
    tool_name::BLOCK_USER,
    tool_name::UNBLOCK_USER,
    tool_name::CREATE_REMINDER,
    tool_name::CANCEL_REMINDER,
];
/// All that a persona may use when it speaks first, which must cost little and change nothing.
const FOR_INITIATIVE: [&str; 4] = [
    tool_name::REACT,
    tool_name::SELECT_STICKER,
    tool_name::SEARCH_HISTORY,
    tool_name::SEARCH_DOCUMENTS,
];
/// The most tools in one request. Providers refuse more than 128.
const MAX_TOOLS: usize = 120;

/// A tool's declaration. Every word of its description is paid for in every request.
struct Tool {
    name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    gate: Option<Capability>,
    /// Whether it could do anything in a channel. Elsewhere it is not offered.
    is_usable: fn(&ChannelContext) -> bool,
    /// Whether its result is something to tell, and not only that a thing was done.
    brings_news: bool,
    run: for<'a> fn(ToolContext<'a>) -> BoxFuture<'a, Outcome>,
}

struct Parameter {
    name: &'static str,
    kind: Kind,
    description: &'static str,
    required: bool,
}

enum Kind {
    Text,
    Integer,
    Flag,
    Choice(&'static [&'static str]),
}

const fn required(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
    Parameter { name, kind, description, required: true }
}

const fn optional(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
    Parameter { name, kind, description, required: false }
}

/// What a turn's tools have done, beyond their results.
#[derive(Default)]
pub(crate) struct Effects {
    pub sticker: Option<ExpressionId>,
    /// Each is posted after the reply, as a message of its own.
    pub files: Vec<PostFile>,
    pub next_persona: Option<PersonaId>,
    /// Notices to post after the reply.
    pub notices: Vec<Phrase>,
    /// The origins of what the latest result quotes.
    pub quoted: Provenance,
    /// The message of the latest call's roll, to be shown at once.
    pub roll: Option<String>,
    pub reactions: usize,
    /// The model has said that its reaction is its whole answer.
    pub is_finished: bool,
    rolled: usize,
    has_tried_voice: bool,
    searches: usize,
    drawings: usize,
    saved: Vec<MemoryId>,
}

pub fn tool_names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}

/// Any tool that is not ours may.
pub(crate) fn brings_news(name: &str) -> bool {
    TOOLS.iter().find(|tool| tool.name == name).is_none_or(|tool| tool.brings_news)
}

pub(crate) struct Tools {
    pub attachments: Arc<Attachments>,
    pub services: Shared<Services>,
    pub directory: Arc<Directory>,
    pub retrieval: Arc<Retrieval>,
    pub calls: Arc<Calls>,
    pub pictures: Arc<Pictures>,
    pub windows: Arc<Windows>,
}

impl Tools {
    /// The tools offered in this channel. They are the same from turn to turn, whoever asks, since
    /// a change would empty the provider's cache.
    pub async fn offered(&self, here: &ChannelContext, info: &ModelInfo) -> Vec<ToolSpec> {
        if !info.tools {
            return Vec::new();
        }
        static SPECS: LazyLock<Vec<ToolSpec>> =
            LazyLock::new(|| TOOLS.iter().map(Tool::spec).collect());
        let hides_past = here.hides_past();
        let is_on = |(tool, _): &(&Tool, _)| {
            tool.gate
                .is_none_or(|gate| here.allows(gate) && !(hides_past && USE_PAST.contains(&gate)))
                && tool.gate.is_none_or(|gate| !self.services.outside.lacks(gate))
                && (tool.is_usable)(here)
        };
        let mut tools: Vec<_> =
            TOOLS.iter().zip(&*SPECS).filter(is_on).map(|(_, spec)| spec.clone()).collect();
        for server in &here.settings().mcp_servers {
            tools.extend(self.services.mcp.tools(server).await);
        }
        tools.truncate(MAX_TOOLS);
        tools
    }

    pub async fn run(
        &self,
        turn: TurnView<'_>,
        effects: &mut Effects,
        call: &ToolCall,
    ) -> ToolResult {
        let outcome = self.attempt(turn, effects, call).await;
        metrics::counter!("tabane_tool_calls_total", "outcome" => if outcome.is_ok() { "done" } else { "refused" }).increment(1);
        match outcome {
            Ok(text) => ToolResult { text, is_error: false },
            Err(ToolError(text)) => ToolResult { text, is_error: true },
        }
    }

    async fn attempt(&self, turn: TurnView<'_>, effects: &mut Effects, call: &ToolCall) -> Outcome {
        let offered: Vec<_> = turn.report.tools.iter().map(|tool| tool.name.as_str()).collect();
        if !offered.contains(&call.name.as_str()) {
            return Err(ToolError(format!(
                "There is no such tool here. You have: {}.",
                offered.join(", ")
            )));
        }
        // They are offered all the same, to keep the provider's cache.
        let is_barred = |cause: &Cause| match cause.is_initiative() {
            true => !FOR_INITIATIVE.contains(&call.name.as_str()),
            false => NEED_A_CALLER.contains(&call.name.as_str()),
        };
        if turn.request.cause.as_ref().is_some_and(is_barred) {
            return Err("Nobody has called you, so do without this tool now.".into());
        }
        let arguments = match serde_json::from_str(&call.arguments) {
            Ok(Value::Object(arguments)) => arguments,
            Ok(Value::Null) => Map::new(),
            _ if call.arguments.trim().is_empty() => Map::new(),
            _ => return Err("The arguments must be one JSON object.".into()),
        };
        if let Some(tool) = TOOLS.iter().find(|tool| tool.name == call.name) {
            return (tool.run)(ToolContext { tools: self, turn, effects, arguments }).await;
        }
        let mcp = &self.services.mcp;
        for server in &turn.here.settings().mcp_servers {
            if mcp.tools(server).await.iter().any(|tool| tool.name == call.name) {
                let result = turn
                    .cancel
                    .run_until_cancelled(mcp.call(server, &call.name, arguments.into()))
                    .await;
                let ToolResult { text, is_error } = result.ok_or("Cancelled.")?;
                return if is_error { Err(ToolError(text)) } else { Ok(text) };
            }
        }
        Err("That tool is no longer available.".into())
    }
}

impl Tool {
    fn spec(&self) -> ToolSpec {
        let property = |parameter: &Parameter| {
            let mut schema = match parameter.kind {
                Kind::Text => json!({"type": "string"}),
                Kind::Integer => json!({"type": "integer"}),
                Kind::Flag => json!({"type": "boolean"}),
                Kind::Choice(choices) => json!({"type": "string", "enum": choices}),
            };
            if !parameter.description.is_empty() {
                schema["description"] = parameter.description.into();
            }
            (parameter.name.to_owned(), schema)
        };
        let properties: Map<_, _> = self.parameters.iter().map(property).collect();
        let mut parameters = json!({"type": "object", "properties": properties});
        let required: Vec<_> =
            self.parameters.iter().filter(|it| it.required).map(|it| it.name).collect();
        if !required.is_empty() {
            parameters["required"] = required.into();
        }
        ToolSpec {
            name: self.name.to_owned(),
            description: self.description.to_owned(),
            parameters: parameters.into(),
        }
    }
}
