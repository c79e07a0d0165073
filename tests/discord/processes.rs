//! Being stopped, being swamped, and sharing the work with another process.

use serde_json::json;
use sqlx::Connection;
use tabane_testkit::discord::*;
use tabane_testkit::provider::{Gate, Script};

use crate::stage::Stage;

/// Another server, on the next shard, with Ren in it.
fn second_server(stage: &Stage) -> Id {
    let mut world = stage.world();
    let guild = world.add_guild("Hills");
    world.join(guild, stage.ren, &[]);
    world.join(guild, stage.aoi, &[]);
    world.add_channel(guild, "general")
}

#[tokio::test]
async fn kill_9_right_after_an_acknowledgement_loses_nothing() {
    let stage = Stage::new().await;
    let facts = ["The ferry leaves at six", "The heron is called Quill", "Soup is on Sundays"];
    for fact in facts {
        let mut bot = stage.start().await;
        stage.manage("memory server add", json!({"text": fact})).await;
        bot.kill().await;
    }
    let _bot = stage.start().await;
    let prompt = stage.ask(stage.ren, stage.general, "what do you know?").await;
    assert!(facts.iter().all(|fact| prompt.contains(fact)), "{prompt}");
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_in_mid_reply_hangs_up_cleanly_and_nothing_is_said_twice() {
    let (stage, mut bot) = Stage::running().await;
    stage.model.will(Script::say("Once upon a time there was a heron. ").pause(&Gate::new()));
    stage.world().mention(stage.ren, stage.general, "tell a story");
    stage.said(stage.general, "Once upon a time").await;
    assert!(bot.terminate().await.success());
    stage.until("end of the session", |world| world.sessions.is_empty().then_some(())).await;
    let _bot = stage.start().await;
    assert!(stage.ask(stage.ren, stage.general, "go on").await.contains("Once upon a time"));
    assert_eq!(stage.world().ours(stage.general).len(), 2);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_flooded_server_with_a_stalled_model_holds_up_no_other() {
    let (stage, _bot) = Stage::running().await;
    let (quiet, gate) = (second_server(&stage), Gate::new());
    stage.model.will(Script::say("At last.").held_by(&gate));
    stage.world().mention(stage.ren, stage.general, "first");
    gate.reached().await;
    for number in 0..500 {
        stage.world().mention(stage.aoi, stage.general, &format!("spam {number}"));
    }
    stage.ask(stage.aoi, quiet, "hello").await;
    assert_eq!(stage.world().texts(stage.general), [""; 0]);
    stage.model.will_say("One answer for all.");
    gate.release();
    stage.said(stage.general, "One answer for all.").await;
    assert!(stage.model.last_request().contains("spam 499"));
    assert_eq!(stage.model.requests().len(), 3);
}

/// The address of a new, empty database.
async fn fresh_database() -> String {
    let server = std::env::var("TABANE_TEST_POSTGRES").expect("TABANE_TEST_POSTGRES is not set");
    let name = format!("shards_{:x}", fastrand::u64(..));
    let mut connection = sqlx::PgConnection::connect(&server).await.unwrap();
    let create = sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"));
    sqlx::raw_sql(create).execute(&mut connection).await.unwrap();
    let mut url: url::Url = server.parse().unwrap();
    url.set_path(&name);
    url.into()
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TABANE_TEST_POSTGRES"]
async fn two_processes_answer_each_message_once_and_share_privacy_and_caps() {
    let (stage, database) = (Stage::new().await, fresh_database().await);
    let (near, far, started) = (stage.general, second_server(&stage), std::time::Instant::now());
    let _bots = ["0/2", "1/2"].map(|shards| {
        stage.spawn(&[
            ("TABANE_SHARDS", shards),
            ("TABANE_DATABASE_URL", &database),
            ("TABANE_PERSON_DAILY_BUDGET", "100k tokens"),
        ])
    });
    stage.identifies_reach(2).await;
    assert!((stage.world().identifies[1].1 - started).as_secs() >= 5);
    for channel in [near, far] {
        stage.ask(stage.ren, channel, "I keep bees").await;
        assert!(stage.ask(stage.aoi, channel, "who keeps what?").await.contains("I keep bees"));
    }
    assert_eq!([near, far].map(|channel| stage.world().ours(channel).len()), [2, 2]);

    stage.command(stage.ren, near, "personal privacy", json!({"hidden": true})).await;
    assert!(!stage.ask(stage.aoi, far, "who keeps what?").await.contains("I keep bees"));

    let usage = tabane_domain::Usage { prompt: 200_000, ..Default::default() };
    stage.model.will(Script::say("That was costly.").usage(usage));
    stage.world().mention(stage.aoi, near, "think hard");
    stage.said(near, "That was costly.").await;
    // By the next turn, the costly one has been paid for.
    stage.ask(stage.ren, near, "and me?").await;
    let (requests, posts) = (stage.model.requests().len(), stage.world().ours(far).len());
    stage.world().mention(stage.aoi, far, "once more");
    stage.until("notice", |world| (world.ours(far).len() > posts).then_some(())).await;
    assert_eq!(stage.model.requests().len(), requests);
    stage.assert_nothing_refused();
}
