//! A persona's summary of this channel, and its other conversations of the last day.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::{Question, Veil};
use crate::domain::{Capability, ChannelId, Message, MessageId, ShortTerm};
use crate::engine::Result;
use crate::engine::rooms::Window;
use crate::prompt::Elsewhere;

const OTHER_CHANNELS: usize = 3;
const LAST_MESSAGES: usize = 4;
const RECENT: SignedDuration = SignedDuration::from_hours(24);
/// The summary is stale once this many messages have followed it.
const STALE_AFTER: usize = 20;

/// As read, before anything is veiled.
pub(super) struct Glimpses {
    is_on: bool,
    here: Option<ShortTerm>,
    elsewhere: Vec<(ShortTerm, Window)>,
}

#[derive(Default)]
pub(super) struct Shown {
    pub summary: Option<String>,
    pub is_summary_due: bool,
    pub elsewhere: Vec<Elsewhere>,
}

pub(super) async fn read(
    question: &Question<'_>,
    audible: &[ChannelId],
    now: Timestamp,
) -> Result<Glimpses> {
    let Question { engine, site, ask, .. } = *question;
    let is_on = site.allows(Capability::ShortTermMemory);
    let among = if is_on { audible } else { &[] };
    let (at, since) = ((site.server.id, site.place.id), MessageId::first_at(now - RECENT));
    let mut glimpses = Glimpses { is_on, here: None, elsewhere: Vec::new() };
    for entry in engine.store().short_terms(at, ask.persona, among, since, OTHER_CHANNELS).await? {
        if entry.channel == site.place.id {
            glimpses.here = Some(entry);
            continue;
        }
        // Some of them may turn out to be veiled.
        let count = LAST_MESSAGES * 2;
        let messages = match engine.0.rooms.windows.peek_end(entry.channel, count) {
            Some(held) => held,
            None => {
                let stored =
                    engine.store().messages_before(entry.channel, MessageId(i64::MAX), count);
                stored.await?.into_iter().map(Arc::new).collect()
            }
        };
        glimpses.elsewhere.push((entry, messages));
    }
    Ok(glimpses)
}

impl Glimpses {
    pub fn messages(&self) -> impl Iterator<Item = &Arc<Message>> {
        self.elsewhere.iter().flat_map(|(_, messages)| messages)
    }

    pub fn window_start(&self) -> MessageId {
        self.here.as_ref().map(|entry| entry.window_start).unwrap_or_default()
    }

    pub fn show(&self, veil: &Veil, window: &Window) -> Shown {
        if !self.is_on {
            return Shown::default();
        }
        let state = &veil.site.records.state;
        let summary =
            |entry: &ShortTerm| entry.summary_after(state.cut(entry.channel)).map(str::to_owned);
        let elsewhere = self.elsewhere.iter().map(|(entry, messages)| {
            let shown: Vec<_> =
                messages.iter().filter(|message| veil.shows(message)).cloned().collect();
            let messages = shown[shown.len().saturating_sub(LAST_MESSAGES)..].to_vec();
            Elsewhere { channel: entry.channel, summary: summary(entry), messages }
        });
        let own = self.here.as_ref().and_then(summary);
        let written = self.here.as_ref().map(|entry| entry.summarised_at).unwrap_or_default();
        let since = window.iter().filter(|message| message.id > written).count();
        Shown {
            is_summary_due: own.is_none() || since >= STALE_AFTER,
            summary: own,
            elsewhere: elsewhere.collect(),
        }
    }
}
