//! A channel that is kept as a document.

use jiff::SignedDuration;
use tabane_domain::{ChannelRef, MessageId, phrase};
use tabane_engine::{DOCUMENT_MESSAGES, Event};
use tabane_testkit::world::{Actor, World};

use crate::knowledge_base::{almanac, search};

const YEARS: SignedDuration = SignedDuration::from_hours(3 * 365 * 24);
const QUESTION: &str = "what are the rules?";

/// #rules as a document, with a message that Aoi wrote long before any retention.
async fn with_rules(world: &World) -> (Actor<'_>, MessageId) {
    let aoi = world.member("Aoi").visiting(world.town.channel("rules"));
    let old = world.town.seed(aoi.at, &aoi.account, "Never feed the walrus.", YEARS);
    world.manager().runs("/memory document add channel:rules").await;
    (aoi, old)
}

async fn rules(world: &World) -> String {
    world.member("Ren").asks(QUESTION).await
}

async fn rows(world: &World) -> [i64; 3] {
    let count =
        async |table: &str| world.database.number(&format!("SELECT COUNT(*) FROM {table}")).await;
    [count("document_messages").await, count("passages").await, count("passage_terms").await]
}

#[tokio::test]
async fn it_outlasts_the_retention_and_a_restart() {
    let world = World::new().await;
    with_rules(&world).await;
    world
        .engine()
        .store()
        .apply_retention(world.general().server, world.town.clock.now())
        .await
        .unwrap();
    world.restart().await;
    let prompt = rules(&world).await;
    assert!(
        prompt.contains("[#rules, ") && prompt.contains(" | Never feed the walrus."),
        "{prompt}"
    );
    world.town.take_calls();
    rules(&world).await;
    assert!(!world.town.take_calls().contains(&"history"));
}

#[tokio::test]
async fn it_follows_new_messages_edits_and_deletions_in_the_channels_order() {
    let world = World::new().await;
    let (aoi, old) = with_rules(&world).await;
    let general = world.general().channel;
    let new = aoi.says(&format!("Keep spoilers out of <#{general}>.")).await;
    aoi.edits(old, "Never pet the walrus.").await;
    let prompt = rules(&world).await;
    assert!(prompt.find("Never pet").unwrap() < prompt.find("out of #general").unwrap());
    assert!(!prompt.contains("Never feed"));

    world.delete(aoi.at, new).await;
    let last = world.manager().tries("/tool prompt snapshot turn:last", &[]).await;
    assert!(!format!("{last:?}").contains("spoilers"));
    assert!(!rules(&world).await.contains("spoilers"));
    assert_eq!(rows(&world).await, [1; 3]);
}

#[tokio::test]
async fn it_takes_in_what_changed_during_downtime_however_far_back() {
    let world = World::new().await;
    let (aoi, old) = with_rules(&world).await;
    let doomed = aoi.says("Shoes off at the door.").await;
    aoi.chatters(120).await;
    world.stop().await;
    aoi.edits(old, "Never pet the walrus.").await;
    world.delete(aoi.at, doomed).await;
    aoi.says("Hats are welcome.").await;
    world.start().await;
    let prompt = rules(&world).await;
    assert!(prompt.contains("Never pet") && prompt.contains("Hats are welcome"), "{prompt}");
    assert!(!prompt.contains("Never feed") && !prompt.contains("Shoes off"));
}

#[tokio::test]
async fn it_is_left_out_while_its_channel_cannot_be_read_and_why_says_so() {
    let world = World::new().await;
    let (aoi, _) = with_rules(&world).await;
    world.town.refuse("history", phrase!("no-history-here"));
    world.engine().channels().mark_gap(aoi.at.server);
    assert!(!rules(&world).await.contains("walrus"));
    let why = world.manager().runs("/tool prompt why text:walrus").await.text;
    assert!(why.contains("#rules could not be read"), "{why}");

    world.manager().is_refused("/memory document add channel:rules").await;
    assert_eq!(rows(&world).await, [1; 3]);
}

#[tokio::test]
async fn a_private_channels_document_reaches_only_places_as_private() {
    let world = World::new().await;
    let (manager, handbook) = (world.manager(), world.town.private_channel("handbook"));
    manager.visiting(handbook).says("The walrus arrives in May.").await;
    manager.runs("/memory document add channel:handbook").await;
    let mut overheard = manager.asks("when does the walrus arrive?").await;
    overheard += &manager.runs("/memory document view").await.text;
    assert!(!overheard.contains("in May") && !overheard.contains("handbook"), "{overheard}");
    assert!(!manager.runs("/tool prompt why text:arrives in May").await.text.contains("ocument"));
    let staff = manager.visiting(world.town.private_channel("staff"));
    assert!(staff.asks("when does the walrus arrive?").await.contains("in May"));

    world.town.hide_past(handbook);
    assert!(!staff.asks("when does the walrus arrive?").await.contains("in May"));
}

#[tokio::test]
async fn an_authors_words_go_when_they_hide_erase_or_forget_and_do_not_come_back() {
    for line in ["/personal privacy hidden:true", "/personal erase", "/personal forget text:walrus"]
    {
        let world = World::new().await;
        let (aoi, _) = with_rules(&world).await;
        world.member("Kei").visiting(aoi.at).says("Hats are welcome.").await;
        let aoi = aoi.visiting(world.general());
        let export = aoi.runs("/personal export").await.file.unwrap().bytes;
        assert!(String::from_utf8_lossy(&export).contains("walrus"));
        if let Some(confirmation) = aoi.runs(line).await.buttons.first() {
            aoi.presses(confirmation).await;
        }
        assert_eq!(rows(&world).await, [1; 3], "{line}");
        world.restart().await;
        let prompt = rules(&world).await;
        assert!(prompt.contains("Hats") && !prompt.contains("walrus"), "{line}");
        let again = world.manager().runs("/memory document add channel:rules").await.text;
        assert!(again.contains("privacy choices: 1"), "{again}");
    }
}

#[tokio::test]
async fn nothing_stays_of_it_once_it_is_removed_or_its_channel_is_off_or_deleted() {
    let removed = async |world: &World, _: ChannelRef| {
        drop(world.manager().runs("/memory document remove name:#rules").await)
    };
    assert_nothing_stays(removed).await;
    assert_nothing_stays(async |world: &World, at| {
        let manager = world.manager().visiting(at);
        if let Some(confirmation) = manager.runs("/server channel mode:off").await.buttons.first() {
            manager.presses(confirmation).await;
        }
        assert!(manager.is_refused("/memory document add channel:rules").await.contains("is off"));
    })
    .await;
    assert_nothing_stays(async |world: &World, at| world.notify(Event::ChannelDeleted(at))).await;
}

async fn assert_nothing_stays(end: impl AsyncFn(&World, ChannelRef)) {
    let world = World::new().await;
    let (aoi, _) = with_rules(&world).await;
    end(&world, aoi.at).await;
    aoi.says("Hats are welcome.").await;
    assert_eq!(rows(&world).await, [0; 3]);
}

#[tokio::test]
async fn an_answer_in_the_next_message_comes_with_its_question() {
    let world = World::new().await;
    let (aoi, _) = with_rules(&world).await;
    for text in [almanac().as_str(), "Where do I park my zeppelin?", "Behind the bakery."] {
        aoi.says(text).await;
    }
    assert!(search(&world, &world.member("Ren"), "zeppelin").await.contains("Behind the bakery."));
}

#[tokio::test]
async fn a_long_channel_keeps_its_newest_messages_and_the_answer_says_so() {
    let world = World::new().await;
    let aoi = world.member("Aoi").visiting(world.town.channel("rules"));
    world.town.seed(aoi.at, &aoi.account, "Never feed the walrus.", YEARS * 2);
    world.town.seed_chatter(aoi.at, &aoi.account, DOCUMENT_MESSAGES as i64, YEARS);
    let answer = world.manager().runs("/memory document add channel:rules").await.text;
    assert!(answer.contains("Older messages are left out"), "{answer}");
    aoi.says("Hats are welcome.").await;
    assert_eq!(rows(&world).await, [DOCUMENT_MESSAGES as i64; 3]);
    let text = world.manager().runs("/memory document view name:#rules").await.file.unwrap().bytes;
    let text = String::from_utf8_lossy(&text);
    assert!(text.trim_end().ends_with("Hats are welcome.") && !text.contains("walrus"));
}

#[tokio::test]
async fn the_command_takes_a_file_or_a_channel() {
    let world = World::new().await;
    assert!(world.manager().is_refused("/memory document add").await.contains("either `file`"));
    let widened = "/memory document add channel:general only_here:false";
    assert!(world.manager().is_refused(widened).await.contains("Leave it out"));
}
