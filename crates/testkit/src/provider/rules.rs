//! What the real services answer 400 to. The Chat Completions mock is the strictest of the servers
//! that speak it: it alternates like Gemma's template and signs its calls like Gemini's shim.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::received::words;
use super::{Dialect, Received, list, text};

type Verdict = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($why:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($why)+));
        }
    };
}

/// Binds a reply to everything before it, as Anthropic's signatures do.
pub(super) fn signature(request: &Received, turns_before: usize) -> String {
    let mut hasher = DefaultHasher::new();
    let fields = ["tools", "system", "instructions", "systemInstruction"];
    let before = fields.map(|field| &request.json[field]).into_iter();
    before.chain(&request.turns()[..turns_before]).for_each(|v| v.to_string().hash(&mut hasher));
    format!("sig/{:x}==", hasher.finish())
}

pub(super) fn check(request: &Received) -> Verdict {
    require!(!request.turns().is_empty(), "there are no messages");
    require!(request.cache_marks() <= 4, "more than 4 cache marks");
    for name in request.tool_names() {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        require!(is_plain && (1..=64).contains(&name.len()), "invalid tool name {name:?}");
    }
    for tool in request.tools() {
        let schemas = ["parameters", "input_schema", "parametersJsonSchema"].map(|f| &tool[f]);
        require!(schemas.iter().any(|schema| schema["type"] == "object"), "a schema is no object");
    }
    let has_tools = !request.tools().is_empty();
    require!(has_tools || request.json.get("tools").is_none(), "tools is empty");
    require!(has_tools || !request.forbids_tools(), "a tool choice needs tools");
    let settings = request.json.get("generationConfig").unwrap_or(&request.json);
    for field in ["top_k", "topK", "seed"] {
        require!(settings.get(field).is_none_or(Value::is_i64), "{field} is no integer");
    }
    if let Some(schema) = request.json_schema() {
        structured_output(request, schema)?;
    }
    match request.dialect {
        Dialect::Chat => openai(request).and(chat(request)),
        Dialect::Responses => openai(request).and(responses(request)),
        Dialect::Anthropic => anthropic(request),
        Dialect::Gemini => gemini(request),
    }
}

fn structured_output(request: &Received, schema: &Value) -> Verdict {
    let format = request.format();
    let (kind, expected) = match request.dialect {
        Dialect::Chat => (&request.json["response_format"]["type"], "json_schema"),
        Dialect::Responses | Dialect::Anthropic => (&format["type"], "json_schema"),
        Dialect::Gemini => (&format["responseMimeType"], "application/json"),
    };
    require!(kind == expected, "a schema needs the type {expected}");
    let is_named = matches!(request.dialect, Dialect::Chat | Dialect::Responses);
    require!(
        format["name"].is_string() == is_named,
        "a schema's name is missing, or not permitted"
    );
    require!(schema["type"] == "object", "the root of a schema is no object");
    if format["strict"] == true || request.dialect == Dialect::Anthropic {
        closed(schema)?;
    }
    Ok(())
}

/// Strict mode's rule for every object of a schema.
fn closed(schema: &Value) -> Verdict {
    if let Some(properties) = schema["properties"].as_object() {
        require!(schema["additionalProperties"] == false, "additionalProperties must be false");
        for (name, property) in properties {
            require!(
                list(&schema["required"]).iter().any(|it| it == name),
                "{name} is not required"
            );
            closed(property)?;
        }
    }
    schema.get("items").map_or(Ok(()), closed)
}

fn alternates<'a>(roles: impl IntoIterator<Item = &'a str>, assistant: &str) -> Verdict {
    let roles: Vec<&str> = roles.into_iter().collect();
    let is_in_turn = roles.iter().zip(["user", assistant].iter().cycle()).all(|(a, b)| a == b);
    require!(is_in_turn, "roles must alternate, beginning with the user's: {roles:?}");
    require!(roles.len() % 2 == 1, "the conversation must end with a user turn");
    Ok(())
}

fn known_fields(request: &Received, known: &str) -> Verdict {
    for field in request.json.as_object().into_iter().flatten().map(|(field, _)| field) {
        require!(known.split(' ').any(|each| each == field), "unknown field {field}");
    }
    Ok(())
}

fn is_gpt(request: &Received, versions: &[&str]) -> bool {
    let version = text(&request.json["model"]).strip_prefix("gpt-").unwrap_or_default();
    versions.iter().any(|each| version.starts_with(each))
}

fn openai(request: &Received) -> Verdict {
    let body = &request.json;
    require!(!text(&body["model"]).is_empty(), "model is required");
    if is_gpt(request, &["5", "6"]) {
        require!(body.get("max_tokens").is_none(), "max_tokens is not supported with this model");
        let reasons = body["reasoning_effort"] != "none";
        for field in ["temperature", "top_p"].into_iter().filter(|_| reasons) {
            require!(body.get(field).is_none(), "{field} is not supported with this model");
        }
        for field in ["frequency_penalty", "presence_penalty"] {
            require!(body.get(field).is_none(), "{field} is not supported with this model");
        }
    }
    if is_gpt(request, &["4", "5", "6"]) {
        for field in ["top_k", "min_p", "top_a", "repetition_penalty", "repeat_penalty"] {
            require!(body.get(field).is_none(), "Unrecognized request argument supplied: {field}");
        }
    }
    let has_breakpoints =
        String::from_utf8_lossy(&request.raw).contains("\"prompt_cache_breakpoint\"");
    let is_routed =
        ["openai/gpt-5.6", "openai/gpt-6"].iter().any(|it| text(&body["model"]).starts_with(it));
    require!(
        !has_breakpoints || is_routed || is_gpt(request, &["5.6", "6"]),
        "this model has no breakpoints"
    );
    for turn in request.turns().iter().filter(|turn| turn["role"] == "assistant") {
        let is_marked =
            list(&turn["content"]).iter().any(|p| p["prompt_cache_breakpoint"].is_object());
        require!(!is_marked, "a breakpoint is on an assistant's part");
    }
    Ok(())
}

fn chat(request: &Received) -> Verdict {
    let body = &request.json;
    let has_tools = !request.tools().is_empty();
    if has_tools && is_gpt(request, &["5.6", "6"]) {
        let is_off = body["reasoning_effort"] == "none" && !is_gpt(request, &["6-astra", "6.2"]);
        require!(is_off, "Function tools with reasoning_effort need /v1/responses.");
    }
    let (mut roles, mut awaited) = (Vec::new(), Vec::new());
    for (index, message) in request.turns().iter().enumerate() {
        let (role, calls) = (text(&message["role"]), list(&message["tool_calls"]));
        require!(
            !words(message).trim().is_empty() || !calls.is_empty() || message["content"].is_array(),
            "message {index} is empty"
        );
        if role == "tool" {
            let answered = awaited.iter().position(|id| *id == &message["tool_call_id"]);
            awaited.remove(answered.ok_or("a tool message answers no call")?);
            if awaited.is_empty() {
                roles.push("user");
            }
            continue;
        }
        require!(awaited.is_empty(), "a tool call has no tool message");
        if role == "system" && index == 0 {
            continue;
        }
        roles.push(role);
        if role == "assistant" && has_tools && text(&body["model"]).starts_with("deepseek-") {
            require!(
                message["reasoning_content"].is_string(),
                "reasoning_content must be passed back"
            );
        }
        for call in calls {
            let arguments = serde_json::from_str::<Value>(text(&call["function"]["arguments"]));
            require!(arguments.is_ok_and(|json| json.is_object()), "arguments are no JSON object");
            require!(!text(&call["id"]).is_empty(), "a call has no id");
            let signed = &call["extra_content"]["google"]["thought_signature"];
            let is_ours = text(&call["id"]).starts_with("call_mock");
            require!(
                !is_ours || *signed == signature(request, index),
                "a call's signature is wrong"
            );
            awaited.push(&call["id"]);
        }
    }
    require!(awaited.is_empty(), "a tool call has no tool message");
    alternates(roles, "assistant")
}

fn responses(request: &Received) -> Verdict {
    known_fields(
        request,
        "model input instructions tools tool_choice max_output_tokens stream store reasoning \
         temperature top_p include text prompt_cache_key prompt_cache_options service_tier",
    )?;
    require!(request.json["store"] == false, "the request would be stored");
    require!(
        list(&request.json["tools"]).iter().all(|t| t["strict"].is_boolean()),
        "strict is unset"
    );
    let (mut awaited, mut has_reasoning) = (Vec::new(), false);
    for (index, item) in request.turns().iter().enumerate() {
        match text(&item["type"]) {
            "reasoning" => {
                let is_intact = item["encrypted_content"] == signature(request, index);
                require!(is_intact, "the encrypted content could not be verified");
                has_reasoning = true;
            }
            "function_call" => {
                require!(has_reasoning, "a function call came without its reasoning item");
                awaited.push(&item["call_id"]);
            }
            "function_call_output" => {
                let answered = awaited.iter().position(|id| *id == &item["call_id"]);
                awaited.remove(answered.ok_or("no call found for a function call output")?);
                has_reasoning = false;
            }
            _ => {
                let side = if item["role"] == "assistant" { "output_" } else { "input_" };
                let fits =
                    list(&item["content"]).iter().all(|p| text(&p["type"]).starts_with(side));
                require!(fits, "item {index} has a part of the wrong type");
                require!(item["id"].is_null() || item["phase"].is_string(), "a phase was dropped");
            }
        }
    }
    require!(awaited.is_empty(), "no output found for a function call");
    Ok(())
}

fn anthropic(request: &Received) -> Verdict {
    known_fields(
        request,
        "model messages system tools tool_choice max_tokens stream thinking output_config \
         temperature top_p top_k stop_sequences metadata cache_control",
    )?;
    let body = &request.json;
    require!(body["max_tokens"].as_u64() > Some(0), "max_tokens is required");
    let model = text(&body["model"]);
    let is_new = ["opus-5", "sonnet-5", "haiku-5", "fable"].iter().any(|name| model.contains(name));
    for field in ["temperature", "top_p", "top_k"].into_iter().filter(|_| is_new) {
        require!(body.get(field).is_none(), "`{field}` is deprecated for this model.");
    }
    require!(
        body.get("temperature").and(body.get("top_p")).is_none(),
        "`temperature` and `top_p` cannot both be specified for this model."
    );
    require!(request.temperature().is_none_or(|t| t <= 1.0), "the temperature is above 1");
    alternates(request.turns().iter().map(|message| text(&message["role"])), "assistant")?;
    let is_blank = |block: &Value| block["type"] == "text" && words(block).trim().is_empty();
    require!(!list(&body["system"]).iter().any(is_blank), "a system block is blank");
    let mut awaited = Vec::new();
    for (index, message) in request.turns().iter().enumerate() {
        let blocks = list(&message["content"]);
        require!(!blocks.is_empty() || !words(message).is_empty(), "message {index} is empty");
        require!(!blocks.iter().any(is_blank), "text blocks must contain non-whitespace text");
        let results = blocks.iter().take_while(|block| block["type"] == "tool_result");
        let answered: Vec<&Value> = results.map(|block| &block["tool_use_id"]).collect();
        require!(answered == awaited, "each tool_use needs a tool_result at the next turn's start");
        let calls: Vec<&Value> =
            blocks.iter().filter(|block| block["type"] == "tool_use").collect();
        require!(calls.iter().all(|call| call["input"].is_object()), "an input is no object");
        let is_tidy = |call: &&Value| call.as_object().is_some_and(|fields| fields.len() == 4);
        require!(calls.iter().all(is_tidy), "extra inputs are not permitted");
        let is_bound = calls.is_empty() || blocks[0]["signature"] == signature(request, index);
        require!(is_bound, "a thinking block is missing, or bound to a different conversation");
        awaited = calls.iter().map(|call| &call["id"]).collect();
    }
    Ok(())
}

fn gemini(request: &Received) -> Verdict {
    known_fields(
        request,
        "contents systemInstruction tools toolConfig generationConfig safetySettings",
    )?;
    alternates(request.turns().iter().map(|content| text(&content["role"])), "model")?;
    let mut awaited = Vec::new();
    for (index, content) in request.turns().iter().enumerate() {
        let parts = list(&content["parts"]);
        let is_blank = |part: &Value| part["text"] == "" && part["thoughtSignature"].is_null();
        require!(!parts.is_empty() && !parts.iter().any(is_blank), "content {index} is empty");
        let results: Vec<&Value> = parts.iter().filter_map(|p| p.get("functionResponse")).collect();
        require!(results.iter().all(|r| r["response"].is_object()), "a response is no object");
        require!(results.iter().all(|r| r.get("id").is_none()), "a response has an id never given");
        let answered: Vec<&Value> = results.iter().map(|result| &result["name"]).collect();
        require!(answered == awaited, "function responses must match the calls");
        let calls: Vec<&Value> = parts.iter().filter(|p| p["functionCall"].is_object()).collect();
        let is_signed =
            calls.first().is_none_or(|c| c["thoughtSignature"] == signature(request, index));
        require!(is_signed, "a function call is missing its thought signature");
        awaited = calls.iter().map(|call| &call["functionCall"]["name"]).collect();
    }
    Ok(())
}
