//! Language models: who serves them, what they can do, and the talk with them.
//!
//! A [`Model`] is a checked [`ModelConfig`]. It encodes a request into an [`Exchange`], which holds
//! the bytes to send and grows by one [`Round`] and its tool results at a time. `catalog` is what is
//! known of providers and models, `dialect` has a file for each API, and `http` is the wire.
//! `services` has the other outside services, such as web search.

mod catalog;
mod charge;
mod dialect;
mod embed;
mod error;
mod exchange;
mod http;
mod in_process;
mod model;
mod sampling;
mod server_keys;
mod services;

#[cfg(test)]
use tabane_locales as _;

pub use catalog::config::ModelConfig;
pub use catalog::info::{ModelInfo, PriceSource};
pub use catalog::models::Models;
pub use catalog::providers::{Provider, providers};
pub use catalog::table::PRICES_DATE;
pub use charge::Charge;
pub use dialect::Dialect;
pub use embed::Embedder;
pub use error::ModelError;
pub use exchange::{Exchange, NextRound, Round};
pub use http::url::is_same_server;
pub use model::Model;
pub use server_keys::ServerKeys;
pub use services::{
    Drawing, OutsideServices, Painter, Recording, SearchQuery, SearchResult, Served, Service,
    ServiceConfig, ServiceError, ServiceKind, ServiceProvider, ServiceResult, Shape, Synthesizer,
    Tariff, Transcriber, Voice, WebSearch,
};
pub use tabane_local_models::notices;
pub use tabane_reply::Delta;
