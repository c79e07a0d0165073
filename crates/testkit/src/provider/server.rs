//! The mock's routes.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabane_domain::Usage;

use super::faults::{Failure, error_body};
use super::received::{tokens, words};
use super::script::End;
use super::wire::{Frame, Reply, Wire};
use super::{API_KEY, DEFAULT_REPLY, Dialect, Fault, MODEL, Received, Script, State, list, rules};

const DIMENSIONS: usize = 64;

pub(super) fn version(dialect: Dialect) -> &'static str {
    if dialect == Dialect::Gemini { "/v1beta" } else { "/v1" }
}

pub(super) fn router(state: Arc<Mutex<State>>) -> Router {
    let handler = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| async move {
        let outcome = state.lock().route(&method, &uri, &headers, body);
        let (script, response) =
            outcome.unwrap_or_else(|failure| (Script::empty(), plain(failure)));
        if let Some(gate) = &script.hold {
            gate.pass().await;
        }
        response
    };
    Router::new().fallback(handler).layer(DefaultBodyLimit::max(32 << 20))
}

impl State {
    fn route(
        &mut self,
        method: &Method,
        uri: &Uri,
        headers: &HeaderMap,
        raw: Bytes,
    ) -> Result<(Script, Response), Failure> {
        let dialect = self.dialect;
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let key = match dialect {
            Dialect::Anthropic => header("x-api-key"),
            Dialect::Gemini => header("x-goog-api-key"),
            _ => header("authorization").and_then(|value| value.strip_prefix("Bearer ")),
        };
        if key != Some(API_KEY) {
            return Err(Fault::BadKey.failure(dialect));
        }
        if dialect == Dialect::Anthropic && header("anthropic-version").is_none() {
            return Err(self.refuse("anthropic-version: header is required".into()));
        }
        if self.workspace.is_some() && header("anthropic-workspace-id") != self.workspace {
            let message = "This key needs a valid anthropic-workspace-id header.";
            return Err((
                400,
                error_body(dialect, 400, "invalid_request_error", message),
                Vec::new(),
            ));
        }
        if method == Method::GET {
            return Ok((Script::empty(), self.get(uri.path())));
        }
        let json = serde_json::from_slice(&raw).map_err(|error| self.refuse(error.to_string()))?;
        let route = uri.path().strip_prefix(version(dialect)).unwrap_or_default();
        let verb = route.strip_prefix("/models/").and_then(|rest| Some(rest.split_once(':')?.1));
        match (dialect, verb.unwrap_or(route), uri.query()) {
            (Dialect::Chat, "/chat/completions", _)
            | (Dialect::Responses, "/responses", _)
            | (Dialect::Anthropic, "/messages", _)
            | (Dialect::Gemini, "streamGenerateContent", Some("alt=sse")) => {
                self.reply(Received { raw, json, dialect })
            }
            (Dialect::Chat | Dialect::Responses, "/embeddings", _)
            | (Dialect::Gemini, "batchEmbedContents", _) => {
                Ok((Script::empty(), plain((200, self.embed(&json)?, Vec::new()))))
            }
            _ => {
                self.refused.push(format!("no route {method} {uri}"));
                Err(Fault::UnknownModel.failure(dialect))
            }
        }
    }

    fn refuse(&mut self, why: String) -> Failure {
        let body = error_body(self.dialect, 400, "invalid_request_error", &why);
        self.refused.push(why);
        (400, body, Vec::new())
    }

    fn get(&mut self, path: &str) -> Response {
        self.gets.push(path.into());
        if let Some((status, body)) = self.pages.get(path) {
            return response(*status, &[], body.clone().into());
        }
        let (field, entry) = match self.dialect {
            Dialect::Gemini => ("models", json!({"name": format!("models/{MODEL}")})),
            _ => ("data", json!({"id": MODEL})),
        };
        plain(
            match path.strip_prefix(version(self.dialect)).and_then(|p| p.strip_prefix("/models")) {
                Some("") => (200, json!({field: [entry]}), Vec::new()),
                Some(rest) if rest == format!("/{MODEL}") => (200, entry, Vec::new()),
                _ => Fault::UnknownModel.failure(self.dialect),
            },
        )
    }

    fn embed(&mut self, body: &Value) -> Result<Value, Failure> {
        let (inputs, most) = match self.dialect {
            Dialect::Gemini => (list(&body["requests"]), 100),
            _ => (list(&body["input"]), 2048),
        };
        let texts: Vec<String> = inputs.iter().map(words).collect();
        let fits = |text: &String| (1..=8192).contains(&tokens(text.len()));
        if !(1..=most).contains(&texts.len()) || !texts.iter().all(fits) {
            return Err(self.refuse("too many inputs, or one that is empty or too long".into()));
        }
        let vectors: Vec<Vec<f32>> = texts.iter().map(|text| embedding(text)).collect();
        let used: u64 = texts.iter().map(|text| tokens(text.len())).sum();
        self.embedded.push(texts);
        if self.dialect == Dialect::Gemini {
            let entries: Value = vectors.iter().map(|values| json!({"values": values})).collect();
            return Ok(json!({"embeddings": entries}));
        }
        // Only `index` promises an order.
        let entries = vectors.iter().enumerate().rev();
        let data: Value = entries.map(|(i, v)| json!({"index": i, "embedding": v})).collect();
        Ok(json!({"data": data, "usage": {"prompt_tokens": used, "total_tokens": used}}))
    }

    fn reply(&mut self, request: Received) -> Result<(Script, Response), Failure> {
        let is_background = self.background.owns(&request);
        let kept = if is_background { &mut self.background.requests } else { &mut self.requests };
        kept.push(request.clone());
        let number = kept.len();
        rules::check(&request).map_err(|why| self.refuse(why))?;
        let prompt = request.prompt_tokens();
        if let Some(context_tokens) = self.context_tokens.filter(|&limit| prompt > limit) {
            return Err(Fault::Overflow { context_tokens }.failure(self.dialect));
        }
        let script = match is_background {
            true => self.background.answer(&request)?,
            false => self.scripts.pop_front().unwrap_or_else(|| Script::say(DEFAULT_REPLY)),
        };
        let response = if let Some(fault) = script.fault {
            plain(fault.failure(self.dialect))
        } else if let Some((status, body)) = &script.raw {
            response(*status, &script.headers, chunked(body.clone(), script.chunk_bytes))
        } else {
            let arguments: usize = script.calls.iter().map(|(_, arguments)| arguments.len()).sum();
            let output = 1 + tokens(script.text().len() + arguments);
            let reply = Reply {
                script: &script,
                number,
                signature: rules::signature(&request, request.turns().len()),
                usage: script.usage.unwrap_or(Usage { prompt, output, ..Usage::default() }),
            };
            let wire = reply.wire(self.dialect);
            let is_streamed = self.dialect == Dialect::Gemini || request.json["stream"] == true;
            if is_streamed && !script.is_unstreamed {
                streamed(self.dialect, &script, wire)
            } else {
                plain((200, wire.whole, Vec::new()))
            }
        };
        Ok((script, response))
    }
}

/// A bag of words, not of unit length: texts that share words lie close together.
pub fn embedding(text: &str) -> Vec<f32> {
    let mut vector = vec![0.01; DIMENSIONS];
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty())
    {
        let mut hasher = DefaultHasher::new();
        word.hash(&mut hasher);
        vector[hasher.finish() as usize % DIMENSIONS] += 2.0;
    }
    vector
}

fn response(status: u16, headers: &[(&'static str, String)], body: Body) -> Response {
    let builder = Response::builder().status(status);
    headers
        .iter()
        .fold(builder, |builder, (name, value)| builder.header(*name, value))
        .body(body)
        .unwrap()
}

fn plain((status, body, mut headers): Failure) -> Response {
    headers.push(("content-type", "application/json".into()));
    response(status, &headers, body.to_string().into())
}

fn chunks(text: String, size: Option<usize>) -> Vec<Result<Bytes, Infallible>> {
    let pieces = text.as_bytes().chunks(size.unwrap_or(1 << 20));
    pieces.map(|piece| Ok(Bytes::copy_from_slice(piece))).collect()
}

fn chunked(text: String, size: Option<usize>) -> Body {
    Body::from_stream(stream::iter(chunks(text, size)))
}

fn streamed(dialect: Dialect, script: &Script, wire: Wire) -> Response {
    let (_, overloaded, _) = Fault::Overloaded.failure(dialect);
    let closing = match (script.end, dialect) {
        (End::Stall | End::Break, _) => Vec::new(),
        (End::Error, Dialect::Responses) => {
            vec![json!({"type": "response.failed", "response": overloaded})]
        }
        (End::Error, _) => vec![overloaded],
        _ => wire.closing,
    };
    let size = script.chunk_bytes;
    let frames = stream::iter(wire.frames.into_iter().chain(closing.into_iter().map(Frame::Event)));
    let texts = frames.then(async |frame| match frame {
        Frame::Event(Value::String(marker)) => format!("data: {marker}\n\n"),
        Frame::Event(event) => match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!(": processing\r\n\r\ndata: {event}\r\n\r\n"),
        },
        Frame::Pause(gate) => {
            gate.pass().await;
            String::new()
        }
    });
    let keep_alives = stream::repeat(()).then(move |()| async move {
        tokio::time::sleep(Duration::from_millis(50)).await;
        match dialect {
            Dialect::Anthropic => "event: ping\ndata: {\"type\": \"ping\"}\n\n".to_owned(),
            _ => ": keep-alive\n\n".to_owned(),
        }
    });
    let texts =
        texts.chain(keep_alives.take(if script.end == End::Stall { usize::MAX } else { 0 }));
    let body = Body::from_stream(texts.flat_map(move |text| stream::iter(chunks(text, size))));
    response(200, &[("content-type", "text/event-stream".into())], body)
}
