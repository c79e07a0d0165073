//! Messages and documents, and the search index of those and of notes.
//!
//! Each indexed row has its terms in `…_terms`, their keys in the full-text `…_index`, and perhaps
//! a vector in `…_vectors`. Deleting the row deletes all three. The index only supplies
//! candidates; [`tabane_search`] ranks them.

mod candidates;
mod channel_documents;
pub(crate) mod dialect;
mod documents;
mod index;
mod messages;
mod notes;
mod purge;
mod reindex;
mod scope;
mod vectors;

pub use documents::NewDocument;
pub use scope::{Library, Scope};
pub use vectors::{Unembedded, VectorModel};

/// One of the kinds of indexed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corpus {
    Messages,
    Passages,
    Notes,
}

impl Corpus {
    /// All corpora, in the order in which they get their vectors.
    pub const ALL: [Self; 3] = [Self::Passages, Self::Notes, Self::Messages];

    /// What the names of its tables begin with.
    fn prefix(self) -> &'static str {
        match self {
            Self::Messages => "message",
            Self::Passages => "passage",
            Self::Notes => "note",
        }
    }
}
