//! `/memory`: long-term memories, documents and the history that recall draws on.

mod document;
mod history;
mod import;
pub(crate) mod memories;

use crate::prelude::Command;

pub(crate) fn commands() -> Vec<Command> {
    [memories::commands(), document::commands(), history::commands(), import::commands()]
        .into_iter()
        .flatten()
        .collect()
}
