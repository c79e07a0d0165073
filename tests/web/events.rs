//! What open pages are told of real channels.

use reqwest::Method;
use serde_json::{Value, json};
use tabane_domain::ChannelRef;
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::World;

use crate::client::{Client, playground, real};

struct Events(reqwest::Response, String);

impl Events {
    async fn of(client: &Client) -> Self {
        let mut events = Self(
            client.request(Method::GET, "/api/events", "").send().await.unwrap(),
            String::new(),
        );
        assert_eq!(events.next().await["kind"], "connected");
        events
    }

    async fn next(&mut self) -> Value {
        while !self.1.contains("\n\n") {
            self.1 += std::str::from_utf8(&self.0.chunk().await.unwrap().unwrap()).unwrap();
        }
        let event: String = self.1.drain(..self.1.find("\n\n").unwrap() + 2).collect();
        serde_json::from_str(event.strip_prefix("data: ").unwrap()).unwrap()
    }
}

#[tokio::test]
async fn a_page_hears_which_real_channel_has_changed_and_nothing_of_a_dm() {
    let world = World::new().await;
    let client = Client::of(&world).await;
    let mut events = Events::of(&client).await;
    world.member("Ren").in_dm().says("my secret is marzipan").await;
    world.member("Ren").says("The picnic is on Sunday").await;
    let mut event = events.next().await;
    while event["kind"] == "alive" {
        event = events.next().await;
    }
    assert_eq!(event, json!({"kind": "changed", "channels": [world.general().channel]}));
}

#[tokio::test]
async fn a_page_reads_again_when_someone_hides_anywhere() {
    let world = World::new().await;
    let client = Client::of(&world).await;
    let mut events = Events::of(&client).await;
    world.member("Ren").in_dm().runs("/personal privacy hidden:true").await;
    let mut event = events.next().await;
    if event["kind"] == "alive" {
        event = events.next().await;
    }
    assert_eq!(event, json!({"kind": "changed"}));
}

#[tokio::test]
async fn each_message_edit_deletion_and_step_of_a_turn_is_a_change_and_looking_is_none() {
    let world = World::new().await;
    let (ren, at, client) = (world.member("Ren"), world.general(), Client::of(&world).await);
    ren.says("Tabane, hello").await;
    let mut changes = world.engine().channels().watch();
    let mut has_changed =
        || std::iter::from_fn(|| changes.try_recv().ok()).last() == Some(Some(at));

    let id = ren.says("The picnic is on Sunday").await;
    assert!(has_changed());
    ren.edits(id, "The picnic is on Monday").await;
    assert!(has_changed());
    world.delete(at, id).await;
    assert!(has_changed());
    client.next(&real(at), "a draft").await;
    assert!(!has_changed());

    let (thinking, answering) = (Gate::new(), Gate::new());
    world
        .model()
        .will(Script::call("search_history", json!({"query": "picnic"})).held_by(&thinking));
    world.model().will(Script::say("On Monday.").held_by(&answering));
    let watching = async {
        world.model().requests_reach(2).await;
        assert!(has_changed());
        thinking.release();
        world.model().requests_reach(3).await;
        assert!(has_changed());
        answering.release();
    };
    tokio::join!(ren.says("Tabane, when is the picnic?"), watching);
    assert!(has_changed());
}

#[tokio::test]
async fn a_server_where_nobody_has_used_the_bot_is_listed_and_opens() {
    let world = World::new().await;
    let (client, unused) = (Client::of(&world).await, world.town.another_server("Quiet Bay"));
    let room = client.get("/api/room", "server=-1").await;
    let listed = json!({"id": unused.server, "name": "Quiet Bay"});
    assert!(room["servers"].as_array().unwrap().contains(&listed), "{room}");
    let opens = async |at: ChannelRef, target: fn(ChannelRef) -> String| {
        client.get("/api/room", &target(at)).await["channel"]["name"].clone()
    };
    assert_eq!(opens(unused, real).await, "lobby");
    assert_eq!(opens(world.town.another_server("Far Cape"), playground).await, "general");
}
