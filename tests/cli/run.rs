use serde_json::{Value, json};
use tabane_testkit::discord::{APPLICATION, BOT, SEND_MESSAGES, TOKEN};
use tabane_testkit::provider::{API_KEY, DEFAULT_REPLY, Dialect, MockProvider};

use crate::{assert_holds, with_discord};

async fn get(url: &str) -> (u16, String) {
    let client = tabane_net::client().no_proxy().redirect(reqwest::redirect::Policy::none());
    let response = client.build().unwrap().get(url).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[tokio::test]
async fn the_playground_is_served_alone_or_beside_the_bot_at_the_printed_link() {
    let (tabane, _model, _discord) = with_discord().await;
    let tabane = tabane.with("TABANE_WEB_ADDRESS", 0);
    for verb in [&["web"][..], &["run", "--web"]] {
        let serving = tabane.start(verb);
        let link = format!("http://127.0.0.1:{}", serving.wait_for("\nhttp://127.0.0.1:").await);
        assert_ne!(get(&link).await.0, 401);
        assert_eq!(get(link.split('?').next().unwrap()).await.0, 401);
    }
}

#[tokio::test]
async fn it_invites_answers_and_logs_no_words_or_secrets() {
    let (tabane, model, discord) = with_discord().await;
    let guild = discord.world().add_guild("Harbour");
    let channel = discord.world().add_channel(guild, "general");
    let ren = discord.world().add_member(guild, "Ren", &[]);
    let tabane = tabane.with("TABANE_LOG_LEVEL", "trace").with("TABANE_LOG_FORMAT", "json");

    let bot = tabane.start(&["run"]);
    bot.wait_for("is online").await;
    assert!(model.requests().is_empty(), "the checks generate nothing");
    discord.world().mention(ren, channel, "my heron is called Quill");
    discord.said(channel, DEFAULT_REPLY).await;

    let ended = bot.kill().await;
    assert_holds(
        &ended.stdout,
        &[&format!("client_id={APPLICATION}"), "no default budget applies"],
    );
    for private in ["Quill", DEFAULT_REPLY, TOKEN, API_KEY] {
        assert!(!ended.stdout.contains(private) && !ended.stderr.contains(private), "{ended:?}");
    }
    assert!(!ended.stderr.is_empty());
    for line in ended.stderr.lines() {
        let event: Value = serde_json::from_str(line).expect(line);
        assert!(event["target"].as_str().unwrap().starts_with("tabane"), "{line}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_signal_in_mid_reply_ends_it_cleanly() {
    for signal in ["TERM", "INT"] {
        let (tabane, model, discord) = with_discord().await;
        let guild = discord.world().add_guild("Harbour");
        let channel = discord.world().add_channel(guild, "general");
        let ren = discord.world().add_member(guild, "Ren", &[]);
        model.will(tabane_testkit::provider::Script::say("Once upon a time").then_stall());
        let bot = tabane.start(&["run"]);
        bot.wait_for("is online").await;
        discord.world().mention(ren, channel, "a story, please");
        model.requests_reach(1).await;

        bot.signal(signal).await;

        assert_holds(&bot.end().await.success(), &["Stopped."]);
    }
}

#[tokio::test]
async fn all_that_keeps_it_from_starting_is_told_at_once() {
    let (tabane, _model, discord) = with_discord().await;
    discord.world().has_content_intent = false;
    let output = tabane.run(&["run"], "").await.failure();
    assert_holds(&output, &["Message Content Intent"]);

    let tabane = tabane.with("DISCORD_TOKEN", "wrong.token").with("TABANE_API_KEY", "sk-wrong-key");
    let output = tabane.run(&["run"], "").await.failure();
    assert_holds(&output, &["Reset Token", "TABANE_API_KEY", "has not started"]);
    assert!(!output.contains("wrong"), "{output}");

    assert_holds(
        &tabane.without("DISCORD_TOKEN").run(&["run"], "").await.failure(),
        &["tabane setup"],
    );
}

#[tokio::test]
async fn a_model_that_is_down_only_warns() {
    let (tabane, model, _discord) = with_discord().await;
    model.serve("/v1/models", 503, "{}");
    let bot = tabane.start(&["run"]);
    bot.wait_for("starts anyway").await;
    bot.wait_for("is online").await;
}

#[tokio::test]
async fn an_unlisted_model_and_an_unknown_variable_only_warn() {
    let (tabane, model, _discord) = with_discord().await;
    model.serve("/v1/models", 200, json!({"data": [{"id": "one"}, {"id": "two"}]}));
    let tabane = tabane.with("TABANE_MODEL", "unlisted").with("TABANE_PORT", "tcp://127.0.0.1:80");
    let warnings = ["does not list", "TABANE_PORT"];
    assert_holds(&tabane.run(&["doctor"], "").await.success(), &warnings);
    let bot = tabane.start(&["run"]);
    bot.wait_for("does not list").await;
    bot.wait_for("is online").await;
    let chat = tabane.run(&["chat"], "").await;
    assert!(chat.stderr.contains("TABANE_PORT") && !chat.success().contains("TABANE_PORT"));
}

#[tokio::test]
async fn the_doctor_names_the_header_that_a_key_needs_and_a_model_that_is_retired() {
    let (tabane, _model, _discord) = with_discord().await;
    let model = MockProvider::start(Dialect::Anthropic).await;
    model.require_workspace("wrkspc_01Heron");
    let tabane = tabane.with("TABANE_PROVIDER", "anthropic").with("TABANE_MODEL_URL", model.url());
    let output = tabane.run(&["doctor"], "").await.failure();
    assert_holds(&output, &["headers = { anthropic-workspace-id = "]);

    tabane.write("tabane.toml", "headers = { anthropic-workspace-id = 'wrkspc_01Heron' }");
    let output = tabane.run(&["doctor"], "").await.success();
    assert!(output.contains("is ready") && !output.contains("Heron"), "{output}");

    model.serve("/v1/models", 200, json!({"data": [{"id": "mock-model", "lifecycle": "retired"}]}));
    assert_holds(&tabane.run(&["doctor"], "").await.failure(), &["has retired"]);
}

#[tokio::test]
async fn health_and_metrics_are_served_where_asked() {
    let (tabane, _model, discord) = with_discord().await;
    let guild = discord.world().add_guild("Harbour");
    let channel = discord.world().add_channel(guild, "general");
    let ren = discord.world().add_member(guild, "Ren", &[]);
    let tabane = tabane.with("TABANE_METRICS_ADDRESS", 0);
    let bot = tabane.start(&["run"]);
    let metrics = bot.wait_for("metrics are at ").await;
    bot.wait_for("is online").await;
    discord.world().mention(ren, channel, "hello");
    discord.said(channel, DEFAULT_REPLY).await;

    assert_eq!(get(&metrics.replace("/metrics", "/health")).await, (200, "ok\n".into()));
    assert_holds(&get(&metrics).await.1, &["tabane_", "process_resident_memory_bytes"]);

    let taken = tabane.with("TABANE_METRICS_ADDRESS", metrics.trim_end_matches("/metrics"));
    assert_holds(&taken.run(&["run"], "").await.failure(), &["TABANE_METRICS_ADDRESS"]);
}

#[tokio::test]
async fn the_doctor_tries_everything_and_names_what_to_mend() {
    let (tabane, model, discord) = with_discord().await;
    let guild = discord.world().add_guild("Harbour");
    let channel = discord.world().add_channel(guild, "lobby");
    discord.world().overwrite(channel, BOT, 0, SEND_MESSAGES);
    let file = tabane.write("tabane.toml", "prices = { input = 1, output = 2 }");

    let output = tabane.run(&["doctor"], "").await.success();
    let name = file.file_name().unwrap().to_str().unwrap();
    assert_holds(&output, &[name, "database", "`mock-model` is ready", "$20", "Send Messages"]);
    assert!(model.requests().is_empty());

    tabane.write("tabane.toml", "[mcp.notes]\ncommand = 'no-such-program-anywhere'");
    let output = tabane.with("TABANE_API_KEY", "sk-wrong-key").run(&["doctor"], "").await.failure();
    assert_holds(&output, &["TABANE_API_KEY", "notes", "2 problems"]);
}
