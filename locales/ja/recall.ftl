recall-document-interrupted = ボットの再起動で中断されたため、その資料は保存されていません。もう一度追加してください。
recall-document-ownerless = 読み込み中に対象のペルソナまたはサーバーが削除されたため、その資料は保存されていません。
