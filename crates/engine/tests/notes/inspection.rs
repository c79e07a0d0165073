//! Notes and chapters in a snapshot, in "why" and in the inspector.

use tabane_testkit::world::{Actor, World};

use crate::commands::{check, id_of, long_story, note_id};
use crate::{noted, scroll, world};

/// What "why" says of the first finding of a kind, such as `Note`.
async fn why(manager: &Actor<'_>, kind: &str, options: &str) -> String {
    let answer = manager.runs(&format!("/tool prompt why text:{options}")).await.text;
    let finding = answer.split("\n- ").find(|it| it.starts_with(kind));
    finding.unwrap_or_else(|| panic!("no {kind} in:\n{answer}")).to_owned()
}

async fn world_in(layout: &str) -> World {
    let world = world().await;
    world.manager().runs(&format!("/config prompt-layout layout:{layout}")).await;
    world
}

#[tokio::test]
async fn a_snapshot_shows_source_messages_that_are_neither_sent_nor_stored_again() {
    let world = world_in("classic").await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    noted(&world, &aoi, "lasting! allergic to shrimp; said in passing").await;
    let copies = async || world.database.data().await.concat().matches("said in passing").count();
    let before = copies().await;
    check(&aoi.asks("hello").await, &["AOI: ALLERGIC"], &["said in passing"]);

    let note = format!("Note {} in participants (messages: 1)", note_id(&manager, "SHRIMP").await);
    for turn in ["next", "last"] {
        let snapshot = manager.snapshot(&format!("turn:{turn}")).await;
        let source = "#general] Aoi: lasting! allergic to shrimp; said in passing";
        check(&snapshot, &[&note, source, "in story (messages: ", "Ben: blah 20"], &[]);
    }
    assert_eq!(world.last_snapshot().await, world.model().last_request().raw);
    assert_eq!(copies().await, before);
    check(&manager.runs("/tool estimate cost").await.text, &["\nstory "], &[]);
}

#[tokio::test]
async fn the_inspector_shows_a_logged_turns_sources_only_while_they_may_be_heard() {
    let world = world_in("classic").await;
    let (aoi, games) = (world.member("Aoi"), world.town.channel("games"));
    noted(&world, &aoi.visiting(games), "lasting! allergic to shrimp; said in passing").await;
    aoi.asks("hello").await;
    let engine = world.engine();
    let turn = engine.inspector().browsable_turns(world.general()).await.unwrap()[0].entry.id;
    let shown = async || {
        let inspection = engine
            .inspector()
            .inspect_logged(world.general(), turn, Default::default())
            .await
            .unwrap();
        serde_json::to_string(&(inspection.bases, inspection.edits)).unwrap()
    };
    check(&shown().await, &["said in passing", "games", "memory notes edit"], &[]);

    world.town.private_channel("games");
    check(&shown().await, &[], &["said in passing"]);
}

#[tokio::test]
async fn why_names_the_block_and_the_sources_of_what_is_sent_and_then_what_bars_it() {
    let world = world_in("classic").await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    noted(&world, &aoi, "lasting! allergic to shrimp").await;
    check(&why(&manager, "Note", "shrimp").await, &["neither wrote nor is named"], &[]);
    aoi.says("back again").await;
    let sent = why(&manager, "Note", "shrimp").await;
    check(&sent, &["✅", "`participants`", "From Aoi", "lasting! allergic"], &[]);
    check(&why(&manager, "Chapter", "shrimp").await, &["✅", "`story`", "messages in all"], &[]);

    manager.runs("/capabilities manage personalization enabled:false").await;
    check(&why(&manager, "Note", "shrimp").await, &["Personalization is switched off"], &[]);
    manager.runs("/config story tokens:0").await;
    check(&why(&manager, "Chapter", "shrimp").await, &["0 tokens"], &[]);
    for (line, cause) in [
        ("/tool refresh", "Cut by a refresh"),
        ("/capabilities manage notes enabled:false", "/capabilities manage notes"),
    ] {
        manager.runs(line).await;
        for kind in ["Note", "Chapter"] {
            check(&why(&manager, kind, "shrimp").await, &[cause], &["✅", "From Aoi"]);
        }
    }
}

#[tokio::test]
async fn why_follows_a_note_from_the_window_through_recall_to_its_replacement() {
    let world = world_in("classic").await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    aoi.says("fact! booked a kayak for the long weekend on the northern lake").await;
    world.update_notes(world.general()).await;
    check(&why(&manager, "Note", "kayak").await, &["is in the window"], &[]);
    scroll(&world, world.general()).await;
    check(&why(&manager, "Note", "kayak").await, &["ranked too low"], &[]);
    let asked = "kayak message:who booked a kayak?";
    check(&why(&manager, "Note", asked).await, &["✅", "`recall`"], &[]);
    manager.runs("/config recall tokens:10").await;
    check(&why(&manager, "Note", asked).await, &["Over the share", "/config recall"], &[]);
    manager.runs("/config recall tokens:0").await;
    check(&why(&manager, "Note", asked).await, &["recall, which is switched off"], &[]);

    noted(&world, &aoi, "fact! cancelled it; replaces kayak").await;
    let newer = format!("newer note {}", note_id(&manager, "CANCELLED").await);
    check(&why(&manager, "Note", asked).await, &[&newer, "CANCELLED"], &[]);
}

#[tokio::test]
async fn why_tells_what_keeps_hearsay_out() {
    let world = world_in("classic").await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    aoi.says("hello").await;
    noted(&world, &world.member("Ren"), "lasting! snores; about Aoi").await;
    aoi.says("back again").await;
    check(&why(&manager, "Note", "snores").await, &["hearsay, which never stands"], &[]);
    manager.runs("/server member-permissions teach:false").await;
    check(&why(&manager, "Note", "snores").await, &["while members may not teach"], &[]);
    manager.runs("/server user-blacklist add user:Ren").await;
    check(&why(&manager, "Note", "snores").await, &["is blocked"], &[]);
}

#[tokio::test]
async fn why_tells_of_a_chapter_that_is_over_the_share_and_then_condensed() {
    let world = world_in("classic").await;
    let manager = world.manager();
    long_story(&world).await;
    let first = id_of(&manager.runs("/memory story view").await.text, "CAVE");
    let first = format!("Chapter {first},");
    // With no job left to hurry, the story stays too long until a manager asks.
    world.finish_notes().await;
    world.database.execute("DELETE FROM jobs").await;
    manager.runs("/config story tokens:100").await;
    check(&why(&manager, &first, "cave").await, &["Over the share", "/config story"], &[]);

    world.update_notes(world.general()).await;
    let condensed = id_of(&manager.runs("/memory story view").await.text, "CAVE");
    check(
        &why(&manager, &first, "cave").await,
        &[&format!("Condensed into chapter {condensed}")],
        &[],
    );
}

#[tokio::test]
async fn why_tells_what_the_cached_layout_holds_back_until_the_window_steps() {
    let world = world_in("cached").await;
    let manager = world.manager();
    world.member("Aoi").says("open! lent fifty gold").await;
    world.update_notes(world.general()).await;
    for kind in ["Note", "Chapter"] {
        check(&why(&manager, kind, "fifty gold").await, &["Held back"], &[]);
    }
    scroll(&world, world.general()).await;
    for kind in ["Note", "Chapter"] {
        check(&why(&manager, kind, "fifty gold").await, &["✅", "`story`"], &[]);
    }
}

#[tokio::test]
async fn why_never_confirms_what_a_private_channel_holds() {
    let world = world_in("classic").await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    noted(&world, &aoi, "fact! booked a kayak").await;
    let staff = aoi.visiting(world.town.private_channel("staff"));
    noted(&world, &staff, "fact! is bankrupt; replaces kayak").await;
    let ask = async |text: &str| manager.runs(&format!("/tool prompt why text:{text}")).await.text;
    assert_eq!(ask("bankrupt").await, ask("zeppelin").await);
    check(&ask("kayak").await, &["Note"], &["Replaced", "BANKRUPT"]);
    check(&why(&manager.visiting(staff.at), "Note", "AOI: BOOKED").await, &["Replaced"], &[]);

    let games = manager.visiting(world.town.channel("games"));
    check(&why(&games, "Chapter", "kayak").await, &["✅", "`short_term`"], &[]);
    noted(&world, &aoi, "fact! packed a tent").await;
    check(&why(&games, "Chapter", "kayak").await, &["told only in its own"], &[]);
    manager.runs("/server channel mode:isolated").await;
    for kind in ["A note", "A chapter"] {
        check(&why(&games, kind, "kayak").await, &["another channel's"], &["KAYAK"]);
    }
}
