## キャスト

command-server-cast = チャンネルに登場するペルソナを決める
    .personas = 名前をカンマ区切りで。先頭が進行役。「全員」で解除
cast-set = #{ $channel } に登場するのは { $names } です。メンションと自動返信には **{ $lead }** が答えます。
cast-hand-over = ペルソナどうしで番を渡せます（続けて { $limit } 回まで）。
cast-everyone = #{ $channel } ではどのペルソナでも呼べます。絞るには `/server cast personas:` を使ってください。
cast-inherited = #{ $channel } はスレッドなので、親チャンネルのキャスト（{ $names }）を引き継ぎます。
cast-absent = { $name }はこのチャンネルのキャスト（{ $names }）に入っていません。管理者が `/server cast` で変更できます。
prompt-in-cast = この場にいて、自分の台詞は自分で言う。代わりに書かないこと
prompt-cue-handed-over = あなたは{ $persona }です。{ $name }から番が回ってきました。何を言い、どう動きますか？

## ペルソナ専用のシステムプロンプト

system-prompt-own = **{ $name }** 専用のシステムプロンプトを設定しました。ほかのペルソナはサーバーのものを使います。
system-prompt-own-removed = **{ $name }** はサーバーのシステムプロンプトに戻りました。
system-prompt-own-absent = **{ $name }** 専用のシステムプロンプトはありません。サーバーのものを戻すには `persona` を省いてください。
system-prompt-narrates-all = これで全員が語り手になります。語り手を一人だけにするには、`/config system-prompt remove` のあと、このコマンドを `persona:` 付きで実行してください。
system-prompt-channel-wins = このチャンネルでは、チャンネルのプロンプトが代わりに使われます。`/server channel-prompt` を確認してください。
why-own-system-prompt = { $name }には専用のシステムプロンプトがあり、そちらが使われます。

## 秘密

command-persona-secret = 一人のペルソナだけが知っていること
command-persona-secret-add = メンバーにもほかのペルソナにも見えない秘密を教える
    .only_here = このチャンネルと、その会話が届く範囲だけにする
command-persona-secret-list = 秘密と、ペルソナが黙って保存した記憶を一覧する
    .persona = 省略するとすべてのペルソナ
command-persona-secret-remove = 秘密を消す
    .id = 秘密の番号
secret-saved = 秘密 { $id } として保存しました。知っているのは **{ $name }** だけです。モデルはうまく聞き出されると話すことがあるので、現実の秘密は入れないでください。
secret-names-members = { $names } さんの名前が入っているため、本人は `/memory personal list` で読めます。
secrets-heading = ここで参照できる秘密:
secrets-empty = ここで参照できる秘密はありません。`/persona secret add` で追加できます。
secret-about = { $name } さんについて
memory-secret = 秘密
memory-of-character = キャラクター「{ $name }」について
prompt-secrets = あなただけが知っている秘密。踏まえて振る舞い、物語がその段階に来るまでは明かさないこと:
prompt-secret = 秘密

## プレイヤーのキャラクター

command-personal-character = 自分が演じるキャラクター
command-personal-character-set = キャラクターを演じる。ペルソナはこの名前と設定であなたに接します
    .name = キャラクターの名前
    .description = ペルソナに知っておいてほしい設定
    .channel = このチャンネルだけにする。省略するとサーバー全体
    .proxy = PluralKit などのプロキシがこの名前で投稿したときだけ使う
command-personal-character-remove = 自分のキャラクターを消す
    .name = 消すキャラクター。省略すると、ここで演じているもの
    .channel = 設定したチャンネル
command-personal-character-list = 自分のキャラクターを一覧する
character-in-channel = #{ $channel }
character-in-server = このサーバー
character-set = { $place }では **{ $name }** を演じます。素の自分として話すときは `((こう書く))` か、行の頭に `//` を付けてください。
character-set-proxy = { $place }でプロキシが **{ $name }** として投稿すると、この設定がペルソナに伝わります。
character-kept = **{ $name }** も残してあります。同じ名前をもう一度設定すれば戻れます。
character-overridden = このチャンネルでは、ここ専用に設定した **{ $name }** のままです。
character-removed = { $place }の **{ $name }** を消しました。
character-unknown = ここには該当するキャラクターがいません。`/personal character list` で確認できます。
character-name-blank = キャラクターの名前には文字か数字が必要です。別の名前にしてください。
character-name-taken = { $name }はここのペルソナです。キャラクターには別の名前を付けてください。
characters-heading = あなたのキャラクター:
characters-empty = ここにはキャラクターがいません。`/personal character set` で作れます。
character-played = 演じている
characters-full = キャラクターは一つのサーバーに { $limit } 人までです。`/personal character remove` で減らしてください。
characters-too-large = このサーバーのキャラクターが合計 { $megabytes } MB に達しました。設定を短くするか、`/personal character remove` で減らしてください。
prompt-character = { $name }（@{ $handle } が演じるキャラクター）
why-character-absent = この会話に出ていないキャラクター「{ $name }」についての記憶です。

## DM への訪問

command-server-visits = メンバーが DM でペルソナと話せるようにする。費用はこのサーバー持ちです
    .allowed = 許可するかどうか
    .persona = 省略すると、今いるすべてのペルソナ
command-persona-visit = このサーバーのペルソナと DM で話す
    .end = 訪問を終える
visits-allowed = メンバーは `/persona visit` で、{ $names } と DM で話せるようになりました。費用はこのサーバーの上限（`/server spending`）から引かれ、DM の内容がサーバーに伝わることはありません。
visits-closed = { $names } とは DM で話せなくなりました。進行中の訪問も終了します。
visits-not-here = 訪問は、Discord のサーバーからメンバーの DM へ行うものです。そのサーバーで実行してください。
visit-not-allowed = { $name }は DM には来られません。管理者が `/server visits` で許可できます。
visit-begun = DM を送ってください。{ $until } まで **{ $name }** が返事をします。延長するにはここでもう一度このコマンドを、終えるには `end:true` を付けて実行してください。DM の内容はこのサーバーには伝わらず、管理者に見えるのは費用だけです。
visit-current = { $until } まで、{ $server } の **{ $name }** と話せます。延長はそのサーバーで `/persona visit`、終了は `/persona visit end:true` です。
visit-ended = 訪問を終えました。DM は元のペルソナに戻ります。
visit-none = 進行中の訪問はありません。サーバーで `/persona visit` を実行すると始められます。
visit-lapsed = 訪問の期限が切れたか終了されたため、今のメッセージには返事をしていません。続けるには、そのサーバーでもう一度 `/persona visit` を実行してください。それまで DM は元のペルソナに戻ります。
visit-managers-only = { $name }は { $server } のペルソナなので、中身の確認、書き出し、変更ができるのはそのサーバーの管理者だけです。管理者なら、そちらで `/persona visit` を実行してから 1 時間以内にもう一度どうぞ。
visit-own-setup = これは DM の元のペルソナの設定で、{ $name }が来ている間は使われません。
visit-no-dms = このボットの運営者が、あなたとの DM を許可していません。運営者に相談してください。
