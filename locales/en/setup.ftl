## Set-up in the browser

run-page =
    tabane is opening in your browser, at this link. Keep it to yourself, as whoever has it can change the bot:
    { $url }
    Keep this window open; Ctrl-C stops tabane. To set up in this window instead, run `tabane setup`.
run-no-browser = No browser could be started. Copy the link into yours.
run-again = Starting again, with the settings as they are now.
run-mend-on-page = The bot is not running. Mend this on the set-up page, and it starts again.
setup-closed = The playground is not running. Reload this page to see why.
setup-not-offered = Settings cannot be changed in the browser while the page listens on an address that other computers can reach. Run `tabane setup`, or set TABANE_WEB_ADDRESS to 127.0.0.1:7447 and use a tunnel.
setup-bad-request = tabane did not understand this request. Reload the page and try again.
setup-too-long = That is longer than the { $limit } KiB that a step takes. Check what you pasted.
setup-not-inert = An answer here cannot hold `${"{"}`, a double quote or a line break. Remove it, or write this setting in the settings file.
setup-locked = `{ $name }` is set in { $place }, so this cannot be changed here. Change it there, or remove it there and start tabane again.
setup-name-needed = Type the model's name.
setup-token-needed = Paste the bot's token first.
setup-price = `{ $model }` costs { $input } per million tokens that it reads, and { $output } per million that it writes.
setup-price-unknown = The price of `{ $model }` is unknown, so its budget can only be in tokens.
setup-budget-none = With no amount here, nothing limits how much the bot uses this model. If it charges you, give one, such as `5m`.
setup-a-month = { $budget } a month
setup-signed-in = You are signed in to OpenRouter. Close this tab, and go on in tabane's.
setup-sign-in-stale = This sign-in link has been used, or has expired. Close this tab, and sign in again from tabane's.
setup-sign-in-declined = OpenRouter gave no key. Close this tab, and in tabane's sign in again or paste a key.
setup-sign-in-failed = The key could not be fetched from OpenRouter ({ $cause }). Close this tab, and in tabane's sign in again or paste a key.
setup-sign-in-elsewhere = OpenRouter can send you back only to localhost or 127.0.0.1. Open tabane's page at one of those, or paste a key.

# The page fills in these variables itself, so they cannot choose a plural.
setup-page =
    .title = tabane set-up
    .file = Your answers are kept in { $path }. A saved key is never shown again.
    .phase-idle = Welcome
    .phase-idle-help = A few short steps connect an AI model and Discord. Each is tried and saved as you go, so you can stop at any time.
    .phase-starting = Starting…
    .phase-starting-help = tabane is taking up the settings. This takes a few seconds.
    .phase-playground = The playground is ready
    .phase-playground-help = You can try your personas there. The bot is not in Discord at the moment.
    .phase-connecting = { $name } is connecting…
    .phase-connecting-help = If this lasts, tabane's window says why.
    .phase-online = { $name } is online
    .phase-online-help =
        Add it to your server, then mention it there to talk.
        It runs for as long as tabane's window stays open. Next time, start tabane as you did today.
    .phase-failed = The bot is not running
    .phase-failed-help = Mend this in the steps below, or try again if the cause has passed.
    .invite = Add to a server
    .open-playground = Open the playground
    .start-again = Try again
    .step-model = The model
    .step-budget = The budget
    .step-extras = Extras (optional)
    .step-discord = Discord
    .step-checks = Checks
    .saved = Saved
    .trying = Trying it…
    .go-on = Go on
    .save-and-go-on = Save and go on
    .try-and-save = Try and save
    .keep-anyway = Keep it anyway
    .provider = Provider
    .provider-help = Who should run the AI model? If you are unsure, OpenRouter offers many models with one account.
    .starter-help = The starter model runs on this computer and costs nothing, but it knows only English and often makes things up. It is for a first try.
    .sign-in = Sign in with OpenRouter
    .sign-in-help = It opens in a new tab and makes a key for you. Paid models need some credit there. Or paste a key of your own:
    .signed-in = You are signed in to OpenRouter. Saving a model saves the key with it.
    .another-key = Use another key
    .address = The server's address
    .key = API key
    .key-source = Make one at { $url }, and keep it to yourself as you would a password.
    .key-saved = Saved. Leave empty to keep it
    .key-again = A new address needs its key again
    .key-optional = Leave empty if it needs none
    .connect = Connect
    .model = Model
    .model-search = There are { $count } to choose from. Empty the field and type a part of a name to search.
    .model-first = Save a model first: its price decides what a budget buys.
    .budget-dollars = Monthly budget in US dollars
    .budget-tokens = Monthly tokens (empty for no new limit)
    .cached = Use the cached layout
    .cached-help = The model gets the same things, in an order that lets it reuse its work from the reply before. That is cheaper and faster.
    .extras-help = The bot works without any of these, and you can add them later.
    .meaning-on = Search by meaning (now: { $name })
    .meaning-off = Search by meaning (not set up)
    .meaning-help = With an embedding model, the bot also finds older messages and documents that say the same in other words. A provider's model is sent every stored message and document. One on this computer is downloaded first, which can take minutes.
    .discord-help = The bot needs an account of its own, which takes about two minutes to make.
    .portal-open = Open Discord's Developer Portal
    .portal-new = Press **New Application**. Its name becomes the bot's.
    .portal-intent = Choose **Bot** on the left, switch on **Message Content Intent** further down, and press **Save Changes**.
    .portal-token = On the same page, press **Reset Token**, then **Copy**, and paste it below.
    .token = Bot token
    .token-help = Whoever has the token controls the bot, so share it with nobody.
    .checks-help = Tries the settings, the database, the models, the extras and the bot's permissions in each channel. No reply is generated, but a search service is asked once.
    .check-now = Run the checks
