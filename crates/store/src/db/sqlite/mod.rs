//! SQLite's connections, and the thread on which each statement runs.
//!
//! Handing a statement to another thread costs more than most of a turn's statements do. So reads
//! and brief writes run in place, on the caller's thread, where they never wait for a lock or for
//! the disk to confirm a write. All else runs aside, on a blocking thread.

mod connection;
mod free_space;
mod log;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::select_all;
use tabane_domain::{Failure, phrase};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::Purpose;
use super::failure::of_sqlite;
use super::query::{Outcome, Statement};
use crate::Result;
use connection::{Connection, Role};
use log::WriteAheadLog;

const READERS: usize = 3;

/// Holds a connection, which is opened when it is first needed.
type Slot = Arc<Mutex<Option<Connection>>>;

pub(super) struct Sqlite {
    file: PathBuf,
    /// The one connection that writes. Writers queue here, since SQLite's own waiting is neither
    /// fair nor prompt.
    writer: Slot,
    readers: [Slot; READERS],
    log: Arc<WriteAheadLog>,
    handle: Arc<Mutex<free_space::Handle>>,
    is_closed: AtomicBool,
}

/// The use of a connection. What it leaves uncommitted is taken back.
struct Lease(OwnedMutexGuard<Option<Connection>>);

pub(super) struct Session {
    /// `None` while a blocking thread has it, and for good if the wait for that was cancelled.
    lease: Option<Lease>,
    log: Arc<WriteAheadLog>,
    is_brief: bool,
}

impl Sqlite {
    pub fn new(file: &Path) -> Self {
        let (writer, readers, handle, is_closed) = Default::default();
        let log = Arc::new(WriteAheadLog::new(file.to_owned()));
        Self { file: file.to_owned(), writer, readers, log, handle, is_closed }
    }

    pub async fn read(&self, statement: Statement) -> Result<Outcome> {
        tokio::task::coop::consume_budget().await;
        // Every write empties the other connections' caches, so the writer reads fastest.
        let guard = match self.writer.clone().try_lock_owned() {
            Ok(guard) => guard,
            Err(_) => self.free_reader().await,
        };
        if let Ok(outcome) = self.session(guard).await?.connection()?.run_briefly(&statement) {
            return Ok(outcome);
        }
        // The read was slow or met a lock, so it runs again aside. Any other error comes up again.
        self.session(self.free_reader().await)
            .await?
            .on_blocking_thread(move |it| it.run(&statement))
            .await
    }

    pub async fn begin(&self, purpose: Purpose) -> Result<Session> {
        if purpose == Purpose::Snapshot {
            let mut session = self.session(self.free_reader().await).await?;
            session.connection()?.run_plain("BEGIN").map_err(of_sqlite)?;
            return Ok(session);
        }
        let mut session = self.writer().await?;
        // This fails at once if another process is writing.
        if session.connection()?.begin(purpose).is_err() {
            session.on_blocking_thread(move |connection| connection.begin(purpose)).await?;
        }
        session.is_brief = purpose == Purpose::Brief;
        Ok(session)
    }

    pub async fn run_alone(&self, statement: Statement) -> Result<Outcome> {
        let run = move |connection: &mut Connection| {
            connection.set_up_for(Purpose::Durable).and_then(|()| connection.run(&statement))
        };
        let _log = self.log.hold().await;
        self.writer().await?.on_blocking_thread(run).await
    }

    pub async fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
        let _log = self.log.hold().await;
        for slot in self.readers.iter().chain([&self.writer]) {
            // The last to close copies the log into the database.
            if let Some(connection) = slot.lock().await.take() {
                let _ = tokio::task::spawn_blocking(move || drop(connection)).await;
            }
        }
    }

    async fn writer(&self) -> Result<Session> {
        self.session(self.writer.clone().lock_owned().await).await
    }

    async fn free_reader(&self) -> OwnedMutexGuard<Option<Connection>> {
        select_all(self.readers.iter().map(|slot| Box::pin(slot.clone().lock_owned()))).await.0
    }

    async fn session(&self, mut guard: OwnedMutexGuard<Option<Connection>>) -> Result<Session> {
        if self.is_closed.load(Ordering::Relaxed) {
            return Err(phrase!("database-away").into());
        }
        if guard.is_none() {
            let is_writer = Arc::ptr_eq(OwnedMutexGuard::mutex(&guard), &self.writer);
            let (file, role) =
                (self.file.clone(), if is_writer { Role::Writer } else { Role::Reader });
            let opening = tokio::task::spawn_blocking(move || Connection::open(&file, role));
            *guard = Some(opening.await.map_err(Failure::fault)?.map_err(of_sqlite)?);
        }
        Ok(Session { lease: Some(Lease(guard)), log: self.log.clone(), is_brief: false })
    }
}

impl Session {
    pub async fn run(&mut self, statement: Statement) -> Result<Outcome> {
        // After some errors SQLite ends the transaction, and would commit what follows by itself.
        if !self.connection()?.is_in_transaction() {
            return Err(ended());
        }
        match self.is_brief {
            true => self.connection()?.run(&statement).map_err(of_sqlite),
            false => self.on_blocking_thread(move |connection| connection.run(&statement)).await,
        }
    }

    pub async fn run_script(&mut self, script: String) -> Result<()> {
        self.on_blocking_thread(move |connection| connection.run_script(&script)).await
    }

    /// Commits on a blocking thread: this is when the files are written, and the full-text index is
    /// merged.
    pub async fn commit(mut self) -> Result<()> {
        let commit = |connection: &mut Connection| {
            connection.run_plain("COMMIT").map(|()| connection.uncopied_pages())
        };
        let uncopied = self.on_blocking_thread(commit).await?;
        self.log.copy_if_due(uncopied.unwrap_or(0));
        Ok(())
    }

    fn connection(&mut self) -> Result<&mut Connection> {
        self.lease.as_mut().and_then(|lease| lease.0.as_mut()).ok_or_else(ended)
    }

    async fn on_blocking_thread<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut lease = self.lease.take().ok_or_else(ended)?;
        let working = tokio::task::spawn_blocking(move || {
            let outcome = lease.0.as_mut().map(|connection| connection.waiting_for_locks(work));
            (lease, outcome)
        });
        let (lease, outcome) = working.await.map_err(Failure::fault)?;
        self.lease = Some(lease);
        outcome.ok_or_else(ended)?.map_err(of_sqlite)
    }
}

fn ended() -> Failure {
    Failure::fault("a transaction was used after it had ended")
}

impl Drop for Lease {
    fn drop(&mut self) {
        // If the rollback fails, the connection is closed, which takes the transaction back too.
        self.0.take_if(|it| it.is_in_transaction() && it.run_plain("ROLLBACK").is_err());
    }
}

/// Creates the database's file for its owner alone. SQLite gives its side files the same
/// permissions.
pub(super) fn create_private(file: &Path) -> std::io::Result<()> {
    // An existing file is not opened: closing a second handle would drop this process's locks on
    // it.
    if file.exists() {
        return Ok(());
    }
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(file).map(drop)
}

#[cfg(test)]
mod tests {
    use crate::db::query::sql;
    use crate::{Location, Store};

    async fn open(folder: &tempfile::TempDir) -> Store {
        Store::open(&Location::File(folder.path().join("tabane.db"))).await.unwrap()
    }

    #[tokio::test]
    async fn a_long_read_does_not_keep_its_thread() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder).await;
        let count =
            "WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 3e6)
                     SELECT MAX(i) FROM n";
        let mut counting = Box::pin(store.column::<i64>(sql!(count)));
        assert!(futures_util::poll!(&mut counting).is_pending());
        store.write_quickly().await.unwrap().commit().await.unwrap();
        assert_eq!(counting.await.unwrap(), [3_000_000]);
    }

    /// On the test's one thread, a wait in place would never see the first transaction end.
    #[tokio::test]
    async fn another_process_is_waited_for_aside_and_what_it_drops_is_taken_back() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, theirs) = (open(&folder).await, open(&folder).await);
        let mut unfinished = theirs.write_quickly().await.unwrap();
        unfinished.next_ids("things", 5).await.unwrap();
        let mut waiting = Box::pin(ours.write_quickly());
        assert!(futures_util::poll!(&mut waiting).is_pending());
        drop(unfinished);
        assert_eq!(waiting.await.unwrap().next_ids("things", 1).await.unwrap(), 1);
    }

    #[tokio::test]
    async fn a_long_log_is_copied_into_the_database_without_another_write() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder).await;
        let mut tx = store.write_in_bulk().await.unwrap();
        tx.run(sql!("INSERT INTO images VALUES (1, 'a', zeroblob(5000000))")).await.unwrap();
        tx.commit().await.unwrap();
        store.run_alone(sql!("SELECT 1")).await.unwrap();
        assert!(std::fs::metadata(folder.path().join("tabane.db")).unwrap().len() > 5_000_000);
    }

    #[tokio::test]
    async fn a_write_that_will_be_acknowledged_waits_for_the_disk_after_one_that_did_not() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder).await;
        let level = async |tx: crate::Result<crate::Tx>| {
            tx.unwrap().column::<i64>(sql!("PRAGMA synchronous")).await.unwrap()
        };
        assert_eq!(level(store.write_quickly().await).await, [1]);
        assert_eq!(level(store.write().await).await, [2]);
        let mut tx = store.write().await.unwrap();
        assert_eq!(tx.column::<i64>(sql!("PRAGMA fullfsync")).await.unwrap(), [1]);
    }
}
