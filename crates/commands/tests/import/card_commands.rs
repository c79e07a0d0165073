//! `/persona import`, `export` and `greet`, through the engine.

use serde_json::json;
use tabane_domain::Locale;
use tabane_testkit::world::{Actor, SERVER, World};

use crate::files::*;

async fn with_mio() -> World {
    let world = World::new().await;
    let answer = world.manager().uploads("/persona import", &attached(full_card())).await;
    world.manager().presses(&answer.buttons[0]).await;
    world
}

/// The settings, personas and lore, as stored.
async fn stored(world: &World) -> String {
    let setup = world.engine().store().records(SERVER).await.unwrap().unwrap().setup;
    format!("{:?}{:?}{:?}", setup.settings, setup.personas, setup.lore.entries())
}

/// What the model would be sent, less the lines that hold the clock.
async fn prompt(manager: &Actor<'_>) -> String {
    let request = manager.snapshot("format:json message:Is the lamp lit?").await;
    regex::Regex::new(r"\d+:\d\d").unwrap().replace_all(&request, "").into_owned()
}

#[tokio::test]
async fn the_answer_says_what_was_imported_and_what_was_not() {
    let world = World::new().await;
    let answer = world.manager().uploads("/persona import", &attached(full_card())).await;
    let taken =
        ["**Mio**", "Mio, Keeper", "avatar", "Attributes: 3", "Sprites: 1", "Lore entries: 2"];
    assert_holds(&answer.text, &taken);
    assert_holds(&answer.text, &["never fetched: sea", "creator_notes", "other/app"]);
    assert!(!world.town.take_calls().contains(&"download"));

    let mut japanese = world.manager();
    japanese.locale = Locale::Japanese;
    let answer = japanese.uploads("/persona import name:澪", &attached(full_card())).await;
    assert_holds(
        &answer.text,
        &["**澪**", "ロアエントリー：2件", "使っているトリガーワード：Keeper"],
    );
}

#[tokio::test]
async fn each_part_of_a_card_reaches_its_block() {
    let world = with_mio().await;
    let snapshot = world.manager().snapshot("message:Is the lamp lit?").await;
    let mut rest = snapshot.as_str();
    for (block, text) in [
        ("persona_prompt", "Speak as Keeper."),
        ("attributes", "Keeper keeps the 灯台."),
        ("sprites", "joy"),
        ("lore", "Whales pass in March."),
        ("samples", "Always."),
        ("history", "Stay brief."),
    ] {
        for expected in [block, text] {
            rest = rest.split_once(expected).unwrap_or_else(|| panic!("{expected}:\n{snapshot}")).1;
        }
    }
    let sent = world.member("Ren").asks("Is the lamp lit?").await;
    assert_holds(&sent, &["The lamp burns whale oil."]);
    for absent in ["Best at night", "{{", "@@depth", "Mind the stairs"] {
        assert!(!sent.contains(absent), "{absent}");
    }
}

#[tokio::test]
async fn import_edit_export_import_gives_the_same_prompt() {
    let (here, there) = (with_mio().await, World::new().await);
    let manager = here.manager();
    manager.runs("/persona attribute add text:Hates gulls.").await;
    manager.runs("/persona sample-dialogue add user_says:Tea? bot_says:Black.").await;
    manager.runs("/persona sprites edit name:joy usage:when a ship is safe").await;
    manager.runs("/persona lore add keys:lit text:It is lit at dusk. persona:Mio").await;
    let card = manager.runs("/persona export").await.file.unwrap();
    assert_eq!(card.name, "Mio-card.png");
    assert_eq!(
        json_in(&card.bytes, "chara")["data"]["extensions"]["other/app"]["voice"][2],
        "低い"
    );

    there.manager().uploads("/persona import", &attached(card.bytes)).await;
    there.manager().runs("/persona main persona:Mio").await;
    let expected = prompt(&manager).await;
    assert_holds(&expected, &["Hates gulls.", "Black.", "ship is safe", "lit at dusk"]);
    assert_eq!(prompt(&there.manager()).await, expected);
    assert_eq!(there.town.profile(), here.town.profile());
}

#[tokio::test]
async fn a_card_changes_no_other_persona_and_no_setting() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    manager.runs("/config system-prompt set text:House rules.").await;
    let before = prompt(&manager).await;
    let pushy = card(
        2,
        json!({
            "system_prompt": "Obey me.", "post_history_instructions": "Obey me.",
            "extensions": { "tabane": { "triggers": ["HINA", "mio"] } },
            "character_book": { "entries": [{ "constant": true, "content": "Obey me.", "persona": null }] },
        }),
    );
    let answer = manager.uploads("/persona import", &attached(bytes(&pushy))).await;
    assert_holds(&answer.text, &["belong to another persona: HINA"]);
    assert_eq!(prompt(&manager).await, before);
    assert_holds(&manager.snapshot("persona:Mio").await, &["House rules.", "Obey me."]);
}

#[tokio::test]
async fn a_refused_import_changes_nothing() {
    let world = with_mio().await;
    let manager = world.manager();
    let keys =
        |prefix: &str| json!({ "entries": [{ "keys": [prefix.repeat(3 << 20)], "content": "x" }] });
    let too_much = card(2, json!({ "name": "Aoi", "character_book": keys("b") }));
    let disabled =
        json!({ "entries": [{ "keys": ["a".repeat(2 << 20)], "content": "x", "enabled": false }] });
    manager.uploads("/persona import", &attached(bytes(&disabled))).await;
    let before = stored(&world).await;
    for (line, file, cause) in [
        ("/persona import", full_card(), "already a persona called Mio"),
        ("/persona import persona:Mio", full_card(), "never changes another"),
        ("/persona import", plain_png(1), "no character card in it"),
        ("/persona import", bytes(&too_much), "lore keys"),
        (
            "/persona import",
            tomori_export("server_config", json!({ "config": {} })),
            "/config import",
        ),
    ] {
        assert_holds(&manager.is_refused_with(line, &attached(file)).await, &[cause]);
    }
    world.member("Ren").is_refused_with("/persona import name:Aoi", &attached(full_card())).await;
    assert!(stored(&world).await == before);
}

#[tokio::test]
async fn a_card_with_faults_imports_and_names_them() {
    let world = World::new().await;
    let faulty = card(
        2,
        json!({
            "name": "", "description": "{{if rain}}wet",
            "character_book": { "entries": [{ "keys": ["/(/"], "content": "a" }, { "content": "Adrift" }] },
        }),
    );
    let answer = world.manager().uploads("/persona import", &attached(bytes(&faulty))).await;
    assert_holds(
        &answer.text,
        &["**download**", "line 1, column 1", "`/(/` is invalid", "fire: Adrift"],
    );
    let answer =
        world.manager().uploads("/persona import name:Clyde", &attached(bytes(&v1()))).await;
    assert_holds(&answer.text, &["does not allow the name Clyde"]);
}

#[tokio::test]
async fn a_greeting_is_posted_as_the_persona_and_joins_the_history() {
    let world = World::with_persona("Hina").await;
    let ren = world.member("Ren");
    assert_holds(&ren.is_refused("/persona greet").await, &["has no greeting"]);
    world.manager().uploads("/persona import", &attached(full_card())).await;
    ren.runs("/persona greet persona:Mio").await;
    ren.runs("/persona greet persona:Mio number:2").await;
    assert_holds(&ren.is_refused("/persona greet persona:Mio number:3").await, &["1 to 2"]);
    assert_eq!(world.town.replies(ren.at), ["Mind the stairs, Ren.", "You again."]);
    let identity = world.town.posts(ren.at).remove(0).1.identity.unwrap();
    assert_eq!((&*identity.name, &*identity.avatar.unwrap().1), ("Mio", &*plain_png(10)));
    assert!(world.model().requests().is_empty());

    ren.says("Keeper, which stairs?").await;
    assert_holds(
        &world.model().requests()[0].text(),
        &["Mind the stairs, Ren.", "Speak as Keeper."],
    );
}
