//! The bot's own replies: whole, once, and pinging nobody.

use std::time::Duration;

use tabane_testkit::discord::*;
use tabane_testkit::provider::{Gate, Script};

use crate::stage::{SEND, Stage};

pub const FAULTS: [Fault; 5] = [
    Fault::RateLimit { seconds: 0.1, global: false },
    Fault::RateLimit { seconds: 0.1, global: true },
    Fault::Status(502),
    Fault::StatusAfterEffect(500),
    Fault::LostAnswer,
];

#[tokio::test]
async fn a_short_reply_takes_typing_and_one_post() {
    let (stage, _bot) = Stage::running().await;
    let typing = "POST channels/_/typing";
    for reply in ["First.", "Second."] {
        let gate = Gate::new();
        stage.world().calls.clear();
        stage.model.will(Script::say(reply).unstreamed().held_by(&gate));
        stage.world().mention(stage.ren, stage.general, "hello");
        stage.until("typing", |world| (world.count(typing) > 0).then_some(())).await;
        gate.release();
        stage.said(stage.general, reply).await;
    }
    let mut routes: Vec<_> = stage.world().calls.iter().map(|call| call.route.clone()).collect();
    routes.dedup();
    assert_eq!(routes, [typing, SEND]);
}

#[tokio::test]
async fn a_long_reply_keeps_its_code_fenced_in_every_message() {
    let (stage, _bot) = Stage::running().await;
    let code: String = (0..200).map(|n| format!("print({n:08})\n")).collect();
    let prose = tabane_testkit::prose(63);
    stage.prompt_to_say(&format!("{prose}\n```python\n{code}```\n{prose}The end."));
    stage.said(stage.general, "The end.").await;
    let texts = stage.world().texts(stage.general);
    for text in texts.iter().filter(|text| text.contains("print(")) {
        assert!(text.contains("```python\n") && text.matches("```").count() == 2, "{text}");
    }
    let lines =
        texts.iter().flat_map(|text| text.lines()).filter(|line| line.starts_with("print("));
    assert_eq!(Vec::from_iter(lines), Vec::from_iter(code.lines()));
    assert_eq!(texts.concat().matches("here.").count(), 126);
    stage.assert_nothing_refused();
}

/// The persona that `trigger` calls says the worst, first in a post and then in an edit.
pub async fn assert_streams_without_pinging(stage: &Stage, trigger: &str) -> Message {
    let (gate, shout) = (Gate::new(), format!("@everyone @here <@&{}> wake up. ", stage.guild));
    stage.model.will(Script::say(&shout.repeat(3)).pause(&gate).and_say(&shout).and_say("Done."));
    stage.world().say(stage.ren, stage.general, trigger);
    stage.said(stage.general, "wake up").await;
    gate.release();
    let reply = stage.said(stage.general, "Done.").await;
    assert!(reply.edits > 0 && !reply.pinged_crowd && reply.pinged.is_empty(), "{reply:?}");
    reply
}

#[tokio::test]
async fn neither_a_post_nor_an_edit_pings_the_crowd() {
    let (stage, _bot) = Stage::running().await;
    assert_streams_without_pinging(&stage, &format!("<@{BOT}> shout")).await;
}

#[tokio::test]
async fn no_fault_of_discords_makes_the_bot_post_twice() {
    let (stage, _bot) = Stage::running().await;
    for (before, fault) in FAULTS.into_iter().enumerate() {
        stage.world().fail(SEND, fault.clone());
        stage.ask(stage.ren, stage.general, "hello").await;
        assert_eq!(stage.world().ours(stage.general).len(), before + 1, "{fault:?}");
    }
    stage.ask(stage.ren, stage.general, "that is all").await;
    assert_eq!(stage.world().ours(stage.general).len(), FAULTS.len() + 1);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_channels_rate_limit_is_kept_without_running_into_it() {
    let (stage, _bot) = Stage::running().await;
    stage.world().send_limit = Some((2, Duration::from_secs(2)));
    stage.prompt_to_say(&format!("{}The end.", tabane_testkit::prose(420)));
    stage.said(stage.general, "The end.").await;
    assert!(stage.world().ours(stage.general).len() > 2);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn where_the_bot_may_not_send_the_log_says_so_once_and_discord_is_not_pestered() {
    let (stage, bot) = Stage::running().await;
    let (general, other) = (stage.general, stage.world().add_channel(stage.guild, "other"));
    stage.world().overwrite(general, BOT, 0, SEND_MESSAGES);
    for _ in 0..3 {
        stage.world().mention(stage.ren, general, "hello?");
        bot.logged("lacks Send Messages in #general", 1).await;
        stage.command(stage.ren, other, "help", serde_json::json!({})).await;
    }
    stage.world().overwrite(general, BOT, 0, 0);
    stage.world().mention(stage.ren, general, "and now?");
    stage.said(general, "").await;
    let is_the_warning = |line: &&str| line.contains("WARN The bot lacks Send Messages");
    assert_eq!(bot.log().lines().filter(is_the_warning).count(), 1);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_refusal_that_no_event_foretold_is_not_repeated() {
    let (stage, bot) = Stage::running().await;
    stage.ask(stage.ren, stage.general, "hello").await;
    stage.world().withhold("CHANNEL_UPDATE");
    stage.world().overwrite(stage.general, BOT, 0, SEND_MESSAGES);
    for _ in 0..5 {
        stage.world().mention(stage.ren, stage.general, "hello?");
        bot.logged("lacks Send Messages in #general", 1).await;
        stage.manage("help", serde_json::json!({})).await;
    }
    // Typing and the first post may be on their way together.
    assert!(stage.world().refused().len() <= 2, "{:?}", stage.world().refused());
}

#[tokio::test]
async fn without_history_the_bot_still_answers_and_names_the_permission() {
    let (stage, bot) = Stage::running().await;
    stage.world().overwrite(stage.general, BOT, 0, READ_HISTORY);
    assert!(stage.ask(stage.ren, stage.general, "about the tide").await.contains("about the tide"));
    assert!(stage.ask(stage.ren, stage.general, "and?").await.contains("about the tide"));
    assert_eq!(bot.log().matches("lacks Read Message History in #general").count(), 1);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn emojis_and_stickers_added_while_running_can_be_used() {
    let (stage, _bot) = Stage::running().await;
    let (emoji, sticker) = stage.world().add_expressions(stage.guild, "heron");
    stage.model.will_call("select_sticker_for_response", serde_json::json!({"name": "heron"}));
    stage.prompt_to_say("Look :heron:");
    stage.said(stage.general, &format!("Look <:heron:{emoji}>")).await;
    let has_sticker =
        |it: &World| it.ours(stage.general).into_iter().find(|it| it.stickers == [sticker]);
    stage.until("sticker", has_sticker).await;
    stage.assert_nothing_refused();
}
