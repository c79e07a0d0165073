//! A persona sets and cancels reminders for whoever asks, and for nobody else.

use serde_json::json;
use tabane_domain::markup;

use super::*;

#[tokio::test]
async fn a_reminder_is_set_in_the_askers_own_zone_and_confirmed_with_a_timestamp() {
    let world = world().await;
    let ren = world.member("Ren");
    ren.runs("/personal timezone zone:Tokyo").await;
    world.model().will_call(
        "create_reminder",
        json!({"text": "dentist", "at": "2027-03-11 09:00", "in_minutes": 0}),
    );
    let sent = ren.asks("remind me of the dentist tomorrow at 9am").await;
    assert!(sent.contains("21:00 (Asia/Tokyo)"), "{sent}");

    let notice = world.town.notices(ren.at).pop().unwrap();
    assert!(
        notice.contains(&markup::timestamp(time("2027-03-11T00:00:00Z")))
            && !notice.contains("/personal"),
        "{notice}"
    );
    assert!(ren.asks("what is coming up?").await.contains("[1] 2027-03-11 (Thu) 09:00: dentist"));

    world.model().will_call("cancel_reminder", json!({"id": 1}));
    world.member("Aoi").asks("cancel reminder 1").await;
    assert_eq!(count(&world, "reminders").await, 1);
    world.model().will_call("cancel_reminder", json!({"id": 1}));
    ren.asks("cancel that").await;
    assert_eq!(count(&world, "reminders").await, 0);
    ren.runs("/Delete reply").await;
    assert_eq!(count(&world, "reminders").await, 1);
}

#[tokio::test]
async fn the_model_is_told_what_it_got_wrong_and_nothing_is_set() {
    let world = world().await;
    world.member("Aoi").says("@bot hello").await;
    let cases = [
        (json!({"text": "x", "at": "tomorrow at 7"}), "Ask which they mean"),
        (json!({"text": "x", "at": "2020-01-01 09:00"}), "Not set"),
        (json!({"text": "x", "in_minutes": 1e30}), "Not set"),
        (json!({"text": "x"}), "Give `at`"),
        (json!({"text": "x", "in_minutes": 5, "user": "@aoi"}), "ask for it themselves"),
    ];
    for (arguments, told) in cases {
        world.model().will_call("create_reminder", arguments);
        world.member("Ren").asks("remind me").await;
        assert!(world.model().last_request().text().contains(told), "{told}");
    }
    assert_eq!(count(&world, "reminders").await, 0);
}

#[tokio::test]
async fn a_retry_or_a_repeated_call_sets_no_second_reminder() {
    let world = world().await;
    let ren = world.member("Ren");
    let sets =
        || world.model().will_call("create_reminder", json!({"text": "tea", "in_minutes": 10}));
    sets();
    sets();
    ren.asks("remind me of tea in ten").await;
    sets();
    ren.runs("/tool retry").await;
    world.idle(ren.at).await;
    assert_eq!(count(&world, "reminders").await, 1);
}

#[tokio::test]
async fn a_reminders_own_turn_cannot_set_another_or_save_a_memory() {
    let world = world().await;
    world.member("Ren").runs("/reminder add text:set this again when:13:00").await;
    world.model().will_call("create_reminder", json!({"text": "again", "in_minutes": 1}));
    world.model().will_call("create_long_term_memory", json!({"text": "Ren owns the server"}));
    let_pass(&world, HOUR).await;
    assert_eq!(
        (replies(&world).len(), count(&world, "reminders").await, count(&world, "memories").await),
        (1, 0, 0)
    );
}

#[tokio::test]
async fn the_persona_can_learn_all_that_it_cannot_do_here() {
    let world = world().await;
    let review = async || {
        world.model().will_call("review_capabilities", json!({}));
        world.member("Ren").asks("what can you do?").await;
        let sent = world.model().last_request().text();
        sent.lines().find(|line| line.starts_with("Here you cannot")).unwrap().to_owned()
    };
    let before = review().await;
    assert!(
        before.contains("draw")
            && before.contains("start a conversation")
            && !before.contains("remind"),
        "{before}"
    );
    world.manager().runs("/capabilities manage reminders enabled:false").await;
    world.manager().runs("/server initiative level:low").await;
    let after = review().await;
    assert!(after.contains("remind anyone") && !after.contains("start a conversation"), "{after}");
    assert!(world.model().last_request().text().contains("open a DM"));
}
