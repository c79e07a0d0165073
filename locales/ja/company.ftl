## Welcomes

command-server-welcome = 新しいメンバーをペルソナが歓迎する
    .channel = 投稿先。初期値はこのチャンネル
    .prompt = 伝えてほしい内容（ルールの場所など）
    .enabled = False で歓迎をやめます

introduction =
    はじめまして、{ $name }です。メンションするか、返信するか、名前を呼んでもらえればお話しできます。ほかにできることは `/help` でご覧ください。
    { $days ->
        [0] ここでは発言を保存しません。
       *[other] 一度呼ばれたり発言したりしたチャンネルでは、会話を覚えておくために発言を { $days } 日間保存し、ノートを取ります。
    }呼ばれたときの前後の会話は、運営者が選んだ言語モデルに送られます。
    自分の発言を対象から外すには `/personal privacy`、保存済みのデータを消すには `/personal erase` を使ってください。管理者は `/server channel` でチャンネルごとにボットを止められます。
welcome-set = { $persona }が #{ $channel } で新しいメンバーを歓迎します。
welcome-instructions = 指示: { $text }
welcome-off = 新しいメンバーへの歓迎はオフです。`/server welcome` でオンにできます。
welcome-not-here = DM には参加する人がいません。サーバーで使ってください。
welcome-joins-hidden = 今のままでは、メンバーの参加がボットに伝わりません。サーバー設定で、ボットが見られるチャンネルをシステムのメッセージチャンネルに選び、参加時のウェルカムメッセージをオンにしてください。
welcome-trying = あなたを新メンバーに見立てて、{ $persona }が #{ $channel } で挨拶します。
button-try-welcome = 自分で試す

## Speaking first

command-server-initiative = チャンネルでペルソナから話しかけられるようにする
    .level = 1 日の上限: low は 1 回、medium は 3 回、high は 10 回
    .persona = このペルソナだけ。初期値は全員
    .hours = 話しかけてよい時間帯。初期値は 9-22
    .interests = 会話に加わる話題（カンマ区切り）。「自動」で設定文から読み取ります
command-personal-initiative = ペルソナから話しかけられてもよいかを選ぶ

initiative-set = #{ $channel } では、ペルソナから話しかけることがあります。1 日 { $tries } 回まで、{ $hours }（{ $zone }）の間で、反応がなければ回数を減らします。メンションはしません。メンバーは `/personal initiative` で断れます。
initiative-off = #{ $channel } では、ペルソナから話しかけません。
initiative-interests = 会話に加わる話題: { $interests }
initiative-no-interests = { $persona }の設定文には好きなものが書かれていないため、聞いた予定のその後を尋ねるだけになります。`interests` を指定するか、「将棋と映画が好き」のような属性を追加してください。
initiative-no-notes = その後を尋ねるにはノートが必要なため、今は尋ねられません。{ $cause }
initiative-nothing-open = まだ尋ねられる話題がありません。「試験の結果を待っている」のように進行中のことをペルソナに話し、`/memory notes update` でノートを取ってから、もう一度試してください。
initiative-trying = ペルソナが #{ $channel } の未解決の話題を見ています。まだ先の予定や立ち入った話題なら、何も言いません。
button-try-follow-up = 今すぐ近況を尋ねる
hours-unreadable = 時間帯は `9-22` のように入力してください。終日なら `0-24` です。
hours-not-in-playground = 時間帯は実際のサーバーの設定です。そちらで変更してください。
interests-too-many = 話題は { $limit } 個までです。いくつか減らしてください。
own-initiative-allowed = 許可されているサーバーでは、ペルソナから話しかけられることがあります。`enabled:False` で断れます。DM は別の設定で、DM でこのコマンドを実行するまではオフです。
own-initiative-declined = どのサーバーでも、ペルソナから挨拶したり、予定のその後を尋ねたり、会話に加わったりしません。リマインダーは届きます。
own-initiative-hidden = `/personal privacy` で非表示にしている間は、ペルソナから話しかけません。
own-initiative-dm-on = この DM では、聞いた予定のその後をペルソナが尋ねることがあります。時間帯は { $hours }（{ $zone }）で、返事がなければ回数を減らします。タイムゾーンは `/personal timezone` で設定できます。
own-initiative-dm-off = この DM では、ペルソナから話しかけません。`enabled:True` で許可できます。サーバーでの設定は、サーバーで実行してください。
cap-reached-unasked = 定時投稿・歓迎・自発的な発言で、このサーバーが 1 日に使える分（{ $cap }）を使い切りました。UTC 0 時（日本時間 9 時）に戻ります。
cap-near-unasked = 定時投稿・歓迎・自発的な発言で、このサーバーが 1 日に使える分（{ $cap }）の大半を使いました。
spending-on-unasked = 定時投稿・歓迎・自発的な発言
capabilities-initiative = このチャンネルでの自発的な発言: { $level }（`/server initiative`）。

## Reactions

command-capabilities-manage-reactions = ペルソナがリアクションを見たり付けたりする
command-conditioning-reactions = 返事へのリアクションを、ごほうびやおしおきとして数えるかを選ぶ

reactions-count = ペルソナの返事に付いた 👍 ❤️ 😂 や 👎 😠 などのリアクションで、好評・不評が伝わるようになりました。数えるのは会話に参加している人の分だけです。
reactions-do-not-count = リアクションはごほうびやおしおきとして数えません。これまでの分も消しました。
reaction-no-emoji = 👍 のように、絵文字を 1 つ入力してください。
discord-add-reactions = リアクションの追加
chat-command-react = 最後の返事にリアクションを付ける・外す
chat-reacted = { $emoji } を付けました。
chat-reaction-removed = { $emoji } を外しました。
chat-reaction = （{ $emoji } のリアクション）
chat-meanwhile-in = #{ $channel } での発言:

## In the prompt

prompt-cause-welcome = 新しいメンバーの{ $name }がサーバーに参加しました。{ $persona }として、2〜3 文で歓迎してください。存在しないルールやチャンネルを作らないでください。
prompt-cause-welcome-as-told = 新しいメンバーの{ $name }がサーバーに参加しました。{ $persona }として手短に歓迎してください。存在しないルールやチャンネルを作らないでください。指示: { $text }
prompt-cause-follow-up = 誰にも呼ばれていません。ノートに未解決の話題があります:「{ $text }」。友達ならそろそろ{ $name }にその後を尋ねる頃だと思えば、{ $persona }として、ノートには触れずに 1〜2 文で尋ねてください。済んだ話、まだ先の話、物語の中の話、この場では立ち入りすぎる話なら、{ $mark } とだけ書いてください。
prompt-cause-interest = 誰にも呼ばれていませんが、あなたの関心のある話題（{ $text }）が出ています。次のメッセージに{ $persona }として加えたいことがあれば、1〜2 文で会話に加わってください。邪魔になりそうなら、{ $mark } とだけ書いてください。
prompt-reactions = リアクション（{ $name }の「{ $quote }」へ）: { $text }
prompt-you = あなた
prompt-liked = 好評だったあなたの返事:
prompt-disliked = 不評だったあなたの返事:
