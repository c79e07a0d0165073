//! `/tool`: looking into the prompt, and changing the conversation.

mod catch_up;
mod estimate;
mod refresh;
mod reply_actions;
mod snapshot;
mod why;

use crate::prelude::Command;

pub(crate) fn commands() -> Vec<Command> {
    [
        snapshot::commands(),
        why::commands(),
        estimate::commands(),
        catch_up::commands(),
        refresh::commands(),
        reply_actions::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
