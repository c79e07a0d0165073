//! Triggers, turns and replies.

use jiff::SignedDuration;
use tabane_domain::{Account, Speaker, UserId, phrase};
use tabane_engine::Event;
use tabane_testkit::provider::{Fault, Gate, Script};
use tabane_testkit::world::{SERVER, World};

#[tokio::test]
async fn a_saved_memory_reaches_the_model_and_the_snapshot_alike() {
    let world = World::with_persona("Hina").await;
    world.manager().runs("/memory server add text:Movie night is Friday").await;
    world.model().will_say("Friday!");

    world.member("Ren").says("Hina, when is movie night?").await;

    let sent = world.model().only_request();
    assert!(sent.contains("[1] Movie night is Friday"));
    assert_eq!(world.last_snapshot().await, sent.raw);
    assert_eq!(world.town.replies(world.general()), ["Friday!"]);
}

#[tokio::test]
async fn a_persona_answers_mentions_replies_trigger_words_and_dms_and_nothing_else() {
    let world = World::with_persona("ヒナ").await;
    let ren = world.member("Ren");
    for said in
        ["hello all", "ヒナタが来た", "see https://example.org/tabane", "<:tabane:5>", "tabanes"]
    {
        ren.says(said).await;
    }
    ren.sends("@bot ヒナ", |message| message.speaker = Speaker::Bot).await;
    ren.sends("@bot ヒナ, from a feed", |message| message.speaker = Speaker::Webhook).await;
    assert_eq!(world.model().requests().len(), 0);

    ren.says("@bot hello").await;
    ren.says("ねえﾋﾅちゃん").await;
    ren.replies_to(world.town.posts(world.general())[0].0, "and you?").await;
    ren.in_dm().says("psst").await;
    assert_eq!(world.model().requests().len(), 4);
}

#[tokio::test]
async fn after_a_channels_first_turn_only_typing_and_the_post_reach_the_front() {
    let world = World::new().await;
    let ren = world.member("Ren");
    world.town.seed_chatter(world.general(), &ren.account, 150, SignedDuration::from_mins(5));
    let first = ren.asks("hello").await;
    assert!(first.contains("chatter 72.") && !first.contains("chatter 71."));
    assert_eq!(world.town.take_calls()[0], "history");

    ren.says("an aside").await;
    assert!(ren.asks("again").await.contains("Ren: an aside"));
    let mut calls = world.town.take_calls();
    calls.retain(|&call| call != "edit");
    assert_eq!(calls, ["typing", "post"]);
}

#[tokio::test]
async fn messages_that_arrive_during_a_turn_get_one_reply_together() {
    let (world, gate) = (World::new().await, Gate::new());
    world.model().will(Script::say("First.").held_by(&gate));
    world.member("Ren").posts("@bot one", |_| {});
    gate.reached().await;
    world.member("Aoi").posts("@bot two", |_| {});
    world.member("Ben").posts("@bot three", |_| {});
    gate.release();
    world.idle(world.general()).await;

    let requests = world.model().requests();
    assert_eq!(requests.len(), 2);
    assert!(
        [
            "Aoi: @Tabane two",
            "Ben: @Tabane three",
            "First.",
            "earlier message from Ben?]\nBen: @Tabane three"
        ]
        .iter()
        .all(|it| requests[1].contains(it))
    );
    assert_eq!(world.model().refused(), [""; 0]);
}

#[tokio::test]
async fn personas_addressed_together_answer_in_turn_three_at_most() {
    let world = World::new().await;
    for name in ["Ao", "Beni", "Cha", "Dai"] {
        world.manager().runs(&format!("/persona create name:{name}")).await;
        world.model().will_say(&format!("I am {name}."));
    }
    world.member("Ren").says("Ao, Beni, Cha and Dai: roll call").await;

    let identities: Vec<_> = world
        .town
        .posts(world.general())
        .into_iter()
        .map(|(_, it)| it.identity.unwrap().name)
        .collect();
    assert_eq!(identities, ["Ao", "Beni", "Cha"]);
    let third = world.model().last_request();
    assert!(third.contains("Ao: I am Ao.\nBeni: I am Beni.") && third.assistant_texts().is_empty());
}

#[tokio::test]
async fn a_reply_to_a_persona_reaches_that_persona_after_a_restart() {
    let world = World::new().await;
    world.manager().runs("/persona create name:Kuro").await;
    world.model().will_say("Meow.");
    world.member("Ren").says("Kuro?").await;
    world.restart().await;

    world.member("Ren").replies_to(world.town.posts(world.general())[0].0, "good cat").await;
    let request = world.model().last_request();
    assert!(
        request.contains("You are Kuro")
            && request.contains("Ren (replying to Kuro, \"Meow.\"): good cat")
    );
    assert_eq!(request.assistant_texts(), ["Meow."]);
}

#[tokio::test]
async fn a_long_reply_appears_as_it_is_written() {
    let (world, gate) = (World::new().await, Gate::new());
    world.model().will(
        Script::say("Once upon a time.")
            .pause(&gate)
            .and_say(&format!(" {}", tabane_testkit::prose(200))),
    );
    world.member("Ren").posts("@bot a story", |_| {});
    world.until(async || world.town.replies(world.general()) == ["Once upon a time."]).await;
    gate.release();
    world.idle(world.general()).await;

    let replies = world.town.replies(world.general());
    assert_eq!((replies.len(), replies.join(" ").matches(" here.").count()), (2, 200));
    assert_eq!(world.member("Ren").asks("thanks").await.matches(" here.").count(), 200);
}

#[tokio::test]
async fn reasoning_is_neither_shown_nor_stored() {
    let world = World::new().await;
    world.model().will(Script::pieces(["<thi", "nk>plan the joke</th", "ink>Hello"]));
    world.member("Ren").says("@bot hi").await;
    assert_eq!(world.town.replies(world.general()), ["Hello"]);
    assert!(!world.member("Ren").asks("more").await.contains("plan the joke"));
}

#[tokio::test]
async fn a_failure_gets_one_notice_that_never_enters_a_prompt() {
    let world = World::new().await;
    world.model().will(Script::fault(Fault::BadKey));
    world.member("Ren").says("@bot hi").await;
    let notices = world.town.notices(world.general());
    assert_eq!(notices.len(), 1);
    assert!(notices[0].contains("key") && !notices[0].contains(world.model().api_key()));

    world.restart().await;
    assert!(!world.member("Ren").asks("again").await.contains(&notices[0]));
}

#[tokio::test]
async fn a_proxied_repost_is_one_message_and_one_turn_in_either_order() {
    for deletes_first in [true, false] {
        let (world, gate) = (World::new().await, Gate::new());
        let (ren, general) = (world.member("Ren"), world.general());
        world.model().will(Script::say("Hello, Sol.").held_by(&gate));
        let original = ren.posts("s: @bot it is me", |_| {});
        gate.reached().await;
        let delete = || {
            world.town.remove(general, original);
            world.notify(Event::Deleted(general, vec![original]));
        };
        deletes_first.then(delete);
        let proxy = Account { id: UserId(77), name: "Sol".into(), handle: String::new() };
        ren.posts("@bot it is me", |message| {
            (message.speaker, message.author) = (Speaker::Webhook, proxy)
        });
        (!deletes_first).then(delete);
        gate.release();
        world.idle(general).await;
        assert_eq!((world.model().requests().len(), world.town.replies(general).len()), (1, 1));

        assert_eq!(world.town.take_calls().iter().rfind(|&&call| call != "edit"), Some(&"post"));

        world.restart().await;
        let prompt = world.member("Aoi").asks("who was that?").await;
        assert!(
            prompt.contains("Sol (@ren): @Tabane it is me")
                && prompt.matches("it is me").count() == 1,
            "{prompt}"
        );
    }
}

#[tokio::test]
async fn the_echo_of_a_reply_starts_no_turn_even_where_everything_is_answered() {
    let world = World::new().await;
    world.manager().runs("/server auto-reply every:1").await;
    world.model().will_say("Tabane is here.");
    world.member("Ren").says("anyone?").await;
    let echo = world.town.message(world.general(), world.town.posts(world.general())[0].0).unwrap();
    world.notify(Event::Created(SERVER, echo));
    world.idle(world.general()).await;
    assert_eq!(world.model().requests().len(), 1);
}

#[tokio::test]
async fn auto_reply_counts_the_messages_since_a_persona_spoke() {
    let world = World::new().await;
    world.manager().runs("/server auto-reply every:3").await;
    let mut counts = Vec::new();
    for said in ["a", "b", "c", "d", "@bot e", "f", "g", "h"] {
        world.member("Ren").says(said).await;
        counts.push(world.model().requests().len());
    }
    assert_eq!(counts, [0, 0, 1, 1, 2, 2, 2, 3]);
}

#[tokio::test]
async fn without_the_history_permission_a_persona_still_answers_and_says_what_it_lacks() {
    let world = World::new().await;
    world.town.refuse("history", phrase!("no-history-here"));
    world.member("Ren").says("@bot one").await;
    assert!(world.member("Ren").asks("two").await.contains("Ren: @Tabane one"));
    world.until(async || world.town.notices(world.general()).len() == 1).await;
}

#[tokio::test]
async fn edits_and_deletions_show_on_the_next_turn_even_those_made_while_the_bot_was_down() {
    let world = World::new().await;
    let (ren, general) = (world.member("Ren"), world.general());
    let [live_edit, live_gone, late_edit, late_gone] = [
        ren.says("@bot red").await,
        ren.says("blue").await,
        ren.says("green").await,
        ren.says("pink").await,
    ];
    ren.replies_to(live_gone, "nice").await;
    ren.edits(live_edit, "crimson").await;
    world.delete(general, live_gone).await;
    let prompt = ren.asks("now?").await;
    assert!(
        prompt.contains("Ren: crimson")
            && !prompt.contains("Tabane red")
            && !prompt.contains("blue")
    );

    world.stop().await;
    ren.edits(late_edit, "emerald").await;
    world.delete(general, late_gone).await;
    ren.says("missed").await;
    world.start().await;
    let prompt = ren.asks("and now?").await;
    assert!(prompt.contains("emerald") && prompt.contains("missed") && !prompt.contains("pink"));
    let stored = world.engine().store().messages(&[late_edit, late_gone]).await.unwrap();
    assert_eq!(stored.iter().map(|message| &message.text).collect::<Vec<_>>(), ["emerald"]);
}

#[tokio::test]
async fn a_message_that_is_proxied_while_its_turn_waits_for_a_place_is_still_answered() {
    for deletes_first in [true, false] {
        let (world, gate) = (World::with(|it| it.policy.concurrent_calls = 1).await, Gate::new());
        let (ren, general) = (world.member("Ren"), world.general());
        world.model().will(Script::say("At last.").held_by(&gate));
        world.member("Aoi").visiting(world.town.channel("games")).posts("@bot chess?", |_| {});
        gate.reached().await;

        let original = ren.posts("s: @bot it is me", |_| {});
        let delete = || {
            world.town.remove(general, original);
            world.notify(Event::Deleted(general, vec![original]));
        };
        deletes_first.then(delete);
        let proxy = Account { id: UserId(77), name: "Sol".into(), handle: String::new() };
        ren.posts("@bot it is me", |message| {
            (message.speaker, message.author) = (Speaker::Webhook, proxy)
        });
        (!deletes_first).then(delete);
        // A snapshot waits for the channel's earlier events.
        world.manager().snapshot("format:json").await;
        gate.release();
        world.idle(general).await;

        assert_eq!((world.model().requests().len(), world.town.replies(general).len()), (2, 1));
        assert_eq!(world.model().last_request().text().matches("it is me").count(), 1);
    }
}

#[tokio::test]
async fn a_deletion_heard_while_the_database_fails_reaches_the_store_once_it_is_back() {
    let world = World::new().await;
    let secret = world.member("Ren").says("@bot the key is under the mat").await;
    world.database.execute("ALTER TABLE servers RENAME TO away").await;
    world.delete(world.general(), secret).await;
    world.database.execute("ALTER TABLE away RENAME TO servers").await;

    let store = world.engine().store().clone();
    world.until(async || store.messages(&[secret]).await.unwrap().is_empty()).await;
}

#[tokio::test]
async fn who_asked_for_a_reply_reaches_the_store_once_it_is_back() {
    let (world, gate) = (World::new().await, Gate::new());
    let (ren, general) = (world.member("Ren"), world.general());
    world.model().will(Script::say("Under the mat.").held_by(&gate));
    ren.posts("@bot where is my key?", |_| {});
    gate.reached().await;
    world.database.execute("ALTER TABLE posts RENAME TO away").await;
    gate.release();
    world.idle(general).await;
    world.database.execute("ALTER TABLE away RENAME TO posts").await;

    assert_eq!(world.town.replies(general), ["Under the mat."]);
    let asked = format!("SELECT COUNT(*) FROM posts WHERE asker_id = {}", ren.account.id);
    world.until(async || world.database.number(&asked).await == 1).await;
}

#[tokio::test]
async fn someone_beyond_a_full_roster_returns_to_it_by_talking_to_a_persona() {
    let world = World::new().await;
    let ren = world.member("Ren");
    world.member("Aoi").asks("hello").await;
    ren.says("just passing").await;
    let crowd = format!(
        "INSERT INTO people (server_id, user_id, name, handle, asked_at)
         WITH RECURSIVE crowd (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM crowd WHERE id < 10000)
         SELECT {SERVER}, id, 'Guest', 'guest', 1 FROM crowd"
    );
    world.database.execute(&crowd).await;
    world.member("Kai").says("new here").await;
    let store = world.engine().store().clone();
    let has_ren =
        async || store.records(SERVER).await.unwrap().unwrap().people.get(ren.account.id).is_some();
    assert!(!has_ren().await);

    ren.asks("remember me?").await;
    assert!(has_ren().await);
}

#[tokio::test]
async fn editing_a_message_from_before_a_change_of_name_does_not_bring_the_old_name_back() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let early = ren.says("@bot at noon").await;
    ren.sends("I have a new name", |message| message.author.name = "Renji".into()).await;
    ren.edits(early, "at dusk").await;
    let records = world.engine().store().records(SERVER).await.unwrap().unwrap();
    assert_eq!(records.people.get(ren.account.id).unwrap().account.name, "Renji");
}

#[tokio::test]
async fn a_mention_during_a_turn_and_an_outage_is_told_why_it_gets_no_reply() {
    let (world, gate) = (World::new().await, Gate::new());
    world.model().will(Script::say("Slow.").held_by(&gate));
    world.member("Ren").posts("@bot first", |_| {});
    gate.reached().await;
    world.manager().snapshot("").await;
    world.database.execute("ALTER TABLE servers RENAME TO away").await;
    world.member("Aoi").posts("@bot second", |_| {});
    world.until(async || !world.town.notices(world.general()).is_empty()).await;
}
