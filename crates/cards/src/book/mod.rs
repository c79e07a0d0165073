//! Lorebooks: inside a card, on their own, or as another program writes them.

mod decorators;
mod dialects;
mod place;
mod read;
mod write;

use tabane_domain::{LoreEntry, limits, text};

use crate::json::{Loose, Object};
pub(crate) use dialects::unwrap;
pub(crate) use read::read;
pub(crate) use write::write;

/// Where [`LoreEntry::foreign`] keeps the decorators that an export gives back.
const DECORATORS: &str = "@@";
/// Where it keeps a text with its scripts.
const SCRIPTED: &str = "<%";

/// What a book's own settings make of an entry that has none.
fn defaults(book: &Object) -> LoreEntry {
    let plain = LoreEntry::default();
    LoreEntry {
        book: text::excerpt(&book.text("name"), limits::NAME_CHARS),

        scan_depth: book.count("scan_depth").filter(|&depth| depth > 0).unwrap_or(plain.scan_depth),
        wakes_others: book.flag("recursive_scanning").unwrap_or(true),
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
