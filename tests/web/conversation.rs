//! The playground's conversation is what the store holds, before and after a restart.

use reqwest::{Method, StatusCode};
use serde_json::{Value, json};
use tabane_domain::{ChannelRef, Upload};
use tabane_testkit::provider::{Gate, Script};
use tabane_testkit::world::World;

use crate::client::{Client, outcome, playground};

struct Playground {
    world: World,
    client: Client,
    target: String,
}

impl Playground {
    async fn new() -> Self {
        let world = World::with_persona("Hina").await;
        let (client, target) = (Client::of(&world).await, playground(world.general()));
        Self { world, client, target }
    }

    async fn restart(&mut self) {
        self.world.restart().await;
        self.client = Client::of(&self.world).await;
    }

    async fn room(&self) -> Value {
        self.client.get("/api/room", &self.target).await
    }

    async fn lines(&self) -> Vec<Value> {
        let channel = serde_json::from_value(self.room().await["channel"]["id"].take()).unwrap();
        let server = self.world.general().server.playground();
        self.world.idle(ChannelRef { server, channel }).await;
        serde_json::from_value(self.room().await["messages"].take()).unwrap()
    }

    async fn kinds(&self) -> Vec<String> {
        self.lines().await.iter().map(|it| it["kind"].as_str().unwrap().to_owned()).collect()
    }

    async fn sends(&self, text: &str) {
        let persona = self.room().await["main_persona"].take();
        self.client.post("/api/say", &self.target, json!({"text": text, "persona": persona})).await;
    }

    async fn asks(&self, text: &str) -> Vec<Value> {
        self.sends(text).await;
        self.lines().await
    }

    /// Has the persona save a memory, which leaves a notice after its reply.
    async fn teaches(&self, fact: &str) -> Vec<Value> {
        self.world.model().will_call("create_long_term_memory", json!({"text": fact}));
        self.asks("Remember this").await
    }

    async fn runs(&self, path: &str, values: &[(&str, &str)]) -> Value {
        self.client.runs(&self.target, path, values).await
    }

    async fn presses(&self, button: &Value, values: &[(&str, &str)]) -> Value {
        let ticket = button["ticket"].as_str().unwrap();
        let ticket: String = ticket.bytes().map(|byte| format!("%{byte:02X}")).collect();
        self.client.runs(&format!("{}&ticket={ticket}", self.target), "", values).await
    }

    async fn stored_notices(&self) -> usize {
        let channel = serde_json::from_value(self.room().await["channel"]["id"].take()).unwrap();
        let (engine, newest) = (self.world.engine(), tabane_domain::MessageId(i64::MAX));
        engine.store().notices_before(channel, newest, 100).await.unwrap().len()
    }
}

#[tokio::test]
async fn a_refresh_and_a_notice_outlast_a_restart_and_follow_the_language() {
    let mut page = Playground::new().await;
    page.teaches("Herons are grey").await;
    page.runs("tool refresh", &[]).await;
    let before = page.lines().await;
    assert_eq!(page.kinds().await, ["person", "persona", "notice", "refresh"]);

    page.restart().await;
    assert_eq!(page.lines().await, before);
    let japanese = page.client.get("/api/room", &format!("{}&lang=ja", page.target)).await;
    assert!(japanese["messages"][2]["text"].as_str().unwrap().contains("覚えました"));
    page.presses(&before[3]["undo"], &[]).await;
    assert_eq!(page.kinds().await, ["person", "persona", "notice"]);
    page.asks("And now?").await;
    let sent = page.world.model().last_request();
    assert!(sent.contains("Remember this") && !sent.contains("📝"));
}

#[tokio::test]
async fn a_failed_turns_notice_offers_a_retry_and_goes_with_it() {
    let page = Playground::new().await;
    page.world.model().will(Script::raw(400, "{}"));
    let lines = page.asks("Hello").await;
    assert_eq!(page.kinds().await, ["person", "notice"]);
    page.presses(&lines[1]["retry"], &[]).await;
    assert_eq!(page.kinds().await, ["person", "persona"]);
}

#[tokio::test]
async fn an_erase_takes_messages_and_notices_off_the_page_at_once() {
    let page = Playground::new().await;
    page.teaches("Herons are grey").await;
    assert_eq!(page.stored_notices().await, 1);
    let asked = page.runs("personal erase", &[]).await;
    page.presses(&asked["buttons"][0], &[]).await;
    assert_eq!((page.lines().await, page.stored_notices().await), (Vec::new(), 0));
}

#[tokio::test]
async fn a_hidden_persons_roll_is_shown_and_not_stored() {
    let page = Playground::new().await;
    page.runs("personal privacy", &[("hidden", "true")]).await;
    page.runs("tool roll", &[("dice", "1d6")]).await;
    assert_eq!((page.lines().await.len(), page.stored_notices().await), (1, 0));
}

#[tokio::test]
async fn notices_go_with_a_personal_memory_whether_or_not_they_are_stored() {
    for days in [0, 30] {
        let page = Playground::new().await;
        page.world.manager().runs(&format!("/server retention days:{days}")).await;
        page.runs("memory personal add", &[("text", "Likes herons")]).await;
        page.teaches("Herons are grey").await;
        assert_eq!(page.kinds().await, ["person", "persona", "notice"]);
        page.runs("memory personal remove", &[("id", "1")]).await;
        assert_eq!(page.kinds().await, ["person", "persona"]);
    }
}

#[tokio::test]
async fn with_no_retention_the_conversation_shows_and_no_notice_is_stored() {
    let page = Playground::new().await;
    page.teaches("Herons are grey").await;
    page.world.manager().runs("/server retention days:0").await;
    let (engine, server) = (page.world.engine(), page.world.general().server.playground());
    engine.store().apply_retention(server, engine.clock().now()).await.unwrap();
    page.world.model().will(Script::raw(400, "{}"));
    page.asks("Hello").await;
    assert_eq!(page.kinds().await, ["person", "persona", "person", "notice"]);
    assert_eq!(page.stored_notices().await, 0);
}

#[tokio::test]
async fn every_message_is_reached_page_by_page() {
    let page = Playground::new().await;
    for number in 0..130 {
        page.client.post("/api/say", &page.target, json!({"text": number.to_string()})).await;
    }
    let newest = page.lines().await;
    assert_eq!((newest.len(), &page.room().await["has_older"]), (100, &json!(true)));
    let before = format!("{}&before={}", page.target, newest[0]["id"].as_str().unwrap());
    let earlier = page.client.get("/api/earlier", &before).await;
    assert_eq!(earlier["has_older"], false);
    let all = earlier["messages"].as_array().unwrap().iter().chain(&newest);
    assert!(all.map(|it| it["text"].as_str().unwrap().parse::<u8>().unwrap()).eq(0..130));
}

#[tokio::test]
async fn a_replys_buttons_edit_continue_and_delete_it_with_its_notices() {
    let page = Playground::new().await;
    let reply = page.teaches("Herons are grey").await.remove(1);
    assert_eq!(page.presses(&reply["edit"], &[]).await["fields"][0]["current"], reply["text"]);
    page.presses(&reply["edit"], &[("text", "Noted.")]).await;
    assert_eq!(page.lines().await[1]["text"], "Noted.");
    page.presses(&reply["buttons"][1], &[]).await;
    assert_eq!(page.kinds().await, ["person", "persona", "notice", "persona"]);
    page.presses(&reply["delete"], &[]).await;
    assert_eq!(page.kinds().await, ["person", "persona"]);
}

#[tokio::test]
async fn a_reply_is_stored_as_unfinished_until_its_end() {
    let (mut page, gate) = (Playground::new().await, Gate::new());
    let opening = "The tide was out, and the boats lay on the sand. ";
    page.world.model().will(Script::say(opening).pause(&gate).and_say("Then it turned."));
    page.sends("Tell me").await;
    page.world.until(async || page.room().await["messages"][1]["unfinished"] == "writing").await;
    page.restart().await;
    let reply = page.lines().await.remove(1);
    assert_eq!(reply["unfinished"], "broken");
    page.presses(&reply["buttons"][0], &[]).await;
    assert_eq!(page.lines().await[1]["unfinished"], Value::Null);

    // Nothing follows the pause, so only the mark changes at the end.
    let gate = Gate::new();
    page.world.model().will(Script::say(opening).pause(&gate));
    page.sends("Again").await;
    page.world.until(async || page.room().await["messages"][3]["unfinished"] == "writing").await;
    gate.release();
    assert_eq!(page.lines().await[3]["unfinished"], Value::Null);
}

#[tokio::test]
async fn a_channel_that_is_off_and_a_blocked_speaker_are_told() {
    let page = Playground::new().await;
    page.asks("Hello").await;
    assert_eq!(page.room().await["personas"][0]["blocks_person"], false);
    page.runs("server user-blacklist add", &[("user", "Guest")]).await;
    assert_eq!(page.room().await["personas"][0]["blocks_person"], true);

    page.runs("server channel", &[("mode", "off")]).await;
    let room = page.room().await;
    assert_eq!([&room["is_off"], &room["messages"]], [&json!(true), &json!([])]);
    let said = page.client.request(Method::POST, "/api/say", &page.target);
    assert!(outcome(said.json(&json!({"text": "Hello?"}))).await.1.contains("switched off"));
}

#[tokio::test]
async fn a_blank_name_is_refused_and_an_underscore_makes_another_person() {
    let mut page = Playground::new().await;
    for blank in ["person=+", "person=%E3%80%80%E2%80%8B", "channel=%23+"] {
        let room =
            page.client.request(Method::GET, "/api/room", &format!("{}&{blank}", page.target));
        assert_eq!(outcome(room).await.0, StatusCode::UNPROCESSABLE_ENTITY, "{blank}");
    }
    let place = page.target.clone();
    for name in ["Ann_Lee", "Ann+Lee", "Ann_Lee"] {
        page.target = format!("{place}&person={name}");
        page.asks("Hello").await;
        page.restart().await;
    }
    assert_eq!(page.room().await["people"].as_array().unwrap().len(), 2);
    let sent = page.world.model().last_request();
    assert!(sent.contains("Ann_Lee: Hello") && sent.contains("Ann Lee: Hello"));
}

#[tokio::test]
async fn a_line_under_a_sprite_has_the_sprites_picture() {
    let page = Playground::new().await;
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(8, 8).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let picture = Upload::from_bytes("happy.png", png.into_inner());
    page.world.manager().uploads("/persona sprites add name:happy", &[("image", picture)]).await;
    page.world.model().will_say("Oh?\nHina (happy): Yay!");
    let lines = page.asks("Good news!").await;
    assert!(lines[1]["face"].is_null() && lines[2]["face"].is_string(), "{lines:?}");
}
