//! Threads and forum posts.

use std::time::Duration;

use tabane_testkit::discord::*;
use tabane_testkit::provider::{Gate, Script};

use crate::personas::with_persona;
use crate::stage::Stage;

#[tokio::test]
async fn every_voice_answers_inside_a_thread_or_forum_post() {
    let (stage, _bot) = with_persona("Mika").await;
    let threads = {
        let mut world = stage.world();
        let forum = world.add(Channel {
            kind: Kind::Forum,
            guild: Some(stage.guild),
            ..Channel::default()
        });
        let post = world.add_forum_post(forum, stage.ren, "A question about tides");
        [
            post,
            world.add_thread(stage.general, Kind::Thread),
            world.add_thread(stage.general, Kind::PrivateThread),
        ]
    };
    assert!(stage.ask(stage.ren, threads[0], "well?").await.contains("A question about tides"));
    for thread in threads {
        stage.ask(stage.ren, thread, "hello").await;
        assert!(stage.turn(stage.ren, thread, "mika, hello").await.0.webhook.is_some());
    }
    assert_eq!(stage.world().texts(stage.general), [""; 0]);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_mention_that_starts_a_thread_is_answered_there_and_only_there() {
    let (stage, _bot) = Stage::running().await;
    let (ren, general) = (stage.ren, stage.general);
    // The thread comes while the model is already at work, or at once.
    for (text, gate) in [("mend the boat", Some(Gate::new())), ("plan the picnic", None)] {
        if let Some(gate) = &gate {
            stage.model.will(Script::say("For the channel.").held_by(gate));
        }
        let starter = stage.world().mention(ren, general, text);
        if let Some(gate) = &gate {
            gate.reached().await;
        }
        let thread = stage.world().start_thread(general, starter);
        stage.said(thread, "").await;
        gate.inspect(Gate::release);
        // A channel has one turn at a time, so any earlier one there has ended by this reply.
        let probe = stage.world().mention(ren, general, "back here");
        let is_answered =
            |it: &World| it.ours(general).pop().filter(|it| it.reply_to == Some(probe));
        stage.until("reply in the channel", is_answered).await;
        let prompt = stage.ask(ren, thread, "and then?").await;
        assert_eq!(prompt.matches(text).count(), 1, "{prompt}");
        assert_eq!(stage.world().ours(thread).len(), 2);
    }
    assert_eq!(stage.world().ours(general).len(), 2);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_mention_moves_into_its_thread_although_another_came_between() {
    let (stage, _bot) = Stage::running().await;
    let (general, gate) = (stage.general, Gate::new());
    stage.model.will(Script::say("For the channel.").held_by(&gate));
    let starter = stage.world().mention(stage.ren, general, "mend the boat");
    gate.reached().await;
    let other = stage.world().mention(stage.aoi, general, "what is for supper?");
    let thread = stage.world().start_thread(general, starter);
    stage.said(thread, "").await;
    gate.release();
    let is_answered = |it: &World| it.ours(general).pop().filter(|it| it.reply_to == Some(other));
    stage.until("reply in the channel", is_answered).await;
    assert_eq!([general, thread].map(|it| stage.world().ours(it).len()), [1, 1]);
}

#[tokio::test]
async fn every_voice_answers_the_message_that_opens_a_thread_or_forum_post() {
    let (stage, _bot) = with_persona("Mika").await;
    let (ren, general, text) = (stage.ren, stage.general, format!("<@{BOT}> and mika, hello"));
    let threads = {
        let mut world = stage.world();
        let forum = world.add(Channel {
            kind: Kind::Forum,
            guild: Some(stage.guild),
            ..Channel::default()
        });
        let starter = world.say(ren, general, &text);
        [world.start_thread(general, starter), world.add_forum_post(forum, ren, &text)]
    };
    for thread in threads {
        let both = |it: &World| Some(it.ours(thread)).filter(|posts| posts.len() == 2);
        let posts = stage.until("both replies", both).await;
        assert!(posts[0].author == BOT && posts[1].webhook.is_some(), "{posts:?}");
    }
    // A channel has one turn at a time, so any earlier one there has ended by this reply.
    let probe = stage.world().mention(ren, general, "back here");
    let is_answered = |it: &World| it.ours(general).pop().filter(|it| it.reply_to == Some(probe));
    stage.until("reply in the channel", is_answered).await;
    assert_eq!(stage.world().ours(general).len(), 1);
    stage.assert_nothing_refused();
}

#[tokio::test]
async fn a_thread_made_of_an_answered_mention_shows_it_until_it_is_deleted() {
    let (stage, _bot) = Stage::running().await;
    stage.model.will_say("Gladly.");
    let starter = stage.world().mention(stage.ren, stage.general, "plan the picnic");
    stage.said(stage.general, "Gladly.").await;
    let thread = stage.world().start_thread(stage.general, starter);
    assert!(stage.ask(stage.ren, thread, "so?").await.contains("plan the picnic"));
    stage.world().delete(stage.general, &[starter]);
    // The deletion is the other channel's event, and has been dealt with once that has had a turn.
    stage.ask(stage.ren, stage.general, "oops").await;
    assert!(!stage.ask(stage.ren, thread, "so?").await.contains("plan the picnic"));
    assert_eq!(stage.world().ours(thread).len(), 2);
}

#[tokio::test]
async fn looking_up_an_unknown_thread_keeps_its_events_in_order_and_holds_up_no_other() {
    let (stage, _bot) = Stage::running().await;
    let (ren, gate) = (stage.ren, std::sync::Arc::new(tokio::sync::Notify::new()));
    let thread = {
        let mut world = stage.world();
        let archived = Channel { is_archived: true, ..world.thread(stage.general, Kind::Thread) };
        let thread = world.add(archived);
        world.seed(ren, thread, "long ago", Duration::from_hours(48));
        world.fail("GET channels/_", Fault::Held(gate.clone()));
        let slip = world.say(ren, thread, "a slip");
        world.delete(thread, &[slip]);
        world.mention(ren, thread, "remember this?");
        thread
    };
    stage.ask(ren, stage.general, "hello").await;
    assert_eq!(stage.world().texts(thread), [""; 0]);
    gate.notify_one();
    stage.said(thread, "").await;
    let prompt = stage.model.last_request().text();
    assert!(prompt.contains("long ago") && !prompt.contains("a slip"), "{prompt}");
    assert_eq!(stage.world().count("GET channels/_"), 1);
}
