//! The terminal front: a chat with the same engine and commands as in Discord.

// Until the engine joins them, parts of these have no caller.
#![allow(dead_code)]

mod complete;
mod files;
mod input;
mod markdown;
mod parse;
mod screen;
mod script;
#[cfg(test)]
mod typing_tests;

pub use files::expand_home;
pub use input::{Entry, Input, Question};
pub use screen::{Screen, Style, harmless, has_colours};
