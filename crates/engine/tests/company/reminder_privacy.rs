//! A reminder is heard only where its channel may be, and goes with what it came from.

use serde_json::{Value, json};
use tabane_store::backup::ExistingData;

use super::*;

#[tokio::test]
async fn a_pending_reminder_is_in_its_owners_prompt_only_where_its_channel_may_be_heard() {
    let world = world().await;
    let (ren, staff) = (world.member("Ren"), world.town.private_channel("staff"));
    ren.runs("/reminder add text:water the ferns when:in 2 days").await;
    ren.visiting(staff).runs("/reminder add text:demote Aoi when:in 2 days").await;
    ren.in_dm().runs("/reminder add text:see the therapist when:in 2 days").await;

    let held = |prompt: String| ["ferns", "demote", "therapist"].map(|word| prompt.contains(word));
    assert_eq!(held(ren.asks("hello").await), [true, false, false]);
    assert_eq!(held(ren.visiting(staff).asks("hello").await), [true, true, false]);
    assert_eq!(held(ren.in_dm().asks("hello").await), [false, false, true]);
    assert_eq!(held(world.member("Aoi").asks("what is Ren up to?").await), [false; 3]);

    world.model().will_call("cancel_reminder", json!({"id": 2}));
    ren.asks("cancel number 2").await;
    assert!(!world.town.notices(ren.at).concat().contains("demote"));
}

#[tokio::test]
async fn a_hidden_owners_messages_stay_out_of_their_reminders_turn() {
    let world = world().await;
    let ren = world.member("Ren");
    ren.runs("/personal privacy hidden:true").await;
    ren.says("@bot my password is swordfish").await;
    ren.runs("/reminder add text:tea when:13:00").await;
    let_pass(&world, HOUR).await;
    let sent = world.model().last_request().text();
    assert!(sent.contains("\"tea\"") && !sent.contains("swordfish"), "{sent}");
}

#[tokio::test]
async fn it_goes_with_the_message_that_asked_for_it_and_with_forget() {
    let world = world().await;
    let ren = world.member("Ren");
    world.model().will_call("create_reminder", json!({"text": "clinic", "in_minutes": 60}));
    let asking = ren.says("@bot remind me of the clinic").await;
    assert_eq!(count(&world, "reminders").await, 1);
    world.delete(ren.at, asking).await;
    assert_eq!(count(&world, "reminders").await, 0);

    ren.runs("/reminder add text:lawyer when:in 2 days").await;
    ren.presses(&ren.runs("/personal forget text:lawyer").await.buttons[0]).await;
    assert_eq!(count(&world, "reminders").await, 0);
}

#[tokio::test]
async fn reminders_schedules_and_the_zone_are_exported_backed_up_and_erased() {
    let world = world().await;
    let manager = world.manager();
    manager.runs("/personal timezone zone:London").await;
    manager.runs("/reminder add text:tea when:13:00 repeat:daily").await;
    manager.runs("/server schedule add prompt:a digest when:14:00").await;

    let export: Value =
        serde_json::from_slice(&manager.runs("/personal export").await.file.unwrap().bytes)
            .unwrap();
    let exported = [
        &export["timezone"],
        &export["reminders"][0]["text"],
        &export["reminders"][0]["repeat"],
        &export["schedules"][0]["text"],
    ];
    assert_eq!(exported, ["Europe/London", "tea", "every day", "a digest"]);

    let (file, restored) = (world.database.path("backup.gz"), super::world().await);
    world.engine().store().backup(&file).await.unwrap();
    // Its town gives out the same ids.
    restored.manager();
    restored.engine().store().restore(&file, ExistingData::Refuse).await.unwrap();
    let_pass(&restored, HOUR * 2).await;
    assert_eq!(replies(&restored).len(), 2);

    manager.presses(&manager.runs("/personal erase").await.buttons[0]).await;
    assert_eq!((count(&world, "reminders").await, count(&world, "zones").await), (0, 0));
}
