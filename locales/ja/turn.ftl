server-unknown = そのサーバーの情報はまだありません。先にそのサーバーでボットに話しかけてください。
server-not-connected = この操作には Discord への接続が必要ですが、いまは接続していません。Discord 上か、`tabane run --web` でやり直してください。
no-history-here = ここには読み込める過去ログがありません。発言はすべて保存済みです。
shutting-down = ボットは終了処理中です。起動してからやり直してください。
not-admitted = このボットは、このサーバーまたはあなたには公開されていません。運用者が `tabane.toml` で許可できます。
channel-is-off = このチャンネルではボットがオフになっています。管理者が `/server channel mode:normal` でオンにできます。

turn-starter = いまはお試し用のモデルが答えています。小さなモデルで、英語しか話せず、ツールも使えません。`tabane setup` で本格的なモデルにつなげられます。
turn-cut-off = 返事が長さの上限に達しました。`/persona speak` で続きを話させられます。
turn-cramped = このモデルのコンテキストには、直近の数件のメッセージも入りきりません。いちばん大きいのは `{ $block }`（{ $tokens } トークン）です。`/tool estimate cost` で内訳を見て短くするか、`/config model` で大きいモデルを選んでください。
turn-remembered = 📝 覚えました [{ $id }]: { $text }
turn-remembered-about = 📝 { $name }さんについて覚えました [{ $id }]: { $text }
turn-memory-updated = 📝 記憶 [{ $id }] を直しました: { $text }
turn-memory-forgotten = 📝 記憶 [{ $id }] を忘れました。
turn-blocked = { $persona }は { $minutes } 分間、{ $name }さんに返事をしません。管理者は `/server user-blacklist remove` で解除できます。
turn-unblocked = { $persona }は、また{ $name }さんに返事をします。

cap-reached-operator = このボットの月の予算（{ $cap }）を使い切ったため、来月まで返事ができません。予算を増やせるのは運用者だけです（`tabane setup`）。
cap-reached-server = このサーバーの月の上限（{ $cap }）に達したため、来月まで返事ができません。管理者は `/server spending` で上限を変えられます。
cap-reached-member = このサーバーでの 1 人あたりの 1 日の上限（{ $cap }）に達しました。UTC 0 時（日本時間 9 時）に戻ります。管理者は `/server spending` で変えられます。
cap-reached-person = このボットの予算のうち、1 人が 1 日に使える分（{ $cap }）を使い切りました。UTC 0 時（日本時間 9 時）に戻ります。増やせるのは運用者だけです（`tabane.toml`）。
cap-notes-share-operator = ノートに使えるのは、このボットの月の予算（{ $cap }）の 4 分の 1 までです。これを超えそうなため、来月までノートの作成を休みます。運用者は `tabane setup` で予算を増やすか、`TABANE_NOTES_MODEL` で安いモデルを選べます。
cap-notes-share-server = ノートに使えるのは、このサーバーの月の上限（{ $cap }）の 4 分の 1 までです。これを超えそうなため、来月までノートの作成を休みます。管理者は `/server spending` で上限を変えられます。
cap-notes-headroom-operator = このボットの月の予算（{ $cap }）の最後の 1 割を返事のために残すので、来月までノートの作成を休みます。予算を増やせるのは運用者だけです（`tabane setup`）。
cap-notes-headroom-server = このサーバーの月の上限（{ $cap }）の最後の 1 割を返事のために残すので、来月までノートの作成を休みます。管理者は `/server spending` で上限を変えられます。
cap-near-operator = このボットの月の予算（{ $cap }）の 80% を使いました。
cap-near-server = このサーバーの月の上限（{ $cap }）の 80% を使いました。内訳は `/server spending` で見られます。
cap-near-daily = あなたの 1 日の上限（{ $cap }）の 80% を使いました。
