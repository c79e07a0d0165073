//! Files and web pages from outside, which cannot be trusted, read into text.
//!
//! `parse` knows the formats, `reader` runs it in a child process, and `fetch` downloads a page
//! whose address a model chose.

mod fetch;
mod parse;
mod reader;

#[cfg(test)]
use tabane_locales as _;

pub use fetch::Fetcher;
pub use parse::{MAX_BYTES, MAX_PAGES, PAGE_CHARACTERS, is_plain_text, message_passages, passages};
pub use reader::{Limits, READ_DOCUMENT, Reader, read_document_main};
