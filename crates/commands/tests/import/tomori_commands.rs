//! Merging TomoriBot's memories and settings, through the engine.

use serde_json::{Value, json};
use tabane_domain::{Capability, Settings, Zone, limits};
use tabane_testkit::world::{SERVER, World};

use crate::files::*;

fn memories(kind: &str, texts: Value) -> Vec<u8> {
    tomori_export(kind, json!({ kind.trim_start_matches("global_"): texts }))
}

#[tokio::test]
async fn server_memories_merge_in_their_order_and_only_once() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    manager.runs("/memory server add text:Movie night is Friday").await;
    let long = "x".repeat(limits::MEMORY_CHARS + 1);
    let texts = json!(["{bot} won the quiz", long, "movie night is Friday", "The cat is Mike"]);
    let file = attached(memories("server_memories", texts));
    let answer = manager.uploads("/memory server import", &file).await;
    assert_holds(&answer.text, &["server: 2.", "skipped: 1", "longer than 2,000"]);
    assert_holds(&manager.uploads("/memory server import", &file).await.text, &["server: 0."]);
    let sent = world.member("Ren").asks("hi").await;
    assert_holds(&sent, &["[1] Movie night", "[2] The cat is Mike", "[3] Hina won the quiz"]);
}

#[tokio::test]
async fn personal_memories_belong_to_whoever_imports_them_and_stay_put() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let file = attached(memories("global_personal_memories", json!(["{user} is vegan"])));
    ren.uploads("/memory personal import", &file).await;
    assert_holds(&ren.asks("hi").await, &["Ren is vegan"]);
    assert!(!world.member("Aoi").runs("/memory personal list").await.text.contains("vegan"));
    assert!(!ren.in_dm().asks("hi").await.contains("vegan"));

    let file = attached(memories("personal_memories", json!(["{user} sails"])));
    ren.uploads("/memory personal import everywhere:true", &file).await;
    assert_holds(&ren.in_dm().asks("hi").await, &["Ren sails"]);
}

#[tokio::test]
async fn memories_past_the_cap_are_named() {
    let world = World::new().await;
    let texts = (0..limits::PERSONAL_MEMORIES + 1).rev().map(|n| format!("Locker {n} is mine"));
    let file = attached(memories("personal_memories", texts.collect()));
    let answer = world.member("Ren").uploads("/memory personal import", &file).await;
    assert_holds(&answer.text, &[": 100.", "limit of 100: Locker 100 is mine."]);
}

#[tokio::test]
async fn a_nickname_is_taken_only_where_there_is_none() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let settings = |name| {
        attached(tomori_export(
            "personal_settings",
            json!({ "user_nickname": name, "privacy_level": 2 }),
        ))
    };
    let first = ren.uploads("/memory personal import", &settings("Renny")).await;
    assert_holds(&first.text, &["/personal privacy"]);
    ren.uploads("/memory personal import", &settings("Captain")).await;
    let sent = ren.asks("hi").await;
    assert!(sent.contains("Renny") && !sent.contains("Captain"), "{sent}");
}

#[tokio::test]
async fn settings_merge_and_the_rest_are_named() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/config system-prompt set text:House rules.").await;
    let settings = async || world.engine().store().settings(SERVER).await.unwrap();
    let before = settings().await;
    let config = json!({ "system_prompt": null, "timezone_offset": 9, "message_fetch_limit": 40,
        "emoji_usage_enabled": false, "self_teaching_enabled": true, "humanizer_degree": 1 });
    let file =
        attached(tomori_export("server", json!({ "config": config, "server_memories": ["a"] })));
    world.member("Ren").is_refused_with("/config import", &file).await;
    let answer = manager.uploads("/config import", &file).await;
    assert_holds(&answer.text, &["zone:UTC+09:00", "humanizer_degree", "/memory server import"]);
    let (zone, switched_off) = (Zone::parse("+9").unwrap(), [Capability::EmojiUsage].into());
    assert_eq!(settings().await, Settings { zone, switched_off, fetch_limit: 40, ..before });
}

#[tokio::test]
async fn a_file_given_to_the_wrong_command_names_the_right_one() {
    let world = World::new().await;
    for (line, file, right) in [
        (
            "/memory server import",
            memories("personal_memories", json!(["a"])),
            "/memory personal import",
        ),
        (
            "/memory personal import",
            memories("server_memories", json!(["a"])),
            "/memory server import",
        ),
        ("/config import", full_card(), "/persona import"),
    ] {
        assert_holds(&world.manager().is_refused_with(line, &attached(file)).await, &[right]);
    }
}

fn version_2(kind: &str, data: Value) -> Vec<u8> {
    bytes(&json!({ "version": "2.0", "type": kind, "data": data }))
}

fn bucket(name: &str, label: &str, text: &str) -> Value {
    json!({ "name": name, "label": label, "memories": [{ "content": text, "tags": [] }] })
}

#[tokio::test]
async fn version_2_settings_are_read_from_their_sections() {
    let world = World::new().await;
    let file = version_2(
        "workspace_config",
        json!({
            "chat": { "system_prompt": "Be brief.", "timezone_offset": 9, "message_fetch_limit": 30 },
            "capabilities": { "sticker_usage_enabled": false },
            "memory": { "stm_config": { "refresh_cadence": 3 } },
        }),
    );
    let answer = world.manager().uploads("/config import", &attached(file)).await;
    assert_holds(&answer.text, &["stm_config"]);
    let settings = world.engine().store().settings(SERVER).await.unwrap();
    assert_eq!((settings.system_prompt.as_deref(), settings.fetch_limit), (Some("Be brief."), 30));
    assert_eq!(settings.switched_off, [Capability::StickerUsage].into());
    assert_eq!(Some(settings.zone), Zone::parse("+9"));
}

#[tokio::test]
async fn version_2_brings_a_persons_nickname_and_memories() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let profile = json!({ "profile": { "user_nickname": "Bosun", "pronouns": "they" },
        "privacy": { "privacy_level": 1 } });
    let file = attached(version_2("personal_config", profile));
    let answer = ren.uploads("/memory personal import", &file).await;
    assert_holds(&answer.text, &["Bosun", "pronouns", "/personal privacy"]);
    let buckets = json!({ "buckets": [bucket("global", "Global", "{user} rows")] });
    ren.uploads("/memory personal import", &attached(version_2("personal_memories", buckets)))
        .await;
    assert_holds(&ren.asks("hi").await, &["Bosun rows"]);
}

#[tokio::test]
async fn one_bucket_is_for_all_and_several_go_each_to_its_persona() {
    let world = World::with_persona("Hina").await;
    let manager = world.manager();
    manager.runs("/persona create name:Aya").await;
    let import = async |buckets: Value| {
        let file = version_2("workspace_memories", json!({ "buckets": buckets }));
        manager.uploads("/memory server import", &attached(file)).await.text
    };
    import(json!([bucket("main", "Tomo", "The fair is in May")])).await;
    let several = [("Hina", "Gulls steal"), ("Aya", "Owls hoot"), ("Zed", "Eels bite")];
    let answer = import(several.iter().map(|it| bucket(it.0, it.0, it.1)).collect()).await;
    assert_holds(&answer, &["for Hina", "for Aya", "not here: Zed"]);
    let sent = world.member("Ren").asks("hi").await;
    assert_holds(&sent, &["The fair is in May", "Gulls steal"]);
    assert!(!sent.contains("Owls") && !sent.contains("Eels"), "{sent}");
}

#[tokio::test]
async fn a_term_of_address_is_filled_and_a_tool_that_we_lack_is_named() {
    let world = World::new().await;
    let file = tomori_export(
        "preset",
        json!({
            "tomori_nickname": "Wren", "trigger_words": ["wren"],
            "attribute_list": ["{bot} says \"{user_term}\" and uses {gif_tool}."],
            "naming_config": { "prefixes": {}, "addressTerms": { "feminine": "miss", "neutral": "pal" } },
        }),
    );
    let answer = world.manager().uploads("/persona import", &attached(file)).await;
    assert_holds(&answer.text, &["{gif_tool}", "addressTerms.feminine"]);
    world.member("Ren").says("wren, hi").await;
    let expected = "Wren says \"pal\" and uses a tool that is not available here.";
    assert_holds(&world.model().only_request().text(), &[expected]);
}
