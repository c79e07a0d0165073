//! The terminal front: a chat with the same engine and commands as in Discord.

mod chat;
mod commands;
mod complete;
mod files;
mod input;
mod markdown;
mod own;
mod parse;
mod screen;
mod script;
mod suggest;
mod transcript;
#[cfg(test)]
mod typing_tests;
mod wrap;

#[cfg(test)]
use tabane_locales as _;

pub use chat::chat;
pub use files::expand_home;
pub use input::{Entry, Input, Question};
pub use screen::{Screen, Style, harmless, has_colours};
