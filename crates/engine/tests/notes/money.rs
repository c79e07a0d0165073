//! What notes may cost.

use tabane_domain::{Prices, Usage};
use tabane_testkit::note_taker;
use tabane_testkit::world::{Operator, World};

use crate::{DAY, batches, noted};

/// A thousand tokens of prompt cost a cent.
fn priced(operator: &mut Operator) {
    operator.model.prices = Some(Prices { input: 10.0, ..Prices::default() });
}

async fn imported(world: &World, messages: i64) {
    let ren = world.member("Ren");
    world.town.seed_chatter(ren.at, &ren.account, messages, DAY);
    world.manager().runs("/memory history import").await;
}

#[tokio::test]
async fn an_update_of_more_than_ten_cents_is_confirmed_first_and_costs_no_more_than_was_said() {
    let world = World::with(priced).await;
    imported(&world, 800).await;
    let manager = world.manager();
    let question = manager.runs("/memory notes update").await;
    assert!(batches(&world).is_empty());
    let said = regex::Regex::new(r"about \$([0-9.]+),").unwrap();
    let said: f64 = said.captures(&question.text).unwrap()[1].parse().unwrap();
    assert!(!manager.presses(&question.buttons[0]).await.failed);
    let spent = world.database.number("SELECT MAX(cost) FROM spending").await as f64 / 1e6;
    assert!(
        batches(&world).len() == 10 && spent <= said && said < spent * 3.0,
        "{spent} of {said}"
    );
    assert!(manager.runs("/memory notes update").await.buttons.is_empty());
}

#[tokio::test]
async fn notes_stop_at_a_quarter_of_the_cap_while_replies_go_on_and_have_their_own_line() {
    let world = World::with(priced).await;
    let usage = Usage { prompt: 4_000, output: 1, ..Usage::default() };
    world.model().takes_notes(move |request| note_taker::script(request).usage(usage));
    imported(&world, 800).await;
    let manager = world.manager();
    manager.runs("/server spending monthly:$0.50").await;
    let answer = world.update_notes(manager.at).await;
    assert!(answer.contains("quarter") && answer.contains("560 messages left"), "{answer}");
    manager.says("@bot hello").await;
    assert_eq!((batches(&world).len(), world.town.replies(manager.at).len()), (3, 1));
    let spending = manager.runs("/server spending").await.text;
    assert!(spending.lines().any(|it| it.contains("notes") && it.contains("$0.12")), "{spending}");
}

#[tokio::test]
async fn the_operators_notes_model_takes_the_notes_and_no_reply() {
    let world = World::with(|it| it.notes_model = Some("cheap-model".into())).await;
    noted(&world, &world.member("Aoi"), "hello").await;
    assert_eq!(batches(&world)[0].json["model"], "cheap-model");
    assert_ne!(world.model().only_request().json["model"], "cheap-model");
}
