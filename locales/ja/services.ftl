## Outside services

command-capabilities-manage-websearch = ペルソナがウェブを検索する
command-capabilities-manage-imagegen = 画像を生成できる
command-capabilities-manage-transcription = ペルソナがボイスメッセージを聞き取る
command-capabilities-manage-voicemessage = ペルソナがボイスメッセージを送る
capability-not-set-up = - `{ $name }`: **未設定**　{ $what }（ボットの運営者が `tabane setup` でサービスを追加すると使えます）

service-label-search = ウェブ検索
service-label-image = 画像生成
service-label-transcription = ボイスメッセージの聞き取り
service-label-speech = ボイスメッセージの読み上げ
service-unit-search = 検索 1 回
service-unit-image = 画像 1 枚
service-unit-transcription = 音声 1 分
service-unit-speech = 1,000 文字
service-described = { $service }: { $name }。{ $cost }
service-free = 無料として扱います。
service-price = { $unit }あたり { $price } として計上します。
service-price-assumed = 料金が不明なため、高めに見積もって{ $unit }あたり { $price } として計上します。実際の料金は { $settings }_PRICE で設定できます。

## Mistakes in the settings

service-provider-unknown = { $settings }_PROVIDER には次のいずれかを指定してください: { $names }。`tabane setup` でも設定できます。
service-no-url = プロバイダー「{ $name }」にはサーバーのアドレスが必要です。{ $settings }_URL を設定してください。
service-bad-url = { $settings }_URL がウェブアドレスになっていません。http://localhost:8888 や https://example.com の形で指定してください。
service-no-key = { $name } には API キーが必要です。{ $url } で作成して { $settings }_API_KEY に設定するか、{ $settings }_PROVIDER を削除してください。

## A call failed

service-bad-key = { $service }: API キーが受け付けられませんでした。ボットの運営者は { $settings }_API_KEY を確認してください。
service-no-credit = { $service }: アカウントの残高または利用枠がなくなりました。ボットの運営者がサービスの請求ページで追加できます。
service-busy = { $service }: ただいま混み合っています。1 分ほど待ってからもう一度お試しください。
service-refusal = { $service }: サービスのコンテンツフィルターに断られました。別の内容でお試しください。
service-broken = { $service }: 応答が途中で切れました。もう一度お試しください。
service-oversized = { $service }: 応答が { $mebibytes } MiB を超えたため、使えませんでした。内容を減らしてお試しください。
service-silent = { $service }: { $seconds } 秒待っても応答がありませんでした。しばらくしてからお試しください。遅いだけなら、ボットの運営者が { $settings }_TIMEOUT_SECONDS を増やせます。
service-unavailable = { $service }: サービス側で問題が起きています（{ $words }）。しばらくしてからお試しください。
service-failed = { $service }: リクエストに失敗しました（{ $words }）。続く場合は、ボットの運営者が `tabane doctor` で { $settings }_ の設定を確認してください。
service-rejected = { $service }: リクエストが拒否されました。続く場合は、ボットの運営者が `tabane doctor` で { $settings }_ の設定を確認してください。
service-nonsense = { $service }: 応答を読み取れませんでした。ボットの運営者は { $settings }_PROVIDER と { $settings }_URL を確認してください。
service-stopped = 中止しました。
search-no-json = ウェブ検索: SearXNG にリクエストを拒否されました。ボットの運営者は settings.yml の `search.formats` に `json` を追加し、リミッターがボットを遮っていないか確認してください。
search-engines-silent = ウェブ検索: SearXNG の検索エンジンがどれも応答しませんでした。しばらくしてからお試しください。

## Set-up

setup-step-services = 追加機能（任意）
setup-services-done = 完了する
setup-service-current = { $service }（現在: { $name }）
setup-service-unset = { $service }（未設定）
setup-service-help-search = 検索語はペルソナが会話をもとに作り、検索サービスに送られます。
setup-service-help-image = 画像の説明文と、元にする画像がサービスに送られます。
setup-service-help-transcription = 外部サービスを使う場合、返信に必要なボイスメッセージが送られます。
setup-service-help-speech = ペルソナが話す言葉がサービスに送られます。
setup-service-unchanged = 変更しない
setup-service-of-chat = { $brand }（チャットモデルと同じキーを使う）
setup-service-local = { $brand }（自分のマシンで動かす）
setup-service-off = 使わない
setup-service-model = モデル
setup-service-key-help = キーは { $url } で作成できます
setup-service-key-kept = 保存済みのキーを使う
setup-service-key-none = なし

## Pictures

image-none = サービスから画像が返りませんでした。説明の仕方を変えてお試しください。
image-no-api = 画像生成: このサーバーには画像の API がありません。ボットの運営者は AUTOMATIC1111 を `--api` 付きで起動し、TABANE_IMAGE_URL を確認してください。
image-not-set-up = 画像生成のサービスが設定されていません。ボットの運営者が `tabane setup` で追加できます。
image-switched-off = ここでは画像生成がオフになっています。管理者が `/capabilities manage { $name }` でオンにできます。
image-unusable = サービスから届いたものは、壊れているか、大きすぎるか、画像ではありませんでした。もう一度お試しください。
image-cannot-attach = このチャンネルではファイルを添付できません。管理者がボットに「ファイルを添付」の権限を付けると使えます。
image-no-avatar = { $name } には元にできるアイコンがありません。`persona` を省くか、`picture` に画像を添付してください。
image-progress = 描いています…
image-caption = 🎨 { $name }: { $prompt }
image-unposted = 画像はできましたが、チャンネルには投稿できませんでした。{ $cause }
command-tool-imagine = 画像を生成する
    .prompt = 描いてほしいもの
    .picture = 元にする画像
    .persona = このペルソナのアイコンを元にする
    .shape = 形。省くと正方形
button-draw-avatar = アイコンを描く
draft-avatar-drawn = 保存すると、この画像がアイコンになります。
draft-avatar-failed = アイコンは描けませんでした。{ $cause }
