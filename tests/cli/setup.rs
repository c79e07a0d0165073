use std::fs;

use serde_json::json;
use tabane_testkit::binary::Tabane;
use tabane_testkit::discord::{APPLICATION, Discord, TOKEN};
use tabane_testkit::provider::{API_KEY, DEFAULT_REPLY, Dialect, MODEL, MockProvider};

use crate::{assert_holds, with_model};

async fn fresh() -> (Tabane, MockProvider, Discord) {
    let (model, discord) = (MockProvider::start(Dialect::Chat).await, Discord::start().await);
    (Tabane::new().with("TABANE_DISCORD_API", &discord.url), model, discord)
}

fn saved(tabane: &Tabane) -> String {
    fs::read_to_string(tabane.data().join("tabane.toml")).unwrap()
}

#[tokio::test]
async fn a_newcomer_who_slips_at_every_step_ends_with_a_working_bot() {
    let (tabane, model, _discord) = fresh().await;
    let (url, token) = (model.url(), format!("Bot {TOKEN}"));
    let answers = [
        &["99", "openai-compatible"][..],
        &["", &url],
        &["sk-wrong-key", &format!("\"{API_KEY}\"")],
        &["mock", "１"],
        &["20", "5m"],
        &["maybe", ""],
        &["wrong.token", &token],
    ];

    let output = tabane.run(&["setup"], answers.concat().join("\r\n")).await.success();

    let invite = format!("client_id={APPLICATION}");
    assert_holds(
        &output,
        &["did not accept this key", "about 1,200 replies", "Reset Token", &invite],
    );
    assert!(!output.contains(API_KEY) && !output.contains(TOKEN), "{output}");
    assert!(model.requests().is_empty(), "trying the model generates nothing");
    let lines = [
        "provider = \"openai-compatible\"".to_owned(),
        format!("url = \"{url}\"\nmodel = \"{MODEL}\"\napi_key = \"{API_KEY}\""),
        "monthly_budget = \"5000000 tokens\"\nlayout = \"cached\"".to_owned(),
        format!("discord_token = \"{TOKEN}\"\n"),
    ];
    assert_eq!(saved(&tabane), lines.join("\n"));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(tabane.data().join("tabane.toml")).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
    assert_holds(&tabane.chat("Hello").await, &[DEFAULT_REPLY]);
}

#[tokio::test]
async fn running_it_again_changes_only_what_is_answered_anew() {
    let (tabane, model, _discord) = fresh().await;
    let before = format!(
        "# Our bot\nTABANE_PROVIDER = 'openai'\nurl = '{}'\nmodel = '{MODEL}'\napi_key = '${{KEY}}'\n\
         prices = {{ input = 1, output = 4, cache_read = 0.1 }}\nmonthly_budget = 5 # for now\n\
         layout = 'classic'\nDISCORD_TOKEN = '{TOKEN}'\n\n# Tools\n[mcp.notes]\ncommand = 'notes'\n",
        model.url()
    );
    tabane.write(tabane.data().join("tabane.toml"), &before);

    let output = tabane.with("KEY", API_KEY);
    let (tabane, answers) = (output, "\n\n\n\n$46\n\n\n");
    let output = tabane.run(&["setup"], answers).await.success();

    assert_holds(&output, &["$46.00 buys about 10,000 replies", "$2.30 a day", "about 26,000"]);
    assert_eq!(saved(&tabane), before.replace("= 5 #", "= \"46\" #"));
}

#[tokio::test]
async fn a_long_list_of_models_is_searched() {
    let (tabane, model, _discord) = fresh().await;
    let listed: Vec<_> = (0..30).map(|n| json!({ "id": format!("maker/model-{n:02}") })).collect();
    model.serve("/v1/models", 200, json!({ "data": listed }));

    let answers = format!("custom\n{}\n{API_KEY}\nMODEL 2\n1\n\n\n\n", model.url());
    let output = tabane.run(&["setup"], answers).await.success();

    assert_holds(&output, &["30 models", "maker/model-29", "run `tabane setup` again"]);
    assert_holds(&saved(&tabane), &["model = \"maker/model-02\""]);
}

#[tokio::test]
async fn an_unlisted_model_can_be_kept_and_headers_do_not_follow_to_a_new_server() {
    let (tabane, model, _discord) = fresh().await;
    model.serve("/v1/models", 200, json!({ "data": [{ "id": "one" }, { "id": "two" }] }));
    let before =
        "provider = 'custom'\nurl = 'http://127.0.0.1:1/v1'\n[headers]\nx-key = 'hunter2'\n";
    tabane.write(tabane.data().join("tabane.toml"), before);

    let answers = format!("\n{}\n{API_KEY}\nunlisted\n2\n\n\n\n", model.url());
    assert_holds(&tabane.run(&["setup"], answers).await.success(), &["does not list"]);
    assert_holds(&saved(&tabane), &["model = \"unlisted\""]);
    assert!(!saved(&tabane).contains("hunter2"));
}

#[tokio::test]
async fn a_missing_intent_is_explained_and_tried_again() {
    let (tabane, _model, discord) = fresh().await;
    discord.world().has_content_intent = false;
    let mut setup = tabane.start(&["setup"]);

    setup.send(format!("starter\n{TOKEN}\n")).await;
    setup.wait_for("Try again").await;
    discord.world().has_content_intent = true;
    setup.send("\n").await;

    assert_holds(&setup.end().await.success(), &[&format!("{APPLICATION}/bot"), "The token works"]);
}

#[tokio::test]
async fn it_speaks_japanese_and_keeps_the_finished_steps_when_stopped() {
    let tabane = Tabane::new().without("TABANE_LANGUAGE");
    let output = tabane.run(&["setup"], "２\nstarter\n").await.failure();
    assert_holds(&output, &["ステップ 3/4", "中断しました"]);
    assert_eq!(saved(&tabane), "language = \"ja\"\nprovider = \"starter\"\n");
}

#[tokio::test]
async fn it_says_when_the_environment_overrules_an_answer() {
    let (tabane, _model) = with_model().await;
    let output = tabane.run(&["setup"], "starter\n\n").await.success();
    assert_holds(&output, &["`TABANE_PROVIDER` is also set in the environment"]);
    assert!(!saved(&tabane).contains(API_KEY));
}

/// Enter for each question before the last step, when [`saved_model`] has written the settings.
const UP_TO_MEANING: &str = "\n\n\n\n\n\n\n";

async fn saved_model(provider: &str, more: &str) -> (Tabane, MockProvider, Discord) {
    let (tabane, model, discord) = fresh().await;
    let settings = format!(
        "provider = '{provider}'\nurl = '{}'\nmodel = '{MODEL}'\napi_key = '{API_KEY}'\n{more}",
        model.url()
    );
    tabane.write(tabane.data().join("tabane.toml"), settings);
    (tabane, model, discord)
}

#[tokio::test]
async fn the_providers_embedding_model_is_offered_with_its_price_tried_and_saved() {
    let earlier = "embedding_model = 'old'\nembedding_url = 'http://127.0.0.1:1/v1'\n";
    let (tabane, model, _discord) = saved_model("openai", earlier).await;

    let output = tabane.run(&["setup"], format!("{UP_TO_MEANING}3\n")).await.success();

    assert_holds(&output, &["at your provider ($0.02 per million", "3-small` is ready"]);
    assert_eq!(model.embedded(), [["hello"]]);
    assert_holds(&saved(&tabane), &["text-embedding-3-small"]);
    assert!(!saved(&tabane).contains("127.0.0.1:1/"), "the address was the earlier model's");
}

#[tokio::test]
async fn an_embedding_model_is_named_then_kept_by_enter_or_an_older_script_then_removed() {
    let (tabane, model, _discord) = saved_model("custom", "").await;
    for (answers, trials, is_set) in [
        ("\n", 0, false),
        ("2\n\nnomic\n", 1, true),
        ("\n", 2, true),
        ("", 2, true),
        ("2\n", 2, false),
    ] {
        tabane.run(&["setup"], format!("{UP_TO_MEANING}{answers}")).await.success();
        assert_eq!(model.embedded().len(), trials, "{answers:?}");
        assert_eq!(saved(&tabane).contains("embedding_model = \"nomic\""), is_set, "{answers:?}");
    }
}

#[cfg(feature = "local-models")]
#[tokio::test]
async fn a_local_embedding_model_that_cannot_be_had_is_saved_only_if_insisted_on() {
    let (tabane, empty_hub, _discord) = fresh().await;
    let tabane =
        tabane.with("HF_ENDPOINT", empty_hub.origin()).with("TABANE_MODEL_CACHE", "models");

    let output = tabane.run(&["setup"], "starter\n\n3\n1\n1\n").await.success();
    assert_holds(&output, &["91 MB", "would not give us"]);
    assert!(!output.contains("chat model's server"), "the starter makes no embeddings: {output}");
    assert!(!saved(&tabane).contains("embedding"));

    tabane.run(&["setup"], "\n\n3\n3\n").await.success();
    assert_holds(&saved(&tabane), &["embedding_model = \"all-MiniLM-L6-v2\""]);
}

#[tokio::test]
async fn with_no_verb_it_sets_up_once_and_then_runs() {
    let (tabane, model, _discord) = fresh().await;
    let mut first = tabane.start(&[]);
    first.send(format!("custom\n{}\n{API_KEY}\n\n\n\n{TOKEN}\n", model.url())).await;
    first.wait_for("is online").await;
    first.kill().await;

    let second = tabane.start(&[]);
    second.wait_for("client_id=").await;
    assert!(!second.output().contains("Step 1"));
}
