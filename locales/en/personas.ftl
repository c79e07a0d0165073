## Drafting a persona

command-persona-generate = Draft a persona from an idea
    .idea = Who it is, in a few words or many
    .picture = Its look and its avatar
    .draw_avatar = Have its avatar drawn
command-persona-generate-keep = Choose a name for the draft

draft-ask-idea = The idea: { $idea }
draft-ask-taken = Other characters here have these names, so do not use them: { $names }
draft-ask-another = An earlier draft was turned down. Keep to the idea, and make all else clearly different from this one: { $gist }
draft-ask-picture = The picture shows the character. Take their looks from it, and let it suggest what the idea leaves open.
draft-progress = Drafting a character…
draft-starter = The starter model is too small to draft a character. Connect a better one with `tabane setup`, or make one by hand with `/persona create`.
draft-unusable = The model was asked twice, and gave nothing that reads as a character. Nothing was saved. Try again, reword the idea, or pick another model with `/config model`.
draft-unsaved = This is a draft, and nothing is saved yet. Once it is kept, each part can be edited.
draft-has-avatar = The picture will be its avatar.
draft-picture-unseen = This model cannot see pictures, so the draft comes from your words alone. The picture will still be its avatar.
draft-lacks = The model left out: { $parts }. Redo it, or add that after keeping it.
draft-needs-name = The name { $name } is taken here, or is one that Discord refuses, so Keep will ask for another.
draft-kept = { $name } is here, and answers to: { $triggers }. `/persona greet persona:{ $name }` has it say hello.
draft-dropped = The draft is dropped. Nothing was saved.
button-keep = Keep
button-redo = Redo
button-drop = Drop

## Viewing a persona

command-persona-view = Show a persona as a card

view-name = **{ $name }** · answers to: { $triggers }
view-name-main = **{ $name }** (main) · answers to: { $triggers }
view-part =
    .prompt = Prompt
    .attributes = Attributes
    .samples = Sample dialogues
    .greetings = Greetings
view-empty = None yet.
view-more = …and { $count } more.
view-sprites = Sprites: { $names }
view-lore = Its own lore entries: { $count } (`/persona lore list persona:{ $name }`)
view-note = Context note: { $text }
view-avatar-advice = `/persona edit name:{ $name } avatar:…` sets its picture.
view-for-managers = Only managers can read its prompt, attributes and sample dialogues.
view-list = **{ $name }: { $part }**. `/{ $command } persona:{ $name }` removes one.
button-identity = Name and triggers
button-edit-item = Edit { $number }
button-add = Add
button-more = More
button-view = View { $name }

## Greetings

command-persona-greeting = A persona's opening lines
command-persona-greeting-set = Write a greeting
    .number = Which one. Default: 1. The next free number adds one
command-persona-greeting-remove = Remove a greeting
    .number = Which one. Default: 1

greeting-saved = Greeting { $number } of { $name } is saved. `/persona greet persona:{ $name } number:{ $number }` posts it.
greeting-removed = Greeting { $number } of { $name } is removed. Any later ones have moved up.
greeting-unknown = { $name } has no greeting { $number }. It has { $count }, and `/persona greeting set persona:{ $name } number:{ $next }` adds one.
