## Chat-completion presets and sampling.

## What the model reads

prompt-opening = The conversation begins
prompt-cue-closing = You are { $persona }, and it is your turn in the conversation above.
