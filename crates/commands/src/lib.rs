//! Every command, declared once. Discord's registration, the terminal's parser, the web's forms,
//! `/help` and the reference page all derive from these declarations.
//!
//! Each top-level command has a folder, and `framework` is what they share.

mod capabilities;
mod conditioning;
mod config;
mod dispatcher;
mod framework;
mod help;
mod memory;
mod opening;
mod persona;
mod personal;
mod reminder;
mod server;
mod suggest;
mod tool;
mod visiting;

#[cfg(test)]
use tabane_locales as _;

use std::sync::LazyLock;

use framework::declare::Command;

pub use dispatcher::Dispatcher;
pub use framework::reply::*;
pub use framework::spec::*;
pub use framework::subject::{SEEN, Subject};
pub use help::reference;
pub use opening::Opening;

static COMMANDS: LazyLock<Vec<Command>> = LazyLock::new(|| {
    let folders = [
        config::commands,
        server::commands,
        capabilities::commands,
        persona::commands,
        memory::commands,
        conditioning::commands,
        reminder::commands,
        tool::commands,
        personal::commands,
        help::commands,
    ];
    folders.iter().flat_map(|folder| folder()).collect()
});

pub fn specs() -> impl Iterator<Item = &'static Spec> {
    COMMANDS.iter().map(|command| &command.spec)
}

fn find(path: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.spec.path == path)
}

type Result<T> = std::result::Result<T, tabane_domain::Failure>;

/// What a file of commands needs.
mod prelude {
    pub(crate) use tabane_domain::{Named, Phrase, limits, phrase, refuse};

    pub(crate) use crate::framework::context::{Cx, Halt, Outcome};
    pub(crate) use crate::framework::declare::{Command, Need, Run, command};
    pub(crate) use crate::framework::options::kinds::*;
    pub(crate) use crate::{Answer, File, Reply, Subject, Topic};
}

/// Whether a command would be refused anywhere but in Discord.
pub fn needs_discord(spec: &Spec) -> bool {
    let mut needs = find(spec.path).into_iter().flat_map(|command| command.needs);
    needs.any(|need| matches!(need, prelude::Need::Discord))
}
