//! Writes a lorebook into a card, with what its entries brought and we do not act on.

use serde_json::{Value, json};
use tabane_domain::LoreEntry;

use super::{DECORATORS, SCRIPTED, decorators, defaults, foreign, place};
use crate::json::{Loose, Object};
use crate::{json, scripts};

/// Puts `entries` in `book`, for a card of `version` 2 or 3.
pub fn write(entries: &[LoreEntry], book: &mut Object, version: u8) {
    book.retain(|_, value| !value.is_null());
    for field in ["scan_depth", "token_budget"] {
        if let Some(number) = book.count(field) {
            book.set(field, number);
        }
    }
    book.set("recursive_scanning", entries.iter().any(|entry| entry.wakes_others));
    book.object_mut("extensions");
    let defaults = defaults(book);
    let written = entries.iter().enumerate().map(|(id, entry)| {
        let mut fields = write_entry(entry, &defaults, version);
        // Entries from several books may share an id, and SillyTavern keeps one entry for each.
        fields.set("id", id);
        Value::from(fields)
    });
    book.set("entries", written.collect::<Value>());
}

fn write_entry(entry: &LoreEntry, book: &LoreEntry, version: u8) -> Object {
    let mut fields = foreign(entry);
    let mut lines = if version >= 3 { current_decorators(entry, &fields) } else { Vec::new() };
    let scripted = fields.some_text(SCRIPTED).filter(|text| scripts::strip(text) == entry.text);
    lines.push(scripted.unwrap_or_else(|| entry.text.clone()));
    fields.retain(|field, value| field != DECORATORS && field != SCRIPTED && !value.is_null());
    fields.set("keys", entry.keys.as_slice());
    fields.set("content", lines.join("\n"));
    fields.set("comment", entry.name.as_str());
    fields.set("enabled", entry.is_enabled);
    fields.set("constant", entry.is_constant);
    let is_selective = !entry.secondary_keys.is_empty();
    // Secondary keys that were switched off in the card stay in it.
    let is_dormant = !is_selective && !fields.is_on("selective");
    let secondary =
        if is_dormant { fields.words("secondary_keys") } else { entry.secondary_keys.clone() };
    fields.set("secondary_keys", secondary);
    fields.set("selective", is_selective);
    fields.set("case_sensitive", entry.is_case_sensitive);
    fields.set("insertion_order", entry.order);
    fields.extend(entry.priority.map(|priority| ("priority".to_owned(), json!(priority))));
    fields.set("position", if entry.is_early { "before_char" } else { "after_char" });
    fields.set("use_regex", fields.is_on("use_regex"));
    if (&entry.book, entry.book_budget) != (&book.book, book.book_budget) {
        json::ours_mut(&mut fields).set("name", entry.book.as_str());
        json::ours_mut(&mut fields).set("token_budget", entry.book_budget);
    }

    let position = place::write(entry, fields.object_mut("extensions"));
    if entry.place.is_none() {
        json::ours_mut(&mut fields).set("unplaced_at", position);
    }
    let more = fields.object_mut("extensions");
    more.set("selectiveLogic", entry.logic as u8);
    more.set("probability", entry.probability);
    more.set("useProbability", true);
    more.set("case_sensitive", entry.is_case_sensitive);
    more.set("match_whole_words", entry.matches_whole_words);
    more.set("scan_depth", Some(entry.scan_depth).filter(|&depth| depth != book.scan_depth));
    more.set("sticky", entry.sticky);
    for (setting, messages) in [("cooldown", entry.cooldown), ("delay", entry.delay)] {
        if messages > 0 {
            more.set(setting, messages);
        }
    }
    more.set("exclude_recursion", !entry.can_be_woken);
    more.set("delay_until_recursion", entry.must_be_woken);
    if book.wakes_others {
        more.set("prevent_recursion", !entry.wakes_others);
    }
    if let Some(group) = &entry.group {
        more.set("group", group.name.as_str());
        more.set("group_weight", group.weight);
        more.set("group_override", group.is_preferred);
    }
    fields
}

/// The decorators that an entry came with. Those about its place say where it stands now.
fn current_decorators(entry: &LoreEntry, foreign: &Object) -> Vec<String> {
    let mut lines = foreign.texts(DECORATORS);
    let is_of_place = |line: &String| place::DECORATORS.contains(&decorators::parts(line).0);
    if let Some(place) = entry.place.filter(|_| lines.iter().any(is_of_place)) {
        lines.retain(|line| !is_of_place(line));
        lines.extend(place::decorators(place));
    }
    lines
}
