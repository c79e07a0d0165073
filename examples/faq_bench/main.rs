//! Measures how often a FAQ's answer reaches the model when members ask in their own words.
//! `docs/documents.md` gives the method and the figures. The model is a loopback mock.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::path::{Path, PathBuf};

use clap::Parser;
use serde_json::json;
use tabane_domain::Upload;
use tabane_llm::Embedder;
use tabane_locales as _;
use tabane_testkit::world::World;

const LARGE_BYTES: usize = 100_000;

#[derive(Clone, Parser)]
struct Arguments {
    /// As in `TABANE_EMBEDDING_MODEL`. Otherwise full text alone.
    #[arg(long)]
    embedding_model: Option<String>,
    #[arg(long, default_value = "target/models")]
    model_cache: PathBuf,
    /// Prints the questions whose answer was not found.
    #[arg(long)]
    misses: bool,
}

struct Set {
    language: &'static str,
    faq: &'static str,
    questions: &'static str,
    /// The text that the FAQ is buried in.
    filler: fn() -> String,
}

const SETS: [Set; 2] = [
    Set {
        language: "English",
        faq: include_str!("data/faq-en.tsv"),
        questions: include_str!("data/questions-en.tsv"),
        filler: manual,
    },
    Set {
        language: "Japanese",
        faq: include_str!("data/faq-ja.tsv"),
        questions: include_str!("data/questions-ja.tsv"),
        filler: japanese_texts,
    },
];

#[tokio::main]
async fn main() {
    let arguments = Arguments::parse();
    println!("| FAQ | In the prompt | Or found by the message as typed | Or by keywords |");
    for set in &SETS {
        let entry = |[_, heading, answer]: [&str; 3]| format!("## {heading}\n{answer}\n\n");
        let faq: String = rows(set.faq).map(entry).collect();
        let filler = (set.filler)();
        let filler = &filler[..filler.floor_char_boundary(LARGE_BYTES - faq.len())];
        let (start, end) = filler.split_at(
            filler[..filler.floor_char_boundary(filler.len() / 2)].rfind("\n## ").unwrap(),
        );
        for document in [faq.clone(), format!("{start}\n\n# FAQ\n\n{faq}# More\n{end}")] {
            measure(&arguments, set, document).await;
        }
    }
}

async fn measure(arguments: &Arguments, set: &Set, document: String) {
    let Arguments { embedding_model, model_cache, misses } = arguments.clone();
    let world = World::with(move |it| {
        let embedder =
            |name: &String| Embedder::new(name, None, None, &it.model, model_cache.clone());
        it.embedder = embedding_model.as_ref().map(|name| embedder(name).unwrap());
    })
    .await;
    let kilobytes = (document.len() + 500) / 1_000;
    let file = [("file", Upload::from_bytes("help.md", document))];
    world.manager().uploads("/memory document add", &file).await;
    world.engine().retrieval().embed_all().await.unwrap();
    let (mut asked, mut found) = (0, [0; 3]);
    for [topic, question, keywords] in rows(set.questions) {
        let [.., answer] = rows(set.faq).find(|row| row[0] == topic).unwrap();
        let mut hits = [false; 3];
        for (place, query) in [(1, question), (2, keywords)] {
            // Each is asked in a channel of its own, so that none reads as a follow-up.
            let member =
                world.member("Aoi").visiting(world.town.channel(&format!("room-{asked}-{place}")));
            world.model().will_call("search_documents", json!({ "query": query }));
            hits[0] = member.asks(question).await.contains(answer);
            hits[place] =
                hits[0] || world.model().last_request().tool_results().concat().contains(answer);
        }
        if misses && hits != [true; 3] {
            println!("{hits:?} {question}");
        }
        found.iter_mut().zip(hits).for_each(|(count, hit)| *count += usize::from(hit));
        asked += 1;
    }
    world.stop().await;
    let [prompt, typed, keywords] = found;
    println!("| {}, {kilobytes} KB | {prompt} of {asked} | {typed} | {keywords} |", set.language);
}

fn rows(text: &str) -> impl Iterator<Item = [&str; 3]> {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').collect::<Vec<_>>().try_into().expect("three columns"))
}

/// The files of one of the project's folders that have this extension, in the order of their names.
fn files(folder: &str, extension: &str) -> impl Iterator<Item = String> {
    let all = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = all.map(|entry| entry.unwrap().path()).collect();
    // That page describes this measurement.
    paths.retain(|it| {
        it.extension().is_some_and(|it| it == extension) && !it.ends_with("documents.md")
    });
    paths.sort();
    paths.into_iter().map(|path| std::fs::read_to_string(path).unwrap())
}

fn manual() -> String {
    files("docs", "md").collect()
}

/// The product's Japanese messages without their keys, eight under each heading.
fn japanese_texts() -> String {
    let all: String = files("locales/ja", "ftl").collect();
    let texts: Vec<_> = all.lines().filter_map(|line| Some(line.split_once(" = ")?.1)).collect();
    let section =
        |(texts, number): (&[&str], usize)| format!("\n## {number}\n{}\n", texts.join("\n\n"));
    texts.chunks(8).zip(1..).map(section).collect()
}
