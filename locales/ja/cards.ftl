## Templates

template-malformed = { $line }行目{ $column }文字目の条件式に誤りがあります。{ $problem }
template-bad-condition = `{"{{if tool:NAME}}"}`、`{"{{if tool_family:url_fetch}}"}`、`{"{{if capability:NAME}}"}` のいずれかの形で書いてください。`{"{{else}}"}` に条件は付けられません。
template-too-deep = 入れ子は{ $limit }段までです。手前の条件式を閉じてください。
template-second-else = `{"{{else}}"}` は1つの条件式に1つだけです。こちらを削除してください。
template-unopened = この { $tag } に対応する `{"{{if …}}"}` がありません。追加するか、このタグを削除してください。
template-unclosed = 閉じられていません。終わりの位置に `{"{{/if}}"}` を追加してください。
template-any-time = 現在の時刻
template-any-day = 今日
template-any-while = しばらく
template-time-format = %-H:%M
template-date-format = %Y年%-m月%-d日
template-weekday = { $day ->
    [Monday] 月曜日
    [Tuesday] 火曜日
    [Wednesday] 水曜日
    [Thursday] 木曜日
    [Friday] 金曜日
    [Saturday] 土曜日
   *[Sunday] 日曜日
}
template-idle-moment = 数秒
template-idle-minutes = { $count }分
template-idle-hours = { $count }時間
template-idle-days = { $count }日

## Lore

lore-too-many-entries = ロアエントリーはサーバーごとに{ $limit }件までです。ファイルから減らすか、`/persona lore remove` で削除してください。
lore-too-many-keys = ロアのキーはサーバーごとに{ $limit }個、合計{ $megabytes } MBまでです。キーかエントリーを減らしてください。
lore-too-much-text = ロアの本文はサーバーごとに合計{ $megabytes } MBまでです。`/persona lore remove` で減らしてください。
lore-pattern-invalid = パターン `{ $pattern }` は正しくないか、未対応の先読み・後読み・後方参照を使っています。書き直すか、通常のキーを使ってください。
lore-pattern-too-large = パターン `{ $pattern }` が大きすぎます。短くするか、繰り返しの回数を減らしてください。
lore-patterns-full = パターンが多すぎるため `{ $pattern }` を追加できません。できるだけ通常のキーを使ってください。

## Files that cannot be imported

card-unknown = このファイルはキャラクターカード、ロアブック、TomoriBotのエクスポートのいずれでもありません。元のアプリから書き出したPNG、JSON、CHARXを添付してください。
card-empty = ファイルが空です。もう一度書き出すか、ダウンロードし直してください。
card-only-a-picture = この画像にはキャラクターカードが入っていません。スクリーンショットやプレビュー、変換した画像ではカードの情報が失われます。元のPNGをダウンロードするか、JSON版を使ってください。
card-zip-without-card = このzipの直下に `card.json` がないため、CHARXカードとして読めません。カードをまとめたzipなら、展開して1枚ずつインポートしてください。
card-cut-short = ファイルが途中で切れています。ダウンロードか書き出しをやり直してください。
card-damaged = ファイルが壊れています。ダウンロードか書き出しをやり直してください。
card-bad-json = JSONの{ $line }行目{ $column }文字目に誤りがあります。その箇所を直すか、書き出し直してください。
card-too-large = ファイルが{ $megabytes } MBを超えています。画像を減らして書き出してください。
card-text-too-large = ファイル内のテキストが{ $megabytes } MBを超えています。CHARXで書き出すか、ロアブックを分割してください。
card-inflates = zip内に、展開すると{ $megabytes } MBを超えるファイルがあります。配布元からカードを入手し直してください。
card-too-deep = JSONの入れ子が{ $limit }段を超えています。該当する拡張データを除いて書き出してください。
card-too-many-values = JSONの値が{ $limit }個を超えています。ロアブックを複数のファイルに分けてください。
card-too-many-parts = ファイル内の項目が{ $limit }個を超えています。アセットを減らして書き出してください。

## What an import left out

card-some-of = { $more ->
    [0] { $names }
   *[other] { $names } ほか{ $more }件
}
card-avatar-unreadable = アバター：{ $cause } `/persona edit` で設定できます。
card-assets-linked = リンクのみの画像（リンク先は取得しません）：{ $names }。`/persona edit` か `/persona sprites add` で追加できます。
card-assets-unused = アバターでも表情でもないアセット：{ $names }
card-assets-unreadable = 見つからない、読めない、または大きすぎる画像：{ $names }
card-assets-surplus = 名前が重複しているか、上限（{ $limit }枚）を超えた表情：{ $names }
card-notes-joined = キャラクターノートの深さ。履歴後の指示と1つのコンテキストノートにまとめ、最新メッセージの後に置きます。
card-outside-book = ロアブック「{ $name }」（カードには名前しかありません）。そのファイルを `/persona import` で取り込んでください。
card-only-kept = エクスポート用に保存し、プロンプトには入れないもの：{ $names }
card-prompt-too-long = プロンプト（{ $limit }文字を超えています）
card-note-too-long = ノート（{ $limit }文字を超えています）
card-over-limit = { $part }のうち{ $count }件（上限は{ $limit }件、1件{ $chars }文字まで）
card-part-attributes = 属性
card-part-samples = 会話例
card-part-greetings = あいさつ
card-part-triggers = トリガーワード
card-lore-blank = 本文のないロアエントリー：{ $count }件
card-lore-too-long = { $limit }文字を超えるロアエントリー：{ $names }
card-lore-ignored = ここでは効果のないロア設定：{ $names }。該当するエントリーも、ほかと同じようにloreブロックに入ります。
tomori-unused = 対応する項目がないか、値が範囲外の設定：{ $names }
