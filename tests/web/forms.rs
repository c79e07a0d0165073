//! What the page's forms open on, and how far they reach.

use serde_json::{Value, json};
use tabane_domain::{ChannelRef, Upload};
use tabane_testkit::world::World;

use crate::client::{Client, answered, playground, real};

async fn subject(client: &Client, target: &str, path: &str, values: Value) -> Value {
    let asked = json!({"path": path, "values": values, "selected": "Aoi"});
    client.post("/api/subject", target, asked).await
}

async fn world_with_two_personas() -> World {
    let world = World::with_persona("Hina").await;
    world.manager().runs("/persona create name:Aoi").await;
    world
}

#[tokio::test]
async fn a_form_opens_with_each_value_that_its_command_has_set() {
    let world = world_with_two_personas().await;
    world.manager().runs("/persona lore add keys:bell text:Rings").await;
    let (client, target) = (Client::of(&world).await, real(world.general()));
    for line in [
        "config message-fetch-limit|limit:33",
        "config reunion-note|days:3|depth:2",
        "config prompt-layout|layout:classic",
        "config recall|tokens:12",
        "config story|tokens:13",
        "config reply-buttons|enabled:true",
        "config context-note set|text:Rain|depth:4|persona:Hina",
        "config model|temperature:0.5",
        "config preset use|name:none",
        "capabilities manage dice|enabled:false",
        "conditioning reactions|enabled:true",
        "server channel-prompt|text:Hush|mode:replace",
        "server timezone|zone:Asia/Tokyo",
        "server channel|mode:isolated",
        "server auto-reply|every:5|persona:Aoi",
        "server retention|days:9",
        "server member-permissions|teach:false|condition:true|refresh:false",
        "server cooldown|seconds:7",
        "server cast|personas:Aoi, Hina",
        "server language|language:en",
        "server spending|monthly:$5.00|member_daily:900 tokens",
        "server visits|allowed:true",
        "server user-blacklist limit|minutes:8",
        "server welcome|prompt:Wave|persona:Aoi",
        "server initiative|level:low|persona:Aoi|hours:8-20|interests:tea, bees",
        "persona edit|name:Aoi|triggers:Aoi, blue",
        "persona greeting set|persona:Aoi|text:Hello",
        "persona lore edit|id:1|keys:a, b|secondary_keys:c|probability:40|depth:2|role:user",
    ] {
        let mut parts = line.split('|');
        let path = parts.next().unwrap();
        let values: Vec<_> = parts.map(|part| part.split_once(':').unwrap()).collect();
        client.runs(&target, path, &values).await;
        let opened = subject(&client, &target, path, Value::from_iter(values.clone())).await;
        let spec = tabane_commands::specs().find(|it| it.path == path).unwrap();
        for (name, text) in values {
            if !spec.option(name).unwrap().purpose.is_target() {
                assert_eq!(opened["values"][name], text, "/{path} {name}: {opened}");
            }
        }
    }
}

#[tokio::test]
async fn a_form_is_about_the_selected_persona_and_the_system_prompt_in_force() {
    let world = world_with_two_personas().await;
    world.manager().runs("/config system-prompt set text:Everyone's").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    let open = async |path| subject(&client, &target, path, json!({})).await;
    assert_eq!(open("persona export").await["targets"]["name"], "Aoi");
    assert_eq!(open("persona edit").await["values"]["new_name"], "Aoi");
    assert_eq!(open("persona import").await["targets"], json!({}));
    assert_eq!(open("config system-prompt set").await["targets"], json!({}));

    world.manager().runs("/config system-prompt set persona:Aoi text:Her own").await;
    let opened = open("config system-prompt set").await;
    assert_eq!(opened["targets"]["persona"], "Aoi");
    assert_eq!(opened["values"]["text"], "Her own");

    client.runs(&target, "server channel-prompt", &[("text", "Hush"), ("mode", "replace")]).await;
    let turn = client.next(&target, "hello").await;
    assert_eq!(turn["edits"][0][0]["edit"], "server channel-prompt");

    world.manager().runs("/persona edit name:Hina new_name:Mio").await;
    let asked = json!({"path": "persona prompt set", "values": {}, "selected": turn["persona_id"]});
    assert_eq!(client.post("/api/subject", &target, asked).await["targets"]["persona"], "Mio");
}

#[tokio::test]
async fn a_removal_shows_its_text_and_takes_nothing_that_has_moved_into_its_place() {
    let world = World::with_persona("Aoi").await;
    world.manager().runs("/persona greeting set text:First").await;
    world.manager().runs("/persona greeting set number:2 text:Second").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    let opened = subject(&client, &target, "persona greeting remove", json!({})).await;
    assert_eq!(opened["removes"], "First");

    world.manager().runs("/persona greeting remove").await;
    let seen = [("seen", opened["seen"].as_str().unwrap())];
    let reply = answered(client.command(&target, "persona greeting remove", &seen)).await;
    assert_eq!(reply["failed"], true);
    assert_eq!(world.manager().opens("/persona greeting set").await.fields[0].current, "Second");
}

#[tokio::test]
async fn a_stale_form_does_not_clear_what_was_set_meanwhile() {
    let world = World::new().await;
    world.manager().runs("/config model top_p:0.5").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    let opened = subject(&client, &target, "config model", json!({})).await;

    world.manager().runs("/config model top_p:0.5 temperature:0.3").await;
    let sent = [("seen", opened["seen"].as_str().unwrap()), ("top_p", "0.5")];
    assert_eq!(answered(client.command(&target, "config model", &sent)).await["failed"], true);
}

#[tokio::test]
async fn a_channels_note_and_a_document_for_one_channel_stay_in_the_playground() {
    let world = World::with_persona("Aoi").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    let channel = client.get("/api/room", &target).await["channel"]["id"].clone();
    for (path, values) in [
        ("config context-note set", json!({"channel": channel})),
        ("config model", json!({"channel": channel})),
        ("memory document add", json!({"only_here": "true"})),
    ] {
        assert_eq!(subject(&client, &target, path, values).await["is_local"], true, "{path}");
        assert_eq!(subject(&client, &target, path, json!({})).await["is_local"], false, "{path}");
    }

    let file = || [("file", Upload::from_bytes("rules.txt", "Be kind to bees."))];
    let mut tester = world.manager();
    let channel = tabane_domain::ChannelId(channel.as_str().unwrap().parse().unwrap());
    tester.at = ChannelRef { server: world.general().server.playground(), channel };
    tester.uploads("/memory document add only_here:true", &file()).await;
    let added = world.manager().uploads("/memory document add", &file()).await;
    assert!(!added.text.contains("playground"), "{}", added.text);
    assert_eq!(tester.is_offered("/memory document remove", "name").await.len(), 2);
}

#[tokio::test]
async fn retention_that_is_set_in_a_playground_deletes_the_real_servers_messages() {
    let world = World::with_persona("Aoi").await;
    let said = world.member("Ren").says("Aoi, hello").await;
    let is_stored = async || !world.engine().store().messages(&[said]).await.unwrap().is_empty();
    assert!(is_stored().await);
    let client = Client::of(&world).await;
    client.runs(&playground(world.general()), "server retention", &[("days", "0")]).await;
    assert!(!is_stored().await);
}

#[tokio::test]
async fn a_playground_lists_the_real_memories_and_says_how_to_edit_those_out_of_reach() {
    let world = World::with_persona("Aoi").await;
    world.manager().runs("/memory server add text:Tea at four").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    let listed = client.runs(&target, "memory server list", &[]).await["text"].to_string();
    assert!(listed.contains("Tea at four (from the real server)"), "{listed}");

    let as_ren = format!("{target}&person=Ren");
    client.runs(&as_ren, "memory personal add", &[("text", "Likes plums")]).await;
    for (path, id, advice) in
        [("memory server edit", "1", "Real channels"), ("memory personal edit", "2", "Choose Ren")]
    {
        let opened = subject(&client, &target, path, json!({"id": id})).await;
        assert!(opened["problem"].as_str().unwrap().contains(advice), "{opened}");
    }
}
