//! What is removed stays removed, by every path that copies words.

use serde_json::json;
use tabane_commands::{Dispatcher, Values};
use tabane_domain::{Account, Message, MessageId, Speaker, UserId};
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::{Actor, World};

const SECRET: &str = "my locker code is ZQ41";

async fn is_known(world: &World) -> bool {
    let held = "SELECT (SELECT COUNT(*) FROM messages WHERE body LIKE '%ZQ41%')
                     + (SELECT COUNT(*) FROM kept_turns WHERE record LIKE '%ZQ41%')";
    world.member("Kai").asks("what is the locker code?").await.contains("ZQ41")
        || world.database.number(held).await > 0
}

async fn confirms(person: &Actor<'_>, command: &str) {
    assert!(!person.presses(&person.runs(command).await.buttons[0]).await.failed);
}

async fn proxies(person: &Actor<'_>, name: &str, text: &str) -> MessageId {
    let webhook = Account { id: UserId(77), name: name.into(), handle: String::new() };
    person.sends(text, |it| (it.speaker, it.author) = (Speaker::Webhook, webhook)).await
}

#[tokio::test]
async fn a_threads_copy_of_its_starter_follows_the_original_although_it_is_archived() {
    for how in ["nothing", "delete", "edit", "forget", "erase", "delete while down"] {
        let world = World::new().await;
        let ren = world.member("Ren");
        ren.says("@bot hello").await;
        let starter = ren.says(SECRET).await;
        let thread = world.town.start_thread(ren.at, starter);
        assert!(world.member("Aoi").visiting(thread).asks("hello").await.contains("ZQ41"));
        world.town.archive(thread);
        match how {
            "delete" => world.delete(ren.at, starter).await,
            "edit" => {
                let edited = world.town.message(ren.at, starter).unwrap();
                world.town.put(Message { text: "oops".into(), ..edited }.into_thread());
                ren.edits(starter, "oops").await;
            }
            "forget" => confirms(&ren, "/personal forget text:locker").await,
            "erase" => confirms(&ren, "/personal erase").await,
            "delete while down" => {
                world.stop().await;
                world.town.remove(ren.at, starter);
                world.start().await;
            }
            _ => {}
        }
        world.idle(thread).await;
        assert_eq!(is_known(&world).await, how == "nothing", "{how}");
    }
}

#[tokio::test]
async fn a_thread_does_not_bring_back_a_starter_that_was_forgotten_or_hidden() {
    for is_proxied in [false, true] {
        let world = World::new().await;
        let ren = world.member("Ren");
        ren.says("@bot hello").await;
        let mut starter = ren.says(SECRET).await;
        if is_proxied {
            ren.runs("/personal privacy hidden:true").await;
            starter = proxies(&ren, "Kit", SECRET).await;
        } else {
            confirms(&ren, "/personal forget text:locker").await;
        }
        let thread = world.town.start_thread(ren.at, starter);
        assert!(!world.member("Aoi").visiting(thread).asks("hello").await.contains("ZQ41"));
        assert!(!is_known(&world).await);
    }
}

#[tokio::test]
async fn a_hidden_members_reposts_are_theirs_however_the_proxy_changes_them() {
    let cases: [(&str, &[&str]); 4] = [
        ("k: ZQ41 at https://example.org/a", &["ZQ41 at <https://example.org/a>"]),
        ("k: @everyone ZQ41", &["@\u{200b}everyone ZQ41"]),
        ("k: one ZQ41\nm: two ZQ41", &["one ZQ41", "two ZQ41"]),
        ("k: ZQ41", &["ZQ41"]),
    ];
    for (original, reposts) in cases {
        let world = World::new().await;
        let ren = world.member("Ren");
        ren.runs("/personal privacy hidden:true").await;
        let said = ren.says(original).await;
        world.delete(ren.at, said).await;
        for repost in reposts {
            proxies(&ren, "Kit", repost).await;
        }
        proxies(&ren, "Feed", "the build passed").await;
        assert!(!is_known(&world).await, "{original}");
        assert!(world.model().last_request().text().contains("the build passed"));
    }
}

#[tokio::test]
async fn a_repost_that_the_proxy_posts_again_under_another_name_is_still_the_members() {
    let world = World::new().await;
    let ren = world.member("Ren");
    ren.runs("/personal privacy hidden:true").await;
    ren.says(&format!("k: {SECRET}")).await;
    let first = proxies(&ren, "Kit", SECRET).await;
    // So much is said that the original is no longer remembered.
    for _ in 0..70 {
        world.member("Aoi").says("la").await;
    }
    ren.says("pk;reproxy Mia").await;
    world.delete(ren.at, first).await;
    proxies(&ren, "Mia", SECRET).await;
    assert!(!is_known(&world).await);
}

#[tokio::test]
async fn a_reply_whose_posting_was_never_confirmed_goes_with_its_asker() {
    for (persona, is_fetched_first) in [("@bot", false), ("@bot", true), ("Kuro,", false)] {
        let world = World::new().await;
        let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
        world.manager().runs("/persona create name:Kuro").await;
        world.model().will_say("So it is ZQ41.");
        world.town.lose_next_answer();
        ren.says(&format!("{persona} guess my code")).await;
        if is_fetched_first {
            assert!(aoi.asks("well?").await.contains("ZQ41"));
        }
        confirms(&ren, "/personal erase").await;
        world.restart().await;
        assert!(!is_known(&world).await, "{persona} {is_fetched_first}");
    }
}

#[tokio::test]
async fn words_that_are_edited_away_leave_the_logged_requests() {
    for (retention, edit, stays) in [
        (365, "oops", false),
        (0, "oops", false),
        (365, "my locker code is ZQ41, by the way", true),
    ] {
        let world = World::new().await;
        let (ren, manager) = (world.member("Ren"), world.manager());
        manager.runs(&format!("/server retention days:{retention}")).await;
        let slip = ren.says(SECRET).await;
        ren.says("@bot hello").await;
        ren.edits(slip, edit).await;
        let logged = world.engine().turn_log().entries(ren.at.server).await.unwrap();
        assert_eq!(!logged.is_empty(), stays, "{retention} {edit}");
    }
}

#[tokio::test]
async fn an_edited_reply_and_a_removed_personal_memory_leave_the_logged_requests() {
    for command in ["/Edit reply text:Hm.", "/memory personal remove id:1"] {
        let world = World::new().await;
        let (ren, games) = (world.member("Ren"), world.town.channel("games"));
        ren.runs("/memory personal add text:Fears wombats").await;
        ren.says("@bot hello").await;
        ren.visiting(games).says("@bot hello").await;
        world.manager().visiting(games).snapshot("turn:last").await;
        ren.runs(command).await;
        world.manager().visiting(games).is_refused("/tool prompt snapshot turn:last").await;
    }
}

async fn erases_in_another_process(world: &World, person: &Actor<'_>) {
    let button = &person.runs("/personal erase").await.buttons[0];
    let other = Dispatcher::new(world.another_process().await);
    other.resume(&person.caller(), &button.token, Values::new(), person).await;
}

#[tokio::test]
async fn an_erase_reaches_a_turn_that_runs_in_another_process() {
    let (world, gate) = (World::new().await, Gate::new());
    let ren = world.member("Ren");
    world.model().will(Script::say("So it is ZQ41.").held_by(&gate));
    ren.posts(&format!("@bot {SECRET}"), |_| {});
    gate.reached().await;
    erases_in_another_process(&world, &ren).await;
    gate.release();
    world.idle(ren.at).await;
    let spent = format!("SELECT COUNT(*) FROM spending WHERE user_id = {}", ren.account.id);
    assert_eq!(world.database.number(&spent).await, 0);
    assert!(!is_known(&world).await);
}

#[tokio::test]
async fn an_erase_reaches_the_requests_that_another_process_holds_in_memory() {
    let world = World::new().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    manager.runs("/server retention days:0").await;
    ren.says(SECRET).await;
    manager.says("@bot hello").await;
    assert!(manager.snapshot("turn:last").await.contains("ZQ41"));
    erases_in_another_process(&world, &ren).await;
    manager.is_refused("/tool prompt snapshot turn:last").await;
    manager.says("@bot hello").await;
    assert!(!manager.snapshot("turn:last").await.contains("ZQ41"));
}

#[tokio::test]
async fn switching_a_channel_off_deletes_what_was_learned_there_and_keeps_what_was_added() {
    let world = World::new().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    world.model().will_call("create_long_term_memory", json!({"text": "The code is ZQ41."}));
    ren.says("@bot remember it").await;
    ren.runs("/conditioning reward hug reason:for ZQ41").await;
    world.idle(ren.at).await;
    manager.runs("/memory server add text:Tea is at three only_here:true").await;
    manager.runs("/server channel mode:off").await;
    assert!(!world.database.data().await.concat().contains("ZQ41."));
    assert!(!world.database.data().await.concat().contains("for ZQ41"));
    manager.runs("/server channel mode:normal").await;
    assert!(manager.runs("/memory server list").await.text.contains("Tea is at three"));
}

#[tokio::test]
async fn a_managers_block_clears_the_summaries_of_the_channels_where_the_member_wrote() {
    let world = World::new().await;
    let manager = world.manager();
    let in_games = manager.visiting(world.town.channel("games"));
    world.member("Ren").says("@bot hello").await;
    in_games.says("@bot hello").await;
    manager.runs("/persona stm edit text:Ren was rude").await;
    in_games.runs("/persona stm edit text:Talk of chess").await;
    assert!(manager.runs("/server user-blacklist add user:ren").await.text.contains("cleared (1)"));
    let prompt = manager.asks("well?").await;
    assert!(prompt.contains("Talk of chess") && !prompt.contains("Ren was rude"), "{prompt}");
}

#[tokio::test]
async fn a_logged_request_is_not_shown_with_what_was_deleted_while_the_bot_was_down() {
    for name in ["general", "games"] {
        let world = World::new().await;
        let ren = world.member("Ren").visiting(world.town.channel(name));
        let secret = ren.says(&format!("@bot {SECRET}")).await;
        assert!(world.manager().asks("what is the locker code?").await.contains("ZQ41"));
        world.stop().await;
        world.town.remove(ren.at, secret);
        world.start().await;
        world.manager().is_refused("/tool prompt snapshot turn:last").await;
    }
}

#[tokio::test]
async fn forgetting_finds_the_replies_in_channels_that_cannot_be_heard_from_here() {
    let world = World::new().await;
    let (ren, games) = (world.member("Ren"), world.town.channel("games"));
    world.town.hide_past(games);
    world.model().will_say("So the locker code is ZQ41.");
    ren.visiting(games).says(&format!("@bot {SECRET}")).await;
    confirms(&ren, "/personal forget text:locker code").await;
    assert!(!is_known(&world).await);
}

#[tokio::test]
async fn an_unconfirmed_reply_goes_with_its_asker_although_another_wrote_meanwhile() {
    let (world, gate) = (World::new().await, Gate::new());
    let ren = world.member("Ren");
    world.manager().runs("/persona create name:Kuro").await;
    world.model().will(Script::say("So it is ZQ41.").held_by(&gate));
    ren.posts("Kuro, guess my code", |_| {});
    gate.reached().await;
    let aoi = world.member("Aoi");
    aoi.posts("Kuro, hello", |_| {});
    aoi.runs("/tool stop").await;
    world.town.lose_next_answer();
    gate.release();
    world.idle(ren.at).await;
    assert!(is_known(&world).await);
    confirms(&ren, "/personal erase").await;
    assert!(!is_known(&world).await);
}
