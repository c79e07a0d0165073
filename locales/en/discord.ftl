## Starting

discord-wrong-token = Discord does not accept this token. Open https://discord.com/developers/applications, choose your application, then Bot, press Reset Token, and give the new token to `tabane setup` or set it as DISCORD_TOKEN. The Client Secret and the Public Key are not the token.
discord-missing-intent = The bot may not read messages yet. Open https://discord.com/developers/applications/{ $id }/bot, switch on Message Content Intent under Privileged Gateway Intents, press Save Changes, and try again.
discord-endpoint-set = Discord sends this bot's commands to another address, so they would never arrive here. Open https://discord.com/developers/applications/{ $id }/information, empty the Interactions Endpoint URL, press Save Changes, and try again.
discord-bad-shards = "{ $typed }" is no range of shards. Write TABANE_SHARDS like `0-3/8` (shards 0 to 3 of 8) or `2/8`. Shards are counted from 0, so the last of 8 is 7.

## Calls that fail

discord-unreachable = Discord did not answer ({ $reason }). Check the network connection, TABANE_DISCORD_API if it is set, and https://discordstatus.com, then try again.
discord-refused = Discord refused the request: { $reason }. If it happens again, run `tabane doctor`.
discord-rate-limited = Discord is limiting how fast the bot may act. Try again in a few minutes.
discord-text-blocked = The server's AutoMod, or Discord's link filter, blocked the reply. Try `/tool retry`, or exempt the bot's role under Server Settings > AutoMod.
discord-thread-closed = This thread is closed or locked. Reopen it and try again.
discord-foreign-file = That file is not hosted by Discord. Upload it to Discord and try again.
discord-file-unavailable = Discord did not hand over that file (HTTP { $status }). Its link may have expired; upload it again.
discord-file-too-large = That file is larger than the limit of { $max } bytes. Upload a smaller one.
