//! Clears what deleted rows left in the files, without keeping other writers waiting.
//!
//! `secure_delete` zeroes a row and its pages as they are freed. But when SQLite repacks a page, the
//! rows' former places stay as they were, in the gap between the page's row pointers and its rows.
//! Only `VACUUM` clears those, and it holds the write lock while it copies the whole database. So
//! the gaps are zeroed here, in the file itself, a few pages at a time. That is safe because:
//!
//! - SQLite gives the bytes of a gap no meaning, so neither a reader nor a crash can notice.
//! - A page is read and written under the write lock, with all of the log copied into the file. So
//!   the file has the page as it is now, and nothing else can write it.
//! - The lock ends with a commit, so every connection drops its copy of the page.
//!
//! The layout is that of <https://sqlite.org/fileformat.html>.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use tabane_domain::{Failure, phrase};
use tokio::sync::OwnedMutexGuard;

use super::connection::{Connection, Role};
use super::{Slot, Sqlite};
use crate::Result;
use crate::db::failure::of_sqlite;
use crate::db::{Purpose, TIMEOUT};

const PAGES_PER_LOCK: usize = 128;
/// From this many pages on, a page number can begin like the header of a page of rows.
const MAX_PAGES: u64 = 1 << 25;
/// The file header's field that is zero unless `auto_vacuum` is on.
const AUTO_VACUUM_OFFSET: u64 = 52;
/// The page at this offset holds only locks, and Windows refuses to read it.
const LOCK_PAGE_OFFSET: u64 = 1 << 30;
/// Time for others to take the lock, since another process's wait for it is no queue.
const PAUSE: Duration = Duration::from_millis(5);

/// Our own handle on the database's file. It is never closed, since on Unix that would drop
/// SQLite's locks on the file too.
pub(super) type Handle = Option<ManuallyDrop<File>>;

impl Sqlite {
    /// Leaves nothing of a deleted row in the file or its log. False if a long read was in the way.
    pub async fn clear_free_space(&self) -> Result<bool> {
        let mut handle = self.handle.clone().lock_owned().await;
        let (path, writer, log) = (self.file.clone(), self.writer.clone(), self.log.clone());
        let clear = move || {
            let _log = log.hold_blocking();
            Clearing::new(&path, &mut handle, writer)?.run()
        };
        tokio::task::spawn_blocking(clear).await.map_err(Failure::fault)?
    }
}

struct Clearing<'a> {
    file: &'a File,
    page: Vec<u8>,
    /// This process's writers queue for it, so holding it is our turn among them.
    writer: Slot,
    locker: Connection,
    /// A connection cannot copy the log while it holds the write lock.
    copier: Connection,
}

impl<'a> Clearing<'a> {
    fn new(path: &Path, handle: &'a mut Handle, writer: Slot) -> Result<Self> {
        let file = match handle {
            Some(file) => file,
            None => {
                let file = OpenOptions::new().read(true).write(true).open(path).map_err(of_file)?;
                handle.insert(ManuallyDrop::new(file))
            }
        };
        let open = |role| Connection::open(path, role).map_err(of_sqlite);
        let (mut locker, mut copier) = (open(Role::Writer)?, open(Role::Reader)?);
        locker.waiting_for_locks(|it| it.set_up_for(Purpose::Bulk)).map_err(of_sqlite)?;
        let page = vec![0; copier.page_size().map_err(of_sqlite)?];
        Ok(Self { file, page, writer, locker, copier })
    }

    fn run(&mut self) -> Result<bool> {
        // Once the deletion is in the file, no page can gain a copy of what it deleted.
        if !self.patiently(Self::empty_log)? {
            return Ok(false);
        }
        let pages = self.file.metadata().map_err(of_file)?.len() / self.page.len() as u64;
        if pages >= MAX_PAGES || self.has_pointer_maps().map_err(of_file)? {
            let _turn = self.turn();
            self.locker.waiting_for_locks(|it| it.run_script("VACUUM")).map_err(of_sqlite)?;
        } else {
            for batch in self.pages_with_remains(pages).map_err(of_file)?.chunks(PAGES_PER_LOCK) {
                if !self.patiently(|clearing| clearing.clear(batch))? {
                    return Ok(false);
                }
                self.file.sync_data().map_err(of_file)?;
                std::thread::sleep(PAUSE);
            }
        }
        self.patiently(Self::empty_log)
    }

    /// Whether someone has switched `auto_vacuum` on, whose pages can also pass for pages of rows.
    fn has_pointer_maps(&mut self) -> io::Result<bool> {
        let mut largest_root_page = [0; 4];
        self.file.seek(SeekFrom::Start(AUTO_VACUUM_OFFSET))?;
        self.file.read_exact(&mut largest_root_page)?;
        Ok(largest_root_page != [0; 4])
    }

    /// Tries `step` in our turn until it works. No one waits for us while we wait for a reader.
    fn patiently(&mut self, step: impl Fn(&mut Self) -> Result<bool>) -> Result<bool> {
        let began = Instant::now();
        while began.elapsed() < TIMEOUT {
            // Most of the log is copied beforehand, while others can still write.
            self.copier.copy_log().map_err(of_sqlite)?;
            let turn = self.turn();
            if step(self)? {
                return Ok(true);
            }
            drop(turn);
            std::thread::sleep(PAUSE.max(began.elapsed() / 4));
        }
        Ok(false)
    }

    fn turn(&self) -> OwnedMutexGuard<Option<Connection>> {
        tokio::runtime::Handle::current().block_on(self.writer.clone().lock_owned())
    }

    fn empty_log(&mut self) -> Result<bool> {
        self.copier.empty_log().map_err(of_sqlite)
    }

    /// Read without the lock, so only a hint: a page may change meanwhile.
    fn pages_with_remains(&mut self, pages: u64) -> io::Result<Vec<u64>> {
        let mut found = Vec::new();
        let size = self.page.len() as u64;
        for offset in (0..pages).map(|page| page * size).filter(|&it| it != LOCK_PAGE_OFFSET) {
            found.extend(self.remains_at(offset)?.map(|_| offset));
        }
        Ok(found)
    }

    /// Clears the pages at these offsets. False if another process or a reader is in the way.
    fn clear(&mut self, offsets: &[u64]) -> Result<bool> {
        if !self.locker.try_to_lock().map_err(of_sqlite)? {
            return Ok(false);
        }
        if !self.copier.copy_log().map_err(of_sqlite)? {
            return self.locker.run_script("ROLLBACK").map(|()| false).map_err(of_sqlite);
        }
        for &offset in offsets {
            self.clear_page(offset).map_err(of_file)?;
        }
        // This changes nothing, but is a write, by which others know to read their pages again.
        self.locker.run_script("PRAGMA user_version = 0; COMMIT").map(|()| true).map_err(of_sqlite)
    }

    fn clear_page(&mut self, offset: u64) -> io::Result<()> {
        let Some(gap) = self.remains_at(offset)? else { return Ok(()) };
        self.file.seek(SeekFrom::Start(offset + gap.start as u64))?;
        self.file.write_all(&vec![0; gap.len()])
    }

    /// The gap of the page at `offset`, if anything is left in it.
    fn remains_at(&mut self, offset: u64) -> io::Result<Option<Range<usize>>> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut self.page)?;
        Ok(gap(&self.page).filter(|gap| self.page[gap.clone()].iter().any(|&byte| byte != 0)))
    }
}

/// The unused middle of a page of a table or an index. Other pages have none: they begin with a
/// page number, or with the file's header.
fn gap(page: &[u8]) -> Option<Range<usize>> {
    let &[kind, _, _, rows_high, rows_low, start_high, start_low, ..] = page else { return None };
    let header = match kind {
        2 | 5 => 12,
        10 | 13 => 8,
        _ => return None,
    };
    let pointers = 2 * usize::from(u16::from_be_bytes([rows_high, rows_low]));
    let first_row = match u16::from_be_bytes([start_high, start_low]) {
        0 => 1 << 16,
        start => usize::from(start),
    };
    Some(header + pointers..first_row).filter(|gap| !gap.is_empty() && gap.end <= page.len())
}

fn of_file(error: io::Error) -> Failure {
    tracing::warn!(%error, "clearing the database's free space failed");
    match error.kind() {
        io::ErrorKind::PermissionDenied => phrase!("database-unwritable").into(),
        _ => phrase!("database-full").into(),
    }
}

#[cfg(test)]
mod tests {
    use crate::db::query::sql;
    use crate::{Location, Store};

    async fn run(store: &Store, statement: String) {
        let mut tx = store.write_in_bulk().await.unwrap();
        tx.run_script(statement).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// Adds rows out of order, as imports do, so that pages are repacked. Every other is secret.
    async fn add_rows(store: &Store, numbers: std::ops::Range<i64>) {
        let insert = format!(
            "WITH RECURSIVE n (i) AS (VALUES ({}) UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {})
             INSERT INTO memories (id, server_id, text) SELECT i * 7919 % 100003, i % 2,
               replace(hex(zeroblob(1 + i * 31 % 60 + (i % 97 = 0) * 2000)), '00',
                       iif(i % 2 = 1, 'quokka ', 'walrus ')) FROM n",
            numbers.start, numbers.end
        );
        run(store, insert).await;
    }

    fn secrets_on_disk(folder: &tempfile::TempDir) -> usize {
        let files = std::fs::read_dir(folder.path()).unwrap();
        let contents = files.map(|file| std::fs::read(file.unwrap().path()).unwrap_or_default());
        contents.map(|bytes| String::from_utf8_lossy(&bytes).matches("quokka").count()).sum()
    }

    async fn with_deleted_secrets(folder: &tempfile::TempDir) -> Store {
        let store = Store::open(&Location::File(folder.path().join("tabane.db"))).await.unwrap();
        add_rows(&store, 0..20_000).await;
        run(&store, "DELETE FROM memories WHERE server_id = 1".into()).await;
        store
    }

    #[tokio::test]
    async fn what_secure_delete_leaves_is_cleared_while_others_write_and_nothing_else_is_touched() {
        let folder = tempfile::tempdir().unwrap();
        let store = with_deleted_secrets(&folder).await;
        store.run_alone(sql!("PRAGMA wal_checkpoint(TRUNCATE)")).await.unwrap();
        assert!(secrets_on_disk(&folder) > 0);
        let kept = || sql!("SELECT id, text FROM memories WHERE id < 100003 ORDER BY id");
        let before: Vec<(i64, String)> = store.all(kept()).await.unwrap();

        let clearing = store.clone();
        let clearing = tokio::spawn(async move { clearing.clear_free_space().await });
        let mut writes = 0;
        while !clearing.is_finished() {
            writes += 1;
            let touch = format!("UPDATE memories SET about_id = {writes} WHERE id % 500 = 0");
            run(&store, touch).await;
        }

        assert!(clearing.await.unwrap().unwrap());
        assert!(writes > 2, "{writes}");
        run(&store, "UPDATE memories SET about_id = 1".into()).await;
        assert_eq!(secrets_on_disk(&folder), 0);
        assert_eq!(store.column::<String>(sql!("PRAGMA integrity_check")).await.unwrap(), ["ok"]);
        assert!(store.all::<(i64, String)>(kept()).await.unwrap() == before);
    }

    #[tokio::test]
    async fn a_file_with_auto_vacuum_is_rewritten_instead() {
        let folder = tempfile::tempdir().unwrap();
        let store = with_deleted_secrets(&folder).await;
        let file = rusqlite::Connection::open(folder.path().join("tabane.db")).unwrap();
        file.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM").unwrap();
        run(&store, "DELETE FROM memories WHERE id % 2 = 0".into()).await;
        assert!(store.clear_free_space().await.unwrap());
        assert_eq!(store.column::<i64>(sql!("PRAGMA freelist_count")).await.unwrap(), [0]);
        assert_eq!(store.column::<String>(sql!("PRAGMA integrity_check")).await.unwrap(), ["ok"]);
    }

    #[tokio::test]
    async fn a_long_read_holds_up_the_clearing_but_no_writer() {
        let folder = tempfile::tempdir().unwrap();
        let store = with_deleted_secrets(&folder).await;
        let mut reading = store.snapshot().await.unwrap();
        reading.column::<i64>(sql!("SELECT COUNT(*) FROM memories")).await.unwrap();

        let clearing = store.clone();
        let clearing = tokio::spawn(async move { clearing.clear_free_space().await });
        for number in 0..50 {
            run(&store, format!("INSERT INTO counters VALUES ('{number}', 0)")).await;
        }
        assert!(!clearing.is_finished());
        drop(reading);
        assert!(clearing.await.unwrap().unwrap());
        assert_eq!(secrets_on_disk(&folder), 0);
    }
}
