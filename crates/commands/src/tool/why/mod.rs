//! `/tool prompt why`: whether some words are in the prompt, and if not, what keeps them out.
//!
//! The other files each find the stored things of some kinds that hold the words, and say what kept
//! each from the assembler. `verdict` reads the rest from the prompt's report, so that a yes is
//! always a search of what is sent.

mod knowledge;
mod messages;
mod notes;
mod people;
mod presets;
mod setup;
mod story;
mod verdict;

use tabane_domain::audience::may_surface;
use tabane_domain::markup::literal;
use tabane_domain::{Capability, ChannelId, ChannelMode, PersonaId, UserId, text};
use tabane_engine::{Basis, ChannelContext, Plan};
use tabane_prompt::Scene;
use tabane_search::quotes;

use super::snapshot::MESSAGE_CHARS;
use crate::Result;
use crate::prelude::*;
use verdict::{Standing, Stored};

const MAX_FINDINGS: usize = 8;
const QUOTE_CHARS: usize = 100;
/// How much of a quotation may come before the words.
const LEAD_CHARS: usize = 30;

command! {
    "tool prompt why", Manager, Reading, Why {
        text: String = text(500),
        #[Selected] persona: Option<String> = persona(),
        message: Option<String> = text(MESSAGE_CHARS),
    }
}

pub(crate) fn commands() -> Vec<Command> {
    vec![Why::command()]
}

struct Inquiry<'a> {
    cx: &'a Cx<'a>,
    here: &'a ChannelContext,
    text: &'a str,
    next: &'a Plan,
    scene: &'a Scene,
    /// The turn that would follow if the caller said the text.
    if_asked: &'a Plan,
}

impl Run for Why {
    async fn run(self, cx: &Cx<'_>) -> Outcome {
        let (persona, inspector) =
            (cx.persona_or_lead(self.persona.as_deref())?.id, cx.engine.inspector());
        let said = self.message.as_deref().filter(|said| !said.is_empty());
        let next = &inspector.preview(cx.caller, persona, said, None).await?;
        let if_asked = inspector.preview(cx.caller, persona, Some(&self.text), None).await;
        // The text itself may be too long for a small model, which says nothing about the rest.
        let if_asked = if_asked.as_ref().unwrap_or(next);
        // A preview may have brought the channel up to date.
        let here = &cx.engine.context(cx.here.at()).await?;
        let inquiry = Inquiry { cx, here, text: &self.text, next, scene: &next.scene, if_asked };

        let mut findings: Vec<_> =
            inquiry.stored().await?.into_iter().map(|it| inquiry.judge(it)).collect();
        if findings.iter().all(|it| it.standing != Standing::Sent) {
            findings.extend(inquiry.elsewhere_in_request());
        }
        if findings.iter().any(|it| it.standing != Standing::OtherWords) {
            findings.retain(|it| it.standing != Standing::OtherWords);
        }
        findings.sort_by_key(|it| it.standing);
        findings.dedup();
        let more = findings.len().saturating_sub(MAX_FINDINGS);
        let lines = findings.into_iter().take(MAX_FINDINGS);
        let bases = inspector.bases(here, &next.report).await?;
        let lines = lines.map(|it| {
            let basis = bases.iter().find(|basis| Some(&basis.source) == it.sent_as.as_ref());
            let parts = [it.what, it.verdict].into_iter().chain(basis.into_iter().flat_map(cited));
            parts.map(|part| cx.say(part)).collect::<Vec<_>>().join("\n  ")
        });
        let lines = lines.chain((more > 0).then(|| cx.say(phrase!("why-more", count = more))));
        let not_found = match here.hides_past() {
            true => phrase!("why-not-found-here", cause = phrase!("channel-hides-past")),
            false => phrase!("why-not-found"),
        };
        cx.list(phrase!("why-heading"), lines, not_found)
    }
}

/// The first and the last of the messages that a note or a chapter rests on.
fn cited(basis: &Basis) -> impl Iterator<Item = Phrase> {
    let ends = basis.quotes.first().into_iter().chain(basis.quotes.iter().skip(1).next_back());
    let quotes = ends.map(|it| {
        let (channel, name) = (literal(&it.channel), literal(&it.name));
        let quote = literal(&text::shorten(&it.text, QUOTE_CHARS));
        phrase!("why-source", name = name, time = &it.time, channel = channel, quote = quote)
    });
    quotes.chain((basis.count > 2).then(|| phrase!("why-source-count", count = basis.count)))
}

impl Inquiry<'_> {
    /// All that holds the words, and that the caller may be told of.
    async fn stored(&self) -> Result<Vec<Stored>> {
        let mut found = self.memories().await?;
        found.extend(self.notes().await?);
        found.extend(self.chapters().await?);
        found.extend(self.messages().await?);
        found.extend(self.summaries().await?);
        found.extend(self.passages().await?);
        found.extend(self.lore());
        found.extend(self.people().await?);
        found.extend(self.setup());
        found.extend(self.presets());
        Ok(found)
    }

    fn is_in(&self, text: &str) -> bool {
        quotes(self.text, text)
    }

    /// The part of a text around the words.
    fn quote(&self, text: &str) -> String {
        let (line, folded) = (text::one_line(text), text::key(text));
        let start = folded.find(&text::key(self.text)).map_or(0, |at| folded[..at].chars().count());
        match start.saturating_sub(LEAD_CHARS) {
            0 => text::shorten(&line, QUOTE_CHARS),
            skipped => {
                let rest: String = ['…'].into_iter().chain(line.chars().skip(skipped)).collect();
                text::shorten(&rest, QUOTE_CHARS)
            }
        }
    }

    /// Whether the answer may say that a channel holds the words. That is a private channel's secret
    /// too, but not that of one which is merely isolated, and which everyone here can read.
    fn may_tell_of(&self, channel: ChannelId) -> bool {
        let here = self.here;
        let may_be_read = |source| may_surface(&here.server, source, here.channel.lineage());
        here.lineage(channel).is_some_and(may_be_read) && !here.is_past_hidden_in(channel)
    }

    /// The stored channels that may be heard, and the others of which something may be told.
    fn tellable_channels(&self) -> [Vec<ChannelId>; 2] {
        let stored = self.here.records.state.channels.iter().filter(|(_, it)| it.is_stored);
        let (heard, mut unheard): (Vec<_>, Vec<_>) =
            stored.map(|(&id, _)| id).partition(|&channel| self.here.may_hear(channel));
        unheard.retain(|&channel| self.may_tell_of(channel));
        [heard, unheard]
    }

    /// Why what was said in a channel may not be heard here, if it may not.
    fn unheard(&self, channel: ChannelId) -> Option<Phrase> {
        (!self.here.may_hear(channel)).then(|| match self.here.is_past_hidden_in(channel) {
            true => phrase!("why-past-hidden"),
            false => self.out_of_reach(channel),
        })
    }

    fn out_of_reach(&self, channel: ChannelId) -> Phrase {
        match (self.here.mode(channel), self.here.mode(self.here.channel.id)) {
            (ChannelMode::Off, _) => phrase!("why-channel-off"),
            (_, ChannelMode::Isolated) => phrase!("why-isolated-here"),
            _ => phrase!("why-other-channel"),
        }
    }

    fn others_persona(&self, owner: Option<PersonaId>) -> Option<Phrase> {
        let owner = owner.filter(|&id| id != self.scene.persona.id)?;
        Some(phrase!("why-other-persona", name = self.cx.scope_name(Some(owner))))
    }

    fn gate(&self, gate: Capability) -> Option<Phrase> {
        (!self.here.allows(gate)).then(|| phrase!("why-switched-off", name = gate.name()))
    }

    fn blocked(&self, people: impl IntoIterator<Item = UserId>) -> Option<Phrase> {
        let blocked = self.here.blocked(self.scene.persona.id, self.scene.now);
        people.into_iter().any(|it| blocked.contains(&it)).then(|| phrase!("why-blocked"))
    }

    fn absent(&self, person: UserId) -> Option<Phrase> {
        let is_present = self.scene.participants.iter().any(|it| it.person.account.id == person);
        (!is_present).then(|| phrase!("why-person-absent"))
    }
}
