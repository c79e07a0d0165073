//! Counts the model calls that speaking first costs in a replay of group chat.
//!
//! ```sh
//! cargo run --example initiative_bench -- chats.jsonl
//! ```
//!
//! Each line of the file is `{"messages": [{"author", "time", "text"}, …]}`. Nobody calls a persona, and the
//! model always speaks. Each level is run twice: with every such post ignored, and with every one answered.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::path::PathBuf;

use clap::Parser;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;
use tabane_store::JobKind;
use tabane_testkit::world::World;

#[derive(Parser)]
struct Options {
    file: PathBuf,
    #[arg(long, default_value_t = 3_000)]
    lines: usize,
    /// The persona's description, from which its interests are read.
    #[arg(
        long,
        default_value = "映画、音楽、料理、旅行、ゲーム、猫、犬、天気、仕事、買い物が好き。"
    )]
    attribute: String,
}

#[derive(Deserialize)]
struct Chat {
    messages: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    author: String,
    time: Timestamp,
    text: String,
}

#[tokio::main]
async fn main() {
    let options = Options::parse();
    let file = std::fs::read_to_string(&options.file).expect("the file cannot be read");
    let chats =
        file.lines().map(|line| serde_json::from_str::<Chat>(line).expect("a line is no chat"));
    let mut lines: Vec<_> = chats.flat_map(|chat| chat.messages).take(options.lines).collect();
    lines.sort_by_key(|line| line.time);
    for level in ["low", "medium", "high"] {
        let calls = [
            replay(&options, &lines, level, false).await,
            replay(&options, &lines, level, true).await,
        ];
        println!(
            "{}",
            json!({"level": level, "messages": lines.len(), "calls_if_ignored": calls[0], "calls_if_answered": calls[1]})
        );
    }
}

async fn replay(options: &Options, lines: &[Line], level: &str, is_answered: bool) -> usize {
    let world = World::with_notes().await;
    world.town.set_time(lines[0].time);
    world.manager().runs(&format!("/persona attribute add text:{}", options.attribute)).await;
    world.manager().runs(&format!("/server initiative level:{level} hours:0-24")).await;
    let mut posts = 0;
    for line in lines {
        world.town.set_time(line.time);
        let speaker = world.member(&line.author);
        speaker.says(&line.text).await;
        for kind in [JobKind::Notes, JobKind::FollowUp] {
            world.engine().jobs().run_due(kind).await.unwrap();
        }
        for (id, _) in world.town.posts(speaker.at).into_iter().skip(posts) {
            posts += 1;
            if is_answered {
                speaker.reacts(id, "👍").await;
            }
        }
    }
    world.stop().await;
    world.model().requests().len() + world.model().background().len()
}
