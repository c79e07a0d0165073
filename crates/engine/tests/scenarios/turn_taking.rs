//! Calls that are no mention in a new message: edits, further lines and answers. And silence.

use jiff::SignedDuration;
use serde_json::json;
use tabane_domain::{Message, Speaker};
use tabane_engine::{Event, Front};
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::{BOT, SERVER, World};

fn requests(world: &World) -> usize {
    world.model().requests().len()
}

#[tokio::test]
async fn an_edit_that_adds_the_mention_gets_one_reply() {
    for has_spoken_here in [false, true] {
        let world = World::new().await;
        let ren = world.member("Ren");
        if has_spoken_here {
            ren.says("@bot hello").await;
        }
        let id = ren.says("when is the fery?").await;
        world.member("Aoi").says("no idea").await;
        let mentions = vec![world.town.own_account()];
        world.town.put(Message { mentions, ..world.town.message(ren.at, id).unwrap() });
        for text in ["<@BOT> when is the fery?", "<@BOT> when is the ferry?"] {
            ren.edits(id, &text.replace("BOT", &BOT.to_string())).await;
        }
        assert_eq!(requests(&world), 1 + usize::from(has_spoken_here));
        assert!(world.model().last_request().text().ends_with("Ren: @Tabane when is the fery?"));
        assert_eq!(world.town.posts(ren.at).pop().unwrap().1.reply_to, Some(id));
    }
}

#[tokio::test]
async fn no_other_edit_gets_a_reply() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let old = world.town.seed(ren.at, &ren.account, "hello", SignedDuration::from_hours(2));
    let answered = ren.says("Tabane, hello").await;
    for (id, text) in [(old, "Tabane, hello"), (answered, "hello"), (answered, "hello Tabane")] {
        ren.edits(id, text).await;
    }
    world.restart().await;
    let with_preview =
        Message { embeds: vec!["A page".into()], ..world.town.message(ren.at, answered).unwrap() };
    world.notify(Event::Edited(SERVER, with_preview));
    world.idle(ren.at).await;
    assert_eq!(requests(&world), 1);
}

#[tokio::test]
async fn a_further_line_restarts_an_unseen_reply_once() {
    let (world, first, second) = (World::new().await, Gate::new(), Gate::new());
    let ren = world.member("Ren");
    world.manager().runs("/server cooldown seconds:60").await;
    world.model().will(Script::say("Too early.").held_by(&first));
    world.model().will(Script::say("At six.").held_by(&second));
    ren.posts("@bot quick question", |_| {});
    first.reached().await;
    ren.posts("@bot when is the ferry?", |_| {});
    second.reached().await;
    ren.posts("the north one", |_| {});
    world.manager().snapshot("").await;
    second.release();
    world.idle(ren.at).await;

    assert_eq!(
        (world.town.replies(ren.at), world.town.notices(ren.at)),
        (vec!["At six.".into()], vec![])
    );
    assert!(
        world
            .model()
            .last_request()
            .text()
            .ends_with("quick question\nRen: @Tabane when is the ferry?")
    );
    let spending = world.engine().store().spending(None, world.town.clock.today()).await.unwrap();
    assert_eq!((requests(&world), spending[0].spent.calls), (2, 2));
}

#[tokio::test]
async fn nothing_restarts_once_it_is_shown_or_has_acted_nor_for_words_to_someone_else() {
    for case in ["shown", "tool", "to another", "by another"] {
        let (world, gate) = (World::new().await, Gate::new());
        let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
        aoi.says("@bot hi").await;
        if case == "tool" {
            world.model().will_call("create_long_term_memory", json!({"text": "Tea"}));
        }
        let said = Script::say("At six.");
        world.model().will(if case == "shown" { said.pause(&gate) } else { said.held_by(&gate) });
        ren.posts("@bot when?", |_| {});
        gate.reached().await;
        world.until(async || case != "shown" || world.town.replies(ren.at).len() == 2).await;
        let before = requests(&world);
        match case {
            "to another" => ren.posts("Aoi, are you coming?", |_| {}),
            "by another" => aoi.posts("the ferry", |_| {}),
            _ => ren.posts("the ferry", |_| {}),
        };
        world.manager().snapshot("").await;
        gate.release();
        world.idle(ren.at).await;
        assert_eq!(
            (requests(&world), world.town.replies(ren.at)[1].as_str()),
            (before, "At six."),
            "{case}"
        );
    }
}

#[tokio::test]
async fn the_next_message_answers_a_personas_question_twice_in_a_row_at_most() {
    let world = World::new().await;
    world.manager().runs("/persona create name:Kuro").await;
    let ren = world.member("Ren");
    ["How was it?", "And then?", "Really?", "Again?", "Good."]
        .iter()
        .for_each(|it| world.model().will_say(it));
    ren.says("Kuro, I sat my exam").await;
    world.member("Aoi").says("unasked").await;
    for said in ["fine", "I went home", "yes, really"] {
        ren.says(said).await;
    }
    assert_eq!(requests(&world), 3);
    assert!(world.model().last_request().text().starts_with("You are Kuro"));
    for said in ["Kuro?", "yes", "bye"] {
        ren.says(said).await;
    }
    assert_eq!(
        world.town.replies(ren.at).last().map(|it| (it.as_str(), requests(&world))),
        Some(("Good.", 5))
    );
}

#[tokio::test]
async fn a_message_that_is_late_for_another_or_not_the_next_answers_nothing() {
    for case in ["late", "mention", "reply", "name", "refreshed", "asked another"] {
        let world = World::new().await;
        let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
        let hers = aoi.says("@bot hi").await;
        world.model().will_say(if case == "asked another" {
            "Aoi, how was it?"
        } else {
            "How was it?"
        });
        ren.says("@bot we sat our exam").await;
        match case {
            "late" => world.town.set_time(world.town.clock.now() + SignedDuration::from_secs(121)),
            "mention" => _ = ren.sends("look", |it| it.mentions = vec![aoi.account.clone()]).await,
            "reply" => _ = ren.replies_to(hers, "hi").await,
            "name" => _ = ren.says("Aoi, lunch?").await,
            "refreshed" => _ = ren.runs("/tool refresh").await,
            _ => {}
        }
        ren.says("fine").await;
        assert_eq!(requests(&world), 2, "{case}");
        aoi.says("Ren did well").await;
        assert_eq!(requests(&world), 2 + usize::from(case == "asked another"), "{case}");
    }
}

#[tokio::test]
async fn a_persona_that_nobody_called_may_stay_silent() {
    let world = World::new().await;
    let ren = world.member("Ren");
    world.manager().runs("/server auto-reply every:1").await;
    for silence in [Script::say("[silent]"), Script::empty()] {
        world.model().will(silence);
        ren.says("brb").await;
    }
    assert!(world.model().last_request().text().ends_with("write only [silent].]\nRen: brb"));
    assert_eq!((requests(&world), world.town.posts(ren.at).len()), (2, 0));
    world.model().will(Script::empty());
    ren.edits(ren.says("hello").await, "hello Tabane").await;
    assert!(requests(&world) == 4 && !world.model().last_request().contains("[silent]"));
}

#[tokio::test]
async fn tying_up_ones_hair_calls_nobody() {
    let world = World::new().await;
    world.member("Ren").says("髪をたばねてる").await;
    assert_eq!(requests(&world), 0);
    world.member("Ren").says("たばね、おはよう").await;
    assert_eq!(requests(&world), 1);
}

#[tokio::test]
async fn neither_a_proxys_edit_nor_a_further_line_gets_round_the_roles() {
    let (world, gate) = (World::new().await, Gate::new());
    let ren = world.member("Ren");
    world.manager().says("@bot hello").await;
    world.manager().runs("/server access mode:allow role:Staff").await;
    ren.says("mia: good morning").await;
    let repost = ren.sends("good morning", |it| it.speaker = Speaker::Webhook).await;
    ren.edits(repost, "good morning, Tabane").await;
    assert_eq!(requests(&world), 1);

    world.manager().runs("/server auto-reply every:2").await;
    world.model().will(Script::say("Hm.").held_by(&gate));
    ren.says("one").await;
    ren.posts("two", |_| {});
    gate.reached().await;
    ren.posts("@bot answer me", |_| {});
    world.manager().snapshot("").await;
    gate.release();
    world.idle(ren.at).await;
    assert_eq!(requests(&world), 2);
}
