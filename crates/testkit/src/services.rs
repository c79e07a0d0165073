//! A loopback mock of the search and picture services, which refuses what they refuse.

use std::collections::{HashMap, VecDeque};
use std::io::Cursor;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use futures_util::stream;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabane_llm::ServiceConfig;
use tokio_util::task::AbortOnDropHandle;

pub const SERVICE_KEY: &str = "service-key-0123456789";
pub const FOUND_URL: &str = "https://example.com/herons";
pub const FOUND_TEXT: &str = "A heron stands a metre tall.";
/// What OpenRouter says that a picture cost.
pub const REPORTED_COST: f64 = 0.031;

/// What to do with the next request that is not refused, in place of the usual answer.
pub enum Mishap {
    Answer(u16, Value),
    Stall,
    Endless,
    /// To the mock itself.
    Redirect,
}

#[derive(Clone, Debug)]
pub struct ServiceRequest {
    pub path: String,
    pub headers: HeaderMap,
    /// Those of the query, the JSON or the form.
    pub fields: Value,
    /// The pictures to start from.
    pub references: Vec<Vec<u8>>,
}

#[derive(Default)]
struct State {
    mishaps: VecDeque<Mishap>,
    requests: Vec<ServiceRequest>,
}

pub struct MockService {
    pub url: String,
    provider: &'static str,
    state: Arc<Mutex<State>>,
    _server: AbortOnDropHandle<()>,
}

/// A small PNG of one colour.
pub fn plain_picture(colour: [u8; 3]) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    let picture = image::RgbImage::from_pixel(32, 32, colour.into());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

/// What the mock draws, whatever is asked for.
pub fn drawn_picture() -> Vec<u8> {
    plain_picture([0, 120, 255])
}

pub fn encoded(picture: &[u8]) -> String {
    BASE64_STANDARD.encode(picture)
}

impl MockService {
    pub async fn start(provider: &'static str) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let router = Router::new().fallback(move |it| respond(provider, shared.clone(), it));
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        Self { url, provider, state, _server: AbortOnDropHandle::new(server) }
    }

    pub fn config(&self) -> ServiceConfig {
        ServiceConfig {
            provider: Some(self.provider.to_owned()),
            url: Some(self.url.clone()),
            api_key: key_header(self.provider).map(|_| SERVICE_KEY.into()),
            ..ServiceConfig::default()
        }
    }

    pub fn will(&self, mishap: Mishap) {
        self.state.lock().mishaps.push_back(mishap);
    }

    /// All that came, the refused ones too.
    pub fn requests(&self) -> Vec<ServiceRequest> {
        self.state.lock().requests.clone()
    }

    pub fn last_request(&self) -> ServiceRequest {
        self.requests().pop().expect("the service got no request")
    }
}

fn key_header(provider: &str) -> Option<&'static str> {
    match provider {
        "searxng" | "automatic1111" | "openai-compatible" => None,
        "brave" => Some("x-subscription-token"),
        "gemini" => Some("x-goog-api-key"),
        _ => Some("authorization"),
    }
}

async fn respond(provider: &str, state: Arc<Mutex<State>>, request: Request) -> Response {
    let (method, request) = (request.method().clone(), read(request).await);
    state.lock().requests.push(request.clone());
    let reply = |status, body: Value| {
        (StatusCode::from_u16(status).unwrap(), axum::Json(body)).into_response()
    };
    let usual = match authorise(provider, &request.headers)
        .and_then(|()| answer(provider, method.as_str(), &request))
    {
        Ok(usual) => usual,
        Err((status, words)) => return reply(status, json!({"error": {"message": words}})),
    };
    let mishap = state.lock().mishaps.pop_front();
    match mishap {
        None => reply(200, usual),
        Some(Mishap::Answer(status, body)) => reply(status, body),
        Some(Mishap::Stall) => std::future::pending().await,
        Some(Mishap::Redirect) => (StatusCode::FOUND, [("location", "/moved")]).into_response(),
        Some(Mishap::Endless) => {
            let chunk = Ok::<_, std::convert::Infallible>(Bytes::from(vec![b' '; 1 << 20]));
            Body::from_stream(stream::repeat(chunk)).into_response()
        }
    }
}

async fn read(request: Request) -> ServiceRequest {
    let (path, headers) = (request.uri().path().to_owned(), request.headers().clone());
    let query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let mut fields = json!(query.collect::<HashMap<_, _>>());
    let mut references = Vec::new();
    match headers.get("content-type").map(|it| it.to_str().unwrap()) {
        Some("application/json") => {
            let body = axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap();
            fields = serde_json::from_slice(&body).unwrap();
            let inline = each(&fields["contents"][0]["parts"]).map(|it| &it["inlineData"]["data"]);
            let linked = each(&fields["input_references"]).map(|it| &it["image_url"]["url"]);
            let all = inline.chain(linked).chain(each(&fields["init_images"]));
            let encoded = all.filter_map(|it| it.as_str()?.rsplit(',').next());
            references.extend(encoded.map(|it| BASE64_STANDARD.decode(it).unwrap()));
        }
        Some(_) => {
            let mut form = Multipart::from_request(request, &()).await.unwrap();
            while let Some(part) = form.next_field().await.unwrap() {
                let name = part.name().unwrap().to_owned();
                let is_file = part.file_name().is_some() && part.content_type().is_some();
                match name.as_str() {
                    "image" | "image[]" if is_file => {
                        references.push(part.bytes().await.unwrap().into())
                    }
                    _ => fields[name] = part.text().await.unwrap().into(),
                }
            }
        }
        None => {}
    }
    ServiceRequest { path, headers, fields, references }
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

type Refusal = (u16, String);

fn authorise(provider: &str, headers: &HeaderMap) -> Result<(), Refusal> {
    let Some(name) = key_header(provider) else { return Ok(()) };
    let expected =
        if name == "authorization" { format!("Bearer {SERVICE_KEY}") } else { SERVICE_KEY.into() };
    let is_keyless = headers.get("x-tavily-access-mode").is_some_and(|it| it == "keyless");
    match headers.get(name).map(|it| it.to_str().unwrap()) {
        Some(given) if given == expected => Ok(()),
        None if is_keyless => Ok(()),
        given => {
            let status = if provider == "brave" { 422 } else { 401 };
            Err((status, format!("Incorrect token: {}", given.unwrap_or_default())))
        }
    }
}

fn answer(provider: &str, method: &str, request: &ServiceRequest) -> Result<Value, Refusal> {
    let ServiceRequest { path, fields, references, .. } = request;
    let text = |name: &str| fields[name].as_str().unwrap_or_default();
    let demand = |is_met: bool, name: &str| match is_met {
        true => Ok(()),
        false => Err((400, format!("Bad `{name}`"))),
    };
    let one_of = |name: &str, allowed: &str| {
        demand(fields[name].is_null() || allowed.split(' ').any(|it| it == text(name)), name)
    };
    let given = |name: &str| demand(!text(name).is_empty(), name);
    let found = |extract: &str| json!([{"title": "Herons", "url": FOUND_URL, extract: FOUND_TEXT}]);
    let picture = || encoded(&drawn_picture());
    let ratios = "1:1 2:3 3:2 3:4 4:3 9:16 16:9 21:9";
    Ok(match (provider, method, path.as_str()) {
        ("searxng", "GET", "/search") if text("format") != "json" => Err((403, String::new()))?,
        ("searxng", "GET", "/search") => {
            given("q")?;
            one_of("safesearch", "0 1 2")?;
            one_of("time_range", "day week month year")?;
            json!({"results": found("content"), "answers": [], "unresponsive_engines": []})
        }
        ("brave", "GET", "/res/v1/web/search") => {
            demand(request.headers["accept"] == "application/json", "Accept")?;
            let (chars, words) = (text("q").chars().count(), text("q").split(' ').count());
            demand((1..=400).contains(&chars) && words <= 50, "q")?;
            one_of("safesearch", "off moderate strict")?;
            one_of("freshness", "pd pw pm py")?;
            one_of("search_lang", "en jp")?;
            json!({"type": "search", "web": {"results": found("description")}})
        }
        ("tavily", "POST", "/search") => {
            given("query")?;
            one_of("time_range", "day week month year")?;
            json!({"query": text("query"), "results": found("content")})
        }
        ("openai" | "openai-compatible", "GET", "/v1/models")
        | ("openrouter", "GET", "/api/v1/key")
        | ("gemini", "GET", "/v1beta/models") => json!({"data": []}),
        ("openai" | "openai-compatible", "POST", "/v1/images/generations" | "/v1/images/edits") => {
            given("prompt")?;
            if provider == "openai" {
                given("model")?;
                demand(fields["response_format"].is_null(), "response_format")?;
            }
            demand(path.ends_with("edits") != references.is_empty(), "image")?;
            one_of("size", "auto 1024x1024 1536x1024 1024x1536")?;
            one_of("moderation", "auto low")?;
            json!({"data": [{"b64_json": picture()}]})
        }
        ("openrouter", "POST", "/api/v1/images") => {
            given("model")?;
            given("prompt")?;
            one_of("aspect_ratio", ratios)?;
            json!({"data": [{"b64_json": picture()}], "usage": {"cost": REPORTED_COST}})
        }
        ("gemini", "POST", path) if path.ends_with("-image:generateContent") => {
            let config = &fields["generationConfig"];
            demand(config["responseModalities"] == json!(["TEXT", "IMAGE"]), "responseModalities")?;
            let ratio = &config["imageConfig"]["aspectRatio"];
            demand(ratios.split(' ').any(|it| ratio == it), "aspectRatio")?;
            let drawn = json!({"inlineData": {"mimeType": "image/png", "data": picture()}});
            json!({"candidates": [{"content": {"parts": [{"text": "Here."}, drawn]}}]})
        }
        ("automatic1111", "POST", "/sdapi/v1/txt2img" | "/sdapi/v1/img2img") => {
            demand(path.ends_with("img2img") != references.is_empty(), "init_images")?;
            json!({"images": [picture()], "parameters": {}, "info": "{}"})
        }
        _ => Err((404, "Not found".to_owned()))?,
    })
}
