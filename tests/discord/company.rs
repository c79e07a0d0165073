//! Reminders, welcomes and reactions, over Discord's own wire.

use serde_json::json;
use tabane_testkit::discord::*;

use crate::stage::*;

async fn remind(stage: &Stage, user: Id, channel: Id, text: &str, when: &str) {
    let answer =
        stage.command(user, channel, "reminder add", json!({"text": text, "when": when})).await;
    assert!(answer.content.contains("<t:"), "{}", answer.content);
}

#[tokio::test]
async fn a_reminder_pings_its_owner_alone_and_only_where_they_can_still_see() {
    let (stage, _bot) = Stage::running().await;
    let (ren, aoi, general) = (stage.ren, stage.aoi, stage.general);
    let (closing, thread, leaver) = {
        let mut world = stage.world();
        (
            world.add_channel(stage.guild, "plans"),
            world.add_thread(general, Kind::PrivateThread),
            world.add_member(stage.guild, "Mio", &[]),
        )
    };
    // Each of these loses its reader between the command and the bot's asking Discord about them.
    for (user, channel) in [(ren, closing), (ren, thread), (leaver, general)] {
        let (gate, asked) = (
            std::sync::Arc::new(tokio::sync::Notify::new()),
            stage.world().count("GET guilds/_/members/_"),
        );
        stage.world().fail("GET guilds/_/members/_", Fault::Held(gate.clone()));
        remind(&stage, user, channel, "a secret", "in 1 second").await;
        stage.world().overwrite(closing, ren, 0, VIEW_CHANNEL * u64::from(channel == closing));
        stage
            .world()
            .guilds
            .get_mut(&stage.guild)
            .unwrap()
            .members
            .retain(|&id, _| id != user || user == ren);
        gate.notify_one();
        stage
            .until("lookup", |world| (world.count("GET guilds/_/members/_") > asked).then_some(()))
            .await;
    }
    remind(&stage, ren, general, &format!("wake <@{aoi}> and @everyone"), "in 2 seconds").await;

    let post = stage.said(general, "wake").await;
    assert_eq!((post.pinged, post.pinged_crowd), (vec![ren], false));
    assert!(
        [closing, thread, general].iter().all(|&channel| !stage
            .world()
            .texts(channel)
            .concat()
            .contains("secret"))
    );
    assert_eq!(stage.model.requests().len(), 1);
}

#[tokio::test]
async fn a_dm_gets_its_reminder_once_after_a_kill_between_the_post_and_its_answer() {
    let (stage, bot) = Stage::running().await;
    let dm = stage.world().add_dm();
    // Discord's answer is still on its way when the post shows.
    stage.world().delay = std::time::Duration::from_secs(2);
    remind(&stage, stage.ren, dm, "first", "in 1 second").await;
    remind(&stage, stage.ren, dm, "second", "in 25 seconds").await;
    stage.said(dm, "first").await;
    drop(bot);
    stage.world().delay = std::time::Duration::ZERO;

    let _bot = stage.start().await;
    stage.said(dm, "second").await;
    assert_eq!(stage.world().texts(dm).len(), 2);
}

#[tokio::test]
async fn the_bot_introduces_itself_when_invited_and_welcomes_by_the_join_message() {
    let (stage, _bot) = Stage::running().await;
    let (guild, lobby) = stage.world().invite_to("Lighthouse");
    assert!(stage.said(lobby, "/help").await.pinged.is_empty());

    let manager = stage.world().add_manager(guild, "Sora");
    let answer = stage.command(manager, lobby, "server welcome", json!({})).await;
    assert!(!answer.content.contains("System Messages"), "{}", answer.content);
    assert!(stage.manage("server welcome", json!({})).await.content.contains("System Messages"));
    stage.model.will_say("Come in!");
    let mio = stage.world().let_in(guild, "Mio");
    assert_eq!(stage.said(lobby, "Come in!").await.pinged, [mio]);
    assert_eq!(stage.world().texts(stage.general), [""; 0]);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn reactions_are_fetched_followed_and_added() {
    let stage = Stage::new().await;
    let (ren, general) = (stage.ren, stage.general);
    let (emoji, _) = stage.world().add_expressions(stage.guild, "wave");
    let old = stage.world().say(ren, general, "I got the job");
    stage.world().react(stage.aoi, general, old, &format!("wave:{emoji}"));
    let _bot = stage.start().await;
    assert!(stage.ask(ren, general, "hello").await.contains("\"I got the job\": :wave: ×1]"));
    stage.world().clear_reactions(general, old);
    stage.world().react(ren, general, old, "🎉");
    assert!(stage.ask(ren, general, "again").await.contains("\"I got the job\": 🎉 (Ren)]"));

    for (given, added) in
        [("👨‍👩‍👧", "👨‍👩‍👧".to_owned()), (":Wave:", format!("wave:{emoji}")), ("#️⃣", "#️⃣".to_owned())]
    {
        stage.model.will_call("react", json!({"emoji": given, "only": true}));
        let thanks = stage.world().mention(ren, general, "thanks");
        let reaction = stage.until("reaction", |world| {
            world.channels[&general].messages[&thanks].reactions.first().cloned()
        });
        assert_eq!(reaction.await, (added, BOT));
    }
    stage.assert_nothing_refused();
}
