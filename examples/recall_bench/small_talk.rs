//! Greetings, said where there is much that could be brought back by mistake.

use std::path::Path;

use crate::conversations::Conversation;
use crate::stage::{Setting, Stage};

pub async fn measure(setting: &Setting, locomo: &Path, jsquad: &Path) {
    let (articles, mut scores) = (crate::read_lines(jsquad), Vec::new());
    for conversation in crate::read_lines::<Conversation>(locomo) {
        let stage = Stage::new(setting, 1).await;
        crate::jsquad::store(&stage, &articles).await;
        conversation.store(&stage).await;
        scores.extend(say_all(setting, &stage).await);
        stage.close().await;
    }
    println!("Small talk that brings back nothing: {}", crate::percent(&scores));
}

/// 1 for each line that brings back nothing.
pub async fn say_all(setting: &Setting, stage: &Stage) -> Vec<f64> {
    let mut scores = Vec::new();
    for line in crate::listed(include_str!("data/small-talk.txt")) {
        let prompt = stage.ask(0, "Visitor", line).await;
        let is_quiet = prompt.recalled.is_empty() && prompt.passages == 0;
        if !is_quiet && setting.misses {
            println!(
                "{} messages and {} passages for: {line}",
                prompt.recalled.len(),
                prompt.passages
            );
        }
        scores.push(f64::from(is_quiet));
    }
    scores
}
