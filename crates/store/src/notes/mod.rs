//! What the note-taker makes of messages, and how far it has got.
//!
//! Whatever rests on a message goes in the transaction that removes or changes that message, so a
//! stored note or chapter always has its sources. Who may hear it is the engine's to decide.

mod batches;
mod chapters;
mod cursors;
mod reading;
mod withdrawal;
mod writing;

pub use batches::{Batch, Gap};
pub use cursors::NoteCursor;
pub use reading::{NoteFilter, StandingNotes};
pub use writing::TakenNotes;

/// The `shown_until` of a chapter that no condensed one tells.
const FOR_GOOD: i64 = i64::MAX;

/// The values of a batch's `redo`.
const DONE: i64 = 0;
const REDO: i64 = 1;
const REDO_IF_ASKED: i64 = 2;
