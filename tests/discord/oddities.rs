//! What Discord may do that an ordinary day does not show.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tabane_testkit::discord::*;
use tokio::sync::Notify;

use crate::stage::{Stage, is_failure};

#[tokio::test]
async fn a_gateway_that_cannot_be_reached_is_logged_with_the_cause_and_a_word_on_proxies() {
    for has_proxy in [false, true] {
        let stage = Stage::new().await;
        let origin = stage.world().origin.clone();
        stage.world().gateway_url = Some(format!("ws://{origin}/nowhere"));
        let settings = [("HTTPS_PROXY", &*stage.url)];
        let bot = stage.spawn(&settings[..usize::from(has_proxy)]);
        bot.logged("cannot reach Discord's gateway", 1).await;

        let log = bot.log();
        let line = log.lines().find(|line| line.contains("cannot reach")).unwrap();
        let advice = if has_proxy { "HTTPS_PROXY is set" } else { "no proxy is used" };
        assert!(line.contains("401") && line.contains(advice), "{line}");
    }
}

#[tokio::test]
async fn a_channel_whose_name_is_hidden_from_the_bot_is_given_as_a_link() {
    let stage = Stage::new().await;
    let hidden = stage.world().add_channel(stage.guild, "___hidden___");
    stage.world().overwrite(hidden, BOT, 0, VIEW_CHANNEL);
    let _bot = stage.start().await;

    let answer = stage.command(stage.aoi, hidden, "memory history import", json!({})).await;
    assert!(answer.content.contains(&format!("View Channel in <#{hidden}>")), "{answer:?}");
}

/// Has Discord describe the server anew, with one more item in one of its lists.
fn describe_with(stage: &Stage, list: &str, item: Value) {
    let mut world = stage.world();
    let mut guild = world.guild_json(stage.guild);
    guild["name"] = format!("Harbour of odd {list}").into();
    guild[list].as_array_mut().unwrap().insert(0, item);
    world.emit(Some(stage.guild), "GUILD_CREATE", &guild);
}

#[tokio::test]
async fn one_unreadable_item_costs_only_itself() {
    let stage = Stage::new().await;
    stage.world().add_expressions(stage.guild, "blobwave");
    let _bot = stage.start().await;
    for (list, item) in [
        ("stickers", json!({"id": "5", "name": "odd", "format_type": null})),
        ("emojis", json!({"id": null, "name": "odd"})),
        ("members", json!({"user": {"id": "5", "username": null}, "roles": null})),
        ("channels", json!({"id": "5", "type": 0, "permission_overwrites": [{"id": "6"}]})),
        ("threads", Value::Null),
        ("roles", json!({"id": "5", "permissions": null})),
    ] {
        describe_with(&stage, list, item);
        let prompt = stage.ask(stage.ren, stage.general, "still there?").await;
        assert!(
            prompt.contains(&format!("of odd {list}")) && prompt.contains("blobwave"),
            "{list}"
        );
    }

    let stickers = json!([{"id": "5", "format_type": null}, {"id": "6", "name": "newwave"}]);
    let news = json!({"guild_id": stage.guild.to_string(), "stickers": stickers});
    stage.world().emit(Some(stage.guild), "GUILD_STICKERS_UPDATE", &news);
    assert!(stage.ask(stage.ren, stage.general, "and now?").await.contains("newwave"));
}

#[tokio::test]
async fn nothing_crosses_channels_while_a_role_is_unreadable() {
    let (stage, _bot) = Stage::running().await;
    let [first, second] = ["one", "two"].map(|it| stage.world().add_channel(stage.guild, it));
    stage.ask(stage.ren, stage.general, "my quokka is called Pepper").await;
    assert!(stage.ask(stage.ren, first, "what is my quokka called?").await.contains("Pepper"));

    describe_with(&stage, "roles", json!({"id": "5", "permissions": null}));
    assert!(!stage.ask(stage.ren, second, "what is my quokka called?").await.contains("Pepper"));
}

#[tokio::test]
async fn an_answer_that_outlasts_its_token_is_offered_in_the_channel_to_its_caller_alone() {
    let (stage, _bot) = Stage::running().await;
    let release = Arc::new(Notify::new());
    stage.world().seed(stage.ren, stage.general, "long ago", Duration::from_secs(60));
    stage.world().fail("GET channels/_/messages", Fault::Held(release.clone()));
    let import = stage.world().slash(stage.aoi, stage.general, "memory history import", json!({}));
    assert_eq!(stage.callback(import).await.0, 5);
    stage.world().token_life = Some(Duration::ZERO);
    release.notify_one();

    let notice = stage.said(stage.general, "Your command has ended").await;
    assert!(!notice.is_private() && !notice.content.contains("Messages read"));
    assert_eq!(notice.pinged, [stage.aoi]);
    stage.world().token_life = None;

    let pressed = stage.world().press(stage.ren, &notice);
    assert!(is_failure(&stage.answer(pressed, "Only whoever ran").await));
    let pressed = stage.world().press(stage.aoi, &notice);
    assert!(stage.answer(pressed, "Messages read").await.is_private());
}
