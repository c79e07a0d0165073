## メッセージの添付ファイル

chat-command-attach = 次のメッセージにファイルを添付する
chat-attached = { $name } を次のメッセージに添付します。
message-too-many-files = 1 通に添付できるファイルは { $limit } 個までです。残りは別のメッセージで送ってください。
web-files-unread = ファイルを最後まで受け取れませんでした。1 通あたり合計 { $megabytes } MB までです。数や大きさを減らして送り直してください。
web-file-gone = プレイグラウンドのファイルは tabane を止めると消えます。もう一度送ってください。
