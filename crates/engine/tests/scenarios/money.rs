//! Usage, caps, estimates and the operator's lists.

use serde_json::json;
use tabane_commands::Reply;
use tabane_domain::{Cap, ChannelRef, Money, Prices, Usage};
use tabane_llm::{Embedder, ModelConfig};
use tabane_store::Spent;
use tabane_testkit::provider::{Dialect, Gate, Script};
use tabane_testkit::world::{Operator, SERVER, World};

/// A thousand tokens of prompt cost a cent.
fn priced(operator: &mut Operator) {
    operator.model.prices =
        Some(Prices { input: 10.0, output: 0.0, cache_read: 1.0, cache_write: 10.0 });
}

fn costing(cents: u64) -> Script {
    Script::say("Done.").usage(Usage { prompt: cents * 1000, output: 1, ..Usage::default() })
}

#[tokio::test]
async fn a_servers_cap_warns_once_at_80_percent_then_stops_and_holds_across_a_restart() {
    let world = World::with(priced).await;
    let (ren, general) = (world.member("Ren"), world.general());
    world.manager().runs("/server spending monthly:$0.50").await;
    for cents in [30, 11, 9] {
        world.model().will(costing(cents));
        ren.says("@bot hi").await;
    }
    world.restart().await;
    ren.says("@bot more").await;
    let notices = world.town.notices(general);
    assert_eq!((world.model().requests().len(), notices.len()), (3, 2));
    assert!(notices[0].contains("80%") && notices[1].contains("/server spending"));
    let usage = world.manager().runs("/server spending").await.text;
    assert!(usage.contains("@ren: $0.50, 3 calls, 50,003 tokens"), "{usage}");
}

#[tokio::test]
async fn by_default_one_person_can_spend_a_twentieth_of_the_budget_a_day_dms_included() {
    let world = World::with(priced).await;
    let stranger = world.member("Stranger");
    world.model().will(costing(100));
    stranger.in_dm().says("an essay").await;
    stranger.in_dm().runs("/server spending monthly:1000 member_daily:1000").await;
    stranger.in_dm().says("another").await;
    stranger.says("@bot another").await;
    assert_eq!(world.model().requests().len(), 1);
    world.member("Ren").asks("hello").await;
}

async fn spent(world: &World, model: &str) -> Spent {
    let rows = world.engine().store().spending(Some(SERVER), jiff::civil::date(2000, 1, 1)).await;
    let mut sum = Spent::default();
    rows.unwrap().iter().filter(|row| row.model == model).for_each(|row| sum += row.spent);
    sum
}

/// Six turns at once under a cap of $1, each of which reserves over 40 cents. Gives the notices.
async fn six_at_once(world: &World, script: Script) -> Vec<String> {
    world.manager().runs("/server spending monthly:1").await;
    let gate = Gate::new();
    let rooms: Vec<ChannelRef> = (0..6).map(|n| world.town.channel(&format!("room-{n}"))).collect();
    for &at in &rooms {
        world.model().will(script.clone().held_by(&gate));
        world.member("Ren").visiting(at).posts("@bot hi", |_| {});
        // A snapshot waits for the channel's earlier events, so the turn has started.
        world.manager().visiting(at).snapshot("format:json").await;
    }
    assert_eq!(world.model().requests_reach(3).await.len(), 3);
    gate.release();
    let mut notices = Vec::new();
    for at in rooms {
        world.idle(at).await;
        notices.extend(world.town.notices(at));
    }
    notices
}

/// A thousand tokens of output cost ten cents, and a reply may have four thousand.
fn dear_replies(operator: &mut Operator) {
    operator.model.prices = Some(Prices { input: 1.0, output: 100.0, ..Prices::default() });
    operator.model.reply_tokens = Some(4000);
    operator.policy.person_daily = Some(Cap::Money(Money::from_dollars(20.0)));
}

fn writing(output: u64) -> Script {
    Script::say("Done.").usage(Usage { prompt: 100, output, ..Usage::default() })
}

#[tokio::test]
async fn turns_that_only_reservations_crowd_out_wait_and_nobody_is_warned() {
    let world = World::with(dear_replies).await;
    assert_eq!(six_at_once(&world, writing(10)).await, [""; 0]);
    assert_eq!(spent(&world, "mock-model").await.calls, 6);
}

#[tokio::test]
async fn concurrent_turns_cannot_together_pass_a_cap() {
    let world = World::with(dear_replies).await;
    let notices = six_at_once(&world, writing(4000)).await;
    let count = |words| notices.iter().filter(|it| it.contains(words)).count();
    assert_eq!((world.model().requests().len(), count("80%"), count("next month")), (3, 1, 3));
}

#[tokio::test]
async fn another_process_s_reservation_is_waited_for_until_it_lapses_and_then_is_spent() {
    let world = World::with(dear_replies).await;
    let (general, today) = (world.general(), world.engine().clock().today());
    world.manager().runs("/server spending monthly:1").await;
    let month = today.strftime("%Y-%m");
    for name in
        [format!("{month} server {SERVER}"), format!("{today} call 7 server {SERVER} member 8")]
    {
        let row = format!("INSERT INTO tallies VALUES ('{name}', 1000000, 0, 0, {})", i64::MAX);
        world.database.execute(&row).await;
    }
    // The turn is logged before it waits. A wait can be stopped, and costs nothing.
    world.member("Ren").posts("@bot hi", |_| {});
    let is_logged = async || {
        let reply = world.manager().tries("/tool prompt snapshot turn:last", &[]).await;
        matches!(reply, Reply::Answer(it) if it.file.is_some())
    };
    world.until(is_logged).await;
    world.manager().runs("/tool stop").await;
    world.idle(general).await;
    assert_eq!(world.town.notices(general), [""; 0]);

    world.database.execute("UPDATE tallies SET touched_at = touched_at / 10000000").await;
    world.member("Ren").says("@bot hi").await;
    assert!(world.town.notices(general)[0].contains("next month"));
    assert_eq!((world.model().requests().len(), spent(&world, "mock-model").await.calls), (0, 0));
}

#[tokio::test]
async fn a_running_call_keeps_its_reservation_from_lapsing() {
    let (world, gate) = (World::with(dear_replies).await, Gate::new());
    world.model().will(writing(10).held_by(&gate));
    world.member("Ren").posts("@bot hi", |_| {});
    gate.reached().await;
    world.database.execute("UPDATE tallies SET touched_at = 0").await;
    let renewed = "SELECT COUNT(*) FROM tallies WHERE name LIKE '% call %' AND touched_at > 0";
    world.until(async || world.database.number(renewed).await == 1).await;
    gate.release();
    world.idle(world.general()).await;
    assert_eq!(world.database.number(renewed).await, 0);
}

#[tokio::test]
async fn reasoning_and_arguments_count_when_a_reply_is_stopped_or_breaks_off() {
    let long = "think ".repeat(1500);
    for dialect in [Dialect::Chat, Dialect::Responses, Dialect::Anthropic, Dialect::Gemini] {
        let world = World::speaking(dialect, dear_replies).await;
        let (ren, general) = (world.member("Ren"), world.general());
        world.model().will(Script::say(&"Well, then. ".repeat(20)).thinking(&long).then_stall());
        ren.posts("@bot hi", |_| {});
        world.until(async || !world.town.replies(general).is_empty()).await;
        ren.runs("/tool stop").await;
        world.idle(general).await;
        let stopped = spent(&world, "mock-model").await;
        assert!((1500..2000).contains(&stopped.usage.output), "{dialect:?}: {stopped:?}");

        world.model().will(Script::call("search_history", json!({"query": long})).then_break());
        ren.says("@bot again").await;
        let both = spent(&world, "mock-model").await;
        assert!((3000..4000).contains(&both.usage.output), "{dialect:?}: {both:?}");
        assert!(both.cost >= Money::from_dollars(0.3), "{dialect:?}: {both:?}");
    }
}

#[tokio::test]
async fn the_prompts_of_a_silent_model_count_up_to_the_cap() {
    let world = World::with(|it| {
        priced(it);
        it.model.timeout_seconds = Some(0.05);
    })
    .await;
    world.manager().runs("/server spending monthly:0.05").await;
    for _ in 0..12 {
        world.model().will(Script::silence());
        world.member("Ren").says("@bot hi").await;
    }
    let Spent { calls, cost, .. } = spent(&world, "mock-model").await;
    assert!((2..12).contains(&calls) && (30_000..=50_000).contains(&cost.0), "{calls}: {cost}");
    assert!(world.town.notices(world.general()).last().unwrap().contains("next month"));
}

#[tokio::test]
async fn a_charge_reported_as_upstream_counts() {
    let world = World::with(priced).await;
    let usage = json!({"prompt_tokens": 10, "completion_tokens": 1, "cost": 0.01, "is_byok": true,
                       "cost_details": {"upstream_inference_cost": 0.3}});
    let body = json!({"choices": [{"message": {"content": "At six."}}], "usage": usage});
    world.model().will(Script::raw(200, body));
    world.member("Ren").says("@bot when?").await;
    assert_eq!(spent(&world, "mock-model").await.cost, Money(310_000));
}

#[tokio::test]
async fn a_hosted_model_of_unknown_price_is_capped_at_a_stated_one() {
    let world = World::with(|it| it.model.model = "big:cloud".into()).await;
    world.model().serve("/api/ps", 200, json!({"models": []}));
    world.model().will(costing(100));
    let ren = world.member("Ren");
    ren.says("@bot an essay").await;
    ren.says("@bot another").await;
    assert_eq!(world.model().requests().len(), 1);
    for line in ["/server spending", "/tool estimate cost"] {
        let text = world.manager().runs(line).await.text;
        assert!(text.contains("cautious $15.00 for input and $75.00"), "{text}");
    }
}

/// A token to embed costs a tenth of a cent.
fn embedding(operator: &mut Operator) {
    let embedder = Embedder::new("vectors", None, None, &operator.model, "".into()).unwrap();
    operator.embedder = Some(embedder.priced(Some(1000.0)));
}

fn times_embedded(world: &World, word: &str) -> usize {
    world.model().embedded().concat().iter().filter(|it| it.contains(word)).count()
}

#[tokio::test]
async fn embeddings_are_counted_and_a_server_at_its_cap_waits_without_holding_up_another() {
    let world = World::with(embedding).await;
    let (ren, elsewhere) = (world.member("Ren"), world.town.another_server("Elsewhere"));
    world.engine().retrieval().embed_all().await.unwrap();
    ren.says("@bot who keeps the lighthouse?").await;
    world.engine().retrieval().embed_all().await.unwrap();
    let so_far = spent(&world, "vectors").await;
    assert!(so_far.usage.prompt > 0 && so_far.cost.0 == so_far.usage.prompt as i64 * 1000);
    let by_member = world.manager().runs("/server spending").await.text;
    assert!(
        by_member.contains("others: $0.0") && by_member.contains("@ren: at least $0.00"),
        "{by_member}"
    );

    world.manager().runs("/server spending monthly:0.001").await;
    ren.visiting(elsewhere).says("@bot I saw a heron").await;
    for _ in 0..20 {
        ren.says("@bot who keeps an axolotl?").await;
    }
    world.engine().retrieval().embed_all().await.unwrap();
    assert!(times_embedded(&world, "heron") > 0 && times_embedded(&world, "axolotl") == 0);
    assert_eq!(spent(&world, "vectors").await, so_far);

    world.manager().runs("/server spending monthly:0").await;
    world.engine().retrieval().embed_all().await.unwrap();
    assert_eq!(times_embedded(&world, "axolotl"), 20);
}

#[tokio::test]
async fn one_servers_indexing_takes_at_most_a_persons_share_a_day() {
    let world = World::with(|it| {
        embedding(it);
        it.policy.person_daily = Some(Cap::Money(Money::from_dollars(0.05)));
    })
    .await;
    world.member("Ren").asks(&"axolotl ".repeat(100)).await;
    world.engine().retrieval().embed_all().await.unwrap();
    assert!(times_embedded(&world, "hello") > 0 && times_embedded(&world, "axolotl") == 0);
}

#[tokio::test]
async fn nothing_is_embedded_beyond_the_operators_budget() {
    let world = World::with(|it| {
        embedding(it);
        it.policy.monthly_budget = Some(Cap::Money(Money(0)));
    })
    .await;
    world.member("Ren").asks("who keeps an axolotl?").await;
    world.engine().retrieval().embed_all().await.unwrap();
    assert_eq!(world.model().embedded().len(), 0);
}

#[tokio::test]
async fn a_cap_holds_between_the_rounds_of_one_turn() {
    let world = World::with(priced).await;
    world.manager().runs("/server spending member_daily:0.20").await;
    world.model().will(costing(20).and_call("review_capabilities", json!({})));
    world.member("Ren").says("@bot hi").await;
    assert_eq!(world.model().requests().len(), 1);
    assert!(
        world.town.notices(world.general()).last().unwrap().contains("daily cap for one member")
    );
}

#[tokio::test]
async fn the_estimate_is_within_five_percent_after_five_turns_and_says_what_it_cannot_know() {
    let world = World::new().await;
    let ren = world.member("Ren");
    let before = ren.runs("/tool estimate cost").await.text;
    assert!(
        before.contains("price is unknown")
            && before.contains("approximate")
            && before.contains("tools ")
    );
    for _ in 0..5 {
        ren.asks("Tell me about the harbour, the ferry and 灯台の歴史.").await;
    }
    let main = world.engine().context(ren.at).await.unwrap().records.setup.main_persona().id;
    let estimate = world
        .engine()
        .inspector()
        .preview(&ren.caller(), main, Some("Tabane, more"), None)
        .await
        .unwrap()
        .report
        .tokens();
    ren.says("Tabane, more").await;
    let reported = world.model().last_request().prompt_tokens();
    assert!(reported.abs_diff(estimate as u64) * 20 <= reported, "{estimate} against {reported}");
}

#[tokio::test]
async fn the_estimate_prices_each_block_and_both_layouts() {
    let world = World::with(priced).await;
    let text = world.member("Ren").runs("/tool estimate cost").await.text;
    assert!(
        text.lines().any(|line| line.starts_with("system ")
            && line.contains('█')
            && line.contains("$0.00")),
        "{text}"
    );
    assert!(
        text.contains("`classic` (in use): $")
            && text.contains("`cached` (`/config prompt-layout`): $")
    );
}

#[tokio::test]
async fn a_channels_model_beats_a_personas_which_beats_the_servers() {
    let world = World::with(|it| {
        it.named_models = ["a", "b", "c"]
            .map(|name| ModelConfig { name: name.into(), ..it.model.clone() })
            .into();
    })
    .await;
    for (line, temperature) in [
        ("name:a temperature:0.1", 0.1),
        ("name:c temperature:0.3 channel:general", 0.3),
        ("name:b temperature:0.2 persona:Tabane", 0.3),
        ("name:inherit channel:general", 0.2),
    ] {
        world.manager().runs(&format!("/config model {line}")).await;
        world.member("Ren").says("@bot hi").await;
        assert_eq!(world.model().last_request().temperature(), Some(temperature));
    }
}

#[tokio::test]
async fn outside_the_operators_lists_nothing_is_answered_or_stored() {
    let world =
        World::with(|it| (it.policy.servers, it.policy.dm_users) = (Some(vec![]), Some(vec![])))
            .await;
    let ren = world.member("Ren");
    ren.says("@bot hi").await;
    ren.in_dm().says("hi").await;
    assert!(world.manager().is_refused("/persona list").await.contains("operator"));
    assert_eq!(
        (world.model().requests().len(), world.engine().store().servers().await.unwrap().len()),
        (0, 0)
    );
    ren.runs("/personal export").await;
}

#[tokio::test]
async fn a_turn_that_waited_under_a_cap_does_not_send_what_was_deleted_meanwhile() {
    let (world, gate) = (World::with(dear_replies).await, Gate::new());
    let (ren, manager) = (world.member("Ren"), world.manager());
    manager.runs("/server spending member_daily:0.20").await;
    world.model().will(writing(10).held_by(&gate));
    ren.visiting(world.town.channel("games")).posts("@bot slowly", |_| {});
    gate.reached().await;
    let secret = ren.says("my password is ZQ41").await;
    ren.posts("@bot hello", |_| {});
    let log = async || world.engine().turn_log().entries(SERVER).await.unwrap();
    world.until(async || log().await.len() == 2).await;
    world.town.remove(ren.at, secret);
    world.notify(tabane_engine::Event::Deleted(ren.at, vec![secret]));
    manager.snapshot("").await;
    gate.release();
    world.idle(ren.at).await;
    let sent = world.model().last_request().text();
    assert!(sent.contains("hello") && !sent.contains("ZQ41"), "{sent}");
}
