//! The notes and chapters that may be heard where a command is run.

use jiff::civil::Date;
use tabane_domain::{BlockKind, Chapter, MessageId, Note, NoteId};
use tabane_engine::{ChannelContext, Engine, FoundNotes, HeardNotes, NoteQuery};
use tabane_store::archive::Scope;

use crate::Result;

pub(crate) struct Hearing<'a> {
    engine: &'a Engine,
    pub here: ChannelContext,
    /// Nobody is left out, so that even someone who is blocked can see to the notes about them.
    pub scope: Scope,
}

impl<'a> Hearing<'a> {
    pub async fn of(engine: &'a Engine, here: &ChannelContext) -> Result<Self> {
        // Fetching the window finds what was deleted or refreshed while the bot was away.
        if here.is_stored() && here.is_on() && here.front().is_ok() {
            engine.channels().window(here.at()).await?;
        }
        Self::as_stored(engine, here).await
    }

    /// For a command that must work even while the channel cannot be fetched.
    pub async fn as_stored(engine: &'a Engine, here: &ChannelContext) -> Result<Self> {
        let here = engine.context(here.at()).await?;
        let scope = here.scope(&here.audible_channels(), Vec::new(), engine.clock().now());
        Ok(Self { engine, here, scope })
    }

    /// Those of these notes, and of their replacements, that may be heard.
    pub async fn notes(&self, ids: &[NoteId]) -> Result<HeardNotes> {
        let read = || self.engine.store().notes(ids, &[]);
        self.engine.retrieval().heard_notes(&self.here, &self.scope, read).await
    }

    pub async fn find(
        &self,
        query: NoteQuery<'_>,
        is_wanted: impl Fn(&Note) -> bool,
    ) -> Result<FoundNotes> {
        self.engine.retrieval().find_notes(&self.here, &self.scope, query, is_wanted).await
    }

    /// The story is shown as personas read it: without those whom a manager has blocked for all.
    pub fn story_scope(&self) -> Scope {
        let blocks = self.here.records.state.blocks.iter();
        let blocked = blocks.filter(|it| it.kind == BlockKind::Block && it.persona.is_none());
        Scope { without: blocked.map(|it| it.user).collect(), ..self.scope.clone() }
    }

    /// This channel's story, oldest first.
    pub async fn story(&self) -> Result<Vec<Chapter>> {
        let (channel, scope) = (self.here.channel.id, self.story_scope());
        let mut chapters = self.engine.store().story(channel, scope.floor(channel), None).await?;
        chapters.retain(|chapter| scope.admits_chapter(chapter));
        Ok(chapters)
    }
}

pub(crate) fn day_of(here: &ChannelContext, message: MessageId) -> Date {
    here.settings().zone.time_zone().to_datetime(message.sent_at()).date()
}

pub(crate) fn days_of(here: &ChannelContext, chapter: &Chapter) -> String {
    let (first, last) = (day_of(here, chapter.first), day_of(here, chapter.last));
    if first == last { first.to_string() } else { format!("{first} – {last}") }
}
