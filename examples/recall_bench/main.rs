//! Measures recall along the product's own path, from stored message to prompt.
//! `docs/recall.md` gives the method and the figures.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod conversations;
mod jsquad;
mod made_up_notes;
mod note_cost;
mod note_taking;
mod noted;
mod recorded_notes;
mod scale;
mod scale_notes;
mod server;
mod small_talk;
mod stage;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    measure: Measure,
    #[command(flatten)]
    setting: stage::Setting,
}

#[derive(Subcommand)]
enum Measure {
    /// The share of LoCoMo's evidence messages that reach the prompt.
    Locomo(conversations::Set),
    /// The same for Japanese group chat, by kind of question.
    Mpchat(conversations::Set),
    /// The share of PrefEval's requests for advice that bring back the asker's preference.
    Prefeval(conversations::Set),
    /// The share of JSQuAD's questions whose passage reaches the prompt.
    Jsquad { file: PathBuf },
    /// The share of greetings that bring back nothing, with both sets stored.
    SmallTalk { locomo: PathBuf, jsquad: PathBuf },
    /// The share of evidence that reaches the prompt in a made-up server.
    Server,
    /// The share of a set's evidence that reaches the prompt once notes have been taken.
    Notes(noted::Set),
    /// The calls and tokens that notes take for each of LoCoMo's messages.
    NoteCost { locomo: PathBuf },
    /// A turn's own time as the archive grows.
    Scale {
        #[arg(value_delimiter = ',', default_value = "10000,100000")]
        messages: Vec<usize>,
        #[arg(long, default_value_t = 200)]
        turns: usize,
        /// Compares each size with and without about so many notes.
        #[arg(long)]
        notes: Option<usize>,
    },
}

#[tokio::main]
async fn main() {
    let Arguments { measure, setting } = Arguments::parse();
    match measure {
        Measure::Locomo(set) => conversations::measure(&setting, "LoCoMo", &set).await,
        Measure::Mpchat(set) => conversations::measure(&setting, "Group chat", &set).await,
        Measure::Prefeval(set) => conversations::measure(&setting, "PrefEval", &set).await,
        Measure::Jsquad { file } => jsquad::measure(&setting, &file).await,
        Measure::SmallTalk { locomo, jsquad } => {
            small_talk::measure(&setting, &locomo, &jsquad).await
        }
        Measure::Server => server::measure(&setting).await,
        Measure::Notes(set) => noted::measure(&setting, &set).await,
        Measure::NoteCost { locomo } => note_cost::measure(&setting, &locomo).await,
        Measure::Scale { messages, turns, notes: Some(notes) } => {
            scale_notes::measure(&setting, &messages, notes, turns).await
        }
        Measure::Scale { messages, turns, notes: None } => {
            scale::measure(&setting, &messages, turns).await
        }
    }
}

fn read_lines<T: serde::de::DeserializeOwned>(file: &std::path::Path) -> Vec<T> {
    let text =
        std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| serde_json::from_str(line).expect("a line in the format of docs/recall.md"))
        .collect()
}

/// The lines of one of our own data files, without its comments.
fn listed(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The mean as a percentage, with its standard error.
fn percent(scores: &[f64]) -> String {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / count;
    format!("{:.1}% ± {:.1} of {count}", mean * 100.0, (variance / count).sqrt() * 100.0)
}
