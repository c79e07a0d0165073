web-port-taken = { $address } はすでに使われています（別の tabane かもしれません）。そちらを止めるか、TABANE_WEB_ADDRESS で 127.0.0.1:7448 など別のポートを指定してください。
web-cannot-listen = { $address } でプレイグラウンドを開けません: { $cause }。TABANE_WEB_ADDRESS で別のアドレスを指定してください。
web-no-token = このページを開くには、tabane が起動時に表示したリンクが必要です。リンクは起動のたびに変わるので、ターミナルから最新のものをコピーしてください。
web-foreign-site = プレイグラウンドは、localhost か自身の IP アドレスで開いたページにだけ応答します。tabane が表示したリンクを開いてください。
