//! "Why doesn't it remember?", in each of its cases.

use jiff::SignedDuration;
use serde_json::json;
use tabane_domain::Upload;
use tabane_testkit::world::{Actor, World};

async fn why(manager: &Actor<'_>, text: &str, expected: &[&str]) {
    let answer = manager.runs(&format!("/tool prompt why text:{text}")).await.text;
    assert!(expected.iter().all(|part| answer.contains(part)), "{answer}");
}

#[tokio::test]
async fn a_message_is_followed_from_the_window_to_each_way_of_being_left_out() {
    let world = World::new().await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    world.town.seed(
        manager.at,
        &ren.account,
        "The picnic moved to Sunday",
        SignedDuration::from_hours(9),
    );
    world.town.seed_chatter(manager.at, &ren.account, 30, SignedDuration::from_hours(1));
    ren.says("@bot hello").await;
    why(&manager, "PICNIC", &["✅", "`history`"]).await;

    manager.runs("/config message-fetch-limit limit:20").await;
    why(
        &manager,
        "picnic",
        &["outside the window", "ranked too low", "/config recall", "would come up in `recall`"],
    )
    .await;
    ren.says("when is the picnic?").await;
    why(&manager, "moved to Sunday", &["✅", "`recall`"]).await;
    manager.runs("/capabilities manage recall enabled:false").await;
    why(&manager, "moved to Sunday", &["switched off", "/capabilities manage recall"]).await;
    manager.runs("/server user-blacklist add user:ren").await;
    why(&manager, "moved to Sunday", &["blocked", "/server user-blacklist remove"]).await;
    manager.runs("/tool refresh").await;
    why(&manager, "moved to Sunday", &["Cut by a refresh"]).await;
}

#[tokio::test]
async fn another_channels_message_is_explained_without_giving_a_secret_away() {
    let world = World::new().await;
    let (manager, staff) = (world.manager(), world.town.private_channel("staff"));
    let absent = manager.runs("/tool prompt why text:layoffs").await.text;
    world.member("Aoi").visiting(staff).says("@bot layoffs are coming").await;
    assert_eq!(manager.runs("/tool prompt why text:layoffs").await.text, absent);
    assert!(absent.contains("another channel"));

    manager.visiting(staff).says("the budget is tight").await;
    why(&manager, "budget", &["another channel's", "/server channel"]).await;
    world.member("Aoi").visiting(world.town.channel("story")).says("@bot the dragon sleeps").await;
    manager.runs("/server channel mode:isolated channel:story").await;
    why(&manager, "dragon", &["another channel's"]).await;
}

#[tokio::test]
async fn memories_documents_and_lore_each_get_their_own_cause() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/persona create name:Kuro").await;
    manager.runs("/memory server add text:Fish at noon persona:Kuro").await;
    why(&manager, "fish", &["belongs to Kuro"]).await;
    why(&manager, "fish persona:Kuro", &["✅", "`server_memories`"]).await;
    world.member("Aoi").runs("/memory personal add text:Fears dogs").await;
    why(&manager, "dogs", &["neither wrote nor is named"]).await;
    manager.runs("/capabilities manage personalization enabled:false").await;
    why(&manager, "dogs", &["/capabilities manage personalization"]).await;

    manager
        .uploads(
            "/memory document add",
            &[("file", Upload::from_bytes("rules.txt", &b"Kayaks must be rinsed."[..]))],
        )
        .await;
    why(&manager, "kayaks rinsed", &["small talk", "would come up in `documents`"]).await;
    manager.runs("/persona lore add keys:灯台 text:Dark since 1987").await;
    why(&manager, "1987", &["did not fire", "灯台"]).await;
    manager.says("昨日灯台へ行った").await;
    why(&manager, "1987", &["fired by the key \"灯台\""]).await;
}

#[tokio::test]
async fn what_the_budget_dropped_is_said_to_be_over_budget() {
    let world = World::with(|it| {
        (it.model.context_tokens, it.model.reply_tokens) = (Some(2500), Some(500))
    })
    .await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    ren.says("an old heron").await;
    for _ in 0..40 {
        ren.says(&"filler ".repeat(40)).await;
    }
    why(&manager, "heron", &["Over budget", "/config model"]).await;
    assert!(manager.snapshot("").await.contains("of the oldest or longest messages"));
}

#[tokio::test]
async fn words_that_were_cut_off_or_rewritten_are_not_said_to_be_in_the_prompt() {
    let world = World::with(|it| {
        (it.model.context_tokens, it.model.reply_tokens) = (Some(3000), Some(500))
    })
    .await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    ren.says(&format!("Start {0}ZANZIBAR {0}", "paste ".repeat(330))).await;
    for _ in 0..3 {
        ren.says(&"other ".repeat(660)).await;
    }
    why(&manager, "zanzibar", &["❌ Shortened", "ZANZIBAR"]).await;
    why(&manager, "start paste", &["✅"]).await;
    manager.runs("/persona attribute add text:{{char}} counts herons").await;
    why(&manager, "{{char}} counts", &["❌ Rewritten"]).await;
    why(&manager, "Tabane counts herons", &["✅", "`attributes`"]).await;
}

#[tokio::test]
async fn a_word_whose_letters_are_merely_scattered_in_the_prompt_is_not_found() {
    let world = World::new().await;
    world.manager().runs("/server language language:ja").await;
    why(&world.manager(), "きなこ", &["nothing that may be heard"]).await;
}

#[tokio::test]
async fn why_takes_the_message_that_a_snapshot_takes() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/persona lore add keys:lighthouse text:Dark since 1987").await;
    why(&manager, "1987 message:Is that a lighthouse?", &["✅", "\"lighthouse\""]).await;
}

#[tokio::test]
async fn summaries_names_reasons_and_setup_each_get_their_own_cause() {
    let world = World::new().await;
    let (manager, aoi) = (world.manager(), world.member("Aoi"));
    aoi.runs("/personal nickname name:Bluebell").await;
    why(&manager, "bluebell", &["neither wrote nor is named"]).await;
    aoi.runs("/conditioning reward hug reason:the zeppelin").await;
    world.idle(aoi.at).await;
    for (command, text, cause) in [
        (
            "/capabilities manage personalization enabled:false",
            "bluebell",
            "manage personalization",
        ),
        ("/persona stm edit text:Talk of walruses", "walruses", "✅"),
        (
            "/capabilities manage shorttermmemory enabled:false",
            "walruses",
            "manage shorttermmemory",
        ),
        ("/capabilities manage shorttermmemory enabled:true", "walruses", "`short_term`"),
        ("/tool refresh", "walruses", "Cut by a refresh"),
        ("/capabilities manage conditioning enabled:false", "zeppelin", "manage conditioning"),
        ("/persona create name:Kuro triggers:kitty", "kitty", "belongs to Kuro"),
        ("/persona attribute add text:Hates baths persona:Kuro", "baths", "belongs to Kuro"),
        ("/config context-note set text:It rains", "It rains", "✅"),
        ("/config context-note set text:It snows channel:general", "It rains", "Another note"),
        ("/config system-prompt set text:Be terse", "Be terse", "`system`"),
        ("/server channel-prompt text:Be florid mode:replace", "Be terse", "Replaced"),
        ("/help", "tie a ribbon", "/persona greet"),
    ] {
        manager.runs(command).await;
        why(&manager, text, &[cause]).await;
    }
}

#[tokio::test]
async fn a_sample_that_gave_way_is_said_to_be_over_budget() {
    let world = World::with(|it| {
        (it.model.context_tokens, it.model.reply_tokens) = (Some(2500), Some(500))
    })
    .await;
    let long = format!("bot_says:An albatross. {}", "So it goes. ".repeat(600));
    world.manager().runs(&format!("/persona sample-dialogue add user_says:Hi {long}")).await;
    why(&world.manager(), "albatross", &["Over budget", "`samples`"]).await;
}

#[tokio::test]
async fn a_lore_entry_whose_key_was_said_is_told_what_else_kept_it_out() {
    let world = World::new().await;
    let manager = world.manager();
    let entry = |uid: u32, content, extra: serde_json::Value| {
        let mut entry =
            json!({"uid": uid, "key": ["lighthouse"], "content": content, "selective": true});
        entry.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        (uid.to_string(), entry)
    };
    let entries: serde_json::Map<_, _> = [
        entry(0, "Alpha", json!({"keysecondary": ["storm", "fog"], "selectiveLogic": 0})),
        entry(1, "Bravo", json!({"keysecondary": ["night", "fog"], "selectiveLogic": 3})),
        entry(2, "Charlie", json!({"keysecondary": ["night"], "selectiveLogic": 2})),
        entry(3, "Delta", json!({"probability": 0, "useProbability": true})),
        entry(4, "Echo", json!({"delayUntilRecursion": true})),
        entry(5, "Foxtrot", json!({"group": "weather", "groupOverride": true})),
        entry(6, "Golf", json!({"group": "weather"})),
    ]
    .into_iter()
    .collect();
    let book = json!({"recursive_scanning": false, "entries": entries});
    let book = Upload::from_bytes("book.json", book.to_string());
    manager.uploads("/persona import", &[("file", book)]).await;
    manager.says("the lighthouse at night").await;
    for (text, cause) in [
        ("Alpha", "needs one of: storm, fog"),
        ("Bravo", "also needs: fog"),
        ("Charlie", "keep it out: night"),
        ("Delta", "lost its roll"),
        ("Echo", "wakes it"),
        ("Foxtrot", "✅"),
        ("Golf", "group \"weather\""),
        ("storm", "needs one of"),
    ] {
        why(&manager, text, &[cause]).await;
    }
}
