//! The manual stays true to the program.

use tabane_domain::Named;
use tabane_prompt::BlockId;

use crate::{captures, files, root};

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let readmes = ["README.md", "README.ja.md"].map(|name| root().join(name));
    let readmes = readmes.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()));
    files("docs", "md").into_iter().chain(readmes).collect()
}

#[test]
fn the_command_reference_is_the_generated_one() {
    let path = root().join("docs/commands.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let expected =
        format!("{}{}", &page[..page.find("## /").unwrap()], tabane_commands::reference());
    if std::env::var_os("TABANE_TEST_UPDATE").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(page == expected, "run `TABANE_TEST_UPDATE=1 cargo test --test project`");
}

#[test]
fn every_link_leads_somewhere() {
    for (path, text) in pages() {
        for link in captures(r"\]\(([^)#:]+)[)#]", &text) {
            assert!(path.with_file_name(&link).exists(), "{link} in {}", path.display());
        }
    }
}

#[test]
fn every_command_that_a_text_names_exists() {
    let groups = "persona|memory|config|server|capabilities|conditioning|reminder|tool|personal";
    let texts = pages().into_iter().chain(files("locales", "ftl"));
    for (path, text) in texts.filter(|(path, _)| !path.ends_with("from-tomoribot.md")) {
        for named in captures(&format!("`/((?:{groups})(?: [a-z-]+)*)[` ]"), &text) {
            let is_it = |path: &str| {
                format!("{path} ").starts_with(&format!("{named} "))
                    || named.starts_with(&format!("{path} "))
            };
            assert!(
                tabane_commands::specs().any(|spec| is_it(spec.path)),
                "/{named} in {}",
                path.display()
            );
        }
    }
}

#[test]
fn the_page_on_the_prompt_lists_the_blocks_in_their_order() {
    let page = include_str!("../../docs/prompt.md").split("\n## ").nth(1).unwrap();
    assert_eq!(captures(r"(?m)^\| `(\w+)`", page), BlockId::NAMES);
}

#[test]
fn the_binary_holds_just_the_pages_that_its_index_lists() {
    let (index, pages) = tabane::MANUAL.split_first().unwrap();
    let mut listed = captures(r"\(tabane://docs/([^)]+)\)", index.1);
    let mut held: Vec<_> = pages.iter().map(|(name, _)| *name).collect();
    listed.sort();
    held.sort_unstable();
    assert_eq!(listed, held);
}
