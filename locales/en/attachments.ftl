## Files on messages

chat-command-attach = Attach a file to your next message
chat-attached = { $name } goes with your next message.
message-too-many-files = A message can have { $limit } files. Send the others with another.
web-files-unread = The files did not arrive whole. A message's can have { $megabytes } MB together: choose fewer or smaller ones, and send it again.
web-file-gone = The playground keeps a file only until tabane stops. Send it again.
