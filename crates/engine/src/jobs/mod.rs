//! Work that no message starts.

mod indexing;
mod upkeep;

pub(crate) use indexing::keep_indexed;
pub use upkeep::Upkeep;
