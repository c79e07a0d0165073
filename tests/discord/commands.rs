//! Slash commands, forms, buttons and autocomplete.

use std::sync::Arc;

use serde_json::json;
use tabane_testkit::discord::*;
use tokio::sync::Notify;

use crate::delivery::FAULTS;
use crate::stage::{Stage, is_failure};

#[tokio::test]
async fn the_json_snapshot_is_the_bytes_that_the_model_received() {
    let (stage, _bot) = Stage::running().await;
    stage.manage("memory server add", json!({"text": "映画の夜は \"Friday\" 🎬"})).await;
    assert!(stage.ask(stage.ren, stage.general, "いつ？").await.contains("映画の夜は"));
    let answer =
        stage.manage("tool prompt snapshot", json!({"format": "json", "turn": "last"})).await;
    assert!(answer.is_private());
    assert_eq!(stage.world().file(&answer), stage.model.only_request().raw);
}

#[tokio::test]
async fn a_member_changes_nothing_and_hears_why_in_their_language_but_manages_their_dm() {
    let (stage, _bot) = Stage::running().await;
    let (dm, memory) = (stage.world().add_dm(), json!({"text": "Ren rules here"}));
    stage.world().users.get_mut(&stage.ren).unwrap().locale = "ja";
    for (channel, is_allowed) in [(stage.general, false), (dm, true)] {
        let answer = stage.command(stage.ren, channel, "memory server add", memory.clone()).await;
        assert!(answer.is_private() && is_failure(&answer) != is_allowed, "{answer:?}");
        assert!(answer.content.contains(|it| ('ぁ'..='ん').contains(&it)), "{answer:?}");
        assert_eq!(
            stage.ask(stage.ren, channel, "hi").await.contains("Ren rules here"),
            is_allowed
        );
    }
}

#[tokio::test]
async fn a_form_holds_the_current_text_and_saves_the_new_one() {
    let (stage, _bot) = Stage::running().await;
    stage.manage("config system-prompt set", json!({"text": "Speak like a sailor."})).await;
    let asked =
        stage.world().slash(stage.aoi, stage.general, "config system-prompt set", json!({}));
    let form = stage.form(asked).await;
    assert_eq!(
        stage.callback(form).await.1["components"][0]["component"]["value"],
        "Speak like a sailor."
    );
    let submitted = stage.world().submit(form, json!({"text": "Speak like\na poet."}));
    stage.answer(submitted, "").await;
    assert!(stage.ask(stage.ren, stage.general, "hi").await.contains("Speak like\na poet."));
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_text_too_long_for_a_form_comes_back_whole_as_a_file() {
    let (stage, _bot) = Stage::running().await;
    let text = "灯台🌊".repeat(1_200);
    let file = stage.world().upload("prompt.txt", text.clone());
    stage.manage("config system-prompt set", json!({"file": file})).await;
    let answer = stage.manage("config system-prompt set", json!({})).await;
    assert!(answer.content.contains("`file` option"), "{answer:?}");
    assert_eq!(stage.world().file(&answer), text.as_bytes());
}

#[tokio::test]
async fn a_slow_command_is_deferred_and_its_answer_stays_private() {
    let (stage, _bot) = Stage::running().await;
    let (gate, file) = (Arc::new(Notify::new()), stage.world().upload("prompt.txt", "Be brief."));
    stage.world().fail("GET attachments/_/file", Fault::Held(gate.clone()));
    let asked = stage.world().slash(
        stage.aoi,
        stage.general,
        "config system-prompt set",
        json!({"file": file}),
    );
    assert_eq!(stage.callback(asked).await.0, 5);
    gate.notify_one();
    let answer = stage.answer(asked, "").await;
    assert!(answer.is_private() && !is_failure(&answer), "{answer:?}");
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_form_or_an_announcement_that_comes_late_still_arrives() {
    let (stage, _bot) = Stage::running().await;
    stage.world().withhold("CHANNEL_CREATE");
    let run_slowly = async |path| {
        let (gate, channel) =
            (Arc::new(Notify::new()), stage.world().add_channel(stage.guild, "new"));
        stage.world().fail("GET channels/_", Fault::Held(gate.clone()));
        let asked = stage.world().slash(stage.aoi, channel, path, json!({}));
        assert_eq!(stage.callback(asked).await.0, 5);
        gate.notify_one();
        (asked, channel)
    };
    let form = stage.form(run_slowly("memory server add").await.0).await;
    let submitted = stage.world().submit(form, json!({"text": "The ferry is late"}));
    stage.answer(submitted, "").await;
    assert!(stage.ask(stage.ren, stage.general, "hi").await.contains("The ferry is late"));

    let (_, channel) = run_slowly("tool refresh").await;
    let only_marker = |world: &World| {
        let messages = &world.channels[&channel].messages;
        (messages.len() == 1 && world.ours(channel).len() == 1).then_some(())
    };
    stage.until("marker without the private placeholder", only_marker).await;
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_refresh_is_announced_and_only_its_caller_or_a_manager_can_undo_it() {
    let (stage, _bot) = Stage::running().await;
    let (general, mio) = (stage.general, stage.world().add_member(stage.guild, "Mio", &[]));
    stage.ask(stage.ren, general, "the old topic").await;
    stage.world().slash(stage.ren, general, "tool refresh", json!({}));
    let has_button =
        |world: &World| world.ours(general).into_iter().find(|it| !it.buttons().is_empty());
    let marker = stage.until("marker", has_button).await;
    for (presser, may_undo) in [(mio, false), (stage.ren, true)] {
        let pressed = stage.world().press(presser, &marker);
        assert_eq!(is_failure(&stage.answer(pressed, "").await), !may_undo);
        stage
            .until("button's fate", |it| (has_button(it).is_none() == may_undo).then_some(()))
            .await;
        assert_eq!(stage.ask(stage.ren, general, "so?").await.contains("the old topic"), may_undo);
    }
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_confirmation_gives_way_to_its_outcome() {
    let (stage, _bot) = crate::personas::with_persona("Mika").await;
    let question = stage.manage("persona remove", json!({"name": "Mika"})).await;
    let pressed = stage.world().press(stage.aoi, &question);
    let outcome = stage.answer(pressed, "").await;
    assert!(outcome.id == question.id && outcome.buttons().is_empty(), "{outcome:?}");
    assert!(!stage.manage("persona list", json!({})).await.content.contains("Mika"));
}

#[tokio::test]
async fn a_suggested_id_can_be_sent_back() {
    let (stage, _bot) = Stage::running().await;
    stage
        .manage("memory server add", json!({"text": format!("The heron {}", "🪶".repeat(200))}))
        .await;
    let typing =
        stage.world().autocomplete(stage.aoi, stage.general, "memory server remove", "id", "her");
    let (_, shown) = stage.callback(typing).await;
    stage.manage("memory server remove", json!({"id": shown["choices"][0]["value"]})).await;
    assert!(!stage.ask(stage.ren, stage.general, "hi").await.contains("The heron"));
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn no_fault_of_discords_doubles_or_loses_an_answer_or_logs_its_token() {
    let (stage, bot) = Stage::running().await;
    let mut asked = vec![];
    for fault in FAULTS {
        stage.world().fail("POST interactions/_/_/callback", fault);
        let options = json!({"limit": 50});
        asked.push(stage.world().slash(
            stage.aoi,
            stage.general,
            "config message-fetch-limit",
            options,
        ));
        stage.answer(asked[asked.len() - 1], "").await;
    }
    let repeated =
        |world: &World| (world.count("POST interactions/_/_/callback") == 10).then_some(());
    stage.until("second try of each", repeated).await;
    assert!(asked.iter().all(|it| stage.world().answers(*it).len() == 1));
    assert!(!bot.log().contains("secret-token"));
}
