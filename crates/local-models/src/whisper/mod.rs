//! Speech to text, by a Whisper model in the transformers layout.

mod decoding;
mod spectrogram;

use std::path::PathBuf;
use std::sync::Arc;

use tabane_domain::{Phrase, refuse};
use tokio::sync::{Mutex, oneshot};

use crate::files::{CONFIG, TOKENIZER, WEIGHTS, run_failed, unloadable};
use crate::hub::Repository;
use decoding::Recognizer;

const FILES: &[&str] = &[CONFIG, TOKENIZER, WEIGHTS];

pub struct Whisper {
    folder: PathBuf,
    /// Used if there is no such folder.
    repository: Repository,
    /// Whoever transcribes holds this, so one recording is worked on at a time.
    loaded: Arc<Mutex<Option<Recognizer>>>,
}

impl Whisper {
    pub fn new(repo_or_folder: &str, cache_dir: PathBuf) -> Self {
        Self {
            folder: repo_or_folder.trim().into(),
            repository: Repository::new(repo_or_folder, cache_dir),
            loaded: Arc::default(),
        }
    }

    /// The words in one channel of samples at 16 kHz, in their own language. `names` are spelled as
    /// given where they are heard. With no samples, this only fetches and loads the model.
    pub async fn transcribe(&self, samples: Vec<f32>, names: String) -> Result<String, Phrase> {
        let mut slot = Arc::clone(&self.loaded).lock_owned().await;
        let folder = match tokio::fs::metadata(&self.folder).await {
            Ok(found) if found.is_dir() => self.folder.clone(),
            _ if slot.is_some() => PathBuf::new(),
            _ => self.repository.fetch(FILES).await?,
        };
        let (sender, words) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let mut work = || {
                let recognizer = match &mut *slot {
                    Some(recognizer) => recognizer,
                    empty => empty.insert(load(&folder)?),
                };
                recognizer.transcribe(&samples, &names, &|| !sender.is_closed()).map_err(run_failed)
            };
            let words = work();
            let _ = sender.send(words);
        });
        words.await.map_err(run_failed)?
    }
}

fn load(folder: &std::path::Path) -> Result<Recognizer, Phrase> {
    if let Some(&file) = FILES.iter().find(|file| !folder.join(file).is_file()) {
        refuse!("local-incomplete", folder = folder.display().to_string(), file = file);
    }
    Recognizer::load(folder).map_err(|cause| unloadable(folder, cause))
}
