//! Language models: a file per dialect.

#[cfg(feature = "local-models")]
pub mod local;
