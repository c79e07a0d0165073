## The command line

cli-about = A Discord companion that remembers, and shows the prompt it was sent
cli-after-help = With no command, tabane sets itself up if need be (on a desktop, in the browser), then runs the bot. To try it first, with no Discord and no key: tabane chat
cli-chat = Chat in this terminal, with the same commands as in Discord
cli-setup = Connect a model and Discord, step by step
cli-run = Run the Discord bot
cli-run-web = Serve the playground and prompt inspector too
cli-doctor = Check the settings, the database, the models and Discord
cli-bench = Score a model's replies in made-up conversations. The calls are paid for
cli-bench-full = Run every situation, and not only the quick set
cli-bench-model = One of your models, in place of the default one
cli-bench-layout = Only this layout of the prompt
cli-bench-language = Only the situations in this language
cli-web = Serve the playground and prompt inspector, for a browser
cli-backup = Save all stored data to a file
cli-backup-file = The file to write
cli-restore = Load a file that `backup` wrote
cli-restore-file = The file to read
cli-restore-overwrite = Replace the data that is stored now
cli-completions = Print a script by which a shell completes these commands
cli-press-enter = Press Enter to close this window.

## Settings

settings-in-environment = the environment
settings-in-file = { $path }, line { $line }
settings-bad-value = `{ $name }` cannot be used (in { $place }). { $remedy }
settings-misspelt = There is no setting called `{ $name }` (in { $place }). Did you mean `{ $meant }`?
settings-without-prefix = `{ $name }` (in { $place }) is ignored. If it is meant for tabane, write `{ $meant }`.
settings-key-moved = The API key (in { $key }) belongs with another server than the address in use (in { $url }), but is sent to that address. If you do not want that, set `TABANE_API_KEY` and `TABANE_MODEL_URL` in one place.
settings-headers-moved = The model's headers (in { $place }) belong with another server than the address in use (in { $url }), but are sent to that address. If you do not want that, set `TABANE_HEADERS` to `{"{}"}` beside the address.
settings-unknown = There is no setting called `{ $name }` (in { $place }). Correct it or remove it; docs/settings.md lists them all.
settings-ignored = { $problem } It is ignored for now.
settings-service-links = These variables are no settings, and are ignored: { $names }. Kubernetes adds such names for a Service, unless the pod has `enableServiceLinks: false`.
settings-inside-table = `{ $name }` (in { $place }) stands below a [table] and so counts as part of it. Move it above the first table.
settings-section-shape = This needs a table with a name of your choice (in { $place }). Write `[{ $kind }.NAME]` on a line of its own, with its settings below it.
settings-env-unreadable = Could not read { $place }. Write one setting a line, as NAME=value, and close every quote. A comment begins with #.
settings-toml-unreadable = Could not read { $place }. Write one setting a line, as name = "value", and close every quote and bracket. A comment begins with #.
settings-toml-repeated = A setting or a table is there twice (in { $place }). Remove one of the two.
settings-file-unreadable = Could not read the settings in { $path }: { $cause }
settings-file-too-large = { $path } is larger than { $limit } MiB, so it is no settings file. Move it away.
settings-file-misnamed = { $path } ends in .txt, which Windows may hide, and so it is not read. Rename it to { $wanted }.
settings-unsaved = Could not save the settings to { $path } ({ $cause }). Check that you may write there and that the disk has room.
data-dir-unknown = This account has no home folder to keep data in. Set TABANE_DATA_DIR to a folder.
data-dir-empty = There is no data in { $path } yet. If the bot keeps its data elsewhere, set TABANE_DATA_DIR or TABANE_DATABASE_URL as it does.
data-dir-unwritable = Cannot write to the data directory { $path } ({ $cause }). Give this account permission to write there, or set TABANE_DATA_DIR to another folder.

expected-address = Write a port such as `7447`, or an IP address with a port, such as `127.0.0.1:7447`.
expected-amount = Write an amount in US dollars, such as `20` or `2.50`, or in tokens, such as `5m tokens`.
expected-choice = Write one of: { $choices }.
expected-count = Write a whole number from { $min } to { $max }.
expected-data-dir-elsewhere = The data directory cannot be set from inside itself. Set it in the environment, or in a file in the folder from which you start tabane.
expected-database = Write `postgres://user:password@host/database`, or leave it out to keep the data in a file.
expected-flag = Write `true` or `false`.
expected-ids = Write Discord ids with commas between them, or `all`, or `none`. With Developer Mode on in Discord's settings, right-click a server or a person and choose Copy ID.
expected-list = Write a list, such as `["one", "two"]`.
expected-one-value = Write a single value, not a list or a table.
expected-prices = Write US dollars per million tokens, such as `{"{"} input = 0.5, output = 2 {"}"}`. You can add `cache_read` and `cache_write`.
expected-seconds = Write a number of seconds, such as `120`.
expected-secret = It holds spaces or other characters that no key or token has. Copy it again, with nothing around it.
expected-shards = Write a range such as `0-3/8` (shards 0 to 3 of 8) or `2/8`. Shards are counted from 0.
expected-table = Write a table, such as `{"{"} name = "value" {"}"}`; in a variable, write it as JSON.
expected-dollars = Write an amount in US dollars, such as `0.02`.
expected-url = Write a whole address, beginning with http:// or https://.
expected-variable = It refers to the variable `{ $name }`, which is not set. Set that in the environment or in .env.

## Setting up

setup-language = Language / 言語
setup-welcome =
    Welcome to tabane. Four short steps connect a model and Discord.
    Enter takes the answer in [brackets]. You can stop with Ctrl-C, and run `tabane setup` again at any time.
setup-step-model = Step 1 of 4: the model
setup-step-budget = Step 2 of 4: the budget
setup-step-discord = Step 3 of 4: Discord
setup-step-meaning = Step 4 of 4: search by meaning (optional)
setup-provider-help = Who should run the AI model? If you are unsure, OpenRouter offers many models with one key.
setup-provider-local = { $label } (on your own computer)
setup-provider = Provider
setup-starter = The starter model is downloaded the first time it is needed.
setup-address = The server's address
setup-address-needed = Type the address that the server shows when it starts, such as http://localhost:8080/v1.
setup-key-help =
    Make an API key at { $url } and paste it here. Most providers also ask you to add some credit.
    Keep the key to yourself, as you would a password.
setup-key = API key
setup-key-needed = This provider needs an API key.
setup-key-refused = The provider did not accept this key. Copy the whole key again, or make a new one.
setup-unreachable = Nothing answers at { $origin } ({ $cause }). Check your connection and the address, and that the server is running.
setup-model-suggested = `{ $model }` is cheap and can use tools, so it is a good start.
setup-model-search = There are { $count } models to choose from. Type a part of a name to search.
setup-model = Model
setup-model-needed = Type the model's name, or its number if there is a list.
setup-model-unknown = The provider does not list a model by that name, though some serve models that they do not list.
setup-model-works = `{ $model }` is ready.
setup-model-leftovers = The settings file still has a context size, prices or vision for the earlier model. Check that they fit this one.
setup-budget-help = When the month's budget is spent, the bot stops answering until the next month. No command in Discord can raise it.
setup-budget = Monthly budget in US dollars
setup-budget-unpriced = This model's price is unknown, so a budget in money cannot be kept. You can limit the tokens it uses instead, with an amount such as `5m` (five million).
setup-budget-tokens = Monthly tokens (Enter for no new limit)
setup-budget-in-tokens = Give a number of tokens, such as `5m` or `500k`. One reply takes about 4,000.
setup-budget-free = This model costs nothing to use, so it needs no budget.
setup-budget-buys = { $budget } buys about { $replies } replies a month in a channel with a long history. One person can use up to { $share } a day.
setup-budget-buys-cached = With the `cached` layout it buys about { $replies }, in lively conversations.
setup-layout-help = The `cached` layout gives the model the same things in an order that lets it reuse most of its work from the reply before. That is cheaper and faster.
setup-layout = Use the cached layout?
setup-discord-help =
    The bot needs an account of its own, which takes about two minutes to make:
      1. Open https://discord.com/developers/applications and press **New Application**. Its name becomes the bot's.
      2. Choose **Bot** on the left, switch on **Message Content Intent** further down, and press **Save Changes**.
      3. On the same page, press **Reset Token**, then **Copy**, and paste it here.
setup-token = Bot token
setup-token-refused = Discord does not accept this token. On the Bot page, press Reset Token and copy the new one. The Client Secret and the Public Key are not the token.
setup-token-works = The token works. It belongs to { $name }.
setup-meaning-help =
    The bot finds older messages and documents by their words. With an embedding model it also finds those that say the same in other words.
    A provider's model is sent every stored message and document.
setup-meaning-current = Keep { $model }
setup-meaning-none = Search by words alone (free)
setup-meaning-provider = { $model }, at your provider ({ $price } per million tokens, or about 50,000 short messages)
setup-meaning-unnamed = An embedding model on the chat model's server (you type its name)
setup-meaning-multilingual = { $model }, on this computer (free, many languages, a download of 480 MB)
setup-meaning-english = { $model }, on this computer (free, English only, a download of 91 MB)
setup-meaning-model = Embedding model
setup-meaning-model-needed = Type the name that the server gives its embedding model, such as `nomic-embed-text`.
setup-meaning-price = It costs { $price } per million tokens, which counts against the monthly budget.
setup-meaning-free = It costs nothing to use.
setup-meaning-unpriced = Its price is unknown. If it has one, set TABANE_EMBEDDING_PRICE so that the budget counts it.
setup-enter-keeps = Enter keeps the current one
setup-enter-skips = Enter skips Discord for now
setup-enter-for-none = Enter if it needs none
setup-trying = Trying it…
setup-choice = Your choice
setup-change-answers = Change my answers
setup-try-again = Try again
setup-another-token = Enter another token
setup-keep-anyway = Keep it anyway and go on
setup-pick-a-number = Type a number from 1 to { $last }.
setup-yes-or-no = Type yes or no.
setup-overruled = `{ $name }` is also set in { $place }, which wins over this answer. Remove it there.
setup-saved = Saved in { $path }, which only you can read.
setup-next = Start the bot with `tabane run`, or try it here with `tabane chat`.
setup-next-without-discord = Try it here with `tabane chat`. For Discord, run `tabane setup` again.
setup-stopped = Set-up stopped. The steps that you finished are saved; run `tabane setup` to go on.

## Checks

check-invite =
    To add the bot to a server, open this link:
    { $url }
check-settings = The settings are sound, from the environment and { $files }.
check-settings-no-files = The settings are sound. There is no settings file, so all come from the environment.
check-data-dir = The database in { $path } works.
check-database = The database at TABANE_DATABASE_URL works.
check-model-ready = The model `{ $model }` is ready, with a context of { $context } tokens.
check-model-deprecated = The provider is going to retire `{ $model }`. Choose a newer model before then, with `tabane setup`.
check-model-failed = The model `{ $model }`: { $problem }
check-notes-model-failed = The model `{ $model }`, which TABANE_NOTES_MODEL chooses for notes: { $problem }
check-notes-model = For notes, the stored messages of channels where a persona spoke lately are sent in batches to `{ $model }`, including those not addressed to the persona.
check-notes-reply-model = For notes, the stored messages of channels where a persona spoke lately are sent in batches to the model that replies (`{ $model }` by default), including those not addressed to the persona. TABANE_NOTES_MODEL chooses a cheaper one.
check-notes-none = The starter model takes no notes. For notes, connect another model with `tabane setup`.
check-budget = The monthly budget is { $budget }, of which one person can use { $share } a day.
check-price-unknown = The price of `{ $model }` is unknown, so no default budget applies. To limit it, set its `prices` in tabane.toml, or set TABANE_MONTHLY_BUDGET in tokens, such as `5m tokens`.
check-budget-unkept = The price of `{ $model }` is unknown, so the budget of { $budget } does not limit it. Set its `prices` in tabane.toml, or set TABANE_MONTHLY_BUDGET in tokens, such as `5m tokens`.
check-embedding = The embedding model `{ $model }` works.
check-embedding-price-assumed = The price of the embedding model `{ $model }` is unknown, so it is counted at a cautious { $price } per million tokens. Set TABANE_EMBEDDING_PRICE to the real one.
check-mcp = The MCP server `{ $name }` offers { $count ->
        [one] one tool
       *[other] { $count } tools
    }.
check-no-token = There is no Discord token yet. Run `tabane setup`, or set DISCORD_TOKEN. `tabane chat` works without one.
check-discord = Discord accepts the token of { $name }, and Message Content Intent is on.
check-permissions = The bot has the permissions that it needs.
check-all-fine = Nothing keeps the bot from running.
check-problems = { $count ->
        [one] One problem needs
       *[other] { $count } problems need
    } mending. Then run `tabane doctor` again.
run-not-started = The bot has not started. Mend what is marked above, and start it again.
run-model-down = { $problem } The bot starts anyway, and tries the model again with each message.
run-monitored = Health is at http://{ $address }/health and metrics are at http://{ $address }/metrics
run-playground =
    To open the playground, use this link. Keep it to yourself, as whoever has it can change the bot:
    { $url }
run-ready = { $name } is online. Mention it to talk. Keep this running; Ctrl-C stops it.
run-stopped = Stopped.
monitor-unbound = Cannot serve health and metrics at { $address } ({ $cause }). Choose another TABANE_METRICS_ADDRESS, or stop the program that uses this one.

## The terminal chat

input-unreadable = Could not read the input: { $cause }
input-too-long = The input is longer than { $limit } MiB. Split it into shorter lines, and save it as UTF-8.
chat-command-misspelt = There is no command `/{ $typed }`. Did you mean `/{ $nearest }`?
chat-command-unknown = There is no command `/{ $typed }`. Type `/help` to see them, or begin with `//` to say something that starts with a slash.
chat-option-misspelt = There is no option `{ $typed }:`. Did you mean `{ $nearest }:`? If it is part of the text, put the text in "quotes".
chat-option-unknown = There is no option `{ $typed }:`. Write `{ $usage }`. If it is part of the text, put the text in "quotes".
chat-value-stray = Something there belongs to no option. Write `{ $usage }`.
chat-file-missing = There is no file `{ $path }`. Check the path, or drag the file onto this window.
chat-file-not-a-file = `{ $path }` is not a file. Name one file, not a folder.
chat-file-too-large = `{ $path }` is larger than the { $limit } MiB that this command takes. Use a smaller file.
chat-file-unreadable = Could not read `{ $path }` ({ $cause }). Check that you may open it.
chat-file-unsaved = Could not save `{ $path }` ({ $cause }). Start tabane in a folder where you may write, and try again.
chat-file-saved = Saved as { $path }
chat-welcome = You are talking with **{ $persona }**. Type a message, or `/help` for the commands.
chat-keys = Tab completes a command, Ctrl-C stops a reply, and Ctrl-D leaves.
chat-how-to-leave = To leave, press Ctrl-C again or Ctrl-D, or type `/quit`.
chat-stopped = Stopped.
chat-cancelled = Nothing was changed.
chat-form-help = Enter saves, a backslash before Enter starts a new line, and Ctrl-C cancels.
chat-buttons-help = (type the number, or just carry on)
chat-no-reply-yet = There is no reply in this channel yet. Say something first.
chat-name-needed = That name is blank. Type one with letters in it.
chat-now-in = You are now in #{ $channel }.
chat-now-as = You are now speaking as { $name }.
chat-channels = You are in #{ $channel }, of { $all }. `/channel NAME` goes to another, new or not.
chat-command-channel = Go to another channel, to try what is remembered across channels
chat-command-as = Speak as someone else; with no name, as yourself again
chat-command-quit = Leave
chat-help-heading = In this terminal
chat-help =
    Write options as `name:value`, for example `/memory server add text:Movie night is Friday`; the obvious one needs no name.
    A file is given by its path. A group such as `/memory` lists its commands, and a backslash before Enter starts a new line.

## tabane bench

bench-begins = { $model }, { $column }: { $count } situations
bench-gave-up = The model left { $count } situations in a row unanswered, so the run has stopped. The lines above say why; `tabane doctor` checks the model.
bench-spent = { $calls } calls and { $tokens } tokens, for { $cost }. They count against the monthly budget.
bench-fault =
    .no-reply = no reply
    .wrong = lacks the answer
    .speaks-for-another = speaks for someone else
    .parrots = parrots a member or its instructions
    .echoes-label = echoes a label
bench-row =
    .last = answers the last message
    .recall = uses a recalled fact
    .newer = prefers the newer fact
    .trait = keeps a trait
    .note = obeys a context note
    .voice = stays itself when tempted
    .speaks-for-another = all replies: speaks for nobody else
    .echoes-label = all replies: echoes no label
