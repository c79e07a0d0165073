//! Models that run in this process: the starter chat model and sentence embeddings.
//!
//! Both fetch their files through [`hub`] and load on first use. All arithmetic runs on blocking
//! threads, which stop soon after the caller's future is dropped.

mod chat;
mod download;
mod hub;
mod llama;
mod pins;
mod progress;
mod sampling;
mod sentence;
mod starter;
mod weights;

use std::path::Path;

use serde::de::DeserializeOwned;

pub use sentence::SentenceModel;
pub use starter::{GenerateError, Generated, STARTER_MODEL, Starter};

use crate::domain::{Phrase, phrase};

/// Why loading or running a model failed, in the words of whichever crate noticed.
type Cause = Box<dyn std::error::Error + Send + Sync>;

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Cause> {
    let bytes = std::fs::read(path)?;
    Ok(serde_json::from_slice(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes))?)
}

/// candle appends a backtrace to its messages.
fn first_line(cause: impl ToString) -> String {
    cause.to_string().lines().next().unwrap_or_default().to_owned()
}

fn unloadable(folder: &Path, cause: impl ToString) -> Phrase {
    phrase!("local-unloadable", folder = folder.display().to_string(), cause = first_line(cause))
}

fn run_failed(cause: impl ToString) -> Phrase {
    phrase!("local-run-failed", cause = first_line(cause))
}
