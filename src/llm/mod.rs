//! Language models: who serves them, what they can do, and the talk with them.
//!
//! A [`Model`] is a checked [`ModelConfig`]. It encodes a request into an [`Exchange`], which holds
//! the bytes to send and grows by one [`Round`] and its tool results at a time. What differs
//! between APIs is in `dialect`, a file each; what differs between servers is a row of `providers`.

mod classify;
mod config;
mod dialect;
mod discover;
mod embed;
mod endpoint;
mod error;
mod exchange;
mod facts;
mod in_process;
#[cfg(feature = "local-models")]
pub mod local;
mod model;
mod models;
pub mod notices;
mod providers;
mod speech;
mod stream;
mod table;
mod url;

pub use self::url::is_same_server;
pub use config::ModelConfig;
pub use dialect::Dialect;
pub use embed::Embedder;
pub use error::ModelError;
pub use exchange::{Delta, Exchange, Round};
pub use facts::Facts;
pub use model::Model;
pub use models::Models;
pub use providers::{Provider, providers};
pub use table::PRICES_DATE;
