//! What particular servers and models need in a request.

use serde_json::{Value, json};
use tabane_domain::{Money, Request, Sampler, Sampling};
use tabane_llm::{ModelConfig, ModelError, NextRound};
use tabane_testkit::provider::{Dialect, MockProvider, Received, Script, model_of};

use crate::common::{failure, result, round, talk, talk_with_tools};

/// The last request of a turn with one tool call, at a temperature.
async fn after_a_call(dialect: Dialect, name: &str, model: &str) -> Received {
    let provider = MockProvider::start(dialect).await;
    provider.will_call("weather", json!({"city": "Oslo"}));
    let config = ModelConfig { provider: name.into(), model: model.into(), ..provider.config() };
    let request =
        Request { sampling: Sampling::of(Sampler::Temperature, 1.5), ..talk_with_tools() };
    let mut exchange = model_of(config).exchange(&request).await;
    round(&mut exchange).await;
    exchange.answer(vec![result("rain")], NextRound::WordsOnly);
    round(&mut exchange).await;
    provider.last_request()
}

#[tokio::test]
async fn an_unknown_server_gets_plain_strings_and_only_common_fields() {
    let provider = MockProvider::start(Dialect::Chat).await;
    round(&mut provider.model().exchange(&talk()).await).await;
    let expected = json!({
        "model": "mock-model",
        "messages": [
            {"role": "system", "content": "You are Hina.\nBe brief."},
            {"role": "user", "content": "Ren: hello\nMio: こんにちは"},
            {"role": "assistant", "content": "Hello, both."},
            {"role": "user", "content": "Ren: weather?\nIt is noon."},
        ],
        "max_tokens": 200,
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    assert_eq!(provider.only_request().raw, expected.to_string());
}

#[tokio::test]
async fn cache_marks_are_sent_only_where_they_are_needed() {
    for (dialect, name, model, marks) in [
        (Dialect::Anthropic, "anthropic", "any", 2),
        (Dialect::Chat, "openrouter", "anthropic/claude-haiku-5.5", 2),
        (Dialect::Chat, "openrouter", "deepseek/deepseek-v4-flash", 0),
        (Dialect::Chat, "openrouter", "openai/gpt-6-luna", 2),
        (Dialect::Chat, "openrouter", "openai/gpt-6.3-astra:nitro", 2),
        (Dialect::Chat, "openrouter", "openai/gpt-5.2", 0),
        (Dialect::Chat, "openrouter", "openai/gpt-oss-120b", 0),
        (Dialect::Chat, "openai", "gpt-6-luna", 2),
        (Dialect::Chat, "openai", "gpt-5.2", 0),
        (Dialect::Responses, "openai-responses", "gpt-6-astra", 2),
        (Dialect::Responses, "openai-responses", "gpt-5.2", 0),
        (Dialect::Chat, "ollama", "qwen3", 0),
    ] {
        let request = after_a_call(dialect, name, model).await;
        assert_eq!(request.cache_marks(), marks, "{model}");
        let is_explicit = request.json["prompt_cache_options"]["mode"] == "explicit";
        assert_eq!(is_explicit, model.contains("gpt-6"), "{model}");
    }
}

#[tokio::test]
async fn a_mark_ends_the_stable_text_and_every_text_stays_a_block() {
    let request = after_a_call(Dialect::Anthropic, "anthropic", "any").await;
    let block = |text| json!({"type": "text", "text": text});
    let mut marked = block("Ren: weather?\n");
    marked["cache_control"] = json!({"type": "ephemeral"});
    assert_eq!(
        request.turns()[0]["content"],
        json!([block("Ren: hello\n"), block("Mio: こんにちは")])
    );
    assert_eq!(request.turns()[2]["content"], json!([marked, block("It is noon.")]));
}

#[tokio::test]
async fn a_temperature_is_left_out_where_it_would_be_refused() {
    for (dialect, name, model, sent) in [
        (Dialect::Anthropic, "anthropic", "claude-sonnet-5-5", None),
        (Dialect::Anthropic, "anthropic", "claude-sonnet-4-6", Some(1.0)),
        (Dialect::Responses, "openai-responses", "gpt-6-luna", None),
        (Dialect::Chat, "openai", "gpt-4o", Some(1.5)),
    ] {
        assert_eq!(after_a_call(dialect, name, model).await.temperature(), sent, "{model}");
    }
}

#[tokio::test]
async fn a_model_that_refused_a_temperature_is_not_sent_one_again() {
    let provider = MockProvider::start(Dialect::Anthropic).await;
    let model = model_of(ModelConfig { model: "our-fable".into(), ..provider.config() });
    let request = Request { sampling: Sampling::of(Sampler::Temperature, 0.5), ..talk() };
    let error = failure(&mut model.exchange(&request).await).await;
    assert_eq!(error, ModelError::TemperatureUnsupported);
    round(&mut model.exchange(&request).await).await;
    assert_eq!(provider.last_request().temperature(), None);
}

#[tokio::test]
async fn deepseek_gets_a_reasoning_field_on_every_past_turn() {
    let request = after_a_call(Dialect::Chat, "deepseek", "deepseek-flash").await;
    let ours = request.turns().iter().filter(|turn| turn["role"] == "assistant");
    assert_eq!(ours.map(|turn| &turn["reasoning_content"]).collect::<Vec<_>>(), [" ", ""]);
}

#[tokio::test]
async fn openrouter_may_neither_cut_nor_keep_the_prompt() {
    let body = after_a_call(Dialect::Chat, "openrouter", "any").await.json;
    assert_eq!(body["plugins"], json!([{"id": "context-compression", "enabled": false}]));
    assert_eq!(body["provider"]["data_collection"], "deny");
    assert_eq!(body["prompt_cache_key"], "c4c3");
}

#[tokio::test]
async fn a_reported_cost_and_deepseek_s_cache_count_are_read_even_from_a_failed_reply() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let usage = json!({"prompt_tokens": 90, "prompt_cache_hit_tokens": 64, "cost": 0.00125});
    let event = json!({"choices": [{"delta": {}, "finish_reason": "error"}], "usage": usage,
                       "error": {"code": 502, "message": "Upstream died"}});
    let words = json!({"choices": [{"delta": {"content": "So"}}]});
    provider.will(Script::raw(200, format!("data: {words}\n\ndata: {event}\n\n")));
    let mut exchange = provider.model().exchange(&talk()).await;
    let words = "Upstream died".into();
    assert_eq!(failure(&mut exchange).await, ModelError::Unavailable { words });
    let charge = exchange.take_charges().remove(0);
    assert_eq!((charge.cost, charge.usage.cache_read), (Some(Money(1250)), 64));
}

#[tokio::test]
async fn extra_fields_merge_over_the_preset_s_and_under_a_server_s_temperature() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let extra =
        json!({"temperature": 0.2, "min_p": 0.05, "stream": false, "provider": {"sort": "price"}});
    let model = model_of(ModelConfig {
        provider: "openrouter".into(),
        extra: serde_json::from_value(extra).unwrap(),
        omit: vec!["plugins".into()],
        ..provider.config()
    });
    round(
        &mut model
            .exchange(&Request { sampling: Sampling::of(Sampler::Temperature, 0.9), ..talk() })
            .await,
    )
    .await;
    let body = provider.only_request().json;
    assert_eq!((&body["temperature"], &body["min_p"]), (&json!(0.9), &json!(0.05)));
    assert_eq!(body["provider"], json!({"data_collection": "deny", "sort": "price"}));
    assert_eq!((&body["plugins"], &body["stream_options"]), (&Value::Null, &Value::Null));
}
