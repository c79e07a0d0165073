//! Models as operators write them down.

use tabane::domain::{Locale, Phrase, Prices};
use tabane::llm::{ModelConfig, Models, Provider, providers};

use crate::provider::{API_KEY, Dialect, MockProvider, model_of};

fn table(name: &str, text: &str) -> ModelConfig {
    ModelConfig { name: name.into(), ..toml::from_str(text).unwrap() }
}

fn ollama(name: &str) -> ModelConfig {
    table(name, "provider = 'ollama'\nmodel = 'qwen3'")
}

fn models(named: Vec<ModelConfig>, fallback: Option<&str>) -> Result<Models, Phrase> {
    Models::new(ollama(""), named, fallback.map(str::to_owned), "unused".into())
}

fn complaint(named: Vec<ModelConfig>, fallback: Option<&str>) -> String {
    models(named, fallback).err().expect("no complaint").text(Locale::English)
}

#[test]
fn each_mistake_is_named_with_its_table() {
    for (written, expected) in [
        ("provider = 'antropic'", "Did you mean \"anthropic\"?"),
        ("provider = 'sk-secret-in-the-wrong-place'", "must be one of: openrouter, "),
        ("model = 'gpt-6-luna'", "but not whose it is"),
        ("provider = 'openai-compatible'", "needs the server's address"),
        ("url = 'ftp://me:sk-secret@host'", "is not a web address"),
        ("url = 'http://'", "is not a web address"),
        ("url = 'http:/localhost:8080'", "is not a web address"),
        ("url = 'sk-secret-in-the-wrong-place'", "is not a web address"),
        ("provider = 'openai'\napi_key = 'sk-secret and more'", "Copy it again"),
        ("context_tokens = 0", "`context_tokens` must be between 256 and"),
        (
            "context_tokens = 4096\nreply_tokens = 4096",
            "`reply_tokens` must be between 16 and 3,968",
        ),
        ("timeout_seconds = nan", "`timeout_seconds` must be between"),
        ("stall_seconds = -1", "`stall_seconds` must be between"),
        ("prices = { input = -1, output = 1 }", "per million tokens"),
        ("extra = { max_tokens = 5 }", "set `reply_tokens` instead"),
        ("omit = ['messages']", "`messages` cannot be changed"),
    ] {
        let complaint = complaint(vec![table("big", written)], None);
        assert!(complaint.starts_with("In [models.big] of tabane.toml: "), "{complaint}");
        assert!(complaint.contains(expected) && !complaint.contains("sk-secret"), "{complaint}");
    }
}

#[test]
fn a_misspelt_key_is_refused() {
    for written in ["contxt_tokens = 8000", "prices = { input = 1, output = 2, cached = 0 }"] {
        let error = toml::from_str::<ModelConfig>(written).unwrap_err();
        assert!(error.message().contains("unknown field"), "{error}");
    }
}

#[test]
fn cached_tokens_cost_the_input_price_unless_told_otherwise() {
    let prices = table("", "prices = { input = 1, output = 2.5, cache_read = 0.1 }").prices;
    assert_eq!(prices, Some(Prices { input: 1.0, output: 2.5, cache_read: 0.1, cache_write: 1.0 }));
}

#[test]
fn models_are_found_by_name_and_the_default_stands_in() {
    let models = models(vec![ollama("Big")], Some(" ＢＩＧ")).unwrap();
    let names = [None, Some("big"), Some("gone")].map(|name| models.get(name).name());
    assert_eq!(names, ["qwen3", "Big", "qwen3"]);
    assert_eq!((models.all().len(), models.fallback().unwrap().name()), (2, "Big"));
}

#[test]
fn a_name_must_mean_one_model() {
    assert!(complaint(vec![ollama("big"), ollama("BIG")], None).contains("Two models"));
    assert!(complaint(vec![ollama("big")], Some("small")).ends_with("one of: qwen3, big."));
}

#[test]
fn a_table_may_bear_the_name_of_the_unnamed_default_model() {
    let models = models(vec![ollama("qwen3")], None).unwrap();
    assert_eq!([models.all()[0].name(), models.all()[1].name()], ["default", "qwen3"]);
}

#[test]
fn every_provider_is_found_by_its_name_and_has_what_a_wizard_needs() {
    for provider in providers() {
        assert_eq!(Provider::find(&provider.name.to_uppercase()).unwrap().name, provider.name);
        assert!(Locale::Japanese.has(provider.label().key()));
        assert_eq!(provider.needs_key, provider.key_url.is_some(), "{}", provider.name);
        assert_eq!(provider.needs_key, provider.suggested_model.is_some(), "{}", provider.name);
    }
    assert_eq!(Provider::find("LM Studio").unwrap().name, "lmstudio");
}

#[tokio::test]
async fn a_key_works_as_people_paste_it() {
    let provider = MockProvider::start(Dialect::Chat).await;
    for pasted in
        [format!(" {API_KEY}\r\n"), format!("\u{feff}“{API_KEY}”"), format!("Bearer {API_KEY}")]
    {
        let config = ModelConfig { api_key: Some(pasted.into()), ..provider.config() };
        assert!(!format!("{config:?}").contains(API_KEY));
        assert_eq!(model_of(config).check().await, Ok(()));
    }
}

#[cfg(feature = "local-models")]
#[tokio::test]
async fn with_nothing_set_the_starter_answers_for_free_and_without_tools() {
    let model = model_of(ModelConfig::default());
    let facts = model.facts().await;
    assert!(model.is_starter() && !facts.tools);
    assert_eq!(model.id(), tabane::llm::local::STARTER_MODEL);
    assert_eq!((facts.reply_tokens, facts.prices), (256, Some(Prices::default())));
}

#[cfg(not(feature = "local-models"))]
#[test]
fn a_build_without_the_starter_says_so() {
    assert!(complaint(vec![ModelConfig::default()], None).contains("built without the starter"));
}
