//! A small MCP server, written from the protocol's specification, over HTTP and over stdio.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::{only, serve};

pub const KEY: &str = "key-0123456789";
const ROLE: &str = "BE_AN_MCP_SERVER";

/// `None`: the message gets no answer, or never will.
fn answer(request: &Value, has_learned: bool) -> Option<Value> {
    let parameters = &request["params"];
    let text = |text: String| json!({ "content": [{ "type": "text", "text": text }] });
    let tool = |name| {
        let word = json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] });
        let argument = if name == "fetch_url" { "$word" } else { "word" };
        let schema = json!({ "type": "object", "properties": { argument: word }, "$schema": "x" });
        json!({ "name": name, "description": "A tool", "inputSchema": schema })
    };
    let word = parameters["arguments"]["word"].as_str().unwrap_or_default();
    let result = match (request["method"].as_str()?, parameters["name"].as_str()) {
        ("initialize", _) => json!({
            "protocolVersion": "2025-06-18",
            "capabilities": { "tools": { "listChanged": true } },
            "serverInfo": { "name": "small", "version": "1" },
        }),
        ("tools/list", _) if parameters["cursor"].is_null() => {
            json!({ "tools": (["verbose", "slow", "fetch_url", "env"].map(tool)), "nextCursor": "2" })
        }
        ("tools/list", _) => {
            let last = if has_learned { "learned" } else { "learn" };
            json!({ "tools": (["echo", "die", "fail", last].map(tool)) })
        }
        ("tools/call", Some("echo" | "learn")) => text(word.to_owned()),
        ("tools/call", Some("fetch_url")) => text(parameters["arguments"].to_string()),
        ("tools/call", Some("verbose")) => text("港".repeat(word.parse().unwrap())),
        ("tools/call", Some("env")) => text(std::env::var(word).unwrap_or("unset".into())),
        ("tools/call", Some("slow")) => return None,
        _ => {
            let error = json!({ "code": -32602, "message": format!("cannot do that with {KEY}") });
            return Some(json!({ "jsonrpc": "2.0", "id": request.get("id")?, "error": error }));
        }
    };
    Some(json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }))
}

/// The settings that have this very program serve over stdio, through a test that calls
/// [`serve_stdio_if_asked`] first.
pub fn stdio_table(test: &str) -> String {
    let (program, arguments) = (json!(std::env::current_exe().unwrap()), json!(only(test)));
    format!(
        "command = {program}\nargs = {arguments}\nenv = {{ {ROLE} = 'yes', API_KEY = '{KEY}' }}"
    )
}

pub fn serve_stdio_if_asked() {
    if std::env::var(ROLE).is_err() {
        return;
    }
    let mut has_learned = false;
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        // More than a pipe holds, as a chatty server writes.
        eprintln!("{}", "log ".repeat(20_000));
        match request["params"]["name"].as_str() {
            Some("die") => break,
            Some("learn") => {
                has_learned = true;
                println!(r#"{{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}}"#);
            }
            _ => {}
        }
        answer(&request, has_learned).inspect(|answer| println!("{answer}"));
    }
    std::process::exit(0);
}

pub struct HttpServer {
    pub url: String,
    /// While set, it takes requests and never answers.
    pub is_hung: Arc<AtomicBool>,
}

impl HttpServer {
    pub async fn start() -> Self {
        let is_hung = Arc::new(AtomicBool::new(false));
        let hung = is_hung.clone();
        let post = async move |headers: HeaderMap, Json(request): Json<Value>| -> Response {
            if headers.get("authorization").is_none_or(|given| *given != format!("Bearer {KEY}")) {
                return StatusCode::UNAUTHORIZED.into_response();
            }
            if request.get("id").is_none() {
                return StatusCode::ACCEPTED.into_response();
            }
            match answer(&request, false).filter(|_| !hung.load(Ordering::SeqCst)) {
                Some(answer) => Json(answer).into_response(),
                None => std::future::pending().await,
            }
        };
        let address = serve(Router::new().route("/mcp", axum::routing::post(post))).await;
        Self { url: format!("http://{address}/mcp"), is_hung }
    }

    pub fn table(&self) -> String {
        format!("url = '{}'\nheaders.Authorization = 'Bearer {KEY}'\n", self.url)
    }
}
