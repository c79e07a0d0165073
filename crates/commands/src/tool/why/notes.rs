//! The note-taker's notes.

use tabane_domain::markup::literal;
use tabane_domain::{Capability, Note, NoteKind};
use tabane_engine::{HeardNotes, OPEN_THREADS};
use tabane_prompt::{BlockId, Source};
use tabane_search::matches;

use super::{Inquiry, MAX_FINDINGS, Stored};
use crate::Result;
use crate::memory::hearing::day_of;
use crate::prelude::*;

const BLOCKS: &[BlockId] = &[BlockId::Participants, BlockId::Story, BlockId::Recall];

impl Inquiry<'_> {
    pub(super) async fn notes(&self) -> Result<Vec<Stored>> {
        let (here, scene) = (self.here, self.scene);
        let scored = scene.notes.iter().chain(&scene.lasting).map(|it| &it.item);
        let in_scene = scored.chain(&scene.story.threads).filter(|it| matches(self.text, &it.text));
        let in_scene: Vec<_> = in_scene.map(|it| it.id).collect();
        let mut all = self.cx.store().notes(&in_scene, &[]).await?;
        for channels in self.tellable_channels() {
            let retrieval = self.cx.engine.retrieval();
            all.extend(retrieval.notes_matching(here, self.text, &channels, MAX_FINDINGS).await?);
        }
        all.sort_by_key(|note| note.id);
        all.dedup_by_key(|note| note.id);
        let blocked = here.blocked(scene.persona.id, scene.now);
        let scope = here.scope(&here.audible_channels(), blocked, scene.now);
        let heard = HeardNotes::new(here, &scope, all.clone());
        let matching = all.iter().rev().filter(|it| matches(self.text, &it.text));
        Ok(matching.filter_map(|it| self.taken_note(it, &heard)).collect())
    }

    fn taken_note(&self, note: &Note, heard: &HeardNotes) -> Option<Stored> {
        let (here, source) = (self.here, Source::Note(note.id));
        let channels = || note.citations().map(|it| it.channel);
        if let Some(cause) = channels().find_map(|channel| self.unheard(channel)) {
            let may_tell = channels().all(|it| here.may_hear(it) || self.may_tell_of(it));
            let stored = self.found(phrase!("why-unheard-note"), &note.text);
            return may_tell.then(|| stored.barred(Some(cause)));
        }
        let what = phrase!(
            "why-taken-note",
            id = note.id,
            day = day_of(here, note.said_at()).to_string(),
            channel = literal(&here.channel_name(note.channel)),
            text = literal(&self.quote(&note.text))
        );
        let stored = self.found(what, &note.text).piece_in(BLOCKS, source.clone());
        // In the `cached` layout even a closed thread stays until the window steps.
        if self.next.report.find(&source).is_some() {
            return Some(stored);
        }
        let cut = note.citations().find_map(|it| self.cut_off(it.channel, it.message));
        let is_untaught = !note.may_be_kept(here.settings());
        let replacement = heard.latest(note.id).filter(|it| it.id != note.id);
        Some(
            (stored.barred(self.notes_barred()))
                .barred(cut)
                .barred(self.blocked(note.citations().map(|it| it.author)))
                .barred(is_untaught.then(|| phrase!("why-hearsay-untaught")))
                .barred(replacement.map(|it| {
                    phrase!("why-note-replaced", id = it.id, text = literal(&self.quote(&it.text)))
                }))
                .otherwise(self.unchosen(note)),
        )
    }

    /// Why no block took a note that may be used.
    fn unchosen(&self, note: &Note) -> Phrase {
        if let Some(cause) = self.over_share(&Source::Note(note.id)) {
            return cause;
        }
        let (here, settings) = (self.here, self.here.settings());
        let is_thread = note.kind == NoteKind::Open && note.channel == here.channel.id;
        if is_thread && settings.story_tokens > 0 && self.is_held_back(note.shown_from) {
            return phrase!("why-held-back");
        }
        let shown = self.next.report.pieces().filter(|it| it.0 != BlockId::Recall);
        let shown: Vec<_> = shown.map(|(_, piece)| &piece.source).collect();
        if note.sources.iter().all(|it| shown.contains(&&Source::Message(it.message))) {
            return phrase!("why-source-shown");
        }
        let recall = match here.allows(Capability::Recall) && settings.recall_tokens > 0 {
            true => phrase!("why-note-ranked-low"),
            false => phrase!("why-note-recall-off"),
        };
        let person = note.about.filter(|_| note.kind == NoteKind::Lasting);
        let cause = match person {
            Some(_) if note.is_hearsay => phrase!("why-note-hearsay"),
            Some(_) if !here.allows(Capability::Personalization) => phrase!("why-note-impersonal"),
            Some(person) if self.absent(person).is_some() => phrase!("why-note-absent"),
            Some(_) => phrase!("why-note-older"),
            None if is_thread && settings.story_tokens == 0 => phrase!("why-thread-no-room"),
            None if is_thread => phrase!("why-thread-older", count = OPEN_THREADS),
            None => phrase!("why-note-recalled-only"),
        };
        cause.with("recall", recall)
    }
}
