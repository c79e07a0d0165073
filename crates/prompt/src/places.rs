//! The order of the blocks, with the lore entries that have asked for a place beside one.

use tabane_domain::{LorePlace, TurnRole};

use crate::blocks::history;
use crate::draft::{Block, Draft, Item};
use crate::writer::Writer;
use crate::{BlockId, slots};

pub(crate) fn draft(blocks: Vec<Block>, writer: &Writer) -> Draft {
    let blocks = match &writer.scene.preset {
        Some(preset) => slots::arrange(blocks, preset, writer),
        None => with_lore_in_place(blocks),
    };
    let is_put_in_mouth = |block: &Block| {
        let is_assistants = |it: &Item| it.piece.role.or(block.role) == Some(TurnRole::Assistant);
        block.id != BlockId::History && block.items.iter().any(is_assistants)
    };
    let history = blocks.iter().find(|block| block.id == BlockId::History);
    let history = history.filter(|_| blocks.iter().any(is_put_in_mouth));
    Draft { closing: history.map(|history| history::closing(writer, history)), blocks }
}

pub(crate) fn with_lore_in_place(mut blocks: Vec<Block>) -> Vec<Block> {
    let sides = [
        (LorePlace::BeforeCharacter, BlockId::PersonaPrompt, 0),
        (LorePlace::AfterCharacter, BlockId::Attributes, 1),
        (LorePlace::BeforeExamples, BlockId::Samples, 0),
        (LorePlace::AfterExamples, BlockId::Samples, 1),
    ];
    for (place, neighbour, offset) in sides {
        let Some(index) = blocks.iter().position(|block| block.id == neighbour) else { continue };
        let Some(mut lore) = take(&mut blocks, BlockId::Lore, |it| it.place == Some(place)) else {
            continue;
        };
        // A prompt that has no heading of its own would seem to be more of the lore.
        let next = blocks[index + offset..].iter().find(|block| !block.items.is_empty());
        if next.is_some_and(|block| block.id == BlockId::PersonaPrompt) {
            lore.heading = None;
        }
        blocks.insert(index + offset, lore);
    }
    blocks
}

/// Takes the wanted pieces out of a block, as a block of their own. `None` if there are none.
pub(crate) fn take(
    blocks: &mut [Block],
    id: BlockId,
    is_wanted: impl Fn(&Item) -> bool,
) -> Option<Block> {
    blocks.iter_mut().filter(|block| block.id == id).find_map(|block| {
        let items: Vec<_> = block.items.extract_if(.., |item| is_wanted(item)).collect();
        (!items.is_empty()).then(|| Block::new(id, block.heading.clone(), items))
    })
}
