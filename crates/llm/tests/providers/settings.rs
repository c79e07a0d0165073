//! Models as operators write them down.

use tabane_domain::{Locale, Phrase, Prices};
use tabane_llm::{ModelConfig, Models, Provider, providers};
use tabane_testkit::provider::{API_KEY, Dialect, MockProvider, model_of};

use crate::common::{round, talk};

fn ollama(name: &str) -> ModelConfig {
    let (provider, model) = ("ollama".into(), "qwen3".into());
    ModelConfig { name: name.into(), provider, model, ..ModelConfig::default() }
}

fn models(named: Vec<ModelConfig>, fallback: Option<&str>) -> Result<Models, Phrase> {
    Models::new(ollama(""), named, fallback.map(str::to_owned), "unused".into())
}

fn complaint(named: Vec<ModelConfig>, fallback: Option<&str>) -> String {
    models(named, fallback).err().expect("no complaint").text(Locale::English)
}

#[test]
fn each_mistake_is_named_with_its_table() {
    let big = || ModelConfig { name: "big".into(), ..ModelConfig::default() };
    let of = |provider: &str| ModelConfig { provider: provider.into(), ..big() };
    let at = |url: &str| ModelConfig { url: Some(url.into()), ..big() };
    let prices = Some(Prices { input: -1.0, ..Prices::default() });
    let extra = [("max_tokens".to_owned(), 5.into())].into_iter().collect();
    for (config, expected) in [
        (of("antropic"), "Did you mean \"anthropic\"?"),
        (of("sk-secret-in-the-wrong-place"), "must be one of: openrouter, "),
        (ModelConfig { model: "gpt-6-luna".into(), ..big() }, "but not whose it is"),
        (of("openai-compatible"), "needs the server's address"),
        (at("ftp://me:sk-secret@host"), "is not a web address"),
        (at("http://"), "is not a web address"),
        (at("http:/localhost:8080"), "is not a web address"),
        (at("sk-secret-in-the-wrong-place"), "is not a web address"),
        (
            ModelConfig { api_key: Some("sk-secret and more".into()), ..of("openai") },
            "Copy it again",
        ),
        (
            ModelConfig { context_tokens: Some(0), ..big() },
            "`context_tokens` must be between 256 and",
        ),
        (
            ModelConfig { context_tokens: Some(4096), reply_tokens: Some(4096), ..big() },
            "`reply_tokens` must be between 16 and 3,968",
        ),
        (
            ModelConfig { timeout_seconds: Some(f64::NAN), ..big() },
            "`timeout_seconds` must be between",
        ),
        (ModelConfig { stall_seconds: Some(-1.0), ..big() }, "`stall_seconds` must be between"),
        (ModelConfig { prices, ..big() }, "per million tokens"),
        (ModelConfig { extra, ..big() }, "set `reply_tokens` instead"),
        (ModelConfig { omit: vec!["messages".into()], ..big() }, "`messages` cannot be changed"),
    ] {
        let complaint = complaint(vec![config], None);
        assert!(complaint.starts_with("In [models.big] of tabane.toml: "), "{complaint}");
        assert!(complaint.contains(expected) && !complaint.contains("sk-secret"), "{complaint}");
    }
}

#[test]
fn models_are_found_by_name_and_the_default_stands_in() {
    let models = models(vec![ollama("Big")], Some(" ＢＩＧ")).unwrap();
    let names = [None, Some("big"), Some("gone")].map(|name| models.get(name).name());
    assert_eq!(names, ["qwen3", "Big", "qwen3"]);
    assert_eq!((models.all().len(), models.fallback().unwrap().name()), (2, "Big"));
}

#[tokio::test]
async fn the_model_for_notes_is_a_named_one_or_else_one_of_the_default_provider() {
    let provider = MockProvider::start(Dialect::Chat).await;
    let prices = Some(Prices { input: 9.0, ..Prices::default() });
    let default = ModelConfig { prices, context_tokens: Some(999), ..provider.config() };
    let small = ModelConfig { name: "Small".into(), model: "other".into(), ..provider.config() };
    let models = Models::new(default, vec![small], None, "unused".into()).unwrap();
    let choosing = |name| models.clone().with_notes_model(Some(name)).unwrap();
    assert!(choosing(" ").for_notes().is_none());
    let named = choosing("small");
    assert_eq!((named.for_notes().unwrap().id(), named.in_use().count()), ("other", 2));

    let models = choosing("tiny");
    assert!(models.find("tiny").is_none());
    assert_eq!((models.all().len(), models.in_use().count()), (2, 3));
    let tiny = models.for_notes().unwrap();
    let info = tiny.info().await;
    assert_eq!((info.prices, info.context_tokens), (None, 16_384));
    round(&mut tiny.exchange(&talk()).await).await;
    assert_eq!(provider.only_request().json["model"], "tiny");
}

#[cfg(feature = "local-models")]
#[test]
fn the_starter_model_has_no_provider_to_ask_for_a_notes_model() {
    let models = Models::new(ModelConfig::default(), Vec::new(), None, "unused".into()).unwrap();
    let complaint = models.with_notes_model(Some("tiny")).err().unwrap();
    assert_eq!(complaint.key(), "models-notes-no-provider");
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
    let info = model.info().await;
    assert!(model.is_starter() && !info.tools);
    assert_eq!(model.id(), tabane_local_models::STARTER_MODEL);
    assert_eq!((info.reply_tokens, info.prices), (256, Some(Prices::default())));
}

#[cfg(not(feature = "local-models"))]
#[test]
fn a_build_without_the_starter_says_so() {
    assert!(complaint(vec![ModelConfig::default()], None).contains("built without the starter"));
}
