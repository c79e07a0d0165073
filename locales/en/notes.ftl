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
