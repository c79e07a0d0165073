//! The models that run in this process, reached as any other is.

use std::path::{Path, PathBuf};

use tabane_domain::{Request, Sampler, Sampling};
use tabane_llm::{Embedder, ModelConfig, ModelError, Models};

use crate::common::{failure, reported, round, talk, text};

fn cache() -> PathBuf {
    let usual = || Path::new(env!("CARGO_TARGET_TMPDIR")).join("models");
    std::env::var_os("TABANE_MODEL_CACHE").map_or_else(usual, PathBuf::from)
}

#[tokio::test]
#[ignore = "needs the 135M model"]
async fn the_starter_answers_and_overflows_like_a_remote_model() {
    let (provider, model) = ("starter".into(), "HuggingFaceTB/SmolLM2-135M-Instruct".into());
    let config = ModelConfig { provider, model, ..ModelConfig::default() };
    let models = Models::new(config, Vec::new(), None, cache()).unwrap();
    let model = models.get(None);
    model.check().await.unwrap();

    let mut request =
        Request { sampling: Sampling::of(Sampler::Temperature, 0.0), reply_tokens: 16, ..talk() };
    request.turns[2].parts = vec![text("What is the capital of France?")];
    let mut exchange = model.exchange(&request).await;
    let reply = round(&mut exchange).await;
    assert!(reply.text.contains("Paris") && reported(&mut exchange)[0].output > 0, "{reply:?}");

    request.turns[2].parts = vec![text(&"word ".repeat(9000))];
    let error = failure(&mut model.exchange(&request).await).await;
    assert!(matches!(error, ModelError::Overflow { .. }), "{error}");
}

#[tokio::test]
#[ignore = "needs all-MiniLM-L6-v2"]
async fn a_sentence_model_is_found_by_its_short_name() {
    let chat = ModelConfig::default();
    let embedder = Embedder::new("all-MiniLM-L6-v2", None, None, &chat, cache()).unwrap();
    let vectors = embedder.embed(vec!["A heron.".into()], &mut Vec::new()).await.unwrap();
    assert_eq!(vectors.iter().map(Vec::len).collect::<Vec<_>>(), [384]);
}
