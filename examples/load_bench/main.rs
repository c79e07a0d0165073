//! Measures a tabane binary between a loopback Discord and a model that answers at once.
//!
//! ```sh
//! cargo build --release
//! cargo run --release --example load_bench -- target/release/tabane
//! ```
//!
//! It prints a line of JSON for each phase. CPU and memory are read from `/proc`, and are null on
//! other systems than Linux. The loopback Discord has no rate limits, so the rates are the bot's
//! own: the real one allows a bot 50 requests a second.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod bench;
mod model;
mod phases;
mod reminders;
mod usage;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use serde_json::json;

#[derive(Parser)]
struct Options {
    binary: PathBuf,
    /// Runs just this phase. May be repeated.
    #[arg(long)]
    only: Vec<Phase>,
    /// Channels whose turns are timed, one at a time.
    #[arg(long, default_value_t = 50, value_parser = at_least::<1>)]
    samples: usize,
    /// Channels that are kept busy at once.
    #[arg(long, default_value_t = 50, value_parser = at_least::<1>)]
    busy_channels: usize,
    /// Turns of the busy phase.
    #[arg(long, default_value_t = 3_000, value_parser = at_least::<1>)]
    busy_turns: usize,
    /// Servers, of ten channels each, to compare with ten servers.
    #[arg(long, default_value_t = 1_000, value_parser = at_least::<1>)]
    servers: usize,
    /// Turns of the endurance phase. Memory is taken after each tenth of them.
    #[arg(long, default_value_t = 100_000, value_parser = at_least::<10>)]
    endurance_turns: usize,
    /// Turns of each conversation of the prefix phase.
    #[arg(long, default_value_t = 200, value_parser = at_least::<4>)]
    prefix_turns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Phase {
    /// Start to ready, and idle memory.
    Start,
    /// Message to model request with Discord 50 ms away, and CPU and calls per turn.
    Latency,
    /// Turns a second, and memory afterwards.
    Busy,
    /// Memory and the time of a turn, with few servers and with many.
    Scale,
    /// Whether memory grows with the number of turns.
    Endurance,
    /// How much of each request repeats the start of the one before.
    Prefix,
    /// A turn with a preset of 200 prompts, beside one without.
    Preset,
    /// Punctuality, idle CPU and a turn with 100,000 pending reminders, beside a bot with none.
    Reminders,
}

fn at_least<const MIN: usize>(typed: &str) -> Result<usize, String> {
    typed.parse().ok().filter(|it| *it >= MIN).ok_or(format!("give a number from {MIN} up"))
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let mut options = Options::parse();
    // The bot runs in a folder of its own.
    options.binary = options.binary.canonicalize().unwrap_or_else(|error| {
        eprintln!("No binary at {}: {error}. Build one first.", options.binary.display());
        std::process::exit(2)
    });
    for phase in Phase::value_variants() {
        let figures = match phase {
            _ if !options.only.is_empty() && !options.only.contains(phase) => continue,
            Phase::Start => phases::start(&options).await,
            Phase::Latency => phases::latency(&options).await,
            Phase::Busy => phases::busy(&options).await,
            Phase::Scale => phases::scale(&options).await,
            Phase::Endurance => phases::endurance(&options).await,
            Phase::Prefix => phases::prefix(&options).await,
            Phase::Preset => phases::preset(&options).await,
            Phase::Reminders => reminders::compare(&options).await,
        };
        println!("{}", json!({format!("{phase:?}").to_lowercase(): figures}));
    }
}
