//! A loopback mock of the services that hear and speak, which refuses what they refuse.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use bytes::Bytes;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabane_audio::Sound;
use tabane_llm::ServiceConfig;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

/// How long all that the mock says is.
pub const SPOKEN_SECONDS: f64 = 0.5;

/// What to do with the next request to hear or to speak.
pub enum Answer {
    Words(&'static str),
    /// Once this is sent or dropped.
    WordsAfter(&'static str, oneshot::Receiver<()>),
    Raw(u16, Vec<u8>),
    Stall,
    Endless,
}

#[derive(Default)]
struct State {
    answers: VecDeque<Answer>,
    requests: Vec<Value>,
}

pub struct MockVoice {
    pub url: String,
    state: Arc<Mutex<State>>,
    _server: AbortOnDropHandle<()>,
}

pub fn hum(seconds: f64, rate: u32) -> Sound {
    let samples = (0..(seconds * f64::from(rate)) as usize).map(|at| (at as f32 / 9.0).sin() / 2.0);
    Sound { samples: samples.collect(), rate }
}

/// A file as Discord's clients record one, of 0.6 seconds.
pub fn voice_message() -> Vec<u8> {
    hum(0.6, 48_000).into_ogg_opus().unwrap()
}

impl MockVoice {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let router = Router::new().fallback(move |it| respond(shared.clone(), it));
        let router = router.layer(DefaultBodyLimit::max(25_000_000));
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { url, state, _server: AbortOnDropHandle::new(server) }
    }

    pub fn config(&self, provider: &str) -> ServiceConfig {
        ServiceConfig {
            provider: Some(provider.to_owned()),
            url: Some(self.url.clone()),
            model: Some("voice-model".to_owned()),
            ..ServiceConfig::default()
        }
    }

    pub fn will(&self, answer: Answer) {
        self.state.lock().answers.push_back(answer);
    }

    /// The fields of each request to hear or to speak. A file is given as its seconds.
    pub fn requests(&self) -> Vec<Value> {
        self.state.lock().requests.clone()
    }
}

async fn respond(state: Arc<Mutex<State>>, request: Request) -> Response {
    let route = format!("{} {}", request.method(), request.uri().path());
    let fields = fields_of(request).await;
    let has = |names: &str| names.split(' ').all(|name| !fields[name].is_null());
    let (format, is_style) = (
        &fields["response_format"],
        ["2", "3", "7"].map(|it| fields["speaker"] == it).contains(&true),
    );
    let wav = || hum(SPOKEN_SECONDS, 24_000).to_wav();
    let usual = match route.as_str() {
        "GET /voices" => {
            return Json(json!({"en_US-ada-medium": {}, "en_GB-bo-high": {}})).into_response();
        }
        "GET /speakers" => {
            let style = |name: &str, id: u32| json!({"name": name, "id": id});
            let first = json!({"name": "あお", "styles": [style("ノーマル", 2)]});
            let styles = [style("ノーマル", 3), style("ささやき", 7)];
            return Json(json!([first, {"name": "みどり", "styles": styles}])).into_response();
        }
        "POST /audio_query" if has("text") && is_style => {
            return Json(json!({"accent_phrases": [], "kana": fields["text"]})).into_response();
        }
        "POST /synthesis" if has("accent_phrases") && is_style => wav(),
        "POST /synthesize" if has("text") => wav(),
        "POST /v1/audio/speech" if has("model input voice") && format == "wav" => wav(),
        "POST /api/v1/audio/speech" if has("model input voice") && format == "pcm" => {
            wav().split_off(44)
        }
        "POST /v1/audio/transcriptions" | "POST /api/v1/audio/transcriptions"
            if has("model file") =>
        {
            br#"{"text": ""}"#.to_vec()
        }
        "POST /inference" if has("file") => br#"{"text": ""}"#.to_vec(),
        _ => return (StatusCode::BAD_REQUEST, format!("No {route} with {fields}")).into_response(),
    };
    state.lock().requests.push(fields);
    let answer = state.lock().answers.pop_front();
    match answer {
        None => usual.into_response(),
        Some(Answer::Words(words)) => Json(json!({"text": words})).into_response(),
        Some(Answer::WordsAfter(words, signal)) => {
            let _ = signal.await;
            Json(json!({"text": words})).into_response()
        }
        Some(Answer::Raw(status, body)) => {
            (StatusCode::from_u16(status).unwrap(), body).into_response()
        }
        Some(Answer::Stall) => std::future::pending().await,
        Some(Answer::Endless) => {
            let chunk = Ok::<_, std::convert::Infallible>(Bytes::from(vec![1; 1 << 20]));
            Body::from_stream(futures_util::stream::repeat(chunk)).into_response()
        }
    }
}

/// Those of the query, and of the JSON or the form.
async fn fields_of(request: Request) -> Value {
    let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let mut fields = json!(query.collect::<HashMap<_, _>>());
    if request.headers().get("content-type").is_none_or(|it| it == "application/json") {
        let body = axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap();
        let sent: HashMap<String, Value> = serde_json::from_slice(&body).unwrap_or_default();
        sent.into_iter().for_each(|(name, value)| fields[name] = value);
        return fields;
    }
    let mut form = Multipart::from_request(request, &()).await.unwrap();
    while let Some(part) = form.next_field().await.unwrap() {
        let name = part.name().unwrap().to_owned();
        fields[name] = match part.file_name().is_some_and(|it| it.contains('.')) {
            true => {
                json!(Sound::read(&part.bytes().await.unwrap(), 3_600).ok().map(|it| it.seconds()))
            }
            false => part.text().await.unwrap().into(),
        };
    }
    fields
}
