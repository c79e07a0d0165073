## Options that several commands share

option =
    .text = The text. Leave it out to write in a form
    .persona = Which persona. Default: the main one
    .channel = Which channel. Default: this one
    .file = A text file to read the text from
    .id = Its id. Type to search
    .only_here = Keep it to places whose readers can all read this channel
    .everywhere = Let it follow you into every server and DM
    .enabled = On or off
    .reason = What it is for
    .depth = How many messages follow the note. 0: it comes last
    .triggers = Words that call it, with commas between. Default: its name
    .avatar = Its picture
    .user_says = What someone says
    .bot_says = What the persona answers
    .image = The picture
    .usage = When to use it
    .message = The reply's id. Default: the latest reply

field =
    .text = Text
    .user_says = Someone says
    .bot_says = The persona answers
    .new_name = Name
    .triggers = Trigger words, with commas between
    .usage = When to use it
    .name = Nickname
    .aliases = Other names, with commas between
    .keys = Keys, with commas between

## /config

command-config = How prompts are built: system prompt, context notes, recall, story, model
command-config-system-prompt = The instructions that open every prompt
command-config-system-prompt-set = Write this server's system prompt
    .persona = For this persona alone. Default: the whole server
command-config-system-prompt-preset = Use a ready-made system prompt
    .persona = For this persona alone. Default: the whole server
    .name = A companion, a role-play narrator, or a helper that cites its sources
command-config-system-prompt-remove = Go back to the default system prompt
    .persona = For this persona alone. Default: the whole server
command-config-message-fetch-limit = Set how many recent messages the model sees
    .limit = How many. Default: 80
command-config-context-note = A reminder placed inside the conversation
command-config-context-note-set = Write the note for the server, a persona or a channel
    .persona = Only for this persona
    .channel = Only for this channel
command-config-context-note-remove = Remove the note of the server, a persona or a channel
    .persona = This persona's note
    .channel = This channel's note
command-config-reunion-note = Tell the persona when someone returns after a long absence
    .days = After how many days away. 0: off. Default: 7
command-config-prompt-layout = Choose the order of the prompt
    .layout = cached costs less with most providers
command-config-recall = Set how much room older messages get in a prompt
    .tokens = How many tokens. Default: 1000
command-config-story = Set how much room a channel's story gets in a prompt
    .tokens = How many tokens. 0: none. Default: 800

## /server

command-server = Channels, members, time zone, retention and spending
command-server-channel-prompt = Add to the system prompt in one channel, or replace it there
    .mode = Default: append
command-server-timezone = Set the server's time zone
    .zone = Such as Tokyo, new york, Europe/Paris or UTC+9
command-server-channel = Isolate a channel, or switch the bot off in it
    .mode = isolated: nothing crosses in or out. off: not read, and what is stored is deleted
command-server-auto-reply = Have a persona answer without being called
    .every = After how many messages. 1: every one. 0: off
command-server-retention = Set how long messages are stored. Older ones are deleted at once
    .days = How many days. 0: store none. Default: 365
command-server-member-permissions = Choose what members without Manage Server may do
    .teach = Teach personas facts about the server and about other people
    .condition = Reward and punish
    .refresh = Refresh the conversation
command-server-access = Choose which roles may call personas. Managers always may
    .mode = everyone or managers. With a role: allow (then only such roles), deny, or remove from the lists
    .role = The role to allow, deny or remove
command-server-cooldown = Set how long each member waits between calls of a persona
    .seconds = 0: no wait, which is the default. Managers never wait
command-server-language = Set or show the language of the prompt and of notices
    .language = auto: that of the server, the operator or the first manager
command-server-mcp = Switch one of the operator's MCP servers on or off here
    .name = The MCP server
command-server-user-blacklist = People whom personas ignore
command-server-user-blacklist-add = Mute or block someone
    .user = Who
    .kind = mute: cannot call a persona. block: unseen as well. Default: block
    .persona = Default: all personas
command-server-user-blacklist-remove = Lift someone's mutes and blocks, or list them all
    .user = Who. Leave it out for the list
command-server-user-blacklist-limit = Set how long a persona may mute or block someone by itself
    .minutes = The longest time. Default: 60
command-server-expressions = The server's emojis and stickers
command-server-expressions-initialize = Have the model describe emojis and stickers, so that personas use them well
command-server-stm = Short-term memory in all channels
command-server-stm-manage = List short-term memories, or clear a channel's
    .clear = The channel to clear
command-server-spending = Show this month's usage, or set caps
    .monthly = For the server: US dollars, such as 5, or 2M tokens. 0: no cap
    .member_daily = For each member in a day, likewise

## /capabilities

command-capabilities = Switch features on and off
command-capabilities-list = Show what is on and off here
command-capabilities-manage = Switch one feature on or off. Its data is kept
command-capabilities-manage-userblocking = Personas may mute and block people for a while
command-capabilities-manage-emojiusage = Personas use the server's emojis
command-capabilities-manage-stickerusage = Personas send the server's stickers
command-capabilities-manage-personalization = Personas see nicknames and personal memories
command-capabilities-manage-shorttermmemory = Personas keep summaries, and glimpse their other recent channels
command-capabilities-manage-selfteaching = Personas save and correct memories by themselves
command-capabilities-manage-recall = Personas recall older messages
command-capabilities-manage-urlfetch = Personas read public web pages and the manual
command-capabilities-manage-notes = Notes and a story are kept of the conversation
command-capabilities-manage-conditioning = Personas can be rewarded and punished

## /persona

command-persona = Create, import and shape characters
command-persona-create = Create a persona
    .name = Its name
command-persona-edit = Change a persona's name, trigger words or avatar
    .name = Which persona
    .new_name = Its new name
    .triggers = Words that call it, with commas between
command-persona-remove = Remove a persona, after asking
    .name = Which persona
command-persona-list = List the personas and the words that call them
command-persona-main = Choose who answers mentions. The bot takes its name and avatar
    .persona = Which persona
command-persona-speak = Have a persona speak now
command-persona-prompt = A persona's own instructions
command-persona-prompt-set = Write a persona's prompt
command-persona-prompt-remove = Remove a persona's prompt
command-persona-attribute = A persona's traits and ways of speaking
command-persona-attribute-add = Add a trait
command-persona-attribute-edit = Change a trait
command-persona-attribute-remove = Remove a trait
command-persona-sample-dialogue = Examples of how a persona talks
command-persona-sample-dialogue-add = Add an example
command-persona-sample-dialogue-edit = Change an example
command-persona-sample-dialogue-remove = Remove an example
command-persona-sprites = Pictures of a persona's expressions
command-persona-sprites-add = Add an expression
    .name = Its name, such as happy
command-persona-sprites-edit = Change an expression's picture or usage
    .name = Which expression
command-persona-sprites-remove = Remove an expression
    .name = Which expression
command-persona-stm = A persona's summary of this channel
command-persona-stm-view = Show a persona's summary of this channel
command-persona-stm-edit = Rewrite a persona's summary of this channel

## /memory

command-memory = Facts, documents, notes, the story and past conversation
command-memory-server = Facts about this server
command-memory-server-add = Save a fact that personas always keep in mind
    .persona = Default: all personas
command-memory-server-edit = Change a server memory
    .persona = Give it to this persona alone
command-memory-server-remove = Remove a server memory
command-memory-server-list = List the server memories that hold here
    .persona = Only those that this persona has
command-memory-personal = Facts about you
command-memory-personal-add = Save a fact about yourself
    .persona = Default: all personas
command-memory-personal-edit = Change a memory about you
    .persona = Give it to this persona alone
command-memory-personal-remove = Remove a memory about you
command-memory-personal-list = List the memories about you that hold here
    .persona = Only those that this persona has
command-memory-notes = Notes that are taken from the conversation
command-memory-notes-list = List the notes about you or from your words. Managers see all
    .about = Only those about this person
    .search = Only those that hold these words
command-memory-notes-edit = Correct a note about you. Managers may correct any
command-memory-notes-remove = Remove a note about you. Managers may remove any
command-memory-notes-update = Take this channel's due notes now, imported history included
command-memory-story = What has happened in this channel, chapter by chapter
command-memory-story-view = Show this channel's story, and what is still open
command-memory-story-edit = Rewrite a chapter of this channel's story
    .chapter = Its id. Type to search. Default: the latest
command-memory-history = Past conversation
command-memory-history-import = Read this channel's past or a chat log, so that personas can recall it
    .messages = How many of the newest. Default: 5000
    .file = A SillyTavern chat log (JSONL), to carry on its story here
    .persona = Who plays its character (default: the persona of that name)

## /conditioning

command-conditioning = Reward and punish a persona
command-conditioning-reward = Show a persona what you liked
command-conditioning-reward-feed = Give a persona a treat
command-conditioning-reward-headpat = Pat a persona's head
command-conditioning-reward-hug = Hug a persona
command-conditioning-reward-kiss = Kiss a persona
command-conditioning-reward-tickle = Tickle a persona
command-conditioning-punish = Show a persona what you did not like
command-conditioning-punish-bite = Bite a persona
command-conditioning-punish-bonk = Bonk a persona
command-conditioning-punish-pinch = Pinch a persona
command-conditioning-punish-spank = Spank a persona
command-conditioning-punish-squeeze = Squeeze a persona
command-conditioning-manage = List rewards and punishments, or remove one
    .remove = The id to remove

## /tool

command-tool = See the prompt and its cost; catch up, refresh, stop and retry
command-tool-prompt = See what the model sees
command-tool-prompt-snapshot = Get the prompt as a file
    .format = text: by block. json: the exact request
    .turn = next: what would be sent now. last: what was sent last
    .message = As if you had just said this
command-tool-prompt-why = Ask whether something is in the prompt, and if not, why
    .text = A few words of whatever you are looking for
    .message = As if you had just said this
command-tool-estimate = What a reply costs
command-tool-estimate-cost = Show the next prompt's tokens and price, block by block
command-tool-catch-up = Be told, privately, what you missed in this channel
    .since = Such as 3 hours, yesterday or 4 March. Default: your last message here
command-tool-refresh = Start this channel's conversation afresh. Long-term memories stay
command-tool-stop = Stop the reply that is being written
command-tool-retry = Replace the last reply with a new one
    .hint = What to do differently
command-tool-continue = Have the last reply go on from where it ends
command-edit-reply = Edit reply
command-delete-reply = Delete reply

## /personal and /help

command-personal = Your nickname, your privacy and your data
command-personal-nickname = Say what personas should call you here
    .name = Your nickname
    .aliases = Other names that people use for you, with commas between
command-personal-privacy = Keep your messages out of the store, and out of other people's turns
    .hidden = Turning it on also deletes your stored messages
command-personal-forget = Find what is held about you on one subject, and remove it
    .text = Words to look for
command-personal-export = Get all that is held about you, as a file
command-personal-erase = Remove all that is held about you, in every server, after asking
command-help = How to talk to the bot, and its commands
    .topic = A group of commands, the guide, or what is stored
