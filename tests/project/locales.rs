//! Both languages say everything, and nothing is said that nobody reads.

use std::collections::{BTreeMap, BTreeSet};

use tabane_commands::Surface;
use tabane_domain::Locale;

use crate::{captures, files, root};

/// Each message's id, with the names of its attributes and variables.
fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut messages = BTreeMap::new();
    for (path, text) in files(format!("locales/{language}"), "ftl") {
        assert!(
            fluent_bundle::FluentResource::try_new(text.clone()).is_ok(),
            "{} does not parse",
            path.display()
        );
        for entry in captures(r"(?m)^([a-z][\w-]* =.*(?:\n+[ }].*)*)", &text) {
            let (id, body) = entry.split_once(" =").unwrap();
            let names = captures(r"(\$[\w-]+|\n +\.[\w-]+)", body)
                .iter()
                .map(|it| it.trim().to_owned())
                .collect();
            assert!(messages.insert(id.to_owned(), names).is_none(), "{id} is there twice");
        }
    }
    messages
}

#[test]
fn english_and_japanese_have_the_same_messages_with_the_same_variables() {
    let (english, japanese) = (messages("en"), messages("ja"));
    let differing =
        english.keys().chain(japanese.keys()).filter(|id| english.get(*id) != japanese.get(*id));
    assert_eq!(differing.collect::<BTreeSet<_>>(), BTreeSet::new());
}

#[test]
fn every_phrase_in_the_code_has_a_text_and_every_text_is_used() {
    let everywhere = |extension| [files("src", extension), files("crates", extension)].concat();
    let sources = ["rs", "js", "html"].into_iter().flat_map(everywhere);
    let is_of_tests = |path: &std::path::Path| {
        path.strip_prefix(root()).unwrap().iter().any(|it| it == "tests" || it == "testkit")
    };
    let sources = sources.filter(|(path, _)| !is_of_tests(path));
    let code: String = sources.map(|(_, text)| text).collect();
    let mut missing = captures(r#"(?m)^[^/\n]*(?:phrase|refuse)!\(\s*"([^"]+)""#, &code);
    missing.retain(|key| !Locale::English.has(key));
    assert_eq!(missing, [""; 0]);

    let paths = tabane_commands::specs().flat_map(|spec| {
        [spec.path]
            .into_iter()
            .chain(spec.path.match_indices(' ').map(|(end, _)| &spec.path[..end]))
    });
    let helps: BTreeSet<_> =
        paths.map(|path| tabane_commands::description(path).key().to_owned()).collect();
    let families = captures(r#""([a-z][\w-]*[.-])\{"#, &code);
    let is_used = |id: &String| match id.starts_with("command-") && id != "command-unknown" {
        true => helps.contains(id),
        false => {
            code.contains(&format!("\"{id}\""))
                || code.contains(&format!("\"{id}."))
                || families.iter().any(|family| id.starts_with(family.as_str()))
        }
    };
    assert_eq!(messages("en").into_keys().filter(|id| !is_used(id)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_command_and_option_has_help() {
    for spec in tabane_commands::specs().filter(|spec| spec.surface != Surface::Button) {
        let options = spec.options.iter().map(|option| spec.option_description(option.name));
        for phrase in options.chain([tabane_commands::description(spec.path)]) {
            assert!(Locale::Japanese.has(phrase.key()), "/{}: {}", spec.path, phrase.key());
        }
    }
}
