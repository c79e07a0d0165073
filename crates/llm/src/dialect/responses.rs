//! OpenAI's Responses API, without state on the server.

use serde_json::{Map, Value, json};
use tabane_domain::{AnswerSchema, Part, Request, ToolResult, ToolSpec, TurnRole};

use super::{
    Call, Codec, Decoder, Finish, FinishedReply, MAX_ITEMS, Marks, ReplyProgress, Style, blocks,
    data_url, joined, list, object, openai_cache_fields, result_text, text, usage,
};

pub(super) struct Responses;

impl Codec for Responses {
    fn route(&self, _: &str) -> String {
        "responses".into()
    }

    fn encode(&self, request: &Request, style: &Style) -> Map<String, Value> {
        // Nothing can be marked in `instructions`, so with marks the system prompt is a message.
        let system = Some(&request.system).filter(|system| !system.is_empty());
        let (instructions, developer) = match style.marks {
            Marks::None => (system.map(|system| joined(system)), None),
            marks => (None, system.map(|system| message("developer", system, marks))),
        };
        let turns = request.turns.iter().map(|turn| match turn.role {
            TurnRole::User => message("user", &turn.parts, style.marks),
            TurnRole::Assistant => {
                json!({"type": "message", "role": "assistant", "content": joined(&turn.parts)})
            }
        });
        let mut fields = object(json!({
            "model": style.model,
            "tools": request.tools.iter().map(tool).collect::<Value>(),
            "instructions": instructions,
            "input": developer.into_iter().chain(turns).collect::<Value>(),
            "max_output_tokens": request.reply_tokens,
            "stream": true,
            "store": false,
        }));
        fields.extend(openai_cache_fields(request, style));
        fields
    }

    fn schema(&self, AnswerSchema { name, schema }: &AnswerSchema) -> Map<String, Value> {
        let format = json!({"type": "json_schema", "name": name, "strict": true, "schema": schema});
        object(json!({"text": {"format": format}}))
    }

    fn turns_field(&self) -> &'static str {
        "input"
    }

    fn decoder(&self, _: &[Value]) -> Box<dyn Decoder> {
        Box::<Output>::default()
    }

    fn results(&self, answered: &[(Call, ToolResult)]) -> Vec<Value> {
        let item = |(call, result): &(Call, ToolResult)| json!({"type": "function_call_output", "call_id": call.id, "output": result_text(result)});
        answered.iter().map(item).collect()
    }
}

fn message(role: &str, parts: &[Part], marks: Marks) -> Value {
    let content = blocks(
        parts,
        marks,
        |text| json!({"type": "input_text", "text": text}),
        |picture| json!({"type": "input_image", "image_url": data_url(picture), "detail": "auto"}),
    );
    json!({"type": "message", "role": role, "content": content})
}

fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    // Strict mode would make every optional argument a required one.
    json!({"type": "function", "name": name, "description": description,
           "parameters": parameters, "strict": false})
}

#[derive(Default)]
struct Output {
    items: Vec<Value>,
    has_streamed_text: bool,
    /// Text that follows a finished message starts a new paragraph.
    is_between_messages: bool,
    /// The open item's reasoning or arguments came in pieces, and so are counted already.
    has_streamed_item: bool,
}

fn note_item(item: &Value, reading: &mut ReplyProgress) {
    reading.note_unspoken(&item["arguments"]);
    if item["type"] == "reasoning" {
        let parts = list(&item["summary"]).iter().chain(list(&item["content"]));
        parts.for_each(|part| reading.note_unspoken(&part["text"]));
    }
}

impl Output {
    fn close(&mut self, response: &Value, status: &str, reading: &mut ReplyProgress) {
        if self.items.is_empty() {
            self.items = list(&response["output"]).iter().take(MAX_ITEMS).cloned().collect();
            self.items.iter().for_each(|item| note_item(item, reading));
        }
        let messages = self.items.iter().filter(|item| item["type"] == "message");
        let parts: Vec<&Value> = messages.flat_map(|item| list(&item["content"])).collect();
        if !self.has_streamed_text {
            let texts: Vec<&str> = parts.iter().filter_map(|part| part["text"].as_str()).collect();
            reading.text = texts.join("\n\n");
        }
        reading.has_reasoned |=
            usage::openai(&response["usage"], "input", "output", &mut reading.charge);
        reading.is_over = true;
        reading.finish = Some(match (status, text(&response["incomplete_details"]["reason"])) {
            _ if parts.iter().any(|part| part["type"] == "refusal") => Finish::Refused,
            (_, "content_filter") => Finish::Refused,
            ("incomplete", _) => Finish::CutOff,
            ("failed" | "cancelled", _) => Finish::Failed,
            _ => Finish::Whole,
        });
    }
}

impl Decoder for Output {
    fn event(&mut self, event: &Value, reading: &mut ReplyProgress) {
        match text(&event["type"]).strip_prefix("response.").unwrap_or_default() {
            "output_text.delta" => {
                if std::mem::take(&mut self.is_between_messages) {
                    reading.text.push_str("\n\n");
                }
                self.has_streamed_text = true;
                reading.text.push_str(text(&event["delta"]));
            }
            "output_item.done" if event["item"].is_object() && self.items.len() < MAX_ITEMS => {
                self.is_between_messages |= event["item"]["type"] == "message";
                if !std::mem::take(&mut self.has_streamed_item) {
                    note_item(&event["item"], reading);
                }
                self.items.push(event["item"].clone());
            }
            kind if kind.ends_with(".delta") => {
                self.has_streamed_item = true;
                reading.note_unspoken(&event["delta"]);
            }
            status @ ("completed" | "incomplete" | "failed") => {
                self.close(&event["response"], status, reading);
            }
            _ => {}
        }
    }

    fn whole(&mut self, body: &Value, reading: &mut ReplyProgress) {
        if body["output"].is_array() {
            self.close(body, text(&body["status"]), reading);
        }
    }

    fn said(self: Box<Self>) -> FinishedReply {
        let calls = self.items.iter().filter(|item| item["type"] == "function_call");
        let calls =
            calls.map(|item| Call::new(&item["call_id"], &item["name"], &item["arguments"]));
        FinishedReply { calls: calls.collect(), turns: self.items }
    }
}
