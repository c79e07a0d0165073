//! What people said long ago, and what of it the model receives.

use jiff::SignedDuration;
use serde_json::json;
use tabane_domain::{ChannelRef, MessageId};
use tabane_testkit::world::{SERVER, World};

use crate::archive::document;

pub const FACT: &str = "the spare key is under the zebra statue";
const QUESTION: &str = "where is the spare key?";

pub fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

/// Ren says `fact` 40 days ago, `later` messages follow, and then the bot is first addressed there.
pub async fn bury(world: &World, at: ChannelRef, fact: &str, later: i64) -> MessageId {
    let id = world.town.seed(at, &world.town.account("Ren"), fact, days(40));
    world.town.seed_chatter(at, &world.town.account("Ben"), later, days(2));
    world.member("Ben").visiting(at).asks("hello").await;
    id
}

/// A world in which the fact is stored in #porch, too far back for `short_term` to show it.
async fn with_the_fact() -> (World, ChannelRef, MessageId) {
    let world = World::new().await;
    let porch = world.town.channel("porch");
    let id = bury(&world, porch, FACT, 30).await;
    assert!(recalls(&world).await);
    (world, porch, id)
}

async fn recalls(world: &World) -> bool {
    world.member("Aoi").asks(QUESTION).await.contains("zebra")
}

async fn store_chatter(world: &World, at: ChannelRef, count: i64) {
    let author = world.town.account("Ben");
    let line = |number: i64| {
        // Each word of the question is common by itself.
        let text = match number % 16 {
            0 => format!("spare pen {number}"),
            8 => format!("lost key {number}"),
            _ => format!("chatter {number}"),
        };
        let id = world.town.seed(at, &author, &text, days(20) + SignedDuration::from_mins(number));
        world.town.message(at, id).unwrap()
    };
    let messages: Vec<_> = (0..count).map(line).collect();
    let mut tx = world.engine().store().write().await.unwrap();
    tx.save_messages(SERVER, &messages.iter().collect::<Vec<_>>()).await.unwrap();
    tx.commit().await.unwrap();
}

#[tokio::test]
async fn a_fact_5000_messages_and_a_restart_ago_comes_from_a_public_channel_and_not_a_private_one()
{
    for is_private in [false, true] {
        let world = World::new().await;
        let at = if is_private {
            world.town.private_channel("porch")
        } else {
            world.town.channel("porch")
        };
        bury(&world, at, FACT, 90).await;
        store_chatter(&world, at, 5_000).await;
        world.restart().await;

        let prompt = world.member("Aoi").asks(QUESTION).await;
        assert_eq!(prompt.contains(&format!("Ren: {FACT}")), !is_private);
        assert!(!is_private || !prompt.contains("spare pen"));
        assert!(world.member("Aoi").visiting(at).asks(QUESTION).await.contains(FACT));
    }
}

#[tokio::test]
async fn a_message_that_has_just_left_the_window_is_recalled() {
    let world = World::new().await;
    bury(&world, world.general(), "The picnic moved to Sunday", 79).await;
    let aoi = world.member("Aoi");
    assert!(!aoi.asks("good morning!").await.contains("moved to Sunday"));
    assert!(aoi.asks("when is the picnic?").await.contains("moved to Sunday"));
}

#[tokio::test]
async fn no_message_falls_between_the_window_and_recall() {
    let long = "and so on ".repeat(33);
    // The window holds 80 with the question. Long lines pass the budget well before that.
    for (later, filler) in [(78, ""), (79, ""), (80, ""), (70, long.as_str())] {
        for layout in ["classic", "cached"] {
            let world = World::with(|it| {
                (it.model.context_tokens, it.model.reply_tokens) = (Some(6000), Some(500))
            })
            .await;
            world.manager().runs(&format!("/config prompt-layout layout:{layout}")).await;
            let (general, ben) = (world.general(), world.town.account("Ben"));
            world.town.seed(general, &ben, "The picnic moved to Sunday", days(3));
            for number in 0..later {
                let age = days(2) - SignedDuration::from_secs(number);
                world.town.seed(general, &ben, &format!("line {number}: {filler}"), age);
            }
            let prompt = world.member("Aoi").asks("when is the picnic?").await;
            assert_eq!(prompt.matches("moved to Sunday").count(), 1, "{later} later, {layout}");
            assert!(filler.is_empty() || !prompt.contains("line 10:"), "{prompt}");
        }
    }
}

#[tokio::test]
async fn nothing_said_in_a_dm_or_another_server_is_recalled() {
    let world = World::new().await;
    let dm = world.member("Ren").in_dm().at;
    bury(&world, dm, FACT, 30).await;
    bury(&world, world.town.another_server("Elsewhere"), FACT, 30).await;
    assert!(!recalls(&world).await);
    assert!(!world.member("Aoi").in_dm().asks(QUESTION).await.contains("zebra"));
}

#[tokio::test]
async fn an_edit_and_a_deletion_reach_recall() {
    let (world, porch, id) = with_the_fact().await;
    world.member("Ren").visiting(porch).edits(id, "the spare key is in the teapot").await;
    let prompt = world.member("Aoi").asks(QUESTION).await;
    assert!(prompt.contains("teapot") && !prompt.contains("zebra"));
    world.delete(porch, id).await;
    assert!(!world.member("Aoi").asks(QUESTION).await.contains("teapot"));
}

#[tokio::test]
async fn a_block_hides_its_target_from_recall_until_it_is_lifted() {
    let (world, ..) = with_the_fact().await;
    let ren = world.town.account("Ren").id;
    world.manager().runs(&format!("/server user-blacklist add user:<@{ren}> kind:block")).await;
    assert!(!recalls(&world).await);
    world.manager().runs(&format!("/server user-blacklist remove user:<@{ren}>")).await;
    assert!(recalls(&world).await);
}

#[tokio::test]
async fn a_refresh_cuts_its_channel_out_of_recall_until_its_marker_is_deleted() {
    let (world, porch, _) = with_the_fact().await;
    world.manager().visiting(porch).runs("/tool refresh").await;
    assert!(!recalls(&world).await);
    world.delete(porch, world.town.posts(porch).last().unwrap().0).await;
    assert!(recalls(&world).await);
}

#[tokio::test]
async fn retention_and_the_switches_reach_recall() {
    let (world, ..) = with_the_fact().await;
    for (command, is_recalled) in [
        ("/config recall tokens:0", false),
        ("/config recall tokens:100", true),
        ("/capabilities manage recall enabled:false", false),
        ("/capabilities manage recall enabled:true", true),
        ("/server retention days:50", true),
        ("/server retention days:30", false),
    ] {
        let answer = world.manager().runs(command).await;
        if let Some(confirm) = answer.buttons.first() {
            world.manager().presses(confirm).await;
        }
        assert_eq!(recalls(&world).await, is_recalled, "{command}");
    }
}

#[tokio::test]
async fn a_follow_up_a_slip_and_japanese_all_find_their_fact() {
    let (world, ..) = with_the_fact().await;
    bury(&world, world.town.channel("zatsudan"), "花見は代々木公園でやります", 30).await;
    let aoi = world.member("Aoi");
    assert!(aoi.asks("花見ってどこだっけ").await.contains("代々木公園"));
    assert!(aoi.asks("which sattue was it?").await.contains("zebra"));
    aoi.says("I need that spare key").await;
    assert!(aoi.asks("where was it again?").await.contains("zebra"));
}

#[tokio::test]
async fn an_answer_and_a_correction_come_with_the_message_that_matched() {
    let world = World::new().await;
    let (porch, ren, kai) =
        (world.town.channel("porch"), world.town.account("Ren"), world.town.account("Kai"));
    world.town.seed(porch, &ren, "who is moving abroad, and where?", days(60));
    world.town.seed(porch, &kai, "me, Lisbon", days(60) - SignedDuration::from_mins(1));
    world.town.seed_chatter(porch, &ren, 10, days(50));
    world.town.seed(porch, &kai, "Lisbon is cancelled, Porto it is", days(45));
    bury(&world, porch, FACT, 30).await;
    let prompt = world.member("Aoi").asks("where is Kai moving?").await;
    assert!(prompt.contains("me, Lisbon") && prompt.contains("Porto it is"), "{prompt}");
    assert!(!prompt.contains("zebra"));
}

#[tokio::test]
async fn another_form_of_a_word_is_found_in_other_languages() {
    let world = World::new().await;
    let cases = [
        ("я купила палатку", "где палатка?"),
        ("Wir haben gestern die beiden Häuser besichtigt, aber sie waren viel zu teuer", "Haus?"),
        ("yarın evdeyim", "ev nerede?"),
        ("우리 개는 갈색이야", "개가 어디 있어?"),
        // The message is taken for English, and the question is not.
        ("they call it the Schultüte", "was ist eine Schultüte?"),
    ];
    for (number, (said, _)) in cases.iter().enumerate() {
        bury(&world, world.town.channel(&format!("room-{number}")), said, 30).await;
    }
    for (said, asked) in cases {
        let prompt = world.member("Aoi").asks(asked).await;
        let recalled: Vec<_> =
            cases.iter().map(|it| it.0).filter(|it| prompt.contains(it)).collect();
        assert_eq!(recalled, [said]);
    }
}

#[tokio::test]
async fn advice_brings_back_what_the_asker_has_said_of_themselves() {
    let world = World::new().await;
    let (porch, ren) = (world.town.channel("porch"), world.town.account("Ren"));
    world.town.seed(porch, &ren, "im allergic to shrimp", days(80));
    for number in 0..55 {
        world.town.seed(
            porch,
            &ren,
            &format!("I hate level {number}"),
            days(79) - days(number) / 2,
        );
    }
    bury(&world, porch, "辛いものは苦手です", 30).await;
    for asked in ["where shall we eat?", "おすすめある？"] {
        let prompt = world.member("Ren").asks(asked).await;
        assert!(prompt.contains("shrimp") && prompt.contains("辛いもの"), "{prompt}");
        assert!(!world.member("Aoi").asks(asked).await.contains("shrimp"));
    }
    assert!(world.member("Aoi").asks("what should I cook for Ren?").await.contains("shrimp"));
    assert!(!world.member("Ren").asks("where did we eat?").await.contains("shrimp"));
}

#[tokio::test]
async fn an_idle_line_is_recalled_only_as_an_answer() {
    let world = World::new().await;
    let porch = world.town.channel("porch");
    let lines = [
        ("Ren", "is the picnic still on?"),
        ("Kai", "yep"),
        ("Ren", "then the picnic needs a blanket"),
        ("Kai", "hahaha"),
        ("Mio", "うんうん"),
        ("Kai", "I own a tartan one"),
    ];
    for (number, (name, text)) in (0..).zip(lines) {
        let age = days(60) - SignedDuration::from_secs(number);
        world.town.seed(porch, &world.town.account(name), text, age);
    }
    bury(&world, porch, FACT, 30).await;
    let prompt = world.member("Aoi").asks("what about the picnic?").await;
    assert!(prompt.contains("Kai: yep") && prompt.contains("tartan"), "{prompt}");
    assert!(!prompt.contains("hahaha") && !prompt.contains("うんうん"), "{prompt}");
}

#[tokio::test]
async fn the_model_can_search_history_itself() {
    let (world, ..) = with_the_fact().await;
    world.model().will_call("search_history", json!({"query": "statue"}));
    assert!(!world.member("Aoi").asks("hello").await.contains("zebra"));
    assert!(world.model().last_request().text().contains(FACT));
}

#[tokio::test]
async fn a_search_gives_plain_quotations_even_of_what_the_prompt_shows_from_other_channels() {
    let world = World::new().await;
    world.manager().runs("/config prompt-layout layout:cached").await;
    let ren = world.member("Ren").visiting(world.town.channel("porch"));
    ren.says(FACT).await;
    ren.asks("hello").await;
    world.model().will_call("search_history", json!({"query": "zebra statue"}));
    assert!(world.member("Aoi").asks("hello").await.contains(FACT));
    let results = world.model().last_request().tool_results();
    assert!(results[0].contains(FACT) && !results[0].contains("[Background"), "{results:?}");
}

#[tokio::test]
async fn a_snapshot_recalls_exactly_what_the_turn_then_does() {
    let (world, porch, _) = with_the_fact().await;
    store_chatter(&world, porch, 600).await;
    let manager = world.manager();
    manager.asks("hello").await;
    let question = format!("<@{}> {QUESTION}", tabane_testkit::world::BOT);
    let (engine, caller) = (world.engine(), manager.caller());
    let persona = engine.context(caller.at).await.unwrap().records.setup.main_persona().id;
    let plan = engine.inspector().preview(&caller, persona, Some(&question), None).await.unwrap();
    let foreseen = plan
        .report
        .sections
        .iter()
        .find(|it| it.block == tabane_prompt::BlockId::Recall)
        .unwrap()
        .text();
    assert!(foreseen.contains(FACT));
    assert!(manager.asks(QUESTION).await.contains(&format!("{foreseen}\n")));
}

#[tokio::test]
async fn a_question_brings_at_most_five_passages_of_a_large_document_and_small_talk_none() {
    let world = World::new().await;
    let aoi = world.member("Aoi");
    aoi.asks("hello").await;
    let mut texts: Vec<_> =
        (1..=9).map(|it| format!("Refund clause {it}: refunds take a week.")).collect();
    texts.push("Say good morning to the harbour master.".to_owned());
    texts.push(crate::knowledge_base::almanac());
    let terms = document("Terms.pdf", &texts.iter().map(String::as_str).collect::<Vec<_>>());
    world.engine().store().add_document(SERVER, terms, |_| ()).await.unwrap();

    let prompt = aoi.asks("how long does a refund take?").await;
    assert_eq!(prompt.matches("Refund clause").count(), 5);
    assert!(!prompt.contains("harbour master"));
    for idle in ["good morning!", "what is the capital of Peru?"] {
        assert!(!aoi.asks(idle).await.contains("[Terms.pdf"), "{idle}");
    }
}

#[tokio::test]
async fn naming_someone_does_not_fill_the_block_with_their_short_lines() {
    let world = World::new().await;
    let (omar, minutes) = (world.member("Omar"), jiff::SignedDuration::from_mins);
    world.town.seed(omar.at, &omar.account, "I live in Porto", minutes(9_000));
    for number in 1..300 {
        world.town.seed(
            omar.at,
            &omar.account,
            &format!("level {number} done"),
            minutes(20 * number),
        );
    }
    world.manager().runs("/memory history import").await;
    let prompt = world.member("Ren").asks("where does Omar live?").await;
    assert!(prompt.contains("Porto") && prompt.matches("Omar: level").count() < 90, "{prompt}");
}
