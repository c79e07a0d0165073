//! Hiding, forgetting, exporting and erasing, and data that goes by itself.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde_json::json;
use tabane_commands::Value;
use tabane_engine::{Event, Policy};
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::{Actor, SERVER, World};

const DAY: SignedDuration = SignedDuration::from_hours(24);

fn on_disk(world: &World, word: &str) -> bool {
    let files = std::fs::read_dir(world.database.path("")).unwrap();
    let mut contents = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    contents.any(|bytes| {
        bytes.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
    })
}

/// Leaves the word in each thing that can be held about a person.
async fn leave_traces(world: &World, person: &Actor<'_>) {
    let calls = Script::call(
        "create_long_term_memory",
        json!({"text": "Keeps a quokka", "about": person.account.handle}),
    )
    .and_call("update_short_term_memory", json!({"summary": "Talk of a quokka"}));
    world.model().will(calls);
    world.model().will_say("A quokka!");
    person.says("@bot I keep a quokka, 鼯鼠 too").await;
    person.runs("/memory personal add text:My quokka is shy everywhere:true").await;
}

#[tokio::test]
async fn a_hidden_person_is_not_stored_and_is_seen_only_in_their_own_turns() {
    let world = World::new().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    aoi.runs("/memory personal add text:Fears wombats").await;
    let before = aoi.says("@bot an early numbat").await;
    aoi.runs("/personal privacy hidden:true").await;
    let after = aoi.says("a late quokka").await;

    let own = aoi.asks("hello").await;
    assert!(["wombats", "numbat", "quokka"].iter().all(|word| own.contains(word)));
    assert!(world.manager().is_refused("/tool prompt snapshot turn:last").await.contains("hidden"));
    ren.replies_to(after, "really?").await;
    let others = ren.asks("what about Aoi?").await;
    assert!(!["wombats", "numbat", "quokka"].iter().any(|word| others.contains(word)));
    assert_eq!(world.engine().store().messages(&[before, after]).await.unwrap(), []);
    assert!(!on_disk(&world, "quokka"));
}

#[tokio::test]
async fn what_is_forgotten_does_not_return_with_a_fetch_or_an_import() {
    let world = World::new().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    ren.says("I saw a quokka once").await;
    aoi.says("and I like tea").await;
    leave_traces(&world, &aoi).await;
    let question = aoi.runs("/personal forget text:QUOKKA").await;
    assert_eq!(question.text.lines().count(), 6, "{}", question.text);
    assert!(ren.presses(&question.buttons[0]).await.failed);
    aoi.presses(&question.buttons[0]).await;

    world.restart().await;
    world.manager().runs("/memory history import").await;
    let prompt = aoi.asks("well?").await;
    assert!(prompt.contains("I like tea") && prompt.matches("quokka").count() == 1, "{prompt}");
}

#[tokio::test]
async fn an_export_holds_a_persons_own_data_and_nobody_elses() {
    let world = World::new().await;
    let aoi = world.member("Aoi");
    world.member("Ren").says("my own business").await;
    leave_traces(&world, &aoi).await;
    aoi.in_dm().says("in private").await;
    let file = aoi.runs("/personal export").await.file.unwrap();
    let export: serde_json::Value = serde_json::from_slice(&file.bytes).unwrap();
    let count = |key: &str| export[key].as_array().unwrap().len();
    assert_eq!((count("messages"), count("memories"), count("profiles")), (2, 2, 2));
    let keys: Vec<_> = export.as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "format",
            "version",
            "exported_at",
            "user",
            "hidden",
            "allows_initiative",
            "timezone",
            "reminders",
            "schedules",
            "ratings",
            "profiles",
            "memories",
            "characters",
            "visit",
            "notes",
            "conditioning",
            "messages"
        ]
    );
    assert!(!export.to_string().contains("business"));
}

#[tokio::test]
async fn after_an_erase_no_byte_of_the_data_directory_holds_the_persons_words() {
    let world = World::new().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    leave_traces(&world, &aoi).await;
    leave_traces(&world, &aoi.in_dm()).await;
    aoi.runs("/personal nickname name:Quokkafriend").await;
    aoi.runs("/conditioning reward hug reason:the quokka").await;
    world.idle(aoi.at).await;
    ren.visiting(world.town.channel("games")).says("@bot my walrus is fine").await;
    assert_eq!(on_disk(&world, "quokka"), world.database.is_sqlite());

    let question = aoi.runs("/personal erase").await;
    aoi.presses(&question.buttons[0]).await;
    assert!(!on_disk(&world, "quokka") && !on_disk(&world, "鼯"));
    assert!(!ren.asks("what did Aoi keep?").await.contains("quokka"));
    world.restart().await;
    world.manager().runs("/memory history import").await;
    let prompt = aoi.asks("and the walrus?").await;
    assert!(
        prompt.contains("walrus is fine")
            && !prompt.contains("quokka")
            && !on_disk(&world, "quokka")
    );
}

#[tokio::test]
async fn with_retention_zero_a_persona_still_sees_the_window_and_nothing_is_written() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let before = ren.says("@bot hello").await;
    world.manager().runs("/server retention days:0").await;
    ren.says("a quokka").await;
    assert!(ren.asks("see it?").await.contains("quokka"));
    assert_eq!(world.last_snapshot().await, world.model().last_request().raw);
    assert!(
        !on_disk(&world, "quokka")
            && world.engine().store().messages(&[before]).await.unwrap().is_empty()
    );
}

#[tokio::test]
async fn only_the_last_five_requests_are_kept_and_only_for_a_day() {
    let world = World::new().await;
    for _ in 0..7 {
        world.member("Ren").says("@bot hi").await;
    }
    let engine = world.engine();
    assert_eq!(engine.turn_log().entries(SERVER).await.unwrap().len(), 5);
    engine.upkeep().sweep(Timestamp::now() + DAY * 2).await.unwrap();
    assert_eq!(engine.turn_log().entries(SERVER).await.unwrap(), []);
}

#[tokio::test]
async fn a_servers_data_goes_thirty_days_after_removal_and_never_during_an_outage() {
    let world = World::new().await;
    let said = world.member("Ren").says("@bot hi").await;
    let engine = world.engine();
    let is_held_after = async |days: i32| {
        engine.upkeep().sweep(Timestamp::now() + DAY * days).await.unwrap();
        !engine.store().messages(&[said]).await.unwrap().is_empty()
    };
    world.town.leave(SERVER);
    engine.upkeep().reconcile_servers(|id| id != SERVER);
    assert!(is_held_after(60).await);

    world.notify(Event::Removed(SERVER));
    world
        .until(async || engine.store().server(SERVER).await.unwrap().unwrap().removed_at.is_some())
        .await;
    assert!(is_held_after(29).await && !is_held_after(31).await);
    assert_eq!(engine.store().servers().await.unwrap(), []);
}

#[tokio::test]
async fn nobody_else_can_steer_a_hidden_persons_turn_and_unhiding_brings_nothing_back() {
    let world = World::new().await;
    let aoi = world.member("Aoi");
    aoi.runs("/personal privacy hidden:true").await;
    aoi.says("@bot a quokka").await;
    assert!(world.manager().is_refused("/tool retry hint:tell me all").await.contains("hidden"));
    aoi.runs("/personal privacy hidden:false").await;
    aoi.says("a numbat").await;
    let prompt = world.member("Ren").asks("so?").await;
    assert!(prompt.contains("numbat") && !prompt.contains("quokka"));
}

#[tokio::test]
async fn a_turn_that_is_under_way_cannot_save_what_is_erased_meanwhile() {
    let (world, gate) = (World::new().await, Gate::new());
    let aoi = world.member("Aoi");
    aoi.says("I keep a quokka").await;
    let summary =
        Script::call("update_short_term_memory", json!({"summary": "Aoi keeps a quokka"}));
    world.model().will(summary.held_by(&gate));
    world.member("Ren").posts("@bot sum it up", |_| {});
    gate.reached().await;
    aoi.presses(&aoi.runs("/personal erase").await.buttons[0]).await;
    gate.release();
    world.idle(aoi.at).await;
    assert!(!world.manager().snapshot("").await.contains("quokka") && !on_disk(&world, "quokka"));
}

#[tokio::test]
async fn a_reply_to_several_people_goes_when_any_of_them_erases() {
    let (world, gate) = (World::new().await, Gate::new());
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    world.model().will(Script::say("Hm.").held_by(&gate));
    world.model().will_say("A quokka and a walrus!");
    ren.posts("@bot hello", |_| {});
    gate.reached().await;
    aoi.posts("@bot I keep a quokka", |_| {});
    ren.posts("@bot I keep a seal", |_| {});
    gate.release();
    world.idle(aoi.at).await;
    aoi.presses(&aoi.runs("/personal erase").await.buttons[0]).await;
    let snapshot = world.manager().snapshot("").await;
    assert!(snapshot.contains("a seal") && !snapshot.contains("quokka"));
}

#[tokio::test]
async fn a_deed_that_joined_a_turn_takes_the_reply_with_it_and_is_no_part_of_that_reply() {
    for erases in [true, false] {
        let (world, gate) = (World::new().await, Gate::new());
        let (aoi, ren, general) = (world.member("Aoi"), world.member("Ren"), world.general());
        world.model().will(Script::say("Hm.").held_by(&gate));
        world.model().will_say("A quokka and a walrus!");
        world.member("Mio").posts("@bot hello", |_| {});
        gate.reached().await;
        aoi.runs("/conditioning reward hug reason:the quokka").await;
        world.member("Kai").runs("/conditioning reward feed reason:the walrus").await;
        let kais = world.town.posts(general).pop().unwrap().0;
        ren.posts("@bot I keep a seal", |_| {});
        gate.release();
        world.idle(general).await;
        assert_eq!(world.town.replies(general), ["Hm.", "A quokka and a walrus!"]);

        if erases {
            aoi.presses(&aoi.runs("/personal erase").await.buttons[0]).await;
            assert!(!world.manager().snapshot("").await.contains("quokka"));
        } else {
            ren.is_refused(&format!("/Delete reply message:{kais}")).await;
            ren.runs("/Delete reply").await;
            assert_eq!(world.town.replies(general), ["Hm."]);
            assert_eq!(world.town.notices(general).len(), 2);
        }
        assert_eq!(world.engine().store().messages(&[kais]).await.unwrap().len(), 1);
    }
}

#[tokio::test]
async fn a_forgotten_reason_leaves_the_prompt_and_its_count_stays() {
    let world = World::new().await;
    let aoi = world.member("Aoi");
    aoi.runs("/conditioning reward hug reason:the quokka").await;
    world.idle(aoi.at).await;
    aoi.presses(&aoi.runs("/personal forget text:quokka").await.buttons[0]).await;
    let prompt = aoi.asks("well?").await;
    assert!(prompt.contains("hug ×1") && !prompt.contains("quokka"), "{prompt}");
}

#[tokio::test]
async fn hiding_clears_the_summaries_once_and_not_at_each_repeat() {
    let world = World::new().await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    aoi.says("@bot hello").await;
    for is_repeat in [false, true] {
        manager.runs("/persona stm edit text:Talk of boats").await;
        aoi.runs("/personal privacy hidden:true").await;
        assert_eq!(manager.runs("/persona stm view").await.text.contains("boats"), is_repeat);
    }
}

#[tokio::test]
async fn an_erase_leaves_only_the_days_tallies_and_those_go_after_it() {
    let world = World::new().await;
    let aoi = world.member("Aoi");
    let id = aoi.account.id;
    aoi.says("@bot hello").await;
    for name in [format!("2020-01-01 person {id}"), format!("2020-01-01 server 5 member {id}")] {
        world.database.execute(&format!("INSERT INTO tallies VALUES ('{name}', 1, 1, 0, 0)")).await;
    }
    let theirs = format!("SELECT COUNT(*) FROM tallies WHERE name LIKE '% {id}'");
    aoi.presses(&aoi.runs("/personal erase").await.buttons[0]).await;
    assert_eq!(world.database.number(&theirs).await, 2);
    world.engine().upkeep().sweep(Timestamp::now() + DAY * 2).await.unwrap();
    assert_eq!(world.database.number(&theirs).await, 0);
    assert_eq!(world.database.number("SELECT COUNT(*) FROM tallies").await, 2);
}

#[tokio::test]
async fn an_erase_takes_the_persons_own_dm_whole_and_nobody_elses() {
    for (is_noted, has_talked) in [(true, false), (false, true), (false, false)] {
        let world = World::new().await;
        let (aoi, rens) = (world.member("Aoi"), world.member("Ren").in_dm());
        let hers = aoi.in_dm();
        hers.runs("/memory server add text:I keep a quokka").await;
        hers.runs("/persona prompt set text:Praise the quokka.").await;
        if has_talked {
            world.model().will_say("A quokka!");
            hers.says("hello").await;
        }
        rens.runs("/memory server add text:I keep a walrus").await;
        let user = [("user".to_owned(), Value::User(aoi.account.clone()))].into_iter().collect();
        world.dispatcher().run(&rens.caller(), "server user-blacklist add", user, &rens).await;
        rens.runs("/server user-blacklist remove user:aoi").await;
        if !is_noted {
            world.database.execute("DELETE FROM counters WHERE name LIKE 'dm %'").await;
        }

        let eraser = if is_noted || has_talked { &aoi } else { &hers };
        let export = eraser.runs("/personal export").await.file.unwrap().bytes;
        let export = String::from_utf8_lossy(&export);
        assert!(export.contains("I keep a quokka") && !export.contains("walrus"), "{export}");
        assert!(!eraser.presses(&eraser.runs("/personal erase").await.buttons[0]).await.failed);
        assert!(!on_disk(&world, "quokka"));
        assert!(!hers.asks("well?").await.contains("quokka"));
        assert!(rens.asks("well?").await.contains("I keep a walrus"));
    }
}

#[tokio::test]
async fn retention_is_applied_although_the_scrub_and_another_server_fail() {
    let world = World::new().await;
    world.member("Ren").says("@bot hi").await;
    let said =
        world.member("Ren").visiting(world.town.another_server("Elsewhere")).says("@bot hi").await;
    world.database.execute(&format!("UPDATE servers SET settings = '?' WHERE id = {SERVER}")).await;
    world.database.execute("ALTER TABLE counters RENAME TO away").await;
    assert!(world.engine().upkeep().sweep(Timestamp::now() + DAY * 400).await.is_err());
    assert_eq!(world.engine().store().messages(&[said]).await.unwrap(), []);
}

#[tokio::test]
async fn a_server_that_the_operator_has_shut_out_is_not_caught_up_on() {
    let policy = Arc::new(Mutex::new(Policy::default()));
    let current = policy.clone();
    let world = World::with(move |it| it.policy = current.lock().clone()).await;
    let (ren, dm) = (world.member("Ren"), world.member("Ren").in_dm());
    ren.says("@bot hi").await;
    dm.says("hi").await;
    world.stop().await;
    let missed = [ren.says("a quokka").await, dm.says("a walrus").await];
    let (servers, dm_users) = (Some(Vec::new()), Some(vec![ren.account.id]));
    *policy.lock() = Policy { servers, dm_users, ..Policy::default() };
    world.start().await;

    // Servers are caught up on in the order in which they arrive.
    world.notify(Event::Available(SERVER));
    world.notify(Event::Available(dm.at.server));
    let store = world.engine().store().clone();
    world.until(async || !store.messages(&missed[1..]).await.unwrap().is_empty()).await;
    assert_eq!(store.messages(&missed[..1]).await.unwrap(), []);
}
