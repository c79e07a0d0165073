//! Each server gets the samplers that it takes, and the others can be named.

use serde_json::{Value, json};
use tabane_domain::{Named, Request, Sampler, Sampling};
use tabane_llm::{ModelConfig, ModelError};
use tabane_testkit::provider::{Dialect, MockProvider, Script, model_of};

use crate::common::{failure, round, talk};

fn everything() -> Sampling {
    let samplers = Sampler::ALL.iter().filter(|&&it| it != Sampler::MaxTokens);
    samplers.map(|&it| (it, if it.is_whole() { 40.0 } else { 0.5 })).collect()
}

#[tokio::test]
async fn a_server_gets_only_the_samplers_that_it_takes() {
    use Dialect::*;
    let common = "temperature top_p frequency_penalty presence_penalty seed";
    for (dialect, name, model, sent) in [
        (Chat, "openai", "gpt-4o", common.to_owned()),
        (Chat, "openai", "gpt-5.4", String::new()),
        (Chat, "openai-compatible", "any", common.to_owned()),
        (Chat, "ollama", "any", common.to_owned()),
        (Chat, "llamacpp", "any", format!("{common} top_k min_p repeat_penalty")),
        (Chat, "vllm", "any", format!("{common} top_k min_p repetition_penalty")),
        (Chat, "openrouter", "any", format!("{common} top_k min_p top_a repetition_penalty")),
        (Responses, "openai-responses", "gpt-4.1", "temperature top_p".to_owned()),
        (Responses, "openai-responses", "gpt-6-luna", String::new()),
        (Anthropic, "anthropic", "claude-sonnet-4-6", "temperature top_k".to_owned()),
        (Anthropic, "anthropic", "claude-sonnet-5-5", String::new()),
        (Gemini, "gemini", "gemini-3.5-flash", "temperature topP topK seed".to_owned()),
        (Gemini, "gemini", "gemini-3.8-flash", String::new()),
    ] {
        let provider = MockProvider::start(dialect).await;
        let config =
            ModelConfig { provider: name.into(), model: model.into(), ..provider.config() };
        let (model, sampling) = (model_of(config), everything());
        let ignored = model.ignores(&sampling).await;
        round(&mut model.exchange(&Request { sampling, ..talk() }).await).await;
        let body = provider.last_request().json;
        let fields = body.get("generationConfig").unwrap_or(&body).as_object().unwrap();
        let is_sampler = |value: &Value| *value == json!(0.5) || *value == json!(40);
        let mut found: Vec<_> =
            fields.iter().filter(|it| is_sampler(it.1)).map(|it| it.0).collect();
        let mut sent: Vec<_> = sent.split_whitespace().collect();
        found.sort();
        sent.sort();
        assert_eq!(found, sent, "{name}, {}", model.id());
        assert_eq!(ignored.len() + sent.len(), everything().iter().count(), "{name}: {ignored:?}");
    }
}

#[tokio::test]
async fn a_server_that_refuses_a_sampler_then_gets_the_temperature_alone() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let objection = json!({"loc": ["body", "seed"], "msg": "Extra inputs are not permitted"});
    provider.will(Script::raw(422, json!({"message": {"detail": [objection]}})));
    let (model, request) = (provider.model(), Request { sampling: everything(), ..talk() });
    let error = failure(&mut model.exchange(&request).await).await;
    assert!(matches!(error, ModelError::SamplerUnsupported { .. }), "{error:?}");
    round(&mut model.exchange(&request).await).await;
    let body = provider.last_request().json;
    assert_eq!((&body["temperature"], &body["seed"]), (&json!(0.5), &Value::Null));
}
