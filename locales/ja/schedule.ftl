when-missing = 日時が指定されていません。`20分後`、`明日9時`、`3月9日 21:00` のように入力してください。
when-unknown = 「{ $text }」の部分を日時として読めませんでした。`20分後`、`明日9時`、`3月9日 21:00`、`毎朝7時` のように入力してください。
when-zone = 「{ $text }」の部分を日時やタイムゾーンとして読めませんでした。`明日9時 日本時間` のように入力するか、タイムゾーンは書かずに `/personal timezone` で設定してください。
when-vague = 幅のある指定はできません。`3日後` のように、数を一つに決めてください。
when-too-long = 日時の指定が長すぎます。`明日9時` のように、{ $limit } 文字以内で入力してください。
when-conflict = 日付、時刻、繰り返しの指定が食い違っています。`金曜9時`、`毎週月曜21時` のように、それぞれ一つまでにしてください。
when-no-such-date = その日付は存在しません。月と日を確認してください。
when-no-such-time = その時刻は存在しません。`午前9時半`、`21:30` のように入力してください。
when-past = その日時はもう過ぎています。これから先の日時を指定してください。
when-too-far = { $years } 年より先の日時は指定できません。もっと近い日時にしてください。
when-no-day = どの日にしますか？`来週月曜9時` のように、日付か曜日も入力してください。
when-no-day-of-month = 何日にしますか？`来月15日9時` のように、日付も入力してください。
when-no-day-of-year = 何月何日にしますか？`来年3月9日9時` のように、日付も入力してください。
when-no-unit = 今から何分後、という意味ですか？候補から選ぶか、`20分後`、`20時` のように単位も入力してください。
when-no-hour = 何時にしますか？`9時`、`21:00` のように、時刻も入力してください。
when-which-half = 午前と午後のどちらですか？どちらかを選ぶか、`午後3時` のように入力してください。
when-which-day = 当てはまる日が二つあります。どちらかを選ぶか、`3月4日` のように入力してください。
when-which-weekday = どの曜日にしますか？一つ選んでください。毎週繰り返す場合は `毎週月水金 9時` のように入力してください。
when-skipped = その日は夏時間で時計が進むため、その時刻は存在しません。前後の時刻から選んでください。
when-twice = その日は夏時間が終わって時計が戻るため、その時刻が二回あります。一回目か二回目かを選んでください。

repeat-unknown = 「{ $text }」は繰り返しの指定として読めません。`毎日`、`平日`、`月水金`、`3日ごと`、`毎月` のように入力してください。繰り返さない場合は `なし` です。
repeat-too-often = 繰り返しの間隔が短すぎます。{ $minutes } 分以上にしてください。
repeat-too-rare = 繰り返しの間隔が長すぎます。{ $years } 年以内にしてください。

repeat-minutes = { $count }分ごと
repeat-hours = { $count ->
    [1] 毎時
   *[other] { $count }時間ごと
}
repeat-days = { $count ->
    [1] 毎日
   *[other] { $count }日ごと
}
repeat-weekdays = 平日
repeat-weekends = 毎週末
repeat-weeks = { $count ->
    [1] 毎週{ $days }
    [2] 隔週{ $days }
   *[other] { $count }週間ごとの{ $days }
}
repeat-months = { $count ->
    [1] 毎月{ $day }
   *[other] { $count }か月ごとの{ $day }
}
repeat-years = { $count ->
    [1] 毎年{ $date }
   *[other] { $count }年ごとの{ $date }
}
repeat-list = { $first }・{ $rest }
repeat-pair = { $first }・{ $rest }
repeat-weekday = { $day ->
    [1] 月曜
    [2] 火曜
    [3] 水曜
    [4] 木曜
    [5] 金曜
    [6] 土曜
   *[7] 日曜
}
repeat-day = { $day ->
    [31] 末日
   *[other] { $day }日
}
repeat-date = { $month }月{ $day }日
