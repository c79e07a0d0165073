//! Long conversations, with questions labelled by their evidence: LoCoMo, PrefEval and group chat.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Deserialize;
use tabane_domain::{Message, MessageId};
use tiktoken_rs::CoreBPE;

use crate::stage::{Seen, Setting, Stage};

const LOCOMO_CATEGORIES: [&str; 4] = ["multi-hop", "temporal", "inference", "single-hop"];

#[derive(clap::Args)]
pub struct Set {
    file: PathBuf,
    #[arg(long, value_delimiter = ',', default_value = "1000,2000")]
    tokens: Vec<usize>,
}

#[derive(Deserialize)]
pub struct Conversation {
    #[serde(default)]
    pub id: String,
    pub messages: Vec<Line>,
    pub questions: Vec<Question>,
}

#[derive(Clone, Deserialize)]
pub struct Line {
    pub id: String,
    pub author: String,
    pub time: Timestamp,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Question {
    pub text: String,
    /// Otherwise a stranger asks it.
    pub asker: Option<String>,
    pub category: Option<Category>,
    pub evidence: Vec<String>,
}

#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(untagged)]
pub enum Category {
    Locomo(usize),
    Named(String),
}

pub struct Outcome {
    pub category: Option<Category>,
    pub score: f64,
    pub tokens: usize,
}

impl Conversation {
    /// Stores it in the stage's first channel.
    pub async fn store(&self, stage: &Stage) {
        let message = |line: &Line| stage.message(0, &line.author, line.time, &line.text);
        stage.store(&self.messages.iter().map(message).collect::<Vec<Message>>()).await;
    }

    /// The share of the question's evidence that is whole in the prompt.
    fn score(&self, question: &Question, prompt: &Seen) -> f64 {
        let evidence = self.messages.iter().filter(|it| question.evidence.contains(&it.id));
        let found = evidence.clone().filter(|it| prompt.text.contains(&it.text));
        found.count() as f64 / evidence.count() as f64
    }

    fn tokens_recalled(&self, prompt: &Seen, tokenizer: &CoreBPE) -> usize {
        let is_recalled = |it: &&Line| prompt.recalled.contains(&MessageId::first_at(it.time));
        let recalled = self.messages.iter().filter(is_recalled);
        let days: BTreeSet<_> =
            recalled.clone().map(|it| it.time.strftime("[%F]\n").to_string()).collect();
        let lines = recalled.map(|it| format!("{}: {}\n", it.author, it.text)).chain(days);
        lines.map(|line| tokenizer.encode_ordinary(&line).len()).sum()
    }
}

pub async fn measure(setting: &Setting, name: &str, set: &Set) {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let mut results: BTreeMap<usize, Vec<Outcome>> = BTreeMap::new();
    for conversation in crate::read_lines::<Conversation>(&set.file) {
        let stage = Stage::new(setting, 1).await;
        conversation.store(&stage).await;

        for &budget in &set.tokens {
            stage.set_recall_tokens(budget).await;
            for question in &conversation.questions {
                let asker = question.asker.as_deref().unwrap_or("Quizmaster");
                let prompt = stage.ask(0, asker, &question.text).await;
                let score = conversation.score(question, &prompt);
                if score < 1.0 && setting.misses {
                    println!("{score:.1} among {} for: {}", prompt.recalled.len(), question.text);
                }
                let tokens = conversation.tokens_recalled(&prompt, &tokenizer);
                let outcome = Outcome { category: question.category.clone(), score, tokens };
                results.entry(budget).or_default().push(outcome);
            }
        }
        stage.close().await;
    }
    for (budget, outcomes) in results {
        report(name, budget, &outcomes);
    }
}

pub fn report(name: &str, budget: usize, outcomes: &[Outcome]) {
    let scores: Vec<_> = outcomes.iter().map(|it| it.score).collect();
    println!("{name}, {budget} tokens: {}", crate::percent(&scores));
    let spent = || outcomes.iter().map(|it| it.tokens);
    println!(
        "  o200k tokens recalled: mean {}, most {}, over the budget {} times",
        spent().sum::<usize>() / outcomes.len(),
        spent().max().unwrap(),
        spent().filter(|&spent| spent > budget).count()
    );
    let mut categories: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Outcome { category, score, .. } in outcomes {
        category.iter().for_each(|it| categories.entry(it).or_default().push(*score));
    }
    for (category, scores) in categories {
        let name = match category {
            Category::Locomo(number) => LOCOMO_CATEGORIES[number - 1],
            Category::Named(name) => name,
        };
        println!("  {name}: {}", crate::percent(&scores));
    }
}
