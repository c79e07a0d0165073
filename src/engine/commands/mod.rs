//! Every command, declared once.

mod reply;
mod spec;

pub use reply::*;
pub use spec::*;
