//! Long conversations between two people, with questions labelled by their evidence.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use tabane_domain::{Message, MessageId};

use crate::stage::{Setting, Stage};

#[derive(Deserialize)]
pub struct Conversation {
    messages: Vec<Line>,
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Line {
    id: String,
    author: String,
    time: Timestamp,
    text: String,
}

#[derive(Deserialize)]
struct Question {
    text: String,
    category: u8,
    evidence: Vec<String>,
}

impl Conversation {
    /// Stores it in the stage's first channel, .
    pub async fn store(&self, stage: &Stage) {
        let message = |line: &Line| stage.message(0, &line.author, line.time, &line.text);
        stage.store(&self.messages.iter().map(message).collect::<Vec<Message>>()).await;
    }
}

pub async fn measure(setting: &Setting, file: &Path, budgets: &[usize]) {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let mut results: BTreeMap<usize, Vec<(u8, f64, usize)>> = BTreeMap::new();
    for conversation in crate::read_lines::<Conversation>(file) {
        let stage = Stage::new(setting, 1).await;
        conversation.store(&stage).await;

        for &budget in budgets {
            stage.set_recall_tokens(budget).await;
            for question in &conversation.questions {
                let prompt = stage.ask(0, "Quizmaster", &question.text).await;
                let is_there = |line: &&Line| prompt.text.contains(&line.text);
                let evidence =
                    conversation.messages.iter().filter(|it| question.evidence.contains(&it.id));
                let score =
                    evidence.clone().filter(is_there).count() as f64 / evidence.count() as f64;

                let recalled = conversation
                    .messages
                    .iter()
                    .filter(|it| prompt.recalled.contains(&MessageId::first_at(it.time)));
                let days: BTreeSet<_> =
                    recalled.clone().map(|it| it.time.strftime("[%F]\n").to_string()).collect();
                let lines = recalled.map(|it| format!("{}: {}\n", it.author, it.text)).chain(days);
                let spent = lines.map(|line| tokenizer.encode_ordinary(&line).len()).sum();
                results.entry(budget).or_default().push((question.category, score, spent));
            }
        }
        stage.close().await;
    }
    for (budget, results) in results {
        let scores = |category: Option<u8>| {
            let chosen =
                results.iter().filter(|it| category.is_none_or(|category| it.0 == category));
            crate::percent(&chosen.map(|it| it.1).collect::<Vec<_>>())
        };
        let spent = || results.iter().map(|it| it.2);
        println!("LoCoMo, {budget} tokens: {}", scores(None));
        println!(
            "  o200k tokens recalled: mean {}, most {}, over the budget {} times",
            spent().sum::<usize>() / results.len(),
            spent().max().unwrap(),
            spent().filter(|&spent| spent > budget).count()
        );
        for (category, name) in (1..).zip(["multi-hop", "temporal", "inference", "single-hop"]) {
            println!("  {name}: {}", scores(Some(category)));
        }
    }
}
