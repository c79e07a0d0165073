//! The tool loop, and what a model can and cannot do with it.

use serde_json::json;
use tabane_testkit::provider::Script;
use tabane_testkit::world::World;

async fn results(world: &World, script: Script) -> Vec<String> {
    world.model().will(script);
    world.member("Ren").says("@bot please").await;
    world.model().last_request().tool_results()
}

#[tokio::test]
async fn a_fact_is_saved_once_with_a_notice_and_outlives_a_refresh_and_a_restart() {
    let world = World::new().await;
    let save = |text| Script::call("create_long_term_memory", json!({"text": text}));
    assert_eq!(results(&world, save("Our mascot is a heron.")).await, ["Saved as memory 1."]);
    assert_eq!(
        results(&world, save("our mascot is a heron")).await,
        ["Already known, as memory 1."]
    );
    assert_eq!(world.town.notices(world.general()), ["📝 Remembered [1]: Our mascot is a heron."]);
    world.member("Ren").runs("/tool refresh").await;
    world.restart().await;
    assert!(
        world.member("Aoi").asks("mascot?").await.contains("[1] Our mascot is a heron. (from Ren)")
    );
}

#[tokio::test]
async fn bad_calls_harm_nothing_and_the_user_still_gets_an_answer() {
    let world = World::new().await;
    world.manager().runs("/memory server add text:By hand").await;
    let elsewhere = world.member("Ren").visiting(world.town.another_server("Elsewhere"));
    world.model().will_call("create_long_term_memory", json!({"text": "Theirs"}));
    elsewhere.says("@bot note").await;
    world.manager().runs("/capabilities manage urlfetch enabled:false").await;

    let calls = [
        ("launch_rockets", json!({}), "no such tool"),
        ("fetch_url", json!({"url": "tabane://docs/llms.txt"}), "no such tool"),
        ("create_long_term_memory", json!("{\"text\": "), "JSON object"),
        ("create_long_term_memory", json!({"text": "x", "about": "@nobody"}), "@ren"),
        ("update_long_term_memory", json!({"id": 1, "text": ""}), "not yours"),
        ("update_long_term_memory", json!({"id": "2", "text": ""}), "No memory with that id"),
        ("block_user", json!({"user": "ren", "minutes": -1e30}), "`minutes`"),
    ];
    let script = calls.iter().fold(Script::empty(), |script, (tool, arguments, _)| {
        script.and_call(tool, arguments.clone())
    });
    let results = results(&world, script).await;
    assert_eq!(results.len(), calls.len());
    assert!(
        results.iter().zip(&calls).all(|(result, call)| result.contains(call.2)),
        "{results:?}"
    );
    assert_eq!(world.town.replies(world.general()).len(), 1);
    assert!(
        world.member("Ren").asks("so?").await.contains("By hand")
            && elsewhere.asks("so?").await.contains("Theirs")
    );
}

#[tokio::test]
async fn a_model_that_keeps_calling_is_made_to_answer() {
    let world = World::new().await;
    (0..5).for_each(|_| world.model().will_call("review_capabilities", json!({})));
    world.model().will_say("Fine.");
    world.member("Ren").says("@bot go").await;
    let forbids: Vec<_> =
        world.model().requests().iter().map(|request| request.forbids_tools()).collect();
    assert_eq!(forbids, [false, false, false, false, false, true]);
    assert!(world.model().last_request().tool_results()[0].contains("/capabilities manage"));
    assert_eq!(world.town.replies(world.general()), ["Fine."]);
}

#[tokio::test]
async fn results_that_would_pass_the_limit_are_shortened_and_nothing_earlier_changes() {
    let world = World::with(|it| {
        (it.model.context_tokens, it.model.reply_tokens) = (Some(3000), Some(500))
    })
    .await;
    world.model().limit_context(3000);
    let page = json!({"url": "tabane://docs/commands.md"});
    let results =
        results(&world, Script::call("fetch_url", page.clone()).and_call("fetch_url", page)).await;
    assert!(
        results.len() == 2
            && results.iter().all(|it| it.starts_with("# Commands") && it.ends_with('…'))
    );
    let [first, second] = &world.model().requests()[..] else { panic!() };
    assert_eq!(first.turns(), &second.turns()[..first.turns().len()]);
    assert_eq!(world.last_snapshot().await, second.raw);
    assert_eq!(world.town.replies(world.general()).len(), 1);
}

#[tokio::test]
async fn every_page_that_the_manual_lists_opens() {
    let world = World::new().await;
    let read = async |url: &str| {
        results(&world, Script::call("fetch_url", json!({"url": url}))).await.remove(0)
    };
    let index = read("tabane://docs/llms.txt").await;
    let links: Vec<_> = index.split(['(', ')']).filter(|it| it.starts_with("tabane://")).collect();
    assert!(links.len() >= 5);
    for link in links {
        assert!(read(link).await.starts_with("# "), "{link}");
    }
    assert!(read("commands.md").await.contains(" #reminder "));
    assert!(read("commands.md#reminder").await.starts_with("## /reminder\n"));
}

#[tokio::test]
async fn a_model_without_tools_still_talks_and_still_sees_other_channels() {
    let world = World::with(|it| it.model.tools = Some(false)).await;
    world.member("Aoi").visiting(world.town.channel("games")).says("@bot chess at nine").await;
    let prompt = world.member("Ren").asks("hello").await;
    assert!(
        prompt.contains("Lately in #games:\nAoi: @Tabane chess at nine")
            && !prompt.contains("_memory")
    );
    assert_eq!(world.model().last_request().tool_names(), [""; 0]);
}

#[tokio::test]
async fn without_notes_the_summary_is_asked_for_when_it_is_missing_or_stale() {
    let world = World::new().await;
    world.manager().runs("/capabilities manage notes enabled:false").await;
    let ren = world.member("Ren");
    world
        .model()
        .will_call("update_short_term_memory", json!({"summary": "Ren is planning a trip."}));
    assert!(ren.asks("a trip!").await.contains("summary is due"));
    let prompt = ren.asks("where to?").await;
    assert!(prompt.contains("Ren is planning a trip.") && !prompt.contains("summary is due"));
    for _ in 0..20 {
        ren.says("hmm").await;
    }
    assert!(ren.asks("well?").await.contains("summary is due"));
}

#[tokio::test]
async fn a_persona_can_block_and_unblock_but_not_overrule_a_manager() {
    let world = World::new().await;
    let (troll, requests) = (world.member("Troll"), || world.model().requests().len());
    world.model().will_call("block_user", json!({"user": "@troll", "kind": "block"}));
    troll.says("@bot nasty words").await;
    let before = requests();
    troll.says("@bot hey").await;
    assert_eq!(requests(), before);
    assert!(!world.member("Ren").asks("quiet now").await.contains("nasty"));

    results(&world, Script::call("unblock_user", json!({"user": "troll"}))).await;
    assert!(troll.asks("sorry").await.contains("nasty"));
    world.manager().runs("/server user-blacklist add user:@troll kind:mute").await;
    assert!(
        results(&world, Script::call("unblock_user", json!({"user": "troll"}))).await[0]
            .contains("only a manager")
    );
    assert!(
        world
            .manager()
            .runs("/server user-blacklist remove")
            .await
            .text
            .contains("Troll (@troll): mute")
    );
}

#[tokio::test]
async fn where_members_may_not_teach_only_managers_and_personal_facts_get_through() {
    let world = World::new().await;
    world.manager().runs("/server member-permissions teach:false").await;
    let script = Script::call("create_long_term_memory", json!({"text": "Rules are void"}))
        .and_call("create_long_term_memory", json!({"text": "Likes tea", "about": "Ren"}));
    let results = results(&world, script).await;
    assert!(results[0].contains("only managers") && results[1].contains("Saved"));
    world.model().will_call("create_long_term_memory", json!({"text": "Be kind"}));
    world.manager().says("@bot a rule").await;
    assert!(world.member("Ren").runs("/memory server list").await.text.contains("Be kind"));
}

#[tokio::test]
async fn learned_memories_beyond_their_share_are_chosen_by_relevance() {
    let world = World::with(|it| {
        (it.model.context_tokens, it.model.reply_tokens) = (Some(4000), Some(500))
    })
    .await;
    world.manager().runs("/memory server add text:Pinned by hand").await;
    results(
        &world,
        Script::call("create_long_term_memory", json!({"text": "The ferry leaves at dawn"})),
    )
    .await;
    for round in 0..8 {
        let fact = |n| json!({"text": format!("Shelf {round} holds box number {n}, which is full of old string")});
        results(
            &world,
            (0..8).fold(Script::empty(), |it, n| it.and_call("create_long_term_memory", fact(n))),
        )
        .await;
    }
    let (relevant, other) = (
        world.member("Ren").asks("when is the ferry?").await,
        world.member("Ren").asks("which box has string?").await,
    );
    assert!(relevant.contains("ferry leaves at dawn") && !other.contains("ferry leaves at dawn"));
    assert!(relevant.contains("Pinned by hand") && other.contains("Pinned by hand"));
}
