## All commands

command-unknown = There is no command `/{ $path }`. `/help` lists them.
managers-only = That takes the Manage Server permission, so nothing was changed. Ask a manager.
members-may-not = Only managers may do that here. They can allow it with `/server member-permissions`.
ticket-expired = That button or form has expired, or was someone else's. Run the command again.
form-stale =
    This was changed while your form was open, so nothing was done. It now reads:
    { $now }
form-go-ahead = Go ahead with mine
form-yours = What you sent:
form-theirs = What was saved meanwhile:
gate-closed = `{ $name }` is switched off in this server. A manager can switch it on with `/capabilities manage { $name }`.
caller-is-muted = { $persona } is not answering you at the moment. A manager can change that with `/server user-blacklist remove`.
channel-hides-past = Someone who can view this channel lacks Read Message History in it. So a persona here sees only the asker's own messages and the replies to them, and nothing is recalled, summarised or learned from this channel. Giving that permission to all who can view it lifts this.
access-refused = In this server, only some roles may call personas. A manager can change that with `/server access`.
cooldown-wait = You can call a persona again in { $seconds } s. This server has a cooldown (`/server cooldown`).
option-unknown = This command has no option `{ $name }`. { $count ->
        [0] It takes none.
       *[other] It takes { $known }.
    }
option-missing = `{ $name }` is needed, and cannot be blank.
option-bad = Nothing was changed, because of `{ $name }`: { $problem }
option-too-long = it has { $length } characters, and the limit is { $limit }. Shorten it.
option-file-too-large = the file is larger than the limit of { $megabytes } MiB. Use a smaller one.
option-not-a-file = files go in file options, and nothing else does.
option-not-a-choice = choose one of { $choices }.
option-not-in-range = give a whole number from { $min } to { $max }.
option-not-a-number = give a number from { $min } to { $max }.
option-not-a-flag = give true or false.
option-unknown-person = nobody, or more than one person, goes by that name here. Use their @handle.
option-unknown-role = this server has no role of that name, or more than one.
option-unknown-channel = this server has no such channel.
id-unreadable = That is not an id. Pick one of the suggestions, or give the number that a list shows in brackets.
text-and-file = Give either `text` or `file`, not both.
file-empty = That file holds no text.
file-not-plain-text = That file is not plain text, so nothing was changed. Save it as a .txt file, or paste its text.
persona-unknown = There is no persona called { $name }. `/persona list` shows them.
persona-misspelt = There is no persona called { $name }. Did you mean { $near }?
persona-or-channel = Give either `persona` or `channel`, not both.
all-personas = all personas
whole-server = the whole server
switch-on = on
switch-off = off
button-switch-on = Switch on
button-switch-off = Switch off
button-make-main = Make it the main persona
button-use-name = Use this name anyway
button-remove = Remove
button-undo = Undo
button-forget = Forget these
button-erase = Erase everything
help-heading = **Start here**
help-talk = To talk to { $name }, mention the bot, reply to it, or say its name.
help-talk-directly = Just type: whatever you write goes to { $name }, or to the persona that you name.
help-step =
    .persona = Bring your own character: `/persona import` reads a card, and `/persona generate` drafts one from a few words.
    .shape = See who { $name } is, and what to change: `/persona view`.
    .server-zone = Tell { $name } the server's time: `/server timezone`.
    .why = Find out why { $name } does or does not know something: `/tool prompt why`.
    .spending = See what it costs, and set a cap: `/server spending`.
    .reminders = See your reminders: `/reminder list`.
    .remind = Get a reminder: just ask, or use `/reminder add`.
    .initiative = Let { $name } speak first now and then: `/server initiative`.
    .own-zone = Tell { $name } your time zone: `/personal timezone`.
    .check-in = Let { $name } ask how things went: `/personal initiative`.
    .catch-up = Hear what you missed in this channel: `/tool catch-up`.
    .retry = Get another reply in place of the last: `/tool retry`.
    .privacy = Keep your messages out of its memory: `/personal privacy`.
    .export = Get all that is held about you: `/personal export`.
help-guide-heading = **Where to put what a persona should know**
help-guide =
    .prompt = - A **prompt** is how to behave, such as "keep it short". Always sent. `/{ $path }`
    .attribute = - An **attribute** is who it is, such as "afraid of moths". Always sent. `/{ $path }`
    .lore = - **Lore** is its world, such as a town. Sent only when a key word comes up. `/{ $path }`
    .note = - A **context note** is what matters right now, such as "it is night". It stands near the newest message. `/{ $path }`
    .server-memory = - A **server memory** is a real fact for everyone, such as "movie night is Friday". `/{ $path }`
    .personal-memory = - A **personal memory** is a fact about you, such as "I am vegetarian". Sent when you take part. `/{ $path }`
help-guide-notes = Personas also take notes from the conversation by themselves. `/memory notes list` shows those about you.
help-more = `/help topic:…` lists your commands in { $groups }, and `about` says what is stored.
help-nothing-usable = None of these commands is open to you here. They need Manage Server, or a feature that is switched off.

## /config

system-prompt-set = The system prompt is saved. `/tool prompt snapshot` shows it in place.
system-prompt-preset = The system prompt is now the `{ $name }` preset. `/config system-prompt set` lets you adapt it.
system-prompt-removed = The default system prompt is in use.
fetch-limit-set = The model now sees up to { $limit } recent messages.
note-set = The context note for { $holder } is saved, at depth { $depth }. A channel's note beats a persona's, which beats the server's.
note-absent = There is no context note for { $holder }. Give `persona` or `channel` to remove theirs.
note-removed = The context note for { $holder } is removed.
reunion-set = { $days ->
        [0] Reunion notes are off.
        [one] A persona is told when someone returns after a day or more, at depth { $depth }.
       *[other] A persona is told when someone returns after { $days } days or more, at depth { $depth }.
    }
layout-set = The layout is now `{ $layout }`. `/tool estimate cost` compares the two.
recall-set = Older messages now get up to { $tokens } tokens of each prompt.
model-unknown = The operator has set up no model of that name. Choose from { $names }, or `inherit`. Models are added in `tabane.toml`.
model-inherited = The choice of model for { $holder } is removed.
model-set = The model for { $holder } is now `{ $name }` ({ $id }).

## /server

channel-prompt-absent = #{ $channel } has no prompt of its own.
channel-prompt-removed = The prompt of #{ $channel } is removed.
channel-prompt-replaces = In #{ $channel } and its threads, this prompt takes the system prompt's place.
channel-prompt-appends = In #{ $channel } and its threads, this prompt follows the system prompt.
zone-unknown = "{ $zone }" is no time zone that tabane knows. Name a large city near you, such as `New York`, or write it like `Asia/Tokyo`, `CET` or `UTC+9`.
zone-set = The time zone is now { $zone }, where it is { $time }.
channel-mode-set =
    .normal = #{ $channel } is a normal channel.
    .isolated = #{ $channel } is isolated: nothing said or learned there crosses to or from other channels.
    .off = The bot is off in #{ $channel } and its threads: nothing there is read, stored or answered, and the stored messages are deleted, with what was learned from them. Memories and documents that were added `only_here` wait until it is switched on again.
channel-parent-off = Saved, but #{ $channel } stays off for as long as #{ $parent } is. Run `/server channel mode:normal` there to switch it on.
auto-reply-set = { $every ->
        [0] Auto-reply is off in #{ $channel }.
        [1] { $persona } answers every message in #{ $channel }.
       *[other] { $persona } speaks up after every { $every } messages in #{ $channel }.
    }
retention-set = { $days ->
        [0] No messages are stored any more, and those that were are deleted. Personas still see recent ones, but cannot recall older ones.
        [one] Messages are stored for one day. Older ones are deleted.
       *[other] Messages are stored for { $days } days. Older ones are deleted.
    }
member-permissions = Members may teach server facts: { $teach }. Reward and punish: { $condition }. Refresh: { $refresh }. (`/server member-permissions`)
access-everyone = Everyone may call personas.
access-managers = Only managers may call personas.
access-roles = Only managers, and members with one of these roles, may call personas: { $roles }.
access-except = { $who } Members with one of these roles may not, unless they are managers: { $roles }.
access-needs-role = Say which `role`. To open personas to all, use `mode:everyone`.
access-takes-no-role = That mode is for the whole server. Leave `role` out, or use `allow` or `deny`.
cooldown-set = { $seconds ->
        [0] There is no cooldown.
       *[other] Each member can call a persona once in { $seconds } s. Managers are exempt.
    }
language-is = Prompts and notices here are in { $language ->
        [ja] Japanese
       *[en] English
    }. Commands answer in each person's own language.
mcp-server-unknown = { $count ->
        [0] The operator has set up no MCP server. They are added in `tabane.toml`.
       *[other] The operator has set up no MCP server of that name. Choose from: { $names }.
    }
mcp-not-in-open-dms = MCP servers cannot be switched on in a DM while anyone may write to the bot. The operator can allow it by listing people in `TABANE_ALLOWED_DM_USERS`.
mcp-switched-off = The tools of `{ $name }` are off here.
mcp-switched-on = The tools of `{ $name }` are on here ({ $tools }). `/tool estimate cost` shows what they add to each prompt.
mcp-switched-on-but-away = `{ $name }` is switched on, but does not answer, so its tools are missing for now. The operator can check it with `tabane doctor`.
blacklist-own-account = That is the bot itself. Pick a member.
blacklist-full = The list holds its limit of { $limit } entries. Free one with `/server user-blacklist remove`.
blacklist-added = { $kind ->
        [mute] { $name } is muted for { $personas }, and gets no replies.
       *[block] { $name } is blocked for { $personas }, and their messages go unseen.
    }
blacklist-summaries-cleared = The short-term summaries that may have held their words are cleared ({ $count }).
blacklist-limit-set = A persona can now mute or block whoever it is answering for { $minutes } min at most.
blacklist-absent = { $name } is neither muted nor blocked. Leave `user` out to see who is.
blacklist-removed = { $name } is no longer muted or blocked.
blacklist-heading = Muted and blocked:
blacklist-entry = { $name }: { $kind }, { $personas }{ $minutes ->
        [0] {""}
       *[other] , { $minutes } min left
    }
blacklist-empty = Nobody is muted or blocked.
expressions-instruction = These are a Discord server's custom emojis and stickers, each with its name and perhaps its picture. For each, write one line in the form "number. name: description". The description says in at most eight words what it shows and when one would use it. Write nothing else.
expressions-nothing-new = { $total ->
        [0] There are no custom emojis or stickers here that the bot can use.
       *[other] All emojis and stickers here ({ $total }) are already described.
    }
expressions-progress = Describing emojis and stickers: { $done } of { $total }…
expressions-interrupted = Stopped after describing { $done }; running the command again goes on from there. { $cause }
expressions-from-pictures = Emojis and stickers described from their pictures: { $done }.
expressions-from-names = Emojis and stickers described from their names, since this model cannot see: { $done }.
expressions-missed = The model left { $count } out. Run the command again for those.
spending-bad-cap = "{ $typed }" is not a cap. Write US dollars, such as `5` or `2.50`, or tokens, such as `2M tokens`, or `0` for no cap.
spending-none = Nothing has been spent here this month.
spending-month = **This month** (UTC)
spending-by-model = **By model**
spending-by-member = **By member**
spending-others = others
spending-on-notes = of which taking notes
spending-cost = { $cost }
spending-cost-unknown = cost unknown
spending-cost-at-least = at least { $cost }
spending-line = - { $name }: { $cost }, { $calls } { $calls ->
        [one] call
       *[other] calls
    }, { $tokens } tokens, { $cached }% of prompts cached
spending-no-cap = none
spending-caps = This server's monthly cap: { $monthly }. Each member's daily cap: { $daily }.
spending-operator = The operator's budget holds as well: { $budget } a month for all servers, and { $daily } a day for one person.
spending-unpriced = The price of { $model } is unknown, so caps in dollars do not bind it. Set caps in tokens, such as `2M tokens`, or have the operator give its price in `tabane.toml`.

## /capabilities

capabilities-heading = Switched by managers with `/capabilities manage NAME`:
capability-line = - `{ $name }`: **{ $state }**. { $what }
capability-data-kept = Its data is kept, and comes back when it is switched on.
capabilities-model = Model: { $model }. Tools: { $tools }. Pictures: { $vision }. These depend on the model (`/config model`); without tools, personas cannot save memories, set reminders, search, read pages, react, block or send stickers.
capabilities-memory = Recent messages seen: { $window } (`/config message-fetch-limit`). Tokens for older ones: { $recall } (`/config recall`). Tokens for the story: { $story } (`/config story`). Days stored: { $days } (`/server retention`).
capabilities-channel = This channel's mode is `{ $mode }` (`/server channel`).
capabilities-mcp = MCP server `{ $name }`: { $state } (`/server mcp`).

## /persona

persona-bad-name = A persona needs a visible name of at most { $limit } characters.
persona-bad-triggers = A persona can have { $limit } trigger words of { $length } characters each. Put commas between them.
persona-name-taken = There is already a persona called { $name }. Choose another name, or change that one with `/persona edit name:{ $name }`.
persona-trigger-taken = "{ $word }" already calls { $name }. Choose other `triggers`, or change theirs with `/persona edit name:{ $name }`.
personas-full = This server has its limit of { $limit } personas. Make room with `/persona remove`.
persona-barred-name = Discord refuses "{ $name }" as a speaker's name: it bars "discord", "clyde", "everyone", "here" and triple backticks. Nothing was changed. Choose another name, or keep this one and have the bot post its replies with the name in front.
persona-no-triggers = (no trigger words)
persona-created = { $name } is here, and answers to: { $triggers }. Give it character with the buttons, or with `/persona prompt set persona:{ $name }` and `/persona attribute add persona:{ $name }`.
persona-edited = { $name } is saved, and answers to: { $triggers }.
persona-not-dressed = The bot could not take that name and avatar: { $cause }
persona-is-main = { $name } is the main persona. Make another one main with `/persona main` first.
persona-remove-confirm = Remove { $name }, with its attributes, lore, documents and all that it has learned? This cannot be undone. `/persona export name:{ $name }` saves its card first.
persona-removed = { $name } is removed.
personas-heading = Personas, and the words that call them:
persona-entry = **{ $name }**: { $triggers }
persona-entry-main = **{ $name }** (main; answers mentions): { $triggers }
persona-now-main = { $name } is now the main persona, and answers mentions.
persona-will-speak = { $name } will speak.
persona-will-continue = { $name } will go on from where the last reply ends.
persona-already-speaking = { $name } is already speaking.
persona-prompt-set = { $name }'s prompt is saved.
persona-prompt-removed = { $name } now has no prompt of its own.
persona-list-full = { $name } has the limit of { $limit } of those. Make room with `/{ $command } persona:{ $name }`.
item-unknown = { $name } has none with the id { $id }: it may be gone already. Pick one of the suggestions, and give `persona` if it is another's.
item-saved = Saved for { $name }, with the id { $id }.
item-removed = Removed id { $id } from { $name }.
sprite-unknown = { $name } has no sprite called "{ $sprite }". Pick one of the suggestions.
sprite-bad-name = A sprite needs a name without brackets, such as `happy`.
sprite-name-taken = { $name } already has a sprite called "{ $sprite }". Change it with `/persona sprites edit persona:{ $name }`.
sprite-saved = { $name } can now look "{ $sprite }".
sprite-removed = { $name }'s sprite "{ $sprite }" is removed.
stm-summary = { $name }'s summary of this channel: { $text }
stm-no-summary = { $name } has no summary of this channel yet.
stm-saved = { $name }'s summary of this channel is saved.
stm-cleared = The short-term memory of #{ $channel } is cleared.
stm-heading = Short-term memories that may be heard here:
stm-entry = #{ $channel }, { $name }, { $hours } h ago: { $text }
stm-empty = There are no short-term memories that may be heard here.

## /memory

memories-full = All { $limit } places for such memories are in use. Free one with `/{ $command }`.
memory-unknown = No memory with the id { $id } can be reached from here. `/{ $command }` shows those that can.
memory-of-real-server = Memory { $id } is the real server's. Change it with Edit or Remove beside it in the prompt, or run this command under Real channels.
memory-of-another-person = That memory is about { $name }. Choose { $name } under “Speak as”, and try again.
memory-borrowed = { $line } (from the real server)
memory-everywhere-persona = A persona belongs to one server, so a memory that holds everywhere cannot have one. Leave `persona` or `everywhere` out.
memory-known = That is already saved, as memory { $id }.
memory-saved-server = Saved as memory { $id }, for { $personas }. It can come up in every channel of this server; `only_here` keeps one narrower.
memory-saved-here = Saved as memory { $id }, for { $personas }. It comes up only where everyone can also read #{ $channel }.
memory-saved-personal = Saved as memory { $id }, for { $personas }. It can come up in every channel of this server, and nowhere else.
memory-saved-dm = Saved as memory { $id }, for { $personas }. It stays in this DM.
memory-saved-everywhere = Saved as memory { $id }. It follows you into every server and DM where this bot is.
memory-removed = Memory { $id } is removed. It read: { $text }
memory-learned = learned
memory-hearsay = hearsay from { $name }, @{ $handle }
turn-remembered-hearsay = 📝 Remembered about { $name }, as hearsay from { $source } [{ $id }]: { $text } (They can remove it with `/memory personal remove`.)
memory-not-own = Memory { $id } only mentions you, so you cannot rewrite it. `/memory personal remove` removes it.
memory-everywhere = everywhere
memories-heading = Server memories that hold here:
memories-empty = No server memory holds here yet. A manager can add one with `/memory server add`.
memories-personal-heading = Memories about you that hold here:
memories-personal-empty = No memory about you holds here yet. Add one with `/memory personal add`.
import-no-retention = This server stores no messages, so there is nowhere to put them. Set `/server retention` first.
import-progress = Reading this channel's past: { $read } of up to { $wanted } messages…
import-interrupted = Stopped after { $read } messages, which are kept. Running the command again adds no duplicates. { $cause }
import-done = Messages read: { $read }. New to recall: { $added }. From now on, this channel's messages are stored as they come.
import-stored-already = - Stored already: { $count }.
import-retention = - Older than { $days } days, like all before them: { $count }. `/server retention` changes that.
import-private = - By people who are hidden, or who had them forgotten: { $count }.
import-notices = - Notices and answers to commands: { $count }.

## /conditioning

deed =
    .feed = { $name } gives { $persona } a treat.
    .headpat = { $name } gives { $persona } a headpat.
    .hug = { $name } hugs { $persona }.
    .kiss = { $name } gives { $persona } a kiss.
    .tickle = { $name } tickles { $persona }.
    .bite = { $name } bites { $persona }.
    .bonk = { $name } bonks { $persona }.
    .pinch = { $name } pinches { $persona }.
    .spank = { $name } spanks { $persona }.
    .squeeze = { $name } squeezes { $persona }.
deed-with-reason = { $deed } Reason: { $reason }
conditioning-heading = Rewards and punishments:
conditioning-entry = { $persona }, { $action } ×{ $count }: { $reason }
conditioning-empty = No persona has been rewarded or punished here.
conditioning-unknown = There is no entry { $id }. Leave `remove` out to see them.
conditioning-removed = Removed: { $entry }

## /tool

snapshot-next = What { $name }'s model would be sent now: about { $tokens } tokens.
snapshot-last = What { $name }'s model was sent last in this channel: about { $tokens } tokens.
    { $status }
snapshot-last-unread = The last request here for { $name }, which no model read: about { $tokens } tokens.
    { $status }
snapshot-last-with-message = `message` goes only with `turn:next`. Leave one of them out.
snapshot-none-kept = No request is kept for this channel. They are kept for 24 hours, or until a message in them is deleted. Use `turn:next`.
snapshot-withheld = The last request holds something that may not be shown here: a hidden person's words, or those of a channel that has since been closed off. Use `turn:next`.
why-heading = What matches, and where it stands in the next prompt:
why-more = More match ({ $count }). More words narrow it down.
why-not-found-here = Those words are not sent, and nothing that may be heard here matches them. { $cause }
why-summary = The summary of #{ $channel }: "{ $quote }"
why-name = A name of @{ $handle }: "{ $quote }"
why-deed = A reason ({ $action }): "{ $quote }"
why-block = The reason for a mute or block: "{ $quote }"
why-system-prompt = The system prompt: "{ $quote }"
why-channel-prompt = The prompt of #{ $channel }: "{ $quote }"
why-note = The context note for { $holder }: "{ $quote }"
why-expression = The emoji or sticker { $name }: "{ $quote }"
why-persona =
    .prompt = { $name }'s prompt: "{ $quote }"
    .attribute = An attribute of { $name }: "{ $quote }"
    .sample = A sample dialogue of { $name }: "{ $quote }"
    .sprite = A sprite of { $name }: "{ $quote }"
    .greeting = A greeting of { $name }: "{ $quote }"
    .name = A name or trigger word of { $name }: "{ $quote }"
why-unheard-summary = A summary
why-unheard-reason = A reason
why-other-words = 🔎 Not those very words, but this has each of them, and is sent in `{ $block }`.
why-shortened = ❌ Shortened: only its start is sent in `{ $block }`, because the model's context is full. Make room (`/tool estimate cost`), or pick a larger model with `/config model`.
why-excerpted = ❌ Shortened: `{ $block }` quotes only the start of something so long. `/memory document add` makes a long text searchable in parts.
why-rewritten = ❌ Rewritten: it is sent in `{ $block }`, but its macros, conditions, mentions or brackets change or hide those words. `/tool prompt snapshot` shows how it reads.
why-not-found = That is not in the prompt, and nothing that may be heard here matches it. Try fewer or other words. If it was said in another channel that not everyone here can read, it stays there. If it was never stored, because no persona had been addressed in that channel or it is older than `/server retention`, `/memory history import` reads a channel's past. `/memory server add` makes a fact certain.
why-message = { $name }, { $day }, #{ $channel }: "{ $quote }"
why-memory = Memory { $id }: "{ $quote }"
why-passage = Document { $name }: "{ $quote }"
why-lore = Lore entry { $id }: "{ $quote }"
why-text = "{ $quote }"
why-unheard-message = A message
why-unheard-memory = A memory
why-unheard-document = A document
why-in-prompt = ✅ In the prompt, in `{ $block }`.
why-in-prompt-by-key = ✅ In the prompt, in `{ $block }`, fired by the key "{ $key }".
why-over-budget = ❌ Over budget: it was dropped from `{ $block }` because the model's context is full, mostly with `{ $largest }`. Make room there (`/tool estimate cost`), or pick a larger model with `/config model`.
why-over-share = ❌ Ranked too low: `{ $block }` has used its share of the prompt on others. `/{ $command }` can remove some.
why-if-asked = { $verdict } Asked about in these words, it would come up in `{ $block }`.
why-other-persona = ❌ Another persona's: it belongs to { $name } alone. Give `persona` to ask about theirs.
why-past-hidden = ❌ Someone who can view the channel lacks Read Message History in it, so nothing is recalled, summarised or learned there.
why-other-channel = ❌ It is another channel's, and may not surface here: that channel is private, age-restricted or isolated (`/server channel`). `/memory server add` makes a fact known to the whole server.
why-channel-off = ❌ It is another channel's, and that channel is switched off (`/server channel`).
why-isolated-here = ❌ It is another channel's, and this channel is isolated, so nothing crosses into it (`/server channel`).
why-outside-window = It is outside the window of { $count } messages (`/config message-fetch-limit`)
why-nothing-recalled = ❌ { $place }, and nothing is recalled here, since someone who can view this channel lacks Read Message History in it.
why-not-stored = ❌ { $place }, and it is not stored: no persona has been addressed here, or you are hidden. `/memory history import` reads a channel's past.
why-summary-not-recent = ❌ It is another channel's, and only the three where the persona spoke last, within a day, are shown.
why-reason-not-recent = ❌ Only the five latest reasons for each action are shown. `/conditioning manage` can remove later ones.
why-block-ended = ❌ That mute or block has ended.
why-hidden-hearsay = ❌ It is hearsay from you, and you are hidden (`/personal privacy`).
why-replaced = ❌ Replaced here by this channel's or thread's own prompt. See `/server channel-prompt`.
why-note-beaten = ❌ Another note beats it: a channel's beats a persona's, which beats the server's.
why-holds-elsewhere = ❌ It is another channel's: it holds only in #{ $channel } and its threads.
why-greeting = ❌ A greeting is not sent to the model until `/persona greet persona:{ $name }` has posted it.
why-trigger = ❌ It only calls the persona, and is not sent to the model.
why-no-tools = ❌ Stickers take tools, which this model lacks or has no room for. See `/config model`.
why-said-elsewhere = It was said in another channel
why-refreshed = ❌ Cut by a refresh. Deleting the marker of `/tool refresh`, or its Undo button, brings it back.
why-blocked = ❌ The person is blocked. `/server user-blacklist remove` lifts that.
why-recall-off = ❌ { $place }, and recall is switched off. Switch it on with `/capabilities manage recall`, and give it room with `/config recall`.
why-not-retained = ❌ { $place }, and older than `/server retention` keeps.
why-ranked-low = ❌ { $place }, and ranked too low for recall by the latest message. `/config recall` gives recall more room.
why-switched-off = ❌ Switched off. `/capabilities manage { $name }` brings it back.
why-person-absent = ❌ It is about someone who neither wrote nor is named in the window. They can add the names that people use with `/personal nickname`.
why-condition-false = ❌ Its own conditions leave it empty here.
why-passage-ranked-low = ❌ Ranked too low: it is not among the five passages nearest to the latest message. `/memory server add` keeps a fact in every prompt.
why-lore-unfired = ❌ It did not fire: none of its keys is in the latest { $count } messages. Its keys are: { $keys }. `/persona lore edit` changes them.
why-lore-lacks-any = ❌ Its key "{ $key }" was said, but a secondary key is missing. It needs one of: { $keys }.
why-lore-lacks-all = ❌ Its key "{ $key }" was said, but a secondary key is missing. It also needs: { $keys }.
why-lore-barred = ❌ Its key "{ $key }" was said, but so were secondary keys that keep it out: { $keys }.
why-lore-not-woken = ❌ It fires only when another entry's text wakes it, and none did.
why-lore-lost-roll = ❌ It lost its roll: it fires with a chance of { $percent }%, rolled anew for each message.
why-lore-lost-group = ❌ Another entry of its group "{ $group }" was chosen.
why-lore-label = ❌ The entry fired, but its keys and its name are not sent to the model. Only its text is.
why-lore-disabled = ❌ The entry is switched off. See `/persona lore edit`.
estimate-heading = { $name }'s next prompt for { $model }: about { $tokens } of { $context } tokens. By block, with its share of the context:
estimate-in-use = `{ $layout }` (in use)
estimate-other = `{ $layout }` (`/config prompt-layout`)
estimate-priced = - { $layout }: { $cold } for a first reply, and { $warm } for one that follows within minutes. { $stable } of { $tokens } tokens can be cached.
estimate-unpriced-layout = - { $layout }: { $stable } of { $tokens } tokens can be cached.
estimate-unknown-price = This model's price is unknown. The operator can give it in `tabane.toml`.
estimate-price = Prices assume a reply of { $reply } tokens. Reasoning and tool calls add to that.
estimate-dated-price = Prices are those of { $date }, and assume a reply of { $reply } tokens. Reasoning and tool calls add to that.
estimate-corrected = Token counts are approximate, corrected by what this model has reported.
estimate-approximate = Token counts are approximate. They get closer once this model has replied.
refresh-marker = 🔄 { $name } refreshed the conversation. Personas no longer see anything above this line; their long-term memories stay.
refresh-blocked = A manager has muted or blocked you, so you cannot refresh. They can change that with `/server user-blacklist remove`.
refresh-already-undone = That refresh has already been undone.
refresh-not-yours = Only whoever refreshed, or a manager, can undo it.
refresh-undone = The refresh is undone.
stopped = Stopped.
nothing-to-stop = No reply that you may stop is being written here. Only whoever asked for one, or a manager, can stop it.
not-a-reply = That is not a persona's reply. Pick one of a persona's messages.
no-reply-yet = There is no reply in this conversation yet. `/persona speak` asks for one.
reply-not-yours = Only whoever asked for that reply, or a manager, can change it.
reply-too-old = That reply is no longer stored, so it cannot be edited. It can still be deleted.
retry-unasked = That post answered no message, and the bot has restarted since, so it cannot be retried. It can still be edited or deleted.
retry-hidden = That reply was to someone who is hidden, so only they can retry it. It can still be deleted.
retrying = Trying again.
reply-deleted = The reply is deleted.
reply-deleted-and-undone = The reply is deleted, and what it saved is undone.
reply-edited = The reply is edited.

## /personal

aliases-too-many = You can have { $limit } aliases of { $length } characters each. Put commas between them.
nickname-set = Personas here will call you { $name }.
aliases-set = They also know you as: { $aliases }.
privacy-hidden = You are hidden, in every server. Your stored messages are deleted, with the notes about you, the notes and chapters made from your words, and the short-term summaries of servers where you wrote, and no new messages are stored. Your messages and the memories about you stay out of other people's turns; personas still answer you, in the open.
privacy-visible = You are not hidden. From now on, your messages are stored where personas talk, and can come up in other people's turns.
forget-heading = Forget these for good? Your messages stay in Discord, but no persona will see them again.
forget-memory = - Memory { $id }: "{ $quote }"
forget-reason = - Your reason for a reward or punishment: "{ $quote }"
forget-message = - { $name }: "{ $quote }"
forget-summary = - The summaries of #{ $channel }
forget-more = More match ({ $count }). Run the command again for those.
forget-nothing = Nothing by or about you matches that here. Try fewer words, or see it all with `/personal export`.
forget-done = Forgotten: { $count }.
export-done = This is what is held about you in all servers and DMs. Messages: { $messages }. Memories: { $memories }.
export-unseen = Left out are memories about you that were learned from others in places that cannot be heard here ({ $count }). Run this there to see them; `/personal erase` removes them too.
erase-confirm = Erase all that this bot holds by or about you, in every server and DM? That is your stored messages and the replies to them, memories, nicknames, your reminders, timed posts and time zone, the notes about you, the notes and chapters made from your words, the short-term summaries of servers where you wrote, and your whole DM with the bot, with its personas, prompts, lore, documents and settings. It cannot be undone; `/personal export` gives you a copy of your messages, memories and notes first.
erase-done = Everything is erased, and your earlier messages will not be read again. New ones are stored as before, unless you use `/personal privacy hidden:true`.
