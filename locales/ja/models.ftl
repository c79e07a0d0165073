## Choosing a provider

models-label = { $brand }
models-label-compatible = その他の OpenAI 互換サーバー
models-label-starter = お試しモデル（キー不要・小型・英語のみ）

## Mistakes in the settings

models-in-table = tabane.toml の [models.{ $name }]: { $problem }
models-provider-misspelt = 「{ $name }」というプロバイダーはありません。「{ $near }」ではありませんか？
models-provider-unknown = プロバイダー（TABANE_PROVIDER）は次から選んでください: { $names }。その他の OpenAI 互換サービスは「openai」を選び、アドレスを TABANE_MODEL_URL に設定します。
models-no-provider = モデルか API キーは設定されていますが、プロバイダーが未設定です。TABANE_PROVIDER（tabane.toml では `provider`）を設定するか、`tabane setup` を実行してください。
models-no-url = プロバイダー「{ $provider }」にはサーバーのアドレスが必要です。TABANE_MODEL_URL（tabane.toml では `url`）に http://localhost:8080/v1 のように設定してください。
models-bad-url = モデルのアドレス（TABANE_MODEL_URL、tabane.toml では `url`）が URL になっていません。http://localhost:8080/v1 や https://example.com/v1 の形で書いてください。
models-malformed-key = API キーに空白など、キーには使われない文字が入っています。プロバイダーのページからキーだけをコピーし直してください。
models-bad-header-name = モデルの `headers` に、ヘッダー名として使えない名前があります。名前には英数字とハイフンだけを使い、name = "value" の形で書いてください。
models-bad-header-value = モデルの `headers` にある `{ $name }` の値に、改行などヘッダーに使えない文字が含まれています。余分なものを含めずにコピーし直してください。
models-header-reserved = ヘッダー `{ $name }` は tabane が自動で設定します。モデルの `headers` から削除してください。
models-name-too-long = モデル名が { $max } 文字を超えています。TABANE_MODEL にはプロバイダーの一覧にある ID を設定してください。
models-out-of-range = モデルの `{ $setting }` は { $min } 以上 { $max } 以下にしてください。
models-bad-prices = モデルの `prices` は 100 万トークンあたりの米ドルで、0 から 100,000 の範囲で書いてください。
models-price-assumed = `{ $model }` は料金がわからないため、100 万トークンあたり入力 { $input }、出力 { $output } と高めに見積もって計上します。ボットの運営者は、tabane.toml の `prices` で実際の料金を設定できます。
models-extra-reply-cap = モデルの `extra` から `{ $field }` を外し、代わりに `reply_tokens` を設定してください。プロンプトが返信の分の余裕を残すようになります。
models-extra-reserved = リクエストの `{ $field }` は `extra` や `omit` では変更できません。設定から外してください。
models-same-name = 「{ $name }」という名前のモデルが 2 つあります。tabane.toml で片方の名前を変えてください。
models-unknown-fallback = 予備のモデル「{ $name }」は tabane.toml にありません。次から選んでください: { $names }。
models-unknown-name = 「{ $name }」というモデルはありません。設定されているのは { $names } です。ほかのモデルは `tabane.toml` に `[models.名前]` の表として追加してください。
models-notes-no-provider = TABANE_NOTES_MODEL のモデルは tabane.toml になく、問い合わせ先のプロバイダーも設定されていません。`tabane setup` でプロバイダーにつなぐか、この設定を外してください。
models-built-without-local = この tabane は、お試しモデルとローカル埋め込み（`local-models` 機能）なしでビルドされています。`tabane setup` でプロバイダーにつなぐか、標準の構成でインストールし直してください。

## A model gave no reply

models-overflow = 会話が長すぎてモデルに収まりません。`/tool estimate cost` で内訳を確認でき、`/tool refresh` で仕切り直せます。ボットの運営者は、モデルの実際の上限を TABANE_CONTEXT_TOKENS に設定できます。
models-no-tools = このモデルはツールを使えないため、以降はツールなしで話します。もう一度お試しください。
models-no-vision = このモデルは画像を見られないため、以降は画像を送りません。もう一度お試しください。
models-no-temperature = このモデルは temperature を受け付けないため、`/config model` で設定した値は以降送りません。もう一度お試しください。続く場合、ボットの運営者はモデルの `extra` から `temperature` を外してください。
models-refusal = モデルまたはプロバイダーに回答を断られました。言い方を変えるか、前のメッセージが原因なら `/tool refresh` をお試しください。
models-empty = モデルの返信が 2 回続けて空でした。もう一度お試しください。
models-allowance-spent = モデルが話し始める前に返信のトークン上限を使い切りました。もう一度お試しください。続く場合、ボットの運営者は tabane.toml の `reply_tokens` を増やすか、モデルの推論を弱めてください。
models-bad-tool-call = モデルがツールを正しく呼び出せませんでした。もう一度お試しください。
models-no-model = モデルが選ばれていません。ボットの運営者は TABANE_MODEL（tabane.toml では `model`）を設定するか、`tabane setup` を実行してください。
models-unknown = プロバイダーの一覧に「{ $model }」というモデルはありません。一覧になくても使える場合があります。使えなければ、TABANE_MODEL（tabane.toml では `model`）を直すか、`tabane setup` で一覧から選んでください。
models-misspelt = プロバイダーの一覧に「{ $model }」というモデルはありません。「{ $near }」の間違いであれば、TABANE_MODEL（tabane.toml では `model`）を直してください。
models-retired = 「{ $model }」は提供が終了しており、もう使えません。TABANE_MODEL（tabane.toml では `model`）を現行のモデルに変えるか、`tabane setup` で選び直してください。
models-no-key = このプロバイダーには API キーが必要です。ボットの運営者は { $url } でキーを作って TABANE_API_KEY に設定するか、`tabane setup` を実行してください。
models-bad-key = API キーがプロバイダーに受け付けられませんでした。ボットの運営者は TABANE_API_KEY（tabane.toml では `api_key`）を確認するか、新しいキーで `tabane setup` を実行してください。
models-needs-workspace = この API キーで Anthropic を使うには、キーで利用できるワークスペースの ID が必要です。ボットの運営者は、Claude Console の Settings → Workspaces で ID をコピーし、tabane.toml のモデル設定に `headers = {"{"} anthropic-workspace-id = "wrkspc_…" {"}"}` を追加してください。特定のワークスペース用のキーを作り直す方法もあります。
models-forbidden = プロバイダーにアクセスを拒否されました（{ $words }）。ボットの運営者は、この API キーと地域でこのモデルを使えるか確認してください。
models-no-credit = プロバイダーの残高または利用枠がなくなりました。ボットの運営者はプロバイダーの請求ページで残高を追加するか上限を上げてください。枠のリセットを待つこともできます。
models-rate-limited = プロバイダーがリクエストを制限しています。1 分ほど待ってからお試しください。
models-rate-limited-for = プロバイダーがリクエストを制限しています。{ $minutes } 分ほど待ってからお試しください。
models-needs-responses = このモデルのツールは OpenAI の Responses API でしか使えません。ボットの運営者は TABANE_PROVIDER を openai-responses にしてください。
models-data-policy = OpenRouter では、このモデルはプロンプトを保存するホストでしか使えません。tabane は標準でそうしたホストを避けます。ボットの運営者は別のモデルを選ぶか、docs/models/openrouter.md の手順で許可してください。
models-not-found = モデルのサーバーに、そのモデルまたはアドレスがありません（{ $words }）。ボットの運営者は TABANE_MODEL と TABANE_MODEL_URL を確認するか、`tabane doctor` を実行してください。
models-rejected = プロバイダーがリクエストを受け付けませんでした（{ $words }）。ボットの運営者はモデルの設定を確認してください。送る内容は `/tool prompt snapshot` で見られます。
models-unavailable = プロバイダーで障害が起きています（{ $words }）。しばらくしてからお試しください。
models-unreachable = { $origin } のモデルに接続できません（{ $cause }）。ボットの運営者は、サーバーが動いているか、TABANE_MODEL_URL が正しいかを確認してください。
models-redirected = モデルのサーバーが { $to } への転送を求めていますが、tabane はキーを持ったまま転送には従いません。そのアドレスで正しければ、ボットの運営者は TABANE_MODEL_URL に設定してください。
models-not-a-model = { $origin } で応答しているのはモデルの API ではありません。ボットの運営者は TABANE_MODEL_URL と TABANE_PROVIDER を確認してください。
models-silent = モデルから { $seconds } 秒間応答がなかったため、待つのをやめました。もう一度お試しください。遅いだけなら、ボットの運営者は tabane.toml の `timeout_seconds` と `stall_seconds` を増やせます。
models-broken = モデルの返信が途中で切れました。もう一度お試しください。
models-endless = モデルの返信が終わらないため、打ち切りました。もう一度お試しください。

## Embeddings

models-embedding-unnamed = TABANE_EMBEDDING_MODEL にモデル名がありません。openai:text-embedding-3-small や paraphrase-multilingual-MiniLM-L12-v2 を指定するか、設定を外して単語だけで検索してください。
models-embedding-unserved = プロバイダー「{ $provider }」には埋め込み機能がありません。TABANE_EMBEDDING_MODEL に別のプロバイダーのモデル（openai:text-embedding-3-small）かローカルのモデル（paraphrase-multilingual-MiniLM-L12-v2 や local:OWNER/NAME）を指定するか、設定を外してください。
models-embedding-bad-key = 埋め込みモデル { $model } には有効な API キーが必要です。ボットの運営者は TABANE_EMBEDDING_API_KEY を設定してください。
models-embedding-misconfigured = 埋め込みモデル { $model } を使えませんでした（{ $words }）。ボットの運営者は TABANE_EMBEDDING_MODEL と TABANE_EMBEDDING_URL、サーバーが動いているかを確認してください。
models-embedding-failed = 埋め込みモデル { $model }（TABANE_EMBEDDING_MODEL）の呼び出しに失敗しました。{ $problem }
models-embedding-nonsense = { $model } の応答に使える埋め込みがありません。TABANE_EMBEDDING_MODEL が埋め込み用のモデルか確認してください。
