//! Lorebook entries: texts that join the prompt when the conversation touches their keys.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{LoreId, PersonaId, Phrase, PromptRole, limits, named_enum, refuse, text};

/// Bounds on a server's entries together, which keep its compiled book small.
const LORE_KEYS: usize = 200_000;
const LORE_KEY_BYTES: usize = 4 << 20;
const LORE_TEXT_BYTES: usize = limits::SERVER_TEXT_BYTES as usize;

named_enum! {
    /// How many of an entry's secondary keys must occur. In the order of SillyTavern's numbers.
    #[derive(Default)]
    KeyLogic { #[default] Any = "any", NotAll = "not-all", None = "none", All = "all" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoreEntry {
    pub id: LoreId,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    /// A label for lists, which the model never sees.
    pub name: String,
    /// Words, or patterns written `/pattern/flags`.
    pub keys: Vec<String>,
    pub text: String,
    pub is_enabled: bool,
    /// Fires without a key.
    pub is_constant: bool,
    pub secondary_keys: Vec<String>,
    pub logic: KeyLogic,
    pub is_case_sensitive: bool,
    pub matches_whole_words: bool,
    /// How many of the newest messages are searched.
    pub scan_depth: usize,
    /// For how many messages it stays in after it has fired.
    pub sticky: usize,
    /// For how many messages after that it cannot fire.
    pub cooldown: usize,
    /// How many messages a conversation must have before it can fire.
    pub delay: usize,
    /// The chance that it fires, in percent.
    pub probability: u8,
    /// Entries that belong before the character come before all others.
    pub is_early: bool,
    /// `None`: in the `lore` block.
    pub place: Option<LorePlace>,
    /// Lower goes earlier.
    pub order: i64,
    /// Over budget, the lowest goes first. `None`: the order.
    pub priority: Option<i64>,
    /// Whether its text is searched for the keys of other entries.
    pub wakes_others: bool,
    pub can_be_woken: bool,
    /// Fires only in a round of recursion.
    pub must_be_woken: bool,
    /// Of the entries that fire in one group, one is chosen.
    pub group: Option<LoreGroup>,
    /// The most tokens that it and the other entries of its book may take together.
    pub book_budget: Option<usize>,
    /// The imported book that it came from.
    pub book: String,
    /// The fields of the imported entry that we do not act on, as JSON, kept for export.
    pub foreign: Option<String>,
}

/// Where in the prompt an entry asks to stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LorePlace {
    BeforeCharacter,
    AfterCharacter,
    BeforeExamples,
    AfterExamples,
    /// Just before the context note, or where one would stand.
    BeforeNote,
    AfterNote,
    /// In the history, with so many messages after it.
    AtDepth {
        depth: usize,
        role: PromptRole,
    },
}

/// Where the timed entries stood in a turn. Its reply carries this, so that it goes when the reply
/// is retried, deleted or refreshed away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoreClock {
    /// How many messages the conversation had.
    pub length: usize,
    /// The entries that are sticky or cooling down, each with the length at which it fired.
    pub fired_at: BTreeMap<LoreId, usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoreGroup {
    pub name: String,
    pub weight: u32,
    /// Wins by its priority rather than by chance.
    pub is_preferred: bool,
}

impl Default for LoreEntry {
    fn default() -> Self {
        Self {
            id: LoreId::default(),
            persona: None,
            name: String::new(),
            keys: Vec::new(),
            text: String::new(),
            is_enabled: true,
            is_constant: false,
            secondary_keys: Vec::new(),
            logic: KeyLogic::Any,
            is_case_sensitive: false,
            matches_whole_words: false,
            scan_depth: 2,
            sticky: 0,
            cooldown: 0,
            delay: 0,
            probability: 100,
            is_early: false,
            place: None,
            order: 100,
            priority: None,
            wakes_others: false,
            can_be_woken: true,
            must_be_woken: false,
            group: None,
            book_budget: None,
            book: String::new(),
            foreign: None,
        }
    }
}

impl LoreEntry {
    /// The most messages for which one is sticky, cools down or is delayed.
    pub const MAX_TIMER: usize = 1_000_000;

    pub fn is_for(&self, persona: PersonaId) -> bool {
        self.persona.is_none_or(|own| own == persona)
    }

    /// What lists and remarks call it.
    pub fn label(&self) -> String {
        let names = [&self.name, &self.keys.join(", "), &self.text];
        names.iter().find(|it| !it.is_empty()).map(|it| text::excerpt(it, 60)).unwrap_or_default()
    }

    pub fn all_keys(&self) -> impl Iterator<Item = &String> {
        self.keys.iter().chain(&self.secondary_keys)
    }

    pub fn rank(&self) -> i64 {
        self.priority.unwrap_or(self.order)
    }

    /// For how many messages it matters that it has fired.
    pub fn timer(&self) -> usize {
        self.sticky.saturating_add(self.cooldown)
    }
}

/// Adds up entries, and refuses the one with which they outgrow a server.
#[derive(Debug, Default)]
pub struct LoreSize {
    entries: usize,
    keys: usize,
    key_bytes: usize,
    text_bytes: usize,
}

impl LoreSize {
    pub const MAX_ENTRIES: usize = limits::LORE_ENTRIES;

    pub fn add(&mut self, entry: &LoreEntry) -> Result<(), Phrase> {
        self.entries += 1;
        self.keys += entry.all_keys().count();
        self.key_bytes += entry.all_keys().map(String::len).sum::<usize>();
        self.text_bytes += entry.text.len();
        if self.entries > limits::LORE_ENTRIES {
            refuse!("lore-too-many-entries", limit = limits::LORE_ENTRIES);
        }
        if self.keys > LORE_KEYS || self.key_bytes > LORE_KEY_BYTES {
            refuse!("lore-too-many-keys", limit = LORE_KEYS, megabytes = LORE_KEY_BYTES >> 20);
        }
        if self.text_bytes > LORE_TEXT_BYTES {
            refuse!("lore-too-much-text", megabytes = LORE_TEXT_BYTES >> 20);
        }
        Ok(())
    }
}

/// The source and the flags of a key that is written `/pattern/flags`.
pub fn as_pattern(key: &str) -> Option<(&str, &str)> {
    let (source, flags) = key.strip_prefix('/')?.rsplit_once('/')?;
    (!source.is_empty() && flags.chars().all(|flag| "gimsuy".contains(flag)))
        .then_some((source, flags))
}

/// The keys in a list typed with commas of either width. A pattern keeps the commas inside it.
/// Reading stops once there are more than any book can hold.
pub fn split_keys(list: &str) -> Vec<String> {
    const MAX_COMMAS_IN_PATTERN: usize = 20;
    let (mut keys, mut rest) = (Vec::new(), list.trim());
    while !rest.is_empty() && keys.len() <= LORE_KEYS {
        let ends = || rest.match_indices(text::COMMAS).map(|(end, _)| end).chain([rest.len()]);
        let tries = if rest.starts_with('/') { MAX_COMMAS_IN_PATTERN } else { 0 };
        let pattern_end = ends().take(tries).find(|&end| as_pattern(rest[..end].trim()).is_some());
        let (key, after) = rest.split_at(pattern_end.or(ends().next()).unwrap_or(rest.len()));
        keys.extend((!text::key(key).is_empty()).then(|| key.trim().to_owned()));
        rest = after.strip_prefix(text::COMMAS).unwrap_or(after).trim_start();
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_split_at_commas_outside_patterns() {
        assert_eq!(
            split_keys(" harbour，港、 /a{1,3}, b/i ,, /usr, x"),
            ["harbour", "港", "/a{1,3}, b/i", "/usr", "x"]
        );
    }
}
