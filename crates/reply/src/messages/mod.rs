//! From a cleaned reply to messages that Discord shows as the model meant them.

mod spans;
mod split;
mod tables;

pub use split::split;
pub use tables::{without_tables, without_unfinished_table};

const FENCE: &str = "```";

/// A reply with its last code block closed, as one that was cut off lacks.
pub fn with_fence_closed(reply: &str) -> String {
    match reply.matches(FENCE).count() % 2 == 1 && !reply.trim_end().ends_with(FENCE) {
        true => format!("{}\n{FENCE}", reply.trim_end()),
        false => reply.to_owned(),
    }
}
