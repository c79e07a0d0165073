//! Reads a lorebook's entries.

use std::collections::BTreeSet;

use serde_json::Value;
use tabane_domain::{
    KeyLogic, LoreEntry, LoreGroup, LorePlace, LoreSize, Named, Phrase, limits, phrase, text,
};

use super::{DECORATORS, SCRIPTED, decorators, defaults, dialects, place};
use crate::json::{Loose, Object};
use crate::{Book, all_of, scripts, some_of};

/// The fields of an entry and of its `extensions` that we act on, or that only an editor needs.
#[rustfmt::skip]
const PLAIN_FIELDS: &[&str] = &[
    "keys", "secondary_keys", "content", "comment", "name", "enabled", "constant", "selective",
    "insertion_order", "priority", "case_sensitive", "risu_case_sensitive", "use_regex", "useRegex",
    "extensions", "extentions", "tabane", "position", "depth", "role", "probability",
    "useProbability", "selectiveLogic", "match_whole_words", "scan_depth", "group", "group_weight",
    "group_override", "sticky", "cooldown", "delay", "exclude_recursion", "prevent_recursion",
    "delay_until_recursion", "id", "entry_id", "addMemo", "displayIndex", "display_index", "mode",
    "folder", "category", "type", "bookVersion", "lastUpdatedAt", "contextConfig", "weight",
];

/// The same for a book.
#[rustfmt::skip]
const PLAIN_SETTINGS: &[&str] = &[
    "entries", "lexicon", "name", "description", "scan_depth", "recursive_scanning", "extensions",
    "originalData", "categories", "order", "lorebookVersion", "kind", "type", "ver", "id", "_id",
];

/// Takes the entries out of `book`.
pub fn read(book: &mut Object) -> Result<Book, Phrase> {
    let (defaults, mut read, mut size) = (defaults(book), Book::default(), LoreSize::default());
    let (mut too_long, mut scripted, mut blank) = (Vec::new(), Vec::new(), 0_usize);
    let mut ignored: BTreeSet<_> = book.others(PLAIN_SETTINGS).collect();
    for mut fields in dialects::entries(book) {
        let content = fields.text("content");
        let is_too_long = content.chars().nth(limits::PROMPT_CHARS).is_some();
        if is_too_long {
            fields.shift_remove("content");
        }
        let entry = entry(fields, &defaults, &mut ignored);
        size.add(&entry)?;
        scripted.extend(scripts::are_in(&content).then(|| entry.label()));
        match entry {
            entry if is_too_long => too_long.push(entry.label()),
            entry if entry.text.is_empty() => blank += 1,
            entry => read.entries.push(entry),
        }
    }
    let ignored = Vec::from_iter(ignored);
    let limit = limits::PROMPT_CHARS;
    let remarks = [
        (blank, phrase!("card-lore-blank", count = blank)),
        (too_long.len(), phrase!("card-lore-too-long", names = some_of(&too_long), limit = limit)),
        (scripted.len(), phrase!("card-scripts", names = some_of(&scripted))),
        (ignored.len(), phrase!("card-lore-ignored", names = all_of(&ignored))),
    ];
    read.remarks.extend(remarks.into_iter().filter(|it| it.0 > 0).map(|it| it.1));
    Ok(read)
}

fn entry(mut fields: Object, book: &LoreEntry, ignored: &mut BTreeSet<String>) -> LoreEntry {
    let mut more = fields.take_object("extensions");
    ignored.extend(fields.others(PLAIN_FIELDS).chain(more.others(PLAIN_FIELDS)));
    let place = place::read(&more);
    if place.is_none() && more.is_set("position") {
        ignored.insert("position".to_owned());
    }
    let timer = |name| more.count(name).unwrap_or(0).min(LoreEntry::MAX_TIMER);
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
        matches_whole_words: more.flag("match_whole_words").unwrap_or(true),
        scan_depth: more.count("scan_depth").unwrap_or(book.scan_depth),
        sticky: timer("sticky"),
        cooldown: timer("cooldown"),
        delay: timer("delay"),
        probability: chance.map_or(100, |percent| percent.min(100) as u8),
        place,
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
    let leftovers = decorators::apply(&mut entry, &fields.text("content"));
    ignored.extend(leftovers.ignored.into_iter().take(20));
    if !leftovers.kept.is_empty() {
        fields.set(DECORATORS, leftovers.kept);
    }
    if scripts::are_in(&entry.text) {
        let plain = scripts::strip(&entry.text);
        fields.set(SCRIPTED, std::mem::replace(&mut entry.text, plain));
    }
    entry.is_early = entry.place == Some(LorePlace::BeforeCharacter);
    if let Some(Value::Object(ours)) = more.shift_remove("tabane") {
        restore(&mut entry, &ours, more.count("position"));
    }
    more.retain(|setting, _| setting != "cooldown" && setting != "delay");
    for own in ["content", "keys", "enabled", "constant", "insertion_order", "priority"] {
        fields.shift_remove(own);
    }
    more.retain(|_, value| !value.is_null());
    fields.set("extensions", more);
    LoreEntry { foreign: serde_json::to_string(&fields).ok(), ..entry }
}

/// What an export of ours had no standard field for.
fn restore(entry: &mut LoreEntry, ours: &Object, position: Option<usize>) {
    if ours.contains_key("name") {
        entry.book = defaults(ours).book;
        entry.book_budget = ours.count("token_budget").filter(|&tokens| tokens > 0);
    }
    // It counts only while no other program has moved the entry.
    if position.is_some() && ours.count("unplaced_at") == position {
        (entry.place, entry.is_early) = (None, position == Some(0));
    }
}
