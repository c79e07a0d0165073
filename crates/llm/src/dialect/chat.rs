//! Requests in OpenAI's Chat Completions API.

use serde_json::{Map, Value, json};
use tabane_domain::{AnswerSchema, Part, Request, ToolResult, ToolSpec, TurnRole};

use super::chat_reply::ChatReply;
use super::{
    Call, Codec, Decoder, Marks, Style, blocks, data_url, joined, object, openai_cache_fields,
    result_text, role,
};

pub(super) struct Chat;

impl Codec for Chat {
    fn route(&self, _: &str) -> String {
        "chat/completions".into()
    }

    fn encode(&self, request: &Request, style: &Style) -> Map<String, Value> {
        let has_tools = !request.tools.is_empty();
        let system = (!request.system.is_empty())
            .then(|| message("system", content(&request.system, style.marks)));
        let turns = request.turns.iter().map(|turn| {
            let is_ours = turn.role == TurnRole::Assistant;
            let marks = if is_ours { Marks::None } else { style.marks };
            let mut message = message(role(turn.role), content(&turn.parts, marks));
            if is_ours && has_tools && style.wants_past_reasoning {
                message["reasoning_content"] = " ".into();
            }
            message
        });
        let cap = if style.is_openai { "max_completion_tokens" } else { "max_tokens" };
        // The object is built without `json!`, which would copy all that it is given.
        let mut fields = object(Value::from_iter([
            ("model", Value::from(style.model)),
            ("tools", request.tools.iter().map(tool).collect()),
            ("messages", system.into_iter().chain(turns).collect()),
        ]));
        fields.extend(object(json!({
            cap: request.reply_tokens,
            "stream": true,
            "stream_options": {"include_usage": true},
            "store": style.is_openai.then_some(false),
            "reasoning_effort": (has_tools && style.tools_bar_reasoning).then_some("none"),
        })));
        fields.extend(openai_cache_fields(request, style));
        fields
    }

    fn schema(&self, AnswerSchema { name, schema }: &AnswerSchema) -> Map<String, Value> {
        let format = json!({"name": name, "strict": true, "schema": schema});
        object(json!({"response_format": {"type": "json_schema", "json_schema": format}}))
    }

    fn turns_field(&self) -> &'static str {
        "messages"
    }

    fn decoder(&self, turns: &[Value]) -> Box<dyn Decoder> {
        Box::new(ChatReply::after(turns))
    }

    fn results(&self, answered: &[(Call, ToolResult)]) -> Vec<Value> {
        let message = |(call, result): &(Call, ToolResult)| json!({"role": "tool", "tool_call_id": call.id, "content": result_text(result)});
        answered.iter().map(message).collect()
    }
}

fn message(role: &str, content: Value) -> Value {
    Value::from_iter([("role", role.into()), ("content", content)])
}

/// A message's content: a plain string wherever that will do, since not every server takes parts.
fn content(parts: &[Part], marks: Marks) -> Value {
    if marks == Marks::None && !parts.iter().any(|part| matches!(part, Part::Picture(_))) {
        return joined(parts).into();
    }
    Value::Array(blocks(
        parts,
        marks,
        |text| json!({"type": "text", "text": text}),
        |picture| json!({"type": "image_url", "image_url": {"url": data_url(picture)}}),
    ))
}

fn tool(spec: &ToolSpec) -> Value {
    json!({"type": "function", "function": spec})
}
