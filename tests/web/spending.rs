//! What the ledger tells of prices that are unknown, and of what the caps count.

use serde_json::{Value, json};
use tabane_domain::{Cap, Money, Prices};
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::World;

use crate::client::Client;

async fn ledger(world: &World) -> Value {
    Client::of(world).await.get("/api/spending", "").await
}

#[tokio::test]
async fn a_model_with_no_price_is_not_called_free_and_what_binds_it_is_named() {
    for (budget, binding) in [
        (Cap::Money(Money(20_000_000)), "To limit it"),
        (Cap::Tokens(5_000_000), "The monthly budget of 5,000,000 tokens does"),
    ] {
        let world = World::with(move |it| it.policy.monthly_budget = Some(budget)).await;
        world.member("Ren").says("@bot hello").await;
        let stored = world.database.number("SELECT unpriced FROM spending").await;
        // As an earlier version left it.
        world.database.execute("UPDATE spending SET unpriced = 0").await;

        let ledger = ledger(&world).await;
        assert_eq!((stored, &ledger["total"]["month"]["unpriced"]), (1, &json!(1)));
        assert_eq!(ledger["total"]["can_cost_money"], false);
        assert!(ledger["remarks"][0].as_str().unwrap().contains(binding), "{ledger}");
    }
}

#[tokio::test]
async fn the_gauges_have_what_a_call_has_reserved_and_not_settled() {
    let prices = Some(Prices { input: 1.0, output: 10.0, ..Prices::default() });
    let (world, gate) = (World::with(move |it| it.model.prices = prices).await, Gate::new());
    world.model().will(Script::say("Hello.").held_by(&gate));
    world.member("Ren").posts("@bot hello", |_| {});
    gate.reached().await;

    let during = ledger(&world).await;
    let reserved = during["total"]["counted"]["cost"].as_i64().unwrap();
    assert!(reserved > 0 && during["total"]["month"]["cost"] == 0, "{during}");
    assert_eq!(during["by_server"][0]["counted"]["cost"], reserved);

    gate.release();
    world.idle(world.general()).await;
    let after = ledger(&world).await;
    assert_eq!(after["total"]["counted"]["cost"], after["total"]["month"]["cost"]);
    assert_eq!((&after["total"]["can_cost_money"], &after["remarks"]), (&json!(true), &json!([])));
}
