//! The three dialects that a real `llama-server` speaks. `.ci/llama-server` starts one.

use std::sync::Arc;

use serde_json::Value;
use tabane_domain::{Request, Sampler, Sampling, Turn, TurnRole};
use tabane_llm::{Model, ModelConfig, ModelError, NextRound};
use tabane_testkit::provider::model_of;

use crate::common::{failure, picture, reported, result, round, send, talk, talk_with_tools, text};

fn model(provider: &str) -> Arc<Model> {
    model_of(ModelConfig {
        provider: provider.into(),
        model: "smol".into(),
        url: Some(std::env::var("TABANE_TEST_LLAMA_URL").expect("TABANE_TEST_LLAMA_URL")),
        ..ModelConfig::default()
    })
}

/// Without a system prompt, beside which so small a model forgets its tools.
fn asking(question: &str, request: Request) -> Request {
    let turns = vec![Turn { role: TurnRole::User, parts: vec![text(question)] }];
    Request {
        system: Vec::new(),
        turns,
        sampling: Sampling::of(Sampler::Temperature, 0.0),
        reply_tokens: 80,
        ..request
    }
}

/// One test for each dialect and not several, since the server has one slot and one cache.
async fn speaks(provider: &str) {
    static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _turn = TURN.lock().await;
    let model = model(provider);
    model.check().await.unwrap();
    let info = model.info().await;
    assert_eq!((info.context_tokens, info.tools, info.vision), (8192, true, false));

    let mut request =
        Request { sampling: Sampling::of(Sampler::Temperature, 0.0), reply_tokens: 24, ..talk() };
    request.turns[2].parts = vec![text("What is the capital of France?")];
    let mut first = model.exchange(&request).await;
    let reply = round(&mut first).await;
    assert!(reply.text.contains("Paris"), "{reply:?}");
    let mut again = model.exchange(&request).await;
    round(&mut again).await;
    let (first, again) = (reported(&mut first)[0], reported(&mut again)[0]);
    assert!(first.output > 0 && first.prompt == again.prompt, "{first:?} {again:?}");
    assert!(again.cache_read > again.prompt / 2, "{again:?}");

    let mut exchange = model.exchange(&asking("Weather in Oslo?", talk_with_tools())).await;
    let calls = round(&mut exchange).await.calls;
    let arguments: Value = serde_json::from_str(&calls[0].arguments).unwrap();
    assert!(calls[0].name == "weather" && arguments["city"].is_string(), "{calls:?}");
    exchange.answer(calls.iter().map(|_| result("It rains.")).collect(), NextRound::WordsOnly);
    let before = exchange.prompt_tokens();
    // The model tends to call again whatever the tool choice, which leaves it nothing to say.
    let (outcome, shown) = send(&mut exchange).await;
    assert!(matches!(outcome, Ok(_) | Err(ModelError::Empty)), "{outcome:?}");
    assert!(exchange.prompt_tokens() > before && !shown.contains("tool_call"), "{shown}");

    let too_long = asking(&"word ".repeat(9000), talk());
    let error = failure(&mut model.exchange(&too_long).await).await;
    assert_eq!(error, ModelError::Overflow { context_tokens: Some(8192) });

    request.turns[2].parts.push(picture());
    assert_eq!(failure(&mut model.exchange(&request).await).await, ModelError::VisionUnsupported);
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn chat_completions_talks_caches_calls_a_tool_and_overflows() {
    speaks("openai").await;
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn responses_talks_caches_calls_a_tool_and_overflows() {
    speaks("openai-responses").await;
}

#[tokio::test]
#[ignore = "needs llama-server"]
async fn anthropic_messages_talks_caches_calls_a_tool_and_overflows() {
    speaks("anthropic").await;
}
