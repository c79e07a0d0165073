//! What people do, and what the model then receives: the engine on a real database.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/provider/mod.rs"]
mod provider;
#[path = "../support/world/mod.rs"]
mod world;

mod talking;
