//! The files of a model's folder, and what people are told when one does not load or run.

use std::path::Path;

use serde::de::DeserializeOwned;
use tabane_domain::{Phrase, phrase};

/// Why loading or running a model failed, in the words of whichever crate noticed.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Cause> {
    let bytes = std::fs::read(path)?;
    Ok(serde_json::from_slice(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes))?)
}

/// An error's first line, since candle appends a backtrace to its messages.
pub fn first_line(cause: impl ToString) -> String {
    cause.to_string().lines().next().unwrap_or_default().to_owned()
}

pub fn unloadable(folder: &Path, cause: impl ToString) -> Phrase {
    phrase!("local-unloadable", folder = folder.display().to_string(), cause = first_line(cause))
}

pub fn run_failed(cause: impl ToString) -> Phrase {
    phrase!("local-run-failed", cause = first_line(cause))
}
