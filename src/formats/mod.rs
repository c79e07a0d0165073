//! Files that people bring, read from bytes and written to bytes.

pub mod cards;
pub mod documents;
pub mod image;
mod png;
pub mod text;
