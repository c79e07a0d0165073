//! The memory view: what it shows, what it keeps back, and what its commands change.

use reqwest::{Method, StatusCode};
use serde_json::{Value, json};
use tabane_testkit::world::World;

use crate::chromium::{Chromium, ENTER};
use crate::client::{Client, outcome, playground, real};

fn items<'a>(view: &'a Value, list: &str) -> &'a [Value] {
    view[list]["items"].as_array().unwrap()
}

fn texts<'a>(view: &'a Value, list: &str) -> Vec<&'a str> {
    items(view, list).iter().map(|it| it["text"].as_str().unwrap()).collect()
}

/// The view with someone chosen from its list of people.
async fn about(client: &Client, target: &str, name: &str) -> Value {
    let view = client.get("/api/memory", target).await;
    let person = items(&view, "people").iter().find(|it| it["name"] == name);
    let id = person.unwrap_or_else(|| panic!("{view}"))["id"].as_str().unwrap();
    client.get("/api/memory", &format!("{target}&about={id}")).await
}

/// Runs an entry's command as the page does.
async fn act(client: &Client, target: &str, action: &Value, typed: &[(&str, &str)]) {
    let mut target = action["server"].as_str().map_or(target.into(), |id| format!("server={id}"));
    target.extend(action["person"].as_str().map(|name| format!("&person={name}")));
    let given = action["values"].as_object().unwrap().iter();
    let given = given.map(|(name, value)| (name.as_str(), value.as_str().unwrap()));
    let values: Vec<_> = given.chain(typed.iter().copied()).collect();
    let reply = client.runs(&target, action["path"].as_str().unwrap(), &values).await;
    assert_eq!(reply["kind"], "answer", "{reply}");
}

async fn edit(client: &Client, target: &str, entry: &Value, text: &str) {
    let option = entry["edit"]["option"].as_str().unwrap();
    act(client, target, &entry["edit"]["action"], &[(option, text)]).await;
}

async fn noted_world() -> World {
    let world = World::with_notes().await;
    let (aoi, ren) = (world.member("Aoi"), world.member("Ren"));
    ren.says("@bot hello").await;
    aoi.says("lasting! allergic to shrimp").await;
    aoi.says("open! owes fifty gold").await;
    ren.says("fact! Aoi has a boat; about Aoi").await;
    world.update_notes(world.general()).await;
    world
}

#[tokio::test]
async fn the_story_and_a_persons_notes_come_with_their_messages_and_can_be_corrected() {
    let world = noted_world().await;
    world.member("Aoi").runs("/memory personal add text:Likes plums").await;
    world.manager().runs("/persona secret add text:The cook did it").await;
    let (client, target) = (Client::of(&world).await, real(world.general()));

    let general = client.get("/api/memory", &target).await;
    assert_eq!(
        (texts(&general, "memories"), texts(&general, "secrets")),
        (vec![], vec!["The cook did it"])
    );
    let view = about(&client, &target, "Aoi").await;
    assert_eq!(texts(&view, "threads"), ["AOI: OWES FIFTY GOLD"]);
    let [lasting, hearsay, _] = items(&view, "notes") else { panic!("{view}") };
    assert_eq!(
        (&lasting["hearsay"], &hearsay["hearsay"]),
        (&Value::Null, &json!("hearsay from Ren"))
    );
    let source = format!("{target}&note={}", lasting["source"]["id"].as_str().unwrap());
    let quotes = client.get("/api/sources", &source).await["quotes"].clone();
    assert_eq!(quotes[0]["text"], "lasting! allergic to shrimp");
    let memory = &items(&view, "memories")[0];
    assert!(memory["edit"].is_null() && memory["remove"].is_null());
    assert!(memory["limitation"].as_str().unwrap().starts_with("Only Aoi can"));

    edit(&client, &target, lasting, "Aoi is allergic to crab").await;
    edit(&client, &target, &items(&view, "chapters")[0], "They spoke of crab.").await;
    act(&client, &target, &items(&view, "threads")[0]["remove"], &[]).await;
    let found = about(&client, &format!("{target}&search=crab"), "Aoi").await;
    assert_eq!(texts(&found, "notes"), ["Aoi is allergic to crab"]);
    assert_eq!(texts(&found, "chapters"), ["They spoke of crab."]);
    assert_eq!(about(&client, &target, "Aoi").await["threads"]["total"], 0);
}

#[tokio::test]
async fn nothing_is_shown_of_a_private_channel_a_dm_or_a_hidden_person() {
    let world = noted_world().await;
    let (staff, ren) = (world.town.private_channel("staff"), world.member("Ren"));
    world.manager().visiting(staff).runs("/memory server add text:Marzipan only_here:true").await;
    ren.visiting(staff).says("@bot hello").await;
    ren.visiting(staff).says("lasting! hoards marzipan").await;
    world.update_notes(staff).await;
    ren.in_dm().runs("/memory personal add text:Dreams of marzipan").await;
    ren.runs("/personal nickname name:Renny").await;
    world.member("Aoi").runs("/memory personal add text:Likes plums").await;
    let (client, target) = (Client::of(&world).await, real(world.general()));
    let is_refused = async |path: &str, query: String| {
        outcome(client.request(Method::GET, path, &query)).await.0
            == StatusCode::UNPROCESSABLE_ENTITY
    };
    let first_note =
        |view: &Value| items(view, "notes")[0]["source"]["id"].as_str().unwrap().to_owned();

    let private = about(&client, &real(staff), "Ren").await;
    assert_eq!(texts(&private, "notes")[0], "REN: HOARDS MARZIPAN");
    assert!(is_refused("/api/sources", format!("{target}&note={}", first_note(&private))).await);
    assert!(is_refused("/api/memory", real(ren.in_dm().at)).await);
    for view in [about(&client, &target, "Ren").await, client.get("/api/memory", &target).await] {
        assert!(!view.to_string().to_lowercase().contains("marzipan"), "{view}");
    }

    let aoi = about(&client, &target, "Aoi").await;
    world.member("Aoi").runs("/personal privacy hidden:true").await;
    let query = format!("{target}&about={}", aoi["about"]["id"].as_str().unwrap());
    for query in [format!("{query}&search=aoi"), query] {
        let view = client.get("/api/memory", &query).await.to_string().to_lowercase();
        assert!(["aoi", "plums", "shrimp", "boat"].iter().all(|it| !view.contains(it)), "{view}");
    }
    assert!(is_refused("/api/sources", format!("{target}&note={}", first_note(&aoi))).await);
}

#[tokio::test]
async fn all_that_is_known_of_another_playground_person_can_be_edited_and_removed() {
    let world = World::new().await;
    world.manager().runs("/memory server add text:Movie night is Friday").await;
    let (client, target) = (Client::of(&world).await, playground(world.general()));
    let as_mio = format!("{target}&person=Mio");
    client.runs(&as_mio, "memory personal add", &[("text", "Likes plums")]).await;
    client.runs(&as_mio, "personal nickname", &[("name", "Mi"), ("aliases", "M")]).await;
    let character = [("name", "Vex"), ("channel", "general"), ("proxy", "true")];
    client.runs(&as_mio, "personal character set", &character).await;
    let entries = async || {
        let (mio, general) =
            (about(&client, &target, "Mio").await, client.get("/api/memory", &target).await);
        [mio["profile"].as_array().unwrap(), items(&mio, "memories"), items(&general, "memories")]
            .concat()
    };

    let before = entries().await;
    assert_eq!(before.len(), 5);
    for (entry, number) in before.iter().zip(0..) {
        edit(&client, &target, entry, &format!("Changed {number}")).await;
    }
    for ((entry, former), number) in entries().await.iter().zip(&before).zip(0..) {
        assert_eq!(entry["text"], format!("Changed {number}"));
        assert_eq!(entry["marks"], former["marks"]);
        act(&client, &target, &entry["remove"], &[]).await;
    }
    let view = client.get("/api/memory", &target).await;
    assert_eq!((&view["people"]["total"], &view["memories"]["total"]), (&json!(0), &json!(0)));
}

#[tokio::test]
async fn a_long_list_comes_in_pages() {
    let world = World::new().await;
    for number in 1..=23 {
        world.manager().runs(&format!("/memory server add text:Locker {number} is taken")).await;
    }
    let (client, target) = (Client::of(&world).await, real(world.general()));
    assert_eq!(items(&client.get("/api/memory", &target).await, "memories").len(), 20);
    let last = client.get("/api/memory", &format!("{target}&memories=99")).await;
    assert_eq!(texts(&last, "memories"), [3, 2, 1].map(|it| format!("Locker {it} is taken")));
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn an_owner_asks_why_with_a_draft_and_corrects_a_note_in_the_memory_view() {
    let world = noted_world().await;
    world.manager().runs("/persona secret add text:The cook did it").await;
    world.manager().runs("/persona lore add keys:belfry text:Bells ring at noon").await;
    world.manager().runs("/capabilities manage recall enabled:false").await;
    let (client, page) = (Client::of(&world).await, Chromium::start().await);
    let (link, at) = (format!("{}/?token={}", client.origin, client.token), world.general());
    page.open(&link).await;
    page.sees("#view-memory", "Memory").await;
    let choice = json!({"view": "channels", "home": at.server, "channel": at.channel});
    page.evaluate(&format!("localStorage.setItem('choice', JSON.stringify({choice}))")).await;
    page.open(&link).await;

    page.sees("#block-recall", "recall is off").await;
    page.types("#why", &format!("ring at noon{ENTER}")).await;
    page.sees("#verdict", "❌").await;
    page.types("#draft", "up in the belfry").await;
    page.sees("#block-lore", "Bells ring").await;
    assert_eq!(page.evaluate("document.querySelector('#verdict').innerText").await, "");
    page.click("#ask-why").await;
    page.sees("#verdict", "✅").await;

    page.click("#view-memory").await;
    page.click("#threads [id^=sources-]").await;
    page.sees("#threads .basis", "Aoi: open! owes fifty gold").await;
    assert_eq!(page.evaluate("document.body.innerText.includes('cook')").await, false);
    page.click("#threads [id^=edit-]").await;
    page.types("#threads textarea", " and a hat").await;
    page.click("#threads [id^=save-]").await;
    page.sees("#threads .entry > .text", "and a hat").await;
    page.click("#threads [id^=remove-]").await;
    page.click("#threads [id^=confirm-]").await;
    page.sees("#memory-outcome", "removed").await;

    page.click("#view-spending").await;
    page.sees("#spending .figure", "Unknown").await;
    page.sees("#spending .gauge", "does not bind").await;
    world.manager().runs("/server spending monthly:1 tokens").await;
    page.click("#view-memory").await;
    page.click("#view-spending").await;
    let used = client.get("/api/spending", "").await["by_server"][0]["counted"]["tokens"].clone();
    page.sees("#spending td .gauge", &format!("{used}00% of")).await;
    assert_eq!(page.complaints().await, json!([]));
    page.quit().await;
}
