//! The memory view's reads, each limited to what may be heard in its channel.

use std::collections::BTreeSet;

use tabane_domain::{
    BlockKind, ChannelRef, Chapter, Memory, MemoryId, MessageId, Note, NoteKind, Person, UserId,
};
use tabane_prompt::Source;
use tabane_store::Store;
use tabane_store::archive::Scope;
use tabane_store::notes::StandingNotes;

use crate::Result;
use crate::context::ChannelContext;
use crate::inspection::Inspector;
use crate::retrieval::{FoundNote, FoundNotes, NoteQuery};

/// The most notes that one list is made from. A search reaches older ones.
pub(super) const MAX_NOTES: usize = 2_000;

pub(super) struct Hearing<'a> {
    inspector: &'a Inspector,
    pub here: ChannelContext,
    /// Without those whom a manager has blocked for all personas.
    scope: Scope,
}

impl<'a> Hearing<'a> {
    pub async fn of(inspector: &'a Inspector, at: ChannelRef) -> Result<Self> {
        let mut here = inspector.directory.context(at).await?;
        // Fetching the window finds what was deleted or refreshed while the bot was away.
        if here.is_stored() && here.is_on() && here.front().is_ok() {
            inspector.channels.window(at).await?;
            here = inspector.directory.context(at).await?;
        }
        let now = inspector.services.clock.now();
        let blocks = here.blocks(here.lead().id, now);
        let blocked = blocks.filter(|it| it.kind == BlockKind::Block && it.persona.is_none());
        let scope = here.scope(&here.audible_channels(), blocked.map(|it| it.user).collect(), now);
        Ok(Self { inspector, here, scope })
    }

    pub async fn people(&self) -> Result<Vec<&Person>> {
        let all = self.here.records.people.all().collect();
        self.without_hidden(all, |it: &&Person| vec![it.account.id]).await
    }

    /// Oldest first, with the ids of those that a playground borrows from its server.
    pub async fn memories(&self) -> Result<(Vec<Memory>, BTreeSet<MemoryId>)> {
        let here = &self.here;
        let mut all = self.store().borrowed_memories(here.server.id).await?;
        let borrowed = all.iter().map(|it| it.id).collect();
        let people: Vec<_> = here.records.people.all().map(|it| it.account.id).collect();
        all.extend(self.store().everywhere_memories(&people).await?);
        all.extend(here.records.state.memories.iter().cloned());
        all.retain(|it| here.may_hear_memory(it));
        all.sort_by_key(|it| it.id);
        let people = |it: &Memory| {
            it.about.iter().chain(&it.taught_by).chain(&it.also_about).copied().collect()
        };
        Ok((self.without_hidden(all, people).await?, borrowed))
    }

    /// Newest first, and whether there are more than were read.
    pub async fn notes(
        &self,
        about: Option<UserId>,
        text: Option<&str>,
    ) -> Result<(Vec<FoundNote>, bool)> {
        let query = NoteQuery { person: about, text, most: MAX_NOTES };
        let is_wanted = |it: &Note| about.is_none_or(|person| it.concerns(person));
        let finding =
            self.inspector.retrieval.find_notes(&self.here, &self.scope, query, is_wanted);
        let FoundNotes { notes, has_more } = finding.await?;
        Ok((self.without_hidden(notes, |it| people_in(&it.note)).await?, has_more))
    }

    /// This channel's open notes, oldest first.
    pub async fn threads(&self) -> Result<Vec<Note>> {
        let (here, channel) = (&self.here, self.here.channel.id);
        let wanted = StandingNotes {
            server: here.server.id,
            among: &[],
            people: &[],
            threads: (channel, MAX_NOTES),
            window_start: MessageId(i64::MAX),
        };
        let read = || self.store().standing_notes(&wanted);
        let heard = self.inspector.retrieval.heard_notes(here, &self.scope, read).await?;
        let open = heard.current().filter(|it| it.kind == NoteKind::Open && it.channel == channel);
        self.without_hidden(open.cloned().collect(), people_in).await
    }

    /// This channel's story, oldest first.
    pub async fn chapters(&self) -> Result<Vec<Chapter>> {
        let channel = self.here.channel.id;
        let mut chapters = self.store().story(channel, self.scope.floor(channel), None).await?;
        chapters.retain(|it| self.scope.admits_chapter(it));
        self.without_hidden(chapters, |it| it.authors.iter().copied().collect()).await
    }

    /// Whether a note or a chapter is one that the lists may have.
    pub async fn shows(&self, source: &Source) -> Result<bool> {
        match *source {
            Source::Chapter(id) => Ok(self.chapters().await?.iter().any(|it| it.id == id)),
            Source::Note(id) => {
                let mut notes = self.store().notes(&[id], &[]).await?;
                notes.retain(|it| it.id == id && self.scope.admits_note(it));
                Ok(!self.without_hidden(notes, people_in).await?.is_empty())
            }
            _ => Ok(false),
        }
    }

    /// Leaves out the things that any hidden or blocked person has a part in.
    async fn without_hidden<T>(
        &self,
        mut things: Vec<T>,
        people: impl Fn(&T) -> Vec<UserId>,
    ) -> Result<Vec<T>> {
        let everyone: Vec<_> = things.iter().flat_map(&people).collect();
        let choices = self.store().privacy_choices(everyone, &[]).await?;
        let is_hidden = |id: &UserId| choices.is_hidden(*id) || self.scope.without.contains(id);
        things.retain(|it| !people(it).iter().any(is_hidden));
        Ok(things)
    }

    fn store(&self) -> &Store {
        &self.inspector.services.store
    }
}

fn people_in(note: &Note) -> Vec<UserId> {
    note.authors().chain(note.subjects()).collect()
}
