//! Jobs outlive their process, are done once, and keep no turn waiting.

use jiff::SignedDuration;
use tabane_engine::Event;
use tabane_store::{Job, JobKind};
use tabane_testkit::note_taker;
use tabane_testkit::provider::Gate;
use tabane_testkit::world::{SERVER, World};

use crate::{DAY, batches, count, let_pass, world};

/// Starts a batch of Aoi's, whose answer waits for the gate.
async fn in_flight(world: &World) -> Gate {
    let (gate, aoi) = (Gate::new(), world.member("Aoi"));
    let held = gate.clone();
    world.model().takes_notes(move |request| note_taker::script(request).held_by(&held));
    aoi.says("@bot hello").await;
    aoi.says("fact! booked a kayak").await;
    let engine = world.engine();
    engine.note_taker().ask(&engine.context(aoi.at).await.unwrap()).await.unwrap();
    gate.reached().await;
    gate
}

#[tokio::test]
async fn a_second_process_leaves_a_running_job_alone() {
    let world = World::new().await;
    let gate = in_flight(&world).await;
    let other = world.another_process().await;
    assert_eq!(other.store().due_jobs(JobKind::Notes, other.clock().now()).await.unwrap(), []);
    gate.release();
    other.jobs().run_due(JobKind::Notes).await.unwrap();
    assert_eq!((batches(&world).len(), count(&world, "notes").await), (1, 1));
}

#[tokio::test]
async fn a_process_that_has_lost_its_lease_stores_nothing() {
    let world = World::new().await;
    let gate = in_flight(&world).await;
    let other = world.another_process().await;
    world.model().takes_notes(note_taker::script);
    // As if the first had stalled for so long that it could not renew.
    world.database.execute("UPDATE jobs SET held_until = 0, lease = 0").await;
    other.jobs().run_due(JobKind::Notes).await.unwrap();
    gate.release();
    world
        .until(async || {
            world
                .database
                .number("SELECT COALESCE(MAX(calls), 0) FROM spending WHERE user_id < 0")
                .await
                == 2
        })
        .await;
    world.stop().await;
    assert_eq!((count(&world, "chapters").await, count(&world, "notes").await), (1, 1));
}

#[tokio::test]
async fn what_a_manager_asked_for_goes_on_after_a_stop_or_a_kill() {
    for is_killed in [false, true] {
        let world = World::new().await;
        let _gate = in_flight(&world).await;
        world.stop().await;
        world.model().takes_notes(note_taker::script);
        if is_killed {
            let (store, now) = (world.database.open().await, world.town.clock.now());
            let until = now + SignedDuration::from_hours(1);
            let later = now + SignedDuration::from_mins(1);
            store.claim(Job::notes(world.general()), later, until).await.unwrap().unwrap();
            assert_eq!(store.due_jobs(JobKind::Notes, later).await.unwrap(), []);
        }
        let_pass(&world, SignedDuration::from_mins(61));
        world.start().await;
        world.finish_notes().await;
        assert_eq!((batches(&world).len(), count(&world, "notes").await), (2, 1));
    }
}

#[tokio::test]
async fn a_turn_takes_the_only_place_from_a_job_which_then_tries_again() {
    let world = World::with(|it| it.policy.concurrent_calls = 1).await;
    let _never = in_flight(&world).await;
    world.model().takes_notes(note_taker::script);
    world.member("Ren").says("@bot are you there?").await;
    assert_eq!(world.town.replies(world.general()).len(), 2);
    world.finish_notes().await;
    let_pass(&world, SignedDuration::from_mins(1));
    world.finish_notes().await;
    assert_eq!(count(&world, "notes").await, 1);
}

#[tokio::test]
async fn a_job_that_is_scheduled_while_it_runs_runs_once_more_but_not_during_a_rest() {
    let world = World::new().await;
    world.stop().await;
    let (store, now, job) = (world.database.open().await, world.town.clock.now(), Job::SWEEP);
    let schedule = async |at| {
        let mut tx = store.write().await.unwrap();
        tx.schedule(job, at).await.unwrap();
        tx.commit().await.unwrap();
    };
    let run = async |at, meanwhile: Option<_>, rest| {
        let Some(lease) = store.claim(job, at, at + DAY).await.unwrap() else { return false };
        if let Some(meanwhile) = meanwhile {
            schedule(meanwhile).await;
        }
        let mut tx = store.write().await.unwrap();
        tx.release(lease, rest, rest).await.unwrap();
        tx.commit().await.is_ok()
    };
    schedule(now + DAY).await;
    schedule(now + DAY * 2).await;
    assert!(!run(now, None, None).await);
    assert!(run(now + DAY, Some(now + DAY), None).await);
    assert!(run(now + DAY, Some(now + DAY), Some(now + DAY * 3)).await);
    assert!(!run(now + DAY * 2, None, None).await);
    assert!(run(now + DAY * 3, None, None).await);
    assert_eq!(count(&world, "jobs").await, 0);
}

#[tokio::test]
async fn a_catch_up_that_was_cut_short_is_done_by_the_next_process() {
    let world = world().await;
    let ren = world.member("Ren");
    let id = ren.says("soon gone").await;
    world.stop().await;
    world.town.remove(ren.at, id);
    let store = world.database.open().await;
    let mut tx = store.write().await.unwrap();
    tx.schedule(Job::catch_up(SERVER), world.town.clock.now()).await.unwrap();
    tx.commit().await.unwrap();
    world.start().await;
    world.engine().jobs().run_due(JobKind::CatchUp).await.unwrap();
    assert_eq!(store.messages(&[id]).await.unwrap(), []);

    let missed = world.town.seed(ren.at, &ren.account, "said in a gap", SignedDuration::ZERO);
    world.notify(Event::Available(SERVER));
    world.until(async || !store.messages(&[missed]).await.unwrap().is_empty()).await;
}

#[tokio::test]
async fn the_sweep_runs_once_an_hour_whichever_process_has_it() {
    let world = world().await;
    let (engine, other) = (world.engine(), world.another_process().await);
    let mut tx = engine.store().write().await.unwrap();
    tx.schedule(Job::SWEEP, engine.clock().now()).await.unwrap();
    tx.commit().await.unwrap();
    engine.jobs().run_due(JobKind::Sweep).await.unwrap();
    assert_eq!(other.store().due_jobs(JobKind::Sweep, other.clock().now()).await.unwrap(), []);
    assert_eq!(count(&world, "messages").await, 2);
    let_pass(&world, DAY * 400);
    other.jobs().run_due(JobKind::Sweep).await.unwrap();
    assert_eq!(count(&world, "messages").await, 0);
}
