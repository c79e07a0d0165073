//! What a release stored opens, whole. With `TABANE_TEST_POSTGRES` set, these run on PostgreSQL.
//!
//! The files in `released/` were made by the first release (0bcfa80), and are never made again. They hold one
//! server and one DM with a row in every table, on SQLite, on PostgreSQL, as a backup, and as
//! Aoi's personal export.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod opening;
mod removing;

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use tabane_domain::audience::Audience;
use tabane_domain::{Account, Channel, Expression, ExpressionId, MessageId, UserId};
use tabane_store::backup::ExistingData;
use tabane_testkit::database::{Database, unpack, unpack_bytes};
use tabane_testkit::provider::Dialect;
use tabane_testkit::world::{SERVER, World};

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/upgrade/released").join(name)
}

/// As the release left it.
async fn released_database() -> Database {
    let database = Database::fresh().await;
    if database.is_sqlite() {
        std::fs::write(database.path("tabane.db"), unpack_bytes(&file("schema-2.sqlite.gz")))
            .unwrap();
    } else {
        database.execute(&unpack(&file("schema-2.postgres.sql.gz"))).await;
    }
    database
}

async fn restored_backup() -> Database {
    let database = Database::fresh().await;
    let store = database.open().await;
    store.restore(&file("backup-1.gz"), ExistingData::Refuse).await.unwrap();
    store.close().await;
    database
}

/// The server as it stood a minute after the files were made.
async fn world_on(database: Database) -> World {
    let newest = MessageId(database.number("SELECT MAX(id) FROM messages").await);
    let world = World::on(database, Dialect::Chat, |it| it.model.name = "mock".into()).await;
    let later: Timestamp = newest.sent_at() + SignedDuration::from_mins(1);
    world.town.set_time(later);

    let store = world.engine().store().clone();
    let records = store.records(SERVER).await.unwrap().unwrap();
    for (&id, record) in &records.state.channels {
        let (name, thread) = (record.name.clone(), record.thread);
        let audience = thread.is_none().then(Audience::default);
        let channel = Channel { id, name, topic: None, thread, audience };
        world.town.change_server(SERVER, |server| drop(server.channels.insert(id, channel)));
        let history = store.messages_before(id, MessageId(i64::MAX), 100).await.unwrap();
        history.into_iter().for_each(|message| world.town.put(message));
    }
    world.town.private_channel("staff");
    let gull = Expression { id: ExpressionId(7), name: "gull".into(), ..Expression::default() };
    world.town.change_server(SERVER, |server| server.emojis = vec![gull]);
    records.people.all().for_each(|person| world.town.admit(person.account.clone()));
    let hidden =
        UserId(world.database.number("SELECT user_id FROM privacy WHERE is_hidden = 1").await);
    world.town.admit(Account { id: hidden, name: "Shy".into(), handle: "shy".into() });
    world
}
