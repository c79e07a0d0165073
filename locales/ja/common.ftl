fault = 内部でエラーが起きました。原因はボットのログに ID { $id } で記録されています。
message-gone = そのメッセージまたはチャンネルは、もう存在しません。
message-too-long = メッセージが { $length } 文字あり、上限の { $limit } 文字を超えています。分けて送るか、`/memory document add` で資料として追加してください。
tokens = { $count } トークン
persona-gone = そのペルソナはもう存在しません。`/persona list` で一覧を確認できます。

database-away = データベースが応答しないため、何も変更されていません。少し待ってからやり直してください。続く場合は、運用者が `tabane doctor` でデータベースの状態を確認してください。
database-full = データベースに書き込めませんでした。ディスクがいっぱいのようです。何も変更されていません。運用者は空き容量を増やしてください。
database-login = PostgreSQL がユーザー名、パスワード、またはデータベース名を受け付けませんでした。`TABANE_DATABASE_URL` を確認してください。
database-unwritable = データベースに書き込む権限がありません。tabane を動かすアカウントに権限を与えるか、`TABANE_DATA_DIR` に書き込めるフォルダーを指定してください。
database-damaged = データベースのファイルが壊れているか、tabane のものではありません。データディレクトリの外に移してから、`tabane restore FILE` でバックアップを戻してください。
database-url = `TABANE_DATABASE_URL` の形式が正しくありません。`postgres://user:password@host/database` の形で書くか、設定を消して SQLite を使ってください。
database-folder = データベース { $path } を作成できませんでした（{ $cause }）。`TABANE_DATA_DIR` に書き込めるフォルダーを指定してください。
database-newer = このデータベースは新しいバージョンの tabane で作られたため、開かずにそのままにしました。tabane を更新してください。
