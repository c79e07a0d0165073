//! Rolls, and the buttons under a persona's reply.

use serde_json::json;

use crate::stage::{Stage, is_failure};

#[tokio::test]
async fn a_roll_is_for_all_to_see_and_is_known_for_one_when_it_is_fetched() {
    let (stage, _bot) = Stage::running().await;
    stage.world().slash(stage.ren, stage.general, "tool roll", json!({"dice": "3d1 luck"}));
    stage.said(stage.general, "🎲 Ren: `3d1`").await;
    // The roll is recorded after it shows, so the first question may overtake that.
    let has_roll = async || {
        let prompt = stage.ask(stage.aoi, stage.general, "well?").await;
        prompt.contains("[Real dice: Ren rolled 3d1 → (1, 1, 1) = 3 “luck”]")
    };
    assert!(has_roll().await || has_roll().await);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_press_under_a_webhooks_reply_changes_it_in_place_and_no_answer_overwrites_it() {
    let (stage, _bot) = Stage::running().await;
    stage.manage("persona create", json!({"name": "Hina"})).await;
    stage.manage("config reply-buttons", json!({"enabled": true})).await;
    let (first, _) = stage.turn(stage.ren, stage.general, "Hina, hello").await;
    stage.model.will_say("Another take.");
    stage.world().press(stage.ren, &first);
    let second = stage.said(stage.general, "Another take.").await;
    let labels: Vec<_> = second.buttons().iter().map(|it| it["label"].clone()).collect();
    assert_eq!(labels, ["◀", "2/2", "▶", "Retry", "Continue"]);

    let stranger = stage.world().add_member(stage.guild, "Mio", &[]);
    let refused = stage.world().press(stranger, &second);
    assert!(is_failure(&stage.answer(refused, "").await));
    let press = stage.world().press(stage.ren, &second);
    let stepped = stage.said(stage.general, &first.content).await;
    assert_eq!((stepped.id, &stepped.buttons()[1]["label"]), (second.id, &json!("1/2")));
    assert_eq!(stage.callback(press).await.0, 6);
    assert!(stage.world().answers(press).is_empty());

    stage.command(stage.ren, stage.general, "tool version", json!({})).await;
    stage.turn(stage.ren, stage.general, "Hina, go on").await;
    let is_bare = |world: &tabane_testkit::discord::World| {
        let earlier = &world.channels[&stage.general].messages[&second.id];
        (earlier.buttons().is_empty() && earlier.content == first.content).then_some(())
    };
    stage.until("the earlier buttons to go", is_bare).await;
    stage.assert_nothing_refused();
}
