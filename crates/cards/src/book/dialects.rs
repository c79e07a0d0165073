//! The entries of world-info files, NovelAI, Agnai, RisuAI and Wyvern, put under a card's names.

use std::collections::HashSet;

use serde_json::Value;
use tabane_domain::{LoreSize, as_pattern};

use crate::json::{Loose, Object};

/// Other names for a card entry's own fields. Some sites write two sets, and a card's then win.
const FIELDS: &[(&str, &str)] = &[
    ("key", "keys"),
    ("keywords", "keys"),
    ("keysecondary", "secondary_keys"),
    ("secondkey", "secondary_keys"),
    ("secondaryKeys", "secondary_keys"),
    ("order", "insertion_order"),
    ("insertorder", "insertion_order"),
    ("weight", "insertion_order"),
    ("uid", "id"),
    ("text", "content"),
    ("entry", "content"),
    ("displayName", "comment"),
    ("forceActivation", "constant"),
    ("alwaysActive", "constant"),
];
/// The same for what a card's entry has in its `extensions`.
const EXTENSIONS: [(&str, &str); 25] = [
    ("position", "position"),
    ("depth", "depth"),
    ("role", "role"),
    ("probability", "probability"),
    ("activationPercent", "probability"),
    ("activation_chance", "probability"),
    ("useProbability", "useProbability"),
    ("selectiveLogic", "selectiveLogic"),
    ("key_logic", "selectiveLogic"),
    ("caseSensitive", "case_sensitive"),
    ("matchWholeWords", "match_whole_words"),
    ("match_whole_words", "match_whole_words"),
    ("whole_words_only", "match_whole_words"),
    ("scanDepth", "scan_depth"),
    ("scan_depth", "scan_depth"),
    ("group", "group"),
    ("groupOverride", "group_override"),
    ("groupWeight", "group_weight"),
    ("sticky", "sticky"),
    ("cooldown", "cooldown"),
    ("delay", "delay"),
    ("excludeRecursion", "exclude_recursion"),
    ("exclude_from_recursion", "exclude_recursion"),
    ("preventRecursion", "prevent_recursion"),
    ("delayUntilRecursion", "delay_until_recursion"),
];
/// Wyvern's names for SillyTavern's numbers.
const LOGICS: [&str; 4] = ["AND_ANY", "NOT_ALL", "NOT_ANY", "AND_ALL"];
/// One more than a server holds, so that a larger book is still refused.
const MAX_READ: usize = LoreSize::MAX_ENTRIES + 1;

/// The book that a whole file is, if it is one. Otherwise `root` stays as it was.
pub(crate) fn unwrap(root: &mut Object) -> Option<Object> {
    // RisuAI lists its entries under `data`.
    if root.field("data").is_some_and(|list| list[0].get("key").is_some()) {
        root.rename(&[("data", "entries")]);
    }
    let is_card = ["spec", "first_mes", "greeting"].iter().any(|field| root.contains_key(*field));
    let is_book = root.field("entries").is_some() || root.field("lexicon").is_some() && !is_card;
    is_book.then(|| std::mem::take(root))
}

/// Takes the entries out of `book`.
pub(super) fn entries(book: &mut Object) -> Vec<Object> {
    let categories = book.items("categories").iter().filter_map(Value::as_object);
    let closed = categories.filter(|it| it.flag("enabled") == Some(false));
    let closed: HashSet<_> = closed.filter_map(|it| it.some_text("id")).collect();
    let [mut entries, lexicon] = ["entries", "lexicon"]
        .map(|list| {
            let listed = match book.shift_remove(list) {
                Some(Value::Array(entries)) => entries,
                Some(Value::Object(entries)) => entries.into_values().collect(),
                _ => Vec::new(),
            };
            listed.into_iter().map(|entry| as_card_entry(entry, &closed))
        })
        .map(|list| list.take(MAX_READ).collect::<Vec<_>>());
    // Wyvern repeats some or all of its lexicon as `entries`.
    if !lexicon.is_empty() {
        let gist = |entry: &Object| (entry.words("keys"), entry.text("content"));
        let known: HashSet<_> = entries.iter().map(gist).collect();
        entries.extend(lexicon.into_iter().filter(|entry| !known.contains(&gist(entry))));
    }
    entries
}

fn as_card_entry(listed: Value, closed_categories: &HashSet<String>) -> Object {
    let Value::Object(mut fields) = listed else { return Object::new() };
    let (is_agnai, is_novelai) = (fields.contains_key("keywords"), fields.contains_key("text"));
    fields.rename(FIELDS);
    if fields.is_on("disable") || closed_categories.contains(&fields.text("category")) {
        fields.set("enabled", false);
    }
    fields.shift_remove("disable");
    if fields.text("mode") == "constant" {
        fields.set("constant", true);
    }
    if fields.field("selective").is_none() && fields.contains_key("key_logic") {
        fields.set("selective", true);
    }
    if is_agnai {
        let keys: Vec<_> = fields.words("keys").into_iter().map(wildcards_as_pattern).collect();
        fields.set("keys", keys);
    }
    if is_novelai {
        novelai(&mut fields);
    }
    let mut extensions = fields.take_object("extensions");
    for (theirs, ours) in EXTENSIONS {
        if let Some(value) =
            fields.shift_remove(theirs).filter(|_| extensions.field(ours).is_none())
        {
            extensions.set(ours, value);
        }
    }
    let logic = extensions.text("selectiveLogic");
    if let Some(number) = LOGICS.iter().position(|name| name.eq_ignore_ascii_case(&logic)) {
        extensions.set("selectiveLogic", number);
    }
    // RisuAI spells its own format's field so.
    let holders = [Some(&extensions), fields.object("extentions")];
    if holders.into_iter().flatten().any(|it| it.is_on("risu_case_sensitive")) {
        fields.set("case_sensitive", true);
    }
    fields.set("extensions", extensions);
    fields
}

/// In Agnai's keys `*` is any letters, and `?` is one.
fn wildcards_as_pattern(key: String) -> String {
    if !key.contains(['*', '?']) || as_pattern(&key).is_some() {
        return key;
    }
    let source = regex::escape(&key).replace(r"\*", r"\w*").replace(r"\?", r"\w");
    let edge = if key.is_ascii() { r"\b" } else { "" };
    format!("/{edge}{source}{edge}/i")
}

fn novelai(fields: &mut Object) {
    if let Some(priority) =
        fields.object("contextConfig").and_then(|it| it.integer("budgetPriority"))
    {
        fields.set("insertion_order", priority);
    }
    // `a & b` asks for both words.
    let both = |key: String| match key.split_once(" & ") {
        Some((a, b)) if as_pattern(&key).is_none() => {
            let [a, b] = [a, b].map(|word| regex::escape(word.trim()));
            format!("/{a}.*{b}|{b}.*{a}/is")
        }
        _ => key,
    };
    let keys: Vec<_> = fields.words("keys").into_iter().map(both).collect();
    fields.set("keys", keys);
}
