//! Rules that hold for the project as a whole.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod docs;
mod installing;
mod layers;
mod locales;
mod surface;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use regex::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each file under `folder` that ends in `extension`, with its text.
fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.is_dir() {
        true if path.ends_with("node_modules") => Vec::new(),
        true => files(&path, extension),
        false if path.extension().is_some_and(|it| it == extension) => {
            vec![(path.clone(), std::fs::read_to_string(path).unwrap())]
        }
        false => Vec::new(),
    };
    paths.flat_map(read).collect()
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    thread_local!(static COMPILED: RefCell<HashMap<String, Regex>> = RefCell::default());
    let compile = || Regex::new(pattern).unwrap();
    let pattern =
        COMPILED.with_borrow_mut(|all| all.entry(pattern.into()).or_insert_with(compile).clone());
    pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
}
