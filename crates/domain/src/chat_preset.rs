//! A chat-completion preset of SillyTavern's: an author's own prompts, in an order with the persona's parts.

use serde::{Deserialize, Serialize};

use crate::{PresetId, PromptRole, Sampling, named_enum};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatPreset {
    pub id: PresetId,
    pub name: String,
    /// In their order. Commands number them from 1.
    pub prompts: Vec<PresetPrompt>,
    pub sampling: Sampling,
}

impl PresetId {
    /// The choice of no preset, in a place that would otherwise inherit one.
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PresetPrompt {
    pub identifier: String,
    /// A label for lists, which the model never sees.
    pub name: String,
    pub is_enabled: bool,
    pub role: PromptRole,
    /// What fills it, if it has no text of its own.
    pub slot: Option<Slot>,
    pub text: String,
    /// Set if it stands in the history: how many messages follow it.
    pub depth: Option<usize>,
    /// At one depth, the lowest comes first.
    pub order: i64,
    /// `None`: it is for every turn.
    pub occasions: Option<Vec<Occasion>>,
}

named_enum! {
    /// By SillyTavern's identifiers.
    Slot {
        LoreBefore = "worldInfoBefore",
        LoreAfter = "worldInfoAfter",
        Participants = "personaDescription",
        Description = "charDescription",
        Personality = "charPersonality",
        Scenario = "scenario",
        Samples = "dialogueExamples",
        History = "chatHistory",
    }
}

named_enum! {
    /// The kind of a turn.
    Occasion { Reply = "normal", Retry = "swipe", Continue = "continue" }
}

impl Slot {
    /// Whether it is filled even where its preset has it off. No reply can be made without the
    /// conversation, or without knowing who is in it.
    pub fn is_needed(self) -> bool {
        matches!(self, Self::History | Self::Participants)
    }
}

impl PresetPrompt {
    /// Whether it is the prompt that a card's own would stand in for.
    pub fn is_main(&self) -> bool {
        self.identifier == "main"
    }

    pub fn is_for(&self, occasion: Occasion) -> bool {
        self.occasions.as_ref().is_none_or(|own| own.contains(&occasion))
    }
}
