//! The blocks of a prompt, each a pure function of the scene.

mod conditioning;
mod documents;
mod expressions;
pub(super) mod history;
mod instructions;
mod lore;
mod memories;
mod participants;
pub(super) mod recall;
mod samples;
mod short_term;
mod surroundings;

use super::draft::{Block, Draft};
use super::writer::Writer;

/// In the order of the `classic` layout.
const BLOCKS: &[fn(&Writer) -> Block] = &[
    instructions::system,
    instructions::channel_prompt,
    instructions::persona_prompt,
    instructions::attributes,
    surroundings::server_info,
    surroundings::user_blocks,
    memories::server_memories,
    expressions::emojis,
    expressions::stickers,
    expressions::sprites,
    participants::participants,
    short_term::short_term,
    recall::recall,
    documents::documents,
    lore::lore,
    conditioning::conditioning,
    samples::samples,
    history::history,
];

pub(super) fn draft(writer: &Writer) -> Draft {
    Draft { blocks: BLOCKS.iter().map(|block| block(writer)).collect() }
}
