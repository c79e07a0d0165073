//! An empty database of a test's own, with a folder for its files.

use std::io::Read;
use std::path::{Path, PathBuf};

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tabane_store::{Location, Store};
use tempfile::TempDir;
use url::Url;

const POSTGRES: &str = "TABANE_TEST_POSTGRES";

pub struct Database {
    pub url: String,
    folder: TempDir,
}

pub fn location(url: &str) -> Location {
    Location::Url(url.into())
}

/// A backup's text.
pub fn unpack(file: &Path) -> String {
    String::from_utf8(unpack_bytes(file)).unwrap()
}

pub fn unpack_bytes(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(file).unwrap();
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

impl Database {
    pub async fn fresh() -> Self {
        match std::env::var_os(POSTGRES) {
            Some(_) => Self::postgres().await,
            None => Self::sqlite(),
        }
    }

    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            url: format!("sqlite:{}?mode=rwc", folder.path().join("tabane.db").display()),
            folder,
        }
    }

    pub async fn postgres() -> Self {
        let mut url: Url = std::env::var(POSTGRES).expect(POSTGRES).parse().unwrap();
        let schema = format!("storage_{:x}", fastrand::u64(..));
        url.query_pairs_mut().append_pair("options[search_path]", &format!("{schema},public"));
        let database = Self { url: url.into(), folder: tempfile::tempdir().unwrap() };
        database.execute(&format!("CREATE SCHEMA {schema}")).await;
        database
    }

    pub fn is_sqlite(&self) -> bool {
        self.url.starts_with("sqlite:")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub async fn open(&self) -> Store {
        Store::open(&location(&self.url)).await.unwrap()
    }

    async fn on_sqlite<T: Send + 'static>(
        &self,
        work: impl FnOnce(rusqlite::Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> T {
        let file = self.path("tabane.db");
        let work = move || work(rusqlite::Connection::open(file)?);
        tokio::task::spawn_blocking(work).await.unwrap().unwrap()
    }

    pub async fn execute(&self, statements: &str) {
        let statements = statements.to_owned();
        if self.is_sqlite() {
            return self.on_sqlite(move |it| it.execute_batch(&statements)).await;
        }
        let mut connection = PgConnection::connect(&self.url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(statements)).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    }

    pub async fn number(&self, query: &str) -> i64 {
        let query = query.to_owned();
        if self.is_sqlite() {
            return self.on_sqlite(move |it| it.query_one(&query, [], |row| row.get(0))).await;
        }
        let mut connection = PgConnection::connect(&self.url).await.unwrap();
        let number = sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&mut connection).await;
        connection.close().await.unwrap();
        number.unwrap()
    }

    /// All that a backup made now holds, but for its time and checksum. Sorted, since two
    /// databases may order text differently.
    pub async fn data(&self) -> Vec<String> {
        let (store, file) = (self.open().await, self.path("data.gz"));
        store.backup(&file).await.unwrap();
        store.close().await;
        let mut lines: Vec<String> = unpack(&file).lines().skip(1).map(str::to_owned).collect();
        lines.pop();
        lines.sort();
        lines
    }

    /// Makes this a database as the first release of the tables left it, with one memory.
    pub async fn make_oldest(&self) {
        let tables = crate::read("crates/store/src/db/migrations/0001_servers.sql");
        self.execute(&if self.is_sqlite() {
            format!("PRAGMA journal_mode = WAL; BEGIN; {tables} COMMIT;")
        } else {
            tables.replace("INTEGER", "BIGINT").replace("BLOB", "BYTEA")
        })
        .await;
        self.execute(
            "CREATE TABLE migrations (version BIGINT PRIMARY KEY);
             INSERT INTO migrations VALUES (1);
             INSERT INTO counters VALUES ('memories', 1);
             INSERT INTO memories (id, server_id, text) VALUES (1, 5, 'from before the upgrade');",
        )
        .await;
    }
}
