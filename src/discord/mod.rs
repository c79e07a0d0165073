//! The Discord front: gateway events become the engine's, and its posts become Discord's messages.

// Until the gateway joins them, parts of these have no caller.
#![allow(dead_code)]

mod application;
mod limiter;
mod permissions;
mod rest;
mod shards;
mod wire;

use secrecy::SecretString;
use url::Url;

pub use application::{Application, check};
pub use shards::Shards;

#[derive(Clone, Debug)]
pub struct Config {
    pub token: SecretString,
    /// An origin that replaces Discord's, for a proxy or a test.
    pub api: Option<Url>,
    /// `None`: all of as many as Discord recommends.
    pub shards: Option<Shards>,
}
