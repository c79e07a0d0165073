//! How a command is declared, checked and answered. Nothing here knows any one command.

pub(crate) mod context;
pub(crate) mod declare;
pub(crate) mod forms;
pub(crate) mod import;
pub(crate) mod input;
pub(crate) mod options;
pub(crate) mod reply;
pub(crate) mod spec;
pub(crate) mod subject;
pub(crate) mod tokens;
