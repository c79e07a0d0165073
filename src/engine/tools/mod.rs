//! The tools that a model can call. Only the model reads their words, so those are in English.

mod blocking;
mod capabilities;
mod fetch_url;
mod memory;
mod search_history;
mod short_term;
mod sticker;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};

use super::turn::Turn;
use super::{Engine, Plan, Site};
use crate::domain::{
    Account, Capability, ExpressionId, Failure, Locale, MemoryId, Message, Phrase, ToolCall,
    ToolResult, ToolSpec, text,
};
use crate::llm::Facts;
use crate::store::{Tx, Undo};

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
];

/// Providers refuse more than 128.
const MOST_TOOLS: usize = 120;

/// Every word of a description is paid for in every request.
struct Tool {
    name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    gate: Option<Capability>,
    run: for<'a> fn(Use<'a>) -> BoxFuture<'a, Outcome>,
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
pub(super) struct Effects {
    pub sticker: Option<ExpressionId>,
    /// Posted after the reply.
    pub notices: Vec<Phrase>,
    /// The messages that the latest result quotes.
    pub quoted: Vec<Arc<Message>>,
    saved: Vec<MemoryId>,
}

/// One call.
struct Use<'a> {
    turn: &'a Turn<'a>,
    plan: &'a Plan,
    effects: &'a mut Effects,
    arguments: Map<String, Value>,
}

/// What the model did wrong, in words that let it do better.
struct Mistake(String);

type Outcome = Result<String, Mistake>;

impl From<&str> for Mistake {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<Failure> for Mistake {
    fn from(failure: Failure) -> Self {
        Self(failure.into_phrase().text(Locale::English))
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}

/// The same from turn to turn, whoever asks, since a change would empty the provider's cache.
pub(super) async fn offered(engine: &Engine, site: &Site, facts: &Facts) -> Vec<ToolSpec> {
    if !facts.tools {
        return Vec::new();
    }
    let is_on = |tool: &&Tool| {
        tool.gate.is_none_or(|gate| site.allows(gate))
            && (tool.name != sticker::SELECT.name || !site.server.stickers.is_empty())
    };
    let mut tools: Vec<_> = TOOLS.iter().filter(is_on).map(Tool::spec).collect();
    for server in &site.settings().mcp_servers {
        tools.extend(engine.parts().mcp.tools(server).await);
    }
    tools.truncate(MOST_TOOLS);
    tools
}

impl Tool {
    fn spec(&self) -> ToolSpec {
        let property = |parameter: &Parameter| {
            let mut schema = match parameter.kind {
                Kind::Text => json!({"type": "string"}),
                Kind::Integer => json!({"type": "integer"}),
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
            parameters,
        }
    }
}

pub(super) async fn run(
    turn: &Turn<'_>,
    plan: &Plan,
    effects: &mut Effects,
    call: &ToolCall,
) -> ToolResult {
    let outcome = attempt(turn, plan, effects, call).await;
    metrics::counter!("tabane_tool_calls_total", "outcome" => if outcome.is_ok() { "done" } else { "refused" }).increment(1);
    match outcome {
        Ok(text) => ToolResult { text, is_error: false },
        Err(Mistake(text)) => ToolResult { text, is_error: true },
    }
}

async fn attempt(turn: &Turn<'_>, plan: &Plan, effects: &mut Effects, call: &ToolCall) -> Outcome {
    let offered: Vec<_> = plan.report.tools.iter().map(|tool| tool.name.as_str()).collect();
    if !offered.contains(&call.name.as_str()) {
        return Err(Mistake(format!(
            "There is no such tool here. You have: {}.",
            offered.join(", ")
        )));
    }
    let arguments = match serde_json::from_str(&call.arguments) {
        Ok(Value::Object(arguments)) => arguments,
        Ok(Value::Null) => Map::new(),
        _ if call.arguments.trim().is_empty() => Map::new(),
        _ => return Err("The arguments must be one JSON object.".into()),
    };
    if let Some(tool) = TOOLS.iter().find(|tool| tool.name == call.name) {
        return (tool.run)(Use { turn, plan, effects, arguments }).await;
    }
    let mcp = &turn.engine.parts().mcp;
    for server in &turn.site.settings().mcp_servers {
        if mcp.tools(server).await.iter().any(|tool| tool.name == call.name) {
            let result = turn
                .cancel
                .run_until_cancelled(mcp.call(server, &call.name, arguments.into()))
                .await;
            let ToolResult { text, is_error } = result.ok_or("Cancelled.")?;
            return if is_error { Err(Mistake(text)) } else { Ok(text) };
        }
    }
    Err("That tool is no longer available.".into())
}

impl Use<'_> {
    /// `None` if absent or blank. Models send numbers for texts, and texts for numbers.
    fn text(&self, name: &str) -> Option<String> {
        let given = match self.arguments.get(name)? {
            Value::String(given) => text::clean(given),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(given).filter(|given| !given.is_empty())
    }

    fn required(&self, name: &str, most_chars: usize) -> Result<String, Mistake> {
        match self.text(name) {
            None => Err(Mistake(format!("`{name}` is required, as a string."))),
            Some(given) if given.chars().count() > most_chars => Err(Mistake(format!(
                "`{name}` can have {most_chars} characters at most. Shorten it."
            ))),
            Some(given) => Ok(given),
        }
    }

    fn integer(&self, name: &str) -> Result<Option<i64>, Mistake> {
        let read =
            |given: String| given.trim_matches(['[', ']', '#']).parse::<f64>().map(|it| it as i64);
        self.text(name)
            .map(read)
            .transpose()
            .map_err(|_| Mistake(format!("`{name}` must be a whole number.")))
    }

    fn participants(&self) -> impl Iterator<Item = &Account> + Clone {
        self.plan.scene.participants.iter().map(|participant| &participant.person.account)
    }

    /// Refuses if someone in the prompt has hidden or erased their words since it was gathered,
    /// which the model might otherwise save anew.
    async fn write(&self) -> Result<Tx, Mistake> {
        let seen: Vec<_> = self.plan.scene.messages().collect();
        let mut tx = self.turn.engine.store().write().await?;
        let withheld = tx.withheld(&seen).await?;
        let is_own = |it: &Message| self.plan.is_private && it.author.id == self.turn.ask.asker.id;
        if seen
            .iter()
            .any(|it| withheld.is_removed(it) || withheld.is_hidden(it.author.id) && !is_own(it))
        {
            return Err(
                "Someone has just withdrawn their words, so nothing can be saved this turn.".into(),
            );
        }
        Ok(tx)
    }

    /// Commits a tool's write together with the way to take it back.
    async fn commit(&self, mut tx: Tx, undo: Undo) -> Result<(), Mistake> {
        let at = self.turn.site.at();
        tx.note_undo((at.server, at.channel), self.turn.id, &undo).await?;
        if self.turn.cancel.is_cancelled() {
            return Err("Cancelled.".into());
        }
        Ok(tx.commit().await?)
    }
}

/// By handle, or else by a name that only one of them has.
fn find_person<'a>(
    given: &str,
    among: impl Iterator<Item = &'a Account> + Clone,
) -> Result<&'a Account, Mistake> {
    let given = text::key(given);
    let given = given.rsplit('@').next().unwrap_or_default().trim_end_matches([')', '>']);
    let by_handle =
        among.clone().find(|it| text::key(&it.handle) == given || it.id.to_string() == given);
    let by_name: Vec<_> = among.clone().filter(|it| text::key(&it.name) == given).collect();
    by_handle.or(by_name.first().copied().filter(|_| by_name.len() == 1)).ok_or_else(|| {
        let handles: Vec<_> = among.map(|account| format!("@{}", account.handle)).collect();
        Mistake(format!("That is nobody's handle here. Choose from: {}.", handles.join(", ")))
    })
}
