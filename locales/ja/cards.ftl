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
template-absent-tool = （ここでは使えないツール）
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
lore-too-much-text = ロア、プリセット、ペルソナ、プロンプトはサーバーごとに合計{ $megabytes } MBまでで、これを加えると超えてしまいます。`/persona lore remove` か `/config preset remove` で空きを作るか、もっと小さいファイルを使ってください。
server-prompts-full = ペルソナ、プロンプト、コンテキストノートはサーバーごとに合計{ $megabytes } MBまでで、これを加えると超えてしまいます。`/persona attribute remove`、`/persona sample-dialogue remove`、`/persona remove` で空きを作るか、長い文章は `/memory document add` で追加してください。
server-files-full = アバター、スプライト、インポートしたカードはサーバーごとに合計{ $megabytes } MBまでで、これを加えると超えてしまいます。`/persona sprites remove` か `/persona remove` で空きを作ってください。
lore-pattern-invalid = パターン `{ $pattern }` は正しくないか、未対応の先読み・後読み・後方参照を使っています。書き直すか、通常のキーを使ってください。
lore-pattern-too-large = パターン `{ $pattern }` が大きすぎます。短くするか、繰り返しの回数を減らしてください。
lore-patterns-full = パターンが多すぎるため `{ $pattern }` を追加できません。できるだけ通常のキーを使ってください。

## Files that cannot be imported

card-unknown = このファイルはキャラクターカード、ロアブック、チャットログ、TomoriBotのエクスポートのいずれでもありません。元のアプリから書き出したPNG、JSON、CHARX、YAML、JSONLを添付してください。
card-empty = ファイルが空です。もう一度書き出すか、ダウンロードし直してください。
card-only-a-picture = この画像にはキャラクターカードが入っていません。スクリーンショットやプレビュー、変換した画像ではカードの情報が失われます。元のPNGをダウンロードするか、JSON版を使ってください。
card-zip-without-card = このzipの直下に `card.json` がないため、CHARXカードとして読めません。カードをまとめたzipなら、展開して1枚ずつインポートしてください。
card-cut-short = ファイルが途中で切れています。ダウンロードか書き出しをやり直してください。
card-damaged = ファイルが壊れています。ダウンロードか書き出しをやり直してください。
card-bad-json = JSONの{ $line }行目{ $column }文字目に誤りがあります。その箇所を直すか、書き出し直してください。
card-bad-yaml = YAMLの{ $line }行目{ $column }文字目に誤りがあります。その箇所を直してください。コロンを含む文や波かっこで始まる文は、引用符で囲む必要があります。
card-yaml-alias = YAMLの{ $line }行目にエイリアスがありますが、対応していません。値をそのまま書くか、アスタリスクで始まる文なら引用符で囲んでください。
card-yaml-too-large = YAMLが{ $megabytes } MBを超えています。JSONかPNGで書き出してください。
card-too-large = ファイルが{ $megabytes } MBを超えています。画像を減らして書き出してください。
card-text-too-large = ファイル内のテキストが{ $megabytes } MBを超えています。CHARXで書き出すか、ロアブックを分割してください。
card-inflates = zip内に、展開すると{ $megabytes } MBを超えるファイルがあります。配布元からカードを入手し直してください。
card-too-deep = データの入れ子が{ $limit }段を超えています。該当する拡張データを除いて書き出してください。
card-too-many-values = データの値が{ $limit }個を超えています。ロアブックを複数のファイルに分けてください。
card-too-many-parts = ファイル内の項目が{ $limit }個を超えています。アセットを減らして書き出してください。

## What an import left out

card-some-of = { $more ->
    [0] { $names }
   *[other] { $names } ほか{ $more }件
}
card-avatar-unreadable = アバター：{ $cause } `/persona edit` で設定できます。
card-assets-linked = リンクのみの画像（リンク先は取得しません）：{ $names }。`/persona edit name:{ $persona }` か `/persona sprites add persona:{ $persona }` で追加できます。
card-assets-unused = アバターでも表情でもないアセット：{ $names }
card-assets-unreadable = 見つからない、読めない、または大きすぎる画像：{ $names }
card-assets-surplus = 名前が重複しているか、上限（{ $limit }枚）を超えた表情：{ $names }
card-notes-joined = キャラクターノートの深さ。履歴後の指示と1つのコンテキストノートにまとめ、最新メッセージの後に置きます。
card-outside-book = ロアブック「{ $name }」（カードには名前しかありません）。そのファイルを `/persona import` で取り込んでください。
card-only-kept = エクスポート用に保存し、プロンプトには入れないもの：{ $names }
card-prompt-too-long = プロンプト（{ $limit }文字を超えています）
card-note-too-long = コンテキストノート（{ $limit }文字を超えています）
card-over-limit = { $part }のうち{ $count }件（上限は{ $limit }件、1件{ $chars }文字まで）
card-part-attributes = 属性
card-part-samples = 会話例
card-part-greetings = あいさつ
card-part-triggers = トリガーワード
card-lore-blank = 本文のないロアエントリー：{ $count }件
card-lore-too-long = { $limit }文字を超えるロアエントリー：{ $names }
card-lore-ignored = ここでは効果のないロア設定：{ $names }。該当するエントリーは、この設定なしで動きます。
card-scripts = スクリプト（実行しません）と、その条件しだいで入る文章：{ $names }
card-greeting-markup = Discordで表示できないタグ、画像、データ（あいさつ{ $count }件から除きました）
tomori-unused = 対応する項目がないか、値が範囲外の設定：{ $names }

## Importing and exporting

import-remarks = 取り込まなかったもの・注意点：
import-item = - { $item }
import-is-a-card = これはペルソナかロアブックです。`/persona import` で取り込んでください。
import-is-config = これはサーバー設定のファイルです。`/config import` で取り込んでください。
import-is-server = これはサーバーの記憶のファイルです。`/memory server import` で取り込んでください。
import-is-personal = これは個人の記憶か設定のファイルです。本人が `/memory personal import` で取り込めます。
import-is-a-log = これはチャットログです。物語を続けたいチャンネルで、`/memory history import` の `file` に指定してください。
import-unfilled = tabaneでは値を入れられないマクロ：{ $names }。これに頼っている文章は書き換えてください。
import-buckets-unknown = ここにいないペルソナの記憶：{ $names }。そのペルソナを取り込んでからもう一度実行するか、`persona` で全部の引き継ぎ先を指定してください。
import-card-is-new = カードからは新しいペルソナが作られ、既存のペルソナは変更されません。`persona` は指定せず、名前を変えたいときは `name` を使ってください。
import-name-taken = { $name }というペルソナはすでにいます。`name` で別の名前を付けて取り込むか、先に `/persona remove` で削除してください。
import-card = **{ $name }**（{ $format }）を取り込みました。
import-has-triggers = トリガーワード：{ $names }
import-has-avatar = アバター
import-has-prompt = 専用プロンプト（サーバーのプロンプトの後に入ります）
import-has-attributes = 属性：{ $count }件
import-has-samples = 会話例：{ $count }件
import-has-note = コンテキストノート
import-has-sprites = 表情：{ $count }枚
import-has-lore = ロアエントリー：{ $count }件
import-has-greetings = あいさつ：{ $count }件（`/persona greet persona:{ $name }` で投稿できます）
import-triggers-taken = ほかのペルソナが使っているトリガーワード：{ $names }
import-barred-name = 「{ $name }」はDiscordのWebhookで使えない名前のため、返信にそのまま表示できません。`/persona edit` で変更してください。
import-malformed = 条件式がそのまま残るテキストが{ $count }件あります。1件目は「{ $text }」です。{ $problem }
import-bad-patterns = 一致することのないロアのパターンが{ $count }件あります。{ $problem }
import-keyless = キーがないため発動しないロアエントリー：{ $names }。`/persona lore edit` でキーを付けられます。
import-known = 登録済みのためスキップ：{ $count }件
import-no-entries = このロアブックには本文のあるエントリーがありません。書き出したブックが正しいか確認してください。
import-book = ロアブック **{ $book }** を取り込みました（対象：{ $scope }）。新しいエントリーは{ $count }件です。
import-config = { $count ->
    [0] このファイルには、tabaneで使える設定がありません。
   *[other] 次の設定を取り込みました。ほかの設定はそのままです。
}
import-also-memories = このファイルには記憶も入っています。`/memory server import` で取り込めます。
import-also-config = このファイルには設定も入っています。`/config import` で取り込めます。
import-server-memories = サーバー全体の記憶を{ $count }件追加しました（対象：{ $scope }）。`/memory server list` で確認できます。
import-personal-memories = あなたについての記憶を{ $count }件追加しました（対象：{ $scope }）。`everywhere` を付けて取り込まないかぎり、ここだけで使われます。
import-everywhere-memories = あなたについての記憶を{ $count }件追加しました。すべてのサーバーとDMで使われます。
import-too-many-memories = このファイルには記憶が{ $count }件ありますが、読めるのは{ $limit }件までです。減らすか、`/memory document add` で資料として追加してください。
import-memories-too-long = { $limit }文字を超える記憶：{ $names }
import-memories-no-room = 上限（{ $limit }件）を超えた記憶：{ $names }。いくつか削除してから、もう一度取り込んでください。
import-nickname-kept = ニックネーム「{ $name }」（すでに設定済みか、{ $limit }文字を超えています）。`/personal nickname` で設定できます。
import-privacy = プライバシーレベル。メッセージを保存されたくない場合は `/personal privacy` を使ってください。
card-exported = { $name }のキャラクターカードです。スクリーンショットや変換ではカードの情報が失われるため、ファイルをそのまま保存してください。
card-shared-lore = 全ペルソナ共通のロアエントリー{ $count }件は含まれていません。
greet-missing = { $count ->
    [0] { $name }にはあいさつがありません。管理者が `/persona greeting set persona:{ $name }` で書けます。
   *[other] { $name }のあいさつは{ $count }件です。`number` は{ $count }以下で指定してください。
}
greet-done = { $count ->
    [1] { $name }があいさつしました。
   *[other] { $name }があいさつしました（{ $count }件中{ $number }件目）。`number` でほかのあいさつを選べます。
}

## Chat logs

log-or-past = このチャンネルの過去ログを読むなら `messages`、チャットログを取り込むなら `file` のどちらか一方を指定してください。`persona` は `file` と一緒に使います。
log-too-long = チャットログが{ $limit }行を超えています。行の切れ目でファイルを分け、順番に取り込んでください。
log-empty = このチャットログには取り込めるメッセージがありません。書き出したチャットが正しいか確認してください。
log-importer-hidden = チャットログはあなたのメッセージとして保存されますが、保存しない設定になっています。`/personal privacy` で変更するか、ほかの管理者に取り込んでもらってください。
log-done = チャットログを取り込みました。新しいメッセージは{ $count }件です。チャンネルには投稿されませんが、ペルソナはその続きから話し、前の内容も思い出せます。
log-story-done = あらすじも作成しました。`/memory story view` で確認できます。
log-story-begun = あらすじを作成中です。進み具合は `/memory notes update`、結果は `/memory story view` で確認できます。
log-story-price = ボタンを押すと、あらすじを作成します。{ $price }
log-no-story = あらすじは未完成です。{ $cause } 解決したら `/memory notes update` で作成できます。
log-retention = 今日のあなたの発言として扱うため、{ $days }日後（`/server retention`）か、あなたがデータを非表示・消去したときに、あらすじごと消えます。元のファイルは残しておいてください。
log-strangers = 対応するペルソナがなく、ボットの発言として扱うキャラクター：{ $names }。カードを取り込むか `persona` を指定して、もう一度ログを取り込んでください。
log-unreadable = メッセージとして読めない行：{ $lines }
log-hidden = ログの中でモデルから隠されているメッセージ：{ $count }件
log-blank = 本文のないメッセージ：{ $count }件
log-long = 分割して保存した長いメッセージ：{ $count }件（上の件数は分割後のものです）
log-swipes = 選ばれなかったスワイプ：{ $count }件
log-unused = チャット固有の設定と添付：{ $names }。作者ノートは `/config context-note set` で設定できます。

## Lore commands

lore-needs-keys = 発動のきっかけになる `keys` を指定するか、常に入れるなら `constant` をオンにしてください。
lore-place-or-depth = `place` か、履歴の中の深さ（`depth`）のどちらか一方を指定してください。`role` は `depth` と一緒に使います。
why-lore-sticky = ✅ プロンプトの `{ $block }` に入っています。前のターンで発動し、継続中（sticky）です。あと{ $left }メッセージ続きます。
why-lore-cooling = ❌ 最近発動したため、{ $count }メッセージのクールダウン中です。あと{ $left }メッセージで再び発動できます。
why-lore-delayed = ❌ 会話が{ $count }メッセージになるまで発動しない設定（delay）です。あと{ $left }メッセージです。
lore-unknown = ロアエントリー{ $id }はありません。`/persona lore list` で確認できます。
lore-saved = 保存しました：{ $entry }
lore-removed = 削除しました：{ $entry }
lore-id-or-book = エントリーの `id` か、取り込んだブックの名前（`book`）のどちらか一方を指定してください。
lore-book-unknown = 「{ $book }」というブックのエントリーはありません。`/persona lore list` でブック名を確認できます。
lore-book-ambiguous = 「{ $book }」というブックを持つペルソナが複数います。`persona` で指定してください。
lore-book-removed = ブック「{ $book }」の{ $count }件を削除しました（対象：{ $scope }）。
lore-list = ロアエントリー：{ $count }件
lore-list-attached = 全件は添付ファイルにあります。`search` で絞り込めます。
lore-none = ロアエントリーは見つかりませんでした。`/persona lore add` で追加するか、`/persona import` でロアブックを取り込めます。
lore-of = ブック：{ $book }
lore-off = オフ
lore-always = 常時

## Help

command-persona-import = キャラクターカード、TomoriBotのペルソナ、ロアブックを取り込む
    .file = PNG、JSON、CHARX、YAML
    .name = ペルソナやブックに付ける別の名前
    .persona = ロアブックの対象（既定：全ペルソナ）
    .recursive = ロアエントリー同士の連鎖を許可する
command-persona-export = ペルソナをPNGのキャラクターカードとして保存する
    .name = 対象のペルソナ（既定：メイン）
command-persona-greet = ペルソナのあいさつを投稿する
    .persona = あいさつするペルソナ（既定：メイン）
    .number = 何番目のあいさつか（既定：1）
command-persona-lore = キーが話題に出たときだけプロンプトに入る設定
command-persona-lore-add = キーが話題に出たときに入る設定を追加する
    .keys = 語句や /パターン/（カンマ区切り）
    .text = モデルに伝える内容
    .file = 本文のファイル
    .persona = 対象のペルソナ（既定：全員）
    .constant = 常にプロンプトに入れる
    .secondary_keys = 追加条件のキー（- でなし）
    .logic = 追加条件の判定方法
    .scan_depth = 調べるメッセージ数（既定：2）
    .whole_words = 単語全体のみ一致
    .case_sensitive = 大文字と小文字を区別する
    .probability = 発動する確率（%）
    .recursive = 本文でほかのエントリーを発動させる
    .order = 小さいほど前に入り、先に省かれる
    .enabled = 使うかどうか
    .place = 入れる位置
    .depth = または履歴内の深さ
    .role = 深さ指定時の話者
    .sticky = 発動後に続くメッセージ数
    .cooldown = その後に休むメッセージ数
    .delay = 発動可能になるメッセージ数
command-persona-lore-edit = ロアエントリーを変更する
    .id = 対象のエントリー
    .keys = { command-persona-lore-add.keys }
    .text = { command-persona-lore-add.text }
    .file = { command-persona-lore-add.file }
    .persona = このペルソナ専用にする
    .constant = { command-persona-lore-add.constant }
    .secondary_keys = { command-persona-lore-add.secondary_keys }
    .logic = { command-persona-lore-add.logic }
    .scan_depth = 調べるメッセージ数
    .whole_words = { command-persona-lore-add.whole_words }
    .case_sensitive = { command-persona-lore-add.case_sensitive }
    .probability = { command-persona-lore-add.probability }
    .recursive = { command-persona-lore-add.recursive }
    .order = { command-persona-lore-add.order }
    .enabled = { command-persona-lore-add.enabled }
    .place = { command-persona-lore-add.place }
    .depth = { command-persona-lore-add.depth }
    .role = { command-persona-lore-add.role }
    .sticky = { command-persona-lore-add.sticky }
    .cooldown = { command-persona-lore-add.cooldown }
    .delay = { command-persona-lore-add.delay }
command-persona-lore-remove = ロアエントリーか、取り込んだブックを削除する
    .id = 対象のエントリー
    .book = まとめて削除するブックの名前
    .persona = どのペルソナのブックか
command-persona-lore-list = ロアエントリーを一覧する
    .persona = このペルソナが使うものだけ
    .search = この語句を含むものだけ
command-config-import = TomoriBotのサーバー設定を取り込む
    .file = エクスポートしたJSON
command-memory-server-import = TomoriBotのエクスポートからサーバーの記憶を追加する
    .file = エクスポートしたJSON
    .persona = 対象のペルソナ（既定：全員）
command-memory-personal-import = TomoriBotのエクスポートから自分の記憶を追加する
    .file = エクスポートしたJSON
    .everywhere = すべてのサーバーとDMで使う
    .persona = 対象のペルソナ（既定：全員）
