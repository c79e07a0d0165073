//! What a release offered keeps working: lines may be added to `surface.txt`, but never removed.

use std::collections::BTreeSet;

use tabane_commands::Kind;
use tabane_domain::{Locale, Named, Settings};
use tabane_prompt::{BlockId, template};

use crate::{captures, root};

fn offered() -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for spec in tabane_commands::specs() {
        lines.insert(format!("command /{} ({:?})", spec.path, spec.access));
        for option in &spec.options {
            let kind = format!("{:?}", option.kind);
            let kind = kind.split([' ', '(']).next().unwrap();
            let need = if option.required { "required" } else { "optional" };
            lines.insert(format!("command /{} {}: {kind}, {need}", spec.path, option.name));
            if let Kind::Choice(choices) = option.kind {
                lines.extend(
                    choices
                        .iter()
                        .map(|choice| format!("command /{} {}:{choice}", spec.path, option.name)),
                );
            }
        }
    }
    lines.extend(BlockId::NAMES.iter().map(|name| format!("block {name}")));
    lines.extend(tabane_engine::tool_names().map(|name| format!("tool {name}")));
    lines.extend(working_macros().map(|text| format!("macro {text}")));
    lines.extend(tabane::surface().iter().map(|it| format!("cli {it}")));
    lines.extend(tabane_web::routes().iter().map(|route| format!("route {route}")));
    lines
}

/// Of the macros that are documented or pinned, those that a template really fills in.
fn working_macros() -> impl Iterator<Item = String> {
    let documented = captures(r"`(\{[^`]*\})`", include_str!("../../docs/templates.md"));
    let pinned = captures(r"(?m)^macro (.*)", include_str!("surface.txt"));
    let conditions = ["tool:fetch_url", "tool_family:url_fetch", "!capability:self_teaching"];
    let conditions = conditions.map(|it| format!("{{{{if {it}}}}}a{{{{else}}}}b{{{{/if}}}}"));
    documented.into_iter().chain(pinned).chain(conditions).filter(|text| {
        let context = template::Context {
            bot: "Hina",
            user: "Ren",
            user_term: None,
            tools: &[],
            settings: &Settings::default(),
            locale: Locale::English,
            seed: 1,
            now: None,
            last_message: "",
            idle: jiff::SignedDuration::ZERO,
        };
        template::render(text, &context).text != *text
    })
}

#[test]
fn everything_that_was_offered_still_is() {
    let (path, offered) = (root().join("tests/project/surface.txt"), offered());
    let pinned: BTreeSet<_> =
        std::fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
    let is_gone = |line: &&String| !offered.contains(&line.replace(", required", ", optional"));
    assert_eq!(
        pinned.difference(&offered).filter(is_gone).collect::<Vec<_>>(),
        [""; 0],
        "these were released, and must keep working"
    );
    if std::env::var_os("TABANE_TEST_UPDATE").is_some() {
        return std::fs::write(
            path,
            offered.into_iter().map(|line| line + "\n").collect::<String>(),
        )
        .unwrap();
    }
    assert!(
        offered == pinned,
        "pin what is new with `TABANE_TEST_UPDATE=1 cargo test --test project`"
    );
}
