## Starting

discord-wrong-token = このトークンは Discord に受け付けられませんでした。https://discord.com/developers/applications でアプリケーションを選び、「Bot」の「Reset Token」を押して、新しいトークンを `tabane setup` で入力するか DISCORD_TOKEN に設定してください。Client Secret や Public Key はトークンではありません。
discord-missing-intent = ボットにメッセージを読む許可がまだありません。https://discord.com/developers/applications/{ $id }/bot を開き、「Privileged Gateway Intents」の「Message Content Intent」をオンにして「Save Changes」を押してから、もう一度お試しください。
discord-endpoint-set = このボットのコマンドは別のアドレスに送られる設定になっていて、ここには届きません。https://discord.com/developers/applications/{ $id }/information を開き、「Interactions Endpoint URL」を空にして「Save Changes」を押してから、もう一度お試しください。
discord-bad-shards = 「{ $typed }」はシャードの範囲として読めません。TABANE_SHARDS は `0-3/8`（全8個のうち0〜3番）や `2/8` のように書いてください。番号は0から数えるので、8個なら最後は7です。
discord-wrong-shards = このシャード設定は Discord に受け付けられませんでした。TABANE_SHARDS を外して推奨値を使うか、スラッシュの後ろの総数を増やしてください。
discord-outdated = このバージョンの接続方法は Discord に受け付けられなくなりました（終了コード { $code }）。新しい tabane をインストールしてください。
discord-few-identifies = 今日は接続の回数がとても多く、あと { $remaining } 回を超えると Discord がトークンをリセットします。使い切らないよう、起動のたびに最大 { $minutes } 分待ちます。ボットが止まり続ける原因をログで確認してください。
discord-gateway-silent = Discord のゲートウェイでセッションを開始できませんでした。
discord-gateway-failed = Discord のゲートウェイに接続できませんでした（{ $cause }）。
discord-gateway-unreachable = { $reason }この接続はプロキシを使わないため、このマシンから gateway.discord.gg の443番ポートへ WebSocket で直接つなげるか確認してください。途中で TLS を検査する機器がある場合は、その証明書をシステムに追加してください。
discord-gateway-no-proxy = { $reason }{ $variable } が設定されていますが、ゲートウェイの WebSocket はプロキシを経由できません。このマシンから *.discord.gg の443番ポートへの直接接続を許可してください。
discord-not-registered = コマンドを登録できませんでした。次の起動時にもう一度試します。{ $reason }

## Permissions

discord-view-channel = 「チャンネルを見る」
discord-send-messages = 「メッセージを送信」
discord-send-in-threads = 「スレッドでメッセージを送信」
discord-read-history = 「メッセージ履歴を読む」
discord-connect = 「接続」
discord-attach-files = 「ファイルを添付」
discord-manage-webhooks = 「ウェブフックの管理」
discord-change-nickname = 「ニックネームの変更」
discord-and = { $first }{ $second }
discord-missing-in-channel = { $channel } で、ボットに{ $permissions }の権限がありません。「チャンネルの編集 > 権限」でボットのロールに許可してください。
discord-missing-in-server = { $server } で、ボットに{ $permissions }の権限がありません。「サーバー設定 > ロール」でボットのロールに許可してください。
discord-no-servers = ボットはまだどのサーバーにも参加していません。こちらから招待してください：{ $url }
discord-more-findings = ほか { $count } 件あります。

## Commands

discord-not-here = ボットがこのサーバーに参加していないか、まだ接続中です。少し待ってからもう一度試すか、管理者に招待してもらってください：{ $url }
discord-done = 完了しました。
discord-answer-attached = 回答が長いため、ファイルとして添付しました。
discord-upload-too-large = ファイルは { $size } MiB ありますが、ここでは { $max } MiB までしか送れません。アップロード上限の大きいサーバーで試すか、ボットの運営者に相談してください。
discord-late-answer = { $user } コマンドが終了しましたが、Discord の応答期限を過ぎていました。結果は実行したご本人だけが開けます。
discord-late-show = 結果を見る
discord-late-not-yours = この結果を開けるのは、コマンドを実行した本人だけです。必要ならご自身でコマンドを実行してください。
discord-late-expired = この結果はもう残っていません。コマンドによる変更はそのまま有効です。結果が必要なら、もう一度実行してください。
discord-open-form = フォームを開く
discord-form-expired = このフォームは期限切れです。もう一度コマンドを実行してください。
discord-form-use-file = 現在のテキストは { $count } 文字あり、Discord のフォームに収まらないため、ファイルでお渡しします。内容は変更していません。ファイルを編集し、`file` オプションに指定してもう一度コマンドを実行してください。
discord-form-use-option = 現在のテキストは { $count } 文字あり、Discord のフォームに収まらないため、ファイルでお渡しします。内容は変更していません。置き換えるには、新しいテキストを `{ $option }` オプションに指定してもう一度コマンドを実行してください。

## Calls that fail

discord-unreachable = Discord から応答がありません（{ $reason }）。ネットワーク接続、TABANE_DISCORD_API（設定している場合）、https://discordstatus.com を確認してから、もう一度お試しください。
discord-refused = Discord にリクエストを拒否されました：{ $reason }。繰り返す場合は `tabane doctor` を実行してください。
discord-rate-limited = Discord がボットの操作回数を制限しています。数分おいてからもう一度お試しください。
discord-text-blocked = 返信がサーバーの AutoMod または Discord のリンクフィルターにブロックされました。`/tool retry` を試すか、「サーバー設定 > AutoMod」でボットのロールを対象外にしてください。
discord-thread-closed = このスレッドはクローズまたはロックされています。再開してからもう一度お試しください。
discord-foreign-file = そのファイルは Discord 上のものではありません。Discord にアップロードしてからもう一度お試しください。
discord-file-unavailable = Discord からファイルを取得できませんでした（HTTP { $status }）。リンクの期限が切れた可能性があります。もう一度アップロードしてください。
discord-file-too-large = ファイルが上限の { $max } バイトを超えています。もっと小さいファイルをアップロードしてください。
discord-webhook-gone = このメッセージを送ったウェブフックが削除されているため、ボットからは変更できません。「メッセージの管理」権限のある人が手動で削除できます。
