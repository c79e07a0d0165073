fault = Something went wrong on our side. The bot's log has the cause under the id { $id }.
message-gone = That message or channel no longer exists.
message-too-long = That message has { $length } characters, and the limit is { $limit }. Split it, or add it as a document with `/memory document add`.
tokens = { $count } tokens
persona-gone = That persona no longer exists. `/persona list` shows those that do.

database-away = The database does not answer, so nothing was changed. Try again in a moment. If it goes on, the operator should check that the database is running, with `tabane doctor`.
database-full = The database could not be written, most likely because the disk is full. Nothing was changed. The operator should free some space.
database-login = PostgreSQL refused the user, password or database name. Check `TABANE_DATABASE_URL`.
database-unwritable = The database is not writable. Give the account that runs tabane write access to it, or set `TABANE_DATA_DIR` to a folder that it may write to.
database-damaged = The database file is damaged, or is not tabane's. Move it out of the data directory, and bring a backup back with `tabane restore FILE`.
database-url = `TABANE_DATABASE_URL` is not an address that tabane can use. Write it as `postgres://user:password@host/database`, or leave it out to use SQLite.
database-folder = The database { $path } could not be created ({ $cause }). Set `TABANE_DATA_DIR` to a folder that tabane may write to.
database-newer = This database was written by a newer version of tabane, and was left untouched. Update tabane to open it.
