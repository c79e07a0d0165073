//! Every command, declared once. Discord's registration, the terminal's parser, the web's forms,
//! `/help` and the reference page all derive from these declarations.

mod capabilities;
mod conditioning;
mod config;
mod context;
mod declare;
mod dispatch;
mod documents;
mod estimate;
mod expressions;
mod greet;
mod help;
mod history_import;
mod input;
mod lore;
mod memories;
mod moving_in;
mod options;
mod persona;
mod persona_lists;
mod personal;
mod privacy;
mod refresh;
mod reply;
mod second_thoughts;
mod server;
mod short_term;
mod snapshot;
mod spec;
mod spending;
mod suggest;
mod tickets;
mod user_blacklist;
mod why;

use std::sync::LazyLock;

pub(super) use capabilities::capability_lines;
pub use help::reference;
pub use reply::*;
pub use spec::*;
pub(super) use tickets::Tickets;

use declare::Command;

static COMMANDS: LazyLock<Vec<Command>> = LazyLock::new(|| {
    let groups = [
        config::commands,
        server::commands,
        user_blacklist::commands,
        expressions::commands,
        spending::commands,
        capabilities::commands,
        persona::commands,
        persona_lists::commands,
        greet::commands,
        lore::commands,
        short_term::commands,
        memories::commands,
        documents::commands,
        history_import::commands,
        moving_in::commands,
        conditioning::commands,
        snapshot::commands,
        why::commands,
        estimate::commands,
        refresh::commands,
        second_thoughts::commands,
        personal::commands,
        privacy::commands,
        help::commands,
    ];
    groups.iter().flat_map(|group| group()).collect()
});

pub fn specs() -> impl Iterator<Item = &'static Spec> {
    COMMANDS.iter().map(|command| &command.spec)
}

fn find(path: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.spec.path == path)
}

/// What a file of commands needs.
mod prelude {
    pub(super) use super::context::{Cx, Outcome};
    pub(super) use super::declare::{Command, Run, command};
    pub(super) use super::options::kinds::*;
    pub(super) use super::{Answer, File, Reply, Topic};
    pub(super) use crate::domain::{Named, Phrase, limits, phrase, refuse};
}
