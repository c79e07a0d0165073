//! Outside services in `setup`, `doctor` and the settings.

use std::fs;

use tabane_testkit::binary::Tabane;
use tabane_testkit::provider::API_KEY;
use tabane_testkit::services::{MockService, SERVICE_KEY};

use crate::{assert_holds, with_discord, with_model};

fn saved(tabane: &Tabane) -> String {
    fs::read_to_string(tabane.data().join("tabane.toml")).unwrap()
}

#[tokio::test]
async fn setup_tries_a_service_saves_it_and_switches_it_off_again() {
    let (tabane, service) = (Tabane::new(), MockService::start("searxng").await);
    let answers = format!("starter\n\n\n2\n4\n{}/search?q=test\n\n", service.url);
    let output = tabane.run(&["setup"], answers).await.success();
    assert_holds(&output, &["Web search (not set up)", "counts as free", "(now: searxng)"]);
    assert_holds(&saved(&tabane), &["search_provider = \"searxng\""]);
    assert_eq!(service.last_request().fields["q"], "Discord");

    tabane.run(&["setup"], "\n\n\n2\n5\n").await.success();
    assert!(!saved(&tabane).contains("searxng"));
}

#[tokio::test]
async fn setup_offers_the_chat_providers_pictures_with_its_key() {
    let (tabane, (_, model)) = (Tabane::new(), with_model().await);
    let settings = format!(
        "provider = 'openai'\nurl = '{}'\nmodel = 'mock-model'\napi_key = '{API_KEY}'\n",
        model.url()
    );
    tabane.write(tabane.data().join("tabane.toml"), settings);
    let output = tabane.run(&["setup"], "\n".repeat(8) + "3\n2\n\n").await.success();
    assert_holds(&output, &["OpenAI, with the chat model's key", "cautious $0.20 a picture"]);
    assert_holds(&saved(&tabane), &["image_provider = \"openai\"", "image_url"]);
    assert_eq!(saved(&tabane).matches(API_KEY).count(), 1);
}

#[tokio::test]
async fn doctor_checks_each_service_and_names_the_setting_at_fault() {
    for provider in ["openai", "gemini", "openrouter", "automatic1111"] {
        let (search, image) =
            (MockService::start("tavily").await, MockService::start(provider).await);
        let (tabane, _model, _discord) = with_discord().await;
        let tabane = tabane
            .with("TABANE_SEARCH_PROVIDER", "Ｔａｖｉｌｙ ")
            .with("TABANE_SEARCH_URL", &search.url)
            .with("TABANE_SEARCH_API_KEY", "wrong-key")
            .with("TABANE_IMAGE_PROVIDER", provider)
            .with("TABANE_IMAGE_URL", &image.url)
            .with("TABANE_IMAGE_API_KEY", SERVICE_KEY)
            .with("TABANE_IMAGE_PRICE", "0.04");
        let output = tabane.run(&["doctor"], "").await.failure();
        assert_holds(&output, &["check TABANE_SEARCH_API_KEY", "counts as $0.04 a picture"]);
        assert!(!output.contains("wrong-key"), "{output}");
    }
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused_at_the_start() {
    for (name, value, remedy) in [
        ("TABANE_SEARCH_PROVIDER", "bing", "one of: brave, tavily, searxng"),
        ("TABANE_SEARCH_API_KEY", "whose", "TABANE_SEARCH_PROVIDER must be"),
        ("TABANE_SEARCH_PROVIDER", "brave", "TABANE_SEARCH_API_KEY"),
        ("TABANE_SEARCH_URL", "ftp://localhost", "not a web address"),
        ("TABANE_IMAGE_PROVIDER", "custom", "Set TABANE_IMAGE_URL"),
    ] {
        let (tabane, _model) = with_model().await;
        assert_holds(&tabane.with(name, value).run(&["chat"], "").await.failure(), &[remedy]);
    }
}

#[tokio::test]
async fn a_saved_key_does_not_follow_to_another_provider() {
    let ((tabane, _model, _discord), service) =
        (with_discord().await, MockService::start("searxng").await);
    let settings = "search_provider = 'brave'\nsearch_api_key = 'for-brave'\n";
    tabane.write(tabane.data().join("tabane.toml"), settings);
    let tabane =
        tabane.with("TABANE_SEARCH_PROVIDER", "searxng").with("TABANE_SEARCH_URL", &service.url);
    tabane.run(&["doctor"], "").await.success();
    assert!(!service.last_request().headers.contains_key("authorization"));
}
