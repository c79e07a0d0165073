## Reminders and timed posts

command-reminder = ペルソナにリマインドしてもらう
command-reminder-add = リマインダーを設定する（このチャンネルに届きます）
    .text = 知らせてほしい内容
    .when = 例: 20分後、明日9時、金曜18:00
    .repeat = 例: 毎日、平日、毎週月曜、毎月
command-reminder-list = このサーバーでの自分のリマインダーを一覧する
command-reminder-remove = 自分のリマインダーを削除する
command-server-schedule = 決まった時刻にペルソナが書く投稿
command-server-schedule-add = 朝のまとめなどの定時投稿を追加する
    .prompt = ペルソナに書いてほしい内容
    .when = 例: 朝8時、金曜18:00
    .repeat = 例: 毎日、平日、毎週月曜、毎月
command-server-schedule-list = 定時投稿を一覧する
command-server-schedule-remove = 定時投稿を削除する
command-personal-timezone = 自分のタイムゾーンを設定・確認する（全サーバーと DM で共通）
    .zone = 例: 東京、new york、UTC+9。「なし」でサーバーの設定に戻します
command-capabilities-manage-reminders = リマインダーを使える

due-once = { $time }
due-in = { $time }（{ $left }）
due-repeating = { $time }（以降は{ $repeat }）
place-dm = この DM
place-channel = #{ $channel }
reminder-set = ⏰ リマインダー { $id } を設定しました: { $when }。{ $persona }がお知らせします（{ $place }）: { $text }
schedule-set = 定時投稿 { $id } を設定しました: { $when }。{ $persona }が投稿します（{ $place }）: { $text }
reminder-zone-assumed = 時刻は { $zone } として読みました。お住まいの地域と違う場合は、`/personal timezone` を設定し、この予定を削除してから設定し直してください。
reminder-line = [{ $id }] { $when }、{ $place }: { $text }
reminders-heading = ここでのあなたのリマインダー:
reminders-empty = ここにはリマインダーがありません。ペルソナに頼むか、`/reminder add` で設定できます。
reminder-unknown = その ID のリマインダーはありません。`/reminder list` で確認できます。
reminder-removed = 削除しました: { $line }
reminders-full = リマインダーが上限の { $limit } 件に達しています。`/reminder remove` でどれかを削除してください。
schedules-heading = 定時投稿:
schedules-empty = 定時投稿はありません。`/server schedule add` で追加できます。
schedule-unknown = その ID の定時投稿はありません。`/server schedule list` で確認できます。
schedules-full = 定時投稿が上限の { $limit } 件に達しています。`/server schedule remove` でどれかを削除してください。
cannot-post-there = ボットは #{ $channel } に投稿できません。フォーラム以外のチャンネルを選び、「チャンネルを見る」と「メッセージを送信」を許可してください。
button-time = { $time }
turn-reminder-set = ⏰ { $name }さんのリマインダー { $id } を設定しました: { $when }「{ $text }」
turn-reminder-cancelled = ⏰ リマインダー { $id } を取り消しました: { $text }
turn-notice-with-remark =
    { $notice }
    { $remark }
late = 遅れて届いています。予定は { $time } でした。
late-with-repeats = 遅れて届いています。予定は { $time } でした。その後の繰り返し分も、この 1 回にまとめています。
forget-reminder = - リマインダー { $id }:「{ $quote }」
own-zone-is = あなたのタイムゾーンは { $zone } です。現在 { $time } です。
own-zone-unset = 自分のタイムゾーンは未設定のため、時刻はこのサーバーの { $zone } として読みます。現在 { $time } です。
own-zone-reminders-stay = 設定済みのリマインダーの時刻は変わりません。`/reminder list` で確認できます。

## In the prompt

heading-reminders = ## リマインダー
prompt-reminders = { $name }の予約分（時間になれば自動で届きます）:
prompt-own-time = { $name }のいる場所では、現在 { $time }（{ $zone }）です。
prompt-reminders-by-command = あなた自身はリマインダーを設定できないので、約束しないでください。/reminder add コマンドで設定できます。
prompt-zone-unknown = { $name }のタイムゾーンは不明で、ここの時計は UTC です。時刻を指定して設定するときは、UTC であることと、/personal timezone で変えられることを伝えてください。
prompt-reminders-off = ここではリマインダーがオフなので、約束しないでください。
prompt-cause-reminder = リマインダーの時間です。{ $name }が { $time } に頼んだ内容:「{ $text }」。{ $persona }として、その内容と同じ言語で、1〜2 文で{ $name }に知らせてください。
prompt-cause-schedule = 定時投稿の時間です。誰かに話しかけられたわけではないので、{ $persona }としてチャンネル全体に向けて書いてください。出来事を作らず、書く材料がなければ { $mark } とだけ書いてください。指示: { $text }
prompt-cause-late = { $cue } 予定は { $time } だったので、遅れたことにも一言触れてください。
