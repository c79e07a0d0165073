//! A request as the mock got it, and views of it that are the same in every dialect.

use bytes::Bytes;
use serde_json::Value;

use super::{Dialect, list, text};

const TOKENS_PER_TURN: usize = 4;
const TOKENS_PER_PICTURE: usize = 300;

#[derive(Clone, Debug)]
pub struct Received {
    pub raw: Bytes,
    pub json: Value,
    pub(super) dialect: Dialect,
}

impl Received {
    /// The system text, every turn and every tool result, each starting on a line of its own.
    pub fn text(&self) -> String {
        let system = ["system", "instructions", "systemInstruction"].map(|field| &self.json[field]);
        let texts = system.into_iter().chain(self.turns()).map(words);
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub fn contains(&self, text: &str) -> bool {
        self.text().contains(text)
    }

    /// The messages, items or contents, in the dialect's own shape.
    pub fn turns(&self) -> &[Value] {
        list(match self.dialect {
            Dialect::Chat | Dialect::Anthropic => &self.json["messages"],
            Dialect::Responses => &self.json["input"],
            Dialect::Gemini => &self.json["contents"],
        })
    }

    /// The text of each turn that is the assistant's.
    pub fn assistant_texts(&self) -> Vec<String> {
        let is_ours = |turn: &&Value| turn["role"] == "assistant" || turn["role"] == "model";
        self.turns().iter().filter(is_ours).map(words).collect()
    }

    pub fn tool_names(&self) -> Vec<String> {
        self.tools().iter().map(|tool| text(&tool["name"]).to_owned()).collect()
    }

    /// The text of each tool result, oldest first.
    pub fn tool_results(&self) -> Vec<String> {
        let is_result = |value: &&Value| {
            value["role"] == "tool"
                || ["function_call_output", "tool_result"].contains(&text(&value["type"]))
                || value["functionResponse"].is_object()
        };
        self.turns_and_blocks().filter(is_result).map(words).collect()
    }

    /// Whether the tool choice is none.
    pub fn forbids_tools(&self) -> bool {
        self.json["tool_choice"] == "none"
            || self.json["tool_choice"]["type"] == "none"
            || self.json["toolConfig"]["functionCallingConfig"]["mode"] == "NONE"
    }

    pub fn pictures(&self) -> usize {
        let is_picture = |block: &&Value| {
            text(&block["type"]).contains("image") || block["inlineData"].is_object()
        };
        self.turns_and_blocks().filter(is_picture).count()
    }

    pub fn cache_marks(&self) -> usize {
        let fields = ["cache_control", "prompt_cache_breakpoint"];
        let blocks = list(&self.json["system"]).iter().chain(self.turns_and_blocks());
        blocks.filter(|block| fields.iter().any(|field| block[field].is_object())).count()
    }

    pub fn temperature(&self) -> Option<f64> {
        self.json["temperature"].as_f64().or(self.json["generationConfig"]["temperature"].as_f64())
    }

    /// The name of the answer's schema. Where the dialect has no names, its properties tell.
    pub fn schema(&self) -> Option<String> {
        let (format, schema) = (self.format(), self.json_schema()?);
        let inferred = if schema["properties"]["notes"].is_object() { "notes" } else { "chapter" };
        Some(format["name"].as_str().unwrap_or(inferred).to_owned())
    }

    pub fn json_schema(&self) -> Option<&Value> {
        let field = if self.dialect == Dialect::Gemini { "responseJsonSchema" } else { "schema" };
        self.format().get(field)
    }

    /// The object that holds the answer's schema.
    pub(super) fn format(&self) -> &Value {
        match self.dialect {
            Dialect::Chat => &self.json["response_format"]["json_schema"],
            Dialect::Responses => &self.json["text"]["format"],
            Dialect::Anthropic => &self.json["output_config"]["format"],
            Dialect::Gemini => &self.json["generationConfig"],
        }
    }

    /// What the mock reports: a token for every three and a half bytes, which is no real
    /// tokenizer's rate, and a little for each turn and picture.
    pub fn prompt_tokens(&self) -> u64 {
        let tools: usize = self.tools().iter().map(|tool| tool.to_string().len()).sum();
        let framing = self.turns().len() * TOKENS_PER_TURN + self.pictures() * TOKENS_PER_PICTURE;
        tokens(self.text().len() + tools) + framing as u64
    }

    /// Each with its `name` at the top.
    pub(super) fn tools(&self) -> Vec<&Value> {
        let tools = list(&self.json["tools"]).iter();
        match self.dialect {
            Dialect::Chat => tools.map(|tool| &tool["function"]).collect(),
            Dialect::Responses | Dialect::Anthropic => tools.collect(),
            Dialect::Gemini => tools.flat_map(|tool| list(&tool["functionDeclarations"])).collect(),
        }
    }

    fn turns_and_blocks(&self) -> impl Iterator<Item = &Value> {
        self.turns().iter().flat_map(|turn| {
            [turn].into_iter().chain(list(&turn["content"])).chain(list(&turn["parts"]))
        })
    }
}

pub(super) fn tokens(bytes: usize) -> u64 {
    (bytes as u64 * 2).div_ceil(7)
}

/// The text in a turn or a block, without reasoning and calls.
pub(super) fn words(value: &Value) -> String {
    let holders = ["content", "parts", "text", "output", "error", "functionResponse", "response"];
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect(),
        Value::Object(_) if value["thought"] != true => holders.map(|f| words(&value[f])).concat(),
        _ => String::new(),
    }
}
