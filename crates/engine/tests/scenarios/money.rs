//! Usage, caps, estimates and the operator's lists.

use tabane_domain::{Cap, Money, Prices, Usage};
use tabane_llm::ModelConfig;
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::{Operator, World};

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

#[tokio::test]
async fn concurrent_turns_cannot_together_pass_the_operators_budget() {
    let world = World::with(|it| {
        (it.model.reply_tokens, it.policy.monthly_budget) = (Some(500), Some(Cap::Tokens(4000)));
        it.policy.person_daily = Some(Cap::Money(Money(1)));
    })
    .await;
    let gate = Gate::new();
    let channels: Vec<_> =
        (0..6).map(|number| world.town.channel(&format!("room-{number}"))).collect();
    for &at in &channels {
        world.model().will(Script::say("Done.").held_by(&gate));
        world.member("Ren").visiting(at).posts("@bot hi", |_| {});
    }
    let refused = || channels.iter().filter(|&&at| !world.town.notices(at).is_empty()).count();
    world.until(async || refused() + world.model().requests().len() == 6).await;
    assert!((1..=3).contains(&world.model().requests().len()));
    gate.release();
}

#[tokio::test]
async fn a_cap_holds_between_the_rounds_of_one_turn() {
    let world = World::with(priced).await;
    world.manager().runs("/server spending member_daily:0.20").await;
    world.model().will(costing(20).and_call("review_capabilities", serde_json::json!({})));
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
