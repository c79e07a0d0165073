## A server's own key

command-server-provider = このサーバーの返事の料金を、自前の API キーで払う
command-server-provider-set = キー、モデル、月の上限をフォームで入力する
    .provider = キーの発行元
command-server-provider-remove = このサーバーのキーを削除する

own-key-field = API キー
own-key-field-kept = API キー（空欄なら保存済みのまま）
own-key-field-model = モデル
own-key-field-cap = 月の上限（米ドル）
own-key-saved = ここでの返事とノートには、このサーバーのキーを使います（{ $provider }、{ $model }）。キーは今後表示されませんが、ボットの運用者は読み取れるため、発行元でも利用上限を設定してください。
own-key-cap = 月初からの合計が { $cap } に達すると止まります。`/server spending` で変えられます。
own-key-no-cap = 上限はありません。`/server spending` で設定できます。
own-key-bad-cap = 保存しませんでした。上限は 20 のように米ドルで、または 2M tokens のように入力してください。
own-key-not-saved = 保存しませんでした。{ $cause }キーは <{ $url }> で作れます。
own-key-refused = このサーバーのキーが発行元に拒否されました。管理者は `/server provider set` で別のキーを設定できます。
own-key-rejected = 発行元がリクエストを拒否しました（{ $words }）。管理者は `/server provider set` で別のモデルを選べます。
own-key-no-credit = このサーバーのキーの残高がありません。管理者は発行元で追加するか、`/server provider remove` で削除できます。
own-key-bad-model = このサーバーのキーでは、そのモデルを使えません。管理者は `/server provider set` で別のモデルを選べます。
own-key-model-misspelt = そのモデルは見つかりません。`{ $near }` のことでしょうか。管理者は `/server provider set` で変えられます。
own-key-required = このボットは、料金を払うキーが設定された場所でだけ返事をします。管理者（DM ではあなた）が `/server provider set` で設定できます。
own-key-unreadable = ボットの秘密鍵が変わったため、このサーバーのキーを読めません。管理者は `/server provider set` で設定し直せます。
own-key-no-secret = ボットが秘密鍵を保管できないため、キーを保存しませんでした。運用者は、データフォルダーを書き込み可能にするか、TABANE_SECRET を設定してください。
own-key-not-here = サーバーのキーは、その管理者が Discord で設定・削除します。ターミナルとプレイグラウンドでは、常に運用者のモデルを使います。
own-key-absent = このサーバーに自前のキーはありません。`/server provider set` で設定できます。
own-key-removed = キーを削除しました。発行元でも無効にできます。月の上限はそのままです。
own-key-operator-pays = 返事には、また運用者のモデルと予算を使います。
spending-own-key = 返事とノートはこのサーバーのキー（{ $provider }）で払っており、🔑 が付きます。検索、画像、音声、埋め込みは運用者の予算のままです。
own-key-short-secret = TABANE_SECRET が短すぎます。ランダムな { $length } 文字以上にするか、設定を外してください。
