//! What the routes tell of turns and spending, and what their commands change.

use std::path::Path;

use reqwest::{Method, StatusCode};
use serde_json::{Value, json};
use tabane_domain::Usage;
use tabane_testkit::provider::Script;
use tabane_testkit::world::World;

use crate::client::{Client, outcome, playground, real};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn request_of(turn: &Value) -> &str {
    turn["request"].as_str().unwrap()
}

#[tokio::test]
async fn a_kept_turn_has_its_request_its_tool_calls_and_what_changed() {
    let world = World::new().await;
    let (ren, target) = (world.member("Ren"), real(world.general()));
    ren.says("Tabane, hello").await;
    world.manager().runs("/memory server add text:Movie night is Friday").await;
    world.model().will_call("search_history", json!({"query": "picnic"}));
    ren.says("Tabane, when is the picnic?").await;
    let client = Client::of(&world).await;

    let id = client.get("/api/room", &target).await["turns"][0]["id"].clone();
    let turn = client.get("/api/kept", &format!("{target}&turn={}", id.as_str().unwrap())).await;
    assert_eq!(request_of(&turn), world.model().last_request().raw);
    assert_eq!(turn["sent"]["tool_uses"][0]["call"]["name"], "search_history");
    let comparison = &turn["comparison"];
    assert_eq!(comparison["changes"][0]["block"], "server_memories");
    assert_eq!(comparison["parts_at"], comparison["changes"][0]["at"]);
}

#[tokio::test]
async fn a_draft_is_in_the_next_turn_and_is_sent_nowhere() {
    let world = World::new().await;
    world.member("Ren").says("The picnic is on Sunday").await;
    world.member("Ren").says("Tabane, hello").await;
    let (client, target) = (Client::of(&world).await, real(world.general()));

    let turn = client.next(&target, "a half-typed thought").await;
    assert!(["on Sunday", "half-typed"].iter().all(|it| request_of(&turn).contains(it)));
    let said = client.request(Method::POST, "/api/say", &target).json(&json!({"text": "hello"}));
    assert_eq!(outcome(said).await.0, StatusCode::UNPROCESSABLE_ENTITY);
    assert!(!request_of(&client.next(&target, "").await).contains("half-typed"));
    assert_eq!(world.model().requests().len(), 1);
}

#[tokio::test]
async fn a_playground_shares_its_personas_but_not_its_talk_or_memories() {
    let world = World::with_persona("Hina").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    client.runs(&target, "persona attribute add", &[("text", "Collects acorns")]).await;
    client.runs(&target, "memory server add", &[("text", "The sandbox is blue")]).await;
    let persona = &client.get("/api/room", &target).await["main_persona"];
    client.post("/api/say", &target, json!({"text": "only a test", "persona": persona})).await;
    let tried = world.model().requests_reach(1).await.remove(0);

    world.member("Ren").says("Hina, hello").await;
    let live = world.model().last_request();
    for (text, is_shared) in [("acorns", true), ("is blue", false), ("only a test", false)] {
        assert!(tried.contains(text), "{text}");
        assert_eq!(live.contains(text), is_shared, "{text}");
    }
    let commands = &client.get("/api/start", "").await["commands"];
    let changes_home =
        |path| &list(commands).iter().find(|it| it["path"] == path).unwrap()["changes_home"];
    assert_eq!(changes_home("persona attribute add"), true);
    assert_eq!(changes_home("server expressions initialize"), true);
    assert_eq!(changes_home("memory server add"), false);
}

#[tokio::test]
async fn each_pieces_edit_command_opens_with_that_pieces_text() {
    let world = World::with_persona("Hina").await;
    for line in [
        "/config system-prompt set text:Be brief",
        "/persona prompt set text:Speak softly",
        "/persona attribute add text:Collects acorns",
        "/persona sample-dialogue add bot_says:Good morning",
        "/memory server add text:Movie night is Friday",
        "/persona lore add keys:hello text:Bells ring at noon",
    ] {
        world.manager().runs(line).await;
    }
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    client.runs(&target, "memory personal add", &[("text", "Likes plums")]).await;
    client.runs(&target, "server channel-prompt", &[("text", "No spoilers")]).await;

    let turn = client.next(&target, "hello").await;
    let pieces = list(&turn["report"]["sections"]).iter().flat_map(|it| list(&it["pieces"]));
    let mut opened = 0;
    for (piece, edits) in pieces.zip(list(&turn["edits"]).iter().flat_map(list)) {
        let Some(path) = edits["edit"].as_str() else { continue };
        let target = edits["server"].as_str().map_or(target.clone(), |id| format!("server={id}"));
        let option = edits["option"][0].as_str().zip(edits["option"][1].as_str());
        let values = serde_json::Value::from_iter(option);
        let form =
            client.post("/api/subject", &target, json!({"path": path, "values": values})).await;
        let current =
            form["values"].get("bot_says").unwrap_or(&form["values"]["text"]).as_str().unwrap();
        assert!(!current.is_empty() && piece["text"].as_str().unwrap().contains(current), "{form}");
        opened += 1;
    }
    assert_eq!(opened, 8);
}

#[tokio::test]
async fn spending_is_summed_by_day_server_and_model_with_dms_as_one() {
    let world = World::new().await;
    world.manager().runs("/server spending monthly:5").await;
    for actor in [world.member("Ren"), world.member("Ren").in_dm(), world.member("Aoi").in_dm()] {
        let usage = Usage { prompt: 1000, cache_read: 400, cache_write: 0, output: 10 };
        world.model().will(Script::say("Hi").usage(usage));
        actor.says("Tabane, hello").await;
    }
    let ledger = Client::of(&world).await.get("/api/spending", "").await;

    assert_eq!(list(&ledger["total"]["by_day"]).last().unwrap()["calls"], 3);
    assert_eq!(ledger["by_model"][0]["month"]["usage"]["cache_read"], 1200);
    let [dms, server] = list(&ledger["by_server"]) else { panic!("{ledger}") };
    assert_eq!(dms["name"], "DMs and former servers");
    assert_eq!(dms["month"]["usage"]["prompt"], 2000);
    assert_eq!(server["monthly_cap"], json!({"money": 5_000_000}));
}

#[tokio::test]
async fn every_file_is_served_and_every_text_it_names_is_in_both_languages() {
    let world = World::new().await;
    let client = Client::of(&world).await;
    let mut scripts = String::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/web/assets").read_dir().unwrap()
    {
        let name = file.unwrap().file_name().into_string().unwrap();
        if [".js", ".css"].iter().any(|it| name.ends_with(it)) && !name.contains(".config.") {
            let request = client.request(Method::GET, &format!("/assets/{name}"), "");
            let (status, text) = outcome(request).await;
            assert_eq!(status, StatusCode::OK, "{name}");
            // The set-up page has texts of its own.
            scripts += if name.starts_with("setup") { "" } else { &text };
        }
    }
    let named = regex::Regex::new(r#"\bt\("([\w-]+)""#).unwrap();
    for language in ["en", "ja"] {
        let start = client.get("/api/start", &format!("lang={language}")).await;
        assert_eq!(start["language"], language);
        let texts = start["texts"].as_object().unwrap();
        let blocks = list(&start["blocks"]).iter();
        let blocks = blocks.map(|it| format!("block-{}", it["id"].as_str().unwrap()));
        for key in named.captures_iter(&scripts).map(|it| it[1].to_owned()).chain(blocks) {
            assert!(texts.contains_key(&key), "{key} has no text");
        }
        for (key, text) in texts {
            assert!(!text.as_str().unwrap().starts_with("web-page."), "{language} lacks {key}");
            let is_composed = ["block-", "tab-", "view-"].iter().any(|it| key.starts_with(it));
            assert!(is_composed || scripts.contains(&format!("\"{key}\"")), "{key} is unused");
        }
    }
}
