## Chat-completion presets and sampling.

## What the model reads

prompt-opening = The conversation begins
prompt-cue-closing = You are { $persona }, and it is your turn in the conversation above.
prompt-beside-preset = Each message you see begins with its speaker's name. Write { $persona }'s reply with no name in front.

## Sampling

command-config-model = Pick a model, or how it samples, for the server, a persona or a channel
    .name = The model, or inherit to remove the choice. Either resets the sampling
    .persona = Only for this persona
    .channel = Only for this channel
    .temperature = Higher is more surprising. Default: the model's own
    .top_p = Keep only the likeliest words, up to this share. 1: all
    .top_k = Keep only so many of the likeliest words. 0: all
    .min_p = Drop words less likely than this share of the likeliest. 0: none
    .top_a = Drop more words the surer the model is. 0: none
    .frequency_penalty = Higher avoids words that came often. 0: off
    .presence_penalty = Higher avoids words that came at all. 0: off
    .repetition_penalty = Above 1 avoids repeating. 1: off
    .seed = A fixed number for the model's dice
    .max_tokens = The longest reply, within the operator's allowance
model-in-use = The model for { $holder } is `{ $name }` ({ $id }).
sampling-set = Sampling: { $values }
sampling-removed = No longer set: { $values }
sampling-ignored = With `{ $model }`, these have no effect: { $names }.
models-no-sampler = This model's server refused a sampling option ({ $words }), so only the temperature is sent from now on. Please try again. If this repeats, the bot's owner should check the model's `extra`.

## Snapshots

snapshot-preset = The preset "{ $name }" orders this prompt.
snapshot-preset-prompts = prompts { $numbers }

## /config preset

command-config-preset = SillyTavern's chat-completion presets
command-config-preset-import = Import a chat-completion preset from SillyTavern
    .file = The preset's JSON file
    .name = What to call it. Default: the file's name
command-config-preset-use = Let a preset order the prompt, for the server, a persona or a channel
    .name = The preset; none for no preset; or inherit to remove the choice
    .persona = Only for this persona
    .channel = Only for this channel
command-config-preset-list = List the presets, or the prompts of one
    .name = The preset whose prompts to list
command-config-preset-toggle = Switch one of a preset's prompts on or off
    .prompt = Its number or name. Type to search
    .enabled = On or off. Default: the opposite of now
    .name = The preset. Default: the one in use here
command-config-preset-remove = Remove a preset
    .name = The preset

import-is-a-preset = This is a SillyTavern chat-completion preset. Import it with `/config preset import`.
preset-not-one = This file is no chat-completion preset: it has no list of prompts. Text-completion presets, instruct and context templates and regex scripts cannot be imported. In SillyTavern, choose the Chat Completion API and export the preset from AI Response Configuration.
preset-file-too-large = A preset's file can have { $megabytes } MB at most. Check that this is the right file.
preset-too-many-prompts = This preset has { $count } prompts, and can have { $limit } at most. Delete some in SillyTavern and export it again.
preset-prompt-too-long = The prompt { $name } is longer than { $limit } characters. Shorten or split it in SillyTavern and export the preset again.
preset-too-much-text = This preset's prompts have more than { $megabytes } MB of text. Delete some in SillyTavern and export it again.
preset-name-taken = There is already a preset of that name. Import this one with another `name`, or first `/config preset remove` the other.
preset-name-barred = A preset needs a name other than `none` and `inherit`. Import it again with `name`.
presets-full = A server can have { $limit } presets. Free a place with `/config preset remove`.
presets-none = There are no presets here yet. Add one with `/config preset import`.
preset-unknown = Give one of these as `name`: { $names }
preset-gone = That preset has just been removed.
preset-imported = Imported the preset **{ $name }**. Prompts: { $count }, of which { $on } are on. It takes effect with `/config preset use`.
preset-button-use = Use it in this server
preset-button-list = Show its prompts
preset-remark =
    .connection = Addresses and keys, which are neither stored nor used: { $names }.
    .extensions = Scripts and other extensions, which are neither stored nor run: { $names }.
    .scripts = Prompts from which scripts were removed, so check what is left: { $names }.
    .unused = Settings that are not used here: { $names }.
    .out-of-range = Sampling that is out of range or no number: { $names }. Set it with `/config model`.
    .unlisted = Prompts that the preset's order does not list, so that SillyTavern does not send them either: { $names }.
    .undefined = Entries of its order that are repeated, or name no prompt: { $names }.
    .role = Prompts of an unknown role, which speak as the system: { $names }.
    .unknown-slot = Slots that nothing here fills: { $names }.
    .slot-settings = Slots whose own text, depth or triggers are not used: { $names }.
    .needed = Slots that were off, and are filled all the same: { $names }.
    .never = Prompts for kinds of generation that tabane does not have: { $names }.
    .prefill = Prefills, which many providers refuse. Each is sent as an earlier turn of the persona's, and does not begin its reply: { $names }.
preset-used = The preset **{ $name }** now orders the prompt for { $holder }, in place of `/config prompt-layout`. See the result with `/tool prompt snapshot`.
preset-overruled = These from `/config model` beat the preset's own: { $values }
preset-none-used = No preset is used for { $holder } now.
preset-inherited = The choice of preset for { $holder } is removed.
preset-beats-layout = A preset is in use here, and its order holds until `/config preset use name:none`.
presets-heading = Presets. Give a `name` to see its prompts.
preset-line = **{ $name }**: { $on } of { $count } prompts on. Used for { $holders }.
preset-line-unused = **{ $name }**: { $on } of { $count } prompts on. Not in use.
preset-fact-slot = slot
preset-fact-depth = depth { $depth }
preset-prompt-on = { $prompt } is now on in **{ $name }**.
preset-prompt-off = { $prompt } is now off in **{ $name }**.
preset-prompt-unknown = **{ $name }** has no such prompt. `/config preset list` with its `name` shows their numbers.
preset-prompt-unclear = Several prompts fit, so give the number of one: { $names }
preset-slot-needed = { $prompt } stays on: a reply needs the conversation, and who is in it.
preset-removed = The preset **{ $name }** is removed, and is no longer used anywhere.

## /tool prompt why

why-preset = Prompt [{ $number }] of the preset { $name }: "{ $quote }"
why-preset-replaces = ❌ A preset is in use, and takes the place of this part of the default prompt. See `/config preset use`.
why-preset-unused = ❌ That preset is not in use here. See `/config preset use`.
why-preset-off = ❌ Switched off. `/config preset toggle prompt:{ $number }` switches it on.
why-preset-occasion = ❌ It is only for other kinds of turn, such as a retry.
why-preset-no-text = ❌ It gives no text of its own here: it holds only comments, variables or conditions that are false.
why-slot-off = ❌ The preset has switched off the slot for this part of `{ $block }`. `/config preset toggle` switches it on.
