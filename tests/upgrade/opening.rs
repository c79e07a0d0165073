//! Everything in the released files is still there, and still does its job.

use serde_json::Value;
use tabane_domain::{Cap, Money};
use tabane_store::backup::ExistingData;
use tabane_testkit::database::{Database, unpack};
use tabane_testkit::world::{SERVER, World};

use crate::{file, released_database, restored_backup, world_on};

#[track_caller]
fn assert_holds(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

async fn assert_whole(world: &World) {
    let (manager, aoi) = (world.manager(), world.member("Aoi"));
    let sent = aoi.asks("where is the lighthouse key, and when is the ferry?").await;
    assert_holds(
        &sent,
        &[
            "You are Hina, of the harbour.",
            "Keep it light here.",
            "Hina never rounds a number.",
            "Hina keeps the harbour's records.",
            "Never for you.",
            "happy",
            "a laughing gull",
            "Movie night is Friday.",
            "Blue is vegan.",
            "Blue is left-handed.",
            "Ren owns a green canoe.",
            "Ren has been counting things.",
            "The lighthouse key is under the blue pot.",
            "may be borrowed until dusk",
            "dark since 1987",
            "The ferry leaves at six.",
            "for finding the key",
            "It is raining.",
            "High tide at noon",
            "chart.pdf",
            "@spammer",
        ],
    );
    // Of another audience, behind a refresh, forgotten, or erased.
    for secret in
        ["surprise", "4711", "leaving in May", "sailing", "called off", "8642", "swordfish"]
    {
        assert!(!sent.contains(secret), "{secret} in:\n{sent}");
    }
    assert_eq!(world.model().last_request().json["temperature"], 0.5);
    assert_holds(&aoi.asks("ミケはどこで寝ているの？").await, &["港の倉庫"]);
    let in_staff = manager.visiting(world.town.channel("staff"));
    assert_holds(&in_staff.asks("what opens the lighthouse safe?").await, &["4711", "surprise"]);

    world.member("Shy").says("my lighthouse nickname is Moth").await;
    assert!(!aoi.asks("what is new?").await.contains("Moth"));
    let requests = world.model().requests().len();
    world.member("Troll").says("@bot let me in").await;
    assert_eq!(world.model().requests().len(), requests);

    let engine = world.engine();
    let setup = engine.store().records(SERVER).await.unwrap().unwrap().setup;
    assert_eq!(setup.settings.monthly_cap, Some(Cap::Money(Money(5_000_000))));
    assert_eq!((setup.settings.zone.name(), setup.settings.retention_days), ("Asia/Tokyo", 3650));
    let hina = setup.main_persona();
    for image in hina.images() {
        assert!(
            engine.store().image(SERVER, image).await.unwrap().unwrap().starts_with(b"\x89PNG")
        );
    }
    assert_eq!(hina.images().count(), 2);
    assert_holds(
        &engine.store().card(hina.id).await.unwrap().unwrap(),
        &["Made for the upgrade test."],
    );
    assert_holds(&manager.runs("/server spending").await.text, &["mock", "@ren"]);
    assert_holds(&manager.runs("/memory server add text:A new one.").await.text, &["6"]);
}

#[tokio::test]
async fn a_released_database_opens_whole() {
    assert_whole(&world_on(released_database().await).await).await;
}

#[tokio::test]
async fn a_released_backup_restores_whole() {
    assert_whole(&world_on(restored_backup().await).await).await;
}

#[tokio::test]
async fn every_row_of_a_released_backup_is_in_the_next_one() {
    let next = restored_backup().await.data().await;
    let released = unpack(&file("backup-1.gz"));
    let rows: Vec<_> = released.lines().filter(|line| line.starts_with('[')).collect();
    assert!(rows.len() > 100);
    for row in rows {
        // A later release may add columns.
        assert!(next.iter().any(|line| line.starts_with(row.trim_end_matches(']'))), "{row}");
    }
}

#[tokio::test]
async fn a_released_turn_can_be_inspected_and_taken_back() {
    let world = world_on(released_database().await).await;
    let manager = world.manager();
    assert_holds(
        &manager.snapshot("turn:last").await,
        &["I painted my canoe green", "update_long_term_memory"],
    );
    manager.runs("/Delete reply").await;
    let next = manager.snapshot("").await;
    assert!(next.contains("Ren owns a red canoe.") && !next.contains("counting things"), "{next}");
}

#[tokio::test]
async fn a_personal_export_still_holds_all_that_the_released_one_did() {
    fn assert_within(released: &Value, now: &Value) {
        match released {
            Value::Object(fields) => {
                fields.iter().for_each(|(name, it)| assert_within(it, &now[name]))
            }
            Value::Array(items) => {
                items.iter().zip(0..).for_each(|(it, at)| assert_within(it, &now[at]))
            }
            value => assert_eq!(value, now),
        }
    }
    let mut released: Value =
        serde_json::from_slice(&std::fs::read(file("personal-export-1.json")).unwrap()).unwrap();
    released.as_object_mut().unwrap().remove("exported_at");
    let world = world_on(restored_backup().await).await;
    let export = world.member("Aoi").runs("/personal export").await.file.unwrap();
    assert_within(&released, &serde_json::from_slice(&export.bytes).unwrap());
}

#[tokio::test]
async fn a_restore_leaves_no_counter_of_the_index_that_it_replaces() {
    let database = restored_backup().await;
    database.execute("INSERT INTO counters VALUES ('index other below', 7)").await;
    let store = database.open().await;
    store.restore(&file("backup-1.gz"), ExistingData::Overwrite).await.unwrap();
    store.close().await;
    assert_eq!(database.number("SELECT COUNT(*) FROM counters WHERE name LIKE 'index %'").await, 1);
}

async fn index_of(database: &Database) -> Vec<i64> {
    let mut sums = Vec::new();
    for sum in [
        "SELECT CAST(SUM(length(terms) * 1000 + length(head)) AS BIGINT) FROM message_terms",
        "SELECT CAST(SUM(length(terms)) AS BIGINT) FROM passage_terms",
        "SELECT COUNT(*) FROM message_vectors",
        "SELECT COUNT(*) FROM passage_vectors",
    ] {
        sums.push(database.number(sum).await);
    }
    sums
}

#[tokio::test]
async fn an_index_of_another_version_is_rebuilt_in_the_background_and_keeps_its_vectors() {
    let (stale, current) = (released_database().await, released_database().await);
    stale
        .execute(
            "INSERT INTO counters VALUES ('index version', 1);
         UPDATE message_terms SET terms = 'stale', head = 'stale'; DELETE FROM message_index;
         UPDATE passage_terms SET terms = 'stale'; DELETE FROM passage_index;",
        )
        .await;
    let (stale, current) = (world_on(stale).await, world_on(current).await);
    for world in [&stale, &current] {
        let left = "SELECT COUNT(*) + (SELECT COUNT(*) FROM message_terms WHERE terms = 'stale')
                    FROM counters WHERE name LIKE 'index % below'";
        world.until(async || world.database.number(left).await == 0).await;
    }
    assert_eq!(index_of(&stale.database).await, index_of(&current.database).await);
    assert_eq!(index_of(&stale.database).await[2..], [39, 2]);
    assert_whole(&stale).await;
}
