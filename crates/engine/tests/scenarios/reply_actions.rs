//! Refresh, stop, retry, edit and delete.

use serde_json::json;
use tabane_testkit::provider::{Fault, Gate, Script};
use tabane_testkit::world::World;

#[tokio::test]
async fn a_refresh_cuts_history_summary_and_recall_until_it_is_undone() {
    let world = World::new().await;
    let (ren, general) = (world.member("Ren"), world.general());
    let elsewhere = ren.visiting(world.town.channel("games"));
    world.model().will_call("update_short_term_memory", json!({"summary": "A zeppelin summary"}));
    let old = ren.says("@bot the zeppelin is silver").await;
    ren.runs("/tool refresh").await;
    ren.replies_to(old, "that one").await;
    for asker in [&ren, &elsewhere] {
        let prompt = asker.asks("what colour is the zeppelin?").await;
        assert!(
            !prompt.contains("silver")
                && !prompt.contains("zeppelin summary")
                && !prompt.contains("refreshed")
        );
    }

    let (_, marker) =
        world.town.posts(general).into_iter().find(|(_, post)| !post.buttons.is_empty()).unwrap();
    world.restart().await;
    assert!(world.member("Aoi").presses(&marker.buttons[0]).await.failed);
    assert!(!ren.presses(&marker.buttons[0]).await.failed);
    let prompt = ren.asks("and now?").await;
    assert!(prompt.contains("silver") && prompt.contains("zeppelin summary"));
    assert_eq!(world.town.notices(general), [""; 0]);
}

#[tokio::test]
async fn deleting_the_marker_lifts_the_cut_even_while_the_bot_is_down() {
    for is_down in [false, true] {
        let world = World::new().await;
        let (ren, general) = (world.member("Ren"), world.general());
        ren.says("@bot silver").await;
        ren.runs("/tool refresh").await;
        if is_down {
            world.stop().await;
        }
        world.delete(general, world.town.posts(general).last().unwrap().0).await;
        if is_down {
            world.start().await;
        }
        assert!(ren.asks("well?").await.contains("silver"));
    }
}

#[tokio::test]
async fn a_stopped_or_refreshed_turn_writes_nothing_more() {
    for command in ["/tool stop", "/tool refresh"] {
        let (world, gate) = (World::new().await, Gate::new());
        world.model().will(
            Script::say("Late.")
                .and_call("create_long_term_memory", json!({"text": "Late"}))
                .held_by(&gate),
        );
        world.member("Ren").posts("@bot slowly", |_| {});
        gate.reached().await;
        world.member("Aoi").is_refused("/tool stop").await;
        world.member("Ren").runs(command).await;
        gate.release();
        world.idle(world.general()).await;
        assert_eq!(world.town.replies(world.general()), [""; 0]);
        assert!(!world.manager().runs("/memory server list").await.text.contains("Late"));
    }
}

#[tokio::test]
async fn retry_replaces_all_parts_of_a_reply_and_undoes_what_it_saved() {
    let world = World::new().await;
    let (ren, general) = (world.member("Ren"), world.general());
    world.model().will_call("create_long_term_memory", json!({"text": "Tea is at three"}));
    ren.says("@bot tea at three").await;
    let calls = Script::call("update_long_term_memory", json!({"id": 1, "text": "Tea is banned"}))
        .and_call("create_long_term_memory", json!({"text": "Coffee rules"}))
        .and_call("update_short_term_memory", json!({"summary": "A coup"}));
    world.model().will(calls);
    world.model().will_say(&format!("Too long. {}", tabane_testkit::prose(190)));
    ren.says("@bot a joke").await;
    assert_eq!(world.town.replies(general).len(), 3);

    world.member("Aoi").is_refused("/tool retry").await;
    world.model().will_say("Short.");
    ren.runs("/tool retry hint:shorter").await;
    world.idle(general).await;
    let prompt = world.model().last_request().text();
    assert!(prompt.contains("Tea is at three") && prompt.contains("with this wish: shorter"));
    assert!(
        !["banned", "Coffee", "A coup"].iter().any(|it| prompt.contains(it))
            && prompt.contains("It read:]\n | Too long. Line 0000")
            && prompt.ends_with("Ren: @Tabane a joke"),
        "{prompt}"
    );
    assert_eq!(
        (&world.town.replies(general)[1..], world.town.notices(general).len()),
        (&["Short.".to_owned()][..], 1)
    );
}

#[tokio::test]
async fn a_failed_turn_can_be_retried() {
    let world = World::new().await;
    world.model().will(Script::fault(Fault::NoCredit));
    world.member("Ren").says("@bot hi").await;
    world.member("Ren").runs("/tool retry").await;
    world.idle(world.general()).await;
    assert_eq!(
        (world.town.replies(world.general()).len(), world.town.notices(world.general()).len()),
        (1, 0)
    );
}

#[tokio::test]
async fn a_reply_can_be_edited_and_deleted_by_whoever_asked_for_it() {
    let world = World::new().await;
    let (ren, general) = (world.member("Ren"), world.general());
    world.model().will_say("Paris is in Spain.");
    let question = ren.says("@bot where is Paris?").await;
    let reply = world.town.posts(general)[0].0;
    ren.is_refused(&format!("/Edit reply message:{question}")).await;
    world.member("Aoi").is_refused(&format!("/Delete reply message:{reply}")).await;

    let form = ren.opens(&format!("/Edit reply message:{reply}")).await;
    assert_eq!(form.fields[0].current, "Paris is in Spain.");
    ren.submits(&form, &[("text", "Paris is in France.")]).await;
    assert_eq!(world.town.replies(general), ["Paris is in France."]);
    assert!(ren.asks("sure?").await.contains("in France"));
    ren.runs(&format!("/Delete reply message:{reply}")).await;
    assert!(!ren.asks("sure?").await.contains("in France"));
}

#[tokio::test]
async fn a_greeting_in_a_fresh_channel_is_a_reply_like_any_other() {
    let world = World::new().await;
    world.member("Ren").runs("/persona greet").await;
    world.idle(world.general()).await;
    assert_eq!(world.town.replies(world.general()).len(), 1);
    world.member("Ren").runs("/Delete reply").await;
    assert_eq!(world.town.replies(world.general()), [""; 0]);
}

#[tokio::test]
async fn retrying_a_reply_that_is_slow_in_coming_leaves_the_one_before() {
    let (world, gate) = (World::new().await, Gate::new());
    let (ren, general) = (world.member("Ren"), world.general());
    world.model().will_say("Good.");
    ren.says("@bot first").await;
    world.model().will(Script::say("Slow.").held_by(&gate));
    ren.posts("@bot second", |_| {});
    gate.reached().await;

    world.model().will_say("Quick.");
    ren.runs("/tool retry hint:hurry").await;
    world.idle(general).await;
    assert_eq!(world.town.replies(general), ["Good.", "Quick."]);
    let prompt = world.model().last_request().text();
    assert!(prompt.contains("second") && prompt.contains("hurry"), "{prompt}");
}

#[tokio::test]
async fn deleting_the_latest_reply_leaves_the_next_to_come() {
    let (world, gate) = (World::new().await, Gate::new());
    let (ren, general) = (world.member("Ren"), world.general());
    ren.says("@bot first").await;
    world.model().will(Script::say("Next.").held_by(&gate));
    ren.posts("@bot second", |_| {});
    gate.reached().await;

    world.manager().runs("/Delete reply").await;
    gate.release();
    world.idle(general).await;
    assert_eq!(world.town.replies(general), ["Next."]);
}

#[tokio::test]
async fn retrying_a_reply_that_left_no_post_leaves_the_one_before_with_what_it_saved() {
    for how in ["stop", "stop and restart", "stop a speech", "stop and unsay", "delete"] {
        let (world, gate) = (World::new().await, Gate::new());
        let (ren, general) = (world.member("Ren"), world.general());
        world.model().will_call("create_long_term_memory", json!({"text": "Tea is at three"}));
        world.model().will_say("Good.");
        ren.says("@bot first").await;
        world.model().will(Script::say("Slow.").held_by(&gate));
        let mut second = None;
        match how {
            "stop a speech" => drop(ren.runs("/persona speak").await),
            _ => second = Some(ren.posts("@bot second", |_| {})),
        }
        gate.reached().await;
        if how == "delete" {
            gate.release();
            world.idle(general).await;
        }
        ren.runs(if how == "delete" { "/Delete reply" } else { "/tool stop" }).await;
        if how == "stop and unsay" {
            world.delete(general, second.unwrap()).await;
        }
        if how == "stop and restart" {
            world.restart().await;
        }
        world.model().will_say("Quick.");
        ren.runs("/tool retry").await;
        world.idle(general).await;
        assert_eq!(world.town.replies(general), ["Good.", "Quick."], "{how}");
        assert!(world.model().last_request().text().contains("Tea is at three"), "{how}");
    }
}

#[tokio::test]
async fn retrying_a_turn_that_still_waits_neither_doubles_it_nor_touches_another() {
    let (world, gate) = (World::new().await, Gate::new());
    let (ren, general) = (world.member("Ren"), world.general());
    world.model().will_say("Good.");
    ren.says("@bot first").await;
    world.model().will(Script::say("For Aoi.").held_by(&gate));
    world.model().will_say("For Ren.");
    world.member("Aoi").posts("@bot hello", |_| {});
    gate.reached().await;
    ren.posts("@bot second", |_| {});
    ren.runs("/tool retry hint:hurry").await;
    gate.release();
    world.idle(general).await;
    assert_eq!(world.town.replies(general), ["Good.", "For Aoi.", "For Ren."]);
}

#[tokio::test]
async fn two_commands_at_the_same_moment_give_one_reply() {
    for (command, replies) in [("/tool retry", 2), ("/persona speak", 3), ("/persona greet", 3)] {
        let world = World::new().await;
        let (ren, manager) = (world.member("Ren"), world.manager());
        ren.says("@bot first").await;
        ren.says("@bot second").await;
        let first = world.town.posts(ren.at)[0].0;
        tokio::join!(ren.runs(command), manager.runs(command));
        world.idle(ren.at).await;
        let posts = world.town.posts(ren.at);
        assert_eq!((posts[0].0, posts.len()), (first, replies), "{command}");
    }
}
