## Voice messages

prompt-voice = ボイスメッセージ
prompt-voice-unclear = ボイスメッセージ（言葉を聞き取れなかった）
prompt-voice-unheard = ボイスメッセージ（あなたは聞いておらず、再生もできない）

voice-too-long = 録音が長すぎて聞けません。上限は{ $minutes }分、{ $mebibytes } MiBです。短くして送ってください。
voice-not-downloaded = ボイスメッセージをダウンロードできませんでした。もう一度送るか、文字で書いてください。
voice-other-format = この形式の録音は聞けません。ボイスメッセージか、Ogg OpusまたはWAVのファイルで送ってください。
voice-damaged = 録音が壊れていて聞けませんでした。もう一度送るか、文字で書いてください。
voice-local-slow = ボイスメッセージを{ $seconds }秒以内に聞き取れませんでした。短くして送ってください。ボットの運営者は、TABANE_TRANSCRIPTION_MODEL を小さいモデルに変えられます。
voice-speech-too-long = 音声が{ $minutes }分を超えたため、使えませんでした。もっと短くしてください。
voice-setting-unknown = 読み上げサービスに「{ $voice }」という声はありません。TABANE_SPEECH_VOICE を変えるか、消してください。

command-persona-voice = ペルソナがボイスメッセージで使う声を見る・選ぶ
    .voice = 声の名前か「既定」（省くと一覧を表示）
    .persona = 対象のペルソナ（既定：メイン）
persona-voice-is = { $name }は「{ $voice }」の声で話します。
persona-voice-default = { $name }は既定の声で話します。
persona-voice-choices = { $current }`/persona voice voice:` で次から選べます。
persona-voice-unlisted = { $current }このサービスには声の一覧がありません。サービスの説明書で名前を調べて、`/persona voice voice:` に指定してください。
persona-voice-unknown = 「{ $voice }」という声はありません。`/persona voice` だけで実行すると一覧が出ます。
persona-voice-not-set-up = ペルソナはまだ声を出せません。ボットの運営者が `tabane setup` で読み上げサービスを追加できます。
