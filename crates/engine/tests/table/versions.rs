//! The versions of a retried reply, and the buttons under replies.

use serde_json::json;
use tabane_domain::{MessageId, phrase};
use tabane_engine::Button;
use tabane_testkit::provider::{Fault, Gate, Script};
use tabane_testkit::world::{Actor, World};

use crate::button;

async fn retry(world: &World, actor: &Actor<'_>, reply: &str) {
    world.model().will_say(reply);
    actor.runs("/tool retry").await;
    world.idle(actor.at).await;
}

/// Gives the message that they answer.
async fn two_versions(world: &World, actor: &Actor<'_>) -> MessageId {
    world.model().will_say("A walrus.");
    let question = actor.says("@bot who is there?").await;
    retry(world, actor, "A heron.").await;
    question
}

fn last_buttons(world: &World) -> Vec<Button> {
    world.town.posts(world.general()).into_iter().rfind(|it| !it.1.is_notice).unwrap().1.buttons
}

#[tokio::test]
async fn stepping_calls_no_model_and_what_each_version_saved_follows_it() {
    let world = World::new().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    for fact in ["Tea is at three", "The gate is red"] {
        world.model().will_call("create_long_term_memory", json!({"text": fact}));
        ren.says(&format!("@bot note this, number {}", fact.len())).await;
    }
    let saves = Script::call("update_long_term_memory", json!({"id": 1, "text": "Tea is banned"}))
        .and_call("update_long_term_memory", json!({"id": 2, "text": ""}))
        .and_call("create_long_term_memory", json!({"text": "Coffee rules"}))
        .and_call("update_short_term_memory", json!({"summary": "A coup"}))
        .and_call("roll_dice", json!({"dice": "d1 morale"}));
    world.model().will(saves);
    world.model().will_say(&format!("A walrus. {}", tabane_testkit::prose(190)));
    ren.says("@bot what happens?").await;
    let first = world.town.replies(ren.at);
    world.model().will_call("create_long_term_memory", json!({"text": "Cocoa wins"}));
    retry(&world, &ren, "A heron.").await;
    let (second, calls) = (world.town.replies(ren.at), world.model().requests().len());

    let of_first = ["Tea is banned", "Coffee rules", "A coup", "walrus", "morale"];
    let of_second = ["Tea is at three", "The gate is red", "Cocoa wins", "heron"];
    for number in [1, 2, 1, 1, 2] {
        world.restart().await;
        ren.runs(&format!("/tool version number:{number}")).await;
        assert_eq!(&world.town.replies(ren.at), if number == 1 { &first } else { &second });
        let prompt = manager.snapshot("message:was it a w4lrus or a h3ron?").await;
        assert_eq!(of_first.map(|it| prompt.contains(it)), [number == 1; 5], "{prompt}");
        assert_eq!(of_second.map(|it| prompt.contains(it)), [number == 2; 4], "{prompt}");
        let notices = world.town.notices(ren.at).concat();
        assert_eq!(["Coffee", "Cocoa"].map(|it| notices.contains(it)), [number == 1, number == 2]);
    }
    assert_eq!(world.model().requests().len(), calls);
    ren.runs("/Delete reply").await;
    assert!(!manager.snapshot("").await.contains("Cocoa"));
}

#[tokio::test]
async fn only_the_version_on_show_is_recalled_and_an_edit_stays_with_its_version() {
    let world = World::new().await;
    let ren = world.member("Ren");
    two_versions(&world, &ren).await;
    let reply = world.town.posts(ren.at)[0].0;
    ren.runs("/Edit reply text:A grey heron.").await;
    let panel = ren.runs("/tool version").await;
    assert!(world.member("Aoi").presses(&panel.buttons[0]).await.failed);
    for expected in ["A walrus.", "A grey heron.", "A walrus."] {
        assert!(!ren.presses(button(&panel.buttons, "Previous")).await.failed);
        assert_eq!(world.town.replies(ren.at), [expected]);
    }
    assert_eq!(world.town.posts(ren.at)[0].0, reply);
    ren.is_refused("/tool version number:3").await;
    ren.chatters(120).await;
    let prompt = ren.asks("was it a walrus or a heron?").await;
    assert!(prompt.contains("A walrus.") && !prompt.contains("grey"), "{prompt}");
    assert!(ren.presses(&panel.buttons[0]).await.failed);
}

#[tokio::test]
async fn a_memory_that_was_removed_by_hand_does_not_come_back_with_its_version() {
    let world = World::new().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    world.model().will_call("create_long_term_memory", json!({"text": "Coffee rules"}));
    two_versions(&world, &ren).await;
    ren.runs("/tool version number:1").await;
    manager.runs("/memory server remove id:1").await;
    ren.runs("/tool version number:2").await;
    ren.runs("/tool version number:1").await;
    assert!(!manager.snapshot("").await.contains("Coffee"));
}

#[tokio::test]
async fn a_retry_that_fails_or_is_stopped_loses_nothing() {
    for fails in [true, false] {
        let (world, gate) = (World::new().await, Gate::new());
        let ren = world.member("Ren");
        world.model().will_say("A walrus.");
        ren.says("@bot who is there?").await;
        let slow = Script::say("Late.").held_by(&gate);
        world.model().will(if fails { Script::fault(Fault::NoCredit) } else { slow });
        let answer = ren.runs("/tool retry").await;
        if fails {
            world.idle(ren.at).await;
            assert!(world.town.notices(ren.at)[1].contains("/tool version number:1"));
        } else {
            gate.reached().await;
        }
        ren.presses(button(&answer.buttons, "Previous")).await;
        gate.release();
        world.idle(ren.at).await;
        assert_eq!(world.town.replies(ren.at), ["A walrus."]);
        assert_eq!(world.town.notices(ren.at), [""; 0]);
        retry(&world, &ren, "A heron.").await;
        assert!(ren.runs("/tool version").await.text.contains("Version 2 of 2"));
    }
}

#[tokio::test]
async fn a_step_that_the_front_refuses_spoils_no_version() {
    let world = World::new().await;
    let ren = world.member("Ren");
    two_versions(&world, &ren).await;
    world.town.refuse("edit", phrase!("shutting-down"));
    ren.is_refused("/tool version number:1").await;
    assert!(ren.runs("/tool version").await.text.contains("Version 2 of 2"));
}

#[tokio::test]
async fn versions_go_with_whatever_they_were_made_from() {
    let ways = ["question", "reply", "delete", "erase", "hide", "forget", "off", "never", "expiry"];
    for how in ways.into_iter().chain(["chatter", "echo"]) {
        let world = World::new().await;
        let (ren, manager) = (world.member("Ren"), world.manager());
        let question = two_versions(&world, &ren).await;
        let (reply, store) = (world.town.posts(ren.at)[0].0, world.engine().store().clone());
        let kept = store.reply_versions(ren.at.channel).await.unwrap().unwrap();
        match how {
            "question" => world.delete(ren.at, question).await,
            "reply" => world.delete(ren.at, reply).await,
            "delete" => drop(ren.runs("/Delete reply").await),
            "erase" => drop(ren.presses(&ren.runs("/personal erase").await.buttons[0]).await),
            "hide" => drop(ren.runs("/personal privacy hidden:true").await),
            "forget" => {
                ren.presses(&ren.runs("/personal forget text:who is there").await.buttons[0]).await;
            }
            "off" => drop(manager.runs("/server channel mode:off").await),
            "never" => {
                manager.runs("/server retention days:0").await;
                retry(&world, &ren, "An otter.").await;
            }
            "expiry" => {
                manager.runs("/server retention days:1").await;
                let later = world.town.clock.now() + jiff::SignedDuration::from_hours(25);
                store.apply_retention(ren.at.server, later).await.unwrap();
            }
            "chatter" => world.delete(ren.at, ren.says("typo").await).await,
            _ => world.delete(ren.at, kept.first).await,
        }
        let is_gone = store.reply_versions(ren.at.channel).await.unwrap().is_none();
        assert_eq!(is_gone, ways.contains(&how), "{how}");
    }
}

#[tokio::test]
async fn only_the_latest_twenty_versions_are_kept() {
    let world = World::new().await;
    let ren = world.member("Ren");
    two_versions(&world, &ren).await;
    for number in 3..=21 {
        retry(&world, &ren, &format!("Take {number}.")).await;
    }
    assert!(ren.runs("/tool version number:1").await.text.contains("1 of 20"));
    assert_eq!(world.town.replies(ren.at), ["A heron."]);
}

#[tokio::test]
async fn the_buttons_under_the_latest_reply_retry_step_and_continue_it() {
    let world = World::new().await;
    let ren = world.member("Ren");
    ren.says("@bot hello").await;
    assert_eq!(last_buttons(&world), []);
    world.manager().runs("/config reply-buttons enabled:true").await;
    world.model().will_say(&format!("A walrus. {}", tabane_testkit::prose(190)));
    ren.says("@bot who is there?").await;
    let with_buttons = world.town.posts(ren.at).into_iter().map(|it| it.1.buttons.len());
    assert_eq!(Vec::from_iter(with_buttons), [0, 0, 2]);

    let first = last_buttons(&world);
    world.restart().await;
    assert!(world.member("Aoi").presses(button(&first, "Retry")).await.failed);
    world.model().will_say("A heron.");
    assert!(!ren.presses(button(&first, "Retry")).await.failed);
    world.idle(ren.at).await;
    assert!(ren.presses(button(&first, "Retry")).await.failed);
    ren.runs("/Edit reply text:A grey heron.").await;
    button(&last_buttons(&world), "2/2");
    ren.presses(button(&last_buttons(&world), "◀")).await;
    assert!(world.town.replies(ren.at)[1].starts_with("A walrus."));
    button(&last_buttons(&world), "1/2");
    ren.presses(button(&last_buttons(&world), "▶")).await;

    world.model().will_say("It flies off.");
    ren.presses(button(&last_buttons(&world), "Continue")).await;
    world.idle(ren.at).await;
    assert_eq!(world.town.replies(ren.at)[1..], ["A grey heron.", "It flies off."]);
}

#[tokio::test]
async fn a_mute_comes_and_goes_with_its_version() {
    let world = World::new().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    world.model().will_call("block_user", json!({"user": "@ren"}));
    world.model().will_say("Enough.");
    ren.says("@bot you are dull").await;
    retry(&world, &manager, "Oh?").await;
    for (number, is_muted) in [(1, true), (2, false)] {
        manager.runs(&format!("/tool version number:{number}")).await;
        let listed = manager.runs("/server user-blacklist remove").await.text;
        assert_eq!(listed.contains("Ren"), is_muted, "{listed}");
    }
}
