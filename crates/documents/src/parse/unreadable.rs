//! Why a file gave no passages. Unlike a phrase, this can cross from one process to another.

use serde::{Deserialize, Serialize};
use tabane_domain::encoding::Undecodable;
use tabane_domain::limits::MIB;
use tabane_domain::{Phrase, phrase};

use super::{MAX_BYTES, MAX_CELLS, MAX_CHARACTERS, MAX_PAGES};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unreadable {
    Empty,
    TooLarge,
    TooManyPages(usize),
    TooMuchText,
    TooManyCells,
    Inflates,
    TooSlow,
    Encrypted,
    CopyProtected,
    Truncated,
    Damaged,
    Scanned,
    Garbled,
    Vertical,
    Text(Undecodable),
    Foreign(Foreign),
}

/// Kinds of file that people try and we do not read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Foreign {
    OldWord,
    OtherWordProcessor,
    Spreadsheet,
    Slides,
    Picture,
    Recording,
    Archive,
    WebArchive,
    Unknown,
}

impl From<Foreign> for Unreadable {
    fn from(kind: Foreign) -> Self {
        Self::Foreign(kind)
    }
}

impl From<Unreadable> for Phrase {
    fn from(cause: Unreadable) -> Self {
        match cause {
            Unreadable::Empty => phrase!("document-empty"),
            Unreadable::TooLarge => phrase!("document-too-large", megabytes = MAX_BYTES / MIB),
            Unreadable::TooManyPages(pages) => {
                phrase!("document-too-many-pages", pages = pages, limit = MAX_PAGES)
            }
            Unreadable::TooMuchText => phrase!("document-too-much-text", limit = MAX_CHARACTERS),
            Unreadable::TooManyCells => phrase!("document-too-many-cells", limit = MAX_CELLS),
            Unreadable::CopyProtected => phrase!("document-copy-protected"),
            Unreadable::Inflates => phrase!("document-inflates"),
            Unreadable::TooSlow => phrase!("document-too-slow"),
            Unreadable::Encrypted => phrase!("document-encrypted"),
            Unreadable::Truncated => phrase!("document-truncated"),
            Unreadable::Damaged => phrase!("document-damaged"),
            Unreadable::Scanned => phrase!("document-scanned"),
            Unreadable::Garbled => phrase!("document-garbled"),
            Unreadable::Vertical => phrase!("document-vertical"),
            Unreadable::Text(cause) => cause.into(),
            Unreadable::Foreign(kind) => match kind {
                Foreign::OldWord => phrase!("document-old-word"),
                Foreign::OtherWordProcessor => phrase!("document-other-word-processor"),
                Foreign::Spreadsheet => phrase!("document-spreadsheet"),
                Foreign::Slides => phrase!("document-slides"),

                Foreign::Picture => phrase!("document-picture"),
                Foreign::Recording => phrase!("document-recording"),
                Foreign::Archive => phrase!("document-archive"),
                Foreign::WebArchive => phrase!("document-web-archive"),
                Foreign::Unknown => phrase!("document-unknown"),
            },
        }
    }
}
