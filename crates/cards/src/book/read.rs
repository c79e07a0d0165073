//! Reads a lorebook's entries, under a card's names or world-info's.

use std::collections::BTreeSet;

use serde_json::Value;
use tabane_domain::{
    KeyLogic, LoreEntry, LoreGroup, LoreSize, Named, Phrase, limits, phrase, split_keys, text,
};

use super::{DECORATORS, defaults};
use crate::json::{Loose, Object};
use crate::{Book, some_of};

/// World-info's names for a card entry's own fields, and then for those of its `extensions`.
const WORLD_INFO_FIELDS: [(&str, &str); 4] = [
    ("key", "keys"),
    ("keysecondary", "secondary_keys"),
    ("order", "insertion_order"),
    ("uid", "id"),
];
const WORLD_INFO_EXTENSIONS: [(&str, &str); 18] = [
    ("position", "position"),
    ("depth", "depth"),
    ("role", "role"),
    ("probability", "probability"),
    ("useProbability", "useProbability"),
    ("selectiveLogic", "selectiveLogic"),
    ("caseSensitive", "case_sensitive"),
    ("matchWholeWords", "match_whole_words"),
    ("scanDepth", "scan_depth"),
    ("group", "group"),
    ("groupOverride", "group_override"),
    ("groupWeight", "group_weight"),
    ("sticky", "sticky"),
    ("cooldown", "cooldown"),
    ("delay", "delay"),
    ("excludeRecursion", "exclude_recursion"),
    ("preventRecursion", "prevent_recursion"),
    ("delayUntilRecursion", "delay_until_recursion"),
];

/// Takes the entries out of `book`.
pub fn read(book: &mut Object) -> Result<Book, Phrase> {
    let listed = match book.shift_remove("entries") {
        Some(Value::Array(entries)) => entries,
        Some(Value::Object(entries)) => entries.into_values().collect(),
        _ => Vec::new(),
    };
    let (defaults, mut read, mut size) = (defaults(book), Book::default(), LoreSize::default());
    let (mut too_long, mut blank, mut ignored) = (Vec::new(), 0_usize, BTreeSet::new());
    for listed in listed {
        let mut fields = as_card_entry(listed);
        let is_too_long = fields.text("content").chars().nth(limits::PROMPT_CHARS).is_some();
        if is_too_long {
            fields.shift_remove("content");
        }
        let entry = entry(fields, &defaults, &mut ignored);
        size.add(&entry)?;
        match entry {
            entry if is_too_long => too_long.push(entry.label()),
            entry if entry.text.is_empty() => blank += 1,
            entry => read.entries.push(entry),
        }
    }
    if blank > 0 {
        read.remarks.push(phrase!("card-lore-blank", count = blank));
    }
    if !too_long.is_empty() {
        let names = some_of(&too_long);
        read.remarks.push(phrase!(
            "card-lore-too-long",
            names = names,
            limit = limits::PROMPT_CHARS
        ));
    }
    if !ignored.is_empty() {
        read.remarks.push(phrase!("card-lore-ignored", names = some_of(&Vec::from_iter(ignored))));
    }
    Ok(read)
}

/// An entry under a card's field names. Some sites write both sets of names, and a card's then win.
fn as_card_entry(listed: Value) -> Object {
    let Value::Object(mut fields) = listed else { return Object::new() };
    for (theirs, ours) in WORLD_INFO_FIELDS {
        if let Some(value) = fields.shift_remove(theirs).filter(|_| fields.field(ours).is_none()) {
            fields.set(ours, value);
        }
    }
    if fields.is_on("disable") {
        fields.set("enabled", false);
    }
    fields.shift_remove("disable");
    let mut extensions = fields.take_object("extensions");
    for (theirs, ours) in WORLD_INFO_EXTENSIONS {
        if let Some(value) =
            fields.shift_remove(theirs).filter(|_| extensions.field(ours).is_none())
        {
            extensions.set(ours, value);
        }
    }
    fields.set("extensions", extensions);
    fields
}

fn entry(mut fields: Object, book: &LoreEntry, ignored: &mut BTreeSet<String>) -> LoreEntry {
    let mut more = fields.take_object("extensions");
    let position = match more.text("position").as_str() {
        "before_char" => 0,
        _ => more.integer("position").unwrap_or(1),
    };
    let is_selective = fields.flag("selective").unwrap_or(false);
    let chance = more.count("probability").filter(|_| more.flag("useProbability") != Some(false));
    let logic = more.count("selectiveLogic").and_then(|number| KeyLogic::ALL.get(number));
    let name = fields.some_text("comment").unwrap_or_else(|| fields.text("name"));
    let mut entry = LoreEntry {
        name: text::excerpt(&name, limits::NAME_CHARS),
        keys: fields.words("keys"),
        is_enabled: fields.flag("enabled").unwrap_or(true),
        is_constant: fields.is_on("constant"),
        secondary_keys: if is_selective { fields.words("secondary_keys") } else { Vec::new() },
        logic: logic.copied().unwrap_or_default(),
        is_case_sensitive: more.flag("case_sensitive").unwrap_or(fields.is_on("case_sensitive")),
        matches_whole_words: more.is_on("match_whole_words"),
        scan_depth: more.count("scan_depth").unwrap_or(book.scan_depth),
        sticky: more.count("sticky").unwrap_or(0),
        probability: chance.map_or(100, |percent| percent.min(100) as u8),
        is_early: position == 0,
        order: fields.integer("insertion_order").unwrap_or(book.order),
        priority: fields.integer("priority"),
        wakes_others: book.wakes_others && !more.is_on("prevent_recursion"),
        can_be_woken: !more.is_on("exclude_recursion"),
        must_be_woken: more.is_on("delay_until_recursion"),
        group: more.some_text("group").map(|name| LoreGroup {
            name,
            weight: more.count("group_weight").map_or(100, |weight| weight.min(1 << 20) as u32),
            is_preferred: more.is_on("group_override"),
        }),
        ..book.clone()
    };
    if let Some(Value::Object(origin)) = more.shift_remove("tabane") {
        let origin = defaults(&origin);
        (entry.book, entry.book_budget) = (origin.book, origin.book_budget);
    }
    let unused = ["cooldown", "delay"].into_iter().filter(|setting| more.is_on(setting));
    ignored.extend(unused.chain((position > 1).then_some("position")).map(str::to_owned));

    let decorators = decorate(&mut entry, &fields.text("content"));
    let first_words = decorators.iter().filter_map(|line| line.split_whitespace().next());
    ignored.extend(first_words.take(20).map(str::to_owned));
    if !decorators.is_empty() {
        fields.set(DECORATORS, decorators);
    }
    for own in ["content", "keys", "enabled", "constant", "insertion_order", "priority"] {
        fields.shift_remove(own);
    }
    more.retain(|_, value| !value.is_null());
    fields.set("extensions", more);
    LoreEntry { foreign: serde_json::to_string(&fields).ok(), ..entry }
}

/// Gives `entry` its text and the effect of the `@@` lines in `content`. Returns the other such lines.
fn decorate(entry: &mut LoreEntry, content: &str) -> Vec<String> {
    let (lines, text): (Vec<&str>, Vec<&str>) =
        content.lines().partition(|it| it.trim_start().starts_with("@@"));
    entry.text = text.join("\n").trim().to_owned();
    let (mut others, mut is_forced, mut is_barred) = (Vec::new(), false, false);
    let mut was_understood = false;
    for line in lines.into_iter().map(str::trim) {
        let is_fallback = line.starts_with("@@@");
        if is_fallback && was_understood {
            continue;
        }
        let words = line.trim_start_matches('@');
        let (name, value) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        was_understood = true;
        match (name, value.trim().parse()) {
            ("activate", _) => is_forced = true,
            ("dont_activate", _) => is_barred = true,
            ("scan_depth", Ok(depth)) => entry.scan_depth = depth,
            ("additional_keys" | "exclude_keys", _) if entry.secondary_keys.is_empty() => {
                entry.secondary_keys = split_keys(value);
                entry.logic = if name == "exclude_keys" { KeyLogic::None } else { KeyLogic::Any };
            }
            _ => {
                was_understood = false;
                others.push(line.to_owned());
            }
        }
    }
    entry.is_constant |= is_forced;
    entry.is_enabled &= is_forced || !is_barred;
    others
}
