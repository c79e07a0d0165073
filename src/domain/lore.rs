//! Lorebook entries: texts that join the prompt when the conversation touches their keys.

use serde::{Deserialize, Serialize};

use super::{LoreId, PersonaId, named_enum};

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
    /// For how many messages more a key still counts.
    pub sticky: usize,
    /// In percent.
    pub probability: u8,
    /// Entries that belong before the character come before all others.
    pub is_early: bool,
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
            probability: 100,
            is_early: false,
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
    pub fn is_for(&self, persona: PersonaId) -> bool {
        self.persona.is_none_or(|own| own == persona)
    }

    pub fn rank(&self) -> i64 {
        self.priority.unwrap_or(self.order)
    }

    /// How many of the newest messages its keys are looked for in.
    pub fn reach(&self) -> usize {
        self.scan_depth.saturating_add(self.sticky)
    }
}
