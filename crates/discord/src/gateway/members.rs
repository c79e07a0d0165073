//! Asks the gateway for the nicknames and roles that fetched messages lack. For up to 100 accounts
//! by id, that needs no privileged intent.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use tabane_domain::{ServerId, UserId};
use tokio::sync::oneshot;
use twilight_gateway::{MessageSender, ShardId};

use super::shards;
use crate::cache::Cache;
use crate::listed::Listed;
use crate::wire;

const REQUEST_MEMBERS: u8 = 8;
const MAX_ACCOUNTS: usize = 100;
/// A channel's first turn waits for the answer, and can do without it.
const TIMEOUT: Duration = Duration::from_millis(750);
/// A connection may send 120 events a minute, heartbeats included.
const REQUESTS_PER_MINUTE: usize = 100;

#[derive(Default)]
pub struct MemberLookup(Mutex<State>);

#[derive(Default)]
struct State {
    connections: HashMap<ShardId, Line>,
    /// By nonce.
    waiting: HashMap<String, oneshot::Sender<()>>,
    requests: u64,
}

struct Line {
    sender: MessageSender,
    sent_at: VecDeque<Instant>,
}

#[derive(Deserialize)]
pub struct Chunk {
    guild_id: ServerId,
    members: Listed<wire::Member>,
    #[serde(default)]
    not_found: Listed<UserId>,
    nonce: Option<String>,
}

impl MemberLookup {
    /// `None` once the shard's connection has ended.
    pub fn connect(&self, shard: ShardId, sender: Option<MessageSender>) {
        let connections = &mut self.0.lock().connections;
        match sender {
            Some(sender) => connections.insert(shard, Line { sender, sent_at: VecDeque::new() }),
            None => connections.remove(&shard),
        };
    }

    /// Has the cache learn of a page's people, as far as that can be done quickly.
    pub async fn look_up(&self, cache: &Cache, server: ServerId, page: &[wire::Message]) {
        let said = page.iter().filter(|message| message.webhook_id.is_none());
        let people = said.flat_map(|message| message.author.iter().chain(&message.mentions));
        let unknown = people.filter(|user| !user.bot && !cache.has_asked_about(server, user.id));
        let unknown: BTreeSet<_> = unknown.map(|user| user.id.to_string()).collect();
        if !unknown.is_empty()
            && cache.read(server, |_| ()).is_some()
            && let Some(answered) =
                self.request(server, unknown.into_iter().take(MAX_ACCOUNTS).collect())
        {
            let _ = tokio::time::timeout(TIMEOUT, answered).await;
        }
    }

    fn request(&self, server: ServerId, users: Vec<String>) -> Option<oneshot::Receiver<()>> {
        let State { connections, waiting, requests } = &mut *self.0.lock();
        let serves = |shard: &ShardId| shards::of_server(server, shard.total()) == shard.number();
        let (_, line) = connections.iter_mut().find(|(shard, _)| serves(shard))?;
        line.sent_at.retain(|sent| sent.elapsed() < Duration::from_secs(60));
        if line.sent_at.len() >= REQUESTS_PER_MINUTE {
            return None;
        }
        *requests += 1;
        let nonce = requests.to_string();
        let data = json!({"guild_id": server.to_string(), "user_ids": users, "nonce": nonce});
        line.sender.send(json!({"op": REQUEST_MEMBERS, "d": data}).to_string()).ok()?;
        line.sent_at.push_back(Instant::now());
        let (answer, answered) = oneshot::channel();
        waiting.retain(|_, answer| !answer.is_closed());
        waiting.insert(nonce, answer);
        Some(answered)
    }

    pub fn take_in(&self, cache: &Cache, Chunk { guild_id, members, not_found, nonce }: Chunk) {
        for member in &members.items {
            if let Some(user) = &member.user {
                cache.note_roles(guild_id, user.id, member);
                cache.account(guild_id, user, Some(member));
            }
        }
        not_found.items.into_iter().for_each(|user| cache.note_absence(guild_id, user));
        if let Some(answer) = nonce.and_then(|nonce| self.0.lock().waiting.remove(&nonce)) {
            let _ = answer.send(());
        }
    }
}
