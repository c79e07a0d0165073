## Dice

command-tool-roll = みんなに見えるようにダイスを振る
    .dice = 2d6+3、4d6kh3、1d100<=65 など。後ろに何の判定かを書けます
command-capabilities-manage-dice = ペルソナがダイスを振る

prompt-roll = 本物のダイス: { $name }の出目 { $text }
dice-success = 成功
dice-failure = 失敗
dice-against = 目標値 { $target } に{ $verdict }
dice-dropped = { $kept }; 除外 { $dropped }
dice-unreadable = 「{ $typed }」はダイスとして読めません。`d20`、`2d6+3`、`4d6kh3`、`1d100<=65` のように書き、修正値は数字にしてください。ラベルは最後に、スペースを空けて書きます。
dice-in-label = ラベルの後ろにもダイスがあり、このままでは振られません。`1d8+2d6 炎の剣` のようにダイスを `+` でつないでラベルを最後に置くか、ラベルを `#` で始めてください。
dice-none = ダイスの個数と面数は 1 以上にしてください。
dice-keeps = 残すダイスは 1〜{ $count } 個にしてください（例: `4d6kh3`）。
dice-cannot-explode = 振り足しができるのは、数字の面が 2 つ以上あるダイスだけです。`!` を外してください。
dice-too-long = { $length } 文字あります。ダイスの式は { $limit } 文字までなので、短くしてください。
dice-too-many = 一度に振れるダイスは { $limit } 個までです。何回かに分けてください。
dice-repeats = 繰り返しは 1〜{ $limit } 回です（例: `6#4d6kh3`）。
dice-number-too-large = 式に使える数は { $limit } までです。小さい数にしてください。
dice-total-too-large = 合計が 1 兆を超えます。小さい数にしてください。
dice-divides-by-zero = 0 で割ることになります。`/` の後ろを直してください。

## The versions of a reply

command-tool-version = 書き直した返事のバージョンを切り替える
    .number = 表示するバージョン。省略するとボタンが出ます
command-config-reply-buttons = 返事の下に、書き直し・続き・バージョン切り替えのボタンを付ける

button-previous = ◀ 前へ
button-next = 次へ ▶
button-retry = 書き直す
button-continue = 続き
retrying-and-keeping = 書き直します。前のバージョンは残してあり、このボタンか `/tool version` で戻せます。
retry-failed = 前の返事は残してあります。`/tool version number:{ $number }` で戻せます。
version-shown = { $count } 件中 { $number } 件目のバージョンを表示しています。ペルソナが知っているのは、このバージョンと、そのとき保存した内容だけです。
version-none-shown = いま表示中のバージョンはありません。前のバージョンが { $count } 件残っています。
version-unknown = その返事のバージョンは 1〜{ $count } です。この中から選んでください。
version-busy = いま別の返事を書いているところです。切り替えられるのは最新の返事だけです。`/tool stop` で止められます。
versions-none = 最新の返事には、ほかのバージョンがありません。`/tool retry` で、いまの返事を残したまま書き直せます。
versions-not-stored = このサーバーはメッセージを保存しない設定のため、前のバージョンも残りません。`/server retention` で変更できます。
reply-not-latest = それはもう最新の返事ではありません。書き直し、続き、バージョンの切り替えができるのは最新の返事だけです。
reply-buttons-on = これからの返事に、書き直し・続き・バージョン切り替えのボタンが付きます。書き直しと切り替えができるのは、話しかけた本人と管理者です。
reply-buttons-off = これからの返事にボタンは付きません。`/tool retry`、`/tool continue`、`/tool version` で同じことができます。
