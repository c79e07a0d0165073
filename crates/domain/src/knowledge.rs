//! Documents of the knowledge base, and the passages into which they are split.

use crate::{
    ChannelId, DocumentId, MessageId, Origin, PassageId, PersonaId, Provenance, Reach, Traced,
    UserId,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub id: DocumentId,
    pub name: String,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    pub reach: Reach,
    pub passages: u32,
    pub characters: u64,
    /// It mirrors the channel from which it reaches.
    pub is_channel: bool,
}

impl Document {
    /// The channel that it mirrors.
    pub fn channel(&self) -> Option<ChannelId> {
        self.reach.channel().filter(|_| self.is_channel)
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Passage {
    /// Zero until it is stored.
    pub id: PassageId,
    /// Counted from 1, in formats that have pages.
    pub page: Option<u32>,
    /// The headings above it, joined by ` > `.
    pub heading: Option<String>,
    pub text: String,
    /// In a channel's document, the message that it is from, and its author.
    #[serde(skip)]
    pub message: Option<(MessageId, UserId)>,
}

impl Passage {
    pub fn with_heading(&self) -> String {
        format!("{}\n{}", self.heading.as_deref().unwrap_or_default(), self.text)
    }
}

impl Traced for Passage {
    fn trace(&self, provenance: &mut Provenance) {
        if let Some((message, author)) = self.message {
            provenance.add(Origin::Message(message));
            // The copy atop a thread goes when the message that started the thread does.
            provenance.add(Origin::Message(message.twin()));
            provenance.add(Origin::Person(author));
        }
    }
}
