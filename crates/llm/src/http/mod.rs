//! The wire to a provider: its address, its calls, its errors and its streams.

pub(crate) mod classify;
pub(crate) mod endpoint;
mod headers;
pub(crate) mod retry;
pub(crate) mod stream;
pub(crate) mod url;
