## `/memory notes`

noted-heading = ここで参照できるノート（新しい順）:
noted-heading-own = ここで参照できる、あなたについてのノートと、あなたの発言から取ったノート（新しい順）:
noted-none-yet = ここで参照できるノートはまだありません。ノートは会話が進むと自動で取られます。今すぐ取るには `/memory notes update` を実行してください。
noted-none = ここで参照できるノートに、当てはまるものはありません。言葉を減らすか、`about` と `search` を外してください。
noted-none-own = あなたについてのノートや、あなたの発言から取ったノートは、ここでは見つかりませんでした。非公開チャンネルのノートは、そのチャンネルで確認できます。ほかの人のノートを見られるのは管理者だけです。
noted-more = ノートが多いため、一部だけを表示しています。`search` や `about` で絞り込んでください。
noted-kind =
    .fact = 事実
    .lasting = 長く変わらないこと
    .open = 約束・予定
noted-said-by = { $name }の発言
noted-hearsay = { $name }からの伝聞
noted-closed = [{ $id }] に置き換え済み
noted-unknown = ID { $id } のノートは、ここからは扱えないか、存在しません。`/memory notes list` で確認してください。
noted-not-about-you = ノート { $id } はあなたの発言から取ったものですが、あなたについての内容ではないため変更できません。元の発言を削除するか、`/personal forget` で忘れさせると消えます。
noted-changed = ノート { $id } がたった今変更または削除されたため、何もしませんでした。`/memory notes list` で確認して、やり直してください。
noted-wordless = ノートには言葉が必要です。消す場合は `/memory notes remove` を使ってください。
noted-may-not-teach = ノート { $id } はほかの人についての内容です。このサーバーでは、メンバーがほかの人のことをペルソナに教えることはできません。`/memory notes remove` で消すか、管理者に修正を頼んでください。
noted-unchanged = ノート { $id } は同じ内容なので、そのままにしました。
noted-edited = ノート { $id } を書き直しました。内容: { $text }
noted-removed = ノート { $id } を消しました。同じ発言から取り直されることはありません。内容: { $text }
noted-reopened = このノートに置き換えられていたノート { $id } が、再び有効になります。内容: { $text }
noted-still-told = あらすじの章 { $id } に、元の内容が残っているかもしれません。#{ $channel } で `/memory story edit chapter:{ $id }` を実行すると、確認して直せます。元の発言そのものは、引き続き想起されます。
noted-still-told-member = #{ $channel } のあらすじの章 { $id } に、元の内容が残っているかもしれません。元の発言そのものも、引き続き想起されます。あなたの発言に基づくものは `/personal forget` で消せます。管理者なら、そのチャンネルで `/memory story edit chapter:{ $id }` を使って直せます。
notes-followed-off = これに合わせて `notes`（ノートとあらすじ）もオフになりました。こちらだけ使い続けるには、`/capabilities manage notes enabled:true` を実行してください。
notes-followed-on = これに合わせて `notes`（ノートとあらすじ）もオンになりました。不要なら `/capabilities manage notes enabled:false` でオフにできます。
forget-note = - ノート { $id }:「{ $quote }」
forget-chapter = - あらすじの章 { $id }（全体）:「{ $quote }」
export-notes = あなたの発言から取ったノート { $count } 件も含まれています。
export-notes-shared = ほかの人の発言にも基づくノート { $count } 件は含まれていません。参照できるチャンネルで `/memory notes list` を実行すると見られます。
check-notes-failing = { $count } 個のチャンネルで、ノートの作成が失敗または一時停止しています。直近の原因: { $cause } 原因を直したあと、そのチャンネルで `/memory notes update` を実行すると、すぐにやり直せます。

## `/memory story` と `/config story`

story-heading = このチャンネルのあらすじ（章ごと）:
story-threads = まだ決着していないこと:
story-none = このチャンネルのあらすじには、まだ章がありません。{ $next }
story-comes = 章は、ペルソナとの会話が進むと自動で書かれます。管理者は `/memory notes update` で今すぐ作れます。
story-waiting = 書き直し待ちの章が { $count } 件あります。発言の編集や削除のあとの書き直しは、ペルソナがここで話している間に、1 日 1 回まで行われます。管理者は `/memory notes update` で今すぐ実行できます。
story-paused = ノートは一時停止中です。{ $cause }
story-edit-long = この章だけであらすじの枠（{ $tokens } トークン）の半分を超えるため、この章も含めて、章がまとめられたり省かれたりします。枠は `/config story` で広げられます。
story-no-room = あらすじの枠が 0 トークンのため、ペルソナはあらすじを読みません。管理者が `/config story` で枠を割り当てられます。
story-unknown = このチャンネルのあらすじに、章 { $id } はありません。`/memory story view` で確認してください。
story-changed = 章 { $id } がたった今変更または削除されたため、保存しませんでした。`/memory story view` で確認して、やり直してください。
story-edited = 章 { $id } を保存しました。この章の元になった発言が削除・編集されたり、忘れさせられたりすると、今回の編集は消えます。必ず残したい事実には `/memory server add` を使ってください。
story-edited-condensed = この章は複数の章をまとめたものです。まとめる前の章は元の文のまま残り、不在中の出来事を伝えるときに使われます。
story-tokens-set = { $tokens ->
        [0] あらすじをプロンプトに入れないようにしました。ノートは引き続き取ります。
       *[other] 各チャンネルのあらすじに、プロンプトのうち最大 { $tokens } トークンを使います。収まらない分は短くまとめます。
    }

## `/tool catch-up`

catch-up-told = { $time } 以降の、このチャンネルの出来事:
    { $text }
catch-up-nothing = { $time } 以降、このチャンネルで見逃した発言はありません。もっと前から知りたいときは、`since` に `昨日` などを指定してください。
catch-up-unreadable = 「{ $typed }」を日時として読み取れませんでした。`3時間前`、`今日`、`昨日`、`先週`、`3月4日` のように指定してください。`since` を省くと、あなたの最後の発言からになります。
catch-up-future = 「{ $typed }」は未来の日時です。`3時間前`、`今日`、`昨日`、`先週`、`3月4日` のように、過去の日時を指定してください。

## スナップショットと why でのノートと章

snapshot-bases = ノートと章の元になった発言（モデルには送られません。多い場合は最初と最後のみ）
snapshot-basis-note = { $block } のノート { $id }（発言 { $count } 件）: { $text }
snapshot-basis-chapter = { $block } の章 { $id }（発言 { $count } 件）: { $text }
why-taken-note = ノート { $id }、{ $day }、#{ $channel }:「{ $text }」
why-chapter = 章 { $id }、{ $day }、#{ $channel }:「{ $text }」
why-unheard-note = ノート
why-unheard-chapter = あらすじの章
why-source = 元の発言: { $name }、{ $time }、#{ $channel }:「{ $quote }」
why-source-count = 元になった発言は全部で { $count } 件です。
why-source-shown = ❌ 元の発言が直近のメッセージに含まれていて、ペルソナはそちらを読むため、省かれています。
why-source-expired = ❌ 元の発言が、保存期間（`/server retention`）を過ぎています。
why-note-replaced = ❌ 新しいノート { $id }「{ $text }」に置き換えられました。誤りなら、そちらを `/memory notes remove` で消すと前のノートに戻ります。
why-hearsay-untaught = ❌ 伝聞です。メンバーが教えることを許可していない間（`/server member-permissions`）は使われません。
why-held-back = ❌ 保留中です。`cached` レイアウトではキャッシュを保つため、元の発言が直近のメッセージから外れるまであらすじを更新しません。`/config prompt-layout layout:classic` ならすぐに入ります。
why-noted-over-share = ❌ `{ $block }` の枠を、ほかの項目で使い切りました。`/{ $command }` で枠を広げられます。
why-lasting-over-share = ❌ `{ $block }` のノートの枠を、より新しいものや関連の深いもので使い切りました。`/memory notes remove` でほかのノートを減らせます。
why-note-recalled-only = ❌ このノートは想起でのみ使われます。{ $recall }
why-note-hearsay = ❌ 伝聞なので本人の情報としては載らず、想起でのみ使われます。{ $recall }
why-note-impersonal = ❌ `personalization` がオフ（`/capabilities manage personalization`）のため、想起でのみ使われます。{ $recall }
why-note-absent = ❌ 直近のメッセージで発言も言及もされていない人のノートなので、想起でのみ使われます。{ $recall }
why-note-older = ❌ 本人の情報として載るのは新しいノートだけで、これは想起でのみ使われます。{ $recall }
why-thread-no-room = ❌ あらすじの枠が 0 トークン（`/config story`）のため、想起でのみ使われます。{ $recall }
why-thread-older = ❌ あらすじに載る約束や予定は新しい { $count } 件までで、これは想起でのみ使われます。{ $recall }
why-note-ranked-low = 最新のメッセージとの関連では順位が足りませんでした。`/config recall` で枠を広げられます。
why-note-recall-off = その想起がオフになっています。`/capabilities manage recall` でオンにし、`/config recall` でトークンを割り当ててください。
why-condensed = ❌ 章 { $id } にまとめられ、そちらが代わりに使われます。抜けた内容は `/memory story edit chapter:{ $id }` で書き足せます。`/config story` で枠も広げられます。
why-chapter-older = ❌ 章が多すぎるため、この章は読み込まれていません。`/memory notes update` でまとめられます。
why-chapter-elsewhere = ❌ 別のチャンネルの章です。あらすじは、そのチャンネルの中でだけ使われます。ほかのチャンネルでは、最新の章が短期記憶として入ることがあるだけです。
why-chapter-cut = ❌ `{ $block }` の枠に収まらず、冒頭だけが送られます。そのチャンネルで `/memory story edit` を使い、大事なことを先に書いてください。
why-story-no-room = ❌ あらすじの枠が 0 トークンです。`/config story` で枠を割り当ててください。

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
notes-overtaken = ノートを取っている間に、メッセージの編集や削除が続きました。あとでもう一度試します。
