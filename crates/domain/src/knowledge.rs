//! Documents of the knowledge base, and the passages into which they are split.

use crate::{DocumentId, PassageId, PersonaId, Reach};

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub id: DocumentId,
    pub name: String,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    pub reach: Reach,
    pub passages: u32,
    pub characters: u64,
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
}

impl Passage {
    pub fn with_heading(&self) -> String {
        format!("{}\n{}", self.heading.as_deref().unwrap_or_default(), self.text)
    }
}
