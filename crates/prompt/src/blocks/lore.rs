//! The lorebook entries whose keys fired.

use tabane_domain::phrase;

use crate::draft::{Block, Item, Tier};
use crate::lore::Fired;
use crate::writer::{Position, Writer};
use crate::{BlockId, DropReason, Source};

pub fn lore(writer: &Writer) -> Block {
    let item = |entry: &Fired| {
        let mut item =
            writer.item(Source::Lore(entry.id), Tier::Lore, &entry.text, Position::Changing);
        item.piece.key.clone_from(&entry.key);
        item.worth(entry.priority as f64).volatile()
    };
    let firing = &writer.scene.lore;
    let passed_over = firing.over_budget.iter().map(|it| Item {
        // Entries over the budget are not rendered, since there can be thousands.
        dropped: Some(DropReason::OverShare),
        ..Item::new(Source::Lore(it.id), Tier::Lore, it.text.clone())
    });
    let items = firing.fired.iter().map(item).chain(passed_over);
    Block::new(BlockId::Lore, Some(writer.say(phrase!("heading-lore"))), items)
}
