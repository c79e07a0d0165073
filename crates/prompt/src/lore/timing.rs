//! Sticky, cooldown and delay, counted in messages from the clock that the latest reply carries.

use std::sync::Arc;

use tabane_domain::{LoreClock, LoreEntry, Message};

/// Where an entry stands in time. Each number is of the further messages that this lasts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Free,
    Delayed(usize),
    Sticky(usize),
    CoolingDown(usize),
}

/// The clock for a turn that follows `messages`, which are oldest first.
pub fn clock_after(messages: &[Arc<Message>]) -> LoreClock {
    let latest = messages.iter().rposition(|message| message.lore_clock.is_some());
    let since = &messages[latest.unwrap_or(0)..];
    let earlier = since.first().and_then(|reply| reply.lore_clock.as_deref());
    let earlier = earlier.cloned().unwrap_or_default();
    // A long reply is posted in several messages, and counts as one.
    let count = since.chunk_by(|a, b| a.persona().is_some() && a.speaker == b.speaker).count();
    LoreClock { length: earlier.length.saturating_add(count), ..earlier }
}

pub(super) fn phase(entry: &LoreEntry, clock: &LoreClock) -> Phase {
    let elapsed = clock.fired_at.get(&entry.id).map(|&at| clock.length.saturating_sub(at));
    match elapsed {
        _ if clock.length < entry.delay => Phase::Delayed(entry.delay - clock.length),
        Some(elapsed @ 1..) if elapsed <= entry.sticky => Phase::Sticky(entry.sticky - elapsed),
        Some(elapsed @ 1..) if elapsed <= entry.timer() => {
            Phase::CoolingDown(entry.timer() - elapsed + 1)
        }
        _ => Phase::Free,
    }
}
