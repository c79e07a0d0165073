//! The starter model, local embeddings and Whisper, or a plain refusal in a build that lacks them.

#[cfg_attr(not(feature = "local-models"), path = "absent.rs")]
mod present;

pub(crate) use present::{SentenceModel, Starter, Whisper, sentence_model, whisper};
