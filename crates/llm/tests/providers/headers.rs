//! The operator's own headers.

use serde_json::json;
use tabane_domain::Locale;
use tabane_llm::{Embedder, ModelConfig, ModelError, Models};
use tabane_testkit::provider::{Dialect, MockProvider, Script, model_of};

use crate::common::{failure, round, talk, with_provider};

const WORKSPACE: &str = "wrkspc_01HeronQuill";

fn with_header(name: &str, value: &str, config: ModelConfig) -> ModelConfig {
    ModelConfig { headers: [(name.into(), value.into())].into(), ..config }
}

fn in_workspace(provider: &MockProvider) -> ModelConfig {
    with_header("Anthropic-Workspace-Id", WORKSPACE, provider.config())
}

in_every_dialect!(with_provider: they_go_with_every_request_and_show_nowhere);

async fn they_go_with_every_request_and_show_nowhere(provider: &MockProvider) {
    provider.require_workspace(WORKSPACE);
    assert_eq!(provider.model().check().await, Err(ModelError::NeedsWorkspace));
    let config = in_workspace(provider);
    let model = model_of(config.clone());
    assert_eq!(model.check().await, Ok(()));
    let mut exchange = model.exchange(&talk()).await;
    round(&mut exchange).await;

    provider
        .will(Script::raw(400, json!({"error": {"message": format!("No '{WORKSPACE}' today")}})));
    let error = failure(&mut exchange).await;
    assert_eq!(error, ModelError::Rejected { words: "No … today".into() });
    assert!(!format!("{config:?} {:?}", exchange.body()).contains(WORKSPACE));
}

#[tokio::test]
async fn an_embedding_model_gets_them_only_on_the_same_server() {
    let chat = MockProvider::start(Dialect::Chat).await;
    let other = MockProvider::start(Dialect::Chat).await;
    for (provider, gets_them) in [(&chat, true), (&other, false)] {
        provider.require_workspace(WORKSPACE);
        let (url, key) = (Some(provider.url()), Some(provider.api_key().into()));
        let embedder = Embedder::new("small", url, key, &in_workspace(&chat), "".into()).unwrap();
        assert_eq!(embedder.embed(vec!["hello".into()], &mut Vec::new()).await.is_ok(), gets_them);
    }
}

#[test]
fn a_bad_one_is_refused_without_its_value() {
    let ollama = ModelConfig { provider: "ollama".into(), ..ModelConfig::default() };
    for (name, value, remedy) in [
        ("x-key: hunter2", "1", "hyphens"),
        ("x-key", "hunter2\r\nx-more: 1", "`x-key`"),
        ("x-key", "hunter2の鍵", "`x-key`"),
        ("Content-Length", "hunter2", "itself"),
    ] {
        let models = Models::new(with_header(name, value, ollama.clone()), vec![], None, "".into());
        let complaint = models.err().expect(name).text(Locale::English);
        assert!(complaint.contains(remedy) && !complaint.contains("hunter2"), "{complaint}");
    }
}
