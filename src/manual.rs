//! The pages of `docs/` that are built into the binary, for a persona to read.

use tabane_engine::Manual;

macro_rules! pages {
    ($($name:literal)+) => {
        &[$(($name, include_str!(concat!("../docs/", $name)))),+]
    };
}

/// The pages that members and managers ask about. `llms.txt` lists them.
pub const MANUAL: Manual = pages!("llms.txt" "prompt.md" "commands.md" "personas.md" "role-play.md" "table.md" "reminders.md" "company.md" "presets.md" "replies.md" "privacy.md" "cost.md" "own-key.md" "limits.md" "templates.md" "documents.md" "attachments.md" "services.md" "voice.md" "recall.md" "notes.md" "lore.md" "cards.md");
