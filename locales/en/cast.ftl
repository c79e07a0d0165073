## Casts

command-server-cast = Say which personas are present in a channel
    .personas = Their names, with commas. The first leads. "everyone" ends the cast
cast-set = Present in #{ $channel }: { $names }. **{ $lead }** answers mentions and auto-replies there.
cast-hand-over = They can hand over to each other, { $limit } times in a row at most.
cast-everyone = Every persona can be called in #{ $channel }. To choose some, use `/server cast personas:`.
cast-inherited = #{ $channel } is a thread, and has its channel's cast: { $names }.
cast-absent = { $name } is not in this channel's cast ({ $names }). A manager can change that with `/server cast`.
prompt-in-cast = present in this scene, and speaks for themselves: never write their lines
prompt-cue-handed-over = You are { $persona }. { $name } has given you the floor. What do you say or do?

## A persona's own system prompt

system-prompt-own = **{ $name }** now has a system prompt of their own. Other personas keep the server's.
system-prompt-own-removed = **{ $name }** uses the server's system prompt again.
system-prompt-own-absent = **{ $name }** has no system prompt of their own. Leave out `persona` to reset the server's.
system-prompt-narrates-all = Every persona here now narrates. For one narrator among other characters, run `/config system-prompt remove`, then this command with `persona:`.
system-prompt-channel-wins = In this channel its own prompt replaces that: see `/server channel-prompt`.
why-own-system-prompt = { $name } has a system prompt of their own, in its place.

## Secrets

command-persona-secret = What only one persona knows
command-persona-secret-add = Tell one persona something that members and other personas do not see
    .only_here = Only in this channel, and where its talk may be heard
command-persona-secret-list = List the secrets, and the memories that personas saved without announcing them
    .persona = Default: all personas
command-persona-secret-remove = Remove a secret
    .id = Its number
secret-saved = Saved as secret { $id }, which only **{ $name }** knows. A model can still be talked into telling, so keep real secrets out.
secret-names-members = It names { $names }, who can therefore read it with `/memory personal list`.
secrets-heading = The secrets that may be heard here:
secrets-empty = No persona has a secret here. Add one with `/persona secret add`.
secret-about = about { $name }
memory-secret = secret
memory-of-character = about the character { $name }
prompt-secrets = Secrets that only you know. Act on them, but tell none until the story has earned it:
prompt-secret = secret

## Players' characters

command-personal-character = The characters that you play
command-personal-character-set = Play a character: personas know you by this name and description
    .name = The character's name
    .description = What personas should know of them
    .channel = Only in this channel. Default: the whole server
    .proxy = Only when a proxy bot such as PluralKit posts for you under this name
command-personal-character-remove = Remove one of your characters
    .name = Which one. Default: the one that you play here
    .channel = The channel that it was set for
command-personal-character-list = List your characters
character-in-channel = in #{ $channel }
character-in-server = in this server
character-set = You play **{ $name }** { $place }. To speak as yourself, write `((like this))` or open a line with `//`.
character-set-proxy = When a proxy bot posts for you as **{ $name }** { $place }, personas have that description.
character-kept = **{ $name }** is kept: set that name again to go back.
character-overridden = In this channel you still play **{ $name }**, who was set for it.
character-removed = Removed **{ $name }** { $place }.
character-unknown = You have no such character here. `/personal character list` shows yours.
character-name-blank = A character's name needs a letter or a digit. Choose another.
character-name-taken = { $name } is a persona here. Choose another name for your character.
characters-heading = Your characters:
characters-empty = You have no character here. Make one with `/personal character set`.
character-played = played
characters-full = You can have { $limit } characters in a server. Remove one with `/personal character remove`.
characters-too-large = This server's characters have reached { $megabytes } MB together. Shorten the description, or remove one with `/personal character remove`.
prompt-character = { $name }, a character whom @{ $handle } plays
why-character-absent = It is about the character { $name }, who is not in this conversation.

## Visits

command-server-visits = Let members talk to a persona in their DMs, at this server's cost
    .allowed = Whether they may
    .persona = Default: all of today's personas
command-persona-visit = Talk to one of this server's personas in your DMs
    .end = End your visit
visits-allowed = Members can now talk to { $names } in their DMs, with `/persona visit`. This server's caps pay for that (`/server spending`), and nothing said there reaches the server.
visits-closed = Members can no longer talk to { $names } in their DMs, and such visits have ended.
visits-not-here = Visits go from a Discord server to a member's DMs. Run this in that server.
visit-not-allowed = { $name } does not visit. A manager can allow it with `/server visits`.
visit-begun = Send me a direct message, and **{ $name }** will answer until { $until }. Run this command here again to renew that, or with `end:true` to end it. Nothing that you say there reaches this server. Its managers see only what it costs.
visit-current = You are talking to **{ $name }** of { $server } until { $until }. Renew that with `/persona visit` there, or end it with `/persona visit end:true`.
visit-ended = Your visit has ended. Your DMs have their own persona again.
visit-none = You have no visit. Begin one with `/persona visit` in a server.
visit-lapsed = Your visit has lapsed or been ended, so that message was not answered. To go on, run `/persona visit` in that server again. Until then, your DMs have their own persona.
visit-managers-only = { $name } belongs to { $server }, and only its managers can inspect, export or change them. If you are one, run `/persona visit` there, and then this within an hour.
visit-own-setup = That is for your DMs' own persona, and has no effect while { $name } is visiting.
visit-no-dms = Whoever runs this bot has not opened its DMs to you. Ask them to.
