//! Connections and transactions.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use sqlx::any::{AnyConnectOptions, AnyPoolOptions, AnyRow};
use sqlx::{Any, AnyPool, ConnectOptions, Connection, Executor, FromRow, Transaction};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::query::{Query, sql};
use super::{Result, migrate, records};
use crate::domain::{phrase, refuse};

const SQLITE_READERS: u32 = 3;
const POSTGRES_CONNECTIONS: u32 = 10;
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Debug)]
pub enum Location {
    File(PathBuf),
    /// `postgres://…`, or `sqlite:` and a path.
    Url(SecretString),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Sqlite,
    Postgres,
}

#[derive(Clone)]
pub struct Store(Arc<Pools>);

struct Pools {
    backend: Backend,
    readers: AnyPool,
    durable: AnyPool,
    quick: AnyPool,
    /// SQLite has one writer, and its own waiting is neither fair nor prompt.
    turn_to_write: Arc<Mutex<()>>,
    cache: records::Cache,
}

/// Writes that happen together or not at all. Dropping it takes them back.
pub struct Tx {
    pub(super) inner: Transaction<'static, Any>,
    backend: Backend,
    _turn: Option<OwnedMutexGuard<()>>,
}

pub(super) trait Row: for<'r> FromRow<'r, AnyRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, AnyRow> + Send + Unpin> Row for T {}

impl Store {
    /// Creates the database if there is none, and brings it up to date.
    pub async fn open(location: &Location) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let file = match location {
            Location::File(path) => path.clone(),
            Location::Url(url) => match url.expose_secret().trim().split_once(':') {
                Some(("postgres" | "postgresql", _)) => return Self::open_postgres(url).await,
                Some(("sqlite", path)) => {
                    let path = path.strip_prefix("//").unwrap_or(path);
                    PathBuf::from(path.split('?').next().unwrap_or(path))
                }
                _ => refuse!("database-url"),
            },
        };
        let store = Self::connect_sqlite(&file)?;
        migrate::run(&store, Some(&file)).await?;
        Ok(store)
    }

    async fn open_postgres(url: &SecretString) -> Result<Self> {
        let options = connect_options(url.expose_secret().trim())?;
        // A pool would retry a refused connection until it times out, and lose the cause.
        let probe = tokio::time::timeout(PATIENCE, options.connect()).await;
        probe.map_err(|_| phrase!("database-away"))??.close().await?;
        let pool = pool_options(POSTGRES_CONNECTIONS)
            .before_acquire(|connection, seen| {
                Box::pin(async move {
                    // A server that restarted has closed our idle connections.
                    Ok(seen.idle_for < Duration::from_secs(1) || connection.ping().await.is_ok())
                })
            })
            .connect_lazy_with(options);
        let store = Self::new(Backend::Postgres, pool.clone(), pool.clone(), pool);
        migrate::run(&store, None).await?;
        Ok(store)
    }

    fn connect_sqlite(file: &Path) -> Result<Self> {
        create_private(file).map_err(|error| {
            phrase!("database-folder", path = file.display().to_string(), cause = error.to_string())
        })?;
        let path: String =
            url::form_urlencoded::byte_serialize(file.to_string_lossy().as_bytes()).collect();
        let options = connect_options(&format!("sqlite:{}", path.replace('+', "%20")))?;
        let pool = |size, pragmas: &'static str| {
            pool_options(size)
                .max_lifetime(None)
                .after_connect(move |connection, _| {
                    Box::pin(async move {
                        let common = "PRAGMA busy_timeout = 15000; PRAGMA secure_delete = ON; \
                                      PRAGMA journal_size_limit = 8388608";
                        connection.execute(common).await?;
                        connection.execute(pragmas).await.map(drop)
                    })
                })
                .connect_lazy_with(options.clone())
        };
        Ok(Self::new(
            Backend::Sqlite,
            pool(SQLITE_READERS, "PRAGMA query_only = ON"),
            pool(1, "PRAGMA synchronous = FULL"),
            pool(1, "PRAGMA synchronous = NORMAL"),
        ))
    }

    fn new(backend: Backend, readers: AnyPool, durable: AnyPool, quick: AnyPool) -> Self {
        let (turn_to_write, cache) = Default::default();
        Self(Arc::new(Pools { backend, readers, durable, quick, turn_to_write, cache }))
    }

    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    pub(super) fn cache(&self) -> &records::Cache {
        &self.0.cache
    }

    pub(super) fn readers(&self) -> &AnyPool {
        &self.0.readers
    }

    pub async fn ping(&self) -> Result<()> {
        self.all::<(i64,)>(sql!("SELECT id FROM servers LIMIT 1")).await.map(drop)
    }

    pub async fn close(&self) {
        for pool in [&self.0.readers, &self.0.quick, &self.0.durable] {
            pool.close().await;
        }
    }

    /// For whatever will be acknowledged: once committed, it survives a power cut.
    pub async fn write(&self) -> Result<Tx> {
        self.begin(&self.0.durable).await
    }

    /// For bookkeeping that can be fetched again: once committed, it survives a crash of this
    /// process, but SQLite does not wait for the disk.
    pub async fn write_quickly(&self) -> Result<Tx> {
        self.begin(&self.0.quick).await
    }

    async fn begin(&self, pool: &AnyPool) -> Result<Tx> {
        let backend = self.backend();
        let (turn, statement) = match backend {
            Backend::Sqlite => {
                (Some(self.0.turn_to_write.clone().lock_owned().await), "BEGIN IMMEDIATE")
            }
            Backend::Postgres => (None, "BEGIN"),
        };
        Ok(Tx { inner: pool.begin_with(statement).await?, backend, _turn: turn })
    }

    /// Runs a statement that cannot be part of a transaction.
    pub(super) async fn run_alone(&self, query: Query) -> Result<()> {
        let _turn = self.0.turn_to_write.lock().await;
        let (text, arguments) = query.prepare(self.backend())?;
        sqlx::query_with(text, arguments).execute(&self.0.durable).await?;
        Ok(())
    }

    /// Empties SQLite's write-ahead log. False if a long read is still using it.
    pub(super) async fn empty_log(&self) -> Result<bool> {
        if self.backend() == Backend::Postgres {
            return Ok(true);
        }
        let _turn = self.0.turn_to_write.lock().await;
        let checkpoint =
            sqlx::query_as("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&self.0.durable);
        let (is_busy, ..): (i64, i64, i64) = checkpoint.await?;
        Ok(is_busy == 0)
    }

    pub(super) async fn all<T: Row>(&self, query: Query) -> Result<Vec<T>> {
        let (text, arguments) = query.prepare(self.backend())?;
        Ok(sqlx::query_as_with(text, arguments).fetch_all(self.readers()).await?)
    }

    pub(super) async fn first<T: Row>(&self, query: Query) -> Result<Option<T>> {
        Ok(self.all(query).await?.into_iter().next())
    }

    pub(super) async fn column<T>(&self, query: Query) -> Result<Vec<T>>
    where
        (T,): Row,
    {
        Ok(self.all(query).await?.into_iter().map(|(value,)| value).collect())
    }
}

impl Tx {
    pub async fn commit(self) -> Result<()> {
        Ok(self.inner.commit().await?)
    }

    pub(super) fn backend(&self) -> Backend {
        self.backend
    }

    /// Gives the number of rows changed.
    pub(super) async fn run(&mut self, query: Query) -> Result<u64> {
        let (text, arguments) = query.prepare(self.backend)?;
        Ok(sqlx::query_with(text, arguments).execute(&mut *self.inner).await?.rows_affected())
    }

    pub(super) async fn all<T: Row>(&mut self, query: Query) -> Result<Vec<T>> {
        let (text, arguments) = query.prepare(self.backend)?;
        Ok(sqlx::query_as_with(text, arguments).fetch_all(&mut *self.inner).await?)
    }

    pub(super) async fn first<T: Row>(&mut self, query: Query) -> Result<Option<T>> {
        Ok(self.all(query).await?.into_iter().next())
    }

    pub(super) async fn column<T>(&mut self, query: Query) -> Result<Vec<T>>
    where
        (T,): Row,
    {
        Ok(self.all(query).await?.into_iter().map(|(value,)| value).collect())
    }

    /// Reserves `count` ids in a row for `table`, and gives the first. No id is ever used twice.
    pub(super) async fn next_ids(&mut self, table: &str, count: i64) -> Result<i64> {
        let reserve = sql!(
            "INSERT INTO counters (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = counters.value + $2 RETURNING value",
            table,
            count,
        );
        Ok(self.first(reserve).await?.map_or(count, |(last,): (i64,)| last) - count + 1)
    }
}

fn pool_options(size: u32) -> AnyPoolOptions {
    AnyPoolOptions::new().max_connections(size).acquire_timeout(PATIENCE).test_before_acquire(false)
}

fn connect_options(url: &str) -> Result<AnyConnectOptions> {
    let options: AnyConnectOptions = url.parse().map_err(|_| phrase!("database-url"))?;
    Ok(options.disable_statement_logging())
}

/// SQLite gives its side files the permissions of this one.
pub(super) fn create_private(file: &Path) -> std::io::Result<()> {
    // Closing a second handle to a database in use would drop this process's locks on it.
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
