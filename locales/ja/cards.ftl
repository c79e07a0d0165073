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

lore-pattern-invalid = パターン `{ $pattern }` は正しくないか、未対応の先読み・後読み・後方参照を使っています。書き直すか、通常のキーを使ってください。
lore-pattern-too-large = パターン `{ $pattern }` が大きすぎます。短くするか、繰り返しの回数を減らしてください。
lore-patterns-full = パターンが多すぎるため `{ $pattern }` を追加できません。できるだけ通常のキーを使ってください。
