//! Personas that speak through webhooks.

use std::io::Cursor;

use serde_json::json;
use tabane_testkit::discord::*;
use tabane_testkit::provider::{Gate, Script};

use crate::delivery::{FAULTS, assert_streams_without_pinging};
use crate::stage::{EXECUTE_WEBHOOK, Stage, is_failure};

fn picture(stage: &Stage, shade: u8) -> Id {
    let mut png = Cursor::new(vec![]);
    let image = image::RgbImage::from_pixel(8, 8, image::Rgb([shade; 3]));
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    stage.world().upload("picture.png", png.into_inner())
}

/// A running bot with a second persona, whom "mika" calls.
pub async fn with_persona(name: &str) -> (Stage, Bot) {
    let (stage, bot) = Stage::running().await;
    let avatar = picture(&stage, 0);
    let options = json!({"name": name, "triggers": "mika", "avatar": avatar});
    let answer = stage.command(stage.aoi, stage.general, "persona create", options).await;
    // Of a name that webhooks bar, the owner is warned first.
    assert_eq!(is_failure(&answer), name.contains("Discord"), "{answer:?}");
    if is_failure(&answer) {
        let insisting = stage.world().press(stage.aoi, &answer);
        stage.answer(insisting, "").await;
    }
    (stage, bot)
}

async fn call(stage: &Stage) -> Message {
    stage.turn(stage.ren, stage.general, "mika, hello").await.0
}

#[tokio::test]
async fn a_persona_keeps_its_name_avatar_and_webhook_over_a_restart() {
    let (stage, mut bot) = with_persona("Mika").await;
    let first = call(&stage).await;
    bot.kill().await;
    // The upload's link has expired.
    stage.world().files.clear();
    let _bot = stage.start().await;
    let (second, look) = (call(&stage).await, first.webhook.unwrap());
    assert_eq!((&*look.name, second.author), ("Mika", first.author));
    assert!(look.avatar.is_some() && second.webhook.unwrap().avatar == look.avatar);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_webhook_pings_nobody_either() {
    let (stage, _bot) = with_persona("Mika").await;
    assert!(assert_streams_without_pinging(&stage, "mika, shout").await.webhook.is_some());
}

#[tokio::test]
async fn no_fault_of_discords_makes_a_webhook_post_twice_or_logs_its_token() {
    let (stage, bot) = with_persona("Mika").await;
    for fault in FAULTS {
        stage.world().fail(EXECUTE_WEBHOOK, fault.clone());
        assert!(call(&stage).await.webhook.is_some(), "{fault:?}");
    }
    call(&stage).await;
    assert_eq!(stage.world().ours(stage.general).len(), FAULTS.len() + 1);
    assert!(!bot.log().contains("secret-token") && !bot.log().contains(TOKEN));
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn no_fault_of_discords_during_an_edit_cuts_a_reply_short_or_doubles_it() {
    let (stage, _bot) = with_persona("Mika").await;
    let mention = format!("<@{BOT}> go on");
    let voices = [
        (mention.as_str(), "PATCH channels/_/messages/_"),
        ("mika, go on", "PATCH webhooks/_/_/messages/_"),
    ];
    let mut replies = 0;
    for (trigger, route) in voices {
        for fault in FAULTS {
            replies += 1;
            let (start, end) = (format!("Tale {replies} begins."), format!("Tale {replies} ends."));
            let gate = Gate::new();
            stage
                .model
                .will(Script::say(&format!("{start} ").repeat(8)).pause(&gate).and_say(&end));
            stage.world().say(stage.ren, stage.general, trigger);
            let begun = stage.said(stage.general, &start).await;
            stage.world().fail(route, fault.clone());
            gate.release();
            assert_eq!(stage.said(stage.general, &end).await.id, begun.id, "{fault:?}");
        }
    }
    call(&stage).await;
    assert_eq!(stage.world().ours(stage.general).len(), replies + 1);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_lost_post_is_found_in_the_channel_when_the_gateway_is_silent_too() {
    let (stage, _bot) = with_persona("Mika").await;
    stage.model.will_say("Only once.");
    {
        let mut world = stage.world();
        world.fail(EXECUTE_WEBHOOK, Fault::LostAnswer);
        world.say(stage.ren, stage.general, "mika, hello");
        world.withhold("MESSAGE_CREATE");
    }
    stage
        .until("search", |world| (world.count("GET channels/_/messages") == 2).then_some(()))
        .await;
    stage.world().release("MESSAGE_CREATE");
    call(&stage).await;
    assert_eq!(stage.world().ours(stage.general).len(), 2);
}

#[tokio::test]
async fn a_webhook_deleted_or_moved_unannounced_neither_loses_nor_misplaces_the_reply() {
    let (stage, _bot) = with_persona("Mika").await;
    let elsewhere = stage.world().add_channel(stage.guild, "elsewhere");
    stage.world().withhold("WEBHOOKS_UPDATE");
    for destination in [None, Some(elsewhere)] {
        call(&stage).await;
        stage.world().move_webhooks(stage.general, destination);
        assert!(call(&stage).await.webhook.is_some());
    }
    assert_eq!(stage.world().texts(elsewhere), [""; 0]);
    assert_eq!(stage.world().refused(), [(EXECUTE_WEBHOOK, (404, 10_015))]);
}

#[tokio::test]
async fn a_name_that_webhooks_bar_is_said_by_the_bot() {
    let (stage, _bot) = with_persona("Discord Guide").await;
    let reply = call(&stage).await;
    assert!(reply.author == BOT && reply.content.starts_with("**Discord Guide:**"), "{reply:?}");
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn without_manage_webhooks_the_bot_speaks_for_the_persona_who_still_owns_the_words() {
    let (stage, mut bot) = with_persona("Mika").await;
    stage.world().overwrite(stage.general, BOT, 0, MANAGE_WEBHOOKS);
    for _ in 0..2 {
        assert!(call(&stage).await.content.starts_with("**Mika:**"));
    }
    assert_eq!(bot.log().matches("lacks Manage Webhooks").count(), 1);
    bot.kill().await;
    let _bot = stage.start().await;
    call(&stage).await;
    let said = stage.model.last_request().assistant_texts().concat();
    assert!(said.contains("Reply number 0.") && !said.contains("**"), "{said}");
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn sprites_take_turns_on_the_last_webhook_that_a_channel_has_room_for() {
    let (stage, _bot) = with_persona("Mika").await;
    for _ in 0..14 {
        stage.world().add_webhook(stage.general, Disguise::default());
    }
    let sprite = json!({"name": "happy", "image": picture(&stage, 255), "persona": "Mika"});
    stage.manage("persona sprites add", sprite).await;
    let plain = call(&stage).await;
    stage.model.will_say("Mika (happy): Hooray!");
    stage.world().say(stage.ren, stage.general, "mika, good news");
    let happy = stage.said(stage.general, "Hooray!").await;
    assert_eq!(plain.author, happy.author);
    assert_ne!(plain.webhook.unwrap().avatar, happy.webhook.unwrap().avatar);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_webhooks_reply_can_be_edited_and_deleted_after_a_restart() {
    let (stage, mut bot) = with_persona("Mika").await;
    let reply = call(&stage).await;
    // By the next turn, the first has been stored.
    call(&stage).await;
    bot.kill().await;
    let _bot = stage.start().await;
    let opening = stage.world().pick_from_menu(stage.aoi, &reply, "Edit reply");
    let form = stage.form(opening).await;
    stage.world().submit(form, json!({"text": "Second thoughts."}));
    assert_eq!(stage.said(stage.general, "Second thoughts.").await.id, reply.id);
    let deleting = stage.world().pick_from_menu(stage.aoi, &reply, "Delete reply");
    stage.answer(deleting, "").await;
    assert!(stage.world().ours(stage.general).iter().all(|it| it.id != reply.id));
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn the_bot_takes_its_main_personas_look() {
    let (stage, _bot) = with_persona("Mika").await;
    stage.manage("persona main", json!({"persona": "Mika"})).await;
    let own = stage.world().guilds[&stage.guild].members[&BOT].clone();
    assert!(own.nick.as_deref() == Some("Mika") && own.avatar.is_some());
    assert_eq!(call(&stage).await.author, BOT);
}

#[tokio::test]
async fn our_own_words_start_no_turn_whichever_voice_echoes_them() {
    let (stage, _bot) = with_persona("Mika").await;
    stage.manage("server auto-reply", json!({"every": 1})).await;
    for (text, reply) in [("anyone here?", "Ask mika."), ("mika?", "I am mika.")] {
        stage.model.will_say(reply);
        stage.world().say(stage.ren, stage.general, text);
        stage.said(stage.general, reply).await;
    }
    stage.turn(stage.ren, stage.general, "thank you").await;
    assert_eq!((stage.model.requests().len(), stage.world().ours(stage.general).len()), (3, 3));
}
