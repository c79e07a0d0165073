//! SillyTavern's chat logs, and the stories that carry on from them.

use jiff::SignedDuration;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tabane_cards::{ChatLog, Import};
use tabane_domain::Prices;
use tabane_testkit::note_taker;
use tabane_testkit::world::World;

use crate::files::*;

const IMPORT: &str = "/memory history import";
const FACT: &str = "fact! the amulet lies under the windmill";
const QUESTION: &str = "Where does the amulet lie?";

fn line(name: &str, text: &str) -> Value {
    json!({ "name": name, "is_user": name == "Kestrel", "is_system": false, "mes": text })
}

fn log(lines: impl IntoIterator<Item = Value>) -> Vec<u8> {
    let header = json!({ "user_name": "unused", "character_name": "unused", "chat_metadata": {} });
    [header].into_iter().chain(lines).flat_map(|it| format!("{it}\n").into_bytes()).collect()
}

/// A fact, and then so many lines in which Kestrel and Mio take turns.
fn saga(length: usize) -> Vec<u8> {
    let later = (0..length).map(|n| line(["Kestrel", "Mio"][n % 2], &format!("onward {n}.")));
    log([line("Mio", FACT)].into_iter().chain(later))
}

fn read_log(file: &[u8]) -> ChatLog {
    match tabane_cards::read(file) {
        Ok(Import::ChatLog(log)) => log,
        other => panic!("no log: {other:?}"),
    }
}

async fn with_saga() -> World {
    let world = World::with_notes().await;
    world.manager().runs("/persona create name:Mio").await;
    world.manager().runs("/persona main persona:Mio").await;
    world.manager().uploads(IMPORT, &attached(saga(200))).await;
    let is_noted = async || {
        let cursor = world.engine().store().note_cursor(world.general().channel).await;
        cursor.unwrap().unwrap().asked_until.is_none()
    };
    world.until(is_noted).await;
    world
}

async fn stored(world: &World) -> i64 {
    world.database.number("SELECT COUNT(*) FROM messages WHERE body LIKE '%is_imported%'").await
}

#[tokio::test]
async fn a_story_carries_on_with_its_end_its_chapters_and_its_recall() {
    let world = with_saga().await;
    assert_holds(&world.manager().runs("/memory story view").await.text, &["THE AMULET"]);
    // A restart has the channel compared with Discord, which shows none of it.
    world.restart().await;
    let sent = world.member("Ren").asks(QUESTION).await;
    assert_holds(&sent, &[FACT, "TOLD OF <THE AMULET", "Kestrel", "onward 198."]);
    assert!(world.model().last_request().assistant_texts().concat().contains("onward 199."));
    world.restart().await;
    assert_holds(&world.member("Ren").asks("and then?").await, &["onward 199."]);
    assert_eq!((stored(&world).await, world.town.replies(world.general()).len()), (201, 2));
}

#[tokio::test]
async fn a_costly_story_is_written_only_once_the_manager_agrees() {
    let prices = Prices { input: 100.0, ..Prices::default() };
    let world = World::with(move |operator| operator.model.prices = Some(prices)).await;
    world.model().takes_notes(note_taker::script);
    world.member("Ren").asks("hello").await;
    let answer = world.manager().uploads(IMPORT, &attached(saga(200))).await;
    assert_holds(&answer.text, &["press the button", "cost about"]);
    world.member("Ren").asks("hello again").await;
    world.finish_notes().await;
    assert!(world.model().background().is_empty());
    world.manager().presses(&answer.buttons[0]).await;
    assert_holds(&world.manager().runs("/memory story view").await.text, &["THE AMULET"]);
}

#[tokio::test]
async fn a_log_takes_its_place_between_what_was_said_before_and_after() {
    let world = World::with_persona("Mio").await;
    world.member("Ren").asks("earlier").await;
    world.manager().uploads(IMPORT, &attached(saga(2))).await;
    let sent = world.member("Ren").asks("afterwards").await;
    let places =
        ["earlier", "onward 0.", "onward 1.", "afterwards"].map(|it| sent.rfind(it).unwrap());
    assert!(places.is_sorted(), "{sent}");
}

#[tokio::test]
async fn importing_again_adds_only_what_is_new() {
    let world = World::with_persona("Mio").await;
    let import = async |file| world.manager().uploads(IMPORT, &attached(file)).await.text;
    assert_holds(&import(saga(4)).await, &["New messages: 5", "365 days"]);
    assert_holds(&import(saga(4)).await, &["New messages: 0", "skipped: 5"]);
    assert_holds(&import(saga(6)).await, &["New messages: 2"]);
    let echoes = || log(["Hm.", "onward 1.", "Hm.", "onward 1."].map(|text| line("Mio", text)));
    assert_holds(&import(echoes()).await, &["New messages: 4"]);
    assert_holds(&import(echoes()).await, &["New messages: 0"]);
    assert_eq!(stored(&world).await, 11);
}

#[tokio::test]
async fn a_forgotten_line_does_not_come_back_with_a_grown_log() {
    let world = World::with_persona("Mio").await;
    let (manager, lines) =
        (world.manager(), ["Dawn.", "The quokka bit me.", "Noon.", "Dusk.", "Night."]);
    let first = |count: usize| attached(log(lines[..count].iter().map(|text| line("Mio", text))));
    manager.uploads(IMPORT, &first(4)).await;
    manager.presses(&manager.runs("/personal forget text:quokka").await.buttons[0]).await;
    assert_holds(&manager.uploads(IMPORT, &first(5)).await.text, &["New messages: 1"]);
    assert!(!world.member("Ren").asks("go on").await.contains("quokka"));
}

#[tokio::test]
async fn a_character_without_a_persona_is_named_and_can_be_given_one() {
    let world = World::with_persona("Hina").await;
    let answer = world.manager().uploads(IMPORT, &attached(saga(2))).await;
    assert_holds(&answer.text, &["no persona here", "Mio"]);
    world.manager().uploads(&format!("{IMPORT} persona:Hina"), &attached(saga(2))).await;
    world.member("Ren").asks("go on").await;
    assert!(world.model().last_request().assistant_texts().concat().contains("onward 1."));
    assert_eq!(stored(&world).await, 3);
}

#[tokio::test]
async fn a_log_and_its_story_go_with_the_importers_erase() {
    let world = with_saga().await;
    assert_holds(&world.member("Ren").asks("hello").await, &["onward 199."]);
    let confirmation = world.manager().runs("/personal erase").await;
    world.manager().presses(&confirmation.buttons[0]).await;
    let sent = world.member("Ren").asks(QUESTION).await.to_lowercase();
    assert!(!sent.contains("windmill") && !sent.contains("onward"), "{sent}");
    assert_eq!(stored(&world).await, 0);
}

#[tokio::test]
async fn a_log_is_recalled_only_where_its_channel_may_be_heard() {
    let world = World::with_persona("Mio").await;
    let private = world.manager().visiting(world.town.private_channel("table"));
    private.uploads(IMPORT, &attached(saga(200))).await;
    assert!(!world.manager().asks(QUESTION).await.contains("windmill"));
    assert_holds(&private.asks(QUESTION).await, &["windmill"]);
}

#[tokio::test]
async fn retention_counts_from_the_import_and_the_end_of_a_long_message_is_recalled() {
    let world = World::with_persona("Mio").await;
    let mut old =
        line("Mio", &format!("{}The amulet lies in a barrel.", "Rain fell. ".repeat(400)));
    old["send_date"] = json!("June 19, 2019 2:20pm");
    let later = (0..120).map(|n| line("Kestrel", &format!("onward {n}.")));
    world.manager().uploads(IMPORT, &attached(log([old].into_iter().chain(later)))).await;
    world.town.set_time(world.town.clock.now() + SignedDuration::from_hours(300 * 24));
    assert_holds(&world.member("Ren").asks(QUESTION).await, &["in a barrel"]);
}

#[tokio::test]
async fn a_log_that_cannot_be_imported_is_refused_with_the_next_step() {
    let world = World::new().await;
    let manager = world.manager();
    for (line, file, cause) in [
        ("/persona import", saga(2), "/memory history import"),
        (IMPORT, full_card(), "/persona import"),
        (IMPORT, log([]), "no messages"),
        (IMPORT, [log([]), b"{}\n".repeat(50_000)].concat(), "50,000 lines"),
        ("/memory history import messages:5", saga(2), "either `messages`"),
    ] {
        assert_holds(&manager.is_refused_with(line, &attached(file)).await, &[cause]);
    }
    world.member("Ren").is_refused_with(IMPORT, &attached(saga(2))).await;
    assert_eq!(stored(&world).await, 0);
}

#[test]
fn what_a_log_loses_is_named() {
    let lines = [
        json!({ "user_name": "Kes", "character_name": "Mio", "chat_metadata": { "note_prompt": "Rain." } }),
        json!({ "mes": { "message": "Wrapped." }, "swipes": ["a", "Wrapped."] }),
        json!({ "name": "Mio", "is_system": true, "mes": "Hidden." }),
        json!({ "is_user": true, "mes": "Mine." }),
    ];
    let text: String = lines.iter().map(|line| format!("{line}\r\n")).collect();
    let log = read_log(format!("\u{feff}{text}{{\"mes\": \"cut").as_bytes());
    let said: Vec<_> = log.lines.iter().map(|it| (&*it.name, it.is_user, &*it.text)).collect();
    assert_eq!(said, [("Mio", false, "Wrapped."), ("Kes", true, "Mine.")]);
    assert_mentions(&log.remarks, &["message: 5.", "model: 1.", "chosen one: 1.", "note_prompt"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_message_of_any_length_keeps_every_letter(text in r"a(word |猫猫猫猫|。|\. |\n|🌊){0,900}") {
        let letters = |text: &str| text.replace(char::is_whitespace, "");
        let parts = read_log(&bytes(&line("Mio", &text))).lines;
        prop_assert_eq!(letters(&String::from_iter(parts.into_iter().map(|it| it.text))), letters(&text));
    }
}
