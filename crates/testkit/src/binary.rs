//! Runs the built program in a scratch folder, with none of this machine's settings.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::task::JoinHandle;

const TIMEOUT: Duration = Duration::from_secs(120);
/// What a process needs to start at all.
const INHERITED: [&str; 3] = ["PATH", "SYSTEMROOT", "LD_LIBRARY_PATH"];

/// The built program, which cargo gives only to the tests of its own package.
pub fn program() -> Option<PathBuf> {
    std::env::var_os("CARGO_BIN_EXE_tabane").map(PathBuf::from)
}

/// One installation: its working folder, its data directory and its environment.
pub struct Tabane {
    scratch: TempDir,
    variables: BTreeMap<String, String>,
    timeout: Duration,
}

impl Default for Tabane {
    fn default() -> Self {
        Self::new()
    }
}

impl Tabane {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let path = |name| scratch.path().join(name).to_str().unwrap().to_owned();
        let (home, data) = (path("home"), path("data"));
        std::fs::create_dir(path("work")).unwrap();
        Self { scratch, variables: BTreeMap::new(), timeout: TIMEOUT }
            .with("HOME", home)
            .with("TABANE_DATA_DIR", data)
            .with("TABANE_LANGUAGE", "en")
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.variables.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.variables.remove(name);
        self
    }

    /// Passes on those of these variables that the tests themselves were given.
    pub fn inheriting(mut self, names: &[&str]) -> Self {
        self.variables.extend(std::env::vars().filter(|(name, _)| names.contains(&name.as_str())));
        self
    }

    /// How long to wait for output or for the end.
    pub fn waiting(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The working folder.
    pub fn folder(&self) -> PathBuf {
        self.scratch.path().join("work")
    }

    pub fn data(&self) -> PathBuf {
        self.scratch.path().join("data")
    }

    /// Writes a file, named from the working folder.
    pub fn write(&self, name: impl AsRef<std::path::Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command =
            Command::new(program().expect("only the tests of the `tabane` package can run it"));
        let inherited = std::env::vars().filter(|(name, _)| INHERITED.contains(&name.as_str()));
        command.args(arguments).current_dir(self.folder()).kill_on_drop(true);
        command.env_clear().envs(inherited).envs(&self.variables);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Starts the program. It is killed when the result is dropped.
    pub fn start(&self, arguments: &[&str]) -> Running {
        self.spawn(&mut self.command(arguments))
    }

    /// The same with no input, as from a launcher.
    pub fn launch(&self, arguments: &[&str]) -> Running {
        self.spawn(self.command(arguments).stdin(Stdio::null()))
    }

    fn spawn(&self, command: &mut Command) -> Running {
        let mut child = command.spawn().unwrap();
        let stdout = Captured::of(child.stdout.take().unwrap());
        let stderr = Captured::of(child.stderr.take().unwrap());
        Running { child, stdout, stderr, timeout: self.timeout }
    }

    /// Runs the program to its end, with `input` as its standard input.
    pub async fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ended {
        let mut running = self.start(arguments);
        running.send(input).await;
        running.end().await
    }

    /// What `tabane chat` prints for a script, which has to succeed.
    pub async fn chat(&self, script: impl AsRef<[u8]>) -> String {
        self.run(&["chat"], script).await.success()
    }
}

struct Captured {
    bytes: Arc<Mutex<Vec<u8>>>,
    reading: JoinHandle<()>,
}

impl Captured {
    fn of(mut pipe: impl AsyncRead + Send + Unpin + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let filled = bytes.clone();
        let reading = tokio::spawn(async move {
            let mut buffer = vec![0; 8192];
            while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
                filled.lock().extend_from_slice(&buffer[..length]);
            }
        });
        Self { bytes, reading }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock()).into_owned()
    }
}

pub struct Running {
    child: Child,
    stdout: Captured,
    stderr: Captured,
    timeout: Duration,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id().unwrap()
    }

    /// Standard output so far, then standard error.
    pub fn output(&self) -> String {
        self.stdout.text() + &self.stderr.text()
    }

    pub async fn send(&mut self, input: impl AsRef<[u8]>) {
        // A program that refuses to start reads nothing, and its output says why.
        let _ = self.child.stdin.as_mut().unwrap().write_all(input.as_ref()).await;
    }

    /// Waits for `text` on either stream, and gives the rest of its line.
    pub async fn wait_for(&self, text: &str) -> String {
        let start = Instant::now();
        loop {
            let has_ended = self.stdout.reading.is_finished() && self.stderr.reading.is_finished();
            let output = self.output();
            if let Some((rest, _)) = output.split_once(text).and_then(|(_, a)| a.split_once('\n')) {
                return rest.to_owned();
            }
            assert!(!has_ended && start.elapsed() < self.timeout, "no {text:?} in:\n{output}");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// Sends a signal such as `TERM` or `INT`.
    #[cfg(unix)]
    pub async fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
    }

    /// Ends it as `kill -9` does.
    pub async fn kill(mut self) -> Ended {
        self.child.start_kill().unwrap();
        self.end().await
    }

    /// Closes standard input and waits for the end.
    pub async fn end(mut self) -> Ended {
        let ending = async {
            let status = self.child.wait().await.unwrap();
            (&mut self.stdout.reading).await.unwrap();
            (&mut self.stderr.reading).await.unwrap();
            status.code()
        };
        let Ok(code) = tokio::time::timeout(self.timeout, ending).await else {
            panic!("still running after:\n{}", self.output());
        };
        Ended { code, stdout: self.stdout.text(), stderr: self.stderr.text() }
    }
}

#[derive(Debug)]
pub struct Ended {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    /// Standard output, of a run that has to have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Both streams, of a run that has to have failed with a message and no panic.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self.stdout + &self.stderr
    }
}
