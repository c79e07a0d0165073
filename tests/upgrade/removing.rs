//! The registry's removals, on a database that has a row in every table.

use std::collections::BTreeSet;

use tabane_testkit::database::{Database, unpack};
use tabane_testkit::world::SERVER;

use crate::{released_database, world_on};

/// The tables of a backup made now that have `text` in a row.
async fn tables_holding(database: &Database, text: &str) -> Vec<String> {
    let file = database.path("after.gz");
    database.open().await.backup(&file).await.unwrap();
    let (mut table, mut tables) = (String::new(), BTreeSet::new());
    for line in unpack(&file).lines() {
        match line.strip_prefix(r#"{"table":""#) {
            Some(rest) => rest.split('"').next().unwrap().clone_into(&mut table),
            None => tables.extend(line.contains(text).then(|| table.clone())),
        }
    }
    tables.into_iter().collect()
}

#[tokio::test]
async fn a_removed_server_leaves_only_what_must_outlast_it() {
    let database = released_database().await;
    database.open().await.remove_server(SERVER).await.unwrap();
    assert_eq!(
        tables_holding(&database, &SERVER.to_string()).await,
        ["forgotten", "spending", "tallies"]
    );
    for table in ["passages", "passage_terms", "passage_index", "passage_vectors"] {
        assert_eq!(database.number(&format!("SELECT COUNT(*) FROM {table}")).await, 0, "{table}");
    }
    // The DM's two messages and its one turn.
    for (table, rows) in
        [("messages", 2), ("message_index", 2), ("message_vectors", 2), ("kept_turns", 1)]
    {
        assert_eq!(
            database.number(&format!("SELECT COUNT(*) FROM {table}")).await,
            rows,
            "{table}"
        );
    }
}

#[tokio::test]
async fn a_removed_channel_leaves_only_counts_and_blocks() {
    for (name, left) in
        [("general", &["conditioning"][..]), ("staff", &[]), ("games", &["user_blocks"])]
    {
        let database = released_database().await;
        let id = database.number(&format!("SELECT id FROM channels WHERE name = '{name}'")).await;
        database.open().await.remove_channel(SERVER, tabane_domain::ChannelId(id)).await.unwrap();
        assert_eq!(tables_holding(&database, &id.to_string()).await, left, "{name}");
        let logged = format!("SELECT COUNT(*) FROM kept_turns WHERE holds LIKE '% {id} %'");
        assert_eq!(database.number(&logged).await, 0, "{name}");
        assert_eq!(
            tables_holding(&database, "4711").await.contains(&"passages".to_owned()),
            name != "staff"
        );
    }
}

#[tokio::test]
async fn an_erased_person_leaves_only_their_choice_and_todays_tallies() {
    let world = world_on(released_database().await).await;
    let ren = world.member("Ren");
    ren.presses(&ren.runs("/personal erase").await.buttons[0]).await;
    let id = ren.account.id.to_string();
    assert_eq!(tables_holding(&world.database, &id).await, ["privacy", "tallies"]);
    assert_eq!(tables_holding(&world.database, "canoe").await, [""; 0]);
}
