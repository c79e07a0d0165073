//! The shape of a command, from which each front derives its own way to offer it.

use std::collections::BTreeMap;

use tabane_domain::{Account, ChannelId, Locale, Phrase, RoleId, Upload};

#[derive(Clone, Debug)]
pub struct Spec {
    /// One to three words, such as `memory server add`; for a message command, its English name.
    pub path: &'static str,
    pub access: Access,
    pub scope: Scope,
    pub surface: Surface,
    /// The required ones come first.
    pub options: Vec<OptionSpec>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Anyone,
    /// Needs Manage Server. In a DM, the user is the manager.
    Manager,
}

/// What a command is about, which decides how far it reaches from a playground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// It changes what a playground shares with its home, and so the real server.
    Home,
    /// It changes what a playground keeps to itself.
    Local,
    /// It changes nothing.
    Reading,
    /// It is about its caller, so the operator, who is no member, has no use for it in a real server.
    Personal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Slash,
    /// In a message's menu. The front fills its `message` option with that message's id.
    Message,
    /// Reached only through a button, and listed nowhere.
    Button,
}

#[derive(Clone, Debug)]
pub struct OptionSpec {
    pub name: &'static str,
    pub required: bool,
    pub kind: Kind,
    pub purpose: Purpose,
}

/// What an option is to a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Plain,
    /// A text that may be left out only to be asked for in a form, or to come as a file.
    Asked,
    /// It names the command's subject, so a form loads again when it changes.
    Target,
    /// A target that starts as the persona which the front has on show, if it has one.
    Selected,
}

impl Purpose {
    pub fn is_target(self) -> bool {
        matches!(self, Self::Target | Self::Selected)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text {
        max_chars: usize,
    },
    /// A text, such as an id or a name, for which there are suggestions.
    Suggested(Topic),
    Choice(&'static [&'static str]),
    Integer {
        min: i64,
        max: i64,
    },
    Number {
        min: f64,
        max: f64,
    },
    Flag,
    User,
    Role,
    Channel,
    File {
        max_bytes: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Persona,
    ServerMemory,
    PersonalMemory,
    Secret,
    Character,
    Note,
    Chapter,
    Attribute,
    Sample,
    Sprite,
    Lore,
    Document,
    Conditioning,
    Model,
    Preset,
    /// A preset, or the words for having none.
    PresetChoice,
    PresetPrompt,
    McpServer,
    Reminder,
    Schedule,
    Zone,
}

/// The help for a command, or for a group such as `memory` or `memory server`: 100 characters at
/// most. For a message command, its name.
pub fn description(path: &str) -> Phrase {
    Phrase::new(help_key(path))
}

impl Spec {
    pub fn option(&self, name: &str) -> Option<&OptionSpec> {
        self.options.iter().find(|option| option.name == name)
    }

    pub fn option_description(&self, option: &str) -> Phrase {
        let own = format!("{}.{option}", help_key(self.path));
        Phrase::new(if Locale::English.has(&own) { own } else { format!("option.{option}") })
    }
}

fn help_key(path: &str) -> String {
    format!("command-{}", path.to_lowercase().replace(' ', "-"))
}

/// An option's value. A front may give any but a file as text: the dispatcher reads numbers, flags,
/// and people, roles and channels by name, as people type them.
#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    Integer(i64),
    Number(f64),
    Flag(bool),
    User(Account),
    Role(RoleId),
    Channel(ChannelId),
    File(Upload),
}

pub type Values = BTreeMap<String, Value>;
