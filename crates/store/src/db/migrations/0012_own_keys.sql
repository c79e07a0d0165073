-- The provider with which a server pays for its own calls.
CREATE TABLE own_keys (
    server_id INTEGER PRIMARY KEY,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    sealed_key BLOB NOT NULL
);
