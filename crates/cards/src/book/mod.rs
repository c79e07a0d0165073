//! Lorebooks: inside a card, on their own, or as SillyTavern's world-info files.

mod read;
mod write;

use tabane_domain::{LoreEntry, limits, text};

use crate::json::{Loose, Object};
pub(crate) use read::read;
pub(crate) use write::write;

/// Where [`LoreEntry::foreign`] keeps the decorators that we do not act on.
const DECORATORS: &str = "@@";

/// What a book's own settings make of an entry that has none.
fn defaults(book: &Object) -> LoreEntry {
    let plain = LoreEntry::default();
    LoreEntry {
        book: text::excerpt(&book.text("name"), limits::NAME_CHARS),
        book_budget: book.count("token_budget").filter(|&tokens| tokens > 0),
        scan_depth: book.count("scan_depth").filter(|&depth| depth > 0).unwrap_or(plain.scan_depth),
        wakes_others: book.is_on("recursive_scanning"),
        ..plain
    }
}

/// Whether an imported entry asked not to wake others, even in a book that is recursive.
pub fn prevents_recursion(entry: &LoreEntry) -> bool {
    foreign(entry).object("extensions").is_some_and(|more| more.is_on("prevent_recursion"))
}

fn foreign(entry: &LoreEntry) -> Object {
    entry.foreign.as_deref().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}
