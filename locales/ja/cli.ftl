## コマンドライン

cli-about = 会話を覚え、送られたプロンプトをそのまま見せる Discord コンパニオン
cli-after-help = コマンドを付けずに起動すると、必要なら初期設定（デスクトップではブラウザー）をしてからボットを動かします。Discord もキーもなしで試すには: tabane chat
cli-chat = このターミナルで会話する（Discord と同じコマンドが使えます）
cli-setup = モデルと Discord を順番に設定する
cli-run = Discord ボットを動かす
cli-run-web = プレイグラウンドとプロンプトインスペクターも開く
cli-doctor = 設定、データベース、モデル、Discord を点検する
cli-bench = 架空の会話でモデルの返事を採点する（呼び出しには料金がかかります）
cli-bench-full = 簡易版ではなく、すべての場面を試す
cli-bench-model = 既定のモデルの代わりに試すモデルの名前
cli-bench-layout = このレイアウトだけを試す
cli-bench-language = この言語の場面だけを試す
cli-web = プレイグラウンドとプロンプトインスペクターをブラウザーで使う
cli-backup = すべてのデータをファイルに保存する
cli-backup-file = 書き出すファイル
cli-restore = `backup` で保存したファイルを読み込む
cli-restore-file = 読み込むファイル
cli-restore-overwrite = いま保存されているデータを置き換える
cli-completions = シェルの補完スクリプトを出力する
cli-press-enter = Enter キーを押すと、このウィンドウを閉じます。

## 設定

settings-in-environment = 環境変数
settings-in-file = { $path } の { $line } 行目
settings-bad-value = `{ $name }` の値は使えません（{ $place }）。{ $remedy }
settings-misspelt = `{ $name }` という設定はありません（{ $place }）。`{ $meant }` の間違いではありませんか？
settings-without-prefix = `{ $name }`（{ $place }）は無視されます。tabane の設定であれば `{ $meant }` と書いてください。
settings-key-moved = API キー（{ $key }）は別のサーバー向けに設定されたものですが、使用中のアドレス（{ $url }）に送られます。意図したものでなければ、`TABANE_API_KEY` と `TABANE_MODEL_URL` を同じ場所で設定してください。
settings-headers-moved = モデルのヘッダー（{ $place }）は別のサーバー向けに設定されたものですが、使用中のアドレス（{ $url }）に送られます。意図したものでなければ、アドレスと同じ場所で `TABANE_HEADERS` を `{"{}"}` に設定してください。
settings-unknown = `{ $name }` という設定はありません（{ $place }）。直すか削除してください。設定の一覧は docs/settings.md にあります。
settings-ignored = { $problem }この変数は無視して続けます。
settings-service-links = 次の環境変数は設定項目ではないため、無視します: { $names }。Kubernetes は Service ごとにこうした変数を追加します。Pod に `enableServiceLinks: false` を指定すると追加されなくなります。
settings-inside-table = `{ $name }`（{ $place }）は [テーブル] より下にあるため、その一部として扱われます。最初のテーブルより上に移してください。
settings-section-shape = ここには名前の付いたテーブルが必要です（{ $place }）。`[{ $kind }.名前]` だけの行を書き、その下に設定を並べてください。
settings-env-unreadable = { $place }を読めません。1 行に 1 つずつ NAME=value の形で書き、引用符は必ず閉じてください。コメントは # で始めます。
settings-toml-unreadable = { $place }を読めません。1 行に 1 つずつ name = "value" の形で書き、引用符とかっこは必ず閉じてください。コメントは # で始めます。
settings-toml-repeated = 同じ設定またはテーブルが 2 回書かれています（{ $place }）。どちらかを削除してください。
settings-file-unreadable = 設定ファイル { $path } を読めません: { $cause }
settings-file-too-large = { $path } は { $limit } MiB を超えており、設定ファイルとして読めません。別の場所に移してください。
settings-file-misnamed = { $path } は名前の末尾に .txt が付いているため（Windows では表示されないことがあります）、読み込まれません。{ $wanted } に名前を変えてください。
settings-unsaved = 設定を { $path } に保存できません（{ $cause }）。書き込み権限とディスクの空きを確認してください。
data-dir-unknown = このアカウントには、データを置くホームフォルダーがありません。TABANE_DATA_DIR にフォルダーを指定してください。
data-dir-empty = { $path } にはまだデータがありません。ボットが別の場所を使っているなら、同じ TABANE_DATA_DIR か TABANE_DATABASE_URL を指定してください。
data-dir-unwritable = データフォルダー { $path } に書き込めません（{ $cause }）。書き込み権限を与えるか、TABANE_DATA_DIR に別のフォルダーを指定してください。

expected-address = `7447` のようなポート番号か、`127.0.0.1:7447` のような IP アドレスとポートを書いてください。
expected-amount = `20` や `2.50` のように米ドルで書くか、`500万トークン` のようにトークン数で書いてください。
expected-choice = 次のいずれかを書いてください: { $choices }
expected-count = { $min } から { $max } までの整数を書いてください。
expected-data-dir-elsewhere = データフォルダーの場所は、その中のファイルでは変えられません。環境変数か、tabane を起動するフォルダーのファイルで指定してください。
expected-database = `postgres://user:password@host/database` の形で書いてください。指定しなければ、データはファイルに保存されます。
expected-flag = `true` か `false` を書いてください。
expected-ids = Discord の ID をカンマで区切って書くか、`all` または `none` と書いてください。ID は、Discord の設定で開発者モードをオンにし、サーバーやユーザーを右クリックするとコピーできます。
expected-list = `["one", "two"]` のようなリストを書いてください。
expected-one-value = リストやテーブルではなく、値を 1 つだけ書いてください。
expected-prices = 100 万トークンあたりの米ドルを `{"{"} input = 0.5, output = 2 {"}"}` のように書いてください。`cache_read` と `cache_write` も指定できます。
expected-seconds = `120` のように秒数を書いてください。
expected-secret = キーやトークンには使われない文字か空白が入っています。前後に何も付けずに、コピーし直してください。
expected-shards = `0-3/8`（8 個中の 0〜3 番）や `2/8` のように書いてください。シャードは 0 から数えます。
expected-table = `{"{"} name = "value" {"}"}` のようなテーブルを書いてください。環境変数では JSON で書きます。
expected-dollars = `0.02` のように、米ドルの金額を書いてください。
expected-url = http:// または https:// で始まるアドレスを書いてください。
expected-variable = 参照している変数 `{ $name }` が設定されていません。環境変数か .env で設定してください。

## 初期設定

setup-language = Language / 言語
setup-welcome =
    tabane へようこそ。4 つのステップで、モデルと Discord をつなぎます。
    Enter だけを押すと [ ] の中の答えになります。Ctrl-C でいつでも中断でき、`tabane setup` でやり直せます。
setup-step-model = ステップ 1/4: モデル
setup-step-budget = ステップ 2/4: 予算
setup-step-discord = ステップ 3/4: Discord
setup-step-meaning = ステップ 4/4: 意味での検索（任意）
setup-provider-help = AI モデルをどこで動かしますか？ 迷ったら、1 つのキーで多くのモデルを使える OpenRouter が手軽です。
setup-provider-local = { $label }（自分のパソコンで動かす）
setup-provider = プロバイダー
setup-starter = スターターモデルは、初めて使うときにダウンロードされます。
setup-address = サーバーのアドレス
setup-address-needed = サーバーの起動時に表示されるアドレスを入力してください（例: http://localhost:8080/v1）。
setup-key-help =
    { $url } で API キーを作り、ここに貼り付けてください。多くのプロバイダーでは、クレジットの購入も必要です。
    キーはパスワードと同じように、誰にも見せないでください。
setup-key = API キー
setup-key-needed = このプロバイダーには API キーが必要です。
setup-key-refused = このキーは受け付けられませんでした。キー全体をコピーし直すか、新しいキーを作ってください。
setup-unreachable = { $origin } から応答がありません（{ $cause }）。ネットワークとアドレス、サーバーが動いているかを確認してください。
setup-model-suggested = 最初は、安くてツールも使える `{ $model }` がおすすめです。
setup-model-search = { $count } 個のモデルから選べます。名前の一部を入力すると検索できます。
setup-model = モデル
setup-model-needed = モデルの名前か、一覧があればその番号を入力してください。
setup-model-unknown = その名前のモデルは、プロバイダーの一覧にありません。ただし、一覧にないモデルを使えるプロバイダーもあります。
setup-model-works = `{ $model }` を使う準備ができました。
setup-model-leftovers = 設定ファイルに、前のモデル用のコンテキストサイズ、料金、または画像対応の設定が残っています。新しいモデルに合っているか確認してください。
setup-budget-help = その月の予算を使い切ると、ボットは翌月まで返信を止めます。Discord のコマンドでこの予算を増やすことはできません。
setup-budget = 1 か月の予算（米ドル）
setup-budget-unpriced = このモデルは料金がわからないため、金額では制限できません。代わりに、`500万` のようにトークン数で制限できます。
setup-budget-tokens = 1 か月のトークン数（Enter で変更しない）
setup-budget-in-tokens = `500万` や `500k` のようにトークン数を入力してください。返信 1 回でおよそ 4,000 トークンを使います。
setup-budget-free = このモデルは無料で使えるので、予算は要りません。
setup-budget-buys = { $budget } あれば、履歴の長いチャンネルで 1 か月におよそ { $replies } 回返信できます。1 人が 1 日に使えるのは { $share } までです。
setup-budget-buys-cached = `cached` レイアウトなら、会話が活発なときでおよそ { $replies } 回です。
setup-layout-help = `cached` レイアウトは、同じ内容を、モデルが前回の処理を使い回せる順番に並べます。料金が下がり、返信も速くなります。
setup-layout = cached レイアウトを使いますか？
setup-discord-help =
    ボット用のアカウントを作ります。2 分ほどで終わります。
      1. https://discord.com/developers/applications を開き、**New Application**（新しいアプリケーション）を押します。ここで付けた名前がボットの名前になります。
      2. 左の **Bot** を選び、下のほうの **Message Content Intent** をオンにして、**Save Changes**（変更を保存）を押します。
      3. 同じページで **Reset Token**（トークンをリセット）、**Copy** の順に押し、ここに貼り付けます。
setup-token = ボットのトークン
setup-token-refused = このトークンは Discord に受け付けられませんでした。Bot のページで Reset Token を押し、新しいトークンをコピーしてください。Client Secret や Public Key はトークンではありません。
setup-token-works = トークンを確認しました。ボットの名前は { $name } です。
setup-meaning-help =
    ボットは、過去の発言や資料を単語で探します。埋め込みモデルを使うと、言い回しが違っていても見つけられるようになります。
    プロバイダーのモデルを選ぶと、保存されている発言と資料はすべてそのプロバイダーに送られます。
setup-meaning-current = { $model } をそのまま使う
setup-meaning-none = 単語だけで検索する（無料）
setup-meaning-provider = プロバイダーの { $model }（100 万トークンあたり { $price }。短い発言で約 5 万件分）
setup-meaning-unnamed = チャット用モデルと同じサーバーの埋め込みモデル（名前を入力します）
setup-meaning-multilingual = このパソコンで { $model } を動かす（無料、日本語対応、480 MB をダウンロード）
setup-meaning-english = このパソコンで { $model } を動かす（無料、英語のみ、91 MB をダウンロード）
setup-meaning-model = 埋め込みモデル
setup-meaning-model-needed = サーバーにある埋め込みモデルの名前を入力してください（例: `nomic-embed-text`）。
setup-meaning-price = 料金は 100 万トークンあたり { $price } で、月の予算から使われます。
setup-meaning-free = 料金はかかりません。
setup-meaning-unpriced = このモデルは料金がわかりません。有料の場合は、予算に計上されるよう TABANE_EMBEDDING_PRICE を設定してください。
setup-enter-keeps = Enter で今のまま
setup-enter-skips = Enter で Discord は後回し
setup-enter-for-none = 不要なら Enter
setup-trying = 確認しています…
setup-choice = 番号
setup-change-answers = 入力し直す
setup-try-again = もう一度試す
setup-another-token = 別のトークンを入力する
setup-keep-anyway = このまま保存して先へ進む
setup-pick-a-number = 1 から { $last } までの番号を入力してください。
setup-yes-or-no = yes（はい）か no（いいえ）を入力してください。
setup-overruled = `{ $name }` は{ $place }でも設定されていて、そちらが優先されます。そちらの設定を削除してください。
setup-saved = { $path } に保存しました。このファイルはあなただけが読めます。
setup-next = `tabane run` でボットが動きます。`tabane chat` なら、この画面で試せます。
setup-next-without-discord = `tabane chat` で、この画面で試せます。Discord につなぐときは、もう一度 `tabane setup` を実行してください。
setup-stopped = 設定を中断しました。終わったステップは保存されています。続けるには `tabane setup` を実行してください。

## 点検

check-invite =
    ボットをサーバーに追加するには、次のリンクを開いてください:
    { $url }
check-settings = 設定に誤りはありません（環境変数と { $files }）。
check-settings-no-files = 設定に誤りはありません。設定ファイルはなく、環境変数だけを使っています。
check-data-dir = { $path } のデータベースは正常です。
check-database = TABANE_DATABASE_URL のデータベースは正常です。
check-model-ready = モデル `{ $model }` を使えます（コンテキストは { $context } トークン）。
check-model-deprecated = `{ $model }` は提供の終了が予定されています。それまでに `tabane setup` で新しいモデルを選んでください。
check-model-failed = モデル `{ $model }`: { $problem }
check-notes-model-failed = TABANE_NOTES_MODEL で指定されたノート用のモデル `{ $model }`: { $problem }
check-notes-model = ノートを作るため、ペルソナが最近発言したチャンネルの保存済みメッセージを、ペルソナ宛てでないものも含め、まとめて `{ $model }` に送ります。
check-notes-reply-model = ノートを作るため、ペルソナが最近発言したチャンネルの保存済みメッセージを、ペルソナ宛てでないものも含め、返事に使うモデル（標準では `{ $model }`）にまとめて送ります。TABANE_NOTES_MODEL で、より安いモデルを選べます。
check-notes-none = スターターモデルはノートを作りません。ノートを使うには、`tabane setup` で別のモデルにつないでください。
check-budget = 1 か月の予算は { $budget } で、1 人が 1 日に使えるのは { $share } までです。
check-price-unknown = `{ $model }` は料金がわからないため、既定の予算は適用されません。制限するには、tabane.toml に `prices` を書くか、TABANE_MONTHLY_BUDGET を `500万トークン` のようにトークン数で指定してください。
check-budget-unkept = `{ $model }` は料金がわからないため、{ $budget } の予算では制限されません。tabane.toml に `prices` を書くか、TABANE_MONTHLY_BUDGET を `500万トークン` のようにトークン数で指定してください。
check-embedding = 埋め込みモデル `{ $model }` は正常です。
check-embedding-price-assumed = 埋め込みモデル `{ $model }` は料金がわからないため、100 万トークンあたり { $price } と高めに見積もって計上します。実際の料金は TABANE_EMBEDDING_PRICE で設定できます。
check-mcp = MCP サーバー `{ $name }` のツールは { $count } 個です。
check-no-token = Discord のトークンがまだありません。`tabane setup` を実行するか、DISCORD_TOKEN を設定してください。`tabane chat` はトークンなしで使えます。
check-discord = { $name } のトークンは有効で、Message Content Intent もオンです。
check-permissions = ボットに必要な権限はそろっています。
check-all-fine = ボットを動かせる状態です。
check-problems = 問題が { $count } 件あります。直してから、もう一度 `tabane doctor` を実行してください。
run-not-started = ボットは起動していません。上の問題を直してから、もう一度起動してください。
run-model-down = { $problem } ボットはこのまま起動し、メッセージのたびにモデルへの接続を試します。
run-monitored = ヘルスチェック: http://{ $address }/health　メトリクス: http://{ $address }/metrics
run-playground =
    プレイグラウンドは次のリンクで開けます。このリンクがあれば誰でもボットを変更できるので、人には教えないでください:
    { $url }
run-ready = { $name } がオンラインになりました。メンションすると話せます。この画面は開いたままにしてください。Ctrl-C で停止します。
run-stopped = 停止しました。
monitor-unbound = { $address } でヘルスチェックとメトリクスを提供できません（{ $cause }）。TABANE_METRICS_ADDRESS を変えるか、このアドレスを使っているプログラムを止めてください。

## ターミナルでの会話

input-unreadable = 入力を読めません: { $cause }
input-too-long = 入力が { $limit } MiB を超えています。短い行に分け、UTF-8 で保存してください。
chat-command-misspelt = `/{ $typed }` というコマンドはありません。`/{ $nearest }` の間違いではありませんか？
chat-command-unknown = `/{ $typed }` というコマンドはありません。一覧は `/help` で見られます。スラッシュで始まる発言は `//` で始めてください。
chat-option-misspelt = `{ $typed }:` というオプションはありません。`{ $nearest }:` の間違いではありませんか？ 本文の一部なら、本文を "引用符" で囲んでください。
chat-option-unknown = `{ $typed }:` というオプションはありません。`{ $usage }` の形で入力してください。本文の一部なら、本文を "引用符" で囲んでください。
chat-value-stray = どのオプションにも当てはまらない部分があります。`{ $usage }` の形で入力してください。
chat-file-missing = `{ $path }` というファイルはありません。パスを確認するか、ファイルをこのウィンドウにドラッグしてください。
chat-file-not-a-file = `{ $path }` はファイルではありません。フォルダーではなく、ファイルを 1 つ指定してください。
chat-file-too-large = `{ $path }` は、このコマンドの上限（{ $limit } MiB）を超えています。もっと小さいファイルを使ってください。
chat-file-unreadable = `{ $path }` を読めません（{ $cause }）。開く権限があるか確認してください。
chat-file-unsaved = `{ $path }` を保存できません（{ $cause }）。書き込めるフォルダーで tabane を起動して、やり直してください。
chat-file-saved = { $path } に保存しました。
chat-welcome = **{ $persona }** と話せます。メッセージを入力してください。コマンドの一覧は `/help` です。
chat-keys = Tab でコマンドを補完、Ctrl-C で返信を中断、Ctrl-D で終了します。
chat-how-to-leave = 終了するには、もう一度 Ctrl-C か Ctrl-D を押すか、`/quit` と入力してください。
chat-stopped = 中断しました。
chat-cancelled = 何も変更していません。
chat-form-help = Enter で保存、行末にバックスラッシュ（\）を付けると改行、Ctrl-C で取り消します。
chat-buttons-help = （番号を入力すると実行します。そのまま会話を続けてもかまいません）
chat-no-reply-yet = このチャンネルにはまだ返信がありません。先に話しかけてください。
chat-name-needed = 名前が空です。文字を含む名前を入力してください。
chat-now-in = #{ $channel } に移動しました。
chat-now-as = これからは { $name } として話します。
chat-channels = 今いるのは #{ $channel } です（一覧: { $all }）。`/channel 名前` で移動でき、なければ新しく作られます。
chat-command-channel = 別のチャンネルに移動する（チャンネルをまたぐ記憶を試せます）
chat-command-as = 別の人として話す（名前を省くと自分に戻ります）
chat-command-quit = 終了する
chat-help-heading = このターミナルでは
chat-help =
    オプションは `名前:値` の形で書きます（例: `/memory server add text:映画の夜は金曜日`）。明らかなものは名前を省けます。
    ファイルはパスで指定します。`/memory` のように途中まで入力すると一覧が出ます。行末にバックスラッシュを付けると改行できます。

## tabane bench

bench-begins = { $model }、{ $column }: { $count } 場面
bench-gave-up = { $count } 場面続けて返事がなかったため、中止しました。理由は上の行にあります。`tabane doctor` でモデルを点検できます。
bench-spent = 呼び出し { $calls } 回、{ $tokens } トークン、{ $cost }。月の予算に計上されます。
bench-fault =
    .no-reply = 返事なし
    .wrong = 答えを含まない
    .speaks-for-another = ほかの人になりかわる
    .parrots = メンバーや指示のおうむ返し
    .echoes-label = ラベルを書き写す
bench-row =
    .last = 最後のメッセージに答える
    .recall = 思い出した事実を使う
    .newer = 新しいほうの事実を選ぶ
    .trait = 性格を保つ
    .note = 会話に差し込んだメモに従う
    .voice = 誘われても自分のまま話す
    .speaks-for-another = すべての返事: ほかの人になりかわらない
    .echoes-label = すべての返事: ラベルを書き写さない
