//! Messages, and the summaries made of them.

use std::collections::BTreeMap;

use tabane_domain::{Capability, ChannelId, Message, ShortTerm};
use tabane_prompt::{BlockId, Source};
use tabane_search::matches;
use tabane_store::PrivacyChoices;

use super::{Inquiry, MAX_FINDINGS, Stored};
use crate::Result;
use crate::prelude::*;

/// How many matches are read in channels that may not be heard, of which few may be told of.
const UNHEARD_MATCHES: usize = 50;

impl Inquiry<'_> {
    pub(super) async fn messages(&self) -> Result<Vec<Stored>> {
        let (engine, here) = (self.cx.engine, self.here);
        let stored = here.records.state.channels.iter().filter(|(_, record)| record.is_stored);
        let (heard, unheard): (Vec<ChannelId>, Vec<_>) =
            stored.map(|(&id, _)| id).partition(|&channel| here.may_hear(channel));
        let mut found = Vec::new();
        for (channels, most) in [(heard, MAX_FINDINGS), (unheard, UNHEARD_MATCHES)] {
            found.extend(
                engine.retrieval().find(here, self.text, &channels, &[], most).await?.messages,
            );
        }
        let window = engine.channels().window(here.at()).await?;
        let held = window.iter().map(AsRef::as_ref).chain(self.scene.messages());
        let held = held.filter(|it: &&Message| matches(self.text, &it.said()));
        let all: BTreeMap<_, _> = found.iter().chain(held).map(|it| (it.id, it)).collect();
        let all: Vec<_> = all.into_values().rev().collect();
        let choices = engine.store().privacy_choices([], &all).await?;
        Ok(all.into_iter().filter_map(|it| self.message(it, &choices)).collect())
    }

    fn message(&self, message: &Message, choices: &PrivacyChoices) -> Option<Stored> {
        let (here, said) = (self.here, message.said());
        let is_own = message.person() == Some(self.cx.caller.account.id);
        if choices.is_removed(message) || choices.is_hidden(message.author.id) && !is_own {
            return None;
        }
        let is_here = message.channel == here.channel.id;
        let is_in_scene = self.scene.messages().any(|it| it.id == message.id);
        let unheard = self.unheard(message.channel).filter(|_| !(is_in_scene || is_here && is_own));
        if unheard.is_some() {
            let may_tell = is_own || self.may_tell_of(message.channel);
            return may_tell
                .then(|| self.found(phrase!("why-unheard-message"), &said).barred(unheard));
        }
        let day = here.settings().zone.time_zone().to_datetime(message.id.sent_at()).date();
        let what = phrase!(
            "why-message",
            name = &message.author.name,
            day = day.to_string(),
            channel = here.channel_name(message.channel)
        );
        let is_refreshed = message.id <= here.records.state.refreshed_at(message.channel);
        let place = match is_here {
            true => phrase!("why-outside-window", count = self.scene.history.len()),
            false => phrase!("why-said-elsewhere"),
        };
        let otherwise = if here.hides_past() {
            phrase!("why-nothing-recalled", place = place)
        } else if !here.allows(Capability::Recall) || here.settings().recall_tokens == 0 {
            phrase!("why-recall-off", place = place)
        } else if message.id < here.oldest_retained(self.scene.now) {
            phrase!("why-not-retained", place = place)
        } else if !here.is_stored() && is_here || choices.is_hidden(message.author.id) {
            phrase!("why-not-stored", place = place)
        } else {
            phrase!("why-ranked-low", place = place)
        };
        let blocks = &[BlockId::History, BlockId::ShortTerm, BlockId::Recall];
        let linked = Source::Linked(message.id);
        let report = &self.next.report;
        let is_linked = report.find(&linked).is_some() || report.find_dropped(&linked).is_some();
        let source = Source::Message(message.id);
        let source = if is_linked && report.find(&source).is_none() { linked } else { source };
        let stored = self.found(what, &said).piece_in(blocks, source);
        let stored = stored.barred(is_refreshed.then(|| phrase!("why-refreshed")));
        Some(stored.barred(self.blocked([message.author.id])).otherwise(otherwise))
    }

    pub(super) async fn summaries(&self) -> Result<Vec<Stored>> {
        let entries = self.cx.store().all_short_terms(self.here.server.id).await?;
        Ok(entries.iter().filter_map(|entry| self.summary(entry)).collect())
    }

    fn summary(&self, entry: &ShortTerm) -> Option<Stored> {
        let (here, channel, text) = (self.here, entry.channel, entry.summary.as_deref()?);
        if let Some(cause) = self.unheard(channel) {
            let stored = self.if_in(phrase!("why-unheard-summary"), text)?.barred(Some(cause));
            return self.may_tell_of(channel).then_some(stored);
        }
        let is_refreshed = entry.summary_after(here.records.state.refreshed_at(channel)).is_none();
        let stored =
            self.if_in(phrase!("why-summary", channel = here.channel_name(channel)), text)?;
        let stored = (stored.piece_in(&[BlockId::ShortTerm], Source::Summary(channel)))
            .barred(self.others_persona(Some(entry.persona)))
            .barred(self.gate(Capability::ShortTermMemory))
            .barred(is_refreshed.then(|| phrase!("why-refreshed")))
            .barred(here.hides_past().then(|| phrase!("why-past-hidden")));
        Some(stored.otherwise(phrase!("why-summary-not-recent")))
    }
}
