//! `/memory`: long-term memories, documents and the history that recall draws on.

mod document;
mod history;
mod import;
pub(crate) mod memories;
mod notes_update;

use crate::prelude::Command;

pub(crate) fn commands() -> Vec<Command> {
    [
        memories::commands(),
        document::commands(),
        history::commands(),
        import::commands(),
        notes_update::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
