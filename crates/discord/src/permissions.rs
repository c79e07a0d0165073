//! What the bot needs to be allowed, and how to name it to the owner.

use tabane_domain::{Phrase, phrase};
use twilight_model::guild::Permissions;

/// What every bot should have. `docs/discord.md` says what each is for.
pub const WANTED: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::ADD_REACTIONS)
    .union(Permissions::MANAGE_WEBHOOKS)
    .union(Permissions::CHANGE_NICKNAME);

/// What the invite link asks for. Few bots speak, so the lack of a voice is not warned of.
pub const INVITED: Permissions = WANTED.union(Permissions::SEND_VOICE_MESSAGES);

/// The permissions as Discord's settings name them.
pub fn names(permissions: Permissions) -> Phrase {
    let named = [
        (Permissions::VIEW_CHANNEL, phrase!("discord-view-channel")),
        (Permissions::SEND_MESSAGES, phrase!("discord-send-messages")),
        (Permissions::SEND_MESSAGES_IN_THREADS, phrase!("discord-send-in-threads")),
        (Permissions::READ_MESSAGE_HISTORY, phrase!("discord-read-history")),
        (Permissions::CONNECT, phrase!("discord-connect")),
        (Permissions::ATTACH_FILES, phrase!("discord-attach-files")),
        (Permissions::ADD_REACTIONS, phrase!("discord-add-reactions")),
        (Permissions::MANAGE_WEBHOOKS, phrase!("discord-manage-webhooks")),
        (Permissions::CHANGE_NICKNAME, phrase!("discord-change-nickname")),
    ];
    let held = named.into_iter().filter(|(bit, _)| permissions.contains(*bit));
    held.map(|(_, name)| name)
        .reduce(|first, second| phrase!("discord-and", first = first, second = second))
        .unwrap_or_else(|| phrase!("discord-view-channel"))
}
