//! The words that every other module shares: plain data, and rules that need no I/O.

pub mod audience;
mod failure;
mod ids;
mod knowledge;
pub mod limits;
pub mod locale;
mod lore;
mod memory;
mod message;
mod named;
mod people;
mod persona;
mod place;
mod request;
mod settings;
mod spending;
pub mod text;
pub mod tool_name;

pub use crate::{phrase, refuse};
pub use failure::*;
pub use ids::*;
pub use knowledge::*;
pub use locale::{Locale, Phrase};
pub use lore::*;
pub use memory::*;
pub use message::*;
pub use named::Named;
pub(crate) use named::named_enum;
pub use people::*;
pub use persona::*;
pub use place::*;
pub use request::*;
pub use settings::*;
pub use spending::*;
