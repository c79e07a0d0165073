//! The commands with which people see, correct, export and forget notes and the story.

use serde_json::{Value, json};
use tabane_domain::Locale;
use tabane_testkit::note_taker;
use tabane_testkit::world::{Actor, World};

use crate::{count, noted, scroll, section, world};

const LIST: &str = "/memory notes list";
const VIEW: &str = "/memory story view";

/// The id in brackets on the first line of a list that holds these words.
pub fn id_of(list: &str, words: &str) -> i64 {
    let line = list.lines().find(|it| it.contains(words)).unwrap_or_else(|| panic!("{list}"));
    line.split(['[', ']']).nth(1).unwrap().parse().unwrap()
}

pub async fn note_id(manager: &Actor<'_>, words: &str) -> i64 {
    id_of(&manager.runs(LIST).await.text, words)
}

#[track_caller]
pub fn check(text: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|it| assert!(text.contains(it), "no `{it}` in:\n{text}"));
    absent.iter().for_each(|it| assert!(!text.contains(it), "`{it}` is in:\n{text}"));
}

/// Aoi of herself, Ren of himself, and Ren of Aoi.
async fn gossip() -> World {
    let world = world().await;
    world.member("Aoi").says("lasting! allergic to shrimp; cues seafood").await;
    world.member("Ren").says("fact! bought a kayak").await;
    noted(&world, &world.member("Ren"), "fact! Aoi snores; about Aoi").await;
    world
}

#[tokio::test]
async fn members_list_the_notes_about_them_and_from_their_words_and_managers_all() {
    let world = gossip().await;
    let (aoi, ren, manager) = (world.member("Aoi"), world.member("Ren"), world.manager());
    let today = world.town.clock.now().strftime("%F").to_string();
    let list = aoi.runs(LIST).await.text;
    let shrimp = format!("SHRIMP ({today} · lasting · said by Aoi)");
    check(&list, &[&shrimp, "fact · hearsay from Ren)"], &["KAYAK", "seafood", "more notes"]);
    check(&ren.runs(LIST).await.text, &["KAYAK", "SNORES"], &["SHRIMP"]);
    check(&ren.runs(&format!("{LIST} about:Aoi")).await.text, &["SNORES"], &["SHRIMP", "KAYAK"]);
    check(
        &ren.runs(&format!("{LIST} search:shrimp")).await.text,
        &["No notes about you"],
        &["SHRIMP"],
    );
    check(&manager.runs(LIST).await.text, &["SHRIMP", "KAYAK", "SNORES"], &[]);
    for options in ["about:Ren", "search:kayaks", "search:kaya"] {
        let list = manager.runs(&format!("{LIST} {options}")).await.text;
        check(&list, &["KAYAK"], &["SHRIMP", "SNORES"]);
    }
    let offered = ren.is_offered("/memory notes remove", "id").await;
    assert_eq!(offered, [format!("[{}] REN: BOUGHT A KAYAK", note_id(&manager, "KAYAK").await)]);
    let shrimp = note_id(&manager, "SHRIMP").await;
    for typed in [shrimp.to_string(), "shrimp".to_owned()] {
        let line = format!("/memory notes edit id:{typed}");
        check(&aoi.is_offered(&line, "id").await.concat(), &["SHRIMP"], &["SNORES"]);
        assert_eq!(ren.is_offered(&line, "id").await, [""; 0]);
    }

    manager.runs("/capabilities manage notes enabled:false").await;
    check(&aoi.runs(LIST).await.text, &["SHRIMP", "`notes` is switched off"], &[]);
}

#[tokio::test]
async fn a_note_that_may_not_be_heard_or_seen_is_answered_like_one_that_does_not_exist() {
    let world = gossip().await;
    let staff = world.manager().visiting(world.town.private_channel("staff"));
    let aoi = world.member("Aoi");
    noted(&world, &aoi.visiting(staff.at), "lasting! cured at last; replaces shrimp").await;
    let (secret, kayak) = (note_id(&staff, "CURED").await, note_id(&staff, "KAYAK").await);
    check(&staff.runs(LIST).await.text, &[&format!("closed: replaced by [{secret}]")], &[]);

    for (actor, id) in [(&aoi, secret), (&world.manager(), secret), (&aoi, kayak)] {
        check(&actor.runs(LIST).await.text, &["SHRIMP"], &["CURED", "closed"]);
        check(&actor.runs(&format!("{LIST} search:cured")).await.text, &[], &["CURED"]);
        assert_eq!(actor.is_offered(&format!("/memory notes edit id:{id}"), "id").await, [""; 0]);
        for verb in ["edit", "remove"] {
            let absent = actor.is_refused(&format!("/memory notes {verb} id:9999")).await;
            let refusal = actor.is_refused(&format!("/memory notes {verb} id:{id}")).await;
            assert_eq!(refusal, absent.replace("9999", &id.to_string()));
        }
    }
    let snores = note_id(&staff, "SNORES").await;
    let refusal =
        world.member("Ren").is_refused(&format!("/memory notes remove id:{snores}")).await;
    check(&refusal, &["not about you", "/personal forget"], &[]);

    let removed = staff.runs(&format!("/memory notes remove id:{secret}")).await.text;
    check(&removed, &["holds again: AOI: ALLERGIC"], &[]);
}

#[tokio::test]
async fn a_long_list_says_that_there_are_more_and_a_search_reaches_the_oldest_of_thousands() {
    let world = gossip().await;
    let manager = world.manager();
    let kayak = note_id(&manager, "KAYAK").await;
    // More copies of one note than a list reads through.
    let copies = format!(
        "WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 2600)
         INSERT INTO notes (id, server_id, channel_id, batch_id, oldest_id, said_at, is_open, body)
         SELECT i, server_id, channel_id, batch_id, oldest_id, said_at, 0,
           replace(body, '{{\"id\":\"{kayak}\"', '{{\"id\":\"' || i || '\"') FROM n, notes WHERE id = {kayak};
         INSERT INTO note_origins (kind, origin_id, note_id)
         SELECT kind, origin_id, id FROM note_origins, notes WHERE note_id = {kayak} AND id >= 100"
    );
    world.database.execute(&copies).await;

    let ren = world.member("Ren");
    let list = ren.runs(LIST).await.text;
    check(&list, &["[2600] REN", "more notes"], &["SNORES"]);
    assert_eq!(list.matches("KAYAK").count(), 25);
    check(&ren.runs(&format!("{LIST} search:snores")).await.text, &["SNORES"], &["more notes"]);
}

#[tokio::test]
async fn a_removed_note_leaves_the_prompt_and_the_log_and_its_chapter_is_named() {
    let world = gossip().await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    check(&aoi.asks("hello").await, &["AOI: ALLERGIC"], &[]);
    let (id, chapter) =
        (note_id(&manager, "SHRIMP").await, id_of(&aoi.runs(VIEW).await.text, "SHRIMP"));

    let answer = aoi.runs(&format!("/memory notes remove id:{id}")).await.text;
    check(
        &answer,
        &["AOI: ALLERGIC", &format!("/memory story edit chapter:{chapter}"), "/personal forget"],
        &[],
    );
    manager.is_refused("/tool prompt snapshot turn:last").await;
    check(&aoi.asks("hello").await, &[], &["AOI: ALLERGIC"]);
}

#[tokio::test]
async fn no_note_is_doubled_or_brought_back_when_edits_push_its_source_into_another_batch() {
    let world = World::with(|it| it.model.context_tokens = Some(4096)).await;
    world.model().takes_notes(note_taker::script);
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    aoi.says("@bot hello").await;
    let mut short = Vec::new();
    for n in 0..8 {
        short.push(aoi.says(&format!("tide {n}")).await);
    }
    aoi.says("fact! booked a kayak").await;
    aoi.says("fact! sold a canoe").await;
    let last = aoi.says("that is all").await;
    world.update_notes(aoi.at).await;
    aoi.runs(&format!("/memory notes remove id:{}", note_id(&manager, "KAYAK").await)).await;

    for id in short {
        aoi.edits(id, &"The tide came in over the salt flats. ".repeat(45)).await;
    }
    world.update_notes(aoi.at).await;
    assert!(count(&world, "chapters WHERE level = 0").await > 2);
    let list = manager.runs(LIST).await.text;
    assert_eq!(["CANOE", "KAYAK"].map(|it| list.matches(it).count()), [1, 0], "{list}");

    aoi.runs(&format!("/memory notes remove id:{}", id_of(&list, "CANOE"))).await;
    aoi.edits(last, "fact! found a raft").await;
    world.update_notes(aoi.at).await;
    check(&manager.runs(LIST).await.text, &["RAFT"], &["CANOE", "KAYAK"]);
}

#[tokio::test]
async fn a_correction_keeps_its_id_and_sources_but_not_its_cues() {
    let world = world().await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    let source = noted(&world, &aoi, "fact! booked a kayak; cues paddling").await;
    let id = note_id(&manager, "KAYAK").await;
    check(&aoi.asks("who goes paddling?").await, &["AOI: BOOKED"], &[]);

    let form = aoi.opens(&format!("/memory notes edit id:{id}")).await;
    assert_eq!(form.fields[0].current, "AOI: BOOKED A KAYAK");
    assert!(
        aoi.submits(&form, &[("text", "Aoi hired a\n**bicycle** [x](y)")])
            .await
            .text
            .contains("may still")
    );
    manager.is_refused("/tool prompt snapshot turn:last").await;
    check(
        &aoi.runs(LIST).await.text,
        &[&format!(r"[{id}] Aoi hired a \*\*bicycle\*\* \[x](y)")],
        &[],
    );
    scroll(&world, world.general()).await;
    let ben = world.member("Ben");
    check(&ben.asks("who goes paddling?").await, &[], &["AOI: BOOKED", "bicycle"]);
    check(&ben.asks("who has a bicycle?").await, &["Aoi hired a"], &[]);
    check(
        &aoi.is_refused(&format!("/memory notes edit id:{id} text:...")).await,
        &["notes remove"],
        &[],
    );

    world.delete(world.general(), source).await;
    check(&aoi.runs(LIST).await.text, &[], &["bicycle"]);
}

#[tokio::test]
async fn a_correction_concerns_those_it_names_unless_they_are_hidden() {
    let world = gossip().await;
    let (manager, kai) = (world.manager(), world.member("Kai"));
    kai.says("hello").await;
    kai.runs("/personal privacy hidden:true").await;
    let id = note_id(&manager, "KAYAK").await;
    let text = format!("Ren, Aoi, Kai and <@{}> share a canoe", kai.account.id);
    manager.runs(&format!("/memory notes edit id:{id} text:{text}")).await;
    check(&world.member("Aoi").runs(LIST).await.text, &["canoe"], &[]);
    check(&kai.runs(LIST).await.text, &[], &["canoe"]);

    manager.runs(&format!("/memory notes edit id:{id} text:Ren has a canoe")).await;
    check(&world.member("Aoi").runs(LIST).await.text, &[], &["canoe"]);
}

#[tokio::test]
async fn a_members_correction_passes_for_nobody_elses_words() {
    let world = gossip().await;
    let (aoi, ren, manager) = (world.member("Aoi"), world.member("Ren"), world.manager());
    let snores = note_id(&manager, "SNORES").await;
    aoi.runs(&format!("/memory notes edit id:{snores} text:Aoi sleeps quietly")).await;
    check(&aoi.runs(LIST).await.text, &["quietly"], &["Ren"]);

    noted(&world, &aoi, "lasting! is fond of Ren").await;
    let edit = format!("/memory notes edit id:{} text:Aoi steals", note_id(&manager, "FOND").await);
    manager.runs("/server member-permissions teach:false").await;
    check(&ren.is_refused(&edit).await, &["may not teach"], &[]);
    manager.runs("/server member-permissions teach:true").await;
    manager.runs("/server user-blacklist add user:Ren").await;
    check(&ren.is_refused(&edit).await, &["not answering you"], &[]);
    manager.runs("/server user-blacklist remove user:Ren").await;
    ren.runs(&edit).await;
    check(&aoi.runs(&format!("{LIST} search:steals")).await.text, &["hearsay from Ren"], &[]);
    ren.runs("/personal privacy hidden:true").await;
    check(&aoi.runs(LIST).await.text, &["SHRIMP"], &["steals"]);
}

#[tokio::test]
async fn the_story_shows_chapters_and_open_threads_as_far_as_personas_may_read_them() {
    let world = world().await;
    let (aoi, ren, manager) = (world.member("Aoi"), world.member("Ren"), world.manager());
    check(&aoi.runs(VIEW).await.text, &["no chapter yet", "/memory notes update"], &[]);
    noted(&world, &aoi, "open! owes fifty gold").await;
    noted(&world, &ren, "open! will bring cake").await;
    let story = aoi.runs(VIEW).await.text;
    let today = world.town.clock.now().strftime("] **%F** TOLD OF").to_string();
    check(&story, &[&today, "Still open:", "AOI: OWES", "REN: WILL BRING"], &[]);
    check(&aoi.visiting(world.town.channel("games")).runs(VIEW).await.text, &[], &["GOLD"]);

    noted(&world, &aoi, "fact! paid up; replaces gold").await;
    check(&aoi.runs(VIEW).await.text, &["PAID UP", "REN: WILL"], &["AOI: OWES"]);
    manager.runs("/server user-blacklist add user:Ren").await;
    check(&aoi.runs(VIEW).await.text, &["PAID UP"], &["CAKE"]);
    manager.runs("/config story tokens:0").await;
    check(&aoi.runs(VIEW).await.text, &["PAID UP", "/config story"], &[]);
    let first = id_of(&story, "GOLD");
    manager.runs("/tool refresh").await;
    check(&aoi.runs(VIEW).await.text, &["no chapter yet"], &["GOLD"]);
    check(&aoi.runs(LIST).await.text, &[], &["GOLD"]);
    manager.is_refused(&format!("/memory story edit chapter:{first}")).await;

    world.town.hide_past(world.general());
    for line in [VIEW, LIST, "/memory story edit", "/tool catch-up"] {
        check(&manager.is_refused(line).await, &["Read Message History"], &[]);
    }
}

#[tokio::test]
async fn a_managers_edit_goes_to_the_chapter_whose_form_was_opened_and_lasts_as_its_messages_do() {
    let world = world().await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    check(&manager.is_refused("/memory story edit").await, &["/memory notes update"], &[]);
    let source = noted(&world, &aoi, "fact! found a cave").await;
    aoi.is_refused("/memory story edit text:mine").await;
    let form = manager.opens("/memory story edit").await;
    check(&form.fields[0].current, &["<FOUND A CAVE>"], &[]);
    noted(&world, &aoi, "fact! lit a torch").await;
    aoi.asks("hello").await;

    let answer = manager.submits(&form, &[("text", "They found a grotto.")]).await;
    check(&answer.text, &["goes if one of that chapter's messages is deleted"], &[]);
    manager.is_refused("/tool prompt snapshot turn:last").await;
    check(&aoi.asks("hello").await, &["a grotto", "<LIT A TORCH>"], &["<FOUND A CAVE>"]);
    let offered = manager.is_offered("/memory story edit chapter:grotto", "chapter").await;
    let id = id_of(&offered.concat(), "grotto");
    let elsewhere = manager.visiting(world.town.channel("games"));
    check(
        &elsewhere.is_refused(&format!("/memory story edit chapter:{id}")).await,
        &["no chapter"],
        &[],
    );

    world.delete(world.general(), source).await;
    check(&aoi.runs(VIEW).await.text, &["TORCH"], &["grotto"]);
}

/// Enough chapters to be too many for 100 tokens.
pub async fn long_story(world: &World) {
    for place in ["cave", "tower", "swamp", "harbour", "desert", "palace"] {
        noted(world, &world.member("Aoi"), &format!("fact! went all the way to the {place}")).await;
    }
}

#[tokio::test]
async fn lowering_the_storys_tokens_has_it_condensed() {
    let world = world().await;
    let manager = world.manager();
    check(&manager.runs("/capabilities list").await.text, &["story: 800 (`/config story`)"], &[]);
    long_story(&world).await;
    world.finish_notes().await;
    check(&manager.runs(VIEW).await.text, &["CAVE"], &["CONDENSED"]);

    check(&manager.is_refused("/config story tokens:8001").await, &["from 0 to"], &[]);
    manager.runs("/config story tokens:100").await;
    world.finish_notes().await;
    check(&manager.runs(VIEW).await.text, &["CONDENSED"], &[]);
    check(&manager.runs("/capabilities list").await.text, &["story: 100"], &[]);
}

#[tokio::test]
async fn switching_self_teaching_says_when_notes_follow() {
    let world = world().await;
    let manager = world.manager();
    let switch =
        async |line: &str| manager.runs(&format!("/capabilities manage {line}")).await.text;
    check(&switch("selfteaching enabled:false").await, &["`notes` off too"], &[]);
    check(&manager.runs("/config story tokens:500").await.text, &["`notes` is switched off"], &[]);
    check(&switch("selfteaching enabled:true").await, &["`notes` on too"], &[]);
    check(&switch("notes enabled:true").await, &[], &["too"]);
    check(&switch("selfteaching enabled:false").await, &[], &["`notes`"]);
}

#[tokio::test]
async fn catching_up_tells_what_followed_ones_last_message_as_plain_text() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    ren.says("an old remark").await;
    let left = aoi.says("good night").await;
    check(&aoi.runs("/tool catch-up").await.text, &["missed nothing"], &[]);
    ren.says("the picnic moved to Sunday").await;

    world.model().will_say("- @everyone <@5> [see](https://example.com)\n# Sunday");
    let posts = world.town.posts(world.general()).len();
    let answer = aoi.runs("/tool catch-up").await.text;
    let time = format!("<t:{}:f>", left.sent_at().as_second());
    check(
        &answer,
        &[&time, "\n- \\@everyone \\<\\@5> \\[see](https://example.com)\n\\# Sunday"],
        &[],
    );
    check(&world.model().last_request().text(), &["picnic moved"], &["old remark"]);
    assert_eq!(world.town.posts(world.general()).len(), posts);

    for since in ["3 hours", "昨日", "9999 weeks"] {
        aoi.runs(&format!("/tool catch-up since:{since}")).await;
        check(&world.model().last_request().text(), &["old remark"], &[]);
    }
}

#[tokio::test]
async fn catching_up_refuses_a_bad_time_for_free_and_honours_the_limits_on_calls() {
    let world = world().await;
    let (mut aoi, manager) = (world.member("Aoi"), world.manager());
    aoi.says("good night").await;
    world.member("Ren").says("news").await;
    manager.runs("/server cooldown seconds:600").await;
    let calls = world.model().requests().len();
    check(
        &aoi.is_refused("/tool catch-up since:whenever").await,
        &["cannot be read", "`yesterday`"],
        &[],
    );
    for since in ["2099-01-01", "tomorrow", "in 3 hours", "3時間後", "next monday"] {
        let refusal = aoi.is_refused(&format!("/tool catch-up since:{since}")).await;
        check(&refusal, &["in the future", "`yesterday`"], &[]);
    }
    aoi.runs("/tool catch-up").await;
    check(&aoi.is_refused("/tool catch-up").await, &["cooldown"], &[]);
    manager.runs("/server access mode:managers").await;
    check(&aoi.is_refused("/tool catch-up").await, &["only some roles"], &[]);
    manager.runs("/server user-blacklist add user:Aoi kind:mute").await;
    check(&aoi.is_refused("/tool catch-up").await, &["not answering you"], &[]);
    aoi.locale = Locale::Japanese;
    check(&aoi.is_refused("/tool catch-up since:いつか").await, &["`昨日`"], &[]);
    assert_eq!(world.model().requests().len(), calls + 1);
}

#[tokio::test]
async fn an_export_holds_the_notes_that_rest_on_nobody_elses_words() {
    let world = gossip().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    let staff = world.town.private_channel("staff");
    let source = noted(&world, &aoi.visiting(staff), "fact! got a raise").await;
    noted(&world, &ren.visiting(staff), "open! plans a surprise; about nobody").await;
    noted(&world, &aoi.visiting(staff), "fact! it is off; about nobody; replaces surprise").await;

    let answer = aoi.runs("/personal export").await;
    check(&answer.text, &["from your words: 2", "other people's words as well (1)"], &[]);
    let export: Value = serde_json::from_slice(&answer.file.unwrap().bytes).unwrap();
    let texts: Vec<_> = export["notes"].as_array().unwrap().iter().map(|it| &it["text"]).collect();
    assert_eq!(texts, ["AOI: ALLERGIC TO SHRIMP", "AOI: GOT A RAISE"]);
    assert_eq!((&export["version"], &export["notes"][1]["sources"]), (&json!(1), &json!([source])));
}

#[tokio::test]
async fn forgetting_takes_out_matching_notes_about_one_and_chapters_of_ones_words() {
    let world = gossip().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    let staff = ren.visiting(world.town.private_channel("staff"));
    aoi.visiting(staff.at).says("hello").await;
    noted(&world, &staff, "fact! snores at work; about Aoi").await;
    noted(&world, &ren, "fact! snores on boats").await;

    let question = aoi.runs("/personal forget text:snores").await;
    check(&question.text, &["Note", "AOI: AOI SNORES", "All of chapter"], &["WORK", "BOATS"]);
    check(&aoi.presses(&question.buttons[0]).await.text, &["Forgotten: 2"], &[]);
    world.update_notes(world.general()).await;
    let prompt = aoi.asks("who snores?").await;
    check(&prompt, &["AOI: ALLERGIC", "<SNORES ON BOATS>"], &["AOI SNORES"]);
    check(section(&prompt, "The story"), &["BOATS"], &["SHRIMP"]);
    check(&aoi.visiting(staff.at).runs(LIST).await.text, &["AT WORK"], &["AOI SNORES"]);
}

#[tokio::test]
async fn forgetting_reaches_condensed_chapters_and_the_rest_of_a_batch_is_told_again() {
    let world = world().await;
    let aoi = world.member("Aoi");
    aoi.says("fact! has a secret diary").await;
    long_story(&world).await;
    world.manager().runs("/config story tokens:100").await;
    world.finish_notes().await;
    check(&aoi.runs(VIEW).await.text, &["CONDENSED", "DIARY"], &[]);

    let question = aoi.runs("/personal forget text:diary").await;
    aoi.presses(&question.buttons[0]).await;
    world.finish_notes().await;
    check(&aoi.runs(VIEW).await.text, &["CAVE"], &["DIARY"]);
    check(&world.database.data().await.concat(), &["CAVE"], &["DIARY"]);
}
