server-unknown = The bot knows nothing of that server yet. Talk to it there first.
server-not-connected = That needs the connection to Discord, which this process does not have right now. Try again in Discord, or under `tabane run --web`.
no-history-here = There is no older history to read here: everything said is already stored.
shutting-down = The bot is shutting down. Try again when it is back.
not-admitted = This bot's operator has not opened it to this server or to you. They can do so in `tabane.toml`.
channel-is-off = The bot is switched off in this channel. A manager can switch it on with `/server channel mode:normal`.

turn-starter = This is the starter model: it is small, speaks only English and has no tools. Run `tabane setup` to connect a better one.
turn-cut-off = The reply reached its length limit. `/persona speak` has the persona go on.
turn-cramped = This model's context has no room for even the last few messages. Most of it goes to `{ $block }`, with { $tokens } tokens. `/tool estimate cost` shows the rest; shorten that, or pick a larger model with `/config model`.
turn-remembered = 📝 Remembered [{ $id }]: { $text }
turn-remembered-about = 📝 Remembered about { $name } [{ $id }]: { $text }
turn-memory-updated = 📝 Memory [{ $id }] now reads: { $text }
turn-memory-forgotten = 📝 Memory [{ $id }] is forgotten.
turn-blocked = { $persona } is not answering { $name } for { $minutes } min. A manager can lift that with `/server user-blacklist remove`.
turn-unblocked = { $persona } is answering { $name } again.

cap-reached-operator = This bot's monthly budget ({ $cap }) is used up, so there is no reply until next month. Only its operator can raise it, with `tabane setup`.
cap-reached-server = This server's monthly cap ({ $cap }) is reached, so there is no reply until next month. A manager can raise it with `/server spending`.
cap-reached-member = You have reached this server's daily cap for one member ({ $cap }). It resets at 00:00 UTC, and a manager can raise it with `/server spending`.
cap-reached-person = You have used your daily share of this bot's budget ({ $cap }). It resets at 00:00 UTC. Only the bot's operator can raise it, in `tabane.toml`.
cap-notes-share-operator = Notes are paused until next month, since more would take over a quarter of this bot's monthly budget ({ $cap }). Its operator can raise the budget with `tabane setup`, or choose a cheaper model with `TABANE_NOTES_MODEL`.
cap-notes-share-server = Notes are paused until next month, since more would take over a quarter of this server's monthly cap ({ $cap }). A manager can raise it with `/server spending`.
cap-notes-headroom-operator = Notes are paused until next month, to keep the last tenth of this bot's monthly budget ({ $cap }) for replies. Only its operator can raise it, with `tabane setup`.
cap-notes-headroom-server = Notes are paused until next month, to keep the last tenth of this server's monthly cap ({ $cap }) for replies. A manager can raise it with `/server spending`.
cap-near-operator = 80% of this bot's monthly budget ({ $cap }) is used.
cap-near-server = 80% of this server's monthly cap ({ $cap }) is used. `/server spending` shows where it went.
cap-near-daily = You have used 80% of your daily cap ({ $cap }).
