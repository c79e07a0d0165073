use std::collections::HashSet;

use tabane_commands::Scope;

use super::*;

fn list<'a>(node: &'a Value, field: &str) -> &'a [Value] {
    node[field].as_array().map_or(&[], Vec::as_slice)
}

/// The length of a field in its longest language.
fn longest(node: &Value, field: &str) -> usize {
    let texts = [&node[field], &node[format!("{field}_localizations")]["ja"]];
    texts.iter().filter_map(|it| it.as_str()).map(|it| it.chars().count()).max().unwrap_or(0)
}

fn size(node: &Value) -> usize {
    let children = list(node, "options").iter().chain(list(node, "choices"));
    let own = longest(node, "name") + longest(node, "description") + longest(node, "value");
    own + children.map(size).sum::<usize>()
}

fn assert_within_limits(node: &Value, above: &str) {
    let name = node["name"].as_str().unwrap();
    let (path, options) = (format!("{above} {name}"), list(node, "options"));
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    assert!((1..=32).contains(&name.len()) && name.chars().all(is_allowed), "{path}");
    assert!((1..=100).contains(&longest(node, "description")), "{path}");
    // A phrase without a text shows its key, in both languages.
    assert_ne!(node["description"], node["description_localizations"]["ja"], "{path}");
    assert!(options.len() <= 25 && list(node, "choices").len() <= 25, "{path}");
    assert!(options.is_sorted_by_key(|it| it["required"] != true), "{path}");
    let names: HashSet<_> = options.iter().map(|it| it["name"].as_str()).collect();
    assert_eq!(names.len(), options.len(), "{path}");
    options.iter().for_each(|option| assert_within_limits(option, &path));
}

fn leaves(node: &Value) -> usize {
    let branches = list(node, "options").iter().filter(|it| it["type"].as_u64() <= Some(2));
    branches.map(leaves).sum::<usize>().max(1)
}

#[test]
fn the_registered_set_is_whole_and_within_discords_limits() {
    let specs: Vec<_> = tabane_commands::specs().collect();
    let definitions = definitions(&specs);
    let offered: Vec<_> = specs.iter().filter(|spec| spec.surface != Surface::Button).collect();
    assert_eq!(definitions.iter().map(leaves).sum::<usize>(), offered.len());
    assert!(offered.iter().all(|spec| spec.path.split(' ').count() <= 3));
    let (slash, in_menus): (Vec<_>, Vec<_>) = definitions.iter().partition(|it| it["type"] == 1);
    assert!((1..=100).contains(&slash.len()) && in_menus.len() <= 15);
    for command in slash {
        assert_within_limits(command, "");
        assert!(size(command) <= 8_000, "{} has {} characters", command["name"], size(command));
    }
    for command in in_menus {
        assert!(longest(command, "name") <= 32, "{command}");
        assert!(!command["name_localizations"]["ja"].as_str().unwrap().is_ascii(), "{command}");
    }
}

fn spec(path: &'static str, access: Access) -> Spec {
    let warmth = OptionSpec {
        name: "warmth",
        required: false,
        kind: Kind::Number { min: 0.0, max: 2.0 },
        purpose: tabane_commands::Purpose::Plain,
    };
    Spec { path, access, scope: Scope::Local, surface: Surface::Slash, options: vec![warmth] }
}

#[test]
fn a_command_is_hidden_from_members_only_if_all_of_it_is_for_managers() {
    let definitions = definitions(&[
        &spec("config a", Access::Manager),
        &spec("memory server add", Access::Manager),
        &spec("config b set", Access::Manager),
        &spec("memory server list", Access::Anyone),
    ]);
    let needed = definitions.iter().map(|it| it["default_member_permissions"].as_str());
    assert_eq!(Vec::from_iter(needed), [Some("32"), None]);
}

#[test]
fn discords_way_of_writing_a_set_is_no_change_to_it() {
    let wanted = definitions(&[&spec("a", Access::Anyone), &spec("b", Access::Anyone)]);
    let mut registered: Vec<_> = wanted.iter().rev().cloned().collect();
    registered[0]["id"] = json!("7");
    registered[0]["default_member_permissions"] = json!(null);
    registered[0]["options"][0]["max_value"] = json!(2);
    registered[0]["options"][0].as_object_mut().unwrap().remove("required");
    assert!(is_same_set(&wanted, &registered));
    assert!(!is_same_set(&wanted[..1], &registered));
    registered[1]["options"][0]["description_localizations"]["ja"] = json!("古い説明");
    assert!(!is_same_set(&wanted, &registered));
}
