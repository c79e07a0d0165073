//! One file, from a URL into `FILE.part` and from there to its name.

use std::io;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::header::{CONTENT_RANGE, RANGE};
use reqwest::{Client, Response, StatusCode};
use sha2::{Digest, Sha256};
use tabane_domain::{Phrase, phrase, refuse, text};
use tabane_net::root_cause;
use tokio::fs;
use tokio::fs::File;
use tokio::io::{AsyncWriteExt, BufWriter};
use url::Url;

use super::pins::Pin;
use super::progress::Progress;
use crate::files::run_failed;

/// The largest file without a pin. No model that suits a CPU comes near it.
const MAX_FILE_BYTES: u64 = 8_000_000_000;
/// Tries in a row that bring no new byte.
const MAX_FRUITLESS_TRIES: u32 = 3;

pub(crate) fn client() -> Result<Client, Phrase> {
    let patience = std::env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok();
    let patience = patience.and_then(|seconds| seconds.trim().parse::<u16>().ok()).unwrap_or(30);
    tabane_net::client()
        .user_agent(concat!("tabane/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
        .read_timeout(Duration::from_secs(patience.max(1).into()))
        .build()
        .map_err(|error| run_failed(root_cause(&error)))
}

pub(crate) fn unwritable(folder: &Path, cause: &io::Error) -> Phrase {
    phrase!("local-unwritable", folder = folder.display().to_string(), cause = cause.to_string())
}

pub(crate) struct Download<'a> {
    pub repo: &'a str,
    pub file: &'a str,
    pub url: Url,
    pub folder: &'a Path,
    pub pin: Option<Pin>,
}

enum Stop {
    /// Worth another try, from where this one ended.
    Interrupted(String),
    /// The bytes held are not the file's.
    Mismatch,
    Refused(Phrase),
}

impl From<reqwest::Error> for Stop {
    fn from(error: reqwest::Error) -> Self {
        Self::Interrupted(root_cause(&error.without_url()))
    }
}

impl Download<'_> {
    pub async fn run(&self, client: &Client, progress: &mut Progress) -> Result<(), Phrase> {
        let part = self.folder.join(format!("{}.part", self.file));
        let disk = |cause| unwritable(self.folder, &cause);
        fs::create_dir_all(part.parent().unwrap_or(self.folder)).await.map_err(disk)?;
        let mut furthest = length(&part).await;
        // Bytes from an earlier run may have been damaged by a crash, which is no server's fault.
        let mut may_start_over = furthest > 0;
        let mut fruitless = 0;
        loop {
            match self.attempt(client, &part, progress).await {
                Ok(()) => break,
                Err(Stop::Refused(phrase)) => return Err(phrase),
                Err(Stop::Mismatch) => {
                    fs::remove_file(&part).await.map_err(disk)?;
                    if !std::mem::take(&mut may_start_over) {
                        refuse!("local-mismatch", file = self.file, host = self.host());
                    }
                    furthest = 0;
                }
                Err(Stop::Interrupted(cause)) => {
                    let held = length(&part).await;
                    fruitless = if held > furthest { 0 } else { fruitless + 1 };
                    furthest = furthest.max(held);
                    if fruitless == MAX_FRUITLESS_TRIES {
                        let (model, host) = (self.repo, self.host());
                        refuse!("local-unreachable", model = model, host = host, cause = cause);
                    }
                    tokio::time::sleep(Duration::from_millis(500) * fruitless).await;
                }
            }
        }
        progress.file_done(length(&part).await);
        fs::rename(&part, self.folder.join(self.file)).await.map_err(disk)
    }

    async fn attempt(&self, client: &Client, part: &Path, bar: &mut Progress) -> Result<(), Stop> {
        let file = File::options().create(true).append(true).open(part).await;
        let file = file.map_err(self.on_disk())?;
        let held = length(part).await;
        if self.pin.is_none_or(|pin| held < pin.bytes) {
            let (response, start) = self.request(client, held).await?;
            if start < held {
                // On Windows a file that is open for appending cannot be shortened.
                File::create(part).await.map_err(self.on_disk())?;
            }
            let mut writer = BufWriter::with_capacity(1 << 20, file);
            let received = self.receive(response, start, &mut writer, bar).await;
            writer.flush().await.map_err(self.on_disk())?;
            received?;
            writer.get_ref().sync_all().await.map_err(self.on_disk())?;
        }
        match self.pin {
            Some(pin) if sha256(part.into()).await.map_err(self.on_disk())? != pin.sha256 => {
                Err(Stop::Mismatch)
            }
            _ => Ok(()),
        }
    }

    /// The answer, and where in the file its body starts.
    async fn request(&self, client: &Client, held: u64) -> Result<(Response, u64), Stop> {
        let mut request = client.get(self.url.clone());
        if held > 0 {
            request = request.header(RANGE, format!("bytes={held}-"));
        }
        let response = request.send().await?;
        let range = response.headers().get(CONTENT_RANGE).and_then(|range| range.to_str().ok());
        let resumes = range.is_some_and(|range| range.starts_with(&format!("bytes {held}-")));
        match response.status() {
            StatusCode::OK => Ok((response, 0)),
            StatusCode::PARTIAL_CONTENT if resumes => Ok((response, held)),
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => Err(Stop::Mismatch),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) => {
                Err(Stop::Refused(phrase!(
                    "local-not-found",
                    model = self.repo,
                    file = self.file,
                    host = self.host(),
                    status = status.as_u16(),
                )))
            }
            status => Err(Stop::Interrupted(format!("HTTP {status}"))),
        }
    }

    async fn receive(
        &self,
        mut response: Response,
        mut held: u64,
        writer: &mut BufWriter<File>,
        progress: &mut Progress,
    ) -> Result<(), Stop> {
        let size = response.content_length().map(|rest| held.saturating_add(rest));
        self.check_size(size.unwrap_or(0))?;
        progress.file_starts(held, size);
        while let Some(chunk) = response.chunk().await? {
            held += chunk.len() as u64;
            self.check_size(held)?;
            writer.write_all(&chunk).await.map_err(self.on_disk())?;
            progress.file_at(held);
        }
        Ok(())
    }

    fn check_size(&self, bytes: u64) -> Result<(), Stop> {
        match self.pin {
            Some(pin) if bytes > pin.bytes => Err(Stop::Mismatch),
            None if bytes > MAX_FILE_BYTES => Err(Stop::Refused(phrase!(
                "local-too-large",
                model = self.repo,
                gigabytes = MAX_FILE_BYTES / 1_000_000_000,
            ))),
            _ => Ok(()),
        }
    }

    fn on_disk(&self) -> impl Fn(io::Error) -> Stop {
        |cause| Stop::Refused(unwritable(self.folder, &cause))
    }

    /// The host, for messages. The whole URL may hold a mirror's password.
    fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }
}

async fn length(path: &Path) -> u64 {
    fs::metadata(path).await.map_or(0, |metadata| metadata.len())
}

async fn sha256(path: PathBuf) -> io::Result<String> {
    tokio::task::spawn_blocking(move || {
        let (mut file, mut hasher) = (std::fs::File::open(path)?, Sha256::new());
        let mut buffer = vec![0; 1 << 20];
        while let read @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..read]);
        }
        Ok(text::hex(&hasher.finalize()))
    })
    .await?
}
