//! The Discord front, against a loopback Discord.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/discord/mod.rs"]
mod discord;

mod checks;
