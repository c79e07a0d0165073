//! What is told of how a logged turn began and ended.

use serde_json::{Value, json};
use tabane_engine::Event;
use tabane_testkit::provider::{Fault, Gate, Script};
use tabane_testkit::world::{SERVER, World};

use crate::client::{Client, real};

/// The states of the general channel's turns, newest first.
async fn states(world: &World) -> Vec<String> {
    let room = Client::of(world).await.get("/api/room", &real(world.general())).await;
    let turns = room["turns"].as_array().unwrap().iter();
    turns.map(|it| it["status"]["state"].as_str().unwrap().to_owned()).collect()
}

async fn newest(world: &World, language: &str) -> Value {
    let (client, target) = (Client::of(world).await, real(world.general()));
    let id = client.get("/api/room", &target).await["turns"][0]["id"].clone();
    client
        .get("/api/kept", &format!("{target}&lang={language}&turn={}", id.as_str().unwrap()))
        .await
}

async fn last_snapshot(world: &World) -> String {
    world.manager().runs("/tool prompt snapshot turn:last").await.text
}

#[tokio::test]
async fn a_turn_is_running_and_then_answered_or_stopped() {
    let (world, first, second) = (World::new().await, Gate::new(), Gate::new());
    let ren = world.member("Ren");
    world.model().will(Script::say("Hello.").held_by(&first));
    ren.posts("@bot hello", |_| {});
    first.reached().await;
    assert_eq!(states(&world).await, ["running"]);
    assert!(last_snapshot(&world).await.ends_with("\nRunning"));
    first.release();
    world.idle(ren.at).await;
    assert_eq!(newest(&world, "en").await["sent"]["is_estimated"], false);

    world.model().will(Script::say("Too late.").held_by(&second));
    ren.posts("@bot again", |_| {});
    second.reached().await;
    ren.runs("/tool stop").await;
    world.idle(ren.at).await;
    assert_eq!(states(&world).await, ["stopped", "answered"]);
}

#[tokio::test]
async fn a_turn_that_no_model_read_says_why_and_takes_no_place_from_one_that_was() {
    for retention in [365, 0] {
        let world = World::new().await;
        let (ren, manager) = (world.member("Ren"), world.manager());
        let asked = manager.runs(&format!("/server retention days:{retention}")).await;
        for confirmation in asked.buttons.iter().take(1) {
            manager.presses(confirmation).await;
        }
        for _ in 0..6 {
            ren.says("@bot hello").await;
        }
        let answered = Client::of(&world).await.get("/api/room", &real(ren.at)).await;
        world.model().will(Script::fault(Fault::BadKey));
        ren.says("@bot hello").await;
        assert_eq!(states(&world).await[0], "turned-away");

        manager.runs("/server spending monthly:1 tokens").await;
        for _ in 0..6 {
            ren.says("@bot hello").await;
        }
        assert_eq!(states(&world).await, [["never-sent"; 5], ["answered"; 5]].concat());
        let (english, japanese) = (newest(&world, "en").await, newest(&world, "ja").await);
        let problem = |turn: &Value| turn["sent"]["status"]["problem"].as_str().unwrap().to_owned();
        assert!(problem(&english).contains("/server spending"), "{english}");
        assert!(problem(&japanese).contains("上限"), "{japanese}");
        assert_eq!(english["comparison"]["against"], answered["turns"][0]["id"]);
        let snapshot = last_snapshot(&world).await;
        assert!(snapshot.contains("no model read") && snapshot.contains(&problem(&english)));
    }
}

#[tokio::test]
async fn a_reply_that_broke_off_has_failed_and_its_usage_is_an_estimate() {
    let world = World::new().await;
    world.model().will(Script::say("The first half of a long answer, ").then_break());
    world.member("Ren").says("@bot hello").await;
    let sent = &newest(&world, "en").await["sent"];
    assert_eq!((&sent["status"]["state"], &sent["is_estimated"]), (&json!("failed"), &json!(true)));
    let ledger = Client::of(&world).await.get("/api/spending", "").await;
    assert_eq!(ledger["total"]["month"]["estimated"], 1);
}

#[tokio::test]
async fn a_turn_that_no_message_called_for_names_its_cause() {
    let world = World::new().await;
    world.manager().runs("/server welcome channel:general").await;
    world.notify(Event::Joined(SERVER, world.town.account("Mio")));
    world.until(async || !world.town.posts(world.general()).is_empty()).await;
    world.idle(world.general()).await;
    assert_eq!(newest(&world, "en").await["sent"]["status"]["cause"], "a welcome");
    assert!(last_snapshot(&world).await.ends_with("Answered · a welcome"));
}

#[tokio::test]
async fn a_record_of_an_earlier_version_claims_no_ending() {
    let world = World::new().await;
    world.member("Ren").says("@bot hello").await;
    let forget = r#"UPDATE kept_turns SET record = REPLACE(record, '"status":', '"unread":')"#;
    world.database.execute(forget).await;
    assert_eq!(states(&world).await, ["ended"]);
}

#[tokio::test]
async fn a_turn_names_the_gates_that_were_off_in_it() {
    let world = World::new().await;
    world.manager().runs("/capabilities manage recall enabled:false").await;
    world.member("Ren").says("@bot hello").await;
    world.manager().runs("/capabilities manage recall enabled:true").await;
    let client = Client::of(&world).await;

    let blocks = client.get("/api/start", "").await["blocks"].clone();
    let block = blocks.as_array().unwrap().iter().find(|it| it["id"] == "recall").unwrap();
    let is_off = |turn: Value| turn["switched_off"].as_array().unwrap().contains(&block["gate"]);
    assert!(is_off(newest(&world, "en").await));
    assert!(!is_off(client.next(&real(world.general()), "").await));
}
