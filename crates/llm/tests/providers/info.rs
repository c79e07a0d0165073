//! Where a model's size, abilities and prices come from.

use serde_json::{Value, json};
use tabane_domain::Prices;
use tabane_llm::{ModelConfig, ModelError, ModelInfo, PriceSource};
use tabane_testkit::provider::{Dialect, MODEL, MockProvider, model_of};

use crate::common::{round, talk};

async fn serving(dialect: Dialect, path: &str, page: Value) -> MockProvider {
    let provider = MockProvider::start(dialect).await;
    provider.serve(path, 200, page);
    provider
}

async fn info(config: ModelConfig) -> ModelInfo {
    model_of(config).info().await
}

#[tokio::test]
async fn a_server_that_tells_nothing_gets_the_defaults_and_is_asked_once() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let model = provider.model();
    let (info, again) = tokio::join!(model.info(), model.info());
    assert_eq!((info.context_tokens, info.reply_tokens, info.prices), (16_384, 2048, None));
    assert_eq!((info.tools, info.vision), (true, false));
    round(&mut model.exchange(&talk()).await).await;
    assert_eq!((again, model.info().await), (info, info));
    assert_eq!(provider.gets().iter().filter(|path| *path == "/v1/models").count(), 1);
}

#[tokio::test]
async fn settings_beat_the_provider_which_beats_the_table() {
    let provider = MockProvider::start(Dialect::Anthropic).await;
    let config = ModelConfig { model: "claude-sonnet-4-6".into(), ..provider.config() };
    let listed = info(config.clone()).await;
    let prices = Prices { input: 3.0, output: 15.0, cache_read: 0.3, cache_write: 3.75 };
    assert_eq!(
        (listed.context_tokens, listed.reply_tokens, listed.vision),
        (1_000_000, 8192, true)
    );
    assert_eq!((listed.prices, listed.price_source), (Some(prices), PriceSource::Table));

    let entry = json!({"max_input_tokens": 200_000, "max_tokens": 4000,
                       "capabilities": {"image_input": {"supported": false}}});
    provider.serve("/v1/models/claude-sonnet-4-6", 200, entry);
    let told = info(config.clone()).await;
    assert_eq!((told.context_tokens, told.reply_tokens, told.vision), (200_000, 4000, false));

    let set = info(ModelConfig {
        context_tokens: Some(8000),
        reply_tokens: Some(4001),
        vision: Some(true),
        prices: Some(Prices::default()),
        ..config
    })
    .await;
    assert_eq!((set.context_tokens, set.reply_tokens, set.vision), (8000, 4001, true));
    assert_eq!((set.prices, set.price_source), (Some(Prices::default()), PriceSource::Stated));
}

#[tokio::test]
async fn each_server_s_way_of_telling_its_context_is_read() {
    let props = json!({"default_generation_settings": {"n_ctx": 3000}});
    let studio = json!({"key": MODEL, "loaded_instances": [{"config": {"context_length": 3000}}]});
    for (dialect, path, page) in [
        (Dialect::Chat, "/props", props.clone()),
        (Dialect::Anthropic, "/props", props),
        (Dialect::Chat, "/v1/models", json!({"data": [{"id": MODEL, "max_model_len": 3000}]})),
        (Dialect::Chat, "/v1/models", json!([{"id": MODEL, "context_length": 3000.0}])),
        (Dialect::Chat, "/api/v1/models", json!({"models": [studio]})),
        (Dialect::Gemini, "/v1beta/models/mock-model", json!({"inputTokenLimit": 3000})),
    ] {
        let info = serving(dialect, path, page).await.model().info().await;
        assert_eq!((info.context_tokens, info.reply_tokens), (3000, 375), "{path}");
    }
}

#[tokio::test]
async fn nonsense_from_a_server_is_passed_over() {
    let pricing = json!({"prompt": "-1", "completion": "-1"});
    let entry =
        json!({"id": MODEL, "context_length": 0, "max_model_len": 1e30, "pricing": pricing});
    let provider = serving(Dialect::Chat, "/v1/models", json!({"data": [null, entry]})).await;
    provider.serve("/props", 200, "<html>");
    let info = provider.model().info().await;
    assert_eq!((info.context_tokens, info.prices), (16_384, None));
}

#[tokio::test]
async fn a_template_that_would_drop_tools_is_offered_none() {
    let props = json!({"n_ctx": 4096, "modalities": {"vision": true},
                       "chat_template_caps": {"supports_tools": false}});
    let provider = serving(Dialect::Chat, "/props", props).await;
    let info = info(ModelConfig { provider: "llamacpp".into(), ..provider.config() }).await;
    assert_eq!((info.tools, info.vision, info.prices), (false, true, Some(Prices::default())));
}

#[tokio::test]
async fn openrouter_s_list_gives_prices_and_abilities() {
    let entry = json!({
        "id": "openai/gpt-4o", "context_length": 128_000,
        "top_provider": {"context_length": 64_000, "max_completion_tokens": null},
        "architecture": {"input_modalities": ["text", "image"]},
        "supported_parameters": ["reasoning"],
        "pricing": {"prompt": "0.0000011", "completion": "0.000004", "input_cache_read": "0.0000001"},
    });
    let provider = serving(Dialect::Chat, "/v1/models", json!({"data": [entry]})).await;
    let (name, model) = ("openrouter".into(), "openai/gpt-4o:nitro".into());
    let info = info(ModelConfig { provider: name, model, ..provider.config() }).await;
    let prices = Prices { input: 1.1, output: 4.0, cache_read: 0.1, cache_write: 1.1 };
    assert_eq!((info.context_tokens, info.reply_tokens, info.prices), (64_000, 8192, Some(prices)));
    assert_eq!((info.vision, info.tools), (true, false));
}

#[tokio::test]
async fn ollama_is_never_sent_more_than_it_has_loaded() {
    for name in ["ollama", "openai"] {
        let provider = serving(Dialect::Chat, "/api/ps", json!({"models": []})).await;
        let config = ModelConfig { provider: name.into(), ..provider.config() };
        let model = model_of(config.clone());
        assert_eq!(model.info().await.context_tokens, 4096);

        let running = json!({"name": "mock-model:latest", "context_length": 32_768});
        provider.serve("/api/ps", 200, json!({"models": [running]}));
        round(&mut model.exchange(&talk()).await).await;
        assert_eq!(model.info().await.context_tokens, 32_768);

        let hopeful = info(ModelConfig { context_tokens: Some(131_072), ..config }).await;
        assert_eq!(hopeful.context_tokens, 32_768);
    }
}

#[tokio::test]
async fn a_server_that_was_loading_is_asked_again_once_it_has_replied() {
    let provider = MockProvider::start(Dialect::Chat).await;
    provider.serve("/v1/models", 503, "Loading model");
    let model = provider.model();
    assert_eq!(model.info().await.context_tokens, 16_384);
    provider.serve("/props", 200, json!({"n_ctx": 2048}));
    round(&mut model.exchange(&talk()).await).await;
    assert_eq!(model.info().await.context_tokens, 2048);
}

#[tokio::test]
async fn the_check_names_the_model_that_was_probably_meant() {
    let list = json!({"data": [{"id": "qwen3:8b"}, {"id": "gemma3:latest"}]});
    let provider = serving(Dialect::Chat, "/v1/models", list).await;
    provider.serve("/v1/models/an-alias", 200, json!({"id": "qwen3:8b"}));
    let unknown = |model: &str, near: Option<&str>| {
        Err(ModelError::UnknownModel { model: model.into(), near: near.map(str::to_owned) })
    };
    for (model, verdict) in [
        ("gemma3", Ok(())),
        ("an-alias", Ok(())),
        ("qwen3-8b", unknown("qwen3-8b", Some("qwen3:8b"))),
        ("other", unknown("other", None)),
        ("", Err(ModelError::NoModel)),
    ] {
        let model = model_of(ModelConfig { model: model.into(), ..provider.config() });
        assert_eq!(model.check().await, verdict);
        assert_eq!(model.list().await.unwrap(), ["gemma3:latest", "qwen3:8b"]);
    }
}

#[tokio::test]
async fn a_server_without_a_list_or_with_one_model_passes_the_check() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let one = json!({"data": [{"id": "file.gguf"}]}).to_string();
    for (status, page) in [(404, ""), (405, ""), (501, ""), (200, "<html>"), (200, one.as_str())] {
        provider.serve("/v1/models", status, page);
        assert_eq!(provider.model().check().await, Ok(()), "{status} {page}");
    }
}

#[tokio::test]
async fn openrouter_s_key_is_tried_although_its_list_is_public() {
    let provider = MockProvider::start(Dialect::Chat).await;
    provider.serve("/v1/key", 401, "");
    let model = model_of(ModelConfig { provider: "openrouter".into(), ..provider.config() });
    assert_eq!(model.check().await, Err(ModelError::BadKey));
}

#[tokio::test]
async fn a_retired_model_fails_the_check_whether_or_not_it_is_listed() {
    let entry = |id, lifecycle| json!({"id": id, "lifecycle": lifecycle});
    let list = json!({"data": [entry("old", "deprecated"), entry("older", "retired")]});
    let provider = serving(Dialect::Anthropic, "/v1/models", list).await;
    provider.serve("/v1/models/old", 200, entry("old", "deprecated"));
    provider.serve("/v1/models/oldest", 200, entry("oldest", "retired"));
    let model = |id: &str| model_of(ModelConfig { model: id.into(), ..provider.config() });
    for id in ["older", "oldest"] {
        assert_eq!(model(id).check().await, Err(ModelError::Retired { model: id.into() }));
    }
    assert_eq!(
        (model("old").check().await, model("old").info().await.is_deprecated),
        (Ok(()), true)
    );
    assert_eq!(model("old").list().await.unwrap(), ["old"]);
}
