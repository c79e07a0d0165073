//! The built program's set-up routes, called as the page calls them.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use reqwest::StatusCode;
use reqwest::redirect::Policy;
use serde_json::{Value, json};
use tabane_testkit::binary::{Running, Tabane};
use tabane_testkit::discord::{Discord, TIMEOUT, TOKEN};
use tabane_testkit::openrouter::{GRANTED_KEY, LISTED_MODEL, MockOpenRouter};
use tabane_testkit::provider::{API_KEY, Dialect, MODEL, MockProvider};
use tabane_testkit::services::{MockService, SERVICE_KEY};

use crate::client::{http, outcome};

struct Page {
    running: Running,
    origin: String,
    token: String,
    /// Every answer so far.
    heard: Mutex<String>,
}

impl Page {
    async fn of(tabane: &Tabane, verb: &[&str]) -> Self {
        let running = tabane.launch(verb);
        let rest = running.wait_for("\nhttp://127.0.0.1:").await;
        let (port, token) = (rest.split('/').next().unwrap(), rest.rsplit('=').next().unwrap());
        let (origin, token) = (format!("http://127.0.0.1:{port}"), token.to_owned());
        Self { running, origin, token, heard: Mutex::default() }
    }

    fn link(&self, path: &str) -> String {
        format!("{}{path}?token={}", self.origin, self.token)
    }

    async fn get(&self, path: &str) -> (StatusCode, String) {
        let answer = outcome(http().get(self.link(path))).await;
        self.heard.lock().push_str(&answer.1);
        answer
    }

    async fn send(&self, request: Value) -> (StatusCode, String) {
        let answer = outcome(http().post(self.link("/api/setup")).json(&request)).await;
        self.heard.lock().push_str(&answer.1);
        answer
    }

    async fn ask(&self, request: Value) -> Value {
        let (status, text) = self.send(request).await;
        assert_eq!(status, StatusCode::OK, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    async fn saves(&self, answer: Value) -> String {
        let result = self.ask(json!({"save": {"answer": answer, "insists": false}})).await;
        assert_eq!(result["is_saved"], true, "{result}");
        result["notes"].to_string()
    }

    /// Why an answer is refused even when it is insisted on.
    async fn refusal(&self, answer: Value) -> String {
        let (status, text) = self.send(json!({"save": {"answer": answer, "insists": true}})).await;
        assert_eq!(status, StatusCode::UNPROCESSABLE_ENTITY, "{text}");
        text
    }

    async fn reaches(&self, phase: &str) -> Value {
        let start = Instant::now();
        loop {
            let status = self.ask(json!({"status": {}})).await;
            if status["phase"] == phase {
                return status;
            }
            assert!(start.elapsed() < TIMEOUT, "{status}\n{}", self.running.output());
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    }
}

fn installed(settings: &str) -> Tabane {
    let tabane = Tabane::new().with("TABANE_WEB_ADDRESS", 0);
    tabane.write(tabane.data().join("tabane.toml"), settings);
    tabane
}

fn settings_for(provider: &MockProvider) -> String {
    let url = provider.url();
    format!("provider = 'custom'\nurl = '{url}'\nmodel = '{MODEL}'\napi_key = '{API_KEY}'\n")
}

fn saved(tabane: &Tabane) -> String {
    std::fs::read_to_string(tabane.data().join("tabane.toml")).unwrap()
}

fn model(provider: &str, address: &str, key: &str, name: &str) -> Value {
    let connection = json!({"provider": provider, "address": address, "key": key});
    json!({"model": {"connection": connection, "model": name}})
}

fn pictures(offer: &str, address: &str, key: &str) -> Value {
    json!({"service": {"kind": "image", "offer": offer, "model": "m", "address": address, "key": key}})
}

#[tokio::test]
async fn no_answer_holds_a_saved_key() {
    let (provider, discord) = (MockProvider::start(Dialect::Chat).await, Discord::start().await);
    let search = MockService::start("brave").await;
    let hidden = ["in-password", "in-query", "in-the-path-0123456789", "in-header", "of-pictures"];
    let url = provider.url().replace("//", "//user:in-password@") + "/in-the-path-0123456789";
    let tabane = installed(&format!(
        "{}headers = {{ x-key = 'in-header' }}\ndiscord_token = '{TOKEN}'\ndiscord_api = '{}'\n\
         search_provider = 'brave'\nsearch_url = '{}'\nsearch_api_key = '{SERVICE_KEY}'\n\
         image_provider = 'custom'\nimage_url = '{url}?key=in-query'\nimage_api_key = 'of-pictures'\n",
        settings_for(&provider),
        discord.url,
        search.url,
    ));
    let page = Page::of(&tabane, &["web"]).await;
    let echo = json!({"error": {"message": format!("{API_KEY} with in-header may not")}});
    provider.serve("/v1/models", 403, echo);

    let settings = page.ask(json!({"settings": {}})).await;
    assert_eq!(settings["discord"]["has_token"], true);
    let same = model("custom", &provider.url(), "", MODEL);
    let connection = &same["model"]["connection"];
    for request in [
        json!({"status": {}}),
        json!({"models": {"connection": connection}}),
        json!({"price": same["model"]}),
        json!({"budget": {}}),
        json!({"checks": {}}),
        json!({"save": {"answer": same, "insists": false}}),
        json!({"save": {"answer": {"discord": {"token": ""}}, "insists": false}}),
        json!({"save": {"answer": pictures("unchanged", "", ""), "insists": false}}),
    ] {
        page.ask(request).await;
    }
    for path in ["/setup", "/api/setup", "/api/start"] {
        assert_eq!(page.get(path).await.0, StatusCode::OK);
    }

    let heard = page.heard.lock().clone();
    assert!(heard.contains("may not") && heard.contains("Discord accepts the token"), "{heard}");
    for secret in [API_KEY, TOKEN, SERVICE_KEY].iter().chain(&hidden) {
        assert!(!heard.contains(secret), "{secret} in {heard}");
    }
}

#[tokio::test]
async fn a_saved_key_does_not_follow_to_a_new_address() {
    let old = MockProvider::start(Dialect::Chat).await;
    // It takes the same key, and so would answer if that were sent.
    let new = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&format!(
        "{}embedding_model = 'e'\nembedding_api_key = 'of-embeddings'\n\
         image_provider = 'custom'\nimage_url = '{}'\nimage_api_key = 'of-pictures'\n",
        settings_for(&old),
        old.url(),
    ));
    let page = Page::of(&tabane, &["web"]).await;

    page.saves(model("custom", &old.url(), "", "another")).await;
    assert!(
        page.refusal(model("custom", &new.url(), "", MODEL)).await.contains("needs an API key")
    );
    assert_eq!(new.gets(), [""; 0]);

    page.saves(model("custom", &new.url(), API_KEY, MODEL)).await;
    assert!(!saved(&tabane).contains("of-embeddings"));
    let answer = pictures("openai-compatible", &new.url(), "");
    page.ask(json!({"save": {"answer": answer, "insists": true}})).await;
    assert!(!saved(&tabane).contains("of-pictures"));
}

#[tokio::test]
async fn a_new_key_does_not_go_to_an_old_address_that_the_form_has_replaced() {
    let (proxy, wanted) =
        (MockProvider::start(Dialect::Chat).await, MockProvider::start(Dialect::Chat).await);
    let tabane = installed(&format!("image_provider = 'openai'\nimage_url = '{}'\n", proxy.url()));
    let page = Page::of(&tabane, &["web"]).await;
    let answer = pictures("openai", &wanted.url(), API_KEY);
    page.ask(json!({"save": {"answer": answer, "insists": true}})).await;
    assert_eq!((proxy.gets().len(), wanted.gets().len()), (0, 1));
}

#[tokio::test]
async fn a_blank_budget_for_a_model_without_a_price_is_said_to_be_no_limit() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&settings_for(&provider));
    let page = Page::of(&tabane, &["web"]).await;
    assert!(page.saves(json!({"budget": {"amount": ""}})).await.contains("nothing limits"));
    assert!(!page.saves(json!({"budget": {"amount": "5m"}})).await.contains("nothing limits"));
}

#[tokio::test]
async fn what_the_environment_sets_is_shown_as_such_and_its_key_stays_at_its_address() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let before = settings_for(&provider);
    let tabane = installed(&before).with("TABANE_API_KEY", API_KEY).with("TABANE_LAYOUT", "cached");
    let page = Page::of(&tabane, &["web"]).await;

    let settings = page.ask(json!({"settings": {}})).await;
    let lock = settings["budget"]["layout_lock"].to_string();
    assert!(lock.contains("`TABANE_LAYOUT` is set in the environment"), "{lock}");
    assert_eq!([&settings["budget"]["lock"], &settings["model"]["lock"]], [&Value::Null; 2]);

    let other = MockProvider::start(Dialect::Chat).await;
    let refusal = page.refusal(model("custom", &other.url(), API_KEY, MODEL)).await;
    assert!(refusal.contains("TABANE_API_KEY"), "{refusal}");
    assert_eq!(saved(&tabane), before);
    page.saves(model("custom", &provider.url(), "", "another")).await;
}

#[tokio::test]
async fn the_page_can_set_no_program_and_read_no_variable() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let before = settings_for(&provider);
    let tabane = installed(&before);
    let page = Page::of(&tabane, &["web"]).await;

    for (answer, cause) in [
        (json!({"mcp": {"command": "true"}}), "did not understand"),
        (json!({"discord": {"token": "a", "discord_api": provider.url()}}), "did not understand"),
        (model("custom", &provider.url(), "", "${HOME}"), "cannot hold `${`"),
        (model("custom", &provider.url(), "", "m\n[mcp.x]\ncommand = true"), "a line break"),
        (model("custom", &provider.url(), "", &"m".repeat(20_000)), "16 KiB"),
    ] {
        let refusal = page.refusal(answer).await;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(saved(&tabane), before);
}

#[tokio::test]
async fn a_change_reaches_the_running_bot_and_a_bad_one_can_be_mended_on_the_same_link() {
    let (old, discord) = (MockProvider::start(Dialect::Chat).await, Discord::start().await);
    let new = MockProvider::start(Dialect::Chat).await;
    let guild = discord.world().add_guild("Harbour");
    let channel = discord.world().add_channel(guild, "general");
    let ren = discord.world().add_member(guild, "Ren", &[]);
    let tabane = installed(&format!("{}discord_token = '{TOKEN}'\n", settings_for(&old)))
        .with("TABANE_DISCORD_API", &discord.url)
        .with("TABANE_METRICS_ADDRESS", 0);
    let page = Page::of(&tabane, &["run", "--web"]).await;
    page.reaches("online").await;
    assert!(page.get("/api/start").await.1.contains(r#""has_setup":true"#));

    discord.world().has_content_intent = false;
    page.saves(model("custom", &new.url(), API_KEY, MODEL)).await;
    assert!(page.reaches("failed").await.to_string().contains("Message Content Intent"));
    assert!(page.get("/").await.1.contains("setup.js"), "visitors are sent to set-up");

    discord.world().has_content_intent = true;
    page.ask(json!({"restart": {}})).await;
    page.reaches("online").await;
    new.will_say("From the new model.");
    discord.world().mention(ren, channel, "hello");
    discord.said(channel, "From the new model.").await;
    assert!(page.get("/").await.1.contains("main.js"));
    let metrics = page.running.wait_for("metrics are at ").await;
    assert_eq!(outcome(http().get(metrics.replace("/metrics", "/health"))).await.1, "ok\n");
    assert!(!saved(&tabane).contains("open_page"), "plain `tabane` stays as it was");
}

#[tokio::test]
async fn signing_in_to_openrouter_gives_a_key_once_and_shows_it_no_token() {
    let openrouter = MockOpenRouter::start().await;
    let tabane = installed(&format!("provider = 'openrouter'\nurl = '{}'\n", openrouter.url));
    let page = Page::of(&tabane, &["web"]).await;
    let next = async |link: &str| {
        let client = tabane_net::client().no_proxy().redirect(Policy::none()).build().unwrap();
        let response = client.get(link).send().await.unwrap();
        response.headers()["location"].to_str().unwrap().to_owned()
    };
    let begin = async || {
        let sign_in = next(&page.link("/setup/openrouter")).await;
        assert!(sign_in.starts_with(&openrouter.url.replace("api/v1", "auth?")), "{sign_in}");
        next(&sign_in).await
    };
    let visit = async |link: &str| outcome(http().get(link)).await;
    let answer = model("openrouter", &openrouter.url, "", LISTED_MODEL);

    let (status, text) = visit(&begin().await.replace("code=", "code=wrong")).await;
    assert!(status == StatusCode::UNPROCESSABLE_ENTITY && text.contains("403"), "{text}");
    let wrong = json!({"provider": "openrouter", "address": openrouter.url, "key": "sk-or-wrong"});
    assert!(page.send(json!({"models": {"connection": wrong}})).await.1.contains("did not accept"));
    page.refusal(answer.clone()).await;

    let (abandoned, way_back) = (begin().await, begin().await);
    assert_eq!(visit(&abandoned).await.0, StatusCode::UNAUTHORIZED);
    let (status, text) = visit(&way_back).await;
    assert!(status == StatusCode::OK && !text.contains(&page.token), "{text}");
    assert_eq!(visit(&way_back).await.0, StatusCode::UNAUTHORIZED);
    assert!(!openrouter.visits().concat().contains(&page.token));
    assert_eq!(page.ask(json!({"status": {}})).await["is_signed_in"], true);

    let other = MockOpenRouter::start().await;
    page.refusal(model("openrouter", &other.url, "", LISTED_MODEL)).await;
    assert!(page.saves(answer).await.contains("costs $0.25 per million"));
    assert!(saved(&tabane).contains(GRANTED_KEY) && !page.heard.lock().contains(GRANTED_KEY));
}

#[tokio::test]
async fn nothing_can_be_set_up_at_an_address_that_others_can_reach() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&settings_for(&provider)).with("TABANE_WEB_ADDRESS", "0.0.0.0:0");
    let page = Page::of(&tabane, &["web"]).await;

    assert!(page.get("/api/start").await.1.contains(r#""has_setup":false"#));
    for (status, text) in [page.get("/setup").await, page.send(json!({"settings": {}})).await] {
        assert!(status == StatusCode::FORBIDDEN && text.contains("`tabane setup`"), "{text}");
    }
}

#[tokio::test]
async fn plain_tabane_returns_to_the_page_only_for_those_who_set_up_there() {
    let (provider, discord) = (MockProvider::start(Dialect::Chat).await, Discord::start().await);
    let desktop = |tabane: Tabane| {
        tabane.with("BROWSER", "no-such-browser").with("TABANE_DISCORD_API", &discord.url)
    };
    let tabane = desktop(installed(""));
    let page = Page::of(&tabane, &[]).await;
    page.running.wait_for("No browser could be started").await;
    page.saves(model("custom", &provider.url(), API_KEY, MODEL)).await;
    page.saves(json!({"discord": {"token": TOKEN}})).await;
    page.running.kill().await;
    Page::of(&tabane, &[]).await.reaches("online").await;

    let by_hand = installed(&format!("{}discord_token = '{TOKEN}'\n", settings_for(&provider)));
    for tabane in [tabane.without("BROWSER"), desktop(by_hand)] {
        let bot = tabane.launch(&[]);
        bot.wait_for("is online").await;
        assert!(!bot.output().contains("token="), "{}", bot.output());
    }
    let script = desktop(installed("")).start(&[]);
    script.wait_for("English").await;
    assert!(!script.output().contains("token="), "piped answers are for the terminal's wizard");
}

#[tokio::test]
async fn every_text_that_the_page_names_exists_and_none_of_its_own_is_unused() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let tabane = installed(&settings_for(&provider));
    let page = Page::of(&tabane, &["web"]).await;
    let start: Value = serde_json::from_str(&page.get("/api/setup").await.1).unwrap();
    let read = |part| tabane_testkit::read(&format!("crates/web/assets/setup{part}.js"));
    let scripts = ["", "-form", "-model", "-steps"].map(read).concat();
    for named in regex::Regex::new(r#"\bt\("([\w-]+)""#).unwrap().captures_iter(&scripts) {
        assert!(start["texts"][&named[1]].is_string(), "{} has no text", &named[1]);
    }
    for key in tabane_domain::Locale::English.attributes("setup-page") {
        let is_composed = ["phase-", "step-"].iter().any(|it| key.starts_with(it));
        assert!(is_composed || scripts.contains(&format!("\"{key}\"")), "{key} is unused");
    }
}
