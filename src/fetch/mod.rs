//! What comes from outside and cannot be trusted: pages from the web, and files to parse.

mod child;
mod fetcher;
mod guard;
mod reader;

pub use child::{READ_DOCUMENT, read_document_main};
pub use fetcher::Fetcher;
pub use reader::{Limits, Reader};
