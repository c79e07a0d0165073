## `/memory notes`

noted-heading = Notes that can come up here, newest first:
noted-heading-own = Notes about you or from your words that can come up here, newest first:
noted-none-yet = There are no notes here, or none since the last refresh. They are taken as a conversation goes on, and `/memory notes update` takes them now.
noted-none = No note here fits that. Try fewer words, or leave `about` and `search` out.
noted-none-own = No notes about you or from your words were found here. Those from a private channel are listed there, and only managers see other people's.
noted-more = There are more notes than one list can go through. Narrow it down with `search` or `about`.
noted-kind =
    .fact = fact
    .lasting = lasting
    .open = still open
noted-said-by = said by { $name }
noted-hearsay = hearsay from { $name }
noted-closed = closed: replaced by [{ $id }]
noted-unknown = No note with the id { $id } can be reached from here. `/memory notes list` shows those that can.
noted-not-about-you = Note { $id } came from your words but is not about you, so you cannot change it. It goes if you delete your message, or forget that with `/personal forget`.
noted-changed = Note { $id } has just changed or gone, so nothing was done. Look at `/memory notes list`, and try again.
noted-wordless = A note needs some words. To be rid of it, use `/memory notes remove`.
noted-may-not-teach = Note { $id } is about someone else, and members may not teach personas about other people here. Remove it with `/memory notes remove`, or ask a manager to correct it.
noted-unchanged = Note { $id } already reads so, and is left as it is.
noted-edited = Note { $id } now reads: { $text }
noted-removed = Note { $id } is removed, and will not be taken again from the same messages. It read: { $text }
noted-reopened = Note { $id }, which it had replaced, holds again: { $text }
noted-still-told = Chapter { $id } of the story may still tell what it said. To check, run `/memory story edit chapter:{ $id }` in #{ $channel }. The messages themselves can still be recalled.
noted-still-told-member = Chapter { $id } of the story in #{ $channel } may still tell what it said, and the messages themselves can still be recalled. `/personal forget` takes out what came from your own words, and a manager can run `/memory story edit chapter:{ $id }` there.
notes-followed-off = That has switched `notes` off too. To keep notes and the story without self-teaching, run `/capabilities manage notes enabled:true`.
notes-followed-on = That has switched `notes` on too. `/capabilities manage notes enabled:false` keeps notes and the story off.
forget-note = - Note { $id }: "{ $quote }"
forget-chapter = - All of chapter { $id } of a story: "{ $quote }"
export-notes = Notes that were taken from your words: { $count }.
export-notes-shared = Left out are notes that rest on other people's words as well ({ $count }). `/memory notes list` shows them where they may be heard.
check-notes-failing = Notes are failing or paused. Channels affected: { $count }. The latest cause: { $cause } Once that is mended, `/memory notes update` in such a channel tries again at once.

## `/memory story` and `/config story`

story-heading = The story of this channel, chapter by chapter:
story-threads = Still open:
story-none = This channel's story has no chapter yet. { $next }
story-comes = Chapters are written as a conversation with a persona goes on. A manager can have one written now with `/memory notes update`.
story-waiting = Chapters that wait to be written again: { $count }. After an edit or a deletion that happens at most once a day, and only while a persona is talking here. A manager can have it done now with `/memory notes update`.
story-paused = Notes are paused. { $cause }
story-edit-long = It takes more than half of the story's { $tokens } tokens, so chapters will be condensed or left out, this one too. `/config story` gives the story more room.
story-no-room = Personas do not read the story, since it has 0 tokens. A manager can give it room with `/config story`.
story-unknown = This channel's story has no chapter { $id }. `/memory story view` shows its chapters.
story-changed = Chapter { $id } has just changed or gone, so nothing was saved. Look at `/memory story view`, and try again.
story-edited = Chapter { $id } is saved. Your edit goes if one of that chapter's messages is deleted, edited or forgotten. For a fact that must stay, use `/memory server add`.
story-edited-condensed = It condenses earlier chapters, which keep their own texts for telling people what they missed.
story-tokens-set = { $tokens ->
        [0] The story is now left out of prompts. Notes are still taken.
       *[other] Each channel's story now gets up to { $tokens } tokens of a prompt. A longer one is condensed.
    }

## `/tool catch-up`

catch-up-told = What you missed here since { $time }:
    { $text }
catch-up-nothing = You have missed nothing here since { $time }. To look further back, give `since`, such as `yesterday`.
catch-up-unreadable = "{ $typed }" cannot be read as a time. Try `3 hours`, `today`, `yesterday`, `monday` or `4 March`, or leave `since` out to start from your last message.
catch-up-future = "{ $typed }" is in the future. Give a time in the past, such as `3 hours`, `today`, `yesterday`, `monday` or `4 March`.

## Notes and chapters in a snapshot and in "why"

snapshot-bases = The messages behind the notes and chapters (not sent; of many, the first and last)
snapshot-basis-note = Note { $id } in { $block } (messages: { $count }): { $text }
snapshot-basis-chapter = Chapter { $id } in { $block } (messages: { $count }): { $text }
why-taken-note = Note { $id }, { $day }, #{ $channel }: "{ $text }"
why-chapter = Chapter { $id }, { $day }, #{ $channel }: "{ $text }"
why-unheard-note = A note
why-unheard-chapter = A chapter
why-source = From { $name }, { $time }, #{ $channel }: "{ $quote }"
why-source-count = It rests on { $count } messages in all.
why-source-shown = ❌ Not needed: the message that it was taken from is in the window, so the persona reads that instead.
why-source-expired = ❌ It rests on a message that is older than `/server retention` keeps.
why-note-replaced = ❌ Replaced by the newer note { $id }: "{ $text }". If that is wrong, `/memory notes remove` brings the earlier one back.
why-hearsay-untaught = ❌ It is hearsay, which is not used while members may not teach (`/server member-permissions`).
why-held-back = ❌ Held back: the `cached` layout changes the story only when the window steps past those messages, so that the cache holds. `/config prompt-layout layout:classic` shows it at once.
why-noted-over-share = ❌ Over the share: `{ $block }` has used its tokens on others. `/{ $command }` gives it more.
why-lasting-over-share = ❌ Over the share: `{ $block }` has used its tokens for notes on newer or more relevant ones. `/memory notes remove` can remove some.
why-note-recalled-only = ❌ Such a note comes up only through recall, { $recall }
why-note-hearsay = ❌ It is hearsay, which never stands under its person. It comes up only through recall, { $recall }
why-note-impersonal = ❌ Personalization is switched off (`/capabilities manage personalization`). So it comes up only through recall, { $recall }
why-note-absent = ❌ It is about someone who neither wrote nor is named in the window. So it comes up only through recall, { $recall }
why-note-older = ❌ Only the newest notes about a person stand under them. This one comes up only through recall, { $recall }
why-thread-no-room = ❌ The story has 0 tokens (`/config story`). So it comes up only through recall, { $recall }
why-thread-older = ❌ The story holds only the { $count } newest open notes, unless someone asks what is open. This one comes up only through recall, { $recall }
why-note-ranked-low = and ranked too low for the latest message. `/config recall` gives recall more room.
why-note-recall-off = which is switched off. Switch it on with `/capabilities manage recall`, and give it room with `/config recall`.
why-condensed = ❌ Condensed into chapter { $id }, which stands in its place. `/memory story edit chapter:{ $id }` can add what was lost, and `/config story` gives the story more room.
why-chapter-older = ❌ The story has too many chapters for this one to be read. `/memory notes update` condenses them.
why-chapter-elsewhere = ❌ It is another channel's, and a story is told only in its own. Elsewhere, short-term memory shows at most its latest chapter.
why-chapter-cut = ❌ Shortened: `{ $block }` has room only for its start. `/memory story edit` in its channel can put what matters first.
why-story-no-room = ❌ The story has 0 tokens. `/config story` gives it room.

## What the note-taker reads

notes-story-so-far = ## The story so far
notes-earlier = ## Earlier notes, each with its id
notes-messages = ## Messages
notes-closing = ## End of the messages. Write the JSON for them.
notes-condense = Write the JSON, with at most { $words } words ({ $characters } characters in Japanese or Chinese).
notes-digest = That is all. Tell { $name } what they missed.

## Why no notes are taken

notes-unusable = The notes model gave no usable answer in { $tries } tries, so those messages have no notes. `/memory notes update` tries again; if it keeps failing, the bot's operator can name another model in `TABANE_NOTES_MODEL`.
notes-no-room = The notes model's context is too small to take notes. The bot's operator can raise it, or name another model in `TABANE_NOTES_MODEL`.
notes-off = Notes are switched off. `/capabilities manage notes` switches them on.
notes-starter = The starter model is too small to take notes. They begin once the bot's operator sets up another model.
notes-not-stored = This channel's messages are not stored, so there is nothing to take notes from. Talk to a persona here or run `/memory history import`, and check `/server retention`.
import-notes-next = Recall can use them now. For notes and a story of them as well, run `/memory notes update`.

## `/memory notes update`

button-take-notes = Take the notes
notes-update-price = Messages to note here: { $count }. That will cost about { $cost }, or more with a model that reasons at length. It counts against the spending caps.
notes-update-progress = Taking notes: { $done } of { $count } messages…
notes-update-done = { $count ->
        [0] This channel's notes are up to date.
       *[other] Messages noted: { $count }. `/memory story view` and `/memory notes list` show what came of them.
    }
notes-update-stopped = Notes stopped with { $left } messages left. What was done so far is kept. { $cause }
notes-overtaken = Messages kept being edited or deleted while their notes were taken. It will be tried again later.
