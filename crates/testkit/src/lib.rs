//! What tabane's tests share: loopback mocks of Discord and the providers, a world in which a test
//! plays the people, and ways to make files, databases and installations.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

pub mod binary;
pub mod database;
pub mod discord;
pub mod files;
pub mod note_taker;
pub mod openrouter;
pub mod provider;
pub mod services;
pub mod voice;
pub mod world;

use tabane_locales as _;

/// A file of the repository. It is read when a test runs, so that editing it compiles nothing.
pub fn read(path: &str) -> String {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::fs::read_to_string(root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// So many sentences of 16 characters. They all differ, since a reply that repeats one is a loop.
pub fn prose(sentences: usize) -> String {
    (0..sentences).map(|number| format!("Line {number:04} here. ")).collect()
}
