//! Chapters, and the causes that they share with notes.

use tabane_domain::markup::literal;
use tabane_domain::{Capability, ChannelId, Chapter, Layout, MessageId};
use tabane_prompt::{BlockId, DropReason, Source};
use tabane_search::matches;

use super::{Inquiry, MAX_FINDINGS, Stored};
use crate::Result;
use crate::memory::hearing::days_of;
use crate::prelude::*;

/// How many of the newest chapters are read through. They are in no index.
const READ_THROUGH: usize = 2_000;

const BLOCKS: &[BlockId] = &[BlockId::Story, BlockId::ShortTerm];

impl Inquiry<'_> {
    pub(super) async fn chapters(&self) -> Result<Vec<Stored>> {
        let (store, here) = (self.cx.store(), self.here);
        let story = store.story(here.channel.id, MessageId(0), None).await?;
        let is_match = |it: &Chapter| matches(self.text, &it.text);
        let mut found = self.scene.story.chapters.clone();
        found.retain(is_match);
        for channels in self.tellable_channels() {
            let newest = store.newest_chapters(&channels, None, READ_THROUGH).await?;
            let newest: Vec<_> =
                newest.into_iter().rev().filter(is_match).take(MAX_FINDINGS).collect();
            let channels: Vec<_> = newest.iter().map(|it| it.channel).collect();
            // Catching up may take them out, so they are read again.
            let behind = self.cx.engine.retrieval().catch_up(here, channels).await;
            for chapter in newest.iter().filter(|it| !behind.contains(&it.channel)) {
                if found.iter().all(|it| it.id != chapter.id) {
                    found.extend(store.chapter(chapter.id).await?.filter(is_match));
                }
            }
        }
        Ok(found.iter().map(|it| self.chapter(it, &story)).collect())
    }

    /// `story` is this channel's as it is stored, whatever the window and the refreshes.
    fn chapter(&self, chapter: &Chapter, story: &[Chapter]) -> Stored {
        let (here, source) = (self.here, Source::Chapter(chapter.id));
        if let Some(cause) = self.unheard(chapter.channel) {
            return self.found(phrase!("why-unheard-chapter"), &chapter.text).barred(Some(cause));
        }
        let what = phrase!(
            "why-chapter",
            id = chapter.id,
            day = days_of(here, chapter),
            channel = literal(&here.channel_name(chapter.channel)),
            text = literal(&self.quote(&chapter.text))
        );
        let stored = self.found(what, &chapter.text).piece_in(BLOCKS, source.clone());
        if let Some((block, piece)) = self.next.report.find(&source) {
            let is_cut = piece.text.ends_with('…') && !matches(self.text, &piece.text);
            return stored.barred(is_cut.then(|| phrase!("why-chapter-cut", block = block.name())));
        }
        let tells_it =
            |it: &&Chapter| it.id != chapter.id && (it.first..=it.last).contains(&chapter.first);
        let condensed = story.iter().find(tells_it).filter(|it| it.level > chapter.level);
        let otherwise = match (self.over_share(&source), condensed) {
            (Some(cause), _) => cause,
            (None, Some(condensed)) => phrase!("why-condensed", id = condensed.id),
            (None, None) if self.scene.layout == Layout::Cached => phrase!("why-held-back"),
            (None, None) => phrase!("why-chapter-older"),
        };
        let is_elsewhere = chapter.channel != here.channel.id;
        (stored.barred(self.notes_barred()))
            .barred(is_elsewhere.then(|| phrase!("why-chapter-elsewhere")))
            .barred(self.cut_off(chapter.channel, chapter.first))
            .barred(self.blocked(chapter.authors.iter().copied()))
            .barred((here.settings().story_tokens == 0).then(|| phrase!("why-story-no-room")))
            .otherwise(otherwise)
    }

    /// What keeps every note and chapter out here.
    pub(super) fn notes_barred(&self) -> Option<Phrase> {
        let hidden = self.here.hides_past().then(|| phrase!("why-past-hidden"));
        self.gate(Capability::Notes).or(hidden)
    }

    /// What puts a message, and all that rests on it, in a past that no longer counts.
    pub(super) fn cut_off(&self, channel: ChannelId, message: MessageId) -> Option<Phrase> {
        if message <= self.here.records.state.refreshed_at(channel) {
            return Some(phrase!("why-refreshed"));
        }
        (message < self.here.oldest_retained(self.scene.now)).then(|| phrase!("why-source-expired"))
    }

    /// Whether a batch begins in the window, so that the `cached` layout keeps it from the story.
    pub(super) fn is_held_back(&self, shown_from: MessageId) -> bool {
        let start = self.scene.history.first().map(|it| it.id.max(self.scene.window_start));
        self.scene.layout == Layout::Cached && start.is_some_and(|start| shown_from >= start)
    }

    pub(super) fn over_share(&self, source: &Source) -> Option<Phrase> {
        let loss = self.next.report.find_dropped(source);
        let block = loss.filter(|it| it.reason == DropReason::OverShare)?.block;
        let cause = match block {
            BlockId::Story => phrase!("why-noted-over-share", command = "config story"),
            BlockId::Recall => phrase!("why-noted-over-share", command = "config recall"),
            _ => phrase!("why-lasting-over-share"),
        };
        Some(cause.with("block", block.name()))
    }
}
