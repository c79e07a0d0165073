fault = Something went wrong on our side. The bot's log has the cause under the id { $id }.
message-gone = That message or channel no longer exists.
tokens = { $count } tokens
