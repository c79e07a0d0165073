//! Brings a database up to this version's tables.

use std::path::Path;

use tabane_domain::{Failure, phrase, refuse};

use super::Lock;
use super::query::sql;
use super::sqlite::create_private;
use crate::{Backend, Result, Store};

/// One step, in the SQL of each database. A released step is never edited.
struct Migration {
    /// Written for SQLite, and translated by [`for_postgres`].
    shared: &'static str,
    sqlite: &'static str,
    postgres: &'static str,
}

const MIGRATIONS: &[Migration] = &[
    Migration { shared: include_str!("migrations/0001_servers.sql"), sqlite: "", postgres: "" },
    Migration {
        shared: include_str!("migrations/0002_archive.sql"),
        sqlite: include_str!("migrations/0002_archive.sqlite.sql"),
        postgres: include_str!("migrations/0002_archive.postgres.sql"),
    },
    Migration { shared: include_str!("migrations/0003_withdrawals.sql"), sqlite: "", postgres: "" },
    Migration {
        shared: include_str!("migrations/0004_lookups.sql"),
        sqlite: "",
        postgres: include_str!("migrations/0004_lookups.postgres.sql"),
    },
    Migration {
        shared: include_str!("migrations/0005_notes.sql"),
        sqlite: include_str!("migrations/0005_notes.sqlite.sql"),
        postgres: include_str!("migrations/0005_notes.postgres.sql"),
    },
    Migration {
        shared: include_str!("migrations/0006_memory_dates.sql"),
        sqlite: "",
        postgres: "",
    },
    Migration { shared: include_str!("migrations/0007_role_play.sql"), sqlite: "", postgres: "" },
    Migration {
        shared: include_str!("migrations/0008_reply_versions.sql"),
        sqlite: "",
        postgres: "",
    },
    Migration { shared: include_str!("migrations/0009_presets.sql"), sqlite: "", postgres: "" },
    Migration {
        shared: include_str!("migrations/0010_channel_documents.sql"),
        sqlite: "",
        postgres: "",
    },
    Migration { shared: include_str!("migrations/0011_reminders.sql"), sqlite: "", postgres: "" },
    Migration { shared: include_str!("migrations/0012_own_keys.sql"), sqlite: "", postgres: "" },
    Migration { shared: include_str!("migrations/0013_outcomes.sql"), sqlite: "", postgres: "" },
    Migration { shared: include_str!("migrations/0014_notices.sql"), sqlite: "", postgres: "" },
];

pub(crate) const VERSION: i64 = MIGRATIONS.len() as i64;

pub(crate) async fn run(store: &Store, file: Option<&Path>) -> Result<()> {
    let mut found = version(store).await?;
    let mut _turn = None;
    if let Some(file) = file.filter(|_| (1..VERSION).contains(&found)) {
        _turn = Some(lock_for_upgrade(file).await.map_err(|error| unwritable(file, &error))?);
        found = version(store).await?;
    }
    let copy = file.map(|file| file.with_extension("before-upgrade"));
    if found > VERSION {
        refuse!("database-newer");
    }
    if found < VERSION {
        if let Some(copy) = &copy {
            prepare_file(store, copy, found).await?;
        }
        apply(store).await?;
    }
    if let Some(copy) = copy {
        // Usually there is no copy to remove.
        let _ = std::fs::remove_file(copy);
    }
    Ok(())
}

/// Takes the lock on upgrading a file. Processes that upgraded it together would write over each
/// other's copy of it.
async fn lock_for_upgrade(file: &Path) -> std::io::Result<std::fs::File> {
    let lock = std::fs::File::create(file.with_extension("upgrade-lock"))?;
    tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await?
}

fn unwritable(file: &Path, error: &std::io::Error) -> Failure {
    phrase!("database-folder", path = file.display().to_string(), cause = error.to_string()).into()
}

async fn version(store: &Store) -> Result<i64> {
    let has_table = match store.backend() {
        Backend::Sqlite => "SELECT COUNT(*) FROM sqlite_master WHERE name = 'migrations'",
        Backend::Postgres => "SELECT COUNT(to_regclass('migrations'))",
    };
    if store.first(sql!(has_table)).await? == Some((0_i64,)) {
        return Ok(0);
    }
    Ok(store.first(sql!(APPLIED)).await?.map_or(0, |(version,)| version))
}

const APPLIED: &str = "SELECT COALESCE(MAX(version), 0) FROM migrations";

async fn prepare_file(store: &Store, copy: &Path, found: i64) -> Result<()> {
    if found > 0 {
        let _ = std::fs::remove_file(copy);
        create_private(copy).map_err(|error| unwritable(copy, &error))?;
        let make_copy = sql!("VACUUM INTO $1", copy.to_string_lossy().as_ref());
        return store.run_alone(make_copy).await.map(drop);
    }
    // This statement does not wait for another process that is creating the same file.
    let use_wal = || store.run_alone(sql!("PRAGMA journal_mode = WAL"));
    for _ in 0..20 {
        if use_wal().await.is_ok() {
            return Ok(());
        }
        tokio::time::sleep(std::time::Duration::from_millis(fastrand::u64(10..100))).await;
    }
    use_wal().await.map(drop)
}

/// Applies the missing steps in one transaction, under a lock, so two processes may start together.
async fn apply(store: &Store) -> Result<()> {
    let mut tx = store.write().await?;
    tx.lock("tabane", Lock::Exclusive).await?;
    tx.run(sql!("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")).await?;
    let applied = tx.first(sql!(APPLIED)).await?.map_or(0, |(version,)| version);
    for (step, version) in MIGRATIONS.iter().zip(1_i64..).filter(|(_, version)| *version > applied)
    {
        let statements = match tx.backend() {
            Backend::Sqlite => [step.shared, step.sqlite].join("\n"),
            Backend::Postgres => [&for_postgres(step.shared), step.postgres].join("\n"),
        };
        tx.run_script(statements).await?;
        tx.run(sql!("INSERT INTO migrations (version) VALUES ($1)", version)).await?;
    }
    tx.commit().await
}

/// Translates SQLite's column types. There only `INTEGER PRIMARY KEY` makes a column the row's own
/// id, and it has 64 bits.
fn for_postgres(statements: &str) -> String {
    statements.replace("INTEGER PRIMARY KEY", "BIGINT PRIMARY KEY").replace(" BLOB", " BYTEA")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Location;

    #[tokio::test]
    async fn a_database_opens_under_any_folder_name_and_opens_again() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("束ね 100% + #1").join("tabane.db");
        for _ in 0..2 {
            let store = Store::open(&Location::File(file.clone())).await.unwrap();
            assert_eq!(version(&store).await.unwrap(), VERSION);
            let mode: Vec<String> = store.column(sql!("PRAGMA journal_mode")).await.unwrap();
            assert_eq!(mode, ["wal"]);
            store.close().await;
        }
        assert!(std::fs::metadata(file).unwrap().len() > 0);
    }
}
