//! The Discord front: gateway events become the engine's, and its posts become Discord's messages.
//!
//! Inwards, `gateway` runs a connection per shard and passes each event on: `cache` keeps the
//! servers current, `convert` reads messages, and `interactions` runs commands. Outwards, `front`
//! is what the engine calls, and `delivery` posts through `rest`.

mod application;
mod audit;
mod cache;
mod convert;
mod delivery;
mod front;
mod gateway;
mod interactions;
mod listed;
mod permissions;
mod quotes;
mod rest;
mod viewers;
mod wire;

#[cfg(test)]
use tabane_locales as _;

use secrecy::SecretString;
use url::Url;

pub(crate) use application::Application;
pub use application::check;
pub use audit::audit;
pub use gateway::shards::Shards;
pub use gateway::{Status, run};

#[derive(Clone, Debug)]
pub struct Config {
    pub token: SecretString,
    /// An origin that replaces Discord's, for a proxy or a test.
    pub api: Option<Url>,
    /// The shards that this process runs. `None`: all of as many as Discord recommends.
    pub shards: Option<Shards>,
}
