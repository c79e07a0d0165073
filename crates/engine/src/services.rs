//! What the engine is given to work with.

use tabane_llm::{Embedder, Models, OutsideServices};
use tabane_store::Store;

use crate::clock::Clock;
use crate::policy::Policy;

/// The pages that a persona can read about tabane itself, each under its file's name.
pub type Manual = &'static [(&'static str, &'static str)];

pub struct Services {
    pub store: Store,
    pub models: Models,
    pub embedder: Option<Embedder>,
    pub outside: OutsideServices,
    pub fetcher: tabane_documents::Fetcher,
    pub reader: tabane_documents::Reader,
    pub mcp: tabane_mcp::Servers,
    pub policy: Policy,
    pub clock: Clock,
    pub manual: Manual,
}
