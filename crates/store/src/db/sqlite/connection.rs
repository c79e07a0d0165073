//! One connection to an SQLite file. All of it blocks.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::types::{FromSqlError, ToSqlOutput, ValueRef};
use rusqlite::{Error, ErrorCode, OpenFlags, Result};

use crate::db::query::{Outcome, Statement};
use crate::db::value::Value;
use crate::db::{Purpose, TIMEOUT};

const IN_PLACE_TIMEOUT: Duration = Duration::from_millis(10);
const STEPS_BETWEEN_LOOKS_AT_THE_CLOCK: i32 = 2_000;
const PREPARED_STATEMENTS: usize = 64;

pub(super) enum Role {
    Reader,
    Writer,
}

pub(super) struct Connection {
    inner: rusqlite::Connection,
    deadline: Arc<Mutex<Option<Instant>>>,
    /// The kind of write that it is set up for.
    purpose: Option<Purpose>,
}

impl Connection {
    pub fn open(file: &Path, role: Role) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = rusqlite::Connection::open_with_flags(file, flags)?;
        connection.set_prepared_statement_cache_capacity(PREPARED_STATEMENTS);
        // Plans are kept stable, or SQLite compiles a statement anew for each value that might
        // change one.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        let deadline = Arc::new(Mutex::new(None));
        let watched = deadline.clone();
        let is_late = move || watched.lock().is_some_and(|end| Instant::now() > end);
        connection.progress_handler(STEPS_BETWEEN_LOOKS_AT_THE_CLOCK, Some(is_late))?;
        let pragmas = match role {
            Role::Writer => {
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA cache_size = -4000;
                 PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 16777216"
            }
            Role::Reader => "PRAGMA query_only = ON; PRAGMA cache_size = -512",
        };
        let mut connection = Self { inner: connection, deadline, purpose: None };
        // Without `fullfsync`, macOS leaves a write in the disk's own cache.
        let pragmas = format!("PRAGMA fullfsync = ON; {pragmas}");
        connection.waiting_for_locks(|connection| connection.run_script(&pragmas))?;
        Ok(connection)
    }

    /// Runs `work` with statements that wait for another process's lock, as no others do.
    pub fn waiting_for_locks<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.inner.busy_timeout(TIMEOUT)?;
        let outcome = work(self);
        self.inner.busy_timeout(Duration::ZERO)?;
        outcome
    }

    pub fn set_up_for(&mut self, purpose: Purpose) -> Result<()> {
        if self.purpose.take() != Some(purpose) {
            // Only brief writes keep their undo data in memory: it can be as large as all that they
            // change.
            self.run_script(match purpose {
                Purpose::Brief => "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY",
                Purpose::Bulk => "PRAGMA synchronous = NORMAL; PRAGMA temp_store = FILE",
                Purpose::Durable | Purpose::Snapshot => {
                    "PRAGMA synchronous = FULL; PRAGMA temp_store = FILE"
                }
            })?;
        }
        self.purpose = Some(purpose);
        Ok(())
    }

    pub fn begin(&mut self, purpose: Purpose) -> Result<()> {
        self.set_up_for(purpose)?;
        self.run_plain("BEGIN IMMEDIATE")
    }

    pub fn run_plain(&self, text: &str) -> Result<()> {
        self.inner.prepare_cached(text)?.raw_execute().map(drop)
    }

    /// Runs a read, but gives up if it takes too long for an async thread.
    pub fn run_briefly(&self, statement: &Statement) -> Result<Outcome> {
        *self.deadline.lock() = Some(Instant::now() + IN_PLACE_TIMEOUT);
        let outcome = self.run(statement);
        *self.deadline.lock() = None;
        outcome
    }

    pub fn is_in_transaction(&self) -> bool {
        !self.inner.is_autocommit()
    }

    /// The pages of the write-ahead log that are not yet copied into the database.
    pub fn uncopied_pages(&self) -> Result<i64> {
        let mut look = self.inner.prepare_cached("PRAGMA wal_checkpoint(NOOP)")?;
        look.query_one([], |row| Ok(row.get::<_, i64>(1)? - row.get::<_, i64>(2)?))
    }

    /// Copies what it can of the log into the database, without waiting. True if that was all.
    pub fn copy_log(&self) -> Result<bool> {
        self.checkpoint("PRAGMA wal_checkpoint(PASSIVE)")
    }

    /// Copies the log and cuts it to nothing. False if it is in use.
    pub fn empty_log(&self) -> Result<bool> {
        self.checkpoint("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    fn checkpoint(&self, pragma: &str) -> Result<bool> {
        let (is_busy, logged, copied): (bool, i64, i64) =
            self.inner.query_one(pragma, [], |row| row.try_into())?;
        Ok(!is_busy && logged == copied)
    }

    /// Begins a write. False if another connection is writing.
    pub fn try_to_lock(&self) -> Result<bool> {
        match self.run_plain("BEGIN IMMEDIATE") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(false),
            begun => begun.map(|()| true),
        }
    }

    pub fn page_size(&mut self) -> Result<usize> {
        let ask = |it: &mut Self| it.inner.query_one("PRAGMA page_size", [], |row| row.get(0));
        self.waiting_for_locks(ask).map(|size: u32| size as usize)
    }

    pub fn run_script(&self, script: &str) -> Result<()> {
        self.inner.execute_batch(script)
    }

    pub fn run(&self, statement: &Statement) -> Result<Outcome> {
        let mut prepared = self.inner.prepare_cached(&statement.text)?;
        // To SQLite `$2` is a name, whose place depends on where it first occurs.
        for position in 1..=prepared.parameter_count() {
            let number = prepared.parameter_name(position).and_then(|it| it.get(1..)?.parse().ok());
            let value = number.and_then(|it: usize| statement.values.get(it.checked_sub(1)?));
            let value =
                value.ok_or(Error::InvalidParameterCount(statement.values.len(), position))?;
            prepared.raw_bind_parameter(position, ToSqlOutput::Borrowed(borrowed(value)))?;
        }
        let (width, mut rows) = (prepared.column_count(), Vec::new());
        let mut found = prepared.raw_query();
        while let Some(row) = found.next()? {
            rows.push((0..width).map(|at| owned(row.get_ref(at)?)).collect::<Result<_>>()?);
        }
        Ok(Outcome { rows, changed: self.inner.changes() })
    }
}

fn borrowed(value: &Value) -> ValueRef<'_> {
    match value {
        Value::Integer(number) => number.map_or(ValueRef::Null, ValueRef::Integer),
        Value::Text(text) => text.as_deref().into(),
        Value::Bytes(bytes) => bytes.as_deref().into(),
    }
}

fn owned(value: ValueRef<'_>) -> Result<Value> {
    Ok(match value {
        ValueRef::Null => Value::Integer(None),
        ValueRef::Integer(number) => Value::Integer(Some(number)),
        ValueRef::Text(_) => Value::Text(Some(value.as_str()?.to_owned())),
        ValueRef::Blob(bytes) => Value::Bytes(Some(bytes.to_vec())),
        ValueRef::Real(_) => return Err(FromSqlError::InvalidType.into()),
    })
}

#[cfg(test)]
mod tests {
    use rusqlite::StatementStatus;

    use super::*;

    #[test]
    fn a_statement_is_compiled_once_whatever_its_values() {
        let connection = Connection::open(Path::new(":memory:"), Role::Writer).unwrap();
        connection.run_script("CREATE TABLE t (a, b); CREATE INDEX by_a ON t (a)").unwrap();
        let text = "SELECT b FROM t WHERE a > $2 ORDER BY a LIMIT $1";
        for number in 1..4 {
            let values = vec![Value::Integer(Some(number)); 2];
            connection.run(&Statement { text: text.into(), values }).unwrap();
        }
        let prepared = connection.inner.prepare_cached(text).unwrap();
        let counts = [StatementStatus::Run, StatementStatus::RePrepare];
        assert_eq!(counts.map(|count| prepared.get_status(count)), [3, 0]);
    }
}
