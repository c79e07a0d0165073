//! "Why doesn't it remember?", in each of its cases.

use jiff::SignedDuration;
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
    why(&manager, "kayaks rinsed", &["Ranked too low", "would come up in `documents`"]).await;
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
