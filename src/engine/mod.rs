//! What happens, and in what order.

pub mod commands;
mod front;

pub use front::*;
