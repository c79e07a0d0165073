CREATE TABLE presets (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX presets_by_server ON presets (server_id);
