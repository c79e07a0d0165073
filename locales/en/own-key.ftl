## A server's own key

command-server-provider = Pay for this server's replies with its own API key
command-server-provider-set = Give the key, the model and a monthly cap, in a form
    .provider = Who issued the key
command-server-provider-remove = Remove this server's key

own-key-field = API key
own-key-field-kept = API key (blank: keep the saved one)
own-key-field-model = Model
own-key-field-cap = Monthly cap, in US dollars
own-key-saved = Replies and notes here now use this server's own key: { $provider }, { $model }. The key is never shown again, but whoever runs the bot could read it, so give it a spending limit at the provider too.
own-key-cap = They stop at { $cap } a month, counted from the 1st. `/server spending` changes that.
own-key-no-cap = No cap stops them. `/server spending` sets one.
own-key-bad-cap = Nothing was saved. Write the cap as US dollars, such as 20, or as 2M tokens.
own-key-not-saved = Nothing was saved. { $cause } Keys are made at <{ $url }>.
own-key-refused = The provider did not accept this server's own key. `/server provider set` takes another, from a manager.
own-key-rejected = The provider rejected the request ({ $words }). A manager can choose another model with `/server provider set`.
own-key-no-credit = This server's own key has no credit left. A manager can add some at the provider, or use `/server provider remove`.
own-key-bad-model = The provider does not offer that model to this server's key. A manager can choose another with `/server provider set`.
own-key-model-misspelt = The provider does not offer that model. Did you mean `{ $near }`? A manager can change it with `/server provider set`.
own-key-required = This bot answers only where a key is given to pay for it. A manager, or in a DM you, can give one with `/server provider set`.
own-key-unreadable = This server's own key cannot be read, since the bot's secret has changed. A manager can give it again with `/server provider set`.
own-key-no-secret = The key was not saved, since the bot cannot keep its secret. Its operator should make the data directory writable, or set TABANE_SECRET.
own-key-not-here = A server's own key is given and removed by its managers, in Discord. The terminal and the playground always use the operator's model.
own-key-absent = This server has no key of its own. `/server provider set` gives one.
own-key-removed = The key is removed. You can revoke it at its provider too. The monthly cap stays.
own-key-operator-pays = Replies use the operator's model and budget again.
spending-own-key = Replies and notes are paid with this server's own key ({ $provider }), and marked 🔑. Search, pictures, voice and embeddings stay on the operator's budget.
own-key-short-secret = TABANE_SECRET is too short to keep keys safe. Give it at least { $length } random characters, or unset it.
