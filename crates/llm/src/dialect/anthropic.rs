//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tabane_domain::{AnswerSchema, Part, Request, ToolResult, ToolSpec, Turn, Usage};

use super::{
    Call, Codec, Decoder, Finish, FinishedReply, MAX_ITEMS, Marks, ReplyProgress, Style, append,
    base64, blocks, count, list, object, role, text, usage,
};

pub(super) struct Anthropic;

impl Codec for Anthropic {
    fn route(&self, _: &str) -> String {
        "messages".into()
    }

    fn encode(&self, request: &Request, style: &Style) -> Map<String, Value> {
        let message =
            |turn: &Turn| json!({"role": role(turn.role), "content": content(&turn.parts)});
        object(json!({
            "model": style.model,
            "tools": request.tools.iter().map(tool).collect::<Value>(),
            "system": content(&request.system),
            "messages": request.turns.iter().map(message).collect::<Value>(),
            "max_tokens": request.reply_tokens,
            "stream": true,
        }))
    }

    fn schema(&self, AnswerSchema { schema, .. }: &AnswerSchema) -> Map<String, Value> {
        object(json!({"output_config": {"format": {"type": "json_schema", "schema": schema}}}))
    }

    fn turns_field(&self) -> &'static str {
        "messages"
    }

    fn decoder(&self, _: &[Value]) -> Box<dyn Decoder> {
        Box::<Message>::default()
    }

    fn results(&self, answered: &[(Call, ToolResult)]) -> Vec<Value> {
        let block = |(call, result): &(Call, ToolResult)| {
            json!({"type": "tool_result", "tool_use_id": call.id, "content": result.text,
                   "is_error": result.is_error})
        };
        vec![json!({"role": "user", "content": answered.iter().map(block).collect::<Value>()})]
    }

    fn no_more_tools(&self) -> (&'static str, Value) {
        ("tool_choice", json!({"type": "none"}))
    }
}

fn content(parts: &[Part]) -> Vec<Value> {
    blocks(
        parts,
        Marks::CacheControl,
        |text| json!({"type": "text", "text": text}),
        |picture| {
            let source = json!({"type": "base64", "media_type": picture.media_type, "data": base64(picture)});
            json!({"type": "image", "source": source})
        },
    )
}

fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"name": name, "description": description, "input_schema": parameters})
}

#[derive(Default)]
struct Message {
    blocks: BTreeMap<u64, Map<String, Value>>,
    /// The usage so far. `message_delta` repeats some of the counts of `message_start`, and adds
    /// the rest.
    usage: Map<String, Value>,
}

/// Where a call's input gathers until it is whole.
const PARTIAL_JSON: &str = "partial_json";

impl Message {
    fn start(&mut self, index: u64, block: &Value, reading: &mut ReplyProgress) {
        if let Some(fields) = block.as_object().filter(|_| self.blocks.len() < MAX_ITEMS) {
            reading.text.push_str(text(&block["text"]));
            reading.has_reasoned |= text(&block["type"]).ends_with("thinking");
            reading.note_unspoken(&block["thinking"]);
            reading.note_unspoken(&block["input"]);
            self.blocks.insert(index, fields.clone());
        }
    }

    fn note_usage(&mut self, reported: &Value, reading: &mut ReplyProgress) {
        // A later zero does not take back an earlier count.
        self.usage.extend(object(reported.clone()).into_iter().filter(|(_, value)| *value != 0));
        let tokens = |field: &str| self.usage.get(field).map_or(0, count);
        let by_lifetime = self.usage.get("cache_creation").and_then(Value::as_object);
        let by_lifetime = by_lifetime.map_or(0, |counts| counts.values().map(count).sum());
        let cache_read = tokens("cache_read_input_tokens");
        let cache_write = tokens("cache_creation_input_tokens").max(by_lifetime);
        let prompt = tokens("input_tokens") + cache_read + cache_write;
        let parts = Usage { prompt, cache_read, cache_write, output: tokens("output_tokens") };
        usage::note_tokens(parts, count(&reported["total_tokens"]), &mut reading.charge);
        usage::note_cost(reported, &mut reading.charge);
    }
}

fn finish(stop_reason: &Value) -> Option<Finish> {
    Some(match stop_reason.as_str()? {
        "max_tokens" | "model_context_window_exceeded" | "pause_turn" => Finish::CutOff,
        "refusal" => Finish::Refused,
        "schema_enforcement_failed" => Finish::BadCall,
        _ => Finish::Whole,
    })
}

impl Decoder for Message {
    fn event(&mut self, event: &Value, reading: &mut ReplyProgress) {
        let (index, delta) = (count(&event["index"]), &event["delta"]);
        match text(&event["type"]) {
            "message_start" => {
                // The opening count of output is a placeholder.
                let mut opening = object(event["message"]["usage"].clone());
                opening.retain(|field, _| field != "output_tokens" && field != "total_tokens");
                self.note_usage(&opening.into(), reading);
            }
            "content_block_start" => self.start(index, &event["content_block"], reading),
            "content_block_delta" => {
                reading.note_unspoken(&delta["thinking"]);
                reading.note_unspoken(&delta[PARTIAL_JSON]);
                let Some(block) = self.blocks.get_mut(&index) else { return };
                reading.text.push_str(text(&delta["text"]));
                for field in ["text", "thinking", "signature", PARTIAL_JSON] {
                    if let Some(piece) = delta[field].as_str() {
                        append(block, field, piece);
                    }
                }
            }
            "message_delta" => {
                self.note_usage(&event["usage"], reading);
                reading.finish = finish(&delta["stop_reason"]).or(reading.finish);
            }
            "message_stop" => {
                reading.finish.get_or_insert(Finish::Whole);
                reading.is_over = true;
            }
            _ => {}
        }
    }

    fn whole(&mut self, body: &Value, reading: &mut ReplyProgress) {
        for (index, block) in (0..).zip(list(&body["content"])) {
            self.start(index, block, reading);
        }
        self.note_usage(&body["usage"], reading);
        reading.finish = finish(&body["stop_reason"]);
    }

    fn said(self: Box<Self>) -> FinishedReply {
        let (mut content, mut calls) = (Vec::new(), Vec::new());
        for mut fields in self.blocks.into_values() {
            let streamed = fields.shift_remove(PARTIAL_JSON).filter(|json| !text(json).is_empty());
            let mut block = Value::Object(fields);
            if block["type"] == "tool_use" {
                let input = streamed.as_ref().unwrap_or(&block["input"]);
                let call = Call::new(&block["id"], &block["name"], input);
                block["input"] = call.input().unwrap_or_default().into();
                calls.push(call);
            }
            // The API sends blank text blocks, but refuses them.
            if block["type"] != "text" || !text(&block["text"]).trim().is_empty() {
                content.push(block);
            }
        }
        FinishedReply { turns: vec![json!({"role": "assistant", "content": content})], calls }
    }
}
