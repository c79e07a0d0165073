//! A persona's summary of this channel, and its other conversations of the last day.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{Capability, Chapter, Message, MessageId, ShortTerm};
use tabane_prompt::OtherChannel;
use tabane_store::archive::Scope;

use super::GatherInput;
use super::filter::PrivacyFilter;
use crate::Result;
use crate::windows::Window;

const OTHER_CHANNELS: usize = 3;
const LAST_MESSAGES: usize = 4;
const RECENT: SignedDuration = SignedDuration::from_hours(24);
/// The summary is stale once this many messages have followed it.
const STALE_AFTER: usize = 20;

/// The short-term memories as read, before the privacy filter.
pub(super) struct ShortTerms {
    is_on: bool,
    own: Option<ShortTerm>,
    other_channels: Vec<(ShortTerm, Option<Chapter>, Window)>,
}

#[derive(Default)]
pub(super) struct Shown {
    pub summary: Option<String>,
    pub is_summary_due: bool,
    pub other_channels: Vec<OtherChannel>,
}

pub(super) async fn read(
    input: &GatherInput<'_>,
    scope: &Scope,
    now: Timestamp,
) -> Result<ShortTerms> {
    let GatherInput { gatherer, here, request, .. } = *input;
    let is_on = here.allows(Capability::ShortTermMemory) && !here.hides_past();
    let among: Vec<_> = scope.channels.keys().copied().filter(|_| is_on).collect();
    let (at, since) = ((here.server.id, here.channel.id), MessageId::first_at(now - RECENT));
    let mut read = ShortTerms { is_on, own: None, other_channels: Vec::new() };
    let entries = gatherer.store.short_terms(at, request.persona, &among, since, OTHER_CHANNELS);
    let entries = entries.await?;
    let behind = gatherer.retrieval.catch_up(here, entries.iter().map(|it| it.channel)).await;
    for entry in entries.into_iter().filter(|it| !behind.contains(&it.channel)) {
        if entry.channel == here.channel.id {
            read.own = Some(entry);
            continue;
        }
        // Twice as many messages are read as are shown, since the filter may hide some.
        let count = LAST_MESSAGES * 2;
        let messages = match gatherer.windows.peek_end(entry.channel, count) {
            Some(held) => held,
            None => {
                let stored =
                    gatherer.store.messages_before(entry.channel, MessageId(i64::MAX), count);
                stored.await?.into_iter().map(Arc::new).collect()
            }
        };
        let floor = scope.floor(entry.channel);
        let mut chapter = None;
        let has_summary =
            entry.summary_after(here.records.state.refreshed_at(entry.channel)).is_some();
        if here.allows(Capability::Notes) && !has_summary {
            let latest =
                gatherer.store.chapters_between(entry.channel, floor, MessageId(i64::MAX), 1);
            chapter = latest.await?.pop().filter(|it| scope.admits_chapter(it));
        }
        read.other_channels.push((entry, chapter, messages));
    }
    Ok(read)
}

impl ShortTerms {
    pub fn messages(&self) -> impl Iterator<Item = &Arc<Message>> {
        self.other_channels.iter().flat_map(|(_, _, messages)| messages)
    }

    pub fn window_start(&self) -> MessageId {
        self.own.as_ref().map(|entry| entry.window_start).unwrap_or_default()
    }

    pub fn show(&self, filter: &PrivacyFilter, window: &Window) -> Shown {
        if !self.is_on {
            return Shown::default();
        }
        let state = &filter.here.records.state;
        let summary = |entry: &ShortTerm| {
            entry.summary_after(state.refreshed_at(entry.channel)).map(str::to_owned)
        };
        let other_channels = self.other_channels.iter().map(|(entry, chapter, messages)| {
            let shown: Vec<_> =
                messages.iter().filter(|message| filter.shows(message)).cloned().collect();
            let messages = shown[shown.len().saturating_sub(LAST_MESSAGES)..].to_vec();
            OtherChannel {
                channel: entry.channel,
                summary: summary(entry),
                chapter: chapter.clone(),
                messages,
            }
        });
        let own = self.own.as_ref().and_then(summary);
        let written = self.own.as_ref().map(|entry| entry.summarised_at).unwrap_or_default();
        let since = window.iter().filter(|message| message.id > written).count();
        Shown {
            is_summary_due: own.is_none() || since >= STALE_AFTER,
            summary: own,
            other_channels: other_channels.collect(),
        }
    }
}
