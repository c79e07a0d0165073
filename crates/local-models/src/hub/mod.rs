//! A model's folder in the cache, filled from Hugging Face or a mirror of it.
//!
//! A file has its final name only once it is whole and checked, so a folder that holds all its
//! files needs neither the network nor a lock.

mod download;
mod pins;
mod progress;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use download::{Download, unwritable};
use progress::Progress;
use tabane_domain::{Phrase, phrase, refuse};
use url::Url;

use crate::notices;

const HUGGING_FACE: &str = "https://huggingface.co";

pub(crate) struct Repository {
    name: String,
    cache_dir: PathBuf,
    pub endpoint: Option<String>,
}

impl Repository {
    pub fn new(name: &str, cache_dir: PathBuf) -> Self {
        let name = pins::full_name(name.trim()).unwrap_or(name.trim()).to_owned();
        Self { name, cache_dir, endpoint: std::env::var("HF_ENDPOINT").ok() }
    }

    /// Downloads those of `files` that are missing, and gives the folder that holds them.
    pub async fn fetch(&self, files: &[&str]) -> Result<PathBuf, Phrase> {
        let folder = self.folder()?;
        if self.missing(&folder, files).await.is_empty() {
            return Ok(folder);
        }
        let origin = self.origin()?;
        let _lock = self.lock(&folder).await?;
        // Whoever held the lock may have done the work.
        let missing = self.missing(&folder, files).await;
        if missing.is_empty() {
            return Ok(folder);
        }
        let client = download::client()?;
        let total = missing.iter().map(|file| Some(pins::find(&self.name, file)?.bytes)).sum();
        let mut progress = Progress::start(&self.name, &folder, total);
        for file in missing {
            let mut url = origin.clone();
            let base = origin.path().trim_end_matches('/');
            url.set_path(&format!("{base}/{}/resolve/main/{file}", self.name));
            let pin = pins::find(&self.name, file);
            let download = Download { repo: &self.name, file, url, folder: &folder, pin };
            download.run(&client, &mut progress).await?;
        }
        Ok(folder)
    }

    fn folder(&self) -> Result<PathBuf, Phrase> {
        let is_name = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.len() <= 96
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        match self.name.split_once('/') {
            Some((owner, name)) if is_name(owner) && is_name(name) => {
                Ok(self.cache_dir.join(owner).join(name))
            }
            _ => refuse!("local-bad-name", name = &self.name),
        }
    }

    fn origin(&self) -> Result<Url, Phrase> {
        let typed = self.endpoint.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
        let typed = typed.unwrap_or(HUGGING_FACE);
        let scheme = if typed.contains("://") { "" } else { "https://" };
        Url::parse(&format!("{scheme}{typed}"))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| phrase!("local-bad-endpoint"))
    }

    async fn missing<'a>(&self, folder: &Path, files: &[&'a str]) -> Vec<&'a str> {
        let mut missing = Vec::new();
        for &file in files {
            let is_whole = tokio::fs::metadata(folder.join(file)).await.is_ok_and(|found| {
                pins::find(&self.name, file).is_none_or(|pin| pin.bytes == found.len())
            });
            if !is_whole {
                missing.push(file);
            }
        }
        missing
    }

    /// Locks a model's folder. The system releases the lock however its holder ends.
    async fn lock(&self, folder: &Path) -> Result<File, Phrase> {
        let failed = |cause| unwritable(folder, &cause);
        tokio::fs::create_dir_all(folder).await.map_err(failed)?;
        let lock = tokio::fs::File::create(folder.join(".lock")).await.map_err(failed)?;
        let lock = lock.into_std().await;
        let mut notice = Some(phrase!("local-waiting", model = &self.name));
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) => {
                    if let Some(notice) = notice.take() {
                        notices::say(&notice);
                    }
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
            }
        }
    }
}
