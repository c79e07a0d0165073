## チャット補完プリセットとサンプリング。

## What the model reads

prompt-opening = ここから会話が始まります
prompt-cue-closing = あなたは{ $persona }です。上の会話で、次はあなたの番です。
prompt-beside-preset = 各メッセージの先頭は発言者の名前です。{ $persona }の返事には名前を付けないでください。

## Sampling

command-config-model = サーバー、ペルソナ、チャンネルで使うモデルやサンプリングを選ぶ
    .name = モデル。inherit で指定を解除。どちらもサンプリングは設定し直しになります
    .persona = このペルソナだけ
    .channel = このチャンネルだけ
    .temperature = 高いほど意外な返事になります。省略するとモデルの初期値
    .top_p = 確率の高い語から、この割合までを候補にします。1 ですべて
    .top_k = 確率の高い語を、この個数だけ候補にします。0 ですべて
    .min_p = 最有力の語に比べて、確率がこの割合未満の語を除きます。0 でオフ
    .top_a = モデルの確信が強いほど候補を絞ります。0 でオフ
    .frequency_penalty = 高いほど、何度も出た語を避けます。0 でオフ
    .presence_penalty = 高いほど、一度でも出た語を避けます。0 でオフ
    .repetition_penalty = 1 より大きいと繰り返しを避けます。1 でオフ
    .seed = モデルの乱数を固定する数
    .max_tokens = 返事の長さの上限。運用者の設定は超えられません
model-in-use = { $holder }のモデルは `{ $name }`（{ $id }）です。
sampling-set = サンプリング: { $values }
sampling-removed = 解除した設定: { $values }
sampling-ignored = `{ $model }` では次の設定は効きません: { $names }
models-no-sampler = このモデルのサーバーがサンプリングの設定を受け付けなかったため（{ $words }）、以降は temperature だけを送ります。もう一度お試しください。続く場合、ボットの運営者はモデルの `extra` を確認してください。

## Snapshots

snapshot-preset = プリセット「{ $name }」の順序で組み立てています。
snapshot-preset-prompts = プロンプト { $numbers }

## /config preset

command-config-preset = SillyTavern のチャット補完プリセット
command-config-preset-import = SillyTavern のチャット補完プリセットを取り込む
    .file = プリセットの JSON ファイル
    .name = 付ける名前。省略するとファイル名
command-config-preset-use = サーバー、ペルソナ、チャンネルで使うプリセットを選ぶ
    .name = プリセット。none で使わない、inherit で指定を解除
    .persona = このペルソナだけ
    .channel = このチャンネルだけ
command-config-preset-list = プリセットの一覧や、その中のプロンプトを見る
    .name = プロンプトを見たいプリセット
command-config-preset-toggle = プリセットのプロンプトをオン・オフする
    .prompt = 番号か名前。入力して検索できます
    .enabled = オンかオフ。省略すると今の逆
    .name = プリセット。省略するとここで使用中のもの
command-config-preset-remove = プリセットを削除する
    .name = プリセット

import-is-a-preset = これは SillyTavern のチャット補完プリセットです。`/config preset import` で取り込んでください。
preset-not-one = このファイルにはプロンプトの一覧がなく、チャット補完プリセットではありません。テキスト補完のプリセット、Instruct や Context のテンプレート、正規表現スクリプトは取り込めません。SillyTavern で API にチャット補完を選び、AI 応答の設定からプリセットをエクスポートしてください。
preset-file-too-large = プリセットのファイルは { $megabytes } MB までです。ファイルが合っているか確認してください。
preset-too-many-prompts = このプリセットにはプロンプトが { $count } 個あります。上限は { $limit } 個です。SillyTavern で減らしてからエクスポートし直してください。
preset-prompt-too-long = プロンプト「{ $name }」が { $limit } 文字を超えています。SillyTavern で短くするか分けてから、エクスポートし直してください。
preset-too-much-text = プロンプトの合計が { $megabytes } MB を超えています。SillyTavern で減らしてからエクスポートし直してください。
preset-name-taken = 同じ名前のプリセットがすでにあります。`name` で別の名前を付けるか、先に `/config preset remove` で削除してください。
preset-name-barred = プリセットには `none` と `inherit` 以外の名前が必要です。`name` を付けて取り込み直してください。
presets-full = プリセットは 1 つのサーバーに { $limit } 個までです。`/config preset remove` で空きを作ってください。
presets-none = プリセットはまだありません。`/config preset import` で追加できます。
preset-unknown = 次のどれかを `name` に指定してください: { $names }
preset-gone = そのプリセットはたった今削除されました。
preset-imported = プリセット **{ $name }** を取り込みました。プロンプトは { $count } 個で、{ $on } 個がオンです。`/config preset use` で使い始められます。
preset-button-use = このサーバーで使う
preset-button-list = プロンプトを見る
preset-remark =
    .connection = 接続先とキー（保存も使用もしません）: { $names }
    .extensions = スクリプトなどの拡張（保存も実行もしません）: { $names }
    .scripts = スクリプトを取り除いたプロンプト（残りの内容を確認してください）: { $names }
    .unused = ここでは使わない設定: { $names }
    .out-of-range = 範囲外か、数値でないサンプリング設定（`/config model` で設定できます）: { $names }
    .unlisted = プリセットの順序に含まれず、SillyTavern でも送られないプロンプト: { $names }
    .undefined = 順序の中で重複しているか、対応するプロンプトがない項目: { $names }
    .role = ロールが不明なため、システムとして扱うプロンプト: { $names }
    .unknown-slot = 入れるものがない枠: { $names }
    .slot-settings = 独自の本文、深さ、トリガーを使わない枠: { $names }
    .needed = オフになっていたものの、必ず送る枠: { $names }
    .never = tabane にない種類の生成のためのプロンプト: { $names }
    .prefill = プリフィル（受け付けないプロバイダーが多いため、返事の書き出しではなく、ペルソナの直前の発言として送ります）: { $names }
preset-used = { $holder }のプロンプトを、`/config prompt-layout` の代わりにプリセット **{ $name }** の順序で組み立てます。結果は `/tool prompt snapshot` で見られます。
preset-overruled = `/config model` の次の設定は、プリセットより優先されます: { $values }
preset-none-used = { $holder }ではプリセットを使わないようにしました。
preset-inherited = { $holder }のプリセット指定を解除しました。
preset-beats-layout = ここではプリセットを使用中です。`/config preset use name:none` を実行するまでは、プリセットの順序が優先されます。
presets-heading = プリセットの一覧です。`name` を指定すると中のプロンプトを見られます。
preset-line = **{ $name }**: プロンプト { $count } 個中 { $on } 個がオン。{ $holders }で使用中。
preset-line-unused = **{ $name }**: プロンプト { $count } 個中 { $on } 個がオン。未使用。
preset-fact-slot = 枠
preset-fact-depth = 深さ { $depth }
preset-prompt-on = **{ $name }** の「{ $prompt }」をオンにしました。
preset-prompt-off = **{ $name }** の「{ $prompt }」をオフにしました。
preset-prompt-unknown = **{ $name }** にそのプロンプトはありません。`/config preset list` に `name` を指定すると番号を確認できます。
preset-prompt-unclear = 当てはまるプロンプトが複数あります。番号で指定してください: { $names }
preset-slot-needed = 「{ $prompt }」はオフにできません。返事には、会話とその参加者の情報が必要です。
preset-removed = プリセット **{ $name }** を削除しました。使用していた場所でも使われなくなります。

## /tool prompt why

why-preset = プリセット { $name } のプロンプト [{ $number }]:「{ $quote }」
why-preset-replaces = ❌ プリセットを使用中のため、初期プロンプトのこの部分は送られません。`/config preset use` で変更できます。
why-preset-unused = ❌ そのプリセットはここでは使われていません。`/config preset use` で選べます。
why-preset-off = ❌ オフになっています。`/config preset toggle prompt:{ $number }` でオンにできます。
why-preset-occasion = ❌ やり直しなど、別の種類のターンでだけ使われます。
why-preset-no-text = ❌ コメント、変数、成り立たない条件しかないため、ここでは本文がありません。
why-slot-off = ❌ `{ $block }` のこの部分が入る枠は、プリセットでオフになっています。`/config preset toggle` でオンにできます。
