//! The Discord front: gateway events become the engine's, and its posts become Discord's messages.
//!
//! Inwards, `gateway` runs a `connection` per shard, and `relay` passes each event on: `updates`
//! keeps the `cache` of servers current, `convert` reads messages, and `interactions` runs
//! commands. Outwards, `front` is what the engine calls; `delivery` posts through `rest`.

mod access;
mod application;
mod audit;
mod cache;
mod connection;
mod convert;
mod delivery;
mod front;
mod gateway;
mod guild;
mod identify;
mod interactions;
mod payload;
mod permissions;
mod registration;
mod relay;
mod rest;
mod sent;
mod shards;
mod starters;
mod updates;
mod webhooks;
mod wire;

use secrecy::SecretString;
use url::Url;

pub use application::{Application, check};
pub use audit::audit;
pub use gateway::{Status, run};
pub use shards::Shards;

#[derive(Clone, Debug)]
pub struct Config {
    pub token: SecretString,
    /// An origin that replaces Discord's, for a proxy or a test.
    pub api: Option<Url>,
    /// `None`: all of as many as Discord recommends.
    pub shards: Option<Shards>,
}
