## Drafting a persona

command-persona-generate = アイデアからペルソナの下書きを作る
    .idea = どんな人物か。短くても詳しくても
    .picture = 見た目の参考。アイコンにもなります
    .draw_avatar = アイコンを生成する
command-persona-generate-keep = 下書きに名前を付ける

draft-ask-idea = アイデア: { $idea }
draft-ask-taken = 次の名前はほかのキャラクターが使っているので、避けてください: { $names }
draft-ask-another = 前の案は採用されませんでした。アイデアは守ったまま、それ以外は次の案とはっきり違うものにしてください: { $gist }
draft-ask-picture = 画像はこのキャラクターの姿です。外見は画像に合わせ、アイデアに書かれていない部分のヒントにもしてください。
draft-progress = キャラクターを考えています…
draft-starter = お試し用のモデルは小さすぎて、キャラクターを作れません。`tabane setup` で本格的なモデルにつなぐか、`/persona create` で手作りしてください。
draft-unusable = モデルに 2 回頼みましたが、キャラクターとして読める答えが返りませんでした。何も保存していません。もう一度試すか、アイデアの書き方を変えるか、`/config model` で別のモデルを選んでください。
draft-unsaved = これは下書きで、まだ保存されていません。採用した後で、各項目を編集できます。
draft-has-avatar = 画像はアイコンになります。
draft-picture-unseen = このモデルは画像を見られないため、文章だけから作りました。画像はアイコンとして使います。
draft-lacks = モデルが書かなかった項目: { $parts }。作り直すか、採用した後で追加してください。
draft-needs-name = { $name }という名前は、すでに使われているか Discord で使えないため、採用するときに別の名前を聞きます。
draft-kept = { $name }を作りました。呼び出しの言葉: { $triggers }。`/persona greet persona:{ $name }` であいさつしてもらえます。
draft-dropped = 下書きを破棄しました。何も保存していません。
button-keep = 採用する
button-redo = 作り直す
button-drop = 破棄する

## Viewing a persona

command-persona-view = ペルソナをカードで表示する

view-name = **{ $name }** · 呼び出しの言葉: { $triggers }
view-name-main = **{ $name }**（メイン）· 呼び出しの言葉: { $triggers }
view-part =
    .prompt = プロンプト
    .attributes = 特徴
    .samples = 会話例
    .greetings = あいさつ
view-empty = まだありません。
view-more = …ほか { $count } 件
view-sprites = 表情: { $names }
view-lore = 専用のロアエントリー: { $count } 件（`/persona lore list persona:{ $name }`）
view-note = コンテキストメモ: { $text }
view-avatar-advice = アイコンは `/persona edit name:{ $name } avatar:…` で設定できます。
view-for-managers = プロンプト、特徴、会話例を読めるのは管理者だけです。
view-list = **{ $name }の{ $part }**。`/{ $command } persona:{ $name }` で削除できます。
button-identity = 名前と呼び出しの言葉
button-edit-item = { $number } を編集
button-add = 追加
button-more = 続きを見る
button-view = { $name }を見る

## Greetings

command-persona-greeting = ペルソナの最初のひとこと
command-persona-greeting-set = あいさつを書く
    .number = 何件目か。省略すると 1。次の番号なら追加
command-persona-greeting-remove = あいさつを消す
    .number = 何件目か。省略すると 1

greeting-saved = { $name }の { $number } 件目のあいさつを保存しました。`/persona greet persona:{ $name } number:{ $number }` で投稿できます。
greeting-removed = { $name }の { $number } 件目のあいさつを消しました。後ろのものは番号が繰り上がります。
greeting-unknown = { $name }に { $number } 件目のあいさつはありません（いまは { $count } 件）。`/persona greeting set persona:{ $name } number:{ $next }` で追加できます。
