//! Rolls and the buttons under a reply, as the playground's page gets them.

use serde_json::{Value, json};
use tabane_testkit::world::World;

use crate::client::{Client, playground};

#[tokio::test]
async fn the_playground_shows_rolls_and_steps_between_versions_by_the_last_replys_buttons() {
    let world = World::new().await;
    world.manager().runs("/config reply-buttons enabled:true").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    let room = client.get("/api/room", &target).await;
    let at = tabane_domain::ChannelRef {
        server: world.general().server.playground(),
        channel: serde_json::from_value(room["channel"]["id"].clone()).unwrap(),
    };
    let messages = async || {
        world.idle(at).await;
        client.get("/api/room", &target).await["messages"].clone()
    };
    let press = async |button: &Value| {
        let ticket = button["ticket"].as_str().unwrap();
        let ticket: String = ticket.bytes().map(|byte| format!("%{byte:02X}")).collect();
        client.runs(&format!("{target}&ticket={ticket}"), "", &[]).await
    };

    client.runs(&target, "tool roll", &[("dice", "2d1")]).await;
    world.model().will_say("A walrus.");
    client
        .post("/api/say", &target, json!({"text": "Who?", "persona": room["main_persona"]}))
        .await;
    let shown = messages().await;
    assert!(shown[0]["kind"] == "notice" && shown[0]["text"].as_str().unwrap().ends_with("**2**"));
    world.model().will_say("A heron.");
    press(&shown[2]["buttons"][0]).await;
    let shown = messages().await;
    assert_eq!([&shown[2]["text"], &shown[2]["buttons"][1]["label"]], ["A heron.", "2/2"]);
    press(&shown[2]["buttons"][0]).await;
    assert_eq!(messages().await[2]["text"], "A walrus.");
}
