//! The first four blocks, which say who the persona is and are always kept.

use tabane_domain::phrase;

use crate::draft::{Block, Item, Tier};
use crate::presets::Preset;
use crate::writer::{Position, Writer};
use crate::{BlockId, Source, presets};

fn instruction(writer: &Writer, id: BlockId, text: Option<&str>) -> Block {
    Block::new(
        id,
        None,
        text.map(|text| writer.item(Source::Text, Tier::Never, text, Position::Timeless)),
    )
}

pub fn system(writer: &Writer) -> Block {
    let scene = writer.scene;
    let replacement = scene.channel_prompt.as_ref().filter(|it| it.replaces).map(|it| &it.text);
    match replacement
        .or(scene.persona.system_prompt.as_ref())
        .or(scene.settings.system_prompt.as_ref())
    {
        Some(text) => instruction(writer, BlockId::System, Some(text)),
        None if scene.preset.is_some() => {
            instruction(writer, BlockId::System, Some(&presets::beside_chat_preset(scene.locale)))
        }
        None => instruction(writer, BlockId::System, Some(&Preset::Default.text(scene.locale))),
    }
}

pub fn channel_prompt(writer: &Writer) -> Block {
    let appended = writer.scene.channel_prompt.as_ref().filter(|prompt| !prompt.replaces);
    instruction(writer, BlockId::ChannelPrompt, appended.map(|prompt| prompt.text.as_str()))
}

pub fn persona_prompt(writer: &Writer) -> Block {
    instruction(writer, BlockId::PersonaPrompt, writer.scene.persona.prompt.as_deref())
}

pub fn attributes(writer: &Writer) -> Block {
    let persona = &writer.scene.persona;
    let items = persona.attributes.iter().filter_map(|attribute| {
        let rendered = writer.render(&attribute.value, Position::Timeless);
        let item = || {
            Item::new(Source::Attribute(attribute.id), Tier::Never, format!("- {}", rendered.text))
        };
        (!rendered.text.is_empty()).then(|| item().volatile_if(rendered.is_volatile))
    });
    Block::new(
        BlockId::Attributes,
        Some(writer.say(phrase!("heading-attributes", name = &persona.name))),
        items,
    )
}
