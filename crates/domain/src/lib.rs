//! The words that every other crate shares: plain data, and rules that need no I/O.

pub mod audience;
pub mod encoding;
mod failure;
mod ids;
mod knowledge;
pub mod limits;
pub mod locale;
mod lore;
pub mod markup;
mod memory;
mod message;
mod named;
mod people;
mod persona;
mod provenance;
mod request;
mod server;
mod settings;
mod shared;
mod spending;
pub mod text;
pub mod tool_name;

pub use failure::*;
pub use ids::*;
pub use knowledge::*;
pub use locale::{Locale, Phrase};
pub use lore::*;
pub use memory::*;
pub use message::*;
pub use named::Named;

pub use people::*;
pub use persona::*;
pub use provenance::*;
pub use request::*;
pub use server::*;
pub use settings::*;
pub use shared::Shared;
pub use spending::*;
