//! Kills, lost answers and second processes neither lose a reminder nor double it.

use std::sync::Arc;

use tabane_testkit::provider::{Gate, Script};

use super::*;

const LEASE: SignedDuration = SignedDuration::from_secs(16);

/// Has a process of its own fire the reminder that is due next, and kills it at the gate.
async fn kill_at(world: &Arc<World>, gate: &Gate, due_in: SignedDuration) {
    world.stop().await;
    world.town.set_time(world.town.clock.now() + due_in);
    let process =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let shared = world.clone();
    process.spawn(async move {
        shared.another_process().await.jobs().run_due(JobKind::Reminders).await
    });
    gate.reached().await;
    tokio::task::spawn_blocking(|| drop(process)).await.unwrap();
    world.start().await;
}

#[tokio::test]
async fn a_kill_at_any_moment_of_firing_leaves_one_post() {
    for moment in ["during the call", "before the post", "after the post"] {
        let (world, gate) = (Arc::new(world().await), Gate::new());
        world.member("Ren").says("@bot hello").await;
        world.member("Ren").runs("/reminder add text:tea when:13:00 repeat:daily").await;
        match moment {
            "during the call" => world.model().will(Script::say("Tea!").held_by(&gate)),
            _ => world.town.hold_next_post(&gate, moment == "after the post"),
        }
        kill_at(&world, &gate, HOUR).await;
        // Its post, if there is one, is no longer among the newest.
        world.town.set_time(world.town.clock.now() + MINUTE * 5);
        world.town.seed_chatter(world.general(), &world.town.account("Aoi"), 250, LEASE);

        let_pass(&world, LEASE).await;
        let_pass(&world, HOUR).await;
        assert_eq!(replies(&world).len(), 2, "{moment}");
        let_pass(&world, DAY).await;
        assert_eq!(replies(&world).len(), 3, "{moment}");
    }
}

#[tokio::test]
async fn an_earlier_unrecorded_post_is_not_taken_for_a_later_reminder() {
    let world = Arc::new(world().await);
    for text in ["first", "second"] {
        world.member("Ren").runs(&format!("/reminder add text:{text} when:13:00")).await;
    }
    for (has_shown, due_in) in [(true, HOUR), (false, LEASE)] {
        let gate = Gate::new();
        world.town.hold_next_post(&gate, has_shown);
        kill_at(&world, &gate, due_in).await;
    }
    let_pass(&world, LEASE).await;
    let told: Vec<_> =
        replies(&world).iter().map(|it| it.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(told, ["first", "second"]);
}

#[tokio::test]
async fn a_post_whose_answer_is_lost_is_not_made_again() {
    let world = world().await;
    world.member("Ren").runs("/reminder add text:tea when:13:00").await;
    world.town.lose_next_answer();
    let_pass(&world, HOUR).await;
    let_pass(&world, LEASE).await;
    assert_eq!((replies(&world).len(), count(&world, "reminders").await), (1, 0));
}

#[tokio::test]
async fn two_processes_post_each_reminder_once() {
    let world = world().await;
    let channels: Vec<_> =
        (0..6).map(|number| world.town.channel(&format!("room-{number}"))).collect();
    for &at in &channels {
        world
            .member("Ren")
            .visiting(at)
            .runs("/reminder add text:tea when:13:00 repeat:hourly")
            .await;
    }
    let (one, other) = (world.engine(), world.another_process().await);
    for _ in 0..3 {
        world.town.set_time(world.town.clock.now() + HOUR);
        tokio::try_join!(
            one.jobs().run_due(JobKind::Reminders),
            other.jobs().run_due(JobKind::Reminders)
        )
        .unwrap();
    }
    assert_eq!(Vec::from_iter(channels.iter().map(|&at| world.town.replies(at).len())), [3; 6]);
}

#[tokio::test]
async fn a_process_that_stalls_past_its_lease_posts_nothing_when_it_goes_on() {
    let (world, gate) = (world().await, Gate::new());
    world.member("Ren").runs("/reminder add text:tea when:13:00").await;
    world.model().will(Script::say("From the stalled one.").held_by(&gate));
    world.town.set_time(world.town.clock.now() + HOUR);
    world.engine().jobs().wake();
    gate.reached().await;

    let other = world.another_process().await;
    world.database.execute("UPDATE jobs SET held_until = 0, lease = 0").await;
    other.jobs().run_due(JobKind::Reminders).await.unwrap();
    gate.release();
    world.idle(world.general()).await;
    assert!(matches!(&replies(&world)[..], [only] if !only.contains("stalled")));
}

#[tokio::test]
async fn one_that_is_removed_while_the_model_writes_is_not_posted() {
    let (world, gate) = (world().await, Gate::new());
    world.member("Ren").runs("/reminder add text:tea when:13:00").await;
    world.model().will(Script::say("Tea!").held_by(&gate));
    world.town.set_time(world.town.clock.now() + HOUR);
    world.engine().jobs().wake();
    gate.reached().await;
    world.member("Ren").runs("/reminder remove id:1").await;
    gate.release();
    let_pass(&world, MINUTE).await;
    assert_eq!(world.town.posts(world.general()), []);
}

#[tokio::test]
async fn an_outage_of_hours_neither_loses_nor_doubles_it_and_is_paid_for_thrice_at_most() {
    for (failing, has_arrived) in [("post", false), ("history", true)] {
        let world = world().await;
        world.member("Ren").says("@bot hello").await;
        world.member("Ren").runs("/reminder add text:tea when:13:00").await;
        world.town.refuse(failing, tabane_domain::Phrase::new("shutting-down"));
        if has_arrived {
            world.town.lose_next_answer();
        }
        for _ in 0..12 {
            let_pass(&world, HOUR).await;
        }
        world.town.allow(failing);
        let_pass(&world, HOUR).await;
        assert_eq!((replies(&world).len(), count(&world, "reminders").await), (2, 0), "{failing}");
        assert!(world.model().requests().len() <= 1 + 3, "{failing}");
    }
}
