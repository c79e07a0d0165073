//! `/persona lore`, and lorebooks imported on their own, through the engine.

use serde_json::{Value, json};
use tabane_testkit::world::{Actor, World};

use crate::files::*;

async fn is_in_prompt(manager: &Actor<'_>, message: &str, text: &str) -> bool {
    manager.snapshot(&format!("format:json message:{message}")).await.contains(text)
}

fn world_info() -> Vec<u8> {
    bytes(&json!({ "entries": {
        "0": { "key": ["lamp"], "content": "It burns whale oil." },
        "1": { "key": ["whale"], "content": "They pass the cape.", "preventRecursion": true },
        "2": { "key": ["cape"], "content": "The cape is steep." },
    } }))
}

#[tokio::test]
async fn an_entry_is_added_fired_edited_and_removed() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    let saved = manager.runs("/persona lore add keys:tower、灯台 text:{bot} lives there.").await;
    assert_holds(&saved.text, &["[1] `tower, 灯台`", "all personas"]);
    assert!(!is_in_prompt(&manager, "hello", "lives there").await);
    assert_holds(&world.member("Ren").asks("昨日灯台へ行った").await, &["Hina lives there."]);
    assert_holds(&manager.snapshot("turn:last").await, &["Hina lives there."]);

    let form = manager.opens("/persona lore edit id:1").await;
    assert_eq!(form.fields[0].current, "{bot} lives there.");
    manager.submits(&form, &[("text", "It is dark.")]).await;
    manager.runs("/persona lore edit id:1 keys:ore whole_words:true secondary_keys:fog").await;
    world.restart().await;
    assert!(is_in_prompt(&manager, "ore in fog", "It is dark.").await);
    assert!(!is_in_prompt(&manager, "more fog", "It is dark.").await);
    assert!(!is_in_prompt(&manager, "ore", "It is dark.").await);
    manager.runs("/persona lore edit id:1 secondary_keys:-").await;
    assert!(is_in_prompt(&manager, "ore", "It is dark.").await);

    manager.runs("/persona lore remove id:1").await;
    assert!(!is_in_prompt(&manager, "ore", "It is dark.").await);
}

#[tokio::test]
async fn the_snapshot_names_the_key_that_fired() {
    let world = World::new().await;
    world.manager().runs("/persona lore add keys:pier, /qu[a]y/ text:Boats moor.").await;
    assert_holds(&world.manager().snapshot("message:to the quay").await, &["/qu[a]y/"]);
}

#[tokio::test]
async fn a_bad_entry_is_refused_with_its_cause() {
    let world = World::new().await;
    let manager = world.manager();
    for (line, cause) in [
        ("/persona lore add text:x", "needs `keys`"),
        ("/persona lore add keys:、 text:x", "needs `keys`"),
        ("/persona lore add keys:/(/ text:x", "invalid"),
        ("/persona lore add keys:/(a{999}){999}/ text:x", "too large"),
        ("/persona lore add keys:a text:{{/if}}", "line 1, column 1"),
        ("/persona lore edit id:7 text:x", "no lore entry 7"),
        ("/persona lore remove", "either the `id`"),
        ("/persona lore remove book:Atlas", "Atlas"),
    ] {
        assert_holds(&manager.is_refused(line).await, &[cause]);
    }
    world.member("Ren").is_refused("/persona lore add keys:a text:x").await;
    assert_holds(&manager.runs("/persona lore list").await.text, &["No lore entries"]);
}

#[tokio::test]
async fn another_servers_entry_cannot_be_reached() {
    let world = World::new().await;
    world.manager().runs("/persona lore add constant:true text:Ours.").await;
    let elsewhere = world.manager().visiting(world.town.another_server("Inland"));
    elsewhere.is_refused("/persona lore edit id:1 text:Theirs.").await;
    elsewhere.is_refused("/persona lore remove id:1").await;
    assert!(!is_in_prompt(&elsewhere, "hi", "Ours.").await);
    assert!(is_in_prompt(&world.manager(), "hi", "Ours.").await);
}

#[tokio::test]
async fn a_world_info_file_merges_once_and_goes_as_a_whole() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    manager.runs("/persona lore add keys:lamp text:By hand.").await;
    let import = "/persona import name:Coast persona:Hina recursive:true";
    let first = manager.uploads(import, &attached(world_info())).await;
    assert_holds(&first.text, &["**Coast** for Hina", "New entries: 3"]);
    let second = manager.uploads(import, &attached(world_info())).await;
    assert_holds(&second.text, &["New entries: 0", "skipped: 3"]);
    assert!(is_in_prompt(&manager, "the lamp", "They pass the cape.").await);
    assert!(!is_in_prompt(&manager, "the lamp", "steep").await);

    assert_holds(&manager.runs("/persona lore remove book:coast").await.text, &["Entries: 3"]);
    assert_holds(&manager.runs("/persona lore list").await.text, &["entries: 1", "By hand."]);
}

#[tokio::test]
async fn a_book_name_that_two_cards_share_needs_its_persona() {
    let world = World::new().await;
    let manager = world.manager();
    for name in ["Mio", "Aoi"] {
        manager.uploads(&format!("/persona import name:{name}"), &attached(full_card())).await;
    }
    assert_holds(&manager.is_refused("/persona lore remove book:Coast").await, &["`persona`"]);
    manager.runs("/persona lore remove book:Coast persona:Aoi").await;
    assert_holds(
        &manager.runs("/persona lore list").await.text,
        &["entries: 2", "(Mio, from Coast)"],
    );
}

#[tokio::test]
async fn a_book_of_five_thousand_entries_imports_fires_and_lists() {
    let world = World::new().await;
    let manager = world.manager();
    let entry = |n| json!({ "keys": [format!("isle{n}x"), format!("第{n}島")], "content": format!("Fact {n}.") });
    let book = json!({ "name": "Atlas", "entries": (0..5000).map(entry).collect::<Value>() });
    assert_holds(
        &manager.uploads("/persona import", &attached(bytes(&book))).await.text,
        &["5,000"],
    );
    let sent = world.member("Ren").asks("isle4999x と第7島").await;
    assert_holds(&sent, &["Fact 7.", "Fact 4999."]);
    assert_eq!(sent.matches("Fact ").count(), 2);

    let list = manager.runs("/persona lore list").await;
    assert!(list.text.len() < 2000);
    assert_eq!(str::from_utf8(&list.file.unwrap().bytes).unwrap().lines().count(), 5000);
    assert_holds(&manager.runs("/persona lore list search:ISLE42X").await.text, &["entries: 1"]);
}
