//! Connecting, staying connected, and giving up.

use std::time::Duration;

use serde_json::json;
use tabane_testkit::discord::*;

use crate::stage::Stage;

async fn assert_exits_saying_once(bot: &mut Bot, remedy: &str) {
    assert!(!bot.exit().await.success());
    assert_eq!(bot.log().matches(remedy).count(), 1);
}

#[tokio::test]
async fn a_wrong_token_ends_the_run_with_its_remedy_and_is_not_logged() {
    let stage = Stage::new().await;
    let mut bot = stage.spawn(&[("DISCORD_TOKEN", "MTAw.stale.token-of-last-week")]);
    assert_exits_saying_once(&mut bot, "Reset Token").await;
    assert!(!bot.log().contains("token-of-last-week"));
    assert_eq!(stage.world().connections, 0);
}

#[tokio::test]
async fn a_missing_intent_is_found_before_connecting() {
    let stage = Stage::new().await;
    stage.world().has_content_intent = false;
    assert_exits_saying_once(&mut stage.spawn(&[]), "Message Content Intent").await;
    assert_eq!(stage.world().connections, 0);
}

#[tokio::test]
async fn a_fatal_close_ends_the_run_without_another_connection() {
    for (code, remedy) in
        [(4004, "Reset Token"), (4011, "TABANE_SHARDS"), (4014, "switch on Message Content")]
    {
        let (stage, mut bot) = Stage::running().await;
        stage.world().close_connections(code);
        assert_exits_saying_once(&mut bot, remedy).await;
        assert_eq!(stage.world().connections, 1);
    }
}

#[tokio::test]
async fn a_mention_during_any_resumable_break_is_answered_once() {
    let (stage, _bot) = Stage::running().await;
    let breaks = [World::cut_connections, World::ask_to_reconnect, |it: &mut World| {
        it.close_connections(4000)
    }];
    for end_connection in breaks {
        stage.ask(stage.ren, stage.general, "still there?").await;
        end_connection(&mut stage.world());
    }
    stage.ask(stage.ren, stage.general, "and now?").await;
    let world = stage.world();
    assert_eq!((world.identifies.len(), world.resumes, world.ours(stage.general).len()), (1, 3, 4));
    assert_eq!(world.count("GET channels/_/messages"), 1);
}

#[tokio::test]
async fn after_a_new_identify_the_prompt_has_what_changed_in_the_gap() {
    let (stage, _bot) = Stage::running().await;
    let (ren, general, dm) = (stage.ren, stage.general, stage.world().add_dm());
    let mut said = vec![];
    for channel in [general, dm] {
        said.push((
            channel,
            ["at noon", "my password"]
                .map(|it| stage.world().seed(ren, channel, it, Duration::from_secs(60))),
        ));
        assert!(stage.ask(ren, channel, "noted?").await.contains("my password"));
    }
    {
        let mut world = stage.world();
        world.invalidate_sessions();
        for (channel, [edited, deleted]) in said {
            world.edit(channel, edited, "at dusk");
            world.delete(channel, &[deleted]);
            world.say(ren, channel, "bring a lantern");
        }
    }
    stage.identifies_reach(2).await;
    for channel in [general, dm] {
        let prompt = stage.ask(ren, channel, "when?").await;
        assert!(prompt.contains("at dusk") && prompt.contains("bring a lantern"), "{prompt}");
        assert!(!prompt.contains("at noon") && !prompt.contains("my password"), "{prompt}");
    }
}

#[tokio::test]
async fn a_restart_neither_waits_nor_registers_the_commands_again() {
    let (stage, mut bot) = Stage::running().await;
    bot.kill().await;
    let bot = stage.start().await;
    let compared = |world: &World| (world.count("GET applications/_/commands") == 2).then_some(());
    stage.until("second look at the commands", compared).await;
    stage.manage("help", json!({})).await;
    assert_eq!(stage.world().count("PUT applications/_/commands"), 1);
    assert!(!bot.log().contains("more connections"));
}

#[tokio::test]
async fn a_crash_loop_waits_rather_than_spend_the_last_identifies() {
    let stage = Stage::new().await;
    stage.world().identifies_left = 20;
    for start in 1..=3 {
        let mut bot = stage.spawn(&[]);
        bot.logged("only 20 more connections", start).await;
        bot.kill().await;
    }
    assert_eq!(stage.world().connections, 0);
}

#[tokio::test]
async fn unset_shards_follow_the_recommendation_and_identify_apart() {
    let stage = Stage::new().await;
    let (channel, member) = {
        let mut world = stage.world();
        world.recommended_shards = 2;
        let guild = world.add_guild("On the second shard");
        (world.add_channel(guild, "general"), world.add_member(guild, "Mio", &[]))
    };
    let started = std::time::Instant::now();
    let _bot = stage.spawn(&[]);
    stage.identifies_reach(2).await;
    assert!(stage.world().identifies[1].1 - started >= Duration::from_secs(5));
    stage.ask(member, channel, "hello").await;
    stage.ask(stage.ren, stage.general, "hello").await;
}
