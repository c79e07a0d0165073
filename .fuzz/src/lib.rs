//! tabane's parsers, included by path so that fuzzing does not build its database, network and
//! model crates.

#[path = "../../src/domain/mod.rs"]
pub mod domain;

#[path = "../../src/formats"]
pub mod formats {
    pub mod cards;
    pub mod image;
    mod png;
    pub mod text;
}

#[path = "../../src/prompt"]
pub mod prompt {
    pub mod lore;
    pub mod template;
    pub mod tokens;
}
