## Starting

discord-wrong-token = Discord does not accept this token. Open https://discord.com/developers/applications, choose your application, then Bot, press Reset Token, and give the new token to `tabane setup` or set it as DISCORD_TOKEN. The Client Secret and the Public Key are not the token.
discord-missing-intent = The bot may not read messages yet. Open https://discord.com/developers/applications/{ $id }/bot, switch on Message Content Intent under Privileged Gateway Intents, press Save Changes, and try again.
discord-endpoint-set = Discord sends this bot's commands to another address, so they would never arrive here. Open https://discord.com/developers/applications/{ $id }/information, empty the Interactions Endpoint URL, press Save Changes, and try again.
discord-bad-shards = "{ $typed }" is no range of shards. Write TABANE_SHARDS like `0-3/8` (shards 0 to 3 of 8) or `2/8`. Shards are counted from 0, so the last of 8 is 7.
discord-wrong-shards = Discord does not accept these shards. Unset TABANE_SHARDS to take its recommendation, or raise the total after the slash.
discord-outdated = Discord no longer accepts the way this version connects (close code { $code }). Install a newer tabane.
discord-few-identifies = The bot has connected very often today, and Discord allows only { $remaining } more connections before it resets the token. To make them last, a start waits up to { $minutes } min. Look in the log for what keeps stopping the bot.
discord-gateway-silent = Discord's gateway did not open a session.
discord-gateway-failed = The connection to Discord's gateway failed ({ $cause }).
discord-gateway-unreachable = { $reason } Check that this machine may open a WebSocket to gateway.discord.gg, port 443, directly: no proxy is used for it. If something on the way inspects TLS, add its certificate to the system's.
discord-gateway-no-proxy = { $reason } { $variable } is set, but the gateway's WebSocket cannot go through a proxy. Allow this machine direct connections to *.discord.gg, port 443.
discord-not-registered = The commands could not be registered, and will be tried again at the next start. { $reason }

## Permissions

discord-view-channel = View Channel
discord-send-messages = Send Messages
discord-send-in-threads = Send Messages in Threads
discord-read-history = Read Message History
discord-connect = Connect
discord-attach-files = Attach Files
discord-manage-webhooks = Manage Webhooks
discord-change-nickname = Change Nickname
discord-and = { $first }, { $second }
discord-missing-in-channel = The bot lacks { $permissions } in { $channel }. Allow that for the bot's role under Edit Channel > Permissions.
discord-missing-in-server = The bot lacks { $permissions } in { $server }. Allow that for the bot's role under Server Settings > Roles.
discord-no-servers = The bot is in no server yet. Invite it: { $url }
discord-more-findings = … and { $count } more.

## Commands

discord-not-here = The bot is not in this server, or is still connecting. Try again in a moment, or have a manager invite it: { $url }
discord-done = Done.
discord-answer-attached = The answer is long, so it is attached as a file.
discord-upload-too-large = The file has { $size } MiB, and Discord takes only { $max } MiB here. Try in a server with a higher upload limit, or ask whoever runs the bot.
discord-late-answer = { $user } Your command has ended, later than Discord waits for an answer. Only you can open the result.
discord-late-show = Show the result
discord-late-not-yours = Only whoever ran the command can open its result. Run the command yourself to get your own.
discord-late-expired = This result is no longer kept. Whatever the command changed still holds; run it again if you need its answer.
discord-open-form = Open the form
discord-form-expired = This form has expired. Run the command again.
discord-form-use-file = The current text has { $count } characters, more than Discord's forms can hold, so here it is as a file. Nothing has changed. Edit the file, then run the command again with it as the `file` option.
discord-form-use-option = The current text has { $count } characters, more than Discord's forms can hold, so here it is as a file. Nothing has changed. To replace it, run the command again with the new text as the `{ $option }` option.

## Calls that fail

discord-unreachable = Discord did not answer ({ $reason }). Check the network connection, TABANE_DISCORD_API if it is set, and https://discordstatus.com, then try again.
discord-refused = Discord refused the request: { $reason }. If it happens again, run `tabane doctor`.
discord-rate-limited = Discord is limiting how fast the bot may act. Try again in a few minutes.
discord-text-blocked = The server's AutoMod, or Discord's link filter, blocked the reply. Try `/tool retry`, or exempt the bot's role under Server Settings > AutoMod.
discord-thread-closed = This thread is closed or locked. Reopen it and try again.
discord-foreign-file = That file is not hosted by Discord. Upload it to Discord and try again.
discord-file-unavailable = Discord did not hand over that file (HTTP { $status }). Its link may have expired; upload it again.
discord-file-too-large = That file is larger than the limit of { $max } bytes. Upload a smaller one.
discord-webhook-gone = The webhook that sent this message has been deleted, so the bot can no longer change it. Someone with Manage Messages can delete it by hand.
