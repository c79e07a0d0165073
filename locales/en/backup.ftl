backup-contents = { $personas ->
        [one] 1 persona
       *[other] { $personas } personas
    }, { $memories ->
        [one] 1 memory
       *[other] { $memories } memories
    }, { $documents ->
        [one] 1 document
       *[other] { $documents } documents
    } and { $messages ->
        [one] 1 message
       *[other] { $messages } messages
    }
backup-saved = Saved everything to { $file }, including { $contents }. It holds people's conversations and is not encrypted, so keep it private.
backup-restored = Restored { $file }, made { $time }, including { $contents }.
backup-in-the-way = { $file } already exists and is not a backup, so it was left alone. Give the name of a new file, such as `tabane-backup.gz`.
backup-unwritable = Could not write { $file } ({ $cause }). Check that its folder exists, that you may write there and that the disk has room. Any earlier backup there is unharmed.
backup-unreadable = Could not read { $file } ({ $cause }). Nothing was changed. Check the file's name, and that you may read it.
backup-not-one = { $file } is not a tabane backup. Nothing was changed. Give a file that `tabane backup` made.
backup-newer = { $file } was made by a newer version of tabane. Nothing was changed. Update tabane, then restore it.
backup-truncated = { $file } ends too early: it was probably cut short while being copied. Nothing was changed. Copy it again, or use another backup.
backup-damaged = { $file } is damaged, or was edited. Nothing was changed. Copy it again, or use another backup.
backup-inflates = { $file } unpacks to far more than a real backup does, or holds an entry of more than { $megabytes } MiB. Nothing was changed. Use another backup.
backup-would-overwrite = This database already holds data, which restoring would replace. Nothing was changed. Save it with `tabane backup` if you may want it back, then restore again with `--overwrite`.
