//! Emojis, stickers and sprites: the ways in which a persona can show a face.

use tabane_domain::{Capability, Expression, Phrase, phrase, tool_name};

use crate::draft::{Block, Item, Tier};
use crate::transcript::inline;
use crate::writer::{Position, Writer};
use crate::{BlockId, Source};

const EMOJIS_SHARE: usize = 1_000;
const STICKERS_SHARE: usize = 500;

pub fn emojis(writer: &Writer) -> Block {
    let allowed = writer.scene.settings.allows(Capability::EmojiUsage);
    let emojis = writer.scene.server.emojis.iter().filter(|_| allowed);
    let items = emojis.map(|emoji| item(writer, emoji, Tier::Emojis, format!(":{}:", emoji.name)));
    within(writer, BlockId::Emojis, phrase!("heading-emojis"), items, (Tier::Emojis, EMOJIS_SHARE))
}

pub fn stickers(writer: &Writer) -> Block {
    let allowed = writer.has_tool(tool_name::SELECT_STICKER);
    let stickers = writer.scene.server.stickers.iter().filter(|_| allowed);
    let items =
        stickers.map(|it| item(writer, it, Tier::Stickers, format!("- {}", inline(&it.name))));
    within(
        writer,
        BlockId::Stickers,
        phrase!("heading-stickers"),
        items,
        (Tier::Stickers, STICKERS_SHARE),
    )
}

/// An expression's line. The newest give way last: choosing by what the conversation uses would
/// upset the prompt's cache.
fn item(writer: &Writer, expression: &Expression, tier: Tier, mut line: String) -> Item {
    let description = writer.scene.descriptions.get(&expression.id);
    line.extend(description.map(|description| format!(" — {}", inline(description))));
    Item::new(Source::Expression(expression.id), tier, line).worth(expression.id.0 as f64)
}

fn within(
    writer: &Writer,
    id: BlockId,
    heading: Phrase,
    items: impl Iterator<Item = Item>,
    (tier, share): (Tier, usize),
) -> Block {
    let mut block = Block::new(id, Some(writer.say(heading)), items);
    block.hold_to_share(tier, writer.share(share));
    block
}

pub fn sprites(writer: &Writer) -> Block {
    let persona = &writer.scene.persona;
    let items = persona.sprites.iter().map(|sprite| {
        let usage = sprite.usage.as_ref().map(|usage| format!(" — {usage}")).unwrap_or_default();
        let line = format!("- {}{usage}", sprite.name);
        writer.item(
            Source::Sprite(sprite.name.clone()),
            Tier::Surroundings,
            &line,
            Position::Timeless,
        )
    });
    Block::new(
        BlockId::Sprites,
        Some(writer.say(phrase!("heading-sprites", name = &persona.name))),
        items,
    )
}
