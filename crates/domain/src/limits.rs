//! How much of each thing a server can hold. `docs/limits.md` states these to users.

use crate::UserId;

pub const MIB: u64 = 1024 * 1024;

/// The most messages that one fetch gives, and the largest fetch limit.
pub const WINDOW_MESSAGES: usize = 100;
/// The longest message in the terminal and the playground: five times what Discord allows.
pub const LOCAL_MESSAGE_CHARS: usize = 20_000;
/// The most files on one message there, as in Discord.
pub const LOCAL_MESSAGE_FILES: usize = 10;
/// The largest file on a message that is read.
pub const ATTACHMENT_BYTES: u64 = 25 * MIB;

pub const PERSONAS: usize = 50;
pub const NAME_CHARS: usize = 80;
pub const TRIGGERS: usize = 100;
/// The longest system, channel or persona prompt, attribute or lore entry.
pub const PROMPT_CHARS: usize = 100_000;
pub const NOTE_CHARS: usize = 20_000;
pub const ATTRIBUTES: usize = 500;
pub const SAMPLES: usize = 200;
pub const SAMPLE_CHARS: usize = 20_000;
pub const SPRITES: usize = 100;
pub const PRESETS: usize = 25;
pub const PRESET_PROMPTS: usize = 1_000;
/// The texts of one preset together.
pub const PRESET_TEXT_BYTES: u64 = 2 * MIB;
pub const PRESET_FILE_BYTES: u64 = 16 * MIB;
pub const GREETINGS: usize = 200;
pub(crate) const LORE_ENTRIES: usize = 20_000;
/// All of a server's personas, prompts and notes, as stored. A turn may go through most of them.
pub const SERVER_PROMPT_BYTES: u64 = 4 * MIB;
/// Those and its lore together, all of which is held in memory.
pub const SERVER_TEXT_BYTES: u64 = 16 * MIB;
/// All of a server's avatars and sprites, and the cards kept for export.
pub const SERVER_FILE_BYTES: u64 = 1024 * MIB;
pub const IMAGE_BYTES: u64 = 25 * MIB;
/// The largest file given in place of a text option.
pub const TEXT_FILE_BYTES: u64 = MIB;

pub const MEMORY_CHARS: usize = 2_000;
/// The most server memories added by command. They are in every prompt, so they are capped rather
/// than ranked.
pub const SERVER_MEMORIES: usize = 200;
pub const PERSONAL_MEMORIES: usize = 100;
pub const LEARNED_MEMORIES: usize = 5_000;
pub const SUMMARY_CHARS: usize = 1_500;
/// The longest of the note-taker's notes. `NOTE_CHARS` is for a context note.
pub const TAKEN_NOTE_CHARS: usize = 500;
pub const CHAPTER_CHARS: usize = 4_000;
pub const STORY_TOKENS: usize = 8_000;

pub const NICKNAME_CHARS: usize = 32;
pub const ALIASES: usize = 10;
/// One member's characters in one server.
pub const CHARACTERS: usize = 100;
pub const CHARACTER_NAME_CHARS: usize = 40;
pub const CHARACTER_CHARS: usize = 4_000;
/// All of a server's characters, which are held in memory.
pub const SERVER_CHARACTER_BYTES: u64 = 4 * MIB;
pub const REASON_CHARS: usize = 200;
/// The most reasons for rewards and punishments. Beyond this, the oldest go and only their counts
/// stay.
pub const CONDITIONING_REASONS: usize = 200;
pub const USER_BLOCKS: usize = 500;

/// How many memories commands can add about one person, or with `None` about the server.
pub fn memories(about: Option<UserId>) -> usize {
    if about.is_some() { PERSONAL_MEMORIES } else { SERVER_MEMORIES }
}

/// The longest recording that is listened to.
pub const HEARD_SECONDS: u32 = 600;
/// What a persona can say in one voice message.
pub const SPOKEN_CHARS: usize = 1_000;
pub const SPOKEN_SECONDS: u32 = 300;

/// One person's pending reminders in one server.
pub const REMINDERS: usize = 50;
pub const REMINDER_CHARS: usize = 500;
pub const SCHEDULES: usize = 25;
/// The instructions for a timed post or a welcome.
pub const POST_PROMPT_CHARS: usize = 2_000;
pub const INTERESTS: usize = 100;
