//! A channel in which someone may not read the history.

use serde_json::json;
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::World;

#[tokio::test]
async fn a_prompt_holds_only_the_askers_own_conversation() {
    let world = World::new().await;
    let (aoi, ren, manager) = (world.member("Aoi"), world.member("Ren"), world.manager());
    manager.runs("/memory server add text:Tea is at three only_here:true").await;
    let saves = Script::call("update_short_term_memory", json!({"summary": "A quokka summary"}))
        .and_call("create_long_term_memory", json!({"text": "A quokka fact"}));
    world.model().will(saves);
    world.model().will_say("A quokka!");
    let hers = aoi.says("@bot I keep a quokka").await;
    aoi.runs("/conditioning reward hug reason:the quokka").await;
    world.idle(aoi.at).await;
    world.model().will_say("A walrus!");
    ren.says("@bot I keep a seal").await;
    world.town.hide_past(ren.at);

    ren.replies_to(hers, "really?").await;
    let prompt = ren.asks("what does Aoi keep?").await;
    assert!(["a seal", "A walrus!", "Tea is at three"].iter().all(|it| prompt.contains(it)));
    assert!(!prompt.contains("quokka"), "{prompt}");
    let elsewhere = ren.visiting(world.town.channel("games")).asks("what does Aoi keep?").await;
    assert!(!elsewhere.contains("quokka"), "{elsewhere}");
    assert!(ren.is_refused("/persona stm view").await.contains("Read Message History"));
    assert!(!ren.runs("/memory server list").await.text.contains("quokka"));
    let why = manager.runs("/tool prompt why text:quokka").await.text;
    assert!(why.contains("Read Message History") && !why.contains("quokka"), "{why}");
    manager.is_refused("/tool prompt snapshot turn:last").await;
    manager.says("@bot hello").await;
    assert!(!manager.snapshot("turn:last").await.contains("quokka"));
}

#[tokio::test]
async fn nothing_is_learned_summarised_or_searched_there_or_in_its_threads() {
    let world = World::new().await;
    world.town.hide_past(world.general());
    for at in [world.general(), world.town.thread(world.general(), "side")] {
        world.model().will_call("create_long_term_memory", json!({"text": "A quokka fact"}));
        world.member("Aoi").visiting(at).says("@bot I keep a quokka").await;
        let tools = world.model().last_request().json["tools"].to_string();
        assert!(
            tools.contains("fetch_url") && !tools.contains("memory") && !tools.contains("search")
        );
    }
    assert_eq!(world.database.number("SELECT COUNT(*) FROM memories").await, 0);
}

#[tokio::test]
async fn people_who_write_at_once_each_get_a_reply_of_their_own() {
    let (world, gate) = (World::new().await, Gate::new());
    world.town.hide_past(world.general());
    world.model().will(Script::say("Hm.").held_by(&gate));
    world.member("Kai").posts("@bot hello", |_| {});
    gate.reached().await;
    world.member("Aoi").posts("@bot a quokka", |_| {});
    world.member("Ren").posts("@bot a seal", |_| {});
    world.manager().snapshot("").await;
    gate.release();
    world.idle(world.general()).await;
    let holds = |text: String| (text.contains("quokka"), text.contains("a seal"));
    let held: Vec<_> = world.model().requests().iter().map(|it| holds(it.text())).collect();
    assert_eq!(held, [(false, false), (true, false), (false, true)]);
}
