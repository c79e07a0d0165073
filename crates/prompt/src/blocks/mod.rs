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

use tabane_domain::{Capability, named_enum};

use crate::draft::Block;
use crate::writer::Writer;

/// Declares each block as `Id = "name", the function that writes it, the command that governs it`,
/// and then the gate of all or some of its text, if it has one.
macro_rules! blocks {
    ($($id:ident = $name:literal, $write:path, $command:expr $(, $gate:ident)?;)+) => {
        named_enum! { BlockId { $($id = $name),+ } }

        impl BlockId {
            /// The command that governs the block.
            pub fn command(self) -> Option<&'static str> {
                match self {
                    $(Self::$id => $command.into()),+
                }
            }

            pub fn gate(self) -> Option<Capability> {
                match self {
                    $($(Self::$id => Some(Capability::$gate),)?)+
                    _ => None,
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
    UserBlocks = "user_blocks", surroundings::user_blocks, "server user-blacklist", UserBlocking;
    ServerMemories = "server_memories", memories::server_memories, "memory server";
    Emojis = "emojis", expressions::emojis, "server expressions initialize", EmojiUsage;
    Stickers = "stickers", expressions::stickers, "server expressions initialize", StickerUsage;
    Sprites = "sprites", expressions::sprites, "persona sprites";
    Participants = "participants", participants::participants, "memory personal", Personalization;
    Reminders = "reminders", reminders::reminders, "reminder list", Reminders;
    Story = "story", story::story, "memory story", Notes;
    ShortTerm = "short_term", short_term::short_term, "persona stm", ShortTermMemory;
    Recall = "recall", recall::recall, "config recall", Recall;
    Documents = "documents", documents::documents, "memory document";
    Attachments = "attachments", attachments::attachments, None;
    Lore = "lore", lore::lore, "persona lore";
    Conditioning = "conditioning", conditioning::conditioning, "conditioning manage", Conditioning;
    Samples = "samples", samples::samples, "persona sample-dialogue";
    History = "history", history::history, "config message-fetch-limit";
}

pub(crate) fn write(writer: &Writer) -> Vec<Block> {
    BLOCKS.iter().map(|block| block(writer)).collect()
}
