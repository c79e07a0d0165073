## チャット補完プリセットとサンプリング。

## What the model reads

prompt-opening = ここから会話が始まります
prompt-cue-closing = あなたは{ $persona }です。上の会話で、次はあなたの番です。
