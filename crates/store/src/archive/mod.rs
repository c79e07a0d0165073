//! Messages and documents, with their search index.
//!
//! Each indexed row has its terms in `…_terms`, their keys in the full-text `…_index`, and perhaps
//! a vector in `…_vectors`. Deleting the row deletes all three. The index only supplies
//! candidates; [`tabane_search`] ranks them.

mod candidates;
mod dialect;
mod documents;
mod index;
mod messages;
mod purge;
mod reindex;
mod scope;
mod vectors;

pub use documents::NewDocument;
pub use scope::{Library, Scope};
pub use vectors::{Unembedded, VectorModel};

/// One of the two kinds of indexed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corpus {
    Messages,
    Passages,
}

impl Corpus {
    /// Both corpora, in the order in which they get their vectors.
    pub const ALL: [Self; 2] = [Self::Passages, Self::Messages];

    /// What the names of its tables begin with.
    fn prefix(self) -> &'static str {
        match self {
            Self::Messages => "message",
            Self::Passages => "passage",
        }
    }
}
