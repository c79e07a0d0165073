## Options that several commands share

option =
    .text = 本文。省略すると入力フォームが開きます
    .persona = 対象のペルソナ。省略するとメイン
    .channel = 対象のチャンネル。省略するとこのチャンネル
    .file = 本文を読み込むテキストファイル
    .id = ID。文字を入力すると検索できます
    .only_here = このチャンネルを読める人しかいない場所だけで使う
    .everywhere = すべてのサーバーと DM で使う
    .enabled = オンにするかどうか
    .reason = 理由
    .depth = メモの後に続くメッセージの数。0 なら最後
    .triggers = 呼び出しに使う言葉（カンマ区切り）。省略すると名前
    .avatar = アイコン画像
    .user_says = 相手のせりふ
    .bot_says = ペルソナの返事
    .image = 画像
    .usage = どんなときに使うか
    .message = 返事の ID。省略すると最新の返事

field =
    .text = 本文
    .user_says = 相手のせりふ
    .bot_says = ペルソナの返事
    .new_name = 名前
    .triggers = 呼び出しに使う言葉（カンマ区切り）
    .usage = どんなときに使うか
    .name = 呼び名
    .aliases = 別名（カンマ区切り）
    .keys = キーワード（カンマ区切り）

## /config

command-config = プロンプトの組み立て方（システムプロンプト、メモ、想起、あらすじ、モデル）
command-config-system-prompt = すべてのプロンプトの冒頭に入る指示
command-config-system-prompt-set = このサーバーのシステムプロンプトを書く
    .persona = このペルソナ専用にする。省略するとサーバー全体
command-config-system-prompt-preset = 用意されたシステムプロンプトを使う
    .persona = このペルソナ専用にする。省略するとサーバー全体
    .name = companion（話し相手）、narrator（語り手）、helper（出典を示す案内役）
command-config-system-prompt-remove = 標準のシステムプロンプトに戻す
    .persona = このペルソナ専用にする。省略するとサーバー全体
command-config-message-fetch-limit = モデルに見せる直近のメッセージ数を決める
    .limit = 件数。初期値は 80
command-config-context-note = 会話の途中に差し込むメモ
command-config-context-note-set = サーバー、ペルソナ、チャンネルのいずれかのメモを書く
    .persona = このペルソナだけのメモにする
    .channel = このチャンネルだけのメモにする
command-config-context-note-remove = サーバー、ペルソナ、チャンネルのいずれかのメモを消す
    .persona = このペルソナのメモ
    .channel = このチャンネルのメモ
command-config-reunion-note = 久しぶりに来た人のことをペルソナに知らせる
    .days = 何日ぶりから知らせるか。0 でオフ、初期値は 7
command-config-prompt-layout = プロンプトの並べ方を選ぶ
    .layout = 多くのプロバイダーでは cached のほうが安くなります
command-config-recall = 過去の発言に割くプロンプトの量を決める
    .tokens = トークン数。初期値は 1000
command-config-story = プロンプトのうち、あらすじに使う量を決める
    .tokens = トークン数。0 で入れない。標準は 800

## /server

command-server = チャンネル、メンバー、タイムゾーン、保存期間、利用額
command-server-channel-prompt = チャンネルごとに、システムプロンプトに書き足す、または差し替える
    .mode = append（追加）、replace（差し替え）、remove（削除）。初期値は append
command-server-timezone = サーバーのタイムゾーンを決める
    .zone = 例: 東京、new york、Europe/Paris、UTC+9
command-server-channel = チャンネルを隔離する、またはボットを止める
    .mode = isolated: ほかと情報を共有しない。off: 読まず、保存済みの発言も消す
command-server-auto-reply = 呼ばれなくてもペルソナが返事をするようにする
    .every = 何件ごとに返事をするか。1 で毎回、0 でオフ
command-server-retention = メッセージの保存期間を決める。それより古いものはすぐ消えます
    .days = 日数。0 なら保存しません。初期値は 365
command-server-member-permissions = サーバー管理権限のないメンバーにできることを決める
    .teach = サーバーやほかの人についての事実をペルソナに教える
    .condition = ごほうびとおしおき
    .refresh = 会話のリフレッシュ
command-server-access = ペルソナを呼び出せるロールを決める。管理者はいつでも呼び出せます
    .mode = everyone: 全員。managers: 管理者のみ。ロール指定時は allow: そのロールだけに許可、deny: 禁止、remove: 指定を解除
    .role = 許可・禁止・解除するロール
command-server-cooldown = メンバーが次にペルソナを呼び出せるまでの待ち時間を決める
    .seconds = 秒数。初期値の 0 は待ち時間なし。管理者には適用されません
command-server-language = プロンプトとお知らせの言語を決める、または確かめる
    .language = auto: サーバー、運用者、最初の管理者の言語に合わせます
command-server-mcp = 運用者が用意した MCP サーバーのオン・オフを切り替える
    .name = MCP サーバーの名前
command-server-user-blacklist = ペルソナが相手にしない人
command-server-user-blacklist-add = ミュートまたはブロックする
    .user = 対象の人
    .kind = mute: 呼び出せない。block: 発言も見えない。初期値は block
    .persona = 省略するとすべてのペルソナ
command-server-user-blacklist-remove = ミュートやブロックを解除する、または一覧を見る
    .user = 対象の人。省略すると一覧を表示します
command-server-user-blacklist-limit = ペルソナが自分の判断でミュート・ブロックできる時間の上限を決める
    .minutes = 最長の分数。初期値は 60
command-server-expressions = サーバーの絵文字とスタンプ
command-server-expressions-initialize = 絵文字とスタンプの説明をモデルに作らせ、ペルソナが使い分けられるようにする
command-server-stm = すべてのチャンネルの短期記憶
command-server-stm-manage = 短期記憶の一覧を見る、またはチャンネルごとに消す
    .clear = 消すチャンネル
command-server-spending = 今月の利用状況を見る、または上限を決める
    .monthly = サーバー全体の月の上限。5（米ドル）や 2M tokens など。0 で上限なし
    .member_daily = メンバー 1 人あたりの 1 日の上限。書き方は同じです

## /capabilities

command-capabilities = 機能のオン・オフ
command-capabilities-list = ここで使える機能を一覧する
command-capabilities-manage = 機能をひとつ切り替える。データは残ります
command-capabilities-manage-userblocking = ペルソナが一時的に相手をミュート・ブロックできる
command-capabilities-manage-emojiusage = ペルソナがサーバーの絵文字を使う
command-capabilities-manage-stickerusage = ペルソナがサーバーのスタンプを送る
command-capabilities-manage-personalization = ペルソナが呼び名と個人の記憶を使う
command-capabilities-manage-shorttermmemory = ペルソナが要約を持ち、最近話した別のチャンネルも思い出す
command-capabilities-manage-selfteaching = ペルソナが自分で記憶を保存・修正する
command-capabilities-manage-recall = ペルソナが過去の発言を思い出す
command-capabilities-manage-urlfetch = ペルソナが公開ページとマニュアルを読む
command-capabilities-manage-notes = 会話からノートとあらすじを作る
command-capabilities-manage-conditioning = ペルソナにごほうびやおしおきができる

## /persona

command-persona = キャラクターの作成、取り込み、設定
command-persona-create = ペルソナを作る
    .name = 名前
command-persona-edit = ペルソナの名前、呼び出しの言葉、アイコンを変える
    .name = 対象のペルソナ
    .new_name = 新しい名前
    .triggers = 呼び出しに使う言葉（カンマ区切り）
command-persona-remove = 確認のうえでペルソナを削除する
    .name = 対象のペルソナ
command-persona-list = ペルソナと呼び出しの言葉を一覧する
command-persona-main = メンションに答えるペルソナを選ぶ。ボットの名前とアイコンも変わります
    .persona = 対象のペルソナ
command-persona-speak = ペルソナに今すぐ話させる
command-persona-prompt = ペルソナ専用の指示
command-persona-prompt-set = ペルソナのプロンプトを書く
command-persona-prompt-remove = ペルソナのプロンプトを消す
command-persona-attribute = ペルソナの性格や話し方
command-persona-attribute-add = 特徴を追加する
command-persona-attribute-edit = 特徴を書き直す
command-persona-attribute-remove = 特徴を消す
command-persona-sample-dialogue = ペルソナの話し方の例
command-persona-sample-dialogue-add = 会話例を追加する
command-persona-sample-dialogue-edit = 会話例を書き直す
command-persona-sample-dialogue-remove = 会話例を消す
command-persona-sprites = ペルソナの表情差分
command-persona-sprites-add = 表情を追加する
    .name = 表情の名前（例: 笑顔）
command-persona-sprites-edit = 表情の画像や使いどころを変える
    .name = 対象の表情
command-persona-sprites-remove = 表情を消す
    .name = 対象の表情
command-persona-stm = ペルソナが持つ、このチャンネルの要約
command-persona-stm-view = このチャンネルの要約を見る
command-persona-stm-edit = このチャンネルの要約を書き直す

## /memory

command-memory = 記憶、資料、ノート、あらすじ、過去の会話
command-memory-server = このサーバーについての記憶
command-memory-server-add = ペルソナがいつも覚えておく事実を保存する
    .persona = 省略するとすべてのペルソナ
command-memory-server-edit = サーバーの記憶を書き直す
    .persona = このペルソナだけの記憶にする
command-memory-server-remove = サーバーの記憶を消す
command-memory-server-list = ここで有効なサーバーの記憶を一覧する
    .persona = このペルソナが持つ記憶だけ
command-memory-personal = あなたについての記憶
command-memory-personal-add = 自分についての事実を保存する
    .persona = 省略するとすべてのペルソナ
command-memory-personal-edit = 自分についての記憶を書き直す
    .persona = このペルソナだけの記憶にする
command-memory-personal-remove = 自分についての記憶を消す
command-memory-personal-list = ここで有効な、自分についての記憶を一覧する
    .persona = このペルソナが持つ記憶だけ
command-memory-notes = 会話から自動で取ったノート
command-memory-notes-list = 自分についてのノートと、自分の発言から取ったノートを一覧する。管理者はすべて見られる
    .about = この人についてのノートだけ
    .search = この言葉を含むノートだけ
command-memory-notes-edit = 自分についてのノートを書き直す。管理者はどのノートも直せる
command-memory-notes-remove = 自分についてのノートを消す。管理者はどのノートも消せる
command-memory-notes-update = 取り込んだ過去ログも含め、このチャンネルのノートを今すぐ取る
command-memory-story = このチャンネルの出来事を章ごとにまとめたあらすじ
command-memory-story-view = このチャンネルのあらすじと、まだ決着していないことを見る
command-memory-story-edit = このチャンネルのあらすじの章を書き直す
    .chapter = 章の ID。入力すると検索できます。省略すると最新の章
command-memory-history = 過去の会話
command-memory-history-import = このチャンネルの過去ログやチャットログを読み込み、思い出せるようにする
    .messages = 新しいほうから何件読むか。初期値は 5000
    .file = ここで続けたいSillyTavernのチャットログ（JSONL）
    .persona = キャラクターを演じるペルソナ（既定：同じ名前のペルソナ）

## /conditioning

command-conditioning = ペルソナへのごほうびとおしおき
command-conditioning-reward = よかったところをペルソナに伝える
command-conditioning-reward-feed = おやつをあげる
command-conditioning-reward-headpat = 頭をなでる
command-conditioning-reward-hug = ハグする
command-conditioning-reward-kiss = キスする
command-conditioning-reward-tickle = くすぐる
command-conditioning-punish = いやだったところをペルソナに伝える
command-conditioning-punish-bite = かみつく
command-conditioning-punish-bonk = ぽかりとたたく
command-conditioning-punish-pinch = つねる
command-conditioning-punish-spank = おしりをたたく
command-conditioning-punish-squeeze = むぎゅっとつぶす
command-conditioning-manage = ごほうびとおしおきの記録を見る、または消す
    .remove = 消す記録の ID

## /tool

command-tool = プロンプトと費用の確認、不在中のまとめ、リフレッシュ、停止、やり直し
command-tool-prompt = モデルに見えているものを確かめる
command-tool-prompt-snapshot = プロンプトをファイルで受け取る
    .format = text: ブロックごとに表示。json: リクエストそのもの
    .turn = next: いま送るとしたら。last: 最後に送ったもの
    .message = あなたがこう言った直後として作る
command-tool-prompt-why = ある内容がプロンプトに入っているか、入っていないならなぜかを調べる
    .text = 調べたい内容に含まれる言葉
    .message = あなたがこう言った直後として調べる
command-tool-estimate = 返事にかかる費用
command-tool-estimate-cost = 次のプロンプトのトークン数と料金をブロックごとに見る
command-tool-catch-up = いない間のこのチャンネルの出来事を、自分だけに教えてもらう
    .since = 3時間前、昨日、3月4日など。省略すると、ここでの自分の最後の発言から
command-tool-refresh = このチャンネルの会話を仕切り直す。長期記憶は残ります
command-tool-stop = 書いている途中の返事を止める
command-tool-retry = 最後の返事を書き直させる
    .hint = どう変えてほしいか
command-tool-continue = 最後の返事の続きを書かせる
command-edit-reply = 返事を編集
command-delete-reply = 返事を削除

## /personal and /help

command-personal = あなたの呼び名、プライバシー、データ
command-personal-nickname = ここでペルソナに何と呼ばれたいかを決める
    .name = 呼び名
    .aliases = ほかの人から呼ばれている別名（カンマ区切り）
command-personal-privacy = 自分の発言を保存させず、ほかの人への返事にも使わせない
    .hidden = オンにすると、保存済みの発言も消えます
command-personal-forget = ある話題について、自分に関する記録を探して消す
    .text = 探す言葉
command-personal-export = 自分に関するデータをファイルで受け取る
command-personal-erase = 確認のうえで、すべてのサーバーから自分に関するデータを消す
command-help = ボットとの話し方とコマンドの案内
    .topic = コマンドのグループ、書き分けの案内（guide）、保存される内容（about）
