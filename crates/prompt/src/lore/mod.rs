//! Which lorebook entries a conversation fires. `docs/lore.md` gives the rules.

mod clues;
mod firing;
mod keys;
mod pattern;
#[cfg(test)]
mod tests;
mod timing;

use std::collections::HashMap;
use std::sync::Arc;

use tabane_domain::{LoreClock, LoreEntry, LoreId, LorePlace, PersonaId};

use crate::tokens;
use keys::{KeyId, Keys, KeysBuilder};
pub use pattern::Patterns;
pub use timing::clock_after;

/// A server's entries, compiled so that a turn's cost follows what fires, not what is stored.
#[derive(Debug, Default)]
pub struct Lorebook {
    entries: Vec<LoreEntry>,
    /// One for each entry.
    compiled: Vec<Compiled>,
    keys: Keys,
    /// One for each key.
    uses: Vec<KeyUse>,
    constants: Vec<usize>,
    /// The entries that are sticky, cool down or are delayed.
    timed: HashMap<LoreId, usize>,
    /// The most messages that any entry searches.
    reach: usize,
}

#[derive(Debug, Default)]
struct Compiled {
    keys: Vec<KeyId>,
    secondary_keys: Vec<KeyId>,
    tokens: usize,
}

#[derive(Clone, Debug, Default)]
struct KeyUse {
    /// The entries that have it as a primary key.
    entries: Vec<usize>,
    reach: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Scan<'a> {
    pub persona: PersonaId,
    pub persona_name: &'a str,
    pub user_name: &'a str,
    /// Each as `Name: text`, oldest first.
    pub messages: &'a [String],
    pub clock: &'a LoreClock,
    pub seed: u64,
    pub context_tokens: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Firing {
    /// The entries that fired, in prompt order.
    pub fired: Vec<Fired>,
    pub over_budget: Vec<Fired>,
    /// The entries that were called for, by a key or as constants, and did not fire all the same.
    pub missed: HashMap<LoreId, Miss>,
    /// The entries that are in because they fired earlier, each with how many messages it stays.
    pub sticky: HashMap<LoreId, usize>,
    /// For the reply to carry. `None` if the book has no timed entry.
    pub clock: Option<Arc<LoreClock>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Miss {
    /// Its key was said, but not these secondary keys. `needs_all`: one of them would not do.
    LacksKeys {
        key: String,
        missing: Vec<String>,
        needs_all: bool,
    },
    /// Its key was said, and so were these secondary keys, which keep it out.
    BarredByKeys {
        key: String,
        said: Vec<String>,
    },
    NotWoken,
    /// With the number of messages until it can fire, as is the next.
    Delayed(usize),
    CoolingDown(usize),
    LostRoll,
    LostGroup,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fired {
    pub id: LoreId,
    /// Still a template.
    pub text: String,
    /// `None`: the entry is constant.
    pub key: Option<String>,
    pub priority: i64,
    pub place: Option<LorePlace>,
    /// It fires in every turn, so a cached prefix can hold it.
    pub is_steady: bool,
}

impl Lorebook {
    pub fn new(entries: Vec<LoreEntry>) -> Self {
        let mut book = Self::default();
        let mut builder = KeysBuilder::default();
        for (index, entry) in entries.iter().enumerate() {
            let mut compiled = Compiled { tokens: tokens::estimate(&entry.text), ..<_>::default() };
            if entry.is_enabled && entry.is_constant {
                book.constants.push(index);
            } else if entry.is_enabled {
                [compiled.keys, compiled.secondary_keys] = [&entry.keys, &entry.secondary_keys]
                    .map(|keys| keys.iter().map(|key| builder.add(key, entry)).collect());
                book.reach = book.reach.max(entry.scan_depth);
            }
            if entry.is_enabled && (entry.timer() > 0 || entry.delay > 0) {
                book.timed.insert(entry.id, index);
            }
            book.compiled.push(compiled);
        }
        book.keys = builder.build();
        book.uses = vec![KeyUse::default(); book.keys.count()];
        for (index, (entry, compiled)) in entries.iter().zip(&book.compiled).enumerate() {
            for &key in &compiled.keys {
                book.uses[key].entries.push(index);
            }
            for &key in compiled.keys.iter().chain(&compiled.secondary_keys) {
                book.uses[key].reach = book.uses[key].reach.max(entry.scan_depth);
            }
        }
        Self { entries, ..book }
    }

    pub fn entries(&self) -> &[LoreEntry] {
        &self.entries
    }

    /// How many of the newest messages [`Self::fire`] reads.
    pub fn reach(&self) -> usize {
        self.reach
    }

    pub fn fire(&self, scan: &Scan) -> Firing {
        firing::fire(self, scan)
    }
}
