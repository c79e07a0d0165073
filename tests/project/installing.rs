//! What `cargo install` and `cargo package` need of the repository.

use std::path::Path;

use crate::{captures, files, root};

/// With a second one, `cargo install --git` refuses until it is told which is meant.
#[test]
fn no_other_package_has_a_program() {
    for (path, manifest) in ["crates", "locales"].iter().flat_map(|it| files(it, "toml")) {
        let has = |name| path.with_file_name(name).exists();
        assert!(
            !manifest.contains("[[bin]]") && !has("src/main.rs") && !has("src/bin"),
            "{path:?}"
        );
    }
}

/// A package holds only the files in its own folder.
#[test]
fn no_crate_includes_a_file_from_outside_its_folder() {
    for (path, text) in files("crates", "rs") {
        let within = path.strip_prefix(root().join("crates")).unwrap();
        let depth = Path::new(within).iter().count() - 2;
        let source = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for way_up in captures(r#"include_\w+!\(\s*(?:concat!\(\s*)?"((?:\.\./)+)"#, source) {
            assert!(way_up.len() / 3 <= depth, "{}", within.display());
        }
    }
}
