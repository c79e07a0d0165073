//! What Ollama tells of its models, and what becomes of their thinking.

use serde_json::{Value, json};
use tabane_llm::{ModelConfig, PriceSource};
use tabane_testkit::provider::{Dialect, MockProvider, Script, model_of};

use crate::common::{failure, round, talk};

async fn ollama(running: Value, stored: Value) -> MockProvider {
    let provider = MockProvider::start(Dialect::Chat).await;
    provider.serve("/api/ps", 200, json!({"models": running}));
    provider.serve("/api/tags", 200, json!({"models": stored}));
    provider
}

#[tokio::test]
async fn abilities_come_from_its_list_under_any_provider_s_name() {
    for (capabilities, expected) in [
        (json!(["completion", "vision", "thinking"]), (true, false, 1024)),
        (json!(["completion", "tools"]), (false, true, 512)),
        (Value::Null, (false, true, 512)),
    ] {
        let stored = json!([{"name": "mock-model:latest", "capabilities": capabilities}]);
        let provider = ollama(json!([]), stored).await;
        for name in ["ollama", "openai"] {
            let info =
                model_of(ModelConfig { provider: name.into(), ..provider.config() }).info().await;
            assert_eq!((info.vision, info.tools, info.reply_tokens), expected, "{capabilities}");
        }
    }
}

#[tokio::test]
async fn thinking_is_switched_off_where_it_has_no_room_unless_the_operator_chose() {
    for (context, extra, effort) in [
        (4096, json!({}), json!("none")),
        (4096, json!({"reasoning_effort": "low"}), json!("low")),
        (32_768, json!({}), Value::Null),
    ] {
        let running = json!([{"name": "mock-model", "context_length": context}]);
        let provider =
            ollama(running, json!([{"name": "mock-model", "capabilities": ["thinking"]}])).await;
        let config =
            ModelConfig { extra: serde_json::from_value(extra).unwrap(), ..provider.config() };
        round(&mut model_of(config).exchange(&talk()).await).await;
        assert_eq!(provider.only_request().json["reasoning_effort"], effort, "{context}");
    }
}

#[tokio::test]
async fn a_cloud_model_is_neither_small_nor_free() {
    let copy = json!({"name": "mine:latest", "remote_host": "https://cloud.example:443",
                      "details": {"context_length": 131_072}});
    let provider = ollama(json!([]), json!([copy])).await;
    for (id, context) in [("mine", 131_072), ("big:120b-cloud", 16_384), ("big:cloud", 16_384)] {
        let config =
            ModelConfig { provider: "ollama".into(), model: id.into(), ..provider.config() };
        let info = model_of(config).info().await;
        assert_eq!(
            (info.context_tokens, info.price_source),
            (context, PriceSource::Assumed),
            "{id}"
        );
    }
}

#[tokio::test]
async fn a_model_that_thinks_all_the_same_gets_more_room() {
    let running = json!([{"name": "mock-model", "context_length": 4096}]);
    let provider =
        ollama(running, json!([{"name": "mock-model", "capabilities": ["thinking"]}])).await;
    provider.will(Script::empty().thinking("Let me see").cut_off());
    let model = provider.model();
    assert_eq!(model.info().await.reply_tokens, 1024);
    failure(&mut model.exchange(&talk()).await).await;
    assert_eq!(model.info().await.reply_tokens, 2048);
}
