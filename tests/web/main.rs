//! The playground and inspector: their routes, and the page in a real browser.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/binary.rs"]
mod binary;
#[path = "../support/provider/mod.rs"]
mod provider;
#[path = "../support/world/mod.rs"]
mod world;

mod browser;
mod chromium;
mod client;
mod inspecting;
mod safety;
