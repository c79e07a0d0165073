//! The three dialects that a real `llama-server` speaks. `.ci/llama-server` starts one.

use std::sync::Arc;

use serde_json::{Value, json};
use tabane::domain::{Request, Turn, TurnRole};
use tabane::llm::{Model, ModelConfig, ModelError};

use crate::common::{failure, picture, result, round, talk, talk_with_tools, text};
use crate::provider::model_of;

fn model(provider: &str, extra: Value) -> Arc<Model> {
    model_of(ModelConfig {
        provider: provider.into(),
        model: "smol".into(),
        url: Some(std::env::var("TABANE_TEST_LLAMA_URL").expect("TABANE_TEST_LLAMA_URL")),
        extra: serde_json::from_value(extra).unwrap(),
        ..ModelConfig::default()
    })
}

fn asking(question: &str, request: Request) -> Request {
    let turns = vec![Turn { role: TurnRole::User, parts: vec![text(question)] }];
    Request { turns, temperature: Some(0.0), reply_tokens: 80, ..request }
}

/// One test for each dialect and not several, since the server has one slot and one cache.
async fn speaks(provider: &str, forced_call: Value) {
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _turn = TURN.lock().await;
    let plain = model(provider, json!({}));
    plain.check().await.unwrap();
    let facts = plain.facts().await;
    assert_eq!((facts.context_tokens, facts.tools, facts.vision), (8192, true, false));

    let mut request = Request { temperature: Some(0.0), reply_tokens: 24, ..talk() };
    request.turns[2].parts = vec![text("What is the capital of France?")];
    let mut first = plain.exchange(&request).await;
    let reply = round(&mut first).await;
    assert!(reply.text.contains("Paris"), "{reply:?}");
    let mut again = plain.exchange(&request).await;
    round(&mut again).await;
    let (first, again) = (first.usage().unwrap(), again.usage().unwrap());
    assert!(first.output > 0 && first.prompt == again.prompt, "{first:?} {again:?}");
    assert!(again.cache_read > again.prompt / 2, "{again:?}");

    // The model is too small to choose a tool by itself.
    let forced = model(provider, json!({"tool_choice": forced_call}));
    let mut exchange = forced.exchange(&asking("Weather in Oslo?", talk_with_tools())).await;
    let calls = round(&mut exchange).await.calls;
    let arguments: Value = serde_json::from_str(&calls[0].arguments).unwrap();
    assert!(calls[0].name == "weather" && arguments["city"].is_string(), "{calls:?}");
    exchange.answer(calls.iter().map(|_| result("It rains.")).collect(), true);
    assert!(!round(&mut exchange).await.text.is_empty());

    let too_long = asking(&"word ".repeat(9000), talk());
    let error = failure(&mut plain.exchange(&too_long).await).await;
    assert_eq!(error, ModelError::Overflow { context_tokens: Some(8192) });

    request.turns[2].parts.push(picture());
    assert_eq!(failure(&mut plain.exchange(&request).await).await, ModelError::VisionUnsupported);
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn chat_completions_talks_caches_calls_a_tool_and_overflows() {
    speaks("openai", json!("required")).await;
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn responses_talks_caches_calls_a_tool_and_overflows() {
    speaks("openai-responses", json!("required")).await;
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn anthropic_messages_talks_caches_calls_a_tool_and_overflows() {
    speaks("anthropic", json!({"type": "any"})).await;
}
