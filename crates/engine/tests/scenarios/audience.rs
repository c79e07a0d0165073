//! Who may hear what, on every path by which something could surface.

use serde_json::json;
use tabane_domain::ChannelRef;
use tabane_domain::audience::Audience;
use tabane_engine::Event;
use tabane_testkit::provider::Script;
use tabane_testkit::world::{Actor, World};

const SECRETS: [&str; 6] = [
    "walrus said",
    "walrus learned",
    "walrus personal",
    "walrus summary",
    "walrus reason",
    "walrus pinned",
];

/// Leaves a secret in each thing that a channel can hold.
async fn confide(world: &World, at: ChannelRef) {
    let aoi = world.member("Aoi").visiting(at);
    let calls = Script::call("create_long_term_memory", json!({"text": SECRETS[1]}))
        .and_call("create_long_term_memory", json!({"text": SECRETS[2], "about": "@aoi"}))
        .and_call("update_short_term_memory", json!({"summary": SECRETS[3]}));
    world.model().will(calls);
    aoi.says(&format!("@bot {}", SECRETS[0])).await;
    aoi.runs(&format!("/conditioning reward hug reason:{}", SECRETS[4])).await;
    world.idle(at).await;
    let manager = world.manager().visiting(at);
    manager.runs(&format!("/memory server add text:{} only_here:true", SECRETS[5])).await;
}

/// Which secrets come out through a prompt, a tool, a list or a suggestion.
async fn overheard(world: &World, listener: &Actor<'_>) -> Vec<&'static str> {
    world.model().will_call("search_history", json!({"query": "walrus"}));
    listener.says("@bot what did Aoi say of the walrus?").await;
    let mut all = world.model().last_request().text();
    for line in [
        "/memory server list",
        "/server stm manage",
        "/conditioning manage",
        "/tool prompt why text:walrus",
    ] {
        all += &listener.runs(line).await.text;
    }
    all.extend(listener.is_offered("/memory server remove", "id").await);
    all.extend(listener.is_offered("/conditioning manage", "remove").await);
    SECRETS.into_iter().filter(|secret| all.contains(secret)).collect()
}

#[tokio::test]
async fn what_is_said_in_an_open_channel_surfaces_in_others_after_a_restart() {
    let world = World::new().await;
    confide(&world, world.town.channel("games")).await;
    world.restart().await;
    assert_eq!(overheard(&world, &world.manager()).await, SECRETS);
    assert_eq!(
        overheard(&world, &world.manager().visiting(world.town.private_channel("staff"))).await,
        SECRETS
    );
}

#[tokio::test]
async fn nothing_leaves_for_a_wider_audience() {
    for source in
        ["private", "private thread", "thread of private", "adult", "isolated", "dm", "server"]
    {
        let world = World::new().await;
        let (town, manager) = (&world.town, world.manager());
        let at = match source {
            "private" => town.private_channel("staff"),
            "private thread" => town.private_thread(world.general(), "hush"),
            "thread of private" => town.thread(town.private_channel("staff"), "plans"),
            "dm" => world.member("Aoi").in_dm().at,
            "server" => town.another_server("Elsewhere"),
            other => town.channel(other),
        };
        match source {
            "adult" => town.change_channel(at, |it| {
                it.audience = Some(Audience { age_restricted: true, ..Audience::default() })
            }),
            "isolated" => {
                drop(manager.runs("/server channel mode:isolated channel:isolated").await)
            }
            _ => {}
        }
        confide(&world, at).await;
        assert_eq!(overheard(&world, &manager).await, [""; 0], "from {source}");
        assert_eq!(overheard(&world, &manager.in_dm()).await, [""; 0], "from {source} into a DM");
        assert_eq!(overheard(&world, &manager.visiting(at)).await, SECRETS, "within {source}");
    }
}

#[tokio::test]
async fn todays_permissions_decide_even_for_a_logged_turn() {
    let world = World::new().await;
    confide(&world, world.town.channel("games")).await;
    let manager = world.manager();
    assert!(manager.asks("any news?").await.contains(SECRETS[1]));

    world.town.private_channel("games");
    assert!(manager.is_refused("/tool prompt snapshot turn:last").await.contains("closed off"));
    assert_eq!(overheard(&world, &manager).await, [""; 0]);
}

#[tokio::test]
async fn a_memory_rewritten_in_a_private_channel_stays_there() {
    let world = World::new().await;
    world.model().will_call("create_long_term_memory", json!({"text": "The party is on Monday"}));
    world.member("Ren").says("@bot party on Monday").await;
    world.model().will_call(
        "update_long_term_memory",
        json!({"id": 1, "text": "The party is a surprise for Ren"}),
    );
    world
        .manager()
        .visiting(world.town.private_channel("staff"))
        .says("@bot it is a surprise")
        .await;
    assert!(!world.member("Ren").asks("what about the party?").await.contains("surprise"));
}

#[tokio::test]
async fn a_personal_memory_stays_where_it_was_made_unless_it_holds_everywhere() {
    let world = World::new().await;
    let aoi = world.member("Aoi");
    aoi.in_dm().runs("/memory personal add text:I am quitting my job").await;
    aoi.in_dm().runs("/memory personal add text:I am vegan everywhere:true").await;
    let prompt = aoi.asks("what do you know?").await;
    assert!(prompt.contains("vegan") && !prompt.contains("quitting"));
    assert!(!world.member("Ben").in_dm().asks("tell me about Aoi").await.contains("vegan"));
    world.member("Ben").is_refused("/memory personal remove id:2").await;
}

#[tokio::test]
async fn facts_belong_to_accounts_whatever_they_are_called() {
    let world = World::new().await;
    let (mut stars, blank) = (world.member("✦ ✦"), world.member("\u{3164}\u{2800}"));
    for (person, fact) in [(&stars, "is vegan"), (&blank, "loves steak")] {
        world.model().will_call(
            "create_long_term_memory",
            json!({"text": fact, "about": person.account.handle}),
        );
        person.says("@bot note this").await;
    }
    stars.account.name = "Stella".into();
    let prompt = stars.asks("who am I?").await;
    let (first, second) = (&stars.account.handle, &blank.account.handle);
    let saved = format!("(saved {})", world.town.clock.today());
    assert!(
        prompt.contains(&format!(
            "- Stella (@{first})\n  [1] is vegan {saved}\n- @{second}\n  [2] loves steak"
        )),
        "{prompt}"
    );
}

#[tokio::test]
async fn what_a_persona_saved_is_its_own() {
    let world = World::new().await;
    world.manager().runs("/persona create name:Kuro").await;
    world.model().will_call("create_long_term_memory", json!({"text": "Fish is at noon"}));
    world.member("Ren").says("Kuro, note it").await;
    assert!(!world.member("Ren").asks("when?").await.contains("Fish is at noon"));
}

#[tokio::test]
async fn a_channel_that_is_off_is_never_read_stored_or_answered() {
    let world = World::new().await;
    let games = world.town.channel("games");
    let before = world.member("Ren").visiting(games).says("@bot hello").await;
    world.manager().runs("/server channel mode:off channel:games").await;
    world.town.take_calls();
    let after =
        world.member("Ren").visiting(world.town.thread(games, "side")).says("@bot hello?").await;
    assert_eq!((world.model().requests().len(), world.town.take_calls().len()), (1, 0));
    assert_eq!(world.engine().store().messages(&[before, after]).await.unwrap(), []);
}

#[tokio::test]
async fn deleting_a_message_or_a_channel_deletes_our_copies_and_the_requests_that_held_it() {
    let world = World::new().await;
    let (ren, games) = (world.member("Ren"), world.town.channel("games"));
    let unaddressed = ren.visiting(world.town.channel("quiet")).says("nobody asked").await;
    let (in_games, in_general) =
        (ren.visiting(games).says("@bot chess?").await, ren.says("@bot hello").await);
    let store = world.engine().store().clone();
    assert_eq!(store.messages(&[unaddressed, in_games, in_general]).await.unwrap().len(), 2);

    world.delete(world.general(), in_general).await;
    world.manager().is_refused("/tool prompt snapshot turn:last").await;
    assert!(ren.asks("again").await.contains("chess?"));
    world.notify(Event::ChannelDeleted(games));
    world.idle(games).await;
    world.manager().is_refused("/tool prompt snapshot turn:last").await;
    assert_eq!(store.messages(&[in_games, in_general]).await.unwrap(), []);
}

#[tokio::test]
async fn a_channel_that_is_off_silences_threads_with_a_mode_of_their_own_and_takes_no_memory() {
    let world = World::new().await;
    let thread = world.town.thread(world.general(), "side");
    let (manager, ren) = (world.manager(), world.member("Ren").visiting(thread));
    manager.visiting(thread).runs("/server channel mode:isolated").await;
    manager.runs("/server channel mode:off").await;
    let answer = manager.visiting(thread).runs("/server channel mode:normal").await;
    assert!(answer.text.contains("stays off"), "{}", answer.text);
    ren.says("@bot hello?").await;
    assert!(world.model().requests().is_empty());
    let refusal = manager.is_refused("/memory server add text:Lost only_here:true").await;
    assert!(refusal.contains("switched off"), "{refusal}");

    manager.runs("/server channel mode:normal").await;
    ren.asks("and now?").await;
}
