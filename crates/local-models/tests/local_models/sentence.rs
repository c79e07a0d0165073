//! Local embeddings. The reference values are each vector's first six, from ONNX Runtime.

use tabane_local_models::SentenceModel;

use crate::model_cache;

async fn embed(model: &SentenceModel, texts: &[&str]) -> Vec<Vec<f32>> {
    let vectors = model.embed(texts.iter().map(|&text| text.to_owned()).collect()).await.unwrap();
    assert_eq!(vectors.len(), texts.len());
    for vector in &vectors {
        assert_eq!(vector.len(), 384);
        assert!((similarity(vector, vector) - 1.0).abs() < 1e-4);
    }
    vectors
}

fn similarity(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn assert_starts_with(vector: &[f32], reference: [f32; 6]) {
    let is_close = vector.iter().zip(reference).all(|(ours, theirs)| (ours - theirs).abs() < 1e-4);
    assert!(is_close, "{:?}", &vector[..6]);
}

#[tokio::test]
#[ignore = "needs all-MiniLM-L6-v2"]
async fn a_vector_matches_the_reference_whatever_is_embedded_beside_it() {
    let model = SentenceModel::new(" All-MiniLM-L6-v2 ", model_cache());
    let (medium, endless) = ("A longer line. ".repeat(9), "and so on ".repeat(100_000));
    let vectors = embed(&model, &["", &endless, "Movie night is on Friday.", &medium]).await;
    assert_starts_with(&vectors[2], [-0.02851, -0.02652, -0.06364, -0.02048, -0.03187, 0.05592]);

    let folder = model_cache().join("sentence-transformers/all-MiniLM-L6-v2");
    let from_folder = SentenceModel::new(folder.to_str().unwrap(), "unused".into());
    assert!(similarity(&embed(&from_folder, &[&medium]).await[0], &vectors[3]) > 0.9999);
}

#[tokio::test]
#[ignore = "needs paraphrase-multilingual-MiniLM-L12-v2"]
async fn an_english_question_finds_its_japanese_answer() {
    let name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
    let texts = ["When is movie night?", "映画の会は金曜日です。", "うちの猫は灰色です。"];
    let vectors = embed(&SentenceModel::new(name, model_cache()), &texts).await;
    assert_starts_with(&vectors[1], [-0.04982, -0.00097, -0.02677, -0.07806, 0.04241, 0.10047]);
    assert!(similarity(&vectors[0], &vectors[1]) > similarity(&vectors[0], &vectors[2]) + 0.3);
}

#[tokio::test]
async fn a_folder_that_holds_no_model_is_named_with_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let model = SentenceModel::new(folder.path().to_str().unwrap(), "unused".into());
    let refusal = async || model.embed(vec!["hello".into()]).await.unwrap_err();
    assert_eq!(refusal().await.key(), "local-incomplete");
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        std::fs::write(folder.path().join(file), "version https://git-lfs").unwrap();
    }
    assert_eq!(refusal().await.key(), "local-unloadable");
}
