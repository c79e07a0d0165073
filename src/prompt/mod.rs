//! From a scene to a prompt, without I/O or a clock.

pub mod lore;
pub mod template;
pub mod tokens;
