//! The binary, end to end, between a loopback Discord and a loopback model.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod checks;
mod commands;
mod company;
mod delivery;
mod gateway;
mod oddities;
mod personas;
mod privacy;
mod processes;
mod reading;
mod stage;
mod table;
mod threads;
mod voice;
