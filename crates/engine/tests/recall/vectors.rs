//! With an embedding model, meaning finds what words cannot; without it, words still do.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::{Json, Router, routing};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabane_llm::Embedder;
use tabane_testkit::world::World;

use crate::turns::bury;

const FACT: &str = "I keep an axolotl";
const BY_MEANING: &str = "who owns an amphibian?";

#[derive(Default)]
struct Service {
    model: &'static str,
    is_down: bool,
    embedded: Vec<String>,
}

/// Knows that an axolotl is an amphibian, and refuses any text with "poison" in it.
fn answer(service: &mut Service, request: &Value) -> Result<Json<Value>, StatusCode> {
    let texts: Vec<String> = serde_json::from_value(request["input"].clone()).unwrap();
    if service.is_down || texts.iter().any(|text| text.contains("poison")) {
        return Err(StatusCode::BAD_REQUEST);
    }
    let entry = |(index, text): (usize, &String)| {
        let is_amphibian = text.contains("axolotl") || text.contains("amphibian");
        json!({"index": index, "embedding": if is_amphibian { [1.0, 0.0] } else { [0.0, 1.0] }})
    };
    let data: Value = texts.iter().enumerate().map(entry).collect();
    service.embedded.extend(texts);
    Ok(Json(json!({"data": data})))
}

async fn world_with_vectors() -> (World, Arc<Mutex<Service>>) {
    let service = Arc::new(Mutex::new(Service { model: "first", ..Service::default() }));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let (served, chosen) = (service.clone(), service.clone());
    let embed =
        move |Json(request): Json<Value>| async move { answer(&mut served.lock(), &request) };
    let router = Router::new().route("/v1/embeddings", routing::post(embed));
    tokio::spawn(async { axum::serve(listener, router).await });
    let world = World::with(move |operator| {
        let embedder =
            Embedder::new(chosen.lock().model, Some(url.clone()), None, &operator.model, "".into());
        operator.embedder = Some(embedder.unwrap());
    });
    (world.await, service)
}

#[tokio::test]
async fn vectors_are_made_in_the_background_once_and_again_for_another_model() {
    let (world, service) = world_with_vectors().await;
    let times_embedded = || service.lock().embedded.iter().filter(|it| it.contains(FACT)).count();
    bury(&world, world.town.channel("porch"), FACT, 30).await;
    world.until(async || times_embedded() == 1).await;
    world.engine().retrieval().embed_all().await.unwrap();
    for (model, times) in [("first", 1), ("second", 2)] {
        service.lock().model = model;
        world.restart().await;
        world.engine().retrieval().embed_all().await.unwrap();
        assert_eq!(times_embedded(), times);
        assert!(world.member("Aoi").asks(BY_MEANING).await.contains(FACT));
    }
}

#[tokio::test]
async fn a_failing_model_leaves_search_by_words_and_indexing_resumes_after_it() {
    let (world, service) = world_with_vectors().await;
    world.engine().retrieval().embed_all().await.unwrap();
    service.lock().is_down = true;
    bury(&world, world.town.channel("porch"), FACT, 30).await;
    assert!(world.engine().retrieval().embed_all().await.is_err());
    let aoi = world.member("Aoi");
    assert!(!aoi.asks(BY_MEANING).await.contains(FACT));
    assert!(aoi.asks("who has an axolotl?").await.contains(FACT));

    service.lock().is_down = false;
    world.restart().await;
    world.engine().retrieval().embed_all().await.unwrap();
    assert!(aoi.asks(BY_MEANING).await.contains(FACT));
}

#[tokio::test]
async fn a_text_that_the_model_refuses_holds_up_no_other() {
    let (world, _) = world_with_vectors().await;
    bury(&world, world.town.channel("porch"), FACT, 30).await;
    bury(&world, world.town.channel("shed"), "the poison ivy is back", 30).await;
    world.engine().retrieval().embed_all().await.unwrap();
    assert!(world.member("Aoi").asks(BY_MEANING).await.contains(FACT));
    assert!(world.member("Aoi").asks("any news of the ivy?").await.contains("poison ivy"));
}
