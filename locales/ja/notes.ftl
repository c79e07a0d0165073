## 記録係が読む文

notes-story-so-far = ## これまでのあらすじ
notes-earlier = ## 既存のノート（先頭は id）
notes-messages = ## メッセージ
notes-closing = ## メッセージはここまでです。JSON を書いてください。
notes-condense = { $characters }文字以内（英語などでは{ $words }語以内）で JSON を書いてください。
notes-digest = 以上です。{ $name } に、いない間の出来事を伝えてください。

## ノートを取らない理由

notes-unusable = ノート用のモデルから、{ $tries }回試しても使える答えが得られなかったため、その部分のノートはありません。`/memory notes update` でやり直せます。失敗が続く場合は、ボットの運用者が `TABANE_NOTES_MODEL` で別のモデルを指定できます。
notes-no-room = ノート用のモデルのコンテキストが小さすぎて、ノートを取れません。ボットの運用者がコンテキストを広げるか、`TABANE_NOTES_MODEL` で別のモデルを指定してください。
notes-off = ノートはオフになっています。`/capabilities manage notes` でオンにできます。
notes-starter = スターターモデルは小さすぎて、ノートを取れません。ボットの運用者が別のモデルを設定すると始まります。
notes-not-stored = このチャンネルのメッセージは保存されていないため、ノートを取れません。ここでペルソナに話しかけるか `/memory history import` を実行し、`/server retention` も確認してください。
import-notes-next = 想起にはすぐ使えます。ノートとあらすじも作るには、`/memory notes update` を実行してください。

## `/memory notes update`

button-take-notes = ノートを取る
notes-update-price = このチャンネルでノートを取るメッセージは { $count } 件です。費用はおよそ { $cost } で、長く推論するモデルではこれより増えます。利用額の上限に数えられます。
notes-update-progress = ノートを取っています: { $count } 件中 { $done } 件…
notes-update-done = { $count ->
        [0] このチャンネルのノートは最新です。
       *[other] { $count } 件のメッセージからノートを取りました。結果は `/memory story view` と `/memory notes list` で見られます。
    }
notes-update-stopped = { $left } 件を残して中断しました。ここまでの分は保存されています。{ $cause }
