//! What the bot needs to be allowed.

use twilight_model::guild::Permissions;

/// What the invite link asks for. `docs/discord.md` says what each is for.
pub const WANTED: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::MANAGE_WEBHOOKS)
    .union(Permissions::CHANGE_NICKNAME);
