//! The REST server: bodies, authentication, rate limits, the log of calls, and injected faults.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Multipart, Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::Shared;
use super::world::*;

#[derive(Clone, Debug)]
pub enum Fault {
    /// Answers with this status, having done nothing.
    Status(u16),
    /// Does what was asked, then answers with this status.
    StatusAfterEffect(u16),
    /// Does what was asked, then cuts the connection.
    LostAnswer,
    RateLimit {
        seconds: f64,
        global: bool,
    },
    /// Waits to be notified, then carries on as usual.
    Held(Arc<Notify>),
}

#[derive(Clone, Debug)]
pub struct Call {
    /// Such as `POST channels/_/messages`.
    pub route: String,
    pub at: Instant,
    /// Discord's own refusal, as opposed to an injected fault.
    pub refusal: Option<Refusal>,
}

/// A status, and Discord's code.
pub type Refusal = (u16, u32);
pub type Outcome = Result<Value, Refusal>;

pub const INVALID_BODY: Refusal = (400, 50_035);

pub fn ensure(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

#[derive(Default)]
pub struct Input {
    pub route: String,
    /// The parts of the path that the route has blanks for.
    pub blanks: Vec<String>,
    pub query: String,
    pub json: Value,
    pub files: Vec<(String, Vec<u8>)>,
    pub has_audio: bool,
    is_authorised: bool,
}

impl Input {
    pub fn id(&self, index: usize) -> Id {
        self.blanks[index].parse().unwrap_or(0)
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.parameter(name)?.parse().ok()
    }

    async fn read(request: Request) -> Option<Self> {
        let headers = request.headers().clone();
        let header = |name| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or("");
        let mut input = Self {
            query: request.uri().query().unwrap_or("").into(),
            is_authorised: header("authorization") == format!("Bot {TOKEN}")
                && header("user-agent").starts_with("DiscordBot ("),
            ..Self::default()
        };
        let segments = request.uri().path().trim_start_matches("/api/v10").split('/').skip(1);
        let route = segments.map(|segment| {
            if !segment.contains(|c: char| c.is_ascii_digit()) {
                return segment;
            }
            input.blanks.push(segment.into());
            "_"
        });
        input.route = format!("{} {}", request.method(), route.collect::<Vec<_>>().join("/"));
        if header("content-type").starts_with("multipart/") {
            let mut form = Multipart::from_request(request, &()).await.ok()?;
            while let Some(field) = form.next_field().await.ok()? {
                match field.file_name().map(str::to_owned) {
                    Some(name) => {
                        input.has_audio |=
                            field.content_type().is_some_and(|it| it.starts_with("audio/"));
                        input.files.push((name, field.bytes().await.ok()?.into()))
                    }
                    None => input.json = serde_json::from_slice(&field.bytes().await.ok()?).ok()?,
                }
            }
        } else if header("content-type") == "application/json" {
            input.json =
                serde_json::from_slice(&Bytes::from_request(request, &()).await.ok()?).ok()?;
        }
        Some(input)
    }
}

impl World {
    /// Makes the next call of this route, such as `POST channels/_/messages`, go wrong.
    pub fn fail(&mut self, route: &'static str, fault: Fault) {
        self.faults.push((route, fault));
    }

    pub fn refused(&self) -> Vec<(&str, Refusal)> {
        self.calls.iter().filter_map(|call| Some((&*call.route, call.refusal?))).collect()
    }

    pub fn count(&self, route: &str) -> usize {
        self.calls.iter().filter(|call| call.route == route).count()
    }

    fn handle(&mut self, input: &Input) -> Outcome {
        let (_, path) = input.route.split_once(' ').unwrap();
        if path.starts_with("interactions/")
            || path.starts_with("webhooks/") && input.id(0) == APPLICATION
        {
            return self.interaction_route(input);
        }
        if path.starts_with("webhooks/") {
            return self.webhook_route(input);
        }
        ensure(input.is_authorised, (401, 0))?;
        if path.starts_with("channels/") {
            return self.channel_route(input);
        }
        match &*input.route {
            "GET users/@me" => Ok(self.user_json(BOT)),
            "GET applications/@me" => Ok(json!({
                "id": APPLICATION.to_string(),
                "name": "Tabane",
                "flags": u64::from(self.has_content_intent) << 19,
                "interactions_endpoint_url": null,
            })),
            "GET gateway/bot" => Ok(json!({
                "url": self.gateway_url.clone().unwrap_or(format!("ws://{}/gateway", self.origin)),
                "shards": self.recommended_shards,
                "session_start_limit": {"total": 1_000, "remaining": self.identifies_left, "reset_after": 72_000_000, "max_concurrency": 1},
            })),
            "GET applications/_/commands" | "PUT applications/_/commands" => {
                self.commands_route(input)
            }
            "GET guilds/_/members/_" => {
                let guild = self.guilds.get(&input.id(0)).ok_or((404, 10_004))?;
                ensure(guild.members.contains_key(&input.id(1)), (404, 10_007))?;
                Ok(self.whole_member_json(input.id(0), input.id(1)))
            }
            "PATCH guilds/_/members/@me" => self.change_look(input),
            _ => Err((404, 0)),
        }
    }

    fn change_look(&mut self, input: &Input) -> Outcome {
        let id = input.id(0);
        let guild = self.guilds.get_mut(&id).ok_or((404, 10_004))?;
        let member = guild.members.get_mut(&BOT).unwrap();
        let held =
            member.roles.iter().fold(guild.roles[&id], |held, role| held | guild.roles[role]);
        ensure(held & CHANGE_NICKNAME != 0, (403, 50_013))?;
        let nick = input.json["nick"].as_str();
        ensure(nick.is_none_or(|nick| (1..=32).contains(&nick.chars().count())), INVALID_BODY)?;
        member.avatar = super::webhooks::avatar(&input.json)?;
        member.nick = nick.map(str::to_owned);
        Ok(self.whole_member_json(id, BOT))
    }

    /// Spends one of a channel's sends. Gives what was left before, and the seconds until a refill.
    fn spend(&mut self, input: &Input) -> Option<(u32, f64)> {
        let (limit, period) =
            self.send_limit.filter(|_| input.route == "POST channels/_/messages")?;
        let now = Instant::now();
        let window = self.send_windows.entry(input.id(0)).or_insert((now, 0));
        if window.0 <= now {
            *window = (now + period, limit);
        }
        let left = window.1;
        window.1 = left.saturating_sub(1);
        Some((left, (window.0 - now).as_secs_f64()))
    }

    fn respond(&mut self, input: &Input) -> (Response, Option<Refusal>) {
        let bucket = self.spend(input);
        if let Some((0, seconds)) = bucket {
            return (rate_limited(seconds, false), Some((429, 0)));
        }
        let mut headers = HeaderMap::new();
        if let Some((left, seconds)) = bucket {
            for (name, value) in [
                ("x-ratelimit-remaining", f64::from(left - 1)),
                ("x-ratelimit-reset-after", seconds),
            ] {
                headers.insert(HeaderName::from_static(name), value.to_string().parse().unwrap());
            }
        }
        match self.handle(input) {
            Ok(Value::Null) => ((StatusCode::NO_CONTENT, headers).into_response(), None),
            Ok(json) => ((headers, Json(json)).into_response(), None),
            Err((status, code)) => {
                let complaint = Json(json!({"code": code, "message": "Refused"}));
                (
                    (StatusCode::from_u16(status).unwrap(), complaint).into_response(),
                    Some((status, code)),
                )
            }
        }
    }
}

fn rate_limited(seconds: f64, global: bool) -> Response {
    let scope = if global { "global" } else { "user" };
    let headers =
        [("retry-after", seconds.ceil().to_string()), ("x-ratelimit-scope", scope.into())];
    let body =
        json!({"message": "You are being rate limited.", "retry_after": seconds, "global": global});
    (StatusCode::TOO_MANY_REQUESTS, headers, Json(body)).into_response()
}

async fn pause(duration: Duration) {
    if !duration.is_zero() {
        tokio::time::sleep(duration).await;
    }
}

pub(super) async fn serve(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let Some(input) = Input::read(request).await else {
        return StatusCode::BAD_REQUEST.into_response();
    };
    let (at, (fault, one_way)) = (Instant::now(), {
        let mut world = shared.world.lock();
        let index = world.faults.iter().position(|(route, _)| *route == input.route);
        (index.map(|index| world.faults.remove(index).1), world.delay / 2)
    });
    if let Some(Fault::Held(gate)) = &fault {
        gate.notified().await;
    }
    pause(one_way).await;
    if input.route == "GET attachments/_/file" {
        let world = shared.world.lock();
        let file =
            world.files.get(&input.id(0)).filter(|_| input.number("ex") == Some(world.link_day));
        let file = file.map(|file| file.1.clone());
        return file.ok_or(StatusCode::NOT_FOUND).into_response();
    }
    // What Discord's edge answers when the API behind it fails is no JSON.
    let page =
        |status| (StatusCode::from_u16(status).unwrap(), "<html>error</html>").into_response();
    let response = {
        let mut world = shared.world.lock();
        let (response, refusal) = match fault {
            Some(Fault::Status(status)) => (page(status), None),
            Some(Fault::RateLimit { seconds, global }) => (rate_limited(seconds, global), None),
            _ => world.respond(&input),
        };
        world.calls.push(Call { route: input.route, at, refusal });
        response
    };
    shared.changed.notify_waiters();
    pause(one_way).await;
    match fault {
        Some(Fault::StatusAfterEffect(status)) => page(status),
        Some(Fault::LostAnswer) => {
            let cut = futures_util::stream::iter([Err::<Bytes, _>(std::io::Error::other("cut"))]);
            Body::from_stream(cut).into_response()
        }
        _ => response,
    }
}
