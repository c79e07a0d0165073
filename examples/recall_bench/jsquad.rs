//! Japanese Wikipedia articles as documents, with questions labelled by their passage.

use std::path::Path;

use serde::Deserialize;

use crate::stage::{Setting, Stage};

#[derive(Deserialize)]
pub struct Article {
    title: String,
    passages: Vec<Paragraph>,
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Paragraph {
    id: String,
    text: String,
}

#[derive(Deserialize)]
struct Question {
    text: String,
    evidence: Vec<String>,
}

pub async fn store(stage: &Stage, articles: &[Article]) {
    for article in articles {
        let paragraphs: Vec<_> = article.passages.iter().map(|it| it.text.as_str()).collect();
        stage.add_document(&article.title, &paragraphs).await;
    }
}

pub async fn measure(setting: &Setting, file: &Path) {
    let articles: Vec<Article> = crate::read_lines(file);
    let stage = Stage::new(setting, 1).await;
    store(&stage, &articles).await;
    let (mut scores, mut passages) = (Vec::new(), Vec::new());
    for article in &articles {
        for question in &article.questions {
            let prompt = stage.ask(0, "Quizmaster", &question.text).await;
            let mut evidence =
                article.passages.iter().filter(|it| question.evidence.contains(&it.id));
            let is_found = evidence.any(|it| prompt.text.contains(it.text.trim()));
            if prompt.passages == 0 && setting.misses {
                println!("nothing for: {}", question.text);
            }
            scores.push(f64::from(is_found));
            passages.push(prompt.passages);
        }
    }
    stage.close().await;
    println!("JSQuAD: {}", crate::percent(&scores));
    let mean = passages.iter().sum::<usize>() as f64 / passages.len() as f64;
    println!("  passages in the prompt: mean {mean:.1}, most {}", passages.iter().max().unwrap());
}
