//! `/tool`: looking into the prompt, changing the conversation, rolling dice and drawing.

mod catch_up;
mod estimate;
mod imagine;
mod refresh;
mod reply_actions;
mod reply_buttons;
mod roll;
mod shown;
mod snapshot;
mod versions;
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
        reply_buttons::commands(),
        roll::commands(),
        imagine::commands(),
        versions::commands(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
