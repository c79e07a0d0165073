//! Parsing at arm's length: whatever a file does to its parser, the bot only loses a child process.

mod child;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use tabane_domain::limits::MIB;
use tabane_domain::{Failure, Passage, Phrase};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdout, Command};
use tokio::sync::Semaphore;

use crate::parse::{MAX_BYTES, Origin, Unreadable};
use child::{JOB_VARIABLE, Job, Report};

pub use child::{READ_DOCUMENT, read_document_main};

/// Uploads, attachments and web pages each get this many children, so that a long upload holds up no turn.
const CHILDREN: usize = 2;
const ATTACHMENT_TIME: Duration = Duration::from_secs(60);
const OUTPUT_BYTES: u64 = 256 * MIB;

/// What one file may cost.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(300), memory_bytes: 1024 * MIB }
    }
}

#[derive(Clone, Debug)]
pub struct Reader {
    /// `None` parses in this process.
    program: Option<Arc<PathBuf>>,
    limits: Limits,
    uploads: Arc<Semaphore>,
    attachments: Arc<Semaphore>,
    pages: Arc<Semaphore>,
}

impl Reader {
    /// `program` is our own executable.
    pub fn new(program: PathBuf) -> Self {
        Self { program: Some(program.into()), ..Self::in_process() }
    }

    /// For tests that have no executable of ours to run. No limit holds but that on size.
    pub fn in_process() -> Self {
        Self {
            program: None,
            limits: Limits::default(),
            uploads: Semaphore::new(CHILDREN).into(),
            attachments: Semaphore::new(CHILDREN).into(),
            pages: Semaphore::new(CHILDREN).into(),
        }
    }

    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// A reader for the files on messages, which anyone can send and a turn waits for.
    pub fn for_attachments(&self) -> Self {
        let limits = Limits { time: self.limits.time.min(ATTACHMENT_TIME), ..self.limits };
        Self { limits, uploads: self.attachments.clone(), ..self.clone() }
    }

    /// A file's passages. For a PDF, `progress` is told how many pages are done, and of how many.
    /// Dropping the future ends the child.
    pub async fn passages(
        &self,
        bytes: Bytes,
        progress: impl Fn(u32, u32) + Send,
    ) -> Result<Vec<Passage>, Phrase> {
        let _turn = self.uploads.acquire().await;
        match self.run(bytes, None, progress).await? {
            Report::Passages(passages) => Ok(passages),
            _ => Err(Unreadable::Damaged.into()),
        }
    }

    pub(crate) async fn page(&self, bytes: Bytes, origin: Origin) -> Result<String, Phrase> {
        let _turn = self.pages.acquire().await;
        match self.run(bytes, Some(origin), |_, _| {}).await? {
            Report::Page(text) => Ok(text),
            _ => Err(Unreadable::Damaged.into()),
        }
    }

    async fn run(
        &self,
        bytes: Bytes,
        origin: Option<Origin>,
        progress: impl Fn(u32, u32) + Send,
    ) -> Result<Report, Phrase> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Unreadable::TooLarge.into());
        }
        let Some(program) = &self.program else {
            let parsing =
                tokio::task::spawn_blocking(move || child::parse(&bytes, origin, &|_, _| {}));
            return Ok(parsing.await.unwrap_or(Err(Unreadable::Damaged))?);
        };
        let mut child =
            Self::spawn(program, &Job { limits: self.limits, origin }).map_err(|error| {
                let program = program.display();
                Failure::fault(format!("cannot run `{program} {READ_DOCUMENT}`: {error}"))
                    .into_phrase()
            })?;
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let feed = async move {
            // A child that stops reading says why on its output.
            input?.write_all(&bytes).await.ok()
        };
        let exchange = async { tokio::join!(feed, last_report(output, progress)).1 };
        let outcome = tokio::time::timeout(self.limits.time, exchange).await;
        child.kill().await.ok();
        match outcome {
            Ok(Some(Report::Refused(cause))) => Err(cause.into()),
            Ok(Some(report)) => Ok(report),
            Ok(None) => {
                let status = child.wait().await.ok().map(|status| status.to_string());
                tracing::warn!(status, "the document reader ended without an answer");
                Err(Unreadable::Damaged.into())
            }
            Err(_) => Err(Unreadable::TooSlow.into()),
        }
    }

    fn spawn(program: &Path, job: &Job) -> std::io::Result<Child> {
        // Windows cannot start a program without the `SystemRoot` variable.
        let system =
            std::env::vars_os().filter(|(name, _)| name.eq_ignore_ascii_case("SystemRoot"));
        Command::new(program)
            .arg(READ_DOCUMENT)
            .env_clear()
            .envs(system)
            .env(JOB_VARIABLE, serde_json::to_string(job)?)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // Error output is dropped, since a parser's panic may quote the file.
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
    }
}

async fn last_report(output: Option<ChildStdout>, progress: impl Fn(u32, u32)) -> Option<Report> {
    let mut lines = BufReader::new(output?.take(OUTPUT_BYTES)).lines();
    loop {
        let line = lines.next_line().await.ok()??;
        let parsed = tokio::task::spawn_blocking(move || serde_json::from_str(&line)).await;
        match parsed.ok()?.ok()? {
            Report::Progress { done, total } => progress(done, total),
            report => return Some(report),
        }
    }
}
