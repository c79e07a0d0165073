//! From an empty data directory to a reply in Discord, in Chromium.
#![cfg(unix)]

use serde_json::json;
use tabane_testkit::binary::Tabane;
use tabane_testkit::discord::{APPLICATION, Discord, TOKEN};
use tabane_testkit::provider::{API_KEY, DEFAULT_REPLY, Dialect, MODEL, MockProvider};
use tabane_testkit::services::MockService;

use crate::chromium::{Chromium, ENTER};

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_newcomer_gets_a_reply_in_discord_without_a_terminal_prompt() {
    let (provider, discord) = (MockProvider::start(Dialect::Chat).await, Discord::start().await);
    let search = MockService::start("searxng").await;
    let pricing = json!({"prompt": "0.000001", "completion": "0.000004"});
    provider.serve("/v1/models", 200, json!({"data": [{"id": MODEL, "pricing": pricing}]}));
    let tabane = Tabane::new()
        .with("BROWSER", "sh browser.sh")
        .with("TABANE_WEB_ADDRESS", 0)
        .with("TABANE_DISCORD_API", &discord.url);
    tabane.write("browser.sh", r#"printf %s "$1" >opened"#);
    let running = tabane.launch(&[]);
    let link = format!("http://127.0.0.1:{}", running.wait_for("\nhttp://127.0.0.1:").await);
    let page = Chromium::start().await;
    page.open(&link).await;

    page.click("#provider [value=openai-compatible]").await;
    page.types("#model-address", &provider.url()).await;
    page.types("#model-key", &format!("{API_KEY}{ENTER}")).await;
    page.sees("#price", "costs $1.00 per million").await;
    page.click("#model-save").await;
    page.sees("#buys", "$20.00 buys about 4,300 replies").await;

    page.evaluate("location.reload()").await;
    page.sees("#step-model", MODEL).await;
    page.click("#budget-save").await;
    page.click("#extra-search").await;
    page.click("#search-offer [value=searxng]").await;
    page.evaluate("document.getElementById('search-address').value = ''").await;
    page.types("#search-address", &format!("{}{ENTER}", search.url)).await;
    page.sees("#extra-search", "now: searxng").await;
    page.click("#go-on").await;

    discord.world().has_content_intent = false;
    page.types("#token", &format!("{TOKEN}{ENTER}")).await;
    page.sees("#discord-outcome", "switch on Message Content Intent").await;
    discord.world().has_content_intent = true;
    page.click("#discord-save").await;
    page.sees("#status", "Tabane is online").await;
    let invite = page.evaluate("document.getElementById('invite').href").await.to_string();
    assert!(invite.contains(&format!("client_id={APPLICATION}")), "{invite}");

    let (guild, channel) = discord.world().invite_to("Harbour");
    let ren = discord.world().add_member(guild, "Ren", &[]);
    discord.world().mention(ren, channel, "hello");
    discord.said(channel, DEFAULT_REPLY).await;

    page.click("#step-checks").await;
    page.click("#check-now").await;
    page.sees("#checks-outcome", "Nothing keeps the bot from running").await;
    assert_eq!(page.complaints().await, json!([]));
    assert_eq!(std::fs::read_to_string(tabane.folder().join("opened")).unwrap(), link);
    assert!(!running.output().contains("Step 1"));
    page.quit().await;
}
