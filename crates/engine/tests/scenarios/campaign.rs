//! One evening at a table: a narrator, two other personas and three players' characters.

use jiff::SignedDuration;
use serde_json::json;
use tabane_domain::Upload;
use tabane_testkit::provider::{Received, Script};
use tabane_testkit::world::World;

async fn set_the_table(world: &World) {
    let card = json!({"spec": "chara_card_v2", "spec_version": "2.0", "data": {
        "name": "Odile Marchand",
        "description": "{{char}} captains the ferry Heron's Wake. She distrusts {{user}} on sight.",
        "personality": "Curt, proud, secretly kind.",
        "first_mes": "*She spits over the rail.* Fare first, {{user}}.",
        "character_book": {"entries": [
            {"keys": ["reef"], "content": "The Widow's Reef can be crossed only at slack tide.", "enabled": true},
            {"keys": ["Al"], "content": "Al keeps the lighthouse.", "enabled": true},
        ]},
    }});
    let manager = world.manager();
    manager
        .uploads("/persona import", &[("file", Upload::from_bytes("odile.json", card.to_string()))])
        .await;
    for command in [
        "/persona create name:Narrator",
        "/config system-prompt preset name:narrator persona:Narrator",
        "/persona prompt set persona:Narrator text:A sea story on the Ashen Coast. Low magic, real danger.",
        "/persona secret add persona:Narrator text:The stowaway is the missing prince.",
        "/persona secret add persona:Odile Marchand text:She sank the first Heron herself, for the insurance.",
        "/persona create name:Pim",
        "/persona prompt set persona:Pim text:The ferry's cabin boy, who talks too fast.",
        "/server cast personas:Narrator, Odile, Pim",
    ] {
        manager.runs(command).await;
    }
    world
        .member("Ren")
        .runs("/personal character set name:Kael description:A tired paladin, deep in debt.")
        .await;
    world.member("Aoi").runs("/personal character set name:Mira description:A map-maker who cannot swim. channel:general").await;
    world
        .member("Sam")
        .runs("/personal character set name:Bram description:A dwarf cook. proxy:true")
        .await;
}

/// A request as the model reads it, turn by turn.
fn shown(request: &Received) -> String {
    let text = |content: &serde_json::Value| {
        content.as_str().map_or_else(|| content.to_string(), str::to_owned)
    };
    let turns = request.json["messages"].as_array().unwrap().iter();
    turns.map(|it| format!("===== {}\n{}\n", text(&it["role"]), text(&it["content"]))).collect()
}

#[tokio::test]
async fn a_narrator_two_personas_and_three_characters_play_an_evening() {
    let world = World::with_notes().await;
    let start: jiff::Timestamp = "2026-03-06T19:00:00Z".parse().unwrap();
    world.town.set_time(start);
    set_the_table(&world).await;
    let (ren, aoi, sam, model) =
        (world.member("Ren"), world.member("Aoi"), world.member("Sam"), world.model());

    sam.says_as("Bram", "I stow my pans.").await;
    world.manager().runs("/server auto-reply every:1").await;
    model.will_say("Fog lies on the quay. One ferry is still loading.");
    ren.says("I look for a boat that will take us tonight.").await;
    sam.says_as("Bram", "((sorry I'm late, traffic))").await;
    model.will(
        Script::say("The captain turns, slowly.")
            .and_call("hand_over", json!({"persona": "Odile"})),
    );
    model.will_say("\"Tonight? Through the reef? Pim, how is the tide?\"");
    model.will_say("\"Turning at nine, captain, nine sharp!\"");
    aoi.says("I unroll my chart and call up to the deck: we need to cross the reef, all of us.")
        .await;
    world.town.set_time(start + SignedDuration::from_mins(5));
    model.will_call(
        "create_long_term_memory",
        json!({"text": "Bram has seen the stowaway's ring.", "about": "Bram", "secret": true}),
    );
    model.will_say("Behind the flour sacks, something glints, and is gone.");
    sam.says_as("Bram", "I inspect the galley.").await;
    model.will_say("\"Ten crowns each.\"");
    ren.says("Odile, name your price for the reef. ((I have four crowns lol))").await;
    ren.runs("/tool roll dice:1d1+3 haggling").await;
    model.will_say("The lines are cast off.");
    aoi.says("I pay for all three.").await;

    let speakers =
        world.town.posts(ren.at).into_iter().filter_map(|(_, post)| Some(post.identity?.name));
    let odile = "Odile Marchand";
    assert_eq!(
        Vec::from_iter(speakers),
        ["Narrator", "Narrator", odile, "Pim", "Narrator", odile, "Narrator"]
    );
    let requests = model.requests();
    let [.., pim, _, _, odile, narrator] = &requests[..] else { panic!() };
    let known = |request: &Received| {
        ["missing prince", "stowaway's ring", "insurance"].map(|it| request.contains(it))
    };
    assert_eq!(
        [narrator, odile, pim].map(known),
        [[true, true, false], [false, false, true], [false; 3]]
    );
    world.update_notes(ren.at).await;
    let noted = model.background().pop().unwrap().text();
    let noted = noted.split_once("## Messages").map_or(noted.as_str(), |it| it.1);
    insta::assert_snapshot!(
        "campaign",
        format!(
            "NARRATOR\n{}\nODILE\n{}\nPIM\n{}\nNOTE-TAKER{noted}",
            shown(narrator),
            shown(odile),
            shown(pim)
        )
    );
}
