//! Databases of another version, or of none.

use futures_util::future::join_all;
use tabane_store::Store;
use tabane_testkit::database::{Database, location};

use crate::writer::Writer;
use crate::{refusal, sample};

async fn refusal_to_open(database: &Database) -> String {
    refusal(Store::open(&location(&database.url)).await.map(drop))
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused_and_untouched() {
    let database = Database::fresh().await;
    sample::fill(&database.open().await).await;
    let data = database.data().await;
    database.execute("INSERT INTO migrations (version) VALUES (999)").await;
    assert_eq!(refusal_to_open(&database).await, "database-newer");
    database.execute("DELETE FROM migrations WHERE version = 999").await;
    assert!(database.data().await == data);
}

async fn assert_three_processes_open_at_once(database: &Database) {
    let mut writers = join_all((0..3).map(|_| Writer::start(database))).await;
    join_all(writers.iter_mut().map(Writer::cue)).await;
    join_all(writers.iter_mut().map(|writer| writer.says("opened"))).await;
    assert!(!database.path("tabane.before-upgrade").exists());
    sample::add_server(&database.open().await).await.unwrap();
}

#[tokio::test]
async fn processes_that_create_a_database_at_once_all_start() {
    for _ in 0..5 {
        assert_three_processes_open_at_once(&Database::fresh().await).await;
    }
}

#[tokio::test]
async fn processes_that_upgrade_a_database_at_once_all_start() {
    for _ in 0..5 {
        let database = Database::fresh().await;
        database.make_oldest().await;
        assert_three_processes_open_at_once(&database).await;
        assert_eq!(database.number("SELECT COUNT(*) FROM memories").await, 1);
    }
}

#[tokio::test]
async fn an_upgrade_that_fails_changes_nothing_and_keeps_its_copy() {
    let database = Database::sqlite();
    database.make_oldest().await;
    database.execute("CREATE TABLE documents (in_the_way TEXT)").await;
    assert!(Store::open(&location(&database.url)).await.is_err());
    assert_eq!(database.number("SELECT MAX(version) FROM migrations").await, 1);
    assert_eq!(database.number("SELECT COUNT(*) FROM pragma_table_info('messages')").await, 0);
    let copy = std::fs::read(database.path("tabane.before-upgrade")).unwrap();
    assert!(String::from_utf8_lossy(&copy).contains("from before the upgrade"));
}

#[tokio::test]
async fn a_file_that_is_no_database_is_refused_and_untouched() {
    let (database, content) = (Database::sqlite(), "not a database\n".repeat(500));
    std::fs::write(database.path("tabane.db"), &content).unwrap();
    assert_eq!(refusal_to_open(&database).await, "database-damaged");
    assert!(std::fs::read_to_string(database.path("tabane.db")).unwrap() == content);
}
