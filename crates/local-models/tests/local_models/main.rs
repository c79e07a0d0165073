//! The models that run in process. Downloads are tested against a loopback hub; the ignored tests
//! use the real models.
#![cfg(feature = "candle")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod download;
mod hub;
mod sentence;
mod starter;

use std::path::PathBuf;

use tabane_locales as _;

/// Shared by all tests of real models, so that each is downloaded once.
fn model_cache() -> PathBuf {
    let fallback = || PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("models");
    std::env::var_os("TABANE_MODEL_CACHE").map_or_else(fallback, PathBuf::from)
}
