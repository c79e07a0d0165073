-- The bot's notices in the terminal and the playgrounds, where no Discord keeps them.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX notices_by_channel ON notices (channel_id, id);
