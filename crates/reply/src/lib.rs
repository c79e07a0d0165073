//! From what a model writes to messages that are fit to post, without I/O or a clock.
//!
//! [`Cleaner`] takes out, as the text streams, all that is not the persona's own speech. `messages`
//! then gives it a form that Discord shows. `docs/replies.md` describes both.

mod cleaner;
mod last_words;
mod messages;
mod prefixes;
mod sentences;
mod speakers;

pub use cleaner::{Cleaned, Cleaner, Cut, Delta, Reasoning};
pub use last_words::{closing_question, is_promise};
pub use messages::{split, with_fence_closed, without_tables, without_unfinished_table};
pub use speakers::own_label;

/// Follows a text, to tell where it is code.
#[derive(Clone, Copy, Debug, Default)]
struct CodeWatch {
    backticks: usize,
    is_in_block: bool,
}

impl CodeWatch {
    fn pass(&mut self, c: char) {
        self.backticks = if c == '`' { self.backticks + 1 } else { 0 };
        self.is_in_block ^= self.backticks == 3;
    }

    /// Inline code counts only at its very start, since a lone backtick may be part of a kaomoji.
    fn is_in_code(self) -> bool {
        self.is_in_block || self.backticks > 0
    }
}
