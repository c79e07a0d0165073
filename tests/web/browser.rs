//! The built program's page, in Chromium.

use serde_json::json;
use tabane_testkit::binary::{Running, Tabane};
use tabane_testkit::provider::{Dialect, Gate, MODEL, MockProvider, Script};
use tabane_testkit::services::MockService;
use tabane_testkit::world::World;

use crate::chromium::{Chromium, ENTER};
use crate::client::Client;

const NAME: &str = "<img src=x onerror=alert(1)>";

pub fn installed(provider: &MockProvider) -> Tabane {
    Tabane::new()
        .with("TABANE_PROVIDER", provider.provider_name())
        .with("TABANE_MODEL", MODEL)
        .with("TABANE_MODEL_URL", provider.url())
        .with("TABANE_API_KEY", provider.api_key())
        .with("TABANE_WEB_ADDRESS", "127.0.0.1:0")
}

pub async fn link(running: &Running) -> String {
    let rest = running.wait_for("http://127.0.0.1:").await;
    format!("http://127.0.0.1:{}", rest.split([' ', '"']).next().unwrap())
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn an_owner_imports_a_card_chats_adds_a_memory_asks_why_and_downloads_the_request() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&provider);
    let card =
        json!({"spec": "chara_card_v2", "data": {"name": NAME, "description": "Keeps bees."}});
    let card = tabane.write("card.json", card.to_string());
    let running = tabane.start(&["web"]);
    let page = Chromium::start().await;
    page.open(&link(&running).await).await;

    page.types("#import-file", card.to_str().unwrap()).await;
    page.click("#run").await;
    page.sees("dialog .answer", "onerror=alert(1)").await;
    page.click("#done").await;
    page.sees("#log", NAME).await;

    let gate = Gate::new();
    let opening = "The bees are <b>well</b>, and the hive is humming. ";
    provider.will(Script::say(opening).pause(&gate).and_say("Thank you."));
    page.types("#draft", "How are the bees?").await;
    page.sees("#block-history", "How are the bees?").await;
    let composing =
        "new KeyboardEvent('keydown', {key: 'Enter', isComposing: true, cancelable: true})";
    let is_left_to_the_ime = format!("document.querySelector('#draft').dispatchEvent({composing})");
    assert_eq!(page.evaluate(&is_left_to_the_ime).await, true);
    assert!(provider.requests().is_empty());
    page.types("#draft", ENTER).await;
    page.sees(".message.persona", "The bees are <b>well</b>").await;
    gate.release();
    page.sees(".message.persona", "Thank you.").await;
    page.sees(".message.persona b", NAME).await;

    page.click("#block-server_memories summary").await;
    page.click("#server_memories-memory-server-add").await;
    page.types("#field-text", "The honey fair is in June").await;
    page.click("#run").await;
    page.click("#done").await;
    page.sees("#block-server_memories .piece", "The honey fair is in June").await;

    page.types("#why", &format!("honey fair{ENTER}")).await;
    page.sees("#verdict", "server_memories").await;

    page.click(".message.persona .link").await;
    page.click("#tab-request").await;
    page.sees("#panel", "what the model received").await;
    page.click("#download-request").await;
    assert_eq!(page.downloaded("request.json").await, provider.only_request().raw);
    assert!(provider.only_request().contains("Keeps bees."));

    page.click("#view-spending").await;
    page.sees("#spending", MODEL).await;
    assert_eq!(page.evaluate("document.querySelectorAll('img[src=x]').length").await, 0);
    assert_eq!(page.complaints().await, json!([]));
    page.quit().await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn an_owner_opens_the_messages_behind_a_note_and_corrects_it_and_the_story() {
    let world = World::with_notes().await;
    let (aoi, at) = (world.member("Aoi"), world.general());
    world.manager().runs("/config prompt-layout layout:classic").await;
    aoi.says(&format!("open! owes {NAME} *fifty* gold")).await;
    aoi.says("@bot hello").await;
    world.update_notes(at).await;
    let (client, page) = (Client::of(&world).await, Chromium::start().await);
    let link = format!("{}/?token={}", client.origin, client.token);
    page.open(&link).await;
    page.sees("#view-channels", "Real channels").await;
    let choice = json!({"view": "channels", "home": at.server, "channel": at.channel});
    page.evaluate(&format!("localStorage.setItem('choice', JSON.stringify({choice}))")).await;
    page.open(&link).await;

    page.click("#block-story-summary").await;
    page.click("#basis-note-1-summary").await;
    page.sees("#basis-note-1", &format!("#general Aoi: open! owes {NAME}")).await;
    page.click("#basis-chapter-1-summary").await;
    page.sees("#basis-chapter-1", "hello").await;
    page.types("#why", &format!("gold{ENTER}")).await;
    page.sees("#verdict", "*FIFTY* GOLD").await;

    page.click("#block-story [id^=memory-notes-edit]").await;
    page.types("#field-text", " and a hat").await;
    page.click("#run").await;
    page.click("#done").await;
    page.sees("#block-story", "and a hat").await;

    page.click("#story-memory-story-edit").await;
    page.sees("#field-text", "TOLD OF").await;
    aoi.says("fact! paid up").await;
    world.update_notes(at).await;
    page.types("#field-text", " at dusk").await;
    page.click("#run").await;
    page.sees("dialog .answer", "Chapter 1 is saved").await;
    page.click("#done").await;

    page.click("#commands").await;
    page.types("#palette", &format!("tool catch-up{ENTER}")).await;
    page.click("#run").await;
    page.sees("dialog .answer", "What you missed here since").await;
    let answer = page.evaluate("document.querySelector('dialog .answer').innerText").await;
    assert!(!answer.to_string().contains("<t:"), "{answer}");
    assert_eq!(page.evaluate("document.querySelectorAll('img[src=x]').length").await, 0);
    assert_eq!(page.complaints().await, json!([]));
    page.quit().await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_half_typed_edit_outlives_a_lost_connection_and_a_restart() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&provider);
    let running = tabane.start(&["web"]);
    let (page, first) = (Chromium::start().await, link(&running).await);
    let open_the_form = async || {
        page.click("#commands").await;
        page.types("#palette", &format!("persona prompt set{ENTER}")).await;
    };
    page.open(&first).await;
    page.types("#draft", "an unsent message").await;
    open_the_form().await;
    page.types("#field-text", "Speaks in riddles").await;

    running.kill().await;
    page.sees("#trouble", "connection to tabane is lost").await;
    page.click("#run").await;
    page.sees("dialog .failed", "did not answer").await;

    let address = first.split('/').nth(2).unwrap();
    let tabane = tabane.with("TABANE_WEB_ADDRESS", address);
    let running = tabane.start(&["web"]);
    page.sees("#trouble", "has been restarted").await;
    page.open(&link(&running).await).await;
    page.sees("#draft", "an unsent message").await;
    open_the_form().await;
    page.sees("#field-text", "Speaks in riddles").await;
    page.quit().await;
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn files_go_both_ways_in_the_playground() {
    let (provider, painter) =
        (MockProvider::start(Dialect::Chat).await, MockService::start("automatic1111").await);
    let tabane = installed(&provider)
        .with("TABANE_IMAGE_PROVIDER", "automatic1111")
        .with("TABANE_IMAGE_URL", painter.config().url.unwrap());
    let notes = tabane.write("notes.txt", "The heron is grey.");
    let running = tabane.start(&["web"]);
    let page = Chromium::start().await;
    page.open(&link(&running).await).await;

    provider.will_call("generate_image", json!({"prompt": "a grey heron"}));
    provider.will_say("Here it is.");
    page.types("#files", notes.to_str().unwrap()).await;
    page.types("#draft", &format!("Draw this{ENTER}")).await;
    page.sees(".message.person a.attachment", "notes.txt").await;
    page.click("img.attachment").await;
    assert!(provider.requests()[0].contains("The heron is grey."));
    let is_shown = "document.querySelector('img.attachment').decode().then(() => true)";
    assert_eq!(page.evaluate(is_shown).await, true);
    assert_eq!(page.complaints().await, json!([]));
    page.quit().await;
}
