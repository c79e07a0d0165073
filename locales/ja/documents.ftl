## テキストファイル

text-binary = テキストファイルではありません。UTF-8 の .txt ファイルとして保存してから、もう一度お試しください。
text-damaged = テキストファイルが途中で切れているか、壊れた文字があります。UTF-8 で保存し直してから、もう一度お試しください。

## 画像

picture-unknown = 読み込める画像ではありません。PNG、JPEG、GIF、WebP のいずれかを使ってください。
picture-damaged = 画像が壊れているか、途中で切れています。保存し直してから、もう一度お試しください。
picture-too-heavy = 画像が { $megabytes } MB を超えています。もっと小さい画像を使ってください。
picture-too-large = 画像が大きすぎて開けません（上限は { $megapixels } メガピクセル）。縮小してから、もう一度お試しください。

## 読み込めない文書

document-empty = ファイルに文章が入っていません。
document-too-large = ファイルが { $megabytes } MB を超えています。分割して、1 つずつ追加してください。
document-too-many-pages = このファイルは { $pages } ページあり、上限の { $limit } ページを超えています。分割して、1 つずつ追加してください。
document-too-much-text = ファイルの文章が { $limit } 文字を超えています。分割して、1 つずつ追加してください。
document-too-many-cells = セルが { $limit } 個を超えるシートか表があります。分割して、1 つずつ追加してください。
document-inflates = ファイルを展開すると、メモリに収まらない大きさになります。分割するか、文章を .txt ファイルとして保存してください。
document-too-slow = 読み込みに時間がかかりすぎたため、中止しました。分割するか、文章を .txt ファイルとして保存してください。
document-encrypted = ファイルにパスワードがかかっています。パスワードなしで保存し直してから、もう一度お試しください。
document-copy-protected = この電子書籍はコピー保護（DRM）されているため、読み込めません。保護のない版を使ってください。
document-truncated = ファイルが途中で切れています。ダウンロードか保存をやり直してから、もう一度お試しください。
document-damaged = ファイルが壊れていて読み込めません。一度開いて保存し直してから、もう一度お試しください。
document-scanned = スキャンのように画像だけのファイルで、文字が入っていません。Google ドキュメントで開くなどして、先に文字認識（OCR）をかけてください。
document-garbled = この PDF はフォントに文字の情報がなく、取り出すと文字化けします。元のファイルを使うか、文字認識（OCR）をかけてください。
document-vertical = この PDF は、読み込めない形式の縦書きです。横書きで書き出すか、元の .docx や .txt を使ってください。
document-old-word = 古い形式の Word ファイル（.doc）です。.docx か PDF で保存してから、もう一度お試しください。
document-other-word-processor = RTF、Pages、Numbers、Keynote のいずれかのファイルです。.docx、.xlsx、.pptx、PDF のいずれかで保存してから、もう一度お試しください。
document-spreadsheet = 古い形式の Excel ファイル（.xls）です。.xlsx か CSV で保存してから、もう一度お試しください。
document-slides = .ppt か .odp 形式のプレゼンテーションです。.pptx か PDF で保存してから、もう一度お試しください。
document-picture = 画像ファイルです。読み込めるのは、テキスト、Markdown、CSV、HTML、PDF、EPUB、.docx、.xlsx、.pptx、.odt、.ods です。
document-recording = 音声か動画のファイルです。読み込めるのは、テキスト、Markdown、CSV、HTML、PDF、EPUB、.docx、.xlsx、.pptx、.odt、.ods です。
document-archive = 圧縮ファイルです。展開して、中のファイルを 1 つずつ追加してください。
document-web-archive = ウェブページを 1 つにまとめた形式のファイルです。「HTML のみ」か PDF で保存し直してから追加してください。
document-unknown = ファイルの種類がわかりません。読み込めるのは、テキスト、Markdown、CSV、HTML、PDF、EPUB、.docx、.xlsx、.pptx、.odt、.ods です。テキストのはずなら、UTF-8 で保存し直してから、もう一度お試しください。

## ウェブページ

fetch-bad-allowance = 取得を許可するプライベートアドレスの「{ $entry }」は、ホスト名、アドレス、範囲のどれでもありません。http:// やポート番号を付けずに、wiki.lan、192.168.1.20、192.168.1.0/24 のように書いてください。
fetch-bad-address = 「{ $url }」はウェブのアドレスではありません。https:// か http:// で始まるアドレスを指定してください。
fetch-private = { $host } はプライベートまたはローカルのアドレスです。ボットの運営者が許可しない限り、読めるのは公開ページだけです。
fetch-unknown-host = { $host } というサイトは見つかりませんでした。アドレスを確認してください。
fetch-unreachable = { $host } との通信に失敗しました：{ $cause }
fetch-status = { $host } はページの代わりに { $status } を返しました。
fetch-redirects = ページの転送が { $limit } 回を超えました。
fetch-too-large = ファイルが { $megabytes } MB を超えているため、取得できません。
fetch-too-slow = ページの取得に { $seconds } 秒以上かかったため、中止しました。
fetch-empty = ページに文章がありません。JavaScript やログインが必要なページかもしれません。

## MCP サーバー

mcp-bad-name = tabane.toml の [mcp.{ $name }] の名前は、1〜{ $limit } 文字にしてください。
mcp-command-or-url = tabane.toml の [mcp.{ $name }] には、`command`（と `args`、`env`）か `url`（と `headers`）のどちらか一方だけを書いてください。
mcp-bad-header = tabane.toml の [mcp.{ $name }] のヘッダー「{ $header }」は、名前か値に HTTP で使えない文字を含んでいます。
mcp-unlisted = tabane.toml に [mcp.{ $name }] がありません。
mcp-unstartable = MCP サーバー { $name } を起動できませんでした：{ $cause }。tabane.toml の `command` がインストール済みのプログラムか、引数を `args` に分けて書いているかを確認してください。
mcp-unreachable = MCP サーバー { $name } に接続できませんでした。tabane.toml の [mcp.{ $name }] を確認してください。原因：{ $cause }
mcp-silent = MCP サーバー { $name } が { $seconds } 秒以内に応答しませんでした。tabane.toml の [mcp.{ $name }] と、サーバーが stdio か Streamable HTTP に対応しているかを確認してください。
mcp-stopped = MCP サーバー { $name } は停止しています。
mcp-missing-tool = MCP サーバー { $name } に { $tool } というツールはありません。tabane.toml の `tools` を直してください。

## /memory document

command-memory-document = ペルソナが参照できる資料
command-memory-document-add = 資料を追加する。同じ名前の資料があれば置き換える
    .file = テキスト、Markdown、CSV、HTML、PDF、EPUB、.docx、.xlsx、.pptx、.odt、.ods のいずれかのファイル
    .channel = ファイルの代わりに資料にするチャンネル（#ルール など）。変更は自動で反映されます
    .name = 資料の名前。省略するとファイル名かチャンネル名
    .persona = 省略するとすべてのペルソナ
command-memory-document-view = 資料を一覧する。または読み取った内容を確かめる
    .name = 対象の資料。省略すると一覧
command-memory-document-remove = 資料を消す
    .name = 対象の資料

document-reading = 読み込み中… { $done } / { $total } ページ
document-saving = 資料を保存中… { $percent }%
document-added = **{ $name }**（{ $characters } 文字）を追加しました。会話に関係のある箇所が使われます。
document-replaced = **{ $name }** を新しい内容（{ $characters } 文字）に置き換えました。
document-for-server = { $personas }の資料として、このサーバーのどのチャンネルでも使われます。範囲を絞るには、`only_here` を付けて追加し直してください。
document-for-here = { $personas }の資料として、#{ $channel } を読める人しかいない場所でだけ使われます。
document-for-dm = { $personas }の資料として使われ、この DM の外には出ません。
document-unread-pages = { $pages } ページのうち { $unread } ページには、読み取れる文字がありませんでした。スキャンしたページなら、文字認識（OCR）をかけてから追加し直してください。
document-name-taken = { $name } という名前は、別のチャンネル限定の資料が使っています。別の `name` を付けるか、そのチャンネルから置き換えてください。
documents-full = このサーバーの資料は上限の { $limit } 件に達しています。`/memory document remove` で空きを作ってください。
documents-too-much-text = このファイルを加えると、サーバーの資料の合計が上限の { $limit } 文字を超えます。`/memory document remove` で空きを作ってください。
documents-heading = ここで使える資料:
documents-empty = ここで使える資料はまだありません。`/memory document add` で追加できます。
document-summary = **{ $name }**: { $characters } 文字、{ $passages } 節、{ $personas }用
document-page = { $page } ページ
document-attached = 読み取った内容を、節ごとに分けて添付しました。
document-attached-in-part = 長すぎるため、最初の { $shown } 節だけを添付しました。
document-removed = **{ $name }** を消しました。
document-misspelt = ここに { $name } という資料はありません。{ $near } のことですか？
document-not-found = ここに { $name } という資料はありません。`/memory document view` で一覧できます。
