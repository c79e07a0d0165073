//! Google's generateContent API.

use serde_json::{Map, Value, json};
use tabane_domain::{AnswerSchema, Part, Request, ToolResult, ToolSpec, Turn, TurnRole, Usage};

use super::{
    Call, Codec, Decoder, Finish, FinishedReply, MAX_ITEMS, Marks, ReplyProgress, Style, base64,
    blocks, count, list, object, text, usage,
};

/// The finish reasons that are a filter's, some also with `IMAGE_` in front.
const BLOCKS: [&str; 9] = [
    "SAFETY",
    "RECITATION",
    "PROHIBITED_CONTENT",
    "BLOCKLIST",
    "SPII",
    "LANGUAGE",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
    "MODEL_ARMOR",
];

pub(super) struct Gemini;

/// A model's route. Google's pages give names with and without `models/`, so both are taken.
pub fn model_route(model: &str) -> String {
    let name = model.strip_prefix("models/").unwrap_or(model);
    format!("models/{}", url::form_urlencoded::byte_serialize(name.as_bytes()).collect::<String>())
}

impl Codec for Gemini {
    fn route(&self, model: &str) -> String {
        format!("{}:streamGenerateContent?alt=sse", model_route(model))
    }

    fn encode(&self, request: &Request, _: &Style) -> Map<String, Value> {
        let content = |turn: &Turn| {
            let role = if turn.role == TurnRole::User { "user" } else { "model" };
            json!({"role": role, "parts": parts(&turn.parts)})
        };
        let tools: Vec<Value> = request.tools.iter().map(tool).collect();
        let has_system = !request.system.is_empty();
        object(json!({
            "tools": (!tools.is_empty()).then(|| json!([{"functionDeclarations": tools}])),
            "systemInstruction": has_system.then(|| json!({"parts": parts(&request.system)})),
            "contents": request.turns.iter().map(content).collect::<Value>(),
            "generationConfig": {"maxOutputTokens": request.reply_tokens},
        }))
    }

    fn schema(&self, AnswerSchema { schema, .. }: &AnswerSchema) -> Map<String, Value> {
        // The older `responseSchema` takes neither a list of types nor `additionalProperties`.
        let config = json!({"responseMimeType": "application/json", "responseJsonSchema": schema});
        object(json!({"generationConfig": config}))
    }

    fn turns_field(&self) -> &'static str {
        "contents"
    }

    fn decoder(&self, _: &[Value]) -> Box<dyn Decoder> {
        Box::<Candidate>::default()
    }

    fn results(&self, answered: &[(Call, ToolResult)]) -> Vec<Value> {
        let part = |(call, result): &(Call, ToolResult)| {
            let kind = if result.is_error { "error" } else { "output" };
            let response =
                json!({"id": call.id, "name": call.call.name, "response": {kind: result.text}});
            json!({"functionResponse": object(response)})
        };
        vec![json!({"role": "user", "parts": answered.iter().map(part).collect::<Value>()})]
    }

    fn no_more_tools(&self) -> (&'static str, Value) {
        ("toolConfig", json!({"functionCallingConfig": {"mode": "NONE"}}))
    }
}

fn parts(parts: &[Part]) -> Vec<Value> {
    blocks(
        parts,
        Marks::None,
        |text| json!({"text": text}),
        |picture| json!({"inlineData": {"mimeType": picture.media_type, "data": base64(picture)}}),
    )
}

fn tool(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"name": name, "description": description, "parametersJsonSchema": parameters})
}

#[derive(Default)]
struct Candidate {
    parts: Vec<Value>,
}

impl Decoder for Candidate {
    fn event(&mut self, event: &Value, reading: &mut ReplyProgress) {
        let candidate = &event["candidates"][0];
        for part in list(&candidate["content"]["parts"]) {
            match part["thought"] == true {
                true => reading.note_unspoken(&part["text"]),
                false => reading.text.push_str(text(&part["text"])),
            }
            reading.note_unspoken(&part["functionCall"]);
            // A stream's last part is often an empty text, which the API refuses unless signed.
            if part["text"] != "" || part.get("thoughtSignature").is_some() {
                self.parts.push(part.clone());
            }
        }
        let tokens = |field: &str| count(&event["usageMetadata"][field]);
        reading.has_reasoned |= tokens("thoughtsTokenCount") > 0;
        let parts = Usage {
            prompt: tokens("promptTokenCount") + tokens("toolUsePromptTokenCount"),
            cache_read: tokens("cachedContentTokenCount"),
            cache_write: 0,
            output: tokens("candidatesTokenCount") + tokens("thoughtsTokenCount"),
        };
        usage::note_tokens(parts, tokens("totalTokenCount"), &mut reading.charge);
        reading.finish = Some(match text(&candidate["finishReason"]) {
            _ if event["promptFeedback"]["blockReason"].is_string() => Finish::Refused,
            "" | "FINISH_REASON_UNSPECIFIED" => return,
            "STOP" => Finish::Whole,
            "MAX_TOKENS" | "CONTINUATION" => Finish::CutOff,
            reason if reason.contains("_CALL") => Finish::BadCall,
            reason if BLOCKS.iter().any(|block| reason.ends_with(block)) => Finish::Refused,
            _ => Finish::Failed,
        });
    }

    fn whole(&mut self, body: &Value, reading: &mut ReplyProgress) {
        // A proxy that drops `alt=sse` gets the events as one array.
        for event in body.as_array().map_or(std::slice::from_ref(body), Vec::as_slice) {
            self.event(event, reading);
        }
    }

    fn said(self: Box<Self>) -> FinishedReply {
        let calls = self.parts.iter().filter_map(|part| part.get("functionCall")).take(MAX_ITEMS);
        let calls =
            calls.map(|call| Call::new(&call["id"], &call["name"], &call["args"])).collect();
        FinishedReply { turns: vec![json!({"role": "model", "parts": self.parts})], calls }
    }
}
