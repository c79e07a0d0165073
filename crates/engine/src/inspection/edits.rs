//! From a piece of a prompt to the commands that change it.

use serde::Serialize;
use tabane_domain::{Memory, ServerId};
use tabane_prompt::{BlockId, Report, Source};

use super::Inspector;
use crate::Result;
use crate::context::ChannelContext;

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Edits {
    pub edit: Option<&'static str>,
    pub remove: Option<&'static str>,
    /// The option by which both commands name the piece, and its value.
    pub option: Option<(&'static str, String)>,
    /// The server in which the commands must be run, if a playground only borrows the piece.
    pub server: Option<ServerId>,
}

impl Inspector {
    pub(super) async fn edits_of(
        &self,
        here: &ChannelContext,
        report: &Report,
    ) -> Result<Vec<Vec<Edits>>> {
        let home = match here.server.id.is_playground() {
            true => self.services.store.records(here.server.id.home()).await?,
            false => None,
        };
        let borrowed = home.as_ref().map_or(&[][..], |home| &home.state.memories);
        let sections = report.sections.iter().map(|section| {
            let pieces = section.pieces.iter();
            pieces.map(|it| edits(here, borrowed, section.block, &it.source)).collect()
        });
        Ok(sections.collect())
    }
}

fn edits(here: &ChannelContext, borrowed: &[Memory], block: BlockId, source: &Source) -> Edits {
    let server = here.server.id;
    let is_replaced = || here.setting(|it| it.prompt.as_ref()).is_some_and(|it| it.replaces);
    let whole = |edit| Edits { edit: Some(edit), ..Edits::default() };
    let item = |edit, remove, option, value: &dyn ToString| Edits {
        edit: Some(edit),
        remove: Some(remove),
        option: Some((option, value.to_string())),
        server: None,
    };
    match (block, source) {
        (BlockId::System, Source::Text) if is_replaced() => whole("server channel-prompt"),
        (BlockId::System, Source::Text) => whole("config system-prompt set"),
        (BlockId::ChannelPrompt, Source::Text) => whole("server channel-prompt"),
        (BlockId::PersonaPrompt, Source::Text) => whole("persona prompt set"),
        (_, Source::Attribute(id)) => {
            item("persona attribute edit", "persona attribute remove", "id", id)
        }
        (_, Source::Sample(id)) => {
            item("persona sample-dialogue edit", "persona sample-dialogue remove", "id", id)
        }
        (_, Source::Sprite(name)) => {
            item("persona sprites edit", "persona sprites remove", "name", name)
        }
        (_, Source::Lore(id)) => item("persona lore edit", "persona lore remove", "id", id),
        (_, Source::Note(id)) => item("memory notes edit", "memory notes remove", "id", id),
        (_, Source::PresetPrompt(number)) => {
            Edits { option: Some(("prompt", number.to_string())), ..whole("config preset toggle") }
        }
        (_, Source::Chapter(id)) => {
            Edits { option: Some(("chapter", id.to_string())), ..whole("memory story edit") }
        }
        (BlockId::ServerMemories, Source::Memory(id)) => Edits {
            server: borrowed.iter().any(|it| it.id == *id).then(|| server.home()),
            ..item("memory server edit", "memory server remove", "id", id)
        },
        (_, Source::Memory(id)) if server.is_playground() => {
            item("memory personal edit", "memory personal remove", "id", id)
        }
        (_, Source::Reminder(id)) if server.is_playground() => Edits {
            remove: Some("reminder remove"),
            option: Some(("id", id.to_string())),
            ..Edits::default()
        },
        _ => Edits::default(),
    }
}
