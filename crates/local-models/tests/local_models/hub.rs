//! A loopback model hub. Like Hugging Face, it redirects to another path for a file's bytes.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;

pub const REPO: &str = "someone/tiny";
pub const WEIGHTS: &str = "model.safetensors";

pub fn content(file: &str) -> Vec<u8> {
    let length = if file == WEIGHTS { 12_000_000 } else { 300 };
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(file.len() as u64).fill(&mut bytes);
    bytes
}

#[derive(Clone, Copy, Default)]
pub enum Conduct {
    #[default]
    Sound,
    /// Closes the connection after this many bytes of each answer.
    Breaks(usize),
    /// Sends this many bytes, then nothing more.
    Stalls(usize),
    IgnoresRanges,
    Answers(StatusCode),
}

#[derive(Clone, Default)]
pub struct Hub {
    pub url: String,
    conduct: Arc<Mutex<Conduct>>,
    requests: Arc<Mutex<Vec<(String, usize)>>>,
}

impl Hub {
    pub async fn start(conduct: Conduct) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/mirror/", listener.local_addr().unwrap());
        let hub = Self { url, ..Self::default() };
        hub.behave(conduct);
        let redirect = |Path((_, _, file)): Path<(String, String, String)>| async move {
            Redirect::temporary(&format!("/blobs/{file}"))
        };
        let routes = Router::new()
            .route("/mirror/{owner}/{name}/resolve/main/{file}", get(redirect))
            .route("/blobs/{file}", get(blob))
            .with_state(hub.clone());
        tokio::spawn(async { axum::serve(listener, routes).await });
        hub
    }

    pub fn behave(&self, conduct: Conduct) {
        *self.conduct.lock() = conduct;
    }

    /// The byte from which each request for `file` asked.
    pub fn starts(&self, file: &str) -> Vec<usize> {
        self.requests.lock().iter().filter(|(name, _)| name == file).map(|(_, at)| *at).collect()
    }
}

async fn blob(State(hub): State<Hub>, Path(file): Path<String>, headers: HeaderMap) -> Response {
    let range = headers.get(header::RANGE).map(|range| range.to_str().unwrap());
    let asked = range.map_or(0, |range| range["bytes=".len()..range.len() - 1].parse().unwrap());
    hub.requests.lock().push((file.clone(), asked));
    let (conduct, whole) = (*hub.conduct.lock(), Bytes::from(content(&file)));
    let start = match conduct {
        Conduct::Answers(status) => return status.into_response(),
        Conduct::IgnoresRanges => 0,
        _ if asked >= whole.len() => return StatusCode::RANGE_NOT_SATISFIABLE.into_response(),
        _ => asked,
    };
    let rest = whole.slice(start..);
    let mut response = Response::builder().header(header::CONTENT_LENGTH, rest.len());
    if start > 0 {
        let range = format!("bytes {start}-{}/{}", whole.len() - 1, whole.len());
        response = response.status(206).header(header::CONTENT_RANGE, range);
    }
    let first = |bytes: usize| stream::iter([std::io::Result::Ok(rest.slice(..bytes))]);
    let body = match conduct {
        Conduct::Breaks(bytes) if bytes < rest.len() => Body::from_stream(first(bytes)),
        Conduct::Stalls(bytes) if bytes < rest.len() => {
            Body::from_stream(first(bytes).chain(stream::pending()))
        }
        _ => Body::from(rest),
    };
    response.body(body).unwrap()
}
