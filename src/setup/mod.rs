//! Set-up. A file for each step holds what is tried and saved; `terminal` and `page` ask for it.

mod budget;
mod discord;
mod meaning;
mod model;
pub mod page;
mod services;
pub mod terminal;

pub use model::is_chosen as has_model;
