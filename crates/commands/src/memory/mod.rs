//! `/memory`: long-term memories, documents, notes, the story and the history that recall draws on.

mod channel_document;
mod chat_log;
mod document;
pub(crate) mod hearing;
mod history;
mod import;
pub(crate) mod memories;
mod note_correction;
pub(crate) mod notes;
mod notes_update;
pub(crate) mod story;

use crate::prelude::Command;

pub(crate) fn commands() -> Vec<Command> {
    [
        memories::commands(),
        document::commands(),
        history::commands(),
        import::commands(),
        notes::commands(),
        notes_update::commands(),
        story::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
