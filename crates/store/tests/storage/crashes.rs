//! A process that dies, and a disk that fills.

use std::time::Instant;

use tabane_testkit::database::Database;

#[cfg(unix)]
use crate::sample;
use crate::writer;
use crate::writer::Writer;

/// Each round kills one writer as it creates or upgrades the tables, and the next as it writes.
async fn kill_writers(rounds: i64, fresh: impl AsyncFn() -> Database) {
    // The moments scale with this machine's speed, so that they fall inside the work.
    let database = fresh().await;
    let mut pace = Writer::start(&database).await;
    let started = Instant::now();
    pace.go().await;
    pace.says("opened").await;
    let opening = started.elapsed();
    pace.says("document 1").await;
    let writing = started.elapsed() - opening;
    pace.kill_and_check(&database).await;

    for round in 0..rounds {
        let (database, is_upgrade) = (fresh().await, round % 2 == 1);
        if is_upgrade {
            database.make_oldest().await;
        }
        let mut writer = Writer::start(&database).await;
        writer.cue().await;
        tokio::time::sleep(opening.mul_f64(fastrand::f64())).await;
        writer.kill_and_check(&database).await;

        let mut writer = Writer::start(&database).await;
        writer.go().await;
        writer.says("memory").await;
        tokio::time::sleep(writing.mul_f64(fastrand::f64())).await;
        writer.kill_and_check(&database).await;
        let old = database.number("SELECT COUNT(*) FROM memories WHERE server_id = 5").await;
        assert_eq!(old, i64::from(is_upgrade));
    }
}

#[tokio::test]
async fn a_kill_at_any_moment_loses_nothing_acknowledged() {
    writer::play_if_asked().await;
    kill_writers(4, Database::fresh).await;
}

#[tokio::test]
#[ignore = "needs a minute or two"]
async fn two_hundred_kills_lose_nothing_acknowledged() {
    kill_writers(100, async || Database::sqlite()).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_full_disk_refuses_writes_keeps_reading_and_loses_nothing() {
    let database = Database::sqlite();
    database.open().await.close().await;
    let mut writer = Writer::cramped(&database, 2_048, None).await;
    writer.go().await;
    writer.says("batch").await;
    assert_eq!(writer.says("refused").await, "database-full");
    assert_ne!(writer.says("readable").await, "0");
    writer.kill_and_check(&database).await;
    sample::remember(&database.open().await, "there is room again").await.unwrap();
}

#[cfg(unix)]
#[tokio::test]
async fn a_backup_onto_a_full_disk_leaves_the_last_one_and_no_litter() {
    let (database, folder) = (Database::fresh().await, tempfile::tempdir().unwrap());
    let (store, file) = (database.open().await, folder.path().join("backup.gz"));
    store.backup(&file).await.unwrap();
    let earlier = std::fs::read(&file).unwrap();
    let mut tx = store.write().await.unwrap();
    let noise = std::iter::repeat_with(|| fastrand::u8(..)).take(400_000).collect();
    tx.add_image(sample::SERVER, noise).await.unwrap();
    tx.commit().await.unwrap();

    let mut writer = Writer::cramped(&database, 100, Some(&file)).await;
    writer.go().await;
    assert_eq!(writer.says("refused").await, "backup-unwritable");
    assert!(std::fs::read(&file).unwrap() == earlier);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
