//! What the note-taker makes of a channel's messages: notes, and the chapters of its story.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{
    Account, ChannelId, ChapterId, MessageId, NoteId, Origin, Provenance, Settings, Speaker,
    Traced, UserId, named_enum,
};

named_enum! {
    #[derive(Default)]
    NoteKind {
        #[default]
        Fact = "fact",
        /// True of its person for months, such as an allergy, a home or a taste.
        Lasting = "lasting",
        /// A promise, plan or question that is pending until a later note replaces it.
        Open = "open",
    }
}

/// A message that a note rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Citation {
    pub message: MessageId,
    pub channel: ChannelId,
    pub author: UserId,
}

/// Who said what a note tells, under the name that they had then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Teller {
    pub author: Account,
    pub speaker: Speaker,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub id: NoteId,
    pub channel: ChannelId,
    /// As for the chapter of its batch.
    pub shown_from: MessageId,
    pub text: String,
    /// Words under which it will matter. They are indexed, and never shown to a persona.
    pub cues: Vec<String>,
    pub kind: NoteKind,
    pub about: Option<UserId>,
    /// The other people whom its text names. They may see and remove it too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_about: Vec<UserId>,
    pub tellers: Vec<Teller>,
    /// Those whom it is about did not say it themselves.
    pub is_hearsay: bool,
    /// Oldest first, and never empty.
    pub sources: Vec<Citation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<NoteId>,
    /// The sources of the notes that it replaces, whose words it may repeat.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inherited: Vec<Citation>,
}

impl Note {
    /// Every message whose removal takes the note with it.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        self.sources.iter().chain(&self.inherited)
    }

    /// The newest of its own sources, which dates it.
    pub fn said_at(&self) -> MessageId {
        self.sources.last().map(|it| it.message).unwrap_or_default()
    }

    /// Whose words it holds: those who wrote its messages, and whoever has corrected it.
    pub fn authors(&self) -> impl Iterator<Item = UserId> {
        self.citations().map(|it| it.author).chain(self.tellers.iter().map(|it| it.author.id))
    }

    pub fn subjects(&self) -> impl Iterator<Item = UserId> {
        self.about.into_iter().chain(self.also_about.iter().copied())
    }

    pub fn concerns(&self, user: UserId) -> bool {
        self.subjects().any(|subject| subject == user)
    }

    /// What one member says of another is kept only while members may teach.
    pub fn may_be_kept(&self, settings: &Settings) -> bool {
        !self.is_hearsay || settings.members_teach
    }

    /// Whether it may stand under its person in a prompt.
    pub fn is_lasting(&self) -> bool {
        self.kind == NoteKind::Lasting && self.about.is_some() && !self.is_hearsay
    }
}

/// What happened in one batch of a channel's messages, or condensed, in several.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chapter {
    pub id: ChapterId,
    pub channel: ChannelId,
    /// It rests on the channel's messages from `first` to `last`.
    pub first: MessageId,
    pub last: MessageId,
    /// 0 for a batch's own. A condensed one is a level above the highest of its parts.
    pub level: i64,
    /// In the `cached` layout it joins the story once the window begins after this, so that the story
    /// changes only when the window steps.
    pub shown_from: MessageId,
    pub text: String,
    pub authors: BTreeSet<UserId>,
}

impl Traced for Note {
    fn trace(&self, provenance: &mut Provenance) {
        for citation in self.citations() {
            provenance.add(Origin::Message(citation.message));
            provenance.add(Origin::Channel(citation.channel));
        }
        self.authors().chain(self.subjects()).for_each(|it| provenance.add(Origin::Person(it)));
    }
}

impl Traced for Chapter {
    fn trace(&self, provenance: &mut Provenance) {
        provenance.add(Origin::Span { first: self.first, last: self.last });
        provenance.add(Origin::Channel(self.channel));
        self.authors.iter().for_each(|&author| provenance.add(Origin::Person(author)));
    }
}
