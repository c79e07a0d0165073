//! Serves a world's engine, and calls it as the page does.

use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::{Value, json};
use tabane_domain::{ChannelRef, Locale};
use tabane_testkit::world::World;
use tokio_util::sync::{CancellationToken, DropGuard};

pub const FORM: &str = "multipart/form-data; boundary=part";

pub struct Client {
    pub origin: String,
    pub token: String,
    _serving: DropGuard,
}

pub fn http() -> reqwest::Client {
    tabane_net::client().no_proxy().build().unwrap()
}

pub fn real(at: ChannelRef) -> String {
    format!("server={}&channel={}", at.server, at.channel)
}

pub fn playground(at: ChannelRef) -> String {
    format!("server={}", at.server.playground())
}

impl Client {
    pub async fn of(world: &World) -> Self {
        let listener = tabane_web::bind("127.0.0.1:0".parse().unwrap()).await.unwrap();
        let link = listener.link();
        let (origin, token) = link.split_once("/?token=").unwrap();
        let stopping = CancellationToken::new();
        tokio::spawn(listener.serve(world.engine(), Locale::English, stopping.clone()));
        Self { origin: origin.into(), token: token.into(), _serving: stopping.drop_guard() }
    }

    pub fn request(&self, method: Method, path: &str, query: &str) -> RequestBuilder {
        http().request(method, format!("{}{path}?token={}&{query}", self.origin, self.token))
    }

    pub async fn get(&self, path: &str, query: &str) -> Value {
        answered(self.request(Method::GET, path, query)).await
    }

    pub async fn post(&self, path: &str, query: &str, body: Value) -> Value {
        answered(self.request(Method::POST, path, query).json(&body)).await
    }

    /// The main persona's next turn.
    pub async fn next(&self, target: &str, draft: &str) -> Value {
        let persona = &self.get("/api/room", target).await["main_persona"];
        self.post("/api/next", target, json!({"persona": persona, "text": draft})).await
    }

    pub fn command(&self, target: &str, path: &str, values: &[(&str, &str)]) -> RequestBuilder {
        let part = |(name, text): &(&str, &str)| {
            format!("--part\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
        };
        let body = values.iter().map(part).collect::<String>() + "--part--\r\n";
        let request = self.request(Method::POST, "/api/command", &format!("{target}&path={path}"));
        request.header("content-type", FORM).body(body)
    }

    pub async fn runs(&self, target: &str, path: &str, values: &[(&str, &str)]) -> Value {
        let reply = answered(self.command(target, path, values)).await;
        assert_ne!(reply["failed"], true, "{reply}");
        reply
    }
}

pub async fn answered(request: RequestBuilder) -> Value {
    let (status, text) = outcome(request).await;
    assert_eq!(status, StatusCode::OK, "{text}");
    serde_json::from_str(&text).unwrap()
}

pub async fn outcome(request: RequestBuilder) -> (StatusCode, String) {
    let response = request.send().await.unwrap();
    (response.status(), response.text().await.unwrap())
}
