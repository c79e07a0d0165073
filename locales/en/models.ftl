## Choosing a provider

models-label = { $brand }
models-label-compatible = Another OpenAI-compatible server
models-label-starter = The starter model (no key; small, English only)

## Mistakes in the settings

models-in-table = In [models.{ $name }] of tabane.toml: { $problem }
models-provider-misspelt = There is no provider called "{ $name }". Did you mean "{ $near }"?
models-provider-unknown = The model's provider (TABANE_PROVIDER) must be one of: { $names }. For any other OpenAI-compatible service, choose "openai" and give its address as TABANE_MODEL_URL.
models-no-provider = A model or an API key is set, but not whose it is. Set TABANE_PROVIDER (`provider` in tabane.toml), or run `tabane setup`.
models-no-url = The provider "{ $provider }" needs the server's address. Set TABANE_MODEL_URL (`url` in tabane.toml), for example to http://localhost:8080/v1.
models-bad-url = The model's address (TABANE_MODEL_URL, or `url` in tabane.toml) is not a web address. It should look like http://localhost:8080/v1 or https://example.com/v1.
models-malformed-key = The API key holds spaces or other characters that no key has. Copy it again from the provider's page, with nothing around it.
models-bad-header-name = A name in the model's `headers` is no header's name. Write each as name = "value", with only letters, digits and hyphens in the name.
models-bad-header-value = The value of `{ $name }` in the model's `headers` holds a line break or another character that a header cannot. Copy it again, with nothing around it.
models-header-reserved = tabane sets the header `{ $name }` itself. Take it out of the model's `headers`.
models-name-too-long = The model's name is longer than { $max } characters. Set TABANE_MODEL to the id that the provider lists.
models-out-of-range = The model's `{ $setting }` must be between { $min } and { $max }.
models-bad-prices = The model's `prices` must be US dollars per million tokens, from 0 to 100,000.
models-price-assumed = The price of `{ $model }` is unknown, so it is counted at a cautious { $input } for input and { $output } for output, per million tokens. The bot's owner can set the real `prices` in tabane.toml.
models-extra-reply-cap = Take `{ $field }` out of the model's `extra` and set `reply_tokens` instead, so that the prompt leaves room for the reply.
models-extra-reserved = The request field `{ $field }` cannot be changed by `extra` or `omit`. Take it out.
models-same-name = Two models are called "{ $name }". Rename one in tabane.toml.
models-unknown-fallback = The fallback model "{ $name }" is not in tabane.toml. Choose one of: { $names }.
models-unknown-name = No model is called “{ $name }”. These are set up: { $names }. Add another as a `[models.NAME]` table in `tabane.toml`.
models-notes-no-provider = TABANE_NOTES_MODEL names no model in tabane.toml, and there is no provider to ask for it. Run `tabane setup` to connect one, or remove the setting.
models-built-without-local = This copy of tabane was built without the starter model and local embeddings (the feature `local-models`). Run `tabane setup` to connect a provider, or install it again with the default features.

## A model gave no reply

models-overflow = The conversation is too long for the model. `/tool estimate cost` shows what fills the prompt, and `/tool refresh` starts afresh. The bot's owner can set the model's real size as TABANE_CONTEXT_TOKENS.
models-no-tools = This model cannot use tools, so they are off from now on. Please try again.
models-no-vision = This model cannot see pictures, so they are left out from now on. Please try again.
models-no-temperature = This model takes no temperature, so the one from `/config model` is left out from now on. Please try again. If this repeats, the bot's owner should take `temperature` out of the model's `extra`.
models-refusal = The model or its provider declined to answer that. Try other words, or `/tool refresh` if an earlier message is the cause.
models-empty = The model answered with nothing, twice. Please try again.
models-allowance-spent = The model used up its reply allowance before it said anything. Please try again. If this repeats, the bot's owner should raise `reply_tokens` in tabane.toml or turn the model's reasoning down.
models-bad-tool-call = The model tried to use a tool and garbled the call. Please try again.
models-no-model = No model is chosen. The bot's owner should set TABANE_MODEL (`model` in tabane.toml), or run `tabane setup`.
models-unknown = The provider does not list a model called "{ $model }". It may serve it all the same; if not, correct TABANE_MODEL (`model` in tabane.toml), or run `tabane setup` to pick one from its list.
models-misspelt = The provider does not list a model called "{ $model }". Did you mean "{ $near }"? If so, correct TABANE_MODEL (`model` in tabane.toml).
models-retired = The provider has retired "{ $model }", so it no longer answers. Set TABANE_MODEL (`model` in tabane.toml) to a current model, or run `tabane setup` to pick one.
models-no-key = The model's provider needs an API key. The bot's owner can make one at { $url } and set it as TABANE_API_KEY, or run `tabane setup`.
models-bad-key = The model's provider did not accept the API key. The bot's owner should check TABANE_API_KEY (`api_key` in tabane.toml), or run `tabane setup` with a new key.
models-needs-workspace = With this API key, Anthropic needs the id of a workspace that the key may use. The bot's owner should copy it from Settings → Workspaces in the Claude Console, and add `headers = {"{"} anthropic-workspace-id = "wrkspc_…" {"}"}` to the model in tabane.toml, or else make a key inside one workspace.
models-forbidden = The model's provider denied access ({ $words }). The bot's owner should check that the API key may use this model, from this country.
models-no-credit = The account with the model's provider has run out of credit or quota. The bot's owner can add credit or raise the limit on the provider's billing page, or wait until it resets.
models-rate-limited = The model's provider is limiting requests. Please try again in a minute.
models-rate-limited-for = The model's provider is limiting requests. Please try again in { $minutes ->
        [one] a minute
       *[other] { $minutes } minutes
    }.
models-needs-responses = This model uses tools only through OpenAI's Responses API. The bot's owner should set TABANE_PROVIDER to openai-responses.
models-data-policy = OpenRouter offers this model only through hosts that keep prompts, which tabane avoids by default. The bot's owner can choose another model, or allow them: see docs/models/openrouter.md.
models-not-found = The model's server does not know that model or address ({ $words }). The bot's owner should check TABANE_MODEL and TABANE_MODEL_URL, or run `tabane doctor`.
models-rejected = The model's provider rejected the request ({ $words }). The bot's owner should check the model's settings; `/tool prompt snapshot` shows what is sent.
models-unavailable = The model's provider is having trouble ({ $words }). Please try again in a little while.
models-unreachable = Could not reach the model at { $origin } ({ $cause }). The bot's owner should check that its server is running and that TABANE_MODEL_URL is right.
models-redirected = The model's server redirects to { $to }, and tabane does not follow redirects with a key. If that address is right, the bot's owner should set it as TABANE_MODEL_URL.
models-not-a-model = What answers at { $origin } is not a model's API. The bot's owner should check TABANE_MODEL_URL and TABANE_PROVIDER.
models-silent = The model was silent for { $seconds ->
        [one] a second
       *[other] { $seconds } seconds
    }, so the wait was given up. Please try again. If it is only slow, the bot's owner can raise `timeout_seconds` and `stall_seconds` in tabane.toml.
models-broken = The model's reply broke off before its end. Please try again.
models-endless = The model's reply did not end, so it was stopped. Please try again.

## Embeddings

models-embedding-unnamed = TABANE_EMBEDDING_MODEL names no model. Try openai:text-embedding-3-small or paraphrase-multilingual-MiniLM-L12-v2, or unset it to search by words alone.
models-embedding-unserved = The provider "{ $provider }" makes no embeddings. Set TABANE_EMBEDDING_MODEL to another provider's model (openai:text-embedding-3-small) or to a local one (paraphrase-multilingual-MiniLM-L12-v2, or local:OWNER/NAME), or unset it.
models-embedding-bad-key = The embedding model { $model } needs a valid API key. The bot's owner should set TABANE_EMBEDDING_API_KEY.
models-embedding-misconfigured = The embedding model { $model } could not be used ({ $words }). The bot's owner should check TABANE_EMBEDDING_MODEL and TABANE_EMBEDDING_URL, and that the server is running.
models-embedding-failed = The embedding model { $model } (TABANE_EMBEDDING_MODEL) failed. { $problem }
models-embedding-nonsense = The answer from { $model } holds no usable embeddings. Check that TABANE_EMBEDDING_MODEL names an embedding model.
