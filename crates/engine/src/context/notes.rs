//! Which stored messages and notes may be heard in a channel, and whether notes are taken there.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tabane_domain::{Capability, ChannelId, MessageId, Note, NoteId, Phrase, UserId, phrase};
use tabane_llm::{Model, Models};
use tabane_store::archive::Scope;

use super::ChannelContext;

/// Notes are taken unasked only for this long after a persona has spoken, so an idle bot costs nothing.
pub(crate) const SPOKE_LATELY: SignedDuration = SignedDuration::from_hours(24);
/// A channel counts as quiet after this long without a message.
pub(crate) const QUIET: SignedDuration = SignedDuration::from_mins(30);

impl ChannelContext {
    /// The stored channels that may be heard here, this one among them, or none if it hides its past.
    /// Sorted.
    pub fn audible_channels(&self) -> Vec<ChannelId> {
        let stored = self.records.state.channels.iter().filter(|(_, record)| record.is_stored);
        let stored = stored.take(if self.hides_past() { 0 } else { usize::MAX });
        let mut channels: Vec<_> =
            stored.map(|(&id, _)| id).filter(|&id| self.may_hear(id)).collect();
        channels.sort_unstable();
        channels
    }

    /// All that may be heard here of the `audible` channels, but for some people's words.
    pub fn scope(&self, audible: &[ChannelId], without: Vec<UserId>, now: Timestamp) -> Scope {
        let expired = MessageId(self.oldest_retained(now).0 - 1);
        let floor = |&channel| (channel, self.records.state.refreshed_at(channel).max(expired));
        let channels = audible.iter().map(floor).collect();
        Scope { server: self.server.id, channels, without, before: MessageId(i64::MAX) }
    }

    /// The model that takes this channel's notes, or why none does. Unless the operator has named one
    /// it is the one that replies here, so that nothing goes to a provider whom the channel avoids.
    pub fn notes_model<'a>(&'a self, operators: &'a Models) -> Result<&'a Arc<Model>, Phrase> {
        if let Some(lack) = self.notes_supply.lack() {
            return Err(lack.phrase());
        }
        let models = self.notes_supply.models(operators);
        let replying = || self.chosen_among(models, self.records.setup.main_persona().id);
        let model = models.for_notes().unwrap_or_else(replying);
        Err(match () {
            () if !self.is_on() => phrase!("channel-is-off"),
            () if !self.allows(Capability::Notes) => phrase!("notes-off"),
            () if model.is_starter() => phrase!("notes-starter"),
            () if self.hides_past() => phrase!("channel-hides-past"),
            () if self.settings().retention_days == 0 => phrase!("notes-not-stored"),
            () => return Ok(model),
        })
    }

    /// Whether the `story` block does here what a persona's own summary otherwise would.
    pub(crate) fn keeps_story(&self, models: &Models) -> bool {
        self.settings().story_tokens > 0 && self.notes_model(models).is_ok()
    }
}

/// Those of some notes that may be heard. One is closed only by a replacement that is among them, or
/// a private channel would show through.
#[derive(Debug, Default)]
pub struct HeardNotes {
    notes: BTreeMap<NoteId, Note>,
    /// Each closed note's newest replacement.
    replacements: BTreeMap<NoteId, NoteId>,
}

impl HeardNotes {
    /// `notes` must include all that replace any of them.
    pub fn new(here: &ChannelContext, scope: &Scope, notes: Vec<Note>) -> Self {
        let is_heard = |note: &Note| scope.admits_note(note) && note.may_be_kept(here.settings());
        let notes: BTreeMap<_, _> =
            notes.into_iter().filter(is_heard).map(|it| (it.id, it)).collect();
        // A replacement is the newer, so that no chain can be a circle.
        let link = |note: &Note| Some((note.replaces.filter(|&old| old < note.id)?, note.id));
        Self { replacements: notes.values().filter_map(link).collect(), notes }
    }

    /// Open or closed, oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Note> {
        self.notes.values()
    }

    /// Those that nothing has replaced, oldest first.
    pub fn current(&self) -> impl DoubleEndedIterator<Item = &Note> {
        self.all().filter(|note| !self.replacements.contains_key(&note.id))
    }

    pub fn get(&self, id: NoteId) -> Option<&Note> {
        self.notes.get(&id)
    }

    pub fn replacement(&self, id: NoteId) -> Option<&Note> {
        self.get(*self.replacements.get(&id)?)
    }

    /// A note, or what stands in its place today.
    pub fn latest(&self, id: NoteId) -> Option<&Note> {
        std::iter::successors(self.get(id), |note| self.replacement(note.id)).last()
    }
}
