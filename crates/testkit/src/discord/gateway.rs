//! The gateway: handshake, shards, intents, resuming, and the ways in which a connection ends.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::ws::{CloseFrame, Message as Frame, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::extract::{RawQuery, State};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::Shared;
use super::world::*;

const REPLAY_FRAMES: usize = 2_000;
const MEMBERS_AND_PRESENCES: u64 = 1 << 1 | 1 << 8;
const MESSAGE_CONTENT: u64 = 1 << 15;

/// `None` cuts the connection without a word.
type Line = UnboundedSender<Option<Frame>>;

pub struct Session {
    id: String,
    shard: (u64, u64),
    intents: u64,
    sequence: u64,
    sent: VecDeque<Utf8Bytes>,
    line: Option<Line>,
}

impl Session {
    fn serves(&self, guild: Option<Id>) -> bool {
        guild.map_or(0, |id| (id >> 22) % self.shard.1) == self.shard.0
    }

    fn dispatch(&mut self, name: &str, data: &Value) {
        self.sequence += 1;
        let frame: Utf8Bytes =
            format!(r#"{{"t":"{name}","s":{},"op":0,"d":{data}}}"#, self.sequence).into();
        if self.sent.len() == REPLAY_FRAMES {
            self.sent.pop_front();
        }
        self.sent.push_back(frame.clone());
        if let Some(line) = &self.line {
            let _ = line.send(Some(Frame::Text(frame)));
        }
    }
}

fn operation(op: u8, data: Value) -> Option<Frame> {
    Some(Frame::text(json!({"t": null, "s": null, "op": op, "d": data}).to_string()))
}

fn close(code: u16) -> Option<Frame> {
    Some(Frame::Close(Some(CloseFrame { code, reason: "".into() })))
}

fn intent_for(event: &str, guild: Option<Id>) -> u64 {
    match event {
        "INTERACTION_CREATE" | "GUILD_MEMBER_UPDATE" => 0,
        "GUILD_EMOJIS_UPDATE" | "GUILD_STICKERS_UPDATE" => 1 << 3,
        "WEBHOOKS_UPDATE" => 1 << 5,
        _ if event.starts_with("MESSAGE_REACTION_") => {
            if guild.is_some() {
                1 << 10
            } else {
                1 << 13
            }
        }
        _ if !event.starts_with("MESSAGE_") => 1,
        _ if guild.is_some() => 1 << 9 | MESSAGE_CONTENT,
        _ => 1 << 12,
    }
}

impl World {
    pub fn emit(&mut self, guild: Option<Id>, name: &str, data: &Value) {
        let intent = intent_for(name, guild);
        for session in self.sessions.iter_mut().filter(|_| !self.muted_events.contains(name)) {
            if session.serves(guild) && session.intents & intent == intent {
                session.dispatch(name, data);
            }
        }
    }

    /// From now on, events of this name are too late to matter.
    pub fn withhold(&mut self, event: &'static str) {
        self.muted_events.insert(event);
    }

    pub fn release(&mut self, event: &'static str) {
        self.muted_events.remove(event);
    }

    fn end_connections(&mut self, last: Option<Frame>) {
        for line in self.sessions.iter_mut().filter_map(|session| session.line.take()) {
            let _ = line.send(last.clone());
        }
    }

    pub fn cut_connections(&mut self) {
        self.end_connections(None);
    }

    pub fn close_connections(&mut self, code: u16) {
        self.end_connections(close(code));
    }

    pub fn ask_to_reconnect(&mut self) {
        self.end_connections(operation(7, Value::Null));
    }

    /// The bot has to identify anew, and nothing is replayed.
    pub fn invalidate_sessions(&mut self) {
        self.end_connections(operation(9, false.into()));
        self.sessions.clear();
    }

    fn session_on(&self, line: &Line) -> Option<usize> {
        self.sessions.iter().position(|it| it.line.as_ref().is_some_and(|it| it.same_channel(line)))
    }

    /// Fails with the code to close with.
    fn receive(&mut self, line: &Line, text: &str) -> Result<(), u16> {
        let payload: Value =
            serde_json::from_str(text).ok().filter(|_| text.len() <= 4_096).ok_or(4002u16)?;
        let data = &payload["d"];
        let is_ours = data["token"].as_str().map(|it| it.trim_start_matches("Bot ")) == Some(TOKEN);
        match payload["op"].as_u64() {
            Some(1) => drop(line.send(operation(11, Value::Null))),
            Some(2 | 6) if self.session_on(line).is_some() => return Err(4005),
            Some(2 | 6) if !is_ours => return Err(4004),
            Some(2) => self.identify(line, data)?,
            Some(6) => self.resume(line, data)?,
            Some(8) => self.send_members(line, data)?,
            _ => return Err(4001),
        }
        Ok(())
    }

    fn identify(&mut self, line: &Line, data: &Value) -> Result<(), u16> {
        let shard =
            (data["shard"][0].as_u64().unwrap_or(0), data["shard"][1].as_u64().unwrap_or(1));
        let intents = data["intents"].as_u64().ok_or(4013u16)?;
        let barred =
            MEMBERS_AND_PRESENCES | if self.has_content_intent { 0 } else { MESSAGE_CONTENT };
        match () {
            () if shard.0 >= shard.1 => return Err(4010),
            () if intents & barred != 0 => return Err(4014),
            // The token has been reset.
            () if self.identifies_left == 0 => return Err(4004),
            () => self.identifies_left -= 1,
        }
        self.identifies.push((shard.0, Instant::now()));
        let (id, line) = (self.next_id().to_string(), Some(line.clone()));
        let mut session = Session { id, shard, intents, sequence: 0, sent: VecDeque::new(), line };
        let guilds: Vec<Id> =
            self.guilds.keys().copied().filter(|id| session.serves(Some(*id))).collect();
        let ready = json!({
            "v": 10,
            "user": self.user_json(BOT),
            "guilds": Vec::from_iter(guilds.iter().map(|id| json!({"id": id.to_string(), "unavailable": true}))),
            "session_id": session.id,
            "resume_gateway_url": format!("ws://{}/gateway", self.origin),
            "application": {"id": APPLICATION.to_string()},
        });
        session.dispatch("READY", &ready);
        guilds.iter().for_each(|id| session.dispatch("GUILD_CREATE", &self.guild_json(*id)));
        self.sessions.retain(|it| it.line.is_some() || it.shard != shard);
        self.sessions.push(session);
        Ok(())
    }

    /// Without the Members intent, only a lookup by id is answered.
    fn send_members(&mut self, line: &Line, data: &Value) -> Result<(), u16> {
        let session = self.session_on(line).ok_or(4003u16)?;
        let id = |value: &Value| value.as_str()?.parse::<Id>().ok();
        let guild = id(&data["guild_id"]).ok_or(4002u16)?;
        let users = data["user_ids"].as_array().filter(|it| it.len() <= 100).ok_or(4002u16)?;
        let (found, not_found): (Vec<_>, Vec<_>) = users
            .iter()
            .filter_map(id)
            .partition(|user| self.guilds[&guild].members.contains_key(user));
        let chunk = json!({
            "guild_id": data["guild_id"],
            "members": Vec::from_iter(found.iter().map(|user| self.whole_member_json(guild, *user))),
            "not_found": Vec::from_iter(not_found.iter().map(Id::to_string)),
            "chunk_index": 0,
            "chunk_count": 1,
            "nonce": data["nonce"],
        });
        if !self.muted_events.contains("GUILD_MEMBERS_CHUNK") {
            self.sessions[session].dispatch("GUILD_MEMBERS_CHUNK", &chunk);
        }
        Ok(())
    }

    fn resume(&mut self, line: &Line, data: &Value) -> Result<(), u16> {
        let Some(session) = self.sessions.iter_mut().find(|it| data["session_id"] == it.id) else {
            let _ = line.send(operation(9, false.into()));
            return Ok(());
        };
        let missed = data["seq"].as_u64().and_then(|seen| session.sequence.checked_sub(seen));
        let first = missed
            .and_then(|missed| session.sent.len().checked_sub(missed as usize))
            .ok_or(4007u16)?;
        for frame in session.sent.range(first..) {
            let _ = line.send(Some(Frame::Text(frame.clone())));
        }
        session.line = Some(line.clone());
        session.dispatch("RESUMED", &json!({}));
        self.resumes += 1;
        Ok(())
    }
}

pub(super) async fn connect(
    State(shared): State<Arc<Shared>>,
    RawQuery(query): RawQuery,
    upgrade: WebSocketUpgrade,
) -> Response {
    let is_current = query.is_some_and(|query| query.split('&').any(|it| it == "v=10"));
    upgrade.on_upgrade(move |socket| converse(shared, socket, is_current))
}

async fn converse(shared: Arc<Shared>, mut socket: WebSocket, is_current: bool) {
    let (line, mut outgoing) = unbounded_channel();
    shared.world.lock().connections += 1;
    let hello = operation(10, json!({"heartbeat_interval": 41_250}));
    let _ = line.send(if is_current { hello } else { close(4012) });
    let mut ends_session = false;
    loop {
        tokio::select! {
            frame = outgoing.recv() => {
                let Some(frame) = frame.flatten() else { break };
                if socket.send(frame).await.is_err() {
                    break;
                }
            }
            frame = socket.recv() => match frame {
                Some(Ok(Frame::Text(text))) => {
                    if let Err(code) = shared.world.lock().receive(&line, &text) {
                        let _ = line.send(close(code));
                    }
                    shared.changed.notify_waiters();
                }
                Some(Ok(Frame::Close(frame))) => ends_session = frame.is_some_and(|it| it.code <= 1001),
                Some(Ok(_)) => {}
                _ => break,
            },
        }
    }
    let mut world = shared.world.lock();
    match world.session_on(&line) {
        Some(index) if ends_session => drop(world.sessions.remove(index)),
        Some(index) => world.sessions[index].line = None,
        None => {}
    }
    shared.changed.notify_waiters();
}
