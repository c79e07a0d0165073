//! The blocks of a prompt, each a pure function of the scene.

mod attachments;
mod causes;
pub(crate) mod conditioning;
pub(crate) mod cues;
mod documents;
mod expressions;
pub(crate) mod history;
mod instructions;
mod lore;
mod memories;
pub(crate) mod notes;
pub(crate) mod participants;
mod preset;
mod reactions;
pub(crate) mod recall;
mod reminders;
mod samples;
mod short_term;
pub(crate) mod story;
mod surroundings;

use tabane_domain::named_enum;

use crate::draft::Block;
use crate::writer::Writer;

/// Declares each block as `Id = "name", the function that writes it, the command that governs it`.
macro_rules! blocks {
    ($($id:ident = $name:literal, $write:path, $command:expr;)+) => {
        named_enum! { BlockId { $($id = $name),+ } }

        impl BlockId {
            /// The command that governs the block.
            pub fn command(self) -> Option<&'static str> {
                match self {
                    $(Self::$id => $command.into()),+
                }
            }
        }

        const BLOCKS: &[fn(&Writer) -> Block] = &[$($write),+];
    };
}

// In the order of the `classic` layout.
blocks! {
    Preset = "preset", preset::preset, "config preset";
    System = "system", instructions::system, "config system-prompt";
    ChannelPrompt = "channel_prompt", instructions::channel_prompt, "server channel-prompt";
    PersonaPrompt = "persona_prompt", instructions::persona_prompt, "persona prompt";
    Attributes = "attributes", instructions::attributes, "persona attribute";
    // Discord's own settings govern it.
    ServerInfo = "server_info", surroundings::server_info, None;
    UserBlocks = "user_blocks", surroundings::user_blocks, "server user-blacklist";
    ServerMemories = "server_memories", memories::server_memories, "memory server";
    Emojis = "emojis", expressions::emojis, "server expressions initialize";
    Stickers = "stickers", expressions::stickers, "server expressions initialize";
    Sprites = "sprites", expressions::sprites, "persona sprites";
    Participants = "participants", participants::participants, "memory personal";
    Reminders = "reminders", reminders::reminders, "reminder list";
    Story = "story", story::story, "memory story";
    ShortTerm = "short_term", short_term::short_term, "persona stm";
    Recall = "recall", recall::recall, "config recall";
    Documents = "documents", documents::documents, "memory document";
    Attachments = "attachments", attachments::attachments, None;
    Lore = "lore", lore::lore, "persona lore";
    Conditioning = "conditioning", conditioning::conditioning, "conditioning manage";
    Samples = "samples", samples::samples, "persona sample-dialogue";
    History = "history", history::history, "config message-fetch-limit";
}

pub(crate) fn write(writer: &Writer) -> Vec<Block> {
    BLOCKS.iter().map(|block| block(writer)).collect()
}
