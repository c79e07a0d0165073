//! The last few turns of each channel, for snapshots and the inspector.
//!
//! A turn is held in memory while it runs, and written when it ends, unless something in it was
//! deleted meanwhile. With retention 0, or a hidden person in it, it stays in memory.

mod status;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use jiff::SignedDuration;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabane_domain::{
    Capability, ChannelId, Failure, MessageId, Money, Origin, Phrase, Prices, Provenance, ServerId,
    ToolCall, ToolResult, TurnId, Usage, UserId,
};
use tabane_prompt::Report;
use tabane_store::{LOGGED_TURNS_PER_CHANNEL, Spent, Store, TurnLogEntry, TurnLogRow, Tx};

use crate::Result;
use crate::clock::Clock;

pub(crate) use status::Progress;
pub use status::{Status, StatusText, TurnState};

const HELD_FOR: SignedDuration = SignedDuration::from_hours(24);
const MAX_IN_MEMORY: usize = 500;
const REMEMBERED_DROPS: usize = 5_000;

#[derive(Clone, Debug)]
pub struct LoggedTurn {
    pub entry: TurnLogEntry,
    /// The last request of the turn, byte for byte.
    pub request: Bytes,
    pub record: TurnRecord,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnRecord {
    pub model: String,
    pub persona: String,
    pub status: Status,
    pub report: Arc<Report>,
    /// The gates that were off.
    pub switched_off: BTreeSet<Capability>,
    pub tool_uses: Vec<ToolUse>,
    /// The usage of all its rounds.
    pub usage: Usage,
    /// The provider did not report all of that usage.
    pub is_estimated: bool,
    pub prices: Option<Prices>,
    pub is_price_assumed: bool,
    pub cost: Option<Money>,
    /// The channels that it drew on, so that a snapshot can apply today's permissions.
    pub sources: Vec<ChannelId>,
    /// The hidden person whose turn it was.
    pub private_to: Option<UserId>,
    /// In a channel that hides its past, the one person whose conversation it holds.
    pub limited_to: Option<UserId>,
}

impl TurnRecord {
    pub(crate) fn add_spent(&mut self, spent: Spent) {
        if spent.calls > 0 {
            self.status.reach(Progress::Received);
            self.usage += spent.usage;
            self.is_estimated |= spent.estimated > 0;
            self.cost = (spent.unpriced == 0).then(|| spent.cost + self.cost.unwrap_or_default());
        }
    }

    /// Takes over what the tries before a new start have used.
    fn follow(&mut self, earlier: Self) {
        (self.status, self.usage, self.cost) = (earlier.status, earlier.usage, earlier.cost);
        self.is_estimated = earlier.is_estimated;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolUse {
    pub call: ToolCall,
    pub result: ToolResult,
}

pub struct TurnLog {
    store: Store,
    clock: Clock,
    /// The turns that have not been written to the store.
    pending: Mutex<BTreeMap<TurnId, (LoggedTurn, Provenance)>>,
    /// What was removed lately, for a turn that had read it but not yet begun.
    removed: Mutex<VecDeque<(Instant, Origin)>>,
}

impl TurnLog {
    pub(crate) fn new(store: Store, clock: Clock) -> Self {
        Self { store, clock, pending: Mutex::default(), removed: Mutex::default() }
    }

    /// Starts a turn's entry. `provenance` is that of its prompt, all of which was read after
    /// `read_at`.
    pub(crate) fn begin(&self, mut turn: LoggedTurn, mut provenance: Provenance, read_at: Instant) {
        let TurnLogEntry { id, server, channel, .. } = turn.entry;
        turn.record.sources = provenance.channels().collect();
        provenance.add(Origin::Server(server));
        provenance.add(Origin::Channel(channel));
        let removed = self.removed.lock();
        let mut since_read = removed.iter().rev().take_while(|(at, _)| *at >= read_at);
        if since_read.any(|(_, origin)| provenance.contains(origin)) {
            return;
        }
        let mut pending = self.pending.lock();
        if let Some((earlier, _)) = pending.remove(&id) {
            turn.record.follow(earlier.record);
        }
        pending.insert(id, (turn, provenance));
        if pending.len() > MAX_IN_MEMORY {
            pending.pop_first();
        }
    }

    /// Notes how a turn has ended. As in the store, it takes a place only from one of its own kind:
    /// received by a model, or not.
    pub(crate) fn end(&self, id: TurnId, state: TurnState, problem: Option<&Phrase>) {
        let mut pending = self.pending.lock();
        let Some((turn, _)) = pending.get_mut(&id) else { return };
        turn.record.status.end(state, problem);
        let kind = |it: &LoggedTurn| (it.entry.channel, it.record.status.was_received());
        let own = kind(turn);
        let turns = pending.values().rev().map(|(turn, _)| turn);
        let mut alike = turns.filter(|it| kind(it) == own && !it.record.status.is_running());
        if let Some(oldest) = alike.nth(LOGGED_TURNS_PER_CHANNEL).map(|it| it.entry.id) {
            pending.remove(&oldest);
        }
    }

    pub(crate) fn update(&self, id: TurnId, change: impl FnOnce(&mut LoggedTurn)) {
        if let Some((turn, _)) = self.pending.lock().get_mut(&id) {
            change(turn);
        }
    }

    /// Adds a tool call to a turn's entry. `provenance` is that of the tool's result.
    pub(crate) fn add_tool_use(&self, id: TurnId, tool_use: ToolUse, provenance: &Provenance) {
        if let Some((turn, own)) = self.pending.lock().get_mut(&id) {
            turn.record.tool_uses.push(tool_use);
            turn.record.sources.extend(provenance.channels());
            provenance.origins().for_each(|origin| own.add(origin));
        }
    }

    /// Drops the turns in memory that drew on any of these. The store drops its own.
    pub fn drop_from(&self, origins: &[Origin]) {
        let mut removed = self.removed.lock();
        removed.extend(origins.iter().map(|&origin| (Instant::now(), origin)));
        let excess = removed.len().saturating_sub(REMEMBERED_DROPS);
        removed.drain(..excess);
        self.pending
            .lock()
            .retain(|_, (_, provenance)| !origins.iter().any(|it| provenance.contains(it)));
    }

    /// Drops the turns that drew on someone or are in these servers, in every process. It comes
    /// last in the transaction that removes their words, since it voids what began before now.
    pub async fn withdraw(&self, tx: &mut Tx, person: UserId, servers: &[ServerId]) -> Result<()> {
        let servers = servers.iter().copied().map(Origin::Server);
        let origins: Vec<_> = servers.chain([Origin::Person(person)]).collect();
        for &origin in &origins {
            tx.void_turn_logs(origin, TurnId(self.clock.fresh_id().0)).await?;
        }
        self.drop_from(&origins);
        Ok(())
    }

    /// Drops the turns in memory that [`Self::withdraw`] has voided in another process.
    pub(crate) async fn drop_withdrawn(&self) -> Result<()> {
        if !self.pending.lock().is_empty() {
            let withdrawals = self.store.withdrawals().await?;
            self.pending.lock().retain(|&id, (_, provenance)| !withdrawals.void(id, provenance));
        }
        Ok(())
    }

    pub(crate) fn drop_expired(&self) {
        let oldest = self.oldest();
        self.pending.lock().retain(|&id, _| id > oldest);
    }

    /// Writes a turn's entry. Call [`Self::mark_written`] once the transaction is committed.
    pub(crate) async fn write(&self, id: TurnId, tx: &mut Tx) -> Result<()> {
        let Some((turn, provenance)) = self.pending.lock().get(&id).cloned() else { return Ok(()) };
        let record = serde_json::to_string(&turn.record).map_err(Failure::fault)?;
        let LoggedTurn { entry, request, .. } = turn;
        let was_received = turn.record.status.was_received();
        tx.log_turn(&TurnLogRow { entry, provenance, record, request, was_received }).await
    }

    pub(crate) fn mark_written(&self, id: TurnId) {
        self.pending.lock().remove(&id);
    }

    /// A server's logged turns, newest first.
    pub async fn entries(&self, server: ServerId) -> Result<Vec<TurnLogEntry>> {
        self.drop_withdrawn().await?;
        let since = self.oldest();
        let mut entries: Vec<_> =
            self.pending.lock().range(since..).map(|(_, it)| it.0.entry).collect();
        entries.retain(|it| it.server == server);
        entries.extend(self.store.turn_log_entries(server, since).await?);
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.id));
        entries.dedup();
        Ok(entries)
    }

    pub async fn turn(&self, entry: TurnLogEntry) -> Result<Option<LoggedTurn>> {
        if let Some((turn, _)) = self.pending.lock().get(&entry.id) {
            return Ok(Some(turn.clone()));
        }
        let Some((record, request)) = self.store.logged_turn(entry.id).await? else {
            return Ok(None);
        };
        let record = serde_json::from_str(&record).ok();
        Ok(record.map(|record| LoggedTurn { entry, request: request.into(), record }))
    }

    fn oldest(&self) -> TurnId {
        TurnId(MessageId::first_at(self.clock.now() - HELD_FOR).0)
    }
}
