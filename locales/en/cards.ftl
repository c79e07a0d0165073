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
lore-too-much-text = A server holds { $megabytes } MB of lore, and this would be more. Remove some with `/persona lore remove`.
lore-pattern-invalid = The pattern `{ $pattern }` is invalid, or uses look-around or back-references, which are not supported. Rewrite it, or use plain keys.
lore-pattern-too-large = The pattern `{ $pattern }` is too large. Shorten it, or lower its repeat counts.
lore-patterns-full = There are too many patterns to add `{ $pattern }`. Use plain keys where you can.

## Files that cannot be imported

card-unknown = This file is no character card, lorebook or TomoriBot export. Attach the PNG, JSON or CHARX file that the other program exported.
card-empty = This file is empty. Export or download it again.
card-only-a-picture = This is a picture with no character card in it. Screenshots, previews and converted copies lose the card: download the original PNG, or use the JSON version.
card-zip-without-card = This zip has no `card.json` at its top, so it is no CHARX card. If it holds cards, unpack it and import them one by one.
card-cut-short = This file is cut short. Download or export it again.
card-damaged = This file is damaged. Download or export it again.
card-bad-json = The JSON in this file is invalid at line { $line }, column { $column }. Mend it there, or export it again.
card-too-large = This file is larger than { $megabytes } MB. Export it with fewer pictures.
card-text-too-large = The text in this file comes to more than { $megabytes } MB, which is too large. Export it as CHARX, or split its lorebook.
card-inflates = A file in this zip unpacks to more than { $megabytes } MB, which is too large. Get the card from its source again.
card-too-deep = The JSON in this file is nested too deep: more than { $limit } levels. Export it again without that extension.
card-too-many-values = The JSON in this file has more than { $limit } values. Split its lorebook into several files.
card-too-many-parts = This file has more than { $limit } parts. Export it with fewer assets.

## What an import left out

card-some-of = { $more ->
    [0] { $names }
   *[other] { $names } and { $more } more
}
card-avatar-unreadable = The avatar: { $cause } Set one with `/persona edit`.
card-assets-linked = Pictures that are only links, which are never fetched: { $names }. Add them with `/persona edit` or `/persona sprites add`.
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
card-lore-ignored = Lore settings that have no effect here: { $names }. Their entries go in the lore block like any other.
tomori-unused = Settings that have no counterpart here, or a value out of range: { $names }.
