//! A crate depends only on the rows below it, and never on what it must not know. The same holds
//! for the modules of the engine.

use std::path::PathBuf;

use crate::{captures, files, root};

/// From the top down.
const CRATES: &[&[&str]] = &[
    &["discord", "terminal", "web"],
    &["commands"],
    &["engine"],
    &["store", "llm", "documents", "mcp"],
    &["local-models"],
    &["net"],
    &["prompt", "reply", "search", "cards"],
    &["images", "audio", "schedule"],
    &["domain"],
];
const PURE: &[&str] =
    &["prompt", "reply", "search", "cards", "images", "audio", "schedule", "domain"];

/// From the top down.
const ENGINE: &[&[&str]] = &[
    &["local"],
    &["engine"],
    &["inspection", "jobs"],
    &["notes"],
    &["channel"],
    &["turn"],
    &["tools"],
    &["gather"],
    &["retrieval"],
    &["calls", "turn_log", "notices"],
    &["context", "windows"],
    &["services", "leases"],
    &["front", "request", "policy", "clock", "heavy", "tasks", "util"],
];

fn without_tests((path, text): (PathBuf, String)) -> (PathBuf, String) {
    (path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
}

fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    files(folder, "rs").into_iter().map(without_tests).collect()
}

/// Without those that only its tests have.
fn dependencies(name: &str) -> Vec<String> {
    let manifest = std::fs::read_to_string(root().join(format!("crates/{name}/Cargo.toml")));
    let manifest: toml_edit::DocumentMut = manifest.unwrap().parse().unwrap();
    manifest["dependencies"].as_table().unwrap().iter().map(|(name, _)| name.to_owned()).collect()
}

fn sorted(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
    names.sort();
    names
}

#[test]
fn every_crate_and_every_module_of_the_engine_has_a_row() {
    let folders = root().join("crates").read_dir().unwrap();
    let folders = folders.map(|it| it.unwrap().file_name().into_string().unwrap());
    assert_eq!(sorted(folders.filter(|it| it != "testkit")), sorted(CRATES.concat()));
    let modules = captures(r"(?m)^mod (\w+);", &tabane_testkit::read("crates/engine/src/lib.rs"));
    assert_eq!(sorted(modules), sorted(ENGINE.concat()));
}

#[test]
fn crates_depend_downwards() {
    for (depth, row) in CRATES.iter().enumerate() {
        let below = CRATES[depth + 1..].concat();
        for name in *row {
            for used in dependencies(name).iter().filter_map(|it| it.strip_prefix("tabane-")) {
                assert!(below.contains(&used), "{name} depends on {used}");
            }
        }
    }
}

#[test]
fn the_engines_modules_import_downwards() {
    for (path, text) in sources("crates/engine/src") {
        let within = path.strip_prefix(root().join("crates/engine/src")).unwrap();
        let module = within.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let Some(depth) = ENGINE.iter().position(|row| row.contains(&module)) else { continue };
        let below = ENGINE[depth + 1..].concat();
        // A list, or a name that the crate's root hands on, would hide which module is meant.
        for used in captures(r"crate::(\w+|\{)", &text) {
            let is_allowed = used == "Result" || used == module || below.contains(&used.as_str());
            assert!(is_allowed, "crate::{used} in {}", within.display());
        }
        let is_top = within.iter().count() == 1 || within.ends_with("mod.rs");
        let way_out = if is_top { "super::" } else { "super::super" };
        assert!(!text.contains(way_out), "{way_out} in {}", within.display());
    }
}

#[test]
fn each_kind_of_outside_world_is_known_to_its_own_crate() {
    let owners = [
        ("sqlx", "store"),
        ("rusqlite", "store"),
        ("twilight", "discord"),
        ("rmcp", "mcp"),
        ("candle", "local-models"),
        ("pdf_oxide", "documents"),
        ("chardetng", "domain"),
    ];
    for name in CRATES.concat() {
        for used in dependencies(name) {
            let owner = owners.iter().find(|(library, _)| used.starts_with(library));
            assert!(owner.is_none_or(|(_, owner)| *owner == name), "{name} depends on {used}");
            assert!(used != "reqwest" || !["engine", "commands"].contains(&name), "{name}");
            assert!(used != "tokio" || !PURE.contains(&name), "{name}");
        }
    }
}

#[track_caller]
fn assert_never(words: &[&str], crates: &[&str], but_in: &str) {
    for name in crates {
        for (path, text) in sources(&format!("crates/{name}/src")) {
            let found = words.iter().find(|word| text.contains(**word));
            assert!(found.is_none() || path.ends_with(but_in), "{found:?} in {}", path.display());
        }
    }
}

#[test]
fn the_pure_crates_have_no_io_and_no_clock() {
    assert_never(&["async fn", "std::fs", "::now()"], PURE, "nowhere");
}

#[test]
fn the_time_of_day_is_read_only_from_the_engines_clock() {
    let words = ["Timestamp::now", "Zoned::now", "SystemTime::now"];
    assert_never(&words, &["engine", "commands"], "engine/src/clock.rs");
}

#[test]
fn only_the_meter_sends_a_request_to_a_model() {
    let above_llm = CRATES[..3].concat();
    assert_never(&["exchange.send("], &above_llm, "engine/src/calls/meter.rs");
    assert_never(&["embedder.embed("], &above_llm, "engine/src/calls/embeddings.rs");
}
