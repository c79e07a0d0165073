//! Copies the write-ahead log into the database in the background.
//!
//! SQLite would do it within a commit, and every other write would wait for the disk meanwhile.
//! It still does once the log is long, since under steady writing only that lets it start over.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::{Mutex, MutexGuard};

use super::connection::{Connection, Role};

const PAGES_WORTH_COPYING: i64 = 1_000;

pub(super) struct WriteAheadLog {
    database: PathBuf,
    copying: Arc<Mutex<()>>,
}

impl WriteAheadLog {
    pub fn new(database: PathBuf) -> Self {
        Self { database, copying: Arc::default() }
    }

    pub fn copy_if_due(&self, uncopied_pages: i64) {
        if uncopied_pages >= PAGES_WORTH_COPYING
            && let Ok(turn) = self.copying.clone().try_lock_owned()
        {
            let database = self.database.clone();
            tokio::task::spawn_blocking(move || {
                let copy = |connection: Connection| connection.copy_log();
                if let Err(error) = Connection::open(&database, Role::Reader).and_then(copy) {
                    tracing::debug!(%error, "copying the database's log failed");
                }
                drop(turn);
            });
        }
    }

    /// Waits for a copy that is under way, and holds off the next.
    pub async fn hold(&self) -> MutexGuard<'_, ()> {
        self.copying.lock().await
    }

    /// [`Self::hold`], for a blocking thread.
    pub fn hold_blocking(&self) -> MutexGuard<'_, ()> {
        self.copying.blocking_lock()
    }
}
