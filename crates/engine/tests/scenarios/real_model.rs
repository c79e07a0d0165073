//! Whole turns with a real `llama-server`, which `.ci/llama-server` starts.

use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tabane_testkit::world::World;

type Stream = ([(&'static str, &'static str); 1], String);

/// Serves `change` in front of `llama-server`, and gives its address.
async fn relay(change: MethodRouter) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let relay = Router::new().route("/v1/chat/completions", change);
    tokio::spawn(axum::serve(listener, relay).into_future());
    url
}

/// So small a model must be made to call the tool, and then to speak. The words are its own.
async fn force_the_call(Json(mut request): Json<Value>) -> Stream {
    let has_called = request["messages"].as_array().unwrap().iter().any(|it| it["role"] == "tool");
    let mut tool = request["tools"][0].take();
    request.as_object_mut().unwrap().retain(|field, _| !field.starts_with("tool"));
    let mut said = "Say hello.";
    if !has_called {
        said = "Call create_long_term_memory with the text: our mascot is a heron.";
        let properties = tool["function"]["parameters"]["properties"].as_object_mut().unwrap();
        properties.remove("about");
        // Or it never ends the sentence.
        properties["text"]["maxLength"] = json!(22);
        (request["tools"], request["tool_choice"]) = (json!([tool]), json!("required"));
    }
    (request["messages"], request["temperature"]) =
        (json!([{"role": "user", "content": said}]), json!(0));
    relayed(request).await
}

async fn relayed(request: Value) -> Stream {
    let url = std::env::var("TABANE_TEST_LLAMA_URL").expect("TABANE_TEST_LLAMA_URL");
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let answer =
        client.post(format!("{url}/chat/completions")).json(&request).send().await.unwrap();
    ([("content-type", "text/event-stream")], answer.text().await.unwrap())
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn a_memory_that_a_real_model_saves_is_there_after_a_refresh_and_a_restart() {
    let url = relay(post(force_the_call)).await;
    let world = World::with(move |it| {
        (it.model.url, it.model.reply_tokens, it.model.timeout_seconds) =
            (Some(url.clone()), Some(120), Some(600.0));
    })
    .await;

    let manager = world.manager();
    manager.says("@bot Remember this fact: our mascot is a heron.").await;
    let memories = world.engine().context(manager.at).await.unwrap().records.state.memories.clone();
    let saved = memories.first().unwrap_or_else(|| panic!("{:?}", world.town.posts(manager.at)));
    manager.runs("/tool refresh").await;
    world.restart().await;
    let snapshot = manager.snapshot("").await;
    assert!(snapshot.contains(&format!("[1] {} (from Morgan)", saved.text)), "{snapshot}");
    assert!(!snapshot.contains("Morgan: "));
}

/// So small a model never ends a text or a list unless its grammar does. All else is as we sent it.
async fn bound_the_answer(Json(mut request): Json<Value>) -> Stream {
    let answer = &mut request["response_format"]["json_schema"]["schema"]["properties"];
    (answer["chapter"]["maxLength"], answer["notes"]["maxItems"]) = (json!(40), json!(2));
    answer["notes"]["minItems"] = json!(2);
    let note = &mut answer["notes"]["items"]["properties"];
    (note["text"]["maxLength"], note["about"]["maxLength"]) = (json!(30), json!(8));
    (note["sources"]["maxItems"], note["cues"]["maxItems"]) = (json!(2), json!(0));
    request["temperature"] = json!(0);
    relayed(request).await
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn a_small_real_model_gets_through_a_batch_and_only_what_is_valid_is_kept() {
    let url = relay(post(bound_the_answer)).await;
    let world = World::with(move |it| {
        (it.model.url, it.model.timeout_seconds) = (Some(url.clone()), Some(600.0));
    })
    .await;
    let aoi = world.member("Aoi");
    let said = ["I am allergic to shrimp.", "I moved to Kobe in May.", "I will bring the tent."];
    let age = jiff::SignedDuration::from_hours(1);
    let ids = said.map(|text| world.town.seed(aoi.at, &aoi.account, text, age));
    world.manager().runs("/memory history import").await;
    println!("{:?}", world.manager().tries("/memory notes update", &[]).await);

    // The chapter is the model's own, whether or not any of its notes was valid.
    assert_eq!(world.database.number("SELECT COUNT(text) FROM chapters").await, 1);
    for note in world.engine().store().notes_of_person(aoi.account.id).await.unwrap() {
        assert!(note.citations().all(|it| ids.contains(&it.message)) && note.replaces.is_none());
    }
}
