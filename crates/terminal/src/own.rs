//! Commands that only the terminal has, since in Discord one simply clicks.

use std::sync::LazyLock;

use tabane_commands::{Access, Kind, OptionSpec, Scope, Spec, Surface};
use tabane_domain::limits::ATTACHMENT_BYTES;
use tabane_domain::{Named, Phrase, named_enum, phrase};

named_enum! { Own { Channel = "channel", As = "as", Attach = "attach", React = "react", Quit = "quit" } }

impl Own {
    pub fn of(spec: &Spec) -> Option<Self> {
        Self::from_name(spec.path)
    }

    pub fn description(self) -> Phrase {
        match self {
            Self::Channel => phrase!("chat-command-channel"),
            Self::As => phrase!("chat-command-as"),
            Self::Attach => phrase!("chat-command-attach"),
            Self::React => phrase!("chat-command-react"),
            Self::Quit => phrase!("chat-command-quit"),
        }
    }

    fn spec(&self) -> Spec {
        let option = match self {
            Self::Channel => Some(("name", false, Kind::Channel)),
            Self::As => Some(("name", false, Kind::User)),
            Self::Attach => Some(("file", true, Kind::File { max_bytes: ATTACHMENT_BYTES })),
            Self::React => Some(("emoji", true, Kind::Text { max_chars: 64 })),
            Self::Quit => None,
        };
        let options = Vec::from_iter(option.map(|(name, required, kind)| OptionSpec {
            name,
            required,
            kind,
            purpose: tabane_commands::Purpose::Plain,
        }));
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
