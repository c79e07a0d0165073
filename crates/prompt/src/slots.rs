//! The third arrangement: a preset's prompts in their order, with our blocks in its slots.

use tabane_domain::{ChatPreset, LorePlace, PresetPrompt, PromptRole, Slot, TurnRole};

use crate::blocks::history;
use crate::draft::{Block, Item, turn_for};
use crate::places::{take, with_lore_in_place};
use crate::writer::Writer;
use crate::{BlockId, DropReason, Source};

/// How the attributes begin that a card's personality and scenario have become.
const LABELS: [(Slot, &str); 2] =
    [(Slot::Personality, "Personality:"), (Slot::Scenario, "Scenario:")];

/// The slot for an attribute, and its text without the label.
pub(crate) fn slot_of(attribute: &str) -> (Slot, &str) {
    let labelled =
        |&(slot, label): &(Slot, &str)| Some((slot, attribute.strip_prefix(label)?.trim_start()));
    LABELS.iter().find_map(labelled).unwrap_or((Slot::Description, attribute))
}

pub(crate) fn arrange(mut blocks: Vec<Block>, preset: &ChatPreset, writer: &Writer) -> Vec<Block> {
    let history = blocks.iter().find(|block| block.id == BlockId::History);
    let go_on = history.and_then(|history| history::cue_to_go_on(writer, history));
    let texts = take(&mut blocks, BlockId::Preset, |item| item.depth.is_none());
    let mut texts = texts.into_iter().flat_map(|block| block.items).peekable();
    let (mut listed, mut after_main) = (Vec::new(), 0);
    for (prompt, number) in preset.prompts.iter().zip(1..) {
        if let Some(item) = texts.next_if(|it| it.piece.source == Source::PresetPrompt(number)) {
            listed
                .push(Block { role: item.piece.role, ..Block::new(BlockId::Preset, None, [item]) });
        } else if let Some(slot) = prompt.slot {
            let filling = filling(&mut blocks, slot, preset, writer);
            listed.extend(filling.into_iter().map(|block| in_slot(block, prompt, slot)));
        }
        if prompt.is_main() && listed.iter().all(is_system) {
            after_main = listed.len();
        }
    }
    listed.extend(take(&mut blocks, BlockId::History, |_| true));

    // Whatever has no slot: instructions follow `main`, and all else closes the system prompt.
    let mut rest = with_lore_in_place(blocks);
    // An empty block stays, since `recall` may be filled when the history gives way.
    rest.retain(|block| block.id != BlockId::History);
    let (instructions, rest): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|block| block.id <= BlockId::PersonaPrompt);
    let mut end = listed.iter().take_while(|block| is_system(block)).count();
    end -= listed[after_main..end].iter().rev().take_while(|block| is_title(block)).count();
    listed.splice(end..end, rest);
    listed.splice(after_main..after_main, instructions);

    // After a preset's last words, a model would not know what to go on from.
    let is_followed = listed.last().is_some_and(|block| block.id != BlockId::History);
    let go_on = Block::new(BlockId::Preset, None, go_on.filter(|_| is_followed));
    listed.extend((!go_on.items.is_empty()).then_some(go_on));
    merged(listed)
}

/// Takes the blocks that belong in a slot out of `blocks`.
fn filling(blocks: &mut [Block], slot: Slot, preset: &ChatPreset, writer: &Writer) -> Vec<Block> {
    let persona = &writer.scene.persona;
    let lore = |blocks: &mut [Block], places: &[Option<LorePlace>]| {
        take(blocks, BlockId::Lore, |it| {
            it.is_live() && it.depth.is_none() && places.contains(&it.place)
        })
    };
    let whole = |blocks: &mut [Block], id| take(blocks, id, |_| true);
    let has = |slot| preset.prompts.iter().any(|prompt| prompt.slot == Some(slot));
    let is_in_slot = |item: &Item| {
        let attribute =
            persona.attributes.iter().find(|it| item.piece.source == Source::Attribute(it.id));
        let own = attribute.map(|it| slot_of(&it.value).0).filter(|&own| has(own));
        own.unwrap_or(Slot::Description) == slot
    };
    let is_on = preset.prompts.iter().any(|prompt| prompt.slot == Some(slot) && prompt.is_enabled);
    let found = match slot {
        Slot::LoreBefore => vec![lore(blocks, &[Some(LorePlace::BeforeCharacter)])],
        Slot::LoreAfter => vec![lore(blocks, &[Some(LorePlace::AfterCharacter), None])],
        Slot::Participants => vec![whole(blocks, BlockId::Participants)],
        // A persona without attributes is described by its prompt.
        Slot::Description if persona.attributes.is_empty() && is_on => {
            vec![whole(blocks, BlockId::PersonaPrompt)]
        }
        Slot::Description | Slot::Personality | Slot::Scenario => {
            vec![take(blocks, BlockId::Attributes, is_in_slot)]
        }
        Slot::Samples => vec![
            lore(blocks, &[Some(LorePlace::BeforeExamples)]),
            whole(blocks, BlockId::Samples),
            lore(blocks, &[Some(LorePlace::AfterExamples)]),
        ],
        Slot::History => vec![whole(blocks, BlockId::History)],
    };
    found.into_iter().flatten().collect()
}

fn in_slot(mut block: Block, prompt: &PresetPrompt, slot: Slot) -> Block {
    if !prompt.is_enabled && !slot.is_needed() {
        block.items.iter_mut().for_each(|item| item.dropped = Some(DropReason::SlotOff));
    } else if prompt.role != PromptRole::System && slot != Slot::History {
        block.role = Some(turn_for(prompt.role));
    }
    block
}

fn is_system(block: &Block) -> bool {
    block.role.is_none() && block.id != BlockId::History
}

/// Whether a prompt only introduces what follows it, as `<history>` or `## The chat` does.
fn is_title(block: &Block) -> bool {
    let is_title = |text: &str| {
        let opens_tag = text.starts_with('<') && text.ends_with('>') && !text.contains("</");
        !text.contains('\n') && (opens_tag || text.starts_with('#') || text.ends_with([':', '：']))
    };
    block.id == BlockId::Preset && block.items.iter().all(|item| is_title(&item.piece.text))
}

/// Makes one block of neighbours that are alike. Providers take one system prompt, at the start, so
/// from the first turn on the system speaks in the user's.
fn merged(listed: Vec<Block>) -> Vec<Block> {
    let (mut merged, mut is_in_turns) = (Vec::<Block>::new(), false);
    for mut block in listed {
        is_in_turns |= !is_system(&block);
        if block.id != BlockId::History && is_in_turns {
            let role = *block.role.get_or_insert(TurnRole::User);
            let listed = block.items.iter_mut().filter(|item| item.depth.is_none());
            listed.for_each(|item| item.piece.role = Some(role));
        }
        match merged.last_mut() {
            Some(last) if (last.id, last.role) == (block.id, block.role) => {
                last.items.append(&mut block.items)
            }
            _ => merged.push(block),
        }
    }
    merged
}
