//! Models that run in this process: the starter chat model, sentence embeddings and Whisper.
//!
//! Each fetches its files through `hub` and loads on first use. All arithmetic runs on
//! blocking threads, which stop soon after the caller's future is dropped. Without the `candle`
//! feature, only `notices` is left.

#[cfg(feature = "candle")]
mod files;
#[cfg(feature = "candle")]
mod hub;
pub mod notices;
#[cfg(feature = "candle")]
mod sentence;
#[cfg(feature = "candle")]
mod starter;
#[cfg(feature = "candle")]
mod weights;
#[cfg(feature = "candle")]
mod whisper;

#[cfg(feature = "candle")]
pub use sentence::SentenceModel;
#[cfg(feature = "candle")]
pub use starter::{GenerateError, Generated, STARTER_MODEL, Starter};
#[cfg(feature = "candle")]
pub use whisper::Whisper;
