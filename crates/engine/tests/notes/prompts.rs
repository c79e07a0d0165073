//! What a persona gets of notes and chapters.

use serde_json::json;
use tabane_domain::{Account, Speaker, UserId};
use tabane_testkit::provider::Script;
use tabane_testkit::world::World;

use crate::{DAY, WINDOW, batches, count, let_pass, noted, prompt, scroll, section, world};

#[tokio::test]
async fn a_note_is_found_by_a_cue_that_no_persona_sees() {
    let world = world().await;
    let id = noted(&world, &world.member("Aoi"), "fact! booked a kayak; cues paddling").await;
    let day = id.sent_at().strftime("%F");
    let sent = world.member("Ren").asks("who goes paddling?").await;
    let recalled = section(&sent, "Older");
    assert!(recalled.contains(&format!("[{day}]\n(noted) AOI: BOOKED A KAYAK\n")), "{sent}");
    assert_eq!(section(&world.member("Ren").asks("good morning!").await, "Older"), "");

    world.model().will_call("search_history", json!({"query": "paddling"}));
    world.member("Ren").says("@bot look it up").await;
    assert!(world.model().last_request().tool_results()[0].contains("AOI: BOOKED A KAYAK"));
}

#[tokio::test]
async fn a_note_is_left_out_while_its_source_is_in_the_window() {
    let (world, question) = (world().await, "am I allergic?");
    let aoi = world.member("Aoi");
    aoi.says("lasting! allergic to shrimp").await;
    world.update_notes(aoi.at).await;
    assert!(!prompt(&world, &aoi, question).await.contains("AOI: ALLERGIC"));
    scroll(&world, aoi.at).await;
    let sent = prompt(&world, &aoi, question).await;
    assert_eq!(sent.matches("AOI: ALLERGIC").count(), 1, "{sent}");
}

#[tokio::test]
async fn a_lasting_note_stands_under_its_person_wherever_it_may_be_heard() {
    let world = world().await;
    let id = noted(&world, &world.member("Aoi"), "lasting! allergic to shrimp").await;
    let aoi = world.member("Aoi").visiting(world.town.channel("games"));
    let day = id.sent_at().strftime("%F");
    let expected = format!("- Aoi (@aoi)\n  [{day}] AOI: ALLERGIC TO SHRIMP\n");
    assert!(aoi.asks("hi").await.contains(&expected));
    assert!(!prompt(&world, &world.member("Ren"), "hi").await.contains("AOI: ALLERGIC"));

    world.manager().runs("/capabilities manage personalization enabled:false").await;
    assert!(!section(&aoi.asks("any shrimp?").await, "People").contains("SHRIMP"));
}

#[tokio::test]
async fn of_too_many_lasting_notes_those_that_bear_on_the_turn_are_chosen() {
    let world = world().await;
    let aoi = world.member("Aoi");
    aoi.says("lasting! allergic to shrimp; cues restaurant").await;
    for number in 0..60 {
        aoi.says(&format!("lasting! is fond of the very rare postage stamp number {number}")).await;
    }
    scroll(&world, aoi.at).await;
    world.update_notes(aoi.at).await;
    let idle = prompt(&world, &aoi, "hi").await;
    let people = section(&idle, "People");
    assert!(people.contains("NUMBER 59") && !people.contains("SHRIMP"), "{people}");
    assert!(tabane_prompt::tokens::estimate(people) < 480, "{people}");
    let asked = prompt(&world, &aoi, "which restaurant shall we try?").await;
    assert!(section(&asked, "People").contains("SHRIMP"), "{asked}");
}

#[tokio::test]
async fn hearsay_shows_its_source_stands_under_nobody_and_needs_members_to_teach() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    aoi.says("hello").await;
    noted(&world, &ren, "lasting! hates jazz; about Aoi").await;
    let sent = prompt(&world, &aoi, "do I like jazz?").await;
    assert!(!section(&sent, "People").contains("JAZZ"));
    assert!(sent.contains("AOI: HATES JAZZ (hearsay from Ren, unconfirmed)"), "{sent}");

    world.manager().runs("/server member-permissions teach:false").await;
    assert!(!prompt(&world, &aoi, "do I like jazz?").await.contains("AOI: HATES"));
    noted(&world, &ren, "fact! hates polka; about Aoi").await;
    noted(&world, &ren, "fact! Aoi hates opera; about nobody").await;
    assert_eq!(count(&world, "notes").await, 1);
}

#[tokio::test]
async fn hearsay_does_not_close_what_someone_said_of_themselves() {
    let world = world().await;
    let aoi = world.member("Aoi");
    noted(&world, &aoi, "lasting! allergic to shrimp").await;
    noted(&world, &world.member("Ren"), "lasting! loves shrimp; about Aoi; replaces shrimp").await;
    noted(&world, &world.member("Ren"), "lasting! eats prawns; replaces allergic").await;
    assert!(section(&prompt(&world, &aoi, "hi").await, "People").contains("ALLERGIC TO SHRIMP"));
}

#[tokio::test]
async fn a_character_does_not_follow_its_player() {
    let world = world().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    let (original, text) = ("k: lasting! fears water", "lasting! fears water");
    let id = ren.says(original).await;
    let kit = Account { id: UserId(77), name: "Kit".into(), handle: String::new() };
    ren.sends(text, |it| (it.author, it.speaker) = (kit, Speaker::Webhook)).await;
    world.delete(ren.at, id).await;
    noted(&world, &ren, "fact! Vey guards the bridge; about Vey").await;

    let table = world.town.channel("table");
    let narrator = tabane_prompt::presets::Preset::Narrator.text(tabane_domain::Locale::English);
    manager.visiting(table).runs(&format!("/server channel-prompt text:{narrator}")).await;
    noted(&world, &ren.visiting(table), "lasting! is an elf").await;

    assert_eq!(count(&world, "notes").await, 3);
    assert_eq!(count(&world, "notes WHERE about_id IS NOT NULL").await, 0);
}

#[tokio::test]
async fn a_changed_fact_comes_only_in_its_new_form_even_when_asked_for_in_the_old_words() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    noted(&world, &aoi, "fact! dating Sora; cues romance").await;
    let_pass(&world, DAY * 3);
    noted(&world, &aoi, "fact! single again; replaces dating").await;
    noted(&world, &aoi, "fact! engaged at last; replaces single").await;
    for question in ["any romance?", "who is dating?", "who is single?"] {
        let sent = prompt(&world, &ren, question).await;
        assert!(sent.contains("(noted) AOI: ENGAGED AT LAST"), "{sent}");
        assert!(!sent.contains("AOI: DATING") && !sent.contains("AOI: SINGLE"), "{sent}");
    }
}

#[tokio::test]
async fn an_outdated_message_is_recalled_with_the_note_that_outdates_it() {
    let world = world().await;
    let aoi = world.member("Aoi");
    noted(&world, &aoi, "fact! dating Sora; since the regatta").await;
    noted(&world, &aoi, "fact! single again; replaces dating").await;
    let sent = prompt(&world, &world.member("Ren"), "what came of the regatta?").await;
    let recalled = section(&sent, "Older");
    assert!(
        recalled.contains("since the regatta") && recalled.contains("AOI: SINGLE AGAIN"),
        "{sent}"
    );
}

#[tokio::test]
async fn a_promise_stays_in_the_story_through_a_restart_until_it_is_kept() {
    let world = world().await;
    let aoi = world.member("Aoi");
    noted(&world, &aoi, "open! will bring the ferryman a lantern").await;
    noted(&world, &aoi, "fact! crossed the marsh").await;
    world.restart().await;
    world.manager().runs("/persona create name:Kuro").await;
    aoi.says("Kuro, what do we still owe anyone?").await;
    let sent = world.model().last_request().text();
    let (chapters, threads) = section(&sent, "The story").split_once("Still open:").unwrap();
    assert!(chapters.contains("<CROSSED THE MARSH>") && threads.contains("A LANTERN"), "{sent}");
    assert!(sent.find("## People") < sent.find("## The story"));

    noted(&world, &aoi, "fact! delivered it; replaces lantern").await;
    assert!(!prompt(&world, &aoi, "hi").await.contains("Still open"));
}

#[tokio::test]
async fn older_chapters_are_condensed_so_that_the_story_stays_within_its_tokens() {
    let world = world().await;
    let aoi = world.member("Aoi");
    let mut tx = world.engine().store().write().await.unwrap();
    tx.change_settings(aoi.at.server, |it| it.story_tokens = 200).await.unwrap();
    tx.commit().await.unwrap();
    for number in 1..=14 {
        aoi.says(&format!("fact! e{number}")).await;
        world.update_notes(aoi.at).await;
        let sent = prompt(&world, &aoi, "hi").await;
        let story = section(&sent, "The story");
        assert!(tabane_prompt::tokens::estimate(story) <= 200, "{story}");
        assert!(
            story.contains("<E1>") && story.contains(&format!("TOLD OF <E{number}>")),
            "{story}"
        );
    }
    let condensings = world.model().background().len() - batches(&world).len();
    assert!((1..=4).contains(&condensings), "{condensings}");
}

#[tokio::test]
async fn in_the_cached_layout_the_story_changes_only_when_the_window_steps() {
    let world = world().await;
    let aoi = world.member("Aoi");
    world.manager().runs("/config prompt-layout layout:cached").await;
    let mut tx = world.engine().store().write().await.unwrap();
    tx.change_settings(aoi.at.server, |it| it.story_tokens = 200).await.unwrap();
    tx.commit().await.unwrap();
    let (mut last, mut changes) = (None::<(String, String)>, 0);
    for number in 1..=45 {
        let closing = format!("fact! ended; replaces q{}.", number - 2);
        aoi.says(&if number % 3 == 0 { closing } else { format!("open! q{number}.") }).await;
        aoi.says("@bot hi").await;
        let request = world.model().last_request();
        let story = section(request.json["messages"][0]["content"].as_str().unwrap(), "The story")
            .to_owned();
        let snapshot = world.manager().snapshot("turn:last").await;
        let history = snapshot.split_once("--- user ---").unwrap().1;
        let opening = history.lines().find(|it| it.contains("! ")).unwrap().to_owned();
        if let Some((before, opened)) = last.replace((story.clone(), opening.clone())) {
            assert!(story == before || opening != opened, "{before}\n→\n{story}");
            changes += usize::from(story != before);
        }
        if number % 3 == 0 {
            world.update_notes(aoi.at).await;
        }
    }
    assert!(changes >= 5 && last.unwrap().0.contains("CONDENSED"), "{changes}");
}

#[tokio::test]
async fn with_a_story_no_summary_is_asked_for_and_a_managers_is_not_overwritten() {
    let world = World::with_notes().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    assert!(!ren.asks("hi").await.contains("summary is due"));
    assert!(world.model().only_request().tool_names().contains(&"update_short_term_memory".into()));

    manager.runs("/persona stm edit text:We are in the cellar").await;
    world.model().will(Script::call("update_short_term_memory", json!({"summary": "On the roof"})));
    ren.says("@bot sum up").await;
    assert!(manager.runs("/persona stm view").await.text.contains("cellar"));

    manager.runs("/capabilities manage notes enabled:false").await;
    assert!(ren.visiting(world.town.channel("games")).asks("hi").await.contains("summary is due"));
}

#[tokio::test]
async fn another_channel_without_a_summary_shows_its_latest_chapter() {
    let world = world().await;
    let aoi = world.member("Aoi").visiting(world.town.channel("games"));
    noted(&world, &aoi, "fact! won at chess").await;
    noted(&world, &aoi, "fact! lost at go").await;
    let sent = prompt(&world, &world.member("Ren"), "hi").await;
    let lately = section(&sent, "Short-term");
    assert!(lately.contains("TOLD OF <LOST AT GO>") && !lately.contains("CHESS"), "{sent}");
    world.manager().visiting(aoi.at).runs("/persona stm edit text:Board games").await;
    assert!(!prompt(&world, &world.member("Ren"), "hi").await.contains("LOST AT GO"));
}

#[tokio::test]
async fn whoever_asks_what_they_missed_gets_the_chapters_since_they_last_wrote() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    let mut tx = world.engine().store().write().await.unwrap();
    tx.change_settings(aoi.at.server, |it| it.story_tokens = 0).await.unwrap();
    tx.commit().await.unwrap();
    noted(&world, &aoi, "fact! long ago").await;
    let left = ren.says("bye").await;
    let_pass(&world, DAY);
    noted(&world, &aoi, "fact! the picnic moved").await;
    world.member("Ben").chatters(WINDOW).await;
    ren.says("back!").await;
    for question in ["what did I miss?", "What did I miss today?", "いない間に何かあった？"]
    {
        let sent = prompt(&world, &ren, question).await;
        let story = section(&sent, "The story");
        assert!(
            story.contains("TOLD OF <THE PICNIC MOVED>") && !story.contains("LONG AGO"),
            "{sent}"
        );
    }
    let since = format!("missed here since {}", left.sent_at().strftime("%F %H:%M"));
    assert!(prompt(&world, &ren, "what did I miss?").await.contains(&since));
}

#[tokio::test]
async fn with_the_gate_closed_nothing_is_shown_or_taken_and_nothing_is_lost() {
    let world = world().await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    noted(&world, &aoi, "lasting! allergic to shrimp").await;
    let sent = batches(&world).len();
    manager.runs("/capabilities manage notes enabled:false").await;
    aoi.chatters(3 * WINDOW).await;
    world.finish_notes().await;
    assert!(!aoi.asks("any shrimp?").await.contains("SHRIMP") && batches(&world).len() == sent);
    assert!(
        manager.is_refused("/memory notes update").await.contains("/capabilities manage notes")
    );
    manager.runs("/capabilities manage notes enabled:true").await;
    assert!(aoi.asks("any shrimp?").await.contains("SHRIMP"));
}

#[tokio::test]
async fn an_early_promise_comes_back_from_behind_many_later_plans_when_someone_asks_what_is_open() {
    let world = world().await;
    let aoi = world.member("Aoi");
    noted(&world, &aoi, "open! will bring the ferryman a lantern").await;
    for number in 0..40 {
        aoi.says(&format!("open! means to visit tower {number}")).await;
    }
    world.update_notes(aoi.at).await;
    assert!(!prompt(&world, &aoi, "hi").await.contains("AOI: WILL BRING"));
    for question in ["what do we still owe anyone?", "まだ果たしてない約束ってある？"]
    {
        let sent = prompt(&world, &aoi, question).await;
        assert_eq!(section(&sent, "The story").matches("AOI: WILL BRING").count(), 1, "{sent}");
    }
}

#[tokio::test]
async fn in_the_cached_layout_a_chapter_that_comes_late_waits_for_the_next_step() {
    let world = World::with_notes().await;
    let aoi = world.member("Aoi");
    world.manager().runs("/config prompt-layout layout:cached").await;
    let (mut last, mut changes) = (None::<(String, String)>, 0);
    for number in 1..=45 {
        aoi.says(&format!("open! q{number}.")).await;
        aoi.chatters(3).await;
        let sent = aoi.asks("hi").await;
        let system = world.model().last_request().json["messages"][0]["content"].clone();
        let story = section(system.as_str().unwrap(), "The story").to_owned();
        let opening = sent.lines().find(|it| it.starts_with("Aoi: open!")).unwrap().to_owned();
        if let Some((before, opened)) = last.replace((story.clone(), opening.clone())) {
            assert!(story == before || opening != opened, "{before}\n→\n{story}");
            changes += usize::from(story != before);
        }
        world.finish_notes().await;
    }
    assert!(changes >= 3, "{changes}");
}
