//! What people do, and what the model then receives: the engine on a real database.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod attachments;
mod audience;
mod blocks;
mod campaign;
mod cast;
mod characters;
mod commands;
mod faults;
mod fetching;
mod forms;
mod hidden_past;
mod language;
mod members;
mod money;
mod own_key;
mod pictures;
mod privacy;
mod real_model;
mod removal;
mod replies;
mod reply_actions;
mod room;
mod secrets;
mod talking;
mod tools;
mod turn_taking;
mod visits;
mod why;
mod why_exact;
