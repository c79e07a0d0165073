CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    author_id BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX messages_by_channel ON messages (channel_id, id);
CREATE INDEX messages_by_author ON messages (author_id, server_id, id);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    persona_id BIGINT,
    channel_id BIGINT,
    name TEXT NOT NULL,
    passages BIGINT NOT NULL,
    characters BIGINT NOT NULL
);
CREATE INDEX documents_by_server ON documents (server_id);
