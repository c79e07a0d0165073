//! Embeddings through a provider, and which model a setting means.

use tabane_domain::{Locale, Phrase};
use tabane_llm::{Embedder, ModelConfig};
use tabane_testkit::provider::{Dialect, MockProvider, embedding};

fn embedder(spec: &str, url: Option<String>, chat: &ModelConfig) -> Result<Embedder, Phrase> {
    Embedder::new(spec, url, None, chat, "unused".into())
}

#[tokio::test]
async fn vectors_come_back_in_order_and_of_unit_length_whatever_the_texts() {
    for dialect in [Dialect::Chat, Dialect::Responses, Dialect::Gemini] {
        let provider = MockProvider::start(dialect).await;
        let mut texts: Vec<String> = (0..120).map(|number| format!("text {number}")).collect();
        texts.extend([" ".into(), "長".repeat(50_000)]);
        let embedder = embedder(" small ", None, &provider.config()).unwrap();
        let mut charges = Vec::new();
        let vectors = embedder.embed(texts.clone(), &mut charges).await.unwrap();
        let is_reported: Vec<_> = charges.iter().map(|it| it.usage.prompt > 0).collect();
        assert_eq!(is_reported, [dialect != Dialect::Gemini; 4]);

        assert_eq!((embedder.name(), vectors.len()), ("small", 122));
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
        for (text, vector) in texts.iter().zip(&vectors).take(120) {
            let raw = embedding(text);
            assert!((dot(vector, vector) - 1.0).abs() < 1e-4);
            assert!((dot(vector, &raw) - dot(&raw, &raw).sqrt()).abs() < 1e-4, "{text}");
        }
    }
}

#[tokio::test]
async fn the_chat_model_s_key_goes_only_to_its_own_server() {
    let chat = MockProvider::start(Dialect::Chat).await;
    let other = MockProvider::start(Dialect::Chat).await;
    let embed = async |provider: &MockProvider| {
        let embedder = embedder("openai:small", Some(provider.url()), &chat.config()).unwrap();
        embedder
            .embed(vec!["hello".into()], &mut Vec::new())
            .await
            .map_err(|phrase| phrase.text(Locale::English))
    };
    assert!(embed(&chat).await.is_ok());
    let complaint = embed(&other).await.unwrap_err();
    assert!(complaint.contains("TABANE_EMBEDDING_API_KEY"), "{complaint}");
}

#[tokio::test]
async fn a_provider_without_embeddings_is_refused_at_once() {
    let anthropic = MockProvider::start(Dialect::Anthropic).await.config();
    for chat in [anthropic, ModelConfig::default()] {
        let complaint = embedder("text-embedding-3-small", None, &chat).err().unwrap();
        assert_eq!(complaint.key(), "models-embedding-unserved");
    }
}

/// Nothing here is contacted.
#[test]
fn a_hosted_model_always_has_a_price() {
    for (spec, url, stated, price) in [
        ("openai:text-embedding-3-small", None, None, Some(0.02)),
        ("openai:text-embedding-3-small", None, Some(0.07), Some(0.07)),
        ("new", Some("https://vectors.example/v1"), None, Some(0.5)),
        ("new", Some("http://localhost:8080/v1"), None, None),
        ("ollama:nomic-embed-text", None, None, None),
    ] {
        let embedder = embedder(spec, url.map(str::to_owned), &ModelConfig::default()).unwrap();
        assert_eq!(embedder.priced(stated).prices().map(|it| it.input), price, "{spec}");
    }
}

#[cfg(feature = "local-models")]
#[test]
fn a_local_model_has_one_name_however_it_is_written() {
    let name = |spec| embedder(spec, None, &ModelConfig::default()).unwrap().name().to_owned();
    let whole = "sentence-transformers/all-MiniLM-L6-v2";
    for spec in [whole, "all-MiniLM-L6-v2", "local: all-MiniLM-L6-v2", "\"all-MiniLM-L6-v2\"\r"] {
        assert_eq!(name(spec), whole);
    }
    assert_eq!(name("intfloat/e5-small-v2"), "intfloat/e5-small-v2");
}
