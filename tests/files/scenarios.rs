//! Documents, pages and MCP tools as people meet them: through commands and in the prompt.

use axum::routing::get;
use serde_json::json;
use tabane_domain::{Locale, Upload};
use tabane_testkit::files::{SCAN, lines, pdf};
use tabane_testkit::world::{Actor, World};

use crate::mcp_server::HttpServer;

const QUESTION: &str = "where is the lighthouse key kept?";

fn file(name: &str, bytes: impl Into<bytes::Bytes>) -> [(&'static str, Upload); 1] {
    [("file", Upload::from_bytes(name, bytes))]
}

/// Adds `keys.txt`, which says where the key is.
async fn add(manager: &Actor<'_>, options: &str, place: &str) -> String {
    let file = file("keys.txt", format!("The lighthouse key is kept under the {place}."));
    manager.uploads(&format!("/memory document add {options}"), &file).await.text
}

#[tokio::test]
async fn a_pdf_is_cited_by_name_and_page_until_it_is_removed() {
    let world = World::new().await;
    let manager = world.manager();
    let key = lines(700, "The lighthouse key is kept under the blue pot.");
    let handbook = file("Handbook.pdf", pdf(&[lines(700, "Dogs are welcome."), SCAN.into(), key]));

    let answer = manager.uploads("/memory document add", &handbook).await.text;
    assert!(answer.contains("every channel") && answer.contains("1 of its 3 pages"), "{answer}");
    assert_eq!(manager.progress.lock().last().unwrap(), "Reading page 3 of 3…");

    world.restart().await;
    let prompt = world.member("Ren").asks(QUESTION).await;
    assert!(prompt.contains("[Handbook.pdf, p. 3]\n | The lighthouse key is kept"), "{prompt}");

    let view = manager.runs("/memory document view name:ＨＡＮＤＢＯＯＫ").await.file.unwrap();
    assert!(view.bytes.starts_with(b"--- p. 1\nDogs are welcome.\n\n--- p. 3\n"));
    let slip = manager.is_refused("/memory document remove name:Hanbook.pdf").await;
    assert!(slip.contains("Did you mean Handbook.pdf?"), "{slip}");
    manager.runs("/memory document remove name:handbook.pdf").await;
    assert!(!world.member("Ren").asks(QUESTION).await.contains("blue pot"));
}

#[tokio::test]
async fn the_same_name_replaces_but_a_bad_file_leaves_the_old_version() {
    let world = World::new().await;
    let manager = world.manager();
    add(&manager, "", "blue pot").await;
    assert!(add(&manager, "name:KEYS.txt", "red mat").await.starts_with("Replaced"));

    let scan = file("keys.txt", pdf(&[SCAN]));
    assert!(manager.is_refused_with("/memory document add", &scan).await.contains("OCR"));

    assert_eq!(manager.is_offered("/memory document view", "name").await, ["KEYS.txt"]);
    let prompt = world.member("Ren").asks(QUESTION).await;
    assert!(prompt.contains("red mat") && !prompt.contains("blue pot"), "{prompt}");
}

#[tokio::test]
async fn a_document_for_a_private_channel_is_unseen_elsewhere_even_once_replaced() {
    let world = World::new().await;
    let (outside, staff) = (world.manager(), world.town.private_channel("staff"));
    let inside = outside.visiting(staff);
    add(&inside, "only_here:true", "blue pot").await;
    assert!(add(&inside, "", "red mat").await.contains("#staff"));

    assert!(inside.asks(QUESTION).await.contains("red mat"));
    assert!(inside.runs("/memory document view").await.text.contains("keys.txt"));
    assert!(!outside.asks(QUESTION).await.contains("red mat"));
    assert!(!outside.runs("/memory document view").await.text.contains("keys"));
    assert!(outside.is_offered("/memory document remove", "name").await.is_empty());
    for line in ["/memory document view name:keys", "/memory document remove name:keys.tx"] {
        assert!(!outside.is_refused(line).await.contains("keys.txt"));
    }
    let namesake = file("keys.txt", "Other keys.");
    assert!(outside.is_refused_with("/memory document add", &namesake).await.contains("another"));

    add(&inside, "only_here:false", "red mat").await;
    assert!(outside.asks(QUESTION).await.contains("red mat"));
}

#[tokio::test]
async fn a_document_stays_with_its_persona_and_its_server() {
    let world = World::new().await;
    let manager = world.manager();
    manager.runs("/persona create name:Mio").await;
    add(&manager, "persona:mio", "blue pot").await;
    add(&manager.in_dm(), "", "red mat").await;

    let question = format!("message:{QUESTION}");
    let hers = manager.snapshot(&format!("persona:Mio {question}")).await;
    assert!(hers.contains("blue pot") && !hers.contains("red mat"), "{hers}");
    assert!(!manager.snapshot(&question).await.contains("blue pot"));
    world.member("Ren").is_refused("/memory document view").await;
}

#[tokio::test]
async fn a_japanese_file_in_shift_jis_answers_a_japanese_question() {
    let world = World::new().await;
    let mut manager = world.manager();
    manager.locale = Locale::Japanese;
    let text =
        "【鍵】\r\n灯台の鍵は青い植木鉢の下にあります。\r\n\r\n【犬】\r\n犬の散歩は自由です。";
    let guide = file("手引き.txt", encoding_rs::SHIFT_JIS.encode(text).0.into_owned());

    assert!(manager.uploads("/memory document add", &guide).await.text.contains("追加しました"));
    assert!(world.member("蓮").asks("灯台の鍵はどこ？").await.contains("青い植木鉢"));
}

#[tokio::test]
async fn a_long_file_reports_progress_and_can_be_viewed_whole() {
    let world = World::new().await;
    let manager = world.manager();
    let berths: String = (1..=600).map(|number| format!("# Berth {number}\nFree.\n")).collect();
    manager.uploads("/memory document add", &file("berths.md", berths)).await;

    assert!(manager.progress.lock().last().unwrap().contains("100%"));
    let view = manager.runs("/memory document view name:berths.md").await;
    assert!(view.text.contains("600 passages"), "{}", view.text);
    assert!(view.file.unwrap().bytes.ends_with(b"--- Berth 600\nFree.\n\n"));
}

#[tokio::test]
async fn a_model_reads_a_pdf_from_the_web() {
    let tides = axum::Router::new().route("/tides", get(pdf(&[lines(700, "High tide at noon.")])));
    let url = format!("http://{}/tides", crate::serve(tides).await);
    let world = World::with(|operator| operator.allowed_private = vec!["127.0.0.1".into()]).await;
    world.model().will_call("fetch_url", json!({ "url": url }));

    world.member("Ren").asks("when is high tide?").await;

    assert!(world.model().last_request().tool_results()[0].contains("High tide at noon."));
}

#[tokio::test]
async fn an_mcp_tool_joins_the_request_when_switched_on_and_its_failure_spares_the_turn() {
    let table = HttpServer::start().await.table();
    let world = World::with(move |it| it.mcp = crate::mcp::servers(&[("small", &table)])).await;
    let (manager, ren) = (world.manager(), world.member("Ren"));
    manager.runs("/config system-prompt set text:Hi.{{if tool:echo}} Echo works.{{/if}}").await;
    assert!(!ren.asks("hello").await.contains("Echo works."));

    manager.runs("/server mcp name:small enabled:true").await;
    world.model().will_call("echo", json!({ "word": "ahoy" }));
    world.model().will_call("fail", json!({}));
    world.model().will_say("Done.");
    assert!(ren.asks("try your tools").await.contains("Echo works."));

    let results = world.model().last_request().tool_results();
    assert!(results[0].contains("ahoy") && results[1].contains("cannot do that"), "{results:?}");
    assert_eq!(world.town.replies(world.general()).last().unwrap(), "Done.");
}
