//! The engine while its database or its model is in trouble.

use serde_json::json;
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::World;

#[tokio::test]
async fn while_the_database_fails_nothing_is_acknowledged_and_afterwards_nothing_is_missed() {
    let world = World::new().await;
    let (ren, general) = (world.member("Ren"), world.general());
    let (edited, gone) = (ren.says("@bot at noon").await, ren.says("my password").await);

    world.database.execute("ALTER TABLE servers RENAME TO away").await;
    world.manager().is_refused("/memory server add text:Movie night is Friday").await;
    ren.edits(edited, "at dusk").await;
    world.delete(general, gone).await;
    ren.says("@bot bring a lantern").await;
    world.until(async || world.town.notices(general).len() == 1).await;
    assert_eq!(world.model().requests().len(), 1);
    world.database.execute("ALTER TABLE away RENAME TO servers").await;

    let prompt = ren.asks("when?").await;
    assert!(prompt.contains("at dusk") && prompt.contains("bring a lantern"), "{prompt}");
    for absent in ["at noon", "my password", "Movie night"] {
        assert!(!prompt.contains(absent), "{absent}");
    }
    assert_eq!(world.engine().store().messages(&[gone]).await.unwrap(), []);
}

#[tokio::test]
async fn a_server_stalled_in_more_channels_than_there_are_places_leaves_room_for_another() {
    let (world, gate) = (World::with(|it| it.policy.concurrent_calls = 4).await, Gate::new());
    let rooms: Vec<_> =
        (0..6).map(|number| world.town.channel(&format!("room-{number}"))).collect();
    (0..=rooms.len()).for_each(|_| world.model().will(Script::say("At last.").held_by(&gate)));
    for &at in &rooms {
        world.member("Ren").visiting(at).posts("@bot hi", |_| {});
        // A snapshot waits for the channel's earlier events, so the turn has started.
        world.manager().visiting(at).snapshot("format:json").await;
    }
    let elsewhere = world.town.another_server("Elsewhere");
    world.member("Aoi").visiting(elsewhere).posts("@bot over here", |_| {});
    world.until(async || world.model().requests().iter().any(|it| it.contains("over here"))).await;

    gate.release();
    for at in rooms.into_iter().chain([elsewhere]) {
        world.idle(at).await;
        assert_eq!(world.town.replies(at), ["At last."]);
    }
}

#[tokio::test]
async fn a_reply_that_was_all_reasoning_is_asked_for_again_if_there_can_be_more_room() {
    let all_reasoning = || Script::empty().thinking("Let me see").cut_off();
    for (set, allowances) in [(None, &[2048, 4096][..]), (Some(300), &[300])] {
        let world = World::with(move |it| it.model.reply_tokens = set).await;
        world.model().will(all_reasoning());
        world.member("Ren").says("@bot hi").await;
        let sent = world.model().requests().into_iter().map(|it| it.json["max_tokens"].clone());
        assert_eq!(sent.collect::<Vec<_>>(), allowances);
        assert_eq!(world.town.replies(world.general()).len(), allowances.len() - 1);
    }

    let world = World::with(|it| it.model.reply_tokens = Some(300)).await;
    world.model().serve("/api/ps", 200, json!({"models": []}));
    world.model().will(all_reasoning());
    world.member("Ren").says("@bot hi").await;
    let sent = world.model().requests().into_iter().map(|it| it.json["reasoning_effort"].clone());
    assert_eq!(sent.collect::<Vec<_>>(), [json!(null), json!("none")]);
    assert_eq!(world.town.notices(world.general()), [""; 0]);
}

#[tokio::test]
async fn a_model_whose_thinking_cannot_be_switched_off_is_asked_again_with_it() {
    let world = World::new().await;
    let stored = json!({"name": "mock-model", "capabilities": ["thinking"]});
    world.model().serve("/api/ps", 200, json!({"models": []}));
    world.model().serve("/api/tags", 200, json!({"models": [stored]}));
    world.model().will(Script::raw(400, json!({"error": {"message": "invalid think value"}})));
    world.member("Ren").says("@bot hi").await;
    let sent = world.model().requests().into_iter().map(|it| it.json["reasoning_effort"].clone());
    assert_eq!(sent.collect::<Vec<_>>(), [json!("none"), json!(null)]);
    assert_eq!(world.town.replies(world.general()).len(), 1);
}
