//! A scripted reply in each dialect's events.

use serde_json::{Value, json};
use tabane_domain::Usage;

use super::script::{End, Piece};
use super::{Dialect, Gate, Script};

pub(super) struct Reply<'a> {
    pub script: &'a Script,
    /// Sets this reply's ids apart from the others'.
    pub number: usize,
    pub signature: String,
    pub usage: Usage,
}

pub(super) enum Frame {
    Event(Value),
    Pause(Gate),
}

#[derive(Default)]
pub(super) struct Wire {
    pub frames: Vec<Frame>,
    /// The events from the finish marker on.
    pub closing: Vec<Value>,
    /// The same reply, unstreamed.
    pub whole: Value,
}

impl Wire {
    fn send(&mut self, event: Value) {
        self.frames.push(Frame::Event(event));
    }

    fn speak(&mut self, script: &Script, event: impl Fn(&str) -> Value) {
        self.frames.extend(script.speech.iter().map(|piece| match piece {
            Piece::Text(text) => Frame::Event(event(text)),
            Piece::Pause(gate) => Frame::Pause(gate.clone()),
        }));
    }
}

impl Reply<'_> {
    pub fn wire(&self, dialect: Dialect) -> Wire {
        match dialect {
            Dialect::Chat => self.chat(),
            Dialect::Responses => self.responses(),
            Dialect::Anthropic => self.anthropic(),
            Dialect::Gemini => self.gemini(),
        }
    }

    /// Ids, names and arguments.
    fn calls(&self) -> impl Iterator<Item = (String, &str, &str)> {
        self.script.calls.iter().enumerate().map(|(index, (name, arguments))| {
            (format!("call_mock{}_{index}", self.number), name.as_str(), arguments.as_str())
        })
    }

    /// A reply with calls always reasons, so that its signature has to come back.
    fn thinking(&self) -> Option<&str> {
        self.script.thinking.as_deref().or((!self.script.calls.is_empty()).then_some(""))
    }

    fn reason<'a>(&self, [whole, calls, cut_off, refusal]: [&'a str; 4]) -> &'a str {
        match self.script.end {
            End::CutOff => cut_off,
            End::Refusal => refusal,
            _ if self.script.calls.is_empty() => whole,
            _ => calls,
        }
    }

    fn openai_usage(&self, input: &str, output: &str) -> Value {
        let Usage { prompt, cache_read, cache_write, output: made } = self.usage;
        json!({
            format!("{input}_tokens"): prompt,
            format!("{input}_tokens_details"): {"cached_tokens": cache_read, "cache_write_tokens": cache_write},
            format!("{output}_tokens"): made,
        })
    }

    fn chat(&self) -> Wire {
        let chunk =
            |delta| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
        let mut wire = Wire::default();
        wire.send(chunk(json!({"role": "assistant", "content": ""})));
        if let Some(thinking) = &self.script.thinking {
            wire.send(chunk(json!({"content": null, "reasoning_content": thinking})));
        }
        wire.speak(self.script, |text| chunk(json!({"content": text})));
        let mut calls = Vec::new();
        for (index, (id, name, arguments)) in self.calls().enumerate() {
            let mut call = json!({
                "index": index, "id": id, "type": "function",
                "function": {"name": name, "arguments": ""},
                "extra_content": {"google": {"thought_signature": self.signature}},
            });
            wire.send(chunk(json!({"tool_calls": [call]})));
            for half in halves(arguments) {
                let piece = json!({"index": index, "function": {"arguments": half}});
                wire.send(chunk(json!({"tool_calls": [piece]})));
            }
            call["function"]["arguments"] = arguments.into();
            call.as_object_mut().unwrap().remove("index");
            calls.push(call);
        }
        let reason = self.reason(["stop", "tool_calls", "length", "content_filter"]);
        let usage = self.openai_usage("prompt", "completion");
        wire.closing = vec![
            json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}),
            json!({"choices": [], "usage": usage}),
            json!("[DONE]"),
        ];
        let message = json!({"role": "assistant", "content": self.script.text(), "tool_calls": calls,
                             "reasoning_content": self.script.thinking});
        wire.whole =
            json!({"choices": [{"message": message, "finish_reason": reason}], "usage": usage});
        wire
    }

    fn responses(&self) -> Wire {
        let mut wire = Wire::default();
        let mut output = Vec::new();
        let mut done = |wire: &mut Wire, item: Value| {
            wire.send(json!({"type": "response.output_item.done", "item": item}));
            output.push(item);
        };
        let added = |kind| json!({"type": "response.output_item.added", "item": {"type": kind}});
        wire.send(json!({"type": "response.created", "response": {"error": null, "output": []}}));
        if let Some(thinking) = self.thinking() {
            wire.send(added("reasoning"));
            wire.send(json!({"type": "response.reasoning_summary_text.delta", "delta": thinking}));
            let summary = json!([{"type": "summary_text", "text": thinking}]);
            let item = json!({"type": "reasoning", "summary": summary, "encrypted_content": self.signature});
            done(&mut wire, item);
        }
        let is_refusal = self.script.end == End::Refusal;
        if is_refusal || !self.script.speech.is_empty() {
            wire.send(added("message"));
            wire.speak(
                self.script,
                |text| json!({"type": "response.output_text.delta", "delta": text}),
            );
            let mut part = json!({"type": "output_text", "text": self.script.text()});
            if is_refusal {
                wire.send(json!({"type": "response.refusal.delta", "delta": "I cannot."}));
                part = json!({"type": "refusal", "refusal": "I cannot."});
            }
            let item = json!({"type": "message", "id": format!("msg_{}", self.number),
                              "role": "assistant", "phase": "commentary", "content": [part]});
            done(&mut wire, item);
        }
        for (id, name, arguments) in self.calls() {
            wire.send(added("function_call"));
            for half in halves(arguments) {
                wire.send(json!({"type": "response.function_call_arguments.delta", "delta": half}));
            }
            let item = json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments});
            done(&mut wire, item);
        }
        let status = self.reason(["completed", "completed", "incomplete", "completed"]);
        let details = (status == "incomplete").then(|| json!({"reason": "max_output_tokens"}));
        wire.whole = json!({"status": status, "error": null, "incomplete_details": details,
                            "output": output, "usage": self.openai_usage("input", "output")});
        wire.closing = vec![json!({"type": format!("response.{status}"), "response": wire.whole})];
        wire
    }

    fn anthropic(&self) -> Wire {
        let Usage { prompt, cache_read, cache_write, output } = self.usage;
        let mut usage = json!({
            "input_tokens": prompt - cache_read - cache_write, "output_tokens": 1,
            "cache_read_input_tokens": cache_read, "cache_creation_input_tokens": cache_write,
        });
        let start = |index, block| json!({"type": "content_block_start", "index": index, "content_block": block});
        let delta =
            |index, delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
        let stop = |index| json!({"type": "content_block_stop", "index": index});
        let (mut wire, mut content) = (Wire::default(), Vec::new());
        wire.send(json!({"type": "message_start", "message": {"content": [], "usage": usage}}));
        wire.send(json!({"type": "ping"}));
        if let Some(thinking) = self.thinking() {
            wire.send(start(0, json!({"type": "thinking", "thinking": "", "signature": ""})));
            wire.send(delta(0, json!({"type": "thinking_delta", "thinking": thinking})));
            wire.send(delta(0, json!({"type": "signature_delta", "signature": self.signature})));
            wire.send(stop(0));
            content.push(
                json!({"type": "thinking", "thinking": thinking, "signature": self.signature}),
            );
        }
        if !self.script.speech.is_empty() {
            let index = content.len();
            wire.send(start(index, json!({"type": "text", "text": ""})));
            wire.speak(self.script, |text| {
                delta(index, json!({"type": "text_delta", "text": text}))
            });
            wire.send(stop(index));
            content.push(json!({"type": "text", "text": self.script.text()}));
        }
        for (id, name, arguments) in self.calls() {
            let index = content.len();
            let mut block = json!({"type": "tool_use", "id": id, "name": name, "input": {}});
            wire.send(start(index, block.clone()));
            for half in halves(arguments).into_iter().filter(|_| arguments != "{}") {
                wire.send(delta(index, json!({"type": "input_json_delta", "partial_json": half})));
            }
            wire.send(stop(index));
            block["input"] = parsed(arguments);
            content.push(block);
        }
        let reason = self.reason(["end_turn", "tool_use", "max_tokens", "refusal"]);
        wire.closing = vec![
            json!({"type": "message_delta", "delta": {"stop_reason": reason},
                   "usage": {"input_tokens": null, "output_tokens": output}}),
            json!({"type": "message_stop"}),
        ];
        usage["output_tokens"] = output.into();
        wire.whole =
            json!({"type": "message", "content": content, "stop_reason": reason, "usage": usage});
        wire
    }

    fn gemini(&self) -> Wire {
        let event = |parts| json!({"candidates": [{"content": {"role": "model", "parts": parts}}]});
        let (mut wire, mut parts) = (Wire::default(), Vec::new());
        if let Some(thinking) = &self.script.thinking {
            parts.push(json!({"text": thinking, "thought": true}));
            wire.send(event(json!(parts)));
        }
        wire.speak(self.script, |text| event(json!([{"text": text}])));
        parts.push(json!({"text": self.script.text()}));
        for (index, (_, name, arguments)) in self.calls().enumerate() {
            let mut part = json!({"functionCall": {"name": name, "args": parsed(arguments)}});
            if index == 0 {
                part["thoughtSignature"] = self.signature.clone().into();
            }
            wire.send(event(json!([part])));
            parts.push(part);
        }
        let Usage { prompt, cache_read, output, .. } = self.usage;
        let thoughts = if self.script.thinking.is_some() { output / 2 } else { 0 };
        let finished = |parts| {
            let mut last = event(parts);
            last["candidates"][0]["finishReason"] =
                self.reason(["STOP", "STOP", "MAX_TOKENS", ""]).into();
            if self.script.end == End::Refusal {
                last = json!({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}});
            }
            last["usageMetadata"] = json!({
                "promptTokenCount": prompt, "cachedContentTokenCount": cache_read,
                "candidatesTokenCount": output - thoughts, "thoughtsTokenCount": thoughts,
            });
            last
        };
        wire.closing = vec![finished(json!([{"text": ""}]))];
        wire.whole = finished(json!(parts));
        wire
    }
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

/// Where arguments travel as an object, they cannot be malformed, only wrong.
fn parsed(arguments: &str) -> Value {
    serde_json::from_str(arguments).ok().filter(Value::is_object).unwrap_or(json!({}))
}
