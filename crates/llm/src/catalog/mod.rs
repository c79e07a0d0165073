//! What is known of providers and their models, and which of them the operator has chosen.

pub(crate) mod config;
pub(crate) mod discover;
mod family;
pub(crate) mod info;
pub(crate) mod models;
mod ollama;
pub(crate) mod providers;
pub(crate) mod table;
