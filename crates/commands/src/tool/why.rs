//! `/tool prompt why`: whether a text is in the prompt, and if not, what keeps it out.

use std::collections::BTreeMap;

use tabane_domain::audience::may_surface;
use tabane_domain::{Capability, ChannelId, Document, LoreEntry, Memory, Message, Passage, text};
use tabane_engine::Plan;
use tabane_prompt::{BlockId, DropReason, Source};
use tabane_search::matches;
use tabane_store::PrivacyChoices;

use crate::Result;
use crate::prelude::*;

/// The most findings of each kind.
const MAX_FINDINGS: usize = 3;
const QUOTE_CHARS: usize = 100;

command! {
    "tool prompt why", Manager, Local, Why {
        text: String = text(500),
        persona: Option<String> = persona(),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Why::command()]
}

struct Inquiry<'a> {
    cx: &'a Cx<'a>,
    text: &'a str,
    next: Plan,
    /// The turn that would follow if the caller said the text.
    if_asked: Plan,
}

/// What was found, and the verdict on it.
type Finding = (Phrase, Phrase);

impl Run for Why {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let persona = cx.persona(self.persona.as_deref())?.id;
        let next = cx.engine.inspector().preview(cx.caller, persona, None, None).await?;
        let if_asked =
            cx.engine.inspector().preview(cx.caller, persona, Some(&self.text), None).await?;
        let findings = Inquiry { cx, text: &self.text, next, if_asked }.findings().await?;
        let lines = findings
            .into_iter()
            .map(|(what, verdict)| format!("{}\n  {}", cx.say(what), cx.say(verdict)));
        cx.list(phrase!("why-heading"), lines, phrase!("why-not-found"))
    }
}

impl Inquiry<'_> {
    async fn findings(&self) -> Result<Vec<Finding>> {
        let (engine, here) = (self.cx.engine, &self.cx.here);
        let (state, setup) = (&here.records.state, &here.records.setup);
        let stored =
            state.channels.iter().filter(|(_, record)| record.is_stored).map(|(&id, _)| id);
        let (heard, unheard): (Vec<_>, Vec<_>) =
            stored.partition(|&channel| here.may_hear(channel));
        let documents = setup
            .documents
            .iter()
            .filter(|it| it.reach.channel().is_none_or(|it| self.may_tell_of(it)));
        let documents: Vec<_> = documents.map(|document| document.id).collect();
        let found =
            engine.retrieval().find(here, self.text, &heard, &documents, MAX_FINDINGS).await?;
        let elsewhere = engine.retrieval().find(here, self.text, &unheard, &[], 50).await?.messages;

        let window = engine.channels().window(here.at()).await?;
        let in_window = window
            .iter()
            .map(AsRef::as_ref)
            .filter(|it: &&Message| it.texts().any(|text| matches(self.text, text)));
        let is_own = |message: &&Message| message.person() == Some(self.cx.caller.account.id);
        let elsewhere = elsewhere.iter().filter(|it| is_own(it) || self.may_tell_of(it.channel));
        let messages: BTreeMap<_, _> =
            in_window.chain(&found.messages).chain(elsewhere).map(|it| (it.id, it)).collect();
        let messages: Vec<_> = messages.into_values().rev().collect();
        let everywhere = self.next.scene.memories.iter().map(|it| &it.item);
        let memories: BTreeMap<_, _> = state
            .memories
            .iter()
            .chain(everywhere)
            .filter(|it| matches(self.text, &it.text))
            .map(|it| (it.id, it))
            .collect();
        let people: Vec<_> =
            memories.values().flat_map(|it| it.about.into_iter().chain(it.taught_by)).collect();
        let choices = engine.store().privacy_choices(people, &messages).await?;

        let mut findings = Vec::new();
        findings.extend(
            memories.values().filter_map(|it| self.memory(it, &choices)).take(MAX_FINDINGS),
        );
        findings
            .extend(messages.iter().filter_map(|it| self.message(it, &choices)).take(MAX_FINDINGS));
        findings.extend(found.passages.iter().filter_map(|(id, passage)| {
            Some(self.passage(setup.documents.iter().find(|document| document.id == *id)?, passage))
        }));
        let lore = setup.lore.entries().iter().filter(|entry| matches(self.text, &entry.text));
        findings.extend(lore.take(MAX_FINDINGS).map(|entry| self.lore(entry)));
        findings.extend(self.other_pieces());
        Ok(findings)
    }

    /// Whether the answer may say that a channel holds the text. That is a private channel's secret
    /// too, but not that of one which is merely isolated, and which everyone here can read.
    fn may_tell_of(&self, channel: ChannelId) -> bool {
        let here = &self.cx.here;
        here.lineage(channel)
            .is_some_and(|source| may_surface(&here.server, source, here.channel.lineage()))
    }

    /// The verdict on whatever reached the assembler.
    fn assembled(&self, source: &Source) -> Option<Phrase> {
        let report = &self.next.report;
        if let Some((block, piece)) = report.find(source) {
            return Some(match &piece.key {
                Some(key) => phrase!("why-in-prompt-by-key", block = block.name(), key = key),
                None => phrase!("why-in-prompt", block = block.name()),
            });
        }
        let dropped = report.find_dropped(source)?;
        let command = dropped.block.command().unwrap_or("config model");
        match (dropped.reason, dropped.block) {
            (DropReason::OverShare, BlockId::Recall) => None,
            (DropReason::OverShare, _) => {
                Some(self.or_if_asked(source, phrase!("why-over-share", command = command)))
            }
            (_, block) => Some(phrase!(
                "why-over-budget",
                block = block.name(),
                largest = report.largest_block().name()
            )),
        }
    }

    fn or_if_asked(&self, source: &Source, verdict: Phrase) -> Phrase {
        match self.if_asked.report.find(source) {
            Some((block, _)) => phrase!("why-if-asked", verdict = verdict, block = block.name()),
            None => verdict,
        }
    }

    fn others_persona(&self, owner: Option<tabane_domain::PersonaId>) -> Option<Phrase> {
        let owner = owner.filter(|&id| id != self.next.scene.persona.id)?;
        Some(phrase!("why-other-persona", name = self.cx.scope_name(Some(owner))))
    }

    fn message(&self, message: &Message, choices: &PrivacyChoices) -> Option<Finding> {
        let (here, scene, author) = (&self.cx.here, &self.next.scene, message.author.id);
        if choices.is_removed(message)
            || choices.is_hidden(author) && author != self.cx.caller.account.id
        {
            return None;
        }
        if !here.may_hear(message.channel) {
            return Some((phrase!("why-unheard-message"), phrase!("why-other-channel")));
        }
        let day =
            here.settings().zone.time_zone().to_datetime(message.id.sent_at()).date().to_string();
        let quote = text::excerpt(&message.texts().collect::<Vec<_>>().join(" "), QUOTE_CHARS);
        let what = phrase!(
            "why-message",
            name = &message.author.name,
            day = day,
            channel = here.channel_name(message.channel),
            quote = quote
        );
        let source = Source::Message(message.id);
        let verdict = self.assembled(&source).unwrap_or_else(|| {
            let place = match message.channel == here.channel.id {
                true => phrase!("why-outside-window", limit = here.settings().fetch_limit),
                false => phrase!("why-said-elsewhere"),
            };
            if message.id <= here.records.state.refreshed_at(message.channel) {
                phrase!("why-refreshed")
            } else if here.blocked(scene.persona.id, scene.now).contains(&author) {
                phrase!("why-blocked")
            } else if !here.allows(Capability::Recall) || here.settings().recall_tokens == 0 {
                phrase!("why-recall-off", place = place)
            } else if message.id < here.oldest_retained(scene.now) {
                phrase!("why-not-retained", place = place)
            } else {
                self.or_if_asked(&source, phrase!("why-ranked-low", place = place))
            }
        });
        Some((what, verdict))
    }

    fn memory(&self, memory: &Memory, choices: &PrivacyChoices) -> Option<Finding> {
        let (here, caller) = (&self.cx.here, self.cx.caller.account.id);
        if memory
            .about
            .into_iter()
            .chain(memory.taught_by)
            .any(|it| it != caller && choices.is_hidden(it))
        {
            return None;
        }
        if let Some(channel) = memory.reach.channel().filter(|&channel| !here.may_hear(channel)) {
            let may_tell = self.may_tell_of(channel) || memory.taught_by == Some(caller);
            return may_tell.then(|| (phrase!("why-unheard-memory"), phrase!("why-other-channel")));
        }
        let what =
            phrase!("why-memory", id = memory.id, quote = text::excerpt(&memory.text, QUOTE_CHARS));
        let is_blocked =
            |it| here.blocked(self.next.scene.persona.id, self.next.scene.now).contains(&it);
        let verdict =
            self.assembled(&Source::Memory(memory.id)).or(self.others_persona(memory.persona));
        Some((
            what,
            verdict.unwrap_or_else(|| match memory.about {
                _ if memory.about.into_iter().chain(memory.taught_by).any(is_blocked) => {
                    phrase!("why-blocked")
                }
                Some(_) if !here.allows(Capability::Personalization) => {
                    phrase!("why-switched-off", name = Capability::Personalization.name())
                }
                Some(_) => phrase!("why-person-absent"),
                None => phrase!("why-condition-false"),
            }),
        ))
    }

    fn passage(&self, document: &Document, passage: &Passage) -> Finding {
        if !self.cx.here.is_reached_by(document.reach) {
            return (phrase!("why-unheard-document"), phrase!("why-other-channel"));
        }
        let source = Source::Passage(passage.id);
        let what = phrase!(
            "why-passage",
            name = &document.name,
            quote = text::excerpt(&passage.text, QUOTE_CHARS)
        );
        let verdict = self.assembled(&source).or(self.others_persona(document.persona));
        (
            what,
            verdict.unwrap_or_else(|| self.or_if_asked(&source, phrase!("why-passage-ranked-low"))),
        )
    }

    fn lore(&self, entry: &LoreEntry) -> Finding {
        let what =
            phrase!("why-lore", id = entry.id, quote = text::excerpt(&entry.text, QUOTE_CHARS));
        let verdict =
            self.assembled(&Source::Lore(entry.id)).or(self.others_persona(entry.persona));
        (
            what,
            verdict.unwrap_or_else(|| match entry.is_enabled {
                true => {
                    phrase!("why-lore-unfired", keys = text::excerpt(&entry.keys.join(", "), 200))
                }
                false => phrase!("why-lore-disabled"),
            }),
        )
    }

    /// Prompts, attributes, summaries and the like, which are in the prompt or nowhere.
    fn other_pieces(&self) -> impl Iterator<Item = Finding> {
        let is_other = |source: &Source| {
            !matches!(
                source,
                Source::Message(_) | Source::Memory(_) | Source::Passage(_) | Source::Lore(_)
            )
        };
        let pieces = self
            .next
            .report
            .pieces()
            .filter(move |(_, it)| is_other(&it.source) && matches(self.text, &it.text));
        pieces.take(MAX_FINDINGS).map(|(block, piece)| {
            (
                phrase!("why-text", quote = text::excerpt(&piece.text, QUOTE_CHARS)),
                phrase!("why-in-prompt", block = block.name()),
            )
        })
    }
}
