//! Whatever takes a message out of prompts takes its notes and chapters out too.

use parking_lot::Mutex;
use tabane_domain::{MessageId, Speaker};
use tabane_testkit::note_taker::{self, lines};
use tabane_testkit::provider::Gate;
use tabane_testkit::world::{Actor, World};

use crate::{DAY, batches, count, let_pass, noted, prompt, scroll, section, world};

const SECRET: &str = "lasting! keeps a quokka; cues marsupial";
const WAYS: [&str; 10] =
    ["delete", "edit", "add to", "forget", "hide", "erase", "block", "refresh", "off", "retention"];

async fn confirms(person: &Actor<'_>, line: &str) {
    assert!(!person.presses(&person.runs(line).await.buttons[0]).await.failed);
}

async fn withdraw(world: &World, way: &str, id: MessageId) {
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    match way {
        "delete" => world.delete(aoi.at, id).await,
        "edit" => aoi.edits(id, "never mind").await,
        "add to" => aoi.edits(id, &format!("only joking: {SECRET}")).await,
        "forget" => confirms(&aoi, "/personal forget text:marsupial").await,
        "hide" => drop(aoi.runs("/personal privacy hidden:true").await),
        "erase" => confirms(&aoi, "/personal erase").await,
        "block" => drop(manager.runs("/server user-blacklist add user:aoi").await),
        "refresh" => drop(manager.runs("/tool refresh").await),
        "off" => drop(manager.runs("/server channel mode:off").await),
        _ => {
            manager.runs("/server retention days:1").await;
            let_pass(world, DAY * 2);
        }
    }
}

/// Whether a note or chapter tells the secret, in this channel or another.
async fn is_told(world: &World) -> bool {
    let ren = world.member("Ren");
    let mut all =
        prompt(world, &ren.visiting(world.town.channel("games")), "has Aoi a quokka?").await;
    if world.engine().context(ren.at).await.unwrap().is_on() {
        all += &prompt(world, &ren, "has Aoi a quokka?").await;
    }
    all.contains("QUOKKA")
}

#[tokio::test]
async fn each_way_of_taking_words_back_takes_their_notes_out_of_the_next_prompt() {
    for way in WAYS {
        let world = world().await;
        let id = noted(&world, &world.member("Aoi"), SECRET).await;
        assert!(is_told(&world).await);
        // Nothing is written again meanwhile.
        world.model().takes_notes(|request| note_taker::script(request).held_by(&Gate::new()));
        withdraw(&world, way, id).await;
        assert!(!is_told(&world).await, "{way}");
    }
}

#[tokio::test]
async fn so_does_each_while_the_job_is_in_flight() {
    for way in WAYS {
        let (world, gate) = (world().await, Gate::new());
        let (aoi, held, engine) = (world.member("Aoi"), gate.clone(), world.engine());
        world.model().takes_notes(move |request| note_taker::script(request).held_by(&held));
        let id = aoi.says(SECRET).await;
        scroll(&world, aoi.at).await;
        engine.note_taker().ask(&engine.context(aoi.at).await.unwrap()).await.unwrap();
        gate.reached().await;
        withdraw(&world, way, id).await;
        gate.release();
        world.finish_notes().await;
        assert!(!is_told(&world).await, "{way}");
        assert!(
            batches(&world)[1..].iter().all(|it| !it.contains(&format!("Aoi: {SECRET}"))),
            "{way}"
        );
    }
}

#[tokio::test]
async fn a_deletion_while_the_bot_was_away_is_noticed_before_the_note_is_used() {
    let world = world().await;
    let aoi = world.member("Aoi");
    let id = noted(&world, &aoi, SECRET).await;
    world.stop().await;
    world.town.remove(aoi.at, id);
    world.start().await;
    assert!(!aoi.visiting(world.town.channel("games")).asks("hi").await.contains("QUOKKA"));
}

#[tokio::test]
async fn what_is_left_of_a_batch_is_noted_again_but_only_once_a_day() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    let ids = [aoi.says("fact! one").await, aoi.says("fact! two").await];
    noted(&world, &aoi, "fact! three").await;
    let story = async || section(&prompt(&world, &ren, "hi").await, "The story").to_owned();

    world.delete(aoi.at, ids[0]).await;
    world.finish_notes().await;
    assert!(story().await.ends_with("TOLD OF <TWO> <THREE>"));
    assert_eq!((batches(&world).len(), count(&world, "notes").await), (2, 2));

    world.delete(aoi.at, ids[1]).await;
    world.finish_notes().await;
    assert_eq!(
        (batches(&world).len(), count(&world, "notes").await, story().await),
        (2, 1, "".into())
    );
    let_pass(&world, DAY / 2);
    ren.says("@bot hi").await;
    let_pass(&world, DAY * 3 / 4);
    world.finish_notes().await;
    assert!(story().await.ends_with("TOLD OF <THREE>"));
}

#[tokio::test]
async fn a_links_preview_takes_nothing_out() {
    let world = world().await;
    let aoi = world.member("Aoi");
    let id = noted(&world, &aoi, SECRET).await;
    let mut previewed = world.town.message(aoi.at, id).unwrap();
    previewed.embeds.push("A page".into());
    world.notify(tabane_engine::Event::Edited(aoi.at.server, previewed));
    world.idle(aoi.at).await;
    world.finish_notes().await;
    assert!(is_told(&world).await && batches(&world).len() == 1);
}

#[tokio::test]
async fn a_condensed_chapter_is_rebuilt_from_its_parts_and_retention_has_nothing_noted_again() {
    let world = world().await;
    let aoi = world.member("Aoi");
    let mut tx = world.engine().store().write().await.unwrap();
    tx.change_settings(aoi.at.server, |it| it.story_tokens = 200).await.unwrap();
    tx.commit().await.unwrap();
    let mut ids = Vec::new();
    for number in 1..=14 {
        ids.push(aoi.says(&format!("fact! e{number}")).await);
        let_pass(&world, DAY);
        aoi.says("@bot and so on").await;
        world.update_notes(aoi.at).await;
    }
    let story = async || section(&prompt(&world, &aoi, "hi").await, "The story").to_owned();
    assert!(story().await.contains("CONDENSED <E1> <E2> <E3> <E4>"));
    world.delete(aoi.at, ids[2]).await;
    assert!(!story().await.contains("<E3>"));
    world.finish_notes().await;
    assert!(story().await.contains("CONDENSED <E1> <E2> <E4>"), "{}", story().await);

    // A chapter that is written again takes its old place, although the others were condensed meanwhile.
    aoi.edits(
        world.engine().store().messages_before(aoi.at.channel, ids[3], 2).await.unwrap()[0].id,
        "fact! e3",
    )
    .await;
    world.finish_notes().await;
    world.update_notes(aoi.at).await;
    let told = story().await;
    assert!(["<E2>", "<E3>", "<E4>"].map(|it| told.find(it).unwrap()).is_sorted(), "{told}");

    let sent = batches(&world).len();
    world.manager().runs("/server retention days:12").await;
    let_pass(&world, DAY / 2);
    world.engine().upkeep().sweep(world.town.clock.now()).await.unwrap();
    world.finish_notes().await;
    assert!(story().await.contains("<E4>"), "{}", story().await);
    assert_eq!(batches(&world).len(), sent);
    assert_eq!(count(&world, "chapters WHERE text LIKE '%<E1>%' OR text LIKE '%<E2>%'").await, 0);
}

#[tokio::test]
async fn a_refresh_that_is_undone_brings_them_back_and_one_that_stands_keeps_them_from_the_note_taker()
 {
    let world = world().await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    noted(&world, &aoi, SECRET).await;
    aoi.says("an unnoted wombat").await;
    manager.runs("/tool refresh").await;
    let marker = world.town.posts(aoi.at).last().unwrap().0;
    noted(&world, &aoi, "fact! another quokka").await;
    let request = batches(&world).pop().unwrap();
    assert!(!request.contains("KEEPS A QUOKKA") && !request.contains("wombat"));
    world.delete(aoi.at, marker).await;
    let sent = prompt(&world, &aoi, "hi").await;
    assert!(sent.contains("AOI: KEEPS A QUOKKA") && sent.contains("<KEEPS A QUOKKA>"), "{sent}");
}

#[tokio::test]
async fn a_replacement_goes_with_the_source_of_either_note() {
    for (deleted, expected) in [(0, "LIVES IN OSLO"), (1, "LIVES IN KOBE")] {
        let world = world().await;
        let aoi = world.member("Aoi");
        let old = noted(&world, &aoi, "lasting! lives in Kobe").await;
        let new = noted(&world, &aoi, "lasting! lives in Oslo; replaces kobe").await;
        let gate = Gate::new();
        let held = gate.clone();
        world.model().takes_notes(move |request| note_taker::script(request).held_by(&held));
        world.delete(aoi.at, [old, new][deleted]).await;
        assert!(!section(&prompt(&world, &aoi, "hi").await, "People").contains("OSLO"));
        gate.release();
        world.finish_notes().await;
        let sent = prompt(&world, &aoi, "hi").await;
        let people = section(&sent, "People");
        assert!(people.contains(expected) && people.matches("LIVES").count() == 1, "{people}");
    }
}

#[tokio::test]
async fn a_logged_request_goes_with_any_message_of_a_chapter_in_it() {
    let world = world().await;
    let (aoi, manager) = (world.member("Aoi"), world.manager());
    let idle = aoi.says("nothing to note").await;
    noted(&world, &aoi, "fact! something").await;
    assert!(!manager.asks("hi").await.contains("nothing to note"));
    manager.snapshot("turn:last").await;
    world.delete(aoi.at, idle).await;
    manager.is_refused("/tool prompt snapshot turn:last").await;
}

#[tokio::test]
async fn a_hidden_person_is_in_no_batch_and_no_note_is_kept_about_them() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    aoi.says("hello").await;
    noted(&world, &ren, "fact! plays the oboe; about Aoi").await;
    aoi.runs("/personal privacy hidden:true").await;
    assert_eq!(count(&world, "notes").await, 0);

    world.model().will_say("fact! so you keep a quokka");
    aoi.says("@bot I keep a quokka").await;
    ren.says("fact! Aoi sings; about nobody").await;
    noted(&world, &ren, "lasting! is tall; about Aoi").await;
    assert_eq!(count(&world, "notes").await, 0);
    let later = &batches(&world)[1..];
    assert!(later.iter().flat_map(lines).all(|it| it.name != "Aoi" && !it.text.contains("quokka")));
}

#[tokio::test]
async fn after_an_erase_no_byte_of_the_data_directory_holds_a_note_a_cue_or_a_chapter_of_theirs() {
    let on_disk = |world: &World, word: &str| {
        let files = std::fs::read_dir(world.database.path("")).unwrap();
        let mut contents = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
        contents
            .any(|all| all.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes())))
    };
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    let mut tx = world.engine().store().write().await.unwrap();
    tx.change_settings(aoi.at.server, |it| it.story_tokens = 100).await.unwrap();
    tx.commit().await.unwrap();
    noted(&world, &aoi, SECRET).await;
    noted(&world, &aoi.in_dm(), "open! will wash the quokka").await;
    noted(&world, &ren, "fact! plays the oboe; about Aoi").await;
    for number in 0..4 {
        noted(&world, &ren, &format!("fact! walrus {number}")).await;
    }
    assert!(ren.asks("what of Aoi?").await.contains("CONDENSED <KEEPS A QUOKKA>"));
    assert_eq!(on_disk(&world, "marsupi"), world.database.is_sqlite());

    confirms(&aoi, "/personal erase").await;
    world.finish_notes().await;
    assert!(
        !on_disk(&world, "quokka") && !on_disk(&world, "marsupi") && !on_disk(&world, "AOI: PLAYS")
    );
    assert!(ren.asks("and the walrus?").await.contains("REN: WALRUS 0"));
}

#[tokio::test]
async fn a_backup_holds_the_notes_and_a_restore_indexes_them() {
    let world = world().await;
    noted(&world, &world.member("Aoi"), "fact! booked a kayak; cues paddling").await;
    world.stop().await;
    let (store, file) = (world.database.open().await, world.database.path("backup"));
    store.backup(&file).await.unwrap();
    store.restore(&file, tabane_store::backup::ExistingData::Overwrite).await.unwrap();
    world.start().await;
    let sent = world.member("Ren").asks("who goes paddling?").await;
    assert!(
        sent.contains("(noted) AOI: BOOKED A KAYAK") && sent.contains("TOLD OF <BOOKED"),
        "{sent}"
    );
}

#[tokio::test]
async fn a_message_that_keeps_changing_is_not_paid_for_without_end() {
    for (speaker, requests, chapters) in [(Speaker::Bot, 1, 1), (Speaker::Member, 3, 0)] {
        let world = world().await;
        let (aoi, engine) = (world.member("Aoi"), world.engine());
        let id =
            aoi.sends("score", |it| (it.speaker, it.embeds) = (speaker, vec!["0".into()])).await;
        let gates: Vec<_> = (0..requests).map(|_| Gate::new()).collect();
        let waiting = Mutex::new(gates.clone().into_iter());
        world.model().takes_notes(move |it| {
            note_taker::script(it).held_by(&waiting.lock().next().unwrap_or_default())
        });
        engine.note_taker().ask(&engine.context(aoi.at).await.unwrap()).await.unwrap();
        for (gate, score) in gates.iter().zip(1..) {
            gate.reached().await;
            aoi.edits(id, &format!("score {score}")).await;
            gate.release();
        }
        world.finish_notes().await;
        assert_eq!((batches(&world).len(), count(&world, "chapters").await), (requests, chapters));
    }
}

#[tokio::test]
async fn a_members_correction_goes_with_a_block_on_them() {
    let world = world().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    ren.says("hello").await;
    noted(&world, &aoi, "fact! plays the oboe; about Ren").await;
    ren.runs("/memory notes edit id:1 text:Ren plays the BASSOON").await;
    assert!(prompt(&world, &aoi, "who plays the bassoon?").await.contains("BASSOON"));
    world.manager().runs("/server user-blacklist add user:ren").await;
    assert!(!prompt(&world, &aoi, "who plays the bassoon?").await.contains("BASSOON"));
}
