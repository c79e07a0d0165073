## Templates

template-malformed = The conditional at line { $line }, column { $column } is malformed: { $problem }
template-bad-condition = write it as `{"{{if tool:NAME}}"}`, `{"{{if tool_family:url_fetch}}"}` or `{"{{if capability:NAME}}"}`, with a plain `{"{{else}}"}` if you need one.
template-too-deep = conditionals nest at most { $limit } deep. Close some before this one.
template-second-else = a conditional has only one `{"{{else}}"}`. Remove this one.
template-unopened = this { $tag } has no `{"{{if …}}"}` before it. Add one, or remove the tag.
template-unclosed = it is never closed. Add `{"{{/if}}"}` where it should end.
template-any-time = the current time
template-any-day = today
template-any-while = a while
template-absent-tool = a tool that is not available here
template-time-format = %-I:%M %p
template-date-format = %B %-d, %Y
template-weekday = { $day }
template-idle-moment = a few seconds
template-idle-minutes = { $count ->
    [one] a minute
   *[other] { $count } minutes
}
template-idle-hours = { $count ->
    [one] an hour
   *[other] { $count } hours
}
template-idle-days = { $count ->
    [one] a day
   *[other] { $count } days
}

## Lore

lore-too-many-entries = A server holds { $limit } lore entries, and these would be more. Remove some from the file, or with `/persona lore remove`.
lore-too-many-keys = A server holds { $limit } lore keys, of { $megabytes } MB in all, and these would be more. Remove some keys or entries.
lore-too-much-text = A server holds { $megabytes } MB of lore, presets, personas and prompts together, and this would be more. Make room with `/persona lore remove` or `/config preset remove`, or use a smaller file.
server-prompts-full = A server holds { $megabytes } MB of personas, prompts and notes together, and this would be more. Make room with `/persona attribute remove`, `/persona sample-dialogue remove` or `/persona remove`, or add long texts with `/memory document add` instead.
server-files-full = A server holds { $megabytes } MB of avatars, sprites and imported cards together, and this would be more. Make room with `/persona sprites remove` or `/persona remove`.
lore-pattern-invalid = The pattern `{ $pattern }` is invalid, or uses look-around or back-references, which are not supported. Rewrite it, or use plain keys.
lore-pattern-too-large = The pattern `{ $pattern }` is too large. Shorten it, or lower its repeat counts.
lore-patterns-full = There are too many patterns to add `{ $pattern }`. Use plain keys where you can.

## Files that cannot be imported

card-unknown = This file is no character card, lorebook or TomoriBot export, and no chat log. Attach the PNG, JSON, CHARX, YAML or JSONL file that the other program exported.
card-empty = This file is empty. Export or download it again.
card-only-a-picture = This is a picture with no character card in it. Screenshots, previews and converted copies lose the card: download the original PNG, or use the JSON version.
card-zip-without-card = This zip has no `card.json` at its top, so it is no CHARX card. If it holds cards, unpack it and import them one by one.
card-cut-short = This file is cut short. Download or export it again.
card-damaged = This file is damaged. Download or export it again.
card-bad-json = The JSON in this file is invalid at line { $line }, column { $column }. Mend it there, or export it again.
card-bad-yaml = The YAML in this file is invalid at line { $line }, column { $column }. Mend it there: a text that holds a colon or begins with a brace needs quotes.
card-yaml-alias = Line { $line } of this YAML has an alias, which is not supported. Write the value out, or put quotes around a text that begins with an asterisk.
card-yaml-too-large = This YAML is larger than { $megabytes } MB. Export the card as JSON or PNG.
card-too-large = This file is larger than { $megabytes } MB. Export it with fewer pictures.
card-text-too-large = The text in this file comes to more than { $megabytes } MB, which is too large. Export it as CHARX, or split its lorebook.
card-inflates = A file in this zip unpacks to more than { $megabytes } MB, which is too large. Get the card from its source again.
card-too-deep = The data in this file is nested too deep: more than { $limit } levels. Export it again without that extension.
card-too-many-values = The data in this file has more than { $limit } values. Split its lorebook into several files.
card-too-many-parts = This file has more than { $limit } parts. Export it with fewer assets.

## What an import left out

card-some-of = { $more ->
    [0] { $names }
   *[other] { $names } and { $more } more
}
card-avatar-unreadable = The avatar: { $cause } Set one with `/persona edit`.
card-assets-linked = Pictures that are only links, which are never fetched: { $names }. Add them with `/persona edit name:{ $persona }` or `/persona sprites add persona:{ $persona }`.
card-assets-unused = Assets that are neither the avatar nor an expression: { $names }.
card-assets-unreadable = Pictures that are missing, unreadable or too large: { $names }.
card-assets-surplus = Expressions that repeat a name or pass the limit of { $limit }: { $names }.
card-notes-joined = The character note's own depth. It joins the post-history instructions in one context note, after the newest message.
card-outside-book = The lorebook { $name }, which the card only names. Import its file with `/persona import`.
card-only-kept = Kept for export, but not for the prompt: { $names }.
card-prompt-too-long = The prompt, which is longer than { $limit } characters.
card-note-too-long = The note, which is longer than { $limit } characters.
card-over-limit = { $count } of the { $part }. A persona holds { $limit }, of up to { $chars } characters each.
card-part-attributes = attributes
card-part-samples = sample dialogues
card-part-greetings = greetings
card-part-triggers = trigger words
card-lore-blank = Lore entries without text: { $count }.
card-lore-too-long = Lore entries longer than { $limit } characters: { $names }.
card-lore-ignored = Lore settings that have no effect here: { $names }. Their entries work without them.
card-scripts = Scripts, which are never run, and the text that depends on their conditions, in: { $names }.
card-greeting-markup = Tags, pictures and data that Discord cannot show. Greetings that had some: { $count }.
tomori-unused = Settings that have no counterpart here, or a value out of range: { $names }.

## Importing and exporting

import-remarks = Left out, or worth knowing:
import-item = - { $item }
import-is-a-card = This is a persona or a lorebook. Import it with `/persona import`.
import-is-config = This file holds a server's settings. Import it with `/config import`.
import-is-server = This file holds a server's memories. Import it with `/memory server import`.
import-is-personal = This file holds one person's memories or settings. Its owner can import it with `/memory personal import`.
import-is-a-log = This is a chat log. Give it to `/memory history import` as `file`, in the channel where the story should carry on.
import-unfilled = Macros that tabane cannot fill in: { $names }. Edit the texts that rely on them.
import-buckets-unknown = The memories of personas that are not here: { $names }. Import those personas and then this file again, or give `persona` to have one take them all.
import-card-is-new = A card makes a new persona, and never changes another. Leave out `persona`, and give `name` to choose its name.
import-name-taken = There is already a persona called { $name }. Import the card again with `name` to call this one something else, or first `/persona remove` the other.
import-card = Imported **{ $name }** ({ $format }), with:
import-has-triggers = Trigger words: { $names }
import-has-avatar = Its avatar
import-has-prompt = Its own prompt, which follows the server's
import-has-attributes = Attributes: { $count }
import-has-samples = Sample dialogues: { $count }
import-has-note = A context note
import-has-sprites = Sprites: { $count }
import-has-lore = Lore entries: { $count }
import-has-greetings = Greetings: { $count }. Post one with `/persona greet persona:{ $name }`.
import-triggers-taken = Trigger words that belong to another persona: { $names }.
import-barred-name = Discord does not allow the name { $name } on a webhook, so replies cannot show it as it is. Rename it with `/persona edit`.
import-malformed = Texts whose conditionals will stay as typed: { $count }. The first begins "{ $text }". { $problem }
import-bad-patterns = Lore patterns that will never match: { $count }. { $problem }
import-keyless = Lore entries that have no keys, and so will never fire: { $names }. Give them some with `/persona lore edit`.
import-known = Already here, and so skipped: { $count }.
import-no-entries = This lorebook has no entries with text. Check that you exported the right book.
import-book = Imported the lorebook **{ $book }** for { $scope }. New entries: { $count }.
import-config = { $count ->
    [0] This file has no settings that tabane uses.
   *[other] Imported these settings. All others stay as they were.
}
import-also-memories = This file also holds memories. Import them with `/memory server import`.
import-also-config = This file also holds settings. Import them with `/config import`.
import-server-memories = New memories for { $scope }, known in the whole server: { $count }. See them with `/memory server list`.
import-personal-memories = New memories about you, for { $scope }: { $count }. They stay here, unless you import with `everywhere`.
import-everywhere-memories = New memories about you, which follow you to every server and DM: { $count }.
import-too-many-memories = This file has { $count } memories, and at most { $limit } are read. Shorten its list, or add it with `/memory document add`.
import-memories-too-long = Memories longer than { $limit } characters: { $names }.
import-memories-no-room = Memories past the limit of { $limit }: { $names }. Remove some and import the file again.
import-nickname-kept = The nickname { $name }, because you have one here or it is longer than { $limit } characters. Set one with `/personal nickname`.
import-privacy = Your privacy level. To keep your messages from being stored here, use `/personal privacy`.
card-exported = Here is { $name } as a character card. Save the file itself: a screenshot or a converted copy loses the card.
card-shared-lore = Lore entries that all personas share are not in it: { $count }.
greet-missing = { $count ->
    [0] { $name } has no greeting. A manager can write one with `/persona greeting set persona:{ $name }`.
    [one] { $name } has only one greeting. Leave out `number`.
   *[other] { $name } has { $count } greetings. Give a `number` from 1 to { $count }.
}
greet-done = { $count ->
    [one] { $name } has said hello.
   *[other] { $name } has said hello, with greeting { $number } of { $count }. Choose another with `number`.
}

## Chat logs

log-or-past = Give either `messages`, to read this channel's past, or the `file` of a chat log. `persona` goes with `file`.
log-too-long = This chat log has more than { $limit } lines. Split the file between two lines, and import the parts in order.
log-empty = This chat log has no messages to import. Check that you exported the right chat.
log-importer-hidden = A chat log is stored as your messages, and you have chosen to have none stored. Change that with `/personal privacy`, or ask another manager to import it.
log-done = Imported the chat log. New messages: { $count }. Personas carry on from its end and can recall the rest, though nothing is posted here.
log-story-done = Its story is written: see `/memory story view`.
log-story-begun = Its story is being written. `/memory notes update` shows how far that has got, and `/memory story view` the result.
log-story-price = Its story is written once you press the button. { $price }
log-no-story = Its story is not finished. { $cause } `/memory notes update` goes on once that is mended.
log-retention = It counts as said today by you, so it and its story go after { $days } days (`/server retention`), or when you hide or erase your data. Keep the file.
log-strangers = Characters with no persona here, whose lines count as a bot's: { $names }. Import their cards or give `persona`, and import the log again.
log-unreadable = Lines that are no readable message: { $lines }.
log-hidden = Messages that the log hides from the model: { $count }.
log-blank = Messages without text: { $count }.
log-long = Long messages, which are stored and counted in parts: { $count }.
log-swipes = Swipes that were not the chosen one: { $count }.
log-unused = The chat's own settings and attachments: { $names }. An author's note can go in `/config context-note set`.

## Lore commands

lore-needs-keys = An entry needs `keys` that make it fire, or `constant` to be in every prompt.
lore-place-or-depth = Give either a `place`, or a `depth` in the history. `role` goes with `depth`.
why-lore-sticky = ✅ In the prompt, in `{ $block }`: it is sticky, and fired in an earlier turn. Further messages that it stays for: { $left }.
why-lore-cooling = ❌ It fired lately, and is in its cooldown of { $count } messages. Messages until it can fire again: { $left }.
why-lore-delayed = ❌ It has a delay until the conversation has { $count } messages. Messages until then: { $left }.
lore-unknown = There is no lore entry { $id }. `/persona lore list` shows them.
lore-saved = Saved: { $entry }
lore-removed = Removed: { $entry }
lore-id-or-book = Give either the `id` of one entry, or the name of an imported `book`.
lore-book-unknown = No entries are from a book called { $book }. `/persona lore list` shows each entry's book.
lore-book-ambiguous = Several personas have a book called { $book }. Say whose with `persona`.
lore-book-removed = Removed the book { $book } for { $scope }. Entries: { $count }.
lore-list = Lore entries: { $count }
lore-list-attached = The whole list is in the file. Narrow it with `search`.
lore-none = No lore entries were found. Add one with `/persona lore add`, or a lorebook with `/persona import`.
lore-of = from { $book }
lore-off = off
lore-always = always

## Help

command-persona-import = Import a character card, a TomoriBot persona or a lorebook
    .file = PNG, JSON, CHARX or YAML
    .name = Another name for the persona or the book
    .persona = Whose lorebook it is (default: all personas)
    .recursive = Let its lore entries fire one another
command-persona-export = Save a persona as a PNG character card
    .name = Which persona (default: the main one)
command-persona-greet = Post a persona's greeting
    .persona = Who greets (default: the main persona)
    .number = Which greeting (default: 1)
command-persona-lore = Texts that join the prompt when their keys come up
command-persona-lore-add = Add a text that joins the prompt when a key comes up
    .keys = Words or /patterns/, between commas
    .text = What the model is told
    .file = The text as a file
    .persona = For one persona (default: all)
    .constant = Always in the prompt
    .secondary_keys = A further condition (- for none)
    .logic = How many secondary keys must occur
    .scan_depth = Messages searched (default: 2)
    .whole_words = Match only whole words
    .case_sensitive = Match letter case
    .probability = Chance in percent
    .recursive = Its text can fire other entries
    .order = Lower goes earlier, and is dropped first
    .enabled = Whether it is used
    .place = Where it goes
    .depth = Or: messages after it
    .role = Its voice at a depth
    .sticky = Messages it stays in
    .cooldown = Messages it then rests
    .delay = Messages before it can fire
command-persona-lore-edit = Change a lore entry
    .id = Which entry
    .keys = { command-persona-lore-add.keys }
    .text = { command-persona-lore-add.text }
    .file = { command-persona-lore-add.file }
    .persona = Give it to this persona
    .constant = { command-persona-lore-add.constant }
    .secondary_keys = { command-persona-lore-add.secondary_keys }
    .logic = { command-persona-lore-add.logic }
    .scan_depth = Messages searched
    .whole_words = { command-persona-lore-add.whole_words }
    .case_sensitive = { command-persona-lore-add.case_sensitive }
    .probability = { command-persona-lore-add.probability }
    .recursive = { command-persona-lore-add.recursive }
    .order = { command-persona-lore-add.order }
    .enabled = { command-persona-lore-add.enabled }
    .place = { command-persona-lore-add.place }
    .depth = { command-persona-lore-add.depth }
    .role = { command-persona-lore-add.role }
    .sticky = { command-persona-lore-add.sticky }
    .cooldown = { command-persona-lore-add.cooldown }
    .delay = { command-persona-lore-add.delay }
command-persona-lore-remove = Remove a lore entry, or an imported book
    .id = Which entry
    .book = The name of a whole book
    .persona = Whose book it is
command-persona-lore-list = List lore entries
    .persona = Only those that this persona uses
    .search = Only those that hold this text
command-config-import = Import TomoriBot's server settings
    .file = Its JSON export
command-memory-server-import = Add the server memories from a TomoriBot export
    .file = Its JSON export
    .persona = For one persona (default: all)
command-memory-personal-import = Add your memories from a TomoriBot export
    .file = Its JSON export
    .everywhere = Use them in every server and DM
    .persona = For one persona (default: all)
