//! Saving and restoring sound backups.

use std::sync::atomic::{AtomicBool, Ordering};

use tabane_domain::{Locale, MemoryId, MessageId, TurnId};
use tabane_store::backup::ExistingData;
use tabane_testkit::database::{Database, unpack};

use crate::sample::{AWKWARD_TEXT, BATCH, MANY, SERVER};
use crate::{refusal, sample};

async fn filled(database: Database) -> Database {
    sample::fill(&database.open().await).await;
    database
}

async fn assert_moves(from: &Database, to: &Database) {
    let file = from.path("束ね backup.gz");
    let saved = from.open().await.backup(&file).await.unwrap();
    assert_eq!(["messages", "people", "spending"].map(|it| saved.rows(it)), [MANY as u64; 3]);
    let store = to.open().await;
    let told =
        store.restore(&file, ExistingData::Refuse).await.unwrap().phrase().text(Locale::English);
    assert!(told.contains("1 persona, 1 memory, 1 document and 280 messages"), "{told}");

    assert!(from.data().await == to.data().await);
    assert_eq!(sample::memories(&store).await, [AWKWARD_TEXT]);
    assert_eq!(store.messages(&[MessageId(MANY)]).await.unwrap(), [sample::message(MANY)]);
    let picture = store.image(SERVER, &sample::picture_id()).await.unwrap().unwrap();
    assert!(picture == sample::picture());
    assert_eq!(sample::search(&store, "lighthouse").await, (MANY, 0));
    assert_eq!(sample::search(&store, "地図").await, (0, BATCH));
}

#[tokio::test]
async fn backup_restore_backup_gives_the_same_data() {
    let (from, to) = (filled(Database::fresh().await).await, Database::fresh().await);
    assert_moves(&from, &to).await;
    assert_eq!(sample::remember(&to.open().await, "new").await.unwrap(), MemoryId(2));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_installation_moves_to_postgres_and_back() {
    let (first, postgres) = (filled(Database::sqlite()).await, Database::postgres().await);
    assert_moves(&first, &postgres).await;
    assert_moves(&postgres, &Database::sqlite()).await;
}

#[tokio::test]
async fn a_backup_made_amid_writes_shows_one_moment() {
    let database = Database::fresh().await;
    let (bot, tool) = (database.open().await, database.open().await);
    sample::add_server(&bot).await.unwrap();
    let is_done = AtomicBool::new(false);
    let import = async {
        for number in (0..).take_while(|_| !is_done.load(Ordering::Relaxed)) {
            sample::import_batch(&bot, number).await.unwrap();
        }
    };
    let back_up = async {
        let mut messages = 0;
        while messages < 10 * BATCH as u64 {
            let saved = tool.backup(&database.path("backup.gz")).await.unwrap();
            messages = saved.rows("messages");
            assert_eq!((saved.rows("people"), messages % BATCH as u64), (messages, 0));
        }
        is_done.store(true, Ordering::Relaxed);
    };
    tokio::join!(import, back_up);
}

#[tokio::test]
async fn data_is_replaced_only_when_told_to_and_a_running_bot_sees_it_at_once() {
    let database = filled(Database::fresh().await).await;
    let (bot, tool, file) = (database.open().await, database.open().await, database.path("b.gz"));
    tool.backup(&file).await.unwrap();
    sample::remember(&bot, "since the backup").await.unwrap();
    sample::import_batch(&bot, 100).await.unwrap();

    assert_eq!(refusal(tool.restore(&file, ExistingData::Refuse).await), "backup-would-overwrite");
    assert_eq!(sample::memories(&bot).await, [AWKWARD_TEXT, "since the backup"]);
    tool.restore(&file, ExistingData::Overwrite).await.unwrap();
    assert_eq!(sample::memories(&bot).await, [AWKWARD_TEXT]);
    assert_eq!(sample::search(&bot, "lighthouse").await, (MANY, 0));

    // Two restores in a row must not look alike to a cache either.
    tool.backup(&database.path("other.gz")).await.unwrap();
    let before = sample::state(&bot).await;
    tool.restore(&database.path("other.gz"), ExistingData::Overwrite).await.unwrap();
    assert!(!std::sync::Arc::ptr_eq(&before, &sample::state(&bot).await));
}

#[tokio::test]
async fn turn_logs_are_neither_saved_nor_survive_a_restore() {
    let database = filled(Database::fresh().await).await;
    let (store, file) = (database.open().await, database.path("backup.gz"));
    store.backup(&file).await.unwrap();
    assert!(!unpack(&file).contains(sample::LOGGED_REQUEST));
    assert_eq!(store.turn_log_entries(SERVER, TurnId(0)).await.unwrap().len(), 1);
    store.restore(&file, ExistingData::Overwrite).await.unwrap();
    assert_eq!(store.turn_log_entries(SERVER, TurnId(0)).await.unwrap(), []);
}

#[tokio::test]
async fn a_backup_that_was_unpacked_on_the_way_still_restores() {
    let database = filled(Database::fresh().await).await;
    let (store, file, data) = (database.open().await, database.path("b"), database.data().await);
    store.backup(&file).await.unwrap();
    let text = unpack(&file);
    for saved_as in [format!("\u{FEFF}{}", text.replace('\n', "\r\n")), text.trim_end().to_owned()]
    {
        std::fs::write(&file, saved_as).unwrap();
        store.restore(&file, ExistingData::Overwrite).await.unwrap();
        assert!(database.data().await == data);
    }
}

#[tokio::test]
async fn a_backup_replaces_an_earlier_one_and_nothing_else() {
    let database = Database::fresh().await;
    let (store, settings) = (database.open().await, database.path("tabane.toml"));
    std::fs::write(&settings, "model = 'x'").unwrap();
    assert_eq!(refusal(store.backup(&settings).await), "backup-in-the-way");
    assert_eq!(std::fs::read_to_string(&settings).unwrap(), "model = 'x'");
    assert_eq!(refusal(store.backup(&database.path("")).await), "backup-in-the-way");
    assert_eq!(refusal(store.backup(&database.path("no/such.gz")).await), "backup-unwritable");

    let file = database.path("backup.gz");
    std::fs::write(&file, "").unwrap();
    store.backup(&file).await.unwrap();
    sample::add_server(&store).await.unwrap();
    store.backup(&file).await.unwrap();
    assert!(unpack(&file).contains("Harbour"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
}
