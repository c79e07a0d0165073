## All commands

command-unknown = `/{ $path }` というコマンドはありません。`/help` で一覧を見られます。
managers-only = この操作には「サーバー管理」の権限が必要です。何も変更していません。管理者に頼んでください。
members-may-not = このサーバーでは、管理者だけができる操作です。管理者は `/server member-permissions` で許可できます。
ticket-expired = そのボタンやフォームは期限切れか、ほかの人のものです。コマンドをもう一度実行してください。
form-stale =
    フォームを開いている間に内容が変更されたため、何も実行していません。現在の内容:
    { $now }
form-go-ahead = このまま実行する
form-yours = あなたが送った内容:
form-theirs = その間に保存された内容:
gate-closed = このサーバーでは `{ $name }` がオフです。管理者は `/capabilities manage { $name }` でオンにできます。
caller-is-muted = { $persona }はいま、あなたに返事をしません。管理者は `/server user-blacklist remove` で解除できます。
channel-hides-past = このチャンネルには、閲覧はできても「メッセージ履歴を読む」権限のない人がいます。そのため、ペルソナに見えるのは話しかけた本人の発言とそれへの返事だけで、ここでの会話は想起・要約・学習に使いません。閲覧できる全員にこの権限を付けると解除されます。
access-refused = このサーバーでペルソナを呼び出せるのは、一部のロールだけです。管理者が `/server access` で変更できます。
cooldown-wait = あと { $seconds } 秒で、またペルソナを呼び出せます。このサーバーには待ち時間が設定されています（`/server cooldown`）。
option-unknown = このコマンドに `{ $name }` というオプションはありません。{ $count ->
        [0] オプションは不要です。
       *[other] 使えるのは { $known } です。
    }
option-missing = `{ $name }` を入力してください。
option-bad = `{ $name }` に問題があるため、何も変更していません。{ $problem }
option-too-long = { $length } 文字あり、上限の { $limit } 文字を超えています。短くしてください。
option-file-too-large = ファイルが上限の { $megabytes } MiB を超えています。小さいファイルを使ってください。
option-not-a-file = ファイルは、ファイル用のオプションにだけ指定できます。
option-not-a-choice = { $choices } のいずれかを選んでください。
option-not-in-range = { $min } から { $max } までの整数を入力してください。
option-not-a-number = { $min } から { $max } までの数を入力してください。
option-not-a-flag = true か false を入力してください。
option-unknown-person = その名前の人がいないか、複数います。@ユーザー名で指定してください。
option-unknown-role = その名前のロールがないか、複数あります。
option-unknown-channel = このサーバーにそのチャンネルはありません。
id-unreadable = ID として読めません。候補から選ぶか、一覧の [ ] 内の番号を入力してください。
text-and-file = `text` と `file` は、どちらか一方だけ指定してください。
file-empty = そのファイルには文章が入っていません。
file-not-plain-text = プレーンテキストのファイルではないため、何も変更していません。.txt で保存し直すか、文章を貼り付けてください。
persona-unknown = { $name }というペルソナはいません。`/persona list` で確認できます。
persona-misspelt = { $name }というペルソナはいません。{ $near }のことでしょうか？
persona-or-channel = `persona` と `channel` は、どちらか一方だけ指定してください。
all-personas = すべてのペルソナ
whole-server = サーバー全体
switch-on = オン
switch-off = オフ
button-switch-on = オンにする
button-switch-off = オフにする
button-make-main = メインのペルソナにする
button-use-name = この名前のまま使う
button-remove = 削除する
button-undo = 元に戻す
button-forget = これらを消す
button-erase = すべて消す
help-heading = **まずはここから**
help-talk = { $name }と話すには、ボットをメンションするか、返信するか、名前を呼んでください。
help-talk-directly = そのまま入力すれば{ $name }に届きます。名前を呼べば、ほかのペルソナとも話せます。
help-step =
    .persona = 自分のキャラクターを迎える: `/persona import` でカードを読み込むか、`/persona generate` で短い説明から作れます。
    .shape = { $name }の設定と変え方を見る: `/persona view`
    .server-zone = サーバーの時刻を{ $name }に教える: `/server timezone`
    .why = { $name }が覚えている理由・いない理由を調べる: `/tool prompt why`
    .spending = 費用を確認し、上限を決める: `/server spending`
    .reminders = 自分のリマインダーを見る: `/reminder list`
    .remind = リマインドしてもらう: 会話で頼むか、`/reminder add`
    .initiative = ときどき{ $name }から話しかけてもらう: `/server initiative`
    .own-zone = 自分のタイムゾーンを{ $name }に教える: `/personal timezone`
    .check-in = { $name }に「どうだった？」と聞いてもらう: `/personal initiative`
    .catch-up = このチャンネルで見逃した話を聞く: `/tool catch-up`
    .retry = 最後の返事を書き直してもらう: `/tool retry`
    .privacy = 自分の発言を記憶させない: `/personal privacy`
    .export = 自分について保存されているデータを受け取る: `/personal export`
help-guide-heading = **覚えてほしいことの書き分け**
help-guide =
    .prompt = - **プロンプト**: 振る舞い方（「短く答える」など）。毎回送られます。`/{ $path }`
    .attribute = - **属性**: 人物像（「蛾が苦手」など）。毎回送られます。`/{ $path }`
    .lore = - **ロア**: 世界設定（町など）。キーワードが出たときだけ送られます。`/{ $path }`
    .note = - **コンテキストノート**: 今の状況（「今は夜」など）。最新の発言の近くに置かれます。`/{ $path }`
    .server-memory = - **サーバーの記憶**: みんなに関わる事実（「金曜は映画会」など）。`/{ $path }`
    .personal-memory = - **個人の記憶**: あなたについての事実（「ベジタリアン」など）。会話に参加しているときに送られます。`/{ $path }`
help-guide-notes = ペルソナは会話から自動でノートも取ります。自分についてのノートは `/memory notes list` で見られます。
help-more = `/help topic:…` で { $groups } の使えるコマンドを一覧できます。保存される内容は `about` で確認できます。
help-nothing-usable = ここで使えるコマンドはこのグループにありません。「サーバー管理」の権限が必要か、機能がオフになっています。

## /config

system-prompt-set = システムプロンプトを保存しました。`/tool prompt snapshot` で確認できます。
system-prompt-preset = システムプロンプトを `{ $name }` にしました。`/config system-prompt set` で手直しできます。
system-prompt-removed = 標準のシステムプロンプトに戻しました。
fetch-limit-set = モデルに直近 { $limit } 件までのメッセージを見せます。
note-set = { $holder }のメモを深さ { $depth } で保存しました。メモはチャンネル、ペルソナ、サーバーの順に優先されます。
note-absent = { $holder }のメモはありません。ペルソナやチャンネルのメモを消すには、`persona` か `channel` を指定してください。
note-removed = { $holder }のメモを消しました。
reunion-set = { $days ->
        [0] 再会のメモはオフです。
       *[other] { $days } 日以上ぶりに来た人のことを、深さ { $depth } でペルソナに知らせます。
    }
layout-set = レイアウトを `{ $layout }` にしました。`/tool estimate cost` で両方を比べられます。
recall-set = 過去の発言に、プロンプトのうち最大 { $tokens } トークンを使います。
model-unknown = その名前のモデルは用意されていません。{ $names }、または `inherit` から選んでください。モデルは運用者が `tabane.toml` で追加できます。
model-inherited = { $holder }のモデル指定を解除しました。
model-set = { $holder }のモデルを `{ $name }`（{ $id }）にしました。

## /server

channel-prompt-absent = #{ $channel } には専用のプロンプトがありません。
channel-prompt-removed = #{ $channel } のプロンプトを消しました。
channel-prompt-replaces = #{ $channel } とそのスレッドでは、システムプロンプトの代わりにこのプロンプトを使います。
channel-prompt-appends = #{ $channel } とそのスレッドでは、システムプロンプトの後にこのプロンプトを続けます。
zone-unknown = 「{ $zone }」はタイムゾーンとして読めません。`東京` のように近くの大都市の名前を書くか、`Asia/Tokyo`、`JST`、`UTC+9` のように入力してください。
zone-set = タイムゾーンを { $zone } にしました。現在 { $time } です。
channel-mode-set =
    .normal = #{ $channel } を通常のチャンネルにしました。
    .isolated = #{ $channel } を隔離しました。発言も覚えたことも、ほかのチャンネルとは共有されません。
    .off = #{ $channel } とそのスレッドでボットを止めました。読むことも、保存も、返事もしません。保存済みの発言と、そこから学んだ記憶は消しました。`only_here` で追加した記憶と資料は、再開すれば戻ります。
channel-parent-off = 設定は保存しましたが、#{ $parent } がオフのあいだは #{ $channel } もオフのままです。#{ $parent } で `/server channel mode:normal` を実行するとオンになります。
auto-reply-set = { $every ->
        [0] #{ $channel } の自動返信をオフにしました。
        [1] #{ $channel } では、{ $persona }がすべてのメッセージに返事をします。
       *[other] #{ $channel } では、{ $every } 件ごとに{ $persona }が発言します。
    }
retention-set = { $days ->
        [0] メッセージを保存しないようにし、保存済みのものを消しました。直近の会話は見えますが、過去の発言は思い出せません。
       *[other] メッセージを { $days } 日間保存します。それより古いものは消しました。
    }
member-permissions = メンバーの権限 — サーバーの事実を教える: { $teach }、ごほうびとおしおき: { $condition }、リフレッシュ: { $refresh }（`/server member-permissions`）
access-everyone = 誰でもペルソナを呼び出せます。
access-managers = ペルソナを呼び出せるのは管理者だけです。
access-roles = ペルソナを呼び出せるのは、管理者と、次のロールを持つメンバーだけです: { $roles }。
access-except = { $who }ただし、次のロールを持つメンバーは、管理者でなければ呼び出せません: { $roles }。
access-needs-role = `role` を指定してください。全員に開放するには `mode:everyone` を使います。
access-takes-no-role = そのモードはサーバー全体の設定です。`role` を外すか、`allow` か `deny` を使ってください。
cooldown-set = { $seconds ->
        [0] 待ち時間はありません。
       *[other] 各メンバーがペルソナを呼び出せるのは { $seconds } 秒に 1 回です。管理者には適用されません。
    }
language-is = ここでのプロンプトとお知らせは{ $language ->
        [ja] 日本語
       *[en] 英語
    }です。コマンドの応答は、それぞれの人の言語で返します。
mcp-server-unknown = { $count ->
        [0] MCP サーバーは用意されていません。運用者が `tabane.toml` で追加できます。
       *[other] その名前の MCP サーバーはありません。{ $names } から選んでください。
    }
mcp-not-in-open-dms = だれでもボットに DM できる設定のあいだは、DM で MCP サーバーをオンにできません。運用者が `TABANE_ALLOWED_DM_USERS` で相手を指定すると、使えるようになります。
mcp-switched-off = `{ $name }` のツールをオフにしました。
mcp-switched-on = `{ $name }` のツール（{ $tools } 個）をオンにしました。増えるトークン数は `/tool estimate cost` で確認できます。
mcp-switched-on-but-away = `{ $name }` をオンにしましたが、応答がないため、いまはツールを使えません。運用者は `tabane doctor` で確認できます。
blacklist-own-account = それはボット自身です。メンバーを選んでください。
blacklist-full = リストが上限の { $limit } 件に達しています。`/server user-blacklist remove` で空きを作ってください。
blacklist-added = { $kind ->
        [mute] { $name }さんは{ $personas }を呼び出せなくなりました。
       *[block] { $name }さんは{ $personas }を呼び出せなくなり、発言も見えなくなりました。
    }
blacklist-summaries-cleared = この人の発言を含むおそれのある短期記憶の要約（{ $count } 件）を消しました。
blacklist-limit-set = ペルソナが返事の相手をミュート・ブロックできるのは、最長 { $minutes } 分になりました。
blacklist-absent = { $name }さんはミュートもブロックもされていません。`user` を省略すると一覧を見られます。
blacklist-removed = { $name }さんのミュートとブロックを解除しました。
blacklist-heading = ミュート・ブロック中の人:
blacklist-entry = { $name }: { $kind }、{ $personas }{ $minutes ->
        [0] {""}
       *[other] 、残り { $minutes } 分
    }
blacklist-empty = ミュートやブロック中の人はいません。
expressions-instruction = Discord サーバーのカスタム絵文字とスタンプを、名前（あれば画像も）とともに示します。それぞれについて「番号. 名前: 説明」の形で 1 行ずつ書いてください。説明は、何を表し、どんなときに使うかを 20 字以内で。ほかには何も書かないでください。
expressions-nothing-new = { $total ->
        [0] ここには、ボットが使えるカスタム絵文字やスタンプがありません。
       *[other] 絵文字とスタンプ（{ $total } 個）には、すべて説明が付いています。
    }
expressions-progress = 絵文字とスタンプの説明を作成中… { $done } / { $total }
expressions-interrupted = { $done } 個まで説明を付けたところで止まりました。もう一度実行すると続きから進めます。{ $cause }
expressions-from-pictures = 画像をもとに、絵文字とスタンプ { $done } 個に説明を付けました。
expressions-from-names = このモデルは画像を見られないため、名前をもとに、絵文字とスタンプ { $done } 個に説明を付けました。
expressions-missed = { $count } 個はモデルが答えませんでした。もう一度実行してください。
spending-bad-cap = 「{ $typed }」は上限として読めません。`5` や `2.50`（米ドル）、`2M tokens` のように入力してください。`0` で上限なしになります。
spending-none = 今月の利用はまだありません。
spending-month = **今月**（UTC）
spending-by-model = **モデル別**
spending-by-member = **メンバー別**
spending-others = その他
spending-on-notes = うちノートの作成
spending-cost = { $cost }
spending-cost-unknown = 料金不明
spending-cost-at-least = { $cost } 以上
spending-line = - { $name }: { $cost }、{ $calls } 回、{ $tokens } トークン、キャッシュ率 { $cached }%
spending-no-cap = なし
spending-caps = このサーバーの月の上限: { $monthly }。メンバー 1 人の 1 日の上限: { $daily }。
spending-operator = 運用者の予算も適用されます（全サーバーで月 { $budget }、1 人 1 日 { $daily }）。
spending-unpriced = { $model } は料金が不明なため、ドル建ての上限は効きません。`2M tokens` のようにトークン数で指定するか、運用者が `tabane.toml` に料金を書いてください。

## /capabilities

capabilities-heading = 管理者が `/capabilities manage 名前` で切り替える機能:
capability-line = - `{ $name }`: **{ $state }**　{ $what }
capability-data-kept = データは残っていて、オンに戻すとまた使われます。
capabilities-model = モデル: { $model }。ツール: { $tools }、画像: { $vision }。これらはモデルによって決まります（`/config model`）。ツールがないと、記憶の保存、会話でのリマインダー設定、検索、ページの閲覧、リアクション、ブロック、スタンプは使えません。
capabilities-memory = 見える直近のメッセージ: { $window } 件（`/config message-fetch-limit`）。過去の発言: { $recall } トークン（`/config recall`）。あらすじ: { $story } トークン（`/config story`）。保存期間: { $days } 日（`/server retention`）。
capabilities-channel = このチャンネルのモードは `{ $mode }` です（`/server channel`）。
capabilities-mcp = MCP サーバー `{ $name }`: { $state }（`/server mcp`）

## /persona

persona-bad-name = ペルソナの名前は、目に見える文字で { $limit } 文字以内にしてください。
persona-bad-triggers = 呼び出しの言葉は { $limit } 個まで、それぞれ { $length } 文字以内です。カンマで区切ってください。
persona-name-taken = { $name }というペルソナはすでにいます。別の名前にするか、`/persona edit name:{ $name }` でそちらを変更してください。
persona-trigger-taken = 「{ $word }」はすでに{ $name }の呼び出しに使われています。別の `triggers` にするか、`/persona edit name:{ $name }` でそちらを変更してください。
personas-full = ペルソナが上限の { $limit } 人に達しています。`/persona remove` で空きを作ってください。
persona-barred-name = 「{ $name }」は Discord が発言者名として受け付けません（discord、clyde、everyone、here、バッククォート 3 つは使えません）。何も変更していません。別の名前にするか、返事の先頭に名前を付けて Bot が代わりに投稿する形でよければ、このまま使えます。
persona-no-triggers = （呼び出しの言葉なし）
persona-created = { $name }を作りました。呼び出しの言葉: { $triggers }。ボタンか、`/persona prompt set persona:{ $name }` や `/persona attribute add persona:{ $name }` で性格を付けられます。
persona-edited = { $name }を保存しました。呼び出しの言葉: { $triggers }
persona-not-dressed = ボットの名前とアイコンは変更できませんでした。{ $cause }
persona-is-main = { $name }はメインのペルソナです。先に `/persona main` で別のペルソナをメインにしてください。
persona-remove-confirm = { $name }を削除しますか？ 特徴、世界設定、資料、覚えたこともすべて消え、元に戻せません。先に `/persona export name:{ $name }` でカードを保存しておけます。
persona-removed = { $name }を削除しました。
personas-heading = ペルソナと呼び出しの言葉:
persona-entry = **{ $name }**: { $triggers }
persona-entry-main = **{ $name }**（メイン。メンションに答えます）: { $triggers }
persona-now-main = { $name }をメインのペルソナにしました。メンションに答えます。
persona-will-speak = { $name }が話します。
persona-will-continue = { $name }が直前の返事の続きを書きます。
persona-already-speaking = { $name }は、もう話し始めています。
persona-prompt-set = { $name }のプロンプトを保存しました。
persona-prompt-removed = { $name }のプロンプトを消しました。
persona-list-full = { $name }は上限の { $limit } 件に達しています。`/{ $command } persona:{ $name }` で空きを作ってください。
item-unknown = { $name }に ID { $id } のものはありません。すでに削除された可能性があります。候補から選んでください。別のペルソナのものなら `persona` も指定してください。
item-saved = { $name }に ID { $id } で保存しました。
item-removed = { $name }から ID { $id } を消しました。
sprite-unknown = { $name }に「{ $sprite }」という表情はありません。候補から選んでください。
sprite-bad-name = 表情の名前は、`笑顔` のように、かっこを含まないものにしてください。
sprite-name-taken = { $name }には「{ $sprite }」という表情がすでにあります。変更は `/persona sprites edit persona:{ $name }` でできます。
sprite-saved = { $name }の表情「{ $sprite }」を保存しました。
sprite-removed = { $name }の表情「{ $sprite }」を消しました。
stm-summary = { $name }によるこのチャンネルの要約: { $text }
stm-no-summary = { $name }は、このチャンネルの要約をまだ持っていません。
stm-saved = { $name }によるこのチャンネルの要約を保存しました。
stm-cleared = #{ $channel } の短期記憶を消しました。
stm-heading = ここで見られる短期記憶:
stm-entry = #{ $channel }、{ $name }、{ $hours } 時間前: { $text }
stm-empty = ここで見られる短期記憶はありません。

## /memory

memories-full = 記憶が上限の { $limit } 件に達しています。`/{ $command }` で空きを作ってください。
memory-unknown = ID { $id } の記憶は、ここからは扱えないか、存在しません。`/{ $command }` で確認してください。
memory-of-real-server = 記憶 { $id } は実際のサーバーのものです。プロンプト内のその記憶の横にある「編集」「削除」を使うか、実際のチャンネルの画面でこのコマンドを実行してください。
memory-of-another-person = これは{ $name }についての記憶です。発言者を{ $name }に切り替えてから、もう一度お試しください。
memory-borrowed = { $line }（実際のサーバーの記憶）
memory-everywhere-persona = ペルソナはサーバーごとのものなので、`everywhere` と `persona` は同時に指定できません。
memory-known = その内容は、記憶 { $id } として保存済みです。
memory-saved-server = { $personas }の記憶 { $id } として保存しました。このサーバーのどのチャンネルでも使われます。範囲を狭めるには `only_here` を指定してください。
memory-saved-here = { $personas }の記憶 { $id } として保存しました。#{ $channel } を読める人しかいない場所でだけ使われます。
memory-saved-personal = { $personas }の記憶 { $id } として保存しました。このサーバーのどのチャンネルでも使われ、サーバーの外には出ません。
memory-saved-dm = { $personas }の記憶 { $id } として保存しました。この DM の外には出ません。
memory-saved-everywhere = 記憶 { $id } として保存しました。このボットがいるすべてのサーバーと DM で使われます。
memory-removed = 記憶 { $id } を消しました。内容: { $text }
memory-learned = 会話で学習
memory-hearsay = { $name }（@{ $handle }）からの伝聞
turn-remembered-hearsay = 📝 { $name }について、{ $source }からの伝聞として覚えました [{ $id }]: { $text }（本人は `/memory personal remove` で消せます）
memory-not-own = 記憶 { $id } はあなたの名前が出てくるだけなので、書き換えられません。削除は `/memory personal remove` でできます。
memory-everywhere = どこでも
memories-heading = ここで有効なサーバーの記憶:
memories-empty = ここで有効なサーバーの記憶はまだありません。管理者は `/memory server add` で追加できます。
memories-personal-heading = ここで有効な、あなたについての記憶:
memories-personal-empty = ここで有効な、あなたについての記憶はまだありません。`/memory personal add` で追加できます。
import-no-retention = このサーバーはメッセージを保存しない設定です。先に `/server retention` で保存期間を決めてください。
import-progress = 過去ログを読み込み中… { $read } / 最大 { $wanted } 件
import-interrupted = { $read } 件まで読み込んだところで止まりました。もう一度実行しても重複しません。{ $cause }
import-done = { $read } 件を読み、{ $added } 件を新しく思い出せるようにしました。これからは、このチャンネルの発言を順次保存します。
import-stored-already = - 保存済み: { $count } 件
import-retention = - { $days } 日より古いもの: { $count } 件（それ以前も保存しません。`/server retention` で変更できます）
import-private = - 非表示の人の発言と、本人の依頼で忘れたもの: { $count } 件
import-notices = - お知らせとコマンドの応答: { $count } 件

## /conditioning

deed =
    .feed = { $name }は{ $persona }におやつをあげた。
    .headpat = { $name }は{ $persona }の頭をなでた。
    .hug = { $name }は{ $persona }をハグした。
    .kiss = { $name }は{ $persona }にキスした。
    .tickle = { $name }は{ $persona }をくすぐった。
    .bite = { $name }は{ $persona }にかみついた。
    .bonk = { $name }は{ $persona }をぽかりとたたいた。
    .pinch = { $name }は{ $persona }をつねった。
    .spank = { $name }は{ $persona }のおしりをたたいた。
    .squeeze = { $name }は{ $persona }をむぎゅっとつぶした。
deed-with-reason = { $deed }理由: { $reason }
conditioning-heading = ごほうびとおしおきの記録:
conditioning-entry = { $persona }、{ $action } ×{ $count }: { $reason }
conditioning-empty = ごほうびやおしおきの記録はありません。
conditioning-unknown = ID { $id } の記録はありません。`remove` を省略すると一覧を見られます。
conditioning-removed = 消しました: { $entry }

## /tool

snapshot-next = いま{ $name }のモデルに送られる内容です（約 { $tokens } トークン）。
snapshot-last = このチャンネルで最後に{ $name }のモデルに送った内容です（約 { $tokens } トークン）。
    { $status }
snapshot-last-unread = このチャンネルでの{ $name }の最後のリクエストです。モデルには届いていません（約 { $tokens } トークン）。
    { $status }
snapshot-last-with-message = `message` は `turn:next` のときだけ使えます。どちらかを外してください。
snapshot-none-kept = このチャンネルに残っているリクエストはありません。リクエストは 24 時間たつか、含まれるメッセージが削除されると消えます。`turn:next` を使ってください。
snapshot-withheld = 最後のリクエストには、ここでは見せられない内容（非表示にしている人の発言や、その後閲覧が制限されたチャンネルの発言）が含まれます。`turn:next` を使ってください。
why-heading = 見つかった内容と、次のプロンプトでの扱い:
why-more = ほかに { $count } 件あります。言葉を増やすと絞り込めます。
why-not-found-here = その言葉は送られず、ここで使える記録にも見つかりません。{ $cause }
why-summary = #{ $channel } の要約:「{ $quote }」
why-name = @{ $handle } の名前:「{ $quote }」
why-deed = 理由（{ $action }）:「{ $quote }」
why-block = ミュート・ブロックの理由:「{ $quote }」
why-system-prompt = システムプロンプト:「{ $quote }」
why-channel-prompt = #{ $channel } のプロンプト:「{ $quote }」
why-note = { $holder }のコンテキストノート:「{ $quote }」
why-expression = 絵文字・スタンプ { $name }:「{ $quote }」
why-persona =
    .prompt = { $name }のプロンプト:「{ $quote }」
    .attribute = { $name }の属性:「{ $quote }」
    .sample = { $name }の会話例:「{ $quote }」
    .sprite = { $name }の表情:「{ $quote }」
    .greeting = { $name }のあいさつ:「{ $quote }」
    .name = { $name }の名前・呼び出し語:「{ $quote }」
why-unheard-summary = 要約
why-unheard-reason = 理由
why-other-words = 🔎 そのままの言葉ではありませんが、同じ語を含むこの内容が `{ $block }` で送られます。
why-shortened = ❌ 途中で切られています。モデルのコンテキストがいっぱいで、`{ $block }` には冒頭しか入りません。ほかを減らすか（`/tool estimate cost`）、`/config model` で大きいモデルを選んでください。
why-excerpted = ❌ 途中で切られています。長いものは `{ $block }` に冒頭だけを引用します。長い文章は `/memory document add` で追加すると、部分ごとに検索できます。
why-rewritten = ❌ 書き換えられています。`{ $block }` で送られますが、マクロ、条件分岐、メンション、括弧の処理で、その言葉は変わるか消えています。`/tool prompt snapshot` で実際の文面を確かめられます。
why-not-found = プロンプトには入っておらず、ここで使える記録にも見つかりません。言葉を減らすか、変えてみてください。ここにいる全員が読めるわけではない別のチャンネルでの発言は、そこから出ません。ペルソナに話しかけたことのないチャンネルの発言や、`/server retention` より古い発言は保存されていません（`/memory history import` で過去ログを読み込めます）。確実に覚えさせるには `/memory server add` を使ってください。
why-message = { $name }、{ $day }、#{ $channel }:「{ $quote }」
why-memory = 記憶 { $id }:「{ $quote }」
why-passage = 資料 { $name }:「{ $quote }」
why-lore = 世界設定 { $id }:「{ $quote }」
why-text = 「{ $quote }」
why-unheard-message = メッセージ
why-unheard-memory = 記憶
why-unheard-document = 資料
why-in-prompt = ✅ プロンプトの `{ $block }` に入っています。
why-in-prompt-by-key = ✅ キーワード「{ $key }」で発動し、プロンプトの `{ $block }` に入っています。
why-over-budget = ❌ 容量オーバーです。モデルのコンテキストがいっぱいで、`{ $block }` から省かれました。いちばん大きい `{ $largest }` を減らすか（`/tool estimate cost`）、`/config model` で大きいモデルを選んでください。
why-over-share = ❌ 順位が足りません。`{ $block }` の割り当てをほかの項目で使い切りました。`/{ $command }` でほかの項目を減らせます。
why-if-asked = { $verdict }この言葉で尋ねれば、`{ $block }` に入ります。
why-other-persona = ❌ 別のペルソナ、{ $name }だけのものです。そのペルソナについて調べるには `persona` を指定してください。
why-past-hidden = ❌ そのチャンネルには「メッセージ履歴を読む」権限のない閲覧者がいるため、想起・要約・学習を行いません。
why-other-channel = ❌ 別のチャンネルのもので、ここには出せません。そのチャンネルは非公開か、年齢制限付きか、隔離されています（`/server channel`）。サーバー全体で使うには `/memory server add` で追加してください。
why-channel-off = ❌ 別のチャンネルのもので、そのチャンネルではボットを止めています（`/server channel`）。
why-isolated-here = ❌ 別のチャンネルのものです。このチャンネルは隔離されているため、外からは何も入りません（`/server channel`）。
why-outside-window = 直近 { $count } 件（`/config message-fetch-limit`）より前の発言で、
why-nothing-recalled = ❌ { $place }このチャンネルには「メッセージ履歴を読む」権限のない閲覧者がいるため、想起を行いません。
why-not-stored = ❌ { $place }保存されていません。ここでまだペルソナに話しかけていないか、あなたが非表示設定中です。過去ログは `/memory history import` で読み込めます。
why-summary-not-recent = ❌ 別のチャンネルの要約です。入るのは、ペルソナが 1 日以内に話した直近 3 チャンネルのものだけです。
why-reason-not-recent = ❌ 理由は、種類ごとに最新の 5 件だけが入ります。`/conditioning manage` で新しいものを削除できます。
why-block-ended = ❌ そのミュート・ブロックは終了しています。
why-hidden-hearsay = ❌ あなたからの伝聞ですが、あなたは非表示設定中です（`/personal privacy`）。
why-replaced = ❌ ここでは、このチャンネルかスレッドのプロンプトに置き換えられています。`/server channel-prompt` で確認してください。
why-note-beaten = ❌ 別のコンテキストノートが優先されています。優先順は、チャンネル、ペルソナ、サーバーです。
why-holds-elsewhere = ❌ 別のチャンネルのもので、#{ $channel } とそのスレッドでだけ使われます。
why-greeting = ❌ あいさつは、`/persona greet persona:{ $name }` で投稿するまでモデルには送られません。
why-trigger = ❌ ペルソナを呼び出すための言葉で、モデルには送られません。
why-no-tools = ❌ スタンプにはツールが必要ですが、このモデルは対応していないか、入れる余裕がありません。`/config model` で確認してください。
why-said-elsewhere = 別のチャンネルでの発言で、
why-refreshed = ❌ リフレッシュより前の発言です。`/tool refresh` の目印を削除するか、「元に戻す」を押すと戻ります。
why-blocked = ❌ その人はブロックされています。`/server user-blacklist remove` で解除できます。
why-recall-off = ❌ { $place }想起がオフになっています。`/capabilities manage recall` でオンにし、`/config recall` でトークンを割り当ててください。
why-not-retained = ❌ { $place }`/server retention` の保存期間を過ぎています。
why-ranked-low = ❌ { $place }最新のメッセージとの関連では順位が足りませんでした。`/config recall` で枠を広げられます。
why-switched-off = ❌ 機能がオフです。`/capabilities manage { $name }` でオンにできます。
why-person-absent = ❌ 直近の会話で発言しておらず、名前も出ていない人のものです。本人は `/personal nickname` で別名を登録できます。
why-condition-false = ❌ 本文の条件分岐により、ここでは空になります。
why-passage-ranked-low = ❌ 順位が足りません。最新のメッセージに近い上位 5 件に入りませんでした。常に入れたい内容は `/memory server add` で追加してください。
why-lore-unfired = ❌ 直近 { $count } 件のメッセージにキーワードがなく、発動しませんでした。キーワード: { $keys }。`/persona lore edit` で変更できます。
why-lore-lacks-any = ❌ キーワード「{ $key }」は出ていますが、副キーワードが足りません。次のどれかが必要です: { $keys }。
why-lore-lacks-all = ❌ キーワード「{ $key }」は出ていますが、副キーワードが足りません。次のすべてが必要です: { $keys }。
why-lore-barred = ❌ キーワード「{ $key }」は出ていますが、発動を止める副キーワードも出ています: { $keys }。
why-lore-not-woken = ❌ ほかのエントリーの本文から連鎖したときだけ発動しますが、連鎖しませんでした。
why-lore-lost-roll = ❌ 抽選に外れました。発動する確率は { $percent }% で、メッセージごとに引き直します。
why-lore-lost-group = ❌ グループ「{ $group }」からは、別のエントリーが選ばれました。
why-lore-label = ❌ エントリーは発動しましたが、モデルに送るのは本文だけで、キーワードと名前は送りません。
why-lore-disabled = ❌ このエントリーは無効になっています。`/persona lore edit` で確認してください。
estimate-heading = { $name }の次のプロンプト（{ $model }）は、{ $context } トークン中およそ { $tokens } トークンです。ブロックごとのトークン数と、コンテキストに占める割合:
estimate-in-use = `{ $layout }`（使用中）
estimate-other = `{ $layout }`（`/config prompt-layout`）
estimate-priced = - { $layout }: 最初の返事は { $cold }、数分以内に続く返事は { $warm }。{ $tokens } トークン中 { $stable } トークンをキャッシュできます。
estimate-unpriced-layout = - { $layout }: { $tokens } トークン中 { $stable } トークンをキャッシュできます。
estimate-unknown-price = このモデルの料金は不明です。運用者が `tabane.toml` で指定できます。
estimate-price = 料金は返事を { $reply } トークンとして計算しています。推論やツールの呼び出しがあると増えます。
estimate-dated-price = 料金は { $date } 時点のもので、返事を { $reply } トークンとして計算しています。推論やツールの呼び出しがあると増えます。
estimate-corrected = トークン数は概算で、モデルの報告値をもとに補正しています。
estimate-approximate = トークン数は概算です。モデルが一度返事をすると精度が上がります。
refresh-marker = 🔄 { $name }さんが会話をリフレッシュしました。ここより上の発言はペルソナに見えません。長期記憶は残っています。
refresh-blocked = 管理者にミュートまたはブロックされているため、リフレッシュできません。管理者は `/server user-blacklist remove` で解除できます。
refresh-already-undone = そのリフレッシュは、すでに取り消されています。
refresh-not-yours = 元に戻せるのは、リフレッシュした本人か管理者だけです。
refresh-undone = リフレッシュを取り消しました。
stopped = 止めました。
nothing-to-stop = あなたが止められる返事は、いま書かれていません。止められるのは、話しかけた本人か管理者だけです。
not-a-reply = それはペルソナの返事ではありません。ペルソナのメッセージを選んでください。
no-reply-yet = この会話には、まだ返事がありません。`/persona speak` で話させられます。
reply-not-yours = その返事を変更できるのは、話しかけた本人か管理者だけです。
reply-too-old = その返事はもう保存されていないため、編集できません。削除はできます。
retry-unasked = メッセージへの返事ではない投稿で、その後ボットが再起動したため、書き直せません。編集と削除はできます。
retry-hidden = 非表示にしている人への返事なので、書き直せるのは本人だけです。削除はできます。
retrying = 書き直します。
reply-deleted = 返事を削除しました。
reply-deleted-and-undone = 返事を削除し、そのとき保存された内容も取り消しました。
reply-edited = 返事を編集しました。

## /personal

aliases-too-many = 別名は { $limit } 個まで、それぞれ { $length } 文字以内です。カンマで区切ってください。
nickname-set = ここではペルソナがあなたを「{ $name }」と呼びます。
aliases-set = 別名: { $aliases }
privacy-hidden = すべてのサーバーで非表示になりました。保存済みの発言、あなたについてのノート、あなたの発言から作ったノートとあらすじの章、あなたが発言したサーバーの短期記憶の要約は消しました。今後の発言も保存しません。あなたの発言とあなたについての記憶は、ほかの人への返事には使われません。あなたが話しかければ、ペルソナはこれまでどおりチャンネルで返事をします。
privacy-visible = 非表示を解除しました。これからは、ペルソナがいるチャンネルではあなたの発言が保存され、ほかの人への返事にも使われます。
forget-heading = 次の記録を完全に消しますか？ Discord 上のメッセージは残りますが、ペルソナには二度と見えなくなります。
forget-memory = - 記憶 { $id }:「{ $quote }」
forget-reason = - ごほうびやおしおきの理由:「{ $quote }」
forget-message = - { $name }:「{ $quote }」
forget-summary = - #{ $channel } の要約
forget-more = ほかに { $count } 件あります。残りは、もう一度コマンドを実行してください。
forget-nothing = ここには、それに当てはまるあなたの記録はありません。言葉を減らすか、`/personal export` で全体を確認してください。
forget-done = { $count } 件を消しました。
export-done = すべてのサーバーと DM にある、あなたのデータです（メッセージ { $messages } 件、記憶 { $memories } 件）。
export-unseen = ここからは見られない場所でほかの人から覚えた、あなたについての記憶 { $count } 件は含まれていません。その場所で実行すると見られます。`/personal erase` では、それらも消えます。
erase-confirm = すべてのサーバーと DM から、あなたに関するデータを消しますか？ 保存済みの発言とそれへの返事、記憶、呼び名、リマインダーと定時投稿、タイムゾーン、あなたについてのノート、あなたの発言から作ったノートとあらすじの章、あなたが発言したサーバーの短期記憶の要約が消えます。ボットとの DM のデータも、そこで登録したペルソナ、プロンプト、ロア、資料、設定を含めてすべて消えます。元には戻せません。発言、記憶、ノートの控えは、先に `/personal export` で受け取れます。
erase-done = すべて消しました。これまでの発言が読み直されることもありません。今後の発言も保存させたくない場合は、`/personal privacy hidden:true` を使ってください。
