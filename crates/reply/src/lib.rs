//! From what a model writes to messages that are fit to post, without I/O or a clock.
//!
//! [`Cleaner`] takes out, as the text streams, all that is not the persona's own speech. `messages`
//! then gives it a form that Discord shows. `docs/replies.md` describes both.

mod cleaner;
mod code;
mod last_words;
mod messages;
mod prefixes;
mod sentences;
mod speakers;
mod vocatives;

pub use cleaner::{Cleaned, Cleaner, Cut, Delta, Reasoning, ReasoningHabit};
pub use last_words::{closing_question, is_promise};
pub use messages::{split, with_fence_closed, without_tables, without_unfinished_table};
pub use speakers::own_label;
pub use vocatives::vocatives;
