//! Work that no message starts.

mod indexing;
mod runner;
mod upkeep;

pub(crate) use indexing::keep_indexed;
pub use runner::Runner;
pub use upkeep::Upkeep;
