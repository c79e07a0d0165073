//! A Chat Completions server that answers and takes notes at once. It keeps a request only until that
//! is collected.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

pub const NAME: &str = "bench";

/// By the number of a question: the first request that held it.
type Awaited = Arc<Mutex<HashMap<u64, Option<Request>>>>;

pub struct Request {
    pub at: Instant,
    pub body: Bytes,
}

pub struct Model {
    pub url: String,
    awaited: Awaited,
    _server: AbortOnDropHandle<()>,
}

pub fn answer_to(question: u64) -> String {
    format!("That is a fine thing to wonder about, and my answer is number {question}.")
}

impl Model {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, awaited) =
            (format!("http://{}/v1", listener.local_addr().unwrap()), Awaited::default());
        let routes = Router::new()
            .route("/v1/models", get(Json(json!({"data": [{"id": NAME}]}))))
            .route("/v1/chat/completions", post(complete))
            .with_state(Arc::clone(&awaited));
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server = tokio::spawn(async { axum::serve(listener, routes).await.unwrap() });
        Self { url, awaited, _server: AbortOnDropHandle::new(server) }
    }

    /// The words by which a message asks this question.
    pub fn expect(&self, question: u64) -> String {
        self.awaited.lock().insert(question, None);
        format!("What about ask{question}?")
    }

    pub fn collect(&self, question: u64) -> Option<Request> {
        self.awaited.lock().remove(&question)?
    }
}

async fn complete(State(awaited): State<Awaited>, body: Bytes) -> impl IntoResponse {
    let (at, text, mut awaited) = (Instant::now(), String::from_utf8_lossy(&body), awaited.lock());
    if text.contains("json_schema") {
        return stream(&body, &notes(&text));
    }
    let mut questions = text.rsplit(" ask").filter_map(|it| it.split_once('?')?.0.parse().ok());
    let question = questions.find(|it| awaited.get(it).is_some_and(Option::is_none));
    if let Some(question) = question {
        awaited.insert(question, Some(Request { at, body: body.clone() }));
    }
    stream(&body, &answer_to(question.unwrap_or(0)))
}

/// A chapter of three sentences, and a note for every eighth message, as a real model writes about.
fn notes(request: &str) -> String {
    let line = |line: &str| {
        let (number, rest) = line.strip_prefix('[')?.split_once("] ")?;
        let (name, said) = rest.split_once(": ")?;
        let sentence = said.trim_start_matches("@Tabane ").split_inclusive('.').next()?;
        Some((number.parse::<usize>().ok()?, name.to_owned(), format!("{name}: {sentence}")))
    };
    let lines = request.split("\\n").filter_map(line).filter(|it| it.1.starts_with("Guest"));
    let lines: Vec<_> = lines.collect();
    let note = |(number, name, text): &(usize, String, String)| {
        let kind = if number % 5 == 0 { "lasting" } else { "fact" };
        json!({"text": text, "about": name, "sources": [number], "cues": ["news"], "kind": kind, "replaces": null})
    };
    let told: Vec<_> = lines.iter().take(3).map(|it| it.2.as_str()).collect();
    let chapter =
        if told.is_empty() { "Much was said of little.".to_owned() } else { told.join(" ") };
    json!({"chapter": chapter, "notes": Vec::from_iter(lines.iter().step_by(4).map(note))})
        .to_string()
}

fn stream(body: &[u8], content: &str) -> ([(&'static str, &'static str); 1], String) {
    let chunk = json!({
        "choices": [{"index": 0, "delta": {"role": "assistant", "content": content}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": body.len() / 4, "completion_tokens": content.len() / 4},
    });
    ([("content-type", "text/event-stream")], format!("data: {chunk}\n\ndata: [DONE]\n\n"))
}
