//! Reads and transactions, whichever database is behind them.

pub(crate) mod failure;
pub(crate) mod migrate;
mod postgres;
pub(crate) mod query;
mod sqlite;
pub(crate) mod value;

use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::BoxFuture;
use secrecy::{ExposeSecret, SecretString};
use tabane_domain::{Shared, phrase, refuse};

use crate::{Result, records};
use postgres::Postgres;
use query::{Outcome, Query, sql};
use sqlite::Sqlite;
use value::{FromRow, FromValue};

/// How long a connection, or another process's lock, is waited for.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone, Debug)]
pub enum Location {
    File(PathBuf),
    /// `postgres://…`, or `sqlite:` and a path.
    Url(SecretString),
}

impl Location {
    /// The database's file. `None` unless the database is SQLite's.
    pub fn file(&self) -> Option<PathBuf> {
        let path = match self {
            Self::File(path) => return Some(path.clone()),
            Self::Url(url) => url.expose_secret().trim().strip_prefix("sqlite:")?,
        };
        path.strip_prefix("//").unwrap_or(path).split('?').next().map(PathBuf::from)
    }
}

fn is_postgres(url: &str) -> bool {
    matches!(url.trim().split_once(':'), Some(("postgres" | "postgresql", _)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Sqlite,
    Postgres,
}

#[derive(Clone)]
pub struct Store(Shared<Inner>);

struct Inner {
    driver: Driver,
    cache: records::Cache,
}

enum Driver {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

/// Writes that happen together or not at all. Dropping it takes them back.
pub struct Tx(Session);

enum Session {
    Sqlite(sqlite::Session),
    Postgres(postgres::Session),
}

#[derive(Clone, Copy)]
pub(crate) enum Lock {
    Shared,
    Exclusive,
}

/// What a transaction is for. Each is described at the method of [`Store`] that begins it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Durable,
    Brief,
    Bulk,
    Snapshot,
}

impl Store {
    /// Creates the database if there is none, and brings it up to date.
    pub async fn open(location: &Location) -> Result<Self> {
        match (location.file(), location) {
            (Some(file), _) => Self::open_file(&file).await,
            (None, Location::Url(url)) if is_postgres(url.expose_secret()) => {
                let driver = Postgres::connect(url.expose_secret().trim()).await?;
                Self::upgraded(Driver::Postgres(driver), None).await
            }
            (None, _) => refuse!("database-url"),
        }
    }

    async fn open_file(file: &Path) -> Result<Self> {
        sqlite::create_private(file).map_err(|error| {
            phrase!("database-folder", path = file.display().to_string(), cause = error.to_string())
        })?;
        Self::upgraded(Driver::Sqlite(Sqlite::new(file)), Some(file)).await
    }

    async fn upgraded(driver: Driver, file: Option<&Path>) -> Result<Self> {
        let store = Self(Shared::new(Inner { driver, cache: records::Cache::default() }));
        migrate::run(&store, file).await?;
        Ok(store)
    }

    pub fn backend(&self) -> Backend {
        match self.0.driver {
            Driver::Sqlite(_) => Backend::Sqlite,
            Driver::Postgres(_) => Backend::Postgres,
        }
    }

    pub(crate) fn cache(&self) -> &records::Cache {
        &self.0.cache
    }

    pub async fn ping(&self) -> Result<()> {
        self.read(sql!("SELECT id FROM servers LIMIT 1")).await.map(drop)
    }

    pub async fn close(&self) {
        match &self.0.driver {
            Driver::Sqlite(driver) => driver.close().await,
            Driver::Postgres(driver) => driver.close().await,
        }
    }

    /// Begins a write that will be acknowledged: once committed, it survives a power cut.
    pub async fn write(&self) -> Result<Tx> {
        self.begin(Purpose::Durable).await
    }

    /// Begins a write of a few rows of bookkeeping that can be fetched again: once committed, it
    /// survives a crash of this process, but does not wait for the disk.
    pub async fn write_quickly(&self) -> Result<Tx> {
        self.begin(Purpose::Brief).await
    }

    /// At least as durable as [`Self::write_quickly`], for statements that may take a while.
    pub async fn write_in_bulk(&self) -> Result<Tx> {
        self.begin(Purpose::Bulk).await
    }

    /// Begins reads that all see the same moment. It holds up no writer.
    pub(crate) async fn snapshot(&self) -> Result<Tx> {
        self.begin(Purpose::Snapshot).await
    }

    async fn begin(&self, purpose: Purpose) -> Result<Tx> {
        Ok(Tx(match &self.0.driver {
            Driver::Sqlite(driver) => Session::Sqlite(boxed(driver.begin(purpose)).await?),
            Driver::Postgres(driver) => Session::Postgres(boxed(driver.begin(purpose)).await?),
        }))
    }

    /// Runs a statement that cannot be part of a transaction.
    pub(crate) async fn run_alone(&self, query: Query) -> Result<Outcome> {
        let statement = query.prepare(self.backend())?;
        match &self.0.driver {
            Driver::Sqlite(driver) => driver.run_alone(statement).await,
            Driver::Postgres(driver) => boxed(driver.run_alone(statement)).await,
        }
    }

    /// Clears deleted rows from the database's free space. False if a long read was in the way.
    pub(crate) async fn clear_free_space(&self) -> Result<bool> {
        match &self.0.driver {
            Driver::Sqlite(driver) => driver.clear_free_space().await,
            Driver::Postgres(_) => self.run_alone(sql!("VACUUM")).await.map(|_| true),
        }
    }

    pub(crate) async fn read(&self, query: Query) -> Result<Outcome> {
        let statement = query.prepare(self.backend())?;
        match &self.0.driver {
            Driver::Sqlite(driver) => boxed(driver.read(statement)).await,
            Driver::Postgres(driver) => boxed(driver.read(statement)).await,
        }
    }

    pub(crate) async fn all<T: FromRow>(&self, query: Query) -> Result<Vec<T>> {
        self.read(query).await?.all()
    }

    pub(crate) async fn first<T: FromRow>(&self, query: Query) -> Result<Option<T>> {
        self.read(query).await?.first()
    }

    pub(crate) async fn column<T: FromValue>(&self, query: Query) -> Result<Vec<T>> {
        self.read(query).await?.column()
    }
}

impl Tx {
    pub async fn commit(self) -> Result<()> {
        match self.0 {
            Session::Sqlite(session) => session.commit().await,
            Session::Postgres(session) => boxed(session.commit()).await,
        }
    }

    pub(crate) fn backend(&self) -> Backend {
        match self.0 {
            Session::Sqlite(_) => Backend::Sqlite,
            Session::Postgres(_) => Backend::Postgres,
        }
    }

    /// Runs any number of statements that take no values.
    pub(crate) async fn run_script(&mut self, script: String) -> Result<()> {
        match &mut self.0 {
            Session::Sqlite(session) => session.run_script(script).await,
            Session::Postgres(session) => boxed(session.run_script(script)).await,
        }
    }

    async fn outcome(&mut self, query: Query) -> Result<Outcome> {
        let statement = query.prepare(self.backend())?;
        match &mut self.0 {
            Session::Sqlite(session) => boxed(session.run(statement)).await,
            Session::Postgres(session) => boxed(session.run(statement)).await,
        }
    }

    /// Runs a statement, and gives the number of rows changed.
    pub(crate) async fn run(&mut self, query: Query) -> Result<u64> {
        Ok(self.outcome(query).await?.changed)
    }

    /// Runs a write whose result nobody needs. PostgreSQL is sent those that follow each other in
    /// one trip, so no queued write may read, or change, the rows that a different one changes.
    pub(crate) async fn queue(&mut self, write: Query) -> Result<()> {
        match &mut self.0 {
            Session::Sqlite(_) => self.run(write).await.map(drop),
            Session::Postgres(session) => {
                boxed(session.queue(write.prepare(Backend::Postgres)?)).await
            }
        }
    }

    /// Holds a named lock until the transaction ends. SQLite has only one writer, and needs none.
    pub(crate) async fn lock(&mut self, name: &'static str, kind: Lock) -> Result<()> {
        let function = match (self.backend(), kind) {
            (Backend::Sqlite, _) => return Ok(()),
            (Backend::Postgres, Lock::Shared) => "pg_advisory_xact_lock_shared",
            (Backend::Postgres, Lock::Exclusive) => "pg_advisory_xact_lock",
        };
        self.run_script(format!("SELECT {function}(hashtext('{name}'))")).await
    }

    pub(crate) async fn all<T: FromRow>(&mut self, query: Query) -> Result<Vec<T>> {
        self.outcome(query).await?.all()
    }

    pub(crate) async fn first<T: FromRow>(&mut self, query: Query) -> Result<Option<T>> {
        self.outcome(query).await?.first()
    }

    pub(crate) async fn column<T: FromValue>(&mut self, query: Query) -> Result<Vec<T>> {
        self.outcome(query).await?.column()
    }

    /// Reserves `count` ids in a row for `table`, and gives the first. No id is ever used twice.
    pub(crate) async fn next_ids(&mut self, table: &str, count: i64) -> Result<i64> {
        let reserve = sql!(
            "INSERT INTO counters (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = counters.value + $2 RETURNING value",
            table,
            count,
        );
        Ok(self.first(reserve).await?.map_or(count, |(last,): (i64,)| last) - count + 1)
    }
}

/// Boxes a driver's future. Otherwise it is part of every caller's, which makes those large in
/// memory and slow to compile.
fn boxed<'a, T>(work: impl Future<Output = T> + Send + 'a) -> BoxFuture<'a, T> {
    Box::pin(work)
}
