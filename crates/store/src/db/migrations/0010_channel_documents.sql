-- A document that mirrors the channel in its `channel_id`.
ALTER TABLE documents ADD COLUMN is_channel BIGINT NOT NULL DEFAULT 0;

-- The messages of such a document. Unlike those of `messages`, they outlast the retention.
CREATE TABLE document_messages (
    id INTEGER PRIMARY KEY,
    document_id BIGINT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    author_id BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX document_messages_by_document ON document_messages (document_id, id);
CREATE INDEX document_messages_by_author ON document_messages (author_id, id);

ALTER TABLE passages ADD COLUMN message_id BIGINT;
CREATE INDEX passages_by_message ON passages (message_id) WHERE message_id IS NOT NULL;
