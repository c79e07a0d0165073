//! Which personas are present in a channel, their own system prompts, and handing over.

use serde_json::json;
use tabane_engine::MAX_HAND_OVERS;
use tabane_testkit::provider::Script;
use tabane_testkit::world::World;

/// Gus, Odile and Pim are personas, and the first two are the cast of #general.
async fn table() -> World {
    let world = World::new().await;
    for name in ["Gus", "Odile", "Pim"] {
        world.manager().runs(&format!("/persona create name:{name}")).await;
    }
    world.manager().runs("/server cast personas: ｇｕｓ、ODILE ").await;
    world
}

fn speakers(world: &World) -> Vec<String> {
    let posts = world.town.posts(world.general()).into_iter().filter(|(_, it)| !it.is_notice);
    posts.map(|(_, it)| it.identity.map_or("Tabane".into(), |it| it.name)).collect()
}

fn handing_to(persona: &str) -> Script {
    Script::say("Over to you.").and_call("hand_over", json!({"persona": persona}))
}

#[tokio::test]
async fn only_the_cast_answers_in_its_channel_and_the_first_leads() {
    let world = table().await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    let prompt = ren.asks("hello").await;
    assert!(prompt.contains("You are Gus") && prompt.ends_with("Ren: @Gus hello"), "{prompt}");
    assert!(prompt.contains("- Odile; present in this scene") && !prompt.contains("Pim"));
    ren.says("Pim, are you there? Tabane?").await;
    ren.says("Odile, hello").await;
    assert!(manager.runs("/server auto-reply every:1").await.text.contains("Gus"));
    manager.runs("/server auto-reply every:1 persona:Pim").await;
    ren.says("anyone?").await;
    assert_eq!(speakers(&world), ["Gus", "Odile", "Gus"]);
    assert!(ren.is_refused("/persona speak persona:Pim").await.contains("/server cast"));

    let in_thread = ren.visiting(world.town.thread(ren.at, "side quest"));
    assert!(in_thread.asks("hello").await.contains("You are Gus"));
    assert!(
        ren.visiting(world.town.channel("games")).asks("hello").await.contains("You are Tabane")
    );
    manager.runs("/server cast personas:Odile").await;
    for command in ["/tool continue", "/tool retry"] {
        assert!(ren.is_refused(command).await.contains("not in this channel's cast"));
    }
    manager.runs("/server cast personas:everyone").await;
    ren.says("Pim, now?").await;
    assert_eq!(speakers(&world).last().unwrap(), "Pim");
}

#[tokio::test]
async fn a_cast_takes_names_with_commas_refuses_strangers_and_outlives_its_members() {
    let world = table().await;
    let manager = world.manager();
    manager.runs("/persona create name:Ash, the Grey triggers:grey one").await;
    let set = manager.runs("/server cast personas:Ash, the Grey, Pim, grey one").await.text;
    assert!(set.contains(": Ash, the Grey, Pim."), "{set}");
    assert!(manager.is_refused("/server cast personas:Pim, Odlie").await.contains("Odile"));
    assert_eq!(manager.runs("/server cast").await.text, set);

    manager.runs("/server cast personas:Pim").await;
    let answer = manager.runs("/persona remove name:Pim").await;
    manager.presses(&answer.buttons[0]).await;
    assert!(world.member("Ren").asks("hello").await.contains("You are Tabane"));
}

#[tokio::test]
async fn a_narrators_preset_leaves_the_other_personas_as_they_are() {
    let world = table().await;
    let manager = world.manager();
    let is_narrator = async |persona: &str| {
        manager.snapshot(&format!("persona:{persona}")).await.contains("the narrator of a story")
    };
    manager.runs("/config system-prompt preset name:narrator persona:Gus").await;
    assert!(is_narrator("Gus").await && !is_narrator("Odile").await);

    let for_all = manager.runs("/config system-prompt preset name:narrator").await.text;
    assert!(for_all.contains("`persona:`") && is_narrator("Odile").await);
    manager.runs("/config system-prompt preset name:default persona:Odile").await;
    assert!(!is_narrator("Odile").await && is_narrator("Pim").await);
    let why = manager.runs("/tool prompt why text:the narrator of a story persona:Odile").await;
    assert!(why.text.contains("Odile has a system prompt of their own"), "{}", why.text);
    manager.runs("/config system-prompt remove persona:Odile").await;
    assert!(is_narrator("Odile").await);
}

#[tokio::test]
async fn a_persona_hands_over_at_the_cost_of_one_call_each() {
    let world = table().await;
    world.model().will(handing_to("odile"));
    world.member("Ren").says("@bot we board the ship").await;
    assert_eq!(
        (speakers(&world), world.model().requests().len()),
        (vec!["Gus".into(), "Odile".into()], 2)
    );
    let prompt = world.model().last_request().text();
    assert!(
        prompt.contains("Gus: Over to you.") && prompt.ends_with("What do you say or do?]"),
        "{prompt}"
    );
}

#[tokio::test]
async fn a_persona_that_hands_over_without_a_word_passes_the_question_on() {
    let world = table().await;
    world.model().will_call("hand_over", json!({"persona": "Odile"}));
    world.model().will(Script::empty());
    world.member("Ren").says("@bot when do we sail?").await;
    assert_eq!(
        (speakers(&world), world.town.notices(world.general())),
        (vec!["Odile".into()], vec![])
    );
    assert!(world.model().last_request().text().ends_with("when do we sail?"));
}

#[tokio::test]
async fn a_chain_of_hand_overs_ends_whether_by_tool_or_by_words() {
    for by_tool in [true, false] {
        let world = table().await;
        for next in ["Odile", "Gus"].repeat(5) {
            let words = format!("\"What do you think, {next}?\"");
            world.model().will(if by_tool { handing_to(next) } else { Script::say(&words) });
        }
        world.member("Ren").says("@bot go").await;
        assert_eq!(speakers(&world).len(), 1 + MAX_HAND_OVERS);
    }
}

#[tokio::test]
async fn nobody_is_handed_to_who_is_absent_only_spoken_of_or_about_to_speak() {
    let world = table().await;
    let ren = world.member("Ren");
    world.model().will_call("hand_over", json!({"persona": "Pim"}));
    world.model().will_say("Odile frowns at the sky. Pim, are you there?");
    ren.says("@bot go").await;
    assert_eq!(world.model().last_request().tool_results(), ["Error: Choose from: Odile."]);
    assert_eq!(speakers(&world), ["Gus"]);

    world.model().will(handing_to("Odile"));
    ren.says("Gus and Odile, go").await;
    assert_eq!(speakers(&world), ["Gus", "Gus", "Odile"]);

    ren.visiting(world.town.channel("games")).asks("hello").await;
    assert!(!world.model().last_request().tool_names().contains(&"hand_over".into()));
}
