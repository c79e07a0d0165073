//! Another process that opens a database and writes to it until something stops it. It is this
//! test binary again, running a test that finds `JOB` set and calls [`play_if_asked`].

#[cfg(unix)]
use std::path::Path;
use std::process::Stdio;

use tabane_domain::Failure;
use tabane_store::Store;
use tabane_testkit::database::{Database, location};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, Command};

use crate::{refusal, sample};

const JOB: &str = "TABANE_TEST_WRITER";
const BACKUP_TO: &str = "TABANE_TEST_WRITER_BACKUP";
const HOST_TEST: &str = "crashes::a_kill_at_any_moment_loses_nothing_acknowledged";

pub async fn play_if_asked() {
    let Ok(url) = std::env::var(JOB) else { return };
    eprintln!("ready");
    let await_cue = || std::io::stdin().lines().next().unwrap().unwrap();
    await_cue();
    let store = Store::open(&location(&url)).await.unwrap();
    eprintln!("opened");
    await_cue();
    if let Some(file) = std::env::var_os(BACKUP_TO) {
        eprintln!("refused {}", refusal(store.backup(file.as_ref()).await));
    } else {
        eprintln!("refused {}", refusal(write_without_end(&store).await));
        eprintln!("readable {}", sample::memories(&store).await.len());
    }
    std::process::exit(0);
}

async fn write_without_end(store: &Store) -> Result<(), Failure> {
    let mut batch = 0;
    sample::add_server(store).await?;
    loop {
        eprintln!("memory {}", sample::remember(store, "acknowledged").await?.0);
        sample::import_batch(store, batch).await?;
        eprintln!("batch {batch}");
        sample::add_document(store).await?;
        eprintln!("document {batch}");
        batch += 1;
    }
}

pub struct Writer {
    child: Child,
    lines: Lines<BufReader<ChildStderr>>,
    heard: Vec<String>,
}

impl Writer {
    /// Ready, and waiting for [`Writer::cue`].
    pub async fn start(database: &Database) -> Self {
        Self::spawn(Command::new(std::env::current_exe().unwrap()), database).await
    }

    /// One whose files cannot grow past `kibibytes`: writes fail as they do on a full disk.
    #[cfg(unix)]
    pub async fn cramped(database: &Database, kibibytes: u32, backup_to: Option<&Path>) -> Self {
        let mut shell = Command::new("sh");
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" \"$@\"", kibibytes * 2);
        shell.args(["-c", &script]).arg(std::env::current_exe().unwrap());
        shell.envs(backup_to.map(|file| (BACKUP_TO, file)));
        Self::spawn(shell, database).await
    }

    async fn spawn(mut command: Command, database: &Database) -> Self {
        command.args(["--exact", HOST_TEST, "--nocapture"]).env(JOB, &database.url);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut writer = Self { child, lines, heard: Vec::new() };
        writer.says("ready").await;
        writer
    }

    /// The first cue has it open the database, and the second start on its work.
    pub async fn cue(&mut self) {
        self.child.stdin.as_mut().unwrap().write_all(b"\n").await.unwrap();
    }

    pub async fn go(&mut self) {
        self.cue().await;
        self.cue().await;
    }

    /// Waits for a line that starts with `word`, and gives the rest of it.
    pub async fn says(&mut self, word: &str) -> String {
        while let Some(line) = self.lines.next_line().await.unwrap() {
            self.heard.push(line.clone());
            if let Some(rest) = line.strip_prefix(word) {
                return rest.trim().to_owned();
            }
        }
        panic!("the writer ended without saying {word}: {:#?}", self.heard)
    }

    /// Kills it, then checks that all it acknowledged is there and that nothing is there in part.
    pub async fn kill_and_check(mut self, database: &Database) {
        self.child.kill().await.unwrap();
        while let Some(line) = self.lines.next_line().await.unwrap() {
            self.heard.push(line);
        }
        assert!(!self.heard.concat().contains("panicked"), "{:#?}", self.heard);
        let store = database.open().await;
        let (_, passages) = sample::search(&store, "ferry").await;
        for (word, number) in self.heard.iter().filter_map(|line| line.split_once(' ')) {
            match (word, number.parse::<i64>()) {
                ("memory", Ok(id)) => {
                    let state = sample::state(&store).await;
                    assert!(state.memories.iter().any(|memory| memory.id.0 == id), "memory {id}");
                }
                ("batch", Ok(batch)) => {
                    let last = sample::message((batch + 1) * sample::BATCH);
                    assert_eq!(store.messages(&[last.id]).await.unwrap(), [last]);
                }
                ("document", _) => assert_eq!(passages, sample::BATCH),
                _ => {}
            }
        }
        // PostgreSQL may finish a commit whose sender is dead, so each check is one statement.
        store.close().await;
        for must_be_zero in [
            &format!("SELECT COUNT(*) % {} FROM messages", sample::BATCH),
            "SELECT (SELECT COUNT(*) FROM message_index) - COUNT(*) FROM messages",
            "SELECT COUNT(*) FROM documents d
             WHERE passages <> (SELECT COUNT(*) FROM passages WHERE document_id = d.id)",
        ] {
            assert_eq!(database.number(must_be_zero).await, 0, "{must_be_zero}");
        }
        if database.is_sqlite() {
            let faults =
                "SELECT COUNT(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'";
            assert_eq!(database.number(faults).await, 0);
        }
    }
}
