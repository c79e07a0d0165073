//! What people do, and what the model then receives: the engine on a real database.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/provider/mod.rs"]
mod provider;
#[path = "../support/world/mod.rs"]
mod world;

mod audience;
mod blocks;
mod commands;
mod faults;
mod money;
mod pictures;
mod privacy;
mod real_model;
mod second_thoughts;
mod talking;
mod tools;
mod why;
