//! A module imports only from the rows below it, and never what it must not know.

use crate::{captures, files};

const ROWS: &[&[&str]] = &[
    &["domain"],
    &["prompt", "search", "formats"],
    &["net"],
    &["store", "llm", "fetch", "mcp"],
    &["engine"],
    &["discord", "terminal", "web"],
    &["cli"],
];

fn sources(module: &str) -> Vec<(std::path::PathBuf, String)> {
    let without_tests = |(path, text): (_, String)| {
        (path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    files(format!("src/{module}"), "rs").into_iter().map(without_tests).collect()
}

#[test]
fn every_module_has_a_row() {
    let mut declared = captures(r"pub mod (\w+);", include_str!("../../src/lib.rs"));
    declared.retain(|module| !ROWS.concat().contains(&module.as_str()));
    assert_eq!(declared, [""; 0]);
}

#[test]
fn imports_point_downwards() {
    for (height, row) in ROWS.iter().enumerate() {
        for module in *row {
            let barred: Vec<_> =
                ROWS[height..].concat().into_iter().filter(|other| other != module).collect();
            for (path, text) in sources(module) {
                let imports = captures(r"crate::(\w+|\{[^;]*\})", &text).join(" ");
                let found = imports
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .find(|it| barred.contains(it));
                assert_eq!(found, None, "in {}", path.display());
            }
        }
    }
}

#[test]
fn each_kind_of_outside_world_is_known_to_its_own_module() {
    let pure = [ROWS[0], ROWS[1]].concat();
    for module in ROWS.concat() {
        let mut barred = Vec::new();
        barred.extend(["sqlx", "rusqlite"].into_iter().filter(|_| module != "store"));
        barred.extend((module != "discord").then_some("twilight_"));
        barred.extend((module != "mcp").then_some("rmcp"));
        barred.extend((module == "engine").then_some("reqwest"));
        if pure.contains(&module) {
            barred.extend(["tokio::", "async fn", "std::fs", "::now()"]);
        }
        for (path, text) in sources(module) {
            assert_eq!(
                barred.iter().find(|word| text.contains(**word)),
                None,
                "in {}",
                path.display()
            );
        }
    }
}
