//! tabane is a program, not a library: these modules are public only for its own tests and
//! benchmarks, and may change in any release. `docs/architecture.md` is their map.
#![doc(hidden)]

pub mod cli;
pub mod discord;
pub mod domain;
pub mod engine;
pub mod fetch;
pub mod formats;
pub mod llm;
pub mod mcp;
pub mod net;
pub mod prompt;
pub mod search;
pub mod store;
pub mod terminal;
pub mod web;
