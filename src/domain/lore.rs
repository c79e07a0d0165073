//! Lorebook entries: texts that join the prompt when the conversation touches their keys.

use serde::{Deserialize, Serialize};

use super::{LoreId, PersonaId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoreEntry {
    pub id: LoreId,
    /// `None`: all personas.
    pub persona: Option<PersonaId>,
    pub keys: Vec<String>,
    pub text: String,
}
