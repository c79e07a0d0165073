//! What only one persona knows, and who can see it.

use serde_json::json;
use tabane_testkit::world::{Actor, World};

/// All that a member can have shown of what is remembered.
async fn all_shown_to(member: &Actor<'_>, word: &str) -> String {
    let mut shown = member.is_offered("/memory personal remove", "id").await.join("\n");
    for command in
        ["/memory server list", "/memory personal list", &format!("/personal forget text:{word}")]
    {
        shown += &member.runs(command).await.text;
    }
    shown + &String::from_utf8_lossy(&member.runs("/personal export").await.file.unwrap().bytes)
}

#[tokio::test]
async fn a_secret_reaches_its_persona_and_managers_and_nobody_else() {
    let world = World::with_persona("Gus").await;
    let (ren, manager) = (world.member("Ren"), world.manager());
    manager.runs("/persona secret add text:The cook is the thief.").await;
    let prompt = ren.asks("who stole it?").await;
    assert!(
        prompt.contains("Secrets that only you know") && prompt.contains("The cook is the thief.")
    );
    ren.says("Tabane, who stole it?").await;
    assert!(!world.model().last_request().contains("cook"));
    assert!(!all_shown_to(&ren, "thief").await.contains("cook"));
    ren.is_refused("/persona secret list").await;

    manager.runs("/memory server edit id:1 text:The cook is the spy.").await;
    assert!(!all_shown_to(&ren, "spy").await.contains("cook"));
    assert!(manager.runs("/persona secret list").await.text.contains("[1] The cook is the spy."));
    manager.runs("/persona secret remove id:1").await;
    assert!(!ren.asks("and now?").await.contains("cook"));
}

#[tokio::test]
async fn a_secret_that_names_a_member_is_theirs_to_read_where_it_may_be_heard() {
    let world = World::new().await;
    let (ren, aoi, den) =
        (world.member("Ren"), world.member("Aoi"), world.town.private_channel("den"));
    ren.says("@bot hello").await;
    aoi.runs("/personal nickname aliases:cake").await;
    let manager = world.manager().visiting(den);
    let saved = manager
        .runs("/persona secret add text:We have hidden a cake for Ren. only_here:true")
        .await;
    assert!(saved.text.contains("It names Ren,"), "{}", saved.text);

    assert!(all_shown_to(&ren.visiting(den), "cake").await.contains("hidden a cake"));
    assert!(!all_shown_to(&ren, "cake").await.contains("hidden a cake"));
    assert!(!all_shown_to(&aoi.visiting(den), "cake").await.contains("hidden a cake"));
    assert!(!world.manager().runs("/persona secret list").await.text.contains("cake"));
    assert!(!ren.asks("any news?").await.contains("cake"));
}

#[tokio::test]
async fn a_persona_saves_and_changes_a_memory_without_announcing_it() {
    let world = World::new().await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    for fact in [
        json!({"text": "The idol is cursed.", "secret": true}),
        json!({"text": "Was seen lying about the map.", "about": "@ren", "secret": "true"}),
        json!({"text": "Ren will be ambushed.", "secret": true}),
    ] {
        world.model().will_call("create_long_term_memory", fact);
        ren.says("@bot I look around").await;
    }
    world
        .model()
        .will_call("update_long_term_memory", json!({"id": 1, "text": "The idol is fake."}));
    ren.says("@bot I take the idol").await;
    assert_eq!(world.town.notices(ren.at), [""; 0]);
    assert!(ren.asks("and now?").await.contains("Was seen lying about the map. (secret)"));

    let listed = world.manager().runs("/persona secret list").await.text;
    assert!(listed.contains("The idol is fake.") && listed.contains("about Ren"), "{listed}");
    let own = all_shown_to(&ren, "fake").await;
    assert!(
        own.contains("seen lying") && own.contains("ambushed") && !own.contains("is fake"),
        "{own}"
    );
    let others = all_shown_to(&aoi, "lying").await;
    assert!(["seen lying", "ambushed", "is fake"].iter().all(|it| !others.contains(it)));

    let erase = ren.runs("/personal erase").await;
    ren.presses(&erase.buttons[0]).await;
    assert!(world.manager().runs("/persona secret list").await.text.starts_with("No persona"));
}

#[tokio::test]
async fn no_alias_or_character_name_draws_a_secret_to_its_chooser() {
    let world = World::with_persona("Odile").await;
    let (ren, aoi) = (world.member("Ren"), world.member("Aoi"));
    ren.runs("/personal nickname aliases:Heron, renata").await;
    ren.runs("/personal character set name:Kael Voss").await;
    aoi.runs("/personal character set name:Kael").await;
    aoi.says("@bot hello").await;
    world.manager().runs("/persona secret add text:A cursed ring is with @renata.").await;
    for about in ["server", "Kael", "Kael (@aoi)"] {
        let fact = json!({"text": "The Heron is cursed.", "about": about, "secret": true});
        world.model().will_call("create_long_term_memory", fact);
        ren.says("@bot I look around").await;
    }
    assert!(!all_shown_to(&ren, "Heron").await.contains("cursed"));
    assert_eq!(aoi.runs("/memory personal list").await.text.matches("cursed").count(), 1);
}
