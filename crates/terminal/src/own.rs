//! Commands that only the terminal has, since in Discord one simply clicks.

use std::sync::LazyLock;

use tabane_commands::{Access, Kind, OptionSpec, Scope, Spec, Surface};
use tabane_domain::{Named, Phrase, named_enum, phrase};

named_enum! { Own { Channel = "channel", As = "as", Quit = "quit" } }

impl Own {
    pub fn of(spec: &Spec) -> Option<Self> {
        Self::from_name(spec.path)
    }

    pub fn description(self) -> Phrase {
        match self {
            Self::Channel => phrase!("chat-command-channel"),
            Self::As => phrase!("chat-command-as"),
            Self::Quit => phrase!("chat-command-quit"),
        }
    }

    fn spec(&self) -> Spec {
        let kind = match self {
            Self::Channel => Some(Kind::Channel),
            Self::As => Some(Kind::User),
            Self::Quit => None,
        };
        let name = kind.map(|kind| OptionSpec { name: "name", required: false, kind });
        let options = name.into_iter().collect();
        Spec {
            path: self.name(),
            access: Access::Anyone,
            scope: Scope::Local,
            surface: Surface::Slash,
            options,
        }
    }
}

pub fn specs() -> impl Iterator<Item = &'static Spec> {
    static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| Own::ALL.iter().map(Own::spec).collect());
    SPECS.iter()
}
