//! The last few turns of each channel, for snapshots and the inspector.
//!
//! A turn is held in memory while it runs, and written when it ends, unless something in it was
//! deleted meanwhile. With retention 0, or a hidden person in it, it stays in memory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Engine, Result};
use crate::domain::{
    ChannelId, Failure, MessageId, Money, Prices, ServerId, ToolCall, ToolResult, TurnId, Usage,
    UserId,
};
use crate::prompt::Report;
use crate::store::{KEPT_PER_CHANNEL, Kept, KeptEntry, Tx};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);
const MOST_IN_MEMORY: usize = 500;
const REMEMBERED_DROPS: usize = 5_000;

#[derive(Clone, Debug)]
pub struct KeptTurn {
    pub entry: KeptEntry,
    /// The last request of the turn, byte for byte.
    pub request: Bytes,
    pub record: TurnRecord,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnRecord {
    pub model: String,
    pub persona: String,
    pub report: Arc<Report>,
    pub tool_uses: Vec<ToolUse>,
    /// Of all its rounds.
    pub usage: Usage,
    pub prices: Option<Prices>,
    pub cost: Option<Money>,
    /// The channels that it drew on, so that a snapshot can apply today's permissions.
    pub sources: Vec<ChannelId>,
    /// The hidden person whose turn it was.
    pub private_to: Option<UserId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolUse {
    pub call: ToolCall,
    pub result: ToolResult,
}

#[derive(Default)]
pub(super) struct Unwritten {
    turns: Mutex<BTreeMap<TurnId, (KeptTurn, Vec<i64>)>>,
    /// The ids dropped lately, for a turn that had read them but not yet begun.
    dropped: Mutex<VecDeque<(Instant, i64)>>,
}

impl Unwritten {
    /// `holds` are the ids of its server, channels, people and messages, read after `read_at`.
    pub fn begin(&self, turn: KeptTurn, holds: Vec<i64>, read_at: Instant) {
        let dropped = self.dropped.lock();
        if dropped
            .iter()
            .rev()
            .take_while(|(at, _)| *at >= read_at)
            .any(|(_, id)| holds.contains(id))
        {
            return;
        }
        let mut turns = self.turns.lock();
        let channel = turn.entry.channel;
        turns.insert(turn.entry.id, (turn, holds));
        let mut here =
            turns.values().rev().map(|(turn, _)| turn.entry).filter(|it| it.channel == channel);
        if let Some(oldest) = here.nth(KEPT_PER_CHANNEL) {
            turns.remove(&oldest.id);
        } else if turns.len() > MOST_IN_MEMORY {
            turns.pop_first();
        }
    }

    pub fn update(&self, id: TurnId, change: impl FnOnce(&mut KeptTurn, &mut Vec<i64>)) {
        if let Some((turn, holds)) = self.turns.lock().get_mut(&id) {
            change(turn, holds);
        }
    }

    pub fn drop_holding(&self, ids: &[i64]) {
        let mut dropped = self.dropped.lock();
        dropped.extend(ids.iter().map(|&id| (Instant::now(), id)));
        let excess = dropped.len().saturating_sub(REMEMBERED_DROPS);
        dropped.drain(..excess);
        self.turns.lock().retain(|_, (_, holds)| !holds.iter().any(|id| ids.contains(id)));
    }

    pub fn drop_expired(&self) {
        self.turns.lock().retain(|&id, _| id > oldest_kept());
    }

    /// Call [`Self::forget`] once the transaction is committed.
    pub async fn write(&self, id: TurnId, tx: &mut Tx) -> Result<()> {
        let Some((turn, holds)) = self.turns.lock().get(&id).cloned() else { return Ok(()) };
        let record = serde_json::to_string(&turn.record).map_err(Failure::fault)?;
        tx.keep(&Kept { entry: turn.entry, holds, record, request: turn.request }).await
    }

    pub fn forget(&self, id: TurnId) {
        self.turns.lock().remove(&id);
    }
}

fn oldest_kept() -> TurnId {
    TurnId(MessageId::first_at(Timestamp::now() - KEPT_FOR).0)
}

impl Engine {
    /// A server's kept turns, newest first.
    pub async fn kept_entries(&self, server: ServerId) -> Result<Vec<KeptEntry>> {
        let since = oldest_kept();
        let mut entries: Vec<_> = {
            let unwritten = self.0.unwritten_turns.turns.lock();
            unwritten
                .range(since..)
                .map(|(_, it)| it.0.entry)
                .filter(|it| it.server == server)
                .collect()
        };
        entries.extend(self.store().kept_entries(server, since).await?);
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.id));
        entries.dedup();
        Ok(entries)
    }

    pub async fn kept_turn(&self, entry: KeptEntry) -> Result<Option<KeptTurn>> {
        if let Some((turn, _)) = self.0.unwritten_turns.turns.lock().get(&entry.id) {
            return Ok(Some(turn.clone()));
        }
        let Some((record, request)) = self.store().kept(entry.id).await? else { return Ok(None) };
        let record = serde_json::from_str(&record).ok();
        Ok(record.map(|record| KeptTurn { entry, request: request.into(), record }))
    }
}
