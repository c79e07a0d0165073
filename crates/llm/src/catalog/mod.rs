//! What is known of providers and their models, and which of them the operator has chosen.

pub(crate) mod config;
pub(crate) mod discover;
pub(crate) mod info;
pub(crate) mod models;
pub(crate) mod providers;
pub(crate) mod table;
