//! One WebSocket connection to the gateway, from its opening to its end.
//!
//! twilight does the handshake and the heartbeats. Left to itself it would also reconnect, at once
//! and without counting identifies, so each connection gets a shard of its own.

use std::time::Duration;

use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::value::RawValue;
use tabane_domain::{Phrase, UserId, phrase, refuse};
use tokio::sync::oneshot;
use twilight_gateway::error::ReceiveMessageErrorType;
use twilight_gateway::queue::Queue;
use twilight_gateway::{
    CloseFrame, Config, ConfigBuilder, Intents, Message, MessageSender, Session, Shard, ShardId,
    ShardState,
};
use url::Url;

use crate::Application;

const INTENTS: Intents = Intents::GUILDS
    .union(Intents::GUILD_EMOJIS_AND_STICKERS)
    .union(Intents::GUILD_WEBHOOKS)
    .union(Intents::GUILD_MESSAGES)
    .union(Intents::DIRECT_MESSAGES)
    .union(Intents::GUILD_MESSAGE_REACTIONS)
    .union(Intents::DIRECT_MESSAGE_REACTIONS)
    .union(Intents::MESSAGE_CONTENT);
const HELLO: u8 = 10;
/// What the WebSocket standard calls a close that has no code.
const NO_CODE: u16 = 1005;
/// REST calls follow these, but twilight's WebSocket does not.
const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];
/// How long the gateway may take to say hello. Until the first heartbeat is due, nothing else would
/// notice its silence.
const HELLO_TIMEOUT: Duration = Duration::from_secs(30);
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(1);

/// An identify queue that never waits: whoever opens a connection has already waited their turn.
#[derive(Clone, Debug)]
struct NoQueue;

impl Queue for NoQueue {
    fn enqueue(&self, _shard: u32) -> oneshot::Receiver<()> {
        let (go, wait) = oneshot::channel();
        let _ = go.send(());
        wait
    }
}

pub struct Dialer {
    config: Config<NoQueue>,
    application: UserId,
}

pub struct Resumption {
    session: Session,
    url: Option<String>,
}

pub enum End {
    /// The connection was lost. Holds what it takes to resume, if the session lives on.
    Dropped(Option<Resumption>),
    /// The connection ended for a reason that another try would meet again.
    Fatal(Phrase),
}

pub struct Connection {
    shard: Shard<NoQueue>,
    application: UserId,
    /// Why it ended, where that is known.
    cause: Option<String>,
}

#[derive(Deserialize)]
struct Frame<'a> {
    op: u8,
    t: Option<&'a str>,
    #[serde(borrow)]
    d: Option<&'a RawValue>,
}

impl Dialer {
    pub fn new(application: &Application, url: &str) -> Result<Self, Phrase> {
        let Some(url) = address(url) else {
            refuse!("discord-unreachable", reason = format!("no gateway at {url}"));
        };
        let config = ConfigBuilder::new(application.rest.token().to_owned(), INTENTS);
        Ok(Self {
            config: config.proxy_url(url).queue(NoQueue).build(),
            application: application.id,
        })
    }

    /// Opens a connection, which identifies unless it is given a session to resume.
    pub fn dial(&self, shard: ShardId, resumption: Option<Resumption>) -> Connection {
        let mut config = ConfigBuilder::from(self.config.clone());
        if let Some(Resumption { session, url }) = resumption {
            config = config.session(session);
            if let Some(url) = url {
                config = config.resume_url(url);
            }
        }
        Connection {
            shard: Shard::with_config(shard, config.build()),
            application: self.application,
            cause: None,
        }
    }
}

impl Connection {
    pub fn sender(&self) -> MessageSender {
        self.shard.sender()
    }

    /// Hands over each event's name and JSON until the connection ends.
    pub async fn listen(&mut self, mut on_event: impl FnMut(&str, &str)) -> End {
        let mut is_greeted = false;
        loop {
            let next = match is_greeted {
                true => self.shard.next().await,
                false => {
                    tokio::time::timeout(HELLO_TIMEOUT, self.shard.next()).await.unwrap_or(None)
                }
            };
            let text = match next {
                Some(Ok(Message::Text(text))) => text,
                Some(Ok(Message::Close(frame))) => {
                    let code = frame.map(|it| it.code);
                    self.cause = Some(format!("closed with code {}", code.unwrap_or(NO_CODE)));
                    return self.closed(code);
                }
                Some(Err(error)) if matches!(error.kind(), ReceiveMessageErrorType::Reconnect) => {
                    self.cause = Some(tabane_net::root_cause(&error));
                    return self.closed(None);
                }
                // The error is not logged, since twilight's words quote the event, with its text.
                Some(Err(_)) if !self.is_over() => {
                    tracing::warn!("the gateway sent something unreadable");
                    continue;
                }
                Some(Err(_)) | None => return self.closed(None),
            };
            match serde_json::from_str(&text) {
                Ok(Frame { t: Some(name), d, .. }) => on_event(name, d.map_or("{}", RawValue::get)),
                // A second hello means that twilight has found the socket closed and opened
                // another.
                Ok(Frame { op: HELLO, .. }) if is_greeted => return self.closed(None),
                Ok(Frame { op: HELLO, .. }) => is_greeted = true,
                _ if self.is_over() => return self.closed(None),
                _ => {}
            }
        }
    }

    /// Why the connection never became ready, and what to look at.
    pub fn problem(&self) -> Phrase {
        let reason = self.cause.as_ref().map_or(phrase!("discord-gateway-silent"), |cause| {
            phrase!("discord-gateway-failed", cause = cause)
        });
        let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        match PROXY_VARIABLES.into_iter().find(is_set) {
            Some(name) => phrase!("discord-gateway-no-proxy", reason = reason, variable = name),
            None => phrase!("discord-gateway-unreachable", reason = reason),
        }
    }

    /// Ends the session, so that the bot shows as offline at once.
    pub async fn hang_up(mut self) {
        if self.is_over() {
            return;
        }
        self.shard.close(CloseFrame::NORMAL);
        let closed = async { while let Some(Ok(Message::Text(_))) = self.shard.next().await {} };
        let _ = tokio::time::timeout(GOODBYE_TIMEOUT, closed).await;
    }

    fn is_over(&self) -> bool {
        matches!(self.shard.state(), ShardState::Disconnected { .. } | ShardState::FatallyClosed)
    }

    fn closed(&self, code: Option<u16>) -> End {
        tracing::debug!(shard = self.shard.id().number(), code, "the gateway connection ended");
        match code {
            Some(4004) => End::Fatal(phrase!("discord-wrong-token")),
            Some(4014) => End::Fatal(phrase!("discord-missing-intent", id = self.application)),
            Some(4010 | 4011) => End::Fatal(phrase!("discord-wrong-shards")),
            Some(code @ (4012 | 4013)) => End::Fatal(phrase!("discord-outdated", code = code)),
            Some(4007 | 4009) => End::Dropped(None),
            _ => End::Dropped(self.shard.session().map(|session| Resumption {
                session: session.clone(),
                url: self.shard.resume_url().and_then(address),
            })),
        }
    }
}

/// A gateway's address as twilight needs it, which panics on any other.
fn address(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "ws" | "wss"))?;
    Some(format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')))
}
