## Starting

discord-wrong-token = このトークンは Discord に受け付けられませんでした。https://discord.com/developers/applications でアプリケーションを選び、「Bot」の「Reset Token」を押して、新しいトークンを `tabane setup` で入力するか DISCORD_TOKEN に設定してください。Client Secret や Public Key はトークンではありません。
discord-missing-intent = ボットにメッセージを読む許可がまだありません。https://discord.com/developers/applications/{ $id }/bot を開き、「Privileged Gateway Intents」の「Message Content Intent」をオンにして「Save Changes」を押してから、もう一度お試しください。
discord-endpoint-set = このボットのコマンドは別のアドレスに送られる設定になっていて、ここには届きません。https://discord.com/developers/applications/{ $id }/information を開き、「Interactions Endpoint URL」を空にして「Save Changes」を押してから、もう一度お試しください。
discord-bad-shards = 「{ $typed }」はシャードの範囲として読めません。TABANE_SHARDS は `0-3/8`（全8個のうち0〜3番）や `2/8` のように書いてください。番号は0から数えるので、8個なら最後は7です。

## Calls that fail

discord-unreachable = Discord から応答がありません（{ $reason }）。ネットワーク接続、TABANE_DISCORD_API（設定している場合）、https://discordstatus.com を確認してから、もう一度お試しください。
discord-refused = Discord にリクエストを拒否されました：{ $reason }。繰り返す場合は `tabane doctor` を実行してください。
discord-rate-limited = Discord がボットの操作回数を制限しています。数分おいてからもう一度お試しください。
discord-text-blocked = 返信がサーバーの AutoMod または Discord のリンクフィルターにブロックされました。`/tool retry` を試すか、「サーバー設定 > AutoMod」でボットのロールを対象外にしてください。
discord-thread-closed = このスレッドはクローズまたはロックされています。再開してからもう一度お試しください。
discord-foreign-file = そのファイルは Discord 上のものではありません。Discord にアップロードしてからもう一度お試しください。
discord-file-unavailable = Discord からファイルを取得できませんでした（HTTP { $status }）。リンクの期限が切れた可能性があります。もう一度アップロードしてください。
discord-file-too-large = ファイルが上限の { $max } バイトを超えています。もっと小さいファイルをアップロードしてください。
