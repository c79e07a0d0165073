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

-- A document's row is written after its last passage and deleted before its first.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    document_id BIGINT NOT NULL,
    page BIGINT,
    heading TEXT,
    body TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document_id, id);

-- Documents whose passages are being added or removed.
CREATE TABLE document_drafts (id INTEGER PRIMARY KEY, is_given_up BIGINT NOT NULL DEFAULT 0);

-- The rest is made from the tables above. `model` stands for the one that made the row's vector.
CREATE TABLE message_terms (
    id INTEGER PRIMARY KEY REFERENCES messages (id) ON DELETE CASCADE,
    channel_id BIGINT NOT NULL,
    author_id BIGINT NOT NULL,
    reply_to BIGINT,
    model BIGINT NOT NULL DEFAULT 0,
    head TEXT NOT NULL,
    terms TEXT NOT NULL
);
CREATE INDEX message_terms_by_model ON message_terms (model, id);
CREATE INDEX message_terms_by_reply ON message_terms (reply_to, id) WHERE reply_to IS NOT NULL;

CREATE TABLE passage_terms (
    id INTEGER PRIMARY KEY REFERENCES passages (id) ON DELETE CASCADE,
    document_id BIGINT NOT NULL,
    model BIGINT NOT NULL DEFAULT 0,
    terms TEXT NOT NULL
);
CREATE INDEX passage_terms_by_model ON passage_terms (model, id);

CREATE TABLE message_vectors (
    id INTEGER PRIMARY KEY REFERENCES message_terms (id) ON DELETE CASCADE,
    server_id BIGINT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX message_vectors_by_server ON message_vectors (server_id, id);

CREATE TABLE passage_vectors (
    id INTEGER PRIMARY KEY REFERENCES passage_terms (id) ON DELETE CASCADE,
    server_id BIGINT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX passage_vectors_by_server ON passage_vectors (server_id, id);
