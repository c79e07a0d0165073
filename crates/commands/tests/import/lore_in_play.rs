//! Imported lore plays as it does in SillyTavern, through the engine.

use serde_json::{Value, json};
use tabane_testkit::world::World;

use crate::files::*;

async fn with_book(book: Value) -> World {
    let world = World::with_persona("Hina").await;
    world.manager().uploads("/persona import", &attached(bytes(&book))).await;
    world
}

async fn why(world: &World, text: &str) -> String {
    world.manager().runs(&format!("/tool prompt why text:{text}")).await.text
}

#[tokio::test]
async fn a_books_token_budget_shuts_no_entry_out() {
    let world = with_book(json!({ "token_budget": 50, "entries": {
        "0": { "constant": true, "content": "Bells ring at dawn. ".repeat(60) },
        "1": { "constant": true, "content": "The well is dry." },
        "2": { "key": ["Tamsin"], "content": "Tamsin shoes horses." },
    } }))
    .await;
    let sent = world.member("Ren").asks("Who is Tamsin?").await;
    assert_holds(&sent, &["Bells ring", "The well is dry.", "Tamsin shoes horses."]);
}

#[tokio::test]
async fn short_keys_fire_only_as_words_and_japanese_needs_no_spaces() {
    let entry =
        |key| json!({ "key": [key], "content": format!("<{key}>"), "matchWholeWords": null });
    let world = with_book(json!({ "entries": (["Ed", "Pat", "港"].map(entry)) })).await;
    let sent = world.member("Ren").asks("I walked the path. 昨日港へ行った").await;
    assert!(!sent.contains("<Ed>") && !sent.contains("<Pat>") && sent.contains("<港>"), "{sent}");
    assert_holds(&world.member("Ren").asks("Ed's here").await, &["<Ed>"]);
}

#[tokio::test]
async fn entries_wake_one_another_unless_the_book_says_otherwise() {
    let entries = json!([{ "key": ["mill"], "content": "Oswin runs it." },
        { "key": ["Oswin"], "content": "He is deaf." }]);
    for (setting, wakes) in [(Value::Null, true), (json!(false), false)] {
        let world = with_book(json!({ "recursive_scanning": setting, "entries": entries })).await;
        assert_eq!(world.member("Ren").asks("the mill").await.contains("He is deaf."), wakes);
    }
}

#[tokio::test]
async fn timers_run_through_a_restart_and_a_retry_and_why_names_them() {
    let world = with_book(json!({ "entries": [
        { "key": ["storm"], "content": "Hail falls.", "sticky": 2, "cooldown": 4, "scanDepth": 1 },
        { "constant": true, "content": "Night comes.", "delay": 5 },
    ] }))
    .await;
    let ren = world.member("Ren");
    let turn = async |line| {
        let sent = ren.asks(line).await;
        ["Hail falls.", "Night comes."].map(|text| sent.contains(text))
    };
    assert_eq!(turn("a storm").await, [true, false]);
    assert_holds(&why(&world, "Hail falls").await, &["✅", "sticky"]);
    assert_holds(&why(&world, "Night comes").await, &["❌", "delay"]);
    world.restart().await;
    assert_eq!(turn("and then").await, [true, false]);

    ren.runs("/tool retry").await;
    world.idle(ren.at).await;
    assert!(world.model().last_request().contains("Hail falls."));

    assert_eq!(turn("the storm again").await, [false, true]);
    ren.says("what a storm").await;
    assert_holds(&why(&world, "Hail falls").await, &["❌", "cooldown"]);
    assert_eq!(turn("storm").await, [true, true]);

    world.manager().runs("/tool refresh").await;
    assert_eq!(turn("hello").await, [false, false]);
}

#[tokio::test]
async fn an_entrys_place_and_timers_are_shown_and_set() {
    let world = with_book(json!({ "entries": [
        { "constant": true, "content": "Tide.", "position": 4, "depth": 0, "role": 0 },
    ] }))
    .await;
    let manager = world.manager();
    assert_holds(&manager.runs("/persona lore list").await.text, &["depth:0 role:system"]);
    for (options, shown) in [
        ("role:user", "depth:0 role:user"),
        ("depth:3 cooldown:2", "depth:3 role:user`, `cooldown:2"),
        ("place:after-examples", "place:after-examples"),
    ] {
        let answer = manager.runs(&format!("/persona lore edit id:1 {options}")).await;
        assert_holds(&answer.text, &[shown]);
    }
    for options in ["role:user", "place:lore depth:1"] {
        let refusal = manager.is_refused(&format!("/persona lore edit id:1 {options}")).await;
        assert_holds(&refusal, &["either a `place`"]);
    }
    assert!(!manager.runs("/persona lore edit id:1 place:lore").await.text.contains("place:"));
}
