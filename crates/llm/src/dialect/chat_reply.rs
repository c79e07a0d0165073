//! Replies in Chat Completions, with the liberties that compatible servers take.

use serde_json::{Map, Value, json};

use super::{
    Call, Decoder, Finish, FinishedReply, MAX_ITEMS, ReplyProgress, append, list, text, usage,
};

#[derive(Default)]
pub(super) struct ChatReply {
    /// How many messages came before, which sets made-up call ids apart.
    position: usize,
    /// The text fields, as they grow.
    message: Map<String, Value>,
    /// OpenRouter's reasoning details, which carry other makers' signatures.
    details: Vec<Map<String, Value>>,
    calls: Vec<PartCall>,
    is_refusal: bool,
}

#[derive(Default)]
struct PartCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
    /// Whatever else came with the call: Gemini's signature, for one.
    others: Map<String, Value>,
}

impl ChatReply {
    pub fn after(turns: &[Value]) -> Self {
        let mut reply = Self { position: turns.len(), ..Self::default() };
        // A server that wants this field on past turns wants it on a turn without reasoning too.
        if turns.iter().any(|turn| turn.get("reasoning_content").is_some()) {
            append(&mut reply.message, "reasoning_content", "");
        }
        reply
    }

    fn add(&mut self, delta: &Value, reading: &mut ReplyProgress) {
        // Mistral's reasoning models send a list of parts.
        let parts = list(&delta["content"]).iter().map(|part| &part["text"]);
        for piece in parts.chain([&delta["content"]]).map(text) {
            append(&mut self.message, "content", piece);
            reading.text.push_str(piece);
        }
        for field in ["reasoning_content", "reasoning"] {
            if let Some(piece) = delta[field].as_str() {
                append(&mut self.message, field, piece);
                reading.has_reasoned |= !piece.trim().is_empty();
            }
        }
        for detail in list(&delta["reasoning_details"]).iter().filter_map(Value::as_object) {
            self.add_detail(detail);
        }
        // A server may send the same reasoning in several of these places.
        let thoughts = list(&delta["content"]).iter().flat_map(|part| list(&part["thinking"]));
        let in_parts = list(&delta["reasoning_details"]).iter().chain(thoughts);
        let in_parts: String =
            in_parts.flat_map(|it| [&it["text"], &it["summary"]]).map(text).collect();
        let copies = [text(&delta["reasoning_content"]), text(&delta["reasoning"]), &in_parts];
        reading.charge.written.extend(copies.into_iter().max_by_key(|copy| copy.len()));
        reading.note_unspoken(&delta["refusal"]);
        for piece in list(&delta["tool_calls"]) {
            reading.note_unspoken(&piece["function"]["name"]);
            reading.note_unspoken(&piece["function"]["arguments"]);
            self.add_call(piece);
        }
        self.is_refusal |= !text(&delta["refusal"]).is_empty();
    }

    fn add_detail(&mut self, piece: &Map<String, Value>) {
        let continues = |last: &&mut Map<String, Value>| {
            let is_signed = last.get("signature").is_some_and(|value| !text(value).is_empty());
            let is_alike = ["type", "index"].iter().all(|key| last.get(*key) == piece.get(*key));
            is_alike && !is_signed && !piece.contains_key("data")
        };
        let Some(last) = self.details.last_mut().filter(continues) else {
            return self.details.push(piece.clone());
        };
        for (field, value) in piece.iter().filter(|(_, value)| !value.is_null()) {
            match field.as_str() {
                "text" | "summary" => append(last, field, text(value)),
                _ => drop(last.insert(field.clone(), value.clone())),
            }
        }
    }

    fn add_call(&mut self, piece: &Value) {
        let (index, id) = (piece["index"].as_u64(), text(&piece["id"]));
        let (name, arguments) = (text(&piece["function"]["name"]), &piece["function"]["arguments"]);
        // Some servers give no index, or the same one to every call. A new id, or else a second
        // name, then starts the next call.
        let is_same = |call: &PartCall| match (id, name) {
            ("", "") => true,
            (_, "") => index.is_some() || call.id == id,
            _ if call.name.is_empty() => true,
            ("", _) => index.is_some() && call.name == name && !call.is_whole(),
            _ => call.id == id && (*arguments == "" || !call.is_whole()),
        };
        let latest = self.calls.iter().rposition(|call| index.is_none() || call.index == index);
        let is_full = self.calls.len() >= MAX_ITEMS;
        let call = match latest.filter(|&at| self.calls.get(at).is_some_and(is_same)) {
            Some(at) => &mut self.calls[at],
            None if is_full => return,
            None => self.calls.push_mut(PartCall { index, ..PartCall::default() }),
        };
        for (known, new) in [(&mut call.id, id), (&mut call.name, name)] {
            if known.is_empty() {
                new.clone_into(known);
            }
        }
        match arguments {
            Value::String(piece) => call.arguments.push_str(piece),
            Value::Null => {}
            parsed => call.arguments = parsed.to_string(),
        }
        let is_other = |field: &str| !["index", "id", "type", "function"].contains(&field);
        let fields = piece.as_object().into_iter().flatten();
        let others = fields.filter(|(field, value)| is_other(field) && !value.is_null());
        call.others.extend(others.map(|(field, value)| (field.clone(), value.clone())));
    }

    fn finish(&self, reason: &str) -> Finish {
        match reason {
            _ if self.is_refusal => Finish::Refused,
            "content_filter" => Finish::Refused,
            "length" => Finish::CutOff,
            // A router says only "error" when its provider has dropped out.
            "insufficient_system_resource" | "error" => Finish::Overloaded,
            "aborted" | "abort" => Finish::Failed,
            _ => Finish::Whole,
        }
    }
}

impl PartCall {
    fn is_whole(&self) -> bool {
        self.arguments.trim_end().ends_with('}')
            && serde_json::from_str::<serde::de::IgnoredAny>(&self.arguments).is_ok()
    }
}

impl Decoder for ChatReply {
    fn event(&mut self, event: &Value, reading: &mut ReplyProgress) {
        let choice = &event["choices"][0];
        let delta = [&choice["delta"], &choice["message"]].into_iter().find(|d| d.is_object());
        self.add(delta.unwrap_or(&Value::Null), reading);
        for holder in [&event["x_groq"], choice, event] {
            reading.has_reasoned |=
                usage::openai(&holder["usage"], "prompt", "completion", &mut reading.charge);
        }
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            reading.finish = Some(self.finish(reason));
        }
    }

    fn whole(&mut self, body: &Value, reading: &mut ReplyProgress) {
        self.event(body, reading);
        if body["choices"].is_array() {
            self.done(reading);
        }
    }

    fn done(&mut self, reading: &mut ReplyProgress) {
        reading.finish.get_or_insert(self.finish(""));
        reading.is_over = true;
    }

    fn said(self: Box<Self>) -> FinishedReply {
        let Self { position, message: texts, details, calls: parts, .. } = *self;
        let (mut calls, mut echoes) = (Vec::<Call>::new(), Vec::new());
        for (number, part) in parts.into_iter().filter(|part| !part.name.is_empty()).enumerate() {
            let is_usable = !part.id.is_empty() && calls.iter().all(|call| call.id != part.id);
            // A made-up id has nine letters and digits, which is all that Mistral's template takes.
            let id = if is_usable { part.id } else { format!("c{position:05}{number:03}") };
            let call = Call::new(&id.into(), &part.name.into(), &part.arguments.into());
            let arguments = if call.input().is_some() { &call.call.arguments } else { "{}" };
            let function = json!({"name": call.call.name, "arguments": arguments});
            let mut echo =
                super::object(json!({"id": call.id, "type": "function", "function": function}));
            echo.extend(part.others);
            echoes.push(echo);
            calls.push(call);
        }
        let mut message = super::object(json!({"role": "assistant"}));
        message.extend(texts);
        if message.get("content").is_none_or(|content| text(content).is_empty()) {
            message.insert("content".into(), Value::Null);
        }
        message.extend(super::object(json!({"reasoning_details": details, "tool_calls": echoes})));
        FinishedReply { turns: vec![message.into()], calls }
    }
}
