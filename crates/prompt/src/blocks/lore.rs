//! The lorebook entries that fired, each marked with the place that it gets.

use tabane_domain::{Layout, LorePlace, PromptRole, phrase};

use crate::draft::{Block, Depth, Item, Step, Tier, turn_for};
use crate::lore::Fired;
use crate::writer::{Position, Writer};
use crate::{BlockId, DropReason, Source};

/// The depth of SillyTavern's author's note, for entries beside a note where there is none.
const ABSENT_NOTE_DEPTH: usize = 4;
/// In the `cached` layout, the most messages that an entry which comes and goes may take out of the
/// cached prefix.
const MAX_CACHED_DEPTH: usize = 4;

pub fn lore(writer: &Writer) -> Block {
    let firing = &writer.scene.lore;
    let passed_over = firing.over_budget.iter().map(|it| Item {
        // Entries over the budget are not rendered, since there can be thousands.
        dropped: Some(DropReason::OverShare),
        ..Item::new(Source::Lore(it.id), Tier::Lore, it.text.clone())
    });
    let items = firing.fired.iter().filter_map(|entry| item(writer, entry)).chain(passed_over);
    Block::new(BlockId::Lore, Some(writer.say(phrase!("heading-lore"))), items)
}

fn item(writer: &Writer, entry: &Fired) -> Option<Item> {
    let scene = writer.scene;
    let rendered = writer.render(&entry.text, Position::Changing);
    let text = Some(rendered.text).filter(|text| !text.is_empty())?;
    let is_volatile = rendered.is_volatile || !entry.is_steady;
    let must_spare_cache = is_volatile && scene.layout == Layout::Cached;
    let new = |text| {
        let mut item = Item::new(Source::Lore(entry.id), Tier::Lore, text);
        item.piece.key.clone_from(&entry.key);
        item.worth(entry.priority as f64)
    };
    let note_depth = scene.note.as_ref().map_or(ABSENT_NOTE_DEPTH, |note| note.depth);
    let (depth, role) = match entry.place {
        Some(LorePlace::AtDepth { depth, role }) => {
            let depth = if must_spare_cache { depth.min(MAX_CACHED_DEPTH) } else { depth };
            (Depth::new(depth, role.into()), role)
        }
        Some(LorePlace::BeforeNote) => {
            (Depth::new(note_depth, Step::BeforeNote), PromptRole::System)
        }
        Some(LorePlace::AfterNote) => (Depth::new(note_depth, Step::AfterNote), PromptRole::System),
        place @ Some(_) if !must_spare_cache => {
            return Some(Item { place, ..new(text).volatile_if(is_volatile) });
        }
        _ => return Some(new(text).volatile()),
    };
    // The history has no system turns, so there the system speaks as it does in a context note.
    let text = match role {
        PromptRole::System => format!("[{}]", writer.say(phrase!("prompt-note", text = text))),
        _ => text,
    };
    // Unless it stands above all the messages, it moves with every new one.
    let item = new(text).volatile_if(is_volatile || depth.messages < scene.history.len());
    let stands_apart = role != PromptRole::System;
    Some(Item { depth: Some(depth), stands_apart, ..item.said_by(turn_for(role)) })
}
